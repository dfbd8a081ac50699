//! The table of one round's value numbers, as it grows.

use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Function, Inst, Op, Value};
use phiscope_llvm::print_type;
use phiscope_rules::gvn::{Expression, Number, Numbered, Operation};
use phiscope_scene::{Part, Tone};
use rustc_hash::FxHashMap;

use crate::findings::{Annotator, Table, TableRow};
use crate::walkthroughs::Prediction;
use crate::wording::pieces;

/// The numbers that several values share take these colours in turn.
const COLOURS: [Tone; 3] = [Tone::Info, Tone::Phi, Tone::Good];
/// A longer table shows only its newest rows.
const MAX_ROWS: usize = 40;
/// How many rows are searched for the wrong options of a question, and how many it offers.
const MAX_SEARCHED: usize = 200;
const MAX_WRONG_OPTIONS: usize = 2;

#[derive(Default)]
pub(super) struct NumberTable {
    rows: Vec<Row>,
    /// The pass also numbers expressions that no instruction has, so its own numbers have gaps.
    row_of: FxHashMap<Number, usize>,
    colours_used: usize,
}

struct Row {
    expression: Option<Expression>,
    /// Each with the move at which it got the number.
    values: Vec<(Value, usize)>,
    colour: Option<Tone>,
}

fn label(row: usize) -> String {
    format!("#{}", row + 1)
}

impl NumberTable {
    /// Adds an instruction and its operands, and says how it got its number.
    pub fn enter(&mut self, func: &Function, numbered: &Numbered, time: usize) -> Sentence {
        let Numbered { inst, number, ref expression, ref operands, leader } = *numbered;
        for &(operand, number) in operands.iter().filter(|_| expression.is_some()) {
            if !self.row_of.contains_key(&number) {
                self.add(number, None, operand, time);
            }
        }
        let is_new = !self.row_of.contains_key(&number);
        let row = self.add(number, expression.as_ref(), inst.into(), time);
        let Some(expression) = expression else {
            let because = match func[inst].op {
                Op::Phi => "its value depends on the path that was taken",
                Op::Load(_) => "no earlier store or load is known to have its value on every path",
                Op::Alloca { .. } => "each stack slot has an address of its own",
                _ => "its operands alone do not decide its result",
            };
            return say!(
                "Give {inst} the new number {number}, because {because}.",
                inst,
                number = label(row),
                because
            );
        };
        let template = match (is_new, leader) {
            (true, None) => {
                "Give {inst} the new number {number}, because the table does not have {expression} yet."
            }
            (_, Some(_)) => {
                "Give {inst} the number {number}, which stands for {expression}. On every path to here, {leader} has that value already."
            }
            (false, None) => {
                "Give {inst} the number {number}, which stands for {expression}. No value with that number is computed on every path to here, so {inst} stays."
            }
        };
        say!(
            template,
            inst,
            number = label(row),
            expression = Mention::code(self.spell(func, expression)),
            leader
        )
    }

    fn add(
        &mut self,
        number: Number,
        expression: Option<&Expression>,
        value: Value,
        time: usize,
    ) -> usize {
        let index = *self.row_of.entry(number).or_insert(self.rows.len());
        if index == self.rows.len() {
            self.rows.push(Row { expression: None, values: Vec::new(), colour: None });
        }
        let row = &mut self.rows[index];
        row.expression = row.expression.take().or(expression.cloned());
        if row.values.iter().all(|&(other, _)| other != value) {
            row.values.push((value, time));
        }
        if row.values.len() > 1 && row.colour.is_none() {
            row.colour = Some(COLOURS[self.colours_used % COLOURS.len()]);
            self.colours_used += 1;
        }
        index
    }

    fn spell(&self, func: &Function, expression: &Expression) -> String {
        let name = |number| self.row_of.get(number).map_or("#?".into(), |&row| label(row));
        let mut operands: Vec<String> = expression.operands.iter().map(name).collect();
        let keyword = match expression.operation {
            Operation::Address { ref scales, offset } => {
                for (index, scale) in operands[1..].iter_mut().zip(scales) {
                    *index = format!("{scale} × {index}");
                }
                operands.extend((offset != 0).then(|| offset.to_string()));
                return format!("address {}", operands.join(" + "));
            }
            Operation::Call { .. } => {
                return format!(
                    "call {}({})",
                    operands.pop().unwrap_or_default(),
                    operands.join(", ")
                );
            }
            Operation::Plain(op @ Op::Cast(_)) => {
                return format!(
                    "{} {} to {}",
                    op.keyword(),
                    operands[0],
                    print_type(&func.context, expression.ty)
                );
            }
            Operation::Plain(Op::ICmp(predicate)) => format!("icmp {}", predicate.keyword()),
            Operation::Plain(Op::FCmp(predicate)) => format!("fcmp {}", predicate.keyword()),
            Operation::Plain(op @ (Op::ExtractValue(indices) | Op::InsertValue(indices))) => {
                operands.extend(func.context[indices].iter().map(u32::to_string));
                op.keyword().into()
            }
            Operation::Plain(op) => op.keyword().into(),
        };
        format!("{keyword} {}", operands.join(", "))
    }

