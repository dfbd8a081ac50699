//! Turns a sentence into text, with this function's own names.

use phiscope_analysis::CallSite;
use phiscope_ir::{Function, Inst, Name, Op, Value};
use phiscope_llvm::print_type;

use crate::simple::{mention, shown_block};
use crate::{Entity, Mention, Piece, Sentence};

/// A longer list or series ends in "and 5 more".
const MAX_LIST_ITEMS: usize = 4;
const MAX_SERIES_ITEMS: usize = 24;
/// Room for this many saves most sentences from growing their list.
const USUAL_PIECES: usize = 16;

impl Sentence {
    /// Removed blocks and instructions keep their names, so `func` may be at any step.
    pub fn pieces(&self, func: &Function) -> Vec<Piece<Entity>> {
        let pieces = Vec::with_capacity(USUAL_PIECES);
        let mut writer = Writer { func, pieces, wants_capital: true };
        writer.sentence(self);
        writer.pieces
    }

    pub fn text(&self, func: &Function) -> String {
        Piece::plain(&self.pieces(func))
    }

    /// The text, with its code marked as [`Piece::split`] reads it.
    pub fn with_backquotes(&self, func: &Function) -> String {
        let spell = |piece| match piece {
            Piece::Text(text) => text,
            Piece::Code(code, _) | Piece::Fact(code, ..) => format!("`{code}`"),
        };
        self.pieces(func).into_iter().map(spell).collect()
    }

    fn slot(&self, name: &str) -> &Mention {
        let slot = self.slots.iter().find(|(slot, _)| *slot == name);
        &slot.unwrap_or_else(|| panic!("nothing fills {{{name}}} in {:?}", self.template)).1
    }
}

struct Writer<'f> {
    func: &'f Function,
    pieces: Vec<Piece<Entity>>,
    wants_capital: bool,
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
                Mention::List(items) | Mention::Series(items, _) => items.len(),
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
        for mut piece in Piece::split(text) {
            if let (Piece::Text(run), true) = (&mut piece, self.wants_capital) {
                run.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            }
            self.push(piece);
        }
    }

    fn code(&mut self, text: String, entity: Option<Entity>) {
        self.push(Piece::Code(text, entity));
    }

    fn push(&mut self, piece: Piece<Entity>) {
        self.wants_capital = false;
        match (self.pieces.last_mut(), piece) {
            (Some(Piece::Text(last)), Piece::Text(run)) => last.push_str(&run),
            (_, piece) => self.pieces.push(piece),
        }
    }

    /// A sentence inside another. After a full stop it starts with a capital.
    fn phrase(&mut self, phrase: &Sentence) {
        self.wants_capital |=
            matches!(self.pieces.last(), Some(Piece::Text(last)) if last.ends_with(". "));
        self.sentence(phrase);
    }

    fn mention(&mut self, mention: &Mention) {
        match *mention {
            Mention::Block(block) => self.code(shown_block(self.func, block), Some(block.into())),
            Mention::Value(Value::Inst(inst)) if self.func[inst].name == Name::None => {
                self.nameless(inst)
            }
            Mention::Value(value) => self.value(value),
            Mention::Type(ty) => self.code(print_type(&self.func.context, ty), None),
            Mention::Number(number) => self.prose(&number.to_string()),
            Mention::Int(ref int) => self.code(int.to_string(), None),
            Mention::Words(words) => self.prose(words),
            Mention::Code(ref text, entity) => self.code(text.clone(), entity),
            Mention::Phrase(ref phrase) => self.phrase(phrase),
            Mention::Text(ref text) => {
                Piece::split(text).into_iter().for_each(|piece| self.push(piece))
            }
            Mention::List(ref items) => {
                let shown = MAX_LIST_ITEMS - usize::from(items.len() > MAX_LIST_ITEMS);
                self.list(items, shown, ", ", " and ")
            }
            Mention::Series(ref items, _) if items.is_empty() => self.prose("none"),
            Mention::Series(ref items, between) => {
                self.list(items, MAX_SERIES_ITEMS, between, between)
            }
        }
    }

    fn value(&mut self, value: Value) {
        self.code(mention(self.func, value), (!value.is_const()).then_some(value.into()));
    }

    /// Writes the first `shown` of `items`, and counts the rest.
    fn list(&mut self, items: &[Mention], shown: usize, between: &str, before_last: &str) {
        for (index, item) in items.iter().enumerate().take(shown) {
            match index {
                0 => {}
                _ if index + 1 == items.len() => self.prose(before_last),
                _ => self.prose(between),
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
