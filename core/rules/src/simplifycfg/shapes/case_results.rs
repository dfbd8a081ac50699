//! For a switch that only picks constants: which constants does each case give the phis where
//! the cases meet again?

use phiscope_analysis::base_and_offset;
use phiscope_analysis::values::fold_constant;
use phiscope_ir::{Block, ConstKind, Function, GlobalKind, Inst, Op, Value};
use rustc_hash::FxHashMap;

use crate::support::uses::is_edge_use;

/// Where one edge of a switch ends up, and with what.
pub struct Outcome {
    pub join: Block,
    /// Each phi of `join`, and its constant if it has one.
    pub results: Vec<(Inst, Option<Value>)>,
}

/// Follows edge `index` of `switch` (0 is the default) through at most one block, whose code
/// must fold to constants.
pub fn outcome(func: &Function, switch: Inst, index: usize) -> Option<Outcome> {
    let (mut pred, mut join) = (func.block_of(switch), func[switch].blocks[index]);
    let mut known: FxHashMap<Value, Value> = FxHashMap::default();
    if index > 0 {
        known.insert(func[switch].operands[0], func[switch].operands[index]);
    }
    let constant = |known: &FxHashMap<_, _>, value: Value| {
        known.get(&value).copied().or(value.is_const().then_some(value))
    };
    for inst in func.insts(join) {
        let mut data = match func[inst].op {
            Op::Jump => {
                (pred, join) = (join, func[inst].blocks[0]);
                break;
            }
            op if op == Op::Phi || op.is_terminator() => break,
            _ => func[inst].clone(),
        };
        let operands =
            data.operands.iter().map(|&operand| constant(&known, operand)).collect::<Option<_>>();
        let Some(value) = operands.and_then(|operands| {
            data.operands = operands;
            fold_constant(func, &data)
        }) else {
            break;
        };
        // The block will be bypassed, so nothing beyond it may need its code.
        let is_local = |user| {
            (func.block_of(user) == join && func[user].op != Op::Phi)
                || is_edge_use(func, user, inst, join)
        };
        func.users(inst).all(is_local).then_some(())?;
        known.insert(inst.into(), value);
    }
    let result =
        |phi: Inst| constant(&known, func[phi].incoming(pred)?).filter(|&it| is_fixed(func, it));
    let results: Vec<_> = func.phis(join).map(|phi| (phi, result(phi))).collect();
    (!results.is_empty()).then_some(Outcome { join, results })
}

/// Whether `constant` is a number or an address that is known once the program is linked.
fn is_fixed(func: &Function, constant: Value) -> bool {
    let context = &func.context;
    match context.const_kind(base_and_offset(func, constant).0) {
        Some(ConstKind::Int(_) | ConstKind::Float(_) | ConstKind::Undef | ConstKind::Poison) => {
            true
        }
        Some(ConstKind::Zero) => func.type_of(constant).is_ptr(),
        Some(&ConstKind::Global(name)) => context.global(name).is_some_and(|it| {
            !it.dll_import && !matches!(it.kind, GlobalKind::Variable { thread_local: true, .. })
        }),
        _ => false,
    }
}
