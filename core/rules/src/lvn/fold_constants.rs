//! An expression is computed now if the table knows all its operands to be constants.
//!
//! ```text
//! x = 4               x = 4
//! y = x * 2     →     y = 8
//! ```

use phiscope_analysis::is_removable;
use phiscope_ir::{Editor, Function, Inst, Value};

use super::variables::replace;
use super::{Finding, Numbering};
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "lvn-fold-constants",
    title: "Fold known constants",
    concept: "algebraic simplification",
    llvm: "ConstantFoldInstOperands",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

struct Folded {
    inst: Inst,
    operands: Vec<Value>,
    result: Value,
}

fn find(search: &mut Search, inst: Inst) -> Option<Folded> {
    let numbering = search.remembered::<Numbering>();
    let Finding::Folded { operands, result } = numbering.finding(inst)? else { return None };
    is_removable(search.func, inst).then(|| Folded {
        inst,
        operands: operands.clone(),
        result: *result,
    })
}

impl Rewrite for Folded {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Replace {inst} with {result}, because its {operands|operand is the constant|operands \
             are the constants} {operands}.",
            inst = self.inst,
            result = self.result,
            operands = &self.operands
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        replace(edit, self.inst, self.result);
    }
}
