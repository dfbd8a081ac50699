//! Local value numbering: the table grows a row at a time.

use std::rc::Rc;

use phiscope_analysis::{Analyses, PrintOrder};
use phiscope_explain::{Explanation, Mention, Sentence, say};
use phiscope_ir::{Function, Inst, Op, Value};
use phiscope_rules::Site;
use phiscope_rules::lvn::{self, Event, Finding, Number, Numbering, Row};
use phiscope_trace::{Heading, Step, Trace};

use super::local_drawing::{Rows, draw, lookup_key};
use crate::walkthroughs::replay::{repeat, rewind};
use crate::walkthroughs::{Frames, Prediction, Walkthrough};

pub const WALKTHROUGH: Walkthrough = Walkthrough {
    id: "lvn",
    variants: &[],
    switches: &[],
    is_offered: |trace| trace.last_step().is_some_and(|step| step.pass == lvn::PASS.name),
    run,
};

const START: Heading = Heading {
    id: "start-table",
    title: "Start an empty table",
    concept: "local value numbering",
    llvm: "ValueTable::lookupOrAdd",
};
const ADD: Heading = Heading { id: "new-number", title: "Give a new number", ..START };
const FOUND: Heading = Heading { id: "known-number", title: "Give a known number", ..START };
const FOLDED: Heading =
    Heading { id: "constant-number", title: "Give a constant's number", ..START };
const ASSIGN: Heading = Heading { id: "assign-number", title: "Record an assignment", ..START };
const FORGET: Heading = Heading { id: "forget-memory", title: "Forget what memory held", ..START };

/// How many of the table's numbers a question offers, besides a new one.
const MAX_OPTIONS: usize = 3;

fn run(trace: &mut Trace, _id: &str, _variant: &str) -> Option<Frames> {
    let steps = rewind(trace)?;
    let func = trace.function();
    let numbering = Rc::new(Numbering::of(func, lvn::Repeats::AreReplaced));
    let order = trace.analysis::<PrintOrder>();
    let place = |inst: Inst| (order.of(func.block_of(inst)), func.position(inst));
    let is_above = |step: &Step, inst: Inst| matches!(step.matched().map(|matched| matched.site), Some(Site::Inst(site)) if place(site) < place(inst));
    let mut steps = trace.steps()[steps].iter().peekable();
    let (mut moves, analyses) = (Trace::new(func.clone()), Analyses::default());

    // For each frame, how many events have happened, and whether it shows the last of them.
    let mut frames = vec![(0, false)];
    let (mut rows, mut end) = (Rows::default(), 0);
    for batch in numbering.events.chunk_by(|event, next| is_one_move(func, &numbering, event, next))
    {
        while let Some(step) = steps.next_if(|step| is_above(step, batch[0].0)) {
            repeat(&mut moves, step, &analyses)?;
            frames.push((end, false));
        }
        let (heading, reason) = tell(func, &numbering, &rows, batch);
        moves.narrate(WALKTHROUGH.id, heading, |_| Explanation::new(reason));
        batch.iter().for_each(|event| rows.follow(event));
        end += batch.len();
        frames.push((end, true));
    }
    for step in steps {
        repeat(&mut moves, step, &analyses)?;
        frames.push((end, false));
    }

    let introduction = say!(
        "Each value in a block gets a number. An expression is looked up by its operator and the \
         numbers of its operands. If it is already in the table, its value has been computed \
         before, and can be reused."
    );
    let opening = ("Local value numbering", introduction);
    let (frames_to_ask, numbering_to_ask) = (frames.clone(), numbering.clone());
    let findings = move |func: &Function, frame: usize| {
        let (end, is_news) = frames[frame];
        draw(func, &numbering.events[..end], is_news)
    };
    Some(Frames::of_edits(lvn::PASS.name.into(), opening, moves, findings).predicting(
        move |_, frame| {
            let (past, coming) = numbering_to_ask.events.split_at(frames_to_ask[frame].0);
            frames_to_ask.get(frame + 1).filter(|next| next.1)?;
            ask(&Rows::after(past), coming.first()?)
        },
    ))
}

/// A new row goes together with the assignment of its value, or with the folding that made it.
fn is_one_move(
    func: &Function,
    numbering: &Numbering,
    (inst, event): &(Inst, Event),
    (next_inst, next): &(Inst, Event),
) -> bool {
    match (event, next) {
        (Event::Add(Row::Constant(constant)), Event::Found(..)) => {
            matches!(numbering.finding(*next_inst), Some(Finding::Folded { result, operands })
                if result == constant && !operands.contains(constant))
        }
        (Event::Add(_), Event::Assign(..)) => {
            inst == next_inst || func[*next_inst].operands[0] == *inst
        }
        _ => false,
    }
}

