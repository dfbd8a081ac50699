//! What an analysis is, and its equations for one function.

use std::rc::Rc;

use itertools::Either;
use phiscope_ir::Block;

use crate::solver::Accelerator;
use crate::{ANALYSES, Domain, Fact, Facts, GenKill, Procedure, Sets, Values};

pub struct Analysis {
    /// Links, lessons and the command line hold this, so it never changes.
    pub id: &'static str,
    pub title: &'static str,
    /// When a fact holds, in terms of paths.
    pub definition: &'static str,
    /// How it stays sound when a pointer or a call may reach a variable. It fills `{variables}`.
    pub caution: Option<&'static str>,
    /// Anything else that makes its facts differ from what a reader may expect.
    pub note: Option<&'static str>,
    pub framework: Framework,
}

pub enum Framework {
    /// The transfer function is gen ∪ (x − kill).
    Sets(GenKill),
    /// Each variable has a value from a lattice, and the values flow forwards.
    Values(fn(Rc<Procedure>) -> Rc<dyn Values>),
    /// Its equations use the solutions of other analyses, so they come with [`Flow::of_equations`].
    Given(Direction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

/// The start or the end of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    In,
    Out,
}

impl Direction {
    /// Where facts enter a block, and where they leave it.
    pub fn sides(self) -> [Side; 2] {
        match self {
            Direction::Forward => [Side::In, Side::Out],
            Direction::Backward => [Side::Out, Side::In],
        }
    }

    pub fn reversed(self) -> Direction {
        match self {
            Direction::Forward => Direction::Backward,
            Direction::Backward => Direction::Forward,
        }
    }

    /// The statements of a block, in the order in which one meets them.
    pub fn through<T>(self, statements: &[T]) -> impl Iterator<Item = &T> {
        match self {
            Direction::Forward => Either::Left(statements.iter()),
            Direction::Backward => Either::Right(statements.iter().rev()),
        }
    }

    /// The edge that leads from `block` to `next` when one moves in this direction.
    pub fn edge(self, block: Block, next: Block) -> (Block, Block) {
        match self {
            Direction::Forward => (block, next),
            Direction::Backward => (next, block),
        }
    }
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::In, Side::Out];

    pub fn word(self) -> &'static str {
        match self {
            Side::In => "in",
            Side::Out => "out",
        }
    }
}

/// All that the solver needs to know.
pub trait Equations {
    /// Where every block starts.
    fn top(&self) -> Facts;

    fn meet(&self, first: &Facts, second: &Facts) -> Facts;

    /// What `facts` become on an edge. Phis act there, and so may the branch's condition.
    fn along(&self, from: Block, to: Block, facts: &Facts) -> Facts;

    fn transfer(&self, block: Block, facts: &Facts) -> Facts;

    /// In the notation of the graph. `None` if the fact says too little to be worth showing.
    fn spell(&self, fact: Fact) -> Option<String>;

    /// A lattice with very long chains needs one.
    fn accelerator(&self) -> Option<Box<dyn Accelerator + '_>> {
        None
    }
}

/// One analysis of one function.
pub struct Flow {
    pub analysis: &'static Analysis,
    pub procedure: Rc<Procedure>,
    kind: Kind,
    widens: bool,
}

enum Kind {
    Sets(Sets),
    Values(Rc<dyn Values>),
    Given(Rc<dyn Equations>),
}

impl Analysis {
    pub fn named(id: &str) -> Option<&'static Analysis> {
        ANALYSES.iter().copied().find(|analysis| analysis.id == id)
    }

    pub fn direction(&self) -> Direction {
        match &self.framework {
            Framework::Sets(table) => table.direction,
            Framework::Values(_) => Direction::Forward,
            Framework::Given(direction) => *direction,
        }
    }
}

impl Flow {
    pub fn new(analysis: &'static Analysis, procedure: Rc<Procedure>) -> Flow {
        let kind = match &analysis.framework {
            Framework::Sets(table) => Kind::Sets(Sets::new(table, procedure.clone())),
            Framework::Values(set_up) => Kind::Values(set_up(procedure.clone())),
            Framework::Given(_) => unreachable!("such an analysis is not listed"),
        };
        Flow::of_kind(analysis, procedure, kind)
    }

    fn of_kind(analysis: &'static Analysis, procedure: Rc<Procedure>, kind: Kind) -> Flow {
        let widens = matches!(&kind, Kind::Values(values) if values.accelerator().is_some());
        Flow { analysis, procedure, kind, widens }
    }

    pub(crate) fn of_values(
        analysis: &'static Analysis,
        procedure: Rc<Procedure>,
        values: Rc<dyn Values>,
    ) -> Flow {
        Flow::of_kind(analysis, procedure, Kind::Values(values))
    }

    pub(crate) fn of_equations(
        analysis: &'static Analysis,
        procedure: Rc<Procedure>,
        equations: Rc<dyn Equations>,
    ) -> Flow {
        Flow::of_kind(analysis, procedure, Kind::Given(equations))
    }

    pub fn direction(&self) -> Direction {
        self.analysis.direction()
    }

    pub fn domain(&self) -> Domain {
        self.sets().map_or(Domain::Variables, |sets| sets.table.domain)
    }

    pub fn sets(&self) -> Option<&Sets> {
        if let Kind::Sets(sets) = &self.kind { Some(sets) } else { None }
    }

    pub fn values(&self) -> Option<&dyn Values> {
        if let Kind::Values(values) = &self.kind { Some(&**values) } else { None }
    }

    pub fn equations(&self) -> &dyn Equations {
        match &self.kind {
            Kind::Sets(sets) => sets,
            Kind::Values(values) => &**values,
            Kind::Given(equations) => &**equations,
        }
    }

    pub fn spell(&self, fact: Fact) -> Option<String> {
        self.equations().spell(fact)
    }

    pub fn spell_all(&self, facts: &Facts) -> Vec<String> {
        facts.iter().filter_map(|fact| self.spell(fact)).collect()
    }

    /// The blocks whose facts flow into `block`.
    pub fn sources(&self, block: Block) -> &[Block] {
        self.procedure.neighbours(block, self.direction().reversed())
    }

    /// The blocks that must be visited again when the facts that leave `block` change.
    pub fn dependents(&self, block: Block) -> impl Iterator<Item = Block> {
        let all = self.procedure.neighbours(block, self.direction()).iter().copied();
        all.filter(move |&next| !self.is_left_to_widening(block, next))
    }

    pub fn widens(&self) -> bool {
        self.widens
    }

    /// Whether a visit ignores the edge, because widening and narrowing stand in for it.
    pub fn is_left_to_widening(&self, from: Block, to: Block) -> bool {
        self.widens && self.procedure.is_back_edge(from, to)
    }

    /// Whether facts start here: at the entry, or for a backward analysis at an exit. In all our
    /// analyses the boundary value is "no facts".
    pub fn is_boundary(&self, block: Block) -> bool {
        match self.direction() {
            Direction::Forward => block == self.procedure.func.entry(),
            Direction::Backward => self.sources(block).is_empty(),
        }
    }

    /// Whether the solver visits `block`. An analysis about *every path from the entry* leaves the
    /// other blocks at ⊤, so that code which cannot run takes no fact away.
    pub fn covers(&self, block: Block) -> bool {
        let is_about_any_path = self.sets().is_some_and(|sets| !sets.is_must());
        is_about_any_path
            || self.direction() == Direction::Backward
            || self.procedure.is_reachable(block)
    }
}
