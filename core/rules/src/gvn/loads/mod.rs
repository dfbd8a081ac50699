//! Where the value of a load is known already, from what memory dependence analysis finds.

mod address;
mod conversion;
pub mod reasons;
mod supply;

use std::cell::RefCell;
use std::rc::Rc;

use phiscope_analysis::alias::{Aliases, Overlap};
use phiscope_analysis::dependence::{Dependence, Encounter, LoadSearch, PathEnd};
use phiscope_analysis::{Analyses, Analysis, DependsOn};
use phiscope_ir::{Block, Editor, Function, Inst, InstData, Op, Position, Type, Value};

pub(super) use address::AddressPlan;
pub(super) use supply::{Supply, shortfall};

use super::progress::{Note, Progress};
use crate::support::metadata::copy_metadata;
use crate::support::ssa::{Use, repair};
use crate::{Condition, Search};

pub(super) static PLAIN_LOAD: Condition = Condition::correct(
    "plain-load",
    "{load} is not volatile and has no atomic ordering",
    "{load} is volatile or has an atomic ordering, so it must read memory",
)
.rarely_fails();

pub(super) static UNCHANGED: Condition = Condition::correct(
    "unchanged",
    "Nothing in between can write the address that {load} reads",
    "{writer} may write this address before {load} reads it: {reason}",
);

pub(super) fn aliases<'f>(func: &'f Function, analyses: &Analyses) -> Aliases<'f> {
    Aliases::flow_sensitive(func, analyses.get(func), analyses.get(func))
}

/// How each path to a load ends, seen backwards.
pub(super) struct Sources {
    pub load: Inst,
    /// Whether the search ended above the load in its own block.
    pub is_local: bool,
    /// Whether there is one source, which is on every path.
    is_direct: bool,
    /// The blocks at whose end the value is known.
    pub known: Vec<(Block, Supply)>,
    pub unknown: Vec<PathEnd>,
}

/// Several rules ask about one load in turn.
#[derive(Default)]
struct LastSearch(RefCell<Option<(Inst, Option<Rc<Sources>>)>>);

