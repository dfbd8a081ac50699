//! What is known of one value at one place, and how such knowledge combines.

use phiscope_ir::{Function, InstData, IntPredicate, Op, Type, Value};

use crate::values::{Range, fold_constant};

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// Control never gets here, so anything may be claimed.
    Never,
    Undef,
    /// It is this constant, which is not a plain integer.
    Is(Value),
    IsNot(Value),
    /// An integer in a range that is neither empty nor full.
    In {
        range: Range,
        or_undef: bool,
    },
    Unknown,
}

impl Fact {
    pub(super) fn of_constant(func: &Function, constant: Value) -> Fact {
        match func.context.as_int(constant) {
            Some(int) => Fact::within(Range::single(int)),
            None if func.context.is_undef_or_poison(constant) => Fact::Undef,
            None => Fact::Is(constant),
        }
    }

    pub(super) fn other_than(func: &Function, constant: Value) -> Fact {
        match func.context.as_int(constant) {
            Some(int) => Fact::within(Range::single(int).inverse()),
            None if func.context.is_undef_or_poison(constant) => Fact::Unknown,
            None => Fact::IsNot(constant),
        }
    }

    pub(super) fn within(range: Range) -> Fact {
        Fact::within_or_undef(range, false)
    }

    fn within_or_undef(range: Range, or_undef: bool) -> Fact {
        match () {
            _ if range.is_full() => Fact::Unknown,
            _ if range.is_empty() && or_undef => Fact::Undef,
            _ if range.is_empty() => Fact::Never,
            _ => Fact::In { range, or_undef },
        }
    }

    /// The values to compute with. Each use of undef may differ, so it allows them all.
    pub fn range(&self, bits: u32) -> Range {
        match self {
            Fact::Never => Range::empty(bits),
            Fact::In { range, or_undef } if !or_undef || range.as_single().is_some() => {
                range.clone()
            }
            _ => Range::full(bits),
        }
    }

    pub fn constant(&self, func: &Function) -> Option<Value> {
        match self {
            Fact::Is(constant) => Some(*constant),
            Fact::In { range, .. } => Some(func.context.int(range.as_single()?.clone())),
            _ => None,
        }
    }

    pub(super) fn is_single(&self) -> bool {
        matches!(self, Fact::Is(_))
            || matches!(self, Fact::In { range, .. } if range.as_single().is_some())
    }

    /// What holds where two paths meet.
    pub(super) fn or(self, other: Fact) -> Fact {
        use Fact::*;
        match (self, other) {
            (Never, fact) | (fact, Never) => fact,
            (Undef, Is(constant)) | (Is(constant), Undef) => Is(constant),
            (Undef, In { range, .. }) | (In { range, .. }, Undef) => In { range, or_undef: true },
            (In { range: a, or_undef: x }, In { range: b, or_undef: y }) => {
                Fact::within_or_undef(a.union(&b), x || y)
            }
            (a, b) if a == b => a,
            _ => Unknown,
        }
    }

    /// What holds when both do.
    pub(super) fn and(self, other: Fact) -> Fact {
        use Fact::*;
        match (self, other) {
            (Never, _) | (_, Never) => Never,
            (Unknown, fact) | (fact, Unknown) => fact,
            (fact, _) if fact.is_single() => fact,
            (_, fact) if fact.is_single() => fact,
            (In { range: a, or_undef: x }, In { range: b, or_undef: y }) => {
                Fact::within_or_undef(a.intersect(&b), x || y)
            }
            (fact, _) => fact,
        }
    }

    /// The outcome of `comparison`, an `icmp` or `fcmp`, between the value and `constant`.
    pub fn decides(&self, func: &Function, comparison: Op, constant: Value) -> Option<bool> {
        let context = &func.context;
        let fold = |op, left| {
            let is_scalar = !context.is_vector(func.type_of(constant));
            let data = is_scalar.then(|| InstData::new(op, Type::BOOL, [left, constant]))?;
            context.as_bool(fold_constant(func, &data)?)
        };
        match (self, comparison) {
            (&Fact::Is(value), _) => fold(comparison, value),
            (Fact::In { range, .. }, Op::ICmp(predicate)) => {
                range.decides(predicate, &Range::single(context.as_int(constant)?))
            }
            (&Fact::IsNot(value), Op::ICmp(predicate)) if predicate.is_equality() => {
                fold(Op::ICmp(IntPredicate::Eq), value)?.then_some(predicate == IntPredicate::Ne)
            }
            _ => None,
        }
    }
}
