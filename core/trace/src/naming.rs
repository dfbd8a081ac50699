//! Follows the source's variables through a trace, and names their values as a textbook does.
//!
//! ```text
//! j = i - 1                     j₀ = i - 1
//! if j >= 0       mem2reg →     j₁ = φ(j₀, j₂)
//! j = j - 1                     j₂ = j₁ - 1
//! ```
//!
//! The names are worked out once for the whole trace, so they do not depend on the step on show.

use phiscope_analysis::PrintOrder;
use phiscope_ir::{
    Block, CompoundType, Function, Inst, Name, Op, Provenance, SourceNames, Type, Value, Variable,
    Version,
};
use phiscope_rules::inline::INLINE_CALL;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Trace;

/// Adds to any names that the function has. The trace is left at its last state.
pub(crate) fn name_variables(trace: &mut Trace) -> SourceNames {
    let whole = trace.lowered_spans().len();
    trace.seek(whole);
    let func = trace.function();
    let names = func.source_names.as_deref().cloned().unwrap_or_else(|| first_names(func));
    let slots: Vec<Inst> = slots(func).collect();
    let mut namer = Namer {
        names,
        slot_of_stem: slots.iter().map(|&slot| (stem(func, slot), slot)).collect(),
        known_phis: func.blocks().flat_map(|block| func.phis(block)).collect(),
        slots,
    };
    for state in whole + 1..=trace.steps().len() {
        namer.follow_step(trace, state);
    }
    namer.names
}

fn slots(func: &Function) -> impl Iterator<Item = Inst> {
    func.insts(func.entry()).filter(|&inst| matches!(func[inst].op, Op::Alloca { .. }))
}

/// What mem2reg names a slot's phis after.
fn stem(func: &Function, slot: Inst) -> String {
    match func[slot].name {
        Name::Number(number) => format!("slot{number}"),
        name => func.stem(name, "slot").to_owned(),
    }
}

fn first_names(func: &Function) -> SourceNames {
    let insts = func.blocks().flat_map(|block| func.insts(block)).map(Value::from);
    let values = func.args().map(Value::from).chain(insts);
    let taken: FxHashSet<_> = values.map(|value| func.source_name(value)).collect();
    let variable = |slot: Inst| {
        let name = func.source_name(parameter_in(func, slot).unwrap_or(slot.into()));
        // A front end adds this ending if the variable's own name is taken.
        let name = match name.strip_suffix(".addr") {
            Some(own) if taken.contains(own) => format!("{own}′"),
            Some(own) => own.to_owned(),
            None => name.into_owned(),
        };
        (slot, Variable::named(name))
    };
    let variables = slots(func).map(variable).collect();
    SourceNames { variables, fields: field_names(func), versions: FxHashMap::default() }
}

/// The parameter whose home is `slot`. The two are one variable in the source.
fn parameter_in(func: &Function, slot: Inst) -> Option<Value> {
    let in_entry = func.users(slot).filter(|&user| func.block_of(user) == func.entry());
    let first = in_entry.min_by_key(|&user| func.position(user))?;
    let parameter = *func[first].operands.first().filter(|value| matches!(value, Value::Arg(_)))?;
    let is_its_home = match (func[slot].name, func.name_of(parameter)) {
        (Name::Text(slot), Name::Text(parameter)) => {
            func.context[slot].strip_suffix(".addr") == Some(&func.context[parameter])
        }
        (slot, _) => matches!(slot, Name::Number(_)),
    };
    let is_only_stored =
        matches!(func[first].op, Op::Store(_)) && func.only_user(parameter) == Some(first);
    (is_its_home && is_only_stored).then_some(parameter)
}

/// The IR has no names for fields, but front ends name a field's address after it: ours `%next.ptr`,
/// and clang `%next`. Either adds a number if the name is taken. After clang's name, that cannot be
/// told from a number of the field's own, so the shortest name is kept as it is.
fn field_names(func: &Function) -> FxHashMap<(Type, u64), String> {
    let mut fields: FxHashMap<(Type, u64), String> = FxHashMap::default();
    for inst in func.blocks().flat_map(|block| func.insts(block)) {
        let data = &func[inst];
        let (Op::GetElementPtr { source }, [_, _, index], Name::Text(name)) =
            (data.op, &data.operands[..], data.name)
        else {
            continue;
        };
        let Some(&CompoundType::Named(Name::Text(tag))) = func.context.compound(source) else {
            continue;
        };
        let Some(index) = func.context.as_int(*index).and_then(|index| index.to_u64()) else {
            continue;
        };
        let name = &func.context[name];
        let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let name = unnumbered.strip_suffix(".ptr").unwrap_or(name);
        if func.context[tag].starts_with("struct.") && !name.contains('.') {
            let known = fields.entry((source, index)).or_insert_with(|| name.to_owned());
            if name.len() < known.len() {
                name.clone_into(known);
            }
        }
    }
    // Two fields that would read alike go by their indices.
    let mut counts: FxHashMap<(Type, String), usize> = FxHashMap::default();
    for (&(ty, _), name) in &fields {
        *counts.entry((ty, name.clone())).or_default() += 1;
    }
    fields.retain(|&(ty, _), name| counts[&(ty, name.clone())] == 1);
    fields
}

