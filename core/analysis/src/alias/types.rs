//! Type-based alias analysis. C lets an object be accessed only by its own type or as `char`, and
//! `!tbaa` says which type an access uses, and in which field of which struct.
//!
//! A tag is `!{base type, accessed type, offset}`. A scalar type is `!{name, parent, 0}`, and a
//! struct is `!{name, type, offset, type, offset, …}`.

use std::iter::successors;

use phiscope_ir::{Context, Function, Inst, Md, Metadata, Symbol};

use super::Reason;

/// How deep the types are followed. Faulty metadata can make them a cycle.
const MAX_TYPE_DEPTH: usize = 64;

#[derive(Clone, Copy)]
struct Tag {
    base: Md,
    accessed: Md,
    offset: u64,
}

pub(super) fn separate(func: &Function, first: Inst, second: Inst) -> Option<Reason> {
    let types = Types(&func.context);
    let first = types.tag(func.metadata(first, "tbaa")?)?;
    let second = types.tag(func.metadata(second, "tbaa")?)?;
    // Types with no common ancestor are from different languages, and promise nothing.
    let common = types.ancestors(first.accessed).find(|&ancestor| {
        types.ancestors(second.accessed).any(|other| types.same(ancestor, other))
    })?;
    let may_alias = (types.reaches_into(first, second, common))
        .or_else(|| types.reaches_into(second, first, common));
    if may_alias == Some(true) {
        return None;
    }
    Some(match types.same(first.accessed, second.accessed) {
        true => Reason::DifferentFields,
        false => Reason::DifferentTypes(types.name(first.accessed)?, types.name(second.accessed)?),
    })
}

/// Whether the tag of `access` has a fourth member, which says that the memory never changes.
pub(super) fn is_immutable(func: &Function, access: Inst) -> bool {
    let types = Types(&func.context);
    let flag =
        |node| types.tag(node).and_then(|_| types.number(*func.context.tuple(node)?.get(3)?));
    func.metadata(access, "tbaa").and_then(flag) == Some(1)
}

#[derive(Clone, Copy)]
struct Types<'c>(&'c Context);

impl Types<'_> {
    fn tag(self, node: Md) -> Option<Tag> {
        let &[base, accessed, offset, ..] = self.0.tuple(node)? else { return None };
        self.name(base).and(self.name(accessed))?;
        Some(Tag { base, accessed, offset: self.number(offset)? })
    }

    fn name(self, ty: Md) -> Option<Symbol> {
        let Metadata::Text(name) = self.0[*self.0.tuple(ty)?.first()?] else { return None };
        Some(name)
    }

    fn number(self, node: Md) -> Option<u64> {
        let Metadata::Const(number) = self.0[node] else { return None };
        self.0.as_int(number.into())?.to_u64()
    }

    fn same(self, first: Md, second: Md) -> bool {
        self.0.resolve(first) == self.0.resolve(second)
    }

    fn ancestors(self, ty: Md) -> impl Iterator<Item = Md> {
        let parent = move |&ty: &Md| {
            self.0.tuple(ty)?.get(1).copied().filter(|&parent| self.0.tuple(parent).is_some())
        };
        successors(Some(ty), parent).take(MAX_TYPE_DEPTH)
    }

    /// The field of `ty` that holds `offset`, and the offset into it. For a scalar, its parent.
    fn field(self, ty: Md, offset: u64) -> Option<(Md, u64)> {
        self.0.tuple(ty)?.get(1..)?.chunks(2).rev().find_map(|field| {
            let start = field.get(1).map_or(Some(0), |&start| self.number(start))?;
            Some((field[0], offset.checked_sub(start)?))
        })
    }

    /// If the path from the base of `outer` down to its field passes the base of `inner`: whether
    /// both go on to the same field from there.
    fn reaches_into(self, outer: Tag, inner: Tag, common: Md) -> Option<bool> {
        if self.same(outer.base, outer.accessed) && self.same(outer.accessed, common) {
            return Some(true);
        }
        let path =
            successors(Some((outer.base, outer.offset)), |&(ty, offset)| self.field(ty, offset));
        let (ty, offset) = path.take(MAX_TYPE_DEPTH).find(|&(ty, _)| self.same(ty, inner.base))?;
        Some(
            offset == inner.offset
                || self.same(ty, outer.accessed)
                || self.same(inner.base, inner.accessed),
        )
    }
}
