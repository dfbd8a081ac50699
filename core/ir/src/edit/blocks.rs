//! Adding, splitting, merging and removing whole blocks.

use super::{Editor, Phis, Position};
use crate::change::Change;
use crate::function::BlockNode;
use crate::scan::first_index;
use crate::{Block, Inst, InstData, Op, Provenance, Value};

impl Editor<'_> {
    /// Adds an empty block ahead of `before`, or at the end. It is drawn beside `origin`.
    pub fn add_block(&mut self, name: &str, before: Option<Block>, origin: Block) -> Block {
        // The entry block is whichever comes first, so nothing may go ahead of it.
        let before =
            if before == Some(self.entry()) { self.next_block(self.entry()) } else { before };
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

    /// As [`Editor::merge_into_pred`], but `block` is the one that stays. `pred` must not be
    /// the entry.
    pub fn merge_into_succ(&mut self, pred: Block, block: Block) {
        self.fold_phis(block);
        self.discard(self.terminator(pred));
        let top = self.insts_and_records(block).next().expect("a block has a terminator");
        for inst in self.insts_and_records(pred).collect::<Vec<_>>() {
            self.move_inst(inst, Position::Before(top));
        }
        for source in self.preds(pred).collect::<Vec<_>>() {
            self.retarget(self.terminator(source), pred, block);
        }
        self.forward_address(pred, block);
        self.absorb_block(pred, block, Phis::Keep);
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
    /// It is printed ahead of `before`.
    pub fn split_preds(
        &mut self,
        block: Block,
        preds: &[Block],
        name: &str,
        before: Block,
    ) -> Block {
        let gate = self.add_block(name, Some(before), block);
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

    /// Sends the edges into `block`, which holds only phis and a jump to `succ`, straight there.
    /// The edge from `except` stays; without one, `block` is removed.
    ///
    /// Where a predecessor already leads to `succ`, its two values must be equal or one undef.
    pub fn bypass_block(&mut self, block: Block, succ: Block, except: Option<Block>) {
        let preds: Vec<Block> = self.preds(block).collect();
        let alone = self.single_pred(succ).is_some();
        for phi in self.phi_list(succ) {
            let through = self[phi].incoming(block).expect("a phi has an entry for each edge");
            let entries: Vec<(Value, Block)> = match self.defined_in(through, block) {
                Some(inner) => {
                    if !alone {
                        self.note_replacement(inner, phi);
                    }
                    self[inner].entries().collect()
                }
                None => preds.iter().map(|&pred| (through, pred)).collect(),
            };
            self.remove_entry(phi, block);
            let (kept, direct): (Vec<_>, Vec<_>) =
                entries.into_iter().partition(|it| Some(it.1) == except);
            for (value, pred) in direct {
                self.push_agreeing_entry(phi, value, pred);
            }
            if let Some(&(value, _)) = kept.first() {
                self.push_entry(phi, value, block);
            }
        }
        if alone {
            // `succ` now has just the edges that `block` had, so the phis are still right.
            let below = self.insts_and_records(succ).find(|&inst| self[inst].op != Op::Phi);
            let jump = self.terminator(block);
            for inst in self.insts_and_records(block).filter(|&it| it != jump).collect::<Vec<_>>() {
                self.move_inst(inst, Position::Before(below.expect("a block has a terminator")));
            }
        }
        for phi in self.phi_list(block) {
            self.remove(phi);
        }
        for pred in preds.into_iter().filter(|&pred| Some(pred) != except) {
            self.retarget(self.terminator(pred), block, succ);
        }
        if except.is_none() {
            self.discard(self.terminator(block));
            self.forward_address(block, succ);
            self.absorb_block(block, succ, Phis::Keep);
        }
    }

    /// Adds an entry. All entries for one predecessor must agree, so the most defined wins.
    fn push_agreeing_entry(&mut self, phi: Inst, mut value: Value, pred: Block) {
        if let Some(present) = self[phi].incoming(pred) {
            if self.context.is_poison(value) || !self.context.is_undef_or_poison(present) {
                value = present;
            }
            self.set_incoming(phi, pred, value);
        }
        self.push_entry(phi, value, pred);
    }

    /// Makes each `blockaddress` of `old` lead to `new`.
    pub fn forward_address(&mut self, old: Block, new: Block) {
        for index in 0..self.func.addresses.len() {
            if self.func.addresses[index].block == old {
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
                let index = first_index(&self[phi].blocks, from);
                let index = index.expect("a phi has an entry for each edge") as u32;
                self.change(Change::SetBlock { inst: phi, index, block: to });
            }
        }
    }
}
