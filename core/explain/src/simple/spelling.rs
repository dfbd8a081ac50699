//! How the Simple notation writes each instruction.

use phiscope_analysis::CallSite;
use phiscope_ir::{
    BinaryOp, CastOp, Flags, FloatPredicate, Function, Inst, IntPredicate, Op, Sign, Type, Value,
};
use phiscope_llvm::{Class, print_type};

use super::expression::{Expression, Precedence};
use super::{addresses, folding, literals};

/// How far back, and how widely, a byte is followed to see that it holds a `bool`.
const MAX_TRUTH_DEPTH: u32 = 3;
const MAX_TRUTH_INPUTS: usize = 16;

/// How an operand is written: by its name, or as the expression that is folded there.
type Operand<'a> = &'a dyn Fn(Value) -> Expression;

/// An instruction that has none is shown in LLVM's words.
pub fn has_spelling(func: &Function, inst: Inst) -> bool {
    match func[inst].op {
        Op::Load(access) | Op::Store(access) => access.is_simple(),
        Op::FCmp(predicate) => {
            float_comparison(predicate).or(float_comparison(predicate.inverse())).is_some()
        }
        Op::Call(call) | Op::Invoke(call) => {
            func.context[call].bundles.is_empty()
                && CallSite::of(func, inst).is_some_and(|call| call.assembly().is_none())
        }
        Op::GetElementPtr { .. } => func[inst].ty.is_ptr(),
        Op::Alloca { .. } => folding::is_variable(func, inst),
        Op::Ret | Op::Branch | Op::Switch | Op::Unreachable | Op::Phi | Op::Select => true,
        Op::Freeze | Op::FNeg | Op::Binary(_) | Op::ICmp(_) | Op::Cast(_) => true,
        _ => false,
    }
}

/// Whether it reads well with no name for its result.
pub fn is_statement(func: &Function, inst: Inst) -> bool {
    func[inst].ty == Type::Void || matches!(func[inst].op, Op::Call(_) | Op::Alloca { .. })
}

pub fn name(func: &Function, value: Value) -> Expression {
    Expression::word(Class::Value(value), func.source_name(value))
}

/// A value that is not folded. A variable's slot is the address of that variable.
pub fn leaf(func: &Function, value: Value) -> Expression {
    match value.as_inst().map(|inst| (inst, func[inst].op)) {
        Some((slot, Op::Alloca { ty, .. })) if folding::is_variable(func, slot) => {
            name(func, value).address(ty)
        }
        _ if value.is_const() => literals::constant(func, value),
        _ => name(func, value),
    }
}

