//! Says which bar each would like to stand under, so that the main line of a function is straight.
//!
//! A join returns to the line of the branch that it closes, and a loop's exit to its header's.
//! Both are the node's dominator, once exits are counted as leaving from the header.

use super::Shape;
use super::bars::{Bar, Bars, Owner, Reach, Strand};

/// An arm steps aside when another leads to this many times as many nodes.
const MAIN_ARM_RATIO: usize = 4;

#[derive(Clone, Copy)]
pub enum Wish {
    Free,
    /// To continue the line of this bar.
    Under(usize),
    /// To be near this bar, and leave its line to another.
    Near(usize),
}

/// Each bar's wish.
pub fn find(shape: &Shape, bars: &Bars) -> Vec<Wish> {
    let arcs = &shape.graph.arcs;
    let tree = Dominators::of(shape);
    let is_exit = |arc: usize| shape.loops.leaves[arc].is_some();
    let weight = |arc: usize| match shape.incoming[arcs[arc].to].len() {
        _ if is_exit(arc) => 0,
        1 => tree.size[arcs[arc].to],
        _ => 1,
    };
    let heaviest: Vec<usize> = (0..shape.rank.len())
        .map(|node| shape.forward_arcs_from(node).map(weight).max().unwrap_or(0))
        .collect();
    let wish_along = |arc: usize| {
        let from = arcs[arc].from;
        let steps_aside = weight(arc) * MAIN_ARM_RATIO <= heaviest[from];
        if steps_aside { Wish::Near(bars.of_node[from]) } else { Wish::Under(bars.of_node[from]) }
    };

    let node_wish = |node: usize| match (&shape.incoming[node][..], tree.parent[node]) {
        (&[arc], _) if !is_exit(arc) => wish_along(arc),
        (_, parent) if parent == node => Wish::Free,
        (_, parent) => Wish::Under(bars.of_node[parent]),
    };
    // The first node of the side arm that each node is in.
    let mut arm: Vec<usize> = (0..shape.rank.len()).collect();
    for &node in &shape.walk.preorder {
        if let Wish::Under(_) = node_wish(node) {
            arm[node] = arm[tree.parent[node]];
        }
    }
    let trunk_wish = |strand: &Strand| match arcs[strand.first_arc].from {
        _ if strand.reach == Reach::Back => Wish::Near(bars.of_node[strand.to]),
        // The way back from a side arm may have to swing wide, and must not drag the arm along.
        from if arm[from] != arm[strand.to] && shape.outgoing[from].len() == 1 => {
            Wish::Near(bars.of_node[from])
        }
        _ => wish_along(strand.first_arc),
    };
    let wish_of = |bar: &Bar| match bar.owner {
        Owner::Node(node) => node_wish(node),
        Owner::Strand(strand) => trunk_wish(&bars.strands[strand]),
    };
    bars.all.iter().map(wish_of).collect()
}

/// The dominator tree of the forward arcs. A root is its own parent.
struct Dominators {
    parent: Vec<usize>,
    depth: Vec<usize>,
    /// A far ancestor (Myers's skew-binary jumps), to climb in O(log n).
    jump: Vec<usize>,
    size: Vec<usize>,
}

impl Dominators {
    fn of(shape: &Shape) -> Self {
        let count = shape.rank.len();
        let mut tree = Dominators {
            parent: (0..count).collect(),
            depth: vec![0; count],
            jump: (0..count).collect(),
            size: vec![1; count],
        };
        let mut top_down: Vec<usize> = (0..count).collect();
        top_down.sort_by_key(|&node| shape.rank[node]);
        for &node in &top_down {
            let sources = shape.incoming[node]
                .iter()
                .map(|&arc| shape.loops.leaves[arc].unwrap_or(shape.graph.arcs[arc].from))
                .filter(|&source| shape.walk.root[source] == shape.walk.root[node]);
            if let Some(parent) = sources.reduce(|a, b| tree.common_ancestor(a, b)) {
                tree.attach(node, parent);
            }
        }
        for &node in top_down.iter().rev().filter(|&&node| tree.parent[node] != node) {
            tree.size[tree.parent[node]] += tree.size[node];
        }
        tree
    }

    fn attach(&mut self, node: usize, parent: usize) {
        let (once, twice) = (self.jump[parent], self.jump[self.jump[parent]]);
        let even = self.depth[parent] - self.depth[once] == self.depth[once] - self.depth[twice];
        self.parent[node] = parent;
        self.depth[node] = self.depth[parent] + 1;
        self.jump[node] = if even { twice } else { parent };
    }

    fn common_ancestor(&self, a: usize, b: usize) -> usize {
        let (mut deep, mut other) = if self.depth[a] > self.depth[b] { (a, b) } else { (b, a) };
        while self.depth[deep] > self.depth[other] {
            let overshoots = self.depth[self.jump[deep]] < self.depth[other];
            deep = if overshoots { self.parent[deep] } else { self.jump[deep] };
        }
        while deep != other {
            let up = if self.jump[deep] == self.jump[other] { &self.parent } else { &self.jump };
            (deep, other) = (up[deep], up[other]);
        }
        deep
    }
}
