//! Why was this not simplified? Asks every rule, and ranks those that came close.

use phiscope_analysis::{Analyses, distinct};
use phiscope_explain::say;
use phiscope_ir::{Block, Function, Op, Value};
use phiscope_rules::{
    Check, ConditionKind, Entity, Finding, Interest, Pass, PassState, Rule, Search, Sentence, Site,
    Step, rules,
};
use rustc_hash::FxHashSet;

use crate::Pipeline;

/// A rule whose shape is in the function, but which does not apply there.
pub struct Miss {
    pub rule: &'static Rule,
    pub site: Site,
    /// What stops it: never empty, and the first is the one that LLVM would stop at.
    pub obstacles: Vec<Sentence>,
    /// What to light up: what the obstacles name, or else what the rewrite would change.
    pub culprits: Vec<Entity>,
    pub fix: Option<Fix>,
    /// Whether the edit could be made regardless.
    pub can_force: bool,
    /// Whether forcing it might change what the program does.
    pub is_illegal: bool,
    /// Everything that the rewrite would touch or the obstacles name.
    involves: Vec<Entity>,
    /// It involves what was asked about, but would apply at another place.
    is_elsewhere: bool,
    hindrance: Hindrance,
    /// Smaller is nearer.
    distance: (usize, u8),
}

/// What kind of thing stops a rule, in the order in which they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hindrance {
    /// Something in the program or in the settings that the reader may not have seen.
    Real,
    /// The rewrite is still to come, or the passes that are running may yet make it needless.
    Temporary,
    /// The graph plainly has another shape, as when a block with two successors is not merged.
    Trivial,
}

impl Miss {
    /// Real obstacles come first. Among them, those at the very place that was asked about come
    /// first, and then the nearest.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        (self.hindrance, self.is_elsewhere, self.distance)
    }

    /// Says that the trace goes on to make this very rewrite, at step `number`, so that there is
    /// nothing to fix.
    pub(crate) fn happens_at(&mut self, number: usize) {
        self.hindrance = Hindrance::Temporary;
        if self.distance.0 == 0 {
            self.obstacles = vec![say!("Nothing stops this: it happens at step {number}", number)];
        } else {
            self.obstacles
                .push(say!("That changes later: the rule applies at step {number}", number));
            self.fix = None;
        }
    }
}

/// A change of settings that removes every obstacle.
pub struct Fix {
    pub label: String,
    pub pipeline: Pipeline,
}

/// The misses in `func`, real obstacles first. `next` is the step that the trace makes from here, and
/// `about` limits them to those that involve a block, or any of some instructions.
pub fn why_not(
    func: &Function,
    pipeline: &Pipeline,
    next: Option<&Step>,
    about: impl IntoIterator<Item = Entity>,
) -> Vec<Miss> {
    misses_of(rules(), func, pipeline, next, next.is_none(), &Vec::from_iter(about))
}

