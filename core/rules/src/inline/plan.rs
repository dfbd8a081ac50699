//! What the inliner did in a whole module. [`bottom_up`](super::bottom_up) fills it in.

use std::rc::Rc;

use phiscope_ir::{Function, Inst, Linking, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::call_graph::{CallGraph, Node};
use super::components::Components;
use super::frequencies::Frequencies;
use super::mentions::{Uses, add_uses, each_global, initializer};
use super::visit::{Mark, Visit};
use crate::Options;

pub struct Plan {
    pub(super) graph: CallGraph,
    pub(super) functions: Vec<Record>,
    /// The components of the call graph before any inlining, bottom-up.
    pub(super) components: Vec<Vec<Name>>,
    pub(super) options: Options,
    pub(super) uses: Uses,
    pub(super) copied: usize,
}

/// One function.
pub(super) struct Record {
    pub(super) original: Rc<Function>,
    pub(super) body: Rc<Function>,
    pub(super) is_reached: bool,
    /// The first member of its component, once that is finished.
    pub(super) leader: Node,
    pub(super) is_discardable: bool,
    pub(super) is_deleted: bool,
    pub(super) is_recursive: bool,
    pub(super) frequencies: Option<Rc<Frequencies>>,
    pub(super) marks: FxHashMap<Inst, Mark>,
    /// The last visit to each call.
    pub(super) visits: FxHashMap<Inst, Rc<Visit>>,
    pub(super) inlined: Vec<Rc<Visit>>,
}

impl Plan {
    pub(super) fn new(bodies: Vec<Rc<Function>>, linking: &Linking, options: &Options) -> Plan {
        let (graph, mut uses) = (CallGraph::new(&bodies, linking), Uses::default());
        bodies.iter().for_each(|func| add_uses(func, &mut uses));
        if let Some(context) = bodies.first().map(|func| &func.context) {
            for value in linking.variables.iter().filter_map(|&name| initializer(context, name)) {
                each_global(context, value, &mut |name| *uses.entry(name).or_default() += 1);
            }
        }
        let discardable: FxHashSet<&Name> = linking.discardable.iter().collect();
        let record = |(node, body): (Node, Rc<Function>)| Record {
            is_reached: false,
            leader: node,
            is_discardable: discardable.contains(&body.name),
            is_deleted: false,
            is_recursive: graph.callees(node).any(|callee| callee == node),
            frequencies: None,
            marks: FxHashMap::default(),
            visits: FxHashMap::default(),
            inlined: Vec::new(),
            original: body.clone(),
            body,
        };
        let functions = bodies.into_iter().enumerate().map(record).collect();
        let (order, options) = (graph.bottom_up(), options.clone());
        let mut plan = Plan { graph, functions, components: Vec::new(), options, uses, copied: 0 };
        for group in order {
            for members in &group {
                members.iter().for_each(|&node| plan.functions[node].is_reached = true);
                let names = members.iter().map(|&node| plan.functions[node].body.name).collect();
                plan.components.push(names);
            }
            plan.visit_group(Components::new(group));
        }
        plan
    }

    fn record(&self, name: Name) -> Option<&Record> {
        Some(&self.functions[*self.graph.nodes.get(&name)?])
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The function as the inliner found it.
    pub fn original(&self, name: Name) -> Option<&Function> {
        Some(&self.record(name)?.original)
    }

    /// The function as the inliner left it.
    pub fn body(&self, name: Name) -> Option<Rc<Function>> {
        Some(self.record(name)?.body.clone())
    }

    /// The components of the call graph before any inlining, bottom-up.
    pub fn components(&self) -> &[Vec<Name>] {
        &self.components
    }

    /// The calls that were inlined into `caller`, in order.
    pub fn inlined_in(&self, caller: Name) -> Vec<Rc<Visit>> {
        self.record(caller).map(|record| record.inlined.clone()).unwrap_or_default()
    }

    pub(super) fn visit(&self, caller: Name, call: Inst) -> Option<Rc<Visit>> {
        self.record(caller)?.visits.get(&call).cloned()
    }

    pub(super) fn reaches(&self, name: Name) -> bool {
        self.record(name).is_some_and(|record| record.is_reached)
    }

    /// Whether the function lost its last use, and no other module can need it.
    pub fn deletes(&self, name: Name) -> bool {
        self.record(name).is_some_and(|record| record.is_deleted)
    }
}
