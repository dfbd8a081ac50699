//! A cleanup that does nothing can be unwound past.
//!
//! ```text
//!       invoke void @work() to label %ok unwind label %pad           invoke void @work() to label %ok
//! pad:  %p = cleanuppad within none []                         →            unwind label %outer
//!       cleanupret from %p unwind label %outer
//! ```

use phiscope_analysis::distinct;
use phiscope_ir::{Block, Editor, Function, Inst, Op, Phis, Value};
use rustc_hash::FxHashMap;

use super::shapes::pads::{NO_CLEANUP, check_no_cleanup};
use crate::rule::found;
use crate::support::edges::stop_catching;
use crate::support::uses::is_edge_use;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "remove-empty-cleanup-pad",
    title: "Remove a cleanup that does nothing",
    llvm: "removeEmptyCleanup",
    conditions: &[&NO_CLEANUP],
    finders: &[Finder::Block(|search, block| found(find(search, block)))],
};

struct EmptyCleanup(Block);

fn find(search: &mut Search, block: Block) -> Option<EmptyCleanup> {
    let func = search.func;
    let exit = Some(&func[func.terminator(block)])
        .filter(|it| it.op == Op::CleanupRet && !it.blocks.contains(&block))?;
    let pad = func.defined_in(exit.operands[0], block)?;
    check_no_cleanup(search, block)?;
    func.only_user(pad).map(|_| EmptyCleanup(block))
}

impl Rewrite for EmptyCleanup {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(say!(
            "The cleanup in {block} does nothing, so exceptions can go straight {next|to the caller|on to |}{next}.",
            block = self.0,
            next = func.succs(self.0)
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let (block, preds) = (self.0, distinct(edit.preds(self.0)));
        let Some(next) = edit.single_succ(block) else {
            preds.into_iter().for_each(|pred| _ = stop_catching(edit, pred));
            return edit.remove_blocks(&[block], Phis::Fold);
        };

        // A phi that is used further on moves to the next pad. Any other edge into that pad must
        // be a loop back from such a use, so there the phi keeps its value.
        let is_needed =
            |&phi: &Inst| !edit.users(phi).all(|user| is_edge_use(edit, user, phi, block));
        let mut moved: FxHashMap<Value, Value> = FxHashMap::default();
        for old in edit.phis(block).filter(is_needed).collect::<Vec<_>>() {
            let name = edit.stem(edit[old].name, "phi").to_owned();
            let new = edit.insert_phi(next, edit[old].ty, &name, |_| old.into());
            edit.inherit_name(new, old);
            edit.note_replacement(old, new);
            moved.insert(old.into(), new.into());
        }
        let mut entries = Vec::new();
        for (phi, &pred) in
            edit.phis(next).flat_map(|phi| preds.iter().map(move |pred| (phi, pred)))
        {
            let through = edit[phi].incoming(block).expect("a phi has an entry for each edge");
            let value = edit
                .defined_in(through, block)
                .and_then(|inner| edit[inner].incoming(pred))
                .unwrap_or(through);
            entries.push((phi, pred, moved.get(&value).copied().unwrap_or(value)));
        }
        for old in edit.phis(block).collect::<Vec<_>>() {
            moved.get(&old.into()).into_iter().for_each(|&new| edit.replace_uses(old.into(), new));
        }
        for &pred in &preds {
            edit.redirect(pred, block, next, None, Phis::Keep);
        }
        for (phi, pred, value) in entries {
            edit.set_incoming(phi, pred, value);
        }
        edit.absorb_block(block, next, Phis::Fold);
    }
}
