//! Say what a variable's lattice value is in the solution.

use phiscope_dataflow::{Domain, Side, Variable};
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::Block;
use phiscope_link::Answer;
use phiscope_llvm::print_value;
use phiscope_scene::Tone;
use phiscope_session::Subject;
use phiscope_session::dataflow::{Solved, Why};
use phiscope_session::questions::Findings;

use super::spelling::{Element, Lattice, tidied};
use super::{part, point};
use crate::kinds::{Form, Mark, Question, Task, spotlight};

pub struct Value {
    solved: Solved,
    lattice: Lattice,
    block: Block,
    side: Side,
    variable: u32,
    /// The variable's name in the graph, and in the Simple notation.
    names: [String; 2],
    /// As the overlay writes it.
    right: String,
}

pub fn set(block: Block, side: Side, name: &str, solved: Solved) -> Result<Value, String> {
    let (flow, procedure) = (&solved.flow, &solved.flow.procedure);
    let lattice = match flow.analysis.id {
        "constants" => Lattice::Constants,
        "signs" => Lattice::Signs,
        "intervals" => Lattice::Intervals,
        _ => return Err("a value exercise needs the analysis constants, signs or intervals".into()),
    };
    // Other exercises name values as the IR does, so that works here too.
    let in_ir = || {
        let mut variables = procedure.variables();
        variables.find(|&it| print_value(&procedure.func, procedure.home(it)) == format!("%{name}"))
    };
    let variable = (Domain::Variables.find(procedure, name).or_else(|| Some(in_ir()?.as_u32())))
        .ok_or(format!("there is no variable `{name}` at this step"))?;
    let facts = solved.solution.at(block, side);
    let known = facts.about(variable).and_then(|fact| flow.values()?.spell_value(fact));
    let right = known.unwrap_or_else(|| if facts.is_unreached() { "⊤" } else { "⊥" }.into());
    let names =
        [Domain::name, Domain::key].map(|name| name(Domain::Variables, procedure, variable));
    Ok(Value { solved, lattice, block, side, variable, names, right })
}

impl Task for Value {
    fn question(&self, _: &Subject) -> Question<Sentence> {
        let template = match self.lattice {
            Lattice::Constants => {
                "What value does constant propagation find for {variable} at {point}? {how}"
            }
            Lattice::Signs => "What sign does the analysis find for {variable} at {point}? {how}",
            Lattice::Intervals => {
                "What interval does the analysis find for {variable} at {point}, after widening \
                 and narrowing? {how}"
            }
        };
        let (name, block, side) = (&self.names[0], self.block, self.side);
        Question {
            prompt: say!(
                template,
                variable = Mention::code(name),
                point = point(block, side),
                how = self.how_to_write()
            ),
            form: Form::Value(format!("{name} is")),
            annotations: vec![
                spotlight(block, ""),
                part(block, side).labelled(Tone::Attention, format!("{name}: ?")),
            ],
        }
    }

    fn mark(&self, _: &Subject, answer: &Answer) -> Option<Mark<Sentence>> {
        let Answer::Value(text) = answer else { return None };
        let (variable, given) = (Mention::code(&self.names[0]), Mention::code(text.trim()));
        let (point, right) = (point(self.block, self.side), Mention::code(&self.right));
        if self.is_right(text) {
            return Some(Mark::right(say!(
                "The solution gives {variable} the value {right} at {point}.",
                variable,
                right,
                point
            )));
        }
        Some(Mark::wrong(match self.lattice.read(text, &self.names) {
            None => say!("That is not a value of this lattice. {how}", how = self.how_to_write()),
            Some(Element::Top) => say!(
                "Here ⊤ means that no path arrives, and one does. Some books draw the lattice the \
                 other way up."
            ),
            Some(_) => say!("The analysis finds something other than {given}.", given),
        }))
    }

    fn refutation(&self, subject: &Subject, answer: &Answer) -> Option<Findings> {
        let Answer::Value(text) = answer else { return None };
        // A slip of the keyboard should not give the answer away.
        self.lattice.read(text, &self.names).filter(|_| !self.is_right(text))?;
        let why = Why::Fact(self.block, self.side, self.variable);
        Some(self.solved.explain(subject.trace.function(), why))
    }
}

impl Value {
    fn is_right(&self, text: &str) -> bool {
        let procedure = &self.solved.flow.procedure;
        let variable = Variable::from_u32(self.variable);
        let (bits, is_unsigned) =
            (procedure.type_of(variable).int_bits(), procedure.is_unsigned(variable));
        let read = |text, names| Some(self.lattice.read(text, names)?.in_type(bits, is_unsigned));
        let given = read(text, &self.names);
        tidied(text) == tidied(&self.right) || given.is_some() && given == read(&self.right, &[])
    }

    fn how_to_write(&self) -> Sentence {
        let values = match self.lattice {
            Lattice::Constants => "Write a number, or `bottom` (⊥) if it is not a constant.",
            Lattice::Signs => "Write `+`, `0` or `-`, or `bottom` (⊥) if the sign is not known.",
            Lattice::Intervals => {
                "Write it like `[1, 5]` or `[1, inf]`, or `bottom` (⊥) if it has no bounds."
            }
        };
        say!("{values} `top` (⊤) means that no path arrives.", values = values.to_owned())
    }
}
