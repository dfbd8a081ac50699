//! What must be true for a peephole to apply. A condition is written in words, such as
//! `x is not negative`, so the same text is tested and shown.

use phiscope_ir::{BinaryOp, Function, Int, Op, Type, Value};

use super::build::Builder;
use super::{Bindings, Operator, Pattern, Variable};
use crate::values::facts::{Flaw, Probe};
use crate::values::matchers::Matchers;
use crate::values::{MAX_INT_BITS, Query, Range, as_logical_and, as_logical_or, implies_poison};

#[derive(Clone)]
pub struct SideCondition {
    pub test: Test,
    /// What fills each `_` of the test's words.
    pub subjects: Vec<Pattern>,
    /// Whether the law is wrong without it. If not, it only says when LLVM uses the law.
    pub is_needed: bool,
    text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    PowerOfTwo,
    NotNegative,
    NoCommonBits,
    NoOverflow {
        signed: bool,
    },
    Fits {
        signed: bool,
    },
    Narrower,
    SameWidth,
    GoodType,
    NotConstant,
    NotLogical,
    NeverUndef,
    PoisonOnlyIf,
    /// A comparison of constants.
    IsTrue,
}

/// Each test, with its words for when it holds and for when it does not.
const WORDS: &[(Test, &str, &str)] = &[
    (Test::PowerOfTwo, "_ is a power of two", "_ is not known to be a power of two"),
    (Test::NotNegative, "_ is not negative", "_ may be negative"),
    (Test::NoCommonBits, "_ and _ have no 1 bit in common", "_ and _ may have a 1 bit in common"),
    (Test::NoOverflow { signed: true }, "_ has no signed overflow", "_ may have signed overflow"),
    (
        Test::NoOverflow { signed: false },
        "_ has no unsigned overflow",
        "_ may have unsigned overflow",
    ),
    (
        Test::Fits { signed: true },
        "_ fits in the signed type of _",
        "_ may not fit in the signed type of _",
    ),
    (
        Test::Fits { signed: false },
        "_ fits in the unsigned type of _",
        "_ may not fit in the unsigned type of _",
    ),
    (Test::Narrower, "_ is narrower than _", "_ is not narrower than _"),
    (Test::SameWidth, "_ is as wide as _", "_ is not as wide as _"),
    (
        Test::GoodType,
        "the type of _ suits the processor as well as that of _",
        "the type of _ suits the processor less well than that of _",
    ),
    (Test::NotConstant, "_ is not a constant", "_ is a constant"),
    (Test::NotLogical, "_ is not `&&` or `||`", "_ is `&&` or `||`"),
    (Test::NeverUndef, "_ is never undef", "_ may be undef"),
    (Test::PoisonOnlyIf, "_ is poison only if _ is", "_ may be poison when _ is not"),
    (Test::IsTrue, "_", "_ is false"),
];

/// What stands for each `_` of `words` in `text`.
fn blanks<'t>(words: &str, text: &'t str) -> Option<Vec<&'t str>> {
    let parts: Vec<&str> = words.split('_').collect();
    let inner = text.strip_prefix(parts[0])?.strip_suffix(parts[parts.len() - 1])?;
    match parts[..] {
        [_, between, _] => inner.split_once(between).map(|(first, second)| vec![first, second]),
        _ => Some(vec![inner]),
    }
}

impl SideCondition {
    pub(super) fn parse(text: &str, is_needed: bool) -> Option<SideCondition> {
        let (test, blanks) =
            WORDS.iter().find_map(|&(test, words, _)| Some((test, blanks(words, text)?)))?;
        let subjects = blanks.into_iter().map(Pattern::parse).collect::<Option<_>>()?;
        Some(SideCondition { test, subjects, is_needed, text: text.into() })
    }

    /// Says that it holds, or that it does not. Backquotes mark code.
    pub fn words(&self, holds: bool) -> String {
        let row = WORDS.iter().find(|row| row.0 == self.test).expect("each test has words");
        let mut words = if holds { row.1 } else { row.2 }.to_owned();
        for blank in blanks(row.1, &self.text).unwrap_or_default() {
            let code = format!("`{}`", blank.replace('-', "−"));
            words = words.replacen('_', if blank == "result" { "the result" } else { &code }, 1);
        }
        words
    }

    pub(super) fn holds(&self, query: Query, bindings: &Bindings) -> bool {
        self.evaluate(query, bindings).unwrap_or(false)
    }

