//! Vectors. One lies in memory as an array does, and is computed as an LLVM vector.

use super::branches::predicate;
use super::function::Lowerer;
use super::graph::Operand;
use super::places::Place;
use super::spelling::{register, whole_register};
use crate::tree::{Expr, ExprKind};
use crate::types::Kind;

impl Lowerer<'_, '_> {
    /// Computes a vector into a new stack slot.
    pub fn vector_in_memory(&mut self, expr: &Expr) -> Operand {
        let value = self.lanes(expr);
        let slot = self.temporary("vector", &expr.ty);
        self.store_whole(&Place::at(slot.clone(), &expr.ty), &value);
        slot
    }

    /// The value of a vector, or of an integer that is cast to or from one.
    pub fn lanes(&mut self, expr: &Expr) -> Operand {
        let ty = whole_register(&expr.ty);
        match (&expr.kind, &expr.ty.kind) {
            (ExprKind::Reinterpret(inner), _) => {
                match (self.lanes(inner), whole_register(&inner.ty)) {
                    (value, from) if from == ty => value,
                    (value, from) => {
                        self.graph.value("conv", format_args!("bitcast {from} {value} to {ty}"))
                    }
                }
            }
            (ExprKind::Splat(number), &Kind::Vector(_, count)) => self.splat(number, count),
            (ExprKind::Negate(inner), Kind::Vector(lane, _)) => {
                let value = self.lanes(inner);
                match lane.float() {
                    Some(_) => self.graph.value("neg", format_args!("fneg {ty} {value}")),
                    None => {
                        self.graph.value("neg", format_args!("sub {ty} zeroinitializer, {value}"))
                    }
                }
            }
            (ExprKind::Binary(op, left, right), Kind::Vector(..)) => {
                let (a, b) = (self.lanes(left), self.lanes(right));
                self.binary(*op, &expr.ty, &a, &b)
            }
            (ExprKind::Compare(comparison, left, right), Kind::Vector(_, count)) => {
                let (a, b, compared) =
                    (self.lanes(left), self.lanes(right), whole_register(&left.ty));
                let test = predicate(*comparison, left.ty.lane().unwrap_or(&left.ty), true);
                let truths = self.graph.value("cmp", format_args!("{test} {compared} {a}, {b}"));
                self.graph.value("mask", format_args!("sext <{count} x i1> {truths} to {ty}"))
            }
            (_, Kind::Vector(..)) => {
                let place = self.place_of_value(expr);
                self.load_whole(&place)
            }
            _ => self.value(expr),
        }
    }

    fn splat(&mut self, number: &Expr, count: u64) -> Operand {
        let (value, lane) = (self.value(number), register(&number.ty));
        if number.is_number() {
            return format!("splat ({lane} {value})");
        }
        let ty = format!("<{count} x {lane}>");
        let first = self
            .graph
            .value("first", format_args!("insertelement {ty} poison, {lane} {value}, i64 0"));
        let mask = format!("<{count} x i32> zeroinitializer");
        self.graph.value("splat", format_args!("shufflevector {ty} {first}, {ty} poison, {mask}"))
    }
}
