//! The rules that nearly apply, and what stops each.

use phiscope_link::HandStep;
use phiscope_rules::mem2reg;
use phiscope_scene::Name;
use phiscope_trace::{Choice, Miss, Step};
use serde::{Deserialize, Serialize};

use crate::script::hand_step;
use crate::stepper::{Stepper, entity_of, name_of};
use crate::wording::{Piece, pieces};

/// How many are listed for the whole function, and how many for a selection.
const NEAREST_FEW: usize = 4;
const MAX_LISTED: usize = 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WhyNot {
    /// A block, or the instructions of a row. With none, it is about the whole function.
    pub about: Vec<Name>,
    /// Asks about this rule alone, in the whole function.
    pub rule: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NearMisses {
    /// Real obstacles first, and then the nearest.
    pub nearest: Vec<NearMiss>,
    pub left_out: usize,
    pub too_early: Option<TooEarly>,
}

/// Says where to look while the variables are in stack slots, which hide their values from most
/// rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TooEarly {
    pub advice: String,
    /// The steps to look at instead, each with the label of its button.
    pub steps: Vec<(String, usize)>,
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NearMiss {
    /// Its rule and place. It is marked as forced if it could be made regardless.
    pub step: HandStep,
    pub title: String,
    /// The block where the rule would apply.
    pub block: Name,
    pub obstacles: Vec<Vec<Piece>>,
    pub culprits: Vec<Name>,
    pub remedy: Option<Remedy>,
    /// Whether it is refused because it might change what the program does.
    pub is_illegal: bool,
}

/// A pipeline under which nothing stops the rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remedy {
    pub label: String,
    pub pipeline: String,
}

impl WhyNot {
    pub(super) fn answer(self, stepper: &mut Stepper) -> NearMisses {
        let func = stepper.trace.function();
        let about = self.about.iter().filter_map(|&name| entity_of(name, func));
        let misses = match &self.rule {
            Some(rule) => stepper.trace.why_not_rule(&stepper.pipeline, rule),
            None => stepper.trace.why_not(&stepper.pipeline, about),
        };
        let most =
            if self.about.is_empty() && self.rule.is_none() { NEAREST_FEW } else { MAX_LISTED };
        let left_out = misses.len().saturating_sub(most);
        let describe = |miss: Miss| {
            let choice = Choice { rule: miss.rule, site: miss.site };
            NearMiss {
                step: hand_step(choice, func, miss.can_force),
                title: miss.rule.title.to_owned(),
                block: miss.site.block(func).into(),
                obstacles: miss.obstacles.iter().map(|it| pieces(it, func)).collect(),
                culprits: miss.culprits.into_iter().filter_map(name_of).collect(),
                remedy: miss
                    .fix
                    .map(|fix| Remedy { label: fix.label, pipeline: fix.pipeline.to_string() }),
                is_illegal: miss.is_illegal,
            }
        };
        let nearest = misses.into_iter().take(most).map(describe).collect();
        NearMisses { nearest, left_out, too_early: too_early(stepper) }
    }
}

fn too_early(Stepper { trace, pipeline, .. }: &Stepper) -> Option<TooEarly> {
    const IN_MEMORY: &str =
        "Some variables are still in memory, where most rules cannot follow their values.";
    let (steps, func) = (trace.steps(), trace.function());
    let promotes = |step: &Step| step.pass == mem2reg::PASS.name;

    if let Some(first) = (trace.position()..steps.len()).find(|&index| promotes(&steps[index])) {
        let promoted = first + steps[first..].iter().take_while(|step| promotes(step)).count();
        let mut places = vec![("Go to the end of mem2reg".to_owned(), promoted)];
        if promoted < steps.len() {
            places.push(("Go to the last step".to_owned(), steps.len()));
        }
        let advice =
            format!("{IN_MEMORY} Look again after mem2reg, which ends at step {promoted}.");
        return Some(TooEarly { advice, steps: places, remedy: None });
    }

    let is_left_out = !mem2reg::PASS.rules.iter().any(|rule| pipeline.includes(rule));
    let has_variable = || func.insts(func.entry()).any(|inst| mem2reg::is_promotable(func, inst));
    (is_left_out && has_variable()).then(|| {
        let mut pipeline = pipeline.clone();
        pipeline.switch_pass(&mem2reg::PASS, true);
        TooEarly {
            advice: format!("{IN_MEMORY} Add mem2reg to the pipeline, and look again after it."),
            steps: Vec::new(),
            remedy: Some(Remedy {
                label: "Put mem2reg first".into(),
                pipeline: pipeline.to_string(),
            }),
        }
    })
}
