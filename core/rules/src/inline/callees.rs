//! A read-only view of a module's functions, as they are at one point of a pipeline.
//!
//! A body is read and optimised when it is first asked for, and then remembered. All functions of
//! a module share these results, so a trace can stay one function's.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use phiscope_ir::{Context, Definitions, Function, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Plan;
use super::mentions::{Uses, add_uses, each_global, initializer};
use crate::Options;

#[derive(Clone)]
pub struct Callees {
    stage: Rc<Stage>,
    remembered: Rc<RefCell<Stages>>,
}

/// The stages of the latest pipeline, each under the text of the passes that lead to it.
type Stages = Vec<(String, Rc<Stage>)>;

/// The module as its text has it.
struct Written {
    definitions: Rc<dyn Definitions>,
    names: OnceCell<FxHashSet<Name>>,
    uses: OnceCell<Uses>,
}

/// The module after some passes that each work on one function, and then perhaps the inliner.
struct Stage {
    written: Rc<Written>,
    /// What it starts from, unless that is the text.
    earlier: Option<Rc<Stage>>,
    passes: Rc<dyn Fn(&mut Function)>,
    /// The bodies after those passes.
    bodies: RefCell<FxHashMap<Name, Option<Rc<Function>>>>,
    inliner: Option<Options>,
    plan: OnceCell<Rc<Plan>>,
}

impl Stage {
    fn new(
        written: Rc<Written>,
        earlier: Option<Rc<Stage>>,
        passes: Rc<dyn Fn(&mut Function)>,
        inliner: Option<Options>,
    ) -> Rc<Stage> {
        let (bodies, plan) = Default::default();
        Rc::new(Stage { written, earlier, passes, bodies, inliner, plan })
    }

    fn before_inlining(&self, name: Name) -> Option<Rc<Function>> {
        if let Some(known) = self.bodies.borrow().get(&name) {
            return known.clone();
        }
        let body = match &self.earlier {
            Some(earlier) if earlier.plan().is_some_and(|plan| plan.deletes(name)) => None,
            Some(earlier) => earlier.body(name).map(Rc::unwrap_or_clone),
            None => self.written.definitions.body(name),
        };
        let body = body.map(|mut func| {
            (self.passes)(&mut func);
            Rc::new(func)
        });
        self.bodies.borrow_mut().insert(name, body.clone());
        body
    }

    fn plan(&self) -> Option<&Rc<Plan>> {
        let (options, module) = (self.inliner.as_ref()?, &self.written.definitions);
        Some(self.plan.get_or_init(|| {
            let bodies = module.names().into_iter().filter_map(|name| self.before_inlining(name));
            Rc::new(Plan::new(bodies.collect(), &module.linking(), options))
        }))
    }

    fn body(&self, name: Name) -> Option<Rc<Function>> {
        self.plan().map_or_else(|| self.before_inlining(name), |plan| plan.body(name))
    }
}

impl Callees {
    /// The functions of `module`, as its text has them.
    pub fn new(module: Rc<dyn Definitions>) -> Callees {
        let (names, uses) = Default::default();
        let written = Rc::new(Written { definitions: module, names, uses });
        Callees {
            stage: Stage::new(written, None, Rc::new(|_| {}), None),
            remembered: Rc::default(),
        }
    }

    /// Lets rules see these callees from `func`, which belongs to their module.
    pub fn show_to(&self, func: &mut Function) {
        func.callees = Some(Rc::new(self.clone()));
    }

    pub fn of(func: &Function) -> Option<&Callees> {
        func.callees.as_ref()?.downcast_ref()
    }

    /// The same module after `passes`, and then after inlining if there is an `inliner`. It starts
    /// from `earlier`, or else from the text. `pipeline` spells all the passes up to here.
    pub fn after(
        &self,
        earlier: Option<&Callees>,
        pipeline: String,
        passes: Rc<dyn Fn(&mut Function)>,
        inliner: Option<Options>,
    ) -> Callees {
        let mut remembered = self.remembered.borrow_mut();
        let known = remembered.iter().find(|(text, _)| *text == pipeline);
        let stage = known.map(|(_, stage)| stage.clone()).unwrap_or_else(|| {
            let earlier = earlier.map(|earlier| earlier.stage.clone());
            let stage = Stage::new(self.stage.written.clone(), earlier, passes, inliner);
            remembered.retain(|(text, _)| pipeline.starts_with(text));
            remembered.push((pipeline, stage.clone()));
            stage
        });
        Callees { stage, remembered: self.remembered.clone() }
    }

    /// The module with `func` in place of the version that the pipeline alone gives. They differ
    /// after a step by hand, and then the inliner must decide afresh.
    pub(super) fn with_version_of(&self, func: &Function) -> Callees {
        let Stage { written, earlier, passes, bodies, inliner, .. } = &*self.stage;
        if self.stage.before_inlining(func.name).is_some_and(|usual| are_equal(&usual, func)) {
            return self.clone();
        }
        let stage = Stage::new(written.clone(), earlier.clone(), passes.clone(), inliner.clone());
        let mut own = func.clone();
        own.callees = None;
        stage.bodies.replace(bodies.borrow().clone());
        stage.bodies.borrow_mut().insert(func.name, Some(Rc::new(own)));
        Callees { stage, remembered: self.remembered.clone() }
    }

    /// As its text has it.
    pub fn module(&self) -> &dyn Definitions {
        &*self.stage.written.definitions
    }

    /// Whether the text defines `name`. This reads no body.
    pub fn defines(&self, name: Name) -> bool {
        let Written { definitions, names, .. } = &*self.stage.written;
        names.get_or_init(|| definitions.names().into_iter().collect()).contains(&name)
    }

    /// The body of `name` at this point of the pipeline, after its own inlining.
    pub fn body(&self, name: Name) -> Option<Rc<Function>> {
        self.defines(name).then(|| self.stage.body(name))?
    }

    /// What the inliner does in the whole module, if the pipeline has it at this point.
    pub fn plan(&self) -> Option<Rc<Plan>> {
        self.stage.plan().cloned()
    }

    /// How often the text of the module uses `name`.
    pub(super) fn written_uses(&self, context: &Context, name: Name) -> usize {
        let Written { definitions, uses, .. } = &*self.stage.written;
        let count = || {
            let mut uses = Uses::default();
            let bodies = definitions.names().into_iter().filter_map(|name| definitions.body(name));
            bodies.for_each(|func| add_uses(&func, &mut uses));
            let variables = definitions.linking().variables.into_iter();
            for value in variables.filter_map(|variable| initializer(context, variable)) {
                each_global(context, value, &mut |name| *uses.entry(name).or_default() += 1);
            }
            uses
        };
        uses.get_or_init(count).get(&name).copied().unwrap_or(0)
    }
}

/// Whether the two have the same code under the same ids, and would give new code the same ids.
fn are_equal(one: &Function, other: &Function) -> bool {
    let is_same_block = |block| {
        one.insts(block).eq(other.insts(block))
            && one.insts(block).all(|inst| one[inst] == other[inst])
    };
    (one.next_inst_id(), one.block_ids()) == (other.next_inst_id(), other.block_ids())
        && one.blocks().eq(other.blocks())
        && one.blocks().all(is_same_block)
}
