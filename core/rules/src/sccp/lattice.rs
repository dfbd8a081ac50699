//! What the solver can know about one value (LLVM's `ValueLatticeElement`).
//!
//! ```text
//!              ⊤                 no value has arrived yet
//!            undef
//!      … -1    0    1 …          a constant
//!       [-1, 0]  [0, 1] …        ever wider ranges, or "not null" for a pointer
//!              ⊥                 it may be anything
//! ```
//!
//! As in the textbook, a value starts at ⊤ and only moves down. LLVM calls ⊤ "unknown" and ⊥
//! "overdefined". Every fact holds *unless the value is poison*.

use phiscope_analysis::values::Range;
use phiscope_explain::simple::shown_value;
use phiscope_ir::{Const, ConstKind, Function, Int, Type, Value};

use crate::Sentence;

/// Ranges of wider integers are not computed with, because one product could take minutes.
const MAX_BITS: u32 = 1024;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Lattice {
    #[default]
    Top,
    Undef,
    /// A constant that is not a plain integer.
    Constant {
        value: Value,
        or_undef: bool,
    },
    /// Anything but this constant, which is usually null.
    Not(Value),
    /// An integer, or each lane of a vector. A constant integer is a range of one value.
    Range {
        range: Range,
        or_undef: bool,
        /// How often the range has grown. Widening sets a limit to this.
        growths: u32,
    },
    Bottom,
}

/// The width of `ty` or of its lanes, if ranges are kept for it.
pub(super) fn range_bits(func: &Function, ty: Type) -> Option<u32> {
    func.context.scalar_type(ty).int_bits().filter(|&bits| bits <= MAX_BITS)
}

impl Lattice {
    pub(super) fn of_constant(func: &Function, value: Value) -> Lattice {
        match func.context.const_kind(value) {
            Some(ConstKind::Int(int)) if int.bits() <= MAX_BITS => {
                Lattice::of_range(Range::single(int))
            }
            Some(ConstKind::Undef | ConstKind::Poison) => Lattice::Undef,
            _ => Lattice::Constant { value, or_undef: false },
        }
    }

    pub(super) fn of_range(range: Range) -> Lattice {
        match () {
            _ if range.is_empty() => Lattice::Top,
            _ if range.is_full() => Lattice::Bottom,
            _ => Lattice::Range { range, or_undef: false, growths: 0 },
        }
    }

    /// Whether it may still become any constant, so that its users should wait.
    pub fn is_undecided(&self) -> bool {
        matches!(self, Lattice::Top | Lattice::Undef)
    }

    pub fn may_be_undef(&self) -> bool {
        use Lattice::*;
        matches!(self, Undef | Constant { or_undef: true, .. } | Range { or_undef: true, .. })
    }

    pub(super) fn is_not_null(&self, func: &Function) -> bool {
        matches!(self, Lattice::Not(value) if func.context.is_zero(*value))
    }

    pub(super) fn growths(&self) -> Option<u32> {
        let Lattice::Range { growths, .. } = self else { return None };
        Some(*growths)
    }

    pub fn as_int(&self) -> Option<&Int> {
        self.as_range()?.as_single()
    }

