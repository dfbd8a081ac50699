//! Work one round of the iterative algorithm.
//!
//! Only the sets that flow on to other blocks are asked for: out in a forward analysis, and in for
//! a backward one. A round need not be the fixed point, so a mistake is refuted by the equation of
//! that visit, and not by a path through the whole graph.

use phiscope_dataflow::{Direction, Fact, Facts, History, Order, Side};
use phiscope_explain::simple::shown_block;
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::Block;
use phiscope_link::Answer;
use phiscope_scene::{Annotation, Part, Tone};
use phiscope_session::Subject;
use phiscope_session::dataflow::{SetWriter, Solved};

use super::fate::Fate;
use super::ticking::{self, complaint, first_difference, sets_of};
use super::{part, set_name, title};
use crate::kinds::{Mark, Question, SetField, Task, spotlight};

/// The prompt names every block, and the form has a set for each.
const MAX_BLOCKS: usize = 24;

pub struct Round {
    solved: Solved,
    history: History,
    round: usize,
    /// In the order of the visits.
    blocks: Vec<Block>,
    /// The side by which facts leave a block.
    side: Side,
}

pub fn set(round: usize, order: Option<&str>, solved: Solved) -> Result<Round, String> {
    let flow = &solved.flow;
    ticking::require_sets(flow)?;
    let order = match order.map(Order::named) {
        None => Order::following(flow.direction()),
        Some(Some(order)) if order != Order::Worklist => order,
        _ => return Err("`order` must be one of reverse-postorder, postorder, text".into()),
    };
    let blocks = order.blocks(flow);
    if blocks.len() > MAX_BLOCKS {
        return Err(format!("a round takes a function of at most {MAX_BLOCKS} blocks"));
    }
    let (history, [_, side]) = (flow.record(order), flow.direction().sides());
    if !(1..=history.rounds()).contains(&round) {
        return Err(format!("in this order, the analysis ends with round {}", history.rounds()));
    }
    Ok(Round { solved, history, round, blocks, side })
}

impl Task for Round {
    fn question(&self, _: &Subject) -> Question<Sentence> {
        let flow = &self.solved.flow;
        let start = match (self.round, sets_of(flow).is_must()) {
            (1, true) => say!("Every set starts with all the {noun}s", noun = flow.domain().noun()),
            (1, false) => say!("Every set starts empty"),
            (round, _) => say!("The graph shows the sets after round {last}", last = round - 1),
        };
        let prompt = say!(
            "Work round {round} of {analysis}, and give the new {side} set of each block. {start}. \
             Visit the blocks in the order {order}, and always use the newest sets.",
            round = self.round,
            analysis = title(flow),
            side = self.side.word(),
            start,
            order = Mention::set(&self.blocks)
        );
        Question { prompt, form: ticking::form(flow, self.fields()), annotations: self.labels(0) }
    }

    fn mark(&self, _: &Subject, answer: &Answer) -> Option<Mark<Sentence>> {
        let (flow, Answer::Sets(given)) = (&self.solved.flow, answer) else { return None };
        let fields = self.fields();
        let given = match ticking::ticked(flow, &fields, given) {
            Ok(given) => given,
            Err(mark) => return Some(mark),
        };
        // A later mistake may only follow from the first.
        let mistake = self.blocks.iter().enumerate().find_map(|(visit, &block)| {
            Some((visit, first_difference(&given[visit], self.after(self.round, block))?))
        });
        let Some((visit, fact)) = mistake else {
            let template = match self.round == self.history.rounds() {
                true => "No {side} set changes in this round, so this is the fixed point.",
                false => {
                    "At least one {side} set changes in this round, so another round is needed."
                }
            };
            return Some(Mark::right(say!(template, side = Mention::code(self.side.word()))));
        };
        let (block, mut annotations) = (self.blocks[visit], self.labels(visit));
        let fate = Fate::of(flow, block, fact);
        annotations.push(spotlight(block, ""));
        annotations.extend(fate.annotation(flow));
        let is_early =
            given[visit].contains(fact) == self.solved.solution.at(block, self.side).contains(fact);
        let reason = say!(
            "{complaint} {in_block}{arriving}{later}",
            complaint = complaint(flow, &fields[visit], &given[visit], fact),
            in_block = fate.tell(flow, block, fact),
            arriving = match fate {
                Fate::Untouched => self.why_it_arrives(visit, fact, &mut annotations),
                _ => say!(""),
            },
            later = if is_early { " That changes only in a later round." } else { "" }
        );
        Some(Mark { annotations, ..Mark::wrong(reason) })
    }
}

