//! What the solver knew at one moment. It is rebuilt from the events that the solver recorded.

use std::collections::{HashMap, HashSet};

use phiscope_explain::{Mention, say};
use phiscope_ir::{Block, Function, Inst, Value};
use phiscope_rules::adce::mention;
use phiscope_rules::sccp::{Event, Lattice, Node, Solution};

pub struct State<'a> {
    pub func: &'a Function,
    pub solution: &'a Solution,
    values: HashMap<Node, &'a [Lattice]>,
    pub edges: HashSet<(Block, Block)>,
    pub executable: HashSet<Block>,
    /// The worklists. The last item of each is taken first.
    pub blocks: Vec<Block>,
    pub nodes: Vec<Node>,
    /// The node that is being visited.
    pub current: Option<Node>,
}

impl<'a> State<'a> {
    pub fn after(func: &'a Function, solution: &'a Solution, events: &'a [Event]) -> State<'a> {
        let (values, edges, executable, blocks, nodes) = Default::default();
        let mut state =
            State { func, solution, values, edges, executable, blocks, nodes, current: None };
        state.follow(events);
        state
    }

    pub fn follow(&mut self, events: &'a [Event]) {
        for event in events {
            match *event {
                Event::TakeBlock(_) => {
                    self.blocks.pop();
                    self.current = None;
                }
                Event::Visit(node) | Event::GiveUp(node) => self.current = Some(node),
                Event::Revisit(_) => self.current = self.nodes.pop(),
                Event::Widen(_) => {}
                Event::Lower(ref fields) => {
                    self.values.extend(self.current.map(|node| (node, &fields[..])))
                }
                Event::MarkEdge(from, to) => _ = self.edges.insert((from, to)),
                Event::AddBlock(block) => {
                    self.executable.insert(block);
                    self.blocks.push(block);
                }
                Event::Add(node) => self.nodes.push(node),
            }
        }
    }

    /// For a struct, that of its first field.
    pub fn lattice(&self, node: Node) -> Lattice {
        match node {
            Node::Value(Value::Arg(_) | Value::Const(_)) => self.solution.of(self.func, node),
            _ => self.values.get(&node).map_or(Lattice::Top, |fields| fields[0].clone()),
        }
    }

    pub fn spell(&self, node: Node) -> String {
        match self.values.get(&node) {
            Some(fields @ [_, _, ..]) => {
                format!(
                    "({})",
                    Vec::from_iter(fields.iter().map(|field| field.spell(self.func))).join(", ")
                )
            }
            _ => self.lattice(node).spell(self.func),
        }
    }

    pub fn operand(&self, user: Inst, index: usize) -> Node {
        self.solution.versions.operand(self.func, user, index)
    }

    /// Whether the test has made this version differ from the value that it tests.
    pub fn is_narrowed(&self, version: usize) -> bool {
        let (own, parent) = (Node::Version(version), self.solution.versions.all[version].parent);
        // While it waits on the worklist, it differs only because it is out of date.
        self.lattice(own) != Lattice::Top
            && self.spell(own) != self.spell(parent)
            && !self.nodes.contains(&own)
    }

    pub fn name(&self, node: Node) -> Mention {
        let version = match node {
            Node::Value(Value::Inst(inst)) => return mention(self.func, inst),
            Node::Value(value) => return value.into(),
            Node::Version(version) => &self.solution.versions.all[version],
        };
        match version.target {
            Some(target) => say!("{value} on the edge to {target}", value = version.value, target),
            None => say!("{value} after the `assume`", value = version.value),
        }
        .into()
    }
}
