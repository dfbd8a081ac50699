//! Is this rewrite right? The new code must *refine* the original: wherever the original is
//! defined, the new code does something that the original could have done.
//!
//! The checker is given the two functions and their module. It shares no logic with the rules,
//! and does not look at their record of what they did.
//!
//! ```
//! use phiscope_check::{Surroundings, check_pair};
//!
//! let module = phiscope_llvm::read(
//!     "define i8 @src(i8 %x) { %y = add i8 %x, 1 ret i8 %y }
//!      define i8 @tgt(i8 %x) { %y = add nsw i8 %x, 1 ret i8 %y }",
//! )?;
//! let (source, target) = (module.function(0)?, module.function(1)?);
//! let verdict = check_pair(&source, &target, &Surroundings::of(&module));
//! assert_eq!(
//!     verdict.sentence(),
//!     "Wrong: with %x = 127, the original returns -128, but the new code returns poison."
//! );
//! # Ok::<(), phiscope_llvm::ReadError>(())
//! ```
//!
//! `encode` says what instructions mean, in the terms of `solver`; `proof` puts the questions;
//! `attempts` chooses which to put; `spliced` and `merged` prove two kinds of step
//! without the solver; and `testing` runs both functions in the interpreter.

mod align;
mod attempts;
mod encode;
mod exposure;
mod inline;
mod merged;
mod proof;
mod solver;
mod spliced;
mod split;
mod surroundings;
mod testing;
mod verdict;

use phiscope_ir::{Function, Name};

use attempts::Attempts;
#[doc(hidden)]
pub use merged::is_merged;
#[doc(hidden)]
pub use proof::only_forwards_loads;
use proof::{Goal, Hint, NoProof};
pub use surroundings::Surroundings;
pub use testing::Scenario;
use testing::Tester;
pub use verdict::{Behaviour, Counterexample, Verdict};

/// The solver's budget, in conflicts, to prove a step and to prove a pair.
const STEP_CONFLICTS: usize = 15_000;
const PAIR_CONFLICTS: usize = 20_000;
/// Its budget for each search for an input.
const HINT_CONFLICTS: usize = 1_500;

/// How many inputs are tried: ordinary ones, ones with undef or poison, and ones that fill in
/// what the solver found.
const PLAIN_TRIALS: u32 = 200;
const POISON_TRIALS: u32 = 60;
const HINTED_TRIALS: u32 = 40;
/// How many more a pair gets, with small numbers.
const SHORT_TRIALS: u32 = 4_000;

/// Checks one step: `after` is `before` with some edits, so their ids mean the same.
pub fn check_step(before: &Function, after: &Function, surroundings: &Surroundings) -> Verdict {
    check_step_given(before, after, None, surroundings)
}

/// The same for a step that says it copied `inlined`, a version of a callee that earlier steps have
/// changed. The checker does not know those steps, so a proof that uses it says what it assumes.
pub fn check_step_given(
    before: &Function,
    after: &Function,
    inlined: Option<&Function>,
    surroundings: &Surroundings,
) -> Verdict {
    if let Some((call, name)) = spliced::lost_call(before, after)
        && let Some(written) = surroundings.body(&before.context, name)
    {
        if spliced::is_spliced([before, after], call, &written) {
            return Verdict::Proved;
        }
        if let Some(inlined) = inlined
            && (inlined.name, &inlined.signature) == (name, &written.signature)
            && spliced::is_spliced([before, after], call, inlined)
        {
            let callee = match name {
                Name::Number(number) => number.to_string(),
                _ => before.stem(name, "").to_owned(),
            };
            return Verdict::ProvedGiven { callee };
        }
    }
    if is_merged([before, after]) {
        return Verdict::Proved;
    }
    let mut attempts = Attempts::on_step([before, after], surroundings);
    // Most proofs are quick. Before a long one, see whether the step is plainly wrong.
    if attempts.prove_quickly().is_ok() {
        return Verdict::Proved;
    }
    let mut tester = Tester::new([before, after], Some(attempts.changed_blocks()), surroundings);
    if let Some(found) = tester.search(&Hint::default(), PLAIN_TRIALS, true) {
        return Verdict::Wrong(found.into());
    }
    match attempts.prove(STEP_CONFLICTS) {
        Ok(()) => Verdict::Proved,
        Err(reason) => look_harder(tester, &attempts, reason),
    }
}

