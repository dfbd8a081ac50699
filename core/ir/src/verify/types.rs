//! The operands, targets and result that each instruction must have.

use super::{Checked, Violation, require};
use crate::{
    Call, CastOp, CompoundType, ConstKind, Context, Function, Indices, InstData, Op, Type, Value,
};

/// A kind of type, and how a message names it.
type Kind = (fn(Type) -> bool, &'static str);

const INTEGER: Kind = (Type::is_int, "an integer");
const FLOAT: Kind = (Type::is_float, "a floating-point number");
const POINTER: Kind = (Type::is_ptr, "a pointer");
const COMPARABLE: Kind = (|ty| ty.is_int() || ty.is_ptr(), "an integer or a pointer");

struct Types<'f> {
    /// Absent for a constant expression.
    func: Option<&'f Function>,
    context: &'f Context,
    data: &'f InstData,
}

pub(super) fn check(func: &Function, data: &InstData) -> Checked {
    check_in(&func.context, Some(func), data)
}

/// Checks the types of an instruction on constants, which need not be in any function.
pub fn verify_expression(context: &Context, data: &InstData) -> Result<(), Violation> {
    check_in(context, None, data)
}

fn check_in(context: &Context, func: Option<&Function>, data: &InstData) -> Checked {
    let types = Types { func, context, data };
    require(types.has_its_parts(), "this has the wrong number of operands or targets")?;
    require(types.result()? == data.ty, "the result's type does not follow from the operands")
}

