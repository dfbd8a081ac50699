//! The callee's side of a splice: its slots, its instructions and its ways out.

use phiscope_ir::{
    Attachment, AttributeValue, Block, CallId, Function, Inst, Op, Signature, Type, Value,
};
use rustc_hash::FxHashMap;

use super::{Splice, called_intrinsic, require};
use crate::encode::has;

impl Splice<'_> {
    /// The attributes of the call, and those of the callee.
    pub(super) fn signatures(&self) -> impl Iterator<Item = &Signature> {
        let site = self.before[self.call].op.call().map(|id| &self.before.context[id].signature);
        site.into_iter().chain([&self.callee.signature])
    }

    /// What the call says of a parameter, and then what the callee says.
    fn stated(&self, index: usize, name: &str) -> impl Iterator<Item = AttributeValue> {
        let lists = self.signatures().filter_map(move |own| own.param_attrs.get(index));
        lists.filter_map(|&attrs| self.before.context.attribute(attrs, name))
    }

    /// Pairs the slots, and what prepares them. Gives the instruction after that.
    pub(super) fn pair_prologue(&mut self) -> Option<Inst> {
        let Splice { before, after, callee, call, .. } = *self;
        let is_new_slot = |&inst: &Inst| !has(before, inst) && is_slot(after, inst);
        let mut new_slots = after.insts(after.entry()).take_while(is_new_slot);
        for own in callee.insts(callee.entry()).filter(|&inst| is_slot(callee, inst)) {
            let (slot, old) = (new_slots.next()?, &callee[own]);
            require(
                (old.op, old.ty, &old.operands)
                    == (after[slot].op, after[slot].ty, &after[slot].operands),
            )?;
            self.slots.insert(own.into(), slot);
        }
        let mut to_fill = Vec::new();
        for (index, arg) in callee.args().enumerate().collect::<Vec<_>>().into_iter().rev() {
            let Some(copied) = self.stated(index, "byval").next() else { continue };
            let slot = new_slots.next()?;
            let Op::Alloca { ty, align, .. } = after[slot].op else { return None };
            let promised = self.stated(index, "align").filter_map(AttributeValue::bytes).max();
            require(copied == AttributeValue::Type(ty) && after[slot].operands.is_empty())?;
            require(
                align.map(|align| align.bytes()) >= promised.max(after.context.abi_alignment(ty)),
            )?;
            self.slots.insert(arg.into(), slot);
            to_fill.push((slot, before[call].operands[index], after.context.alloc_size(ty)?));
        }
        Vec::from_iter(self.slots.values().copied())
            .into_iter()
            .try_for_each(|slot| self.explain(slot))?;

        let home = Some(before.block_of(call)).filter(|&home| after.has_block(home))?;
        let above = before.insts_before(call).filter(|&inst| has(after, inst)).count();
        let mut at = after.insts(home).filter(|inst| !self.explained.contains(inst)).nth(above)?;
        // A slot that the callee starts itself needs no other start.
        let starts_itself =
            |own: Value| callee.users(own).any(|user| marked(callee, user, "start").is_some());
        let unstarted = self.slots.iter().filter(|&(&own, _)| !starts_itself(own));
        let mut unstarted: Vec<Inst> = unstarted.map(|(_, &slot)| slot).collect();
        while let Some(index) =
            unstarted.iter().position(|&slot| marked(after, at, "start") == Some(slot))
        {
            self.explain_bare_call(at)?;
            self.started.insert(unstarted.swap_remove(index));
            at = self.next(at)?;
        }
        // Otherwise its contents, or an end of its lifetime, would last into the next run of the copy.
        let needs_no_start = |slot: Inst| {
            let Op::Alloca { ty, .. } = after[slot].op else { return false };
            after.context.alloc_size(ty) == Some(0)
                && !after.users(slot).any(|user| marked(after, user, "end").is_some())
        };
        require(unstarted.into_iter().all(needs_no_start))?;
        for (slot, source, size) in to_fill.into_iter().rev() {
            let [to, from, length, is_volatile, _] = after[at].operands[..] else { return None };
            require(called_intrinsic(after, at)?.starts_with("memcpy.p"))?;
            require(to == slot && after.context.is_zero(is_volatile))?;
            require(after.context.as_int(length)?.to_u64()? == size)?;
            self.explain_bare_call(at)?;
            self.sources.push((source, from));
            at = self.next(at)?;
        }
        Some(at)
    }

    /// Walks the callee and its copy side by side. The copy of the entry's code is at `start`.
    pub(super) fn pair_blocks(&mut self, start: Inst) -> Option<()> {
        let Splice { after, callee, .. } = *self;
        let (mut pending, mut starts) = (vec![(callee.entry(), start)], FxHashMap::default());
        while let Some((block, mut at)) = pending.pop() {
            require(!callee.is_address_taken(block))?;
            let end = callee.terminator(block);
            for inst in callee.insts(block).filter(|&inst| inst != end) {
                if !self.slots.contains_key(&inst.into()) {
                    at = self.pair_inst(inst, at)?;
                }
            }
            self.ends.insert(after.block_of(at), block);
            match callee[end].op {
                Op::Ret => self.pair_return(end, at)?,
                Op::Resume if self.landing().is_some() => {
                    let target = self.explain_jump(at)?;
                    require(*self.handler.get_or_insert(target) == target)?;
                    self.resumes.push((after.block_of(at), callee[end].operands[0]));
                }
                _ => {
                    self.explain(at)?;
                    self.copies.insert(end, at);
                    require(callee[end].blocks.len() == after[at].blocks.len())?;
                    for (&old, &new) in callee[end].blocks.iter().zip(&after[at].blocks) {
                        require(self.is_new_block(new))?;
                        match starts.insert(old, new) {
                            Some(known) => require(known == new)?,
                            None => pending.push((old, after.insts(new).next()?)),
                        }
                    }
                }
            }
        }
        Some(())
    }

    /// Gives the instruction that runs after the copy.
    fn pair_inst(&mut self, inst: Inst, copy: Inst) -> Option<Inst> {
        self.explain(copy)?;
        self.copies.insert(inst, copy);
        if !matches!((self.callee[inst].op, self.after[copy].op), (Op::Call(_), Op::Invoke(_))) {
            return self.next(copy);
        }
        let [rest, unwind] = self.after[copy].blocks[..] else { return None };
        require(Some(unwind) == self.landing() && self.is_new_block(rest))?;
        require(self.after.single_pred(rest).is_some() && !self.after.has_phis(rest))?;
        self.throwers.insert(self.after.block_of(copy));
        self.after.insts(rest).next()
    }

    fn pair_return(&mut self, ret: Inst, mut at: Inst) -> Option<()> {
        let is_ours = |slot: &Inst| self.started.contains(slot);
        let ends = std::iter::successors(Some(at), |&inst| self.next(inst));
        let ends =
            ends.take_while(|&inst| marked(self.after, inst, "end").filter(is_ours).is_some());
        for end in Vec::from_iter(ends) {
            self.explain_bare_call(end)?;
            at = self.next(end)?;
        }
        let block = self.after.block_of(at);
        // The caller's own code may follow at once. `compare_caller` sees that it is the right code.
        let exit = if has(self.before, at) { block } else { self.explain_jump(at)? };
        require(has(self.before, at) == (exit == self.before.block_of(self.call)))?;
        require(self.returns.is_empty() || exit == self.exit)?;
        self.exit = exit;
        self.returns.push((block, self.callee[ret].operands.first().copied()));
        Some(())
    }

    pub(super) fn explain_jump(&mut self, jump: Inst) -> Option<Block> {
        self.explain(jump)?;
        let data = &self.after[jump];
        (data.op == Op::Jump && has_only_location(self.after, jump)).then(|| data.blocks[0])
    }

    fn explain_bare_call(&mut self, call: Inst) -> Option<()> {
        let Op::Call(id) = self.after[call].op else { return None };
        require(is_bare(self.after, id) && has_only_location(self.after, call))?;
        self.explain(call)
    }

    pub(super) fn compare_copies(&self) -> Option<()> {
        let Splice { after, callee, .. } = *self;
        require(self.sources.iter().all(|&(passed, from)| self.of_caller(passed) == Some(from)))?;
        let outer_pad = self.landing().map(|block| &self.before[self.before.first_non_phi(block)]);
        for (&inst, &copy) in &self.copies {
            let (old, new) = (&callee[inst], &after[copy]);
            let mut operands: Vec<Value> = match old.op {
                Op::Phi => {
                    let input = |pred| self.of_callee(old.incoming(*self.ends.get(pred)?)?);
                    new.blocks.iter().map(input).collect::<Option<_>>()?
                }
                _ => {
                    old.operands.iter().map(|&used| self.of_callee(used)).collect::<Option<_>>()?
                }
            };
            require(match (old.op, new.op, outer_pad) {
                (Op::Call(was), Op::Call(now), _) => {
                    self.is_same_call(inst, was, now)
                        && (outer_pad.is_none() || !self.may_unwind(inst, was))
                }
                (Op::Call(was) | Op::Invoke(was), Op::Invoke(now), _) => {
                    self.is_same_call(inst, was, now)
                }
                // The unwinder must stop here for all that the caller's pad stops it for.
                (Op::LandingPad { cleanup }, _, Some(outer)) => {
                    let Op::LandingPad { cleanup: of_outer } = outer.op else { return None };
                    operands.extend(outer.operands.iter().copied());
                    new.op == Op::LandingPad { cleanup: cleanup || of_outer }
                }
                (
                    Op::Alloca { .. } | Op::IndirectBr | Op::CatchSwitch { .. } | Op::CleanupPad,
                    ..,
                ) => false,
                (was, now, _) => was == now,
            })?;
            let is_allowed = |attached: &Attachment| match &after.context[attached.kind] {
                "dbg" => true,
                // These speak of one run of the callee, and would say more of the caller.
                "noalias" | "alias.scope" => false,
                _ => old.metadata.contains(attached),
            };
            require((old.ty, old.flags, &operands[..]) == (new.ty, new.flags, &new.operands[..]))?;
            require(new.metadata.iter().all(is_allowed))?;
        }
        Some(())
    }
}

fn is_slot(func: &Function, inst: Inst) -> bool {
    matches!(func[inst].op, Op::Alloca { in_alloca: false, swift_error: false, .. })
        && func[inst].operands.iter().all(|count| count.is_const())
}

fn has_only_location(func: &Function, inst: Inst) -> bool {
    func[inst].metadata.iter().all(|own| &func.context[own.kind] == "dbg")
}

/// Whether a call promises nothing.
fn is_bare(func: &Function, id: CallId) -> bool {
    let (call, is_empty) =
        (&func.context[id], |&attrs| func.context.attributes(attrs).next().is_none());
    call.tail.is_none()
        && call.bundles.is_empty()
        && call.signature.convention.is_none()
        && call.signature.param_attrs.iter().chain([&call.signature.attrs]).all(is_empty)
}

/// The slot whose lifetime `inst` starts or ends, as `event` says.
fn marked(func: &Function, inst: Inst, event: &str) -> Option<Inst> {
    let name = called_intrinsic(func, inst)?.strip_prefix("lifetime.")?;
    let [.., slot, _] = func[inst].operands[..] else { return None };
    slot.as_inst().filter(|_| name.starts_with(event) && func[inst].ty == Type::Void)
}
