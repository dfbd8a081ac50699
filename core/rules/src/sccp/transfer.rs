//! The transfer functions: what an instruction gives, from the lattice values of its operands.

use phiscope_analysis::values::{
    Query, Range, fold_constant, is_never_undef_or_poison, simplify_data,
};
use phiscope_analysis::{CallSite, null_is_valid};
use phiscope_ir::{
    BinaryOp, CastOp, Flags, Function, Inst, InstData, Int, IntPredicate, Op, Value,
};
use smallvec::{SmallVec, smallvec};

use super::lattice::{Lattice, range_bits};
use super::promises::{operation_with_overflow, promised, vscale};
use super::ranges;
use super::solution::{Fields, Solution, all_fields, field_types};

#[derive(Clone, Copy)]
pub(super) struct Transfer<'a> {
    pub func: &'a Function,
    pub solution: &'a Solution,
    pub inst: Inst,
}

impl Transfer<'_> {
    pub fn fields(self) -> Fields {
        let (func, data) = (self.func, &self.func[self.inst]);
        match data.op {
            _ if field_types(func, data.ty).is_none() => {
                smallvec![self.scalar().unwrap_or(Lattice::Bottom)]
            }
            Op::InsertValue(path) if let [index] = func.context[path] => {
                let mut fields = self.solution.fields_of_operand(func, self.inst, 0);
                fields[index as usize] = self.operand(1);
                fields
            }
            _ => all_fields(func, data.ty, Lattice::Bottom),
        }
    }

    /// A struct as a whole is ⊥.
    fn operand(self, index: usize) -> Lattice {
        match field_types(self.func, self.func.type_of(self.func[self.inst].operands[index])) {
            Some(_) => Lattice::Bottom,
            None => self.solution.of_operand(self.func, self.inst, index),
        }
    }

    /// Whether one of the first `count` operands may still become any constant.
    fn waits(self, count: usize) -> bool {
        (0..count).any(|index| self.operand(index).is_undecided())
    }

    /// `None` stands for ⊥. The result is ⊤ while it waits for an operand.
    fn scalar(self) -> Option<Lattice> {
        let (func, data) = (self.func, &self.func[self.inst]);
        let not_null = || Lattice::Not(func.context.zero(data.ty));
        match data.op {
            Op::Alloca { .. } => (!null_is_valid(func, data.ty)).then(not_null),
            Op::ExtractValue(path) => self.extract(&func.context[path]),
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.call(),
            Op::Load(access) if access.volatile => None,
            Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) if self.waits(2) => Some(Lattice::Top),
            Op::Cast(_) | Op::FNeg | Op::Freeze | Op::Select if self.waits(1) => Some(Lattice::Top),
            Op::Load(_) | Op::GetElementPtr { .. } if self.waits(1) => Some(Lattice::Top),
            Op::Binary(op) => self.binary(op),
            Op::ICmp(predicate) => self.compare(predicate),
            Op::FCmp(_) | Op::FNeg => self.folded(),
            Op::Cast(op) => self.folded().or_else(|| self.cast(op)),
            // If `freeze` has a choice, its users must not be replaced before it has been.
            Op::Freeze if is_never_undef_or_poison(Query::new(func), data.operands[0]) => {
                self.folded()
            }
            Op::Select => Some(match self.operand(0).as_int() {
                Some(condition) => self.operand(if condition.is_one() { 1 } else { 2 }),
                None => {
                    let mut either = self.operand(1);
                    either.meet(func, &self.operand(2));
                    either
                }
            }),
            Op::GetElementPtr { .. } if self.operand(0).is_not_null(func) => {
                let stays_inside = data.flags.contains(Flags::INBOUNDS)
                    && !null_is_valid(func, func.context.scalar_type(data.ty));
                (stays_inside || data.flags.contains(Flags::NUW)).then(not_null)
            }
            Op::GetElementPtr { .. } => self.folded_once_decided(),
            Op::Load(_)
                if self.constant(0).is_some_and(|address| func.context.is_zero(address)) =>
            {
                (!null_is_valid(func, func.type_of(data.operands[0]))).then_some(Lattice::Top)
            }
            Op::Load(_) => self.folded().or_else(|| Some(promised(func, self.inst.into()))),
            _ => None,
        }
    }

    fn constant(self, index: usize) -> Option<Value> {
        match self.func[self.inst].operands[index] {
            constant @ Value::Const(_) => Some(constant),
            value => self.operand(index).as_constant(self.func, self.func.type_of(value)),
        }
    }

    fn numbers(self, index: usize) -> Option<Range> {
        let bits = range_bits(self.func, self.func.type_of(self.func[self.inst].operands[index]))?;
        Some(self.operand(index).numbers(self.func, bits))
    }

    /// The result, if every operand is a constant.
    fn folded(self) -> Option<Lattice> {
        let data = &self.func[self.inst];
        let operands = (0..data.operands.len()).map(|index| self.constant(index));
        let operands: SmallVec<[Value; 2]> = operands.collect::<Option<_>>()?;
        let on_constants = InstData::new(data.op, data.ty, operands).with_flags(data.flags);
        Some(self.solution.of_constant(self.func, fold_constant(self.func, &on_constants)?))
    }

    fn folded_once_decided(self) -> Option<Lattice> {
        let mut operands =
            (0..self.func[self.inst].operands.len()).map(|index| self.operand(index));
        match operands.find(|operand| !operand.is_constant()) {
            Some(operand) => operand.is_undecided().then_some(Lattice::Top),
            None => self.folded(),
        }
    }

    fn binary(self, op: BinaryOp) -> Option<Lattice> {
        let (func, data, inputs) =
            (self.func, &self.func[self.inst], [self.operand(0), self.operand(1)]);
        if inputs == [Lattice::Bottom, Lattice::Bottom] {
            return None;
        }
        if inputs.iter().any(|input| matches!(input, Lattice::Constant { .. })) {
            let operands = [0, 1].map(|index| self.constant(index).unwrap_or(data.operands[index]));
            let simpler =
                simplify_data(Query::new(func), &InstData::new(data.op, data.ty, operands));
            if let Some(constant @ Value::Const(_)) = simpler {
                return Some(self.solution.of_constant(func, constant));
            }
        }
        let bits = range_bits(func, data.ty)?;
        let [left, right] = inputs.map(|input| input.numbers(func, bits));
        let result = ranges::binary(op, data.flags & (Flags::NUW | Flags::NSW), &left, &right);
        let are_constants = left.as_single().is_some() && right.as_single().is_some();
        Some(match (are_constants && !result.is_empty()).then(|| self.folded()).flatten() {
            Some(Lattice::Undef) if !op.is_shift() => Lattice::Top,
            Some(exact @ Lattice::Range { .. }) => exact,
            _ => Lattice::of_range(result),
        })
    }

    fn compare(self, predicate: IntPredicate) -> Option<Lattice> {
        let outcome = match [self.operand(0), self.operand(1)] {
            [Lattice::Constant { .. }, Lattice::Constant { .. }] => return self.folded(),
            [Lattice::Not(excluded), Lattice::Constant { value, .. }]
            | [Lattice::Constant { value, .. }, Lattice::Not(excluded)] => {
                (predicate.is_equality() && value == excluded)
                    .then_some(predicate == IntPredicate::Ne)?
            }
            [left, right] => left.as_range()?.decides(predicate, right.as_range()?)?,
        };
        let truth =
            self.func.context.int_or_splat(self.func[self.inst].ty, Int::new(1, outcome.into()));
        Some(Lattice::of_constant(self.func, truth))
    }

    fn cast(self, op: CastOp) -> Option<Lattice> {
        let data = &self.func[self.inst];
        let (bits, source) = (range_bits(self.func, data.ty)?, self.numbers(0)?);
        Some(Lattice::of_range(match op {
            CastOp::Trunc => ranges::truncate(&source, data.flags, bits),
            _ => source.cast(op, bits),
        }))
    }

    fn extract(self, path: &[u32]) -> Option<Lattice> {
        let (func, whole) = (self.func, self.func[self.inst].operands[0]);
        let (&[index], Some(_)) = (path, field_types(func, func.type_of(whole))) else {
            return None;
        };
        let with_overflow = |call| Some((call, operation_with_overflow(func, call)?));
        let Some((call, (op, signed))) = whole.as_inst().and_then(with_overflow) else {
            let mut fields = self.solution.fields_of_operand(func, self.inst, 0);
            return Some(fields.swap_remove(index as usize));
        };
        let call = Transfer { inst: call, ..self };
        if call.waits(2) {
            return Some(Lattice::Top);
        }
        let (left, right) = (call.numbers(0)?, call.numbers(1)?);
        match index {
            0 => Some(Lattice::of_range(left.binary(op, Flags::empty(), &right))),
            _ => ranges::never_wraps(op, signed, &left, &right)
                .then(|| Lattice::of_range(Range::single(&Int::zero(1)))),
        }
    }

    fn call(self) -> Option<Lattice> {
        let (func, ty, call) =
            (self.func, self.func[self.inst].ty, CallSite::of(self.func, self.inst)?);
        let promise = || Some(promised(func, self.inst.into()));
        if call.intrinsic().is_none() {
            return self.folded().or_else(promise);
        }
        if call.is_intrinsic("vscale") {
            return vscale(func, range_bits(func, ty)?).map(Lattice::of_range);
        }
        let has_range = |(name, count): &&(&str, usize)| {
            call.is_intrinsic(name)
                && call.args().len() == *count
                && func.type_of(call.args()[0]) == ty
        };
        match ranges::INTRINSICS.iter().find(has_range) {
            None => self.folded_once_decided().or_else(promise),
            Some(&(_, count)) if self.waits(count) => Some(Lattice::Top),
            Some(&(name, count)) => {
                let args: Vec<Range> =
                    (0..count).map(|index| self.numbers(index)).collect::<Option<_>>()?;
                ranges::of_intrinsic(name, &args).map(Lattice::of_range)
            }
        }
    }
}
