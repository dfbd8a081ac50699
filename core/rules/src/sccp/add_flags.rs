//! An instruction gets the flags that the ranges of its operands prove. Later passes can use a flag
//! without finding the ranges again.
//!
//! ```text
//! %digit = and i32 %code, 15            %digit = and i32 %code, 15
//! %char = add i32 %digit, 48      →     %char = add nuw nsw i32 %digit, 48
//! ```

use phiscope_analysis::values::Range;
use phiscope_ir::{BinaryOp, CastOp, Editor, Flags, Function, Inst, Op, Value};

use super::bounds::{Bounds, facts};
use super::lattice::range_bits;
use super::ranges::{fits, is_non_negative, never_wraps};
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "add-flags",
    title: "Add the flags that ranges prove",
    concept: "range analysis",
    llvm: "refineInstruction",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

struct Proved {
    inst: Inst,
    flags: Flags,
    operands: Vec<(Value, Range)>,
}

fn find(search: &mut Search, inst: Inst) -> Option<Proved> {
    use BinaryOp::*;
    let (func, data) = (search.func, &search.func[inst]);
    let (possible, first_number) = match data.op {
        Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => (Flags::NUW | Flags::NSW, 0),
        Op::Cast(CastOp::ZExt | CastOp::UiToFp) => (Flags::NNEG, 0),
        Op::GetElementPtr { .. } if data.flags.contains(Flags::NUSW) => (Flags::NUW, 1),
        _ => return None,
    };
    let missing = Some(possible - data.flags).filter(|missing| !missing.is_empty())?;
    let operands =
        search.remembered::<Bounds>().of_operands(func, inst, first_number..data.operands.len())?;
    let holds = |flag: &Flags| {
        let signed = *flag == Flags::NSW;
        match data.op {
            Op::Binary(op) => never_wraps(op, signed, &operands[0].1, &operands[1].1),
            Op::Cast(CastOp::Trunc) => {
                range_bits(func, data.ty).is_some_and(|bits| fits(&operands[0].1, bits, signed))
            }
            _ => operands.iter().all(|(_, range)| is_non_negative(range)),
        }
    };
    let flags: Flags = missing.iter().filter(holds).collect();
    (!flags.is_empty()).then_some(Proved { inst, flags, operands })
}

impl Rewrite for Proved {
    fn explain(&self, func: &Function) -> Explanation {
        let (flags, meaning) = match self.flags {
            Flags::NNEG => ("`nneg`", "its operand is never negative"),
            _ if matches!(func[self.inst].op, Op::GetElementPtr { .. }) => {
                ("`nuw`", "the offset is never negative")
            }
            Flags::NUW => ("`nuw`", "it never overflows as an unsigned number"),
            Flags::NSW => ("`nsw`", "it never overflows as a signed number"),
            _ => ("`nuw` and `nsw`", "it never overflows, as an unsigned or as a signed number"),
        };
        Explanation::new(say!(
            "Add {flags} to {inst}, because {facts}. This tells later passes that {meaning}.",
            flags,
            inst = self.inst,
            facts = facts(func, &self.operands),
            meaning
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        edit.amend(self.inst, |data| data.flags |= self.flags);
    }
}
