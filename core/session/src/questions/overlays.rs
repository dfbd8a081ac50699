//! The analyses that can be laid over the graph at any step.

use phiscope_dataflow::{ANALYSES, Analysis};
use phiscope_explain::say;
use phiscope_ir::{Block, Function};
use phiscope_link::WalkthroughPlace;
use phiscope_scene::BlockId;
use phiscope_trace::Trace;
use serde::{Deserialize, Serialize};

use crate::dataflow::{Solved, Why};
use crate::findings::{Annotator, Findings};
use crate::graph_overlays::{Draw, GRAPH_OVERLAYS};
use crate::stepper::Stepper;
use crate::walkthroughs::Walkthrough;

#[derive(Clone, Copy)]
pub struct Topic {
    /// Links hold this, so it never changes.
    pub id: &'static str,
    pub title: &'static str,
    pub definition: &'static str,
    /// `None` for one that shows the solution of the dataflow analysis with its id.
    pub(crate) draw: Option<Draw>,
}

impl Topic {
    /// Dominators are both a graph overlay and a dataflow analysis. The overlay is the topic.
    pub fn all() -> impl Iterator<Item = Topic> {
        let is_new = |analysis: &&&Analysis| GRAPH_OVERLAYS.iter().all(|it| it.id != analysis.id);
        let topic =
            |&&Analysis { id, title, definition, .. }| Topic { id, title, definition, draw: None };
        GRAPH_OVERLAYS.into_iter().chain(ANALYSES.iter().filter(is_new).map(topic))
    }

    pub fn named(id: &str) -> Option<Topic> {
        Topic::all().find(|topic| topic.id == id)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explore {
    /// The id of a [`Topic`].
    pub topic: String,
    pub block: Option<BlockId>,
    /// A fact or a statement that was clicked, as [`Why`] spells it.
    pub why: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explored {
    /// The id and the title of each topic: first those about the graph, and then those about data.
    pub topics: [Vec<(String, String)>; 2],
    pub definition: String,
    pub findings: Findings,
    /// Whether the findings are the answer to [`Explore::why`].
    pub says_why: bool,
    /// The first frame of the walkthrough that computes it.
    pub walkthrough: Option<WalkthroughPlace>,
}

impl Explore {
    pub(crate) fn answer(self, stepper: &mut Stepper) -> Explored {
        self.explore(&mut stepper.trace)
    }

    pub fn explore(&self, trace: &mut Trace) -> Explored {
        let topic = Topic::named(&self.topic).unwrap_or(GRAPH_OVERLAYS[0]);
        let chosen = trace.function().blocks().find(|block| Some(block.as_u32()) == self.block);
        let mut walkthrough = Walkthrough::named(topic.id).filter(|it| (it.is_offered)(trace));
        let (findings, says_why) = match (topic.draw, Analysis::named(topic.id)) {
            (Some(draw), _) => {
                let mut annotator = Annotator::new(trace.function());
                draw(&mut annotator, trace, chosen);
                (annotator.found, false)
            }
            (None, Some(analysis)) if walkthrough.is_some() => match Solved::new(analysis, trace) {
                Ok(solved) => self.solution(&solved, trace.function(), chosen),
                Err(limit) => {
                    let mut annotator = Annotator::new(trace.function());
                    annotator.remark(say!(
                        "This function is too large: {limit}.",
                        limit = limit.to_string()
                    ));
                    walkthrough = None;
                    (annotator.found, false)
                }
            },
            (None, _) => (Findings::of_flaw(trace.function()), false),
        };
        let group = |is_about_graph| {
            let topics = Topic::all().filter(|topic| topic.draw.is_some() == is_about_graph);
            topics.map(|topic| (topic.id.into(), topic.title.into())).collect()
        };
        Explored {
            topics: [true, false].map(group),
            definition: topic.definition.into(),
            findings,
            says_why,
            walkthrough: walkthrough.map(Walkthrough::start),
        }
    }

    /// Also says whether it is the answer to a question.
    fn solution(
        &self,
        solved: &Solved,
        func: &Function,
        chosen: Option<Block>,
    ) -> (Findings, bool) {
        let why = self.why.as_ref().and_then(|why| Why::read(&solved.flow, why));
        let findings =
            why.map_or_else(|| solved.overlay(func, chosen), |why| solved.explain(func, why));
        (Findings { questions: solved.questions_of_rows(), ..findings }, why.is_some())
    }
}
