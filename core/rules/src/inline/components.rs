//! Keeps the components of the call graph in bottom-up order while inlining changes its edges.
//!
//! Inlining a call removes an edge, which may split a component, and adds edges, which may join the
//! parts again. Each part is then visited again. LLVM's results inside a cycle of calls depend on
//! the order of the parts and of their members, so this follows its updates move for move.

use rustc_hash::{FxHashMap, FxHashSet};

use super::call_graph::{CallGraph, Edge, Node};

/// A component's number. It keeps that while it gains and loses members.
pub(super) type Component = usize;

/// The components of some functions that all refer to each other.
pub(super) struct Components {
    pub members: Vec<Vec<Node>>,
    of: FxHashMap<Node, Component>,
    /// Bottom-up.
    order: Vec<Component>,
    /// Those that are still to be visited, last first.
    pub worklist: Vec<Component>,
}

impl Components {
    pub fn new(members: Vec<Vec<Node>>) -> Components {
        let numbered = members.iter().zip(0..);
        let of = numbered.flat_map(|(nodes, id)| nodes.iter().map(move |&node| (node, id)));
        let order: Vec<Component> = (0..members.len()).collect();
        let worklist = order.iter().rev().copied().collect();
        Components { of: of.collect(), members, order, worklist }
    }

    pub fn of(&self, node: Node) -> Option<Component> {
        self.of.get(&node).copied()
    }

    fn place(&self, component: Component) -> usize {
        self.order.iter().position(|&other| other == component).expect("it has members")
    }

    fn visit_next(&mut self, component: Component) {
        self.worklist.retain(|&other| other != component);
        self.worklist.push(component);
    }

    /// Brings the edges of `caller` up to date. `called` is what it calls now.
    pub fn update(&mut self, graph: &mut CallGraph, caller: Node, called: &[Node]) {
        let mut is_new: FxHashSet<Node> = called.iter().copied().collect();
        let mut places = FxHashMap::default();
        for index in 0..graph.edges[caller].len() {
            let Edge { to, is_call } = graph.edges[caller][index];
            places.insert(to, index);
            if !is_new.remove(&to) && is_call {
                graph.edges[caller][index].is_call = false;
                if self.of(to) == self.of(caller) {
                    self.split(graph, caller, to);
                }
            }
        }
        let (new, known): (Vec<Node>, Vec<Node>) =
            called.iter().partition(|&callee| is_new.contains(callee));
        for to in known.into_iter().chain(new) {
            let edges = &mut graph.edges[caller];
            let index = places.get(&to).copied().unwrap_or(edges.len());
            edges.extend((index == edges.len()).then_some(Edge { to, is_call: false }));
            if !edges[index].is_call {
                self.make_way_for_call(graph, caller, to);
                graph.edges[caller][index].is_call = true;
            }
        }
    }

    /// `caller` no longer calls `callee`. What still leads to `callee` stays in its component, and
    /// Tarjan's algorithm finds the components of the rest.
    fn split(&mut self, graph: &CallGraph, caller: Node, callee: Node) {
        let (old, first_new) = (self.of[&callee], self.members.len());
        let nodes = std::mem::replace(&mut self.members[old], vec![callee]);
        // For each node that is not placed yet: when it was reached, and the earliest that it reaches.
        let mut open: FxHashMap<Node, Option<(usize, usize)>> =
            nodes.iter().filter(|&&node| node != callee).map(|&node| (node, None)).collect();
        let (mut path, mut finished, mut clock) = (Vec::<(Node, usize)>::new(), Vec::new(), 0);
        for root in nodes {
            path.extend(open.contains_key(&root).then_some((root, 0)));
            while let Some((node, index)) = path.pop() {
                clock += 1;
                let (reached, earliest) = open[&node].unwrap_or((clock, clock));
                open.insert(node, Some((reached, earliest)));
                let Some(edge) = graph.edges[node].get(index) else {
                    finished.push(node);
                    if reached == earliest {
                        let is_older = |other: &Node| open[other].is_some_and(|at| at.0 < reached);
                        let start = finished.iter().rposition(is_older).map_or(0, |at| at + 1);
                        let part: Vec<Node> = finished.drain(start..).rev().collect();
                        for member in &part {
                            open.remove(member);
                            self.of.insert(*member, self.members.len());
                        }
                        self.members.push(part);
                    }
                    continue;
                };
                match open.get(&edge.to) {
                    _ if !edge.is_call => path.push((node, index + 1)),
                    Some(None) => path.extend([(node, index), (edge.to, 0)]),
                    Some(&Some((_, further))) => {
                        open.insert(node, Some((reached, earliest.min(further))));
                        path.push((node, index + 1));
                    }
                    None if self.of(edge.to) == Some(old) => {
                        let above = path.drain(..).rev().map(|(node, _)| node);
                        for member in [node].into_iter().chain(finished.drain(..)).chain(above) {
                            open.remove(&member);
                            self.members[old].push(member);
                        }
                    }
                    None => path.push((node, index + 1)),
                }
            }
        }
        let parts = first_new..self.members.len();
        if !parts.is_empty() {
            let place = self.place(old);
            self.order.splice(place..place, parts.clone());
            let current = self.of[&caller];
            let others = [old].into_iter().chain(parts.rev()).filter(|&part| part != current);
            others.for_each(|part| self.visit_next(part));
        }
    }

    /// `caller` is about to call `callee`, which must therefore come first, or else join it.
    fn make_way_for_call(&mut self, graph: &CallGraph, caller: Node, callee: Node) {
        let (source, Some(target)) = (self.of[&caller], self.of(callee)) else { return };
        let (start, end) = (self.place(source), self.place(target));
        if end <= start {
            return;
        }
        let called = |component: Component| {
            let callees = self.members[component].iter().flat_map(|&node| graph.callees(node));
            callees.filter_map(|node| self.of(node))
        };
        let between = &self.order[start..=end];
        let mut leads_to_source = FxHashSet::from_iter([source]);
        for &component in between {
            if called(component).any(|other| leads_to_source.contains(&other)) {
                leads_to_source.insert(component);
            }
        }
        let mut follows_target = FxHashSet::from_iter([target]);
        for component in between.iter().rev().filter(|&other| leads_to_source.contains(other)) {
            if follows_target.contains(component) {
                follows_target.extend(called(*component));
            }
        }
        let (later, earlier): (Vec<Component>, Vec<Component>) =
            between.iter().partition(|&other| leads_to_source.contains(other));
        let (cycle, later): (Vec<Component>, Vec<Component>) =
            later.iter().partition(|&other| follows_target.contains(other));
        for &joined in cycle.iter().filter(|&&other| other != target) {
            let nodes = std::mem::take(&mut self.members[joined]);
            self.of.extend(nodes.iter().map(|&node| (node, target)));
            self.members[target].extend(nodes);
        }
        let joined = (!cycle.is_empty()).then_some(target);
        self.order.splice(start..=end, earlier.iter().copied().chain(joined).chain(later));
        if !earlier.is_empty() {
            self.visit_next(self.of[&caller]);
            earlier.into_iter().rev().for_each(|moved| self.visit_next(moved));
        }
    }
}
