//! Finds an existing value or a constant that may stand for an instruction, as LLVM's
//! `InstructionSimplify` does. It never makes a new instruction: `x + x` stays as it is.
//!
//! Each file lists the laws of one family, and [`law`] says how they are written. The first law
//! that gives a value wins, so the rows are in the order in which LLVM tries them.

mod addresses;
mod aggregates;
mod arithmetic;
mod binary;
mod calls;
mod casts;
mod compare;
mod division;
mod float_calls;
mod float_compare;
mod floats;
pub mod law;
mod logic;
mod logic_of_tests;
mod phi;
mod select;
mod shifts;
mod shuffles;
mod substitute;
mod vector_calls;

use phiscope_ir::{ConstKind, Context, Function, Inst, InstData, Int, Op, TailKind, Type, Value};

use self::law::opcodes::{BINARY, EVERY, FCMP, GEP, ICMP, INTRINSIC, LOAD, PHI};
use self::law::{Law, Row, Variable, law, laws_for, procedure};
use super::facts::{Flaw, Probe};
use super::fold::load;
use super::intrinsic::passes_poison_on;
use super::matchers::{Comparison, Matchers};
use super::{Query, fold_constant};

/// How many questions deep one may ask "would *that* simplify?".
const MAX_RECURSION: u32 = 3;

const ROWS: &[&[Row]] = &[
    GENERAL,
    arithmetic::LAWS,
    division::LAWS,
    shifts::LAWS,
    logic::LAWS,
    logic_of_tests::LAWS,
    binary::LAWS,
    floats::LAWS,
    float_compare::LAWS,
    compare::LAWS,
    compare::casts::LAWS,
    compare::operands::LAWS,
    compare::CONTEXT_LAWS,
    compare::pointers::LAWS,
    compare::LAST_LAWS,
    casts::LAWS,
    select::LAWS,
    phi::LAWS,
    addresses::LAWS,
    aggregates::LAWS,
    shuffles::LAWS,
    calls::LAWS,
    float_calls::LAWS,
    vector_calls::LAWS,
];

const GENERAL: &[Row] = &[
    // `Simplifier::simplified` counts on this being first.
    procedure(
        "constant-operands",
        EVERY & !PHI,
        "it depends only on constants",
        |simplifier, data| fold_constant(simplifier.query.func, data),
    ),
    procedure(
        "poison-operand",
        BINARY | ICMP | FCMP | GEP | INTRINSIC,
        "one of its operands is poison",
        poison_operand,
    ),
    procedure("constant-memory", LOAD, "it reads memory that never changes", |simplifier, data| {
        let Op::Load(access) = data.op else { return None };
        (!access.volatile).then(|| load(simplifier.query.func, data.operands[0], data.ty))?
    }),
    law("freeze-defined", "freeze(x) = x").when("x is never undef or poison", |found| {
        found.facts().is_never(Flaw::Either, found[Variable::X])
    }),
];

fn poison_operand(simplifier: Simplifier, data: &InstData) -> Option<Value> {
    let passes_it_on = || data.op.call().is_none() || passes_poison_on(simplifier.query.func, data);
    let has_poison = data.operands.iter().any(|&operand| simplifier.is_poison(operand));
    (has_poison && passes_it_on()).then(|| simplifier.context().poison(data.ty))
}

/// A value that may replace an instruction, and the law that says so.
#[derive(Clone, Copy)]
pub struct Simplified {
    pub value: Value,
    pub law: &'static Law,
}

/// An existing value or a constant that may replace `inst`, but never `inst` itself.
/// The instruction may still have to stay for its side effects.
pub fn simplify(query: Query, inst: Inst) -> Option<Simplified> {
    let data = &query.func[inst];
    let simplifier = Simplifier::new(query.at(query.at.unwrap_or(inst)));
    let mut simpler = Simplifier { subject: Some(inst), ..simplifier }.simplified(data)?;
    // Only unreachable code can define a value by itself, so any answer will do.
    if simpler.value == inst {
        simpler.value = query.func.context.poison(data.ty);
    }
    Some(simpler)
}

/// The same for an instruction that is not in the function, such as a copy with other operands.
pub fn simplify_data(query: Query, data: &InstData) -> Option<Value> {
    Simplifier::new(query).value_of(data)
}

#[derive(Clone, Copy)]
struct Simplifier<'a> {
    query: Query<'a>,
    /// The instruction first asked about, if it is in the function.
    subject: Option<Inst>,
    budget: u32,
    /// Off while one operand is considered twice: the two choices for an undef might disagree.
    may_choose_undef: bool,
}

impl Matchers for Simplifier<'_> {
    fn func(&self) -> &Function {
        self.query.func
    }
}