/// `inst` must [have a spelling](has_spelling).
pub fn spell(func: &Function, inst: Inst, hides_widening: bool, operand: Operand) -> Expression {
    let data = &func[inst];
    let nth = |index: usize| operand(data.operands[index]);
    let function = |name: &str| Expression::keyword(name).called([nth(0)].into_iter());
    match data.op {
        Op::Ret if data.operands.is_empty() => Expression::keyword("return"),
        Op::Ret => Expression::keyword("return ").then(nth(0)),
        Op::Branch => Expression::keyword("if ").then(nth(0)),
        Op::Switch => Expression::keyword("switch ").then(nth(0)),
        Op::Unreachable if func.is_open(func.block_of(inst)) => Expression::keyword("…"),
        Op::Alloca { .. } => Expression::keyword("var ").then(name(func, inst.into())),
        Op::Phi => Expression::keyword("φ"),
        Op::Select => select(func, inst, operand),
        Op::FNeg => nth(0).prefixed("-"),
        Op::Binary(_) if hides_widening && is_shift_mask(func, inst) => nth(0),
        Op::Binary(op) => binary(func, op, [data.operands[0], data.operands[1]], operand),
        Op::ICmp(predicate) => {
            comparison(func, predicate, [data.operands[0], data.operands[1]], operand)
        }
        Op::FCmp(predicate) => {
            let compared = |operator| nth(0).infix(operator, Precedence::Comparison, nth(1));
            match float_comparison(predicate) {
                Some(operator) => compared(operator),
                None => compared(float_comparison(predicate.inverse()).unwrap_or_default())
                    .prefixed("!"),
            }
        }
        // `true` becomes -1, which leaving the cast out would hide.
        Op::Cast(CastOp::SExt) if func.type_of(data.operands[0]) == Type::BOOL => {
            nth(0).prefixed("-")
        }
        Op::Cast(CastOp::Trunc)
            if data.ty == Type::BOOL && is_truth_value(func, data.operands[0], MAX_TRUTH_DEPTH) =>
        {
            nth(0)
        }
        Op::Cast(CastOp::Trunc)
            if let (Type::Int(bits), Some(user)) = (data.ty, func.only_user(inst))
                && func[user].op == Op::Cast(CastOp::ZExt) =>
        {
            nth(0).prefixed(&format!("(u{bits})"))
        }
        Op::Cast(CastOp::ZExt | CastOp::SExt)
            if hides_widening && let Some(cast) = change_of_sign(func, inst) =>
        {
            nth(0).prefixed(&cast)
        }
        Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::FpExt) if hides_widening => nth(0),
        // A copy.
        Op::Cast(CastOp::BitCast) if func.type_of(data.operands[0]) == data.ty => nth(0),
        Op::Cast(CastOp::Trunc | CastOp::FpTrunc | CastOp::SiToFp | CastOp::FpToSi) => {
            nth(0).prefixed(&format!("({})", print_type(&func.context, data.ty)))
        }
        Op::Cast(_) | Op::Freeze => function(data.op.keyword()),
        Op::Load(_) => addresses::place(func, nth(0), data.ty),
        Op::Store(_) => {
            let [value, address] = [data.operands[0], data.operands[1]];
            let stored = literals::stored(func, value, address).unwrap_or_else(|| nth(0));
            addresses::place(func, nth(1), func.type_of(value)).assigned(stored)
        }
        Op::GetElementPtr { source } => {
            addresses::element(func, inst.into(), (source, &data.operands), operand)
        }
        op => match CallSite::of(func, inst) {
            Some(site) => call(&site, operand),
            None => Expression::keyword(op.keyword()),
        },
    }
}

/// Three-address code's `a << b` uses the low six bits of `b`. This is the `b & 63` that says so.
pub fn is_shift_mask(func: &Function, inst: Inst) -> bool {
    let is_count_of = |shift: Inst| {
        matches!(func[shift].op, Op::Binary(op) if op.is_shift()) && func[shift].operands[1] == inst
    };
    func[inst].op == Op::Binary(BinaryOp::And)
        && func.context.as_int(func[inst].operands[1]).and_then(|mask| mask.to_u64()) == Some(63)
        && func.version_of(inst.into()).is_none()
        && func.only_user(inst).is_some_and(is_count_of)
        && func.has_attribute("masked-shifts")
}

/// The cast to write for a widening that does not keep the number as its operand is read.
/// A value is read as signed unless the source says otherwise.
fn change_of_sign(func: &Function, widening: Inst) -> Option<String> {
    let (data, operand) = (&func[widening], func[widening].operands[0]);
    let Type::Int(bits @ 2..) = func.type_of(operand) else { return None };
    let is_unsigned = match operand.as_inst() {
        // It is written with its own cast, which says how it is widened.
        Some(inst)
            if func[inst].op == Op::Cast(CastOp::Trunc) && func.only_user(inst).is_some() =>
        {
            return None;
        }
        _ => func.sign_of(operand) == Some(Sign::Unsigned),
    };
    match data.op {
        Op::Cast(CastOp::ZExt) if !is_unsigned && !data.flags.contains(Flags::NNEG) => {
            Some(format!("(u{bits})"))
        }
        Op::Cast(CastOp::SExt) if is_unsigned => Some(format!("(i{bits})")),
        _ => None,
    }
}

