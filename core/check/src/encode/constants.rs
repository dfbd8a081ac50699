//! Constants.

use phiscope_ir::{Const, ConstKind, Int, Type};

use super::operations::{Operation, is_operation};
use super::pointers::Object;
use super::value::{Draws, Field, Lane, Origin, Val};
use super::{Encoded, Unknown, World};
use crate::solver::Term;

impl World<'_> {
    /// Recurses as deep as the constant nests, which the reader limits.
    pub(super) fn constant(&self, constant: Const) -> Encoded<Val> {
        let (t, data) = (&self.terms, &self.context[constant]);
        let fields = self.fields(data.ty)?;
        let number = |value: Int| Lane::defined(t.constant(value));
        let pointer = match data.kind {
            ConstKind::Global(name) => self.pointer_to(Object::Global(name), data.ty),
            ConstKind::Table { name, entries } => {
                self.pointer_to(Object::Table(name, entries), data.ty)
            }
            ConstKind::BlockAddress { function, block } => {
                self.pointer_to(Object::Label { function, block }, data.ty)
            }
            _ => None,
        };
        if let Some(pointer) = pointer {
            return Ok(pointer);
        }
        Ok(match &data.kind {
            ConstKind::Int(value) => Val::of([number(value.clone())]),
            &ConstKind::Float(bits) => Val::of([number(Int::new(fields[0].width, bits as i128))]),
            ConstKind::Zero => Val::of(fields.iter().map(|it| number(Int::zero(it.width)))),
            ConstKind::Undef => self.input(Origin::Undef, data.ty, false)?,
            ConstKind::Poison => self.poison(data.ty)?,
            ConstKind::Bytes(bytes) => {
                Val::of(bytes.iter().map(|&it| number(Int::new(8, it.into()))))
            }
            ConstKind::Aggregate(members) => self.aggregate(members.iter().copied())?,
            &ConstKind::Splat(member) => self.aggregate(fields.iter().map(|_| member))?,
            &ConstKind::Expr { op, flags, ref operands } if is_operation(op) => {
                let types: Vec<Type> = operands.iter().map(|&it| self.context[it].ty).collect();
                let operands =
                    operands.iter().map(|&it| self.constant(it)).collect::<Encoded<Vec<_>>>()?;
                let (ty, mut undefined) = (data.ty, Vec::new());
                let val = self.operate(
                    Operation { op, flags, ty, types: &types, operands: &operands },
                    &mut undefined,
                )?;
                if undefined.iter().all(|&it| it == Term::FALSE) {
                    val
                } else {
                    self.opaque(constant, &fields)
                }
            }
            _ => self.opaque(constant, &fields),
        })
    }

    fn aggregate(&self, members: impl Iterator<Item = Const>) -> Encoded<Val> {
        let (mut lanes, mut draws) = (Vec::new(), Draws::default());
        for member in members {
            lanes.extend(self.apart(&self.constant(member)?, &mut draws).lanes);
        }
        Ok(Val { lanes: lanes.into(), draws })
    }

    /// Some value, and the same one wherever `constant` is written.
    fn opaque(&self, constant: Const, fields: &[Field]) -> Val {
        let may_be_poison = matches!(self.context[constant].kind, ConstKind::Expr { .. });
        Val::of((0..).zip(fields).map(|(lane, field)| {
            let part = |is_poison, width| {
                self.unknown(Unknown::Constant { constant, lane, is_poison }, &[], width)
            };
            Lane {
                bits: part(false, field.width),
                poison: if may_be_poison { part(true, 1) } else { Term::FALSE },
            }
        }))
    }
}
