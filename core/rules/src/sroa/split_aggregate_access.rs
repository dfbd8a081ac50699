//! A load or a store of a whole struct or array becomes one for each scalar in it.
//!
//! ```text
//! store { i32, i32 } %v, ptr %p   →   %v.0 = extractvalue { i32, i32 } %v, 0
//!                                     %v.0.gep = getelementptr { i32, i32 }, ptr %p, i32 0, i32 0
//!                                     store i32 %v.0, ptr %v.0.gep
//!                                     … and likewise for field 1
//! ```

use phiscope_analysis::gep_offset;
use phiscope_ir::{Context, Editor, Flags, Function, Inst, InstData, Int, Op, Type, Value};

use super::shapes::conditions::NOT_VOLATILE;
use super::shapes::emit::{Emit, aligned};
use super::shapes::pointers::{LoadOrStore, alignment_at, slot_behind};
use super::shapes::types::{is_scalar, member_count};
use crate::rule::found;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "split-aggregate-access",
    title: "Load or store a struct field by field",
    concept: "scalar replacement of aggregates",
    llvm: "AggLoadStoreRewriter",
    conditions: &[&NOT_VOLATILE],
    finders: &[Finder::Inst(|search, access| found(find(search, access)))],
};

/// LLVM has no limit, but one line could otherwise become millions.
const MAX_MEMBERS: usize = 4096;

struct AggregateAccess {
    access: LoadOrStore,
    slot: Inst,
    /// The indices that lead to each scalar, and its type.
    scalars: Vec<(Vec<u32>, Type)>,
}

fn find(search: &mut Search, inst: Inst) -> Option<AggregateAccess> {
    let (func, context) = (search.func, &search.func.context);
    let access = LoadOrStore::at(func, inst).filter(|access| !is_scalar(context, access.ty))?;
    context.alloc_size(access.ty)?;
    let (slot, scalars) = (slot_behind(func, access.address)?, scalars_in(context, access.ty)?);
    check!(search, NOT_VOLATILE, access.access.is_simple(), access = inst);
    Some(AggregateAccess { access, slot, scalars })
}

fn scalars_in(context: &Context, aggregate: Type) -> Option<Vec<(Vec<u32>, Type)>> {
    let (mut scalars, mut waiting, mut members) = (Vec::new(), vec![(Vec::new(), aggregate)], 0);
    while let Some((path, ty)) = waiting.pop() {
        if is_scalar(context, ty) {
            scalars.push((path, ty));
            continue;
        }
        let count = member_count(context, ty).filter(|&it| it <= (MAX_MEMBERS - members) as u64)?;
        members += count as usize;
        for index in (0..count).rev() {
            waiting.push(([&path[..], &[index as u32]].concat(), context.member_type(ty, index)?));
        }
    }
    Some(scalars)
}

impl Rewrite for AggregateAccess {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Split {access} into one {kind} for each scalar in {ty}, so that the parts of the slot \
             {slot} can be separated.",
            access = self.access.inst,
            kind = if self.access.stored.is_some() { "store" } else { "load" },
            ty = self.access.ty,
            slot = self.slot
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let LoadOrStore { inst, ty: source, address, stored, .. } = self.access;
        let (context, align) = (edit.context.clone(), self.access.alignment(edit));
        let name = edit.stem(edit.name_of(stored.unwrap_or(inst.into())), "value").to_owned();
        let mut whole = context.poison(source);
        for (path, ty) in &self.scalars {
            let numbers: String = path.iter().map(|index| format!(".{index}")).collect();
            let mut emit = Emit { edit, below: inst, stem: format!("{name}{numbers}") };
            let indices = context.intern_indices(path);
            let member = stored.map(|stored| {
                emit.value(InstData::new(Op::ExtractValue(indices), *ty, [stored]), "extract")
            });
            let steps = [0].iter().chain(path).map(|&it| context.int(Int::new(32, it.into())));
            let operands: Vec<Value> = [address].into_iter().chain(steps).collect();
            let offset = gep_offset(emit.edit, source, &operands[1..]).map_or(1, |it| it.constant);
            let gep =
                InstData::new(Op::GetElementPtr { source }, emit.edit.type_of(address), operands);
            let place = emit.value(gep.with_flags(Flags::INBOUNDS), "gep");
            let access = aligned(alignment_at(align, offset as u64));
            let part = match member {
                Some(member) => emit.store(member, place, access),
                None => {
                    let load = emit.load(*ty, place, access, "load");
                    let data =
                        InstData::new(Op::InsertValue(indices), source, [whole, load.into()]);
                    whole = emit.value(data, "insert");
                    load
                }
            };
            edit.note_copy(inst, part);
        }
        if stored.is_some() { edit.remove(inst) } else { edit.replace(inst, whole) }
    }
}
