//! The shape that the rules share: a recursive call, the code after it, and a `ret`.

use phiscope_analysis::{
    CallSite, always_continues, has_side_effects, is_intrinsic, may_read, may_write,
    speculation_hazard, underlying_object,
};
use phiscope_ir::{Block, CompoundType, ConstKind, Function, GlobalKind, Inst, Op, Value};

use super::accumulate_in_loop::{accumulator_of, check_accumulator};
use super::copy_return_to_recursive_call::return_block_after;
use super::stack_use::{StackUse, check_tail};
use crate::support::dead::side_effect;
use crate::{Condition, Search, Sentence};

pub static FIXED_FRAME: Condition = Condition::possible(
    "fixed-frame",
    "Every call of the function has the same parameters and stack slots",
    "The calls cannot share one stack frame, because {reason}",
)
.rarely_fails();

pub static NOT_BUILT_IN: Condition = Condition::profitable(
    "not-built-in",
    "The call is a real call",
    "{call} only passes its arguments on, and the code generator makes an instruction of a call \
     with this name",
)
.rarely_fails();

pub static NOTHING_AFTER: Condition = Condition::correct(
    "nothing-after",
    "No other work has to wait for the call to return",
    "{call} is not a tail call, because {culprit} comes after it and {effect}",
);

pub static RETURNS: Condition = Condition::possible(
    "returns",
    "{block} returns after the call",
    "{call} is not a tail call, because {block} does not return after it",
);

/// The library functions that a code generator may turn into an instruction. Each may end in `f`
/// or `l`.
const BUILT_IN: &str = "abs acos asin atan atan2 ceil copysign cos cosh exp10 exp2 fabs ffs floor \
    fmax fmin labs llabs pow round sin sinh sqrt tan tanh";

#[derive(Clone)]
pub struct TailCall {
    pub call: Inst,
    pub ret: Inst,
    /// The code between the two that could as well run before the call.
    pub movable: Vec<Inst>,
    /// The operation that makes the returned value from the call's result.
    pub accumulator: Option<Inst>,
}

pub fn is_recursive(func: &Function, inst: Inst) -> bool {
    let Op::Call(call) = func[inst].op else { return false };
    let callee = func[inst].operands.last().and_then(|&callee| func.context.const_kind(callee));
    callee == Some(&ConstKind::Global(func.name))
        && func.context[call].signature.ty == func.signature.ty
}

/// The conditions that do not depend on what follows `call`.
pub fn check_candidate(search: &mut Search, call: Inst) -> Option<()> {
    let func = search.func;
    let has_parameter = |name| {
        func.signature.param_attrs.iter().any(|&attrs| func.context.has_attribute(attrs, name))
    };
    let is_variadic = matches!(
        func.context.compound(func.signature.ty),
        Some(CompoundType::Function { variadic: true, .. })
    );
    let reason = match search.remembered::<StackUse>().dynamic_slot {
        Some(slot) => {
            Some(say!("{slot} would take more of the stack on every turn of a loop", slot))
        }
        None if is_variadic => Some(say!("the number of arguments can vary")),
        None if has_parameter("swifterror") => {
            Some(say!("a `swifterror` parameter can have no phi"))
        }
        None => None,
    };
    check!(search, FIXED_FRAME, reason.is_none(), reason = reason.clone());
    check_tail(search, call)?;
    check!(search, NOT_BUILT_IN, !is_built_in(func, call), call);
    Some(())
}

impl TailCall {
    /// `call` must be recursive.
    pub fn find(search: &mut Search, call: Inst) -> Option<TailCall> {
        let (func, block) = (search.func, search.func.block_of(call));
        let (ret, accumulator) = (func.terminator(block), accumulator_of(func, call));
        check_candidate(search, call)?;
        // The end of a slot's life stays below, since an argument may still be copied from it.
        let after = func.insts_after(call).filter(|&inst| {
            inst != ret && Some(inst) != accumulator && !is_intrinsic(func, inst, "lifetime.end")
        });
        let stuck = after.clone().find_map(|inst| Some((inst, obstacle(func, inst, call)?)));
        // Another rule brings the `ret` here first.
        if return_block_after(func, block).is_some() && is_last_recursion(func, call) {
            return None;
        }
        let (culprit, effect) = stuck.unzip();
        check_none!(search, NOTHING_AFTER, culprit, call, effect = effect.clone());
        check!(search, RETURNS, func[ret].op == Op::Ret, call, block);
        if let Some(accumulator) = accumulator {
            check_accumulator(search, accumulator, call)?;
        }
        let tail = TailCall { call, ret, movable: after.collect(), accumulator };
        let changes_results = accumulator.is_some() || tail.own_result(func).is_some();
        if let Some(fixed) = changes_results.then(|| call_that_must_return(func)).flatten() {
            let reason = say!("the result of {fixed} must be returned as it is", fixed);
            check!(search, FIXED_FRAME, false, reason);
        }
        Some(tail)
    }

