//! The analyses that give each variable a value from a lattice.
//!
//! An *environment* has a fact for each variable that is above ⊥. So `None` stands for ⊥ here.
//! ⊤ is never one variable's alone: it belongs to a point that no path has reached.

use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use phiscope_ir::{Block, CastOp, Function, Inst, Op, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::flow::Equations;
use crate::solver::Accelerator;
use crate::{Fact, Facts, Procedure, Variable};

/// What an analysis of values has to say. Copies, phis, calls and pointers are dealt with here.
pub(crate) trait Lattice: Sized {
    /// A value between ⊤ and ⊥.
    type Element: Copy + Eq + Hash;

    fn meet(&self, first: Self::Element, second: Self::Element) -> Option<Self::Element>;

    fn of_constant(&self, func: &Function, constant: Value) -> Option<Self::Element>;

    fn evaluate(
        &self,
        func: &Function,
        inst: Inst,
        operands: &[Option<Self::Element>],
    ) -> Option<Self::Element>;

    /// Adds what the branch tells on one edge. `None` if the edge cannot be taken.
    fn refine(_facts: &mut Environment<Self>, _from: Block, _to: Block) -> Option<()> {
        Some(())
    }

    fn accelerator(_environments: &Environments<Self>) -> Option<Box<dyn Accelerator + '_>> {
        None
    }

    /// Such as `3` or `[0, 9]`.
    fn spell(&self, procedure: &Procedure, of: Variable, value: Self::Element) -> Option<String>;

    /// What stands between a variable and its value.
    fn relation(&self) -> &'static str;

    /// The elements that a drawing of the lattice always has.
    fn landmarks(&self) -> Vec<Self::Element> {
        Vec::new()
    }
}

/// What can be asked of any analysis of values.
pub trait Values: Equations {
    /// The value alone, without its variable.
    fn spell_value(&self, fact: Fact) -> Option<String>;

    /// Facts about `variable` that a drawing of the lattice always has.
    fn landmarks(&self, variable: Variable) -> Vec<Fact>;

    /// The facts just after `inst`, given those at the start of its block.
    fn after(&self, inst: Inst, facts: &Facts) -> Facts;
}

pub(crate) struct Environments<L: Lattice> {
    pub lattice: L,
    pub procedure: Rc<Procedure>,
    /// A fact holds the number of its element, so that all analyses can share one solver.
    elements: RefCell<Vec<L::Element>>,
    numbers: RefCell<FxHashMap<L::Element, u32>>,
}

/// The facts at one point, while they are being changed.
pub(crate) struct Environment<'a, L: Lattice> {
    pub all: &'a Environments<L>,
    facts: Vec<Fact>,
}

/// Sees each instruction that has run, with its operands' values and the facts after it.
type Watcher<'a, L> = dyn FnMut(Inst, &[Option<<L as Lattice>::Element>], &Environment<L>) + 'a;

impl<L: Lattice> Environments<L> {
    pub fn new(lattice: L, procedure: Rc<Procedure>) -> Self {
        Environments {
            lattice,
            procedure,
            elements: RefCell::default(),
            numbers: RefCell::default(),
        }
    }

    pub fn element(&self, fact: Fact) -> L::Element {
        self.elements.borrow()[fact.element as usize]
    }

    fn fact(&self, variable: Variable, element: L::Element) -> Fact {
        let (mut elements, mut numbers) = (self.elements.borrow_mut(), self.numbers.borrow_mut());
        let number = numbers.entry(element).or_insert_with(|| {
            elements.push(element);
            elements.len() as u32 - 1
        });
        Fact { subject: variable.as_u32(), element: *number }
    }

    /// `None` if no path has arrived.
    pub fn open(&self, facts: &Facts) -> Option<Environment<'_, L>> {
        (!facts.is_unreached()).then(|| Environment { all: self, facts: facts.as_slice().into() })
    }

    /// The value of `inst`, whose operands have these values.
    pub fn evaluate(&self, inst: Inst, operands: &[Option<L::Element>]) -> Option<L::Element> {
        let (func, data) = (&self.procedure.func, &self.procedure.func[inst]);
        match (data.op, operands) {
            (Op::Cast(CastOp::BitCast), &[value]) if func.type_of(data.operands[0]) == data.ty => {
                value
            }
            (Op::Select, &[_, if_true, if_false]) => (self.lattice.evaluate(func, inst, operands))
                .or_else(|| self.lattice.meet(if_true?, if_false?)),
            // A fact allows its variable to be poison, and frozen poison is any number at all.
            (Op::Freeze, _) => None,
            _ => self.lattice.evaluate(func, inst, operands),
        }
    }

    /// Interprets `block` on lattice values.
    pub fn run(&self, block: Block, facts: &Facts, watcher: &mut Watcher<L>) -> Facts {
        let Some(mut facts) = self.open(facts) else { return Facts::UNREACHED };
        let (procedure, func) = (&*self.procedure, &self.procedure.func);
        let mut temporaries = FxHashMap::<Value, L::Element>::default();
        for inst in func.insts(block) {
            let effect = procedure.effect(inst);
            let value_of =
                |value| temporaries.get(value).copied().or_else(|| facts.of_value(*value));
            let operands: SmallVec<[_; 4]> = func[inst].operands.iter().map(value_of).collect();
            if effect.may_assign_escaped {
                facts.facts.retain(|fact| !procedure.has_escaped(fact.variable()));
            }
            // A phi has had its effect on the edge.
            if !effect.is_phi {
                let result = match (effect.reads, func[inst].op) {
                    (Some(variable), _) => facts.get(variable),
                    (None, Op::Store(_)) => operands[0],
                    _ => self.evaluate(inst, &operands),
                };
                match effect.assigns {
                    Some(variable) => facts.set(variable, result),
                    None => temporaries.extend(result.map(|result| (inst.into(), result))),
                }
            }
            watcher(inst, &operands, &facts);
        }
        facts.close()
    }
}

