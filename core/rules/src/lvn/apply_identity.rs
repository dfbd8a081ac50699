//! An operation is dropped if the numbers of its operands show that it does nothing.
//!
//! ```text
//! y = x               y = x
//! z = x - y     →     z = 0
//! ```
//!
//! These are the few identities that textbooks build into value numbering. They are for integers
//! only: with floats, `x - x` is not 0 if `x` is infinite.

use phiscope_ir::BinaryOp::{self, *};
use phiscope_ir::{Editor, Function, Inst, InstData, Op, Value};

use super::variables::replace;
use super::{Finding, Numbering};
use crate::rule::found;
use crate::{Explanation, Finder, Mention, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "lvn-apply-identity",
    title: "Apply an identity",
    concept: "algebraic simplification",
    llvm: "simplifyBinOp",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

/// The right operand that an identity needs.
#[derive(Clone, Copy, PartialEq)]
enum Right {
    Zero,
    One,
    SameAsLeft,
}

/// Each operator, its right operand, whether the result is 0 or else the left one, and the law.
const IDENTITIES: &[(BinaryOp, Right, bool, &str)] = &[
    (Add, Right::Zero, false, "x + 0 = x"),
    (Sub, Right::Zero, false, "x − 0 = x"),
    (Sub, Right::SameAsLeft, true, "x − x = 0"),
    (Mul, Right::One, false, "x * 1 = x"),
    (Mul, Right::Zero, true, "x * 0 = 0"),
    (SDiv, Right::One, false, "x / 1 = x"),
    (UDiv, Right::One, false, "x / 1 = x"),
    (And, Right::SameAsLeft, false, "x & x = x"),
    (And, Right::Zero, true, "x & 0 = 0"),
    (Or, Right::SameAsLeft, false, "x | x = x"),
    (Or, Right::Zero, false, "x | 0 = x"),
    (Xor, Right::SameAsLeft, true, "x ^ x = 0"),
    (Xor, Right::Zero, false, "x ^ 0 = x"),
    (Shl, Right::Zero, false, "x << 0 = x"),
    (AShr, Right::Zero, false, "x >> 0 = x"),
    (LShr, Right::Zero, false, "x >> 0 = x"),
];

#[derive(Clone, Copy, Debug)]
pub enum Outcome {
    Zero,
    Operand(usize),
}

impl Outcome {
    pub(super) fn value(self, func: &Function, inst: Inst) -> Value {
        match self {
            Outcome::Zero => func.context.zero(func[inst].ty),
            Outcome::Operand(index) => func[inst].operands[index],
        }
    }
}

/// The law that fits `data`, in which operands with one number are the same value.
pub(super) fn identity(func: &Function, data: &InstData) -> Option<(&'static str, Outcome)> {
    let Op::Binary(op) = data.op else { return None };
    let fits = |left: usize, wanted: Right| {
        let right = data.operands[1 - left];
        match wanted {
            Right::Zero => func.context.is_zero(right),
            Right::One => func.context.as_int(right).is_some_and(|int| int.is_one()),
            Right::SameAsLeft => right == data.operands[left],
        }
    };
    IDENTITIES.iter().filter(|row| row.0 == op).find_map(|&(_, right, is_zero, law)| {
        let left = (0..=usize::from(op.is_commutative())).find(|&left| fits(left, right))?;
        Some((law, if is_zero { Outcome::Zero } else { Outcome::Operand(left) }))
    })
}

struct Identity {
    inst: Inst,
    law: &'static str,
    value: Value,
}

fn find(search: &mut Search, inst: Inst) -> Option<Identity> {
    let numbering = search.remembered::<Numbering>();
    let &Finding::Identity { law, outcome } = numbering.finding(inst)? else { return None };
    Some(Identity { inst, law, value: outcome.value(search.func, inst) })
}

impl Rewrite for Identity {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Replace {inst} with {value}, because the value numbers of its operands fit the law \
             {law}.",
            inst = self.inst,
            value = self.value,
            law = Mention::code(self.law)
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        replace(edit, self.inst, self.value);
    }
}
