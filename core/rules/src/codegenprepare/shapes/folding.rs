//! What decides whether folding an instruction into an address saves a register.

use phiscope_ir::{BinaryOp, Block, Function, Inst, Op, Value};

use super::address::address_operand;

/// How many uses are looked at.
const MAX_USES: usize = 100;

/// Whether `block` has `value` at hand in any case.
pub fn is_live_in(func: &Function, value: Value, block: Block) -> bool {
    let is_slot = |inst: Inst| matches!(func[inst].op, Op::Alloca { .. });
    value.is_const()
        || func.defined_in(value, func.entry()).is_some_and(is_slot)
        || func.users(value).take(MAX_USES).any(|user| func.block_of(user) == block)
        || func.insts(block).take(MAX_USES).any(|inst| func[inst].operands.contains(&value))
}

/// The accesses whose addresses are computed from `inst`, with those addresses. `None` if it has
/// any other use.
pub fn memory_uses(func: &Function, inst: Inst) -> Option<Vec<(Inst, Value)>> {
    let (mut waiting, mut accesses, mut visited) = (vec![inst], Vec::new(), 0);
    while let Some(part) = waiting.pop() {
        for user in func.users(part) {
            visited += 1;
            let data = &func[user];
            let mut uses = data.operands.iter().enumerate().filter(|&(_, &used)| used == part);
            match data.op {
                _ if visited > MAX_USES => return None,
                Op::GetElementPtr { .. } | Op::Binary(BinaryOp::Add) => waiting.push(user),
                Op::Binary(BinaryOp::Mul | BinaryOp::Shl) if data.operands[1].is_const() => {
                    waiting.push(user)
                }
                _ if uses.all(|(index, _)| Some(index) == address_operand(func, user)) => {
                    accesses.push((user, part.into()))
                }
                _ => return None,
            }
        }
    }
    Some(accesses)
}
