//! The order of the visits. It changes how many are needed, and never the solution.

use phiscope_ir::Block;

use crate::{Direction, Flow};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    ReversePostorder,
    Postorder,
    Text,
    /// The better of the first two, but a block is visited only if one of its inputs has changed.
    Worklist,
}

impl Order {
    pub const ALL: [Order; 4] =
        [Order::ReversePostorder, Order::Postorder, Order::Text, Order::Worklist];

    /// Links, lessons and the command line hold these, so they never change.
    pub const fn word(self) -> &'static str {
        match self {
            Order::ReversePostorder => "reverse-postorder",
            Order::Postorder => "postorder",
            Order::Text => "text",
            Order::Worklist => "worklist",
        }
    }

    pub fn named(word: &str) -> Option<Order> {
        Order::ALL.into_iter().find(|order| order.word() == word)
    }

    /// As a sentence names it.
    pub fn title(self) -> &'static str {
        match self {
            Order::ReversePostorder => "reverse postorder",
            Order::Postorder => "postorder",
            Order::Text => "text order",
            Order::Worklist => "worklist",
        }
    }

    /// The one that visits a block after the blocks whose facts it needs, except around loops.
    pub fn following(direction: Direction) -> Order {
        match direction {
            Direction::Forward => Order::ReversePostorder,
            Direction::Backward => Order::Postorder,
        }
    }

    /// The blocks of one round.
    pub fn blocks(self, flow: &Flow) -> Vec<Block> {
        let procedure = &flow.procedure;
        let mut blocks = match self {
            Order::ReversePostorder => procedure.postorder.iter().rev().copied().collect(),
            Order::Postorder => procedure.postorder.clone(),
            Order::Text => procedure.func.blocks().collect(),
            Order::Worklist => Order::following(flow.direction()).blocks(flow),
        };
        blocks.retain(|&block| flow.covers(block));
        blocks
    }
}
