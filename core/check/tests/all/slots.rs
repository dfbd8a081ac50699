//! sroa keeps the bytes of a slot right, however its accesses overlap. The interpreter is the judge.

use std::fmt::Write;

use phiscope_check::find_fault;
use phiscope_ir::{Editor, Function, Op, verify};
use phiscope_llvm::print_function;
use phiscope_trace::Pipeline;

use crate::functions;

const SLOTS: [&str; 5] =
    ["[16 x i8]", "{ i32, i32, i64 }", "[4 x float]", "<4 x i32>", "{ i8, [3 x i16], double }"];
const ACCESSES: [(&str, u64); 8] = [
    ("i8", 1),
    ("i16", 2),
    ("i32", 4),
    ("float", 4),
    ("i64", 8),
    ("<2 x i32>", 8),
    ("{ i32, i32 }", 8),
    ("<4 x i32>", 16),
];

/// It fills two slots, mixes their bytes, and returns those of the first.
fn random_function(seed: u64) -> Function {
    let mut random = fastrand::Rng::with_seed(seed);
    let [first, second] = [(); 2].map(|()| SLOTS[random.usize(..SLOTS.len())]);
    let mut text = format!(
        "target datalayout = \"e-i64:64-n8:16:32:64\"
        declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
        declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
        define i128 @f(i8 noundef %byte) {{
        %a = alloca {first}, align 16
        %b = alloca {second}, align 16
        store i128 u0x0F1E2D3C4B5A69788796A5B4C3D2E1F0, ptr %a, align 1
        store i128 u0x0102030405060708090A0B0C0D0E0F10, ptr %b, align 1\n"
    );
    for line in 0..random.u32(2..7) {
        let (ty, size) = ACCESSES[random.usize(..ACCESSES.len())];
        for end in ["from", "to"] {
            let (slot, step) = (["a", "b"][random.usize(..2)], [1, size][random.usize(..4).min(1)]);
            let offset = random.u64(..=16 - size) / step * step;
            writeln!(text, "%{end}{line} = getelementptr i8, ptr %{slot}, i64 {offset}").unwrap();
        }
        let (from, to) = (format!("ptr %from{line}"), format!("ptr %to{line}"));
        text += &match random.u8(..5) {
            0 => format!("call void @llvm.memset.p0.i64({to}, i8 %byte, i64 {size}, i1 false)\n"),
            1 => format!("call void @llvm.memmove.p0.p0.i64({to}, {from}, i64 {size}, i1 false)\n"),
            _ => format!(
                "%v{line} = load {ty}, {from}, align 1\nstore {ty} %v{line}, {to}, align 1\n"
            ),
        };
    }
    functions(&(text + "%all = load i128, ptr %a, align 1\nret i128 %all\n}")).remove(0)
}

#[test]
fn overlapping_accesses_give_the_same_bytes_after_sroa() {
    let (sroa, mut promoted) = (Pipeline::parse("sroa").unwrap(), 0);
    for seed in 0..150 {
        let before = random_function(seed);
        let mut after = before.clone();
        sroa.run(&mut after).unwrap();
        verify(&after).unwrap();
        let texts = [&before, &after].map(print_function).concat();
        assert_eq!(find_fault(&before, &after).map(|fault| fault.difference), None, "{texts}");
        let is_slot = |inst| matches!(after[inst].op, Op::Alloca { .. });
        promoted += usize::from(!after.insts(after.entry()).any(is_slot));

        // The interpreter must be able to run both, or the lack of a fault would say nothing.
        let (ret, zero) =
            (after.terminator(after.entry()), after.context.zero(after.result_type()));
        Editor::new(&mut after).set_operand(ret, 0, zero);
        assert!(find_fault(&before, &after).is_some(), "{texts}");
    }
    assert!(promoted > 75, "only {promoted} functions lost all their slots");
}
