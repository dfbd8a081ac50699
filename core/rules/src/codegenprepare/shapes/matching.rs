//! Folds one instruction after another into an address, for as long as the target has such a form
//! and no more values need registers.

use phiscope_analysis::{Operation, TargetFeatures, gep_offset, operation};
use phiscope_ir::{BinaryOp, Flags, Inst, Op, Type, Value};

use super::address::{Address, counter_of, has_fixed_address, offset_type, plus_constant};
use super::extension::{Extension, Promotion};
use super::folding::{is_live_in, memory_uses};
use crate::Search;

/// How many instructions deep an address is followed.
const MAX_DEPTH: u32 = 5;

#[derive(Clone, Default)]
pub struct Matched {
    pub address: Address,
    /// The instructions whose work the address does.
    pub folded: Vec<Inst>,
    /// An extension in it that would better be further up.
    pub promotable: Option<(Inst, Promotion)>,
}

impl Matched {
    /// The most of `pointer` that `access` can compute.
    pub fn of(search: &Search, pointer: Value, access: Inst) -> Matched {
        Matcher::run(search, pointer, access, true)
    }
}

struct Matcher<'a> {
    search: &'a Search<'a>,
    access: Inst,
    offset_type: Type,
    weighs_profit: bool,
    so_far: Matched,
}

impl<'a> Matcher<'a> {
    fn run(search: &'a Search, pointer: Value, access: Inst, weighs_profit: bool) -> Matched {
        let (offset_type, so_far) = (offset_type(search.func, pointer), Matched::default());
        let mut matcher = Matcher { search, access, offset_type, weighs_profit, so_far };
        matcher.add(pointer, 0);
        matcher.so_far
    }

    /// Keeps what `attempt` does only if it succeeds, and leaves an address that the target has.
    fn attempt(&mut self, attempt: &dyn Fn(&mut Self) -> Option<()>) -> Option<()> {
        let Matched { address, promotable, .. } = self.so_far;
        let folded = self.so_far.folded.len();
        let outcome = attempt(self).filter(|()| self.so_far.address.is_legal(self.search.func));
        if outcome.is_none() {
            (self.so_far.address, self.so_far.promotable) = (address, promotable);
            self.so_far.folded.truncate(folded);
        }
        outcome
    }

    /// Adds `value` to the address: as a constant, by its parts, or else in a register.
    fn add(&mut self, value: Value, depth: u32) -> Option<()> {
        let func = self.search.func;
        let as_constant =
            |matcher: &mut Self| matcher.add_offset(func.context.as_int(value)?.to_i64()?);
        let as_global = |matcher: &mut Self| {
            let is_free = matcher.so_far.address.global.replace(value).is_none();
            (is_free && has_fixed_address(func, value)).then_some(())
        };
        let by_parts = |matcher: &mut Self| {
            let before = matcher.so_far.address;
            matcher.add_parts(operation(func, value).filter(|_| depth < MAX_DEPTH)?, depth + 1)?;
            let Some(inst) = value.as_inst() else { return Some(()) };
            matcher.so_far.folded.push(inst);
            matcher.is_worth_folding(inst, before).then_some(())
        };
        let as_base =
            |matcher: &mut Self| matcher.so_far.address.base.replace(value).is_none().then_some(());
        let as_index = |matcher: &mut Self| {
            matcher.so_far.address.index.replace((value, 1)).is_none().then_some(())
        };
        if value.is_const()
            && self.attempt(&as_constant).or_else(|| self.attempt(&as_global)).is_some()
        {
            return Some(());
        }
        if depth < MAX_DEPTH && self.so_far.promotable.is_none() {
            self.so_far.promotable = value.as_inst().and_then(|inst| self.worth_promoting(inst));
        }
        self.attempt(&by_parts)
            .or_else(|| self.attempt(&as_base))
            .or_else(|| self.attempt(&as_index))
    }

    fn add_offset(&mut self, bytes: i64) -> Option<()> {
        self.so_far.address.offset = self.so_far.address.offset.checked_add(bytes)?;
        Some(())
    }

