//! What each kind of instruction adds to the cost of inlining.

use phiscope_analysis::values::{Query, fold_constant, simplify_data};
use phiscope_analysis::{cost, gep_offset};
use phiscope_ir::{BinaryOp, CastOp, Flags, Inst, InstData, Int, IntPredicate, Op, Type, Value};

use super::switches::instructions_for_switch;
use super::{Charge, Estimator, INSTRUCTION};

impl Estimator<'_> {
    pub(super) fn count(&mut self, inst: Inst) {
        let (charge, cost) = match self.callee[inst].op {
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.call(inst),
            Op::Switch if self.known_successor(inst).is_none() => {
                (Charge::Switch, (instructions_for_switch(self.callee, inst) + 1) * INSTRUCTION)
            }
            _ => with_cost(self.charge(inst)),
        };
        if let Charge::Constant(value) = charge {
            self.constants.insert(inst.into(), value);
        }
        self.add(Some(inst), charge, cost);
        let lost = std::mem::take(&mut self.pointers.lost);
        if lost > 0 {
            self.add(Some(inst), Charge::LostSavings, lost);
        }
    }

    /// `inst`, with the constants that are known in place of its operands.
    fn specialised(&self, inst: Inst) -> InstData {
        let data = &self.callee[inst];
        let operands =
            data.operands.iter().map(|&operand| self.constant(operand).unwrap_or(operand));
        InstData::new(data.op, data.ty, operands).with_flags(data.flags)
    }

    pub(super) fn folded(&self, inst: Inst) -> Option<Charge> {
        self.callee[inst]
            .operands
            .iter()
            .try_for_each(|&operand| self.constant(operand).map(drop))?;
        fold_constant(self.callee, &self.specialised(inst)).map(Charge::Constant)
    }

    fn on_target(&self, inst: Inst) -> Charge {
        if cost(self.callee, inst) == 0 { Charge::Free } else { Charge::Instruction }
    }

    /// Unless it is free, it needs the addresses that it is given.
    pub(super) fn opaque(&mut self, inst: Inst) -> Charge {
        let charge = self.on_target(inst);
        if charge != Charge::Free {
            self.callee[inst].operands.iter().for_each(|&used| self.pointers.keep_in_memory(used));
        }
        charge
    }

    fn charge(&mut self, inst: Inst) -> Charge {
        use Op::*;
        let data = &self.callee[inst];
        let may_fold = matches!(data.op, GetElementPtr { .. } | Cast(_) | ICmp(_) | FCmp(_))
            || matches!(data.op, ExtractValue(_) | InsertValue(_));
        if let Some(constant) = may_fold.then(|| self.folded(inst)).flatten() {
            return constant;
        }
        match (data.op, &data.operands[..]) {
            (Jump | Unreachable, _) => Charge::Free,
            (Ret, _) if !std::mem::replace(&mut self.has_returned, true) => Charge::FirstReturn,
            (Branch | Switch, _) if let Some(target) = self.known_successor(inst) => {
                Charge::KnownBranch(target)
            }
            (Ret | Branch | Resume | FCmp(_), _) => Charge::Instruction,
            (Phi, _) => self.phi(inst),
            (Alloca { ty, .. }, count) => {
                let context = &self.callee.context;
                let count = count.first().and_then(|&count| context.as_int(count)?.to_u64());
                let size = context.alloc_size(ty).unwrap_or(0).saturating_mul(count.unwrap_or(1));
                self.frame_size = self.frame_size.saturating_add(size);
                Charge::Instruction
            }
            (GetElementPtr { source }, _) => self.address(inst, source),
            (Cast(CastOp::BitCast), &[source]) => {
                self.pointers.equate(inst, source);
                Charge::Free
            }
            (Cast(CastOp::PtrToInt | CastOp::IntToPtr), &[source]) => {
                self.pointers.equate(inst, source);
                self.on_target(inst)
            }
            (Cast(_), &[source]) => {
                self.pointers.keep_in_memory(source);
                self.on_target(inst)
            }
            (ICmp(predicate), &[left, right]) => self.comparison(inst, predicate, left, right),
            (Binary(_) | FNeg, _) => self.arithmetic(inst),
            (Select, &[condition, if_true, if_false]) => {
                self.select(inst, condition, [if_true, if_false])
            }
            (Load(access) | Store(access), &[.., address])
                if self.pointers.use_slot(address, access.is_simple()) =>
            {
                Charge::CallersSlot
            }
            (Load(access), &[address])
                if self.pointers.load_again(address, access.is_unordered()) =>
            {
                Charge::RepeatedLoad
            }
            (Load(_), _) => Charge::Instruction,
            (Store(_), _) => {
                self.pointers.forget_loads();
                Charge::Instruction
            }
            _ => self.opaque(inst),
        }
    }

    fn phi(&mut self, phi: Inst) -> Charge {
        let block = self.callee.block_of(phi);
        let is_open =
            |&(value, pred): &(Value, _)| value != phi && !self.is_edge_closed(pred, block);
        let inputs = self.callee[phi].entries().filter(is_open).map(|(value, _)| value);
        self.common(phi, &inputs.collect::<Vec<_>>()).unwrap_or(Charge::Free)
    }

    /// If all the `inputs` are one constant or one place, so is `inst`.
    fn common(&mut self, inst: Inst, inputs: &[Value]) -> Option<Charge> {
        let &first = inputs.first()?;
        if let Some(constant) = self.constant(first) {
            let agrees = |&input: &Value| self.constant(input) == Some(constant);
            return inputs.iter().all(agrees).then_some(Charge::Constant(constant));
        }
        let place = self.pointers.places.get(&first).filter(|_| self.callee[inst].ty.is_ptr())?;
        inputs.iter().all(|input| self.pointers.places.get(input) == Some(place)).then_some(())?;
        self.pointers.equate(inst, first);
        Some(Charge::Simplified)
    }

    fn select(&mut self, inst: Inst, condition: Value, arms: [Value; 2]) -> Charge {
        match self.constant(condition).and_then(|known| self.callee.context.as_bool(known)) {
            Some(holds) => {
                let chosen = arms[usize::from(!holds)];
                if self.callee[inst].ty.is_ptr() {
                    self.pointers.equate(inst, chosen);
                }
                if chosen.is_const() { Charge::Constant(chosen) } else { Charge::Simplified }
            }
            None => self.common(inst, &arms).unwrap_or_else(|| self.opaque(inst)),
        }
    }

    fn address(&mut self, inst: Inst, source: Type) -> Charge {
        let (known, base) = (self.specialised(inst), self.callee[inst].operands[0]);
        if !known.operands[1..].iter().all(|index| index.is_const()) {
            self.pointers.keep_in_memory(base);
            return self.on_target(inst);
        }
        if let Some(&(origin, bytes)) = self.pointers.places.get(&base)
            && known.flags.contains(Flags::INBOUNDS)
            && let Some(offset) = gep_offset(self.callee, source, &known.operands[1..])
        {
            self.pointers.places.insert(inst.into(), (origin, bytes.wrapping_add(offset.constant)));
        }
        self.pointers.share_slot(inst, base);
        Charge::Free
    }

    /// The offsets of two values from one pointer of the caller.
    fn offsets(&self, values: [Value; 2]) -> Option<[i64; 2]> {
        let [left, right] = values.map(|value| self.pointers.places.get(&value));
        left.zip(right)
            .filter(|(left, right)| left.0 == right.0)
            .map(|(left, right)| [left.1, right.1])
    }

    fn comparison(&mut self, inst: Inst, test: IntPredicate, left: Value, right: Value) -> Charge {
        let context = &self.callee.context;
        if let Some(offsets) = self.offsets([left, right]) {
            let [left, right] = offsets.map(|bytes| Int::new(64, bytes.into()));
            return Charge::Constant(context.bool(test.holds(&left, &right)));
        }
        let is_with_null = self.callee.type_of(right).is_ptr() && context.is_zero(right);
        match is_with_null && test.is_equality() {
            true if self.pointers.is_not_null(left) => {
                Charge::Constant(context.bool(test == IntPredicate::Ne))
            }
            true if self.callee.is_unused(inst) => Charge::Free,
            _ if self.pointers.use_slot(left, is_with_null) => Charge::CallersSlot,
            _ => Charge::Instruction,
        }
    }

    fn arithmetic(&mut self, inst: Inst) -> Charge {
        let data = &self.callee[inst];
        if let (Op::Binary(BinaryOp::Sub), Type::Int(bits)) = (data.op, data.ty)
            && let Some([left, right]) = self.offsets([data.operands[0], data.operands[1]])
        {
            let distance = Int::new(bits, left.wrapping_sub(right).into());
            return Charge::Constant(self.callee.context.int(distance));
        }
        let known = self.specialised(inst).with_flags(data.flags & Flags::FAST);
        match simplify_data(Query::new(self.callee), &known) {
            Some(value) if value.is_const() => Charge::Constant(value),
            Some(_) => Charge::Simplified,
            None => {
                data.operands.iter().for_each(|&used| self.pointers.keep_in_memory(used));
                Charge::Instruction
            }
        }
    }
}

pub(super) fn with_cost(charge: Charge) -> (Charge, i64) {
    (charge, if charge == Charge::Instruction { INSTRUCTION } else { 0 })
}
