//! The dominator tree: a block dominates another if every path from the entry to the other
//! passes through it.
//!
//! The algorithm is Semi-NCA, from Loukas Georgiadis, "Linear-Time Algorithms for Dominators
//! and Related Problems" (2005). Explicit stacks keep deep graphs off the call stack.

use cranelift_entity::SecondaryMap;

use crate::{Block, Function, Inst, Op, Value};

pub struct DominatorTree {
    nodes: SecondaryMap<Block, Option<Node>>,
    /// The reachable blocks, each before those that it dominates, and those all together.
    preorder: Vec<Block>,
}

#[derive(Clone, Copy)]
struct Node {
    parent: Option<Block>,
    depth: u32,
    /// The block and all that it dominates are `preorder[first..first + size]`.
    first: u32,
    size: u32,
}

impl DominatorTree {
    pub fn new(func: &Function) -> DominatorTree {
        let succs = |block| func.succs(block).iter().copied();
        DominatorTree::of_graph(func.entry(), succs, |block| func.preds(block))
    }

    /// The tree of any graph of blocks, such as a function's with its edges reversed.
    pub fn of_graph<Succs, Preds>(
        root: Block,
        succs: impl Fn(Block) -> Succs,
        preds: impl Fn(Block) -> Preds,
    ) -> DominatorTree
    where
        Succs: DoubleEndedIterator<Item = Block>,
        Preds: Iterator<Item = Block>,
    {
        let search = DepthFirst::new(root, succs);
        let parents = search.immediate_dominators(preds);
        let count = parents.len();
        let mut sizes = vec![1; count];
        for index in (1..count).rev() {
            sizes[parents[index]] += sizes[index];
        }

        let mut tree =
            DominatorTree { nodes: SecondaryMap::new(), preorder: search.blocks.clone() };
        let mut next_child_at = vec![1; count];
        for (index, &block) in search.blocks.iter().enumerate() {
            let mut node = Node { parent: None, depth: 0, first: 0, size: sizes[index] };
            if index > 0 {
                let parent = search.blocks[parents[index]];
                node.parent = Some(parent);
                node.depth = tree.depth(parent) + 1;
                node.first = next_child_at[parents[index]];
                next_child_at[parents[index]] += node.size;
                next_child_at[index] = node.first + 1;
            }
            tree.preorder[node.first as usize] = block;
            tree.nodes[block] = Some(node);
        }
        tree
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].is_some()
    }

    /// The immediate dominator. The entry and unreachable blocks have none.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block]?.parent
    }

    /// How many blocks strictly dominate `block`.
    pub fn depth(&self, block: Block) -> u32 {
        self.nodes[block].map_or(0, |node| node.depth)
    }

    /// `block` and every reachable block that it dominates, parents first.
    pub fn subtree(&self, block: Block) -> &[Block] {
        self.nodes[block]
            .map_or(&[], |node| &self.preorder[node.first as usize..][..node.size as usize])
    }

    /// The blocks whose immediate dominator is `block`.
    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> {
        let mut rest = self.subtree(block).get(1..).unwrap_or_default();
        std::iter::from_fn(move || {
            let &child = rest.first()?;
            rest = &rest[self.subtree(child).len()..];
            Some(child)
        })
    }

    /// A block dominates itself. No path reaches an unreachable block, so anything dominates it.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        match (self.nodes[above], self.nodes[below]) {
            (_, None) => true,
            (None, Some(_)) => false,
            (Some(above), Some(below)) => {
                (above.first..above.first + above.size).contains(&below.first)
            }
        }
    }

    /// Whether every path to `below` takes the one edge from `from` to `to`.
    pub fn edge_dominates(
        &self,
        func: &Function,
        (from, to): (Block, Block),
        below: Block,
    ) -> bool {
        let mut ways_in = func.preds(to).filter(|&pred| pred == from || !self.dominates(to, pred));
        self.dominates(to, below) && ways_in.next() == Some(from) && ways_in.next().is_none()
    }

    /// Whether `value` has always been computed when control enters `block`.
    pub fn available_on_entry(&self, func: &Function, value: Value, block: Block) -> bool {
        let Value::Inst(definition) = value else { return true };
        let home = func.block_of(definition);
        match func[definition].op {
            _ if !self.is_reachable(block) => true,
            // An invoke's result exists only on its normal edge.
            Op::Invoke(_) => self.edge_dominates(func, (home, func[definition].blocks[0]), block),
            _ => home != block && self.dominates(home, block),
        }
    }

    /// Whether operand `index` of `user` is always computed before it is used. A phi uses its
    /// operand on the edge that brings it.
    pub fn dominates_use(&self, func: &Function, user: Inst, index: usize) -> bool {
        let Value::Inst(definition) = func[user].operands[index] else { return true };
        let (home, block) = (func.block_of(definition), func.block_of(user));
        if func[user].op == Op::Phi {
            let pred = func[user].blocks[index];
            let unwinds =
                matches!(func[definition].op, Op::Invoke(_)) && func[definition].blocks[0] != block;
            return (pred == home && !unwinds)
                || self.available_on_entry(func, definition.into(), pred);
        }
        (home == block && func.position(definition) < func.position(user))
            || self.available_on_entry(func, definition.into(), block)
    }
}

