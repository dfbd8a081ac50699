//! Numbers the values of each block, from its top to its bottom.
//!
//! An expression is looked up by its operator and the numbers of its operands. If it is in the
//! table, it gets that number. Otherwise it gets a new row.

use phiscope_analysis::values::fold_constant;
use phiscope_analysis::{
    Analyses, Analysis, DependsOn, Expression, common_operation, is_expression, may_write,
};
use phiscope_ir::{Block, Function, Inst, InstData, Op, Value};
use rustc_hash::FxHashMap;

use super::apply_identity::{Outcome, identity};
use super::table::{Number, Row, Table};
use super::variables::{assigned_by, copied_by, is_exposed, read_by};

/// What the table says about one instruction.
#[derive(Clone, Debug)]
pub enum Finding {
    /// It has the number of `earlier`, and the variable `holder` still has that value.
    Repeated {
        number: Number,
        earlier: Inst,
        holder: Option<Inst>,
    },
    Folded {
        operands: Vec<Value>,
        result: Value,
    },
    Identity {
        law: &'static str,
        outcome: Outcome,
    },
    /// It reads a variable whose value is a constant, or was in another variable first.
    Copy {
        number: Number,
        original: Value,
    },
    /// It is written as `earlier` is, but `change` came between them.
    Outdated {
        earlier: Inst,
        change: Inst,
    },
    /// It is written as `earlier` is, which is in another block.
    Elsewhere {
        earlier: Inst,
    },
}

/// One change of the table, or one lookup that succeeded. The walkthrough shows these.
#[derive(Clone, Debug)]
pub enum Event {
    Start(Block),
    Add(Row),
    /// The instruction, whose operands have these numbers, gets a number that is in the table.
    Found(Number, Vec<Number>),
    Assign(Inst, Number),
    /// A write through a pointer, or a call. Loads are outdated, and so are these variables.
    Forget(Vec<Inst>),
}

#[derive(Default)]
pub struct Numbering {
    findings: FxHashMap<Inst, Finding>,
    /// Each with the instruction that caused it.
    pub events: Vec<(Inst, Event)>,
}

/// `add nsw` may be poison where `add` is not, and two freezes may choose differently. Such a pair
/// is equal only once one has replaced the other.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    AreReplaced,
    MayStay,
}

impl Numbering {
    pub fn of(func: &Function, repeats: Repeats) -> Numbering {
        let (table, found, spellings, exposed) = Default::default();
        let mut numberer = Numberer { func, repeats, table, found, spellings, exposed };
        for block in func.blocks() {
            numberer.table = Table::default();
            let first = func.insts(block).next().expect("a block has a terminator");
            numberer.found.events.push((first, Event::Start(block)));
            func.insts(block).for_each(|inst| numberer.visit(inst));
        }
        numberer.found
    }

    pub fn finding(&self, inst: Inst) -> Option<&Finding> {
        self.findings.get(&inst)
    }
}

impl Analysis for Numbering {
    fn compute(func: &Function, _: &Analyses) -> Numbering {
        Numbering::of(func, Repeats::MayStay)
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

struct Numberer<'f> {
    func: &'f Function,
    repeats: Repeats,
    table: Table,
    found: Numbering,
    /// The last expression with each operator and each list of variables, for "why not".
    spellings: FxHashMap<Expression, Inst>,
    exposed: FxHashMap<Inst, bool>,
}

impl Numberer<'_> {
    fn visit(&mut self, inst: Inst) {
        let func = self.func;
        if let Some(variable) = read_by(func, inst) {
            self.read(inst, variable);
        } else if let Some(variable) = assigned_by(func, inst) {
            self.assignment(inst, variable);
        } else if let Some(original) = copied_by(func, inst) {
            let number = self.number_of(original, inst);
            self.table.values.insert(inst.into(), number);
        } else if is_expression(func, inst) {
            self.expression(inst);
        } else if matches!(func[inst].op, Op::Load(access) if access.is_simple()) {
            self.load(inst);
        } else if may_write(func, inst) {
            let mut variables = std::mem::take(&mut self.table.exposed);
            variables.retain(|&variable| self.table.forget(variable));
            self.table.changed_by.extend(variables.iter().map(|&variable| (variable, inst)));
            self.write(inst, variables);
        }
    }

    fn read(&mut self, read: Inst, variable: Inst) {
        let Some(number) = self.table.held_by(variable) else {
            let number = self.add(read, read.into(), Row::Variable(variable));
            return self.hold(variable, number);
        };
        self.table.values.insert(read.into(), number);
        let constant = Some(self.table.leaders[number.0]).filter(|leader| leader.is_const());
        let older = self.table.holder(number).filter(|&holder| holder != variable);
        if let Some(original) = constant.or(older.map(Value::from)) {
            self.found.findings.insert(read, Finding::Copy { number, original });
        }
    }

    fn assignment(&mut self, store: Inst, variable: Inst) {
        let value = self.func[store].operands[0];
        // The store that gives a parameter its slot is no statement of the source.
        let is_home = matches!(value, Value::Arg(_))
            && self.func.only_user(value).is_some()
            && self.table.held_by(variable).is_none();
        if !is_home {
            let number = self.number_of(value, store);
            self.hold(variable, number);
            self.found.events.push((store, Event::Assign(variable, number)));
        }
        self.table.changed_by.insert(variable, store);
        if self.is_exposed(variable) {
            self.write(store, Vec::new());
        }
    }