/// `is_at_end` says that the passes have run and finished.
pub(crate) fn misses_of(
    rules: impl Iterator<Item = (&'static Pass, &'static Rule)>,
    func: &Function,
    pipeline: &Pipeline,
    next: Option<&Step>,
    is_at_end: bool,
    about: &[Entity],
) -> Vec<Miss> {
    let blocks = match about.iter().find_map(|&entity| block_of(func, entity)) {
        Some(block) => neighbourhood(func, block),
        None => func.blocks().collect(),
    };
    let analyses = Analyses::default();
    let (mut misses, mut of_other_passes, mut is_answered) = (Vec::new(), Vec::new(), false);
    let is_of_interest = |&(pass, rule): &(&Pass, &Rule)| {
        (pass.always_offers(rule) && !rule.is_retired()) || pipeline.includes(rule)
    };
    for (pass, rule) in rules.filter(is_of_interest) {
        let state = match next.filter(|step| step.pass == pass.name).and_then(Step::matched) {
            Some(matched) => matched.state.clone(),
            None if pipeline.runs_alone(rule) => PassState::of_lone_rule(),
            None => PassState::default(),
        };
        let options = pipeline.options_for(rule);
        let diagnosis = Diagnosis { func, pipeline, pass, rule, is_at_end };
        for site in rule.sites_in(func, &blocks) {
            let search = Search::new(func, &options, &state, &analyses);
            // A pass that is not running is of interest only where it would do something, or at
            // the very instruction that was asked about.
            let is_asked = matches!(site, Site::Inst(inst) if about.contains(&inst.into()));
            let is_on = pipeline.is_on(rule);
            let finding =
                rule.find(if is_asked || is_on { search } else { search.quietly() }, site);
            let is_refused = matches!(finding, Finding::Refused { .. });
            is_answered |= is_asked && is_on && is_refused;
            let list = if is_refused && !is_on { &mut of_other_passes } else { &mut misses };
            list.extend(diagnosis.miss(site, finding));
        }
    }

    // Other passes would mostly repeat the answer of the one that the reader chose.
    if !is_answered {
        misses.append(&mut of_other_passes);
    }
    let is_asked_about = |&entity: &Entity| about.iter().any(|&about| covers(func, about, entity));
    misses.retain(|miss| about.is_empty() || miss.involves.iter().any(is_asked_about));
    for miss in &mut misses {
        miss.is_elsewhere = !miss.site.place(func).iter().any(is_asked_about);
    }
    misses.sort_by_key(Miss::rank);
    // Rules that share a condition would all say the same thing.
    let mut said = FxHashSet::default();
    misses.retain(|miss| said.insert((miss.obstacles[0].text(func), miss.site.block(func))));
    misses
}

struct Diagnosis<'a> {
    func: &'a Function,
    pipeline: &'a Pipeline,
    pass: &'static Pass,
    rule: &'static Rule,
    is_at_end: bool,
}

