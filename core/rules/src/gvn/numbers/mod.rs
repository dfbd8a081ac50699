//! The table of value numbers. Two values with one number are equal wherever both exist.
//!
//! A number's *leaders* are the values that hold it, each in the blocks that its own block dominates.

mod equalities;
mod expression;
mod translation;

use phiscope_analysis::dependence::earlier_call;
use phiscope_analysis::{Analyses, Analysis, DependsOn, common_operation};
use phiscope_ir::{Block, DominatorTree, Function, Inst, Op, SecondaryMap, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) use equalities::{Equality, Root, can_replace_pointer};
pub use expression::{Expression, Operation};

use super::edges::ReversePostorder;
use super::loads::aliases;
use super::progress::{Note, Numbered};

/// How deep operands that have no number yet are followed. Only new instructions are such.
const MAX_DEPTH: u32 = 32;

/// They count from 0, in the order in which the values are met.
pub type Number = u32;

#[derive(Default)]
pub(super) struct Numbering {
    of_insts: SecondaryMap<Inst, Option<Number>>,
    of_others: FxHashMap<Value, Number>,
    of_expressions: FxHashMap<Expression, Number>,
    classes: Vec<Class>,
    /// The instructions that a leader can replace, each with the number that it has given up.
    redundant: FxHashMap<Inst, (Number, Leader)>,
    equalities: FxHashMap<Root, Vec<Equality>>,
}

/// What is known of one number.
#[derive(Default)]
struct Class {
    expression: Option<Expression>,
    /// The phi that it stands for, or the first call that had its expression.
    source: Option<Inst>,
    leaders: SmallVec<[Leader; 1]>,
}

#[derive(Clone, Copy)]
pub struct Leader {
    pub value: Value,
    block: Block,
    /// The branch or the assumption that makes `value` equal to the number, if one is needed.
    pub shown_by: Option<Inst>,
}

