//! The frames before the first visit, and the one after the last.

use phiscope_dataflow::{Direction, Order};
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::Function;
use phiscope_scene::Tone;

use super::Run;
use crate::dataflow::how_it_starts;
use crate::findings::{Annotator, block_part};
use crate::walkthroughs::Telling;
use crate::wording::counted;

impl Run {
    pub(super) fn introduction(&self, func: &Function) -> Telling {
        let (flow, mut annotator) = (&self.solved.flow, Annotator::new(func));
        let direction = match flow.direction() {
            Direction::Forward => say!("Forward: facts flow along the edges, from the entry."),
            Direction::Backward => say!("Backward: facts flow against the edges, from the exits."),
        };
        let meet = match flow.sets() {
            Some(sets) if sets.is_must() => say!("∩, because a fact must hold on every path."),
            Some(_) => say!("∪, because it is enough that a fact holds on some path."),
            None => say!(
                "∧ gives each variable a value that is true of both paths. A variable that is not \
                 listed is ⊥, which means that nothing is known about it."
            ),
        };
        annotator.explain(Tone::Plain, "direction", direction);
        annotator.explain(Tone::Plain, "meet", meet);
        self.solved.cautions(&mut annotator);
        flow.analysis.note.into_iter().for_each(|note| annotator.remark(say!(note)));
        Telling::new(flow.analysis.title, say!(flow.analysis.definition), annotator)
    }

    pub(super) fn start(&self, func: &Function) -> Telling {
        let (flow, mut annotator) = (&self.solved.flow, Annotator::new(func));
        let blocks = self.variant.order.blocks(flow);
        for (number, &block) in (1..).zip(&blocks) {
            annotator.mark(block_part(block), Tone::Plain, format!("#{number}"));
        }
        let template = match self.variant.order {
            Order::Worklist => "At first, every block is on the worklist: {blocks}",
            _ => "Each round visits the blocks in {order}: {blocks}",
        };
        let order = self.variant.order.title();
        annotator.explain(Tone::Plain, "#", say!(template, order, blocks = Mention::set(&blocks)));
        if blocks.len() < flow.procedure.blocks.len() {
            annotator
                .remark(say!("The blocks that no path from the entry reaches are not visited."));
        }
        Telling::new("Start at the top of the lattice", say!(how_it_starts(flow)), annotator)
    }

    pub(super) fn fixed_point(&self, func: &Function) -> Telling {
        let mut annotator = Annotator::new(func);
        if !self.history.is_complete {
            let reason = say!(
                "This order has not finished after {moves} moves, so the walkthrough stops here. \
                 Choose an order that needs fewer visits.",
                moves = self.history.moves.len()
            );
            return Telling::new("Stopped", reason, annotator);
        }
        self.solved.label_blocks(&mut annotator, self.writer());
        annotator.remark(self.what_it_is_worth());
        self.solved.lost_facts(&mut annotator);
        annotator.remark(say!("Click a fact in the table to see why it holds."));
        let template = match self.variant.order {
            Order::Worklist => {
                "The worklist is empty, so each block has been visited since its inputs last \
                 changed. All the equations now hold at once, and another visit would change nothing."
            }
            _ => {
                "Round {round} changed no block’s {side}. So all the equations now hold at once, and \
                 another round would change nothing."
            }
        };
        let side = self.solved.flow.direction().sides()[1];
        Telling::new(
            "The fixed point",
            say!(template, round = self.history.rounds(), side = Mention::code(side.word())),
            annotator,
        )
    }

    /// Why the solver had to end, and which of the fixed points it has found.
    fn what_it_is_worth(&self) -> Sentence {
        let flow = &self.solved.flow;
        let Some(sets) = flow.sets() else {
            return say!(match flow.widens() {
                true => {
                    "Every back edge now stays within its header’s intervals, so they hold for any \
                     number of turns. Widening is what made this end, and it may have left some \
                     intervals wider than they need to be."
                }
                false => {
                    "It had to end, because a variable only moves down, and can do so only twice. \
                     It started at ⊤, so this is the highest solution of the equations."
                }
            });
        };
        let template = match sets.is_must() {
            true => {
                "It had to end, because a set only shrinks, from at most {size}. Nothing was \
                 removed without a reason, so this is the largest solution."
            }
            false => {
                "It had to end, because a set only grows, to at most {size}. Nothing was added \
                 without a reason, so this is the smallest solution."
            }
        };
        say!(template, size = counted(sets.universe().len(), flow.domain().noun()))
    }
}
