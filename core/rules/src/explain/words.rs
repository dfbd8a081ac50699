//! Turns a sentence into text, with this function's own names.

use phiscope_analysis::CallSite;
use phiscope_ir::{Function, Inst, Name, Op, Value};
use phiscope_llvm::{print_block, print_type, print_value};

use super::{Entity, Mention, Sentence};

/// A longer list ends in "and 5 more".
const LONGEST_LIST: usize = 4;

/// A run of text. The page sets `code` in its monospace font, and links an `entity`.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub text: String,
    pub code: bool,
    pub entity: Option<Entity>,
}

impl Sentence {
    /// Removed blocks and instructions keep their names, so `func` may be at any step.
    pub fn pieces(&self, func: &Function) -> Vec<Piece> {
        let mut writer = Writer { func, pieces: Vec::new() };
        writer.sentence(self);
        if let Some(first) = writer.pieces.first_mut().filter(|piece| !piece.code) {
            first.text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        }
        writer.pieces
    }

    pub fn text(&self, func: &Function) -> String {
        self.pieces(func).iter().map(|piece| &piece.text[..]).collect()
    }

    fn slot(&self, name: &str) -> &Mention {
        let slot = self.slots.iter().find(|(it, _)| *it == name);
        &slot.unwrap_or_else(|| panic!("nothing fills {{{name}}} in {:?}", self.template)).1
    }
}

struct Writer<'f> {
    func: &'f Function,
    pieces: Vec<Piece>,
}

impl Writer<'_> {
    fn sentence(&mut self, sentence: &Sentence) {
        let mut rest = sentence.template;
        while let Some((before, after)) = rest.split_once('{') {
            let (inside, after) = after.split_once('}').expect("a slot is closed");
            self.prose(before);
            let mut parts = inside.split('|');
            let mention = sentence.slot(parts.next().unwrap_or_default());
            let count = match mention {
                Mention::Number(number) => *number as usize,
                Mention::List(items) => items.len(),
                _ => 1,
            };
            match parts.collect::<Vec<_>>()[..] {
                [one, many] => self.prose(if count == 1 { one } else { many }),
                [none, one, many] => self.prose([none, one, many][count.min(2)]),
                _ => self.mention(mention),
            }
            rest = after;
        }
        self.prose(rest);
    }

    /// Template text, in which backquotes mark code.
    fn prose(&mut self, text: &str) {
        for (index, run) in text.split('`').enumerate().filter(|(_, run)| !run.is_empty()) {
            match self.pieces.last_mut() {
                _ if index % 2 == 1 => self.code(run.to_owned(), None),
                Some(last) if !last.code => last.text.push_str(run),
                _ => self.pieces.push(Piece { text: run.to_owned(), code: false, entity: None }),
            }
        }
    }

    fn code(&mut self, text: String, entity: Option<Entity>) {
        self.pieces.push(Piece { text, code: true, entity });
    }

    fn mention(&mut self, mention: &Mention) {
        match *mention {
            Mention::Block(block) => self.code(print_block(self.func, block), Some(block.into())),
            Mention::Value(Value::Inst(inst)) if self.func[inst].name == Name::None => {
                self.nameless(inst)
            }
            Mention::Value(value) => self.value(value),
            Mention::Type(ty) => self.code(print_type(&self.func.context, ty), None),
            Mention::Number(number) => self.prose(&number.to_string()),
            Mention::Int(ref int) => self.code(int.to_string(), None),
            Mention::Words(words) => self.prose(words),
            Mention::Code(ref text) => self.code(text.clone(), None),
            Mention::Phrase(ref phrase) => self.sentence(phrase),
            Mention::List(ref items) => self.list(items),
        }
    }

    fn value(&mut self, value: Value) {
        self.code(print_value(self.func, value), (!value.is_const()).then_some(value.into()));
    }

    fn list(&mut self, items: &[Mention]) {
        let shown = if items.len() > LONGEST_LIST { LONGEST_LIST - 1 } else { items.len() };
        for (index, item) in items[..shown].iter().enumerate() {
            match index {
                0 => {}
                _ if index + 1 == items.len() => self.prose(" and "),
                _ => self.prose(", "),
            }
            self.mention(item);
        }
        if shown < items.len() {
            self.prose(&format!(" and {} more", items.len() - shown));
        }
    }

    /// An instruction that gives no value has no name, so it is described.
    fn nameless(&mut self, inst: Inst) {
        let data = &self.func[inst];
        self.prose("the ");
        self.code(data.op.keyword().to_owned(), Some(inst.into()));
        let target = match CallSite::of(self.func, inst) {
            Some(call) => call.assembly().is_none().then(|| call.callee()),
            None => matches!(data.op, Op::Store(_)).then(|| data.operands[1]),
        };
        if let Some(target) = target {
            self.prose(" to ");
            self.value(target);
        }
    }
}
