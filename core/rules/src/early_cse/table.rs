//! The scoped hash table. Each block opens a scope, which closes when the walk has visited all the
//! blocks that it dominates. So the table holds only what has run on every path to here.
//!
//! Memory has a *generation*, which goes up at every write and at every join point. An entry about
//! memory is good only in the generation in which it was made.

use phiscope_analysis::{
    Analyses, Analysis, DependsOn, Expression, call_has, common_operation, may_read, may_write,
};
use phiscope_ir::{Block, DominatorTree, Function, Inst, Op};
use rustc_hash::FxHashMap;

use super::journal::Event;
use super::propagate_branch_condition::known_on_entry;
use super::role::{Key, Role, invariant_key};
use crate::Search;

#[derive(Clone, Copy)]
pub struct Entry {
    pub inst: Inst,
    pub kind: Kind,
    pub generation: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Expression,
    /// The branch, assumption or guard `by` has settled what the instruction gives.
    Condition {
        holds: bool,
        by: Inst,
    },
    /// A load, a store, or a call that touches memory.
    Memory,
    /// The instruction promises that some memory never changes again.
    Invariant,
}

/// What starts a new generation.
#[derive(Clone, Copy)]
pub enum Change {
    Write(Inst),
    /// The walk has not followed the other paths into this block, and they may write.
    Join(Block),
}

/// What the table has under the key of `inst`.
#[derive(Clone, Copy)]
pub struct Lookup {
    pub inst: Inst,
    pub entry: Entry,
    /// If not, the entry has left the table. It is kept only to say why it is of no use.
    pub is_in_scope: bool,
    /// What ended the generation of an entry about memory.
    pub change: Option<Change>,
    /// The memory is promised not to change, so generations do not matter.
    pub is_invariant: bool,
}

impl Lookup {
    pub fn is_usable(&self) -> bool {
        self.is_in_scope && (self.change.is_none() || self.is_invariant)
    }

    /// What the pass has just found for `inst`, or else what a walk of the function finds.
    pub(super) fn of(search: &Search, inst: Inst) -> Option<Lookup> {
        let current = search.remembered::<Current>().0.filter(|lookup| lookup.inst == inst);
        let lookup = current.or_else(|| search.remembered::<Survey>().0.get(&inst).copied())?;
        search.func.has_inst(lookup.entry.inst).then_some(lookup)
    }
}

#[derive(Default)]
pub(super) struct Table {
    /// A stack, with the innermost scope's rows on top.
    rows: Vec<Row>,
    /// The topmost row with each key.
    newest: FxHashMap<Key, usize>,
    expired: FxHashMap<Key, Entry>,
    /// Generation `n` ended with `changes[n]`.
    changes: Vec<Change>,
    /// Each open block, and the numbers of rows and changes when it was entered.
    scopes: Vec<(Block, usize, usize)>,
    pub events: Vec<Event>,
}

struct Row {
    key: Key,
    entry: Entry,
    /// An older row with the same key, which comes back when this one leaves.
    hides: Option<usize>,
}

impl Table {
    /// The blocks must come in a preorder of `tree`.
    pub fn enter(&mut self, func: &Function, tree: &DominatorTree, block: Block) {
        while self.scopes.len() > tree.depth(block) as usize {
            self.leave();
        }
        self.scopes.push((block, self.rows.len(), self.changes.len()));
        self.events.push(Event::Enter(block));
        if func.preds(block).len() > 1 {
            self.start_generation(Change::Join(block));
        }
        let Some((by, holds, conditions)) = known_on_entry(func, block) else { return };
        for condition in conditions {
            if let Some(key) = Expression::of(func, condition).map(Key::Expression) {
                self.push(key, condition, Kind::Condition { holds, by }, None);
            }
        }
    }

    fn leave(&mut self) {
        let Some((block, rows, changes)) = self.scopes.pop() else { return };
        self.changes.truncate(changes);
        for Row { key, entry, hides } in self.rows.drain(rows..).rev() {
            if let Some(older) = hides {
                self.newest.insert(key, older);
            } else {
                self.newest.remove(&key);
                self.expired.insert(key, entry);
            }
        }
        self.events.push(Event::Leave(block));
    }

