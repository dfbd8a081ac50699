//! The frame of one visit, with its two equations filled in, and that of a widening or a narrowing.

use phiscope_dataflow::{Direction, Event, Facts, Order, Revision, Side};
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Block, Function};
use phiscope_scene::{Part, Tone};

use super::{MAX_ROWS_LABELLED, Run};
use crate::dataflow::lattice::{self, Movement};
use crate::dataflow::overlay::tone_of;
use crate::dataflow::sets::block_piece;
use crate::findings::{Annotator, Fact, block_part, edge_part};
use crate::walkthroughs::Telling;
use crate::wording::Piece;

/// The equation of a block with more edges ends in "…".
const MAX_OPERANDS: usize = 4;

fn text(words: &str) -> Piece {
    Piece::Text(words.into())
}

impl Run {
    pub(super) fn visit(&self, func: &Function, time: usize) -> Telling {
        let (flow, made) = (&self.solved.flow, &self.history.moves[time - 1]);
        let (block, name) = (made.block, flow.procedure.block_name(made.block));
        let mut annotator = Annotator::new(func);
        annotator.mark(block_part(block), Tone::Attention, "");
        let (title, concept, reason) = match &made.event {
            Event::Visit => {
                self.meet(&mut annotator, time, block);
                self.transfer(&mut annotator, time, block);
                annotator.found.tree =
                    lattice::of_visit(flow, &self.history, time, block).map(Into::into);
                (format!("Round {}: visit {name}", made.round), None, self.outcome(time, block))
            }
            Event::Revision(revision) => {
                let (verb, concept) = if revision.is_widening {
                    ("Widen", "widening")
                } else {
                    ("Narrow", "narrowing")
                };
                (
                    format!("{verb} at {name}"),
                    Some(concept.into()),
                    self.revision(&mut annotator, time, block, revision),
                )
            }
        };
        let due = self.history.due(flow, time);
        if self.variant.order == Order::Worklist {
            annotator.group(Tone::Plain, "waiting", "Worklist: {blocks}", &due);
        } else if !due.is_empty() {
            let rest = say!("Still to visit in this round: {blocks}", blocks = Mention::set(&due));
            annotator.explain(Tone::Plain, "next", rest);
        }
        Telling { concept, ..Telling::new(title, reason, annotator) }
    }

    /// Such as `in[B2]`.
    fn term(&self, side: Side, block: Block) -> [Piece; 3] {
        [text(&format!("{}[", side.word())), block_piece(&self.solved.flow, block), text("]")]
    }

    fn result(&self, time: usize, block: Block, side: Side) -> Vec<Piece> {
        let [before, now] = [time - 1, time].map(|time| self.history.at(time, block, side));
        self.writer().at(block, side, now, before)
    }

