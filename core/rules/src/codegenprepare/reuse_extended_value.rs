//! If other blocks use both a value and its extension, each would need a register. The narrow
//! value is the low part of the wide one, so one register is enough.
//!
//! ```text
//! entry:  %n = load i32, ptr %p             entry:  %n = load i32, ptr %p
//!         %w = sext i32 %n to i64      →            %w = sext i32 %n to i64
//! later:  call void @f(i32 %n, i64 %w)      later:  %n.low = trunc i64 %w to i32
//!                                                   call void @f(i32 %n.low, i64 %w)
//! ```

use phiscope_analysis::{TargetFeatures, UnreachableBlocks, distinct};
use phiscope_ir::{CastOp, Editor, Function, Inst, InstData, Op, Position};
use rustc_hash::FxHashMap;

use super::shapes::extension::Extension;
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "reuse-extended-value",
    title: "Take a value from its extension",
    concept: "rematerialisation",
    llvm: "CodeGenPrepare::optimizeExtUses",
    conditions: &[&PLAIN_USES],
    finders: &[Finder::Inst(|search, extension| found(find(search, extension)))],
};

static PLAIN_USES: Condition = Condition::possible(
    "plain-uses",
    "No phi, load or store in another block uses {narrow}",
    "{culprit} uses {narrow} in another block, and LLVM adds no `trunc` for a phi, a load or a \
     store",
)
.obvious();

struct ReuseExtended {
    wide: Inst,
    narrow: Inst,
    users: Vec<Inst>,
}

fn find(search: &mut Search, wide: Inst) -> Option<ReuseExtended> {
    let func = search.func;
    let extension = Extension::at(func, wide).filter(|it| it.fits_register(func))?;
    let block = func.block_of(wide);
    let narrow = func.defined_in(extension.source, block)?;
    let elsewhere = |value: Inst| func.users(value).filter(|&user| func.block_of(user) != block);
    elsewhere(wide).next().filter(|_| TargetFeatures::of(func).has_extending_loads)?;
    let unreachable = search.remembered::<UnreachableBlocks>();
    let users: Vec<Inst> =
        elsewhere(narrow).filter(|&user| !unreachable.contains(func.block_of(user))).collect();
    users.first()?;
    let is_awkward = |&user: &Inst| {
        matches!(func[user].op, Op::Phi | Op::Load(_) | Op::Store(_)) || func[user].op.is_pad()
    };
    check_none!(search, PLAIN_USES, users.iter().copied().find(is_awkward), narrow);
    Some(ReuseExtended { wide, narrow, users })
}

impl Rewrite for ReuseExtended {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(say!(
            "Use the low bits of {wide} in place of {narrow} in {blocks}. Only one of the two \
             values then needs a register between the blocks.",
            wide = self.wide,
            narrow = self.narrow,
            blocks = &distinct(self.users.iter().rev().map(|&user| func.block_of(user)))
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let ReuseExtended { wide, narrow, .. } = *self;
        // With `nneg`, the extension could be poison where the narrow value is not.
        edit.amend(wide, |data| data.flags = Default::default());
        let name = format!("{}.low", edit.stem(edit[narrow].name, "value"));
        let mut truncs = FxHashMap::default();
        for &user in &self.users {
            let block = edit.block_of(user);
            let trunc = *truncs.entry(block).or_insert_with(|| {
                let data = InstData::new(Op::Cast(CastOp::Trunc), edit[narrow].ty, [wide.into()]);
                edit.insert(Position::AfterPhis(block), data, &name)
            });
            edit.replace_uses_in(user, narrow.into(), trunc.into());
        }
    }
}
