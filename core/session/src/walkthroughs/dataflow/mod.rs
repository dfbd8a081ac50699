//! The iterative algorithm, one visit at a time, for any analysis in `phiscope_dataflow`.
//!
//! Nothing is edited, and a frame is put together from the solver's [`History`] when it is shown.

mod dominance;
mod gen_kill;
mod start_and_end;
mod visit;

use phiscope_dataflow::{Analysis, Direction, Domain, History, Order};
use phiscope_ir::{Block, Function, Op};
use phiscope_trace::Trace;

use super::{Frames, Telling, Walkthrough};
use crate::dataflow::rounds::{Rounds, blocks_around, rounds_up_to};
use crate::dataflow::sets::SetWriter;
use crate::dataflow::{Solved, Why};
use crate::findings::{Annotator, Fact, Switch, Table, TableRow, block_part};
use crate::wording::Piece;
use dominance::Dominance;

/// Only this many statements of a block are labelled with what they do.
const MAX_ROWS_LABELLED: usize = 40;

const BITS: &str = "bits";
const STATEMENTS: &str = "statements";

pub fn walkthrough(analysis: &'static Analysis) -> Walkthrough {
    use Order::*;
    const FORWARD: &[&str] =
        &[ReversePostorder.word(), Postorder.word(), Text.word(), Worklist.word()];
    const BACKWARD: &[&str] =
        &[Postorder.word(), ReversePostorder.word(), Text.word(), Worklist.word()];
    Walkthrough {
        id: analysis.id,
        variants: if analysis.direction() == Direction::Forward { FORWARD } else { BACKWARD },
        switches: &[STATEMENTS, BITS],
        is_offered: |trace| trace.fault().is_none(),
        run,
    }
}

/// The order that a walkthrough's variant names.
pub fn order_of(variant: &str) -> Option<Order> {
    variant.split('+').find_map(Order::named)
}

#[derive(Clone, Copy, PartialEq)]
enum Frame {
    Introduction,
    /// With the number of the one statement that it adds, if they are taken one at a time.
    GenKill(Block, Option<usize>),
    Start,
    /// The time just after it.
    Move(usize),
    FixedPoint,
    Dominance(usize),
}

#[derive(Clone, Copy)]
struct Variant {
    order: Order,
    by_statement: bool,
    has_bits: bool,
}

struct Run {
    solved: Solved,
    history: History,
    variant: Variant,
    /// For each of [`Order::ALL`].
    visits: [Option<usize>; 4],
    dominance: Option<Dominance>,
}

fn run(trace: &mut Trace, id: &str, variant: &str) -> Option<Frames> {
    let has = |switch| variant.split('+').any(|word| word == switch);
    let variant =
        Variant { order: order_of(variant)?, by_statement: has(STATEMENTS), has_bits: has(BITS) };
    let solved = Solved::new(Analysis::named(id)?, trace).ok()?;
    let flow = &solved.flow;
    let history = flow.record(variant.order);
    let visits =
        |order| if order == variant.order { history.visits() } else { flow.count_visits(order) };
    let run = Run {
        visits: Order::ALL.map(visits),
        history,
        dominance: (flow.domain() == Domain::Blocks).then(|| Dominance::of(flow, trace.analysis())),
        variant,
        solved,
    };
    let frames = run.frames(variant);
    Some(Frames {
        subject: run.solved.flow.analysis.title.to_lowercase(),
        last: frames.len() - 1,
        edits: None,
        tell: Box::new(move |trace, number, why| run.tell(trace.function(), frames[number], why)),
        predict: Box::new(|_, _| None),
    })
}

impl Variant {
    fn spell(self) -> String {
        let words =
            [(true, self.order.word()), (self.by_statement, STATEMENTS), (self.has_bits, BITS)];
        Vec::from_iter(words.into_iter().filter_map(|(is_on, word)| is_on.then_some(word)))
            .join("+")
    }
}

