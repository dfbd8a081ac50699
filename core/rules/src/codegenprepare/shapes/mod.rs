//! What several of codegenprepare's rules share.

pub mod address;
pub mod extension;
mod folding;
pub mod matching;
pub mod paths;
pub mod sinking;
