//! What the estimate knows of the callee's pointers, and the savings that rest on that.

use phiscope_analysis::{CallSite, Operation, gep_offset, operation};
use phiscope_ir::{Flags, Function, Inst, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::INSTRUCTION;

/// How many `getelementptr`s are followed back from an argument.
const MAX_CHAIN_LENGTH: usize = 16;

/// A pointer of the caller, and a number of bytes past it.
pub(super) type Place = (Value, i64);

#[derive(Default)]
pub(super) struct Pointers {
    /// By the callee's values.
    pub places: FxHashMap<Value, Place>,
    /// The caller's stack slot that each of these values points into.
    slots: FxHashMap<Value, Value>,
    /// What has been saved on each slot that could still become a variable.
    slot_savings: FxHashMap<Value, i64>,
    not_null: FxHashSet<Value>,
    /// The addresses that have been loaded from, until memory may have changed.
    loaded: Option<FxHashSet<Value>>,
    load_savings: i64,
    /// The savings that turned out to be false, and have not been charged yet.
    pub lost: i64,
}

impl Pointers {
    pub fn of_arguments(caller: &Function, call: Inst, callee: &Function) -> Pointers {
        let mut pointers = Pointers { loaded: Some(FxHashSet::default()), ..Pointers::default() };
        let site = CallSite::of(caller, call);
        for (index, arg) in callee.args().map(Value::Arg).enumerate() {
            if !callee.type_of(arg).is_ptr() {
                continue;
            }
            if site.as_ref().is_some_and(|site| site.arg_attribute(index, "nonnull").is_some()) {
                pointers.not_null.insert(arg);
            }
            let Some(place) = place_of(caller, caller[call].operands[index]) else { continue };
            pointers.places.insert(arg, place);
            if caller.definition(place.0).is_some_and(|base| matches!(base.op, Op::Alloca { .. })) {
                pointers.slots.insert(arg, place.0);
                pointers.slot_savings.insert(place.0, 0);
            }
        }
        pointers
    }

    pub fn is_not_null(&self, pointer: Value) -> bool {
        self.not_null.contains(&pointer) || self.slots.contains_key(&pointer)
    }

    fn slot(&self, pointer: Value) -> Option<Value> {
        self.slots.get(&pointer).copied().filter(|slot| self.slot_savings.contains_key(slot))
    }

    /// `inst` points into the same slot as `pointer`, if that points into one.
    pub fn share_slot(&mut self, inst: Inst, pointer: Value) {
        self.slots.extend(self.slot(pointer).map(|slot| (inst.into(), slot)));
    }

    /// `inst` is `pointer` in another form.
    pub fn equate(&mut self, inst: Inst, pointer: Value) {
        self.places.extend(self.places.get(&pointer).map(|&place| (inst.into(), place)));
        self.share_slot(inst, pointer);
    }

    /// Whether this use of `pointer` goes away when its slot becomes a variable. One that is not
    /// `simple` keeps the slot in memory.
    pub fn use_slot(&mut self, pointer: Value, is_simple: bool) -> bool {
        match self.slot(pointer).and_then(|slot| self.slot_savings.get_mut(&slot)) {
            Some(savings) if is_simple => {
                *savings += INSTRUCTION;
                return true;
            }
            _ => self.keep_in_memory(pointer),
        }
        false
    }

    pub fn keep_in_memory(&mut self, pointer: Value) {
        if let Some(savings) = self.slot(pointer).and_then(|slot| self.slot_savings.remove(&slot)) {
            self.lost += savings;
            self.forget_loads();
        }
    }

    /// Whether `address` has been loaded from already.
    pub fn load_again(&mut self, address: Value, may_go: bool) -> bool {
        let is_repeated = self.loaded.as_mut().is_some_and(|loaded| !loaded.insert(address));
        self.load_savings += INSTRUCTION * i64::from(is_repeated && may_go);
        is_repeated && may_go
    }

    /// Something writes memory. In a loop it could come between any two loads.
    pub fn forget_loads(&mut self) {
        self.loaded = None;
        self.lost += std::mem::take(&mut self.load_savings);
    }
}

fn place_of(func: &Function, mut pointer: Value) -> Option<Place> {
    let mut bytes = 0_i64;
    for _ in 0..MAX_CHAIN_LENGTH {
        let Some(Operation { op: Op::GetElementPtr { source }, flags, operands }) =
            operation(func, pointer)
        else {
            break;
        };
        let offset = gep_offset(func, source, &operands[1..])?;
        (flags.contains(Flags::INBOUNDS) && offset.scaled.is_empty()).then_some(())?;
        (pointer, bytes) = (operands[0], bytes.wrapping_add(offset.constant));
    }
    Some((pointer, bytes))
}
