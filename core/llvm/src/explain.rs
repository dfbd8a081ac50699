//! The verifier's errors as sentences, in the function's own names.

use phiscope_ir::{Block, Function, Op, Type, Value, VerifyError, Violation};

use crate::error::quote;
use crate::{print_type, print_value, spell_name};

pub fn explain(func: &Function, error: &VerifyError) -> String {
    let value = |value: Value| quote(&print_value(func, value));
    let block = |block: Block| format!("`%{}`", spell_name(&func.context, func.block_name(block)));
    let ty = |ty: Type| print_type(&func.context, ty);
    let here = block(error.block);
    match error.violation {
        Violation::PhiEntries { pred, entries: 0, .. } => {
            format!("this phi has no entry for {}, which is a predecessor of {here}", block(pred))
        }
        Violation::PhiEntries { pred, edges: 0, .. } => {
            format!("this phi has an entry for {}, which does not branch to {here}", block(pred))
        }
        Violation::PhiEntries { pred, entries, edges } => format!(
            "a phi needs one entry for each edge, so expected {edges} for {}, found {entries}",
            block(pred)
        ),
        Violation::PhiDisagrees { pred } => {
            format!("this phi takes two different values from {}", block(pred))
        }
        Violation::NotDominated { operand } => {
            let user = error.inst.expect("a use is in an instruction");
            let used = func[user].operands[operand];
            let definition = used.as_inst().expect("only instructions can fail to dominate");
            let (name, home) = (value(used), func.block_of(definition));
            let why = if func[user].op == Op::Phi {
                let pred = block(func[user].blocks[operand]);
                format!("control can arrive from {pred} without having computed it")
            } else if definition == user {
                "only a phi can use its own result".to_owned()
            } else if home == error.block {
                "it is defined further down the block".to_owned()
            } else {
                format!("some path reaches {here} without computing it; join the paths with a phi")
            };
            format!("the definition of {name} in {} does not dominate this use: {why}", block(home))
        }
        Violation::WrongType { operand, expected } => {
            let actual = ty(func.type_of(operand));
            format!("{} has type {actual}, but expected {} here", value(operand), ty(expected))
        }
        Violation::WrongKind { operand, expected } => {
            let actual = ty(func.type_of(operand));
            format!("{} has type {actual}, but expected {expected} here", value(operand))
        }
        Violation::BadCast { cast, from, to } => {
            format!("`{}` cannot turn {} into {}", cast.keyword(), ty(from), ty(to))
        }
        Violation::DuplicateCase(case) => format!("this switch has two cases for {}", value(case)),
        Violation::DuplicateName(name) => {
            format!("`%{}` is defined twice", spell_name(&func.context, name))
        }
        Violation::RemovedOperand(removed) => {
            format!("{} is used, but was removed", value(removed.into()))
        }
        Violation::RemovedBlock(removed) => format!("{} is named, but was removed", block(removed)),
        Violation::Broken(rule) => rule.to_owned(),
    }
}
