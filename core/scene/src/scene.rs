//! What is drawn, as plain data: one state of a function, and what a step does to it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::geometry::{Point, Rect, Route};

/// The index of an IR block.
pub type BlockId = u32;
/// The index of the IR instruction that a row shows.
pub type RowId = u32;

/// Something that can be pointed at, by the index of its IR id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Name {
    Block(BlockId),
    Value(u32),
}

/// What the graph is asked to show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Show {
    Rest(Rc<Scene>),
    /// Plays a step, and rests on the state after it.
    Forward(Rc<Transition>),
    /// Plays a step in reverse, and rests on the state before it.
    Backward(Rc<Transition>),
}

impl Show {
    /// The scene that is left when nothing moves any more.
    pub fn resting_scene(&self) -> &Rc<Scene> {
        match self {
            Show::Rest(scene) => scene,
            Show::Forward(transition) => &transition.after,
            Show::Backward(transition) => &transition.before,
        }
    }
}

/// One state of a function, laid out. The entry block is centred on `x = 0` in every state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// The function's name, without `@`.
    pub function: String,
    pub bounds: Rect,
    /// The entry block comes first.
    pub blocks: Vec<BlockBox>,
    pub edges: Vec<Edge>,
    /// Where the step that led here took place.
    pub focus: Option<Rect>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlockBox {
    pub id: BlockId,
    /// Without `%` or quotes.
    pub name: String,
    pub rect: Rect,
    pub rows: Vec<Rc<Row>>,
    pub unreachable: bool,
    /// The step that led here made this block.
    pub changed: bool,
}

/// One instruction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub id: RowId,
    pub defines: Option<Name>,
    pub is_phi: bool,
    pub tokens: Vec<Token>,
    /// The instruction as LLVM prints it, if the tokens leave some of it out.
    pub full_text: Option<String>,
    /// The step that led here made, moved or rewrote this instruction.
    pub changed: bool,
}

/// A word of a row, at its place in the row's grid of characters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub text: String,
    pub kind: TokenKind,
    pub line: u16,
    pub column: u16,
    pub name: Option<Name>,
    /// Within a phi's entry: the number that the entry shares with its edge.
    pub entry: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TokenKind {
    Opcode,
    Keyword,
    Type,
    Value,
    Block,
    Global,
    Constant,
    Punctuation,
    /// The numbered disc that opens a phi's entry.
    Badge,
}

/// All the ways from one block to another: a switch's cases with one target are one edge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub from: BlockId,
    pub to: BlockId,
    pub route: Route,
    /// When it is taken: `true`, `false` or case values. Empty if always.
    pub label: String,
    pub label_at: Point,
    /// Its number, from 1, if it leads to phis. The number also picks its colour.
    pub entry: Option<u32>,
    pub badge_at: Point,
    /// The step that led here made this edge or gave it its target.
    pub changed: bool,
}

/// One step: two scenes, and where the parts of one went in the other.
///
/// A block or row with the same id in both is the same thing, and needs no entry here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Transition {
    pub before: Rc<Scene>,
    pub after: Rc<Scene>,
    /// What the rule matched.
    pub spotlit_blocks: Vec<BlockId>,
    pub spotlit_rows: Vec<RowId>,
    /// A new row, and the row that it is a copy of.
    pub copies: Vec<(RowId, RowId)>,
    /// A deleted row, and the value that took over its uses, unless that is a constant.
    pub replacements: Vec<(RowId, Option<Name>)>,
    /// A deleted block, and the block that it was merged into.
    pub merges: Vec<(BlockId, BlockId)>,
    /// A new block, and the block that it sits beside.
    pub origins: Vec<(BlockId, BlockId)>,
}
