//! The call graph, and the order in which the inliner visits it.
//!
//! Functions that call each other form a *strongly connected component*. The components are visited
//! bottom-up, so a callee is finished before its callers. A function whose address is used may yet
//! be called, so such references count for the order too, as they do in LLVM's `LazyCallGraph`.

use std::rc::Rc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use phiscope_ir::{Function, Linking, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::direct_calls;
use super::mentions::{all_insts, constants_of, initializer, referred_to};

/// A function, by its place among the module's definitions.
pub(super) type Node = usize;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub to: Node,
    /// Otherwise it is only a reference.
    pub is_call: bool,
}

pub(super) struct CallGraph {
    pub nodes: FxHashMap<Name, Node>,
    /// At most one for each pair, oldest first. A call that is gone stays as a reference.
    pub edges: Vec<Vec<Edge>>,
    /// The functions that other modules or variables can lead to.
    roots: Vec<Node>,
}

impl CallGraph {
    pub fn new(functions: &[Rc<Function>], linking: &Linking) -> CallGraph {
        let nodes = functions.iter().map(|func| func.name).zip(0..).collect();
        let mut graph = CallGraph { nodes, edges: Vec::new(), roots: Vec::new() };
        let Some(context) = functions.first().map(|func| &func.context) else { return graph };
        for func in functions {
            let calls = graph.called_by(func).into_iter().map(|to| Edge { to, is_call: true });
            let constants = all_insts(func).flat_map(|inst| constants_of(func, inst)).collect();
            let references = graph.defined(referred_to(context, constants));
            let mut seen = FxHashSet::default();
            let edges = calls.chain(references.map(|to| Edge { to, is_call: false }));
            let edges = edges.filter(|edge| seen.insert(edge.to)).collect();
            graph.edges.push(edges);
        }
        let is_visible = |&name: &Name| context.global(name).is_some_and(|own| !own.is_internal);
        let mut roots: Vec<Name> =
            functions.iter().map(|func| func.name).filter(is_visible).collect();
        let values = linking.variables.iter().filter_map(|&name| initializer(context, name));
        roots.extend(referred_to(context, values.collect()));
        graph.roots = graph.defined(roots).collect();
        graph
    }

    fn defined(&self, names: Vec<Name>) -> impl Iterator<Item = Node> {
        names.into_iter().filter_map(|name| self.nodes.get(&name).copied())
    }

    /// The defined functions that `func` calls, in the order of its first call of each.
    pub fn called_by(&self, func: &Function) -> Vec<Node> {
        let mut seen = FxHashSet::default();
        let called = direct_calls(func).filter_map(|(_, name)| self.nodes.get(&name).copied());
        called.filter(|&node| seen.insert(node)).collect()
    }

    pub fn callees(&self, node: Node) -> impl Iterator<Item = Node> {
        self.edges[node].iter().filter(|edge| edge.is_call).map(|edge| edge.to)
    }

    /// The components of the graph with its references, bottom-up. Each is a list of components
    /// of the calls alone, bottom-up too. A function that no root leads to is left out.
    pub fn bottom_up(&self) -> Vec<Vec<Vec<Node>>> {
        let all: Vec<Node> = (0..self.edges.len()).collect();
        let groups = self.components(&all, &self.roots, |_| true);
        groups.iter().map(|group| self.components(group, group, |edge| edge.is_call)).collect()
    }

    /// The components among `nodes` that `roots` lead to, in the order in which a depth-first
    /// search finishes them. Each starts with the function that the search finished last.
    fn components(
        &self,
        nodes: &[Node],
        roots: &[Node],
        is_followed: fn(&Edge) -> bool,
    ) -> Vec<Vec<Node>> {
        let mut graph = DiGraph::<Node, ()>::new();
        let indices: FxHashMap<Node, NodeIndex> =
            nodes.iter().map(|&node| (node, graph.add_node(node))).collect();
        for node in nodes {
            let edges = self.edges[*node].iter().filter(|edge| is_followed(edge));
            for &target in edges.filter_map(|edge| indices.get(&edge.to)) {
                graph.add_edge(indices[node], target, ());
            }
        }
        let (mut search, mut clock) = (DfsPostOrder::empty(&graph), 0);
        let mut finished = vec![None; nodes.len()];
        for root in roots {
            search.move_to(indices[root]);
            while let Some(index) = search.next(&graph) {
                clock += 1;
                finished[index.index()] = Some(clock);
            }
        }
        let mut components = kosaraju_scc(&graph);
        components.retain(|members| finished[members[0].index()].is_some());
        for members in &mut components {
            members.sort_by_key(|member| std::cmp::Reverse(finished[member.index()]));
        }
        components.sort_by_key(|members| finished[members[0].index()]);
        let as_nodes = |members: Vec<NodeIndex>| members.into_iter().map(|at| graph[at]).collect();
        components.into_iter().map(as_nodes).collect()
    }
}
