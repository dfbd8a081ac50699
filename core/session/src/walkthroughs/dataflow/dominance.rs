//! After the sets of dominators: the tree, and then the frontiers (Cooper, Harvey and Kennedy, 2001).

use std::iter::successors;
use std::rc::Rc;

use phiscope_dataflow::{Flow, Order, Side};
use phiscope_explain::{Change, Mention, Sentence, say};
use phiscope_ir::{Block, DominatorTree, Function};
use phiscope_scene::Tone;

use super::Run;
use crate::dataflow::rounds::blocks_around;
use crate::dataflow::sets::block_piece;
use crate::findings::{Annotator, Table, TableRow, block_part, edge_part};
use crate::walkthroughs::Telling;
use crate::wording::Piece;

/// It has a frame for each block but the entry, one for each edge into a join, and a last one.
pub struct Dominance {
    tree: Rc<DominatorTree>,
    /// Each comes after its immediate dominator.
    blocks: Vec<Block>,
    join_edges: Vec<(Block, Block)>,
}

impl Dominance {
    pub fn of(flow: &Flow, tree: Rc<DominatorTree>) -> Dominance {
        let (blocks, mut join_edges) = (Order::ReversePostorder.blocks(flow), Vec::new());
        for &join in &blocks {
            let preds = flow.sources(join).iter().filter(|&&pred| tree.is_reachable(pred));
            if preds.clone().count() > 1 {
                join_edges.extend(preds.map(|&pred| (pred, join)));
            }
        }
        Dominance { tree, blocks, join_edges }
    }

    pub fn frames(&self) -> usize {
        self.blocks.len() + self.join_edges.len()
    }

    /// Whether the walk up the tree from `pred` passes `block`, and so puts `join` in its frontier.
    fn adds_to(&self, block: Block, (pred, join): (Block, Block)) -> bool {
        self.tree.dominates(block, pred) && (block == join || !self.tree.dominates(block, join))
    }
}

impl Run {
    pub(super) fn dominance(&self, func: &Function, number: usize) -> Telling {
        let all = self.dominance.as_ref().expect("only dominators have these frames");
        let (tree, mut annotator) = (&all.tree, Annotator::new(func));
        let placed = &all.blocks[..all.blocks.len().min(number + 2)];
        let edges_done = (number + 2).saturating_sub(all.blocks.len());
        let edge = edges_done.checked_sub(1).and_then(|index| all.join_edges.get(index)).copied();
        let name = |block| self.solved.flow.procedure.block_name(block);
        let (title, reason, current) = match (edge, all.blocks.get(number + 1)) {
            (Some((pred, join)), _) => {
                let title = format!("Follow the edge {} → {}", name(pred), name(join));
                (title, walk_up(&mut annotator, tree, pred, join), Some(pred))
            }
            (None, Some(&block)) => (
                format!("The immediate dominator of {}", name(block)),
                place(&mut annotator, tree, block),
                Some(block),
            ),
            (None, None) => {
                let reason = say!(
                    "Every edge into a block with several predecessors has been followed. A block’s \
                     frontier is where its dominance ends, so an assignment in it needs phis there."
                );
                ("The dominance frontiers".into(), reason, None)
            }
        };
        annotator.show_tree("Dominator tree", None, placed, |block| tree.parent(block));
        annotator.found.focus = current.map(block_part);
        let edges = &all.join_edges[..edges_done.min(all.join_edges.len())];
        annotator.found.sheet =
            Some(self.dominance_table(all, placed, edges, edge, current).into());
        Telling::new(title, reason, annotator)
    }

    fn dominance_table(
        &self,
        all: &Dominance,
        placed: &[Block],
        edges: &[(Block, Block)],
        last_edge: Option<(Block, Block)>,
        current: Option<Block>,
    ) -> Table {
        let (flow, text) = (&self.solved.flow, |words: &str| Piece::Text(words.into()));
        let (blocks, note) = blocks_around(&all.blocks, current);
        let row = |&block: &Block| {
            let mut joins = Vec::from_iter(edges.iter().filter(|&&edge| all.adds_to(block, edge)));
            joins.dedup_by_key(|(_, join)| *join);
            let member = |&edge: &(Block, Block)| {
                let change =
                    if Some(edge) == last_edge { Change::Added } else { Change::Unchanged };
                vec![Piece::Fact(flow.procedure.block_name(edge.1), change, None)]
            };
            let members = Vec::from_iter(joins.into_iter().map(member)).join(&text(", "));
            let frontier = match () {
                _ if placed.len() < all.blocks.len() || edges.is_empty() && current.is_some() => {
                    Vec::new()
                }
                _ if members.is_empty() => vec![text("∅")],
                _ => [vec![text("{")], members, vec![text("}")]].concat(),
            };
            let parent = all.tree.parent(block).filter(|_| placed.contains(&block));
            let is_current = match last_edge {
                Some(edge) => all.adds_to(block, edge),
                None => current == Some(block),
            };
            TableRow {
                name: vec![block_piece(flow, block)],
                cells: vec![
                    self.writer().plain(self.solved.solution.at(block, Side::Out)),
                    Vec::from_iter(parent.map(|parent| block_piece(flow, parent))),
                    frontier,
                ],
                current: is_current.then_some(if last_edge.is_some() { 2 } else { 1 }),
                variant: None,
            }
        };
        Table {
            title: "Block".into(),
            columns: ["Dominators", "Immediate", "Frontier"]
                .map(|heading| vec![text(heading)])
                .into(),
            rows: blocks.iter().map(row).collect(),
            note,
        }
    }
}

fn ancestors(tree: &DominatorTree, block: Block) -> impl Iterator<Item = Block> {
    successors(Some(block), |&below| tree.parent(below))
}

fn place(annotator: &mut Annotator, tree: &DominatorTree, block: Block) -> Sentence {
    let above = Vec::from_iter(ancestors(tree, block).skip(1));
    annotator.mark(block_part(block), Tone::Attention, "");
    annotator.group(Tone::Good, "immediate", "Its parent in the tree: {blocks}", &above[..1]);
    if above.len() == 1 {
        return say!("Besides itself, only {parent} dominates {block}.", parent = above[0], block);
    }
    annotator.group(Tone::Info, "dominator", "Its other dominators: {blocks}", &above[1..]);
    say!(
        "Of the other dominators of {block}, {parent} is the nearest, because all the rest \
         dominate {parent} too. It is the one with the largest set.",
        block,
        parent = above[0]
    )
}

fn walk_up(annotator: &mut Annotator, tree: &DominatorTree, pred: Block, join: Block) -> Sentence {
    let stop = tree.parent(join);
    let passed = Vec::from_iter(ancestors(tree, pred).take_while(|&block| Some(block) != stop));
    annotator.mark(edge_part(pred, join), Tone::Attention, "");
    annotator.group(Tone::Phi, "join", "The block with several predecessors: {blocks}", &[join]);
    annotator.group(Tone::Good, "stop", "Its immediate dominator: {blocks}", stop.as_slice());
    if passed.is_empty() {
        return say!(
            "{pred} is the immediate dominator of {join}, so this edge adds to no frontier.",
            pred,
            join
        );
    }
    annotator.group(Tone::Attention, "passed", "The walk passes {blocks}", &passed);
    say!(
        "Walk up the tree from {pred}, and stop at {stop}. Each block on the way dominates a \
         predecessor of {join}, but does not strictly dominate {join}. So add {join} to the \
         frontier of {passed}.",
        pred,
        stop,
        join,
        passed = Mention::list(passed.iter().copied())
    )
}