impl Types<'_> {
    fn has_its_parts(&self) -> bool {
        let counts = (self.data.operands.len(), self.data.blocks.len());
        match self.data.op {
            Op::Ret | Op::Alloca { .. } => matches!(counts, (0 | 1, 0)),
            Op::Jump => counts == (0, 1),
            Op::Branch => counts == (1, 2),
            Op::Switch => counts.0 == counts.1 && counts.0 > 0,
            Op::Phi => counts.0 == counts.1,
            Op::IndirectBr => counts.0 == 1,
            Op::Call(_) => matches!(counts, (1.., 0)),
            Op::Invoke(_) => matches!(counts, (1.., 2)),
            Op::CallBr(_) => matches!(counts, (1.., 1..)),
            Op::CatchSwitch { unwinds_here } => counts.0 == 1 && counts.1 > unwinds_here.into(),
            Op::CatchRet => counts == (1, 1),
            Op::CleanupRet => matches!(counts, (1, 0 | 1)),
            Op::Unreachable | Op::Fence(_) => counts == (0, 0),
            Op::Resume | Op::Freeze | Op::FNeg | Op::Cast(_) | Op::VaArg => counts == (1, 0),
            Op::ExtractValue(_) | Op::Load(_) => counts == (1, 0),
            Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::InsertValue(_) => counts == (2, 0),
            Op::ExtractElement | Op::Store(_) | Op::AtomicRmw { .. } => counts == (2, 0),
            Op::Select | Op::InsertElement | Op::ShuffleVector => counts == (3, 0),
            Op::CmpXchg { .. } => counts == (3, 0),
            Op::GetElementPtr { .. } | Op::CatchPad | Op::CleanupPad => matches!(counts, (1.., 0)),
            Op::LandingPad { .. } | Op::Debug(_) => counts.1 == 0,
        }
    }

    fn of(&self, operand: Value) -> Type {
        match operand {
            Value::Const(constant) => self.context[constant].ty,
            _ => self.func().type_of(operand),
        }
    }

    fn func(&self) -> &Function {
        self.func.expect("a constant expression only computes with constants")
    }

    fn is(&self, operand: Value, expected: Type) -> Checked {
        if self.of(operand) == expected {
            Ok(())
        } else {
            Err(Violation::WrongType { operand, expected })
        }
    }

    fn demand(
        &self,
        operand: Value,
        holds: bool,
        expected: &'static str,
    ) -> Result<Type, Violation> {
        if holds { Ok(self.of(operand)) } else { Err(Violation::WrongKind { operand, expected }) }
    }

    fn scalar(&self, operand: Value, (test, name): Kind) -> Result<Type, Violation> {
        self.demand(operand, test(self.of(operand)), name)
    }

    /// As `scalar`, but a vector of them will do.
    fn lanes(&self, operand: Value, (test, name): Kind) -> Result<Type, Violation> {
        self.demand(operand, test(self.context.scalar_type(self.of(operand))), name)
    }

    fn vector(&self, operand: Value) -> Result<Type, Violation> {
        self.demand(operand, self.context.is_vector(self.of(operand)), "a vector")
    }

    fn pair(&self, kind: Kind) -> Result<Type, Violation> {
        let ty = self.lanes(self.data.operands[0], kind)?;
        self.is(self.data.operands[1], ty).map(|()| ty)
    }

    /// Checks the operands, and gives the type that the result must have.
    fn result(&self) -> Result<Type, Violation> {
        let (context, data, operands) = (self.context, self.data, &self.data.operands[..]);
        match data.op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => self.call(&context[call]),
            Op::Phi | Op::Select if data.ty == Type::Token => {
                Err(Violation::Broken("a token cannot be chosen by a phi or a select"))
            }
            Op::Phi => operands.iter().try_for_each(|&it| self.is(it, data.ty)).map(|()| data.ty),
            Op::Select => {
                let ty = self.of(operands[1]);
                if self.of(operands[0]) != context.shaped_like(ty, Type::BOOL) {
                    self.is(operands[0], Type::BOOL)?;
                }
                self.is(operands[2], ty).map(|()| ty)
            }
            Op::Freeze => Ok(self.of(operands[0])),
            Op::FNeg => self.lanes(operands[0], FLOAT),
            Op::Binary(op) => self.pair(if op.is_float() { FLOAT } else { INTEGER }),
            Op::ICmp(_) => Ok(context.shaped_like(self.pair(COMPARABLE)?, Type::BOOL)),
            Op::FCmp(_) => Ok(context.shaped_like(self.pair(FLOAT)?, Type::BOOL)),
            Op::Cast(cast) => match (self.of(operands[0]), data.ty) {
                (from, to) if can_cast(context, cast, from, to) => Ok(to),
                (from, to) => Err(Violation::BadCast { cast, from, to }),
            },
            Op::ExtractValue(indices) => self.member(indices),
            Op::InsertValue(indices) => {
                self.is(operands[1], self.member(indices)?).map(|()| self.of(operands[0]))
            }
            Op::ExtractElement => {
                self.scalar(operands[1], INTEGER)?;
                Ok(context.scalar_type(self.vector(operands[0])?))
            }
            Op::InsertElement => {
                let ty = self.vector(operands[0])?;
                self.scalar(operands[2], INTEGER)?;
                self.is(operands[1], context.scalar_type(ty)).map(|()| ty)
            }
            Op::ShuffleVector => {
                let (ty, mask) = (self.vector(operands[0])?, self.vector(operands[2])?);
                self.is(operands[1], ty)?;
                self.is(operands[2], context.shaped_like(mask, Type::Int(32)))?;
                require(operands[2].is_const(), "the mask of a shuffle must be a constant")?;
                Ok(context.shaped_like(mask, context.scalar_type(ty)))
            }
            Op::Alloca { .. } => {
                operands.iter().try_for_each(|&count| self.scalar(count, INTEGER).map(drop))?;
                Ok(if data.ty.is_ptr() { data.ty } else { Type::PTR })
            }
            Op::Load(_) | Op::VaArg => self.scalar(operands[0], POINTER).map(|_| data.ty),
            Op::Store(_) => self.scalar(operands[1], POINTER).map(|_| Type::Void),
            Op::GetElementPtr { source } => self.element_pointer(source),
            Op::CmpXchg { .. } => {
                self.scalar(operands[0], POINTER)?;
                self.is(operands[2], self.scalar(operands[1], COMPARABLE)?).map(|()| data.ty)
            }
            Op::AtomicRmw { .. } => self.scalar(operands[0], POINTER).map(|_| self.of(operands[1])),
            Op::LandingPad { cleanup } => {
                let rule = "a `landingpad` needs a clause or `cleanup`";
                require(cleanup || !operands.is_empty(), rule).map(|()| data.ty)
            }
            Op::CatchSwitch { .. } | Op::CatchPad | Op::CleanupPad => {
                self.is(operands[0], Type::Token).map(|()| Type::Token)
            }
            _ => self.control().map(|()| Type::Void),
        }
    }

    fn control(&self) -> Checked {
        let operands = &self.data.operands[..];
        match (self.data.op, operands) {
            (Op::Ret, []) => require(
                self.func().result_type() == Type::Void,
                "this function must return a value, not `void`",
            ),
            (Op::Ret, &[result]) => self.is(result, self.func().result_type()),
            (Op::Branch, &[condition]) => self.is(condition, Type::BOOL),
            (Op::Switch, &[tested, ref cases @ ..]) => {
                let ty = self.scalar(tested, INTEGER)?;
                cases.iter().try_for_each(|&case| {
                    self.is(case, ty)?;
                    require(
                        self.context.as_int(case).is_some(),
                        "each case must be a plain integer",
                    )
                })
            }
            (Op::IndirectBr, &[address]) => self.scalar(address, POINTER).map(drop),
            (op @ (Op::CatchRet | Op::CleanupRet), &[pad]) => {
                let wanted = if op == Op::CatchRet { Op::CatchPad } else { Op::CleanupPad };
                let is_pad = self.func().definition(pad).is_some_and(|pad| pad.op == wanted);
                require(is_pad, "this must return from a pad of its own kind")
            }
            _ => Ok(()),
        }
    }

    fn member(&self, indices: Indices) -> Result<Type, Violation> {
        let step = |ty, &index: &u32| match self.context.compound(ty)? {
            CompoundType::Vector { .. } => None,
            CompoundType::Array { len, .. } if u64::from(index) >= *len => None,
            _ => self.context.member_type(ty, index.into()),
        };
        let member = self.context[indices].iter().try_fold(self.of(self.data.operands[0]), step);
        member.ok_or(Violation::Broken("the indices must pick a member of a struct or an array"))
    }

    fn element_pointer(&self, source: Type) -> Result<Type, Violation> {
        let context = self.context;
        let mut result = self.lanes(self.data.operands[0], POINTER)?;
        // `None` once the path enters a struct whose definition was left behind.
        let mut inside = Some(source);
        for (position, &index) in self.data.operands[1..].iter().enumerate() {
            let index_type = self.lanes(index, INTEGER)?;
            if !context.is_vector(result) {
                result = context.shaped_like(index_type, result);
            }
            let Some(ty) = inside.filter(|_| position > 0) else { continue };
            inside = match (context.compound(ty), context.struct_body(ty)) {
                (_, Some(body)) => {
                    let field = field_number(context, index).and_then(|at| body.fields.get(at));
                    let rule = "an index into a struct must be an i32 constant that picks a field";
                    Some(*field.ok_or(Violation::Broken(rule))?)
                }
                (Some(CompoundType::Named(_)), None) => None,
                _ => {
                    Some((context.member_type(ty, 0)).ok_or(Violation::Broken(
                        "there are more indices than the type has levels",
                    ))?)
                }
            };
        }
        Ok(result)
    }

    fn call(&self, call: &Call) -> Result<Type, Violation> {
        let Some(CompoundType::Function { result, params, variadic }) =
            self.context.compound(call.signature.ty)
        else {
            return Err(Violation::Broken("a call needs a function type"));
        };
        let operands = &self.data.operands;
        let count = call.signature.param_attrs.len();
        let bundled: usize = call.bundles.iter().map(|&(_, count)| count as usize).sum();
        require(
            operands.len() == count + bundled + 1
                && (count == params.len() || (*variadic && count > params.len())),
            "the number of arguments does not match the function's type",
        )?;
        for (&argument, &ty) in operands.iter().zip(params) {
            // Any value can be passed as metadata.
            if ty != Type::Metadata {
                self.is(argument, ty)?;
            }
        }
        self.scalar(operands[count + bundled], POINTER).map(|_| *result)
    }
}

