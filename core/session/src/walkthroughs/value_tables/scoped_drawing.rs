//! What each frame of early-cse's walkthrough shows: the tree, the open scopes and their entries.

use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Block, DominatorTree, Function, Inst, Op, Type, Value};
use phiscope_rules::early_cse::{Change, Entry, Event, Kind};
use phiscope_scene::{Part, Tone};

use super::{MAX_ROWS, operation};
use crate::findings::{Annotator, Findings, Table, TableRow, block_part};
use crate::wording::pieces;

/// The pass's table after some of its events.
#[derive(Default)]
pub struct Scopes {
    /// Outermost first.
    pub open: Vec<Scope>,
    pub entries: Vec<Entry>,
    pub generation: u32,
    /// What the last event was about, if that was an instruction.
    current: Option<Inst>,
}

pub struct Scope {
    pub block: Block,
    pub first_entry: usize,
    /// The generation that comes back when it closes.
    generation: u32,
}

impl Scopes {
    pub fn after(events: &[Event]) -> Scopes {
        let mut scopes = Scopes::default();
        events.iter().for_each(|event| scopes.follow(event));
        scopes
    }

    pub fn follow(&mut self, event: &Event) {
        self.current = None;
        match *event {
            Event::Enter(block) => {
                let (first_entry, generation) = (self.entries.len(), self.generation);
                self.open.push(Scope { block, first_entry, generation });
            }
            Event::Leave(_) => {
                let scope = self.open.pop().expect("only an open scope is closed");
                self.entries.truncate(scope.first_entry);
                self.generation = scope.generation;
            }
            Event::Add(entry, _) => {
                self.entries.push(entry);
                self.current = Some(entry.inst);
            }
            Event::NewGeneration(change) => {
                self.generation += 1;
                if let Change::Write(write) = change {
                    self.current = Some(write);
                }
            }
            Event::Step => {}
        }
    }

    fn is_out_of_date(&self, entry: &Entry) -> bool {
        entry.kind == Kind::Memory && entry.generation != self.generation
    }
}

/// What `entry` is looked up by.
pub fn key(func: &Function, entry: Entry) -> Sentence {
    let data = &func[entry.inst];
    let operands = match (data.op, &data.operands[..]) {
        (Op::Call(_), &[_, address, _]) if entry.kind == Kind::Invariant => {
            return say!("memory at {address}", address);
        }
        (Op::Store(_), [_, rest @ ..]) | (Op::Call(_), [rest @ .., _]) | (_, rest) => rest,
    };
    // The Simple notation writes a temporary out as its expression.
    let enclosed = |&operand: &Value| match say!("{operand}", operand).text(func).contains(' ') {
        true => say!("({operand})", operand).into(),
        false => Mention::from(operand),
    };
    operation(func, entry.inst, operands.iter().map(enclosed).collect())
}

fn value(func: &Function, scopes: &Scopes, entry: Entry) -> Sentence {
    let data = &func[entry.inst];
    let value = match (entry.kind, data.op) {
        (Kind::Condition { holds, .. }, _) => func.context.bool(holds).into(),
        (Kind::Invariant, _) => "never changes".into(),
        (_, Op::Store(_)) => data.operands[0].into(),
        _ if data.ty == Type::Void => "done".into(),
        _ => Mention::from(entry.inst),
    };
    let template = match entry.kind {
        Kind::Memory if scopes.is_out_of_date(&entry) => {
            "{value} in generation {generation}, out of date"
        }
        Kind::Memory => "{value} in generation {generation}",
        _ => "{value}",
    };
    say!(template, value, generation = entry.generation)
}

pub fn draw(func: &Function, tree: &DominatorTree, scopes: &Scopes) -> Findings {
    let mut annotator = Annotator::new(func);
    annotator.show_dominator_tree(tree);
    let Some((innermost, outer)) = scopes.open.split_last() else { return annotator.found };
    annotator.group(Tone::Attention, "current", "The walk is at {blocks}", &[innermost.block]);
    let outer = Vec::from_iter(outer.iter().map(|scope| scope.block));
    annotator.group(Tone::Info, "open", "Its dominators, whose scopes are open: {blocks}", &outer);
    annotator.remark(say!("Memory is in generation {generation}", generation = scopes.generation));

    let row_of = |inst: Inst| Part::Row(inst.as_u32());
    let is_usable = |entry: &&Entry| {
        matches!(entry.kind, Kind::Expression | Kind::Memory)
            && func.has_inst(entry.inst)
            && !scopes.is_out_of_date(entry)
    };
    for entry in scopes.entries.iter().filter(is_usable) {
        annotator.mark(row_of(entry.inst), Tone::Good, "available");
    }
    annotator.explain(Tone::Good, "available", say!("In the table, and can be reused"));
    annotator.found.focus = Some(scopes.current.map_or(block_part(innermost.block), row_of));
    annotator.found.tables.push(table(func, scopes));
    annotator.found
}

fn table(func: &Function, scopes: &Scopes) -> Table {
    let hidden = scopes.entries.len().saturating_sub(MAX_ROWS);
    let ends = scopes.open.iter().skip(1).map(|scope| scope.first_entry);
    let mut rows = Vec::new();
    for (scope, end) in scopes.open.iter().zip(ends.chain([scopes.entries.len()])) {
        let mut name = pieces(&say!("{block}", block = scope.block), func);
        for index in scope.first_entry.max(hidden)..end {
            let entry = scopes.entries[index];
            // A store that was overwritten has gone, and the later one hides its entry.
            if func.has_inst(entry.inst) {
                let cells = [key(func, entry), value(func, scopes, entry)];
                let is_new =
                    index + 1 == scopes.entries.len() && scopes.current == Some(entry.inst);
                rows.push(TableRow {
                    name: std::mem::take(&mut name),
                    cells: cells.map(|cell| pieces(&cell, func)).into(),
                    current: is_new.then_some(1),
                    variant: None,
                });
            }
        }
    }
    Table {
        title: "Scope".into(),
        columns: [say!("Key"), say!("Value")].map(|head| pieces(&head, func)).into(),
        rows,
        note: Some(match hidden {
            0 => "A lower entry hides a higher one with the same key.".into(),
            _ => format!("The {hidden} oldest entries are not shown."),
        }),
    }
}
