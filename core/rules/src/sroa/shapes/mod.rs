//! What several of sroa's rules share. The algorithm is in `walk`, `partitions`, `typing` and
//! `rewrite`, in that order.

pub mod conditions;
pub mod emit;
pub mod merges;
mod mover;
pub mod partitions;
pub mod plan;
pub mod pointers;
mod rewrite;
pub mod slices;
mod transfers;
pub mod types;
mod typing;
pub mod vectors;
mod walk;

/// `items` in their order, each only the first time that it comes.
pub fn without_repeats<T: Copy + Eq + std::hash::Hash>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = rustc_hash::FxHashSet::default();
    items.retain(|&item| seen.insert(item));
    items
}
