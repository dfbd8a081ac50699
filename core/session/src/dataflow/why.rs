//! Why a fact holds or does not, shown by paths.

use phiscope_dataflow::paths::{self, Finding, Place, Point, Role, Search};
use phiscope_dataflow::{Direction, Domain, Fact, Flow, Sets, Side, Statement, Values};
use phiscope_explain::simple::shown_block;
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Block, Function};
use phiscope_scene::{Part, Tone};

use super::{Solved, part, point, quoted};
use crate::findings::{Annotator, Findings, edge_part};

/// The keys of the paths that one answer draws.
const PATHS: [(Tone, &str); 3] = [(Tone::Attention, "A"), (Tone::Info, "B"), (Tone::Phi, "C")];
/// How many of a variable's assignments are compared, to find those that differ.
const MAX_SOURCES_COMPARED: usize = 50;

/// What was clicked. Links and lessons hold it as text, so these forms never change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Why {
    /// `in B2: x`, or `out B2: a + b`.
    Fact(Block, Side, u32),
    /// `paths B4: c` asks why the solution lacks a fact that every path gives.
    AllPaths(Block, u32),
    /// `statement B2: 3` asks for the chains of the block's third statement.
    Statement(Block, usize),
}

impl Why {
    pub fn spell(self, flow: &Flow) -> String {
        let key = |subject| flow.domain().key(&flow.procedure, subject);
        let (kind, block, subject) = match self {
            Why::Fact(block, side, subject) => (side.word(), block, key(subject)),
            Why::AllPaths(block, subject) => ("paths", block, key(subject)),
            Why::Statement(block, index) => ("statement", block, (index + 1).to_string()),
        };
        format!("{kind} {}: {subject}", shown_block(&flow.procedure.func, block))
    }

    /// `None` if the function has nothing of that name.
    pub fn read(flow: &Flow, text: &str) -> Option<Why> {
        let ((kind, rest), procedure) = (text.split_once(' ')?, &flow.procedure);
        let (block, key) = procedure.blocks.iter().find_map(|&block| {
            Some((
                block,
                rest.strip_prefix(&shown_block(&procedure.func, block))?.strip_prefix(": ")?,
            ))
        })?;
        let subject = || flow.domain().find(procedure, key);
        Some(match kind {
            "in" => Why::Fact(block, Side::In, subject()?),
            "out" => Why::Fact(block, Side::Out, subject()?),
            "paths" => Why::AllPaths(block, subject()?),
            "statement" => {
                let index = key.parse::<usize>().ok()?.checked_sub(1)?;
                procedure.statements(block).get(index).map(|_| Why::Statement(block, index))?
            }
            _ => return None,
        })
    }
}

impl Solved {
    /// The first line of the legend is the answer, and the others are its paths.
    pub fn explain(&self, func: &Function, why: Why) -> Findings {
        let mut annotator = Annotator::new(func);
        match why {
            Why::Statement(block, index) => self.chains(&mut annotator, Point { block, index }),
            Why::AllPaths(block, subject) => self.lost_fact(&mut annotator, block, subject),
            Why::Fact(block, side, subject) => {
                annotator.mark(part(block, side), Tone::Good, "here");
                match (self.flow.sets(), self.flow.values()) {
                    _ if !self.flow.covers(block)
                        || self.solution.at(block, side).is_unreached() =>
                    {
                        annotator.remark(say!(
                            "No run reaches {block}, so its value stays at ⊤.",
                            block
                        ));
                    }
                    (Some(sets), _) => self.member(&mut annotator, sets, block, side, subject),
                    (_, Some(values)) => self.value(&mut annotator, values, block, side, subject),
                    (None, None) => {}
                }
            }
        }
        self.label_definitions(&mut annotator);
        annotator.found
    }

