//! The overlays that are about the graph's shape.

use std::iter::successors;

use phiscope_analysis::{
    ControlDependence, Frontiers, Loop, LoopForest, PostDominators, distinct, is_critical_edge,
};
use phiscope_explain::simple::shown_block;
use phiscope_explain::{Mention, say};
use phiscope_ir::{Block, DominatorTree};
use phiscope_scene::Tone;
use phiscope_trace::Trace;

use crate::findings::{Annotator, block_part, edge_part};
use crate::questions::Topic;

/// The legend only counts the rest.
const MAX_LOOPS_EXPLAINED: usize = 24;
/// A block's label only counts more branches than this.
const MAX_BRANCHES_NAMED: usize = 2;

/// Marks the trace's current state, for the whole function or for a chosen block.
pub type Draw = fn(&mut Annotator, &Trace, Option<Block>);

pub const GRAPH_OVERLAYS: [Topic; 5] = [
    Topic {
        id: "dominators",
        title: "Dominators",
        definition: "A dominates B if every path from the entry to B goes through A.",
        draw: Some(|annotator, trace, chosen| {
            annotator.dominators(&trace.analysis(), &trace.analysis(), chosen)
        }),
    },
    Topic {
        id: "post-dominators",
        title: "Post-dominators",
        definition: "A post-dominates B if every path from B to the function’s end goes through A.",
        draw: Some(|annotator, trace, chosen| annotator.post_dominators(&trace.analysis(), chosen)),
    },
    Topic {
        id: "control-dependence",
        title: "Control dependence",
        definition: "B is control dependent on A if one edge out of A always leads to B, and \
                     another edge out of A can avoid B.",
        draw: Some(|annotator, trace, chosen| {
            annotator.control_dependence(&trace.analysis(), &trace.analysis(), chosen)
        }),
    },
    Topic {
        id: "loops",
        title: "Loops",
        definition: "A natural loop is a header and every block that can reach one of its back \
                     edges without passing through the header.",
        draw: Some(|annotator, trace, chosen| annotator.loops(&trace.analysis(), chosen)),
    },
    Topic {
        id: "critical-edges",
        title: "Critical edges",
        definition: "An edge is critical if its source has other successors and its target has \
                     other predecessors.",
        draw: Some(|annotator, _, _| annotator.critical_edges()),
    },
];

