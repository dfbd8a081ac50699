//! The cost of one call, as a bill that grows a line at a time.

use std::ops::Range;
use std::rc::Rc;

use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::Inst;
use phiscope_llvm::{print_block, print_inst, print_value};
use phiscope_rules::inline::{Charge, Estimate, Item, Visit};

use super::global;
use crate::findings::{Annotator, Table, TableRow};
use crate::walkthroughs::Prediction;
use crate::wording::pieces;

/// With more items than this, a line is a whole block of the callee.
const MAX_SINGLE_ITEMS: usize = 40;
/// The table shows only the latest lines.
const MAX_ROWS: usize = 60;

pub struct Bill {
    estimate: Estimate,
    visit: Rc<Visit>,
    /// The items of each line.
    lines: Vec<Range<usize>>,
}

impl Bill {
    pub fn new(estimate: Estimate, visit: Rc<Visit>) -> Bill {
        let block = |item: &Item| item.inst.map(|inst| visit.callee.block_of(inst));
        let is_long = estimate.items.len() > MAX_SINGLE_ITEMS;
        let joins =
            |one: &Item, next: &Item| is_long && one.inst.is_some() && block(one) == block(next);
        let mut end = 0;
        let lines = estimate.items.chunk_by(joins).map(|items| {
            end += items.len();
            end - items.len()..end
        });
        Bill { lines: lines.collect(), estimate, visit }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    fn items(&self, line: usize) -> &[Item] {
        &self.estimate.items[self.lines[line].clone()]
    }

    fn total_after(&self, line: usize) -> i64 {
        sum(&self.estimate.items[..self.lines[line].end])
    }

    fn callee(&self) -> Mention {
        global(&self.visit.callee, self.visit.callee.name)
    }

    fn code(&self, inst: Inst) -> Mention {
        let text = print_inst(&self.visit.callee, inst);
        Mention::code(text.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// What a line is about.
    fn subject(&self, line: usize) -> Sentence {
        let callee = &self.visit.callee;
        match *self.items(line) {
            [Item { inst: Some(inst), .. }, _, ..] => {
                say!(
                    "the block {block}",
                    block = Mention::code(print_block(callee, callee.block_of(inst)))
                )
            }
            [Item { charge: Charge::LostSavings, .. }] => say!("the savings so far"),
            [Item { inst: Some(inst), .. }] => say!("{inst}", inst = self.code(inst)),
            [Item { charge: Charge::SavedCall, .. }] => say!("the call"),
            _ => say!("the function {callee}", callee = self.callee()),
        }
    }

    fn because(&self, line: usize) -> Sentence {
        let (callee, items) = (&self.visit.callee, self.items(line));
        let [Item { charge, cost, .. }] = *items else {
            let (all, paid) = (items.len(), items.iter().filter(|item| item.cost != 0).count());
            return say!("{paid} of its {all} items {paid|has|have} a cost", paid, all);
        };
        say!(match charge {
            Charge::Constant(value) => {
                let value = Mention::code(print_value(callee, value));
                return say!("with these arguments it is the constant {value}", value);
            }
            Charge::KnownBranch(target) => {
                let target = Mention::code(print_block(callee, target));
                return say!("with these arguments it always goes to {target}", target);
            }
            Charge::SavedCall => "inlining removes it, and the passing of its arguments",
            Charge::LastCall =>
                "it is internal and has no other use, so it can be deleted afterwards",
            Charge::ColdConvention => "its calling convention says that it is rarely called",
            Charge::Repetition => "inlining has already followed its cycle of calls",
            Charge::Instruction => "the copy needs this instruction",
            Charge::Call if cost <= 0 =>
                "these arguments make it a direct call, which may be inlined too",
            Charge::Call => "the copy must pass the arguments and make this call",
            Charge::Switch => "it becomes several tests, or a jump table",
            Charge::Free => "it usually needs no machine instruction of its own",
            Charge::Simplified => "with these arguments it gives a value that is already there",
            Charge::CallersSlot =>
                "it uses a stack slot of the caller, which can then become a variable",
            Charge::RepeatedLoad => "the same address has been loaded already",
            Charge::FirstReturn => "the first `ret` only continues with the caller's code",
            Charge::LostSavings =>
                "that instruction makes loads or stores necessary that were counted as free",
        })
    }

    pub fn tell(&self, line: usize) -> Sentence {
        let cost = sum(self.items(line));
        let template = match cost {
            0 => "Add nothing for {subject}, because {because}. The cost stays at {total}.",
            1.. => "Add {amount} for {subject}, because {because}. The cost is now {total}.",
            ..0 => "Subtract {amount} for {subject}, because {because}. The cost is now {total}.",
        };
        let (subject, because) = (self.subject(line), self.because(line));
        let (amount, total) = (cost.unsigned_abs(), self.total_after(line).to_string());
        say!(template, amount, subject, because, total)
    }

    pub fn conclusion(&self) -> Sentence {
        let Estimate { cost, limit, .. } = self.estimate;
        let because = limit.reason().map(|reason| say!(", because {reason}", reason));
        let outcome = match self.estimate.is_cheap() {
            true => "The cost is below the limit, so the call is inlined.",
            false => "The cost is not below the limit, but `alwaysinline` overrules that.",
        };
        say!(
            "Compare the cost, {cost}, with the limit. The limit is {limit}{because}. {outcome}",
            cost = cost.to_string(),
            limit = limit.total(),
            because,
            outcome
        )
    }

    /// The bill up to `line`, which may be past the last.
    pub fn draw(&self, annotator: &mut Annotator, line: usize) {
        let words = |sentence: Sentence| pieces(&sentence, annotator.func);
        let number = |number: i64| words(say!("{number}", number = number.to_string()));
        let end = self.len().min(line + 1);
        let row = |own: usize| TableRow {
            name: words(self.subject(own)),
            cells: vec![number(sum(self.items(own))), number(self.total_after(own))],
            current: (own == line).then_some(0),
            variant: None,
        };
        let table = Table {
            title: "Item".into(),
            columns: vec![words(say!("Cost")), words(say!("Total"))],
            rows: (end.saturating_sub(MAX_ROWS)..end).map(row).collect(),
            note: Some("A block that cannot run with these arguments is not counted.".into()),
        };
        annotator.found.sheet = Some(Rc::new(table));
        annotator.remark(say!(
            "The instructions in the table are those of {callee}.",
            callee = self.callee()
        ));
        if line >= self.len() {
            annotator.remark(say!("Limit: {limit}", limit = self.estimate.limit.total()));
        }
    }

    /// Only the first item of each kind is asked about.
    pub fn predict(&self, line: usize) -> Option<Prediction> {
        let [Item { inst: Some(inst), charge, cost }] =
            *self.lines.get(line).map(|_| self.items(line))?
        else {
            return None;
        };
        let kind = std::mem::discriminant(&charge);
        let earlier = &self.estimate.items[..self.lines[line].start];
        let is_first = earlier.iter().all(|item| std::mem::discriminant(&item.charge) != kind);
        if !is_first || charge == Charge::LostSavings || cost < 0 {
            return None;
        }
        Some(Prediction {
            prompt: say!(
                "The next instruction of {callee} is {inst}. What does it add to the cost of this call?",
                callee = self.callee(),
                inst = self.code(inst)
            ),
            options: vec![say!("Nothing"), say!("5, as one instruction does"), say!("More than 5")],
            right: usize::from(cost > 0) + usize::from(cost > 5),
        })
    }
}

fn sum(items: &[Item]) -> i64 {
    items.iter().map(|item| item.cost).sum()
}