/// One of the values that a phi or a select chooses between, if it is a large unsigned constant.
pub fn unsigned_choice(func: &Function, chooser: Inst, value: Value) -> Option<Expression> {
    literals::unsigned(func, value).filter(|_| func.sign_of(chooser.into()) == Some(Sign::Unsigned))
}

/// Whether `value` is surely 0 or 1, as a C `bool` is in the byte that holds it.
fn is_truth_value(func: &Function, value: Value, depth: u32) -> bool {
    let Some(inst) = value.as_inst() else {
        return func.context.as_int(value).is_some_and(|int| int.is_zero() || int.is_one());
    };
    let inputs: Vec<Value> = match func[inst].op {
        Op::Cast(CastOp::ZExt) => return func.type_of(func[inst].operands[0]) == Type::BOOL,
        Op::Phi => func[inst].operands.iter().copied().take(MAX_TRUTH_INPUTS).collect(),
        Op::Select => func[inst].operands[1..].to_vec(),
        _ => {
            let Some(slot) = folding::variable_read_by(func, inst) else { return false };
            // Any other use of the slot stands for itself, and is no truth value.
            let stored = |user| match folding::variable_written_by(func, user) {
                Some(_) => Some(func[user].operands[0]),
                None => folding::variable_read_by(func, user).is_none().then_some(slot.into()),
            };
            let users: Vec<Inst> = func.users(slot).take(MAX_TRUTH_INPUTS).collect();
            if users.len() == MAX_TRUTH_INPUTS {
                return false;
            }
            users.into_iter().filter_map(stored).collect()
        }
    };
    let is_one_too = |&input: &Value| input == value || is_truth_value(func, input, depth - 1);
    depth > 0 && inputs.len() < MAX_TRUTH_INPUTS && inputs.iter().all(is_one_too)
}

fn select(func: &Function, inst: Inst, operand: Operand) -> Expression {
    let [condition, if_true, if_false] = [0, 1, 2].map(|index| func[inst].operands[index]);
    match [if_true, if_false].map(|arm| func.context.as_bool(arm)) {
        [None, Some(false)] => {
            operand(condition).infix("&&", Precedence::Logical, operand(if_true))
        }
        [Some(true), None] => {
            operand(condition).infix("||", Precedence::Logical, operand(if_false))
        }
        _ => {
            let arm = |value| unsigned_choice(func, inst, value).unwrap_or_else(|| operand(value));
            operand(condition).choosing(arm(if_true), arm(if_false))
        }
    }
}

fn binary(
    func: &Function,
    op: BinaryOp,
    [left, right]: [Value; 2],
    operand: Operand,
) -> Expression {
    use {BinaryOp::*, Precedence::*};
    let constant = func.context.as_int(right);
    let (operator, precedence) = match op {
        // LLVM has no negation, `not` or decrement, and writes them so.
        Sub if func.context.is_zero(left) => return operand(right).prefixed("-"),
        Xor if constant.is_some_and(|int| int.is_all_ones()) => {
            let is_bool = func.type_of(left) == Type::BOOL;
            return operand(left).prefixed(if is_bool { "!" } else { "~" });
        }
        Add => return addresses::added(func, operand(left), right, operand),
        FAdd => ("+", Sum),
        Sub | FSub => ("-", Sum),
        Mul | FMul => ("*", Product),
        SDiv | FDiv => ("/", Product),
        SRem | FRem => ("%", Product),
        UDiv => ("/ᵤ", Product),
        URem => ("%ᵤ", Product),
        Shl => ("<<", Shift),
        AShr => (">>", Shift),
        LShr => (">>ᵤ", Shift),
        And => ("&", Bitwise),
        Or => ("|", Bitwise),
        Xor => ("^", Bitwise),
    };
    let is_unsigned = operator.ends_with('ᵤ')
        || !matches!(op, SDiv | SRem | AShr) && func.sign_of(left) == Some(Sign::Unsigned);
    let side = |value| {
        let digit = || {
            literals::character(func, value, left)
                .filter(|_| op == Sub && is_first_of_a_run(func, value))
        };
        let unsigned = || literals::unsigned(func, value).filter(|_| is_unsigned);
        digit().or_else(unsigned).unwrap_or_else(|| operand(value))
    };
    side(left).infix(operator, precedence, side(right))
}

