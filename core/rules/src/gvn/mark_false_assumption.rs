//! An assumption that is false says that its block never runs. gvn keeps the blocks as they are, so
//! it leaves a store to null, which simplifycfg later turns into `unreachable`.
//!
//! ```text
//! call void @llvm.assume(i1 false)      →      store i8 poison, ptr null
//! ```

use phiscope_analysis::CallSite;
use phiscope_ir::{Access, Align, Editor, Function, Inst, InstData, Op, Type};

use crate::rule::found;
use crate::support::build::above;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "mark-false-assumption",
    title: "Mark a false assumption",
    concept: "unreachable-code elimination",
    llvm: "processAssumeIntrinsic",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

struct FalseAssumption(Inst);

fn find(search: &mut Search, inst: Inst) -> Option<FalseAssumption> {
    let func = search.func;
    let call = CallSite::of(func, inst).filter(|call| call.is_intrinsic("assume"))?;
    let is_false = func.context.as_bool(*call.args().first()?) == Some(false);
    (is_false && !func[inst].op.is_terminator()).then_some(FalseAssumption(inst))
}

impl Rewrite for FalseAssumption {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Replace {assume} with a store to `null`, because it assumes `false`. Both say that no \
             correct run gets here.",
            assume = self.0
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let operands = [edit.context.poison(Type::Int(8)), edit.context.zero(Type::PTR)];
        let store = InstData::new(
            Op::Store(Access { align: Align::new(1), ..Access::default() }),
            Type::Void,
            operands,
        );
        let store = above(edit, self.0).inst(store, "");
        edit.note_replacement(self.0, store);
        edit.remove(self.0);
    }
}
