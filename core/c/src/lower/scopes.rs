//! What happens when control leaves a scope: cleanups run, and variable-length arrays are freed.

use std::rc::Rc;

use super::function::Lowerer;
use super::graph::Operand;
use crate::tree::Expr;

#[derive(Clone)]
pub enum Duty {
    /// Puts the stack back as it was before an array.
    RestoreStack(Operand),
    Cleanup(Rc<Expr>),
}

impl Lowerer<'_, '_> {
    /// Does the duties after the first `kept`, the latest first.
    pub fn leave_scopes(&mut self, kept: usize) {
        let duties = self.duties.get(kept..).unwrap_or_default().to_vec();
        // Restoring the earliest stack frees the later arrays too.
        let earliest = duties.iter().position(|duty| matches!(duty, Duty::RestoreStack(_)));
        for (index, duty) in duties.iter().enumerate().rev() {
            match duty {
                _ if self.graph.current.is_none() => break,
                Duty::Cleanup(call) => self.effect(call),
                Duty::RestoreStack(mark) if earliest == Some(index) => {
                    self.module.declare("void @llvm.stackrestore.p0(ptr)");
                    self.graph.effect(format_args!("call void @llvm.stackrestore.p0(ptr {mark})"));
                }
                Duty::RestoreStack(_) => {}
            }
        }
    }

    pub fn end_scope(&mut self, kept: usize) {
        self.leave_scopes(kept);
        self.duties.truncate(kept);
    }

    /// Before a `ret`, which itself frees the stack.
    pub fn run_cleanups(&mut self) {
        for duty in self.duties.clone().iter().rev() {
            if let (Duty::Cleanup(call), Some(_)) = (duty, self.graph.current) {
                self.effect(call);
            }
        }
    }
}
