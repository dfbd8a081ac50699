//! A recursive call that is followed only by a `ret` becomes a jump to the start of the function.
//! Each parameter becomes a phi, which takes the call's argument on the new edge.
//!
//! ```text
//! entry:  %done = icmp eq i32 %b, 0                 tailrecurse:
//!         …                                           %a.tr = phi i32 [ %a, %entry ], [ %b.tr, %again ]
//! again:  %g = call i32 @gcd(i32 %b, i32 %r)    →     %b.tr = phi i32 [ %b, %entry ], [ %r, %again ]
//!         ret i32 %g                                  …
//!                                                   again:  br label %tailrecurse
//! ```

use phiscope_ir::Inst;

use super::accumulate_in_loop::accumulator_of;
use super::looping::Loop;
use super::stack_use::{MAY_BE_TAIL, STACK_UNUSED};
use super::tail_call::{FIXED_FRAME, NOT_BUILT_IN, NOTHING_AFTER, RETURNS, TailCall, is_recursive};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "tail-recursion-to-loop",
    title: "Turn tail recursion into a loop",
    concept: "tail-recursion elimination",
    llvm: "TailRecursionEliminator::eliminateCall",
    conditions: &[
        &FIXED_FRAME,
        &MAY_BE_TAIL,
        &STACK_UNUSED,
        &NOT_BUILT_IN,
        &NOTHING_AFTER,
        &RETURNS,
    ],
    finders: &[Finder::Inst(|search, call| found(find(search, call)))],
};

fn find(search: &mut Search, call: Inst) -> Option<Loop> {
    if !is_recursive(search.func, call) || accumulator_of(search.func, call).is_some() {
        return None;
    }
    let tail = TailCall::find(search, call)?;
    let mut plain = TailCall::all(search).filter(|other| other.accumulator.is_none());
    // One loop serves all the tail calls, so it is offered at the first only.
    let is_refused = TailCall::find(&mut search.quietly(), call).is_none();
    (is_refused || plain.next()?.call == call).then(|| Loop::around(search, tail))
}
