//! What it costs to inline one call: LLVM's guess at how much the caller would grow.
//!
//! The estimate goes through the callee with this call's arguments. An instruction costs 5, unless
//! it would disappear or needs no machine code. Blocks that cannot run cost nothing.
//! `opt -passes='print<inline-cost>'` prints LLVM's own figures.

mod calls;
mod instructions;
mod items;
mod pointers;
mod switches;

use std::rc::Rc;

use phiscope_analysis::{is_intrinsic, is_removable};
use phiscope_ir::{Block, EntitySet, Function, Inst, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::items::{Charge, Item};
use self::pointers::Pointers;
use super::fold_inlined_branch::taken_edge;
use super::limit::{Limit, LimitKind, Threshold};
use super::splice::byval_type;
use super::visit::Visit;
use crate::{Options, Sentence};

const INSTRUCTION: i64 = 5;
/// What a call costs beyond its instruction and its arguments.
const CALL_PENALTY: i64 = 25;
const LAST_CALL_BONUS: i64 = 15_000;
const COLD_CONVENTION_PENALTY: i64 = 2_000;
/// The most bytes of stack slots that are added to a recursive function.
const MAX_RECURSIVE_FRAME: u64 = 1_024;

pub struct Estimate {
    pub cost: i64,
    pub limit: Limit,
    pub(super) veto: Option<Veto>,
    pub(super) has_last_call_bonus: bool,
    /// In the order in which they were counted. Empty unless they were asked for.
    pub items: Vec<Item>,
}

/// What the estimate came across that rules the call out, whatever it costs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Veto {
    Recursive,
    LargeFrame,
    NoDuplicate,
}

/// How much of an estimate is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// Only whether the call is cheap, so the count may stop at the limit.
    Outcome,
    Total,
    Items,
}

struct Estimator<'a> {
    callee: &'a Function,
    /// The bodies that a call through a pointer may turn out to run. `None` inside such a body.
    passed: Option<&'a [Rc<Function>]>,
    detail: Detail,
    estimate: Estimate,
    constants: FxHashMap<Value, Value>,
    pointers: Pointers,
    known_successors: FxHashMap<Block, Block>,
    dead_blocks: FxHashSet<Block>,
    has_returned: bool,
    has_reached_limit: bool,
    must_not_be_copied: bool,
    frame_size: u64,
}

impl Estimate {
    /// With every item, for showing how the pass came to its decision.
    pub fn itemised(caller: &Function, visit: &Visit, options: &Options) -> Estimate {
        Estimate::new(caller, visit, Threshold::of(options), Detail::Items, true)
    }

    pub(super) fn new(
        caller: &Function,
        visit: &Visit,
        threshold: Threshold,
        detail: Detail,
        looks_through_pointers: bool,
    ) -> Estimate {
        let (call, callee) = (visit.call, &*visit.callee);
        let is_hinted = callee.has_attribute("inlinehint");
        let limit = Limit::at_most((caller, call), is_hinted, visit.frequency, threshold);
        let has_last_call_bonus =
            visit.is_only_use && !matches!(limit.kind, LimitKind::Rare | LimitKind::DeadEnd);
        let args = callee.args().map(Value::Arg).zip(caller[call].operands.iter().copied());
        let mut estimator = Estimator {
            callee,
            passed: looks_through_pointers.then_some(&visit.passed),
            detail,
            estimate: Estimate {
                cost: 0,
                limit,
                veto: None,
                has_last_call_bonus,
                items: Vec::new(),
            },
            constants: args.filter(|(_, passed)| passed.is_const()).collect(),
            pointers: Pointers::of_arguments(caller, call, callee),
            known_successors: FxHashMap::default(),
            dead_blocks: FxHashSet::default(),
            has_returned: false,
            has_reached_limit: false,
            must_not_be_copied: false,
            frame_size: 0,
        };
        estimator.add(None, Charge::SavedCall, -cost_of_call(caller, call));
        if has_last_call_bonus {
            estimator.add(None, Charge::LastCall, -LAST_CALL_BONUS);
        }
        if callee.signature.convention.is_some_and(|name| &callee.context[name] == "coldcc") {
            estimator.add(None, Charge::ColdConvention, COLD_CONVENTION_PENALTY);
        }
        estimator.count_blocks();
        if visit.mark.doublings > 0 {
            let cost = estimator.estimate.cost;
            let multiplied = cost.saturating_mul(1 << visit.mark.doublings.min(20));
            estimator.add(None, Charge::Repetition, multiplied - cost);
        }
        let is_large = visit.is_caller_recursive && estimator.frame_size > MAX_RECURSIVE_FRAME;
        let is_unique = estimator.must_not_be_copied && !visit.is_only_use;
        let veto = is_large.then_some(Veto::LargeFrame).or(is_unique.then_some(Veto::NoDuplicate));
        Estimate { veto: estimator.estimate.veto.or(veto), ..estimator.estimate }
    }

