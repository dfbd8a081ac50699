//! What an overlay or a frame of a walkthrough shows: marks on the graph, and a tree, a legend and
//! tables beside it. The page draws these without knowing what they are about.

use std::rc::Rc;

use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{Block, DominatorTree, Function};
use phiscope_llvm::bare_name;
use phiscope_scene::{Annotation, Part, RowId, Tone, Tree, TreeNode};
use phiscope_trace::Flaw;
use serde::{Deserialize, Serialize};

use crate::wording::{Piece, pieces};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub marks: Vec<Annotation>,
    pub tree: Option<Rc<Tree>>,
    pub facts: Vec<Fact>,
    pub tables: Vec<Table>,
    /// A table that is too large for the legend's column, and stands beside the graph.
    pub sheet: Option<Rc<Table>>,
    pub switches: Vec<Switch>,
    /// What a click on each of these instructions asks.
    pub questions: Vec<(RowId, String)>,
    /// To be brought into view.
    pub focus: Option<Part>,
}

/// A button that leads to a frame of a variant of the walkthrough.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    pub label: String,
    /// `None` unless it turns something on and off.
    pub is_on: Option<bool>,
    pub variant: String,
    pub frame: usize,
}

impl Findings {
    /// What makes an imported function invalid, in red. There are none if it is valid.
    pub fn of_flaw(func: &Function) -> Findings {
        let mut annotator = Annotator::new(func);
        if let Some(Flaw { inst, definition, path, reason }) = Flaw::of(func) {
            for edge in path.windows(2) {
                annotator.mark(edge_part(edge[0], edge[1]), Tone::Bad, "");
            }
            if let Some(definition) = definition.filter(|&definition| definition != inst) {
                annotator.mark(Part::Row(definition.as_u32()), Tone::Attention, "definition");
            }
            annotator.mark(Part::Row(inst.as_u32()), Tone::Bad, "invalid");
            annotator.explain(Tone::Bad, "invalid", reason);
        }
        annotator.found
    }
}

/// A line of the legend, which also says where its mark is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    /// The tone and the label of the marks that it explains.
    pub key: Option<(Tone, String)>,
    pub text: Vec<Piece>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// It heads the rows' names.
    pub title: String,
    /// A table with no columns is drawn as a list of its rows' names.
    pub columns: Vec<Vec<Piece>>,
    pub rows: Vec<TableRow>,
    pub note: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableRow {
    /// A row with none continues the row above.
    pub name: Vec<Piece>,
    pub cells: Vec<Vec<Piece>>,
    /// The cell that is being filled in.
    pub current: Option<usize>,
    /// The variant of the walkthrough that a click on the name chooses.
    pub variant: Option<String>,
}

/// Gathers the findings about one state of a function.
pub(crate) struct Annotator<'f> {
    pub func: &'f Function,
    pub found: Findings,
}

impl<'f> Annotator<'f> {
    pub fn new(func: &'f Function) -> Annotator<'f> {
        Annotator { func, found: Findings::default() }
    }

    pub fn mark(&mut self, part: Part, tone: Tone, label: impl Into<String>) {
        self.found.marks.push(part.labelled(tone, label));
    }

    /// Adds a line to the legend that belongs to no mark.
    pub fn remark(&mut self, sentence: Sentence) {
        self.found.facts.push(Fact { key: None, text: pieces(&sentence, self.func) });
    }

    /// Says what the marks with this tone and label mean.
    pub fn explain(&mut self, tone: Tone, label: &str, sentence: Sentence) {
        let text = pieces(&sentence, self.func);
        self.found.facts.push(Fact { key: Some((tone, label.into())), text });
    }

    /// Marks `blocks`, and lists them in the legend at the `{blocks}` of `template`.
    pub fn group(&mut self, tone: Tone, label: &str, template: &'static str, blocks: &[Block]) {
        blocks.iter().for_each(|&block| self.mark(block_part(block), tone, label));
        self.explain(tone, label, say!(template, blocks = Mention::set(blocks)));
    }

    /// `blocks` has parents first. Those without a parent hang from `root`, if there is one.
    pub fn show_tree(
        &mut self,
        title: &str,
        root: Option<&str>,
        blocks: &[Block],
        parent: impl Fn(Block) -> Option<Block>,
    ) {
        let func = self.func;
        let mut nodes = Vec::from_iter(root.map(|name| TreeNode::new(None, name, None)));
        let mut indices = vec![0; func.block_ids()];
        for &block in blocks {
            let above = parent(block).map(|parent| indices[parent.as_u32() as usize]);
            indices[block.as_u32() as usize] = nodes.len();
            let name = bare_name(&func.context, func.block_name(block));
            nodes.push(TreeNode::new(Some(block.as_u32()), &name, above.or(root.map(|_| 0))));
        }
        self.found.tree = Some(Rc::new(Tree::new(title, nodes)));
    }

    pub fn show_dominator_tree(&mut self, tree: &DominatorTree) {
        let blocks = tree.subtree(self.func.entry());
        self.show_tree("Dominator tree", None, blocks, |block| tree.parent(block));
    }
}

pub(crate) fn block_part(block: Block) -> Part {
    Part::Block(block.as_u32())
}

pub(crate) fn edge_part(from: Block, to: Block) -> Part {
    Part::Edge { from: from.as_u32(), to: to.as_u32() }
}
