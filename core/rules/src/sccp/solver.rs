//! The algorithm of Wegman and Zadeck, "Constant Propagation with Conditional Branches" (1991).
//!
//! It is optimistic: every value starts at ⊤, and no edge is executable. One worklist has the blocks
//! that an executable edge has reached for the first time. The other has the instructions whose
//! inputs have changed. Both are stacks, and are emptied in LLVM's order, because the order decides
//! when a range is widened.

use phiscope_ir::{Block, EntitySet, Function, Inst, Op, Type, Value};
use rustc_hash::FxHashSet;

use super::branches;
use super::events::Event;
use super::lattice::Lattice;
use super::promises::{is_recursive_call, operation_with_overflow};
use super::solution::{Fields, Solution, all_fields, field_types};
use super::transfer::Transfer;
use super::versions::Node;

/// A phi with more entries is hardly ever a constant, and each visit would read them all.
pub const MAX_PHI_ENTRIES: usize = 64;
/// How often the range of a recursive call may grow.
const MAX_CALL_GROWTHS: u32 = 10;

pub(super) struct Solver<'f> {
    func: &'f Function,
    solution: Solution,
    blocks_waiting: Vec<Block>,
    nodes_waiting: Vec<Node>,
    is_waiting: FxHashSet<Node>,
    visited: EntitySet<Block>,
    /// The instruction at hand, during the first visit to its block.
    current: Option<Inst>,
    /// What the function returns, and the calls of the function itself that have been visited.
    result: Fields,
    recursive_calls: Vec<Inst>,
    events: Option<&'f mut Vec<Event>>,
}

fn node(inst: Inst) -> Node {
    Node::Value(inst.into())
}

