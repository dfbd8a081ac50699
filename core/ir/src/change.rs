//! The few primitive changes that every edit is made of. Applying one gives back its inverse,
//! which is all there is to undo and redo.

use std::fmt;
use std::mem::{replace, swap};
use std::rc::Rc;

use crate::function::{Address, Users};
use crate::{Block, Context, Function, Inst, InstData, Param, Signature, Symbol, Value};

/// Whose use list is meant.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Used {
    Value(Value),
    Block(Block),
}

impl From<Value> for Used {
    fn from(value: Value) -> Used {
        Used::Value(value)
    }
}

/// A block, and the instruction to stand ahead of (`None` for the end).
pub(crate) type Place = (Block, Option<Inst>);

/// All of a function that is outside its blocks. Only inlining and imported steps change it.
#[derive(Clone)]
pub(crate) struct Header {
    pub context: Rc<Context>,
    pub signature: Signature,
    pub personality: Option<Value>,
    pub params: Vec<Param>,
    pub arity: usize,
    pub addresses: Vec<Address>,
}

impl fmt::Debug for Header {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.signature.fmt(out)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Change {
    /// Inserts, moves or (with `None`) removes an instruction.
    PlaceInst(Inst, Option<Place>),
    /// Puts a block ahead of another or at the end, or (with `None`) removes it.
    PlaceBlock(Block, Option<Option<Block>>),
    SetData(Inst, Box<InstData>),
    SetOperand {
        inst: Inst,
        index: u32,
        value: Value,
    },
    SetBlock {
        inst: Inst,
        index: u32,
        block: Block,
    },
    /// Adds a phi entry or a switch case at `index`, sending what was there to the end.
    AddEntry {
        inst: Inst,
        index: u32,
        value: Value,
        block: Block,
    },
    /// Removes one, filling the gap with the last, as LLVM does.
    RemoveEntry {
        inst: Inst,
        index: u32,
    },
    AddUser {
        used: Used,
        index: u32,
        user: Inst,
    },
    RemoveUser {
        used: Used,
        index: u32,
    },
    ToggleName(Symbol),
    ToggleReleased(u32),
    SetAddress {
        index: u32,
        block: Block,
    },
    SetHeader(Box<Header>),
}

impl Function {
    pub(crate) fn apply(&mut self, change: Change) -> Change {
        self.version += 1;
        match change {
            Change::PlaceInst(inst, place) => Change::PlaceInst(inst, self.place_inst(inst, place)),
            Change::PlaceBlock(block, place) => {
                Change::PlaceBlock(block, self.place_block(block, place))
            }
            Change::SetData(inst, mut data) => {
                swap(&mut self.insts[inst].data, &mut data);
                Change::SetData(inst, data)
            }
            Change::SetOperand { inst, index, value } => {
                let value = replace(&mut self.insts[inst].data.operands[index as usize], value);
                Change::SetOperand { inst, index, value }
            }
            Change::SetBlock { inst, index, block } => {
                let block = replace(&mut self.insts[inst].data.blocks[index as usize], block);
                Change::SetBlock { inst, index, block }
            }
            Change::AddEntry { inst, index, value, block } => {
                let data = &mut self.insts[inst].data;
                let last = data.operands.len();
                data.operands.push(value);
                data.blocks.push(block);
                data.operands.swap(index as usize, last);
                data.blocks.swap(index as usize, last);
                Change::RemoveEntry { inst, index }
            }
            Change::RemoveEntry { inst, index } => {
                let data = &mut self.insts[inst].data;
                let value = data.operands.swap_remove(index as usize);
                let block = data.blocks.swap_remove(index as usize);
                Change::AddEntry { inst, index, value, block }
            }
            Change::AddUser { used, index, user } => {
                self.users_mut(used).expect("uses are listed").insert(index as usize, user);
                Change::RemoveUser { used, index }
            }
            Change::RemoveUser { used, index } => {
                let user = self.users_mut(used).expect("uses are listed").remove(index as usize);
                Change::AddUser { used, index, user }
            }
            Change::ToggleName(symbol) => {
                if !self.names.insert(symbol) {
                    self.names.remove(&symbol);
                }
                change
            }
            Change::ToggleReleased(index) => {
                self.addresses[index as usize].is_released ^= true;
                change
            }
            Change::SetAddress { index, block } => {
                let block = replace(&mut self.addresses[index as usize].block, block);
                Change::SetAddress { index, block }
            }
            Change::SetHeader(mut header) => {
                swap(&mut self.context, &mut header.context);
                swap(&mut self.signature, &mut header.signature);
                swap(&mut self.personality, &mut header.personality);
                swap(&mut self.arity, &mut header.arity);
                swap(&mut self.addresses, &mut header.addresses);
                for (node, param) in self.params.values_mut().zip(&mut header.params) {
                    swap(&mut node.param, param);
                }
                Change::SetHeader(header)
            }
        }
    }

    /// `None` for a constant, whose uses are not listed.
    pub(crate) fn users_mut(&mut self, used: Used) -> Option<&mut Users> {
        match used {
            Used::Value(Value::Inst(inst)) => Some(&mut self.insts[inst].users),
            Used::Value(Value::Arg(arg)) => Some(&mut self.params[arg].users),
            Used::Value(Value::Const(_)) => None,
            Used::Block(block) => {
                self.graph_version += 1;
                Some(&mut self.blocks[block].users)
            }
        }
    }

    /// Returns where the instruction was.
    pub(crate) fn place_inst(&mut self, inst: Inst, place: Option<Place>) -> Option<Place> {
        let old_block = replace(&mut self.insts[inst].block, place.map(|(block, _)| block));
        let old = old_block
            .map(|block| (block, self.inst_links.remove(&mut self.blocks[block].insts, inst)));
        if let Some((block, before)) = place {
            self.inst_links.insert(&mut self.blocks[block].insts, inst, before);
            self.blocks[block].numbered.set(false);
        }
        self.graph_version += u64::from(self[inst].op.is_terminator());
        old
    }

    /// Returns where the block was.
    pub(crate) fn place_block(
        &mut self,
        block: Block,
        place: Option<Option<Block>>,
    ) -> Option<Option<Block>> {
        let was_linked = replace(&mut self.blocks[block].linked, place.is_some());
        let old = was_linked.then(|| self.block_links.remove(&mut self.block_list, block));
        if let Some(before) = place {
            self.block_links.insert(&mut self.block_list, block, before);
        }
        self.graph_version += 1;
        old
    }
}
