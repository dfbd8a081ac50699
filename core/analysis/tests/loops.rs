//! The nest of loops against the list of each loop's blocks, on random graphs.

use phiscope_analysis::{LoopNest, loops};
use phiscope_ir::{Block, DominatorTree, Function};

/// Most edges are short, so that loops nest, and some are not, so that loops are irreducible.
fn random_function(random: &mut fastrand::Rng) -> Function {
    let count = random.i32(2..20);
    let block = |number: i32| {
        let labels: Vec<String> = (0..random.usize(1..3))
            .map(|_| {
                format!(
                    "label %b{}",
                    (number + random.i32(-4..4).max(random.i32(-4..2))).clamp(1, count - 1)
                )
            })
            .collect();
        format!("b{number}: indirectbr ptr null, [{}]\n", labels.join(", "))
    };
    let body: String = (0..count).map(block).collect();
    phiscope_llvm::read(format!("define void @f() {{ {body} }}")).unwrap().function(0).unwrap()
}

#[test]
fn the_nest_holds_each_natural_loop_and_no_other() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut deepest, mut irreducible) = (0, 0);
    for _ in 0..3000 {
        let func = random_function(&mut random);
        let nest = LoopNest::new(&func);
        let (natural, others): (Vec<_>, Vec<_>) =
            loops(&func, &DominatorTree::new(&func)).into_iter().partition(|it| it.is_natural);
        irreducible += others.len();
        for block in func.blocks() {
            let around = natural.iter().rev().filter(|it| it.blocks.contains(&block));
            let headers: Vec<Block> = around.map(|it| it.header).collect();
            assert_eq!(nest.around(block).collect::<Vec<_>>(), headers);
            deepest = deepest.max(headers.len());

            let is_only_way_in = natural.iter().any(|it| {
                func.single_succ(block) == Some(it.header)
                    && func.preds(it.header).filter(|pred| !it.blocks.contains(pred)).eq([block])
            });
            assert_eq!(nest.is_preheader(block), is_only_way_in);
        }
    }
    assert!(deepest >= 4 && irreducible >= 100, "{deepest} deep, and {irreducible} irreducible");
}
