//! Writes the instructions of an expression.
//!
//! Where a function takes a `target`, that is the variable which the result is assigned to. The
//! last instruction is named after it, and the others get numbers.

use phiscope_ir::Span;

use super::function::{Home, Writer};
use crate::syntax::{Expr, ExprKind, Operator};
use crate::types::Type;

impl Type {
    pub(super) fn zero(self) -> &'static str {
        if self == Type::Address { "null" } else { "0" }
    }
}

impl<'a> Writer<'_, '_, 'a> {
    fn define(&mut self, target: Option<&str>, span: Span, operation: String) -> String {
        let name = match target {
            Some(variable) => self.names.derived(variable, "new"),
            None => self.names.temporary(),
        };
        self.emit(span, format!("{name} = {operation}"));
        name
    }

    /// Calls one of the functions that stand for what the program cannot know.
    pub fn ask(
        &mut self,
        result: &str,
        function: &str,
        target: Option<&str>,
        span: Span,
    ) -> String {
        let callee = self.module.declare(result, function, "");
        self.define(target, span, format!("call {callee}()"))
    }

    pub fn typed_value(&mut self, expr: &Expr<'a>, target: Option<&str>) -> String {
        format!("{} {}", self.module.types.of(expr), self.value(expr, target))
    }

    /// As [`Self::typed_value`], but `x = 0` and `x = y` get an instruction too: a copy, which LLVM
    /// writes as a `bitcast` to the same type. So mem2reg only renames them, as a textbook does.
    pub fn assigned_value(&mut self, expr: &Expr<'a>, target: &str) -> String {
        let value = self.typed_value(expr, Some(target));
        let is_copy = match &expr.kind {
            ExprKind::Number(_) | ExprKind::Variable(_) => true,
            ExprKind::Address(place) => place.variable().is_some(),
            _ => false,
        };
        if !is_copy {
            return value;
        }
        let ty = self.module.types.of(expr);
        format!("{ty} {}", self.define(Some(target), expr.span, format!("bitcast {value} to {ty}")))
    }

    pub fn value(&mut self, expr: &Expr<'a>, target: Option<&str>) -> String {
        let types = self.module.types;
        let operation = match &expr.kind {
            ExprKind::Number(0) => return types.of(expr).zero().to_owned(),
            ExprKind::Number(number) => return number.to_string(),
            ExprKind::Variable(name) if let Home::Array(array) = self.home(name) => return array,
            ExprKind::Variable(_) => return self.load(expr, None),
            ExprKind::Cell(..) => {
                let name = target.map(|variable| self.names.derived(variable, "new"));
                return self.load(expr, name);
            }
            ExprKind::Address(place) => return self.address(place, target),
            ExprKind::Unknown if types.of(expr) == Type::Address => {
                format!("inttoptr i64 {} to ptr", self.ask("i64", "tac.value", None, expr.span))
            }
            ExprKind::Unknown => return self.ask("i64", "tac.value", target, expr.span),
            ExprKind::Negate(operand) => format!("sub i64 0, {}", self.value(operand, None)),
            ExprKind::Binary(Operator::Arithmetic(opcode), left, right) => match types.of(expr) {
                Type::Number => self.arithmetic(opcode, left, right),
                Type::Address => self.moved_address(*opcode == "sub", left, right),
            },
            ExprKind::Not(_) | ExprKind::Binary(..) => {
                format!("zext i1 {} to i64", self.condition(expr))
            }
            ExprKind::Call(name, arguments) => {
                let arguments: Vec<String> =
                    arguments.iter().map(|value| self.typed_value(value, None)).collect();
                let call =
                    format!("call {}({})", self.module.callee(name.text), arguments.join(", "));
                if types.result_of(name.text).is_none() {
                    self.emit(expr.span, call);
                    return String::new();
                }
                call
            }
        };
        self.define(target, expr.span, operation)
    }

    /// With no `name`, the load gets a number.
    pub fn load(&mut self, place: &Expr<'a>, name: Option<String>) -> String {
        let (ty, address) = (self.module.types.of(place), self.address(place, None));
        let name = name.unwrap_or_else(|| self.names.temporary());
        self.emit(place.span, format!("{name} = load {ty}, ptr {address}"));
        name
    }

    pub fn address(&mut self, place: &Expr<'a>, target: Option<&str>) -> String {
        match &place.kind {
            ExprKind::Variable(name) if let Home::Slot(slot, _) = self.home(name) => slot,
            ExprKind::Cell(base, None) => self.value(base, None),
            ExprKind::Cell(base, Some(index)) => {
                let cell = self.moved_address(false, base, index);
                self.define(target, place.span, cell)
            }
            _ => unreachable!("a place is a cell, or a variable that has a slot"),
        }
    }

    /// No flag such as `nsw` is set, because numbers wrap.
    fn arithmetic(&mut self, opcode: &str, left: &Expr<'a>, right: &Expr<'a>) -> String {
        let (first, mut second) = (self.value(left, None), self.value(right, None));
        // LLVM makes poison of a shift by 64 or more. Here the count wraps, as it does on x86.
        if matches!(opcode, "shl" | "ashr") {
            second = match right.kind {
                ExprKind::Number(count) => (count & 63).to_string(),
                _ => {
                    self.has_masked_shift = true;
                    self.define(None, right.span, format!("and i64 {second}, 63"))
                }
            };
        }
        format!("{opcode} i64 {first}, {second}")
    }

    /// One operand is an address, and the other a number of cells.
    fn moved_address(&mut self, is_backwards: bool, left: &Expr<'a>, right: &Expr<'a>) -> String {
        let (mut address, mut cells) = (self.value(left, None), self.value(right, None));
        if self.module.types.of(left) == Type::Number {
            std::mem::swap(&mut address, &mut cells);
        }
        if is_backwards {
            cells = match right.kind {
                ExprKind::Number(count) => count.wrapping_neg().to_string(),
                _ => self.define(None, right.span, format!("sub i64 0, {cells}")),
            };
        }
        format!("getelementptr i64, ptr {address}, i64 {cells}")
    }

    /// An `i1` that is true if `expr` is not zero.
    pub fn condition(&mut self, expr: &Expr<'a>) -> String {
        let types = self.module.types;
        let test = match &expr.kind {
            ExprKind::Unknown => return self.ask("i1", "tac.choice", None, expr.span),
            ExprKind::Binary(Operator::Comparison(predicate), left, right) => {
                let predicate = match (types.of(left), predicate.strip_prefix('s')) {
                    (Type::Address, Some(order)) => &format!("u{order}"),
                    _ => *predicate,
                };
                format!(
                    "icmp {predicate} {}, {}",
                    self.typed_value(left, None),
                    self.value(right, None)
                )
            }
            ExprKind::Binary(Operator::Logical(opcode), left, right) => {
                format!("{opcode} i1 {}, {}", self.condition(left), self.condition(right))
            }
            ExprKind::Not(operand) if is_truth_value(operand) => {
                format!("xor i1 {}, true", self.condition(operand))
            }
            ExprKind::Not(operand) => {
                format!("icmp eq {}, {}", self.typed_value(operand, None), types.of(operand).zero())
            }
            _ => format!("icmp ne {}, {}", self.typed_value(expr, None), types.of(expr).zero()),
        };
        self.define(None, expr.span, test)
    }
}

fn is_truth_value(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Not(_) | ExprKind::Binary(Operator::Comparison(_) | Operator::Logical(_), ..)
    )
}
