//! What several of codegenprepare's rules share.

pub mod address;
pub mod sinking;
