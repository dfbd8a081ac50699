//! Listing, finding and reading functions, and putting them back.

use phiscope_ir::{Block, Editor, Function, Phis, Position, Type};
use phiscope_llvm::{Class, Note, bare_name, inst_tokens, print_function, read};

fn block(func: &Function, name: &str) -> Block {
    func.blocks().find(|&it| bare_name(&func.context, func.block_name(it)) == name).unwrap()
}

#[test]
fn a_bad_body_does_not_stop_the_others_being_listed_and_read() {
    let text = "define void @bad() {\n  oops\n}\ndefine void @\"a b\\22\"() {\n  br label %1\n  ret void\n}";
    let module = read(text).unwrap();
    let listed: Vec<_> = module.functions().map(|it| (it.name, it.lines)).collect();
    assert_eq!(listed, [("bad".to_owned(), 3), ("a b\"".to_owned(), 4)]);
    assert_eq!(module.function(0).err().unwrap().line, 2);
    assert_eq!(module.function(1).unwrap().blocks().count(), 2);
    assert!(module.print().is_err());
}

#[test]
fn a_function_is_found_however_its_name_is_written() {
    let text = "declare void @puts() define void @_Z5totalv() { ret void }
        define void @\"a b\\22\"() { ret void } define void @0() { ret void }";
    let module = read(text).unwrap();
    for name in ["a b\"", "a b\\22", "@\"a b\\22\"", "\"a\\20b\\22\""] {
        assert_eq!(module.find(name), Ok(1), "{name}");
    }
    assert_eq!(module.find("@0"), Ok(2));
    assert!(module.find("_Z5totl").unwrap_err().ends_with("did you mean @_Z5totalv?"));
    assert!(module.find("total").unwrap_err().ends_with("did you mean @_Z5totalv?"));
    assert_eq!(module.find("puts").unwrap_err(), "@puts has no body in this module");
}

#[test]
fn notes_say_what_was_left_behind() {
    let module = read(include_str!("../upgrades/lone-function.ll")).unwrap();
    module.function(0).unwrap();
    let names = |names: &str| names.split(' ').map(str::to_owned).collect();
    let expected = [
        Note::MissingGlobals(names("@.str @0 @__gxx_personality_v0 @counter @far @printf")),
        Note::MissingTypes(names("%struct.Passed %struct.S")),
        Note::MissingAttributes(vec![0, 3]),
        Note::MissingMetadata,
    ];
    assert_eq!(module.notes([0]), expected);
}

#[test]
fn optnone_is_noted_for_the_functions_that_have_it() {
    let text = "define void @a() #0 { ret void } define void @b() { ret void }
        attributes #0 = { noinline optnone }";
    let module = read(text).unwrap();
    assert_eq!((module.notes([0]), module.notes([1])), (vec![Note::OptNone], vec![]));
}

#[test]
fn the_target_and_intrinsics_are_known_without_being_spelled_out() {
    let text = "target triple = \"x86_64-unknown-linux-gnu\" declare i32 @llvm.ctpop.i32(i32)";
    let module = read(text).unwrap();
    let context = module.context();
    assert_eq!(context.abi_alignment(Type::Int(128)), Some(16));
    let ctpop = context.global(phiscope_ir::Name::Text(context.symbol("llvm.ctpop.i32"))).unwrap();
    assert!(context.has_attribute(ctpop.signature().unwrap().attrs, "speculatable"));
}

const NUMBERED: &str = "\
@table = global [2 x ptr] [ptr blockaddress(@f, %3), ptr blockaddress(@f, %7)]

define ptr @other() {
  ret ptr blockaddress(@f, %3)
}

define i32 @f(i32 %0) {
  br label %3

3:
  %4 = add i32 %0, 1
  %5 = add i32 %0, 2
  ret i32 %5

7:
  unreachable

20:
  unreachable
}
";

