//! Changing where control goes. Phi entries come and go with their edges.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Editor;
use crate::change::{Change, Used};
use crate::scan::first_index;
use crate::{Block, Inst, InstData, Name, Op, Type, Value};

/// What becomes of the phis in a block that loses an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phis {
    /// A phi that is left with one value is replaced by it.
    Fold,
    /// They stay, even with a single entry.
    Keep,
}

impl Editor<'_> {
    /// Ends `block` with `data`, in place of any terminator that it has. If both give a value
    /// of one type, the new one takes over the uses.
    ///
    /// On a new edge, each phi takes what it already takes from `block`, or else what it takes
    /// from `like`, or else poison until [`Editor::set_incoming`] says otherwise.
    pub fn set_terminator(
        &mut self,
        block: Block,
        data: InstData,
        like: Option<Block>,
        phis: Phis,
    ) -> Inst {
        let old = self.terminator_if_any(block);
        let name = match data.ty {
            Type::Void => Name::None,
            _ => {
                let stem = self.stem(data.name, data.op.keyword()).to_owned();
                self.fresh_name(&stem)
            }
        };
        let old_targets: SmallVec<[Block; 4]> = self.succs(block).into();
        let mut spare: FxHashMap<Block, usize> = FxHashMap::default();
        for &target in &old_targets {
            *spare.entry(target).or_default() += 1;
        }
        let mut take_spare = |target| {
            spare.get_mut(&target).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
        };
        for &target in &data.blocks {
            if !take_spare(target) {
                self.add_entries(target, block, like);
            }
        }
        let new = self.create(InstData { name, ..data });
        if let Some(old) = old {
            if name != Name::None && self[old].ty == self[new].ty {
                self.replace_uses(old.into(), new.into());
                self.inherit_name(new, old);
            }
            self.discard(old);
        }
        self.change(Change::PlaceInst(new, Some((block, None))));
        if let Some(old) = old {
            self.note_replacement(old, new);
        }
        for target in old_targets {
            if take_spare(target) {
                self.remove_entries(target, block, phis);
            }
        }
        new
    }

    /// Points edge `index` of `block` at `target`. `like` is as for [`Editor::set_terminator`].
    pub fn redirect_edge(
        &mut self,
        block: Block,
        index: usize,
        target: Block,
        like: Option<Block>,
        phis: Phis,
    ) {
        let old = self.succs(block)[index];
        if old != target {
            self.add_entries(target, block, like);
            self.set_target(self.terminator(block), index, target);
            self.remove_entries(old, block, phis);
        }
    }

    /// Points every edge from `block` to `old` at `new`.
    pub fn redirect(
        &mut self,
        block: Block,
        old: Block,
        new: Block,
        like: Option<Block>,
        phis: Phis,
    ) {
        for index in 0..self.succs(block).len() {
            if self.succs(block)[index] == old {
                self.redirect_edge(block, index, new, like, phis);
            }
        }
    }

    /// Exchanges the two targets of a conditional branch.
    pub fn swap_targets(&mut self, branch: Inst) {
        let [if_true, if_false] = self[branch].blocks[..] else { panic!("not a two-way branch") };
        self.change(Change::SetBlock { inst: branch, index: 0, block: if_false });
        self.change(Change::SetBlock { inst: branch, index: 1, block: if_true });
    }

    pub fn add_case(&mut self, switch: Inst, value: Value, target: Block, like: Option<Block>) {
        self.add_entries(target, self.block_of(switch), like);
        let index = self[switch].blocks.len() as u32;
        self.change(Change::AddEntry { inst: switch, index, value, block: target });
        self.add_use(Used::Block(target), switch);
    }

    /// Removes the case that is edge `index`, where edge 0 is the default. The last case
    /// takes its place.
    pub fn remove_case(&mut self, switch: Inst, index: usize, phis: Phis) {
        assert!(self[switch].op == Op::Switch && index > 0, "not a case");
        let target = self[switch].blocks[index];
        self.remove_use(Used::Block(target), switch);
        self.change(Change::RemoveEntry { inst: switch, index: index as u32 });
        self.remove_entries(target, self.block_of(switch), phis);
    }

    /// Replaces each phi of `block` by its first entry: for a block with one predecessor.
    pub fn fold_phis(&mut self, block: Block) {
        for phi in self.phi_list(block) {
            self.replace(phi, self[phi].operands[0]);
        }
    }

    pub(super) fn phi_list(&self, block: Block) -> SmallVec<[Inst; 8]> {
        self.phis(block).collect()
    }

    pub(super) fn set_target(&mut self, terminator: Inst, index: usize, block: Block) {
        self.remove_use(Used::Block(self[terminator].blocks[index]), terminator);
        self.change(Change::SetBlock { inst: terminator, index: index as u32, block });
        self.add_use(Used::Block(block), terminator);
    }

    pub(super) fn push_entry(&mut self, phi: Inst, value: Value, block: Block) {
        let index = self[phi].blocks.len() as u32;
        self.change(Change::AddEntry { inst: phi, index, value, block });
        self.add_use(value.into(), phi);
    }

    pub(super) fn remove_entry(&mut self, phi: Inst, pred: Block) {
        let index = first_index(&self[phi].blocks, pred);
        let index = index.expect("a phi has an entry for each edge");
        self.remove_use(self[phi].operands[index].into(), phi);
        self.change(Change::RemoveEntry { inst: phi, index: index as u32 });
    }

    fn add_entries(&mut self, target: Block, pred: Block, like: Option<Block>) {
        for phi in self.phi_list(target) {
            let data = &self[phi];
            let value = data.incoming(pred).or_else(|| data.incoming(like?));
            self.push_entry(phi, value.unwrap_or_else(|| self.context.poison(data.ty)), pred);
        }
    }

    pub(super) fn remove_entries(&mut self, target: Block, pred: Block, phis: Phis) {
        for phi in self.phi_list(target) {
            self.remove_entry(phi, pred);
            let mut values = self[phi].operands.iter().copied().filter(|&value| value != phi);
            match values.next() {
                None if phis == Phis::Fold || self[phi].operands.is_empty() => self.remove(phi),
                Some(only) if phis == Phis::Fold && values.all(|value| value == only) => {
                    self.replace(phi, only);
                }
                _ => {}
            }
        }
    }
}
