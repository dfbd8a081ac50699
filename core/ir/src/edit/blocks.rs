//! Adding, splitting, merging and removing whole blocks.

use super::{Editor, Phis, Position};
use crate::change::Change;
use crate::function::BlockNode;
use crate::{Block, Inst, InstData, Provenance, Value};

impl Editor<'_> {
    /// Adds an empty block ahead of `before`, or at the end. It is drawn beside `origin`.
    pub fn add_block(&mut self, name: &str, before: Option<Block>, origin: Block) -> Block {
        let name = self.fresh_name(name);
        let block = self.func.blocks.push(BlockNode { name, ..BlockNode::default() });
        self.change(Change::PlaceBlock(block, Some(before)));
        self.note(Provenance::Split { block, origin });
        block
    }

    /// Removes blocks that only each other can reach.
    pub fn remove_blocks(&mut self, blocks: &[Block], phis: Phis) {
        for &block in blocks {
            if let Some(terminator) = self.terminator_if_any(block) {
                self.discard(terminator);
                for target in self[terminator].blocks.clone() {
                    self.remove_entries(target, block, phis);
                }
            }
            while let Some(last) = self.func.blocks[block].insts.previous.expand() {
                self.discard(last);
            }
        }
        for &block in blocks {
            assert!(self.preds(block).len() == 0, "a live block still leads here");
            self.change(Change::PlaceBlock(block, None));
        }
    }

    /// Removes a block that nothing leads to any more, whose work `into` has taken over.
    pub fn absorb_block(&mut self, block: Block, into: Block, phis: Phis) {
        self.remove_blocks(&[block], phis);
        self.note(Provenance::Merged { block, into });
    }

    /// Appends `block` to `pred`, which must lead only to it and be its only predecessor.
    pub fn merge_into_pred(&mut self, block: Block, pred: Block) {
        self.fold_phis(block);
        self.discard(self.terminator(pred));
        let first = self.insts_and_records(block).next().expect("a block has a terminator");
        self.move_tail(first, pred);
        self.absorb_block(block, pred, Phis::Keep);
    }

    /// Moves `first` and all below it into a new block, which the old one jumps to.
    pub fn split_block(&mut self, first: Inst, name: &str) -> Block {
        let block = self.block_of(first);
        let tail = self.add_block(name, self.next_block(block), block);
        self.move_tail(first, tail);
        self.set_terminator(block, InstData::jump(tail), None, Phis::Keep);
        tail
    }

    /// Routes the edges from `preds` to `block` through a new block. Where they bring a phi
    /// different values, the new block gets a phi of its own.
    pub fn split_preds(&mut self, block: Block, preds: &[Block], name: &str) -> Block {
        let gate = self.add_block(name, Some(block), block);
        for phi in self.phi_list(block) {
            let moved: Vec<(Value, Block)> =
                self[phi].entries().filter(|(_, from)| preds.contains(from)).collect();
            let mut value = moved[0].0;
            if moved.iter().any(|&(other, _)| other != value) {
                let name = format!("{}.ph", self.stem(self[phi].name, "phi"));
                let data = InstData::phi(self[phi].ty, moved.iter().copied());
                let copy = self.insert(Position::Bottom(gate), data, &name);
                self.note(Provenance::Copied { original: phi, copy });
                value = copy.into();
            }
            for (_, from) in moved {
                self.remove_entry(phi, from);
            }
            self.push_entry(phi, value, gate);
        }
        let jump = self.create(InstData::jump(block));
        self.change(Change::PlaceInst(jump, Some((gate, None))));
        for &pred in preds {
            self.retarget(self.terminator(pred), block, gate);
        }
        gate
    }

    /// Removes `block`, which holds only phis and a jump to `succ`, and sends its edges straight
    /// there. `entry` gives what each phi of `succ` takes from each predecessor of `block`.
    pub fn bypass_block(
        &mut self,
        block: Block,
        succ: Block,
        entry: impl Fn(&Self, Inst, Block) -> Value,
    ) {
        let preds: Vec<Block> = self.preds(block).collect();
        let alone = self.single_pred(succ).is_some();
        for phi in self.phi_list(succ) {
            let values: Vec<Value> = preds.iter().map(|&pred| entry(self, phi, pred)).collect();
            self.remove_entry(phi, block);
            for (&pred, value) in preds.iter().zip(values) {
                self.set_incoming(phi, pred, value);
                self.push_entry(phi, value, pred);
            }
        }
        self.discard(self.terminator(block));
        if alone {
            // `succ` now has just the edges that `block` had, so the phis are still right.
            let below = Position::Before(self.first_non_phi(succ));
            for phi in self.phi_list(block) {
                self.move_inst(phi, below);
            }
            let records: Vec<Inst> = self.insts_and_records(block).collect();
            for &record in records.iter().rev() {
                self.move_inst(record, Position::AfterPhis(succ));
            }
        }
        for pred in preds {
            self.retarget(self.terminator(pred), block, succ);
        }
        self.forward_address(block, succ);
        self.absorb_block(block, succ, Phis::Keep);
    }

    /// Makes each `blockaddress` of `old` lead to `new`.
    pub fn forward_address(&mut self, old: Block, new: Block) {
        for index in 0..self.func.addresses.len() {
            if self.func.addresses[index].1 == old {
                self.change(Change::SetAddress { index: index as u32, block: new });
            }
        }
    }

    /// Changes the targets alone: the caller has seen to the phis.
    fn retarget(&mut self, terminator: Inst, old: Block, new: Block) {
        for index in 0..self[terminator].blocks.len() {
            if self[terminator].blocks[index] == old {
                self.set_target(terminator, index, new);
            }
        }
    }

    /// Moves `first` and all below it to the end of `to`, which takes over the outgoing edges.
    fn move_tail(&mut self, first: Inst, to: Block) {
        let from = self.block_of(first);
        let mut next = Some(first);
        while let Some(inst) = next {
            next = self.func.inst_links.next(inst);
            self.change(Change::PlaceInst(inst, Some((to, None))));
            self.note(Provenance::Moved(inst));
        }
        for edge in 0..self.succs(to).len() {
            for phi in self.phi_list(self.succs(to)[edge]) {
                let index = self[phi].blocks.iter().position(|&pred| pred == from);
                let index = index.expect("a phi has an entry for each edge") as u32;
                self.change(Change::SetBlock { inst: phi, index, block: to });
            }
        }
    }
}
