//! The built-in functions whose results we can reason about.

use phiscope_ir::{BinaryOp, ConstKind, Function, InstData, IntPredicate, Name, Op, Type, Value};

use super::matchers::Matchers;
use crate::CallSite;
use crate::intrinsics::in_family;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Intrinsic {
    /// `smax`, `smin`, `umax` or `umin`: gives the operand that wins this strict comparison.
    MinMax(IntPredicate),
    Abs,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    ByteSwap,
    BitReverse,
    FunnelShift {
        left: bool,
    },
    Saturating {
        op: BinaryOp,
        signed: bool,
    },
    WithOverflow {
        op: BinaryOp,
        signed: bool,
    },
    /// `scmp` or `ucmp`: gives -1, 0 or 1.
    ThreeWay {
        signed: bool,
    },
}

impl Intrinsic {
    /// `name` is what follows `llvm.`, type suffixes included.
    pub fn named(name: &str) -> Option<Intrinsic> {
        use Intrinsic::*;
        let (stem, rest) = name.split_once('.').unwrap_or((name, ""));
        let signed = stem.starts_with('s');
        let arithmetic = |op| match rest.split('.').next() {
            Some("sat") if op != BinaryOp::Mul => Some(Saturating { op, signed }),
            Some("with") => Some(WithOverflow { op, signed }),
            _ => None,
        };
        Some(match stem {
            "smax" => MinMax(IntPredicate::Sgt),
            "smin" => MinMax(IntPredicate::Slt),
            "umax" => MinMax(IntPredicate::Ugt),
            "umin" => MinMax(IntPredicate::Ult),
            "abs" => Abs,
            "ctpop" => CountOnes,
            "ctlz" => LeadingZeros,
            "cttz" => TrailingZeros,
            "bswap" => ByteSwap,
            "bitreverse" => BitReverse,
            "fshl" | "fshr" => FunnelShift { left: stem == "fshl" },
            "sadd" | "uadd" => arithmetic(BinaryOp::Add)?,
            "ssub" | "usub" => arithmetic(BinaryOp::Sub)?,
            "smul" | "umul" => arithmetic(BinaryOp::Mul)?,
            "scmp" | "ucmp" => ThreeWay { signed },
            _ => return None,
        })
    }

    pub fn is_commutative(self) -> bool {
        match self {
            Intrinsic::Saturating { op, .. } | Intrinsic::WithOverflow { op, .. } => {
                op.is_commutative()
            }
            _ => matches!(self, Intrinsic::MinMax(_)),
        }
    }

    /// The intrinsic that `data` calls, and its arguments.
    pub fn called_by<'a>(func: &Function, data: &'a InstData) -> Option<(Intrinsic, &'a [Value])> {
        let (name, args) = intrinsic_call(func, data)?;
        let intrinsic = Intrinsic::named(name)?;
        intrinsic.fits(func, args, data.ty).then_some((intrinsic, args))
    }

    /// The intrinsic that makes `value`, and its arguments.
    pub fn behind(func: &Function, value: Value) -> Option<(Intrinsic, &[Value])> {
        Intrinsic::called_by(func, func.definition(value)?)
    }

    /// Text may declare an `llvm.` name with any type, so the call's own types are checked.
    fn fits(self, func: &Function, args: &[Value], result: Type) -> bool {
        use Intrinsic::*;
        let context = &func.context;
        let Some(&first) = args.first() else { return false };
        let (ty, Type::Int(bits)) = (func.type_of(first), func.lane_type(first)) else {
            return false;
        };
        let takes = |types: &[Type]| args.iter().map(|&arg| func.type_of(arg)).eq(types.to_vec());
        match self {
            MinMax(_) | Saturating { .. } => takes(&[ty, ty]) && result == ty,
            Abs | LeadingZeros | TrailingZeros => takes(&[ty, Type::BOOL]) && result == ty,
            CountOnes | BitReverse => takes(&[ty]) && result == ty,
            ByteSwap => takes(&[ty]) && result == ty && bits % 16 == 0,
            FunnelShift { .. } => takes(&[ty, ty, ty]) && result == ty,
            WithOverflow { .. } => {
                let fields = [ty, context.shaped_like(ty, Type::BOOL)];
                takes(&[ty, ty])
                    && context.struct_body(result).is_some_and(|it| *it.fields == fields)
            }
            ThreeWay { .. } => {
                let lane = context.scalar_type(result);
                takes(&[ty, ty])
                    && matches!(lane, Type::Int(2..))
                    && result == context.shaped_like(ty, lane)
            }
        }
    }
}

/// The name after `llvm.` and the arguments, if `data` is a plain call of an intrinsic.
pub(super) fn intrinsic_call<'f, 'd>(
    func: &'f Function,
    data: &'d InstData,
) -> Option<(&'f str, &'d [Value])> {
    let Op::Call(call) = data.op else { return None };
    let context = &func.context;
    let &ConstKind::Global(Name::Text(name)) = context.const_kind(*data.operands.last()?)? else {
        return None;
    };
    let name = context[name].strip_prefix("llvm.")?;
    Some((name, data.operands.get(..context[call].signature.param_attrs.len())?))
}

/// The arguments, if `data` calls an intrinsic of `family`, such as `ptrmask` or `is.fpclass`.
pub(super) fn arguments<'d>(
    func: &Function,
    family: &str,
    data: &'d InstData,
) -> Option<&'d [Value]> {
    let (name, args) = intrinsic_call(func, data)?;
    in_family(name, family).then_some(args)
}

/// The name without its types, such as `floor`, and the arguments, if `data` calls an intrinsic
/// that makes a float from a float of the same type.
pub(super) fn float_call<'f, 'd>(
    func: &'f Function,
    data: &'d InstData,
) -> Option<(&'f str, &'d [Value])> {
    let (name, args) = intrinsic_call(func, data)?;
    let fits =
        func.context.scalar_type(data.ty).is_float() && func.type_of(*args.first()?) == data.ty;
    fits.then_some((name.split('.').next()?, args))
}

/// Whether `stem` is one of the words in `list`.
pub(super) fn is_among(stem: &str, list: &str) -> bool {
    list.split(' ').any(|word| word == stem)
}

/// The intrinsics that round a float to a whole number.
pub(super) const ROUNDINGS: &str = "floor ceil trunc round roundeven rint nearbyint";
pub(super) const FLOAT_MIN_AND_MAX: &str = "minnum maxnum minimum maximum minimumnum maximumnum";

/// Whether `data` calls an intrinsic whose whole result is poison if an argument is.
pub(super) fn passes_poison_on(func: &Function, data: &InstData) -> bool {
    const OTHERS: &str = "fabs sqrt sin cos tan asin acos atan atan2 sinh cosh tanh sincos exp exp2 \
        exp10 log log2 log10 pow powi canonicalize lrint llrint frexp modf sshl ushl smul umul \
        ptrmask";
    let Some((name, _)) = intrinsic_call(func, data) else { return false };
    let stem = name.split('.').next().unwrap_or(name);
    Intrinsic::called_by(func, data).is_some()
        || is_among(stem, OTHERS)
        || is_among(stem, ROUNDINGS)
        || in_family(name, "is.fpclass")
}

/// The argument that a call gives back, as the attribute `returned` promises.
pub(super) fn returned_argument(func: &Function, value: Value) -> Option<Value> {
    let call = CallSite::of(func, value.as_inst()?)?;
    let index =
        (0..call.args().len()).find(|&index| call.arg_attribute(index, "returned").is_some())?;
    Some(call.args()[index]).filter(|&arg| func.type_of(arg) == func.type_of(value))
}
