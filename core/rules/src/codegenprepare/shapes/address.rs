//! An address in the form that a load or store can compute itself:
//! `global + base + index × scale + offset`.

use phiscope_analysis::TargetFeatures;
use phiscope_ir::{
    BinaryOp, ConstKind, Editor, Flags, Function, GlobalKind, Inst, InstData, Int, Op, Type, Value,
};

use crate::support::build::above;

/// How far from a global the linker lets an address be.
const MAX_GLOBAL_OFFSET: i64 = 1 << 24;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Address {
    pub global: Option<Value>,
    /// A pointer, unless there is a `global`.
    pub base: Option<Value>,
    pub index: Option<(Value, i64)>,
    pub offset: i64,
    /// Whether some step of it may leave its object.
    pub may_stray: bool,
}

/// Which operand of `access` is the address.
pub fn address_operand(func: &Function, access: Inst) -> Option<usize> {
    match func[access].op {
        Op::Load(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. } => Some(0),
        Op::Store(_) => Some(1),
        _ => None,
    }
}

/// The integer type of offsets from `pointer`.
pub fn offset_type(func: &Function, pointer: Value) -> Type {
    let space = if let Type::Ptr(space) = func.type_of(pointer) { space } else { 0 };
    Type::Int(func.context.data_layout.pointer_bits(space))
}

/// The phi of a loop's counter, if `step` adds a constant to it for the next turn.
pub fn counter_of(func: &Function, step: Inst) -> Option<Inst> {
    let Op::Binary(BinaryOp::Add | BinaryOp::Sub) = func[step].op else { return None };
    let phi = func[step].operands[0].as_inst().filter(|_| func[step].operands[1].is_const())?;
    (func[phi].op == Op::Phi && func[phi].operands.contains(&step.into())).then_some(phi)
}

impl Address {
    /// The values that it needs in registers.
    pub fn registers(self) -> impl Iterator<Item = Value> {
        self.base.into_iter().chain(self.index.map(|(index, _)| index))
    }

    pub fn is_legal(self, func: &Function) -> bool {
        let (scale, offset) = (self.index.map(|(_, scale)| scale), self.offset);
        if !TargetFeatures::of(func).has_scaled_addresses {
            return self.global.is_none()
                && scale.map_or((-256..4096).contains(&offset), |scale| {
                    offset == 0 && matches!(scale, 1 | 2 | 4 | 8)
                });
        }
        let has_base = self.base.is_some();
        i32::try_from(offset).is_ok()
            && (self.global.is_none() || offset < MAX_GLOBAL_OFFSET)
            // `x × 3` is `x + x × 2`, which takes the place of the base.
            && scale.is_none_or(|it| matches!((it, has_base), (1 | 2 | 4 | 8, _) | (3 | 5 | 9, false)))
    }

    /// Its one pointer, and the integers that are added to it, each with its factor.
    pub fn terms(self, func: &Function) -> Option<(Value, Vec<(Value, i64)>)> {
        let unscaled = self.global.into_iter().chain(self.base).map(|term| (term, 1));
        let (pointers, integers): (Vec<_>, _) =
            unscaled.chain(self.index).partition(|&(term, _)| func.type_of(term).is_ptr());
        let [(pointer, 1)] = pointers[..] else { return None };
        Some((pointer, integers))
    }

    /// Computes it just above `access`. It must have [terms](Address::terms).
    pub fn build(self, edit: &mut Editor, access: Inst) -> Value {
        let (mut pointer, integers) = self.terms(edit).expect("the rule has checked this");
        let (context, ty) = (edit.context.clone(), edit.type_of(pointer));
        let bits = offset_type(edit, pointer).int_bits().unwrap_or(64);
        let number = |number: i64| context.int(Int::new(bits, number.into()));
        let (mut build, mut sum) = (above(edit, access), None);
        for &(term, scale) in &integers {
            let term = match scale {
                1 => term,
                _ => build.binary(BinaryOp::Mul, term, number(scale), "sunkaddr"),
            };
            sum = Some(sum.map_or(term, |sum| build.binary(BinaryOp::Add, sum, term, "sunkaddr")));
        }
        // The two offsets may be added in another order than before, and stray in between.
        let stays_inside = !self.may_stray && (sum.is_none() || self.offset == 0);
        let flags = if stays_inside { Flags::INBOUNDS } else { Flags::empty() };
        for bytes in sum.into_iter().chain((self.offset != 0).then(|| number(self.offset))) {
            let gep =
                InstData::new(Op::GetElementPtr { source: Type::Int(8) }, ty, [pointer, bytes]);
            pointer = build.value(gep.with_flags(flags), "sunkaddr");
        }
        pointer
    }
}

pub fn plus_constant(func: &Function, inst: Inst) -> Option<(Value, i64)> {
    let data = Some(&func[inst]).filter(|data| data.op == Op::Binary(BinaryOp::Add))?;
    Some((data.operands[0], func.context.as_int(data.operands[1])?.to_i64()?))
}

/// Whether `value` is a global whose address the linker can write into an instruction.
pub fn has_fixed_address(func: &Function, value: Value) -> bool {
    match func.context.const_kind(value) {
        Some(ConstKind::Table { .. }) => true,
        Some(&ConstKind::Global(name)) => func.context.global(name).is_some_and(|global| {
            global.dso_local
                && !matches!(global.kind, GlobalKind::Variable { thread_local: true, .. })
        }),
        _ => false,
    }
}
