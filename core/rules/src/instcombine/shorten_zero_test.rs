//! If a phi is only compared with 0, an incoming value that is never 0 need not be computed. Any
//! other such value does as well.
//!
//! ```text
//! %flags = phi i32 [ %old, %entry ], [ %old.or.4, %set ]   →   %flags = phi i32 [ %old, %entry ], [ 1, %set ]
//! %none = icmp eq i32 %flags, 0                                %none = icmp eq i32 %flags, 0
//! ```

use phiscope_analysis::values::is_known_non_zero;
use phiscope_ir::{Inst, Int, Op};

use super::shapes::{Edit, Edits, at, comparison_with_constant};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "shorten-zero-test",
    title: "Use 1 for a value that is not 0",
    concept: "peephole optimisation",
    llvm: "InstCombinerImpl::visitPHINode",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, phi: Inst) -> Option<Edits> {
    let (func, context, data) = (search.func, &search.func.context, &search.func[phi]);
    let width = data.ty.int_bits().filter(|_| data.op == Op::Phi && !func.is_unused(phi))?;
    let tests_for_zero = |user: Inst| {
        comparison_with_constant(func, user.into()).is_some_and(|(predicate, _, bound)| {
            predicate.is_equality() && bound.is_zero() && func[user].flags.is_empty()
        })
    };
    (func.users(phi).nth(2).is_none() && func.users(phi).all(tests_for_zero)).then_some(())?;
    let is_other_number =
        |&value: &_| context.as_int(value).is_some_and(|number| !number.is_zero());
    let stand_in =
        data.operands.iter().copied().find(is_other_number).unwrap_or(context.int(Int::one(width)));
    at(search, phi, |_, query| {
        let (mut edits, mut values) = (Vec::new(), Vec::new());
        for (index, (value, pred)) in data.entries().enumerate() {
            if value != stand_in && is_known_non_zero(query.at(func.terminator(pred)), value) {
                edits.push(Edit::SetOperand(phi, index, stand_in));
                values.push(value);
            }
        }
        values.dedup();
        let reason = say!(
            "Use {stand_in} in place of {values} in {phi}, because it only matters that the value is not 0.",
            stand_in,
            values = &values,
            phi
        );
        (!edits.is_empty()).then(|| Edits::new(func, phi, edits, reason))
    })
}
