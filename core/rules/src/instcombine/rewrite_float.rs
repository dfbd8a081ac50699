//! Few laws hold for floats, because each operation rounds. These three give exactly the same
//! result: `x / c` is `x * (1 / c)` for a power of two, `x - c` is `x + -c`, and `x != x` asks
//! whether `x` is NaN.
//!
//! ```text
//! %half = fdiv double %x, 2.0     →     %half = fmul double %x, 0.5
//! ```

use phiscope_analysis::values::fold_constant;
use phiscope_analysis::values::law::{Literal, Plan};
use phiscope_ir::{
    BinaryOp, ConstKind, FloatKind, FloatPredicate, Function, Inst, InstData, Op, Type, Value,
};

use super::shapes::Edits;
use crate::rule::found;
use crate::{Condition, Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "rewrite-float",
    title: "Rewrite a float operation exactly",
    concept: "strength reduction",
    llvm: "InstCombinerImpl::foldFDivConstantDivisor",
    conditions: &[&EXACT],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static EXACT: Condition = Condition::correct(
    "exact",
    "The reciprocal of {divisor} needs no rounding",
    "{inst} must stay a division, because the reciprocal of {divisor} would be rounded",
);

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    use FloatPredicate::*;
    let (func, data) = (search.func, &search.func[inst]);
    let [left, right] = data.operands[..] else { return None };
    let ty = Some(func.type_of(left)).filter(|ty| ty.is_float() && !left.is_const())?;
    let is_number = matches!(func.context.const_kind(right), Some(ConstKind::Float(_)));
    let (op, constant, why) = match data.op {
        Op::Binary(BinaryOp::FSub) if is_number => {
            let negated = fold_constant(func, &InstData::new(Op::FNeg, ty, [right]))?;
            (Op::Binary(BinaryOp::FAdd), negated, "LLVM prefers to add a constant")
        }
        Op::Binary(BinaryOp::FDiv) if is_number => {
            let one = Literal::Float(1.0).constant(func, ty)?;
            let reciprocal = fold_constant(func, &InstData::new(data.op, ty, [one, right]))?;
            let is_exact = is_power_of_two(func, right)? && is_power_of_two(func, reciprocal)?;
            check!(search, EXACT, is_exact, inst, divisor = right);
            (Op::Binary(BinaryOp::FMul), reciprocal, "multiplying is faster than dividing")
        }
        Op::FCmp(predicate @ (Une | Oeq)) if left == right => {
            let is_nan = if predicate == Une { Uno } else { Ord };
            (Op::FCmp(is_nan), func.context.zero(ty), "only NaN is different from itself")
        }
        _ => return None,
    };
    let mut plan = Plan::new(func);
    let value = plan.add(func, InstData::new(op, data.ty, [left, constant]).with_flags(data.flags));
    let reason = say!(
        "Replace {inst} with an {op} of {left} and {constant}, because {why}.",
        inst,
        op = crate::Mention::code(match op {
            Op::FCmp(predicate) => format!("fcmp {}", predicate.keyword()),
            _ => op.keyword().to_owned(),
        }),
        left,
        constant,
        why
    );
    Some(Edits::replacing(inst, plan, value, reason))
}

/// Whether a `float` or a `double` is plus or minus a power of two, and not so small as to lose bits.
fn is_power_of_two(func: &Function, number: Value) -> Option<bool> {
    let (fraction_bits, top_exponent) = match func.type_of(number) {
        Type::Float(FloatKind::Float) => (23, 0xff),
        Type::Float(FloatKind::Double) => (52, 0x7ff),
        _ => return None,
    };
    let &ConstKind::Float(bits) = func.context.const_kind(number)? else { return None };
    let exponent = bits >> fraction_bits & top_exponent;
    Some(bits.trailing_zeros() >= fraction_bits && (1..top_exponent).contains(&exponent))
}
