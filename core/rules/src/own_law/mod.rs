//! own-law: applies a law that the user wrote as `@src` and `@tgt`, by the engine of instcombine.

mod apply_own_law;
mod read;

pub use read::{OwnLaw, SAMPLE};

use crate::{Driver, InOpt, Pass};

/// Of the pass, and of its one rule.
pub const NAME: &str = "own-law";

pub static PASS: Pass = Pass {
    name: NAME,
    rules: &[&apply_own_law::RULE],
    run,
    in_opt: InOpt::No("opt cannot apply a law of your own."),
    ..Pass::USUAL
};

/// Each instruction is tried once, and those that the law makes are not tried. A law such as
/// `x + y = y + x` would otherwise apply for ever.
fn run(driver: &mut Driver) {
    for site in apply_own_law::RULE.sites(driver.func()) {
        if site.exists(driver.func()) {
            driver.attempt(&apply_own_law::RULE, site);
        }
    }
}