impl<L: Lattice> Environment<'_, L> {
    pub fn get(&self, variable: Variable) -> Option<L::Element> {
        self.find(variable).ok().map(|index| self.all.element(self.facts[index]))
    }

    /// What is known of a constant, or of a value that is a variable.
    pub fn of_value(&self, value: Value) -> Option<L::Element> {
        let Environments { lattice, procedure, .. } = self.all;
        match value {
            Value::Const(_) => lattice.of_constant(&procedure.func, value),
            _ => self.get(procedure.variable_of(value)?),
        }
    }

    pub fn set(&mut self, variable: Variable, element: Option<L::Element>) {
        match (self.find(variable), element.map(|element| self.all.fact(variable, element))) {
            (Ok(index), Some(fact)) => self.facts[index] = fact,
            (Ok(index), None) => _ = self.facts.remove(index),
            (Err(index), Some(fact)) => self.facts.insert(index, fact),
            (Err(_), None) => {}
        }
    }

    pub fn close(self) -> Facts {
        Facts::sorted(self.facts)
    }

    fn find(&self, variable: Variable) -> Result<usize, usize> {
        self.facts.binary_search_by_key(&variable, |fact| fact.variable())
    }
}

impl<L: Lattice> Equations for Environments<L> {
    fn top(&self) -> Facts {
        Facts::UNREACHED
    }

    fn meet(&self, first: &Facts, second: &Facts) -> Facts {
        if first.is_unreached() || second.is_unreached() {
            return if first.is_unreached() { second.clone() } else { first.clone() };
        }
        let meet = |(first, second): (Fact, Fact)| match first == second {
            true => Some(first),
            false => (self.lattice.meet(self.element(first), self.element(second)))
                .map(|element| self.fact(first.variable(), element)),
        };
        Facts::sorted(first.beside(second).filter_map(|pair| meet(pair.both()?)).collect())
    }

    fn along(&self, from: Block, to: Block, facts: &Facts) -> Facts {
        let Some(mut changed) = self.open(facts) else { return Facts::UNREACHED };
        if L::refine(&mut changed, from, to).is_none() {
            return Facts::UNREACHED;
        }
        // All the phis read their inputs before any of them assigns.
        let inputs = self.procedure.phi_inputs(from, to);
        let values = Vec::from_iter(inputs.iter().map(|input| match input.variable {
            Some(variable) => changed.get(variable),
            None => changed.of_value(input.value),
        }));
        inputs.iter().zip(values).for_each(|(input, value)| changed.set(input.target, value));
        if changed.facts == facts.as_slice() { facts.clone() } else { changed.close() }
    }

    fn transfer(&self, block: Block, facts: &Facts) -> Facts {
        self.run(block, facts, &mut |_, _, _| {})
    }

    fn spell(&self, fact: Fact) -> Option<String> {
        let name = self.procedure.name(fact.variable());
        Some([name, self.lattice.relation(), &self.spell_value(fact)?].concat())
    }

    fn accelerator(&self) -> Option<Box<dyn Accelerator + '_>> {
        L::accelerator(self)
    }
}

impl<L: Lattice> Values for Environments<L> {
    fn spell_value(&self, fact: Fact) -> Option<String> {
        self.lattice.spell(&self.procedure, fact.variable(), self.element(fact))
    }

    fn landmarks(&self, variable: Variable) -> Vec<Fact> {
        self.lattice.landmarks().into_iter().map(|element| self.fact(variable, element)).collect()
    }

    fn after(&self, inst: Inst, facts: &Facts) -> Facts {
        let mut found = Facts::UNREACHED;
        self.run(self.procedure.func.block_of(inst), facts, &mut |ran, _, facts| {
            if ran == inst {
                found = Facts::sorted(facts.facts.clone());
            }
        });
        found
    }
}