    pub fn is_cheap(&self) -> bool {
        self.cost < self.limit.total() as i64
    }

    /// What to add to "The call costs 310 and the limit is 45".
    pub(super) fn remark(&self) -> Option<Sentence> {
        let is_equal = self.cost == self.limit.total() as i64;
        let equal = is_equal.then(|| say!(". The cost must be below the limit"));
        let because = self.limit.reason().map(|reason| say!(", because {reason}", reason));
        Some(say!("{because}{equal}", because, equal))
    }

    /// A threshold under which the call would be cheap, if the threshold decides it.
    pub(super) fn needed_threshold(&self) -> Option<u32> {
        let is_decided = !matches!(self.limit.kind, LimitKind::Rare | LimitKind::DeadEnd);
        u32::try_from(self.cost + 1).ok().filter(|_| is_decided)
    }
}

/// A `byval` argument takes a load and a store for each word, up to eight.
fn cost_of_call(caller: &Function, call: Inst) -> i64 {
    let word = u64::from(caller.context.data_layout.pointer_bits(0));
    let instructions = |index| {
        let bits = byval_type(caller, call, index).and_then(|ty| caller.context.bit_size(ty));
        bits.map_or(1, |bits| 2 * bits.div_ceil(word).min(8) as i64)
    };
    let arguments: i64 = (0..caller[call].operands.len() - 1).map(instructions).sum();
    (arguments + 1) * INSTRUCTION + CALL_PENALTY
}

impl Estimator<'_> {
    fn add(&mut self, inst: Option<Inst>, charge: Charge, cost: i64) {
        self.estimate.cost += cost;
        if self.detail == Detail::Items {
            self.estimate.items.push(Item { inst, charge, cost });
        }
    }

    /// Breadth first, along the edges that these arguments leave open.
    fn count_blocks(&mut self) {
        let (callee, mut queued) = (self.callee, EntitySet::new());
        let (mut blocks, mut next) = (vec![callee.entry()], 0);
        let (mut all, mut on_vectors) = (0, 0);
        while let Some(&block) = blocks.get(next) {
            next += 1;
            let assumed = only_for_assumptions(callee, block);
            for inst in callee.insts(block).filter(|inst| !assumed.contains(inst)) {
                let data = &callee[inst];
                all += 1;
                on_vectors +=
                    u32::from(data.op == Op::ExtractElement || callee.context.is_vector(data.ty));
                self.count(inst);
                self.has_reached_limit |= !self.estimate.is_cheap();
                if self.has_reached_limit && self.detail == Detail::Outcome {
                    return;
                }
            }
            let known = self.known_successor(callee.terminator(block));
            match known {
                Some(target) => self.close_other_edges(block, target),
                None if callee.succs(block).len() > 1 => self.estimate.limit.straight_bonus = 0,
                None => {}
            }
            let open =
                callee.succs(block).iter().filter(|&&succ| known.is_none_or(|only| only == succ));
            blocks.extend(open.filter(|&&succ| queued.insert(succ)));
        }
        let bonus = &mut self.estimate.limit.vector_bonus;
        if on_vectors <= all / 10 {
            *bonus = 0;
        } else if on_vectors <= all / 2 {
            *bonus -= *bonus / 2;
        }
    }

    fn constant(&self, value: Value) -> Option<Value> {
        if value.is_const() { Some(value) } else { self.constants.get(&value).copied() }
    }

    fn known_successor(&self, terminator: Inst) -> Option<Block> {
        let branch = &self.callee[terminator];
        taken_edge(self.callee, branch, self.constant(*branch.operands.first()?)?)
    }

    fn is_edge_closed(&self, pred: Block, block: Block) -> bool {
        self.dead_blocks.contains(&pred)
            || self.known_successors.get(&pred).is_some_and(|&only| only != block)
    }

    fn close_other_edges(&mut self, block: Block, target: Block) {
        self.known_successors.insert(block, target);
        let mut pending = self.callee.succs(block).to_vec();
        while let Some(block) = pending.pop() {
            if !self.dead_blocks.contains(&block)
                && self.callee.preds(block).all(|pred| self.is_edge_closed(pred, block))
            {
                self.dead_blocks.insert(block);
                pending.extend(self.callee.succs(block));
            }
        }
    }
}

/// The calls of `llvm.assume` in `block`, and what is computed there only for them.
fn only_for_assumptions(func: &Function, block: Block) -> FxHashSet<Inst> {
    let (mut found, end) = (FxHashSet::default(), func.terminator(block));
    for inst in func.insts_before(end).filter(|&inst| func[inst].op != Op::Phi) {
        let serves_them = !found.is_empty()
            && !func.is_unused(inst)
            && func.users(inst).all(|user| found.contains(&user))
            && is_removable(func, inst);
        if serves_them || is_intrinsic(func, inst, "assume") {
            found.insert(inst);
        }
    }
    found
}