impl<'a> Simplifier<'a> {
    fn new(query: Query<'a>) -> Simplifier<'a> {
        Simplifier { query, subject: None, budget: MAX_RECURSION, may_choose_undef: true }
    }

    fn simplified(self, data: &InstData) -> Option<Simplified> {
        // The `ret` after a `musttail` call must go on returning it.
        let must_stay = data
            .op
            .call()
            .is_some_and(|call| self.context()[call].tail == Some(TailKind::MustTail));
        if data.ty == Type::Void || must_stay || self.has_forbidden_undef(data) {
            return None;
        }
        let mut laws = laws_for(self.query.func, data);
        let try_on = |law: &'static Law, data: &InstData| {
            // Text may declare an intrinsic with any type.
            let value = law.apply(self, data).filter(|&value| self.type_of(value) == data.ty)?;
            Some(Simplified { value, law })
        };
        if let Some(folded) = try_on(laws.next()?, data) {
            return Some(folded);
        }
        match (data.op, &data.operands[..]) {
            // With the constant on the right, a law need be written only once.
            (op, &[x, y])
                if x.is_const()
                    && !matches!(self.context().const_kind(x), Some(ConstKind::Expr { .. }) if y.is_const())
                    && let Some(op) = exchanged(op) =>
            {
                let data = InstData::new(op, data.ty, [y, x]).with_flags(data.flags);
                laws_for(self.query.func, &data).skip(1).find_map(|law| try_on(law, &data))
            }
            _ => laws.find_map(|law| try_on(law, data)),
        }
    }

    fn value_of(self, data: &InstData) -> Option<Value> {
        Some(self.simplified(data)?.value)
    }

    /// The binary operation or comparison `x op y`.
    fn pair(self, op: Op, x: Value, y: Value) -> InstData {
        let ty = match op {
            Op::Binary(_) => self.type_of(x),
            _ => self.context().shaped_like(self.type_of(x), Type::BOOL),
        };
        InstData::new(op, ty, [x, y])
    }

    /// What `x op y` simplifies to.
    fn combine(self, op: Op, x: Value, y: Value) -> Option<Value> {
        self.value_of(&self.pair(op, x, y))
    }

    fn has_forbidden_undef(self, data: &InstData) -> bool {
        let is_forbidden = |&operand: &Value| {
            self.context().is_undef_or_poison(operand) && !self.is_undef(operand)
        };
        !self.may_choose_undef
            && matches!(data.op, Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_))
            && data.operands.iter().any(is_forbidden)
    }

    /// For asking about an instruction that does not exist, while the budget lasts.
    fn nested(self) -> Option<Simplifier<'a>> {
        Some(Simplifier { budget: self.budget.checked_sub(1)?, ..self })
    }

    fn without_undef(self) -> Simplifier<'a> {
        Simplifier { may_choose_undef: false, ..self }
    }

    /// Whether `value` is poison, or an undef whose value we are free to choose.
    fn is_undef(self, value: Value) -> bool {
        let is_undef = |value| self.context().is_undef_or_poison(value);
        let has_undef_lanes = || {
            matches!(self.context().const_kind(value), Some(ConstKind::Aggregate(_)))
                && self.each_lane(value, &is_undef)
        };
        self.is_poison(value) || self.may_choose_undef && (is_undef(value) || has_undef_lanes())
    }

    fn facts(self) -> Probe<'a> {
        Probe::new(self.query)
    }

    /// What the branch into this block says about `asked`.
    fn settled_on_entry(self, asked: Comparison) -> Option<bool> {
        let (condition, outcome) = self.facts().entry_condition()?;
        self.facts().implied_comparison(condition, outcome, asked)
    }

    fn context(self) -> &'a Context {
        &self.query.func.context
    }

    fn type_of(self, value: Value) -> Type {
        self.query.func.type_of(value)
    }

    fn zero(self, like: Value) -> Value {
        self.context().zero(self.type_of(like))
    }

    /// `outcome` as the result of comparing values such as `operand`.
    fn truth(self, operand: Value, outcome: bool) -> Value {
        let ty = self.context().shaped_like(self.type_of(operand), Type::BOOL);
        self.context().int_or_splat(ty, Int::new(1, outcome.into()))
    }
}

/// The operation that means the same with its two operands exchanged.
fn exchanged(op: Op) -> Option<Op> {
    match op {
        Op::Binary(binary) if binary.is_commutative() => Some(op),
        Op::ICmp(predicate) => Some(Op::ICmp(predicate.swapped())),
        Op::FCmp(predicate) => Some(Op::FCmp(predicate.swapped())),
        _ => None,
    }
}
