//! A splice is proved only if the copy really is the callee, and a proof says which body it used.

use phiscope_check::{Surroundings, Verdict, check_step, check_step_given};
use phiscope_ir::{
    Attribute, AttributeValue, Editor, Flags, Function, Inst, Op, Position, Value, verify,
};
use phiscope_llvm::{print_function, print_inst};
use phiscope_trace::{Callees, Pipeline, Trace, inlined_body};

use crate::{functions, random_ir};

const FRAMES: &str = include_str!("../../../trace/tests/inlining/frames.ll");
const ORDER: &str = include_str!("../../../trace/tests/inlining/order.ll");

/// The function before and after each `inline-call`, and the body that it copied.
fn splices(text: &str, passes: &str) -> Vec<[Function; 3]> {
    let (pipeline, mut found) = (Pipeline::parse(passes).unwrap(), Vec::new());
    for func in functions(text) {
        let mut trace = Trace::record(func, &pipeline);
        for index in 0..trace.steps().len() {
            trace.seek(index);
            let before = trace.function().clone();
            let Some(body) = inlined_body(&before, &trace.steps()[index]) else { continue };
            trace.seek(index + 1);
            found.push([before, trace.function().clone(), Function::clone(&body)]);
        }
    }
    found
}

fn verdict(before: &Function, after: &Function, inlined: &Function) -> Verdict {
    let module = Surroundings::of(Callees::of(before).unwrap().module());
    check_step_given(before, after, Some(inlined), &module)
}

#[test]
fn slots_copied_arguments_and_exceptions_are_proved() {
    let all = splices(FRAMES, "inline");
    assert_eq!(all.len(), 4);
    for [before, after, body] in all {
        assert_eq!(verdict(&before, &after, &body), Verdict::Proved, "{}", print_function(&after));
    }
}

#[test]
fn a_proof_that_uses_an_optimised_callee_says_so() {
    let [before, after, body] = &splices(ORDER, "mem2reg,inline")[0];
    assert_eq!(verdict(before, after, body), Verdict::ProvedGiven { callee: "middle".into() });
    // A body that is not the one in the copy proves nothing, and misleads no test.
    let module = Surroundings::of(Callees::of(before).unwrap().module());
    assert_eq!(verdict(before, after, before), check_step(before, after, &module));
    assert_ne!(verdict(before, after, before).word(), "wrong");
}

/// Each change to one instruction that a careless inliner might make.
pub fn mistakes(after: &Function, inst: Inst) -> Vec<Function> {
    let data = &after[inst];
    let changed = |change: &dyn Fn(&mut Editor)| {
        let mut func = after.clone();
        change(&mut Editor::new(&mut func));
        func
    };
    let mut all = Vec::new();
    for (index, &operand) in data.operands.iter().enumerate() {
        let ty = after.type_of(operand);
        let args = after.args().map(Value::Arg).filter(|&arg| after.type_of(arg) == ty);
        for other in args.chain([after.context.poison(ty)]).filter(|&other| other != operand) {
            all.push(changed(&|edit| edit.set_operand(inst, index, other)));
        }
    }
    let is_end = print_inst(after, inst).contains("lifetime.end");
    match data.op {
        Op::Branch => all.push(changed(&|edit| edit.swap_targets(inst))),
        Op::Binary(_) => all.push(changed(&|edit| edit.amend(inst, |own| own.flags |= Flags::NSW))),
        Op::Store(_) | Op::Call(_) if !is_end => all.push(changed(&|edit| edit.remove(inst))),
        _ => {}
    }
    if let (Op::Load(_) | Op::Store(_) | Op::Call(_), Some(above)) =
        (data.op, after.insts_before(inst).next())
        && matches!(after[above].op, Op::Store(_) | Op::Call(_))
    {
        all.push(changed(&|edit| edit.move_inst(inst, Position::Before(above))));
    }
    all.retain(|func| verify(func).is_ok());
    all
}

#[test]
fn no_mistake_in_a_splice_is_proved() {
    let mut tried = 0;
    for [before, after, body] in splices(FRAMES, "inline") {
        for inst in after.blocks().flat_map(|block| after.insts(block)) {
            for mutant in mistakes(&after, inst) {
                tried += 1;
                let word = verdict(&before, &mutant, &body).word();
                assert_ne!(word, "proved", "{}", print_function(&mutant));
            }
        }
    }
    assert!(tried >= 60, "only {tried} mistakes were made");
}

