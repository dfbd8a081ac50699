//! Kildall's constant propagation. Every edge counts, even one whose condition is known.
//!
//! ```text
//! Lattice           ⊤             no value has arrived yet
//!            … -1   0   1 …
//!                   ⊥             not a constant
//! Direction  forward
//! Boundary   every variable is ⊥, since one that is not assigned yet may hold anything
//! Meet       c ∧ c = c, and two different constants give ⊥
//! Transfer   x = a + b gives x the sum if both are constants, and otherwise ⊥
//! ```

use std::rc::Rc;

use phiscope_analysis::values::fold_constant;
use phiscope_explain::simple::shown_value;
use phiscope_ir::{ConstKind, Function, Inst, InstData, Value};

use crate::values::{Environments, Lattice};
use crate::{Analysis, Framework, Procedure, Variable};

pub static ANALYSIS: Analysis = Analysis {
    id: "constants",
    title: "Constants",
    definition: "This analysis looks for the variables that have one and the same value at a point, \
                 whichever path leads there.",
    caution: Some(
        "The address of {variables} is taken. So after a call or a store through a pointer, \
         nothing is known about {variables|it|them}.",
    ),
    note: None,
    framework: Framework::Values(|procedure| Rc::new(Environments::new(Constants, procedure))),
};

struct Constants;

impl Lattice for Constants {
    type Element = Value;

    fn meet(&self, first: Value, second: Value) -> Option<Value> {
        (first == second).then_some(first)
    }

    fn of_constant(&self, func: &Function, constant: Value) -> Option<Value> {
        let is_number =
            matches!(func.context.const_kind(constant)?, ConstKind::Int(_) | ConstKind::Float(_));
        let is_null = func.type_of(constant).is_ptr() && func.context.is_zero(constant);
        (is_number || is_null).then_some(constant)
    }

    fn evaluate(&self, func: &Function, inst: Inst, operands: &[Option<Value>]) -> Option<Value> {
        let data = &func[inst];
        // A callee is a constant too, although no variable is said to hold one.
        let is_defined =
            |value: &Value| value.is_const() && !func.context.is_undef_or_poison(*value);
        let known = operands.iter().zip(&data.operands);
        let known = known.map(|(known, &written)| known.or(Some(written).filter(is_defined)));
        let on_constants = InstData { operands: known.collect::<Option<_>>()?, ..data.clone() };
        self.of_constant(func, fold_constant(func, &on_constants)?)
    }

    fn spell(&self, procedure: &Procedure, variable: Variable, value: Value) -> Option<String> {
        let func = &procedure.func;
        Some(match func.context.as_int(value).filter(|_| procedure.is_unsigned(variable)) {
            Some(int) => int.zext(int.bits() + 1).to_string(),
            None => shown_value(func, value),
        })
    }

    fn relation(&self) -> &'static str {
        " = "
    }
}
