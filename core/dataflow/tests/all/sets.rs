//! Each set analysis gives what its definition by paths gives.

use std::rc::Rc;

use phiscope_dataflow::{Procedure, Side};
use phiscope_ir::{BinaryOp, Function, Inst, Op, Type, Value};

use crate::by_paths::{Computation, Graph, Names, Node, Step};
use crate::random_tac::{self, Style};
use crate::{ALL_PASSES, Language, Program, flow, seeds};

pub const SET_ANALYSES: [&str; 5] = [
    "liveness",
    "reaching-definitions",
    "available-expressions",
    "very-busy-expressions",
    "dominators",
];

/// Returns how many facts hold in the blocks that the entry reaches.
fn compare(
    analysis: &str,
    program: &Program,
    procedure: &Rc<Procedure>,
    expected: Vec<[Names; 2]>,
) -> usize {
    let flow = flow(analysis, procedure);
    let (solution, mut count) = (flow.solve().unwrap(), 0);
    assert_eq!(procedure.blocks.len(), expected.len());
    for (&block, expected) in procedure.blocks.iter().zip(expected) {
        for (side, expected) in Side::BOTH.into_iter().zip(expected) {
            let (mut found, name) =
                (flow.spell_all(solution.at(block, side)), procedure.block_name(block));
            found.sort();
            assert_eq!(
                found,
                Vec::from_iter(expected),
                "{analysis}, {side:?} of {name}\n{}",
                program.beside(procedure)
            );
            count += if procedure.is_reachable(block) { found.len() } else { 0 };
        }
    }
    count
}

fn assert_enough(what: &str, programs: u64, counts: &[usize]) {
    println!("{what}: {programs} programs, {counts:?} facts");
    assert!(counts.iter().all(|&count| count as u64 > 2 * programs), "{counts:?}");
}

#[test]
fn three_address_code_has_the_facts_of_its_paths() {
    let (seeds, mut counts) = (seeds(120), [0; 5]);
    for seed in seeds.clone() {
        let tac = random_tac::program(seed, Style::Expressions);
        let (program, graph) = (Program::read(Language::Tac, &tac.to_string()), tac.graph());
        let procedure = program.after("");
        for (analysis, count) in SET_ANALYSES.into_iter().zip(&mut counts) {
            *count += compare(analysis, &program, &procedure, graph.facts(analysis));
        }
    }
    assert_enough("sets of three-address code", seeds.end, &counts);
}

#[test]
fn ssa_form_has_the_facts_of_its_paths() {
    let (seeds, mut counts) = (seeds(60), [0; 5]);
    for seed in seeds.clone() {
        let tac = random_tac::program(seed, Style::Flat).with_empty_dead_blocks();
        let program = Program::read(Language::Tac, &tac.to_string());
        let procedure = program.after("mem2reg");
        let func = &procedure.func;
        let is_named = |value| matches!(value, Value::Arg(_)) || func.version_of(value).is_some();
        let graph = graph_of(func, &is_named);
        for (analysis, count) in SET_ANALYSES.into_iter().zip(&mut counts) {
            *count += compare(analysis, &program, &procedure, graph.facts(analysis));
        }
    }
    assert_enough("sets of SSA form", seeds.end, &counts);
}

/// Every value counts here, shown or not. So this also finds a value that is live between blocks
/// and has no name.
#[test]
fn a_value_or_a_slot_is_live_where_its_instructions_say() {
    let (seeds, mut counts) = (seeds(15), [0; 2]);
    for seed in seeds.clone() {
        for program in [Language::Llvm, Language::C].map(|language| Program::random(language, seed))
        {
            for procedure in ["", "mem2reg", ALL_PASSES].map(|passes| program.after(passes)) {
                let graph =
                    graph_of(&procedure.func, &|value| !is_only_read_for_phis(&procedure, value));
                for (analysis, count) in ["liveness", "dominators"].into_iter().zip(&mut counts) {
                    *count += compare(analysis, &program, &procedure, graph.facts(analysis));
                }
            }
        }
    }
    assert_enough("liveness and dominators of LLVM IR and C", 2 * seeds.end, &counts);
}

/// Simple writes such a load inside the phi, so its variable is used on the edge.
fn is_only_read_for_phis(procedure: &Procedure, value: Value) -> bool {
    let func = &procedure.func;
    func.definition(value).is_some_and(|data| matches!(data.op, Op::Load(_)))
        && func.users(value).all(|user| func[user].op == Op::Phi)
        && procedure.variable_of(value).is_none()
}

pub fn is_slot(func: &Function, value: Value) -> bool {
    func.definition(value).is_some_and(|data| matches!(data.op, Op::Alloca { .. }))
}

