//! The caller's side of a splice: how the copy's ways out join its code, which must be as it was.

use phiscope_ir::{Block, Inst, Op, Value};

use super::{Splice, require};
use crate::encode::has;

impl Splice<'_> {
    /// Whether the phi `inst` is new, promises nothing, and takes what `input` says on each edge.
    fn is_join(&self, inst: Inst, input: impl Fn(Block) -> Option<Value>) -> bool {
        let data = &self.after[inst];
        data.op == Op::Phi
            && data.flags.is_empty()
            && data.metadata.is_empty()
            && data.entries().all(|(value, pred)| input(pred) == Some(value))
    }

    /// If a `resume` jumps into the handler, that has a phi for each value that its top defines.
    pub(super) fn pair_joins(&mut self) -> Option<()> {
        let (Some(handler), Some(landing)) = (self.handler, self.landing()) else {
            return Some(());
        };
        let tops = self.before.phis(landing).chain([self.before.first_non_phi(landing)]);
        let mut joins = self.after.phis(handler);
        for own in tops {
            let join = joins.next()?;
            self.explain(join)?;
            self.joins.insert(own, join);
        }
        require(self.is_new_block(handler) && self.after.has_block(landing))?;
        require(self.explain_jump(self.after.terminator(landing))? == handler)
    }

    /// The handler loses the `invoke`'s edge, which may leave a phi with one value, or with none.
    pub(super) fn pair_folded_phis(&mut self) -> Option<()> {
        let Some(landing) = self.landing().filter(|&own| self.after.has_block(own)) else {
            return Some(());
        };
        for phi in self.before.phis(landing).filter(|&phi| !has(self.after, phi)) {
            let mut inputs = self.after.preds(landing).map(|pred| self.input(phi, pred));
            let only =
                inputs.next().unwrap_or(Some(self.before.context.poison(self.before[phi].ty)))?;
            require(inputs.all(|input| input == Some(only)))?;
            self.folded.insert(phi, only);
        }
        Some(())
    }

    pub(super) fn pair_result(&mut self) -> Option<()> {
        let Splice { before, after, call, .. } = *self;
        if self.returns.is_empty() {
            // Nothing leads to the code after the call any more.
            let next = before.insts_after(call).next().filter(|&next| has(after, next));
            let is_unexplained = |&block: &Block| {
                self.is_new_block(block) && !self.explained.contains(&after.terminator(block))
            };
            let is_orphan = |&block: &Block| after.preds(block).len() == 0;
            let orphan = || after.blocks().filter(is_unexplained).find(is_orphan);
            self.exit = next.map(|next| after.block_of(next)).or_else(orphan).filter(is_orphan)?;
            require(self.is_new_block(self.exit))?;
            self.result = (!before.is_unused(call)).then(|| before.context.poison(before[call].ty));
        }
        let is_split = self.exit != before.block_of(call);
        require(!is_split || self.is_new_block(self.exit))?;
        require(!is_split || after.preds(self.exit).len() == self.returns.len())?;
        if let Some(phi) = after.phis(self.exit).next().filter(|_| is_split) {
            let returned = |pred| self.returns.iter().find(|own| own.0 == pred)?.1;
            require(self.is_join(phi, |pred| self.of_callee(returned(pred)?)))?;
            self.explain(phi)?;
            self.result = Some(phi.into());
        } else if let [(_, Some(value))] = self.returns[..] {
            self.result = self.of_callee(value);
        }
        if let Some(&normal) = before[call].blocks.first() {
            require(is_split && self.explain_jump(after.terminator(self.exit))? == normal)?;
        }
        Some(())
    }

    /// The block that now has the terminator of `block`.
    fn end_of(&self, block: Block) -> Block {
        match self.handler {
            _ if block == self.before.block_of(self.call) => self.exit,
            Some(handler) if Some(block) == self.landing() => handler,
            _ => block,
        }
    }

    /// Where `inst` of the original belongs.
    fn place_of(&self, inst: Inst) -> Block {
        let (before, block) = (self.before, self.before.block_of(inst));
        match self.handler {
            _ if block == before.block_of(self.call)
                && before.position(inst) > before.position(self.call) =>
            {
                self.exit
            }
            Some(handler) if Some(block) == self.landing() && !self.joins.contains_key(&inst) => {
                handler
            }
            _ => block,
        }
    }

    pub(super) fn compare_caller(&self) -> Option<()> {
        let Splice { before, after, call, .. } = *self;
        let (home, landing) = (before.block_of(call), self.landing());
        // The copy would start in the handler's new block, where it has not been looked for.
        require(self.handler.is_none() || landing != Some(home))?;
        for block in before.blocks() {
            let mut last: Option<Inst> = None;
            for inst in before.insts(block).filter(|inst| !self.folded.contains_key(inst)) {
                if inst == call {
                    last = None;
                    continue;
                }
                require(has(after, inst) && after.block_of(inst) == self.place_of(inst))?;
                // No new instruction may come between two old ones.
                let previous =
                    last.replace(inst).filter(|&last| self.place_of(last) == self.place_of(inst));
                require(previous.is_none_or(|previous| self.next(previous) == Some(inst)))?;
                self.compare_kept(inst)?;
            }
        }
        for (&own, &join) in &self.joins {
            let resumed = |pred| self.resumes.iter().find(|resume| resume.0 == pred);
            require(self.is_join(join, |pred| {
                match (before[own].incoming(home), resumed(pred)) {
                    _ if Some(pred) == landing => self.in_own_block(own),
                    (Some(passed), Some(_)) => self.of_caller(passed),
                    (None, Some(&(_, exception))) => self.of_callee(exception),
                    (_, None) => None,
                }
            }))?;
        }
        Some(())
    }

    fn compare_kept(&self, inst: Inst) -> Option<()> {
        let (old, new) = (&self.before[inst], &self.after[inst]);
        require(
            (old.op, old.ty, old.flags, &old.metadata)
                == (new.op, new.ty, new.flags, &new.metadata),
        )?;
        if old.op != Op::Phi {
            let operands = old.operands.iter().map(|&used| self.of_caller(used));
            return require(
                old.blocks == new.blocks && operands.eq(new.operands.iter().copied().map(Some)),
            );
        }
        require(new.entries().all(|(value, pred)| self.input(inst, pred) == Some(value)))
    }

    /// What an original phi must take from `pred`, a block of the new function.
    fn input(&self, phi: Inst, pred: Block) -> Option<Value> {
        let home = self.before.block_of(self.call);
        let is_split = |&block: &Block| block != pred && self.end_of(block) == pred;
        let source = match self.throwers.contains(&pred) {
            true => home,
            false => [home].into_iter().chain(self.landing()).find(is_split).unwrap_or(pred),
        };
        self.of_caller(self.before[phi].incoming(source)?)
    }
}