    pub fn look_up(&self, func: &Function, inst: Inst, role: &Role) -> Option<Lookup> {
        let (subject, key) = match role {
            Role::Repeatable(key) => (inst, key),
            Role::Promise(condition, key) => (*condition, key),
            _ => return None,
        };
        let rows =
            std::iter::successors(self.newest.get(key).copied(), |&row| self.rows[row].hides);
        let fits = |entry: &Entry| calls_agree(func, entry.inst, subject);
        let Some(entry) = rows.map(|row| self.rows[row].entry).take(MAX_HIDDEN).find(fits) else {
            let entry = self.expired.get(key).copied().filter(fits)?;
            return Some(Lookup {
                inst,
                entry,
                is_in_scope: false,
                change: None,
                is_invariant: false,
            });
        };
        let ended = self.changes.get(entry.generation as usize);
        let change = ended.copied().filter(|_| entry.kind == Kind::Memory);
        let is_invariant = change.is_some() && self.is_invariant(func, inst, entry.generation);
        Some(Lookup { inst, entry, is_in_scope: true, change, is_invariant })
    }

    /// Whether the memory that `access` touches has been constant since `generation`.
    fn is_invariant(&self, func: &Function, access: Inst, generation: u32) -> bool {
        let promise = invariant_key(func, access).and_then(|key| self.newest.get(&key));
        is_invariant_load(func, access)
            || promise.is_some_and(|&row| self.rows[row].entry.generation <= generation)
    }

    /// Takes in an instruction that stays in the function. `lookup` is what it found.
    pub fn add(&mut self, func: &Function, inst: Inst, role: Role, lookup: Option<Lookup>) {
        match role {
            Role::Repeatable(key @ Key::Expression(_)) => {
                if !lookup.is_some_and(|lookup| lookup.is_in_scope) {
                    self.push(key, inst, Kind::Expression, lookup);
                }
            }
            Role::Repeatable(key) => {
                if may_write(func, inst) {
                    self.start_generation(Change::Write(inst));
                }
                self.push(key, inst, Kind::Memory, lookup);
                if is_invariant_load(func, inst)
                    && let Some(key) = invariant_key(func, inst)
                {
                    self.add(func, inst, Role::Freezes(key), None);
                }
            }
            Role::Promise(condition, key) => {
                self.push(key, condition, Kind::Condition { holds: true, by: inst }, None);
            }
            // The oldest promise covers the most generations.
            Role::Freezes(key) if !self.newest.contains_key(&key) => {
                self.push(key, inst, Kind::Invariant, None);
            }
            Role::Writes => self.start_generation(Change::Write(inst)),
            Role::Freezes(_) | Role::None => {}
        }
    }

    fn push(&mut self, key: Key, inst: Inst, kind: Kind, missed: Option<Lookup>) {
        let entry = Entry { inst, kind, generation: self.changes.len() as u32 };
        let hides = self.newest.insert(key.clone(), self.rows.len());
        self.rows.push(Row { key, entry, hides });
        self.events.push(Event::Add(entry, missed));
    }

    fn start_generation(&mut self, change: Change) {
        self.changes.push(change);
        self.events.push(Event::NewGeneration(change));
    }
}

/// How many calls with one key are compared, in search of one whose attributes agree.
const MAX_HIDDEN: usize = 8;

fn is_invariant_load(func: &Function, inst: Inst) -> bool {
    matches!(func[inst].op, Op::Load(_)) && func.metadata(inst, "invariant.load").is_some()
}

/// A key leaves a call's attributes out. A `convergent` call depends on which threads make it
/// together, and that may differ from block to block.
fn calls_agree(func: &Function, earlier: Inst, later: Inst) -> bool {
    func[later].op.call().is_none()
        || (common_operation(func, earlier, later).is_some()
            && may_read(func, earlier) == may_read(func, later)
            && (!call_has(func, later, "convergent")
                || func.block_of(earlier) == func.block_of(later)))
}

/// The lookup that the pass is trying its rules on.
pub(super) struct Current(pub Option<Lookup>);

impl Analysis for Current {
    fn compute(_: &Function, _: &Analyses) -> Current {
        Current(None)
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

/// Every lookup of a walk that changes nothing. A rule reads it when it runs without its pass.
struct Survey(FxHashMap<Inst, Lookup>);

impl Analysis for Survey {
    fn compute(func: &Function, analyses: &Analyses) -> Survey {
        let tree = analyses.get::<DominatorTree>(func);
        let (mut table, mut lookups) = (Table::default(), FxHashMap::default());
        for &block in tree.subtree(func.entry()) {
            table.enter(func, &tree, block);
            for inst in func.insts(block) {
                let role = Role::of(func, inst);
                let lookup = table.look_up(func, inst, &role);
                lookups.extend(lookup.map(|lookup| (inst, lookup)));
                table.add(func, inst, role, lookup);
            }
        }
        Survey(lookups)
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}
