//! The options that a pipeline sets in `simplifycfg<…>`.

use crate::{Condition, Knob};

pub const ALL: &[&Knob] = &[
    &BONUS_INSTRUCTIONS,
    &KEEP_LOOPS,
    &SPECULATE_BLOCKS,
    &SPECULATE_UNPREDICTABLES,
    &SIMPLIFY_COND_BRANCH,
    &HOIST_COMMON_INSTS,
];

pub static BONUS_INSTRUCTIONS: Knob = Knob::limit(
    "bonus-inst-threshold",
    1,
    "How many extra instructions may run early so that two tests can be joined",
);
pub static KEEP_LOOPS: Knob =
    Knob::switch("keep-loops", true, "Keep loops in the simple form that loop passes expect");
pub static SPECULATE_BLOCKS: Knob =
    Knob::switch("speculate-blocks", true, "Run cheap code early to remove a branch");
pub static SPECULATE_UNPREDICTABLES: Knob = Knob::switch(
    "speculate-unpredictables",
    false,
    "Spend more to remove a branch that is marked unpredictable",
);
pub static SIMPLIFY_COND_BRANCH: Knob =
    Knob::switch("simplify-cond-branch", true, "Try the rules for conditional branches");
pub static HOIST_COMMON_INSTS: Knob = Knob::switch(
    "hoist-common-insts",
    false,
    "Lift identical instructions out of arms that also differ",
);

pub static MAY_SPECULATE: Condition = Condition::profitable(
    "speculation-on",
    "`speculate-blocks` is on",
    "This needs `speculate-blocks`, which is off",
)
.set_by(&SPECULATE_BLOCKS);
