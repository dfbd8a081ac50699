//! Two addresses that come from one pointer are compared, or subtracted, by their offsets from it.
//!
//! ```text
//! %at = getelementptr inbounds i8, ptr %s, i64 %i
//! %end = getelementptr inbounds i8, ptr %s, i64 %n
//! %more = icmp ult ptr %at, %end                       →     %more = icmp slt i64 %i, %n
//! ```

use phiscope_analysis::null_is_valid;
use phiscope_analysis::values::law::Plan;
use phiscope_ir::{BinaryOp, CastOp, Flags, Function, Inst, IntPredicate, Op, Type, Value};

use super::shapes::address::{Indexed, index_type};
use super::shapes::{Edits, cast_of, has_one_use, reachable};
use crate::rule::found;
use crate::{Condition, Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "use-offsets",
    title: "Use offsets in place of addresses",
    concept: "address arithmetic",
    llvm: "InstCombinerImpl::foldGEPICmp",
    conditions: &[&IN_BOUNDS],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static IN_BOUNDS: Condition = Condition::correct(
    "in-bounds",
    "The addresses cannot wrap around",
    "{inst} cannot compare the offsets, because {culprit} is not `inbounds` and may wrap around",
);

/// How many steps back a common pointer is looked for.
const MAX_STEPS: usize = 6;

type Chain = Vec<(Value, Indexed)>;

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let func = search.func;
    let [left, right] = func[inst].operands[..] else { return None };
    let (pointers, predicate) = match func[inst].op {
        Op::ICmp(predicate) if !predicate.is_signed() => ([left, right], Some(predicate)),
        Op::Binary(BinaryOp::Sub) => {
            let pointer = |int| cast_of(func, CastOp::PtrToInt, int);
            ([pointer(left)?, pointer(right)?], None)
        }
        _ => return None,
    };
    let ty =
        index_type(func, pointers[0]).filter(|&ty| predicate.is_some() || ty == func[inst].ty)?;
    reachable(search, inst)?;
    if let Some(predicate) = predicate.filter(|_| func.context.is_zero(right)) {
        return with_null(func, inst, predicate);
    }
    let (base, chains) = common_base(func, pointers)?;
    let steps = || chains.iter().flatten();
    // The offset of an address that stays would be computed twice.
    let is_repeated = |&&(address, step): &&(Value, Indexed)| {
        !step.index.is_const() && step.stride != 1 && !has_one_use(func, address)
    };
    let variable = steps().filter(|(_, step)| !step.index.is_const()).count();
    let is_simple = matches!(&chains.each_ref().map(|chain| &chain[..]), [[(_, one)], [(_, other)]] if one.stride == other.stride);
    (variable <= 1 || is_simple || steps().find(is_repeated).is_none()).then_some(())?;
    let wrapping =
        steps().find(|(_, step)| !step.flags.contains(Flags::INBOUNDS)).map(|step| step.0);
    if predicate.is_some_and(|predicate| !predicate.is_equality()) {
        check_none!(search, IN_BOUNDS, wrapping, inst);
    }

    let mut plan = Plan::new(func);
    let flags = if wrapping.is_none() { Flags::NSW } else { Flags::empty() };
    let offsets = chains.each_ref().map(|chain| total(func, &mut plan, chain, ty, flags));
    let value = match predicate {
        Some(predicate) => plan.compare(func, predicate.with_other_sign(), offsets),
        None if chains[1].is_empty() => offsets[0],
        None => plan.binary(func, BinaryOp::Sub, flags, offsets),
    };
    let reason = say!(
        "Compute {inst} from offsets, because both of its addresses are offsets from {base}.",
        inst,
        base
    );
    Some(Edits::replacing(inst, plan, value, reason))
}

/// An address inside an object is null only if the pointer to the object is.
fn with_null(func: &Function, inst: Inst, predicate: IntPredicate) -> Option<Edits> {
    let [address, null] = func[inst].operands[..] else { return None };
    let Indexed { base, flags, .. } = Indexed::of(func, address)?;
    let is_inside = flags.contains(Flags::INBOUNDS) && !null_is_valid(func, func.type_of(null));
    (is_inside && predicate.is_equality()).then_some(())?;
    let mut plan = Plan::new(func);
    let value = plan.compare(func, predicate, [base, null]);
    let reason = say!(
        "Test {base} in place of {address}, because an `inbounds` address is null only if its base is.",
        base,
        address
    );
    Some(Edits::replacing(inst, plan, value, reason))
}

/// The nearest pointer that both come from, and the steps back to it from each.
fn common_base(func: &Function, pointers: [Value; 2]) -> Option<(Value, [Chain; 2])> {
    let mut chains = pointers.map(|pointer| {
        let step = |address| Some((address, Indexed::of(func, address)?));
        Chain::from_iter(
            std::iter::successors(step(pointer), |last| step(last.1.base)).take(MAX_STEPS),
        )
    });
    let bases = |side: usize| {
        [pointers[side]].into_iter().chain(chains[side].iter().map(|step| step.1.base))
    };
    let (first, second, base) = bases(0)
        .enumerate()
        .find_map(|(first, base)| Some((first, bases(1).position(|other| other == base)?, base)))?;
    chains[0].truncate(first);
    chains[1].truncate(second);
    (first + second > 0).then_some((base, chains))
}

fn total(func: &Function, plan: &mut Plan, chain: &Chain, ty: Type, flags: Flags) -> Value {
    let mut sum = None;
    for (_, step) in chain.iter().rev() {
        let offset = step.offset(func, plan);
        sum =
            Some(sum.map_or(offset, |sum| plan.binary(func, BinaryOp::Add, flags, [sum, offset])));
    }
    sum.unwrap_or(func.context.zero(ty))
}
