//! The JSON that people have stored. Only this file knows its keys, which must never change.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use crate::{
    Language, LessonPlace, Link, Place, Program, Recipe, Script, Settings, StepName, Tab, Trial,
    WalkthroughPlace,
};

/// The analyses that format 1 has.
const FIRST_ANALYSES: [&str; 5] =
    ["dominators", "post-dominators", "loops", "critical-edges", "liveness"];

/// The walkthroughs of steps that format 6 has.
const FIRST_WALKTHROUGHS: [&str; 3] = ["mem2reg", "moves", "adce"];

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Only those that differ from their defaults, so that a new setting makes no link longer.
fn changed_settings<S: Serializer>(settings: &Settings, serializer: S) -> Result<S::Ok, S::Error> {
    let [given, usual] = [*settings, Settings::default()].map(|settings| json!(settings));
    let fields = given.as_object().into_iter().flatten();
    serializer.collect_map(fields.filter(|&(key, value)| usual[key] != *value))
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredLink {
    source: String,
    #[serde(default)]
    language: Language,
    /// Always written, since the page's default may change.
    pipeline: String,
    #[serde(default, skip_serializing_if = "is_default")]
    function: Option<String>,
    #[serde(default, skip_serializing_if = "Script::is_empty")]
    by_hand: Script,
    #[serde(default, skip_serializing_if = "is_default")]
    law: Option<String>,
    #[serde(flatten)]
    place: StoredPlace,
    #[serde(default, skip_serializing_if = "is_default")]
    lesson: Option<LessonPlace>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredPlace {
    #[serde(default, skip_serializing_if = "is_default")]
    step: Option<StepName>,
    #[serde(default, skip_serializing_if = "is_default")]
    overlay: Option<StoredOverlay>,
    #[serde(flatten, serialize_with = "changed_settings")]
    settings: Settings,
    #[serde(default, skip_serializing_if = "is_default")]
    trial: StoredTrial,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct StoredOverlay {
    topic: String,
    #[serde(skip_serializing_if = "is_default")]
    block: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    phi: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    row: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    why: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    walk: Option<StoredWalkthrough>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct StoredWalkthrough {
    #[serde(default, skip_serializing_if = "is_default")]
    id: Option<String>,
    form: String,
    moves: usize,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct StoredTrial {
    #[serde(default, skip_serializing_if = "is_default")]
    tab: Option<TrialTab>,
    #[serde(flatten)]
    trial: Trial,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum TrialTab {
    Run,
    Check,
}

impl StoredOverlay {
    fn needs_format_7(&self) -> bool {
        let is_older = |id: &str| Place::ANALYSES.contains(&id) || FIRST_WALKTHROUGHS.contains(&id);
        let walkthrough = self.walk.as_ref().and_then(|walk| walk.id.as_deref());
        self.row.is_some() || self.topic == "law" || walkthrough.is_some_and(|id| !is_older(id))
    }

    fn needs_format_6(&self) -> bool {
        let is_analysis = |id: &str| Place::ANALYSES.contains(&id);
        let walkthrough = self.walk.as_ref().and_then(|walk| walk.id.as_deref());
        self.why.is_some()
            || is_analysis(&self.topic) && !FIRST_ANALYSES.contains(&self.topic.as_str())
            || walkthrough.is_some_and(|id| is_analysis(id) || id == "adce")
    }
}

impl StoredLink {
    /// The oldest format that holds all of it, so that it opens on as many copies as it can.
    pub(crate) fn version(&self) -> u32 {
        let StoredPlace { step, overlay, trial, .. } = &self.place;
        if self.law.is_some()
            || overlay.as_ref().is_some_and(StoredOverlay::needs_format_7)
            || self.lesson.as_ref().is_some_and(LessonPlace::needs_format_7)
        {
            return 7;
        }
        if overlay.as_ref().is_some_and(StoredOverlay::needs_format_6)
            || self.lesson.as_ref().is_some_and(LessonPlace::needs_format_6)
        {
            return 6;
        }
        if self.language.imports(&self.source.as_str()) {
            return 5;
        }
        if !matches!(self.language, Language::C | Language::Llvm) {
            return 4;
        }
        if !trial.trial.input.is_empty() {
            return 3;
        }
        let fits_format_1 = |StoredOverlay { topic, phi, walk, .. }: &StoredOverlay| {
            FIRST_ANALYSES.contains(&topic.as_str()) && phi.is_none() && walk.is_none()
        };
        let is_plain = self.lesson.is_none()
            && step.iter().all(|step| !step.rule.is_empty())
            && overlay.iter().all(fits_format_1);
        if is_plain { 1 } else { 2 }
    }
}

// A link that names no step opens at step 0. With lowering, that is not yet the whole function.
impl From<&Link> for StoredLink {
    fn from(link: &Link) -> StoredLink {
        let Link { program: Program { text, language }, recipe, mut place, lesson } = link.clone();
        let Recipe { pipeline, function, by_hand, law } = recipe;
        let step = place.step.or(language.is_lowered().then_some(StepName::INPUT));
        place.step = step.filter(|step| *step != StepName::START);
        let place = place.into();
        StoredLink { source: text, language, pipeline, function, by_hand, law, place, lesson }
    }
}

impl From<StoredLink> for Link {
    fn from(stored: StoredLink) -> Link {
        let StoredLink { source, language, pipeline, function, by_hand, law, place, lesson } =
            stored;
        let mut place = Place::from(place);
        let whole = if language.is_lowered() { StepName::INPUT } else { StepName::START };
        place.step = Some(place.step.unwrap_or(StepName::START)).filter(|step| *step != whole);
        let recipe = Recipe { pipeline, function, by_hand, law };
        Link { program: Program { text: source, language }, recipe, place, lesson }
    }
}

impl From<Place> for StoredPlace {
    fn from(place: Place) -> StoredPlace {
        let topic = place.overlay().unwrap_or_default().to_owned();
        let Place { step, tab, block, phi, row, why, walkthrough, trial, settings, .. } = place;
        let walk = walkthrough.map(|WalkthroughPlace { id, variant, frame }| StoredWalkthrough {
            id: Some(id).filter(|id| id != WalkthroughPlace::DEFAULT_ID),
            form: variant,
            moves: frame,
        });
        let overlay = Some(StoredOverlay { topic, block, phi, row, why, walk })
            .filter(|all| !is_default(all));
        let tab = match tab {
            Tab::Run => Some(TrialTab::Run),
            Tab::Check => Some(TrialTab::Check),
            _ => None,
        };
        StoredPlace { step, overlay, settings, trial: StoredTrial { tab, trial } }
    }
}

impl From<StoredPlace> for Place {
    fn from(StoredPlace { step, overlay, settings, trial }: StoredPlace) -> Place {
        let StoredOverlay { topic, block, phi, row, why, walk } = overlay.unwrap_or_default();
        let Place { tab, analysis, .. } = Place::at_overlay(&topic);
        let tab = match trial.tab {
            Some(TrialTab::Run) => Tab::Run,
            Some(TrialTab::Check) => Tab::Check,
            None => tab,
        };
        let walkthrough = walk.map(|StoredWalkthrough { id, form, moves }| WalkthroughPlace {
            id: id.unwrap_or_else(|| WalkthroughPlace::DEFAULT_ID.into()),
            variant: form,
            frame: moves,
        });
        Place {
            step,
            tab,
            analysis,
            block,
            phi,
            row,
            why,
            walkthrough,
            trial: trial.trial,
            settings,
        }
    }
}
