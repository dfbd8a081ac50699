//! The ranges that the rules read, and how they are put into words.

use std::rc::Rc;

use phiscope_analysis::values::Range;
use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::{ConstKind, Function, Inst, Int, Value};

use super::lattice::{Lattice, range_bits};
use super::solution::{Solution, Undef};
use super::solver::Solver;
use crate::Mention;

/// The ranges that hold in the function as it stands.
///
/// The solver may decide that `φ(undef, 5)` is 5, and that the phi plus 1 cannot overflow. That is
/// true only once the phi has been replaced by 5. So the pass replaces constants first, and then
/// trusts its solution. A rule that runs alone assumes nothing about undef.
pub(super) struct Bounds(pub Rc<Solution>);

impl Analysis for Bounds {
    fn compute(func: &Function, analyses: &Analyses) -> Bounds {
        let start = Solution::start(func, analyses, Undef::Unknown);
        Bounds(Rc::new(Solver::new(func, start).solve(None)))
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

impl Bounds {
    /// `None` if the operand is not made of integers, or if `user` never runs.
    pub fn of_operand(&self, func: &Function, user: Inst, index: usize) -> Option<(Value, Range)> {
        let value = func[user].operands[index];
        let bits = range_bits(func, func.type_of(value))?;
        let may_run = self.0.is_executable(func.block_of(user));
        may_run.then(|| (value, self.0.of_operand(func, user, index).numbers(func, bits)))
    }

    pub fn of_operands(
        &self,
        func: &Function,
        user: Inst,
        indices: std::ops::Range<usize>,
    ) -> Option<Vec<(Value, Range)>> {
        indices.map(|index| self.of_operand(func, user, index)).collect()
    }
}

/// What the ranges say about `operands`, as a clause.
pub(super) fn facts(func: &Function, operands: &[(Value, Range)]) -> Mention {
    let known = operands.iter().filter(|(value, range)| !value.is_const() && !range.is_full());
    let clauses: Vec<_> =
        known.map(|(value, range)| Lattice::of_range(range.clone()).clause(func, *value)).collect();
    let constants: Vec<Value> =
        operands.iter().map(|&(value, _)| value).filter(|value| value.is_const()).collect();
    match (&clauses[..], &constants[..]) {
        ([], []) => "no operand rules that out".into(),
        ([], _) => {
            say!("it uses the {constants|constant|constants} {constants}", constants = &constants)
                .into()
        }
        _ => say!("at this point {clauses}", clauses = Mention::list(clauses)).into(),
    }
}

/// The integer that `value` is written as, in every lane if it is a vector.
pub(super) fn literal(func: &Function, value: Value) -> Option<&Int> {
    match func.context.const_kind(value)? {
        &ConstKind::Splat(lane) => func.context.as_int(lane.into()),
        _ => func.context.as_int(value),
    }
}