impl Round {
    fn after(&self, round: usize, block: Block) -> &Facts {
        self.history.at(self.history.end_of_round(round), block, self.side)
    }

    /// The round that `block` has its set from, once this round has made `visits`.
    fn latest_round(&self, visits: usize, block: Block) -> usize {
        self.round - usize::from(!self.blocks[..visits].contains(&block))
    }

    fn fields(&self) -> Vec<SetField> {
        let flow = &self.solved.flow;
        let field = |&block: &Block| SetField {
            key: shown_block(&flow.procedure.func, block),
            label: set_name(flow, self.side.word(), block),
            before: (self.round > 1)
                .then(|| ticking::written(flow, self.after(self.round - 1, block))),
        };
        self.blocks.iter().map(field).collect()
    }

    /// The sets on the graph, once this round has made `visits`.
    fn labels(&self, visits: usize) -> Vec<Annotation> {
        let writer = SetWriter::new(&self.solved.flow);
        let label = |&block: &Block| {
            let round = self.latest_round(visits, block);
            let tone = if round == self.round { Tone::Good } else { Tone::Info };
            let text = format!("{}: {}", self.side.word(), writer.label(self.after(round, block)));
            part(block, self.side).labelled(tone, text)
        };
        self.blocks.iter().map(label).chain(self.solved.definition_labels()).collect()
    }

    /// Why the meet of this visit has `fact`, or lacks it. Marks the edges that decide.
    fn why_it_arrives(
        &self,
        visit: usize,
        fact: Fact,
        annotations: &mut Vec<Annotation>,
    ) -> Sentence {
        let (flow, block) = (&self.solved.flow, self.blocks[visit]);
        let (sets, direction) = (sets_of(flow), flow.direction());
        let meet = Mention::code(set_name(flow, direction.sides()[0].word(), block));
        if flow.is_boundary(block) || flow.sources(block).is_empty() {
            let template = match direction {
                Direction::Forward => " And {meet} is empty, because {block} has no predecessor.",
                Direction::Backward => " And {meet} is empty, because {block} has no successor.",
            };
            return say!(template, meet, block);
        }
        let is_held = |source| self.after(self.latest_round(visit, source), source).contains(fact);
        let is_brought = |source| {
            let (from, to) = direction.edge(source, block);
            is_held(source) || sets.generated_on_edge(from, to).contains(fact)
        };
        let holds = self.after(self.round, block).contains(fact);
        let mut deciding = flow.sources(block).to_vec();
        deciding.retain(|&source| flow.covers(source) && is_brought(source) == holds);
        // One edge puts a fact into a union, or takes it out of an intersection.
        if holds != sets.is_must() {
            deciding.truncate(1);
        }
        let tell = |&source: &Block| {
            let (from, to) = direction.edge(source, block);
            let edge = Part::Edge { from: from.as_u32(), to: to.as_u32() };
            annotations.push(edge.toned(Tone::Attention));
            let template = match (is_held(source) == holds, self.latest_round(visit, source)) {
                (false, _) => "a phi uses it on the edge {edge}",
                (true, 0) => "the edge {edge} brings the starting value of {set}, which {has} it",
                (true, _) => "the edge {edge} brings {set} from round {round}, which {has} it",
            };
            say!(
                template,
                edge = Mention::series([from, to], " → "),
                set = Mention::code(set_name(flow, self.side.word(), source)),
                round = self.latest_round(visit, source),
                has = if holds { "has" } else { "lacks" }
            )
        };
        say!(
            " So {meet} decides, and {edges}.",
            meet,
            edges = Mention::series(deciding.iter().map(tell), ", and ")
        )
    }
}
