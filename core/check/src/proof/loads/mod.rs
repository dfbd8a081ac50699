//! Proves a step that only replaces loads with values that memory is known to hold. It needs no
//! solver, which is slow where many stores lie in between, and cannot look around a loop.
//!
//! The claim "`address` holds `value`" is followed backwards from the place of each load that is
//! gone, until every path has come to a store or a load of that very value. A claim that is met
//! again is true by induction on the length of the run. The step may add phis and addresses, and a
//! load that only runs where the original was about to make the same one.

mod addresses;

use phiscope_ir::{Block, CastOp, ConstKind, Function, Inst, InstData, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use self::addresses::Address;
use crate::encode::is_only_a_hint;

/// How many instructions are looked at, for all the loads of a step.
const MAX_WORK: usize = 50_000;
/// How deep two addresses are compared.
const MAX_DEPTH: u32 = 8;

/// The functions share their ids. `false` says nothing about the step.
pub fn only_forwards_loads(before: &Function, after: &Function) -> bool {
    Step { before, after }.prove().is_some()
}

#[derive(Clone, Copy)]
struct Step<'a> {
    before: &'a Function,
    after: &'a Function,
}

fn has(func: &Function, inst: Inst) -> bool {
    inst < func.next_inst_id() && func.has_inst(inst)
}

fn is_simple_load(data: &InstData) -> bool {
    matches!(data.op, Op::Load(access) if access.is_simple())
}