fn field_number(context: &Context, index: Value) -> Option<usize> {
    let lane = match *context.const_kind(index)? {
        ConstKind::Zero => return Some(0),
        ConstKind::Splat(lane) => lane.into(),
        _ => index,
    };
    context.as_int(lane).filter(|int| int.bits() == 32)?.to_u64()?.try_into().ok()
}

fn can_cast(context: &Context, cast: CastOp, from: Type, to: Type) -> bool {
    use CastOp::*;
    use Type::{Float, Int, Ptr};
    // The number of lanes, and whether it scales.
    let shape = |ty| match context.compound(ty) {
        Some(&CompoundType::Vector { len, scalable, .. }) => Some((u64::from(len), scalable)),
        _ => None,
    };
    let lanes = |ty| shape(ty).unwrap_or((1, false));
    let size = |ty| Some((context.bit_size(context.scalar_type(ty))? * lanes(ty).0, lanes(ty).1));
    let is_opaque = |ty| matches!(context.compound(ty), Some(CompoundType::Other(_)));
    match (cast, context.scalar_type(from), context.scalar_type(to)) {
        (BitCast, Ptr(a), Ptr(b)) => a == b && lanes(from) == lanes(to),
        (BitCast, Ptr(_), _) | (BitCast, _, Ptr(_)) => false,
        (BitCast, ..) if is_opaque(from) || is_opaque(to) => true,
        (BitCast, ..) => size(from).is_some() && size(from) == size(to),
        _ if shape(from) != shape(to) => false,
        (Trunc, Int(a), Int(b)) => a > b,
        (ZExt | SExt, Int(a), Int(b)) => a < b,
        (FpTrunc, Float(a), Float(b)) => a.bits() > b.bits(),
        (FpExt, Float(a), Float(b)) => a.bits() < b.bits(),
        (FpToUi | FpToSi, Float(_), Int(_)) | (UiToFp | SiToFp, Int(_), Float(_)) => true,
        (PtrToInt | PtrToAddr, Ptr(_), Int(_)) | (IntToPtr, Int(_), Ptr(_)) => true,
        (AddrSpaceCast, Ptr(a), Ptr(b)) => a != b,
        _ => false,
    }
}