struct Namer {
    names: SourceNames,
    /// Those that have not been promoted yet.
    slots: Vec<Inst>,
    slot_of_stem: FxHashMap<String, Inst>,
    known_phis: FxHashSet<Inst>,
}

/// A store to a variable, or a new phi for it.
struct Assignment {
    slot: Inst,
    value: Value,
    block: Block,
    store: Option<Inst>,
    /// Phis come before the stores of their block.
    position: Option<u32>,
}

impl Namer {
    /// The trace is at the state before `state`, and is left at `state`.
    fn follow_step(&mut self, trace: &mut Trace, state: usize) {
        let is_new =
            |value: Value| value.as_inst().is_some_and(|inst| !trace.function().has_inst(inst));
        let mut provenance = trace.steps()[state - 1].record.provenance().to_vec();
        provenance
            .retain(|fact| !matches!(*fact, Provenance::Replaced { new, .. } if !is_new(new)));

        trace.seek(state);
        let promoted: Vec<Inst> =
            self.slots.extract_if(.., |slot| !trace.function().has_inst(*slot)).collect();
        let mut assignments = Vec::new();
        if !promoted.is_empty() {
            trace.seek(state - 1);
            assignments.extend(promoted.iter().flat_map(|&slot| stores(trace.function(), slot)));
            trace.seek(state);
        }
        let func = trace.function();
        let mut touched = trace.steps()[state - 1].record.touched_blocks(func);
        touched.sort_unstable();
        touched.dedup();
        if touched.contains(&func.entry()) {
            if trace.steps()[state - 1].id() == INLINE_CALL.id {
                self.follow_inlined_slots(func);
            }
            self.name_new_slots(func, &provenance);
        }
        provenance.into_iter().for_each(|fact| self.inherit(func, fact));
        for block in touched.into_iter().filter(|&block| func.has_block(block)) {
            for phi in func.phis(block) {
                if self.known_phis.insert(phi) && !self.names.versions.contains_key(&phi.into()) {
                    let assignment = |slot| Assignment {
                        slot,
                        value: phi.into(),
                        block,
                        store: None,
                        position: None,
                    };
                    assignments.extend(self.variable_of_phi(func, phi).map(assignment));
                }
            }
        }
        if assignments.len() > 1 {
            let order = trace.analysis::<PrintOrder>();
            assignments.sort_by_key(|assignment| (order.of(assignment.block), assignment.position));
        }
        for assignment in &assignments {
            let had_slot = promoted.contains(&assignment.slot) || func.has_inst(assignment.slot);
            self.name(func, assignment, assignments.len() == 1, had_slot);
        }
    }

    /// A callee's variable is a variable of the caller from now on: `%x.addr.i` is `x_i`.
    fn follow_inlined_slots(&mut self, func: &Function) {
        for slot in slots(func) {
            let stem = stem(func, slot);
            if self.slot_of_stem.insert(stem.clone(), slot).is_none() {
                let name = stem.replace(".addr.", ".").replace('.', "_");
                self.names.variables.entry(slot).or_insert_with(|| Variable::named(name));
                self.slots.push(slot);
            }
        }
    }

    /// Leaving SSA turns a phi into a variable, which takes over its name.
    fn name_new_slots(&mut self, func: &Function, provenance: &[Provenance]) {
        let (mut phi_of_slot, mut replaced) = (FxHashMap::default(), FxHashSet::default());
        for fact in provenance {
            match *fact {
                Provenance::Copied { original, copy }
                    if func[original].op == Op::Phi && matches!(func[copy].op, Op::Store(_)) =>
                {
                    phi_of_slot.insert(func[copy].operands[1], original);
                }
                Provenance::Replaced { old, .. } => _ = replaced.insert(old),
                _ => {}
            }
        }
        for slot in
            slots(func).filter(|slot| !self.names.variables.contains_key(slot)).collect::<Vec<_>>()
        {
            let name = match phi_of_slot.get(&slot.into()) {
                Some(&phi) => {
                    let version =
                        self.version(func, phi.into()).map(|version| self.names.name_of(version));
                    let name = version.unwrap_or_else(|| func.source_name(phi.into()).into_owned());
                    // The name goes to the load that replaces the phi, if one does.
                    if replaced.contains(&phi) { name + "′" } else { name }
                }
                None => func.source_name(slot.into()).into_owned(),
            };
            self.names.variables.insert(slot, Variable::named(name));
        }
    }

