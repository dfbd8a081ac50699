//! `phiscope flow`: the solution of a dataflow analysis, and the visits that lead to it.

use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use phiscope_dataflow::{Definition, Domain, Event, Facts, Flow, Order, Procedure, Side};
use phiscope_ir::Block;
use phiscope_llvm::bare_name;
use phiscope_session::dataflow::exam::{Exam, Markup};
use phiscope_trace::Trace;
use serde::Serialize;

use crate::args::{FlowArgs, TableFormat};
use crate::input::{Input, mention, unfinished};
use crate::output::Output;

/// One very long set does not push the out column of every other block aside.
const MAX_COLUMN_WIDTH: usize = 48;

#[derive(Serialize)]
struct Line<'a> {
    function: &'a str,
    /// These two are only in the lines of `--steps`.
    #[serde(skip_serializing_if = "Option::is_none")]
    round: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<&'a str>,
    block: &'a str,
    r#in: &'a [String],
    out: &'a [String],
}

pub fn flow(input: &mut Input, args: &FlowArgs, output: &mut Output) -> Result<()> {
    let usual_order = Order::following(args.analysis.direction());
    if let Some(format) = args.table {
        let markup = if format == TableFormat::Latex { Markup::Latex } else { Markup::Markdown };
        let flow = flow_of(input.trace()?, args);
        let table =
            Exam { markup, is_solved: !args.empty }.write(&flow, args.order.unwrap_or(usual_order));
        return output.write(&table.map_err(|why| anyhow!(why))?);
    }
    input.require_function()?;
    for index in input.chosen.clone() {
        let trace = Trace::record(input.function(index)?, &input.pipeline);
        if let Some(limit) = trace.was_stopped() {
            return Err(unfinished(trace.function(), limit));
        }
        let flow = flow_of(trace, args);
        let mut printer = Printer { flow: &flow, is_json: args.json, output };
        if !args.json {
            let gap = if index == input.chosen.start { "" } else { "\n" };
            printer.output.write(&format!("{gap}{}\n", mention(&flow.procedure.func)))?;
            printer.definitions()?;
        }
        if args.steps {
            printer.visits(args.order.unwrap_or(usual_order))?;
        }
        printer.solution()?;
    }
    Ok(())
}

/// Facts always have the names of the Simple notation here.
fn flow_of(mut trace: Trace, args: &FlowArgs) -> Flow {
    trace.name_variables();
    Flow::new(args.analysis, Rc::new(Procedure::new(trace.into_function(), false)))
}

struct Printer<'a, 'o> {
    flow: &'a Flow,
    is_json: bool,
    output: &'a mut Output<'o>,
}

impl Printer<'_, '_> {
    fn definitions(&mut self) -> Result<()> {
        if self.flow.domain() != Domain::Definitions {
            return Ok(());
        }
        let procedure = &self.flow.procedure;
        let rows = procedure.spell_definitions().into_iter().zip(procedure.definitions()).zip(1..);
        let row = |((text, definition), number): ((String, &Definition), u32)| {
            let block = procedure.block_name(procedure.func.block_of(definition.inst));
            let doubt =
                if definition.variable.is_none() { "  (may assign through a pointer)" } else { "" };
            vec![format!("d{number}"), block, text + doubt]
        };
        self.table(&Vec::from_iter(rows.map(row)))?;
        self.output.write(if procedure.definitions().is_empty() { "" } else { "\n" })
    }

    fn solution(&mut self) -> Result<()> {
        let name = mention(&self.flow.procedure.func);
        let solution = self.flow.solve().map_err(|limit| anyhow!("in {name}, {limit}"))?;
        let mut rows = vec![["block", "in", "out"].map(String::from).into()];
        for &block in &self.flow.procedure.blocks {
            let sides = Side::BOTH.map(|side| solution.at(block, side));
            match self.is_json {
                true => self.json(None, block, sides)?,
                false => rows.push(self.row(block, sides)),
            }
        }
        if self.is_json { Ok(()) } else { self.table(&rows) }
    }

    fn visits(&mut self, order: Order) -> Result<()> {
        let (history, [_, far]) = (self.flow.record(order), self.flow.direction().sides());
        let visits = history.visits().with_context(|| {
            let name = mention(&self.flow.procedure.func);
            format!("{name} takes too many visits to list in this order. Try --order worklist, or leave out --steps")
        })?;
        let mut rows = vec![["round", "event", "block", "in", "out"].map(String::from).into()];
        for (made, time) in history.moves.iter().zip(1..) {
            let at = |time, side| history.at(time, made.block, side);
            let (event, coming) = match &made.event {
                Event::Visit if at(time, far) == at(time - 1, far) => ("same", at(time, Side::In)),
                Event::Visit => ("changed", at(time, Side::In)),
                Event::Revision(it) => {
                    (if it.is_widening { "widened" } else { "narrowed" }, &it.result)
                }
            };
            let sides = [coming, at(time, Side::Out)];
            match self.is_json {
                true => self.json(Some((made.round, event)), made.block, sides)?,
                false => rows.push(
                    [vec![made.round.to_string(), event.into()], self.row(made.block, sides)]
                        .concat(),
                ),
            }
        }
        if self.is_json {
            return Ok(());
        }
        self.table(&rows)?;
        self.output.write(&format!("  visits: {visits} ({})\n\n", order.title()))
    }

    fn row(&self, block: Block, sides: [&Facts; 2]) -> Vec<String> {
        let set = |facts: &Facts| match facts.is_unreached() {
            true => "unreached".to_owned(),
            false => format!("{{{}}}", self.flow.spell_all(facts).join(", ")),
        };
        [self.flow.procedure.block_name(block)].into_iter().chain(sides.map(set)).collect()
    }

    fn json(
        &mut self,
        step: Option<(usize, &str)>,
        block: Block,
        sides: [&Facts; 2],
    ) -> Result<()> {
        let (func, (round, event)) = (&self.flow.procedure.func, step.unzip());
        let [r#in, out] = &sides.map(|facts| self.flow.spell_all(facts));
        let [function, block] =
            &[func.name, func.block_name(block)].map(|name| bare_name(&func.context, name));
        self.output.write(
            &(serde_json::to_string(&Line { function, round, event, block, r#in, out })? + "\n"),
        )
    }

    fn table(&mut self, rows: &[Vec<String>]) -> Result<()> {
        let width = |column: usize| {
            let widths = rows.iter().map(|row| row[column].chars().count());
            widths.max().unwrap_or(0).min(MAX_COLUMN_WIDTH)
        };
        let widths = Vec::from_iter((0..rows.first().map_or(0, Vec::len)).map(width));
        for row in rows {
            let line: String =
                row.iter().zip(&widths).map(|(cell, &width)| format!("  {cell:width$}")).collect();
            self.output.write(line.trim_end())?;
            self.output.write("\n")?;
        }
        Ok(())
    }
}
