//! Lines up, from left to right, everything that takes room in a row.
//!
//! A node is a bar one rank high. An arc that passes ranks, or goes back up, runs in a *trunk*:
//! one straight bar however long it is, which keeps deep nests of loops from costing n².

use std::cmp::Reverse;

use super::Shape;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    NextRank,
    Further,
    Back,
}

impl Reach {
    /// How many such arcs may arrive at one node apart. Any more are bundled into one strand.
    fn most_apart(self) -> usize {
        match self {
            Reach::NextRank => 6,
            Reach::Further => 5,
            Reach::Back => 2,
        }
    }
}

/// Arcs that arrive as one line. Most strands are a single arc.
pub struct Strand {
    pub to: usize,
    pub reach: Reach,
    /// The arc that the trunk starts from: the middle one of those that come furthest.
    pub first_arc: usize,
    pub is_bundle: bool,
    /// Its bar, unless it only reaches the next rank.
    pub trunk: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Owner {
    Node(usize),
    Strand(usize),
}

pub struct Bar {
    pub owner: Owner,
    /// The first and last rank that it stands in.
    pub top: usize,
    pub bottom: usize,
}

pub struct Bars {
    /// From left to right, so that comparing indices compares sides.
    pub all: Vec<Bar>,
    pub of_node: Vec<usize>,
    pub strands: Vec<Strand>,
    pub strand_of_arc: Vec<usize>,
}

impl Bars {
    pub fn strand(&self, arc: usize) -> &Strand {
        &self.strands[self.strand_of_arc[arc]]
    }
}

/// Where a bar goes, relative to the node with some place in the order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    /// A back arc's trunk: the taller, the further out.
    Left {
        height: Reverse<usize>,
    },
    Node,
    /// A forward trunk: the higher its source, the further out.
    Right {
        source: Reverse<usize>,
        successor: usize,
    },
}

pub fn line_up(shape: &Shape) -> Bars {
    let (mut strands, strand_of_arc) = bundle(shape);
    let forward_slots = forward_slots(shape);
    let leftmost_in_loop = leftmost_in_loop(shape);

    let mut keyed = Vec::new();
    for (node, &rank) in shape.rank.iter().enumerate() {
        let bar = Bar { owner: Owner::Node(node), top: rank, bottom: rank };
        keyed.push(((shape.place[node], Side::Node), bar));
    }
    for (index, strand) in strands.iter().enumerate() {
        let from = shape.rank[shape.graph.arcs[strand.first_arc].from];
        let (to, owner) = (shape.rank[strand.to], Owner::Strand(index));
        match strand.reach {
            Reach::NextRank => {}
            Reach::Further => {
                let bar = Bar { owner, top: from + 1, bottom: to - 1 };
                keyed.push((forward_slots[strand.first_arc], bar));
            }
            Reach::Back => {
                let side = Side::Left { height: Reverse(from - to) };
                keyed.push((
                    (leftmost_in_loop[strand.to], side),
                    Bar { owner, top: to, bottom: from },
                ));
            }
        }
    }
    keyed.sort_by_key(|(key, _)| *key);

    let all: Vec<Bar> = keyed.into_iter().map(|(_, bar)| bar).collect();
    let mut of_node = vec![0; shape.rank.len()];
    for (index, bar) in all.iter().enumerate() {
        match bar.owner {
            Owner::Node(node) => of_node[node] = index,
            Owner::Strand(strand) => strands[strand].trunk = Some(index),
        }
    }
    Bars { all, of_node, strands, strand_of_arc }
}

fn bundle(shape: &Shape) -> (Vec<Strand>, Vec<usize>) {
    let arcs = &shape.graph.arcs;
    let span = |arc: usize| shape.rank[arcs[arc].to].abs_diff(shape.rank[arcs[arc].from]);
    let arrival = |arc: usize| match span(arc) {
        _ if shape.walk.is_back[arc] => (arcs[arc].to, Reach::Back),
        1 => (arcs[arc].to, Reach::NextRank),
        _ => (arcs[arc].to, Reach::Further),
    };
    let mut crowds: Vec<usize> = (0..arcs.len()).collect();
    crowds.sort_by_key(|&arc| (arrival(arc), Reverse(span(arc)), shape.place[arcs[arc].from]));

    let mut strands = Vec::new();
    let mut strand_of_arc = vec![0; arcs.len()];
    for crowd in crowds.chunk_by(|&a, &b| arrival(a) == arrival(b)) {
        let (to, reach) = arrival(crowd[0]);
        let is_bundle = crowd.len() > reach.most_apart();
        for members in crowd.chunks(if is_bundle { crowd.len() } else { 1 }) {
            members.iter().for_each(|&arc| strand_of_arc[arc] = strands.len());
            let furthest = members.partition_point(|&arc| span(arc) == span(members[0]));
            strands.push(Strand {
                to,
                reach,
                first_arc: members[furthest / 2],
                is_bundle,
                trunk: None,
            });
        }
    }
    (strands, strand_of_arc)
}

/// A trunk stands where the walk would have put a node on its arc: right of everything that
/// hangs from the successors before it.
fn forward_slots(shape: &Shape) -> Vec<(u32, Side)> {
    let mut slots = vec![(0, Side::Node); shape.graph.arcs.len()];
    let mut rightmost_below = shape.place.clone();
    for &node in shape.walk.preorder.iter().rev() {
        let source = Reverse(shape.rank[node]);
        for (successor, arc) in shape.forward_arcs_from(node).enumerate() {
            slots[arc] = (rightmost_below[node], Side::Right { source, successor });
            let to = shape.graph.arcs[arc].to;
            if shape.walk.reached_by[to] == Some(arc) {
                rightmost_below[node] = rightmost_below[node].max(rightmost_below[to]);
            }
        }
    }
    slots
}

fn leftmost_in_loop(shape: &Shape) -> Vec<u32> {
    let mut leftmost = shape.place.clone();
    for &node in shape.walk.preorder.iter().rev() {
        if let Some(header) = shape.loops.enclosing[node] {
            leftmost[header] = leftmost[header].min(leftmost[node]);
        }
    }
    leftmost
}
