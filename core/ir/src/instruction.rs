//! The contents of one instruction. Where it stands is the function's business.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::scan::first_index;
use crate::{Attachment, Block, Op, Symbol, Type, Value};

/// The name of a value, block, global or struct type, without its `%` or `@`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Name {
    /// Only an instruction that gives no value has no name.
    #[default]
    None,
    /// `%7`, whether the text wrote the number or implied it.
    Number(u32),
    /// Without quotes or escapes.
    Text(Symbol),
}

bitflags::bitflags! {
    /// Promises about an instruction. Dropping one is always safe.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Flags: u16 {
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        const NUSW = 1 << 6;
        /// Includes `NUSW`, which it implies.
        const INBOUNDS = 1 << 7 | 1 << 6;
        const REASSOC = 1 << 8;
        const NNAN = 1 << 9;
        const NINF = 1 << 10;
        const NSZ = 1 << 11;
        const ARCP = 1 << 12;
        const CONTRACT = 1 << 13;
        const AFN = 1 << 14;
        /// All seven fast-math flags.
        const FAST = 0x7f << 8;
    }
}

impl Flags {
    /// The flags that make the result poison when their promise is broken.
    pub const POISON: Flags = Flags::FAST.complement().union(Flags::NNAN).union(Flags::NINF);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InstData {
    pub op: Op,
    /// The type of the result, or `Void`.
    pub ty: Type,
    pub name: Name,
    pub flags: Flags,
    pub operands: SmallVec<[Value; 2]>,
    /// A terminator's targets, or the blocks that a phi's operands come from.
    pub blocks: SmallVec<[Block; 4]>,
    pub metadata: SmallVec<[Attachment; 2]>,
}

impl InstData {
    pub fn new(op: Op, ty: Type, operands: impl IntoIterator<Item = Value>) -> InstData {
        InstData {
            op,
            ty,
            name: Name::None,
            flags: Flags::empty(),
            operands: operands.into_iter().collect(),
            blocks: SmallVec::new(),
            metadata: SmallVec::new(),
        }
    }

    fn with_blocks(op: Op, ty: Type, entries: impl IntoIterator<Item = (Value, Block)>) -> Self {
        let (operands, blocks) = entries.into_iter().unzip();
        InstData { operands, blocks, ..InstData::new(op, ty, []) }
    }

    pub fn phi(ty: Type, entries: impl IntoIterator<Item = (Value, Block)>) -> InstData {
        InstData::with_blocks(Op::Phi, ty, entries)
    }

    pub fn jump(target: Block) -> InstData {
        InstData { blocks: [target][..].into(), ..InstData::new(Op::Jump, Type::Void, []) }
    }

    pub fn branch(condition: Value, if_true: Block, if_false: Block) -> InstData {
        let blocks = [if_true, if_false][..].into();
        InstData { blocks, ..InstData::new(Op::Branch, Type::Void, [condition]) }
    }

    pub fn switch(
        tested: Value,
        default: Block,
        cases: impl IntoIterator<Item = (Value, Block)>,
    ) -> InstData {
        InstData::with_blocks(Op::Switch, Type::Void, [(tested, default)].into_iter().chain(cases))
    }

    pub fn unreachable() -> InstData {
        InstData::new(Op::Unreachable, Type::Void, [])
    }

    pub fn with_flags(self, flags: Flags) -> InstData {
        InstData { flags, ..self }
    }

    /// A phi's values, each with the block that it comes from.
    pub fn entries(
        &self,
    ) -> impl DoubleEndedIterator<Item = (Value, Block)> + ExactSizeIterator + Clone {
        self.operands.iter().copied().zip(self.blocks.iter().copied())
    }

    /// A switch's case values, each with its target.
    pub fn cases(
        &self,
    ) -> impl DoubleEndedIterator<Item = (Value, Block)> + ExactSizeIterator + Clone {
        self.entries().skip(1)
    }

    /// The value that a phi takes when control comes from `pred`.
    pub fn incoming(&self, pred: Block) -> Option<Value> {
        first_index(&self.blocks, pred).map(|index| self.operands[index])
    }
}
