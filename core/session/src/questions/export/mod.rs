//! The files of the Export menu.

mod figures;
mod handout;
mod lesson;

use std::rc::Rc;

use phiscope_dataflow::{Analysis, Order};
use phiscope_scene::export::{self, Figure, LegendLine};
use phiscope_scene::tour::Tour;
use phiscope_scene::{Annotation, Scene};
use phiscope_trace::Trace;
use serde::{Deserialize, Serialize};

use crate::dataflow::exam::{Exam, Markup};
use crate::dataflow::flow_of;
use crate::stepper::Stepper;
use crate::walkthroughs::dataflow::order_of;
use crate::wording::file_stem;
pub use figures::{Figures, Overlay};
pub use lesson::{BindPages, PrintPage, PrintedQuestion};

/// A file of the whole trace is refused past this many steps.
const MAX_STEPS: usize = 200;
/// An animation holds every state in full, and is refused past this many instructions in all.
const MAX_ANIMATED_ROWS: usize = 15_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    Svg,
    Dot,
    Tikz,
    /// The whole module, with the function as it is at this step.
    Module,
    AnimatedSvg,
    Handout,
    /// The table of the dataflow analysis on show.
    Exam(Exam),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportOf(pub Export, pub Layers);

/// What is on screen besides the step's own graph.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layers {
    /// It is worked out again here, so a file of every step can have it too.
    pub overlay: Option<Overlay>,
    /// The rest is what another tool or an exercise has drawn at this step.
    pub scene: Option<Rc<Scene>>,
    pub marks: Vec<Annotation>,
    pub tour: Option<Tour>,
    pub caption: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub media_type: String,
    pub content: String,
}

impl ExportOf {
    pub(super) fn answer(self, stepper: &mut Stepper) -> Result<File, String> {
        let ExportOf(format, layers) = self;
        let Stepper { trace, home, .. } = stepper;
        let step = trace.position();
        let content = match format {
            Export::Svg => export::svg(layers.figure(stepper)?),
            Export::Dot => export::dot(layers.figure(stepper)?),
            Export::Tikz => export::tikz(&[layers.figure(stepper)?]),
            Export::Module => home.print(trace).map_err(|error| match error.line {
                0 => format!("In the module, {}.", error.message),
                line => format!("On line {line} of the module, {}.", error.message),
            })?,
            Export::AnimatedSvg => animation(stepper, layers.overlay.as_ref())?,
            Export::Handout => handout::handout(stepper, layers.overlay.as_ref())?,
            Export::Exam(exam) => table(exam, trace, layers.overlay.as_ref())?,
        };
        let view = match &layers.overlay {
            None => String::new(),
            Some(Overlay::Analysis { id, .. }) => format!("-{id}"),
            Some(Overlay::Walkthrough(at)) => format!("-move-{}", at.place.frame),
        };
        let (ending, media_type) = match format {
            Export::Svg => (format!("step-{step}{view}.svg"), "image/svg+xml"),
            Export::Dot => (format!("step-{step}{view}.dot"), "text/vnd.graphviz"),
            Export::Tikz => (format!("step-{step}{view}.tex"), "application/x-tex"),
            Export::Module => (format!("step-{step}.ll"), "application/octet-stream"),
            Export::AnimatedSvg => ("animation.svg".into(), "image/svg+xml"),
            Export::Handout => ("handout.html".into(), "text/html"),
            Export::Exam(Exam { markup, is_solved }) => {
                let stem = if is_solved { "solved-table" } else { "empty-table" };
                match markup {
                    Markup::Latex => (format!("{stem}.tex"), "application/x-tex"),
                    Markup::Markdown => (format!("{stem}.md"), "text/markdown"),
                }
            }
        };
        let name = format!("{}-{ending}", file_stem(&stepper.outline.function));
        Ok(File { name, media_type: media_type.into(), content })
    }
}

impl Layers {
    fn figure(&self, Stepper { stage, trace, .. }: &mut Stepper) -> Result<Figure, String> {
        let mut figures = Figures::new(stage, trace, self.overlay.as_ref())?;
        let mut figure = figures.figure(figures.current);
        figure.scene = self.scene.clone().unwrap_or(figure.scene);
        figure.marks.splice(..0, self.marks.iter().cloned());
        figure.legend.extend(self.caption.clone().map(LegendLine::Heading));
        figure.hides_changes |= self.tour.is_some();
        Ok(Figure { tour: self.tour.clone(), ..figure })
    }
}

/// In the order of the walkthrough, if one is open.
fn table(exam: Exam, trace: &mut Trace, overlay: Option<&Overlay>) -> Result<String, String> {
    let (id, variant) = match overlay {
        Some(Overlay::Analysis { id, .. }) => (&**id, ""),
        Some(Overlay::Walkthrough(at)) => (&*at.place.id, &*at.place.variant),
        None => ("", ""),
    };
    let analysis = Analysis::named(id).ok_or("Choose a dataflow analysis under Analyse first.")?;
    if trace.fault().is_some() {
        return Err("This version is not valid IR.".into());
    }
    let order = order_of(variant).unwrap_or(Order::following(analysis.direction()));
    exam.write(&flow_of(analysis, trace), order)
}

/// The number of the last figure, if one file can hold them all.
fn step_count(figures: &Figures) -> Result<usize, String> {
    match figures.last() {
        count @ ..=MAX_STEPS => Ok(count),
        count => Err(format!(
            "This trace has {count} steps, and the limit is {MAX_STEPS}. \
             Take some passes out of the pipeline, or export single steps."
        )),
    }
}

fn animation(
    Stepper { trace, stage, .. }: &mut Stepper,
    overlay: Option<&Overlay>,
) -> Result<String, String> {
    let mut figures = Figures::new(stage, trace, overlay)?;
    step_count(&figures)?;
    figures
        .refuse_long(MAX_ANIMATED_ROWS)
        .map_err(|why| format!("This trace is too long: {why}."))?;
    Ok(figures.animated_svg())
}