pub fn has_escaped(func: &Function, slot: Inst) -> bool {
    func.users(slot).any(|user| match func[user].op {
        Op::Load(_) => false,
        Op::Store(_) => func[user].operands[0] == slot,
        _ => true,
    })
}

/// One step for each instruction. The variables are the slots, and the values that are `named`.
fn graph_of(func: &Function, is_named: &dyn Fn(Value) -> bool) -> Graph {
    let name = |value: Value| func.source_name(value).into_owned();
    let is_variable = |value: Value| !value.is_const() && !is_slot(func, value) && is_named(value);
    let step = |inst: Inst| {
        let data = &func[inst];
        let mut step = Step::default();
        if data.op != Op::Phi {
            step.uses =
                data.operands.iter().copied().filter(|&it| is_variable(it)).map(name).collect();
        }
        step.assigns =
            (data.ty != Type::Void && is_variable(inst.into())).then(|| name(inst.into()));
        match (data.op, &data.operands[..]) {
            (Op::Load(_), &[slot]) if is_slot(func, slot) => _ = step.uses.insert(name(slot)),
            // A parameter and its slot are one variable, which this store neither uses nor assigns.
            (Op::Store(_), &[value @ Value::Arg(_), slot]) if name(value) == name(slot) => {
                step.uses.clear()
            }
            (Op::Store(_), &[_, slot]) if is_slot(func, slot) => step.assigns = Some(name(slot)),
            (Op::Load(_), &[address]) => step.reads_memory = !is_global(func, address),
            (Op::Call(_), _) => step.reads_memory = true,
            _ => {}
        }
        step.computes.extend(computation(func, inst, &is_variable));
        Step { has_right_side: step.assigns.is_some() || is_inside_assignment(func, inst), ..step }
    };
    let blocks = Vec::from_iter(func.blocks());
    let node = |&block| {
        let phis = func.succs(block).iter().flat_map(|&succ| func.phis(succ));
        let inputs = phis.filter_map(|phi| func[phi].incoming(block));
        let input = |value: Value| match func.definition(value) {
            Some(load) if matches!(load.op, Op::Load(_)) && !is_named(value) => {
                Some(name(load.operands[0]))
            }
            _ => is_variable(value).then(|| name(value)),
        };
        Node {
            name: phiscope_llvm::bare_name(&func.context, func.block_name(block)).into(),
            steps: func.insts(block).map(step).collect(),
            succs: func
                .succs(block)
                .iter()
                .map(|succ| blocks.iter().position(|it| it == succ).unwrap())
                .collect(),
            phi_inputs: inputs.filter_map(input).collect(),
        }
    };
    let escaped =
        func.insts(func.entry()).filter(|&it| is_slot(func, it.into()) && has_escaped(func, it));
    Graph {
        blocks: blocks.iter().map(node).collect(),
        escaped: escaped.map(|slot| name(slot.into())).collect(),
    }
}

fn is_global(func: &Function, address: Value) -> bool {
    matches!(func.context.const_kind(address), Some(phiscope_ir::ConstKind::Global(_)))
}

/// As `a + b` is in `x = ask(a + b)`.
fn is_inside_assignment(func: &Function, inst: Inst) -> bool {
    let mut users = std::iter::successors(func.only_user(inst), |&user| func.only_user(user));
    users.find(|&user| func[user].op == Op::Phi || func.version_of(user.into()).is_some()).is_some()
}

/// Only for three-address code with one operator in a statement.
fn computation(
    func: &Function,
    inst: Inst,
    is_variable: &dyn Fn(Value) -> bool,
) -> Option<Computation> {
    use BinaryOp::*;
    let is_mask = |value: Value| {
        func.definition(value).is_some_and(|data| {
            data.op == Op::Binary(And)
                && func.context.as_int(data.operands[1]).is_some_and(|it| it.to_u64() == Some(63))
        })
    };
    let (Op::Binary(op), false) = (func[inst].op, is_mask(inst.into())) else { return None };
    let ops = [Add, Sub, Mul, SDiv, SRem, Shl, AShr, And, Or, Xor];
    let operator = ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"]
        [ops.iter().position(|&it| it == op)?];
    let operands = [0, 1].map(|nth| match func[inst].operands[nth] {
        mask @ Value::Inst(and) if is_mask(mask) => func[and].operands[0],
        operand => operand,
    });
    let [left, right] = operands.map(|operand| match operand.is_const() {
        true => phiscope_llvm::print_value(func, operand),
        false => func.source_name(operand).into(),
    });
    let operands =
        operands.into_iter().filter(|&it| is_variable(it)).map(|it| func.source_name(it).into());
    Some(Computation {
        text: format!("{left} {operator} {right}"),
        operands: operands.collect(),
        reads_memory: false,
    })
}
