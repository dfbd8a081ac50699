//! Why a fact is in a set, or is not.

use phiscope_dataflow::paths::{self, Finding, Place, Point, Role};
use phiscope_dataflow::{Direction, Domain, Fact, Flow, Sets, Side, Statement};
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Block, EntitySet, Inst};

use super::{Solved, point, quoted};
use crate::findings::Annotator;

/// Whether `statement` uses the variable, or changes the expression, only perhaps: through a
/// pointer or in a call.
pub fn is_through_pointer(flow: &Flow, statement: &Statement, fact: Fact) -> bool {
    match flow.domain() {
        Domain::Variables => !statement.uses.contains(&fact.variable()),
        Domain::Expressions => {
            let operands = &flow.procedure.expressions()[fact.subject as usize].operands;
            !statement.assigns.is_some_and(|variable| operands.contains(&variable))
        }
        Domain::Definitions | Domain::Blocks => false,
    }
}

impl Solved {
    pub(super) fn member(
        &self,
        annotator: &mut Annotator,
        sets: &Sets,
        block: Block,
        side: Side,
        subject: u32,
    ) {
        let (flow, fact) = (&self.flow, Fact::member(subject));
        let search = paths::origins(flow, sets, Point::at(&flow.procedure, block, side), fact);
        let holds = self.solution.at(block, side).contains(fact);
        let name = Mention::code(flow.domain().name(&flow.procedure, subject));
        let claim =
            say!(sets.table.says[usize::from(!holds)], fact = name, point = point(block, side));
        let generates = |finding: &&Finding| finding.role == Role::Generates;
        let mut evidence =
            Vec::from_iter(search.findings.iter().filter(|it| generates(it) == holds));
        // One path settles "on some path", and refutes "on every path".
        let template = match (holds, sets.is_must()) {
            (true, false) | (false, true) => {
                evidence.truncate(1);
                "{claim}. One path is enough to show it:"
            }
            (true, true) if evidence.is_empty() => {
                "{claim}, because no path from there ends or kills it."
            }
            (true, true) => "{claim}, because every path generates it:",
            (false, false) if flow.domain() == Domain::Definitions => {
                let follows = self.following(flow.procedure.definitions()[subject as usize].inst);
                evidence
                    .retain(|finding| matches!(finding.place, Place::Statement(it) if follows(it)));
                match evidence.is_empty() {
                    true => "{claim}, because no path leads from that definition to there.",
                    false => "{claim}, because every path from that definition to there kills it:",
                }
            }
            (false, false) if evidence.is_empty() => "{claim}, because no path generates it.",
            (false, false) => "{claim}. On every path it is killed, or it is never generated:",
        };
        annotator.remark(say!(template, claim));
        evidence.sort_by_key(|finding| finding.role == Role::Boundary);
        let tell = |finding: &Finding| self.what_happens(finding, fact);
        annotator.show_paths(&search, &evidence, &tell, if holds { "gen" } else { "kill" });
    }

    /// A test of whether some path leads from `inst` to a statement.
    fn following(&self, inst: Inst) -> impl Fn(&Statement) -> bool {
        let func = &self.flow.procedure.func;
        let home = func.block_of(inst);
        let (mut reached, mut waiting) = (EntitySet::new(), func.succs(home).to_vec());
        while let Some(block) = waiting.pop() {
            if reached.insert(block) {
                waiting.extend(func.succs(block));
            }
        }
        move |&Statement { block, inst: other, .. }| {
            reached.contains(block) || block == home && func.position(other) > func.position(inst)
        }
    }

    /// What a path does to `fact`, at the place where it ends.
    fn what_happens(&self, &Finding { place, role, .. }: &Finding, fact: Fact) -> Sentence {
        let (flow, domain) = (&self.flow, self.flow.domain());
        let Place::Statement(statement) = place else {
            return match (place, flow.direction()) {
                (Place::Edge(_, block), _) => say!("a phi in {block} uses it", block),
                _ if domain == Domain::Blocks => {
                    say!("control comes from the entry without passing through it")
                }
                (_, Direction::Forward) => say!("nothing generates it after the function starts"),
                (_, Direction::Backward) => say!("the function ends before anything generates it"),
            };
        };
        let template = match (domain, role, is_through_pointer(flow, statement, fact)) {
            (Domain::Blocks, ..) => "control passes through it",
            (Domain::Variables, Role::Generates, true) => {
                "{statement} may use it through a pointer, and nothing assigns it before that"
            }
            (Domain::Variables, Role::Generates, false) => {
                "{statement} uses it, and nothing assigns it before that"
            }
            (Domain::Variables, ..) => "{statement} assigns it before any use",
            (Domain::Definitions, Role::Generates, _) => {
                "{statement} is that definition, and nothing after it kills it"
            }
            (Domain::Definitions, ..) => "{statement} assigns the same variable",
            (Domain::Expressions, Role::Generates, _) => "{statement} computes it",
            (Domain::Expressions, _, true) => "{statement} may change an operand",
            (Domain::Expressions, _, false) => "{statement} changes an operand",
        };
        say!(template, statement = quoted(&flow.procedure, statement))
    }
}
