//! An expression whose value number is already in the table becomes a copy.
//!
//! ```text
//! x = a + b           x = a + b
//! y = b + a     →     y = x
//! ```
//!
//! If no variable holds the value any more, it is kept in a temporary.

use phiscope_ir::{Editor, Function, Inst};

use super::variables::{assigned_by, is_part_of_user, read_above, replace};
use super::{Finding, Number, Numbering};
use crate::rule::found;
use crate::support::dead::side_effect;
use crate::support::reuse::{tell_lost_flags, weaken_for_reuse};
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "lvn-reuse-value",
    title: "Reuse a numbered value",
    concept: "local value numbering",
    llvm: "EarlyCSE::processNode",
    conditions: &[&SAME_BLOCK, &SAME_VALUE],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static SAME_BLOCK: Condition = Condition::possible(
    "same-block",
    "Both are in {block}",
    "{earlier} is written like {inst}, but it is in {home}, and each block starts with an empty \
     table",
);

static SAME_VALUE: Condition = Condition::correct(
    "same-value",
    "Nothing has changed what they are computed from",
    "{earlier} is written like {inst}, but {culprit} comes between them and {effect}",
);

struct Repeated {
    inst: Inst,
    earlier: Inst,
    /// `None` only if the rewrite is forced.
    number: Option<Number>,
    holder: Option<Inst>,
}

fn find(search: &mut Search, inst: Inst) -> Option<Repeated> {
    let func = search.func;
    let (earlier, number, holder, change) = match *search.remembered::<Numbering>().finding(inst)? {
        Finding::Repeated { number, earlier, holder } => (earlier, Some(number), holder, None),
        Finding::Outdated { earlier, change } => (earlier, None, None, Some(change)),
        Finding::Elsewhere { earlier } => (earlier, None, None, None),
        _ => return None,
    };
    if !func.has_inst(earlier) || is_part_of_user(func, inst) {
        return None;
    }
    let (home, block) = (func.block_of(earlier), func.block_of(inst));
    check!(search, SAME_BLOCK, home == block, earlier, inst, home, block);
    let effect = |change| match assigned_by(func, change) {
        Some(variable) => say!("gives {variable} another value", variable),
        None => say!(side_effect(func, change)),
    };
    check_none!(search, SAME_VALUE, change, earlier, inst, effect = change.map(effect));
    Some(Repeated { inst, earlier, number, holder })
}

impl Rewrite for Repeated {
    fn explain(&self, func: &Function) -> Explanation {
        let Repeated { inst, earlier, number, holder } = *self;
        let template = match (number, holder) {
            (None, _) => "Replace {inst} with {earlier}, which is written alike.{flags}",
            (_, Some(_)) => {
                "Replace {inst} with a copy of {holder}, because its value number {number} is \
                 already in the table and {holder} still holds that value.{flags}"
            }
            (_, None) => {
                "Replace {inst} with the earlier result {earlier}, because both have the value \
                 number {number}.{flags}"
            }
        };
        let flags = tell_lost_flags(func, earlier, inst);
        Explanation::new(say!(template, inst, earlier, number, holder, flags)).lighting([earlier])
    }

    fn apply(&self, edit: &mut Editor) {
        weaken_for_reuse(edit, self.earlier, self.inst);
        let copy = self.holder.map(|holder| read_above(edit, self.inst, holder));
        replace(edit, self.inst, copy.unwrap_or(self.earlier.into()));
    }
}
