//! Changes to a pipeline, and the text that it is written back as.
//!
//! Every setting is part of the text, so a pipeline field, a link and the command line all say
//! the same thing in the same way.

use std::fmt;
use std::rc::Rc;

use phiscope_rules::own_law::OwnLaw;
use phiscope_rules::{IMPORTED, Knob, Options, PASSES, Pass, Rule, rules};

use super::{Invocation, Pipeline};

pub struct Preset {
    pub name: &'static str,
    pub about: &'static str,
    pub pipeline: &'static str,
}

/// The first is what the page starts with.
pub static PRESETS: &[Preset] = &[
    Preset {
        name: "Early",
        about: "simplifycfg as it first runs in -O2, with its default options",
        pipeline: "mem2reg,instsimplify,simplifycfg",
    },
    Preset {
        name: "Late",
        about: "simplifycfg as it runs after the loop passes in -O2: it hoists, sinks and builds tables",
        pipeline: "mem2reg,instsimplify,simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;\
                   switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>",
    },
    Preset {
        name: "Textbook",
        about: "Four rules: constant branches, unreachable blocks, merging and empty blocks",
        pipeline: "mem2reg,instsimplify,simplifycfg<only=remove-unreachable-blocks;only=fold-constant-branch;\
                   only=merge-blocks;only=skip-empty-block>",
    },
];

impl Invocation {
    pub(super) fn includes(&self, rule: &Rule) -> bool {
        match self.only {
            Some(only) => only.id == rule.id,
            None => self.pass.rules.iter().any(|it| it.id == rule.id) && !rule.is_retired(),
        }
    }

    /// The options that `pass` starts with. To name a rule is to ask for it, so the options that
    /// it waits for are turned on.
    pub(super) fn new(pass: &'static Pass, only: Option<&'static Rule>) -> Invocation {
        let mut options = Options::default();
        let knobs =
            only.iter().flat_map(|rule| rule.conditions).filter_map(|condition| condition.knob);
        knobs.filter(|knob| knob.is_switch).for_each(|knob| options.set(knob, 1));
        Invocation { pass, only, options }
    }
}

impl Pipeline {
    /// Whether some invocation would try `rule`, were it not switched off.
    pub fn includes(&self, rule: &Rule) -> bool {
        self.invocations.iter().any(|invocation| invocation.includes(rule))
    }

    /// Whether `rule` is an invocation of its own.
    pub(crate) fn runs_alone(&self, rule: &Rule) -> bool {
        self.invocations
            .iter()
            .any(|invocation| invocation.only.is_some() && invocation.includes(rule))
    }

    pub fn has_pass(&self, pass: &Pass) -> bool {
        self.invocations
            .iter()
            .any(|invocation| invocation.only.is_none() && invocation.pass.name == pass.name)
    }

    /// The options of the last invocation that includes `rule`, or else the defaults.
    pub fn options_for(&self, rule: &Rule) -> Options {
        let invocation = self.invocations.iter().rfind(|invocation| invocation.includes(rule));
        invocation.map(|invocation| invocation.options.clone()).unwrap_or_default()
    }

    /// The value of `knob` in the last invocation that has it.
    pub fn knob(&self, knob: &Knob) -> u32 {
        let invocation =
            self.invocations.iter().rfind(|invocation| invocation.pass.knobs().contains(&knob));
        invocation.map_or(knob.default, |invocation| invocation.options.get(knob))
    }

    /// Sets `knob` in every invocation that has it.
    pub fn set_knob(&mut self, knob: &'static Knob, value: u32) {
        for invocation in
            self.invocations.iter_mut().filter(|invocation| invocation.pass.knobs().contains(&knob))
        {
            invocation.options.set(knob, value);
        }
    }

    /// Gives `law` to the invocations of `own-law` that the pipeline has now. It is the one setting
    /// that the pipeline's text does not hold.
    pub fn set_law(&mut self, law: OwnLaw) {
        let law = Rc::new(law);
        for invocation in &mut self.invocations {
            invocation.options.law = Some(law.clone());
        }
    }