/// Checks whether `target` may replace `source`. They are two functions of one module. If they
/// have the same name, a call of that name runs whichever of the two is being run.
pub fn check_pair(source: &Function, target: &Function, surroundings: &Surroundings) -> Verdict {
    if source.signature.ty != target.signature.ty {
        let why = "the two functions have different types".to_owned();
        return Verdict::Unknown { why, suspect: None };
    }
    let target = &align::with_statics_of(source, target, surroundings);
    let mut tester = Tester::new([source, target], None, surroundings);
    if let Some(found) = tester.search(&Hint::default(), PLAIN_TRIALS, true) {
        return Verdict::Wrong(found.into());
    }
    let mut attempts = Attempts::on_pair([source, target], surroundings);
    match attempts.prove(PAIR_CONFLICTS) {
        Ok(()) => Verdict::Proved,
        Err(reason) => match tester.search_short(SHORT_TRIALS).or_else(|| tester.search_long()) {
            Some(found) => Verdict::Wrong(found.into()),
            None => look_harder(tester, &attempts, reason),
        },
    }
}

/// The names of the pair that the function `name` belongs to. As in Alive2, `src` goes with `tgt`,
/// and `src_a` with `tgt_a`.
pub fn pair_names(name: &str) -> Option<[String; 2]> {
    let suffix = name.strip_prefix("src").or_else(|| name.strip_prefix("tgt"))?;
    Some([format!("src{suffix}"), format!("tgt{suffix}")])
}

/// Tries a step in the interpreter and attempts no proof, so it is a check on the prover.
pub fn find_fault(before: &Function, after: &Function) -> Option<Counterexample> {
    find_fault_in(before, after, &Surroundings::default())
}

/// The same, where the step depends on what the module's other functions do.
pub fn find_fault_in(
    before: &Function,
    after: &Function,
    surroundings: &Surroundings,
) -> Option<Counterexample> {
    let hint = Hint::default();
    let mut tester = Tester::new([before, after], Some(Default::default()), surroundings);
    tester.search(&hint, POISON_TRIALS, true).or_else(|| tester.search(&hint, POISON_TRIALS, false))
}

/// Attempts a proof of a pair and tries no input, so that no trial can hide a false proof.
pub fn proves_pair(source: &Function, target: &Function, surroundings: &Surroundings) -> bool {
    source.signature.ty == target.signature.ty
        && Attempts::on_pair(
            [source, &align::with_statics_of(source, target, surroundings)],
            surroundings,
        )
        .prove(PAIR_CONFLICTS)
        .is_ok()
}

/// The same for the bound of [`Verdict::Tested`].
pub fn bound_of_pair(
    source: &Function,
    target: &Function,
    surroundings: &Surroundings,
) -> Option<u32> {
    (source.signature.ty == target.signature.ty)
        .then(|| Attempts::on_pair([source, target], surroundings).prove_bounded())?
}

/// There is no proof, and ordinary inputs show no fault.
fn look_harder(mut tester: Tester, attempts: &Attempts, reason: NoProof) -> Verdict {
    for goal in [Goal::PlainDifference, Goal::AnyDifference, Goal::Unmodelled] {
        let hint = attempts.find_hint(goal, HINT_CONFLICTS);
        if let Some(found) = hint.and_then(|hint| tester.search(&hint, HINTED_TRIALS, true)) {
            return Verdict::Wrong(found.into());
        }
    }
    let mut hints = attempts.find_hints_in_loops(HINT_CONFLICTS);
    if let Some(found) = hints.find_map(|hint| tester.search(&hint, HINTED_TRIALS, true)) {
        return Verdict::Wrong(found.into());
    }
    if let Some(found) = tester.search(&Hint::default(), POISON_TRIALS, false) {
        return Verdict::Wrong(found.into());
    }
    if let Some((found, doubt)) = tester.suspect {
        return Verdict::Unknown { why: doubt.to_owned(), suspect: Some(found.into()) };
    }
    if tester.passed.is_empty() {
        tester.pass_without_bodies(PLAIN_TRIALS);
    }
    let why = reason.words();
    let obstacle = match tester.obstacle {
        _ if matches!(reason, NoProof::MayBreak(_)) => "a run does not check that".to_owned(),
        _ if tester.has_unchecked_promise => {
            "the new code makes a promise, such as `noalias` or `memory`, that a run does not check"
                .to_owned()
        }
        _ if !tester.passed.is_empty() => {
            return Verdict::Tested {
                inputs: tester.passed.len(),
                why,
                bound: attempts.prove_bounded(),
            };
        }
        Some(obstacle) => obstacle,
        None => "no input that was tried both reaches the changed code and has defined behaviour"
            .to_owned(),
    };
    Verdict::Unknown { why: format!("{why}, and {obstacle}"), suspect: None }
}