fn lines_with(func: &Function, text: &str) -> Vec<Inst> {
    let insts = func.blocks().flat_map(|block| func.insts(block));
    insts.filter(|&inst| print_inst(func, inst).contains(text)).collect()
}

/// The first splice in `text` is proved, and is not once `change` has spoilt it.
fn assert_spoilt_by(text: &str, change: impl Fn(&mut Editor)) {
    let [before, mut after, body] = splices(text, "inline").remove(0);
    let real = verdict(&before, &after, &body);
    change(&mut Editor::new(&mut after));
    verify(&after).unwrap();
    assert_ne!(verdict(&before, &after, &body).word(), "proved", "{}", print_function(&after));
    assert_eq!(real, Verdict::Proved);
}

#[test]
fn a_slot_may_not_keep_poison_from_the_last_turn() {
    let text = "declare void @show(i8)
        define void @spoil() {
          %slot = alloca i8
          %fresh = load i8, ptr %slot
          call void @show(i8 %fresh)
          store i8 poison, ptr %slot
          ret void
        }
        define void @f() {
        entry:
          br label %loop
        loop:
          call void @spoil()
          br label %loop
        }";
    assert_spoilt_by(text, |edit| {
        lines_with(edit, "@llvm.lifetime").into_iter().for_each(|marker| edit.remove(marker))
    });
}

#[test]
fn a_new_marker_may_not_promise_anything() {
    for event in ["lifetime.start", "lifetime.end"] {
        assert_spoilt_by(FRAMES, |edit| {
            let (marker, context) = (lines_with(edit, event)[0], edit.context.clone());
            let mut call = context[edit[marker].op.call().unwrap()].clone();
            let (name, value) = (context.symbol("noreturn"), AttributeValue::None);
            call.signature.attrs = context.intern_attrs(&[Attribute::Keyword { name, value }]);
            let op = Op::Call(context.intern_call(call));
            edit.amend(marker, |own| own.op = op);
        });
    }
}

/// After a `resume`, the handler's own phi still has the value of an earlier turn.
#[test]
fn an_argument_is_copied_from_where_it_is_on_this_turn() {
    let text = "declare void @read(ptr)
        declare i32 @personality(...)
        define void @throws(ptr byval(i32) %own) personality ptr @personality {
        entry:
          invoke void @read(ptr %own) to label %done unwind label %cleanup
        done:
          ret void
        cleanup:
          %exception = landingpad { ptr, i32 } cleanup
          resume { ptr, i32 } %exception
        }
        define void @f(ptr %p, ptr %q) personality ptr @personality {
        entry:
          invoke void @read(ptr %p) to label %done unwind label %handler
        other:
          invoke void @read(ptr null) to label %again unwind label %handler
        handler:
          %next = phi ptr [ %p, %entry ], [ null, %other ], [ %q, %again ]
          %caught = landingpad { ptr, i32 } catch ptr null
          br label %other
        again:
          invoke void @throws(ptr byval(i32) %next) to label %done unwind label %handler
        done:
          ret void
        }";
    assert_spoilt_by(text, |edit| {
        let [copy, stale] = ["@llvm.memcpy", "%next = "].map(|text| lines_with(edit, text)[0]);
        edit.set_operand(copy, 1, stale.into());
    });
}

#[test]
fn a_copied_argument_has_the_alignment_that_the_callee_expects() {
    let text = "define i32 @first(ptr byval([4 x i32]) align 32 %own) {
          %v = load i32, ptr %own, align 32
          ret i32 %v
        }
        define i32 @f(ptr %p) {
          %v = call i32 @first(ptr byval([4 x i32]) align 4 %p)
          ret i32 %v
        }";
    let [before, after, body] = splices(text, "inline").remove(0);
    for bytes in [4, 32] {
        let mut after = after.clone();
        let slot = lines_with(&after, "alloca")[0];
        Editor::new(&mut after).amend(slot, |own| {
            let Op::Alloca { align, .. } = &mut own.op else { panic!("it is a slot") };
            *align = phiscope_ir::Align::new(bytes);
        });
        assert_eq!(verdict(&before, &after, &body) == Verdict::Proved, bytes == 32);
    }
}

