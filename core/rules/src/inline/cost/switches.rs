//! How many instructions a `switch` is likely to become.

use phiscope_analysis::{CostModel, is_optimised_for_size};
use phiscope_ir::{Function, Inst, Op};
use rustc_hash::FxHashSet;

pub(super) fn instructions_for_switch(func: &Function, switch: Inst) -> i64 {
    let default = func[switch].blocks[0];
    let has_default = i64::from(func[func.first_non_phi(default)].op != Op::Unreachable);
    // A test is a comparison and a branch.
    match lowering(func, switch) {
        Lowering::Table { entries } => 2 * has_default + entries + 2,
        Lowering::Tests(tests @ ..=3) => 2 * (tests - 1 + has_default).max(0),
        // They form a binary search.
        Lowering::Tests(tests) => 2 * (3 * tests / 2 - 1),
    }
}

enum Lowering {
    Table { entries: i64 },
    Tests(i64),
}

fn lowering(func: &Function, switch: Inst) -> Lowering {
    let cases = func[switch].cases();
    let count = cases.len() as i64;
    let values = cases.clone().filter_map(|(value, _)| func.context.as_int(value)?.to_i64());
    let range = values.clone().max().zip(values.min());
    let entries = range.and_then(|(high, low)| high.checked_sub(low)?.checked_add(1));
    let Some(entries) = entries.filter(|_| CostModel::of(func) != CostModel::Generic) else {
        return Lowering::Tests(count);
    };
    let targets = cases.map(|(_, target)| target).collect::<FxHashSet<_>>().len();
    let fits_bit_test = entries <= 64 && matches!((targets, count), (1, 3..) | (2, 5..) | (3, 6..));
    let least_percent = if is_optimised_for_size(func) { 40 } else { 10 };
    let fits_table = count >= 4
        && entries <= count * 100 / least_percent
        && !func.context.is_enabled(func.signature.attrs, "no-jump-tables");
    match () {
        () if fits_bit_test => Lowering::Tests(1),
        () if fits_table => Lowering::Table { entries },
        () => Lowering::Tests(count),
    }
}
