//! The `show` block: what the stepper shows beside a page.

use phiscope_link::{
    HandStep, Notation, Place, Recipe, Script, SsaForm, StepName, Tab, Trial, WalkthroughPlace,
};
use serde::Deserialize;

use super::bare;
use super::exercise::Argument;
use crate::step;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Show {
    passes: Option<String>,
    function: Option<String>,
    law: Option<String>,
    step: Option<Step>,
    #[serde(default)]
    by_hand: Vec<ByHand>,
    #[serde(default)]
    resumed: bool,
    overlay: Option<Topic>,
    block: Option<String>,
    phi: Option<String>,
    row: Option<usize>,
    why: Option<String>,
    walkthrough: Option<String>,
    form: Option<String>,
    #[serde(default)]
    moves: usize,
    #[serde(default)]
    phi_sources: bool,
    notation: Option<Notation>,
    run: Option<Vec<Argument>>,
    #[serde(default)]
    replay: bool,
    rewrite: Option<String>,
    input: Option<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Step(Option<StepName>);

impl TryFrom<String> for Step {
    type Error = String;

    fn try_from(text: String) -> Result<Step, String> {
        step::parse(&text).map(Step)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Topic(String);

impl TryFrom<String> for Topic {
    type Error = String;

    fn try_from(topic: String) -> Result<Topic, String> {
        if Place::overlays().any(|it| it == topic) {
            return Ok(Topic(topic));
        }
        let known = Place::overlays().collect::<Vec<_>>().join(", ");
        Err(format!("there is no overlay `{topic}`. There are {known}"))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ByHand {
    step: Step,
    after: Option<Step>,
    #[serde(default)]
    forced: bool,
}

impl Show {
    fn is_walkthrough(&self) -> bool {
        self.overlay.as_ref().is_some_and(|Topic(word)| word == Place::WALKTHROUGH)
    }

    /// Refuses a key that would have no effect.
    pub fn checked(self) -> Result<Show, &'static str> {
        if self.overlay.is_none() && (self.block.is_some() || self.phi.is_some()) {
            Err("`block` and `phi` need an `overlay`")
        } else if self.block.is_none() && self.row.is_some() {
            Err("`row` needs a `block`")
        } else if self.overlay.is_none() && self.why.is_some() {
            Err("`why` needs an `overlay`")
        } else if !self.is_walkthrough()
            && (self.moves > 0 || self.form.is_some() || self.walkthrough.is_some())
        {
            Err("`walkthrough`, `moves` and `form` need `overlay = \"walkthrough\"`")
        } else {
            Ok(self)
        }
    }

    /// The passes, the function and the law stay as they were, unless it names others.
    pub fn after(self, earlier: &Recipe) -> (Recipe, Place) {
        let hand_step = |ByHand { step, after, forced }| {
            let StepName { rule, place, occurrence, .. } = step.0.unwrap_or(StepName::START);
            HandStep { after: after.and_then(|it| it.0), rule, place, occurrence, forced }
        };
        // Older pages need a link to the first walkthrough to name its form.
        let default_form = self.walkthrough.is_none().then(|| SsaForm::default().word().into());
        let walkthrough = self.is_walkthrough().then(|| WalkthroughPlace {
            id: self.walkthrough.unwrap_or_else(|| WalkthroughPlace::DEFAULT_ID.into()),
            variant: self.form.or(default_form).unwrap_or_default(),
            frame: self.moves,
        });
        let recipe = Recipe {
            pipeline: self.passes.unwrap_or_else(|| earlier.pipeline.clone()),
            function: self.function.map(bare).or_else(|| earlier.function.clone()),
            law: self.law.or_else(|| earlier.law.clone()),
            by_hand: Script {
                steps: self.by_hand.into_iter().map(hand_step).collect(),
                resumed: self.resumed,
            },
        };
        let overlay = self.overlay.map(|Topic(word)| Place::at_overlay(&word)).unwrap_or_default();
        let runs = (self.run.is_some() || self.input.is_some() || self.replay).then_some(Tab::Run);
        let mut place = Place {
            step: self.step.and_then(|Step(name)| name),
            tab: runs.or(self.rewrite.as_ref().map(|_| Tab::Check)).unwrap_or(overlay.tab),
            block: self.block.map(bare),
            phi: self.phi.map(|phi| format!("%{}", bare(phi))),
            row: self.row,
            why: self.why,
            walkthrough,
            trial: Trial {
                arguments: self.run.into_iter().flatten().map(Argument::text).collect(),
                replay: self.replay,
                rewrite: self.rewrite,
                input: self.input.unwrap_or_default(),
                ..Trial::default()
            },
            ..overlay
        };
        place.settings.phi_sources = self.phi_sources;
        place.settings.notation = self.notation;
        (recipe, place)
    }
}