    /// Asks for the number of an instruction that is not entered yet, if the table has its operation.
    pub fn question(&self, func: &Function, numbered: &Numbered) -> Option<Prediction> {
        let (wanted, own) =
            (numbered.expression.as_ref()?, self.row_of.get(&numbered.number).copied());
        let is_alike = |&row: &usize| {
            Some(row) != own
                && self.rows[row].expression.as_ref().is_some_and(|other| {
                    match (&other.operation, &wanted.operation) {
                        (Operation::Plain(first), Operation::Plain(second)) => {
                            first.keyword() == second.keyword()
                        }
                        (first, second) => {
                            std::mem::discriminant(first) == std::mem::discriminant(second)
                        }
                    }
                })
        };
        let wrong = (0..self.rows.len()).rev().take(MAX_SEARCHED).filter(is_alike);
        // As many options either way, so that their count tells nothing.
        let mut rows: Vec<usize> =
            wrong.take(MAX_WRONG_OPTIONS + usize::from(own.is_none())).chain(own).collect();
        rows.first()?;
        rows.sort_unstable();
        let option = |&row: &usize| {
            say!(
                "{number}, as {value} has",
                number = label(row),
                value = self.rows[row].values[0].0
            )
        };
        Some(Prediction {
            prompt: say!(
                "{inst} is next: {code}. Which value number does it get?",
                inst = numbered.inst,
                code = Mention::code(phiscope_llvm::print_inst(func, numbered.inst).trim())
            ),
            options: rows.iter().map(option).chain([say!("A new number")]).collect(),
            right: rows.iter().position(|&row| Some(row) == own).unwrap_or(rows.len()),
        })
    }

    /// The table as it is after the move `time`.
    pub fn draw(
        &self,
        annotator: &mut Annotator,
        time: usize,
        current: Option<Inst>,
        marks_graph: bool,
    ) {
        let func = annotator.func;
        let count = self.rows.partition_point(|row| row.values[0].1 <= time);
        let columns = ["Expression", "Values"].map(|heading| pieces(&say!(heading), func)).into();
        let note = (count > MAX_ROWS).then(|| format!("The newest {MAX_ROWS} of {count} numbers"));
        let mut table = Table { title: "Number".into(), columns, rows: Vec::new(), note };
        for (index, row) in self.rows[..count].iter().enumerate() {
            let entered = row.values.iter().filter(|&&(_, since)| since <= time);
            let values: Vec<Value> = entered.map(|&(value, _)| value).collect();
            let colour = row.colour.filter(|_| values.len() > 1);
            let present = values
                .iter()
                .filter_map(|value| value.as_inst())
                .filter(|&inst| marks_graph && func.has_inst(inst));
            for inst in present {
                annotator.mark(
                    Part::Row(inst.as_u32()),
                    colour.unwrap_or(Tone::Plain),
                    label(index),
                );
            }
            if index + MAX_ROWS < count {
                continue;
            }
            if let Some(colour) = colour.filter(|_| marks_graph) {
                annotator.explain(
                    colour,
                    &label(index),
                    say!("{values} are equal", values = &values),
                );
            }
            let expression = row
                .expression
                .as_ref()
                .map(|expression| Mention::code(self.spell(func, expression)));
            let cells = [expression.into(), Mention::set(&values)]
                .map(|cell: Mention| pieces(&say!("{cell}", cell), func));
            let is_current = current.is_some_and(|inst| values.contains(&inst.into()));
            table.rows.push(TableRow {
                name: pieces(&say!("{number}", number = label(index)), func),
                cells: cells.into(),
                current: is_current.then_some(1),
                variant: None,
            });
        }
        annotator.found.tables.extend((count > 0).then_some(table));
    }
}
