//! The rows of the Simple notation.

use std::collections::BTreeMap;

use phiscope_explain::simple::{self, Statement};
use phiscope_ir::{Block, Function, Inst, Op, Provenance};
use phiscope_llvm::{Class, Printer, Token as Printed};
use phiscope_trace::{Entity, Step};
use rustc_hash::FxHashSet;

use super::listing::{EntryNumbers, HEADING, source_line};
use super::typeset::Typesetter;
use crate::scene::{Name, Row, TokenKind};

/// The temporaries that need a row of their own in `func` for `steps` to be seen: what a rule is
/// applied to, what it replaces, and what it moves or copies away from its user.
pub fn unfolded_for(func: &Function, steps: &[Step]) -> FxHashSet<Inst> {
    let mut unfolded = FxHashSet::default();
    for step in steps.iter().filter(|step| step.matched().is_some()) {
        unfolded.extend(step.place.iter().filter_map(|entity| match entity {
            Entity::Value(value) => value.as_inst(),
            Entity::Block(_) => None,
        }));
        let mut travellers = FxHashSet::default();
        for fact in step.record.provenance() {
            match *fact {
                // Where a variable is read, its name turns into that of the value.
                Provenance::Replaced { old, .. }
                    if simple::variable_read_by(func, old).is_none() =>
                {
                    unfolded.insert(old);
                }
                Provenance::Moved(inst) => _ = travellers.insert(inst),
                Provenance::Copied { original, copy } => travellers.extend([original, copy]),
                _ => {}
            }
        }
        let leaves_a_user =
            |inst: &&Inst| func.users(**inst).any(|user| !travellers.contains(&user));
        unfolded.extend(travellers.iter().filter(leaves_a_user));
    }
    unfolded
}

pub fn heading(func: &Function) -> Row {
    let words = simple::heading(func);
    let mut setter = Typesetter::default();
    words.iter().for_each(|word| set(&mut setter, word));
    let (tokens, is_shortened) = setter.finish(3, false);
    let full_text = words.into_iter().map(|word| word.text).collect();
    Row { id: HEADING, tokens, full_text, is_shortened, ..Row::default() }
}

pub fn row(func: &Function, statement: &Statement, numbers: &EntryNumbers) -> Row {
    let Statement { subject, insts, tokens, entries } = statement;
    let op = func[*subject].op;
    let mut setter = Typesetter::default();
    tokens.iter().for_each(|word| set(&mut setter, word));
    if op == Op::Phi {
        set_entries(&mut setter, entries, |pred| numbers[&(pred, func.block_of(*subject))]);
    }
    let mut full_text = String::new();
    for &inst in insts {
        let mut line = String::new();
        Printer::new(func, &mut line).inst(inst);
        full_text.extend((!full_text.is_empty()).then_some('\n'));
        full_text += &line.replace('\n', "");
    }
    Row {
        id: subject.as_u32(),
        is_phi: op == Op::Phi,
        is_terminator: op.is_terminator(),
        tokens: setter.finish(if op == Op::Phi { 12 } else { 3 }, false).0,
        full_text,
        is_shortened: true,
        line: source_line(func, *subject),
        parts: insts.iter().map(|inst| inst.as_u32()).collect(),
        ..Row::default()
    }
}

/// In the order of their edges' numbers, and once for each edge.
fn set_entries(
    setter: &mut Typesetter,
    entries: &[(Block, Vec<Printed>)],
    number_of: impl Fn(Block) -> u32,
) {
    let numbered: BTreeMap<u32, _> =
        entries.iter().map(|entry| (number_of(entry.0), entry)).collect();
    setter.word("(", TokenKind::Value, None);
    for (index, (number, (pred, value))) in numbered.into_iter().enumerate() {
        setter.punctuation(if index > 0 { ", " } else { "" });
        setter.entry = Some(number);
        setter.word(&number.to_string(), TokenKind::Badge, Some((*pred).into()));
        setter.punctuation(" ");
        value.iter().for_each(|word| set(setter, word));
        setter.entry = None;
    }
    setter.word(")", TokenKind::Value, None);
}

fn set(setter: &mut Typesetter, Printed { class, text }: &Printed) {
    match *class {
        Class::Keyword => setter.word(text, TokenKind::Opcode, None),
        Class::Type => setter.word(text, TokenKind::Type, None),
        Class::Value(value) => setter.word(text, TokenKind::Value, Name::of(value)),
        Class::Block(block) => setter.word(text, TokenKind::Block, Some(block.into())),
        Class::Global => setter.word(text, TokenKind::Global, None),
        Class::Constant => setter.word(text, TokenKind::Constant, None),
        Class::Punctuation if text == ", " => setter.punctuation(text),
        // Operators carry the meaning here, so they are not greyed as LLVM's punctuation is.
        Class::Punctuation => setter.word(text, TokenKind::Value, None),
        Class::LineBreak => setter.end_line(),
        Class::Noise => {}
    }
}