    fn expression(&mut self, inst: Inst) {
        let (func, data) = (self.func, &self.func[inst]);
        let callee = usize::from(data.op.call().is_some());
        let arguments = &data.operands[..data.operands.len() - callee];
        let numbers: Vec<Number> = arguments.iter().map(|&arg| self.number_of(arg, inst)).collect();
        let leaders = data.operands.iter().map(|&operand| self.table.leader(operand)).collect();
        let with_leaders = InstData { operands: leaders, ..data.clone() };

        // A division by zero is left for the program to meet.
        let result = fold_constant(func, &with_leaders).filter(|&result| {
            !func.context.is_undef_or_poison(result) && !matches!(data.op, Op::GetElementPtr { .. })
        });
        if let Some(result) = result {
            let operands = with_leaders.operands[..arguments.len()].to_vec();
            let number = self.number_of(result, inst);
            return self.reuse(inst, number, numbers, Finding::Folded { operands, result });
        }
        if let Some((law, outcome)) = identity(func, &with_leaders) {
            let number = self.number_of(outcome.value(func, inst), inst);
            return self.reuse(inst, number, numbers, Finding::Identity { law, outcome });
        }
        let twin = self.last_spelled_alike(inst);
        let key = Expression::with_leaders(func, inst, &|operand| self.table.leader(operand));
        let key = key.expect("it is an expression");
        match self.table.expressions.get(&key) {
            Some(&number) if self.can_stand_for(number, inst) => self.repeat(inst, number, numbers),
            _ => {
                let number = self.add(inst, inst.into(), Row::Computed(inst, numbers));
                self.table.expressions.insert(key, number);
                let miss = twin.and_then(|twin| self.difference(twin, inst));
                self.found.findings.extend(miss.map(|miss| (inst, miss)));
            }
        }
    }

    /// The key of a call leaves its attributes out.
    fn can_stand_for(&self, number: Number, inst: Inst) -> bool {
        let agrees = |earlier| common_operation(self.func, earlier, inst).is_some();
        self.func[inst].op.call().is_none()
            || self.table.leaders[number.0].as_inst().is_some_and(agrees)
    }

    fn load(&mut self, load: Inst) {
        let address = self.number_of(self.func[load].operands[0], load);
        let key = (address, self.func[load].ty);
        if let Some(&(number, writes)) = self.table.loads.get(&key) {
            let Some(&change) = self.table.writes.get(writes) else {
                return self.repeat(load, number, vec![address]);
            };
            let earlier = self.table.leaders[number.0].as_inst().expect("a load leads its row");
            self.found.findings.insert(load, Finding::Outdated { earlier, change });
        }
        let number = self.add(load, load.into(), Row::Computed(load, vec![address]));
        self.table.loads.insert(key, (number, self.table.writes.len()));
    }

    fn write(&mut self, write: Inst, variables: Vec<Inst>) {
        if !variables.is_empty() || !self.table.loads.is_empty() {
            self.found.events.push((write, Event::Forget(variables)));
        }
        self.table.writes.push(write);
    }

    /// The number of an operand of `user`. One that has none gets a new row.
    fn number_of(&mut self, value: Value, user: Inst) -> Number {
        let row = if value.is_const() { Row::Constant(value) } else { Row::Given(value) };
        self.table.values.get(&value).copied().unwrap_or_else(|| self.add(user, value, row))
    }

    fn add(&mut self, cause: Inst, leader: Value, row: Row) -> Number {
        self.found.events.push((cause, Event::Add(row)));
        self.table.add(leader)
    }

    fn repeat(&mut self, inst: Inst, number: Number, operands: Vec<Number>) {
        let earlier = self.table.leaders[number.0].as_inst().expect("the row was computed");
        let holder = self.table.holder(number);
        let finding = Finding::Repeated { number, earlier, holder };
        let (old, new) = (&self.func[earlier], &self.func[inst]);
        let are_equal = (old.op, old.flags, &old.metadata) == (new.op, new.flags, &new.metadata)
            && new.op != Op::Freeze;
        if are_equal || self.repeats == Repeats::AreReplaced {
            return self.reuse(inst, number, operands, finding);
        }
        self.add(inst, inst.into(), Row::Computed(inst, operands));
        self.found.findings.insert(inst, finding);
    }

    fn reuse(&mut self, inst: Inst, number: Number, operands: Vec<Number>, finding: Finding) {
        self.table.values.insert(inst.into(), number);
        self.found.findings.insert(inst, finding);
        self.found.events.push((inst, Event::Found(number, operands)));
    }

    fn hold(&mut self, variable: Inst, number: Number) {
        self.table.assign(variable, number);
        if self.is_exposed(variable) {
            self.table.exposed.push(variable);
        }
    }

    fn is_exposed(&mut self, variable: Inst) -> bool {
        *self.exposed.entry(variable).or_insert_with(|| is_exposed(self.func, variable))
    }

    fn last_spelled_alike(&mut self, inst: Inst) -> Option<Inst> {
        let name = |value| self.variable_in(value).map_or(value, Value::from);
        let spelling = Expression::with_leaders(self.func, inst, &name)?;
        self.spellings.insert(spelling, inst)
    }

    fn variable_in(&self, operand: Value) -> Option<Inst> {
        read_by(self.func, operand.as_inst()?)
    }

    /// Why `inst` has not got the number of `earlier`, which looks the same.
    fn difference(&self, earlier: Inst, inst: Inst) -> Option<Finding> {
        let func = self.func;
        if func.block_of(earlier) != func.block_of(inst) {
            return Some(Finding::Elsewhere { earlier });
        }
        let variables = func[inst].operands.iter().filter_map(|&operand| self.variable_in(operand));
        let mut changes = variables.filter_map(|variable| self.table.changed_by.get(&variable));
        let &change = changes.find(|&&change| func.position(change) > func.position(earlier))?;
        Some(Finding::Outdated { earlier, change })
    }
}
