//! Writes sets of facts: `{a, b}`, or `0110`.

use phiscope_dataflow::{Domain, Fact, Facts, Flow, Side};
use phiscope_explain::Change;
use phiscope_ir::Block;

use super::Why;
use crate::wording::Piece;

/// A longer set ends in "and 5 more".
const MAX_MEMBERS: usize = 12;
const MAX_SUBJECTS: usize = 40;
const MAX_BITS: usize = 48;
/// The set of all facts is written out only if it has no more than this.
const MAX_SPELLED_UNIVERSE: usize = 3;
/// In characters, for a label on the graph.
const MAX_LABEL_LENGTH: usize = 20;

#[derive(Clone, Copy)]
pub struct SetWriter<'f> {
    pub flow: &'f Flow,
    has_bits: bool,
    is_complete: bool,
}

impl<'f> SetWriter<'f> {
    pub fn new(flow: &'f Flow) -> Self {
        SetWriter { flow, has_bits: false, is_complete: false }
    }

    /// One that cuts no set short.
    pub fn complete(self) -> Self {
        SetWriter { is_complete: true, ..self }
    }

    pub fn with_bits(self, is_wanted: bool) -> Self {
        SetWriter { has_bits: is_wanted && self.can_have_bits(), ..self }
    }

    pub fn can_have_bits(self) -> bool {
        self.flow.sets().is_some_and(|sets| (1..=MAX_BITS).contains(&sets.universe().len()))
    }

    /// Says which bit is which.
    pub fn key(self) -> Option<String> {
        let universe = self.flow.sets().filter(|_| self.has_bits)?.universe();
        Some(format!("The bits, from the left: {}.", self.flow.spell_all(universe).join(", ")))
    }

    pub fn plain(self, facts: &Facts) -> Vec<Piece> {
        self.write(facts, facts, None)
    }

    /// The facts that differ from `before` light up.
    pub fn changed(self, facts: &Facts, before: &Facts) -> Vec<Piece> {
        self.write(facts, before, None)
    }

    /// The facts at one side of a block. Those that differ from `before` light up, and each can be
    /// clicked to ask why.
    pub fn at(self, block: Block, side: Side, facts: &Facts, before: &Facts) -> Vec<Piece> {
        self.write(facts, before, Some((block, side)))
    }

