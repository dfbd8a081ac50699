//! Analyses of the graph, computed when first asked for and kept until an edge changes.

use std::cell::OnceCell;

use phiscope_ir::{Block, DominatorTree, Function, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::graph::walk_edges;
use crate::values::EdgeFactCache;
use crate::{Frontiers, distinct};

/// Belongs to one function. Call [`GraphCache::refresh`] after editing it.
#[derive(Default)]
pub struct GraphCache {
    version: Option<u64>,
    dominators: OnceCell<DominatorTree>,
    frontiers: OnceCell<Frontiers>,
    block_order: OnceCell<SecondaryMap<Block, u32>>,
    walk: OnceCell<Walk>,
    /// Unlike the rest, these depend on instructions too, and know when they are stale.
    pub edge_facts: EdgeFactCache,
}

/// When a depth-first walk first takes each edge, and first enters each block.
#[derive(Default)]
struct Walk {
    edges: FxHashMap<(Block, Block), u32>,
    blocks: SecondaryMap<Block, u32>,
}

impl GraphCache {
    #[inline]
    pub fn refresh(&mut self, func: &Function) {
        let version = Some(func.graph_version());
        if self.version != version {
            let edge_facts = std::mem::take(&mut self.edge_facts);
            *self = GraphCache { version, edge_facts, ..GraphCache::default() };
        }
    }

    pub fn dominators(&self, func: &Function) -> &DominatorTree {
        debug_assert_eq!(self.version, Some(func.graph_version()), "the cache is stale");
        self.dominators.get_or_init(|| DominatorTree::new(func))
    }

    pub fn frontiers(&self, func: &Function) -> &Frontiers {
        self.frontiers.get_or_init(|| Frontiers::new(func, self.dominators(func)))
    }

    /// Where `block` is printed, counting from 0.
    pub fn block_order(&self, func: &Function, block: Block) -> u32 {
        self.block_order.get_or_init(|| func.blocks().zip(0..).collect())[block]
    }

    /// When a depth-first walk takes this edge. It never takes one from an unreachable block.
    pub fn edge_order(&self, func: &Function, from: Block, to: Block) -> Option<u32> {
        self.walk(func).edges.get(&(from, to)).copied()
    }

    /// When a depth-first walk first enters the reachable `block`.
    pub fn visit_order(&self, func: &Function, block: Block) -> u32 {
        self.walk(func).blocks[block]
    }

    fn walk(&self, func: &Function) -> &Walk {
        self.walk.get_or_init(|| {
            let mut walk = Walk::default();
            // LLVM's renaming walk meets a repeated successor at its last edge.
            let succs = |block| distinct(func.succs(block).iter().rev().copied()).into_iter().rev();
            for (index, edge) in walk_edges(func, succs).into_iter().enumerate().rev() {
                walk.edges.insert((edge.from, edge.to), index as u32 + 1);
                walk.blocks[edge.to] = index as u32 + 1;
            }
            walk
        })
    }
}
