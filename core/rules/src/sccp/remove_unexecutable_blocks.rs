//! Once the edges that are not executable have gone, no path leads to the blocks that the solver
//! never reached.
//!
//! ```text
//! entry:   br label %next                    entry:   br label %next
//! report:  call void @log()            →
//!          br label %next
//! next:    ret void                          next:    ret void
//! ```

use phiscope_analysis::UnreachableBlocks;
use phiscope_ir::{Block, Editor, Function, Phis};

use crate::rule::found;
use crate::support::build::is_dead_end;
use crate::support::edges::cut_from;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-unexecutable-blocks",
    title: "Remove the blocks that never run",
    concept: "unreachable-code elimination",
    llvm: "runSCCP",
    conditions: &[],
    finders: &[Finder::Function(|search| found(find(search)))],
};

struct NeverRun {
    removed: Vec<Block>,
    /// A block whose address is taken stays, with only `unreachable` in it.
    emptied: Vec<Block>,
}

fn find(search: &mut Search) -> Option<NeverRun> {
    let (func, unreachable) = (search.func, search.analysis::<UnreachableBlocks>());
    let blocks = func.blocks().filter(|&block| unreachable.contains(block));
    let (mut emptied, removed): (Vec<_>, Vec<_>) =
        blocks.partition(|&block| func.is_address_taken(block));
    emptied.retain(|&block| !is_dead_end(func, block));
    (!removed.is_empty() || !emptied.is_empty()).then_some(NeverRun { removed, emptied })
}

impl Rewrite for NeverRun {
    fn explain(&self, _: &Function) -> Explanation {
        let blocks = [&self.removed[..], &self.emptied].concat();
        let reason = say!(
            "Remove the code of {blocks}, because no executable edge leads there.{emptied|| The \
             label | The labels }{emptied}{emptied|| stays, because its address is taken.| stay, \
             because their addresses are taken.}",
            blocks = &blocks,
            emptied = &self.emptied
        );
        Explanation { reason, spotlight: Vec::new() }.lighting(blocks)
    }

    fn apply(&self, edit: &mut Editor) {
        for &block in &self.emptied {
            cut_from(edit, edit.first_non_phi(block));
        }
        edit.remove_blocks(&self.removed, Phis::Fold);
    }
}
