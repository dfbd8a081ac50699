//! The dominator tree against the definition of dominance, on random graphs.

use std::collections::HashSet;

use phiscope_ir::{Block, DominatorTree, Function};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Block `n` leads to each block in `graph[n]`, wrapped around so as to miss the entry.
fn function(graph: &[Vec<usize>]) -> Function {
    let block = |(number, targets): (usize, &Vec<usize>)| {
        let label = |target| format!("label %b{}", 1 + target % (graph.len() - 1));
        let labels: Vec<String> = targets.iter().map(label).collect();
        format!("b{number}: indirectbr ptr null, [{}]\n", labels.join(", "))
    };
    let body: String = graph.iter().enumerate().map(block).collect();
    phiscope_llvm::read(format!("define void @f() {{ {body} }}")).unwrap().function(0).unwrap()
}

fn reachable(func: &Function, avoided: Option<Block>) -> HashSet<Block> {
    let (mut seen, mut pending) = (HashSet::new(), vec![func.entry()]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && seen.insert(block) {
            pending.extend(func.succs(block));
        }
    }
    seen
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_block_dominates_what_cannot_be_reached_without_it(
        graph in prop::collection::vec(prop::collection::vec(0..100usize, 1..4), 2..24),
    ) {
        let func = function(&graph);
        let (tree, live) = (DominatorTree::new(&func), reachable(&func, None));
        for above in func.blocks() {
            let without = reachable(&func, Some(above));
            prop_assert_eq!(tree.is_reachable(above), live.contains(&above));
            for below in func.blocks() {
                prop_assert_eq!(tree.dominates(above, below), !without.contains(&below));
            }
            let subtree: HashSet<Block> = tree.subtree(above).iter().copied().collect();
            prop_assert_eq!(subtree, &live - &without);
        }
        for &block in &live {
            let strict = || live.iter().copied().filter(|&it| it != block && tree.dominates(it, block));
            prop_assert_eq!(tree.depth(block) as usize, strict().count());
            prop_assert_eq!(tree.parent(block), strict().max_by_key(|&it| tree.depth(it)));
        }
    }
}
