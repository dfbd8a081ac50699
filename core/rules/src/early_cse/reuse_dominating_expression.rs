//! An instruction that repeats an earlier one is replaced by it, if that has run on every path.
//!
//! ```text
//! %first = add i32 %a, %b                 %first = add i32 %a, %b
//! %again = add i32 %b, %a           →
//! %square = mul i32 %first, %again        %square = mul i32 %first, %first
//! ```

use phiscope_analysis::is_expression;
use phiscope_ir::{Editor, Function, Inst, Op};

use super::conditions::{DOMINATES, check_dominates};
use super::{Kind, Lookup};
use crate::rule::found;
use crate::support::reuse::{tell_lost_flags, weaken_for_reuse};
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "reuse-dominating-expression",
    title: "Reuse an earlier expression",
    concept: "common-subexpression elimination",
    llvm: "EarlyCSE::processNode",
    conditions: &[&DOMINATES],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

struct Repeated {
    inst: Inst,
    earlier: Inst,
}

fn find(search: &mut Search, inst: Inst) -> Option<Repeated> {
    let lookup = Lookup::of(search, inst)?;
    if lookup.entry.kind != Kind::Expression || !is_expression(search.func, inst) {
        return None;
    }
    check_dominates(search, lookup)?;
    Some(Repeated { inst, earlier: lookup.entry.inst })
}

impl Rewrite for Repeated {
    fn explain(&self, func: &Function) -> Explanation {
        let Repeated { inst, earlier } = *self;
        let (ours, theirs) = (&func[inst], &func[earlier]);
        let is_identical = ours.operands == theirs.operands && ours.op == theirs.op;
        let how = match ours.op {
            Op::Call(_) => "the same call, of a function that uses no memory",
            _ if is_identical => "the same operation on the same operands",
            Op::GetElementPtr { .. } => "the same address",
            Op::Select => "the same choice, written in another way",
            Op::ICmp(_) | Op::FCmp(_) => "the same comparison, with its sides exchanged",
            _ => "the same operation, and the order of its operands does not matter",
        };
        Explanation::new(say!(
            "Replace {inst} with {earlier}, which has already computed {how}.{flags}",
            inst,
            earlier,
            how,
            flags = tell_lost_flags(func, earlier, inst)
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        weaken_for_reuse(edit, self.earlier, self.inst);
        edit.replace(self.inst, self.earlier);
    }
}
