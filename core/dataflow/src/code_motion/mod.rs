//! Lazy code motion: where each expression should be computed, so that no path computes it more
//! often than it must, and its value is kept for the shortest time.
//!
//! From Knoop, Rüthing and Steffen, "Lazy Code Motion" (1992), with the names of the Dragon Book.
//! That book gives each statement a block. Here blocks stay whole, and the placement is the same.

mod equations;
mod forms;
mod local;
mod versions;

use std::rc::Rc;

use phiscope_ir::{Block, Function, Inst};

use crate::{Direction, Fact, Facts, Flow, Side, Solution, TooLarge};
use equations::{PROBLEMS, Problem, Stage};
pub use forms::{Form, Operand, Slots};
use local::{Earlier, Local};
pub use local::{Expression, can_hold_code};

/// A place where a computation could go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    Start(Block),
    /// An edge into a join. The textbook puts an empty block there.
    Edge(Block, Block),
}

/// What becomes of a computation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Stays,
    ReusesOwnBlock,
    ReusesEarlierBlock,
}

/// The members of its sets are the numbers of [`CodeMotion::expressions`].
#[derive(Clone)]
pub struct CodeMotion {
    local: Rc<Local>,
    solutions: Vec<Rc<Solution>>,
}

impl CodeMotion {
    pub fn new(func: &Function) -> Result<CodeMotion, TooLarge> {
        let local = Rc::new(Local::new(func));
        let universe = Facts::from_iter((0..local.expressions.len() as u32).map(Fact::member));
        let mut motion = CodeMotion { local, solutions: Vec::new() };
        for (problem, analysis) in &PROBLEMS {
            let stage =
                Stage { problem: *problem, motion: motion.clone(), universe: universe.clone() };
            let flow = Flow::of_equations(analysis, motion.local.procedure.clone(), Rc::new(stage));
            motion.solutions.push(Rc::new(flow.solve()?));
        }
        Ok(motion)
    }

    /// The function as it was when it was analysed.
    pub fn func(&self) -> &Function {
        self.local.func()
    }

    pub fn expressions(&self) -> &[Expression] {
        &self.local.expressions
    }

    /// The number of the expression that `inst` computes, if it is reachable arithmetic.
    pub fn expression_of(&self, inst: Inst) -> Option<u32> {
        self.local.numbers.get(&inst).copied()
    }

    /// The reachable points, in the order of the text. The edges into a block come before its start.
    pub fn points(&self) -> Vec<Point> {
        let procedure = &self.local.procedure;
        let points_of = |block: Block| {
            let preds = procedure.neighbours(block, Direction::Backward).iter();
            let preds = preds
                .filter(move |&&pred| self.local.is_join(block) && procedure.is_reachable(pred));
            preds.map(move |&pred| Point::Edge(pred, block)).chain([Point::Start(block)])
        };
        self.func()
            .blocks()
            .filter(|&block| procedure.is_reachable(block))
            .flat_map(points_of)
            .collect()
    }

    /// Whether `inst` may change an operand of the expression.
    pub fn kills(&self, inst: Inst, expression: u32) -> bool {
        self.local.inst_kills(inst, expression)
    }

    /// Whether a phi gives an operand another value on the edge.
    pub fn edge_kills(&self, from: Block, to: Block, expression: u32) -> bool {
        self.local.edge_kills(from, to, expression)
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.local.procedure.is_reachable(block)
    }

    pub fn slots(&self) -> &Slots {
        &self.local.slots
    }

    fn solved(&self, problem: Problem, block: Block, side: Side) -> Facts {
        self.solutions[problem as usize].at(block, side).clone()
    }

    pub fn anticipated(&self, point: Point) -> Facts {
        match point {
            Point::Edge(_, to) if self.local.is_closed(to) => Facts::none(),
            Point::Start(block) | Point::Edge(_, block) => {
                self.solved(Problem::Anticipated, block, Side::In)
            }
        }
    }

    pub fn available(&self, point: Point) -> Facts {
        match point {
            Point::Start(block) => self.solved(Problem::Available, block, Side::In),
            Point::Edge(from, to) => (self.solved(Problem::Available, from, Side::Out))
                .filter(|fact| !self.edge_kills(from, to, fact.subject)),
        }
    }

    pub fn earliest(&self, point: Point) -> Facts {
        self.anticipated(point).without(&self.available(point))
    }

    pub fn postponable(&self, point: Point) -> Facts {
        match point {
            Point::Start(block) => self.solved(Problem::Postponable, block, Side::In),
            Point::Edge(from, _) => self.solved(Problem::Postponable, from, Side::Out),
        }
    }

    /// A block is a latest place only if it computes the expression. Otherwise the computation
    /// can wait for its successors, or for the edges to them.
    pub fn latest(&self, point: Point) -> Facts {
        let possible = self.earliest(point).union(&self.postponable(point));
        match point {
            Point::Start(block) => possible.intersection(&self.local.blocks[block].uses),
            Point::Edge(_, to) => possible.without(&self.postponable(Point::Start(to))),
        }
    }

    /// At the *end* of the block or the edge, as the textbook's `used.out` is.
    pub fn used(&self, point: Point) -> Facts {
        match point {
            Point::Start(block) => self.solved(Problem::Used, block, Side::Out),
            Point::Edge(_, to) => self.solved(Problem::Used, to, Side::In),
        }
    }

    /// The expressions to compute on the edge. Every other latest place has a computation already.
    pub fn insertions(&self, from: Block, to: Block) -> Facts {
        let edge = Point::Edge(from, to);
        match self.local.is_join(to) && self.local.procedure.is_reachable(from) {
            true => self.latest(edge).intersection(&self.used(edge)),
            false => Facts::none(),
        }
    }

    /// The expression with the SSA values that its operands have on the edge, where it is anticipated.
    pub fn form_on_edge(&self, expression: u32, from: Block, to: Block) -> Option<Form> {
        let mut form = self.expressions()[expression as usize].form.clone();
        for operand in &mut form.operands {
            if let Operand::Versioned(variable) = *operand {
                *operand =
                    Operand::Value(self.local.versions.on_edge(self.func(), variable, from, to)?);
            }
        }
        Some(form)
    }

    /// Every computation, in the order of the text.
    pub fn roles(&self) -> impl Iterator<Item = (Inst, Role)> {
        self.func().blocks().flat_map(move |block| {
            let computations = self.local.blocks[block].computations.iter();
            computations
                .map(move |&(inst, number, earlier)| (inst, self.role_of(block, number, earlier)))
        })
    }

    /// What is still postponable has not been computed yet, although it counts as available.
    fn role_of(&self, block: Block, expression: u32, earlier: Earlier) -> Role {
        let (start, fact) = (Point::Start(block), Fact::member(expression));
        match earlier {
            Earlier::Computation => Role::ReusesOwnBlock,
            Earlier::Nothing
                if self.available(start).contains(fact)
                    && !self.postponable(start).contains(fact) =>
            {
                Role::ReusesEarlierBlock
            }
            _ => Role::Stays,
        }
    }
}