    /// All those of the function, in the order of their blocks.
    pub fn all<'a>(search: &Search<'a>) -> impl Iterator<Item = TailCall> + use<'a> {
        let (func, mut quiet) = (search.func, search.quietly());
        let last_recursion = move |block: Block| {
            func.insts_before(func.terminator(block)).find(|&inst| is_recursive(func, inst))
        };
        func.blocks()
            .filter_map(last_recursion)
            .filter_map(move |call| TailCall::find(&mut quiet, call))
    }

    /// What the function returns here, if that has nothing to do with the call's result.
    pub fn own_result(&self, func: &Function) -> Option<Value> {
        let result = func[self.ret].operands.first().copied();
        result.filter(|&result| result != self.call && self.accumulator.is_none())
    }
}

pub fn is_last_recursion(func: &Function, call: Inst) -> bool {
    !func.insts_after(call).any(|inst| is_recursive(func, inst))
}

/// A call of another function that LLVM allows nothing to follow but its `ret`.
fn call_that_must_return(func: &Function) -> Option<Inst> {
    let last = |block| func.insts_before(func.terminator(block)).next();
    func.blocks().filter_map(last).find(|&inst| {
        let is_fixed =
            |site: CallSite| site.is_must_tail() || site.is_intrinsic("experimental.deoptimize");
        CallSite::of(func, inst).is_some_and(is_fixed) && !is_recursive(func, inst)
    })
}

/// Why `inst` cannot run before `call`. The words follow "it".
fn obstacle(func: &Function, inst: Inst, call: Inst) -> Option<Sentence> {
    let reason = if func[inst].operands.contains(&call.into()) {
        "uses its result"
    } else if is_recursive(func, inst) {
        "is another recursive call"
    } else if has_side_effects(func, inst) {
        side_effect(func, inst)
    } else if may_read(func, inst) && may_write(func, call) && !is_out_of_reach(func, inst) {
        "reads memory that the call may write"
    } else if !matches!(func[inst].op, Op::Alloca { .. })
        && speculation_hazard(func, inst).is_some()
        && !always_continues(func, call)
    {
        "might trap, though the call may never return"
    } else {
        return None;
    };
    Some(say!(reason))
}

/// Whether `load` reads a constant or a stack slot, which a tail call cannot change.
fn is_out_of_reach(func: &Function, load: Inst) -> bool {
    let Op::Load(_) = func[load].op else { return false };
    let object = underlying_object(func, func[load].operands[0]);
    match func.context.const_kind(object) {
        Some(&ConstKind::Global(name)) => func.context.global(name).is_some_and(|global| {
            matches!(global.kind, GlobalKind::Variable { constant: true, .. })
        }),
        _ => func.definition(object).is_some_and(|data| matches!(data.op, Op::Alloca { .. })),
    }
}

/// `double fabs(double x) { return fabs(x); }` is how a library asks for the instruction.
fn is_built_in(func: &Function, call: Inst) -> bool {
    let Some(site) = CallSite::of(func, call) else { return false };
    let is_listed = |name: &str| BUILT_IN.split(' ').any(|listed| listed == name);
    func.body(func.entry()).eq([call])
        && site.args().iter().copied().eq(func.args().map(Value::from))
        && func.context.global(func.name).is_some_and(|global| !global.is_internal)
        && site.name().is_some_and(|name| {
            is_listed(name) || name.strip_suffix(['f', 'l']).is_some_and(is_listed)
        })
}
