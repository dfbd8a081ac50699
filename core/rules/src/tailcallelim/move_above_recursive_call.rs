//! Code between a recursive call and the `ret` moves above the call, if it does not need the call.
//!
//! ```text
//! %rest = call i32 @digits(i32 %tens)           %last = urem i32 %n, 10
//! %last = urem i32 %n, 10                 →     %rest = call i32 @digits(i32 %tens)
//! %sum = add i32 %rest, %last                   %sum = add i32 %rest, %last
//! ret i32 %sum                                  ret i32 %sum
//! ```

use phiscope_ir::{Editor, Function, Inst, Position};

use super::accumulate_in_loop::first_accumulating;
use super::tail_call::{TailCall, is_recursive};
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "move-above-recursive-call",
    title: "Move code above a recursive call",
    concept: "tail call",
    llvm: "canMoveAboveCall",
    conditions: &[],
    finders: &[Finder::Inst(|search, call| found(find(search, call)))],
};

struct InTheWay(TailCall);

fn find(search: &mut Search, call: Inst) -> Option<InTheWay> {
    if !is_recursive(search.func, call) {
        return None;
    }
    // It is worth moving only if the call can then become a jump. The rules that make the loop say
    // why it cannot.
    let tail =
        TailCall::find(&mut search.quietly(), call).filter(|tail| !tail.movable.is_empty())?;
    (tail.accumulator.is_none() || first_accumulating(search) == Some(call))
        .then_some(InTheWay(tail))
}

impl Rewrite for InTheWay {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Move {code} above {call}, because {code|it does|they do} not depend on that call and \
             {code|has|have} no side effect.",
            code = &self.0.movable,
            call = self.0.call
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        for &inst in &self.0.movable {
            edit.move_inst(inst, Position::Before(self.0.call));
        }
    }
}