    fn member(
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
            (false, false) if evidence.is_empty() => "{claim}, because no path generates it.",
            (false, false) => "{claim}. On every path it is killed, or it is never generated:",
        };
        annotator.remark(say!(template, claim));
        evidence.sort_by_key(|finding| finding.role == Role::Boundary);
        let tell = |finding: &Finding| self.what_happens(finding);
        annotator.show_paths(&search, &evidence, &tell, if holds { "gen" } else { "kill" });
    }

    /// What a path does to a member of a set, at the place where it ends.
    fn what_happens(&self, &Finding { place, role, .. }: &Finding) -> Sentence {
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
        let template = match (domain, role) {
            (Domain::Blocks, _) => "control passes through it",
            (Domain::Variables, Role::Generates) if statement.may_use_escaped => {
                "{statement} uses it or may use it, and nothing assigns it before that"
            }
            (Domain::Variables, Role::Generates) => {
                "{statement} uses it, and nothing assigns it before that"
            }
            (Domain::Variables, _) => "{statement} assigns it before any use",
            (Domain::Definitions, Role::Generates) => {
                "{statement} is that definition, and nothing after it kills it"
            }
            (Domain::Definitions, _) => "{statement} assigns the same variable",
            (Domain::Expressions, Role::Generates) => "{statement} computes it",
            (Domain::Expressions, _) if statement.may_write_memory => {
                "{statement} may change an operand"
            }
            (Domain::Expressions, _) => "{statement} changes an operand",
        };
        say!(template, statement = quoted(&flow.procedure, statement))
    }

    fn value(
        &self,
        annotator: &mut Annotator,
        values: &dyn Values,
        block: Block,
        side: Side,
        subject: u32,
    ) {
        let (flow, procedure) = (&self.flow, &self.flow.procedure);
        let variable = Fact::member(subject).variable();
        let along = |from, to| values.along(from, to, self.solution.at(from, Side::Out));
        // The phis have already acted at the start of a block.
        let phis =
            procedure.statements(block).iter().take_while(|statement| statement.is_phi).count();
        let mut start = Point::at(procedure, block, side);
        start.index = start.index.max(phis);
        let search = paths::definitions(procedure, start, variable, &|from, to| {
            !along(from, to).is_unreached()
        });
        let name = Mention::code(procedure.name(variable));
        let spelled = |fact: Option<Fact>| fact.and_then(|fact| flow.spell(fact));
        let given_by = |statement: &Statement| {
            spelled(
                values
                    .after(statement.inst, self.solution.at(statement.block, Side::In))
                    .about(subject),
            )
        };
        let given = |finding: &Finding| match (finding.place, finding.role) {
            (Place::Statement(statement), Role::Assigns) => given_by(statement),
            _ => None,
        };
        let known = spelled(self.solution.at(block, side).about(subject));
        let template = match known {
            Some(_) => "{fact} holds at {point}. It is the meet of what the paths bring:",
            None => "{name} is ⊥ at {point}, so nothing is known about it. The paths bring this:",
        };
        let note = flow.analysis.note.filter(|_| known.is_none());
        let fact = known.map(Mention::code);
        annotator.remark(say!(template, fact, name = name.clone(), point = point(block, side)));

        // The paths that bring something new come first, since they are the ones that decide.
        let (mut evidence, mut seen) = (Vec::from_iter(&search.findings), Vec::new());
        let compared = evidence.len().min(MAX_SOURCES_COMPARED);
        evidence[..compared].sort_by_cached_key(|&finding| {
            let value = given(finding);
            let rank = (seen.contains(&value), value.is_some());
            seen.push(value);
            rank
        });

        let brought = |fact: Option<String>| {
            fact.map_or(say!("an unknown value"), |it| say!("{it}", it = Mention::code(it)))
        };
        let tell = |finding: &Finding| match finding.place {
            Place::Statement(phi) if phi.is_phi => {
                let input = |&pred: &Block| {
                    let facts = along(pred, phi.block);
                    (!facts.is_unreached()).then(|| {
                        say!(
                            "{value} from {pred}",
                            value = brought(spelled(facts.about(subject))),
                            pred
                        )
                    })
                };
                let inputs = Mention::list(flow.sources(phi.block).iter().filter_map(input));
                say!("{phi} gets {inputs}", phi = quoted(procedure, phi), inputs)
            }
            Place::Statement(statement) => {
                let template = if finding.role == Role::Assigns {
                    "{statement} gives {value}"
                } else {
                    "{statement} may change it"
                };
                say!(
                    template,
                    statement = quoted(procedure, statement),
                    value = brought(given(finding))
                )
            }
            _ if procedure.is_parameter(variable) => {
                say!("{name} is a parameter, which may be anything", name = name.clone())
            }
            _ => say!(
                "{name} has not been assigned yet, so it may hold anything",
                name = name.clone()
            ),
        };
        annotator.show_paths(&search, &evidence, &tell, "");
        note.into_iter().for_each(|note| annotator.remark(say!(note)));
        if flow.widens() {
            annotator.remark(say!(
                "On the way, a branch can make the interval smaller, and widening at a loop header \
                 can make it larger."
            ));
        }
    }

    fn lost_fact(&self, annotator: &mut Annotator, block: Block, subject: u32) {
        let flow = &self.flow;
        let mut all = flow.lost_facts(&self.solution).into_iter();
        let Some(lost) = all.find(|lost| (lost.block, lost.fact.subject) == (block, subject))
        else {
            return annotator
                .remark(say!("The paths to {block} give nothing that the solution lacks.", block));
        };
        annotator.remark(say!(
            "Each path by itself gives {fact} at the end of {block}. But the solver takes the meet \
             where the paths join, before it applies the transfer function, and so it loses the \
             operands. The transfer function does not distribute over the meet.",
            fact = flow.spell(lost.fact).map(Mention::code),
            block
        ));
        let solved = self.solution.at(block, Side::Out);
        for (witness, key) in lost.witnesses.iter().zip(PATHS) {
            let own = flow.spell_all(&witness.facts.without(solved)).into_iter().map(Mention::code);
            annotator.show_path(
                key,
                &witness.path,
                say!("the facts are {own}", own = Mention::list(own)),
            );
        }
    }
}

impl Annotator<'_> {
    fn show_path(&mut self, (tone, letter): (Tone, &str), path: &[Block], event: Sentence) {
        for edge in path.windows(2) {
            self.mark(edge_part(edge[0], edge[1]), tone, letter);
        }
        let template =
            if path.len() == 1 { "In {path}, {event}." } else { "On the path {path}, {event}." };
        self.explain(
            tone,
            letter,
            say!(template, path = Mention::series(path.iter().copied(), " → "), event),
        );
    }

    /// Draws the first few, and marks the statement at which each of the others ends.
    fn show_paths(
        &mut self,
        search: &Search,
        findings: &[&Finding],
        tell: &dyn Fn(&Finding) -> Sentence,
        role: &str,
    ) {
        for (index, finding) in findings.iter().enumerate() {
            let (tone, letter) = PATHS.get(index).copied().unwrap_or((Tone::Plain, ""));
            if let Place::Statement(statement) = finding.place {
                let label = format!("{letter} {role}");
                self.mark(Part::Row(statement.inst.as_u32()), tone, label.trim());
            }
            if index < PATHS.len() {
                self.show_path((tone, letter), &search.path(finding), tell(finding));
            }
        }
        if findings.len() > PATHS.len() {
            self.remark(say!("And {count} more.", count = findings.len() - PATHS.len()));
        }
    }
}
