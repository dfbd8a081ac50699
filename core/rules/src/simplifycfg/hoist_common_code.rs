//! An instruction that every arm runs is hoisted above the branch, where one copy is enough.
//!
//! ```text
//! head:  br i1 %c, label %a, label %b           head:  %x = mul i32 %w, %h
//! a:     %x = mul nsw i32 %w, %h          →            br i1 %c, label %a, label %b
//! b:     %y = mul i32 %w, %h
//! ```
//!
//! The arms are compared in lockstep: first with first, second with second. The copy that is
//! kept promises only what all of them did, so here it loses `nsw`.

use phiscope_analysis::{
    CallSite, always_continues, has_side_effects, may_read, may_write, speculation_hazard,
};
use phiscope_ir::{Block, Editor, Function, Inst, Op, Position, Value};
use rustc_hash::FxHashMap;

use super::params::HOIST_COMMON_INSTS;
use super::shapes::arms::{PRIVATE_ARMS, arms_of, check_private, does_the_same, shared_arm};
use crate::rule::found;
use crate::support::metadata::merge_promises;
use crate::{Condition, Explanation, Finder, Knob, Mention, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "hoist-common-code",
    title: "Hoist common code out of the arms",
    concept: "code hoisting",
    llvm: "hoistCommonCodeFromSuccessors",
    conditions: &[&PRIVATE_ARMS, &KEEPS_ORDER, &NEAR_THE_TOP, &WANTED],
    finders: &[Finder::Block(|search, block| found(find(search, block)))],
};

static WANTED: Condition = Condition::profitable(
    "hoisting-on",
    "{entirely|`hoist-common-insts` is on|The arms are identical, so all of their code can be \
     hoisted|}",
    "The arms also contain different code, so this needs `hoist-common-insts`, which is off",
)
.set_by(&HOIST_COMMON_INSTS);
static KEEPS_ORDER: Condition = Condition::correct(
    "keeps-order",
    "No instruction moves above code that must run before it",
    "{inst} is in every arm, but must stay below {culprit}",
);
static NEAR_THE_TOP: Condition = Condition::profitable(
    "near-the-top",
    "The common code comes after {cost} differing {cost|instruction|instructions}, and the limit \
     is {budget}",
    "The common code comes after {cost} differing instructions, and the limit is {budget}",
)
.rarely_fails()
.set_by(&SKIP_LIMIT);

static SKIP_LIMIT: Knob = Knob::limit(
    "simplifycfg-hoist-common-skip-limit",
    20,
    "How many differing instructions are skipped in the search for common code",
);

struct Hoist {
    block: Block,
    /// Each row holds one instruction from every arm. The first is the one that is kept.
    rows: Vec<Vec<Inst>>,
}

fn find(search: &mut Search, block: Block) -> Option<Hoist> {
    let func = search.func;
    search.shortcut(shared_arm(func, block).is_none())?;
    let arms = arms_of(func, block)?;
    let (is_on, entirely) =
        (search.options.is_on(&HOIST_COMMON_INSTS), match_entirely(func, func.succs(block)));
    search.shortcut(is_on || entirely)?;

    let mut cursors: Vec<_> = arms.iter().map(|&arm| func.body(arm)).collect();
    let (mut rows, mut skipped): (Vec<Vec<Inst>>, Vec<Vec<Inst>>) = Default::default();
    let mut kept_for: FxHashMap<Value, Value> = FxHashMap::default();
    let (mut blocked, mut depth) = (None, 0);
    let limit = search.options.get(&SKIP_LIMIT) as usize;
    while let Some(row) = cursors.iter_mut().map(Iterator::next).collect::<Option<Vec<Inst>>>() {
        // Past the limit, only a first match is of interest, to say that it was too far down.
        if skipped.len() > limit && (!rows.is_empty() || search.shortcut(false).is_none()) {
            break;
        }
        let rename = |value| kept_for.get(&value).copied().unwrap_or(value);
        if row[1..].iter().all(|&twin| does_the_same(func, row[0], twin, rename))
            && row.iter().all(|&it| can_merge(func, it))
        {
            let obstacle = skipped
                .iter()
                .flat_map(|above| above.iter().zip(&row))
                .find(|&(&a, &b)| must_precede(func, a, b));
            if let Some((&culprit, _)) = obstacle {
                blocked = blocked.or(Some((culprit, row.clone())));
            } else {
                kept_for
                    .extend(row[1..].iter().map(|&twin| (Value::from(twin), Value::from(row[0]))));
                depth = skipped.len();
                rows.push(row);
                continue;
            }
        }
        skipped.push(row);
    }

    let blocked = blocked.filter(|_| rows.is_empty());
    if rows.is_empty() && blocked.is_none() {
        return None;
    }
    check_private(search, block)?;
    if depth > 0 || blocked.is_some() {
        let (culprit, inst) = blocked.as_ref().map(|(culprit, row)| (*culprit, row[0])).unzip();
        check_none!(search, KEEPS_ORDER, culprit, inst);
        check_budget!(search, NEAR_THE_TOP, depth);
    }
    check!(search, WANTED, is_on || entirely, entirely = usize::from(entirely));
    rows.extend(blocked.map(|(_, row)| row));
    Some(Hoist { block, rows })
}

/// Whether the arms are identical, including their terminators. Here LLVM counts an arm that
/// cannot be reached too.
fn match_entirely(func: &Function, arms: &[Block]) -> bool {
    let same = |a, b| does_the_same(func, a, b, |value| value);
    arms[1..].iter().all(|&arm| {
        same(func.terminator(arms[0]), func.terminator(arm))
            && func.insts(arms[0]).zip(func.insts(arm)).all(|(a, b)| same(a, b))
    })
}

/// Some calls must keep their own place in the graph.
fn can_merge(func: &Function, inst: Inst) -> bool {
    CallSite::of(func, inst).is_none_or(|call| {
        !(call.has("nomerge")
            || call.has("convergent")
            || call.is_must_tail()
            || call.is_intrinsic("experimental.deoptimize"))
    })
}

/// Whether `below` may not move up past `above`.
fn must_precede(func: &Function, above: Inst, below: Inst) -> bool {
    let acts = |inst| has_side_effects(func, inst) || matches!(func[inst].op, Op::Alloca { .. });
    (may_read(func, above) && may_write(func, below))
        || (acts(above) && (acts(below) || may_read(func, below)))
        || (!always_continues(func, above) && speculation_hazard(func, below).is_some())
}

impl Rewrite for Hoist {
    fn explain(&self, func: &Function) -> Explanation {
        let loses_flags =
            self.rows.iter().any(|row| row.iter().any(|&it| func[it].flags != func[row[0]].flags));
        Explanation::new(say!(
            "Hoist {code} above the branch in {block}, because every arm runs the same \
             {code|instruction|instructions}.{flags}",
            block = self.block,
            code = Mention::list(self.rows.iter().map(|row| row[0])),
            flags = if loses_flags { " Only the flags that every copy had are kept." } else { "" }
        ))
        .lighting(self.rows.iter().flatten().copied())
    }

    fn apply(&self, edit: &mut Editor) {
        for row in &self.rows {
            edit.move_inst(row[0], Position::Bottom(self.block));
            for &twin in &row[1..] {
                merge_promises(edit, row[0], twin);
                edit.replace(twin, row[0]);
            }
        }
    }
}
