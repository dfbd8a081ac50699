//! ```text
//! Lattice         ⊤             no value has arrived yet
//!            < 0  = 0  > 0
//!                 ⊥             any sign
//! Direction  forward
//! Boundary   every variable is ⊥
//! Meet       s ∧ s = s, and two different signs give ⊥
//! Transfer   the rule of signs
//! ```
//!
//! The rule of signs fails when a result wraps around: the largest number plus 1 is negative. So
//! it is used only where the intervals show that this cannot happen, or C says that it must not.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::rc::Rc;

use phiscope_ir::{BinaryOp, CastOp, Function, Inst, Op, Value};
use rustc_hash::FxHashSet;

use super::intervals::operations_that_may_wrap;
use crate::values::{Environments, Lattice};
use crate::{Analysis, Framework, Procedure, Variable};

pub static ANALYSIS: Analysis = Analysis {
    id: "signs",
    title: "Signs",
    definition: "This analysis looks for the variables that are always positive at a point, or \
                 always zero, or always negative.",
    caution: super::constants::ANALYSIS.caution,
    note: super::intervals::ANALYSIS.note,
    framework: Framework::Values(|procedure| {
        let signs = Signs { may_wrap: operations_that_may_wrap(&procedure) };
        Rc::new(Environments::new(signs, procedure))
    }),
};

/// How a number compares with zero.
type Sign = Ordering;

struct Signs {
    may_wrap: FxHashSet<Inst>,
}

impl Lattice for Signs {
    type Element = Sign;

    fn meet(&self, first: Sign, second: Sign) -> Option<Sign> {
        (first == second).then_some(first)
    }

    fn of_constant(&self, func: &Function, constant: Value) -> Option<Sign> {
        let int = func.context.as_int(constant).filter(|int| int.bits() > 1)?;
        Some(int.to_i64()?.cmp(&0))
    }

    fn evaluate(&self, func: &Function, inst: Inst, operands: &[Option<Sign>]) -> Option<Sign> {
        use BinaryOp::*;
        match (func[inst].op, operands) {
            (Op::Binary(Mul | And), [Some(Equal), _] | [_, Some(Equal)]) => Some(Equal),
            (Op::Binary(SDiv | UDiv | SRem | URem | Shl | LShr | AShr), [Some(Equal), _]) => {
                Some(Equal)
            }
            (Op::Binary(Add | Sub | Or | Xor | Shl | LShr | AShr), &[sign, Some(Equal)]) => sign,
            (Op::Binary(Add | Or | Xor), &[Some(Equal), sign]) => sign,
            (Op::Binary(_), _) if self.may_wrap.contains(&inst) => None,
            (Op::Binary(Add), &[Some(left), Some(right)]) => self.meet(left, right),
            (Op::Binary(Sub), &[Some(Equal), Some(right)]) => Some(right.reverse()),
            (Op::Binary(Sub), &[Some(left), Some(right)]) => self.meet(left, right.reverse()),
            (Op::Binary(Mul), &[Some(left), Some(right)]) => {
                Some(if left == right { Greater } else { Less })
            }
            (Op::Binary(Shl), &[sign, _]) | (Op::Cast(CastOp::SExt), &[sign]) => sign,
            (Op::Cast(CastOp::ZExt), &[sign]) => sign.map(without_sign_bit),
            (Op::Cast(CastOp::Trunc), [Some(Equal)]) if func[inst].ty.int_bits() > Some(1) => {
                Some(Equal)
            }
            _ => None,
        }
    }

    fn spell(&self, procedure: &Procedure, variable: Variable, sign: Sign) -> Option<String> {
        let sign = if procedure.is_unsigned(variable) { without_sign_bit(sign) } else { sign };
        Some(["< 0", "= 0", "> 0"][(sign as isize + 1) as usize].into())
    }

    fn relation(&self) -> &'static str {
        " "
    }

    fn landmarks(&self) -> Vec<Sign> {
        vec![Less, Equal, Greater]
    }
}

/// The sign of the same bits, read as an unsigned number.
fn without_sign_bit(sign: Sign) -> Sign {
    if sign == Equal { Equal } else { Greater }
}
