//! A slot must stay in memory if other code may read it. Its loads can still use the stored values,
//! so long as no other code may write it.
//!
//! ```text
//! store i32 %x, ptr %a                                     store i32 %x, ptr %a
//! call void @print(ptr readonly captures(none) %a)    →    call void @print(… %a)
//! %y = load i32, ptr %a
//! ret i32 %y                                               ret i32 %x
//! ```

use phiscope_analysis::{Source, SsaUpdater};
use phiscope_ir::{Block, Editor, Function, Inst, InstData, Position, Value};
use rustc_hash::FxHashMap;

use super::shapes::emit::stem;
use super::shapes::pointers::LoadOrStore;
use super::shapes::slices::{Obstacle, Slices};
use super::{Kind, Slice};
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "forward-past-readers",
    title: "Use the stored values of a slot that others read",
    concept: "SSA construction",
    llvm: "SROA::propagateStoredValuesToLoads",
    conditions: &[&ONLY_READ],
    finders: &[Finder::Inst(|search, slot| found(find(search, slot)))],
};

static ONLY_READ: Condition = Condition::correct(
    "only-read",
    "Every write to {slot} is at a known offset",
    "{slot} may also be written through {culprit}, so a load may not get what a store put there",
);

struct Forwarding {
    slot: Inst,
    reader: Obstacle,
    /// For each range of bytes that can be forwarded, its accesses.
    variables: Vec<Vec<LoadOrStore>>,
}

fn find(search: &mut Search, slot: Inst) -> Option<Forwarding> {
    let func = search.func;
    let Slices { mut slices, readers, writers, .. } = Slices::of(func, slot)?;
    let reader = *readers.first()?;
    slices.retain(|slice| slice.kind != Kind::Marker);
    let mut end = 0;
    let overlapping = slices.chunk_by(|one, next| {
        end = end.max(one.end);
        next.begin < end
    });
    let variables: Vec<_> = overlapping.filter_map(|group| as_variable(func, group)).collect();
    (!variables.is_empty()).then_some(())?;
    check_none!(search, ONLY_READ, writers.first().map(|writer| writer.inst()), slot);
    Some(Forwarding { slot, reader, variables })
}

/// The accesses of `group`, if they are plain loads and stores of the same bytes as one type.
fn as_variable(func: &Function, group: &[Slice]) -> Option<Vec<LoadOrStore>> {
    let first = LoadOrStore::at(func, group[0].user)?;
    let like_first = |slice: &Slice| {
        let is_alike = |it: &LoadOrStore| it.ty == first.ty && it.access.is_simple();
        LoadOrStore::at(func, slice.user).filter(is_alike).filter(|_| slice.begin == group[0].begin)
    };
    let mut accesses: Vec<LoadOrStore> = group.iter().map(like_first).collect::<Option<_>>()?;
    accesses.sort_by_key(|access| (func.block_of(access.inst), func.position(access.inst)));
    accesses.iter().any(|access| access.stored.is_none()).then_some(accesses)
}

impl Rewrite for Forwarding {
    fn explain(&self, _: &Function) -> Explanation {
        let accesses = || self.variables.iter().flatten();
        let loads = Vec::from_iter(accesses().filter(|it| it.stored.is_none()).map(|it| it.inst));
        let reader = match self.reader {
            Obstacle::Escape(call) => say!("{call} may read it", call),
            Obstacle::VariableOffset(gep) => say!("a load through {gep} may read any part", gep),
        };
        Explanation::new(say!(
            "Replace {loads} with the {loads|value|values} last stored in the slot {slot}, because \
             nothing else can write it. The slot and its stores stay, because {reader}.",
            loads = &loads,
            slot = self.slot,
            reader
        ))
        .lighting(accesses().map(|access| access.inst))
    }

    fn apply(&self, edit: &mut Editor) {
        self.variables.iter().for_each(|accesses| forward(edit, self.slot, accesses));
    }
}

/// `accesses` are in order within each block.
fn forward(edit: &mut Editor, slot: Inst, accesses: &[LoadOrStore]) {
    let (ty, entry) = (accesses[0].ty, edit.entry());
    let (undef, poison) = (edit.context.undef(ty), edit.context.poison(ty));
    let (mut last_stores, mut exposed) = (Vec::<(Block, Inst)>::new(), Vec::new());
    for &LoadOrStore { inst, stored, .. } in accesses {
        let block = edit.block_of(inst);
        match (stored, last_stores.last_mut().filter(|last| last.0 == block)) {
            (Some(_), Some(last)) => last.1 = inst,
            (Some(_), None) => last_stores.push((block, inst)),
            (None, Some(&mut (_, store))) => edit.replace(inst, edit[store].operands[0]),
            (None, None) if block == entry => edit.replace(inst, undef),
            (None, None) => exposed.push(inst),
        }
    }

    let func: &Function = edit;
    let stored = last_stores.iter().map(|&(block, store)| (block, func[store].operands[0]));
    let definitions: Vec<(Block, Value)> = stored.chain([(entry, undef)]).collect();
    let updater =
        SsaUpdater::new(func, ty, &definitions, exposed.iter().map(|&it| func.block_of(it)));
    let inputs = |join| Vec::from_iter(func.preds(join).map(|pred| (updater.at_end(pred), pred)));
    let joins = Vec::from_iter(updater.new_phis().into_iter().map(|join| (join, inputs(join))));
    let reads = Vec::from_iter(exposed.iter().map(|&it| (it, updater.at_top(func.block_of(it)))));

    let mut phis = FxHashMap::default();
    for (join, inputs) in &joins {
        let blank = InstData::phi(ty, inputs.iter().map(|&(_, pred)| (poison, pred)));
        phis.insert(
            *join,
            edit.insert(Position::Top(*join), blank, &format!("{}.0", stem(edit, slot))),
        );
    }
    let value_of = |source| match source {
        Some(Source::Existing(value)) => value,
        Some(Source::NewPhi(join)) => phis[&join].into(),
        None => poison,
    };
    for (join, inputs) in &joins {
        for (index, &(source, _)) in inputs.iter().enumerate() {
            edit.set_operand(phis[join], index, value_of(source));
        }
    }
    // What was stored may itself be one of these loads.
    let mut replaced: FxHashMap<Value, Value> = FxHashMap::default();
    for (load, source) in reads {
        let mut value = value_of(source);
        while let Some(&newer) = replaced.get(&value) {
            value = newer;
        }
        let value = if value == load { poison } else { value };
        replaced.insert(load.into(), value);
        edit.replace(load, value);
    }
}
