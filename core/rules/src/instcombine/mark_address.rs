//! An address that stays inside its object, and whose index is not negative, cannot wrap around.
//!
//! ```text
//! %y = getelementptr inbounds i8, ptr %p, i64 4    →    %y = getelementptr inbounds nuw i8, ptr %p, i64 4
//! ```

use phiscope_analysis::values::known_bits;
use phiscope_ir::{Flags, Inst};

use super::shapes::address::Indexed;
use super::shapes::{Edit, Edits, at};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "mark-address",
    title: "Add a flag to an address",
    concept: "range analysis",
    llvm: "InstCombinerImpl::visitGetElementPtrInst",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let (func, flags) = (search.func, search.func[inst].flags);
    (flags.contains(Flags::NUSW) && !flags.contains(Flags::NUW)).then_some(())?;
    let index = Indexed::of(func, inst.into())?.index;
    at(search, inst, |_, query| known_bits(query, index).filter(|bits| bits.is_non_negative()))?;
    let reason = say!(
        "Add the flag `nuw` to {inst}, because its index {index} is not negative.",
        inst,
        index
    );
    Some(Edits::new(func, inst, vec![Edit::SetFlags(inst, flags | Flags::NUW)], reason))
}
