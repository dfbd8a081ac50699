//! Fill in the entries of the phi that a variable is about to get.

use phiscope_explain::simple::shown_value;
use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Block, Function, Inst, Value};
use phiscope_link::{Answer, SsaForm};
use phiscope_llvm::{print_block, print_value};
use phiscope_scene::{Part, Tone};
use phiscope_session::Subject;

use super::variable::Variable;
use super::{Form, Mark, Question, Task, block_named, spotlight};

pub struct PhiEntries {
    variable: Variable,
    block: Block,
    phi: Inst,
}

pub fn set(func: &Function, slot: &str, label: &str) -> Result<PhiEntries, String> {
    let variable = Variable::named(func, slot, SsaForm::Pruned)?;
    let block = block_named(func, label)?;
    let phi = variable.phi_in(block).ok_or(format!("%{label} needs no phi for %{slot}"))?;
    Ok(PhiEntries { variable, block, phi })
}

impl Task for PhiEntries {
    fn question(&self, subject: &Subject) -> Question<Sentence> {
        let (func, variable) = (subject.trace.function(), &self.variable);
        let prompt = say!(
            "When {slot} is converted to SSA, {block} gets the phi {phi}. What is its value from \
             each predecessor?",
            slot = variable.slot,
            block = self.block,
            phi = Mention::code(self.spell(self.phi.into()))
        );
        let preds = variable.ways_into(self.block).into_iter().map(|it| print_block(func, it));
        let mut values: Vec<_> = variable.values.iter().map(|&it| self.spell(it)).collect();
        values.sort();
        let placed = variable.phis.iter().map(|&(block, phi)| {
            let label = format!("φ {}", shown_value(&variable.promoted, phi.into()));
            match block == self.block {
                true => spotlight(block, &label),
                false => Part::Block(block.as_u32()).labelled(Tone::Phi, label),
            }
        });
        // In Simple, an assignment does not show the name that its value is about to get.
        let renamed = variable.values.iter().filter_map(|&value| {
            let inst = value.as_inst().filter(|&inst| inst < func.next_inst_id())?;
            let name = shown_value(&variable.promoted, value);
            let is_new = name != shown_value(func, value);
            is_new.then(|| Part::Row(inst.as_u32()).labelled(Tone::Plain, name))
        });
        let form = Form::Entries { preds: preds.collect(), values };
        Question { prompt, form, annotations: placed.chain(renamed).collect() }
    }

    fn answers_about<'a>(&'a self, _: &'a Subject) -> &'a Function {
        &self.variable.promoted
    }

    fn mark(&self, subject: &Subject, answer: &Answer) -> Option<Mark<Sentence>> {
        let (func, Answer::Entries(given)) = (subject.trace.function(), answer) else {
            return None;
        };
        let mut entries = self.variable.promoted[self.phi].entries();
        let fault = entries.find_map(|(right, pred)| {
            let label = print_block(func, pred);
            match given.iter().find(|it| it.0 == label) {
                _ if !self.variable.tree.is_reachable(pred) => None,
                None => Some(say!("The entry for {pred} is still empty.", pred)),
                Some((_, value)) if *value == self.spell(right) => None,
                Some((_, value)) => Some(self.why_not(pred, value)),
            }
        });
        let praise = "Each entry is the value that the variable has at the end of its predecessor.";
        Some(fault.map_or_else(|| Mark::right(say!(praise)), Mark::wrong))
    }
}

impl PhiEntries {
    fn spell(&self, value: Value) -> String {
        print_value(&self.variable.promoted, value)
    }

    fn why_not(&self, pred: Block, given: &str) -> Sentence {
        let Variable { slot, tree, promoted, values, .. } = &self.variable;
        let made = values.iter().find(|&&it| self.spell(it) == given).and_then(|it| it.as_inst());
        match made.map(|inst| promoted.block_of(inst)) {
            Some(home) if !tree.dominates(home, pred) => say!(
                "The entry for {pred} cannot be {given}. That value is defined in {home}, which \
                 does not dominate {pred}.",
                pred,
                given = Mention::code(given),
                home
            ),
            _ => say!(
                "At the end of {pred}, {slot} does not hold {given}. It holds {held}.",
                pred,
                slot = *slot,
                given = Mention::code(given),
                held = self.variable.at_end_of(pred).describe()
            ),
        }
    }
}