#[test]
fn export_raises_only_the_numbers_that_would_decrease_and_addresses_follow() {
    let module = read(NUMBERED).unwrap();
    let mut func = module.function(1).unwrap();
    let (second, dead) = (func.body(block(&func, "3")).last().unwrap(), block(&func, "7"));
    let mut edit = Editor::new(&mut func);
    edit.move_inst(second, Position::Bottom(edit.entry()));
    edit.remove_blocks(&[dead], Phis::Keep);

    assert!(print_function(&func).contains("%5 = add i32 %0, 2\n  br label %3\n\n3:\n  %4 ="));
    let exported = module.print_with(1, &func).unwrap();
    assert!(exported.contains("[ptr blockaddress(@f, %6), ptr inttoptr (i32 1 to ptr)]"));
    assert!(exported.contains("ret ptr blockaddress(@f, %6)"));
    assert!(exported.contains("br label %6\n\n6:\n  %7 = add i32 %0, 1\n  ret i32 %5\n\n20:"));
    assert_eq!(module.print().unwrap(), NUMBERED);
    module.put_back(1, &func);
    assert_eq!(module.print().unwrap(), exported);
}

#[test]
fn an_implied_global_is_declared_only_while_it_is_used() {
    let module = read("define ptr @f() { ret ptr null }").unwrap();
    let mut func = module.function(0).unwrap();
    let name = phiscope_ir::Name::Text(func.context.symbol("new"));
    let address = func.context.constant(Type::PTR, phiscope_ir::ConstKind::Global(name));
    let mut edit = Editor::new(&mut func);
    edit.set_operand(edit.terminator(edit.entry()), 0, address);
    let mut record = edit.finish();
    assert!(module.print_with(0, &func).unwrap().contains("@new = external global"));
    record.undo(&mut func);
    assert!(!module.print_with(0, &func).unwrap().contains("@new"));
}

#[test]
fn an_instruction_reads_well_without_its_noise() {
    let text = "define void @f(ptr %p) {
        %r = call fastcc noundef i8 @g(ptr nonnull %p) nounwind, !a !{}
        store i8 %r, ptr %p, align 1
        ret void }";
    let func = read(text).unwrap().function(0).unwrap();
    let [call, store] = func.body(func.entry()).collect::<Vec<_>>()[..] else { panic!() };
    let quiet = |inst| -> String {
        let tokens = inst_tokens(&func, inst).into_iter();
        tokens.filter(|token| token.class != Class::Noise).map(|token| token.text).collect()
    };
    assert_eq!([quiet(call), quiet(store)], ["%r = call i8 @g(ptr %p)", "store i8 %r, ptr %p"]);
    let mention = inst_tokens(&func, store).into_iter().find(|token| token.text == "%r");
    assert_eq!(mention.unwrap().class, Class::Value(call.into()));
}

#[test]
fn what_opt_would_refuse_is_read_with_a_note() {
    let notes = |text: &str| {
        let module = read(text).unwrap();
        module.function(0).unwrap();
        module.notes([0])
    };
    let prose = "ready> f\n\ndefine void @f() { ret void }\nDone.";
    assert_eq!(notes(prose), [Note::Prose(vec![1, 4])]);
    assert_eq!(notes("define i8 @f(i8* %p) { %x = load i8* %p ret i8 %x }"), [Note::OtherRelease]);
    assert_eq!(notes("define float @f() { ret float +inf }"), [Note::OtherRelease]);
    assert_eq!(notes("define i8 @f() { %0 = add i8 1, 1 ret i8 %0 }"), [Note::NumbersOutOfOrder]);
    assert_eq!(notes("define void @f(int)(i32) { ret void }"), [Note::Demangled]);
}

#[test]
fn places_are_those_of_the_text_as_it_was_written() {
    let second = "define void @b::c()() { ret void }";
    let text = format!("declare void @a::b()()\n{second}\n");
    let module = read(&*text).unwrap();
    assert_eq!((module.text(), &text[module.outline(0).span]), (&*text, second));
    assert_eq!(module.excerpt(0).unwrap(), "define void @\"b::c()\"() {\n  ret void\n}\n");
}

#[test]
fn since_llvm_3_7_a_call_of_this_form_returns_a_pointer() {
    let text = "declare i32 (i32)* @get(i32)
        define void @f() { %g = call i32 (i32)* @get(i32 1) ret void }";
    assert!(read(text).unwrap().print().unwrap().contains("%g = call ptr @get(i32 1)"));
}