/// A depth-first numbering of the reachable blocks.
struct DepthFirst {
    blocks: Vec<Block>,
    numbers: SecondaryMap<Block, Option<u32>>,
    /// The number of the block that each was reached from.
    parents: Vec<usize>,
}

impl DepthFirst {
    fn new<Succs: DoubleEndedIterator<Item = Block>>(
        root: Block,
        succs: impl Fn(Block) -> Succs,
    ) -> DepthFirst {
        let mut search =
            DepthFirst { blocks: Vec::new(), numbers: SecondaryMap::new(), parents: Vec::new() };
        let mut stack = vec![(root, 0)];
        while let Some((block, parent)) = stack.pop() {
            if search.numbers[block].is_none() {
                let number = search.blocks.len();
                search.numbers[block] = Some(number as u32);
                search.blocks.push(block);
                search.parents.push(parent);
                stack.extend(succs(block).rev().map(|succ| (succ, number)));
            }
        }
        search
    }

    /// By depth-first number. The entry's is itself.
    fn immediate_dominators<Preds: Iterator<Item = Block>>(
        &self,
        preds: impl Fn(Block) -> Preds,
    ) -> Vec<usize> {
        let count = self.blocks.len();
        // A block's semidominator is the earliest block with a path to it through later ones.
        let mut semi: Vec<usize> = (0..count).collect();
        // The least semidominator on the tree path from a block up to its `ancestor`.
        let mut least = semi.clone();
        let mut ancestor = self.parents.clone();
        let mut path = Vec::new();
        for block in (1..count).rev() {
            for pred in preds(self.blocks[block]).filter_map(|pred| self.numbers[pred]) {
                let pred = pred as usize;
                let mut top = pred;
                while ancestor[top] > block {
                    path.push(top);
                    top = ancestor[top];
                }
                while let Some(below) = path.pop() {
                    least[below] = least[below].min(least[top]);
                    ancestor[below] = ancestor[top];
                    top = below;
                }
                semi[block] = semi[block].min(least[pred]);
            }
            least[block] = semi[block];
        }

        let mut dominators = self.parents.clone();
        // Climbing one dominator at a time is quadratic on a ladder of gotos. So each block also
        // has a leap to a higher one, as in Myers, "An Applicative Random-Access Stack" (1983).
        let (mut leaps, mut depths) = (vec![0; count], vec![0_u32; count]);
        for block in 1..count {
            let mut above = dominators[block];
            while above > semi[block] {
                above = if leaps[above] > semi[block] { leaps[above] } else { dominators[above] };
            }
            dominators[block] = above;
            depths[block] = depths[above] + 1;
            let (near, far) = (leaps[above], leaps[leaps[above]]);
            let is_even = depths[above] - depths[near] == depths[near] - depths[far];
            leaps[block] = if is_even { far } else { above };
        }
        dominators
    }
}
