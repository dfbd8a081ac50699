//! SSA as a course teaches it: the walkthrough, the overlays, and why a phi is there.

mod overlays;
mod walkthrough;
mod why_here;

use std::rc::Rc;

use phiscope_ir::{Block, DominatorTree, Function};
use phiscope_link::SsaForm;
use phiscope_llvm::bare_name;
use phiscope_scene::{Annotation, Part, Tone, Tree, TreeNode};
use phiscope_trace::Flavour;
use serde::{Deserialize, Serialize};

pub use overlays::{Explore, Topic};
pub(crate) use walkthrough::Walk;
pub use walkthrough::{FLAVOURS, WalkState, WalkThrough};
pub use why_here::WhyHere;

use crate::protocol::Piece;
use crate::wording::{LONGEST_LIST, joined, list, name, say, text};

/// What to draw on and beside the graph, and what it means.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub marks: Vec<Annotation>,
    pub tree: Option<Rc<Tree>>,
    pub facts: Vec<Fact>,
}

/// A line of the legend, which also says where its mark is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    /// The tone and the label of the marks that it explains.
    pub key: Option<(Tone, String)>,
    pub text: Vec<Piece>,
}

impl Findings {
    fn remark(&mut self, text: Vec<Piece>) {
        self.facts.push(Fact { key: None, text });
    }

    fn explain(&mut self, tone: Tone, label: &str, text: Vec<Piece>) {
        self.facts.push(Fact { key: Some((tone, label.into())), text });
    }

    /// Marks `blocks`, and lists them in the legend at the `{}` of `template`.
    fn group(&mut self, func: &Function, key: (Tone, &str), template: &str, blocks: &[Block]) {
        let (tone, label) = key;
        self.marks.extend(blocks.iter().map(|&block| block_part(block).labelled(tone, label)));
        self.explain(tone, label, say(template, [list(func, blocks)]));
    }
}

pub fn flavour_of(form: SsaForm) -> Flavour {
    match form {
        SsaForm::Minimal => Flavour::Minimal,
        SsaForm::SemiPruned => Flavour::SemiPruned,
        SsaForm::Pruned => Flavour::Pruned,
    }
}

fn block_part(block: Block) -> Part {
    Part::Block(block.as_u32())
}

fn edge_part(from: Block, to: Block) -> Part {
    Part::Edge { from: from.as_u32(), to: to.as_u32() }
}

/// `blocks` has parents first. Those without a parent hang from `root`, if there is one.
fn tree_of(
    func: &Function,
    title: &str,
    root: Option<&str>,
    blocks: &[Block],
    parent: impl Fn(Block) -> Option<Block>,
) -> Rc<Tree> {
    let mut nodes = Vec::from_iter(root.map(|name| TreeNode::new(None, name, None)));
    let mut indices = vec![0; func.block_ids()];
    for &block in blocks {
        let above = parent(block).map(|it| indices[it.as_u32() as usize]).or(root.map(|_| 0));
        indices[block.as_u32() as usize] = nodes.len();
        let name = bare_name(&func.context, func.block_name(block));
        nodes.push(TreeNode::new(Some(block.as_u32()), &name, above));
    }
    Rc::new(Tree::new(title, nodes))
}

fn dominator_tree(func: &Function, tree: &DominatorTree) -> Rc<Tree> {
    tree_of(func, "Dominator tree", None, tree.subtree(func.entry()), |block| tree.parent(block))
}