#[test]
fn an_intrinsic_that_throws_must_still_reach_the_handler() {
    let text = "declare i32 @personality(...)
        declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)
        define void @patched(ptr %code) {
          call void (i64, i32, ptr, i32, ...)
            @llvm.experimental.patchpoint.void(i64 1, i32 15, ptr %code, i32 0)
          ret void
        }
        define i32 @f(ptr %code) personality ptr @personality {
        entry:
          invoke void @patched(ptr %code) to label %done unwind label %handler
        done:
          ret i32 0
        handler:
          %caught = landingpad { ptr, i32 } catch ptr null
          ret i32 1
        }";
    let [before, after, body] = splices(text, "inline").remove(0);
    let is_caught = !lines_with(&after, "invoke").is_empty();
    assert_eq!(verdict(&before, &after, &body) == Verdict::Proved, is_caught);
}

/// A caller of two random functions, in a loop, with some arguments that are constants.
fn random_module(seed: u64) -> String {
    let (mut random, callees) = (fastrand::Rng::with_seed(seed), [2 * seed, 2 * seed + 1]);
    let mut call = |callee: u64, number: &str| {
        let [x, y] = [(); 2].map(|()| [number, "%x", "0", "1", "2"][random.usize(..5)]);
        let [p, q] = [(); 2].map(|()| ["%p", "true", "false"][random.usize(..3)]);
        format!("call i32 @f{callee}(i32 {x}, i32 {y}, i1 {p}, i1 {q}, ptr %out)")
    };
    let (first, second) = (call(callees[0], "%now"), call(callees[1], "%first"));
    random_ir::module(callees, seed.is_multiple_of(2))
        + &format!(
            "define i32 @caller(i32 %x, i1 %p, ptr %out) {{
             entry:
               br label %loop
             loop:
               %now = phi i32 [ %x, %entry ], [ 3, %loop ]
               %first = {first}
               %second = {second}
               %is_last = icmp eq i32 %now, 3
               br i1 %is_last, label %done, label %loop
             done:
               ret i32 %second
             }}"
        )
}

#[test]
fn the_steps_on_random_callees_are_valid_and_proved() {
    let (mut all, mut proved) = (0, 0);
    for seed in 0..24 {
        let earlier = ["", "mem2reg,", "mem2reg,simplifycfg,"][seed as usize % 3];
        let pipeline = Pipeline::parse(&format!("{earlier}inline<inline-threshold=2000>")).unwrap();
        let caller = functions(&random_module(seed)).pop().unwrap();
        let mut trace = Trace::record(caller, &pipeline);
        for index in 0..trace.steps().len() {
            trace.seek(index);
            let before = trace.function().clone();
            let body = inlined_body(&before, &trace.steps()[index]);
            trace.seek(index + 1);
            verify(trace.function()).unwrap();
            let word =
                verdict(&before, trace.function(), body.as_deref().unwrap_or(&before)).word();
            let is_enough = word == "proved" || (word != "wrong" && body.is_none());
            assert!(is_enough, "step {index} of seed {seed} is {word}");
            all += 1;
            proved += usize::from(word == "proved");
        }
    }
    assert!(all > 200 && proved * 100 >= all * 95, "only {proved} of {all} steps are proved");
}

#[test]
fn no_mistake_in_a_merge_is_proved() {
    let text = "declare void @show(i32)
        define void @f(i32 %x, i32 %y) {
        entry:
          call void @show(i32 %x)
          br label %next
        next:
          %only = phi i32 [ %y, %entry ]
          %sum = add i32 %only, 1
          call void @show(i32 %sum)
          call void @show(i32 %only)
          ret void
        }";
    let before = functions(text).remove(0);
    let mut after = before.clone();
    Pipeline::parse("merge-inlined-blocks").unwrap().run(&mut after).unwrap();
    assert_eq!((after.blocks().count(), verdict(&before, &after, &before)), (1, Verdict::Proved));
    let insts = after.insts(after.entry());
    let mutants: Vec<Function> = insts.flat_map(|inst| mistakes(&after, inst)).collect();
    assert!(mutants.len() >= 15, "only {} mistakes were made", mutants.len());
    for mutant in mutants {
        assert_ne!(
            verdict(&before, &mutant, &before).word(),
            "proved",
            "{}",
            print_function(&mutant)
        );
    }
}
