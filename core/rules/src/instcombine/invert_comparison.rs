//! LLVM prefers `==`, `<` and `>` to their opposites. If only branches and selects use a comparison,
//! it can be inverted for free: they exchange their two choices.
//!
//! ```text
//! %more = icmp ne i32 %n, 0                    %more.not = icmp eq i32 %n, 0
//! br i1 %more, label %body, label %end    →    br i1 %more.not, label %end, label %body
//! ```

use phiscope_analysis::values::{as_logical_and, as_logical_or, as_not};
use phiscope_ir::{Editor, FloatPredicate, Function, Inst, InstData, IntPredicate, Op};

use super::shapes::edits::exchange_choices;
use super::shapes::has_one_use;
use crate::rule::found;
use crate::support::build::above;
use crate::{Explanation, Finder, Mention, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "invert-comparison",
    title: "Invert a comparison",
    concept: "canonical form",
    llvm: "InstCombinerImpl::canonicalizeICmpPredicate",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

struct Invert {
    inst: Inst,
    opposite: Op,
    keyword: &'static str,
}

fn find(search: &mut Search, inst: Inst) -> Option<Invert> {
    use IntPredicate::*;
    let func = search.func;
    let (opposite, keyword) = match func[inst].op {
        // A law turns `x <= 9` into `x < 10`.
        Op::ICmp(Ule | Uge | Sle | Sge)
            if func.context.as_int(func[inst].operands[1]).is_some() =>
        {
            return None;
        }
        Op::ICmp(predicate @ (Ne | Ule | Uge | Sle | Sge)) => {
            (Op::ICmp(predicate.inverse()), predicate.inverse().keyword())
        }
        Op::ICmp(predicate) if func.users(inst).any(|user| as_not(func, user.into()).is_some()) => {
            (Op::ICmp(predicate.inverse()), predicate.inverse().keyword())
        }
        Op::FCmp(predicate @ (FloatPredicate::One | FloatPredicate::Ole | FloatPredicate::Oge))
            if has_one_use(func, inst)
                && func.users(inst).all(|user| func[user].op == Op::Branch) =>
        {
            (Op::FCmp(predicate.inverse()), predicate.inverse().keyword())
        }
        _ => return None,
    };
    let adapts = |user: Inst| match func[user].op {
        Op::Branch => true,
        // `p && q` and `p || q` would no longer be recognised.
        Op::Select => {
            !func[user].operands[1..].contains(&inst.into())
                && as_logical_and(func, user.into()).or(as_logical_or(func, user.into())).is_none()
        }
        _ => as_not(func, user.into()).is_some(),
    };
    (!func.is_unused(inst) && func.users(inst).all(adapts)).then_some(Invert {
        inst,
        opposite,
        keyword,
    })
}

impl Rewrite for Invert {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(say!(
            "Test the opposite of {inst}, with {keyword}, because {why}. Each branch or select that uses \
             it exchanges its two choices.",
            why = match func.users(self.inst).any(|user| as_not(func, user.into()).is_some()) {
                true => "its result is negated anyway",
                false => "LLVM prefers that comparison",
            },
            inst = self.inst,
            keyword = Mention::code(self.keyword)
        ))
        .lighting(func.users(self.inst))
    }

    fn apply(&self, edit: &mut Editor) {
        let old = &edit[self.inst];
        let data = InstData::new(self.opposite, old.ty, old.operands.clone()).with_flags(old.flags);
        let name = format!("{}.not", edit.stem(old.name, "cmp"));
        let opposite = above(edit, self.inst).inst(data, &name);
        for user in Vec::from_iter(edit.users(self.inst)) {
            match edit[user].op {
                Op::Branch | Op::Select => exchange_choices(edit, user, opposite.into()),
                _ => edit.replace(user, opposite),
            }
        }
        edit.note_replacement(self.inst, opposite);
        edit.remove(self.inst);
    }
}