    /// What takes the place of a version keeps its name, and a copy of one is a new version.
    fn inherit(&mut self, func: &Function, fact: Provenance) {
        let (old, new, is_copy) = match fact {
            Provenance::Replaced { old, new } => (old, new, func.has_inst(old)),
            Provenance::Copied { original, copy } if func[original].op == func[copy].op => {
                (original, copy.into(), true)
            }
            _ => return,
        };
        // After `a = b`, the load of `b` is a version of `a`. The phi that replaces it is `b`'s.
        if new
            .as_inst()
            .is_some_and(|phi| func[phi].op == Op::Phi && self.slot_in_name_of(func, phi).is_some())
        {
            return;
        }
        let Some(mut version) = self.version(func, old.into()) else { return };
        if !self.names.versions.contains_key(&new) {
            if is_copy {
                version.subscript = Some(self.next_subscript(version.slot));
            }
            self.names.versions.insert(new, version);
        }
    }

    fn version(&self, func: &Function, value: Value) -> Option<Version> {
        let version = *self.names.versions.get(&value)?;
        version.store.is_none_or(|store| !func.has_inst(store)).then_some(version)
    }

    fn slot_in_name_of(&self, func: &Function, phi: Inst) -> Option<Inst> {
        let name = func.stem(func[phi].name, "");
        let mut stems = std::iter::successors(Some(name), |name| {
            let (stem, number) = name.rsplit_once('.')?;
            number.bytes().all(|byte| byte.is_ascii_digit()).then_some(stem)
        });
        stems.find_map(|stem| self.slot_of_stem.get(stem).copied())
    }

    /// The variable that a phi is named after, or else the one whose versions it merges.
    fn variable_of_phi(&self, func: &Function, phi: Inst) -> Option<Inst> {
        self.slot_in_name_of(func, phi).or_else(|| {
            let inputs = func[phi].operands.iter().filter(|input| !input.is_const());
            let mut slots = inputs.map(|&input| Some(self.version(func, input)?.slot));
            let first = slots.next()??;
            slots.all(|slot| slot == Some(first)).then_some(first)
        })
    }

    fn name(&mut self, func: &Function, assignment: &Assignment, is_alone: bool, had_slot: bool) {
        let Assignment { slot, value, block, store, .. } = *assignment;
        let subscript = match store {
            Some(_) if is_alone => None,
            // A walkthrough makes the phis of a promotion again, and must call them the same.
            None if had_slot => {
                let known = self.names.variables[&slot].phis.get(&block).copied();
                let subscript = known.unwrap_or_else(|| self.next_subscript(slot));
                self.variable(slot).phis.insert(block, subscript);
                Some(subscript)
            }
            // A stored constant uses up a subscript too, so that the numbers are the book's.
            _ => Some(self.next_subscript(slot)),
        };
        // After `p = &x`, the slot is still `x`.
        let is_slot =
            func.definition(value).is_some_and(|data| matches!(data.op, Op::Alloca { .. }));
        if !value.is_const() && !is_slot {
            self.names.versions.entry(value).or_insert(Version { slot, subscript, store });
        }
    }

    fn variable(&mut self, slot: Inst) -> &mut Variable {
        self.names.variables.get_mut(&slot).expect("every slot has a variable")
    }

    fn next_subscript(&mut self, slot: Inst) -> u32 {
        let variable = self.variable(slot);
        variable.subscripts += 1;
        variable.subscripts - 1
    }
}

fn stores(func: &Function, slot: Inst) -> impl Iterator<Item = Assignment> {
    let is_store = move |&user: &Inst| {
        matches!(func[user].op, Op::Store(_)) && func[user].operands[1] == Value::Inst(slot)
    };
    func.users(slot).filter(is_store).map(move |store| Assignment {
        slot,
        value: func[store].operands[0],
        block: func.block_of(store),
        store: Some(store),
        position: Some(func.position(store)),
    })
}
