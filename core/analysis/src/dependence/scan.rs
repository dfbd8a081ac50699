//! The search through one block.

use phiscope_ir::{Block, Inst, Op, Ordering, Value};

use super::{Cause, Dependence, Encounter, LoadSearch};
use crate::alias::{Location, Overlap, Reason, is_local_object, object_of};
use crate::{CallSite, access_alignment, is_intrinsic, may_write};

/// LLVM's `memdep-block-scan-limit`.
pub(super) const MAX_INSTS: usize = 100;

impl LoadSearch<'_> {
    /// `insts` go up `block`. `None` if none of them matters, and the block has predecessors to ask.
    pub(super) fn scan(
        &self,
        block: Block,
        location: Location,
        insts: &mut dyn Iterator<Item = Inst>,
    ) -> Option<Dependence> {
        let func = self.func;
        let object = object_of(func, location.address);
        for (count, inst) in (1..).zip(insts) {
            if count == MAX_INSTS {
                return Some(Dependence::Unknown);
            }
            let op = func[inst].op;
            if (object == inst && is_local_object(func, object))
                || (op == Op::Select && location.address == inst)
            {
                return Some(Dependence::Definition(inst));
            }
            let met = match op {
                Op::Load(_) => self.meet_load(inst, location, object),
                Op::Store(_) => Some(self.meet_store(inst, location)),
                // Later loads may move above a release.
                Op::Fence(access) if access.ordering == Some(Ordering::Release) => None,
                Op::Call(_) if is_intrinsic(func, inst, "lifetime.start") => {
                    let slot =
                        CallSite::of(func, inst).and_then(|call| call.args().last().copied());
                    let starts_here = |slot| {
                        self.aliases.alias(Location::anywhere_in(slot), location).overlap
                            == Overlap::Must
                    };
                    if slot.is_some_and(starts_here) {
                        return Some(Dependence::Definition(inst));
                    }
                    None
                }
                _ => may_write(func, inst).then(|| self.meet_other(inst, location)),
            };
            let Some(met) = met else { continue };
            if let Some(log) = self.log {
                log.borrow_mut().push(met);
            }
            match met.overlap {
                Overlap::No => {}
                Overlap::May if self.passes_possible_writes => {}
                Overlap::Must if matches!(op, Op::Load(_) | Op::Store(_)) => {
                    return Some(Dependence::Definition(inst));
                }
                _ => return Some(Dependence::Clobber(met)),
            }
        }
        (block == func.entry()).then_some(Dependence::FunctionEntry)
    }

    /// An earlier load matters if it is known to read the same bytes, or if it acquires a lock.
    fn meet_load(&self, inst: Inst, location: Location, object: Value) -> Option<Encounter> {
        let ordering = |load: Inst| match self.func[load].op {
            Op::Load(access) => access.ordering,
            _ => None,
        };
        let stays_first = match ordering(inst) {
            None | Some(Ordering::Unordered) => false,
            Some(Ordering::Monotonic) => ordering(self.load).is_some(),
            Some(_) => true,
        };
        if stays_first {
            return Some(Encounter {
                inst,
                overlap: Overlap::May,
                cause: Cause::Alias(Reason::Synchronises),
            });
        }
        // Most loads are from other objects, and only a phi or a select could make those the same.
        let other = object_of(self.func, self.func[inst].operands[0]);
        let is_choice = |object| {
            self.func.definition(object).is_some_and(|data| matches!(data.op, Op::Phi | Op::Select))
        };
        (other == object || is_choice(other) || is_choice(object)).then_some(())?;
        let earlier = Location::of(self.func, inst)?;
        let alias = self.aliases.alias(earlier, location);
        let matters = match alias.overlap {
            Overlap::Partial(Some(distance)) => {
                let sizes = earlier.size.bytes().zip(location.size.bytes())?;
                let (outer, inner) = if distance < 0 { (sizes.1, sizes.0) } else { sizes };
                distance.unsigned_abs().saturating_add(inner) <= outer
            }
            overlap => overlap == Overlap::Must,
        };
        matters.then_some(Encounter {
            inst,
            overlap: alias.overlap,
            cause: Cause::Alias(alias.reason),
        })
    }

    fn meet_store(&self, inst: Inst, location: Location) -> Encounter {
        let harmless = |cause| Encounter { inst, overlap: Overlap::No, cause };
        let written = Location::of(self.func, inst).expect("a store has a location");
        let alias = self.aliases.alias(written, location);
        if !matches!(alias.overlap, Overlap::No | Overlap::Must) {
            if let Some(object) = self.aliases.never_written(location) {
                return harmless(Cause::Alias(Reason::NeverWritten(object)));
            }
            if self.is_invariant() {
                return harmless(Cause::Invariant);
            }
            if let Some(source) = self.written_back(inst, location) {
                return harmless(Cause::WritesBack(source));
            }
        }
        Encounter { inst, overlap: alias.overlap, cause: Cause::Alias(alias.reason) }
    }

    fn meet_other(&self, inst: Inst, location: Location) -> Encounter {
        if self.is_invariant() {
            return Encounter { inst, overlap: Overlap::No, cause: Cause::Invariant };
        }
        let effect = self.aliases.effect(inst, location);
        if effect.access.writes
            && let Some(target) = Location::of_bulk_write(self.func, inst)
        {
            let alias = self.aliases.alias(target, location);
            return Encounter { inst, overlap: alias.overlap, cause: Cause::Alias(alias.reason) };
        }
        let overlap = if effect.access.writes { Overlap::May } else { Overlap::No };
        Encounter { inst, overlap, cause: Cause::Alias(effect.reason) }
    }

    fn is_invariant(&self) -> bool {
        self.func.metadata(self.load, "invariant.load").is_some()
    }

    /// In `*q = *p`, the store either misses `*p` or gives it the value that it has already. It cannot
    /// hit only a part, if both are aligned to their size.
    fn written_back(&self, store: Inst, location: Location) -> Option<Inst> {
        let func = self.func;
        let source = func.defined_in(func[store].operands[0], func.block_of(store))?;
        let (Op::Load(_), Op::Store(written), Op::Load(read)) =
            (func[source].op, func[store].op, func[self.load].op)
        else {
            return None;
        };
        let from = Location::of(func, source).filter(|from| from.size == location.size)?;
        let align = access_alignment(func, written, func[source].ty).min(access_alignment(
            func,
            read,
            func[self.load].ty,
        ));
        if align < location.size.bytes()?
            || self.aliases.alias(from, location).overlap != Overlap::Must
        {
            return None;
        }
        let mut above = func.insts_before(store).take(MAX_INSTS);
        above
            .find(|&inst| self.aliases.effect(inst, location).access.writes || inst == source)
            .filter(|&first| first == source)
    }
}
