//! The order of the blocks, and how code gets a place on one edge.

use phiscope_analysis::{Analyses, Analysis, DependsOn, always_continues, speculation_hazard};
use phiscope_ir::{Block, Editor, EntitySet, Function, Inst, InstData, Op, Phis, SecondaryMap};

use crate::support::metadata::copy_metadata;
use crate::{Condition, Search};

pub(super) static SURE_TO_RUN: Condition = Condition::correct(
    "sure-to-run",
    "It would have run anyway, or it cannot trap",
    "{culprit} may never return, so an earlier {inst} might trap where the original program did not",
);

pub(super) static OWN_BLOCK: Condition = Condition::possible(
    "own-block",
    "A copy would run on no other path",
    "A copy of {inst} is needed on the critical edge from {pred} to {block}, {obstacle}",
);

pub(super) static ONE_COPY: Condition = Condition::profitable(
    "one-copy",
    "At most one copy is added, so the code does not grow",
    "{inst} would need a copy on each of the edges from {preds}, and the code would grow",
);

pub(super) struct ReversePostorder {
    blocks: Vec<Block>,
    places: SecondaryMap<Block, Option<u32>>,
}

impl ReversePostorder {
    /// Only the reachable ones.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Whether the edge is reachable, and does not go back to an earlier block.
    pub fn goes_forward(&self, from: Block, to: Block) -> bool {
        self.places[from].is_some() && self.places[from] < self.places[to]
    }
}

impl Analysis for ReversePostorder {
    fn compute(func: &Function, _: &Analyses) -> ReversePostorder {
        let (mut blocks, mut seen) = (Vec::new(), EntitySet::new());
        seen.insert(func.entry());
        let mut path = vec![(func.entry(), func.succs(func.entry()).iter())];
        while let Some((block, succs)) = path.last_mut() {
            match succs.find(|&&succ| seen.insert(succ)) {
                Some(&succ) => path.push((succ, func.succs(succ).iter())),
                None => {
                    blocks.push(*block);
                    path.pop();
                }
            }
        }
        blocks.reverse();
        let places = blocks.iter().copied().zip((0..).map(Some)).collect();
        ReversePostorder { blocks, places }
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Edges
    }
}

/// Whether code at the end of `pred` runs just before its one successor, with nothing in between.
pub(super) fn only_jumps(func: &Function, pred: Block) -> bool {
    func.succs(pred).len() == 1
        && matches!(func[func.terminator(pred)].op, Op::Jump | Op::Switch | Op::IndirectBr)
}

pub(super) fn can_split(func: &Function, pred: Block, block: Block) -> bool {
    func.succs(pred).len() > 1
        && func[func.terminator(pred)].op != Op::IndirectBr
        && !func[func.first_non_phi(block)].op.is_pad()
}

/// Puts an empty block on the first edge from `pred` to `block`.
pub(super) fn split(edit: &mut Editor, pred: Block, block: Block) -> Block {
    let index = edit.succs(pred).iter().position(|&succ| succ == block).expect("the edge exists");
    let [from, to] = [pred, block].map(|end| edit.stem(edit.block_name(end), "edge"));
    let name = format!("{from}.to.{to}");
    let middle = edit.add_block(&name, edit.next_block(pred), pred);
    let jump = edit.set_terminator(middle, InstData::jump(block), Some(pred), Phis::Keep);
    copy_metadata(edit, edit.terminator(pred), jump, &["dbg"]);
    edit.redirect_edge(pred, index, middle, None, Phis::Keep);
    middle
}

/// An instruction above `inst` in its block after which control may not go on.
pub(super) fn exit_above(func: &Function, inst: Inst) -> Option<Inst> {
    func.insts_before(inst).find(|&above| !always_continues(func, above))
}

/// What makes it unsafe to run `inst` before its block is entered.
pub(super) fn guard_of(func: &Function, inst: Inst) -> Option<Inst> {
    speculation_hazard(func, inst).and_then(|_| exit_above(func, inst))
}

/// Checks [`OWN_BLOCK`]. `critical` is a predecessor that needs a copy of `inst` and has no place for it.
pub(super) fn check_own_block(
    search: &mut Search,
    inst: Inst,
    critical: Option<Block>,
) -> Option<()> {
    let (func, tree) = (search.func, search.dominators());
    let block = func.block_of(inst);
    let obstacle = |pred| match () {
        () if !can_split(func, pred, block) => "which cannot be split",
        () if tree.dominates(block, pred) => "and LLVM does not split a loop's back edge for that",
        () => "which must be split first",
    };
    check!(
        search,
        OWN_BLOCK,
        critical.is_none(),
        inst,
        pred = critical,
        block,
        obstacle = critical.map(obstacle)
    );
    Some(())
}
