//! Runs rules on a function, one step at a time.

use std::rc::Rc;

use phiscope_analysis::{GraphCache, LoopNest, loop_headers, reachable_blocks};
use phiscope_ir::{Block, Editor, EntitySet, Function, Inst, Record};

use crate::{
    Check, ConditionKind, Entity, Explanation, Finding, Knob, Options, Rewrite, Rule, Search,
    Sentence, Site,
};

/// The most steps that one function may take. No real function comes near it.
pub const MOST_STEPS: usize = 1_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub steps: usize,
    /// The primitive changes in all the steps. One step can move thousands of edges.
    pub edits: usize,
}

pub struct Pass {
    pub name: &'static str,
    /// The knobs that a pipeline sets in `name<…>`.
    pub params: &'static [&'static Knob],
    pub rules: &'static [&'static Rule],
    /// Tries the rules in LLVM's order.
    pub run: fn(&mut Driver),
}

impl Pass {
    /// Whether `opt` has it. LLVM leaves SSA only later, in machine code.
    pub fn is_in_llvm(&self) -> bool {
        self.name != crate::out_of_ssa::PASS.name
    }

    /// Its params, and then the thresholds of its rules.
    pub fn knobs(&self) -> Vec<&'static Knob> {
        let mut knobs = self.params.to_vec();
        for knob in self.rules.iter().flat_map(|rule| rule.conditions).filter_map(|it| it.knob) {
            if !knobs.contains(&knob) {
                knobs.push(knob);
            }
        }
        knobs
    }
}

/// The `pass` of a step that the user picked.
pub const BY_HAND: &str = "by hand";

/// What LLVM remembers during a pass and could not work out from the function alone.
#[derive(Clone, Default)]
pub struct Memory {
    /// The loop headers, as they were when the pass last looked.
    pub loop_headers: Rc<EntitySet<Block>>,
    /// Instructions from this id on were made by the pass. Without one, any may have been.
    pub first_new_inst: Option<Inst>,
    /// The blocks that could not be reached when the pass began.
    pub unreachable: Rc<EntitySet<Block>>,
    /// The loops, as they were when the pass began.
    pub loops: Rc<LoopNest>,
}

impl Memory {
    /// For using a rule outside any pass.
    pub fn of(func: &Function) -> Memory {
        let (reached, mut unreachable) = (reachable_blocks(func), EntitySet::new());
        unreachable.extend(func.blocks().filter(|&block| !reached.contains(block)));
        Memory {
            loop_headers: Rc::new(loop_headers(func)),
            first_new_inst: None,
            unreachable: Rc::new(unreachable),
            loops: Rc::new(LoopNest::new(func)),
        }
    }
}

/// One rewrite that was made.
#[derive(Clone)]
pub struct Step {
    pub pass: &'static str,
    /// How many passes the driver had finished.
    pub stage: usize,
    pub rule: &'static Rule,
    pub site: Site,
    /// What names the site: its instruction, its block, or both ends of its edge.
    pub place: Vec<Entity>,
    pub reason: Sentence,
    /// The rule's conditions. All held, unless the step was forced.
    pub checks: Vec<Check>,
    /// What matched, in the function as it was before the step.
    pub spotlight: Vec<Entity>,
    pub record: Record,
    /// What the rule could read when it matched.
    pub memory: Memory,
}

impl Step {
    /// Whether it was forced past a condition that keeps the program's meaning.
    pub fn may_be_wrong(&self) -> bool {
        self.checks.iter().any(|it| !it.held && it.condition.kind == ConditionKind::Correct)
    }
}

type Listener<'a> = &'a mut dyn FnMut(&Function, Step);

pub struct Driver<'a> {
    func: &'a mut Function,
    /// Hears of each step just after it is made. Without one, nothing is explained.
    listener: Option<Listener<'a>>,
    pass: &'static str,
    stage: usize,
    options: Options,
    pub(crate) memory: Memory,
    cache: GraphCache,
    steps: usize,
    edits: usize,
    /// It makes no step once it has reached either.
    pub limits: Limits,
}

impl<'a> Driver<'a> {
    pub fn new(func: &'a mut Function, listener: Option<Listener<'a>>) -> Driver<'a> {
        let (options, memory, cache) = Default::default();
        let limits = Limits { steps: MOST_STEPS, edits: usize::MAX };
        Driver {
            func,
            listener,
            pass: "",
            stage: 0,
            options,
            memory,
            cache,
            steps: 0,
            edits: 0,
            limits,
        }
    }

    pub fn func(&self) -> &Function {
        self.func
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps >= self.limits.steps || self.edits >= self.limits.edits
    }

    pub fn run_pass(&mut self, pass: &Pass, options: &Options) {
        (self.pass, self.options, self.memory) = (pass.name, options.clone(), Memory::default());
        (pass.run)(self);
        self.end_stage();
    }

    /// Applies `rule` alone, everywhere, until it no longer matches.
    pub fn run_rule(&mut self, rule: &'static Rule, options: &Options) {
        (self.pass, self.options) = (rule.id, options.clone());
        let mut changed = true;
        while std::mem::take(&mut changed) {
            self.memory = Memory::of(self.func);
            for site in rule.sites(self.func) {
                changed |= site.exists(self.func) && self.attempt(rule, site);
            }
        }
        self.end_stage();
    }

    /// A pass knows nothing of what the one before it worked out.
    fn end_stage(&mut self) {
        self.cache.edge_facts = Default::default();
        self.stage += 1;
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
        (self.pass, self.options, self.memory) = (BY_HAND, options.clone(), Memory::of(self.func));
        self.cache.refresh(self.func);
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

    pub(crate) fn is_on(&self, knob: &Knob) -> bool {
        self.options.is_on(knob)
    }

    pub(crate) fn remember_loop_headers(&mut self) {
        self.memory.loop_headers = Rc::new(loop_headers(self.func));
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

    /// Applies `rule` if it matches at `site`, and says whether it did.
    pub(crate) fn attempt(&mut self, rule: &'static Rule, site: Site) -> bool {
        if self.is_exhausted() || !self.options.allows(rule) {
            return false;
        }
        self.cache.refresh(self.func);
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

    fn search(&self) -> Search<'_> {
        Search::new(self.func, &self.options, &self.memory, &self.cache)
    }

    fn make(&mut self, rule: &'static Rule, site: Site, rewrite: &dyn Rewrite, checks: Vec<Check>) {
        let told =
            self.listener.is_some().then(|| (rewrite.explain(self.func), site.place(self.func)));
        let first_new = self.func.next_inst_id();
        let mut editor = Editor::new(self.func);
        rewrite.apply(&mut editor);
        let record = editor.finish();
        self.cache.edge_facts.follow(self.func, &record, first_new);
        self.steps += 1;
        self.edits += record.size();

        if let (Some(listener), Some((Explanation { reason, spotlight }, place))) =
            (&mut self.listener, told)
        {
            let (pass, stage, memory) = (self.pass, self.stage, self.memory.clone());
            listener(
                self.func,
                Step { pass, stage, rule, site, place, reason, checks, spotlight, record, memory },
            );
        }
    }
}
