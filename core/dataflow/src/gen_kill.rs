//! The analyses whose facts form a set, and whose transfer function is gen ∪ (x − kill).

use std::cell::OnceCell;
use std::rc::Rc;

use phiscope_ir::{Block, EntityRef, SecondaryMap};
use rustc_hash::FxHashSet;

use crate::flow::Equations;
use crate::{Direction, Domain, Fact, Facts, Procedure, Statement, Variable};

/// One column of the book's table. The boundary is always ∅, and the meet decides where the other
/// blocks start: at ∅ for a union, and at the set of all facts for an intersection.
pub struct GenKill {
    pub domain: Domain,
    pub direction: Direction,
    pub meet: Meet,
    /// How to say that a `{fact}` holds at a `{point}`, and that it does not.
    pub says: [&'static str; 2],
    /// The facts that a statement makes true, by their numbers in the domain.
    pub generates: fn(&Procedure, &Statement) -> Vec<u32>,
    /// A statement kills every fact that is about one of these variables.
    pub kills: fn(&Statement) -> Vec<Variable>,
    /// The facts that the edge from the first block to the second makes true.
    pub generates_on_edge: Option<GeneratesOnEdge>,
}

type GeneratesOnEdge = fn(&Procedure, Block, Block) -> Vec<u32>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meet {
    /// A "may" analysis: the fact holds on some path.
    Union,
    /// A "must" analysis: the fact holds on every path.
    Intersection,
}

pub struct Sets {
    pub table: &'static GenKill,
    procedure: Rc<Procedure>,
    universe: OnceCell<Facts>,
    summaries: SecondaryMap<Block, Summary>,
}

/// The gen and kill of several statements together. A kill set can be as large as the domain, so
/// only its variables are kept.
#[derive(Clone, Default)]
struct Summary {
    generated: Facts,
    killed: FxHashSet<Variable>,
}

impl Sets {
    pub(crate) fn new(table: &'static GenKill, procedure: Rc<Procedure>) -> Sets {
        let (universe, summaries) = Default::default();
        let sets = Sets { table, procedure, universe, summaries };
        let summary = |block| (block, sets.summarise(sets.procedure.statements(block)));
        Sets { summaries: sets.procedure.func.blocks().map(summary).collect(), ..sets }
    }

    pub fn is_must(&self) -> bool {
        self.table.meet == Meet::Intersection
    }

    /// Every fact that there is.
    pub fn universe(&self) -> &Facts {
        let count = || self.table.domain.size(&self.procedure);
        self.universe.get_or_init(|| (0..count()).map(Fact::member).collect())
    }

    /// The gen and kill sets of `statements`, which follow each other in one block.
    ///
    /// A fact that is killed and then generated may be in the kill set or not: the transfer
    /// function is the same. As in the books, it is left out, except in a backward analysis.
    pub fn gen_and_kill(&self, statements: &[Statement]) -> [Facts; 2] {
        let summary = self.summarise(statements);
        let killed = self.universe().filter(|fact| self.is_killed(fact, &summary.killed));
        match self.table.direction {
            Direction::Forward => [summary.generated.clone(), killed.without(&summary.generated)],
            Direction::Backward => [summary.generated, killed],
        }
    }

    pub fn generates(&self, statement: &Statement, fact: Fact) -> bool {
        (self.table.generates)(&self.procedure, statement).contains(&fact.subject)
    }

    pub fn kills(&self, statement: &Statement, fact: Fact) -> bool {
        self.is_killed(fact, &FxHashSet::from_iter((self.table.kills)(statement)))
    }

    pub fn generated_on_edge(&self, from: Block, to: Block) -> Facts {
        let generated = self.table.generates_on_edge.map(|rule| rule(&self.procedure, from, to));
        generated.into_iter().flatten().map(Fact::member).collect()
    }

    /// Goes against the flow, so that a fact counts only if nothing after it kills it.
    fn summarise(&self, statements: &[Statement]) -> Summary {
        let (mut generated, mut killed) = (Vec::new(), FxHashSet::default());
        for statement in self.table.direction.reversed().through(statements) {
            let facts = (self.table.generates)(&self.procedure, statement).into_iter();
            generated
                .extend(facts.map(Fact::member).filter(|&fact| !self.is_killed(fact, &killed)));
            killed.extend((self.table.kills)(statement));
        }
        Summary { generated: Facts::from_iter(generated), killed }
    }

    fn is_killed(&self, fact: Fact, killed: &FxHashSet<Variable>) -> bool {
        let (procedure, index) = (&self.procedure, fact.subject as usize);
        let is_among = |variables: &[Variable]| variables.iter().any(|it| killed.contains(it));
        match self.table.domain {
            Domain::Variables => killed.contains(&Variable::new(index)),
            Domain::Definitions => is_among(procedure.definitions()[index].variable.as_slice()),
            Domain::Expressions => is_among(&procedure.expressions()[index].operands),
            Domain::Blocks => false,
        }
    }
}

impl Equations for Sets {
    fn top(&self) -> Facts {
        if self.is_must() { self.universe().clone() } else { Facts::none() }
    }

    fn meet(&self, first: &Facts, second: &Facts) -> Facts {
        match self.table.meet {
            Meet::Union => first.union(second),
            Meet::Intersection if second.len() == self.universe().len() => first.clone(),
            Meet::Intersection if first.len() == self.universe().len() => second.clone(),
            Meet::Intersection => first.intersection(second),
        }
    }

    fn along(&self, from: Block, to: Block, facts: &Facts) -> Facts {
        match self.procedure.func.has_phis(to) {
            true => facts.union(&self.generated_on_edge(from, to)),
            false => facts.clone(),
        }
    }

    fn transfer(&self, block: Block, facts: &Facts) -> Facts {
        let Summary { generated, killed } = &self.summaries[block];
        facts.filter(|fact| !self.is_killed(fact, killed)).union(generated)
    }

    fn spell(&self, fact: Fact) -> Option<String> {
        Some(self.table.domain.name(&self.procedure, fact.subject))
    }
}
