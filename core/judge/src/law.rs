//! The verdict on a user's own law, which decides whether it may run as a rule.

use crate::verdicts::judge;
use crate::{Comparison, ComparisonKind, Grade, Judgement};

/// May `@tgt` replace `@src`? `None` if `text` has no such pair. The engine says what is wrong then.
pub fn check_law(text: &str) -> Option<Judgement> {
    let module = phiscope_llvm::read(text.to_owned()).ok()?;
    let read = |name| module.function(module.find(name).ok()?).ok();
    let functions = [read("src")?, read("tgt")?];
    let is_pair = functions[0].signature.ty == functions[1].signature.ty;
    is_pair.then(|| {
        judge(&Comparison { kind: ComparisonKind::Pair, functions, inlined: None }, &module)
    })
}

impl Judgement {
    /// Whether a law with this verdict runs without being forced. A test is not enough, since the
    /// law is then applied to values that no test has tried.
    pub fn upholds_law(&self) -> bool {
        self.grade == Grade::Proved
    }
}
