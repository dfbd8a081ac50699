//! Decides which values are written inside their users.
//!
//! A folded value seems to be computed later than it is. So it folds only if nothing between the
//! two places could change it, or could tell the difference.

use phiscope_analysis::{has_side_effects, is_intrinsic, may_read};
use phiscope_ir::{Block, Function, Inst, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::has_spelling;

/// Whether `inst` is a slot that the function has exactly one of.
pub fn is_variable(func: &Function, inst: Inst) -> bool {
    func.source_names.as_ref().is_some_and(|names| names.variables.contains_key(&inst))
        && func[inst]
            .operands
            .iter()
            .all(|&count| func.context.as_int(count).is_some_and(|it| it.is_one()))
}

/// The variable that `address` is the whole of, for an access of `value`'s type.
fn variable_at(func: &Function, address: Value, value: Value) -> Option<Inst> {
    let slot = address.as_inst()?;
    let Op::Alloca { ty, .. } = func[slot].op else { return None };
    (ty == func.type_of(value) && is_variable(func, slot)).then_some(slot)
}

pub fn variable_read_by(func: &Function, inst: Inst) -> Option<Inst> {
    let is_load = matches!(func[inst].op, Op::Load(access) if access.is_simple());
    is_load.then(|| variable_at(func, func[inst].operands[0], inst.into()))?
}

pub fn variable_written_by(func: &Function, inst: Inst) -> Option<Inst> {
    let is_store = matches!(func[inst].op, Op::Store(access) if access.is_simple());
    is_store.then(|| variable_at(func, func[inst].operands[1], func[inst].operands[0]))?
}

pub struct Folder<'f> {
    func: &'f Function,
    unfolded: &'f FxHashSet<Inst>,
    /// The variables that nothing but their own assignments can change.
    private: FxHashSet<Inst>,
    /// The loads that read a variable only for the phis that follow their block.
    into_phis: FxHashSet<Inst>,
}

/// Where the text of an instruction is shown.
#[derive(Clone, Copy)]
struct Spot {
    /// The position at which its operands seem to be computed.
    position: u32,
    /// It is in an operand of `?:`, `&&` or `||`, which a reader expects may not be computed.
    seems_conditional: bool,
}

/// The positions of the nearest instructions of each kind, below the one that is being decided.
#[derive(Default)]
struct Below {
    effect: Option<u32>,
    read: Option<u32>,
    assignments: FxHashMap<Inst, u32>,
}

impl<'f> Folder<'f> {
    pub fn new(func: &'f Function, unfolded: &'f FxHashSet<Inst>) -> Self {
        let is_private = |&slot: &Inst| {
            is_variable(func, slot)
                && func.users(slot).all(|user| {
                    variable_read_by(func, user).is_some()
                        || variable_written_by(func, user).is_some()
                            && func[user].operands[0] != Value::Inst(slot)
                        || is_intrinsic(func, user, "lifetime")
                })
        };
        let private = func.insts(func.entry()).filter(is_private).collect();
        let folder = Folder { func, unfolded, private, into_phis: FxHashSet::default() };
        Folder { into_phis: folder.reads_for_phis(), ..folder }
    }

    pub fn folds_in(&self, block: Block) -> FxHashSet<Inst> {
        let func = self.func;
        let (mut folds, mut spots) = (FxHashSet::default(), FxHashMap::<Inst, Spot>::default());
        let mut below = Below::default();
        let last = func.terminator(block);
        for inst in std::iter::once(last).chain(func.insts_before(last)) {
            let position = func.position(inst);
            let is_effect = has_side_effects(func, inst);
            let variable = variable_read_by(func, inst);
            let inside = match variable {
                _ if self.keeps_its_row(inst) => None,
                Some(slot) => self.spot_of_read(inst, slot, &spots, &below),
                None if func[inst].op == Op::Phi => self.spot_of_phi(inst, &spots),
                None => self.spot_of_temporary(inst, &spots, &below),
            };
            folds.extend(inside.map(|_| inst));
            // Nothing that matters lies between a folded effect and its statement.
            let spot = inside.filter(|_| !is_effect);
            let spot = spot.unwrap_or(Spot { position, seems_conditional: false });
            let seems_conditional = spot.seems_conditional || func[inst].op == Op::Select;
            if has_spelling(func, inst) && func[inst].op != Op::Phi {
                spots.insert(inst, Spot { seems_conditional, ..spot });
            }

            below.effect = is_effect.then_some(position).or(below.effect);
            if may_read(func, inst) && !variable.is_some_and(|slot| self.private.contains(&slot)) {
                below.read = Some(position);
            }
            below.assignments.extend(variable_written_by(func, inst).map(|slot| (slot, position)));
        }
        folds
    }