    /// Whether `rule` runs.
    pub fn is_on(&self, rule: &Rule) -> bool {
        self.invocations
            .iter()
            .any(|invocation| invocation.includes(rule) && invocation.options.allows(rule))
    }

    /// Switches `rule` on or off. One that no invocation includes is added as an invocation of its own.
    pub fn switch_rule(&mut self, rule: &'static Rule, on: bool) {
        if on && !self.includes(rule) {
            let pass = rules().find(|(_, it)| it.id == rule.id).expect("the rule is listed").0;
            let before =
                self.invocations.iter().position(|invocation| invocation.pass.name == pass.name);
            self.invocations.insert(
                before.unwrap_or(self.invocations.len()),
                Invocation::new(pass, Some(rule)),
            );
        }
        self.invocations
            .retain(|invocation| on || invocation.only.is_none_or(|only| only.id != rule.id));
        for invocation in self.invocations.iter_mut().filter(|invocation| invocation.includes(rule))
        {
            invocation.options.allow(rule, on);
        }
    }

    /// Adds `pass` ahead of those that usually follow it, or removes it everywhere.
    pub fn switch_pass(&mut self, pass: &'static Pass, on: bool) {
        let rank = |pass: &Pass| PASSES.iter().position(|it| it.name == pass.name);
        if !on {
            self.invocations.retain(|invocation| invocation.pass.name != pass.name);
        } else if !self.has_pass(pass) {
            let before =
                self.invocations.iter().position(|invocation| rank(invocation.pass) > rank(pass));
            self.invocations
                .insert(before.unwrap_or(self.invocations.len()), Invocation::new(pass, None));
        }
    }

    /// Runs `pass` once more at the end, as it last ran.
    pub fn append_pass(&mut self, pass: &'static Pass) {
        let last = self
            .invocations
            .iter()
            .rfind(|invocation| invocation.only.is_none() && invocation.pass.name == pass.name);
        self.invocations.push(last.cloned().unwrap_or_else(|| Invocation::new(pass, None)));
    }
}

/// `knob=3`, `knob` or `no-knob`.
pub(super) fn spell(knob: &Knob, value: u32) -> String {
    match value {
        _ if !knob.is_switch => format!("{}={value}", knob.id),
        0 => format!("no-{}", knob.id),
        _ => knob.id.to_owned(),
    }
}

/// `name<a;b>`, or `name` alone.
pub(super) fn with_params(name: &str, params: &[String]) -> String {
    if params.is_empty() { name.to_owned() } else { format!("{name}<{}>", params.join(";")) }
}

impl fmt::Display for Invocation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = Invocation::new(self.pass, self.only).options;
        let changed =
            self.pass.knobs().into_iter().filter(|knob| self.options.get(knob) != start.get(knob));
        let mut params: Vec<String> =
            changed.map(|knob| spell(knob, self.options.get(knob))).collect();

        let tried = self.pass.rules.iter().filter(|rule| self.includes(rule));
        let (on, off): (Vec<&Rule>, Vec<&Rule>) = tried.partition(|rule| self.options.allows(rule));
        let (word, listed) =
            if !on.is_empty() && on.len() < off.len() { ("only", on) } else { ("without", off) };
        params.extend(listed.iter().map(|rule| format!("{word}={}", rule.id)));
        out.write_str(&with_params(self.only.map_or(self.pass.name, |rule| rule.id), &params))
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lower = self.lowers.then(|| phiscope_rules::lower::PASS_NAME.to_owned());
        let imported = self.imported_steps.map(|steps| format!("{IMPORTED}<{steps}>"));
        let invocations = lower
            .into_iter()
            .chain(imported)
            .chain(self.invocations.iter().map(Invocation::to_string));
        out.write_str(&invocations.collect::<Vec<_>>().join(","))
    }
}
