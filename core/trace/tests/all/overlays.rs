//! The analyses behind the overlays, against their definitions, on random functions.

use std::collections::BTreeSet;

use phiscope_analysis::{Analyses, ControlDependence, Frontiers, PostDominators, two_arrivals};
use phiscope_ir::{Block, DominatorTree, Function};
use phiscope_trace::Pipeline;

use crate::{functions, random_ir};

fn ssa_functions() -> Vec<Function> {
    let mut all = functions(&random_ir::module(0..260, false));
    all.iter_mut().for_each(|func| _ = Pipeline::parse("mem2reg").unwrap().run(func).unwrap());
    all
}

/// The blocks that paths from `starts` reach without entering `avoided`.
fn reach(func: &Function, starts: &[Block], avoided: Option<Block>) -> BTreeSet<Block> {
    let (mut seen, mut waiting) = (BTreeSet::new(), starts.to_vec());
    while let Some(block) = waiting.pop() {
        if Some(block) != avoided && seen.insert(block) {
            waiting.extend(func.succs(block));
        }
    }
    seen
}

#[test]
fn a_frontier_is_where_dominance_ends() {
    for func in ssa_functions() {
        let frontiers = Analyses::default().get::<Frontiers>(&func);
        let live = reach(&func, &[func.entry()], None);
        for &block in &live {
            let dominated = &live - &reach(&func, &[func.entry()], Some(block));
            let succs = dominated.iter().flat_map(|&it| func.succs(it)).copied();
            let expected: BTreeSet<Block> =
                succs.filter(|succ| *succ == block || !dominated.contains(succ)).collect();
            assert_eq!(frontiers.of(block).iter().copied().collect::<BTreeSet<_>>(), expected);
        }
    }
}

#[test]
fn a_post_dominator_is_on_every_way_out() {
    for func in ssa_functions() {
        let tree = Analyses::default().get::<PostDominators>(&func);
        let can_end = |from, avoided| {
            reach(&func, &[from], avoided).iter().any(|&it| func.succs(it).is_empty())
        };
        for block in func.blocks() {
            let expected: BTreeSet<Block> = func
                .blocks()
                .filter(|&it| can_end(it, None) && !can_end(it, Some(block)))
                .collect();
            assert_eq!(tree.subtree(block).iter().copied().collect::<BTreeSet<_>>(), expected);
        }
    }
}

#[test]
fn a_block_depends_on_an_edge_that_must_lead_to_it_from_a_block_that_need_not() {
    let mut dependences = 0;
    for func in ssa_functions() {
        let control = Analyses::default().get::<ControlDependence>(&func);
        let can_end = |from, avoided| {
            reach(&func, &[from], avoided).iter().any(|&it| func.succs(it).is_empty())
        };
        for block in func.blocks() {
            let must_reach = |from| can_end(from, None) && !can_end(from, Some(block));
            let edges =
                func.blocks().flat_map(|from| func.succs(from).iter().map(move |&to| (from, to)));
            let decides = |&(from, to): &(Block, Block)| {
                must_reach(to) && (from == block || !must_reach(from))
            };
            let expected: BTreeSet<_> = edges.filter(decides).collect();
            assert_eq!(control.of(block).iter().copied().collect::<BTreeSet<_>>(), expected);
            dependences += expected.len();
        }
    }
    assert!(dependences > 500, "only {dependences} dependences");
}

#[test]
fn a_phi_is_explained_by_two_real_paths_with_different_values() {
    let mut explained = 0;
    for func in ssa_functions() {
        let tree = DominatorTree::new(&func);
        for phi in func.blocks().flat_map(|block| func.phis(block)) {
            let Some(arrivals) = two_arrivals(&func, &tree, phi) else { continue };
            assert_ne!(arrivals[0].value, arrivals[1].value);
            for arrival in arrivals {
                let [.., pred, last] = arrival.path[..] else { panic!("{arrival:?} has no edge") };
                assert!(arrival.path.windows(2).all(|edge| func.succs(edge[0]).contains(&edge[1])));
                assert_eq!(
                    (last, func[phi].incoming(pred)),
                    (func.block_of(phi), Some(arrival.value))
                );
            }
            explained += 1;
        }
    }
    assert!(explained > 100, "only {explained} phis were explained");
}