    fn evaluate(&self, query: Query, bindings: &Bindings) -> Option<bool> {
        let (func, facts) = (query.func, Probe::new(query));
        let (subjects, operator) = match (self.test, &self.subjects[0]) {
            (Test::NoOverflow { .. }, Pattern::Operation(operation)) => {
                (&operation.operands, Some(&operation.operator))
            }
            _ => (&self.subjects, None),
        };
        let mut builder = Builder::new(func, bindings);
        let usual = builder.shared_type(subjects);
        let usual = usual.or_else(|| Some(func.type_of(bindings.get(Variable::Result)?)))?;
        let mut value =
            |subject| builder.value(subject, builder.own_type(subject).unwrap_or(usual));
        let (first, last) = (value(&subjects[0])?, value(subjects.last()?)?);
        // Nothing is known of an instruction that does not exist yet.
        if !builder.plan.insts.is_empty() {
            return None;
        }
        let widths = func.width(first).zip(func.width(last));
        Some(match self.test {
            Test::NotConstant => !first.is_const(),
            Test::NotLogical => {
                as_logical_and(func, first).or(as_logical_or(func, first)).is_none()
            }
            Test::NeverUndef => facts.is_never(Flaw::Undef, first),
            Test::PoisonOnlyIf => implies_poison(func, first, last),
            Test::IsTrue => func.is_one(first),
            _ if widths?.0 > MAX_INT_BITS => false,
            Test::PowerOfTwo => facts.is_power_of_two(first, false),
            Test::NotNegative => facts.bits(first).is_non_negative(),
            Test::NoCommonBits => {
                (&facts.bits(last).zeros | &facts.bits(first).zeros).is_all_ones()
            }
            Test::NoOverflow { signed } => {
                let &Operator::Inst(Op::Binary(op)) = operator? else { return None };
                never_overflows(query, op, signed, [first, last])
            }
            Test::Fits { signed: true } => widths?.0 - facts.sign_bits(first) < widths?.1,
            Test::Fits { signed: false } => {
                widths?.0 - facts.bits(first).leading_zeros() <= widths?.1
            }
            Test::Narrower => widths?.0 < widths?.1,
            Test::SameWidth => widths?.0 == widths?.1,
            Test::GoodType => is_good_type_change(func, func.type_of(last), func.type_of(first)),
        })
    }
}

/// Whether LLVM is willing to compute in `to` what was computed in `from`. It does not leave a
/// width that the processor has for one that it lacks.
pub fn is_good_type_change(func: &Function, from: Type, to: Type) -> bool {
    let (Type::Int(from), Type::Int(to)) = (from, to) else { return false };
    let is_native = |bits| bits == 1 || func.context.data_layout.native_ints.contains(&bits);
    let is_common = |bits| matches!(bits, 8 | 16 | 32);
    is_native(to)
        || (to < from && is_common(to))
        || (!is_native(from) && !is_common(from) && to <= from)
}

/// Whether `op` could have the flag `nsw`, or else `nuw`.
pub fn never_overflows(query: Query, op: BinaryOp, signed: bool, [x, y]: [Value; 2]) -> bool {
    let facts = Probe::new(query);
    let Some(width) = query.func.width(x).filter(|&width| width <= MAX_INT_BITS) else {
        return false;
    };
    if op == BinaryOp::Shl {
        let spare = if signed { facts.sign_bits(x) - 1 } else { facts.bits(x).leading_zeros() };
        let amount = facts.bits(y).max(false).to_u64().unwrap_or(u64::MAX);
        return amount.min(u64::from(width) - 1) <= spare.into();
    }
    if signed {
        let enough = match op {
            BinaryOp::Mul => facts.sign_bits(x) + facts.sign_bits(y) > width + 1,
            _ => facts.sign_bits(x) > 1 && facts.sign_bits(y) > 1,
        };
        if enough {
            return true;
        }
    }
    // The extremes are at the corners, and twice the width holds each of them exactly.
    let extend = |int: &Int| if signed { int.sext(2 * width + 1) } else { int.zext(2 * width + 1) };
    let [xs, ys] = [x, y].map(|value| {
        let range = Range::from_known_bits(&facts.bits(value), signed)
            .intersect_as(&facts.range(value, signed), signed);
        [extend(&range.min(signed)), extend(&range.max(signed))]
    });
    xs.iter().all(|x| {
        ys.iter().all(|y| {
            let exact = match op {
                BinaryOp::Add => x + y,
                BinaryOp::Sub => x - y,
                BinaryOp::Mul => x * y,
                _ => return false,
            };
            extend(&exact.zext(width)) == exact
        })
    })
}
