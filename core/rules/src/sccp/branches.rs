//! Where a branch may go, and what its test tells about the value that it tests.

use phiscope_analysis::values::Range;
use phiscope_ir::{Block, ConstKind, Function, Inst, IntPredicate, Op};
use smallvec::{SmallVec, smallvec};

use super::lattice::Lattice;
use super::solution::Solution;

/// The blocks that `terminator` may go to. There are none while it waits for the value that it tests.
pub(super) fn targets(
    func: &Function,
    solution: &Solution,
    terminator: Inst,
) -> SmallVec<[Block; 4]> {
    let data = &func[terminator];
    let has_choice = matches!(data.op, Op::Branch | Op::IndirectBr)
        || (data.op == Op::Switch && data.blocks.len() > 1);
    let tested =
        if has_choice { solution.of_operand(func, terminator, 0) } else { Lattice::Bottom };
    match (data.op, &tested) {
        _ if tested.is_undecided() => SmallVec::new(),
        (Op::Branch, _) if let Some(condition) = tested.as_int() => {
            smallvec![data.blocks[usize::from(condition.is_zero())]]
        }
        (Op::Switch, Lattice::Range { range, .. }) => {
            let range = tested.numbers(func, range.bits());
            let is_possible =
                |case| func.context.as_int(case).is_some_and(|int| range.contains(int));
            let cases = data.cases().filter(|&(case, _)| is_possible(case));
            let mut targets: SmallVec<_> = cases.map(|(_, target)| target).collect();
            if range.size().is_none_or(|size| size > targets.len() as u64) {
                targets.insert(0, data.blocks[0]);
            }
            targets
        }
        (Op::IndirectBr, &Lattice::Constant { value, .. })
            if let Some(&ConstKind::BlockAddress { function, block }) =
                func.context.const_kind(value) =>
        {
            let target = func.addressed_block(block).filter(|_| function == func.name);
            target.into_iter().filter(|target| data.blocks.contains(target)).collect()
        }
        _ => data.blocks.clone(),
    }
}

/// The lattice value of a version: that of its parent, narrowed by what the test has shown.
pub(super) fn narrowed(func: &Function, solution: &Solution, version: usize) -> Lattice {
    let version = &solution.versions.all[version];
    let parent = solution.of(func, version.parent);
    let Some((predicate, other)) = version.relation else { return parent };
    let other = solution.of(func, other);
    if other == Lattice::Top {
        return Lattice::Top;
    }
    if let Some(bits) = parent.as_range().or(other.as_range()).map(Range::bits) {
        let allowed = other
            .as_range()
            .map_or(Range::full(bits), |other| Range::allowed_region(predicate, other));
        let before = parent.as_range().cloned().unwrap_or(Range::full(bits));
        // A branch on undef is undefined behaviour, so the value is not undef after it. But a test
        // that the range decides is about to be folded, and then proves nothing.
        if parent.as_range().is_some()
            && !parent.is_constant()
            && parent.may_be_undef()
            && allowed.contains_range(&before)
        {
            return parent;
        }
        let after = allowed.intersect(&before);
        // One range cannot say both "not 0" and "not 5". LLVM keeps the first.
        let keeps_before = before.inverse().as_single().is_some() && !before.contains_range(&after);
        return Lattice::of_range(if keeps_before { before } else { after });
    }
    // Two pointers with one address may belong to different objects, so only null stands in for one.
    let may_stand_in = |value| !func.type_of(value).is_ptr() || func.context.is_zero(value);
    match (predicate, other) {
        (IntPredicate::Eq, Lattice::Constant { value, .. }) if may_stand_in(value) => {
            Lattice::of_constant(func, value)
        }
        (IntPredicate::Eq, Lattice::Not(value))
        | (IntPredicate::Ne, Lattice::Constant { value, .. }) => Lattice::Not(value),
        _ => parent,
    }
}
