//! Lays out a tree of blocks, such as the dominator tree, to stand beside the graph. A small
//! lattice is drawn with the same parts.
//!
//! A tree is drawn as in a textbook. One with too many blocks to take in becomes an outline, where
//! each block's largest subtree carries straight on below it. Only the smaller subtrees are
//! indented, so an outline of n blocks is at most log₂ n indents wide.

use serde::{Deserialize, Serialize};

use crate::annotation::Tone;
use crate::metrics::{CHARACTER, columns, fitted};
use crate::scene::BlockId;

const MAX_TEXTBOOK_TREE_NODES: usize = 100;
const MAX_COLUMNS: usize = 22;
const PADDING: i32 = 9;
const GAP: i32 = 10;
const LEVEL: i32 = 48;
const LATTICE_LEVEL: i32 = 44;
const LATTICE_GAP: i32 = 24;
const INDENT: i32 = 26;
/// From a node's left side to the line that leads down from it, in an outline.
const TRUNK: i32 = 12;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tree {
    pub title: String,
    pub nodes: Vec<TreeNode>,
    /// All the lines, as the data of an SVG path.
    pub lines: String,
    /// For a lattice: the node at which a value was, and the one at which it is now.
    pub movement: Option<[usize; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TreeNode {
    /// `None` for a made-up root.
    pub block: Option<BlockId>,
    pub name: String,
    /// An index of the tree's nodes.
    pub parent: Option<usize>,
    pub x: i32,
    pub y: i32,
    pub width: i32,
}

impl TreeNode {
    pub const HEIGHT: i32 = 26;

    pub fn new(block: Option<BlockId>, name: &str, parent: Option<usize>) -> TreeNode {
        let name = fitted(name, MAX_COLUMNS);
        let width = columns(&name) as i32 * CHARACTER as i32 + 2 * PADDING;
        TreeNode { block, name: name.into(), parent, x: 0, y: 0, width }
    }
}

impl Tree {
    /// The root comes first, and every other node after its parent.
    pub fn new(title: &str, nodes: Vec<TreeNode>) -> Tree {
        let mut children = vec![Vec::new(); nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            node.parent.into_iter().for_each(|parent| children[parent].push(index));
        }
        let mut tree = Tree { title: title.into(), nodes, lines: String::new(), movement: None };
        if tree.nodes.len() <= MAX_TEXTBOOK_TREE_NODES {
            tree.spread_out(&children);
        } else {
            tree.outline(&children);
        }
        tree
    }

    /// A Hasse diagram: each element stands below those that are above it in the order, and has a
    /// line to the nearest of them.
    pub fn of_lattice(
        title: &str,
        names: &[String],
        is_above: &dyn Fn(usize, usize) -> bool,
        movement: [usize; 2],
    ) -> Tree {
        let all = 0..names.len();
        let above = |lower| all.clone().filter(move |&upper| is_above(upper, lower));
        let mut levels = vec![0; names.len()];
        // No chain is longer than the lattice, so this many rounds settle every level.
        for lower in all.clone().cycle().take(names.len().pow(2)) {
            levels[lower] = above(lower).map(|upper| levels[upper] + 1).max().unwrap_or(0);
        }
        let mut nodes = Vec::from_iter(names.iter().map(|name| TreeNode::new(None, name, None)));
        let mut widths = vec![0; names.len()];
        for (node, &level) in nodes.iter_mut().zip(&levels) {
            (node.x, node.y) = (widths[level], level as i32 * LATTICE_LEVEL);
            widths[level] += node.width + LATTICE_GAP;
        }
        let widest = widths.iter().copied().max().unwrap_or(0);
        nodes
            .iter_mut()
            .zip(&levels)
            .for_each(|(node, &level)| node.x += (widest - widths[level]) / 2);
        let mut lines = String::new();
        for lower in all.clone() {
            for upper in above(lower).filter(|&upper| !above(lower).any(|it| is_above(upper, it))) {
                let [from, to] = [&nodes[upper], &nodes[lower]];
                let [start, end] = [from, to].map(|node| node.x + node.width / 2);
                lines += &format!("M{start} {}L{end} {}", from.y + TreeNode::HEIGHT, to.y);
            }
        }
        Tree { title: title.into(), nodes, lines, movement: Some(movement) }
    }

    /// The tone of a node of a lattice.
    pub fn tone_at(&self, index: usize) -> Option<Tone> {
        let [before, now] = self.movement?;
        (index == now).then_some(Tone::Attention).or((index == before).then_some(Tone::Phi))
    }

    /// Its width and height.
    pub fn size(&self) -> (i32, i32) {
        self.nodes.iter().fold((0, 0), |(width, height), node| {
            (width.max(node.x + node.width), height.max(node.y + TreeNode::HEIGHT))
        })
    }

    /// Puts each subtree as close to its left siblings as their contours allow, and each parent over
    /// the middle of its children (Reingold and Tilford, "Tidier Drawings of Trees", 1981).
    fn spread_out(&mut self, children: &[Vec<usize>]) {
        let nodes = &mut self.nodes;
        // The left and right end of each level of a subtree, from the middle of its root.
        let mut contours: Vec<Vec<(i32, i32)>> = vec![Vec::new(); nodes.len()];
        let mut from_parent = vec![0; nodes.len()];
        for index in (0..nodes.len()).rev() {
            let (mut levels, mut shift) = (Vec::<(i32, i32)>::new(), 0);
            for &child in &children[index] {
                let clearances = levels.iter().zip(&contours[child]);
                shift = clearances.map(|(left, right)| left.1 + GAP - right.0).max().unwrap_or(0);
                from_parent[child] = shift;
                for (depth, &(left, right)) in contours[child].iter().enumerate() {
                    match levels.get_mut(depth) {
                        Some(level) => level.1 = right + shift,
                        None => levels.push((left + shift, right + shift)),
                    }
                }
            }
            let (middle, width) = (shift / 2, nodes[index].width);
            children[index].iter().for_each(|&child| from_parent[child] -= middle);
            let below = levels.iter().map(|(left, right)| (left - middle, right - middle));
            contours[index] =
                [(-(width / 2), width - width / 2)].into_iter().chain(below).collect();
        }
        let leftmost = contours[0].iter().map(|level| level.0).min().unwrap_or(0);
        let mut middles = vec![-leftmost; nodes.len()];
        for index in 0..nodes.len() {
            let (middle, y) = (middles[index], nodes[index].y);
            nodes[index].x = middle - nodes[index].width / 2;
            for &child in &children[index] {
                let to = middle + from_parent[child];
                (middles[child], nodes[child].y) = (to, y + LEVEL);
                self.lines += &format!("M{middle} {}L{to} {}", y + TreeNode::HEIGHT, y + LEVEL);
            }
        }
    }

    fn outline(&mut self, children: &[Vec<usize>]) {
        let nodes = &mut self.nodes;
        let mut sizes = vec![1; nodes.len()];
        for index in (0..nodes.len()).rev() {
            sizes[index] += children[index].iter().map(|&it| sizes[it]).sum::<i32>();
        }
        let line = TreeNode::HEIGHT + GAP;
        nodes[0].x = 0;
        for index in 0..nodes.len() {
            let Some(&largest) = children[index].iter().max_by_key(|&&it| sizes[it]) else {
                continue;
            };
            let (x, top) = (nodes[index].x, nodes[index].y);
            let mut y = top + line;
            for &child in children[index].iter().filter(|&&it| it != largest) {
                (nodes[child].x, nodes[child].y) = (x + INDENT, y);
                self.lines +=
                    &format!("M{} {}H{}", x + TRUNK, y + TreeNode::HEIGHT / 2, x + INDENT);
                y += sizes[child] * line;
            }
            (nodes[largest].x, nodes[largest].y) = (x, y);
            self.lines += &format!("M{} {}V{y}", x + TRUNK, top + TreeNode::HEIGHT);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(size: usize, parent: fn(usize) -> usize) -> Tree {
        let node = |index| TreeNode::new(None, "block", (index > 0).then(|| parent(index)));
        Tree::new("", (0..size).map(node).collect())
    }

    #[test]
    fn a_wide_tree_has_its_root_centred_over_its_children() {
        let Tree { nodes, .. } = tree(22, |_| 0);
        assert_eq!(nodes[0].x, nodes[11].x);
        assert!(nodes[1..].iter().all(|node| node.y == LEVEL));
    }

    #[test]
    fn no_tree_has_an_overlap_and_an_outline_is_narrow() {
        let shapes: [fn(usize) -> usize; 4] =
            [|_| 0, |it| it - 1, |it| (it - 1) / 2, |it| (it - 1) / 3 * 3];
        for (size, shape) in [7, MAX_TEXTBOOK_TREE_NODES, 500]
            .into_iter()
            .flat_map(|size| shapes.map(|it| (size, it)))
        {
            let tree = tree(size, shape);
            assert!(size <= MAX_TEXTBOOK_TREE_NODES || tree.size().0 <= 440);
            for (index, node) in tree.nodes.iter().enumerate() {
                assert!(node.x >= 0 && node.parent.is_none_or(|it| tree.nodes[it].y < node.y));
                let is_apart = |it: &TreeNode| it.y != node.y || (it.x - node.x).abs() > node.width;
                assert!(tree.nodes[..index].iter().all(is_apart));
            }
        }
    }
}
