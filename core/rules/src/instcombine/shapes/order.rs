//! The reachable blocks in reverse postorder. Apart from phis, each instruction then comes after
//! its operands.

use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::{Block, Function};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct ReversePostorder {
    pub blocks: Vec<Block>,
    numbers: FxHashMap<Block, usize>,
}

impl ReversePostorder {
    /// Every cycle has such an edge, even one that is not a natural loop.
    pub fn leads_back(&self, from: Block, to: Block) -> bool {
        self.numbers.get(&from).is_none_or(|from| self.numbers.get(&to) <= Some(from))
    }
}

impl Analysis for ReversePostorder {
    fn compute(func: &Function, _: &Analyses) -> ReversePostorder {
        let (mut blocks, mut seen) = (Vec::new(), FxHashSet::from_iter([func.entry()]));
        let mut path = vec![(func.entry(), 0)];
        while let Some((block, next)) = path.pop() {
            match func.succs(block).get(next) {
                Some(&succ) => {
                    path.push((block, next + 1));
                    path.extend(seen.insert(succ).then_some((succ, 0)));
                }
                None => blocks.push(block),
            }
        }
        blocks.reverse();
        ReversePostorder { numbers: blocks.iter().copied().zip(0..).collect(), blocks }
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Edges
    }
}