impl<'f> Solver<'f> {
    pub fn new(func: &'f Function, start: Solution) -> Solver<'f> {
        Solver {
            func,
            solution: start,
            blocks_waiting: Vec::new(),
            nodes_waiting: Vec::new(),
            is_waiting: FxHashSet::default(),
            visited: EntitySet::new(),
            current: None,
            result: all_fields(func, func.result_type(), Lattice::Top),
            recursive_calls: Vec::new(),
            events: None,
        }
    }

    pub fn solve(mut self, events: Option<&'f mut Vec<Event>>) -> Solution {
        self.events = events;
        self.reach(self.func.entry());
        while !self.nodes_waiting.is_empty() || !self.blocks_waiting.is_empty() || self.give_up() {
            while let Some(node) = self.nodes_waiting.pop() {
                self.is_waiting.remove(&node);
                self.note(|| Event::Revisit(node));
                self.visit(node);
            }
            while let Some(block) = self.blocks_waiting.pop() {
                self.visit_block(block);
            }
        }
        self.solution
    }

    fn note(&mut self, event: impl FnOnce() -> Event) {
        if let Some(events) = &mut self.events {
            events.push(event());
        }
    }

    fn visit_block(&mut self, block: Block) {
        self.note(|| Event::TakeBlock(block));
        self.visited.insert(block);
        self.solution.order.push(block);
        let versions = self.solution.versions.clone();
        for inst in self.func.insts(block) {
            self.current = Some(inst);
            let made = versions.made_by(inst).iter().map(|&version| Node::Version(version));
            for node in [node(inst)].into_iter().chain(made) {
                self.note(|| Event::Visit(node));
                self.visit(node);
            }
        }
        self.current = None;
    }

    fn visit(&mut self, node: Node) {
        let func = self.func;
        let inst = match node {
            Node::Version(version) => {
                let narrowed = branches::narrowed(func, &self.solution, version);
                return self.lower(node, &[narrowed], u32::MAX);
            }
            Node::Value(value) => value.as_inst().expect("only instructions are visited"),
        };
        let data = &func[inst];
        if data.ty != Type::Void {
            self.evaluate(inst);
        }
        if data.op == Op::Ret
            && !data.operands.is_empty()
            && meet_fields(func, &mut self.result, &self.solution.fields_of_operand(func, inst, 0))
        {
            self.recursive_calls.clone().into_iter().for_each(|call| self.add_inst(call));
        }
        if data.op == Op::Switch {
            self.solution.switches.insert(inst, self.solution.of_operand(func, inst, 0));
        }
        if data.op.is_terminator() {
            for target in branches::targets(func, &self.solution, inst) {
                self.mark_edge(func.block_of(inst), target);
            }
        }
    }

    fn evaluate(&mut self, inst: Inst) {
        let (func, data) = (self.func, &self.func[inst]);
        let (is_recursive, fields) =
            (is_recursive_call(func, inst), self.solution.stored_mut(node(inst)));
        if fields.is_empty() {
            *fields = all_fields(func, data.ty, Lattice::Top);
            self.recursive_calls.extend(is_recursive.then_some(inst));
        }
        match data.op {
            _ if fields.iter().all(|field| *field == Lattice::Bottom) => {}
            Op::Phi if data.operands.len() <= MAX_PHI_ENTRIES => self.evaluate_phi(inst),
            _ if is_recursive => self.lower(node(inst), &self.result.clone(), MAX_CALL_GROWTHS),
            _ => {
                let fields = Transfer { func, solution: &self.solution, inst }.fields();
                self.lower(node(inst), &fields, u32::MAX);
            }
        }
    }

    /// A phi is the meet of the values on its executable edges. The others do not count.
    fn evaluate_phi(&mut self, phi: Inst) {
        let (func, block) = (self.func, self.func.block_of(phi));
        let (mut met, mut count) = (self.solution.stored_mut(node(phi)).clone(), 0);
        for (index, &pred) in func[phi].blocks.iter().enumerate() {
            if self.solution.is_executable_edge(pred, block) {
                meet_fields(func, &mut met, &self.solution.fields_of_operand(func, phi, index));
                count += 1;
            }
        }
        // The range may grow once for each edge, and once more. So a loop is not followed to its end.
        self.lower(node(phi), &met, count + 1);
        for field in self.solution.stored_mut(node(phi)) {
            if let Lattice::Range { growths, .. } = field {
                *growths = count.max(*growths);
            }
        }
    }

    /// Moves `node` down to its meet with `others`. A range that grows too often is widened to ⊥.
    fn lower(&mut self, node: Node, others: &[Lattice], most_growths: u32) {
        let (fields, mut has_changed) = (self.solution.stored_mut(node), false);
        fields.resize(others.len(), Lattice::Top);
        for (field, other) in fields.iter_mut().zip(others) {
            let before = field.growths();
            has_changed |= field.meet(self.func, other);
            if before.is_some() && field.growths() > before.max(Some(most_growths)) {
                let grown = std::mem::replace(field, Lattice::Bottom);
                self.events.iter_mut().for_each(|events| events.push(Event::Widen(grown.clone())));
            }
        }
        if has_changed {
            self.events.iter_mut().for_each(|events| events.push(Event::Lower(fields.to_vec())));
            self.add_readers(node);
        }
    }

    fn add_readers(&mut self, node: Node) {
        let (func, versions) = (self.func, self.solution.versions.clone());
        let readers = versions.readers(node);
        for &reader in readers.iter().rev() {
            match reader {
                Node::Value(Value::Inst(user)) => self.add_user(user),
                _ => self.add(reader),
            }
        }
        let Node::Value(value) = node else { return };
        for user in func.users(value) {
            let mut operands =
                (0..func[user].operands.len()).map(|index| versions.operand(func, user, index));
            if readers.is_empty()
                || operands.len() > MAX_PHI_ENTRIES
                || operands.any(|operand| operand == node)
            {
                self.add_user(user);
            }
        }
    }

    fn add_user(&mut self, user: Inst) {
        self.add_inst(user);
        // The parts of an operation with overflow are computed from that call's arguments.
        if operation_with_overflow(self.func, user).is_some() {
            self.func.users(user).for_each(|part| self.add_inst(part));
        }
    }

    fn add_inst(&mut self, inst: Inst) {
        self.add(node(inst));
    }

    /// What has its first visit still to come need not wait on the worklist.
    fn add(&mut self, node: Node) {
        let (func, inst) = (self.func, self.solution.versions.place_of(node));
        let block = func.block_of(inst);
        let is_ahead = |current| {
            func.block_of(current) == block && func.position(inst) >= func.position(current)
        };
        if self.visited.contains(block)
            && !self.current.is_some_and(is_ahead)
            && self.is_waiting.insert(node)
        {
            self.note(|| Event::Add(node));
            self.nodes_waiting.push(node);
        }
    }

    fn mark_edge(&mut self, from: Block, to: Block) {
        if self.solution.edges.insert((from, to)) {
            self.note(|| Event::MarkEdge(from, to));
            if !self.reach(to) {
                self.func.phis(to).for_each(|phi| self.add_inst(phi));
            }
        }
    }

    /// Says whether `block` was not executable before.
    fn reach(&mut self, block: Block) -> bool {
        let is_new = self.solution.executable.insert(block);
        if is_new {
            self.note(|| Event::AddBlock(block));
            self.blocks_waiting.push(block);
        }
        is_new
    }

    /// An operation on undef waits at ⊤, in case the undef becomes a constant. If it never does,
    /// the operation becomes ⊥. A load or a recursive call stays at ⊤: it never gives a value.
    fn give_up(&mut self) -> bool {
        let (func, versions, mut has_changed) = (self.func, self.solution.versions.clone(), false);
        for inst in func.blocks().flat_map(|block| func.insts(block)) {
            let stays = || match func[inst].op {
                Op::InsertValue(_) => field_types(func, func[inst].ty).is_some(),
                op => matches!(op, Op::Load(_)) || is_recursive_call(func, inst),
            };
            let made = versions.made_by(inst).iter().map(|&version| Node::Version(version));
            let own = (self.solution.is_left_at_top(inst) && !stays()).then_some(node(inst));
            for node in own.into_iter().chain(made) {
                let fields = self.solution.stored(node);
                if fields.contains(&Lattice::Top) {
                    let lowered = |field: &Lattice| {
                        if *field == Lattice::Top { Lattice::Bottom } else { Lattice::Top }
                    };
                    let lowered: Fields = fields.iter().map(lowered).collect();
                    self.note(|| Event::GiveUp(node));
                    self.lower(node, &lowered, u32::MAX);
                    has_changed = true;
                }
            }
        }
        has_changed
    }
}

fn meet_fields(func: &Function, fields: &mut [Lattice], others: &[Lattice]) -> bool {
    let changes = fields.iter_mut().zip(others).map(|(field, other)| field.meet(func, other));
    changes.fold(false, |any, has_changed| any | has_changed)
}
