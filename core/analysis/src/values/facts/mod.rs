//! Facts about a value, found by looking a few instructions up its operands.
//! LLVM calls this `ValueTracking`.

mod assumptions;
mod bits;
mod bounds;
mod branches;
mod call_bits;
mod differ;
mod float_calls;
mod floats;
mod implication;
mod lanes;
mod non_zero;
mod poison;
mod powers;
mod promises;
mod signs;
mod zero_tests;

use phiscope_ir::{Function, Inst, InstData, Value};

use super::matchers::Matchers;
use super::{FloatClasses, KnownBits, Query, Range};

pub(super) use floats::ruled_out_by;
pub(super) use implication::predicate_implies;
pub(super) use poison::{Flaw, can_create, has_call_promises};
pub(super) use promises::vscale_range;

/// How many instructions up we look. This also ends the cycles of unreachable code.
const MAX_DEPTH: u32 = 6;

/// The bits of an integer or pointer that are the same in every run.
pub fn known_bits(query: Query, value: Value) -> Option<KnownBits> {
    let ty = query.func.type_of(value);
    (ty.is_int() || ty.is_ptr()).then(|| Probe::about(query, value).bits(value))
}

/// How many of the top bits are sure to equal the sign bit, itself included.
pub fn sign_bits(query: Query, value: Value) -> u32 {
    query.func.width(value).map_or(1, |_| Probe::about(query, value).sign_bits(value))
}

/// Whether an integer is never zero, or a pointer never null.
pub fn is_known_non_zero(query: Query, value: Value) -> bool {
    Probe::about(query, value).is_non_zero(value)
}

/// The values that an integer can have. Where there is a choice, the range does not wrap under
/// the reading that `signed` names.
pub fn range(query: Query, value: Value, signed: bool) -> Option<Range> {
    query.func.type_of(value).is_int().then(|| Probe::new(query).range(value, signed))
}

/// The classes that a float can be in.
pub fn float_classes(query: Query, value: Value) -> Option<FloatClasses> {
    query.func.lane_type(value).is_float().then(|| Probe::about(query, value).classes(value))
}

pub fn is_never_poison(query: Query, value: Value) -> bool {
    Probe::new(query).is_never(Flaw::Poison, value)
}

pub fn is_never_undef(query: Query, value: Value) -> bool {
    Probe::new(query).is_never(Flaw::Undef, value)
}

pub fn is_never_undef_or_poison(query: Query, value: Value) -> bool {
    Probe::new(query).is_never(Flaw::Either, value)
}

/// Whether `value` is poison whenever `assumed_poison` is.
pub fn implies_poison(func: &Function, assumed_poison: Value, value: Value) -> bool {
    poison::implies_poison(func, assumed_poison, value, 0)
}

/// What `asked` must be, unless it is poison, given that `known` is `known_is_true`.
pub fn implied(func: &Function, known: Value, known_is_true: bool, asked: Value) -> Option<bool> {
    Probe::new(Query::new(func)).implied(known, known_is_true, asked)
}

/// A question that is some way up the operands of the value first asked about.
#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    query: Query<'a>,
    depth: u32,
    /// A bit for each lane of a vector that the question is about.
    lanes: u64,
    /// Whether the answer only decides a constant, so that two uses of an undef may be made equal.
    may_choose_undef: bool,
}

impl Matchers for Probe<'_> {
    fn func(&self) -> &Function {
        self.query.func
    }
}

impl<'a> Probe<'a> {
    pub fn new(query: Query<'a>) -> Probe<'a> {
        Probe { query, depth: 0, lanes: lanes::ALL, may_choose_undef: false }
    }

    /// A question with no place of its own is asked where the value is defined.
    fn about(query: Query<'a>, value: Value) -> Probe<'a> {
        Probe::new(Query { at: query.place().or(value.as_inst()), ..query })
    }

    pub fn choosing_undef(self, may_choose_undef: bool) -> Probe<'a> {
        Probe { may_choose_undef, ..self }
    }

    /// Whether `x` and `y` are sure to be one and the same number.
    fn are_same(self, x: Value, y: Value) -> bool {
        x == y && (self.may_choose_undef || self.is_never(Flaw::Undef, x))
    }

    fn at(self, inst: Inst) -> Probe<'a> {
        Probe { query: self.query.at(inst), ..self }
    }

    fn deeper(self) -> Option<Probe<'a>> {
        (self.depth < MAX_DEPTH).then_some(Probe { depth: self.depth + 1, ..self })
    }

    /// Has at most one level left, for where the search fans out.
    fn shallow(self) -> Probe<'a> {
        Probe { depth: self.depth.max(MAX_DEPTH - 1), ..self }
    }

    /// The definition of `value` and a probe for its operands, unless we are too deep.
    fn enter(self, value: Value) -> Option<(&'a InstData, Probe<'a>)> {
        Some((self.query.func.definition(value)?, self.deeper()?))
    }

    /// Each value other than itself that `phi` can take, with a probe at the end of its edge.
    fn incoming(self, phi: Value) -> impl Iterator<Item = (Value, Probe<'a>)> {
        let func = self.query.func;
        let entries = func.definition(phi).into_iter().flat_map(InstData::entries);
        entries.filter(move |&(value, _)| value != phi).map(move |(value, pred)| {
            let at = func.has_block(pred).then(|| func.terminator(pred));
            (value, Probe { query: Query { at, ..self.query }, ..self })
        })
    }

    fn width_of(self, value: Value) -> u32 {
        self.width(value).expect("only integers and pointers are probed for bits")
    }
}
