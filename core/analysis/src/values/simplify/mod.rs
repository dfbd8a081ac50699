//! Finds an existing value or a constant that may stand for an instruction.

use phiscope_ir::{Inst, InstData, Op, Value};

use super::{Query, fold_constant};

/// An existing value or a constant that may replace `inst`. Never `inst` itself.
pub fn simplify(query: Query, inst: Inst) -> Option<Value> {
    let data = &query.func[inst];
    let simpler = if data.op == Op::Phi {
        let mut others = data.operands.iter().copied().filter(|&it| it != inst);
        let first = others.next().unwrap_or(inst.into());
        others.all(|it| it == first).then_some(first)?
    } else {
        simplify_data(query, data)?
    };
    Some(if simpler == inst { query.func.context.poison(data.ty) } else { simpler })
}

/// The same for an instruction that is not in the function.
pub fn simplify_data(query: Query, data: &InstData) -> Option<Value> {
    fold_constant(query.func, data)
}
