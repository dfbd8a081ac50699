//! The six sets of lazy code motion, in the order in which they are found.

use phiscope_dataflow::Facts;
use phiscope_dataflow::code_motion::{CodeMotion, Point};
use phiscope_trace::Heading;

pub struct Stage {
    /// The name of the set, which labels the graph.
    pub word: &'static str,
    pub title: &'static str,
    pub set: fn(&CodeMotion, Point) -> Facts,
    /// These templates fill `{expression}`. The first says what the move does.
    pub action: &'static str,
    pub question: &'static str,
    /// The textbook's equation.
    pub equation: &'static str,
    /// Whether the set is about the end of a block, and not its start.
    pub is_at_end: bool,
}

pub static STAGES: [Stage; 6] = [
    Stage {
        word: "anticipated",
        title: "Find where it is anticipated",
        set: CodeMotion::anticipated,
        action: "Go backward, and mark each place where {expression} is anticipated: every path from \
                 there computes it before an operand changes. Computing it at such a place adds no \
                 work to any path.",
        question: "An expression is anticipated at a place if every path from there computes it \
                   before an operand changes. At which of these places is {expression} anticipated?",
        equation: "in = computed ∪ (out − killed), and out is the ∩ of the successors’ in",
        is_at_end: false,
    },
    Stage {
        word: "available",
        title: "Find where it will be available",
        set: CodeMotion::available,
        action: "Go forward, and suppose that {expression} is computed wherever it is anticipated. \
                 Mark each place where it would then be available already, on every path.",
        question: "Suppose that {expression} is computed wherever it is anticipated. At which of \
                   these places would every path have computed it already?",
        equation: "out = (anticipated ∪ in) − killed, plus what is computed after the last kill. \
                   And in is the ∩ of the predecessors’ out",
        is_at_end: false,
    },
    Stage {
        word: "earliest",
        title: "Find the earliest places",
        set: CodeMotion::earliest,
        action: "Mark the earliest places, where {expression} is anticipated but not yet available. \
                 Computing it there would remove the redundancy, but its value might then wait in a \
                 register for a long time.",
        question: "At an earliest place, an expression is anticipated but not available. Which of \
                   these is an earliest place for {expression}?",
        equation: "earliest = anticipated − available",
        is_at_end: false,
    },
    Stage {
        word: "postponable",
        title: "Find how far it can be postponed",
        set: CodeMotion::postponable,
        action: "Go forward from the earliest places, and mark each place to which the computation \
                 can be postponed: every path to it has passed an earliest place, and has not needed \
                 {expression} since.",
        question: "A computation can be postponed to a place if every path to it has passed an \
                   earliest place, and has not needed the value since. To which of these places can \
                   {expression} be postponed?",
        equation: "out = (earliest ∪ in) − computed, and in is the ∩ of the predecessors’ out",
        is_at_end: false,
    },
    Stage {
        word: "latest",
        title: "Find the latest places",
        set: CodeMotion::latest,
        action: "Mark the latest places. {expression} is earliest or postponable there, and can wait \
                 no longer: either the block computes it, or it cannot be postponed to the next block.",
        question: "At a latest place, an expression is earliest or postponable, and can wait no \
                   longer. Which of these is a latest place for {expression}?",
        equation: "latest = (earliest ∪ postponable) ∩ (computed ∪ not postponable to a successor)",
        is_at_end: false,
    },
    Stage {
        word: "used",
        title: "Find where its value is still needed",
        set: CodeMotion::used,
        action: "Go backward, and mark the end of each block and edge where the value of {expression} \
                 is used later, before the next latest place. Only there must a temporary hold it.",
        question: "The value of {expression} is used after a place if some path needs it before the \
                   next latest place. After which of these places is it used?",
        equation: "in = (computed ∪ out) − latest, and out is the ∪ of the successors’ in",
        is_at_end: true,
    },
];

pub const fn heading(id: &'static str, title: &'static str) -> Heading {
    Heading { id, title, concept: "lazy code motion", llvm: "" }
}
