//! What many rules need: making instructions, tidying up, and keeping metadata true.

pub mod build;
pub mod dead;
pub mod edges;
pub mod fork;
pub mod laws;
pub mod metadata;
pub mod reuse;
pub mod safety;
pub mod ssa;
pub mod uses;
pub mod weights;
