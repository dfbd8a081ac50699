//! tailcallelim: a function that ends by calling itself jumps back to its start instead.
//!
//! The pass first marks the calls that need none of the caller's stack. Then it brings each
//! recursive call next to a `ret`, and last it makes the loop.
//!
//! LLVM rewrites one call at a time, and mends the function's returns at the end. The code between
//! is not correct, so here all the calls become jumps in one step.

mod accumulate_in_loop;
mod copy_return_to_recursive_call;
mod looping;
mod mark_tail_call;
mod move_above_recursive_call;
mod stack_use;
mod tail_call;
mod tail_recursion_to_loop;

use phiscope_ir::Inst;
use stack_use::StackUse;

use crate::{Driver, Pass, Site};

pub static PASS: Pass = Pass {
    name: "tailcallelim",
    rules: &[
        &tail_recursion_to_loop::RULE,
        &accumulate_in_loop::RULE,
        &copy_return_to_recursive_call::RULE,
        &move_above_recursive_call::RULE,
        &mark_tail_call::RULE,
    ],
    run,
    housekeeping: &[&mark_tail_call::RULE],
    // It fits nearly every call, so it would crowd out the other rules in every list.
    repeats_others: &[&mark_tail_call::RULE],
    ..Pass::USUAL
};

fn run(driver: &mut Driver) {
    driver.remember::<StackUse>();
    let func = driver.func();
    let insts = func.blocks().flat_map(|block| func.insts(block));
    let mut calls: Vec<Inst> = insts.filter(|&inst| func[inst].op.call().is_some()).collect();
    for &call in &calls {
        driver.attempt(&mark_tail_call::RULE, Site::Inst(call));
    }
    calls.retain(|&call| tail_call::is_recursive(driver.func(), call));
    for &call in &calls {
        driver.attempt(&copy_return_to_recursive_call::RULE, Site::Inst(call));
        driver.attempt(&move_above_recursive_call::RULE, Site::Inst(call));
    }
    // The loop with an accumulator takes in the plain tail calls too.
    for rule in [&accumulate_in_loop::RULE, &tail_recursion_to_loop::RULE] {
        if calls.iter().any(|&call| driver.attempt(rule, Site::Inst(call))) {
            return;
        }
    }
}
