//! SSA construction for one variable, in slow motion, as a course teaches it (Cytron et al., 1991).
//!
//! place-phis does all this in one step, by a quicker route to the same result. Here each move of
//! the textbook algorithm is a step of its own. The states in between are not valid IR: a phi's
//! entry is `?` until renaming fills it in.

mod placing;
mod renaming;

use phiscope_analysis::Frontiers;
use phiscope_ir::{Block, DominatorTree, Editor, Function, Inst, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::place_phis::live_on_entry;
use super::slot::{Slot, is_promotable};
use crate::{Explanation, Memory, Rule, Site, Step};

/// Which of the blocks in the iterated dominance frontier get a phi.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// All of them.
    Minimal,
    /// All of them, unless the variable never carries a value from one block to another.
    SemiPruned,
    /// Those where the variable is live. This is what LLVM does.
    Pruned,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PhiCounts {
    pub minimal: usize,
    pub semi_pruned: usize,
    pub pruned: usize,
}

/// What the algorithm has on its desk in one state.
#[derive(Clone, Debug, Default)]
pub struct Note {
    /// The block being worked on.
    pub current: Option<Block>,
    /// The blocks that store the variable.
    pub stores: Vec<Block>,
    /// The blocks whose frontier is still to be looked at.
    pub worklist: Vec<Block>,
    /// The dominance frontier of `current`, while phis are being placed.
    pub frontier: Vec<Block>,
    /// The blocks where the variable is live on entry, while phis are being pruned.
    pub live: Vec<Block>,
    /// While renaming: the variable's values, oldest first, each with the block that pushed it.
    pub stack: Vec<(Value, Block)>,
}

pub struct Walkthrough {
    /// In the state after the last step.
    pub func: Function,
    pub steps: Vec<Step>,
    /// One for each state, so one more than there are steps.
    pub notes: Vec<Note>,
}

/// What the algorithm needs to know about a variable.
struct Variable {
    slot: Slot,
    /// The last store of each reachable block that has one.
    last_stores: FxHashMap<Block, Inst>,
    live: FxHashSet<Block>,
}

impl Variable {
    fn at(func: &Function, tree: &DominatorTree, alloca: Inst) -> Option<Variable> {
        let slot = Slot::at(func, alloca).filter(|_| is_promotable(func, alloca))?;
        let mut accesses: Vec<Inst> =
            slot.accesses().filter(|&it| tree.is_reachable(func.block_of(it))).collect();
        accesses.sort_by_key(|&access| func.position(access));
        let (mut last_stores, mut reading_first) = (FxHashMap::default(), Vec::new());
        for access in accesses {
            let block = func.block_of(access);
            match func[access].op {
                Op::Store(_) => _ = last_stores.insert(block, access),
                _ if !last_stores.contains_key(&block) => reading_first.push(block),
                _ => {}
            }
        }
        let live = live_on_entry(func, reading_first.into_iter(), &last_stores);
        Some(Variable { slot, last_stores, live })
    }

    fn keeps_phi_in(&self, block: Block, flavour: Flavour) -> bool {
        match flavour {
            Flavour::Minimal => true,
            Flavour::SemiPruned => !self.live.is_empty(),
            Flavour::Pruned => self.live.contains(&block),
        }
    }
}

impl PhiCounts {
    /// How many phis each flavour gives `slots` altogether. Those that cannot be promoted get none.
    pub fn of(func: &Function, slots: impl IntoIterator<Item = Inst>) -> PhiCounts {
        let tree = DominatorTree::new(func);
        let frontiers = Frontiers::new(func, &tree);
        let mut counts = PhiCounts::default();
        for variable in slots.into_iter().filter_map(|slot| Variable::at(func, &tree, slot)) {
            for join in frontiers.iterated(variable.last_stores.keys().copied(), |_| true) {
                counts.minimal += 1;
                counts.semi_pruned += usize::from(variable.keeps_phi_in(join, Flavour::SemiPruned));
                counts.pruned += usize::from(variable.keeps_phi_in(join, Flavour::Pruned));
            }
        }
        counts
    }
}

impl Walkthrough {
    /// `None` unless `alloca` is a slot that can be promoted.
    pub fn of(func: Function, alloca: Inst, flavour: Flavour) -> Option<Walkthrough> {
        let tree = DominatorTree::new(&func);
        let variable = Variable::at(&func, &tree, alloca)?;
        let mut walk = Walkthrough { func, steps: Vec::new(), notes: vec![Note::default()] };
        let phis = placing::place(&mut walk, &variable, &tree, flavour);
        renaming::rename(&mut walk, &variable, &tree, &phis);
        Some(walk)
    }

    /// Makes one step. `make` edits, and then says what it did.
    fn step(
        &mut self,
        phase: &'static Rule,
        note: Note,
        make: impl FnOnce(&mut Editor) -> Explanation,
    ) {
        let mut editor = Editor::new(&mut self.func);
        let Explanation { reason, spotlight } = make(&mut editor);
        let record = editor.finish();
        let site = note.current.map_or(Site::Function, Site::Block);
        self.steps.push(Step {
            pass: super::PASS.name,
            stage: 0,
            rule: phase,
            site,
            place: site.place(&self.func),
            reason,
            checks: Vec::new(),
            spotlight,
            record,
            memory: Memory::default(),
        });
        self.notes.push(note);
    }
}

/// A part of the algorithm, in the shape of a rule so that its steps can be listed like any others.
const fn phase(id: &'static str, title: &'static str, llvm: &'static str) -> Rule {
    Rule { id, title, llvm, conditions: &[], finders: &[] }
}
