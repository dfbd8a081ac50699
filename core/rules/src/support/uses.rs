//! Questions about where a value is used.

use phiscope_ir::{Block, Function, Inst, Op};

/// Whether `user` is a phi that takes `value` only on edges from `block`.
pub fn is_edge_use(func: &Function, user: Inst, value: Inst, block: Block) -> bool {
    func[user].op == Op::Phi
        && func[user].entries().all(|(input, from)| input != value || from == block)
}
