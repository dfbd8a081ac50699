//! When a cached analysis is kept, and when it is computed again.

use std::rc::Rc;

use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::{DominatorTree, Editor, Function};

struct InstructionCount(usize);

impl Analysis for InstructionCount {
    fn compute(func: &Function, _: &Analyses) -> InstructionCount {
        InstructionCount(func.blocks().flat_map(|block| func.insts(block)).count())
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

fn sample() -> Function {
    let text = "
        define i32 @f(i32 %x) {
        entry:
          br label %next
        next:
          %unused = add i32 %x, 1
          ret i32 0
        }";
    phiscope_llvm::read(text).unwrap().function(0).unwrap()
}

#[test]
fn a_change_of_instructions_outdates_liveness_but_not_dominators() {
    let (mut func, mut analyses) = (sample(), Analyses::default());
    let next = func.succs(func.entry())[0];
    let tree = analyses.get::<DominatorTree>(&func);
    assert_eq!(analyses.get::<InstructionCount>(&func).0, 3);

    let mut step = analyses.edit(&mut func, |edit| edit.remove(edit.first_non_phi(next)));
    assert_eq!(analyses.get::<InstructionCount>(&func).0, 2);
    step.undo(&mut func);
    assert_eq!(analyses.get::<InstructionCount>(&func).0, 3);
    assert!(Rc::ptr_eq(&tree, &analyses.get(&func)));
}

#[test]
fn a_change_of_edges_outdates_dominators_whoever_makes_it() {
    let (mut func, analyses) = (sample(), Analyses::default());
    let (entry, next) = (func.entry(), func.succs(func.entry())[0]);
    assert_eq!(analyses.get::<DominatorTree>(&func).parent(next), Some(entry));

    let between = Editor::new(&mut func).split_preds(next, &[entry], "between", next);
    assert_eq!(analyses.get::<DominatorTree>(&func).parent(next), Some(between));
}
