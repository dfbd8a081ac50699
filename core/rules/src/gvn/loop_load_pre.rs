//! A load in a loop's header is replaced with a phi, if only one rare block of the loop may change
//! its memory. The value is loaded before the loop, and again after that block.
//!
//! ```text
//! entry:  …                              entry:  %v.pre = load i32, ptr @g
//! loop:   %v = load i32, ptr @g    →     loop:   %v = phi i32 [ %v.pre, %entry ], [ %v2, %latch ]
//! rare:   call void @change()            rare:   call void @change()
//!                                                %v.pre1 = load i32, ptr @g
//! latch:  …                              latch:  %v2 = phi i32 [ %v, %loop ], [ %v.pre1, %rare ]
//! ```

use std::rc::Rc;

use phiscope_analysis::{LoopForest, may_write};
use phiscope_ir::{Block, Editor, EntityRef, Function, Inst, Op, Value};

use super::edges::{SURE_TO_RUN, exit_above};
use super::loads::{Sources, is_plain, reload};
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "loop-load-pre",
    title: "Load only after a loop's rare write",
    concept: "partial-redundancy elimination",
    llvm: "performLoopLoadPRE",
    conditions: &[&SURE_TO_RUN, &NEVER_FREED],
    finders: &[Finder::Inst(|search, load| found(find(search, load)))],
};

static NEVER_FREED: Condition = Condition::possible(
    "never-freed",
    "The memory at {address} cannot be freed",
    "The memory at {address} might be freed in {rare}, so there is no safe place to load it again",
);

struct Reload {
    sources: Rc<Sources>,
    preheader: Block,
    /// The one block of the loop after which the value is not known.
    rare: Block,
}

fn find(search: &mut Search, load: Inst) -> Option<Reload> {
    let (func, header) = (search.func, search.func.block_of(load));
    (is_plain(func, load) && func.preds(header).len() == 2).then_some(())?;
    let (tree, address) = (search.dominators(), func[load].operands[0]);
    let latch = func.preds(header).find(|&pred| tree.dominates(header, pred))?;
    search.shortcut(!may_be_freed(func, address))?;
    let sources = Sources::of(search, load).filter(|sources| sources.is_partial())?;
    let forest = search.analysis::<LoopForest>();
    let around = forest.natural_around(header).next().filter(|around| around.header == header)?;
    let preheader = around
        .preheader
        .filter(|&preheader| func[func.terminator(preheader)].op != Op::CatchRet)?;

    let mut inside =
        sources.unknown.iter().map(|end| end.block).filter(|&block| forest.contains(around, block));
    let rare = inside.next().filter(|_| inside.next().is_none())?;
    let end = func.terminator(rare);
    let varies = address.as_inst().is_some_and(|inst| forest.contains(around, func.block_of(inst)));
    let is_rare =
        forest.natural_around(rare).next()?.header == header && !tree.dominates(rare, latch);
    if varies
        || !is_rare
        || [end, func.terminator(preheader)]
            .iter()
            .any(|&last| may_write(func, last) || func[last].op.is_pad() || address == last)
    {
        return None;
    }
    check_none!(search, SURE_TO_RUN, exit_above(func, load), inst = load);
    check!(search, NEVER_FREED, !may_be_freed(func, address), address, rare);
    Some(Reload { sources, preheader, rare })
}

fn may_be_freed(func: &Function, address: Value) -> bool {
    let Value::Arg(arg) = address else { return !address.is_const() };
    let is_copy = func.context.has_attribute(func.signature.param_attrs[arg.index()], "byval");
    !(is_copy || (func.has_attribute("nofree") && func.has_attribute("nosync")))
}

impl Rewrite for Reload {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Replace {load} with a phi, because in its loop only {rare} may change the value, and \
             not every iteration runs {rare}. The phi takes the value from {preheader} at first, \
             and a new load in {rare} keeps it up to date.",
            load = self.sources.load,
            rare = self.rare,
            preheader = self.preheader
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let (load, address) = (self.sources.load, edit[self.sources.load].operands[0]);
        let lacks_value =
            |block: &Block| self.sources.known.iter().all(|(known, _)| known != block);
        let blocks = [self.rare, self.preheader].into_iter().filter(lacks_value);
        let reloads: Vec<_> =
            blocks.map(|block| (block, reload(edit, load, block, address).into())).collect();
        self.sources.replace_load(edit, &reloads);
    }
}
