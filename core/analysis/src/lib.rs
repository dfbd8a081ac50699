//! Facts about a function. Nothing here changes one.

mod cache;
mod calls;
mod capture;
mod cost;
mod effects;
mod frontiers;
mod graph;
mod intrinsics;
mod liveness;
mod loops;
mod phi_paths;
mod pointers;
mod post_dominators;
mod sameness;
mod speculation;
mod undefined;
pub mod values;

pub use cache::GraphCache;
pub use calls::{CallSite, MemoryUse, call_has, is_intrinsic};
pub use capture::{is_private_memory, may_be_captured};
pub use cost::{EXPENSIVE, Target, cost, is_expensive, select_cost};
pub use effects::*;
pub use frontiers::Frontiers;
pub use graph::*;
pub use liveness::Liveness;
pub use loops::{Loop, loops};
pub use phi_paths::{Arrival, two_arrivals};
pub use pointers::*;
pub use post_dominators::PostDominators;
pub use sameness::{are_identical, common_operation};
pub use speculation::{Hazard, speculation_hazard};
pub use undefined::{UndefinedUse, certain_undefined_use, undefined_use};
