//! One trace, told a step at a time.

use std::rc::Rc;

use phiscope_ir::{Block, Function};
use phiscope_link::{Landing, Script, Settings, StepName};
use phiscope_scene::{Abridger, Name, Stage, View};
use phiscope_trace::{
    Check, Entity, Interest, Pipeline, Step, Trace, cost_caveat, place_name, shown_place,
};

use crate::diff::diff_of_steps;
use crate::protocol::{Card, Frame, Outline, StepEntry, Traced};
use crate::questions::CachedWalkthrough;
use crate::script::replay;
use crate::source::{Chosen, Home, Start};
use crate::source_map::SourceMap;
use crate::walkthroughs::Walkthrough;
use crate::wording::pieces;
use crate::{Subject, imported, remarks};

pub(crate) struct Stepper {
    pub trace: Trace,
    pub pipeline: Pipeline,
    pub home: Home,
    pub stage: Stage,
    pub abridger: Abridger,
    pub outline: Rc<Outline>,
    pub walkthrough: Option<CachedWalkthrough>,
    pub is_fragment: bool,
}

impl Stepper {
    pub fn new(
        Chosen { start, home, mut notes, is_fragment }: Chosen,
        pipeline: Pipeline,
        script: &Script,
        settings: Settings,
    ) -> Stepper {
        let (mut offsets, mut imported_versions) = (None, Vec::new());
        let mut trace = match start {
            Start::Function(function) => {
                if pipeline.shows_lowering() {
                    let note = "The pass lower has no steps here, since this is LLVM IR already.";
                    notes.push(note.into());
                }
                Trace::record(function, &pipeline)
            }
            Start::Lowered(function, lowering, own) => {
                offsets = Some(own);
                Trace::record_lowered(function, &lowering, &pipeline)
            }
            Start::Imported(mut trace) => {
                let steps = trace.steps().iter().filter_map(Step::imported);
                imported_versions.extend(steps.map(|imported| imported.versions[1]));
                trace.continue_import(&pipeline);
                trace
            }
        };
        let (script, skipped) = replay(&mut trace, &pipeline, script);
        if let Some(why) = trace.was_stopped() {
            notes.push(format!("This is not the whole trace: {why}."));
        }
        let Home { index: function_index, language, is_bare_graph, .. } = home;
        let stage = Stage::with_settings(&mut trace, settings.settled(language, is_bare_graph));
        let import = home.modules.import();
        let import =
            import.map(|all| imported::outline(all, home.name(), &imported_versions, &mut trace));
        let mut pins = Vec::new();
        if import.is_some() {
            pins = imported::flaw(&mut trace);
            pins.extend(remarks::pins(&home.remarks, &home.modules, &mut trace));
        }
        let growth = imported::growth(&mut trace);
        // There, each value has the name that its variable gives it.
        trace.seek(trace.steps().len());
        let steps = trace.steps().iter().enumerate().map(|(index, step)| StepEntry {
            pass: step.pass_name().to_owned(),
            rule: step.id().to_owned(),
            title: match home.modules.import().zip(step.imported()) {
                Some((import, step)) => imported::title(import, step),
                None => step.heading().title.to_owned(),
            },
            place: place_name(trace.function(), step),
            shown_place: (growth.get(index).cloned())
                .unwrap_or_else(|| shown_place(trace.function(), step)),
            is_housekeeping: step.is_housekeeping(),
        });
        let steps = steps.collect();
        let source =
            offsets.map(|offsets| SourceMap::new(&mut trace, &offsets)).unwrap_or_default();
        let outline = Outline {
            function: home.name().to_owned(),
            function_index,
            language,
            is_bare_graph,
            notes,
            steps,
            passes: trace.passes(),
            script,
            skipped,
            source,
            import,
            pins,
            law: None,
        };
        Stepper {
            stage,
            abridger: Abridger::new(&mut trace),
            trace,
            pipeline,
            home,
            outline: Rc::new(outline),
            walkthrough: None,
            is_fragment,
        }
    }

    pub fn subject(&mut self) -> Subject<'_> {
        let Stepper { home, trace, pipeline, outline, .. } = self;
        Subject { modules: &home.modules, trace, pipeline, outline }
    }

    /// The trace, opened at the step that `name` stands for.
    pub fn land(&mut self, name: Option<&StepName>) -> Traced {
        let whole = Landing::Exact(self.outline.lowering_steps());
        let landing = name.map_or(whole, |name| self.outline.find(name));
        let frame = self.frame(landing.step(), &View::default());
        let frame = frame.expect("a name leads to a step of the trace");
        Traced { outline: self.outline.clone(), landing, frame }
    }

    pub fn frame(&mut self, step: usize, view: &View) -> Option<Frame> {
        let Stepper { abridger, stage, trace, .. } = self;
        match step {
            0 => Some(Frame::Start(abridger.start(stage, trace, view))),
            _ if step > trace.steps().len() => None,
            _ => {
                let transition = abridger.transition(stage, trace, step, view);
                let card = card(trace, &self.pipeline, step, self.is_fragment);
                Some(Frame::Step(card.into(), transition.into()))
            }
        }
    }
}

pub(crate) fn card(
    trace: &mut Trace,
    pipeline: &Pipeline,
    number: usize,
    is_fragment: bool,
) -> Card {
    let diff = diff_of_steps(trace, number - 1..number);
    let (step, function) = (&trace.steps()[number - 1], trace.function());
    let checks = |is_wanted: fn(&Check) -> bool| {
        let checks = step.checks().iter().filter(|check| is_wanted(check));
        checks.map(|check| pieces(&check.sentence, function)).collect()
    };
    Card {
        purpose: step.imported().and_then(imported::purposes),
        continuation: (step.imported().filter(|imported| imported.fault.is_none()))
            .map(|_| pipeline.after_imported(number).to_string())
            .filter(|continuation| *continuation != pipeline.to_string()),
        reason: pieces(&step.reason, function),
        conditions: checks(|check| check.held && check.condition.interest == Interest::Usual),
        minor_conditions: checks(|check| check.held && check.condition.interest != Interest::Usual),
        overruled: checks(|check| !check.held),
        concept: step.heading().concept.to_owned(),
        caveat: cost_caveat(function, step),
        llvm_function: step.heading().llvm.to_owned(),
        command: trace.opt_command(pipeline, number - 1, is_fragment),
        diff,
        walkthrough: Walkthrough::offered(trace).map(Walkthrough::start),
    }
}

pub(crate) fn name_of(entity: Entity) -> Option<Name> {
    match entity {
        Entity::Block(block) => Some(block.into()),
        Entity::Value(value) => Name::of(value),
    }
}

/// The block or instruction that the page means, if `function` has it at this step.
pub(crate) fn entity_of(name: Name, function: &Function) -> Option<Entity> {
    let is_meant = |entity: &Entity| name_of(*entity) == Some(name);
    let in_block = |block: Block| function.insts(block).map(Entity::from).chain([block.into()]);
    function.blocks().flat_map(in_block).find(is_meant)
}
