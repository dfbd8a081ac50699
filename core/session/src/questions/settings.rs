//! Every pass, rule, option and threshold, as the pipeline sets them.

use phiscope_trace::{Knob, PASSES, PRESETS, Pass, Pipeline, Preset, Rule, rule_named};
use serde::{Deserialize, Serialize};

use crate::stepper::Stepper;
use crate::with_lowering;

/// The settings, once these changes are made to the trace's pipeline. A change that has been
/// made already does nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WithChanges(pub Vec<Change>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub kind: SettingKind,
    pub id: String,
    pub value: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SettingKind {
    Pass,
    Rule,
    Option,
    Threshold,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub pipeline: String,
    pub presets: Vec<PresetEntry>,
    pub passes: Vec<PassSettings>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PresetEntry {
    pub name: String,
    pub about: String,
    /// Spelled as [`Settings::pipeline`] would be.
    pub pipeline: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PassSettings {
    pub pass: Setting,
    /// Its options, thresholds and rules.
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub kind: SettingKind,
    pub id: String,
    pub about: String,
    /// For all but a threshold, 1 is on and 0 is off.
    pub value: u32,
    /// What it is when the pass is named with nothing in `<…>`.
    pub default: u32,
    /// An option or a threshold can be set only while something in the pipeline reads it.
    pub can_change: bool,
}

impl WithChanges {
    pub(super) fn answer(self, stepper: &mut Stepper) -> Settings {
        let mut pipeline = stepper.pipeline.clone();
        for change in &self.0 {
            change.make(&mut pipeline);
        }
        let lowers = pipeline.shows_lowering();
        let preset = |&Preset { name, about, pipeline }: &Preset| PresetEntry {
            name: name.to_owned(),
            about: about.to_owned(),
            pipeline: Pipeline::parse(&with_lowering(pipeline, lowers))
                .expect("a preset is well formed")
                .to_string(),
        };
        Settings {
            pipeline: pipeline.to_string(),
            presets: PRESETS.iter().map(preset).collect(),
            passes: PASSES.iter().map(|pass| pass_settings(pass, &pipeline)).collect(),
        }
    }
}

impl Change {
    fn make(&self, pipeline: &mut Pipeline) -> Option<()> {
        let is_on = self.value != 0;
        match self.kind {
            SettingKind::Pass => {
                pipeline.switch_pass(PASSES.iter().find(|pass| pass.name == self.id)?, is_on)
            }
            SettingKind::Rule => pipeline.switch_rule(rule_named(&self.id)?.1, is_on),
            SettingKind::Option | SettingKind::Threshold => {
                let mut knobs = PASSES.iter().flat_map(|pass| pass.knobs());
                pipeline.set_knob(knobs.find(|knob| knob.id == self.id)?, self.value);
            }
        }
        Some(())
    }
}

fn pass_settings(pass: &Pass, pipeline: &Pipeline) -> PassSettings {
    let switch = |kind, id: &str, about: &str, is_on: bool, default: bool| Setting {
        kind,
        id: id.to_owned(),
        about: about.to_owned(),
        value: is_on.into(),
        default: default.into(),
        can_change: true,
    };
    let has_pass = pipeline.has_pass(pass);
    let can_change = pass.rules.iter().any(|rule| pipeline.includes(rule));
    let knob = |knob: &Knob| Setting { value: pipeline.knob(knob), can_change, ..setting_of(knob) };
    let rule = |rule: &&Rule| {
        let default = has_pass && !rule.is_retired();
        switch(SettingKind::Rule, rule.id, rule.title, pipeline.is_on(rule), default)
    };
    PassSettings {
        pass: switch(SettingKind::Pass, pass.name, "", has_pass, has_pass),
        settings: pass.knobs().into_iter().map(knob).chain(pass.rules.iter().map(rule)).collect(),
    }
}

pub(super) fn setting_of(knob: &Knob) -> Setting {
    Setting {
        kind: if knob.is_switch { SettingKind::Option } else { SettingKind::Threshold },
        id: knob.id.to_owned(),
        about: knob.about.to_owned(),
        value: knob.default,
        default: knob.default,
        can_change: true,
    }
}