impl Annotator<'_> {
    fn dominators(&mut self, tree: &DominatorTree, frontiers: &Frontiers, chosen: Option<Block>) {
        let func = self.func;
        self.show_dominator_tree(tree);
        if let Some(block) = chosen.filter(|&block| tree.is_reachable(block)) {
            let above: Vec<_> = successors(tree.parent(block), |&it| tree.parent(it)).collect();
            self.group(Tone::Attention, "chosen", "{blocks}, which dominates itself", &[block]);
            self.group(Tone::Info, "dominator", "Dominated by, nearest first: {blocks}", &above);
            self.group(Tone::Good, "dominated", "Dominates: {blocks}", &tree.subtree(block)[1..]);
            let template = "Its dominance frontier: {blocks}";
            self.group(Tone::Phi, "frontier", template, frontiers.of(block));
        } else {
            self.parents("idom", "dominator", |block| tree.parent(block));
        }
        let outside: Vec<_> = func.blocks().filter(|&it| !tree.is_reachable(it)).collect();
        if !outside.is_empty() {
            let template = "Not in the tree, because no path from the entry reaches them: {blocks}";
            self.group(Tone::Faded, "unreachable", template, &outside);
        }
    }

    fn post_dominators(&mut self, tree: &PostDominators, chosen: Option<Block>) {
        let func = self.func;
        let roots = func.blocks().filter(|&block| tree.parent(block).is_none());
        let blocks: Vec<Block> = roots.flat_map(|root| tree.subtree(root)).copied().collect();
        let parent = |block| tree.parent(block);
        self.show_tree("Post-dominator tree", Some("(end)"), &blocks, parent);
        if let Some(block) = chosen.filter(|&block| !tree.subtree(block).is_empty()) {
            let above: Vec<_> = successors(parent(block), |&it| parent(it)).collect();
            let template = "{blocks}, which post-dominates itself";
            self.group(Tone::Attention, "chosen", template, &[block]);
            let template = "Post-dominated by, nearest first: {blocks}";
            self.group(Tone::Info, "post-dominator", template, &above);
            let below = &tree.subtree(block)[1..];
            self.group(Tone::Good, "post-dominated", "Post-dominates: {blocks}", below);
        } else {
            self.parents("ipdom", "post-dominator", parent);
        }
        self.endless(tree, "Not in the tree, because they cannot reach an exit: {blocks}");
    }

    fn endless(&mut self, tree: &PostDominators, template: &'static str) {
        let outside: Vec<_> =
            self.func.blocks().filter(|&it| tree.subtree(it).is_empty()).collect();
        if !outside.is_empty() {
            self.group(Tone::Faded, "endless", template, &outside);
        }
    }

    fn control_dependence(
        &mut self,
        control: &ControlDependence,
        tree: &PostDominators,
        chosen: Option<Block>,
    ) {
        let func = self.func;
        let branches = |block| distinct(control.of(block).iter().map(|&(branch, _)| branch));
        if let Some(block) = chosen {
            for &(branch, succ) in control.of(block) {
                self.mark(edge_part(branch, succ), Tone::Info, "");
            }
            let is_controlled =
                |&other: &Block| control.of(other).iter().any(|edge| edge.0 == block);
            let controlled = Vec::from_iter(func.blocks().filter(is_controlled));
            self.mark(block_part(block), Tone::Attention, "chosen");
            self.group(
                Tone::Info,
                "its branch",
                "The branches that it depends on: {blocks}",
                &branches(block),
            );
            self.group(
                Tone::Good,
                "dependent",
                "The blocks that depend on it: {blocks}",
                &controlled,
            );
        } else {
            for block in func.blocks() {
                let label = match &branches(block)[..] {
                    [] => continue,
                    few if few.len() <= MAX_BRANCHES_NAMED => {
                        Vec::from_iter(few.iter().map(|&branch| shown_block(func, branch)))
                            .join(", ")
                    }
                    many => format!("{} branches", many.len()),
                };
                self.mark(block_part(block), Tone::Plain, format!("depends on {label}"));
            }
            self.explain(
                Tone::Plain,
                "depends on",
                say!("The branches that decide whether the block runs"),
            );
            self.remark(say!("A block with no label depends on no branch."));
        }
        self.endless(tree, "Left out, because they cannot reach an exit: {blocks}");
    }

    fn parents(
        &mut self,
        label: &str,
        relation: &'static str,
        parent: impl Fn(Block) -> Option<Block>,
    ) {
        let func = self.func;
        self.found.marks.extend(func.blocks().filter_map(|block| {
            let label = format!("{label} {}", shown_block(func, parent(block)?));
            Some(block_part(block).labelled(Tone::Plain, label))
        }));
        let meaning =
            say!("The block’s immediate {relation}, which is its parent in the tree", relation);
        self.explain(Tone::Plain, label, meaning);
    }

    fn loops(&mut self, forest: &LoopForest, chosen: Option<Block>) {
        let is_shown =
            |(_, found): &(usize, &Loop)| chosen.is_none_or(|block| forest.contains(found, block));
        let shown: Vec<_> = (1..).zip(forest.iter()).filter(is_shown).collect();
        if shown.is_empty() {
            return self.remark(match chosen {
                Some(block) => say!("{block} is in no loop.", block),
                None => say!("This function has no loops."),
            });
        }
        self.explain(
            Tone::Attention,
            "back edge",
            say!("An edge from inside a loop to its header"),
        );
        for (place, &(number, found)) in shown.iter().enumerate() {
            let (Loop { header, latches, is_natural, .. }, blocks) = (found, &forest.blocks(found));
            let (tone, label, template) = if *is_natural {
                let tone = [Tone::Info, Tone::Good, Tone::Phi][(number - 1) % 3];
                (
                    tone,
                    format!("loop {number}"),
                    "Its header is {header}, which is its only entry. Blocks: {blocks}",
                )
            } else {
                let template = "It has more than one entry, so none of its blocks dominates the others. \
                    {header} is called its header only because the search finds it first. \
                    Blocks: {blocks}";
                (Tone::Bad, format!("irreducible loop {number}"), template)
            };
            self.found.marks.push(block_part(*header).labelled(tone, format!("{label} header")));
            self.found
                .marks
                .extend(blocks[1..].iter().map(|&it| block_part(it).labelled(tone, &label)));
            let back_edges = latches.iter().map(|&latch| edge_part(latch, *header));
            self.found.marks.extend(back_edges.map(|it| it.labelled(Tone::Attention, "back edge")));
            if place < MAX_LOOPS_EXPLAINED {
                self.explain(
                    tone,
                    &label,
                    say!(template, header = *header, blocks = Mention::set(blocks)),
                );
            }
        }
        // A block takes the tint of its first mark, which should be its innermost loop's.
        self.found.marks.reverse();
        if shown.len() > MAX_LOOPS_EXPLAINED {
            self.remark(say!("And {count} more.", count = shown.len() - MAX_LOOPS_EXPLAINED));
        }
    }

    fn critical_edges(&mut self) {
        let func = self.func;
        let edges_from =
            |from| distinct(func.succs(from).iter().copied()).into_iter().map(move |to| (from, to));
        let edges = func.blocks().flat_map(edges_from);
        let edges: Vec<_> = edges.filter(|&(from, to)| is_critical_edge(func, from, to)).collect();
        if edges.is_empty() {
            return self.remark(say!("This function has no critical edges."));
        }
        let mark =
            |&(from, to): &(Block, Block)| edge_part(from, to).labelled(Tone::Bad, "critical");
        self.found.marks.extend(edges.iter().map(mark));
        let names = edges.iter().map(|&(from, to)| say!("{from} → {to}", from, to));
        self.explain(Tone::Bad, "critical", say!("{edges}", edges = Mention::series(names, ", ")));
        self.remark(say!(
            "Code that must run only on a critical edge, such as a copy for a phi, cannot go in \
             either block. The edge has to be split first.",
        ));
    }
}
