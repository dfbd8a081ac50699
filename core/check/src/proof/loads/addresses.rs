//! An address as an expression, so that it keeps its meaning above the instructions that compute it.
//!
//! Flags are left out. An address is only compared with one that is accessed, and so is not poison.

use phiscope_ir::{
    BinaryOp, Block, CastOp, ConstKind, Function, GlobalKind, Inst, Op, Type, Value,
};

/// How many instructions go into one address.
const MAX_PARTS: usize = 64;

/// `base + offset + Σ index × stride`, in bytes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Address {
    base: Value,
    offset: i64,
    indices: Vec<(Index, u64)>,
}

/// A value, and the casts and constant additions that are applied to it, innermost first.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Index {
    source: Value,
    steps: Vec<(Op, Type, Option<Value>)>,
}

impl Index {
    fn of(func: &Function, mut source: Value) -> Index {
        let mut steps = Vec::new();
        while let Some(data) = func.definition(source).filter(|_| steps.len() < MAX_PARTS) {
            match (data.op, &data.operands[..]) {
                (Op::Cast(CastOp::SExt | CastOp::ZExt | CastOp::Trunc), _) => {
                    steps.push((data.op, data.ty, None))
                }
                (Op::Binary(BinaryOp::Add), &[_, addend])
                    if func.context.as_int(addend).is_some() =>
                {
                    steps.push((data.op, data.ty, Some(addend)))
                }
                _ => break,
            }
            source = data.operands[0];
        }
        steps.reverse();
        Index { source, steps }
    }
}

impl Address {
    pub fn of(func: &Function, pointer: Value) -> Option<Address> {
        let context = &func.context;
        (func.type_of(pointer) == Type::PTR && context.data_layout.pointer_bits(0) == 64)
            .then_some(())?;
        let mut address = Address { base: pointer, offset: 0, indices: Vec::new() };
        for _ in 0..MAX_PARTS {
            let (source, operands): (Type, Vec<Value>) =
                match (func.definition(address.base), context.const_kind(address.base)) {
                    (Some(data), _) if let Op::GetElementPtr { source } = data.op => {
                        (source, data.operands.to_vec())
                    }
                    (
                        _,
                        Some(ConstKind::Expr {
                            op: Op::GetElementPtr { source }, operands, ..
                        }),
                    ) => (*source, operands.iter().map(|&operand| operand.into()).collect()),
                    _ => return Some(address),
                };
            address.base = operands[0];
            let mut ty = source;
            for (position, &index) in operands[1..].iter().enumerate() {
                let known = context.as_int(index).and_then(|number| number.to_i64());
                let bytes = if position > 0 && context.struct_body(ty).is_some() {
                    let (outer, field) = (ty, u64::try_from(known?).ok()?);
                    ty = context.member_type(outer, field)?;
                    i64::try_from(context.field_offset(outer, field as usize)?).ok()?
                } else {
                    if position > 0 {
                        ty = context.member_type(ty, 0).filter(|_| !context.is_vector(ty))?;
                    }
                    let stride = context.alloc_size(ty)?;
                    address
                        .indices
                        .extend(known.is_none().then(|| (Index::of(func, index), stride)));
                    known.unwrap_or(0).checked_mul(stride.try_into().ok()?)?
                };
                address.offset = address.offset.checked_add(bytes)?;
            }
        }
        None
    }

    pub fn uses(&self, inst: Inst) -> bool {
        self.base == inst || self.indices.iter().any(|(index, _)| index.source == inst)
    }

    /// The same address at the end of `pred`, where the phis of `block` have no value yet.
    pub fn on_edge(&self, func: &Function, pred: Block, block: Block) -> Option<Address> {
        let arriving = |value| match func.defined_in(value, block) {
            Some(phi) => func[phi].incoming(pred).filter(|_| func[phi].op == Op::Phi),
            None => Some(value),
        };
        let mut address = Address::of(func, arriving(self.base)?)?;
        address.offset = address.offset.checked_add(self.offset)?;
        let inner = std::mem::take(&mut address.indices);
        for (index, stride) in &self.indices {
            let mut translated = Index::of(func, arriving(index.source)?);
            translated.steps.extend(&index.steps);
            (translated.steps.len() < MAX_PARTS).then_some(())?;
            address.indices.push((translated, *stride));
        }
        address.indices.extend(inner);
        Some(address).filter(|address| address.indices.len() < MAX_PARTS)
    }

    /// Whether accesses of `sizes` bytes, here and at `other`, have no byte in common.
    pub fn is_apart_from(&self, func: &Function, other: &Address, sizes: [u64; 2]) -> bool {
        if self.base == other.base {
            let distance = other.offset.wrapping_sub(self.offset) as u64;
            return self.indices == other.indices
                && distance >= sizes[0]
                && distance.wrapping_neg() >= sizes[1];
        }
        // An offset never takes a pointer to another object, and no argument leads to this call's stack.
        let is_slot =
            |base| func.definition(base).is_some_and(|data| matches!(data.op, Op::Alloca { .. }));
        let is_variable = |base| match func.context.const_kind(base) {
            Some(&ConstKind::Global(name)) => (func.context.global(name)).is_some_and(|global| {
                !global.implied && matches!(global.kind, GlobalKind::Variable { .. })
            }),
            _ => false,
        };
        [(self.base, other.base), (other.base, self.base)].into_iter().any(|(first, second)| {
            let is_object = is_slot(second) || is_variable(second);
            (is_slot(first) && (is_object || matches!(second, Value::Arg(_))))
                || (is_variable(first) && is_object)
        })
    }
}
