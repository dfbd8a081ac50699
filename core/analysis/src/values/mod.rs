//! What can be known about a value without running the program.
//!
//! | Question | Ask | LLVM's counterpart |
//! |---|---|---|
//! | What does it compute from constants? | [`fold_constant`] | `ConstantFolding` |
//! | Is it a value that we already have, and by which [`law`]? | [`simplify`] | `InstructionSimplify` |
//! | Which bits or values can it have? | [`known_bits`], [`range`] | `ValueTracking` |
//! | Can a float be NaN, infinite, zero or negative? | [`float_classes()`] | `computeKnownFPClass` |
//! | Does one condition settle another? | [`implied`] | `isImpliedCondition` |
//! | What do the branches on the way here say about it? | [`EdgeFacts`] | `LazyValueInfo` |
//!
//! Every fact about a value holds *unless the value is poison*, and every replacement may be
//! more defined than what it replaces. Nothing here adds or changes an instruction.

mod constrained;
mod denormals;
mod edges;
mod facts;
mod float_classes;
mod fold;
mod intrinsic;
mod known_bits;
mod matchers;
mod offsets;
mod range;
mod simplify;

use phiscope_ir::{DominatorTree, Function, Inst};

pub(crate) use constrained::may_lose_exceptions;
pub use edges::{EdgeFacts, Fact};
pub use facts::{
    float_classes, implied, implies_poison, is_known_non_zero, is_never_poison, is_never_undef,
    is_never_undef_or_poison, known_bits, range, sign_bits,
};
pub use float_classes::FloatClasses;
pub use fold::fold_constant;
pub use known_bits::KnownBits;
pub use matchers::{as_logical_and, as_logical_or, as_not};
pub use range::Range;
pub use simplify::{Simplified, law, simplify, simplify_data};

/// Integers with more bits than this are not computed with: one product could take minutes.
const MAX_INT_BITS: u32 = 4096;

/// Where a question is asked.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub func: &'a Function,
    /// The answer need only hold here, so it may use the assumptions and branches above.
    pub at: Option<Inst>,
    pub dominators: Option<&'a DominatorTree>,
    /// Whether known bits may come from the branches above. This needs the dominators.
    pub uses_branches: bool,
}

impl<'a> Query<'a> {
    pub fn new(func: &'a Function) -> Query<'a> {
        Query { func, at: None, dominators: None, uses_branches: false }
    }

    pub fn at(self, inst: Inst) -> Query<'a> {
        Query { at: Some(inst), ..self }
    }

    pub fn with_dominators(self, tree: &'a DominatorTree) -> Query<'a> {
        Query { dominators: Some(tree), ..self }
    }

    /// The place of the question, unless that instruction has been removed.
    fn place(self) -> Option<Inst> {
        self.at.filter(|&inst| self.func.has_inst(inst))
    }
}