/// As in `c - '0'` and `c - 'a'`.
fn is_first_of_a_run(func: &Function, value: Value) -> bool {
    let code = func.context.as_int(value).and_then(|int| u8::try_from(int.to_u64()?).ok());
    matches!(code, Some(b'0' | b'a' | b'A'))
}

fn comparison(
    func: &Function,
    predicate: IntPredicate,
    [left, right]: [Value; 2],
    operand: Operand,
) -> Expression {
    use IntPredicate::*;
    let operator = match predicate {
        Eq => "==",
        Ne => "!=",
        Sgt => ">",
        Sge => ">=",
        Slt => "<",
        Sle => "<=",
        Ugt => ">ᵤ",
        Uge => ">=ᵤ",
        Ult => "<ᵤ",
        Ule => "<=ᵤ",
    };
    let side = |value, other| {
        let unsigned = || literals::unsigned(func, value).filter(|_| operator.ends_with('ᵤ'));
        // An `unsigned char` that is ordered is more often a small number than a letter.
        let is_number = !matches!(predicate, Eq | Ne)
            && func.definition(other).is_some_and(|cast| cast.op == Op::Cast(CastOp::ZExt));
        literals::character(func, value, other)
            .filter(|_| !is_number)
            .or_else(unsigned)
            .unwrap_or_else(|| operand(value))
    };
    side(left, right).infix(operator, Precedence::Comparison, side(right, left))
}

/// Only the predicates that treat NaN as C's operators do.
fn float_comparison(predicate: FloatPredicate) -> Option<&'static str> {
    Some(match predicate {
        FloatPredicate::Oeq => "==",
        FloatPredicate::Une => "!=",
        FloatPredicate::Ogt => ">",
        FloatPredicate::Oge => ">=",
        FloatPredicate::Olt => "<",
        FloatPredicate::Ole => "<=",
        _ => return None,
    })
}

fn call(site: &CallSite, operand: Operand) -> Expression {
    let arguments = || site.args().iter().map(|&argument| operand(argument));
    if let ([left, right, addend], true) = (site.args(), site.is_intrinsic("fmuladd")) {
        let product = operand(*left).infix("*", Precedence::Product, operand(*right));
        return operand(*addend).infix("+", Precedence::Sum, product);
    }
    // The readers of three-address code and Bril make calls of what those languages have built in.
    let built_in =
        site.name().and_then(|name| name.strip_prefix("tac.").or(name.strip_prefix("bril.")));
    match built_in.or(site.intrinsic()).map(without_types) {
        Some("value") if built_in.is_some() => Expression::keyword("..."),
        Some("choice") if built_in.is_some() => Expression::keyword("?"),
        Some("print") => Expression::keyword("print ").listing(arguments()),
        Some(name) => Expression::keyword(name).called(arguments()),
        None => operand(site.callee()).called(arguments()),
    }
}

/// `smax` for `smax.i32`, and `print` for `print.int.bool`.
fn without_types(name: &str) -> &str {
    let is_type = |part: &str| part.ends_with(|c: char| c.is_ascii_digit());
    let types = name
        .match_indices('.')
        .find(|&(dot, _)| name.starts_with("print.") || name[dot + 1..].split('.').all(is_type));
    types.map_or(name, |(dot, _)| &name[..dot])
}
