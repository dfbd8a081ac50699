//! A `getelementptr` with one index, which is the only kind that instcombine leaves.

use phiscope_analysis::operation;
use phiscope_analysis::values::law::Plan;
use phiscope_ir::{BinaryOp, Flags, Function, InstData, Int, Op, Type, Value};

pub const BYTE: Type = Type::Int(8);

/// `base + index * stride`
#[derive(Clone, Copy)]
pub struct Indexed {
    pub base: Value,
    pub index: Value,
    pub element: Type,
    pub stride: u64,
    pub flags: Flags,
}

/// The integer type that is as wide as the pointer `address`. `None` for a vector of pointers.
pub fn index_type(func: &Function, address: Value) -> Option<Type> {
    let Type::Ptr(space) = func.type_of(address) else { return None };
    Some(Type::Int(func.context.data_layout.pointer_bits(space)))
}

impl Indexed {
    pub fn of(func: &Function, address: Value) -> Option<Indexed> {
        let found = operation(func, address)?;
        let (Op::GetElementPtr { source }, &[base, index]) = (found.op, &found.operands[..]) else {
            return None;
        };
        let stride = func.context.alloc_size(source).filter(|&size| size < 1 << 31)?;
        (index_type(func, address) == Some(func.type_of(index))).then_some(Indexed {
            base,
            index,
            element: source,
            stride,
            flags: found.flags,
        })
    }

    /// The stride, in the type of the index.
    pub fn scale(self, func: &Function) -> Int {
        Int::new(func.type_of(self.index).int_bits().unwrap_or(64), self.stride.into())
    }

    /// How many bytes it adds, if that is a constant.
    pub fn constant_offset(self, func: &Function) -> Option<Int> {
        Some(func.context.as_int(self.index)? * &self.scale(func))
    }

    /// Plans to compute how many bytes it adds.
    pub fn offset(self, func: &Function, plan: &mut Plan) -> Value {
        if self.stride == 1 {
            return self.index;
        }
        let mut flags = self.flags & Flags::NUW;
        flags.set(Flags::NSW, self.flags.contains(Flags::NUSW));
        plan.binary(func, BinaryOp::Mul, flags, [self.index, func.context.int(self.scale(func))])
    }
}

/// Plans the address that is `index` elements past `base`.
pub fn advance(
    func: &Function,
    plan: &mut Plan,
    flags: Flags,
    element: Type,
    [base, index]: [Value; 2],
) -> Value {
    if func.context.is_zero(index) {
        return base;
    }
    let (op, ty) = (Op::GetElementPtr { source: element }, plan.type_of(func, base));
    plan.add(func, InstData::new(op, ty, [base, index]).with_flags(flags))
}

/// The flags that hold of one step that replaces two.
pub fn flags_of_sum(first: Flags, second: Flags) -> Flags {
    let shared = first & second;
    // Two offsets that each fit may have a sum that does not, unless they stay in one object.
    if shared.contains(Flags::INBOUNDS) { shared } else { shared & Flags::NUW }
}