/// `rows` are as they were before `batch`.
fn tell(
    func: &Function,
    numbering: &Numbering,
    rows: &Rows,
    batch: &[(Inst, Event)],
) -> (Heading, Sentence) {
    let assigned = |variable: Inst, number: Number| {
        let old = rows.held_by(variable).filter(|&old| old != number);
        let instead = old.map(|old| say!(", and no longer {old}", old));
        say!("Record that {variable} holds {number}{instead}.", variable, number, instead)
    };
    match batch {
        [.., (inst, Event::Found(number, operands))] => {
            let (inst, number, key) = (*inst, *number, lookup_key(func, *inst, operands));
            let (heading, because) = match numbering.finding(inst) {
                Some(&Finding::Folded { result, .. }) => {
                    (FOLDED, say!("its operands are constants, and its result is {result}", result))
                }
                Some(&Finding::Identity { law, .. }) => {
                    (FOUND, say!("{key} fits the law {law}", key, law = Mention::code(law)))
                }
                _ => {
                    let order = matches!(&rows.rows[number.0], Row::Computed(_, first) if first != operands)
                        .then_some(", with its operands the other way round")
                        .filter(|_| operands.len() == 2 && !matches!(func[inst].op, Op::GetElementPtr { .. }));
                    (FOUND, say!("{key} is already in the table{order}", key, order))
                }
            };
            (
                heading,
                say!("Give {inst} the number {number}, because {because}.", inst, number, because),
            )
        }
        [(inst, Event::Add(row)), rest @ ..] => {
            let number = Number(rows.rows.len());
            let then = match rest {
                [(_, Event::Assign(variable, _))] => {
                    Some(say!(" {then}", then = assigned(*variable, number)))
                }
                _ => None,
            };
            let (value, because) = tell_row(func, numbering, *inst, row);
            let template = "Give {value} the new number {number}, because {because}.{then}";
            (ADD, say!(template, value, number, because, then))
        }
        [(_, Event::Assign(variable, number)), ..] => (ASSIGN, assigned(*variable, *number)),
        [(write, Event::Forget(variables)), ..] => {
            let template = "Forget the loads so far{variables|| and the number of | and the numbers \
                            of }{variables}, because {write} may change what a pointer leads to.";
            (FORGET, say!(template, write = *write, variables))
        }
        _ => (START, say!("Start an empty table for {block}.", block = func.block_of(batch[0].0))),
    }
}

/// What gets the new row, and why.
fn tell_row(func: &Function, numbering: &Numbering, inst: Inst, row: &Row) -> (Value, Sentence) {
    match *row {
        Row::Constant(constant) => (constant, say!("this constant is not in the table")),
        Row::Variable(variable) => {
            (variable.into(), say!("the table does not know what this variable holds"))
        }
        Row::Given(value) => (value, say!("the table knows nothing about its value")),
        Row::Computed(_, ref operands) => {
            let key = lookup_key(func, inst, operands);
            let template = match (numbering.finding(inst), func[inst].op) {
                (Some(Finding::Outdated { .. }), Op::Load(_)) => {
                    "{key} may have changed since it was last loaded"
                }
                (Some(Finding::Outdated { .. }), _) => {
                    "{key} is not in the table. The block has an expression that is written \
                     alike, but an operand has another number now"
                }
                _ => "{key} is not in the table",
            };
            (inst.into(), say!(template, key))
        }
    }
}

/// Asks for the number of an expression, once the table has one that it could be mistaken for.
fn ask(rows: &Rows, (inst, event): &(Inst, Event)) -> Option<Prediction> {
    let known = match *event {
        Event::Found(number, _) => Some(number),
        Event::Add(Row::Computed(..)) => None,
        _ => return None,
    };
    let computed = (0..rows.rows.len()).rev().map(Number);
    let mut offered = Vec::from_iter(known);
    let others = computed.filter(|&number| {
        Some(number) != known && matches!(rows.rows[number.0], Row::Computed(..))
    });
    offered.extend(others.take(MAX_OPTIONS - offered.len()));
    offered.sort_unstable();
    let right = offered.iter().position(|&number| Some(number) == known).unwrap_or(offered.len());
    let options = offered.iter().map(|&number| say!("{number}", number));
    (!offered.is_empty()).then(|| Prediction {
        prompt: say!("Which value number does {inst} get?", inst = *inst),
        options: options.chain([say!("A new number")]).collect(),
        right,
    })
}