impl Analysis for Numbering {
    fn compute(func: &Function, analyses: &Analyses) -> Numbering {
        let mut numbering = Numbering::default();
        for &block in analyses.get::<ReversePostorder>(func).blocks() {
            func.insts(block).for_each(|inst| numbering.visit(func, analyses, inst));
        }
        numbering
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

impl Numbering {
    /// Numbers `inst`, after all that dominates it. It becomes a leader unless it has one.
    pub fn visit(&mut self, func: &Function, analyses: &Analyses, inst: Inst) {
        self.learn_equalities(func, analyses, inst);
        if func[inst].ty == Type::Void {
            return;
        }
        let (number, block) = (self.number(func, analyses, inst.into(), 0), func.block_of(inst));
        let has_rivals =
            !self.classes[number as usize].leaders.is_empty() && func[inst].op != Op::Phi;
        match has_rivals.then(|| self.leader(func, &analyses.get(func), block, number)).flatten() {
            Some(leader) if leader.value == inst => {}
            // Until it is replaced, it may differ from its leader by being poison or not. So its
            // users see a number of its own.
            Some(leader) => {
                self.of_insts[inst] = None;
                self.redundant.insert(inst, (number, leader));
            }
            None => self.add_leader(number, Leader { value: inst.into(), block, shown_by: None }),
        }
    }

    /// Numbers `inst` and makes it a leader, even if it has one.
    pub fn add_leader_unchecked(&mut self, func: &Function, analyses: &Analyses, inst: Inst) {
        if func[inst].ty != Type::Void {
            let number = self.number(func, analyses, inst.into(), 0);
            self.add_leader(
                number,
                Leader { value: inst.into(), block: func.block_of(inst), shown_by: None },
            );
        }
    }

    /// Gives the number of `old` to the phi that has replaced it.
    pub fn hand_over(&mut self, func: &Function, old: Inst, phi: Inst) {
        if let Some(number) = self.of_insts[old] {
            self.of_insts[phi] = Some(number);
            self.classes[number as usize].source = Some(phi);
            self.add_leader(
                number,
                Leader { value: phi.into(), block: func.block_of(phi), shown_by: None },
            );
        }
    }

    pub fn known_number(&self, value: Value) -> Option<Number> {
        match value {
            Value::Inst(inst) => self.of_insts[inst],
            _ => self.of_others.get(&value).copied(),
        }
    }

    /// The leader that `inst` found when it was visited.
    pub fn replacement(&self, inst: Inst) -> Option<Leader> {
        self.redundant.get(&inst).map(|&(_, leader)| leader)
    }

    /// The value that holds `number` in `block`. A constant is best, and then the oldest.
    pub fn leader(
        &self,
        func: &Function,
        tree: &DominatorTree,
        block: Block,
        number: Number,
    ) -> Option<Leader> {
        let leaders =
            self.leaders(func, number).filter(|leader| tree.dominates(leader.block, block));
        // LLVM's list has the first leader, and then the others from the newest to the oldest.
        let first = self.leaders(func, number).next().map(|leader| (leader.value, leader.block));
        leaders.min_by_key(|leader| {
            (!leader.value.is_const(), Some((leader.value, leader.block)) == first)
        })
    }

    pub fn leaders(&self, func: &Function, number: Number) -> impl Iterator<Item = Leader> {
        let remains =
            |leader: &Leader| leader.value.as_inst().is_none_or(|inst| func.has_inst(inst));
        self.classes[number as usize].leaders.iter().copied().filter(remains)
    }

    /// What a walkthrough is told once `inst` has been visited.
    pub fn note_on(&self, func: &Function, inst: Inst) -> Option<Note> {
        let redundant = self.redundant.get(&inst);
        let number = redundant.map(|&(number, _)| number).or(self.of_insts[inst])?;
        let operands = func[inst]
            .operands
            .iter()
            .filter_map(|&operand| Some((operand, self.known_number(operand)?)));
        Some(Note::Numbered(Numbered {
            inst,
            number,
            expression: self.classes[number as usize].expression.clone(),
            operands: operands.collect(),
            leader: redundant.map(|(_, leader)| leader.value),
        }))
    }

    fn add_leader(&mut self, number: Number, leader: Leader) {
        self.classes[number as usize].leaders.push(leader);
    }

    fn fresh(&mut self, class: Class) -> Number {
        self.classes.push(class);
        self.classes.len() as Number - 1
    }

    fn number(&mut self, func: &Function, analyses: &Analyses, value: Value, depth: u32) -> Number {
        if let Some(number) = self.known_number(value) {
            return number;
        }
        let Value::Inst(inst) = value else {
            let number = self.fresh(Class::default());
            self.of_others.insert(value, number);
            return number;
        };
        let is_open = depth < MAX_DEPTH && !self.redundant.contains_key(&inst);
        let shared = is_open.then(|| self.by_expression(func, analyses, inst, depth)).flatten();
        let source = Some(inst).filter(|&phi| func[phi].op == Op::Phi);
        let number = shared.unwrap_or_else(|| self.fresh(Class { source, ..Class::default() }));
        self.of_insts[inst] = Some(number);
        number
    }

    fn by_expression(
        &mut self,
        func: &Function,
        analyses: &Analyses,
        inst: Inst,
        depth: u32,
    ) -> Option<Number> {
        let (operation, operands) = Operation::of(func, inst)?;
        let numbers = operands
            .iter()
            .map(|&operand| self.number(func, analyses, operand, depth + 1))
            .collect();
        let number = self.of_expression(Expression::new(operation.clone(), func[inst].ty, numbers));
        let Operation::Call { reads_memory, .. } = operation else { return Some(number) };
        let first = *self.classes[number as usize].source.get_or_insert(inst);
        if first == inst {
            return Some(number);
        }
        if reads_memory {
            let twin = earlier_call(func, &analyses.get(func), &aliases(func, analyses), inst)?;
            return self.of_insts[twin];
        }
        // Some attributes change what a call does.
        (func[first].op == Op::Phi || common_operation(func, first, inst).is_some())
            .then_some(number)
    }

    fn of_expression(&mut self, expression: Expression) -> Number {
        if let Some(&number) = self.of_expressions.get(&expression) {
            return number;
        }
        let number = self.fresh(Class { expression: Some(expression.clone()), ..Class::default() });
        self.of_expressions.insert(expression, number);
        number
    }
}