    fn add_parts(
        &mut self,
        Operation { op, flags, operands }: Operation,
        depth: u32,
    ) -> Option<()> {
        let func = self.search.func;
        self.so_far.address.may_stray |= !flags.contains(Flags::INBOUNDS);
        let constant = || func.context.as_int(operands[1])?.to_i64();
        match op {
            Op::Binary(BinaryOp::Add) => {
                [[0, 1], [1, 0]].into_iter().find_map(|[first, second]| {
                    self.attempt(&|matcher| {
                        matcher.add(operands[first], depth)?;
                        matcher.add(operands[second], depth)
                    })
                })
            }
            Op::Binary(BinaryOp::Mul) => self.add_scaled(operands[0], constant()?, depth),
            Op::Binary(BinaryOp::Shl) => {
                let shift = constant().filter(|shift| (0..4).contains(shift))?;
                self.add_scaled(operands[0], 1 << shift, depth)
            }
            Op::GetElementPtr { source } if func.type_of(operands[0]).is_ptr() => {
                let added = gep_offset(func, source, &operands[1..])?;
                self.add_offset(added.constant)?;
                let (index, scale) = match added.scaled[..] {
                    [] => return self.add(operands[0], depth),
                    [(index, scale)] if func.type_of(index) == self.offset_type => (index, scale),
                    _ => return None,
                };
                let scale = i64::try_from(scale).ok()?;
                let with_base_folded = self.attempt(&|matcher| {
                    matcher.add(operands[0], depth)?;
                    matcher.add_scaled(index, scale, depth)
                });
                with_base_folded.or_else(|| {
                    self.so_far.address.base.replace(operands[0]).is_none().then_some(())?;
                    self.add_scaled(index, scale, depth)
                })
            }
            _ => None,
        }
    }

    fn add_scaled(&mut self, value: Value, scale: i64, depth: u32) -> Option<()> {
        let func = self.search.func;
        let scale = match (scale, self.so_far.address.index) {
            (0, _) => return Some(()),
            (1, _) => return self.add(value, depth),
            (_, None) => scale,
            (_, Some((index, earlier))) => earlier.checked_add(scale).filter(|_| index == value)?,
        };
        self.attempt(&|matcher| {
            matcher.so_far.address.index = Some((value, scale));
            Some(())
        })?;
        // The constant of `(x + 3) × 4` can join the offset.
        let moved = |index: Value, inst: Inst, amount: i64| {
            move |matcher: &mut Self| {
                matcher.so_far.folded.push(inst);
                (matcher.so_far.address.index, matcher.so_far.address.may_stray) =
                    (Some((index, scale)), true);
                matcher.add_offset(amount.checked_mul(scale)?)
            }
        };
        let Some(inst) = value.as_inst() else { return Some(()) };
        if let Some((inner, amount)) = plus_constant(func, inst) {
            if counter_of(func, inst).is_none() {
                self.attempt(&moved(inner, inst, amount));
            }
        } else if let Some((step, amount)) = self.next_value(inst) {
            self.attempt(&moved(step.into(), step, amount.wrapping_neg()));
        }
        Some(())
    }

    /// If `phi` is a loop's counter that has been stepped by now, that step and its amount. Using
    /// the new value frees the register of the old one.
    fn next_value(&self, phi: Inst) -> Option<(Inst, i64)> {
        let (func, block) = (self.search.func, self.search.func.block_of(self.access));
        (func[phi].op == Op::Phi && self.so_far.address.offset != 0).then_some(())?;
        let mut inputs = func[phi].operands.iter().filter_map(|input| input.as_inst());
        let step = inputs.find(|&step| counter_of(func, step) == Some(phi))?;
        let is_done = || match func.block_of(step) {
            home if home == block => func.position(step) < func.position(self.access),
            home => self.search.dominators().dominates(home, block),
        };
        let (_, amount) = plus_constant(func, step)?;
        (func[step].flags.is_empty() && is_done()).then_some((step, amount))
    }

    /// The promotion of `inst`, if that is an extension and moving it up adds no instruction.
    fn worth_promoting(&self, inst: Inst) -> Option<(Inst, Promotion)> {
        let func = self.search.func;
        let extension = Extension::at(func, inst).filter(|it| it.fits_register(func))?;
        let promotion = extension.promotion(func)?;
        let folds_away = matches!(promotion, Promotion::Widen(sum) if func[sum].op == Op::Binary(BinaryOp::Add))
            && self.so_far.address.registers().next().is_none();
        let (_, cost) = extension.successors(func, promotion);
        (TargetFeatures::of(func).has_extending_loads
            && cost <= extension.cost(func) + u32::from(folds_away))
        .then_some((inst, promotion))
    }

    /// An instruction with other uses stays, so folding it must keep nothing more in registers,
    /// unless each of those uses can fold it too.
    fn is_worth_folding(&self, inst: Inst, before: Address) -> bool {
        let (func, block) = (self.search.func, self.search.func.block_of(self.access));
        let is_free =
            |part| before.registers().any(|it| it == part) || is_live_in(func, part, block);
        let folds_it = |&(access, pointer): &(Inst, Value)| {
            Matcher::run(self.search, pointer, access, false).folded.contains(&inst)
        };
        !self.weighs_profit
            || func.only_user(inst).is_some()
            || self.so_far.address.registers().all(is_free)
            || memory_uses(func, inst).is_some_and(|uses| uses.iter().all(folds_it))
    }
}
