//! Runs rules on a function, one step at a time.

use std::rc::Rc;

use phiscope_analysis::{Analyses, Analysis};
use phiscope_ir::Function;

use crate::inline::Callees;
use crate::{
    BY_HAND, Cause, Check, Explanation, Finding, Knob, Match, Options, Pass, PassState, Rewrite,
    Rule, Search, Site, Step,
};

/// The most steps that one function may take. No real function comes near it.
pub const MAX_STEPS: usize = 1_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub steps: usize,
    /// The primitive changes in all the steps. One step can move thousands of edges.
    pub edits: usize,
}

type Listener<'a> = &'a mut dyn FnMut(&Function, Step);

pub struct Driver<'a> {
    func: &'a mut Function,
    /// Hears of each step just after it is made. Without one, nothing is explained.
    listener: Option<Listener<'a>>,
    pass: &'static str,
    pass_index: usize,
    options: Options,
    state: PassState,
    analyses: Analyses,
    steps: usize,
    edits: usize,
    /// It makes no step once it has reached either.
    pub limits: Limits,
}

impl<'a> Driver<'a> {
    pub fn new(func: &'a mut Function, listener: Option<Listener<'a>>) -> Driver<'a> {
        let (options, state, analyses) = Default::default();
        let limits = Limits { steps: MAX_STEPS, edits: usize::MAX };
        Driver {
            func,
            listener,
            pass: "",
            pass_index: 0,
            options,
            state,
            analyses,
            steps: 0,
            edits: 0,
            limits,
        }
    }

    pub fn func(&self) -> &Function {
        self.func
    }

    /// For a pass that works on other functions too: it edits one, and explains nothing.
    pub(crate) fn beside(func: &'a mut Function, options: &Options) -> Driver<'a> {
        Driver { options: options.clone(), ..Driver::new(func, None) }
    }

    /// From now on, rules see the module's other functions as `callees` has them.
    pub fn set_callees(&mut self, callees: Callees) {
        callees.show_to(self.func);
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps >= self.limits.steps || self.edits >= self.limits.edits
    }

    pub fn run_pass(&mut self, pass: &Pass, options: &Options) {
        (self.pass, self.options) = (pass.name, options.clone());
        (pass.run)(self);
        self.finish_pass();
    }

    /// Applies `rule` alone, everywhere, until it no longer matches.
    pub fn run_rule(&mut self, rule: &'static Rule, options: &Options) {
        (self.pass, self.options) = (rule.id, options.clone());
        let mut changed = true;
        while std::mem::take(&mut changed) {
            self.state = PassState::of_lone_rule();
            for site in rule.sites(self.func) {
                changed |= site.exists(self.func) && self.attempt(rule, site);
            }
        }
        self.finish_pass();
    }

    /// Each pass starts afresh, so that what it does depends on the function alone.
    fn finish_pass(&mut self) {
        (self.state, self.analyses) = Default::default();
        self.pass_index += 1;
    }

    /// Applies `rule` at `site` because the user chose to, and says whether that was possible.
    /// With `force`, a refusal does not stop it, so long as the edit can be made.
    pub fn run_by_hand(
        &mut self,
        rule: &'static Rule,
        site: Site,
        options: &Options,
        force: bool,
    ) -> bool {
        (self.pass, self.options, self.state) =
            (BY_HAND, options.clone(), PassState::of_lone_rule());
        match rule.find(self.search(), site) {
            Finding::Match { checks, rewrite } => self.make(rule, site, &*rewrite, checks),
            Finding::Refused { checks, forced: Some(rewrite) } if force => {
                self.make(rule, site, &*rewrite, checks)
            }
            _ => return false,
        }
        true
    }

    /// How many steps have been made so far.
    pub fn steps(&self) -> usize {
        self.steps
    }

    pub(crate) fn allows(&self, rule: &Rule) -> bool {
        self.options.allows(rule)
    }

    pub(crate) fn is_on(&self, knob: &Knob) -> bool {
        self.options.is_on(knob)
    }

    pub(crate) fn limit(&self, knob: &Knob) -> u32 {
        self.options.get(knob)
    }

    /// The `A` of the function as it is now.
    pub(crate) fn analysis<A: Analysis>(&self) -> Rc<A> {
        self.analyses.get(self.func)
    }

    /// Keeps the present `A` for the rest of the pass, however the function changes.
    pub(crate) fn remember<A: Analysis>(&mut self) {
        self.state.set(self.analysis::<A>());
    }

    /// Keeps `value` in place of the `A` that the pass remembers.
    pub(crate) fn remember_as<A: Analysis>(&mut self, value: A) {
        self.state.set(Rc::new(value));
    }

    pub(crate) fn remembered<A: Analysis>(&self) -> Rc<A> {
        self.search().remembered()
    }

    /// Applies the first of `rules` that matches at `site`.
    pub(crate) fn attempt_any(&mut self, rules: &[&'static Rule], site: Site) -> bool {
        rules.iter().any(|rule| self.attempt(rule, site))
    }

    /// Applies `rules` at `site` for as long as one matches.
    pub(crate) fn repeat(&mut self, rules: &[&'static Rule], site: Site) -> bool {
        let before = self.steps;
        while site.exists(self.func) && self.attempt_any(rules, site) {}
        self.steps > before
    }

    /// Whether [`Driver::attempt`] would apply `rule` at `site`.
    pub(crate) fn would_apply(&self, rule: &Rule, site: Site) -> bool {
        self.options.allows(rule) && rule.rewrite_at(&mut self.search().quietly(), site).is_some()
    }

    /// Applies `rule` if it matches at `site`, and says whether it did.
    pub(crate) fn attempt(&mut self, rule: &'static Rule, site: Site) -> bool {
        if self.is_exhausted() || !self.options.allows(rule) {
            return false;
        }
        let Some(rewrite) = rule.rewrite_at(&mut self.search().quietly(), site) else {
            return false;
        };
        // Most attempts fail, so the checks are gathered only for one that is known to match.
        let checks = match self.listener.is_some().then(|| rule.find(self.search(), site)) {
            Some(Finding::Match { checks, .. }) => checks,
            _ => Vec::new(),
        };
        self.make(rule, site, &*rewrite, checks);
        true
    }

    pub(crate) fn search(&self) -> Search<'_> {
        Search::new(self.func, &self.options, &self.state, &self.analyses)
    }

    fn make(&mut self, rule: &'static Rule, site: Site, rewrite: &dyn Rewrite, checks: Vec<Check>) {
        let told =
            self.listener.is_some().then(|| (rewrite.explain(self.func), site.place(self.func)));
        let record = self.analyses.edit(self.func, |edit| rewrite.apply(edit));
        self.steps += 1;
        self.edits += record.size();

        if let (Some(listener), Some((Explanation { reason, spotlight }, place))) =
            (&mut self.listener, told)
        {
            let (pass_index, state) = (self.pass_index, self.state.clone());
            let cause = Cause::Rule(Match { rule, site, checks, pass_index, state });
            listener(self.func, Step { pass: self.pass, cause, place, reason, spotlight, record });
        }
    }
}