    pub fn as_range(&self) -> Option<&Range> {
        let Lattice::Range { range, .. } = self else { return None };
        Some(range)
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Lattice::Constant { .. }) || self.as_int().is_some()
    }

    pub fn as_constant(&self, func: &Function, ty: Type) -> Option<Value> {
        match self {
            Lattice::Constant { value, .. } => Some(*value),
            _ => Some(func.context.int_or_splat(ty, self.as_int()?.clone())),
        }
    }

    /// The numbers to compute with. Each use of undef may see a different number, so undef allows
    /// them all, unless the value is going to be replaced by a constant.
    pub(super) fn numbers(&self, func: &Function, bits: u32) -> Range {
        match self {
            Lattice::Range { range, or_undef, .. } if !or_undef || range.as_single().is_some() => {
                range.clone()
            }
            Lattice::Constant { value, .. } => lanes(func, *value).unwrap_or(Range::full(bits)),
            _ => Range::full(bits),
        }
    }

    /// Moves down to the meet with `other`, and says whether that is a change.
    pub(super) fn meet(&mut self, func: &Function, other: &Lattice) -> bool {
        let met = self.met_with(func, other);
        met.map(|lower| *self = lower).is_some()
    }

    /// `None` if the meet is `self`.
    fn met_with(&self, func: &Function, other: &Lattice) -> Option<Lattice> {
        let mut met = match (self, other) {
            (Lattice::Bottom, _) | (_, Lattice::Top) => return None,
            (Lattice::Top, _) => return Some(other.clone()),
            (Lattice::Not(_), _) if self == other => return None,
            (Lattice::Not(_), _) | (_, Lattice::Not(_) | Lattice::Bottom) => Lattice::Bottom,
            (Lattice::Undef, Lattice::Range { range, .. }) => Lattice::of_range(range.clone()),
            (Lattice::Undef, known) | (known, Lattice::Undef) => known.clone(),
            (Lattice::Constant { value, .. }, Lattice::Constant { value: second, .. })
                if value == second =>
            {
                self.clone()
            }
            _ => self.joined_range(func, other).unwrap_or(Lattice::Bottom),
        };
        if let Lattice::Constant { or_undef, .. } | Lattice::Range { or_undef, .. } = &mut met {
            *or_undef = self.may_be_undef() || other.may_be_undef();
        }
        (met != *self).then_some(met)
    }

    fn joined_range(&self, func: &Function, other: &Lattice) -> Option<Lattice> {
        let [ours, theirs] = [self, other].map(|lattice| match lattice {
            Lattice::Constant { value, .. } => lanes(func, *value),
            _ => lattice.as_range().cloned(),
        });
        let (ours, theirs) = (ours?, theirs?);
        let range = Some(ours.union(&theirs)).filter(|range| !range.is_full())?;
        let growths = match self {
            Lattice::Range { growths, .. } => growths + u32::from(range != ours),
            _ => 0,
        };
        Some(Lattice::Range { range, or_undef: false, growths })
    }

    /// As the walkthrough writes it beside a row.
    pub fn spell(&self, func: &Function) -> String {
        let number = |int: Int| shown_value(func, func.context.int(int));
        let interval =
            |range: &Range| format!("[{}, {}]", number(range.min(true)), number(range.max(true)));
        match self {
            Lattice::Top => "⊤".into(),
            Lattice::Undef => "undef".into(),
            Lattice::Constant { value, .. } => shown_value(func, *value),
            Lattice::Not(value) => format!("not {}", shown_value(func, *value)),
            Lattice::Range { range, or_undef, .. } => {
                let numbers = match (range.as_single(), range.inverse().as_single()) {
                    (Some(only), _) => return number(only.clone()),
                    (_, Some(missing)) => format!("not {}", number(missing.clone())),
                    _ if range.wraps(true) => format!("outside {}", interval(&range.inverse())),
                    _ => interval(range),
                };
                if *or_undef { numbers + " or undef" } else { numbers }
            }
            Lattice::Bottom => "⊥".into(),
        }
    }

    /// What the solution says about `value`, as a clause.
    pub fn clause(&self, func: &Function, value: Value) -> Sentence {
        let template = match self {
            Lattice::Top => "{value} never gets a value",
            Lattice::Undef => "{value} is undef",
            Lattice::Bottom => "nothing is known about {value}",
            Lattice::Range { range, .. } if !self.is_constant() && !range.wraps(true) => {
                "{value} is in {spelled}"
            }
            _ => "{value} is {spelled}",
        };
        say!(template, value, spelled = crate::Mention::code(self.spell(func)))
    }
}

/// The range of the lanes, if `constant` is a vector of integers.
fn lanes(func: &Function, constant: Value) -> Option<Range> {
    let bits = range_bits(func, func.type_of(constant))?;
    let of_lane = |&lane: &Const| match &func.context[lane].kind {
        ConstKind::Int(int) => Some(Range::single(int)),
        ConstKind::Poison => Some(Range::empty(bits)),
        _ => None,
    };
    let union = |all: Range, lane| Some(all.union(&of_lane(lane)?));
    let range = match func.context.const_kind(constant)? {
        ConstKind::Zero => Some(Range::single(&Int::zero(bits))),
        ConstKind::Splat(lane) => of_lane(lane),
        ConstKind::Aggregate(lanes) => lanes.iter().try_fold(Range::empty(bits), union),
        _ => None,
    };
    range.filter(|range| !range.is_empty())
}