impl Step<'_> {
    fn prove(self) -> Option<()> {
        let Step { before, after } = self;
        let is_same_graph = before.blocks().eq(after.blocks())
            && (&before.signature, before.personality) == (&after.signature, after.personality);
        is_same_graph.then_some(())?;
        let (mut replacements, mut removes_load) = (FxHashMap::default(), false);
        for block in before.blocks() {
            let kept = before.insts(block).filter(|&inst| has(after, inst));
            kept.clone().eq(after.insts(block).filter(|&inst| has(before, inst))).then_some(())?;
            for inst in before.insts(block).filter(|&inst| !has(after, inst)) {
                is_simple_load(&before[inst]).then_some(())?;
                removes_load = true;
            }
            kept.into_iter().try_for_each(|inst| self.compare(inst, &mut replacements))?;
            let mut added = after.insts(block).filter(|&inst| !has(before, inst));
            added.all(|inst| self.may_be_added(inst)).then_some(())?;
        }
        let mut work = MAX_WORK;
        removes_load.then_some(())?;
        replacements.into_iter().try_for_each(|(load, value)| self.holds_at(load, value, &mut work))
    }

    /// An instruction that both have may lose promises, and use one other value for each lost load.
    fn compare(self, inst: Inst, replacements: &mut FxHashMap<Inst, Value>) -> Option<()> {
        let (old, new) = (&self.before[inst], &self.after[inst]);
        let is_alike = (old.op, old.ty, &old.blocks, old.operands.len())
            == (new.op, new.ty, &new.blocks, new.operands.len())
            && old.flags.contains(new.flags)
            && (new.metadata.iter()).all(|new| {
                old.metadata.contains(new) || is_only_a_hint(&self.after.context, new.kind)
            });
        is_alike.then_some(())?;
        old.operands.iter().zip(&new.operands).try_for_each(|(&old, &new)| {
            let wanted = match old.as_inst().filter(|&load| !has(self.after, load)) {
                Some(load) => *replacements.entry(load).or_insert(new),
                None => old,
            };
            (new == wanted).then_some(())
        })
    }

    /// Whether nothing but its operands can make the result of `inst` poison.
    fn is_bare(self, inst: Inst) -> bool {
        let data = &self.after[inst];
        data.flags.is_empty()
            && data
                .metadata
                .iter()
                .all(|attached| is_only_a_hint(&self.after.context, attached.kind))
    }

    fn may_be_added(self, inst: Inst) -> bool {
        match self.after[inst].op {
            Op::Phi => self.is_bare(inst),
            Op::GetElementPtr { .. } | Op::Cast(CastOp::SExt | CastOp::ZExt | CastOp::Trunc) => {
                self.after[inst]
                    .metadata
                    .iter()
                    .all(|attached| is_only_a_hint(&self.after.context, attached.kind))
            }
            _ => {
                is_simple_load(&self.after[inst]) && self.is_bare(inst) && self.is_anticipated(inst)
            }
        }
    }

    /// Whether the original makes the same load in each successor, before anything can stop it or
    /// make the address valid.
    fn is_anticipated(self, load: Inst) -> bool {
        let (Step { before, after }, pred) = (self, self.after.block_of(load));
        let only_branches = |inst| {
            !has(before, inst) || matches!(after[inst].op, Op::Jump | Op::Branch | Op::Switch)
        };
        let is_quiet = |&inst: &Inst| match before[inst].op {
            Op::Load(access) | Op::Store(access) => access.is_simple(),
            op => only_computes(op),
        };
        let loads_it = |block: Block| {
            before.insts(block).take_while(is_quiet).any(|old| {
                (before[old].op, before[old].ty) == (after[load].op, after[load].ty)
                    && self.will_be(
                        after[load].operands[0],
                        before[old].operands[0],
                        (pred, block),
                        0,
                    )
            })
        };
        after.insts_after(load).all(only_branches)
            && after.succs(pred).iter().all(|&succ| loads_it(succ))
    }

    /// Whether `early`, at the end of `pred`, is what `late` will be in `block`, and no more poisonous.
    fn will_be(self, early: Value, late: Value, (pred, block): (Block, Block), depth: u32) -> bool {
        let after = self.after;
        if late.as_inst().is_some_and(|late| !has(after, late)) {
            return false;
        }
        let Some(late) = after.defined_in(late, block).map(|late| &after[late]) else {
            return early == late;
        };
        if late.op == Op::Phi {
            return late.incoming(pred) == Some(early);
        }
        after.definition(early).is_some_and(|early| {
            matches!(
                late.op,
                Op::GetElementPtr { .. }
                    | Op::Cast(CastOp::SExt | CastOp::ZExt | CastOp::Trunc)
                    | Op::Binary(_)
            ) && depth < MAX_DEPTH
                && (early.op, early.ty, early.operands.len())
                    == (late.op, late.ty, late.operands.len())
                && late.flags.contains(early.flags)
                && (early.operands.iter().zip(&late.operands))
                    .all(|(&early, &late)| self.will_be(early, late, (pred, block), depth + 1))
        })
    }

    /// Shows that in the new function, `load` would read `value` if it were still there.
    fn holds_at(self, load: Inst, value: Value, work: &mut usize) -> Option<()> {
        let (Step { before, after }, ty) = (self, self.before[load].ty);
        let pointer = Some(before[load].operands[0])
            .filter(|pointer| pointer.as_inst().is_none_or(|inst| has(after, inst)))?;
        let next = before.insts_after(load).find(|&inst| has(after, inst))?;
        let mut waiting = vec![(
            after.block_of(next),
            after.insts_before(next).next(),
            Address::of(after, pointer)?,
            value,
        )];
        let mut seen = FxHashSet::default();
        'claims: while let Some((block, last, address, value)) = waiting.pop() {
            let upwards = last
                .into_iter()
                .flat_map(|last| std::iter::once(last).chain(after.insts_before(last)));
            for inst in upwards.take_while(|&inst| after[inst].op != Op::Phi) {
                *work = work.checked_sub(1)?;
                if self.settles(inst, &address, value, ty)? {
                    continue 'claims;
                }
            }
            (block != after.entry()).then_some(())?;
            for pred in after.preds(block) {
                *work = work.checked_sub(1)?;
                let value = match after.defined_in(value, block) {
                    Some(phi) => after[phi]
                        .incoming(pred)
                        .filter(|_| after[phi].op == Op::Phi && self.is_bare(phi))?,
                    None => value,
                };
                let address = address.on_edge(after, pred, block)?;
                if seen.insert((pred, address.clone(), value)) {
                    waiting.push((pred, Some(after.terminator(pred)), address, value));
                }
            }
        }
        Some(())
    }

    /// `true` if `address` holds `value` after `inst`, and `false` if that is so whenever it was before.
    fn settles(self, inst: Inst, address: &Address, value: Value, ty: Type) -> Option<bool> {
        let (func, data) = (self.after, &self.after[inst]);
        (!address.uses(inst)).then_some(())?;
        if value == inst {
            let reads_it = is_simple_load(data) && data.ty == ty && self.is_bare(inst);
            return (reads_it && Address::of(func, data.operands[0])? == *address).then_some(true);
        }
        let is_harmless = match data.op {
            Op::Load(access) => access.is_simple(),
            Op::Store(access) if access.is_simple() => {
                let (stored, target) = (data.operands[0], Address::of(func, data.operands[1])?);
                if stored == value && func.type_of(stored) == ty && target == *address {
                    return Some(true);
                }
                let sizes = [ty, func.type_of(stored)].map(|ty| func.context.store_size(ty));
                address.is_apart_from(func, &target, [sizes[0]?, sizes[1]?])
            }
            Op::Call(_) => writes_nothing(func, data),
            op => {
                only_computes(op)
                    || matches!(op, Op::Jump | Op::Branch | Op::Switch | Op::IndirectBr)
            }
        };
        is_harmless.then_some(false)
    }
}

fn only_computes(op: Op) -> bool {
    matches!(
        op,
        Op::Phi
            | Op::Select
            | Op::Freeze
            | Op::FNeg
            | Op::Binary(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Cast(_)
            | Op::GetElementPtr { .. }
            | Op::ExtractValue(_)
            | Op::InsertValue(_)
    )
}

/// Whether the `memory` attribute of a call, or of its callee, allows no write.
fn writes_nothing(func: &Function, data: &InstData) -> bool {
    let context = &func.context;
    let Some(call) =
        data.op.call().map(|call| &context[call]).filter(|call| call.bundles.is_empty())
    else {
        return false;
    };
    let callee = match data.operands.last().and_then(|&callee| context.const_kind(callee)) {
        Some(&ConstKind::Global(name)) => context.global(name),
        _ => None,
    };
    let declared = callee
        .as_ref()
        .and_then(|callee| callee.signature())
        .filter(|declared| declared.ty == call.signature.ty);
    declared
        .into_iter()
        .chain([&call.signature])
        .any(|signature| !context.memory_effects(signature.attrs).anywhere().writes)
}
