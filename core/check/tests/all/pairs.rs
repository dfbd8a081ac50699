//! tests/pairs/VERDICT/ has files of pairs that must get that verdict. In each file, every second
//! function is to replace the one before it.

use phiscope_check::{Verdict, check_pair};
use phiscope_exec::Interpreter;
use phiscope_llvm::print_function;

use crate::{files, functions};

fn all_are(folder: &str, is_right: fn(&Verdict) -> bool) {
    let mut surprises = String::new();
    for path in files(format!("tests/pairs/{folder}")) {
        for pair in functions(&std::fs::read_to_string(path).unwrap()).chunks(2) {
            let verdict = check_pair(&pair[0], &pair[1]);
            if !is_right(&verdict) {
                surprises += &format!(
                    "{}{}\n\n",
                    pair.iter().map(print_function).collect::<String>(),
                    verdict.sentence()
                );
            }
        }
    }
    assert!(surprises.is_empty(), "{surprises}");
}

#[test]
fn right_pairs_are_proved() {
    all_are("proved", |it| *it == Verdict::Proved);
}

#[test]
fn wrong_pairs_are_caught() {
    all_are("wrong", |it| matches!(it, Verdict::Wrong(_)));
}

#[test]
fn what_is_not_modelled_is_not_proved() {
    all_are("never-proved", |it| *it != Verdict::Proved);
}

#[test]
fn what_may_be_allowed_is_not_called_wrong() {
    all_are("never-wrong", |it| !matches!(it, Verdict::Wrong(_)));
}

#[test]
fn a_counterexample_can_be_sent_and_replayed() {
    let pair = functions(
        "declare i32 @ask()
         define i32 @src(i32 %x) { %n = call i32 @ask() %r = add i32 %n, %x ret i32 %r }
         define i32 @tgt(i32 %x) { %n = call i32 @ask() %r = or i32 %n, %x ret i32 %r }",
    );
    let sent = postcard::to_stdvec(&check_pair(&pair[0], &pair[1])).unwrap();
    let Verdict::Wrong(found) = postcard::from_bytes(&sent).unwrap() else { panic!("it is wrong") };
    assert_ne!(found.before.ending, found.after.ending);
    for (func, behaviour) in pair.into_iter().zip([&found.before, &found.after]) {
        let mut interpreter = Interpreter::new(func.context.clone(), |_| Ok(None));
        let (prepared, scenario) = (interpreter.prepare(func.into()), &found.scenario);
        let outcome = interpreter.call(
            &prepared,
            &scenario.input,
            &scenario.options(),
            &mut scenario.world(),
        );
        assert_eq!(
            (&outcome.summary, &behaviour.effects[..]),
            (&behaviour.ending, &["@ask()".to_owned()][..])
        );
    }
}
