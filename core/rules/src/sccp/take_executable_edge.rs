//! A branch with only one executable edge becomes a jump. One with none becomes `unreachable`.
//!
//! ```text
//! br i1 false, label %report, label %next     →     br label %next
//! ```

use phiscope_analysis::distinct;
use phiscope_ir::{Block, Editor, Function, InstData, Op, Phis};

use super::lattice::Lattice;
use super::solution::Solution;
use crate::rule::found;
use crate::support::metadata::copy_metadata;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "take-executable-edge",
    title: "Take the only executable edge",
    concept: "executable edge",
    llvm: "removeNonFeasibleEdges",
    conditions: &[],
    finders: &[Finder::Block(|search, block| found(find(search, block)))],
};

struct OneWay {
    block: Block,
    taken: Option<Block>,
    others: Vec<Block>,
    tested: Lattice,
}

/// The successors of a branch or a switch that may run: the executable ones, and then the others.
/// `None` if all are executable.
pub(super) fn divide_succs(
    func: &Function,
    solution: &Solution,
    block: Block,
) -> Option<(Vec<Block>, Vec<Block>)> {
    let is_taken = |succ: &Block| solution.is_executable_edge(block, *succ);
    let has_choice =
        matches!(func[func.terminator(block)].op, Op::Branch | Op::Switch | Op::IndirectBr);
    (has_choice && solution.is_executable(block) && !func.succs(block).iter().all(is_taken))
        .then(|| distinct(func.succs(block).iter().copied()).into_iter().partition(is_taken))
}

fn find(search: &mut Search, block: Block) -> Option<OneWay> {
    let (func, solution) = (search.func, search.remembered::<Solution>());
    let (taken, others) =
        divide_succs(func, &solution, block).filter(|(taken, _)| taken.len() <= 1)?;
    let tested = solution.tested_by(func, func.terminator(block));
    Some(OneWay { block, taken: taken.first().copied(), others, tested })
}

impl Rewrite for OneWay {
    fn explain(&self, func: &Function) -> Explanation {
        let (block, terminator) = (self.block, func.terminator(self.block));
        let because = match func[terminator].operands[0] {
            tested if tested.is_const() => say!("it tests the constant {tested}", tested),
            tested => self.tested.clause(func, tested),
        };
        let reason = match self.taken {
            Some(taken) => say!(
                "Replace the test in {block} with a jump to {taken}, because {because}. The \
                 {others|edge|edges} to {others} {others|is|are} not executable.",
                block,
                taken,
                because,
                others = &self.others
            ),
            None => say!(
                "End {block} with `unreachable`, because {because}. That is undefined behaviour, \
                 so none of its edges is executable.",
                block,
                because
            ),
        };
        Explanation::new(reason).lighting([terminator])
    }

    fn apply(&self, edit: &mut Editor) {
        let old = edit.terminator(self.block);
        let ending = self.taken.map_or_else(InstData::unreachable, InstData::jump);
        let new = edit.set_terminator(self.block, ending, None, Phis::Fold);
        copy_metadata(edit, old, new, &["dbg"]);
    }
}