    fn meet(&self, annotator: &mut Annotator, time: usize, block: Block) {
        let (flow, writer) = (&self.solved.flow, self.writer());
        let [near, far] = flow.direction().sides();
        let sign = match flow.sets() {
            Some(sets) => {
                if sets.is_must() {
                    " ∩ "
                } else {
                    " ∪ "
                }
            }
            None => " ∧ ",
        };
        let (mut terms, mut sets, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        let (mut meet, result) = (flow.equations().top(), self.history.at(time, block, near));
        for &source in flow.sources(block) {
            let (from, to) = flow.direction().edge(source, block);
            if flow.is_left_to_widening(from, to) {
                notes.push(say!(
                    "The back edge from {source} is not in the meet. In its place, the header keeps the \
                     bounds of its last widening or narrowing, if it has had one.",
                    source
                ));
                continue;
            }
            let leaving = self.history.at(time - 1, source, far);
            let arriving = flow.equations().along(from, to, leaving);
            let is_changed = arriving != *leaving;
            annotator.mark(
                edge_part(from, to),
                tone_of(near),
                self.edge_label(block, leaving, &arriving, result),
            );
            meet = flow.equations().meet(&meet, &arriving);
            terms.push(
                [&self.term(far, source)[..], &[text(if is_changed { "′" } else { "" })]].concat(),
            );
            sets.push(writer.plain(&arriving));
            notes.extend(is_changed.then(|| self.edge_effect(from, to, &arriving)));
        }
        let joined = |mut operands: Vec<Vec<Piece>>| {
            if operands.len() > MAX_OPERANDS {
                operands.splice(MAX_OPERANDS.., [vec![text("…")]]);
            }
            operands.join(&text(sign))
        };
        let mut equation = Vec::from(self.term(near, block));
        let operands = terms.len();
        if operands > 0 {
            equation.extend([text(" = ")].into_iter().chain(joined(terms)));
        }
        // A loop header keeps the bounds that it was given.
        let widened =
            if flow.widens() && operands > 0 && meet != *result { ", widened" } else { "" };
        equation.push(text(widened));
        if operands > 1 || !widened.is_empty() {
            equation.extend([text("\n= ")].into_iter().chain(joined(sets)).chain([text(widened)]));
        }
        equation.push(text(if operands > 0 { "\n= " } else { " = " }));
        equation.extend(self.result(time, block, near));
        if flow.is_boundary(block) {
            let is_forward = flow.direction() == Direction::Forward;
            equation.push(text(if is_forward {
                ", because the function starts here"
            } else {
                ", because the function ends here"
            }));
        }
        annotator.found.facts.push(Fact { key: None, text: equation });
        notes.into_iter().take(MAX_OPERANDS).for_each(|note| annotator.remark(note));
    }

    /// Of values, an edge has room only for those that it changes, or that the meet then changes.
    fn edge_label(
        &self,
        block: Block,
        leaving: &Facts,
        arriving: &Facts,
        result: &Facts,
    ) -> String {
        let (flow, writer) = (&self.solved.flow, self.writer());
        let is_join = flow.sources(block).len() > 1;
        let shown = match flow.sets() {
            // The block's own label says what a lone edge brings.
            Some(_) => return if is_join { writer.label(arriving) } else { String::new() },
            None => writer.news(arriving, if is_join { result } else { leaving }),
        };
        if shown == Facts::none() { String::new() } else { writer.label(&shown) }
    }

    /// What the ′ in an equation stands for.
    fn edge_effect(&self, from: Block, to: Block, arriving: &Facts) -> Sentence {
        let flow = &self.solved.flow;
        let has_condition =
            flow.widens() && flow.procedure.neighbours(from, Direction::Forward).len() > 1;
        let template = match (has_condition, flow.procedure.func.has_phis(to)) {
            _ if arriving.is_unreached() => {
                "′ With these values, the branch in {from} cannot go to {to}."
            }
            (true, true) => {
                "′ On the edge from {from}, its condition is known, and the phis take their inputs."
            }
            (true, false) => "′ On the edge from {from}, its condition is known.",
            (false, _) => "′ On the edge from {from}, the phis of {to} take their inputs.",
        };
        say!(template, from, to)
    }

    fn transfer(&self, annotator: &mut Annotator, time: usize, block: Block) {
        let (flow, writer) = (&self.solved.flow, self.writer());
        let ([near, far], statements) =
            (flow.direction().sides(), flow.procedure.statements(block));
        let arriving = self.history.at(time, block, near);
        let mut equation = Vec::from(self.term(far, block));
        if let Some(sets) = flow.sets() {
            let [generated, killed] =
                sets.gen_and_kill(statements).map(|facts| writer.plain(&facts));
            let (near, arriving) = (near.word(), writer.plain(arriving));
            let sides = Side::BOTH.map(|side| self.history.at(time, block, side));
            annotator.label_sides(writer, block, sides);
            let parts = match self.has_gen_and_kill() {
                true => vec![
                    vec![text(&format!(" = gen ∪ ({near} − kill)\n= "))],
                    generated,
                    vec![text(" ∪ (")],
                    arriving,
                    vec![text(" − ")],
                    killed,
                    vec![text(")")],
                ],
                false => vec![
                    vec![text(" = ")],
                    generated,
                    vec![text(" ∪ ")],
                    self.term(Side::In, block).into(),
                ],
            };
            equation.extend(parts.concat());
        } else if let Some(values) = flow.values() {
            equation.push(text(" = in, changed by its statements"));
            let assignments = statements.iter().filter_map(|it| Some((it.inst, it.assigns?)));
            for (inst, variable) in
                assignments.filter(|_| !arriving.is_unreached()).take(MAX_ROWS_LABELLED)
            {
                let fact = values.after(inst, arriving).about(variable.as_u32());
                let value = fact.and_then(|fact| values.spell_value(fact));
                annotator.mark(Part::Row(inst.as_u32()), Tone::Plain, value.unwrap_or("⊥".into()));
            }
        }
        equation.push(text("\n= "));
        equation.extend(self.result(time, block, far));
        annotator.found.facts.push(Fact { key: None, text: equation });
    }

    fn outcome(&self, time: usize, block: Block) -> Sentence {
        let flow = &self.solved.flow;
        let far = flow.direction().sides()[1];
        let [before, now] = [time - 1, time].map(|time| self.history.at(time, block, far));
        let dependents = &Vec::from_iter(flow.dependents(block));
        let reads_the_same = || {
            flow.values().is_some()
                && !before.is_unreached()
                && flow.spell_all(before) == flow.spell_all(now)
        };
        let template = match (before == now, self.variant.order) {
            (true, _) => "{value} stays the same.",
            _ if dependents.is_empty()
                && flow.widens()
                && !flow.procedure.neighbours(block, flow.direction()).is_empty() =>
            {
                "{value} changes. Its back edge is looked at once nothing else changes."
            }
            _ if dependents.is_empty() => "{value} changes. No other block depends on it.",
            _ if reads_the_same() => {
                "{value} changes, but only in a bound so large that it is written as inf."
            }
            (_, Order::Worklist) => {
                "{value} changes. So {dependents}, which {dependents|uses|use} it, \
                 {dependents|is|are} on the worklist now."
            }
            _ => "{value} changes. {dependents} will use the new value.",
        };
        let value = say!("{side}[{block}]", side = Mention::Text(far.word().into()), block);
        say!(template, value, dependents)
    }

    fn revision(
        &self,
        annotator: &mut Annotator,
        time: usize,
        header: Block,
        revision: &Revision,
    ) -> Sentence {
        let (flow, writer) = (&self.solved.flow, self.writer());
        let Revision { is_widening, returning, result } = revision;
        let before = self.history.at(time, header, Side::In);
        for &latch in flow.sources(header) {
            if flow.is_left_to_widening(latch, header) {
                annotator.mark(edge_part(latch, header), Tone::Info, "back edge");
            }
        }
        annotator.mark(
            Part::Head(header.as_u32()),
            Tone::Attention,
            writer.label(&writer.news(result, before)),
        );
        let line = |tone, label: &str, text| Fact { key: Some((tone, label.into())), text };
        annotator.found.facts.extend([
            line(Tone::Plain, "so far", writer.plain(before)),
            line(Tone::Info, "back edge", writer.plain(returning)),
            line(
                Tone::Attention,
                if *is_widening { "widened" } else { "narrowed" },
                writer.changed(result, before),
            ),
        ]);
        let (history, values, operands) =
            (&self.history, [before, result], vec![returning.clone()]);
        let movement =
            Movement { flow, history, time, block: header, side: Side::In, values, operands };
        annotator.found.tree = movement.draw().map(Into::into);
        let template = match is_widening {
            true => {
                "The back edge brings values that are outside the intervals of {header}. Adding \
                 them one turn at a time might never end. So each bound that grows jumps to infinity."
            }
            false => {
                "Widening went too far: the back edge brings a finite bound where {header} has an \
                 infinite one. So take the bound that the back edge brings."
            }
        };
        say!(template, header)
    }
}
