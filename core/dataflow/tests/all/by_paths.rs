//! The five set analyses as their definitions give them: by a search of paths, one fact at a time.
//! Nothing here comes from the crate that it tests.

use std::collections::BTreeSet;

pub type Names = BTreeSet<String>;

/// The first block is the entry.
#[derive(Default)]
pub struct Graph {
    pub blocks: Vec<Node>,
    /// The variables whose address is taken.
    pub escaped: Names,
}

#[derive(Default)]
pub struct Node {
    pub name: String,
    pub steps: Vec<Step>,
    pub succs: Vec<usize>,
    /// The variables that the phis of a successor take from this block.
    pub phi_inputs: Names,
}

/// It reads and computes first, and writes last.
#[derive(Default)]
pub struct Step {
    pub uses: Names,
    pub computes: Vec<Computation>,
    pub reads_memory: bool,
    pub writes_memory: bool,
    pub assigns: Option<String>,
    /// Whether it is an assignment, which makes what it computes worth following.
    pub has_right_side: bool,
}

#[derive(Clone)]
pub struct Computation {
    pub text: String,
    pub operands: Names,
    pub reads_memory: bool,
}

/// A block, and how many of its steps are above the point.
type Point = (usize, usize);

impl Graph {
    /// The facts at the start and at the end of each block.
    pub fn facts(&self, analysis: &str) -> Vec<[Names; 2]> {
        let mut facts = vec![<[Names; 2]>::default(); self.blocks.len()];
        let mut add = |fact: &str, holds_at: &dyn Fn(Point) -> bool| {
            for (block, sides) in facts.iter_mut().enumerate() {
                for (side, point) in sides.iter_mut().zip([(block, 0), self.end(block)]) {
                    side.extend(holds_at(point).then(|| fact.to_owned()));
                }
            }
        };
        match analysis {
            "liveness" => {
                self.variables().iter().for_each(|name| add(name, &|at| self.is_live(name, at)))
            }
            "reaching-definitions" => {
                for (number, (after, variable)) in (1..).zip(self.definitions()) {
                    let passes = |step: &Step| variable.is_none() || step.assigns != variable;
                    let reached = self.reach([after], passes);
                    add(&format!("d{number}"), &|at| reached.contains(&at));
                }
            }
            "available-expressions" => {
                for expression in self.expressions() {
                    let missing = self.unavailable(expression);
                    add(&expression.text, &|at| !missing.contains(&at));
                }
            }
            "very-busy-expressions" => {
                for expression in self.expressions() {
                    add(&expression.text, &|at| self.is_very_busy(expression, at));
                }
            }
            "dominators" => {
                for node in &self.blocks {
                    let is_outside =
                        |step: &Step| !node.steps.as_ptr_range().contains(&(step as _));
                    let avoiding = self.reach([(0, 0)], is_outside);
                    add(&node.name, &|at| !avoiding.contains(&at));
                }
            }
            _ => unreachable!("{analysis} has no sets"),
        }
        facts
    }

    fn end(&self, block: usize) -> Point {
        (block, self.blocks[block].steps.len())
    }

    fn step_below(&self, (block, index): Point) -> Option<&Step> {
        self.blocks[block].steps.get(index)
    }

    /// Each step, with the point below it.
    fn steps(&self) -> impl Iterator<Item = (Point, &Step)> {
        self.blocks.iter().enumerate().flat_map(|(block, node)| {
            node.steps.iter().zip(1..).map(move |(step, index)| ((block, index), step))
        })
    }

    /// The points that paths from `starts` reach, going only through steps that `passes` accepts.
    fn reach(
        &self,
        starts: impl IntoIterator<Item = Point>,
        passes: impl Fn(&Step) -> bool,
    ) -> BTreeSet<Point> {
        let (mut seen, mut waiting) = (BTreeSet::new(), Vec::from_iter(starts));
        while let Some(point @ (block, index)) = waiting.pop() {
            if seen.insert(point) {
                match self.step_below(point) {
                    Some(step) => waiting.extend(passes(step).then_some((block, index + 1))),
                    None => waiting.extend(self.blocks[block].succs.iter().map(|&succ| (succ, 0))),
                }
            }
        }
        seen
    }

    fn variables(&self) -> Names {
        let used = self.steps().flat_map(|(_, step)| &step.uses);
        let by_phis = self.blocks.iter().flat_map(|node| &node.phi_inputs);
        used.chain(by_phis).chain(&self.escaped).cloned().collect()
    }

    fn is_live(&self, name: &str, at: Point) -> bool {
        let is_used_at = |&point: &Point| match self.step_below(point) {
            Some(step) => {
                step.uses.contains(name) || step.reads_memory && self.escaped.contains(name)
            }
            None => self.blocks[point.0].phi_inputs.contains(name),
        };
        self.reach([at], |step| step.assigns.as_deref() != Some(name)).iter().any(is_used_at)
    }

    /// The assignments, and then the writes that may assign an escaped variable.
    fn definitions(&self) -> impl Iterator<Item = (Point, Option<String>)> {
        let certain = self.steps().filter(|(_, step)| step.assigns.is_some());
        let possible =
            self.steps().filter(|(_, step)| step.writes_memory && !self.escaped.is_empty());
        let certain = certain.map(|(after, step)| (after, step.assigns.clone()));
        certain.chain(possible.map(|(after, _)| (after, None)))
    }

    fn expressions(&self) -> impl Iterator<Item = &Computation> {
        self.steps().filter(|(_, step)| step.has_right_side).flat_map(|(_, step)| &step.computes)
    }

    fn changes(&self, step: &Step, expression: &Computation) -> bool {
        let is_in_memory =
            expression.reads_memory || !expression.operands.is_disjoint(&self.escaped);
        let is_changed_by = |assigned: &String| {
            expression.operands.contains(assigned)
                || expression.reads_memory && self.escaped.contains(assigned)
        };
        step.writes_memory && is_in_memory || step.assigns.as_ref().is_some_and(is_changed_by)
    }

    /// Where some path from the entry has not computed it since the start, or since a change.
    fn unavailable(&self, expression: &Computation) -> BTreeSet<Point> {
        let reachable = self.reach([(0, 0)], |_| true);
        let changes = self.steps().filter(|(_, step)| self.changes(step, expression));
        let starts = changes.map(|(after, _)| after).filter(|after| reachable.contains(after));
        self.reach(starts.chain([(0, 0)]), |step| !step.has(expression))
    }

    fn is_very_busy(&self, expression: &Computation, at: Point) -> bool {
        let refutes = |&point: &Point| match self.step_below(point) {
            Some(step) => !step.has(expression) && self.changes(step, expression),
            None => self.blocks[point.0].succs.is_empty(),
        };
        !self.reach([at], |step| !step.has(expression)).iter().any(refutes)
    }
}

impl Step {
    fn has(&self, expression: &Computation) -> bool {
        self.computes.iter().any(|computed| computed.text == expression.text)
    }
}
