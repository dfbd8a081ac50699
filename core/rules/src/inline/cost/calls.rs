//! What a call inside the callee adds to the cost of inlining.

use phiscope_analysis::{CallSite, cost};
use phiscope_ir::{ConstKind, Inst, Name};

use super::instructions::with_cost;
use super::{CALL_PENALTY, Charge, Detail, Estimate, Estimator, INSTRUCTION, Veto, cost_of_call};
use crate::inline::limit::{Limit, Threshold};
use crate::inline::visit::{Mark, Visit};

/// Intrinsics that claim to write memory only to keep their place.
const ONLY_MARKERS: [&str; 5] =
    ["lifetime", "invariant", "sideeffect", "experimental.noalias.scope.decl", "var.annotation"];

impl Estimator<'_> {
    pub(super) fn call(&mut self, inst: Inst) -> (Charge, i64) {
        let (callee, context) = (self.callee, &self.callee.context);
        let site = CallSite::of(callee, inst).expect("it is a call");
        self.must_not_be_copied |= site.has("noduplicate");
        if let Some(constant) = site.intrinsic().and_then(|_| self.folded(inst)) {
            return with_cost(constant);
        }
        if site.is_intrinsic("is.constant") {
            return with_cost(Charge::Constant(
                context.bool(self.constant(site.args()[0]).is_some()),
            ));
        }
        if site.memory().writes && !ONLY_MARKERS.iter().any(|family| site.is_intrinsic(family)) {
            self.pointers.forget_loads();
        }
        if ["memset", "memcpy", "memmove"].iter().any(|family| site.is_intrinsic(family)) {
            return with_cost(Charge::Instruction);
        }
        let charge = self.opaque(inst);
        let target =
            self.constant(site.callee()).and_then(|known| match *context.const_kind(known)? {
                ConstKind::Global(name) => context.global(name),
                _ => None,
            });
        let target = target.filter(|target| {
            target.signature().is_some_and(|signature| signature.ty == site.call.signature.ty)
        });
        let plain = (site.args().len() as i64 + 1) * INSTRUCTION;
        let Some(target) = target else { return (Charge::Call, plain) };
        if target.name == callee.name {
            self.estimate.veto = Some(Veto::Recursive);
        }
        // An intrinsic, or a function such as `sqrt`, becomes an instruction and not a call.
        let is_instruction =
            !site.args().is_empty() && cost(callee, inst) == 1 && !target.is_internal;
        match site.callee().is_const() {
            true if site.intrinsic().is_some() || is_instruction => with_cost(charge),
            false if self.passed.is_some() => (Charge::Call, plain - self.bonus(inst, target.name)),
            _ => (Charge::Call, plain + CALL_PENALTY),
        }
    }

    /// A call through a pointer becomes a call of `target`, which may then be inlined in its turn.
    fn bonus(&self, call: Inst, target: Name) -> i64 {
        let threshold = Threshold::OF_INDIRECT_CALL;
        let spare = match self.passed.into_iter().flatten().find(|body| body.name == target) {
            // LLVM has given up by now, and never sees it.
            _ if self.has_reached_limit => 0,
            Some(body) => {
                let visit = Visit {
                    call,
                    callee: body.clone(),
                    passed: Vec::new(),
                    is_only_use: false,
                    frequency: 1.0,
                    is_caller_recursive: false,
                    mark: Mark::default(),
                };
                let nested = Estimate::new(self.callee, &visit, threshold, Detail::Outcome, false);
                i64::from(nested.veto.is_none()) * (nested.limit.total() as i64 - nested.cost)
            }
            None => {
                let limit = Limit::at_most((self.callee, call), false, 1.0, threshold);
                limit.total() as i64 + cost_of_call(self.callee, call)
            }
        };
        spare.max(0)
    }
}