    /// The bare names of `subjects`. Each can be clicked to ask about it at one side of a block.
    pub fn subjects(self, block: Block, side: Side, subjects: &[u32]) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for &subject in subjects.iter().take(MAX_SUBJECTS) {
            let name = self.flow.domain().name(&self.flow.procedure, subject);
            let why = Why::Fact(block, side, subject).spell(self.flow);
            pieces.extend([
                Piece::Fact(name, Change::Unchanged, Some(why)),
                Piece::Text(", ".into()),
            ]);
        }
        pieces.pop();
        let hidden = subjects.len().saturating_sub(MAX_SUBJECTS);
        pieces.extend((hidden > 0).then(|| Piece::Text(format!(" and {hidden} more"))));
        pieces
    }

    fn write(self, facts: &Facts, before: &Facts, at: Option<(Block, Side)>) -> Vec<Piece> {
        let (flow, mark) = (self.flow, |text: &str| Piece::Text(text.into()));
        let piece = |text: String, fact: Fact, change| {
            let why = at.map(|(block, side)| Why::Fact(block, side, fact.subject).spell(flow));
            Piece::Fact(text, change, why)
        };
        if let Some(sets) = flow.sets().filter(|_| self.has_bits) {
            let bit = |fact| {
                let is_new = facts.contains(fact) != before.contains(fact);
                let change = if is_new { Change::Added } else { Change::Unchanged };
                piece(u8::from(facts.contains(fact)).to_string(), fact, change)
            };
            return sets.universe().iter().map(bit).collect();
        }
        if let Some(word) = self.word_for(facts) {
            return vec![mark(word)];
        }
        let (shown, hidden) = self.members(facts, before);
        let mut pieces = vec![mark(if shown.is_empty() { self.nothing() } else { "{" })];
        for (index, (fact, text)) in shown.iter().enumerate() {
            let is_old = before.about(fact.subject).is_some_and(|old| self.reads_as(old, text));
            pieces.push(piece(
                text.clone(),
                *fact,
                if is_old { Change::Unchanged } else { Change::Added },
            ));
            pieces.push(match (index + 1 == shown.len(), hidden) {
                (false, _) => mark(", "),
                (true, 0) => mark("}"),
                (true, _) => mark(&format!(" and {hidden} more}}")),
            });
        }
        // All that ⊤ loses at the first visit would drown what is left.
        let is_gone =
            |&fact: &Fact| facts.about(fact.subject).and_then(|now| flow.spell(now)).is_none();
        let gone = before.iter().filter(|_| self.word_for(before).is_none()).filter(is_gone);
        let gone = gone.filter_map(|fact| Some(piece(flow.spell(fact)?, fact, Change::Removed)));
        pieces.extend(gone.take(if self.is_complete { 0 } else { MAX_MEMBERS }));
        pieces
    }

    /// The facts that are written differently from those of `before`.
    pub fn news(self, facts: &Facts, before: &Facts) -> Facts {
        let spell = |fact: Option<Fact>| self.flow.spell(fact?);
        facts.filter(|fact| spell(Some(fact)) != spell(before.about(fact.subject)))
    }

    fn reads_as(self, fact: Fact, text: &str) -> bool {
        self.flow.spell(fact).as_deref() == Some(text)
    }

    /// For ⊤.
    fn word_for(self, facts: &Facts) -> Option<&'static str> {
        match self.flow.sets() {
            Some(sets) if sets.is_must() && facts.len() > MAX_SPELLED_UNIVERSE => {
                (facts.len() == sets.universe().len() && !self.is_complete).then_some("all")
            }
            _ => facts.is_unreached().then_some("⊤"),
        }
    }

    /// The members to write, and how many are left out. The new ones are the last to be left out.
    fn members(self, facts: &Facts, before: &Facts) -> (Vec<(Fact, String)>, usize) {
        let spelled = |fact| Some((fact, self.flow.spell(fact)?));
        let most = if self.is_complete { usize::MAX } else { MAX_MEMBERS };
        let (old, new): (Vec<Fact>, Vec<Fact>) = facts.iter().partition(|&it| before.contains(it));
        let mut candidates = new.into_iter().chain(old);
        let mut shown = Vec::from_iter(candidates.by_ref().filter_map(spelled).take(most));
        shown.sort_unstable();
        (shown, candidates.count())
    }

    /// As much of the set as fits on a block or an edge.
    pub fn label(self, facts: &Facts) -> String {
        if self.has_bits || self.word_for(facts).is_some() {
            return Piece::plain(&self.plain(facts));
        }
        let mut label = String::new();
        let is_run = |first: &Fact, next: &Fact| {
            self.flow.domain() == Domain::Definitions && first.subject + 1 == next.subject
        };
        for run in facts.as_slice().chunk_by(is_run) {
            let ends = [run[0], run[run.len() - 1]].map(|fact| self.flow.spell(fact));
            let text = match (ends, run.len()) {
                ([Some(only), _], 1) => Some(only),
                ([Some(first), Some(last)], 2) => Some(format!("{first}, {last}")),
                ([Some(first), Some(last)], _) => Some(format!("{first}–{last}")),
                _ => None,
            };
            if let Some(text) = text {
                if !label.is_empty()
                    && label.chars().count() + text.chars().count() > MAX_LABEL_LENGTH
                {
                    return label + ", …";
                }
                label.extend([if label.is_empty() { "" } else { ", " }, &text]);
            }
        }
        if label.is_empty() { self.nothing().into() } else { label }
    }

    /// With no facts about values, every variable is ⊥.
    fn nothing(self) -> &'static str {
        if self.flow.sets().is_some() { "∅" } else { "⊥" }
    }
}

/// A block's name, which lights the block.
pub fn block_piece(flow: &Flow, block: Block) -> Piece {
    Piece::Code(flow.procedure.block_name(block), Some(block.into()))
}
