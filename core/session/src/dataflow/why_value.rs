//! Why a variable has its lattice value: what each assignment that reaches the point gives it.

use phiscope_dataflow::paths::{self, Finding, Place, Point, Role};
use phiscope_dataflow::{Fact, Facts, Side, Statement, Values, Variable};
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::Block;

use super::{Solved, point, quoted};
use crate::findings::Annotator;

/// How many of a variable's assignments are compared, to find those that differ.
const MAX_SOURCES_COMPARED: usize = 50;

/// One variable in one solution.
struct Subject<'a> {
    solved: &'a Solved,
    values: &'a dyn Values,
    variable: Variable,
}

impl Solved {
    pub(super) fn value(
        &self,
        annotator: &mut Annotator,
        values: &dyn Values,
        block: Block,
        side: Side,
        subject: u32,
    ) {
        let (procedure, variable) = (&self.flow.procedure, Fact::member(subject).variable());
        let subject = Subject { solved: self, values, variable };
        let known = subject.spell(self.solution.at(block, side));
        let note = self.flow.analysis.note.filter(|_| known.is_none());
        let template = match known {
            Some(_) => "{fact} holds at {point}. Its value comes from here:",
            None => {
                "{name} is ⊥ at {point}, so nothing is known about it. Its value comes from here:"
            }
        };
        let (fact, name) = (known.map(Mention::code), subject.name());
        annotator.remark(say!(template, fact, name, point = point(block, side)));

        // The phis have already acted at the start of a block.
        let phis = procedure.statements(block).iter().take_while(|it| it.is_phi).count();
        let start = Point { block, index: Point::at(procedure, block, side).index.max(phis) };
        let is_open = |from, to| !subject.along(from, to).is_unreached();
        let search = paths::definitions(procedure, start, variable, &is_open);

        // The paths that bring something new come first, since they are the ones that decide.
        let (mut evidence, mut seen) = (Vec::from_iter(&search.findings), Vec::new());
        let compared = evidence.len().min(MAX_SOURCES_COMPARED);
        evidence[..compared].sort_by_cached_key(|&finding| {
            let value = subject.given_by(finding);
            let rank = (seen.contains(&value), value.is_some());
            seen.push(value);
            rank
        });
        let has_doubt = search.findings.iter().any(|finding| finding.role == Role::MayAssign);
        let tell = |finding: &Finding| {
            let template = match has_doubt && finding.role == Role::Assigns {
                true => "{origin}, unless a pointer changes it afterwards{edge}",
                false => "{origin}{edge}",
            };
            let edge = subject.last_change(&search.path(finding)).unwrap_or(say!(""));
            say!(template, origin = subject.origin(finding), edge)
        };
        annotator.show_paths(&search, &evidence, &tell, "");
        note.into_iter().for_each(|note| annotator.remark(say!(note)));
    }
}

impl Subject<'_> {
    fn name(&self) -> Mention {
        Mention::code(self.solved.flow.procedure.name(self.variable))
    }

    /// `None` for ⊥.
    fn spell(&self, facts: &Facts) -> Option<String> {
        self.solved.flow.spell(facts.about(self.variable.as_u32())?)
    }

    fn along(&self, from: Block, to: Block) -> Facts {
        self.values.along(from, to, self.solved.solution.at(from, Side::Out))
    }

    fn given_by(&self, finding: &Finding) -> Option<String> {
        let (Place::Statement(statement), Role::Assigns) = (finding.place, finding.role) else {
            return None;
        };
        self.spell(
            &self.values.after(statement.inst, self.solved.solution.at(statement.block, Side::In)),
        )
    }

    fn origin(&self, finding: &Finding) -> Sentence {
        let (procedure, name) = (&self.solved.flow.procedure, self.name());
        match finding.place {
            Place::Statement(phi) if phi.is_phi => self.inputs_of(phi),
            Place::Statement(statement) => {
                let template = if finding.role == Role::Assigns {
                    "{statement} gives {value}"
                } else {
                    "{statement} may change it"
                };
                say!(
                    template,
                    statement = quoted(procedure, statement),
                    value = or_unknown(self.given_by(finding))
                )
            }
            _ if procedure.is_parameter(self.variable) => {
                say!("{name} is a parameter, which may be anything", name)
            }
            _ => say!("{name} has not been assigned yet, so it may hold anything", name),
        }
    }

    fn inputs_of(&self, phi: &Statement) -> Sentence {
        let flow = &self.solved.flow;
        let input = |&pred: &Block| {
            let facts = Some(self.along(pred, phi.block)).filter(|facts| !facts.is_unreached())?;
            Some(say!("{value} from {pred}", value = or_unknown(self.spell(&facts)), pred))
        };
        let inputs = Mention::list(flow.sources(phi.block).iter().filter_map(input));
        say!("{phi} gets {inputs}", phi = quoted(&flow.procedure, phi), inputs)
    }

    /// The last branch on `path` that tells more about the variable.
    fn last_change(&self, path: &[Block]) -> Option<Sentence> {
        path.windows(2).rev().filter(|_| self.solved.flow.widens()).find_map(|edge| {
            let (from, to) = (edge[0], edge[1]);
            let before = self.spell(self.solved.solution.at(from, Side::Out));
            let after =
                self.spell(&self.along(from, to)).filter(|after| before.as_ref() != Some(after))?;
            let template = ". The branch in {from} goes to {to} only with {after}";
            Some(say!(template, from, to, after = Mention::code(after)))
        })
    }
}

fn or_unknown(fact: Option<String>) -> Mention {
    fact.map_or(Mention::Words("an unknown value"), Mention::code)
}
