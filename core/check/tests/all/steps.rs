//! The rules' steps are proved, and steps that are broken on purpose are not.

use phiscope_check::{Counterexample, Surroundings, Verdict, find_fault_in};
use phiscope_ir::{BinaryOp, Editor, Flags, Function, Inst, Op, verify};
use phiscope_llvm::{bare_name, print_function};
use phiscope_test_files::{File, files};
use phiscope_trace::{Callees, Choice, ConditionKind, Pipeline, Trace, direct_calls, rule_named};

use crate::{functions, random_ir, random_pipelines};

/// The rules whose examples are only run, each with the reason that there is no proof.
const BEYOND_PROOF: &[(&str, &str)] = &[
    ("accumulate-in-loop", "it needs induction on the calls, with the accumulator as a parameter"),
    ("bypass-slow-division", "relating a 64-bit division to a 32-bit one is past the budget"),
    ("expand-small-copy", "to the prover, `memcpy` and `memset` are calls of unknown functions"),
    ("loop-load-pre", "a step's proof cannot assume that a phi equals what memory holds"),
    ("mark-copied-memory", "to the prover, `memset` is a call of an unknown function"),
    ("merge-cleanup-pads", "a `cleanuppad` counts as an effect, and one of the two goes"),
    ("merge-duplicate-handlers", "the prover lets a `catchswitch` choose any of its handlers"),
    ("read-constant-original", "to the prover, `memcpy` is a call of an unknown function"),
    ("remove-empty-cleanup-pad", "the `cleanuppad` that goes counts as an effect"),
    ("remove-empty-landing-pad", "the `landingpad` and the `resume` that go count as effects"),
    ("reuse-earlier-call", "a call that only reads counts as an effect, and one of the two goes"),
    ("tail-recursion-to-loop", "it needs induction: a turn of the loop is the call it replaces"),
    ("rewrite-float", "to the prover, `fdiv` and `fmul` are unknown functions"),
    ("thread-guard", "a guard counts as a call of an unknown function, and one path loses it"),
];

fn why_beyond_proof(rule: &str) -> Option<&'static str> {
    BEYOND_PROOF.iter().find(|(listed, _)| *listed == rule).map(|(_, why)| *why)
}

/// The one rule that `cargo xtask test rule` was given. Proofs for all of them take too long.
fn chosen_rule() -> Option<String> {
    std::env::var("PHISCOPE_RULE").ok()
}

/// Only a step that inlines is shown the other functions. The rest must hold whatever those do.
fn surroundings<'f>(before: &Function, after: &'f Function) -> Surroundings<'f> {
    let callees = Callees::of(after).filter(|callees| {
        let calls = |func| direct_calls(func).filter(|&(_, name)| callees.defines(name));
        calls(before).any(|(call, _)| !after.has_inst(call))
    });
    callees.map(|callees| Surroundings::of(callees.module())).unwrap_or_default()
}

fn check_step(before: &Function, after: &Function) -> Verdict {
    phiscope_check::check_step(before, after, &surroundings(before, after))
}

fn find_fault(before: &Function, after: &Function) -> Option<Counterexample> {
    find_fault_in(before, after, &surroundings(before, after))
}

struct Step {
    rule: &'static str,
    before: Function,
    after: Function,
}

impl Step {
    fn describe(&self, verdict: &str) -> String {
        format!(
            "{}: {verdict}\n{}{}\n",
            self.rule,
            print_function(&self.before),
            print_function(&self.after)
        )
    }
}

fn steps_of(mut func: Function, pipeline: &Pipeline) -> Vec<Step> {
    let (mut steps, mut last) = (Vec::new(), func.clone());
    let mut note = |after: &Function, step: phiscope_trace::Step| {
        let before = std::mem::replace(&mut last, after.clone());
        steps.push(Step { rule: step.id(), before, after: after.clone() });
    };
    pipeline.run_explained(&mut func, &mut note).unwrap();
    steps
}

fn load(file: &File) -> (Vec<Function>, Pipeline) {
    let passes = file.text.lines().next().unwrap().strip_prefix("; passes:").unwrap();
    (functions(&file.text), Pipeline::parse(passes).unwrap())
}

fn steps_in(example: &File) -> Vec<Step> {
    let (all, pipeline) = load(example);
    all.into_iter().flat_map(|func| steps_of(func, &pipeline)).collect()
}

fn example_steps() -> Vec<Step> {
    files("examples/rules/*/*.ll").iter().flat_map(steps_in).collect()
}

/// `PHISCOPE_SEEDS=5000 cargo test --release` searches further.
fn random_steps(share: u64) -> impl Iterator<Item = Step> {
    let seeds = std::env::var("PHISCOPE_SEEDS").map_or(32, |it| it.parse().unwrap());
    (0..seeds / share).flat_map(|seed: u64| {
        let func = functions(&random_ir::module([seed], seed % 3 != 1)).remove(0);
        steps_of(func, &random_pipelines::pipeline(seed))
    })
}

