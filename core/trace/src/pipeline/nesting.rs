//! Which groups and passes may stand inside `module(…)`, `cgscc(…)`, `function(…)` and `loop(…)`.

use phiscope_rules::inline;

/// What the passes of a group are run on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    Module,
    /// A strongly connected component of the call graph.
    Cgscc,
    Function,
    Loop {
        has_memory_ssa: bool,
    },
}

impl Level {
    pub fn named(name: &str) -> Option<Level> {
        Some(match name {
            "module" => Level::Module,
            "cgscc" => Level::Cgscc,
            "function" => Level::Function,
            "loop" => Level::Loop { has_memory_ssa: false },
            "loop-mssa" => Level::Loop { has_memory_ssa: true },
            _ => return None,
        })
    }

    fn name(self) -> &'static str {
        match self {
            Level::Module => "module",
            Level::Cgscc => "cgscc",
            Level::Function => "function",
            Level::Loop { has_memory_ssa: false } => "loop",
            Level::Loop { has_memory_ssa: true } => "loop-mssa",
        }
    }

    /// Checks a group inside a group. `outer` is `None` at the top of the pipeline.
    pub fn admit_group(outer: Option<Level>, inner: Level) -> Result<(), String> {
        use Level::*;
        match (outer, inner) {
            (None, _)
            | (Some(Module), Module | Cgscc | Function)
            | (Some(Cgscc), Cgscc | Function)
            | (Some(Function), Function | Loop { .. })
            | (Some(Loop { .. }), Loop { has_memory_ssa: false }) => Ok(()),
            (Some(outer @ (Module | Cgscc)), Loop { .. }) => Err(format!(
                "`{}(…)` cannot be directly inside `{}(…)`; put `function(…)` around it",
                inner.name(),
                outer.name()
            )),
            (Some(outer), _) => {
                Err(format!("`{}(…)` cannot be inside `{}(…)`", inner.name(), outer.name()))
            }
        }
    }

    /// Checks a pass in a `cgscc(…)`, whose `first` pass is kept. LLVM runs all its passes on one
    /// component before the next, which changes the result only if one of them is `inline`.
    pub fn admit_in_cgscc<'t>(first: &mut Option<&'t str>, pass: &'t str) -> Result<(), String> {
        match first.replace(first.unwrap_or(pass)) {
            Some(first) if [first, pass].contains(&inline::PASS.name) => Err(
                "Phiscope runs `inline` on the whole module at once, so it must be alone in its \
                 `cgscc(…)`; write `cgscc(inline),function(…)`"
                    .into(),
            ),
            _ => Ok(()),
        }
    }

    pub fn admit_pass(outer: Option<Level>, pass: &str) -> Result<(), String> {
        match outer {
            Some(outer @ (Level::Function | Level::Loop { .. })) if pass == inline::PASS.name => {
                Err(format!(
                    "`inline` works on the call graph, so it cannot be inside `{}(…)`",
                    outer.name()
                ))
            }
            Some(outer @ Level::Loop { .. }) => Err(format!(
                "`{pass}` works on a whole function, so it cannot be inside `{}(…)`",
                outer.name()
            )),
            _ => Ok(()),
        }
    }
}
