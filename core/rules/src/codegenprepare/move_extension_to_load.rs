//! A load can extend its value for free, but only if the code generator finds the extension in the
//! same block.
//!
//! ```text
//! entry:  %c = load i8, ptr %p              entry:  %c = load i8, ptr %p
//!                                      →            %w = zext i8 %c to i32
//! later:  %w = zext i8 %c to i32            later:  …
//! ```

use phiscope_ir::{Editor, Function, Inst, Position};

use super::shapes::extension::{Extension, is_extending_load, loaded};
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "move-extension-to-load",
    title: "Extend a value where it is loaded",
    concept: "type promotion",
    llvm: "CodeGenPrepare::optimizeExt",
    conditions: &[],
    finders: &[Finder::Inst(|search, extension| found(find(search, extension)))],
};

struct ExtendedLoad {
    inst: Inst,
    load: Inst,
}

fn find(search: &mut Search, inst: Inst) -> Option<ExtendedLoad> {
    let func = search.func;
    let extension = Extension::at(func, inst)?;
    let load =
        loaded(func, extension).filter(|&load| func.block_of(load) != func.block_of(inst))?;
    is_extending_load(func, extension).then_some(ExtendedLoad { inst, load })
}

impl Rewrite for ExtendedLoad {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(say!(
            "Move the extension {inst} into {block}, next to {load}. A load can extend its value \
             for free, but only if the code generator finds both in the same block.",
            inst = self.inst,
            block = func.block_of(self.load),
            load = self.load
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        edit.move_inst(self.inst, Position::After(self.load));
    }
}