#[test]
fn the_examples_are_proved() {
    let mut surprises = String::new();
    for example in files(&format!("examples/rules/*/{}.ll", chosen_rule().unwrap_or("*".into()))) {
        let mut is_proved = true;
        for step in steps_in(&example) {
            let verdict = check_step(&step.before, &step.after);
            is_proved &= step.rule != example.stem() || verdict == Verdict::Proved;
            let complaint = match (&verdict, why_beyond_proof(step.rule)) {
                (Verdict::Proved, _) => None,
                (Verdict::Wrong(_), _) | (_, None) => Some(verdict.sentence()),
                _ => find_fault(&step.before, &step.after).map(|fault| fault.difference),
            };
            surprises.extend(complaint.map(|complaint| step.describe(&complaint)));
        }
        if is_proved && let Some(why) = why_beyond_proof(example.stem()) {
            let rule = example.stem();
            surprises += &format!("{rule} is proved now. Take it out of BEYOND_PROOF: {why}\n");
        }
    }
    assert!(surprises.is_empty(), "{surprises}");
    for (rule, _) in BEYOND_PROOF {
        assert!(rule_named(rule).is_some(), "BEYOND_PROOF lists {rule}, which is not a rule");
    }
}

#[test]
fn no_step_on_random_code_is_wrong() {
    let (mut all, mut proved) = (0, 0);
    for step in random_steps(1) {
        let verdict = check_step(&step.before, &step.after);
        assert!(!matches!(verdict, Verdict::Wrong(_)), "{}", step.describe(&verdict.sentence()));
        all += 1;
        proved += usize::from(verdict == Verdict::Proved);
    }
    assert!(proved * 100 >= all * 95, "only {proved} of {all} steps are proved");
}

#[test]
fn forcing_past_a_condition_of_correctness_is_wrong() {
    let (mut forced, mut surprises) = (0, String::new());
    let chosen = chosen_rule();
    for file in files("examples/near-misses/*.ll") {
        let (_, rule) = rule_named(file.stem()).unwrap();
        if chosen.as_ref().is_some_and(|chosen| chosen != rule.id) {
            continue;
        }
        let (all, pipeline) = load(&file);
        for before in all {
            let name = bare_name(&before.context, before.name).into_owned();
            let condition = rule.conditions.iter().find(|it| Some(it.id) == name.split('.').next());
            if name.starts_with("callee.") || condition.unwrap().kind != ConditionKind::Correct {
                continue;
            }
            let force = |site| {
                let mut trace = Trace::record(before.clone(), &Pipeline::parse("").unwrap());
                let is_made = trace.apply(Choice { rule, site }, &pipeline, true);
                let is_illegal = is_made
                    && trace.steps()[0]
                        .checks()
                        .iter()
                        .any(|it| !it.held && it.condition.id == condition.unwrap().id);
                is_illegal.then(|| trace.function().clone())
            };
            let Some(after) = rule.sites(&before).into_iter().find_map(force) else { continue };
            forced += 1;
            let verdict = check_step(&before, &after);
            if !matches!(verdict, Verdict::Wrong(_)) {
                surprises += &Step { rule: rule.id, before, after }.describe(&verdict.sentence());
            }
        }
    }
    assert!(surprises.is_empty(), "{surprises}");
    assert!(chosen.is_some() || forced >= 20, "only {forced} refusals could be forced");
}

/// Makes one of the mistakes that a rule might make at `inst`.
fn mutate(func: &mut Function, inst: Inst, random: &mut fastrand::Rng) {
    let (data, context) = (func[inst].clone(), func.context.clone());
    let mut editor = Editor::new(func);
    let index = random.usize(..data.operands.len().max(1));
    match (data.op, data.operands.get(index).copied(), random.u8(..4)) {
        (Op::Store(_), _, 0..3) => editor.remove(inst),
        (Op::Call(_), _, 0) if editor.is_unused(inst) => editor.remove(inst),
        (Op::Freeze, Some(operand), _) => editor.replace(inst, operand),
        (Op::Select, _, 0..2) => {
            editor.set_operand(inst, 1, data.operands[2]);
            editor.set_operand(inst, 2, data.operands[1]);
        }
        (Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl), _, 0..2) => {
            editor
                .amend(inst, |it| it.flags |= if random.bool() { Flags::NSW } else { Flags::NUW });
        }
        (Op::ICmp(predicate), _, 0..2) => {
            editor.amend(inst, |it| it.op = Op::ICmp(predicate.swapped().inverse()))
        }
        (op, Some(operand), roll)
            if editor.type_of(operand).is_int() && (op != Op::Switch || index == 0) =>
        {
            let ty = editor.type_of(operand);
            let other =
                editor.args().map(Into::into).find(|&it| editor.type_of(it) == ty && it != operand);
            let new = match (context.as_int(operand), roll) {
                (_, 0) => context.undef(ty),
                (Some(number), _) => context.int(number.plus(1)),
                _ => other.unwrap_or(context.poison(ty)),
            };
            editor.set_operand(inst, index, new);
        }
        _ => {}
    }
}

#[test]
fn no_mutant_that_a_run_can_tell_apart_is_proved() {
    let (mut random, mut caught) = (fastrand::Rng::with_seed(5), 0);
    let examples = example_steps()
        .into_iter()
        .filter(|step| why_beyond_proof(step.rule).is_none())
        .map(|step| (step, 2));
    for (step, count) in examples.chain(random_steps(4).map(|it| (it, 1))) {
        let insts: Vec<Inst> = step.after.blocks().flat_map(|it| step.after.insts(it)).collect();
        for _ in 0..count {
            let mut after = step.after.clone();
            mutate(&mut after, insts[random.usize(..insts.len())], &mut random);
            if verify(&after).is_ok()
                && let Some(fault) = find_fault(&step.before, &after)
            {
                caught += 1;
                let mutant = Step { rule: step.rule, before: step.before.clone(), after };
                assert_ne!(
                    check_step(&mutant.before, &mutant.after),
                    Verdict::Proved,
                    "{}",
                    mutant.describe(&fault.difference)
                );
            }
        }
    }
    assert!(caught >= 80, "only {caught} mutants behave differently");
}
