//! Questions about the next visit.

use phiscope_explain::{Mention, say};
use phiscope_ir::{Inst, Op, Value};
use phiscope_rules::sccp::{Lattice, MAX_PHI_ENTRIES, Node};

use super::telling::Visit;
use crate::walkthroughs::Prediction;

/// `None` unless the answer follows from the values that the graph shows.
pub fn about(visit: &Visit) -> Option<Prediction> {
    let (state, func) = (visit.state, visit.state.func);
    let Node::Value(Value::Inst(inst)) = state.current.filter(|_| visit.is_plain())? else {
        return None;
    };
    let data = &func[inst];
    let is_informed = |index: usize| {
        !data.operands[index].is_const()
            && state.lattice(state.operand(inst, index)) != Lattice::Bottom
    };
    match data.op {
        _ if visit.old == Lattice::Bottom.spell(func) => None,
        Op::Branch if data.blocks[0] != data.blocks[1] => Some(which_edges(visit, inst)),
        Op::Phi if data.operands.len() <= MAX_PHI_ENTRIES && data.ty.is_int() => {
            Some(which_value(visit, inst))
        }
        Op::Binary(_) | Op::ICmp(_) if data.ty.is_int() && (0..2).any(is_informed) => {
            Some(which_value(visit, inst))
        }
        _ => None,
    }
}

fn which_edges(visit: &Visit, branch: Inst) -> Prediction {
    let (state, block) = (visit.state, visit.state.func.block_of(branch));
    let targets = &state.func[branch].blocks;
    let [first, second] = [0, 1].map(|index| state.edges.contains(&(block, targets[index])));
    let only = |target| say!("Only the edge to {target}", target);
    Prediction {
        prompt: say!(
            "The solver visits the branch in {block} next. Which of its edges are executable after that?",
            block
        ),
        options: vec![say!("Neither edge"), only(targets[0]), only(targets[1]), say!("Both edges")],
        right: usize::from(first) + 2 * usize::from(second),
    }
}

fn which_value(visit: &Visit, inst: Inst) -> Prediction {
    let (state, data) = (visit.state, &visit.state.func[inst]);
    let new = state.spell(Node::Value(inst.into()));
    // The likely mistakes are to keep the old value, or to take that of one input.
    let mut between = vec![new.clone(), visit.old.clone()];
    match data.op {
        Op::ICmp(_) => between.extend(
            [true, false].map(|truth| state.spell(Node::Value(state.func.context.bool(truth)))),
        ),
        _ => between.extend(
            (0..data.operands.len().min(3)).map(|index| state.spell(state.operand(inst, index))),
        ),
    }
    let [top, bottom] = [Lattice::Top, Lattice::Bottom].map(|end| end.spell(state.func));
    between.retain(|option| *option != top && *option != bottom);
    between.sort();
    between.dedup();
    let options = [vec![top], between, vec![bottom]].concat();
    Prediction {
        prompt: say!("The solver visits {inst} next. What is its lattice value after that?", inst),
        right: options.iter().take_while(|option| **option != new).count(),
        options: options
            .into_iter()
            .map(|option| say!("{option}", option = Mention::code(option)))
            .collect(),
    }
}
