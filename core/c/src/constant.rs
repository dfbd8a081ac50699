//! What can be computed before the program runs: numbers, and addresses of globals.

use phiscope_ir::BinaryOp;

use crate::tree::{Expr, ExprKind, Piece};
use crate::types::{Int, Kind, Type};

/// An address that the linker can work out.
#[derive(Clone, Copy)]
pub struct Address {
    /// `None` for an address that was made from a number.
    pub global: Option<usize>,
    pub offset: i64,
}

impl Piece {
    /// Whether it can be set before the program starts.
    pub fn is_constant(&self) -> bool {
        self.value.is_number() || (self.bits.is_none() && self.value.is_constant())
    }
}

impl Expr {
    pub fn as_int(&self) -> Option<i128> {
        if let ExprKind::Int(value) = self.kind { Some(value) } else { None }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, ExprKind::Int(_) | ExprKind::Float(_))
    }

    /// Whether a constant counts as true.
    pub fn truth(&self) -> Option<bool> {
        match self.kind {
            ExprKind::Int(value) => Some(value != 0),
            ExprKind::Float(bits) => {
                Some(!self.ty.float()?.compare(bits, 0).is_some_and(|order| order.is_eq()))
            }
            _ => self.address()?.global.filter(|_| self.ty.pointee().is_some()).map(|_| true),
        }
    }

    /// Whether it can initialise an object before the program starts.
    pub fn is_constant(&self) -> bool {
        self.is_number() || self.label().is_some() || self.address().is_some()
    }

    /// The function and the label, if this is a label's address.
    pub fn label(&self) -> Option<(usize, &str)> {
        match &self.kind {
            ExprKind::LabelAddress(function, label) => Some((*function, label)),
            ExprKind::Convert(inner) if self.ty.pointee().is_some() => inner.label(),
            _ => None,
        }
    }

    /// The value of a constant pointer, or of an integer that is wide enough to hold one.
    pub fn address(&self) -> Option<Address> {
        if self.ty.size() != Some(8) || !self.ty.is_scalar() || self.ty.float().is_some() {
            return None;
        }
        let moved = |from: &Expr, by: i128| {
            let address = from.address()?;
            Some(Address { offset: address.offset.wrapping_add(by as i64), ..address })
        };
        match &self.kind {
            ExprKind::Int(value) => Some(Address { global: None, offset: *value as i64 }),
            ExprKind::Address(place) => place.location(),
            ExprKind::Convert(inner) => inner.address(),
            ExprKind::Offset(pointer, index) => {
                let stride = pointer.ty.pointee()?.size().unwrap_or(1);
                moved(pointer, index.as_int()?.wrapping_mul(stride.into()))
            }
            ExprKind::Binary(BinaryOp::Add, left, right) => moved(left, right.as_int()?),
            ExprKind::Binary(BinaryOp::Sub, left, right) => moved(left, -right.as_int()?),
            _ => None,
        }
    }

    /// The address of a place, if it is constant.
    pub fn location(&self) -> Option<Address> {
        match &self.kind {
            ExprKind::Global(global) => Some(Address { global: Some(*global), offset: 0 }),
            ExprKind::Deref(pointer) => pointer.address(),
            ExprKind::Member(base, field) => {
                let address = base.location()?;
                Some(Address {
                    offset: address.offset.wrapping_add(field.offset as i64),
                    ..address
                })
            }
            _ => None,
        }
    }

    /// This node as a number, if its operands are numbers and the result is defined.
    pub fn folded(self) -> Expr {
        match self.fold() {
            Some(kind) => Expr { kind, ..self },
            None => self,
        }
    }

    fn fold(&self) -> Option<ExprKind> {
        use ExprKind::{Float, Int};
        Some(match &self.kind {
            ExprKind::Convert(inner) => return convert(inner, &self.ty),
            ExprKind::Not(inner) => Int((!inner.truth()?).into()),
            ExprKind::Negate(inner) => match inner.kind {
                Float(bits) => Float(self.ty.float()?.negate(bits)),
                _ => Int(self.ty.int()?.wrap(inner.as_int()?.wrapping_neg())),
            },
            ExprKind::Binary(op, left, right) => match (&left.kind, &right.kind) {
                (&Float(a), &Float(b)) => Float(self.ty.float()?.apply(*op, a, b)),
                (&Int(a), &Int(b)) => Int(apply(*op, a, b, self.ty.int()?)?),
                _ => return None,
            },
            ExprKind::Compare(comparison, left, right) => {
                let order = match (&left.kind, &right.kind) {
                    (&Float(a), &Float(b)) => left.ty.float()?.compare(a, b),
                    (Int(a), Int(b)) if left.ty.is_signed() => Some(a.cmp(b)),
                    (&Int(a), &Int(b)) => Some((a as u128).cmp(&(b as u128))),
                    _ => return None,
                };
                Int(comparison.accepts(order).into())
            }
            ExprKind::Logical { is_and, left, right } => match left.truth()? {
                decided if decided != *is_and => Int(decided.into()),
                _ => Int(right.truth()?.into()),
            },
            // This is how programs spell `offsetof`.
            ExprKind::Address(_) | ExprKind::Offset(..) => match self.address()? {
                Address { global: None, offset } => Int((offset as u64).into()),
                _ => return None,
            },
            _ => return None,
        })
    }
}

fn convert(from: &Expr, to: &Type) -> Option<ExprKind> {
    Some(match (&from.kind, &to.kind) {
        _ if to.is_bool() => ExprKind::Int(from.truth()?.into()),
        (&ExprKind::Int(value), Kind::Int(int)) => ExprKind::Int(int.wrap(value)),
        (&ExprKind::Int(value), Kind::Pointer(_)) => ExprKind::Int((value as u64).into()),
        (&ExprKind::Int(value), Kind::Float(float)) => {
            ExprKind::Float(float.nearest(value, from.ty.is_signed()))
        }
        (&ExprKind::Float(bits), Kind::Int(int)) => {
            ExprKind::Int(from.ty.float()?.truncate(bits, int.bits(), int.is_signed))
        }
        (&ExprKind::Float(bits), Kind::Float(float)) => {
            ExprKind::Float(from.ty.float()?.convert(bits, *float))
        }
        _ => return None,
    })
}

fn apply(op: BinaryOp, left: i128, right: i128, int: Int) -> Option<i128> {
    let count = || u32::try_from(right).ok().filter(|&count| count < int.bits());
    Some(int.wrap(match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Sub => left.wrapping_sub(right),
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::SDiv => left.checked_div(right)?,
        BinaryOp::SRem => left.checked_rem(right)?,
        BinaryOp::UDiv => (left as u128).checked_div(right as u128)? as i128,
        BinaryOp::URem => (left as u128).checked_rem(right as u128)? as i128,
        BinaryOp::Shl => left << count()?,
        BinaryOp::AShr => left >> count()?,
        BinaryOp::LShr => (left as u128 >> count()?) as i128,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        _ => return None,
    }))
}
