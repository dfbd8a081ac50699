//! Finds an existing value or a constant that may stand for an instruction, as LLVM's
//! `InstructionSimplify` does. It never makes a new instruction: `x + x` stays as it is.
//!
//! Each file lists the identities of one family. In their comments `~x` is `x ^ -1`, `c` is a
//! constant, and `&&` and `||` are the forms of `select` that stop early.

mod addresses;
mod aggregates;
mod arithmetic;
mod binary;
mod calls;
mod casts;
mod compare;
mod division;
mod floats;
mod logic;
mod phi;
mod select;
mod shifts;
mod substitute;

use phiscope_ir::{Context, Function, Inst, InstData, Int, Op, Type, Value};

use super::facts::{Flaw, Probe};
use super::fold::load;
use super::matchers::{Comparison, Matchers};
use super::{Query, fold_constant};

/// How many questions deep one may ask "would *that* simplify?".
const BUDGET: u32 = 3;

/// An existing value or a constant that may replace `inst`, but never `inst` itself.
/// The instruction may still have to stay for its side effects.
pub fn simplify(query: Query, inst: Inst) -> Option<Value> {
    let data = &query.func[inst];
    let simplifier = Simplifier::new(query.at(query.at.unwrap_or(inst)));
    let simpler = match data.op {
        Op::Phi => simplifier.phi(Some(inst), data),
        _ => simplifier.instruction(data),
    }?;
    // Only unreachable code can define a value by itself, so any answer will do.
    Some(if simpler == inst { query.func.context.poison(data.ty) } else { simpler })
}

/// The same for an instruction that is not in the function, such as a copy with other operands.
pub fn simplify_data(query: Query, data: &InstData) -> Option<Value> {
    Simplifier::new(query).instruction(data)
}

#[derive(Clone, Copy)]
struct Simplifier<'a> {
    query: Query<'a>,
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
        Simplifier { query, budget: BUDGET, may_choose_undef: true }
    }

    fn instruction(self, data: &InstData) -> Option<Value> {
        let (operands, flags, ty) = (&data.operands[..], data.flags, data.ty);
        if ty == Type::Void {
            return None;
        }
        match data.op {
            Op::Binary(op) => self.flagged(op, flags, operands[0], operands[1]),
            Op::ICmp(_) | Op::FCmp(_) => self.compare(data.op, flags, operands[0], operands[1]),
            Op::Cast(op) => self.converted(op, operands[0], ty),
            Op::Phi => self.phi(None, data),
            _ if let Some(constant) = fold_constant(self.query.func, data) => Some(constant),
            Op::Select => self.selected(operands[0], operands[1], operands[2]),
            Op::FNeg => self.float_negated(operands[0]),
            Op::Freeze => self.facts().is_never(Flaw::Either, operands[0]).then(|| operands[0]),
            Op::GetElementPtr { source } => self.address(source, ty, operands),
            Op::Load(access) if !access.volatile => load(self.query.func, operands[0], ty),
            Op::Call(_) => self.call(data),
            _ => self.aggregate(data),
        }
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
        self.is_poison(value) || self.may_choose_undef && self.context().is_undef_or_poison(value)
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

    /// The integer `value`, in the type of `like`.
    fn number(self, like: Value, value: i128) -> Value {
        let bits = self.width(like).expect("only an integer is replaced by a number");
        self.context().int_or_splat(self.type_of(like), Int::new(bits, value))
    }

    fn zero(self, like: Value) -> Value {
        self.context().zero(self.type_of(like))
    }

    fn poison(self, like: Value) -> Value {
        self.context().poison(self.type_of(like))
    }

    /// `outcome` as the result of comparing values such as `operand`.
    fn truth(self, operand: Value, outcome: bool) -> Value {
        let ty = self.context().shaped_like(self.type_of(operand), Type::BOOL);
        self.context().int_or_splat(ty, Int::new(1, outcome.into()))
    }
}
