//! Which slots and values are variables.

use std::cell::OnceCell;

use cranelift_entity::{PrimaryMap, entity_impl};
use phiscope_analysis::call_has;
use phiscope_explain::simple::{Simple, is_variable, parameter_home};
use phiscope_ir::{EntitySet, Function, Inst, Op, Sign, Type, Value};
use phiscope_llvm::print_value;
use rustc_hash::FxHashMap;

use super::Procedure;

/// Parameters come first, and then the others in the order of the text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(u32);
entity_impl!(Variable, "variable");

impl Variable {
    /// Stands for all that a load through a pointer can read.
    pub const MEMORY: Variable = Variable(u32::MAX - 1);
    /// Stands for every variable whose address is taken.
    pub const ANY_ESCAPED: Variable = Variable(u32::MAX - 2);
}

pub(super) struct VariableData {
    /// The slot, or the SSA value itself.
    home: Value,
    is_parameter: bool,
    pub has_escaped: bool,
    name: OnceCell<String>,
}

#[derive(Default)]
pub(super) struct Found {
    pub variables: PrimaryMap<Variable, VariableData>,
    pub slots: FxHashMap<Inst, Variable>,
    pub values: FxHashMap<Value, Variable>,
}

pub(super) fn find(func: &Function, simple: &Simple, folded: &EntitySet<Inst>) -> Found {
    let insts = || func.blocks().flat_map(|block| func.insts(block));
    // `setjmp` returns a second time, with whatever the variables hold by then.
    let can_jump_back = insts().any(|inst| call_has(func, inst, "returns_twice"));
    let mut found = Found::default();
    let mut add = |home: Value, is_parameter: bool| {
        let slot = home.as_inst().filter(|&inst| matches!(func[inst].op, Op::Alloca { .. }));
        if slot.is_some_and(|slot| found.slots.contains_key(&slot)) {
            return;
        }
        let has_escaped = slot.is_some_and(|slot| can_jump_back || !simple.is_private(slot));
        let data = VariableData { home, is_parameter, has_escaped, name: OnceCell::new() };
        let variable = found.variables.push(data);
        match slot {
            Some(slot) => found.slots.insert(slot, variable),
            None => found.values.insert(home, variable),
        };
    };
    // An array or a struct that is used by its parts is memory, and not one variable.
    let is_variable_slot = |slot: Inst| {
        let is_scalar =
            matches!(func[slot].op, Op::Alloca { ty, .. } if func.context.compound(ty).is_none());
        is_variable(func, slot) && (is_scalar || simple.is_private(slot))
    };
    for parameter in func.args().map(Value::Arg) {
        let slot = func.only_user(parameter).and_then(|store| parameter_home(func, store));
        add(slot.filter(|&slot| is_variable_slot(slot)).map_or(parameter, Value::Inst), true);
    }
    for inst in insts() {
        let is_shown = match func[inst].op {
            Op::Alloca { .. } => is_variable_slot(inst),
            _ if func[inst].ty == Type::Void || folded.contains(inst) => false,
            Op::Call(_) => !func.is_unused(inst) || func.version_of(inst.into()).is_some(),
            _ => true,
        };
        if is_shown {
            add(inst.into(), false);
        }
    }
    found
}

impl Procedure {
    pub fn variables(&self) -> impl ExactSizeIterator<Item = Variable> {
        self.variables.keys()
    }

    /// In the notation of the graph.
    pub fn name(&self, variable: Variable) -> &str {
        let VariableData { home, name, .. } = &self.variables[variable];
        name.get_or_init(|| match self.has_llvm_names {
            true => print_value(&self.func, *home),
            false => self.func.source_name(*home).into(),
        })
    }

    /// Its slot, or the SSA value that it is.
    pub fn home(&self, variable: Variable) -> Value {
        self.variables[variable].home
    }

    pub fn type_of(&self, variable: Variable) -> Type {
        let home = self.home(variable);
        match self.func.definition(home).map(|data| data.op) {
            Some(Op::Alloca { ty, .. }) => ty,
            _ => self.func.type_of(home),
        }
    }

    pub fn is_parameter(&self, variable: Variable) -> bool {
        self.variables[variable].is_parameter
    }

    pub fn has_escaped(&self, variable: Variable) -> bool {
        self.variables[variable].has_escaped
    }

    pub fn is_unsigned(&self, variable: Variable) -> bool {
        self.func.sign_of(self.home(variable)) == Some(Sign::Unsigned)
    }

    /// The variable that an SSA value is.
    pub fn variable_of(&self, value: Value) -> Option<Variable> {
        self.values.get(&value).copied()
    }

    /// The same, or the variable that a load with no row of its own reads.
    pub fn variable_read_as(&self, value: Value) -> Option<Variable> {
        self.variable_of(value).or_else(|| self.effect(value.as_inst()?).reads)
    }
}
