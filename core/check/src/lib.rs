//! Is this rewrite right? The new code must *refine* the original: wherever the original is
//! defined, the new code does something that the original could have done.
//!
//! The checker is given the two functions and nothing else. It shares no logic with the rules,
//! and does not look at their record of what they did.
//!
//! ```
//! let module = phiscope_llvm::read(
//!     "define i8 @src(i8 %x) { %y = add i8 %x, 1 ret i8 %y }
//!      define i8 @tgt(i8 %x) { %y = add nsw i8 %x, 1 ret i8 %y }",
//! )?;
//! let verdict = phiscope_check::check_pair(&module.function(0)?, &module.function(1)?);
//! assert_eq!(
//!     verdict.sentence(),
//!     "Wrong: with %x = 127, the original returns -128, but the new code returns poison."
//! );
//! # Ok::<(), phiscope_llvm::ReadError>(())
//! ```
//!
//! `encode` says what instructions mean, in the terms of `solver`; `proof` puts the questions;
//! and `testing` runs both functions in the interpreter.

mod align;
mod encode;
mod proof;
mod solver;
mod testing;
mod verdict;

use phiscope_ir::Function;

use encode::{Side, Subject};
use proof::{Hint, NoProof};
use solver::Budget;
pub use testing::Scenario;
use testing::Tester;
pub use verdict::{Behaviour, Counterexample, Verdict};

/// The solver's budget, in conflicts, to prove a step and to prove a pair. Each search for a
/// counterexample has a tenth as much.
pub const STEP_CONFLICTS: u64 = 20_000;
pub const PAIR_CONFLICTS: u64 = 100_000;

/// How many inputs are tried: ordinary ones, ones with undef or poison, and ones that fill in
/// what the solver found.
pub const PLAIN_TRIALS: u32 = 200;
pub const POISON_TRIALS: u32 = 60;
pub const HINTED_TRIALS: u32 = 40;

/// Checks one step: `after` is `before` with some edits, so their ids mean the same. Their
/// contexts are one, or are copies made since the step.
pub fn check_step(before: &Function, after: &Function) -> Verdict {
    let subjects = [
        &Subject::new(before, Side::Before, Some(after)),
        &Subject::new(after, Side::After, Some(before)),
    ];
    // Most proofs are quick. Before a long one, see whether the step is plainly wrong.
    let prove = |conflicts| proof::prove_step(subjects, &Budget::new(conflicts));
    let Err(reason) = prove(STEP_CONFLICTS / 16) else { return Verdict::Proved };
    let mut tester = Tester::new([before, after], Some(proof::changed_blocks(subjects)));
    match tester.search(&Hint::default(), PLAIN_TRIALS, true) {
        Some(found) => Verdict::Wrong(found.into()),
        None if reason == NoProof::OutOfBudget && prove(STEP_CONFLICTS).is_ok() => Verdict::Proved,
        None => look_harder(tester, subjects, reason, STEP_CONFLICTS),
    }
}

/// Tries a step in the interpreter and attempts no proof, so it is a check on the prover.
pub fn find_fault(before: &Function, after: &Function) -> Option<Counterexample> {
    let (mut tester, hint) =
        (Tester::new([before, after], Some(Default::default())), Hint::default());
    tester.search(&hint, POISON_TRIALS, true).or_else(|| tester.search(&hint, POISON_TRIALS, false))
}

/// Checks whether `target` may replace `source`. They are two functions of one module.
pub fn check_pair(source: &Function, target: &Function) -> Verdict {
    if source.signature.ty != target.signature.ty {
        return Verdict::Unknown { why: "the two functions have different types".to_owned() };
    }
    let mut tester = Tester::new([source, target], None);
    if let Some(found) = tester.search(&Hint::default(), PLAIN_TRIALS, true) {
        return Verdict::Wrong(found.into());
    }
    let subjects =
        [&Subject::new(source, Side::Before, None), &Subject::new(target, Side::After, None)];
    match proof::prove_whole(subjects, &Budget::new(PAIR_CONFLICTS)) {
        Ok(()) => Verdict::Proved,
        Err(NoProof::Unmodelled(_)) if proves_as_step(source, target) => Verdict::Proved,
        Err(reason) => match tester.search_long() {
            Some(found) => Verdict::Wrong(found.into()),
            None => look_harder(tester, subjects, reason, PAIR_CONFLICTS),
        },
    }
}

/// An edit by hand keeps most names, so it can be proved as a step is, loops and all.
fn proves_as_step(source: &Function, target: &Function) -> bool {
    align::by_names([source, target]).is_some_and(|[before, after]| {
        let subjects = [
            &Subject::new(&before, Side::Before, Some(&after)),
            &Subject::new(&after, Side::After, Some(&before)),
        ];
        proof::prove_step(subjects, &Budget::new(STEP_CONFLICTS)).is_ok()
    })
}

/// There is no proof, and ordinary inputs show no fault.
fn look_harder(
    mut tester: Tester,
    subjects: [&Subject; 2],
    reason: NoProof,
    conflicts: u64,
) -> Verdict {
    for is_plain in [true, false] {
        tester.renew_appeals();
        let hint = proof::find_hint(subjects, is_plain, &Budget::new(conflicts / 10));
        if let Some(found) = hint.and_then(|it| tester.search(&it, HINTED_TRIALS, true)) {
            return Verdict::Wrong(found.into());
        }
    }
    tester.renew_appeals();
    if let Some(found) = tester.search(&Hint::default(), POISON_TRIALS, false) {
        return Verdict::Wrong(found.into());
    }
    let why = reason.words();
    let obstacle = match tester.obstacle {
        _ if tester.has_doubts => "some runs differ in ways that may be allowed".to_owned(),
        _ if !tester.passed.is_empty() => {
            return Verdict::Tested { inputs: tester.passed.len(), why };
        }
        Some(obstacle) => obstacle,
        None => "no input that was tried reaches the change and is defined".to_owned(),
    };
    Verdict::Unknown { why: format!("{why}, and {obstacle}") }
}
