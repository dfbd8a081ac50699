//! The table of one block: a row for each value number, and the variables that hold it now.

use phiscope_analysis::Expression;
use phiscope_ir::{Inst, Type, Value};
use rustc_hash::FxHashMap;

use crate::Mention;

/// The index of a row. It is shown from `#1` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number(pub usize);

impl From<Number> for Mention {
    fn from(number: Number) -> Mention {
        Mention::code(format!("#{}", number.0 + 1))
    }
}

/// What a value number stands for.
#[derive(Clone, Debug)]
pub enum Row {
    Constant(Value),
    /// What this variable held when it was read, with no assignment to it known.
    Variable(Inst),
    /// A value that is not looked into: a parameter, a phi, a call's result, or another block's.
    Given(Value),
    /// The first instruction that computed it, and the numbers of its operands.
    Computed(Inst, Vec<Number>),
}

#[derive(Default)]
pub(super) struct Table {
    /// For each number, the first value that got it.
    pub leaders: Vec<Value>,
    /// For each number, the variables that hold it, oldest first.
    holders: Vec<Vec<Inst>>,
    pub values: FxHashMap<Value, Number>,
    pub expressions: FxHashMap<Expression, Number>,
    /// By the number of the address. Each has the length that `writes` had at the load.
    pub loads: FxHashMap<(Number, Type), (Number, usize)>,
    /// The instructions so far that may have changed what a pointer leads to.
    pub writes: Vec<Inst>,
    variables: FxHashMap<Inst, Number>,
    /// For each variable, what last changed it or may have.
    pub changed_by: FxHashMap<Inst, Inst>,
    /// The variables with a number that such a write may change.
    pub exposed: Vec<Inst>,
}

impl Table {
    pub fn add(&mut self, leader: Value) -> Number {
        let number = Number(self.leaders.len());
        self.leaders.push(leader);
        self.holders.push(Vec::new());
        self.values.insert(leader, number);
        number
    }

    pub fn leader(&self, value: Value) -> Value {
        self.values.get(&value).map_or(value, |number| self.leaders[number.0])
    }

    pub fn held_by(&self, variable: Inst) -> Option<Number> {
        self.variables.get(&variable).copied()
    }

    /// The variable that has held `number` for longest.
    pub fn holder(&self, number: Number) -> Option<Inst> {
        self.holders[number.0].first().copied()
    }

    pub fn assign(&mut self, variable: Inst, number: Number) {
        if self.held_by(variable) != Some(number) {
            self.forget(variable);
            self.variables.insert(variable, number);
            self.holders[number.0].push(variable);
        }
    }

    /// Says whether `variable` had a number.
    pub fn forget(&mut self, variable: Inst) -> bool {
        let Some(old) = self.variables.remove(&variable) else { return false };
        self.holders[old.0].retain(|&holder| holder != variable);
        true
    }
}
