//! An instruction that has the form of `@src` is replaced with what `@tgt` computes.
//!
//! ```text
//! @src: %r = mul i32 %x, 4
//! @tgt: %r = shl i32 %x, 2       %bytes = mul i32 %n, 4     →     %bytes = shl i32 %n, 2
//! ```

use std::rc::Rc;

use phiscope_analysis::values::law::{Obstacle, Operator, Peephole, Variable};
use phiscope_analysis::values::{Query, is_never_undef};
use phiscope_ir::{Editor, Function, Inst};

use super::{NAME, OwnLaw};
use crate::instcombine::{LawUse, at};
use crate::rule::found;
use crate::support::dead::remove_if_dead;
use crate::{Condition, Explanation, Finder, Mention, Rewrite, Rule, Search, Sentence};

pub static RULE: Rule = Rule {
    id: NAME,
    title: "Apply your own law",
    concept: "peephole optimisation",
    llvm: "InstCombinerImpl::visit",
    conditions: &[&SAME_FORM, &PROVED, &NOT_UNDEF],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static SAME_FORM: Condition = Condition::possible(
    "same-form",
    "{inst} has the operations, types, constants and flags of `@src`",
    "{inst} does not have the form of `@src`, because {difference}",
);
static PROVED: Condition = Condition::correct(
    "proved",
    "Your law is proved",
    "{inst} has the form of `@src`, but your law is not proved",
);
/// The proof covers a parameter that is wholly undef, but not one with only some such bits.
static NOT_UNDEF: Condition = Condition::correct(
    "not-undef",
    "No value that `@tgt` reads twice can be undef",
    "`@tgt` reads {culprit} twice, and it may be undef, so the two reads could differ",
)
.rarely_fails();

struct OwnLawUse {
    applied: LawUse<Rc<Peephole>>,
    law: Rc<OwnLaw>,
}

fn find(search: &mut Search, inst: Inst) -> Option<OwnLawUse> {
    let law = search.options.law.clone().unwrap_or_else(OwnLaw::sample);
    let peephole = law.peephole.clone()?;
    at(search, inst, |search, query| {
        let instance = peephole.instance(query, inst);
        // Only an instruction with the same operation is a near miss.
        let is_near = peephole.left.operator == Operator::Inst(query.func[inst].op);
        (instance.is_some() || is_near).then_some(())?;
        check!(
            search,
            SAME_FORM,
            instance.is_some(),
            inst,
            difference = difference(&peephole, query, inst)
        );
        check!(search, PROVED, law.holds, inst);
        let instance = instance?;
        let mut copied = law
            .copied
            .iter()
            .filter_map(|&number| instance.bindings.get(Variable::Numbered(number)));
        check_none!(search, NOT_UNDEF, copied.find(|&value| !is_never_undef(query, value)));
        Some(OwnLawUse { applied: LawUse { inst, law: peephole, instance }, law })
    })
}

fn difference(law: &Peephole, query: Query, inst: Inst) -> Sentence {
    let (func, data) = (query.func, &query.func[inst]);
    let own = data.operands.last().map(|&operand| func.type_of(operand));
    match (law.near_miss(query, inst), law.left.types.map(|types| types.operand).zip(own)) {
        (Some((_, Obstacle::LacksFlags(culprit, flags))), _) => {
            let flag =
                flags.iter_names().map(|(name, _)| Mention::code(name.to_lowercase())).next();
            say!("{culprit} does not have the flag {flag}", culprit, flag)
        }
        (_, Some((wanted, own))) if wanted != own => {
            say!("it works on {own}, and the law was checked for {wanted} only", own, wanted)
        }
        _ => say!("its operands are different"),
    }
}

impl Rewrite for OwnLawUse {
    fn explain(&self, func: &Function) -> Explanation {
        let LawUse { inst, ref instance, .. } = self.applied;
        let meaning = |(number, name): (u8, &String)| {
            let value = instance.bindings.get(Variable::Numbered(number))?;
            Some(say!("the parameter {name} is {value}", name = Mention::code(name), value))
        };
        let meanings = (0..).zip(&self.law.parameters).filter_map(meaning);
        let reason = say!(
            "Replace {inst} with what `@tgt` computes, because it has the form of `@src`. Here \
             {meanings}.",
            inst,
            meanings = Mention::list(meanings)
        );
        Explanation::new(reason).lighting(self.applied.explain(func).spotlight)
    }

    fn apply(&self, edit: &mut Editor) {
        let operands = edit[self.applied.inst].operands.clone();
        self.applied.apply(edit);
        operands.into_iter().for_each(|operand| remove_if_dead(edit, operand));
    }
}
