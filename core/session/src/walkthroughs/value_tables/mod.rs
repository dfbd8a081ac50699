//! The two passes that find repeated work with a hash table: local value numbering, whose table
//! lasts for one block, and early-cse, whose table follows the dominator tree.
//!
//! Each shows the events that its pass recorded, with the pass's own steps in their places.

pub mod local;
mod local_drawing;
pub mod scoped;
mod scoped_drawing;

use phiscope_explain::{Mention, Sentence, say};
use phiscope_ir::{BinaryOp, Function, Inst, IntPredicate, Op};

/// A longer table shows only its newest rows.
const MAX_ROWS: usize = 40;

/// What `inst` does to `operands`, as a table shows it. Those of a call are its arguments.
fn operation(func: &Function, inst: Inst, operands: Vec<Mention>) -> Sentence {
    let data = &func[inst];
    let list = Mention::series(operands.iter().cloned(), ", ");
    match (data.op, &operands[..]) {
        (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), [left, right]) => {
            let (left, right) = (left.clone(), right.clone());
            say!("{left} {sign} {right}", left, sign = sign(data.op), right)
        }
        (Op::Call(_), []) => say!("{callee}()", callee = data.operands.last().copied()),
        (Op::Call(_), _) => say!("{callee}({list})", callee = data.operands.last().copied(), list),
        (Op::Load(_) | Op::Store(_), _) => say!("memory at {list}", list),
        (Op::GetElementPtr { .. }, [base, indices @ ..]) => {
            let indices = Mention::series(indices.iter().cloned(), "][");
            say!("&{base}[{indices}]", base = base.clone(), indices)
        }
        (Op::Cast(cast), _) => {
            say!("{cast} {list} to {ty}", cast = Mention::code(cast.keyword()), list, ty = data.ty)
        }
        (op, _) => say!("{keyword} {list}", keyword = Mention::code(op.keyword()), list),
    }
}

/// An operator that has no sign of its own in C goes by LLVM's word.
fn sign(op: Op) -> &'static str {
    use BinaryOp::*;
    match op {
        Op::Binary(Add | FAdd) => "+",
        Op::Binary(Sub | FSub) => "-",
        Op::Binary(Mul | FMul) => "*",
        Op::Binary(SDiv | FDiv) => "/",
        Op::Binary(SRem) => "%",
        Op::Binary(And) => "&",
        Op::Binary(Or) => "|",
        Op::Binary(Xor) => "^",
        Op::Binary(Shl) => "<<",
        Op::Binary(AShr) => ">>",
        Op::ICmp(IntPredicate::Eq) => "==",
        Op::ICmp(IntPredicate::Ne) => "!=",
        Op::ICmp(IntPredicate::Slt) => "<",
        Op::ICmp(IntPredicate::Sle) => "<=",
        Op::ICmp(IntPredicate::Sgt) => ">",
        Op::ICmp(IntPredicate::Sge) => ">=",
        Op::ICmp(predicate) => predicate.keyword(),
        Op::FCmp(predicate) => predicate.keyword(),
        other => other.keyword(),
    }
}
