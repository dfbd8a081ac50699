//! Answers "why?" with paths through the graph.
//!
//! A search starts at a point and follows every path, nearest first. Each path ends at the first
//! statement that settles the question, or at the function's entry or exit.

use std::collections::VecDeque;

use phiscope_ir::{Block, EntitySet, SecondaryMap};

use crate::{Direction, Fact, Flow, Procedure, Sets, Side, Statement, Variable};

/// The place in `block` that has `index` statements above it.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub block: Block,
    pub index: usize,
}

/// What a path can meet.
#[derive(Clone, Copy, Debug)]
pub enum Place<'p> {
    Statement(&'p Statement),
    /// Phis use their inputs here.
    Edge(Block, Block),
    /// The start of the entry block, or the end of an exit block.
    Boundary(Block),
}

/// What a place means for the question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Generates,
    Kills,
    Assigns,
    /// A call, or a store through a pointer.
    MayAssign,
    Uses,
    /// A call, or a load through a pointer.
    MayUse,
    /// The path leaves the function with the question still open.
    Boundary,
}

#[derive(Clone, Copy, Debug)]
pub struct Finding<'p> {
    pub place: Place<'p>,
    pub role: Role,
    /// The block in which the path ends. `None` if the path has not left its first block.
    last: Option<Block>,
}

pub struct Search<'p> {
    /// Nearest first.
    pub findings: Vec<Finding<'p>>,
    start: Block,
    direction: Direction,
    came_from: SecondaryMap<Block, Option<Block>>,
}

/// The role of a place, if it has one, and whether paths go on through it.
type Verdict = (Option<Role>, bool);
const PASS: Verdict = (None, true);

impl Point {
    pub fn at(procedure: &Procedure, block: Block, side: Side) -> Point {
        let index = if side == Side::In { 0 } else { procedure.statements(block).len() };
        Point { block, index }
    }
}

impl<'p> Search<'p> {
    /// The blocks between the start and `finding`, in the order in which control passes them.
    pub fn path(&self, finding: &Finding) -> Vec<Block> {
        let trail = std::iter::successors(finding.last, |&block| self.came_from[block]);
        let mut path: Vec<Block> = trail.chain([self.start]).collect();
        if self.direction == Direction::Forward {
            path.reverse();
            path.extend(if let Place::Edge(_, to) = finding.place { Some(to) } else { None });
        }
        path
    }

    fn run(
        procedure: &'p Procedure,
        start: Point,
        direction: Direction,
        judge: &dyn Fn(Place) -> Verdict,
    ) -> Search<'p> {
        let (findings, came_from) = Default::default();
        let mut search = Search { findings, start: start.block, direction, came_from };
        let (above, below) = procedure.statements(start.block).split_at(start.index);
        let (behind, ahead) =
            if direction == Direction::Forward { (above, below) } else { (below, above) };
        let (mut seen, mut waiting) = (EntitySet::new(), VecDeque::from([(None, ahead)]));
        while let Some((last, statements)) = waiting.pop_front() {
            let mut passes = |place| {
                let (role, goes_on) = judge(place);
                search.findings.extend(role.map(|role| Finding { place, role, last }));
                goes_on
            };
            if !direction.through(statements).all(|statement| passes(Place::Statement(statement))) {
                continue;
            }
            // A path that has come round to the start has nothing new in front of it.
            if last == Some(start.block) {
                continue;
            }
            let block = last.unwrap_or(start.block);
            let neighbours = procedure.neighbours(block, direction);
            if neighbours.is_empty()
                && (direction == Direction::Forward || block == procedure.func.entry())
            {
                passes(Place::Boundary(block));
            }
            for &next in neighbours {
                let (from, to) = direction.edge(block, next);
                if passes(Place::Edge(from, to)) && seen.insert(next) {
                    search.came_from[next] = last;
                    let unseen =
                        if next == start.block { behind } else { procedure.statements(next) };
                    waiting.push_back((Some(next), unseen));
                }
            }
        }
        search
    }
}

/// Follows a member of a set against the flow, to where it is generated or killed.
///
/// A "may" fact holds if some finding generates it, and a "must" fact holds if all of them do. In
/// a block that the solver does not cover there are no paths to follow, and so no findings.
pub fn origins<'p>(flow: &'p Flow, sets: &Sets, point: Point, fact: Fact) -> Search<'p> {
    let ends = |role| (Some(role), false);
    Search::run(&flow.procedure, point, flow.direction().reversed(), &|place| match place {
        _ if !flow.covers(point.block) => (None, false),
        Place::Statement(statement) if sets.generates(statement, fact) => ends(Role::Generates),
        Place::Statement(statement) if sets.kills(statement, fact) => ends(Role::Kills),
        Place::Edge(from, _) if !flow.covers(from) => (None, false),
        Place::Edge(from, to) if sets.generated_on_edge(from, to).contains(fact) => {
            ends(Role::Generates)
        }
        Place::Boundary(_) => ends(Role::Boundary),
        _ => PASS,
    })
}

/// The use-definition chain: where the value that `variable` has at `point` may come from.
/// Only the edges that are `open` are followed.
pub fn definitions<'p>(
    procedure: &'p Procedure,
    point: Point,
    variable: Variable,
    is_open: &dyn Fn(Block, Block) -> bool,
) -> Search<'p> {
    Search::run(procedure, point, Direction::Backward, &|place| match place {
        Place::Statement(it) if it.assigns == Some(variable) => (Some(Role::Assigns), false),
        Place::Statement(it) if it.may_assign_escaped && procedure.has_escaped(variable) => {
            (Some(Role::MayAssign), true)
        }
        Place::Statement(_) => PASS,
        Place::Edge(from, to) => (None, is_open(from, to)),
        Place::Boundary(_) => (Some(Role::Boundary), false),
    })
}

/// The definition-use chain: where the value that `variable` has at `point` may be used.
pub fn uses(procedure: &Procedure, point: Point, variable: Variable) -> Search<'_> {
    Search::run(procedure, point, Direction::Forward, &|place| match place {
        Place::Statement(statement) => {
            let may_use = statement.may_use_escaped && procedure.has_escaped(variable);
            let role = statement.uses.contains(&variable).then_some(Role::Uses);
            (role.or(may_use.then_some(Role::MayUse)), statement.assigns != Some(variable))
        }
        Place::Edge(from, to) => {
            let mut inputs = procedure.phi_inputs(from, to).iter();
            (inputs.any(|input| input.variable == Some(variable)).then_some(Role::Uses), true)
        }
        Place::Boundary(_) => PASS,
    })
}
