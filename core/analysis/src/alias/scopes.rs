//! Alias scopes. An access is in the scopes of its `!alias.scope`, and promises to touch nothing that
//! is accessed in those of its `!noalias`. They keep the meaning of `restrict` after inlining.

use phiscope_ir::{Function, Inst, Md};

use super::Reason;

pub(super) fn separate(func: &Function, first: Inst, second: Inst) -> Option<Reason> {
    (avoids(func, first, second) || avoids(func, second, first)).then_some(Reason::Scopes)
}

/// Whether `access` avoids, in some domain, every scope that `other` is in.
fn avoids(func: &Function, access: Inst, other: Inst) -> bool {
    let context = &func.context;
    let list = |inst, kind| {
        func.metadata(inst, kind).and_then(|node| context.tuple(node)).unwrap_or_default()
    };
    let (avoided, scopes) = (list(access, "noalias"), list(other, "alias.scope"));
    // A scope is `!{identity, domain, …}`.
    let domain = |scope: Md| Some(context.resolve(*context.tuple(scope)?.get(1)?));
    scopes.iter().filter_map(|&scope| domain(scope)).any(|shared| {
        scopes.iter().all(|scope| domain(*scope) != Some(shared) || avoided.contains(scope))
    })
}