impl Run {
    fn writer(&self) -> SetWriter<'_> {
        SetWriter::new(&self.solved.flow).with_bits(self.variant.has_bits)
    }

    /// A block's gen set for dominators is just itself, which needs no frame.
    fn has_gen_and_kill(&self) -> bool {
        self.solved.flow.sets().is_some() && self.dominance.is_none()
    }

    fn frames(&self, variant: Variant) -> Vec<Frame> {
        let (flow, procedure) = (&self.solved.flow, &self.solved.flow.procedure);
        let mut frames = vec![Frame::Introduction];
        for &block in procedure.blocks.iter().filter(|_| self.has_gen_and_kill()) {
            let statements = procedure.statements(block);
            let is_shown = |&index: &usize| procedure.func[statements[index].inst].op != Op::Jump;
            let shown = Vec::from_iter((0..statements.len()).filter(is_shown));
            if variant.by_statement && !shown.is_empty() {
                frames.extend(
                    flow.direction()
                        .through(&shown)
                        .map(|&index| Frame::GenKill(block, Some(index))),
                );
            } else {
                frames.push(Frame::GenKill(block, None));
            }
        }
        frames.push(Frame::Start);
        frames.extend((1..=self.history.moves.len()).map(Frame::Move));
        frames.push(Frame::FixedPoint);
        let dominance = self.dominance.as_ref().filter(|_| self.history.is_complete);
        frames.extend((0..dominance.map_or(0, Dominance::frames)).map(Frame::Dominance));
        frames
    }

    fn tell(&self, func: &Function, frame: Frame, why: Option<&str>) -> Telling {
        let mut telling = match frame {
            Frame::Introduction => self.introduction(func),
            Frame::GenKill(block, statement) => self.gen_and_kill(func, block, statement),
            Frame::Start => self.start(func),
            Frame::Move(time) => self.visit(func, time),
            Frame::FixedPoint => self.fixed_point(func),
            Frame::Dominance(number) => return self.dominance(func, number),
        };
        let findings = &mut telling.findings;
        if let Some(why) = why.and_then(|why| Why::read(&self.solved.flow, why)) {
            *findings = self.solved.explain(func, why);
            if frame != Frame::FixedPoint {
                let text = "This is about the final solution. An earlier round may differ from it.";
                findings.facts.insert(0, Fact { key: None, text: vec![Piece::Text(text.into())] });
            }
        } else {
            let mut annotator = Annotator { func, found: std::mem::take(findings) };
            self.solved.label_definitions(&mut annotator);
            *findings = annotator.found;
            findings.focus = self.current(frame).map(block_part);
            findings.switches = self.switches(frame);
            if !matches!(frame, Frame::GenKill(..)) {
                findings.tables.push(self.orders());
            }
        }
        if frame == Frame::FixedPoint {
            findings.questions = self.solved.questions_of_rows();
        }
        findings.sheet = Some(self.sheet(frame).into());
        telling
    }

    fn current(&self, frame: Frame) -> Option<Block> {
        match frame {
            Frame::GenKill(block, _) => Some(block),
            Frame::Move(time) => Some(self.history.moves[time - 1].block),
            _ => None,
        }
    }

    fn sheet(&self, frame: Frame) -> Table {
        let (history, procedure, current) =
            (&self.history, &self.solved.flow.procedure, self.current(frame));
        // An empty range has no round, not even the start.
        let no_rounds = std::ops::RangeInclusive::new(1, 0);
        let (summarised, rounds, time) = match frame {
            Frame::Introduction => (0, no_rounds.clone(), 0),
            Frame::GenKill(block, statement) => {
                let is_done = statement.is_none_or(|index| self.is_last_statement(block, index));
                (procedure.number_of(block) + u32::from(is_done), no_rounds.clone(), 0)
            }
            Frame::Start => (u32::MAX, 0..=0, 0),
            Frame::Move(time) => (u32::MAX, rounds_up_to(history.moves[time - 1].round), time),
            _ => (u32::MAX, rounds_up_to(history.rounds()), history.moves.len()),
        };
        let (blocks, note) = blocks_around(&procedure.blocks, current);
        let table = Rounds {
            writer: self.writer(),
            history,
            blocks,
            summarised: self.has_gen_and_kill().then_some(summarised),
            written_out: if frame == Frame::FixedPoint {
                *rounds.end()..=*rounds.end()
            } else {
                no_rounds
            },
            rounds,
            time,
            current,
        };
        let table = table.table();
        let notes = Vec::from_iter(table.note.iter().cloned().chain(note));
        Table { note: (!notes.is_empty()).then(|| notes.join(" ")), ..table }
    }

    /// The number of visits in each order. A click on one chooses it.
    fn orders(&self) -> Table {
        let text = |words: String| vec![Piece::Text(words)];
        let row = |(order, visits): (Order, Option<usize>)| TableRow {
            name: text(order.title().into()),
            cells: vec![text(visits.map_or("not counted".into(), |visits| visits.to_string()))],
            variant: Some(Variant { order, ..self.variant }.spell()),
            current: None,
        };
        Table {
            title: "Order".into(),
            columns: vec![text("Visits in all".into())],
            rows: Order::ALL.into_iter().zip(self.visits).map(row).collect(),
            note: None,
        }
    }

    fn switches(&self, frame: Frame) -> Vec<Switch> {
        let own = self.variant;
        // The same moment has another number once there is a frame for each statement.
        let switch = |label: &str, is_on: Option<bool>, variant: Variant, wanted: Frame| {
            let is_wanted = |&other: &Frame| match (other, wanted) {
                (Frame::GenKill(block, _), Frame::GenKill(same, None)) => block == same,
                _ => other == wanted,
            };
            let frame = self.frames(variant).iter().position(is_wanted).unwrap_or(0);
            Switch { label: label.into(), is_on, variant: variant.spell(), frame }
        };
        let mut switches = Vec::new();
        if self.has_gen_and_kill() && matches!(frame, Frame::Introduction | Frame::GenKill(..)) {
            let here = self.current(frame).map_or(frame, |block| Frame::GenKill(block, None));
            let other = Variant { by_statement: !own.by_statement, ..own };
            switches.push(switch("One statement at a time", Some(own.by_statement), other, here));
            switches.push(switch("Skip gen and kill", None, own, Frame::Start));
        }
        if self.writer().can_have_bits() {
            let other = Variant { has_bits: !own.has_bits, ..own };
            switches.push(switch("Bit vectors", Some(own.has_bits), other, frame));
        }
        switches
    }
}