    fn keeps_its_row(&self, inst: Inst) -> bool {
        let func = self.func;
        func.is_unused(inst)
            || func.version_of(inst.into()).is_some()
            || self.unfolded.contains(&inst)
            || func[inst].op.is_terminator()
            || matches!(func[inst].op, Op::Alloca { .. })
            || !has_spelling(func, inst)
    }

    pub fn is_private(&self, slot: Inst) -> bool {
        self.private.contains(&slot)
    }

    pub fn folds_into_phis(&self, load: Inst) -> bool {
        self.into_phis.contains(&load)
    }

    fn reads_for_phis(&self) -> FxHashSet<Inst> {
        let func = self.func;
        // Each read that a phi takes, and whether every phi takes it from the read's own block.
        let mut taken = FxHashMap::default();
        let phis = func.blocks().flat_map(|block| func.phis(block));
        for (value, pred) in phis.flat_map(|phi| func[phi].entries()) {
            if let Some(load) =
                value.as_inst().filter(|&load| variable_read_by(func, load).is_some())
            {
                *taken.entry(load).or_insert(true) &= pred == func.block_of(load);
            }
        }
        let blocks: FxHashSet<Block> = taken.keys().map(|&load| func.block_of(load)).collect();
        let mut reads = FxHashSet::default();
        for block in blocks {
            let (last, mut assigned) = (func.terminator(block), FxHashSet::default());
            let mut has_effect = has_side_effects(func, last);
            for inst in func.insts_before(last) {
                let stays = |slot: Inst| match self.private.contains(&slot) {
                    true => !assigned.contains(&slot),
                    false => !has_effect,
                };
                let is_for_phis = taken.get(&inst) == Some(&true)
                    && func.users(inst).all(|user| func[user].op == Op::Phi);
                if is_for_phis
                    && !self.keeps_its_row(inst)
                    && variable_read_by(func, inst).is_some_and(stays)
                {
                    reads.insert(inst);
                }
                assigned.extend(variable_written_by(func, inst));
                has_effect |= has_side_effects(func, inst);
            }
        }
        reads
    }

    /// A read of a variable is just its name, in any number of users, until it is assigned again.
    fn spot_of_read(
        &self,
        load: Inst,
        slot: Inst,
        spots: &FxHashMap<Inst, Spot>,
        below: &Below,
    ) -> Option<Spot> {
        let here = Spot { position: self.func.position(load), seems_conditional: false };
        if self.folds_into_phis(load) {
            return Some(here);
        }
        let change = match self.private.contains(&slot) {
            true => below.assignments.get(&slot).copied(),
            false => below.effect,
        };
        let is_in_time = |spot: &Spot| change.is_none_or(|change| spot.position <= change);
        self.func.users(load).all(|user| spots.get(&user).is_some_and(is_in_time)).then_some(here)
    }

    /// `x = φ(a, b)` in three-address code is a phi and a store. They are shown as one if the
    /// block has not touched `x` before.
    fn spot_of_phi(&self, phi: Inst, spots: &FxHashMap<Inst, Spot>) -> Option<Spot> {
        let func = self.func;
        let store = func.only_user(phi)?;
        let slot = variable_written_by(func, store).filter(|slot| self.private.contains(slot))?;
        let spot = *spots.get(&store)?;
        let mut earlier = func.insts_before(store);
        earlier.all(|inst| !func[inst].operands.contains(&slot.into())).then_some(spot)
    }

    fn spot_of_temporary(
        &self,
        inst: Inst,
        spots: &FxHashMap<Inst, Spot>,
        below: &Below,
    ) -> Option<Spot> {
        let func = self.func;
        let spot = *spots.get(&func.only_user(inst)?)?;
        let passes = |position: Option<u32>| position.is_some_and(|it| it < spot.position);
        let is_effect = has_side_effects(func, inst);
        let may_fail = may_read(func, inst)
            || is_effect
            || matches!(func[inst].op, Op::Binary(op) if op.is_int_division());
        let would_mislead = passes(below.effect)
            || is_effect && passes(below.read)
            || spot.seems_conditional && may_fail;
        (!would_mislead).then_some(spot)
    }
}
