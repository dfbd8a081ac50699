//! Instructions that a rewrite would add. They are worked out before anything is edited.

use phiscope_ir::{
    BinaryOp, CastOp, EntityRef, Flags, Function, Inst, InstData, IntPredicate, Op, Position, Type,
    Value,
};

use crate::values::fold_constant;

/// A planned instruction has an id that the function has not used yet, so that later ones can use
/// it as an operand. Only [`Plan::type_of`] knows such a value.
#[derive(Clone)]
pub struct Plan {
    first: Inst,
    pub insts: Vec<Planned>,
    /// Where the next instructions go. `None` is just above the one that is rewritten.
    pub place: Option<Position>,
}

#[derive(Clone)]
pub struct Planned {
    /// For a call of an intrinsic, this has only the type and the arguments.
    pub data: InstData,
    /// The name after `llvm.`, without types.
    pub intrinsic: Option<Box<str>>,
    pub place: Option<Position>,
}

impl Plan {
    pub fn new(func: &Function) -> Plan {
        Plan { first: func.next_inst_id(), insts: Vec::new(), place: None }
    }

    /// Which of the planned instructions `value` is, if it is one.
    pub fn index_of(&self, value: Value) -> Option<usize> {
        value.as_inst()?.index().checked_sub(self.first.index())
    }

    pub fn type_of(&self, func: &Function, value: Value) -> Type {
        self.index_of(value).map_or_else(|| func.type_of(value), |index| self.insts[index].data.ty)
    }

    /// Adds `data`, or gives its value if its operands are all constants.
    pub fn add(&mut self, func: &Function, data: InstData) -> Value {
        let is_constant = data.op != Op::Phi && data.operands.iter().all(|value| value.is_const());
        let folded = is_constant.then(|| fold_constant(func, &data)).flatten();
        folded.unwrap_or_else(|| self.push(data, None))
    }

    /// Adds a call of an intrinsic that gives a `ty`, which is also the type in its name.
    pub fn call(&mut self, intrinsic: &str, ty: Type, args: &[Value]) -> Value {
        self.push(InstData::new(Op::Freeze, ty, args.iter().copied()), Some(intrinsic.into()))
    }

    fn push(&mut self, data: InstData, intrinsic: Option<Box<str>>) -> Value {
        self.insts.push(Planned { data, intrinsic, place: self.place });
        Inst::new(self.first.index() + self.insts.len() - 1).into()
    }

    pub fn binary(&mut self, func: &Function, op: BinaryOp, flags: Flags, of: [Value; 2]) -> Value {
        let ty = self.type_of(func, of[0]);
        self.add(func, InstData::new(Op::Binary(op), ty, of).with_flags(flags))
    }

    pub fn compare(&mut self, func: &Function, predicate: IntPredicate, of: [Value; 2]) -> Value {
        let ty = func.context.shaped_like(self.type_of(func, of[0]), Type::BOOL);
        self.add(func, InstData::new(Op::ICmp(predicate), ty, of))
    }

    /// The integer `value` as a `ty`: itself, truncated, or extended by `extension`.
    pub fn resize(&mut self, func: &Function, extension: CastOp, value: Value, ty: Type) -> Value {
        let width = |ty| func.context.scalar_type(ty).int_bits();
        let op = match width(self.type_of(func, value)).cmp(&width(ty)) {
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Less => extension,
            std::cmp::Ordering::Greater => CastOp::Trunc,
        };
        self.add(func, InstData::new(Op::Cast(op), ty, [value]))
    }
}
