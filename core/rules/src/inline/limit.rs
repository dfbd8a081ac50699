//! The limit that a call's cost must stay below. LLVM calls it the threshold.

use phiscope_analysis::is_optimised_for_size;
use phiscope_ir::{Function, Inst, Op};

use crate::{Knob, Options, Sentence};

pub(super) static THRESHOLD: Knob =
    Knob::limit("inline-threshold", 225, "A call is inlined if it costs less than this");

/// A call is rare if it runs in fewer than this share of the caller's runs.
const RARE: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitKind {
    Usual,
    /// The callee is marked `inlinehint`.
    Hinted,
    /// The caller is marked `optsize`.
    Small,
    /// The caller is marked `minsize`.
    Smallest,
    Rare,
    /// `unreachable` follows the call, so it is probably part of reporting an error.
    DeadEnd,
}

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub kind: LimitKind,
    pub base: u32,
    /// For a callee that does not branch, with these arguments.
    pub straight_bonus: u32,
    /// For a callee that computes mostly with vectors.
    pub vector_bonus: u32,
}

impl Limit {
    /// With both bonuses, which the callee may yet turn out not to earn. `frequency` is how often
    /// the call runs in one run of `caller`.
    pub(super) fn at_most(
        (caller, call): (&Function, Inst),
        is_hinted: bool,
        frequency: f64,
        threshold: Threshold,
    ) -> Limit {
        let after = caller[call].blocks.first().copied().unwrap_or(caller.block_of(call));
        // A threshold that the user gives holds for small functions too.
        let at_most = |small: u32| if threshold.is_given { threshold.value } else { small };
        let (kind, base) = match () {
            () if caller[caller.terminator(after)].op == Op::Unreachable => (LimitKind::DeadEnd, 0),
            () if caller.has_attribute("minsize") => (LimitKind::Smallest, at_most(5)),
            () if frequency < RARE => (LimitKind::Rare, threshold.value.min(45)),
            () if is_hinted && threshold.value < 325 => (LimitKind::Hinted, 325),
            () if is_optimised_for_size(caller) => (LimitKind::Small, at_most(50)),
            () => (LimitKind::Usual, threshold.value),
        };
        let half = match kind {
            LimitKind::Smallest | LimitKind::Rare => 0,
            _ => base / 2,
        };
        let vector_bonus = if half == 0 { 0 } else { base.saturating_add(half) };
        Limit { kind, base, straight_bonus: half, vector_bonus }
    }

    pub fn total(self) -> u64 {
        u64::from(self.base) + u64::from(self.straight_bonus) + u64::from(self.vector_bonus)
    }

    /// Why the limit is not the threshold itself.
    pub fn reason(self) -> Option<Sentence> {
        Some(say!(match self.kind {
            LimitKind::DeadEnd => "`unreachable` follows the call",
            LimitKind::Rare => "the call is expected to run rarely",
            LimitKind::Small | LimitKind::Smallest => "this function is optimised for size",
            LimitKind::Hinted => "the callee is marked `inlinehint`",
            LimitKind::Usual if self.vector_bonus > 0 => "the callee computes with vectors",
            LimitKind::Usual if self.straight_bonus > 0 => "the copy has no branch",
            LimitKind::Usual => return None,
        }))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Threshold {
    value: u32,
    is_given: bool,
}

impl Threshold {
    /// For a call through a pointer inside the callee, which this call's arguments make direct.
    pub const OF_INDIRECT_CALL: Threshold = Threshold { value: 100, is_given: false };

    pub fn of(options: &Options) -> Threshold {
        let value = options.get(&THRESHOLD);
        Threshold { value, is_given: value != THRESHOLD.default }
    }
}
