//! sroa, where its results are easy to get wrong. Each result is that of LLVM 22.

use phiscope_llvm::print_function;
use phiscope_trace::{Pipeline, why_not};

use crate::{checked_trace, functions};

fn result(text: &str, passes: &str) -> String {
    let trace = checked_trace(functions(text).remove(0), &Pipeline::parse(passes).unwrap());
    print_function(trace.function())
}

#[test]
fn the_byte_order_decides_which_bits_a_byte_is() {
    let body = include_str!("../../../../examples/rules/sroa/retype-slot.ll");
    let with_layout = |layout| result(&format!("target datalayout = \"{layout}\"\n{body}"), "sroa");
    assert!(with_layout("e").contains("lshr i32 %u.cast, 24"));
    assert!(!with_layout("E").contains("lshr"));
    assert!(with_layout("E").contains("trunc i32 %u.cast to i8"));
}

#[test]
fn only_modify_cfg_adds_a_branch() {
    let text = include_str!("../../../../examples/rules/sroa/branch-on-select.ll");
    assert_eq!(result(text, "sroa<modify-cfg>"), result(text, "sroa"));
    assert!(!result(text, "sroa").contains("alloca"));
    assert_eq!(result(text, "sroa<preserve-cfg>"), print_function(&functions(text)[0]));
}

#[test]
fn a_slot_is_looked_at_again_once_its_address_has_left_memory() {
    let text = "define i32 @f(i32 %x) {
      %pair = alloca [2 x i32]
      %pointer = alloca ptr
      store ptr %pair, ptr %pointer
      %loaded = load ptr, ptr %pointer
      %second = getelementptr i32, ptr %loaded, i64 1
      store i32 %x, ptr %second
      %y = load i32, ptr %second
      ret i32 %y
    }";
    assert_eq!(result(text, "sroa"), "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n");
}

#[test]
fn the_bytes_of_a_copy_that_have_no_type_stay_in_a_smaller_slot() {
    let text = "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
    define void @f(ptr %record, float %x) {
      %copy = alloca { float, [20 x i8] }
      call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %record, i64 24, i1 false)
      store float %x, ptr %copy
      call void @llvm.memcpy.p0.p0.i64(ptr %record, ptr %copy, i64 24, i1 false)
      ret void
    }";
    let text = result(text, "sroa");
    assert_eq!(text.matches("alloca").count(), 1, "{text}");
    assert!(text.contains("alloca [20 x i8]") && text.contains("store float %x, ptr %record"));
    assert_eq!(text.matches("i64 20, i1 false").count(), 2, "{text}");
}

#[test]
fn why_not_names_what_keeps_a_slot_whole() {
    let texts = [
        include_str!("../../../../examples/near-misses/split-slot.ll"),
        include_str!("../../../../examples/near-misses/retype-slot.ll"),
    ];
    let reasons = texts.into_iter().flat_map(functions).map(|func| {
        let slot = func.insts(func.entry()).next().map(Into::into);
        let misses = why_not(&func, &Pipeline::parse("sroa").unwrap(), None, slot);
        assert!(misses[0].culprits.len() > 1, "the culprit is lit as well as the slot");
        format!("{}: {}\n", misses[0].rule.id, misses[0].obstacles[0].text(&func))
    });
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("why-a-slot-stays", reasons.collect::<String>());
    });
}
