//! An extension hides the arithmetic behind it from the address that uses it. Moved above that
//! arithmetic, it may let the load or store do some of it for free.
//!
//! ```text
//! %m = add nsw i32 %n, 1                       %n.wide = sext i32 %n to i64
//! %i = sext i32 %m to i64                 →    %m = add nsw i64 %n.wide, 1
//! %p = getelementptr i8, ptr %s, i64 %i        %p = getelementptr i8, ptr %s, i64 %m
//! ```

use phiscope_analysis::UnreachableBlocks;
use phiscope_ir::{Editor, Function, Inst};

use super::shapes::address::address_operand;
use super::shapes::extension::{Promotion, promote};
use super::shapes::matching::Matched;
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "promote-index",
    title: "Compute an index in the width of an address",
    concept: "type promotion",
    llvm: "AddressingModeMatcher::matchOperationAddr",
    conditions: &[],
    finders: &[Finder::Inst(|search, access| found(find(search, access)))],
};

struct PromoteIndex {
    access: Inst,
    extension: Inst,
    promotion: Promotion,
}

fn find(search: &mut Search, access: Inst) -> Option<PromoteIndex> {
    let func = search.func;
    let pointer = func[access].operands[address_operand(func, access)?].as_inst()?;
    let (extension, promotion) = Matched::of(search, pointer.into(), access).promotable?;
    let is_reachable = !search.remembered::<UnreachableBlocks>().contains(func.block_of(access));
    is_reachable.then_some(PromoteIndex { access, extension, promotion })
}

impl Rewrite for PromoteIndex {
    fn explain(&self, func: &Function) -> Explanation {
        let template = match self.promotion {
            Promotion::Merge(_) => {
                "Merge the extension {extension} with the cast {source}, so that the address of \
                 {access} needs fewer instructions."
            }
            Promotion::Widen(_) => {
                "Compute {source} in {wide}, in place of extending it afterwards. That costs no \
                 more, and {access} may then be able to do it as part of its address."
            }
        };
        let PromoteIndex { access, extension, .. } = *self;
        let (source, wide) = (func[extension].operands[0], func[extension].ty);
        Explanation::new(say!(template, extension, source, wide, access)).lighting([extension])
    }

    fn apply(&self, edit: &mut Editor) {
        promote(edit, self.extension, self.promotion);
    }
}
