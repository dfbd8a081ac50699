//! How the values of two states of one function correspond, at the blocks that both have.
//!
//! The relation is a guess, made by comparing the two. Nothing trusts it: each region assumes it
//! on the way in and must show it on every way out, so a bad guess only costs the proof.

use phiscope_ir::{Block, Function, Inst, InstData, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::encode::{Held, Run, SlotUse, Subject, is_only_a_hint};

/// Just after a block's phis, each value that both sides have there is refined by its namesake,
/// unless it is `unrelated`. The `claims` add pairs that are not namesakes.
pub struct Relation<'a> {
    before: &'a Subject<'a>,
    after: &'a Subject<'a>,
    claims: FxHashMap<Block, Vec<(Held, Value)>>,
    unrelated: FxHashSet<Inst>,
}

impl<'a> Relation<'a> {
    pub fn new([before, after]: [&'a Subject<'a>; 2]) -> Relation<'a> {
        let mut relation = Relation {
            before,
            after,
            claims: FxHashMap::default(),
            unrelated: FxHashSet::default(),
        };
        let mut pending = Vec::new();
        for block in before.func.blocks().filter(|&it| before.has_block(it)) {
            for inst in before.func.insts(block).filter(|&it| after.has_inst(it)) {
                let (old, new) = (&before.func[inst], &after.func[inst]);
                if old == new {
                    continue;
                }
                if old.op == Op::Phi {
                    let entries = old.entries().filter(|it| before.has_block(it.1));
                    pending.extend(entries.filter_map(|(value, pred)| {
                        Some((pred, Held::Value(value), new.incoming(pred)?))
                    }));
                    continue;
                }
                pending.extend(
                    old.operands
                        .iter()
                        .zip(&new.operands)
                        .map(|(&old, &new)| (block, Held::Value(old), new)),
                );
                let is_inside =
                    |user| before.func[user].op != Op::Phi && before.func.block_of(user) == block;
                if before.func.users(inst).all(is_inside) {
                    relation.unrelated.insert(inst);
                }
            }
        }
        relation.follow_back(pending);
        relation
    }

    /// Each item is a pair that is wanted at the end of a block.
    fn follow_back(&mut self, mut pending: Vec<(Block, Held, Value)>) {
        let (before, after, mut seen) = (self.before, self.after, FxHashSet::default());
        while let Some((block, old, new)) = pending.pop() {
            let old = self.at_start(block, old);
            let is_replaced = match old {
                Held::Slot(slot) => before.slots[&slot] == after.func.type_of(new),
                Held::Value(value @ Value::Inst(inst)) => {
                    let is_new_phi = new
                        .as_inst()
                        .is_some_and(|it| !before.has_inst(it) && after.func[it].op == Op::Phi);
                    (!after.has_inst(inst) || is_new_phi)
                        && before.func.type_of(value) == after.func.type_of(new)
                }
                Held::Value(_) => false,
            };
            let is_shared = after.has_block(block);
            if !is_replaced
                || !before.is_available(old, block)
                || is_shared && !after.is_available(Held::Value(new), block)
                || !seen.insert((block, old, new))
            {
                continue;
            }
            if is_shared {
                self.claims.entry(block).or_default().push((old, new));
            }
            for pred in before.func.preds(block).filter(|&it| before.has_block(it)) {
                let new =
                    if is_shared { arriving(after.func, pred, block, new) } else { Some(new) };
                pending.extend(
                    self.arriving_before(pred, block, old)
                        .zip(new)
                        .map(|(old, new)| (pred, old, new)),
                );
            }
        }
    }

    fn arriving_before(&self, pred: Block, block: Block, held: Held) -> Option<Held> {
        match held {
            Held::Value(value) => arriving(self.before.func, pred, block, value).map(Held::Value),
            Held::Slot(_) => Some(held),
        }
    }

    /// `held` at the end of the original's `block`, with that block's slot accesses undone.
    fn at_start(&self, block: Block, mut held: Held) -> Held {
        let func = self.before.func;
        let last = match held {
            Held::Slot(_) => func.terminator(block),
            Held::Value(value) => match func.defined_in(value, block) {
                Some(inst) if matches!(self.before.slot_use(inst), Some((_, SlotUse::Read))) => {
                    inst
                }
                _ => return held,
            },
        };
        for inst in [last].into_iter().chain(func.insts_before(last)) {
            match self.before.slot_use(inst) {
                Some((slot, SlotUse::Read)) if held == Held::Value(inst.into()) => {
                    held = Held::Slot(slot)
                }
                Some((slot, SlotUse::Write(value))) if held == Held::Slot(slot) => {
                    held = Held::Value(value)
                }
                _ => {}
            }
        }
        held
    }

    fn claims(&self, block: Option<Block>) -> &[(Held, Value)] {
        block.and_then(|it| self.claims.get(&it)).map_or(&[], Vec::as_slice)
    }

    fn has_namesake(&self, inst: Inst, block: Block) -> bool {
        let held = Held::Value(inst.into());
        !self.unrelated.contains(&inst)
            && self.before.is_available(held, block)
            && self.after.is_available(held, block)
            && self.before.func[inst].ty == self.after.func[inst].ty
    }

    /// A value of the new function that refines `held` at `start`.
    pub fn counterpart(&self, start: Option<Block>, held: Held) -> Option<Value> {
        let claimed = self.claims(start).iter().find(|it| it.0 == held).map(|it| it.1);
        claimed.or(match held {
            Held::Value(Value::Inst(inst)) => {
                self.has_namesake(inst, start?).then_some(inst.into())
            }
            _ => None,
        })
    }

    /// The pairs at `exit` that `runs` may have disturbed.
    pub fn needed(&self, exit: Block, runs: &[Run; 2]) -> Vec<(Held, Value)> {
        let mut defined = Vec::new();
        for (subject, run) in [self.before, self.after].into_iter().zip(runs) {
            let func = subject.func;
            defined.extend(func.phis(exit));
            defined.extend(func.insts(run.blocks[0]).filter(|&it| func[it].op != Op::Phi));
            defined.extend(run.blocks[1..].iter().flat_map(|&it| func.insts(it)));
        }
        defined.retain(|&it| self.has_namesake(it, exit) && self.before.func[it].ty != Type::Void);
        defined.sort_unstable();
        defined.dedup();
        let namesakes = defined.into_iter().map(|it| (Held::Value(it.into()), it.into()));
        namesakes.chain(self.claims(Some(exit)).iter().copied()).collect()
    }

    /// Whether both sides run the same instructions in `block` on corresponding values, apart
    /// from the original's slot accesses, and leave with the relation kept.
    pub fn is_plainly_kept(&self, start: Option<Block>, block: Block) -> bool {
        let (old, new) = (self.before.func, self.after.func);
        let corresponds = |held, value: Value| match self.at_start(block, held) {
            held if held != Held::Value(value) => self.claims(start).contains(&(held, value)),
            _ => value
                .as_inst()
                .is_none_or(|it| !self.unrelated.contains(&it) || old.block_of(it) == block),
        };
        let own = |func: &'a Function| func.insts(block).filter(|&it| func[it].op != Op::Phi);
        let mut new_insts = own(new);
        for inst in own(old).filter(|&it| self.before.slot_use(it).is_none()) {
            if new_insts.next() != Some(inst)
                || !differ_only_in_operands(new, &old[inst], &new[inst])
                || !old[inst]
                    .operands
                    .iter()
                    .zip(&new[inst].operands)
                    .all(|(&a, &b)| corresponds(Held::Value(a), b))
            {
                return false;
            }
        }
        old.succs(block).iter().all(|&succ| {
            let phis =
                old.phis(succ).chain(new.phis(succ)).filter(|&it| self.has_namesake(it, succ));
            let pairs = phis.map(|it| (Held::Value(it.into()), it.into()));
            pairs.chain(self.claims(Some(succ)).iter().copied()).all(|(held, value)| {
                let is_bare = |func: &Function, value| {
                    func.defined_in(value, succ).is_none_or(|it| {
                        func[it].flags.is_empty() && significant(func, &func[it]).next().is_none()
                    })
                };
                let is_same = held == Held::Value(value)
                    && value.as_inst().is_some_and(|it| promise_the_same(new, &old[it], &new[it]));
                let pair =
                    self.arriving_before(block, succ, held).zip(arriving(new, block, succ, value));
                (is_same || is_bare(new, value))
                    && pair.is_some_and(|(held, value)| corresponds(held, value))
            })
        })
    }
}

/// What `value` is at the end of `pred`, if it is wanted after the phis of `block`.
fn arriving(func: &Function, pred: Block, block: Block, value: Value) -> Option<Value> {
    match func.defined_in(value, block).filter(|&it| func[it].op == Op::Phi) {
        Some(phi) => func[phi].incoming(pred),
        None => Some(value),
    }
}

fn significant<'f>(
    func: &'f Function,
    data: &'f InstData,
) -> impl Iterator<Item = impl PartialEq> + 'f {
    data.metadata.iter().filter(|it| !is_only_a_hint(&func.context, it.kind))
}

fn promise_the_same(func: &Function, old: &InstData, new: &InstData) -> bool {
    old.flags == new.flags
        && (old.metadata == new.metadata || significant(func, old).eq(significant(func, new)))
}

fn differ_only_in_operands(func: &Function, old: &InstData, new: &InstData) -> bool {
    (old.op, old.ty, &old.blocks, old.operands.len())
        == (new.op, new.ty, &new.blocks, new.operands.len())
        && promise_the_same(func, old, new)
}
