//! An instruction, and perhaps those that feed it, are rewritten by one named law. The laws are in
//! `phiscope_analysis::values::law`.
//!
//! ```text
//! %bytes = mul i32 %n, 8     →     %bytes = shl i32 %n, 3
//! ```

use phiscope_analysis::values::law::{Instance, Obstacle, PEEPHOLES, Peephole, Variable};
use phiscope_ir::{Editor, Function, Inst, Value};

use super::shapes::at;
use super::shapes::edits::{Edit, carry_out};
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Mention, Rewrite, Rule, Search, Sentence};

pub static RULE: Rule = Rule {
    id: "apply-law",
    title: "Rewrite by a law",
    concept: "peephole optimisation",
    llvm: "InstCombinerImpl::visit",
    conditions: &[&HAS_FLAGS, &SIDE_CONDITION, &WORTHWHILE],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static HAS_FLAGS: Condition = Condition::correct(
    "has-flags",
    "The instructions have the flags that the law needs",
    "The law {law} does not apply to {inst}, because {culprit} does not have the flag {flags}",
);
static SIDE_CONDITION: Condition = Condition::correct(
    "side-condition",
    "The law's condition holds: {words}",
    "The law {law} does not apply to {inst}, because {words}. {values}",
);
static WORTHWHILE: Condition = Condition::profitable(
    "worthwhile",
    "The law leaves nothing behind that it would compute again",
    "The law {law} would not make {inst} cheaper, because {culprit} has another use and would stay",
);

/// One use of a law.
pub struct LawUse<Law> {
    pub inst: Inst,
    pub law: Law,
    pub instance: Instance,
}

fn find(search: &mut Search, inst: Inst) -> Option<LawUse<&'static Peephole>> {
    at(search, inst, |search, query| {
        if let Some((law, instance)) = PEEPHOLES.first(query, inst) {
            for condition in law.conditions.iter().filter(|condition| condition.is_needed) {
                check!(search, SIDE_CONDITION, true, words = condition.words(true));
            }
            return Some(LawUse { inst, law, instance });
        }
        search.shortcut(false)?;
        let (peephole, instance, obstacle) = PEEPHOLES.nearest(query, inst)?;
        let law = title(peephole);
        match obstacle {
            Obstacle::LacksFlags(culprit, flags) => {
                let names = flags.iter_names().map(|(name, _)| Mention::code(name.to_lowercase()));
                check!(search, HAS_FLAGS, false, law, inst, culprit, flags = Mention::list(names));
            }
            Obstacle::OtherUse(culprit) => check!(search, WORTHWHILE, false, law, inst, culprit),
            Obstacle::Fails(condition) => {
                let (words, values) = (condition.words(false), values(&instance));
                check!(search, SIDE_CONDITION, false, law, inst, words, values);
            }
        }
        Some(LawUse { inst, law: peephole, instance })
    })
}

/// "mul-to-shift, `x * c = x << log2(c)`,"
fn title(law: &Peephole) -> Sentence {
    say!("{name}, {statement},", name = law.name.clone(), statement = Mention::code(&law.statement))
}

/// "Here `x` is `%n` and `c` is `8`"
fn values(instance: &Instance) -> Sentence {
    let meaning = |(letter, variable): (&str, Variable)| {
        let value: Value = instance.bindings.get(variable)?;
        Some(say!("{letter} is {value}", letter = Mention::code(letter), value))
    };
    let meanings = Variable::LETTERS.into_iter().filter_map(meaning);
    say!("Here {meanings}", meanings = Mention::list(meanings))
}

impl<Law: std::borrow::Borrow<Peephole>> Rewrite for LawUse<Law> {
    fn explain(&self, _: &Function) -> Explanation {
        let (law, bindings) = (self.law.borrow(), &self.instance.bindings);
        let has_letters = Variable::LETTERS.iter().any(|letter| bindings.get(letter.1).is_some());
        let needed = law.conditions.iter().filter(|condition| condition.is_needed);
        let reason = say!(
            "Replace {inst} by the law {name}: {statement}{conditions||, if |, if }{conditions}.{values}",
            conditions = Mention::list(needed.map(|condition| condition.words(true))),
            inst = self.inst,
            name = law.name.clone(),
            statement = Mention::code(&law.statement),
            values = has_letters.then(|| say!(" {values}.", values = values(&self.instance)))
        );
        let mut parts = Vec::new();
        law.left.each(&mut |part| parts.extend(part.name.and_then(|name| bindings.get(name))));
        Explanation::new(reason).lighting(parts)
    }

    fn apply(&self, edit: &mut Editor) {
        let LawUse { inst, ref instance, .. } = *self;
        match instance.same_but_for_flags(edit, inst) {
            Some(flags) => edit.amend(inst, |data| data.flags |= flags),
            None => {
                drop(carry_out(edit, inst, &instance.plan, &[Edit::Replace(inst, instance.value)]))
            }
        }
    }
}
