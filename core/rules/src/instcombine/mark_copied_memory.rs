//! A `memcpy`, `memmove` or `memset` of a known number of bytes shows that its pointers lead to that
//! many bytes. Attributes record this for later passes.
//!
//! ```text
//! call void @llvm.memset(ptr %p, i8 0, i64 48, …)
//!     →     call void @llvm.memset(ptr noundef nonnull dereferenceable(48) %p, i8 0, i64 48, …)
//! ```

use phiscope_analysis::{CallSite, null_is_valid};
use phiscope_ir::{Attribute, AttributeValue, Inst, Op};

use super::shapes::{Edit, Edits};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "mark-copied-memory",
    title: "Mark the memory of a copy",
    concept: "range analysis",
    llvm: "annotateNonNullAndDereferenceable",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let (func, context) = (search.func, &search.func.context);
    let call = CallSite::of(func, inst).filter(|_| !func[inst].op.is_terminator())?;
    let &[_, _, length, volatile] = call.args() else { return None };
    ["memcpy", "memmove", "memset"].iter().any(|name| call.is_intrinsic(name)).then_some(())?;
    let bytes =
        context.as_int(length)?.to_u64().filter(|&bytes| bytes > 0 && context.is_zero(volatile))?;

    let (mut marked, mut pointers) = (call.call.clone(), Vec::new());
    for (attrs, &arg) in marked.signature.param_attrs.iter_mut().zip(call.args()) {
        let ty = func.type_of(arg);
        if !ty.is_ptr()
            || null_is_valid(func, ty)
            || context.has_attribute(*attrs, "dereferenceable")
        {
            continue;
        }
        let facts = [
            ("noundef", AttributeValue::None),
            ("nonnull", AttributeValue::None),
            ("dereferenceable", AttributeValue::Bytes(bytes)),
        ];
        let new = facts.into_iter().filter(|(name, _)| !context.has_attribute(*attrs, name));
        let new = new.map(|(name, value)| Attribute::Keyword { name: context.symbol(name), value });
        *attrs = context.intern_attrs(&Vec::from_iter(context.attributes(*attrs).chain(new)));
        pointers.push(arg);
    }
    (!pointers.is_empty()).then_some(())?;
    let reason = say!(
        "Add to {inst} that {pointers} {pointers|leads|lead} to at least {bytes} bytes, because the call \
         would be undefined otherwise.",
        inst,
        pointers = &pointers,
        bytes
    );
    Some(Edits::new(
        func,
        inst,
        vec![Edit::SetOp(inst, Op::Call(context.intern_call(marked)))],
        reason,
    ))
}