impl Analysis for LastSearch {
    fn compute(_: &Function, _: &Analyses) -> LastSearch {
        LastSearch::default()
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

impl Sources {
    /// `None` unless `load` is a load that is used, and the search stays within its limits.
    pub fn of(search: &Search, load: Inst) -> Option<Rc<Sources>> {
        matches!(search.func[load].op, Op::Load(_)).then_some(())?;
        let last = search.analysis::<LastSearch>();
        let mut last = last.0.borrow_mut();
        if last.as_ref().is_none_or(|&(searched, _)| searched != load) {
            *last = Some((load, Sources::find(search, load, None, false).map(Rc::new)));
        }
        last.as_ref()?.1.clone()
    }

    /// The sources that `load` would have if it were not for what may write its address, and the
    /// first of those writes.
    pub fn past_writes(search: &Search, load: Inst) -> Option<(Rc<Sources>, Encounter)> {
        matches!(search.func[load].op, Op::Load(_)).then_some(())?;
        let log = RefCell::default();
        let sources = Sources::find(search, load, Some(&log), true)?;
        Some((Rc::new(sources), log.take().into_iter().find(|met| met.overlap == Overlap::May)?))
    }

    fn find(
        search: &Search,
        load: Inst,
        log: Option<&RefCell<Vec<Encounter>>>,
        is_optimistic: bool,
    ) -> Option<Sources> {
        let (func, tree, home) = (search.func, search.dominators(), search.func.block_of(load));
        if func.is_unused(load) || func[load].ty == Type::Token || !tree.is_reachable(home) {
            return None;
        }
        let aliases = aliases(func, search.analyses);
        let backwards =
            LoadSearch::new(func, &tree, &aliases, load).logging(log).optimistic(is_optimistic);
        let local = backwards.in_own_block();
        let ends = match local {
            Some(dependence) => {
                vec![PathEnd { block: home, dependence, address: Some(func[load].operands[0]) }]
            }
            // A sanitizer must see each load that the program makes.
            None if func.has_attribute("sanitize_address")
                || func.has_attribute("sanitize_hwaddress") =>
            {
                return None;
            }
            None => backwards.in_predecessors()?,
        };

        let progress = search.remembered::<Progress>();
        let (mut known, mut unknown) = (Vec::new(), Vec::new());
        for end in ends {
            let is_dead = progress.dead.borrow().contains(end.block);
            match if is_dead {
                Some(Supply::DeadCode)
            } else {
                Supply::at(func, &aliases, load, end)
            } {
                Some(supply) => known.push((end.block, supply)),
                None => unknown.push(end),
            }
        }
        let is_direct = local.is_some()
            || matches!(known[..], [(block, _)] if unknown.is_empty() && block != home && tree.dominates(block, home));
        Some(Sources { load, is_local: local.is_some(), is_direct, known, unknown })
    }

    pub fn is_complete(&self) -> bool {
        !self.known.is_empty() && self.unknown.is_empty()
    }

    pub fn is_partial(&self) -> bool {
        !self.known.is_empty() && !self.unknown.is_empty()
    }

    /// Whether the search left the load's block, and did not just give up.
    pub fn crosses_blocks(&self) -> bool {
        let gave_up = |end: &PathEnd| {
            matches!(end.dependence, Dependence::Unknown | Dependence::FunctionEntry)
        };
        let found_nothing =
            self.known.is_empty() && matches!(&self.unknown[..], [only] if gave_up(only));
        !(self.is_local || found_nothing)
    }

    /// Replaces the load. `reloads` are new loads, each at the end of its block.
    pub fn replace_load(&self, edit: &mut Editor, reloads: &[(Block, Value)]) {
        let (load, home) = (self.load, edit.block_of(self.load));
        let mut definitions = reloads.to_vec();
        for &(block, supply) in &self.known {
            let place = if self.is_local { load } else { edit.terminator(block) };
            // Around a loop the load may be its own source, and its block then adds nothing.
            let value =
                supply.value_for(edit, load, place).filter(|&value| value != load || block != home);
            definitions.extend(value.map(|value| (block, value)));
        }
        if let (true, &[(_, value)]) = (self.is_direct, &definitions[..]) {
            return edit.replace(load, value);
        }
        // The load is about to go, so its operand is free to receive the value that reaches it.
        let (address, first_new) = (edit[load].operands[0], edit.next_inst_id());
        repair(edit, load, &definitions, &[Use::Operand { user: load, index: 0 }]);
        let value = edit[load].operands[0];
        edit.set_operand(load, 0, address);
        match value.as_inst().filter(|&phi| phi >= first_new) {
            Some(phi) => {
                copy_metadata(edit, load, phi, &["dbg"]);
                edit.supersede(load, phi);
            }
            None => edit.replace(load, value),
        }
    }
}

/// Adds a load like `load` at the end of `block`.
pub(super) fn reload(edit: &mut Editor, load: Inst, block: Block, address: Value) -> Inst {
    const STILL_TRUE: &[&str] = &[
        "dbg",
        "tbaa",
        "tbaa.struct",
        "alias.scope",
        "noalias",
        "invariant.load",
        "invariant.group",
        "range",
        "nofpclass",
    ];
    let name = format!("{}.pre", edit.stem(edit[load].name, "value"));
    let copy = edit.insert(
        Position::Bottom(block),
        InstData::new(edit[load].op, edit[load].ty, [address]),
        &name,
    );
    edit.note_copy(load, copy);
    copy_metadata(edit, load, copy, STILL_TRUE);
    copy
}

pub(super) fn is_plain(func: &Function, load: Inst) -> bool {
    matches!(func[load].op, Op::Load(access) if access.is_unordered())
}

/// Whether `load` would read the same at the top of its block.
pub(super) fn is_unaffected_by_its_block(search: &Search, load: Inst) -> bool {
    let (tree, aliases) = (search.dominators(), aliases(search.func, search.analyses));
    LoadSearch::new(search.func, &tree, &aliases, load).in_own_block().is_none()
}

/// The sources of `load` if they are `enough`. Otherwise, for why-not, those that a possible write
/// hides. It checks [`PLAIN_LOAD`] and [`UNCHANGED`].
pub(super) fn check_sources(
    search: &mut Search,
    load: Inst,
    enough: &dyn Fn(&Sources) -> bool,
) -> Option<Rc<Sources>> {
    let func = search.func;
    let (sources, writer) = match Sources::of(search, load) {
        Some(sources) if enough(&sources) => (sources, None),
        _ => {
            search.shortcut(false)?;
            let (sources, writer) =
                Sources::past_writes(search, load).filter(|(sources, _)| enough(sources))?;
            (sources, Some(writer))
        }
    };
    check!(search, PLAIN_LOAD, is_plain(func, load), load);
    check!(
        search,
        UNCHANGED,
        writer.is_none(),
        load,
        writer = writer.map(|writer| reasons::mention_access(func, writer.inst)),
        reason = writer.map(|writer| reasons::because(func, writer))
    );
    Some(sources)
}

/// What a walkthrough is told of the search for `load`.
pub(super) fn note_on(search: &Search, load: Inst) -> Option<Note> {
    let log = RefCell::default();
    let Sources { known, unknown, .. } = Sources::find(search, load, Some(&log), false)?;
    let (known, unknown) =
        (known.iter().map(|&(block, _)| block), unknown.iter().map(|end| end.block));
    Some(Note::Searched {
        load,
        met: log.take(),
        known: known.collect(),
        unknown: unknown.collect(),
    })
}
