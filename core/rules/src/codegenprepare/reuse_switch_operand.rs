//! On the edge of a case, the switch's operand is that case's constant. A phi can take the operand,
//! which is in a register already, in place of the constant.
//!
//! ```text
//! entry:  switch i32 %x, … [ i32 7, label %join ]
//! join:   phi i32 [ 7, %entry ], …                  →     join:  phi i32 [ %x, %entry ], …
//! ```

use phiscope_analysis::TargetFeatures;
use phiscope_ir::{Block, CastOp, Editor, Function, Inst, InstData, Op, Type};
use rustc_hash::FxHashMap;

use crate::rule::found;
use crate::support::build::above;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "reuse-switch-operand",
    title: "Use a switch's operand in place of a case's constant",
    concept: "switch simplification",
    llvm: "CodeGenPrepare::optimizeSwitchPhiConstants",
    conditions: &[&ONLY_CASE],
    finders: &[Finder::Inst(|search, switch| found(find(search, switch)))],
};

static ONLY_CASE: Condition = Condition::correct(
    "only-case",
    "No other value of {tested} leads to the same block",
    "Other values of {tested} also lead to {culprit}, so it may not equal the constant there",
);

struct ReuseOperand {
    switch: Inst,
    phis: Vec<Inst>,
}

fn find(search: &mut Search, switch: Inst) -> Option<ReuseOperand> {
    let (func, context, data) = (search.func, &search.func.context, &search.func[switch]);
    let tested = *data.operands.first().filter(|it| data.op == Op::Switch && !it.is_const())?;
    let (block, ty) = (func.block_of(switch), func.type_of(tested));
    let widens_freely = ty == Type::Int(32) && TargetFeatures::of(func).has_extending_loads;
    let mut edges: FxHashMap<Block, usize> = FxHashMap::default();
    data.blocks.iter().for_each(|&target| *edges.entry(target).or_default() += 1);

    let (mut phis, mut shared) = (Vec::new(), Vec::new());
    for (case, target) in data.cases() {
        let wide =
            context.as_int(case).filter(|_| widens_freely).map(|it| context.int(it.zext(64)));
        let takes_case = |&phi: &Inst| {
            func[phi].incoming(block).is_some_and(|it| it == case || Some(it) == wide)
        };
        let list = if edges[&target] == 1 { &mut phis } else { &mut shared };
        list.extend(func.phis(target).filter(takes_case));
    }
    let is_safe = !phis.is_empty();
    let phis = if is_safe { phis } else { shared };
    let target = func.block_of(*phis.first()?);
    check_none!(search, ONLY_CASE, (!is_safe).then_some(target), tested);
    Some(ReuseOperand { switch, phis })
}

impl Rewrite for ReuseOperand {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(say!(
            "Use {tested} in place of a constant in {phis}. The two are equal on the edge from \
             the switch, and {tested} is already in a register.",
            tested = func[self.switch].operands[0],
            phis = &self.phis
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let (tested, block) = (edit[self.switch].operands[0], edit.block_of(self.switch));
        for &phi in &self.phis {
            let mut value = tested;
            if edit[phi].ty != edit.type_of(tested) {
                let data = InstData::new(Op::Cast(CastOp::ZExt), edit[phi].ty, [tested]);
                value = above(edit, self.switch).inst(data, "wide").into();
            }
            edit.set_incoming(phi, block, value);
        }
    }
}
