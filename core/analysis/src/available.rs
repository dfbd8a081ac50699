//! Looks a few instructions back for the value that a load is about to read.

use phiscope_ir::{Block, Function, Inst, Op, Type, Value};

use crate::alias::{Aliases, Location};
use crate::{are_identical, may_write, strip_casts};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Available {
    /// `access` stored or loaded `value`, which has the load's size but perhaps another type.
    Found {
        access: Inst,
        value: Value,
    },
    /// This instruction may have changed the memory.
    Overwritten(Inst),
    TooFar,
    /// Nothing that was scanned touches it.
    Untouched,
}

/// A search on behalf of one load.
#[derive(Clone, Copy)]
pub struct LoadScan<'f> {
    pub func: &'f Function,
    pub load: Inst,
    /// How many instructions it may look at.
    pub limit: usize,
}

impl LoadScan<'_> {
    /// Scans the load's own block.
    pub fn above(self) -> Available {
        self.scan(self.func[self.load].operands[0], self.func.insts_before(self.load))
    }

    /// Scans `pred` for a load from `address`, and on up for as long as there is one way back.
    pub fn from_end_of(self, pred: Block, address: Value) -> Available {
        let func = self.func;
        let blocks = std::iter::successors(Some(pred), |&block| func.single_pred(block));
        let insts = blocks.map(|block| func.terminator(block));
        self.scan(
            address,
            insts.flat_map(|last| std::iter::once(last).chain(func.insts_before(last))),
        )
    }

    fn scan(self, address: Value, insts: impl Iterator<Item = Inst>) -> Available {
        let func = self.func;
        let Some(location) = Location::of(func, self.load) else { return Available::TooFar };
        let (aliases, location) = (Aliases::new(func), location.at(address));
        for (count, inst) in insts.enumerate() {
            if count >= self.limit {
                return Available::TooFar;
            }
            if let Some(value) = self.provided_by(inst, address) {
                return Available::Found { access: inst, value };
            }
            if may_write(func, inst) && aliases.effect(inst, location).access.writes {
                return Available::Overwritten(inst);
            }
        }
        Available::Untouched
    }

    fn provided_by(self, inst: Inst, address: Value) -> Option<Value> {
        let (func, data) = (self.func, &self.func[inst]);
        let (access, value, touched) = match data.op {
            Op::Load(access) => (access, inst.into(), data.operands[0]),
            Op::Store(access) => (access, data.operands[0], data.operands[1]),
            _ => return None,
        };
        let [a, b] = [address, touched].map(|it| strip_casts(func, it));
        let computed_alike = a.as_inst().zip(b.as_inst()).is_some_and(|(a, b)| {
            matches!(func[a].op, Op::GetElementPtr { .. } | Op::Cast(_))
                && are_identical(func, a, b)
        });
        // A plain access may be torn, which an atomic load must never see.
        let needs_atomic = matches!(func[self.load].op, Op::Load(it) if it.ordering.is_some());
        let fits = self.can_stand_for_load(func.type_of(value));
        ((a == b || computed_alike) && fits && (!needs_atomic || access.ordering.is_some()))
            .then_some(value)
    }

    fn can_stand_for_load(self, ty: Type) -> bool {
        let (context, wanted) = (&self.func.context, self.func[self.load].ty);
        let is_number = |ty: Type| ty.is_int() || ty.is_float();
        let is_address = |ty| matches!(ty, Type::Ptr(space) if !context.data_layout.non_integral.contains(&space));
        let converts = (is_number(ty) && is_number(wanted))
            || (ty.is_int() && is_address(wanted))
            || (is_address(ty) && wanted.is_int());
        ty == wanted || (converts && context.bit_size(ty) == context.bit_size(wanted))
    }
}
