//! What LLVM's instructions mean, as terms. It follows the language reference, and shares nothing
//! with the rules or their analyses.

mod arrival;
mod callees;
mod constants;
mod course;
mod effects;
mod evident;
mod floats;
mod integers;
mod intrinsics;
mod loops;
mod memory;
mod operations;
mod pointers;
mod promises;
mod run;
mod subject;
mod transfers;
mod value;
mod vectors;
mod world;

pub use arrival::{Arrival, CONDITIONS};
pub use callees::{ModuleFacts, can_inline, can_look_into};
pub use course::{Approach, Course, Way};
pub use effects::Effect;
pub use evident::is_evident;
pub use intrinsics::intrinsic_name;
pub use loops::{Loop, Loops, Progress, Recurrence, has_loop, must_progress};
pub use memory::Memory;
pub use operations::only_computes;
pub use pointers::OBJECT_BITS;
pub use promises::{adds_type_tags, is_only_a_hint, promises_more};
pub use run::{Exit, Run};
pub use subject::{Held, Side, SlotUse, Subject, has};
pub use value::{Definedness, Draw, Lane, Origin, Source, Val};
pub use world::{Depth, Unknown, World};

/// What a proof ran into and does not model. It completes "The prover does not model …".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unmodelled(pub &'static str);

pub type Encoded<T> = Result<T, Unmodelled>;
