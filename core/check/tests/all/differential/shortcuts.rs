//! The proofs that use no solver accept only steps of one exact form, which a mutant of a whole
//! pass seldom has. So these tests make steps of that form, right or wrong.

use fastrand::Rng;
use phiscope_check::{is_merged, only_forwards_loads};
use phiscope_ir::{Editor, Function, Inst, Op, Value, verify};
use phiscope_llvm::print_function;
use phiscope_trace::Pipeline;

use super::programs::{self, PRELUDE};
use super::{oracle, setting, states_of};
use crate::inlining::mistakes;

fn insts(func: &Function) -> impl Iterator<Item = Inst> {
    func.blocks().flat_map(|block| func.insts(block))
}

/// Takes one step of `passes` that `proves` accepts in each function, and offers it with `others`
/// that start from the same state. Gives how many the oracle confirmed, and how many were refused.
fn try_steps(
    passes: &str,
    proves: fn(&Function, &Function) -> bool,
    others: fn(&Function, &Function, &mut Rng) -> Vec<Function>,
) -> [u64; 2] {
    let (first, count) = (setting("PHISCOPE_FIRST_SEED", 0), setting("PHISCOPE_PAIRS", 400) / 10);
    let (pipeline, mut confirmed, mut refused) = (Pipeline::parse(passes).unwrap(), 0, 0);
    for seed in first..first + count {
        let (mut random, text) = (Rng::with_seed(!seed), programs::function(seed, 3));
        let func = crate::functions(&(PRELUDE.to_owned() + &text)).pop().unwrap();
        let (helpers, states) = (programs::helpers(&func.context), states_of(func, &pipeline));
        let steps = Vec::from_iter(states.windows(2).filter(|step| proves(&step[0], &step[1])));
        let Some([before, after]) = random.choice(steps) else { continue };
        for new in others(before, after, &mut random).iter().chain([after]) {
            if !proves(before, new) {
                refused += 1;
            } else if let Some(is_right) = oracle::refines([before, new], &helpers) {
                let [old, new] = [before, new].map(print_function);
                assert!(is_right, "seed {seed} is wrong, and was proved:\n{old}{new}");
                confirmed += 1;
            }
        }
    }
    println!("{confirmed} proofs are confirmed, and {refused} steps were refused");
    [confirmed, refused]
}

/// Mistakes in a few of the instructions that the step made or changed.
fn careless(before: &Function, after: &Function, random: &mut Rng) -> Vec<Function> {
    let is_changed = |&inst: &Inst| {
        inst >= before.next_inst_id()
            || before[inst] != after[inst]
            || before.block_of(inst) != after.block_of(inst)
    };
    let chosen = random.choose_multiple(insts(after).filter(is_changed), 4);
    chosen.into_iter().flat_map(|inst| mistakes(after, inst)).collect()
}

/// A few loads, each replaced with every value that is loaded or stored anywhere.
fn guessed(func: &Function, random: &mut Rng) -> Vec<Function> {
    let moved = |inst: Inst| match func[inst].op {
        Op::Load(_) => Some(Value::Inst(inst)),
        Op::Store(_) => Some(func[inst].operands[0]),
        _ => None,
    };
    let loads = insts(func).filter(|&inst| matches!(func[inst].op, Op::Load(_)));
    let mut all = Vec::new();
    for load in random.choose_multiple(loads, 3) {
        let fits = |&value: &Value| value != load && func.type_of(value) == func[load].ty;
        for value in insts(func).filter_map(moved).filter(fits).filter(|_| !func.is_unused(load)) {
            let mut new = func.clone();
            let mut edit = Editor::new(&mut new);
            edit.replace_uses(load.into(), value);
            edit.remove(load);
            all.extend(verify(&new).is_ok().then_some(new));
        }
    }
    all
}

#[test]
fn no_wrong_forwarding_of_a_load_is_proved() {
    let [confirmed, refused] = try_steps("gvn", only_forwards_loads, |before, after, random| {
        [careless(before, after, random), guessed(before, random)].concat()
    });
    assert!(confirmed >= 30 && refused >= 100, "only {confirmed} and {refused}");
}

#[test]
fn no_wrong_merge_of_blocks_is_proved() {
    let proves = |before: &Function, after: &Function| is_merged([before, after]);
    let [confirmed, refused] = try_steps("mem2reg,simplifycfg", proves, careless);
    assert!(confirmed >= 10 && refused >= 30, "only {confirmed} and {refused}");
}
