//! A splice is proved only if the copy really is the callee, and a proof says which body it used.

use phiscope_check::{Surroundings, Verdict, check_step, check_step_given};
use phiscope_ir::{Editor, Flags, Function, Inst, Op, Position, Value, verify};
use phiscope_llvm::print_function;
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
fn mistakes(after: &Function, inst: Inst) -> Vec<Function> {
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
    let is_end = phiscope_llvm::print_inst(after, inst).contains("lifetime.end");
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
