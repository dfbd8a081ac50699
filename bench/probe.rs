//! The jobs that are timed both natively and in wasm. Each returns a count of what it made, by
//! which the caller sees that both did the same work.

use std::rc::Rc;

use phiscope_link::Recipe;
use phiscope_llvm::Module;
use phiscope_scene::layout::{Graph, Order, lay_out};
use phiscope_scene::{Stage, View};
use phiscope_session::{Query, Request, Session, encode};
use phiscope_trace::{Callees, Pipeline, Trace};
use serde_json::json;
use wasm_bindgen::prelude::*;

const STEPS_SHOWN: usize = 10;

#[wasm_bindgen]
pub struct Probe {
    module: Module,
    pipeline: Pipeline,
    /// With the chosen function open.
    session: Session,
    /// That function before any step.
    graph: Graph,
}

#[wasm_bindgen]
impl Probe {
    #[wasm_bindgen(constructor)]
    pub fn new(text: String, function: &str, passes: &str) -> Probe {
        let module = phiscope_llvm::read(text).expect("the input is valid");
        let pipeline = Pipeline::parse(passes).expect("the pipeline is valid");
        let index = module.find(function).expect("the input has the function");
        let func = module.function(index).expect("the function is valid");
        let mut trace = Trace::record(func, &pipeline);
        let graph = Stage::new(&mut trace).scene(&mut trace, 0).graph();
        let mut session = Session::default();
        session.set_text(module.text().to_owned());
        let recipe = Recipe::new(passes).on(function);
        session.answer(Request::Open(Query { recipe, ..Query::default() }));
        Probe { module, pipeline, session, graph }
    }

    /// The graph for other layout engines, as JSON.
    pub fn graph(&self) -> String {
        let nodes: Vec<_> = self.graph.nodes.iter().map(|it| [it.width, it.height]).collect();
        let edges: Vec<_> = self.graph.arcs.iter().map(|it| [it.from, it.to]).collect();
        json!({ "nodes": nodes, "edges": edges }).to_string()
    }

    /// Lays that graph out from nothing, and counts the nodes.
    pub fn layout(&self) -> usize {
        lay_out(&self.graph, &Order::new(&self.graph, [])).nodes.len()
    }

    /// Reads the module and traces every function, and counts the bytes of the steps' reasons.
    pub fn trace(&self) -> usize {
        let module = Rc::new(phiscope_llvm::read(self.module.text()).expect("the input is valid"));
        let callees = Callees::new(module.clone());
        let reasons = |index| {
            let mut func = module.function(index).expect("the function is valid");
            callees.show_to(&mut func);
            let trace = Trace::record(func, &self.pipeline);
            trace.steps().iter().map(|step| step.reason.text(trace.function()).len()).sum::<usize>()
        };
        (0..module.functions().len()).map(reasons).sum()
    }

    /// Answers the page's requests for some steps of the function, and counts the bytes.
    pub fn step(&mut self) -> usize {
        // More than the session keeps, so no run finds a scene from the run before.
        let frame =
            |step| encode(&self.session.answer(Request::Frame(step, View::default()))).len();
        (1..=STEPS_SHOWN).map(frame).sum()
    }
}

/// How long Linux has let this thread run.
fn processor_seconds() -> f64 {
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").expect("this is Linux");
    let nanoseconds = figures.split(' ').next().and_then(|it| it.parse::<f64>().ok());
    nanoseconds.expect("the time comes first") / 1e9
}

/// `probe FILE FUNCTION PASSES JOB` times one run of `trace` or `step`, and prints JSON.
fn main() {
    // wasm-bindgen calls this when the module loads.
    if cfg!(target_family = "wasm") {
        return;
    }
    let arguments: Vec<String> = std::env::args().collect();
    let [_, file, function, passes, job] = &arguments[..] else { panic!("give four arguments") };
    let text = std::fs::read_to_string(file).expect("the file can be read");
    let mut probe = Probe::new(text, function, passes);
    let start = processor_seconds();
    let made = match &job[..] {
        "trace" => probe.trace(),
        "step" => probe.step(),
        _ => panic!("there is no job {job}"),
    };
    println!("{}", json!({ "seconds": processor_seconds() - start, "made": made }));
}
