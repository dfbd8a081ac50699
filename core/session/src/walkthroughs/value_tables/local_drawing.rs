//! What each frame of local value numbering shows: the table, and the numbers on the block's rows.

use std::collections::BTreeMap;

use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Block, Function, Inst, Op};
use phiscope_rules::lvn::{Event, Number, Row};
use phiscope_scene::{Part, Tone};

use super::{MAX_ROWS, operation};
use crate::findings::{Annotator, Findings, Table, TableRow, block_part};
use crate::wording::pieces;

/// The table of one block, after some of the numbering's events.
#[derive(Default)]
pub struct Rows {
    block: Option<Block>,
    pub rows: Vec<Row>,
    variables: BTreeMap<Inst, Number>,
    /// The instructions that got a number which was already in the table.
    repeats: Vec<(Inst, Number)>,
    /// The loads in this many rows from the top may be out of date.
    before_last_write: usize,
}

impl Rows {
    pub fn after(events: &[(Inst, Event)]) -> Rows {
        let start = events.iter().rposition(|(_, event)| matches!(event, Event::Start(_)));
        let mut rows = Rows::default();
        events[start.unwrap_or(0)..].iter().for_each(|event| rows.follow(event));
        rows
    }

    pub fn follow(&mut self, (inst, event): &(Inst, Event)) {
        match *event {
            Event::Start(block) => *self = Rows { block: Some(block), ..Rows::default() },
            Event::Add(ref row) => {
                if let Row::Variable(variable) = *row {
                    self.variables.insert(variable, Number(self.rows.len()));
                }
                self.rows.push(row.clone());
            }
            Event::Found(number, _) => self.repeats.push((*inst, number)),
            Event::Assign(variable, number) => _ = self.variables.insert(variable, number),
            Event::Forget(ref variables) => {
                variables.iter().for_each(|variable| _ = self.variables.remove(variable));
                self.before_last_write = self.rows.len();
            }
        }
    }

    pub fn held_by(&self, variable: Inst) -> Option<Number> {
        self.variables.get(&variable).copied()
    }

    fn value(&self, func: &Function, number: Number) -> Sentence {
        match self.rows[number.0] {
            Row::Constant(value) | Row::Given(value) => say!("{value}", value),
            Row::Variable(variable) => say!("read from {variable}", variable),
            Row::Computed(inst, ref operands) => {
                let is_load = matches!(func[inst].op, Op::Load(_));
                let age = (is_load && number.0 < self.before_last_write).then_some(", out of date");
                say!("{key}{age}", key = lookup_key(func, inst, operands), age)
            }
        }
    }
}

/// `#1 + #2`.
pub fn lookup_key(func: &Function, inst: Inst, operands: &[Number]) -> Sentence {
    operation(func, inst, operands.iter().map(|&number| Mention::from(number)).collect())
}

/// `is_news` says that the frame is about the last of `events`, and not about a step of the pass.
pub fn draw(func: &Function, events: &[(Inst, Event)], is_news: bool) -> Findings {
    let (mut annotator, rows) = (Annotator::new(func), Rows::after(events));
    let Some(block) = rows.block else { return annotator.found };
    annotator.group(Tone::Attention, "current", "The table is that of {blocks}", &[block]);

    let computed = rows.rows.iter().enumerate().filter_map(|(index, row)| match *row {
        Row::Computed(inst, _) => Some((inst, Number(index), Tone::Info)),
        _ => None,
    });
    let repeats = rows.repeats.iter().map(|&(inst, number)| (inst, number, Tone::Good));
    for (inst, number, tone) in computed.chain(repeats).filter(|&(inst, ..)| func.has_inst(inst)) {
        annotator.mark(Part::Row(inst.as_u32()), tone, format!("#{}", number.0 + 1));
    }
    annotator.explain(Tone::Info, "#", say!("Got a new number"));
    annotator.explain(Tone::Good, "#", say!("Its value was already known"));

    let last = events.last().filter(|_| is_news);
    let current = last.and_then(|(_, event)| match *event {
        Event::Add(_) => Some((Number(rows.rows.len() - 1), 0)),
        Event::Found(number, _) => Some((number, 0)),
        Event::Assign(_, number) => Some((number, 1)),
        Event::Start(_) | Event::Forget(_) => None,
    });
    let focus = last.filter(|&&(inst, _)| current.is_some() && func.has_inst(inst));
    annotator.found.focus =
        Some(focus.map_or(block_part(block), |(inst, _)| Part::Row(inst.as_u32())));
    annotator.found.tables.push(table(func, &rows, current));
    annotator.found
}

/// `current` is a row and the index of a cell in it.
fn table(func: &Function, rows: &Rows, current: Option<(Number, usize)>) -> Table {
    let hidden = rows.rows.len().saturating_sub(MAX_ROWS);
    let row = |number: Number| {
        let variables = rows.variables.iter().filter(|&(_, &held)| held == number);
        let mut names = Vec::from_iter(variables.map(|(&variable, _)| variable));
        // In SSA form there are no variables, and the instruction itself names the value.
        if let (true, &Row::Computed(inst, _)) = (rows.variables.is_empty(), &rows.rows[number.0]) {
            names.push(inst);
        }
        let names = (!names.is_empty()).then(|| Mention::set(&names));
        let cells = [rows.value(func, number), say!("{names}", names)];
        TableRow {
            name: pieces(&say!("{number}", number), func),
            cells: cells.map(|cell| pieces(&cell, func)).into(),
            current: current.filter(|&(row, _)| row == number).map(|(_, cell)| cell),
            variant: None,
        }
    };
    Table {
        title: "Number".into(),
        columns: [say!("Value"), say!("Held by")].map(|head| pieces(&head, func)).into(),
        rows: (hidden..rows.rows.len()).map(Number).map(row).collect(),
        note: (hidden > 0).then(|| format!("The {hidden} oldest rows are not shown.")),
    }
}
