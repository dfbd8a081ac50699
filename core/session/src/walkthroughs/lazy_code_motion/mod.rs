//! Lazy code motion for the expression of one step: a frame for each set, and then the placement.
//!
//! The sets are those that the pass itself solved for.

mod drawing;
mod stages;

use std::rc::Rc;

use phiscope_dataflow::Fact;
use phiscope_dataflow::code_motion::{CodeMotion, Operand, Point};
use phiscope_explain::{Entity, Explanation, Mention, Sentence, say};
use phiscope_ir::{Function, Inst, Value};
use phiscope_rules::lazy_code_motion::{self, Plan, spell};
use phiscope_trace::Trace;

use super::{Frames, Prediction, Walkthrough};
use stages::{STAGES, Stage, heading};

pub const WALKTHROUGH: Walkthrough = Walkthrough {
    id: "lazy-code-motion",
    variants: &[],
    switches: &[],
    is_offered: |trace| {
        trace.last_step().is_some_and(|step| step.pass == lazy_code_motion::PASS.name)
    },
    run,
};

/// The frames before it are the introduction, and the computations and kills.
const FIRST_STAGE: usize = 2;

struct Run {
    motion: CodeMotion,
    number: u32,
    expression: Sentence,
    points: Vec<Point>,
    /// For each stage, whether its set has the expression at each point.
    holds: Vec<Vec<bool>>,
    insertions: Vec<Point>,
    removals: Vec<Inst>,
}

fn run(trace: &mut Trace, _id: &str, _variant: &str) -> Option<Frames> {
    // Each rule of the pass first lights a computation of its expression.
    let &Entity::Value(Value::Inst(computation)) = trace.last_step()?.spotlight.first()? else {
        return None;
    };
    let step = trace.position() - 1;
    let steps = trace.passes().into_iter().find(|steps| steps.contains(&step))?;
    trace.seek(steps.start);
    let (func, plan) = (trace.function(), trace.analysis::<Plan>());
    let motion = plan.motion.clone()?;
    let (number, points) = (motion.expression_of(computation)?, motion.points());
    let holds = |stage: &Stage| {
        Vec::from_iter(
            points.iter().map(|&point| (stage.set)(&motion, point).contains(Fact::member(number))),
        )
    };
    let is_insertion = |point: &Point| matches!(*point, Point::Edge(from, to) if motion.insertions(from, to).contains(Fact::member(number)));
    let computations = motion.expressions()[number as usize].computations.iter().copied();
    let run = Rc::new(Run {
        expression: spell(&motion.slots().form_of(func, computation)?),
        holds: STAGES.iter().map(holds).collect(),
        insertions: points.iter().copied().filter(is_insertion).collect(),
        removals: computations.filter(|&inst| plan.is_redundant(inst)).collect(),
        points,
        number,
        motion,
    });

    let mut moves = Trace::new(func.clone());
    let mut narrate = |heading, reason| {
        moves.narrate(WALKTHROUGH.id, heading, |_| Explanation { reason, spotlight: Vec::new() })
    };
    narrate(heading("local", "Find the computations and the kills"), run.tell_local());
    for stage in &STAGES {
        narrate(
            heading(stage.word, stage.title),
            say!(stage.action, expression = run.expression.clone()),
        );
    }
    narrate(heading("place", "Place the computations"), run.tell_placement(func));

    let introduction = say!(
        "Lazy code motion places each expression by itself, and this walkthrough follows \
         {expression}. A computation can go at the start of a block, or on an edge into a join, \
         where the textbook adds an empty block.",
        expression = run.expression.clone()
    );
    let (subject, drawn) = (run.expression.text(func), run.clone());
    let frames =
        Frames::of_edits(subject, ("Lazy code motion", introduction), moves, move |func, frame| {
            drawn.draw(func, frame)
        });
    Some(frames.predicting(move |_, frame| run.predict(frame)))
}

fn name(point: Point, is_at_end: bool) -> Sentence {
    match point {
        Point::Start(block) => {
            say!(if is_at_end { "the end of {block}" } else { "the start of {block}" }, block)
        }
        Point::Edge(from, to) => say!("the edge from {from} to {to}", from, to),
    }
}

impl Run {
    fn computations(&self) -> &[Inst] {
        &self.motion.expressions()[self.number as usize].computations
    }

    fn tell_local(&self) -> Sentence {
        let expression = &self.motion.expressions()[self.number as usize];
        let has_versions =
            expression.form.operands.iter().any(|operand| matches!(operand, Operand::Versioned(_)));
        say!(
            "Mark each computation of {expression}, and each kill, which changes one of its operands.{versions}{trap}",
            expression = self.expression.clone(),
            versions =
                if has_versions { " The values that phis join count as one variable." } else { "" },
            trap = match expression.may_trap {
                true =>
                    " It may trap, so it is not anticipated above a side effect, or around a loop that may never end.",
                false => "",
            }
        )
    }

    fn tell_placement(&self, func: &Function) -> Sentence {
        let blocks =
            phiscope_analysis::distinct(self.removals.iter().map(|&inst| func.block_of(inst)));
        say!(
            "Compute {expression} at the places that are both latest and used. {insertions|Each has \
             a computation already.|That adds a computation on |That adds computations on \
             }{insertions}{insertions||.|.} Then remove the {removals|computation|computations} in \
             {blocks}, which can reuse the value.",
            expression = self.expression.clone(),
            insertions = Mention::list(self.insertions.iter().map(|&point| name(point, false))),
            removals = &self.removals,
            blocks = &blocks
        )
    }

    /// Asks for the one place, among a few, that the next set has. The places that the set before
    /// it has are the most tempting, and a block with a computation is the least interesting.
    fn predict(&self, frame: usize) -> Option<Prediction> {
        let index = (frame + 1).checked_sub(FIRST_STAGE)?;
        let (stage, holds) = (STAGES.get(index)?, &self.holds[index]);
        let func = self.motion.func();
        let computes = |place: usize| {
            self.computations()
                .iter()
                .any(|&inst| self.points[place] == Point::Start(func.block_of(inst)))
        };
        let was_in_last_set = |place: usize| index > 0 && self.holds[index - 1][place];
        let (yes, mut no): (Vec<usize>, Vec<usize>) =
            (0..self.points.len()).partition(|&place| holds[place]);
        let right = yes.into_iter().min_by_key(|&place| computes(place))?;
        no.sort_by_key(|&place| (!was_in_last_set(place), place.abs_diff(right)));
        let mut places = Vec::from_iter(no.into_iter().take(3).chain([right]));
        places.sort();
        (places.len() > 1).then(|| Prediction {
            prompt: say!(stage.question, expression = self.expression.clone()),
            options: places
                .iter()
                .map(|&place| name(self.points[place], stage.is_at_end))
                .collect(),
            right: places.partition_point(|&place| place < right),
        })
    }
}