impl Diagnosis<'_> {
    fn miss(&self, site: Site, finding: Finding) -> Option<Miss> {
        let mut miss = match finding {
            Finding::NotThisShape => return None,
            Finding::Match { rewrite, .. } => {
                let mut miss = self.not_tried(site);
                miss.culprits = site.place(self.func);
                miss.involves = rewrite.explain(self.func).spotlight;
                miss
            }
            Finding::Refused { checks, forced } => {
                let is_hopeless = !checks[0].held && forced.is_none();
                let failed: Vec<Check> = checks.into_iter().filter(|check| !check.held).collect();
                let mut miss = self.refused(site, failed, forced.is_some());
                // Having no edit to make from the very first condition is further off than
                // failing a second one.
                miss.distance.0 += 2 * usize::from(is_hopeless);
                miss.involves = forced.map_or(Vec::new(), |it| it.explain(self.func).spotlight);
                // A budget is overrun by all that would change, and by nothing in particular.
                if miss.culprits.is_empty() {
                    miss.culprits.clone_from(&miss.involves);
                }
                miss
            }
        };
        miss.involves.extend(miss.culprits.iter().copied().chain(site.place(self.func)));
        Some(miss)
    }

    fn refused(&self, site: Site, failed: Vec<Check>, can_force: bool) -> Miss {
        let has = |kind| failed.iter().any(|check| check.condition.kind == kind);
        let fix = self.turn_knobs(&failed).filter(|_| can_force);
        let remoteness = match () {
            () if fix.is_some() => 0,
            () if has(ConditionKind::Possible) => 3,
            () => 1,
        };
        let is_trivial = failed.iter().any(|check| check.condition.interest == Interest::Obvious);
        Miss {
            rule: self.rule,
            site,
            hindrance: if is_trivial { Hindrance::Trivial } else { Hindrance::Real },
            culprits: failed.iter().flat_map(|check| check.sentence.entities()).collect(),
            distance: (failed.len(), remoteness),
            is_illegal: has(ConditionKind::Correct),
            obstacles: failed.into_iter().map(|check| check.sentence).collect(),
            fix,
            can_force,
            involves: Vec::new(),
            is_elsewhere: false,
        }
    }

    fn turn_knobs(&self, failed: &[Check]) -> Option<Fix> {
        let (mut pipeline, mut labels) = (self.pipeline.clone(), Vec::new());
        for check in failed {
            let (knob, value) = check.condition.knob.zip(check.needs)?;
            pipeline.set_knob(
                knob,
                if knob.is_switch { value } else { value.max(pipeline.knob(knob)) },
            );
            labels.push(match (knob.is_switch, value) {
                (true, 0) => format!("Turn {} off", knob.id),
                (true, _) => format!("Turn {} on", knob.id),
                (false, _) => format!("Raise the limit to {value}"),
            });
        }
        Some(Fix { label: labels.join("; "), pipeline })
    }

    /// The rule matches, so it is the pipeline that keeps it from being applied.
    fn not_tried(&self, site: Site) -> Miss {
        let (mut pipeline, name) = (self.pipeline.clone(), self.pass.name);
        let (template, label, remoteness) = if !pipeline.includes(self.rule) {
            pipeline.switch_pass(self.pass, true);
            let remoteness = if self.pass.prepares_for_others { 0 } else { 2 };
            (
                "This applies at {place}, but it belongs to {pass}, which is not in the pipeline",
                Some(format!("Add {name}")),
                remoteness,
            )
        } else if !pipeline.is_on(self.rule) {
            pipeline.switch_rule(self.rule, true);
            (
                "This applies at {place}, but the rule is switched off",
                Some(format!("Switch {} on", self.rule.id)),
                0,
            )
        } else if self.is_at_end {
            pipeline.append_pass(self.pass);
            (
                "This applies at {place} now, but {pass} had already finished",
                Some(format!("Run {name} again")),
                0,
            )
        } else {
            (
                "Nothing stops this at {place}, but {pass} is not visiting that place at this step",
                None,
                0,
            )
        };
        let is_temporary = label.is_none() || (remoteness > 0 && !self.is_at_end);
        let place = site.place(self.func).pop().unwrap_or(self.func.entry().into());
        Miss {
            rule: self.rule,
            site,
            obstacles: vec![say!(template, pass = name, place)],
            culprits: Vec::new(),
            hindrance: if is_temporary { Hindrance::Temporary } else { Hindrance::Real },
            // An obstacle in a pass that the reader chose is nearer than what another pass would do.
            distance: (if remoteness > 0 { 4 } else { usize::from(label.is_some()) }, remoteness),
            fix: label.map(|label| Fix { label, pipeline }),
            can_force: true,
            is_illegal: false,
            involves: Vec::new(),
            is_elsewhere: false,
        }
    }
}

/// The block that `entity` is or is in, if it is in the function at this step.
pub fn block_of(func: &Function, entity: Entity) -> Option<Block> {
    match entity {
        Entity::Block(block) => func.has_block(block).then_some(block),
        Entity::Value(Value::Inst(inst)) => func.has_inst(inst).then(|| func.block_of(inst)),
        Entity::Value(_) => None,
    }
}

/// Whether asking about `about` is asking about `entity`. The rules on phis and on branches name
/// blocks, so a phi or a terminator stands for its block too.
fn covers(func: &Function, about: Entity, entity: Entity) -> bool {
    match (about, entity) {
        (Entity::Block(block), _) => block_of(func, entity) == Some(block),
        (Entity::Value(Value::Inst(inst)), Entity::Block(block)) => {
            let op = func[inst].op;
            (op == Op::Phi || op.is_terminator()) && block_of(func, about) == Some(block)
        }
        _ => about == entity,
    }
}

/// The blocks whose rules could involve `block`: those within two edges of it, and the entry,
/// which holds the stack slots.
fn neighbourhood(func: &Function, block: Block) -> Vec<Block> {
    let around = |block| func.preds(block).chain(func.succs(block).iter().copied()).chain([block]);
    distinct(
        [block, func.entry()]
            .into_iter()
            .chain(distinct(around(block)).into_iter().flat_map(around)),
    )
}
