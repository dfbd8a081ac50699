//! The options and thresholds that steer the rules.

use std::rc::Rc;

use crate::Rule;
use crate::own_law::OwnLaw;

/// One option or threshold. It is declared beside the rule that reads it.
#[derive(Debug, PartialEq, Eq)]
pub struct Knob {
    /// LLVM's name: a parameter of the pass if the pass lists it, or else a flag of `opt`.
    pub id: &'static str,
    pub about: &'static str,
    pub default: u32,
    /// Whether it is only on (1) or off (0).
    pub is_switch: bool,
}

impl Knob {
    pub const fn switch(id: &'static str, default: bool, about: &'static str) -> Knob {
        Knob { id, about, default: default as u32, is_switch: true }
    }

    pub const fn limit(id: &'static str, default: u32, about: &'static str) -> Knob {
        Knob { id, about, default, is_switch: false }
    }
}

/// What differs from LLVM's defaults: knobs, rules that are switched off, and the user's own law.
#[derive(Clone, Default)]
pub struct Options {
    changed: Vec<(&'static Knob, u32)>,
    rules_off: Vec<&'static str>,
    pub law: Option<Rc<OwnLaw>>,
}

impl Options {
    pub fn get(&self, knob: &Knob) -> u32 {
        self.changed
            .iter()
            .find(|(it, _)| it.id == knob.id)
            .map_or(knob.default, |&(_, value)| value)
    }

    pub fn is_on(&self, knob: &Knob) -> bool {
        self.get(knob) != 0
    }

    pub fn changed(&self) -> &[(&'static Knob, u32)] {
        &self.changed
    }

    pub fn allows(&self, rule: &Rule) -> bool {
        !self.rules_off.contains(&rule.id)
    }

    /// The ids of the rules that are switched off.
    pub fn rules_off(&self) -> &[&'static str] {
        &self.rules_off
    }

    pub fn allow(&mut self, rule: &Rule, allowed: bool) {
        self.rules_off.retain(|&id| id != rule.id);
        self.rules_off.extend((!allowed).then_some(rule.id));
    }

    pub fn set(&mut self, knob: &'static Knob, value: u32) {
        self.changed.retain(|(it, _)| it.id != knob.id);
        if value != knob.default {
            self.changed.push((knob, value));
        }
    }
}
