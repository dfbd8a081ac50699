//! A load goes if the same address was loaded or stored a few instructions earlier in its block.
//!
//! ```text
//! store i32 %n, ptr %p              store i32 %n, ptr %p
//! %again = load i32, ptr %p    →
//! ret i32 %again                    ret i32 %n
//! ```

use phiscope_analysis::values::law::Plan;
use phiscope_analysis::{Available, LoadScan};
use phiscope_ir::{CastOp, Function, Inst, InstData, Op, Value};

use super::shapes::{Edit, Edits, reachable};
use crate::rule::found;
use crate::{Condition, Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "reuse-nearby-access",
    title: "Reuse a nearby load or store",
    concept: "redundant-load elimination",
    llvm: "FindAvailableLoadedValue",
    conditions: &[&NOT_OVERWRITTEN],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static NOT_OVERWRITTEN: Condition = Condition::correct(
    "not-overwritten",
    "Nothing in between can write to that address",
    "{load} must be loaded again, because {culprit} may write to its address",
);

/// How many instructions back it looks.
const LIMIT: usize = 6;

fn find(search: &mut Search, load: Inst) -> Option<Edits> {
    let func = search.func;
    matches!(func[load].op, Op::Load(access) if access.is_unordered()).then_some(())?;
    let (access, value, writer) = match (LoadScan { func, load, limit: LIMIT }).above() {
        Available::Found { access, value } => (access, value, None),
        Available::Overwritten(writer) => {
            search.shortcut(false)?;
            let mut nearby = func.insts_before(load).take(LIMIT);
            let (access, value) =
                nearby.find_map(|earlier| Some((earlier, provided(func, earlier, load)?)))?;
            (access, value, Some(writer))
        }
        _ => return None,
    };
    reachable(search, load)?;
    check_none!(search, NOT_OVERWRITTEN, writer, load);

    let (mut plan, mut edits, ty) = (Plan::new(func), Vec::new(), func[load].ty);
    let is_load = value == access;
    let has_promises = ["range", "nonnull", "align", "nofpclass"]
        .iter()
        .any(|kind| func.metadata(access, kind).is_some());
    let cast = match (func.type_of(value), ty) {
        (from, to) if from == to => None,
        _ if has_promises => return None,
        (from, _) if from.is_ptr() => Some(CastOp::PtrToInt),
        (_, to) if to.is_ptr() => Some(CastOp::IntToPtr),
        _ => Some(CastOp::BitCast),
    };
    edits.extend(has_promises.then_some(Edit::MergePromises(access, load)));
    let new = cast.map_or(value, |cast| plan.add(func, InstData::new(Op::Cast(cast), ty, [value])));
    edits.push(Edit::Replace(load, new));
    let reason = say!(
        "Replace {load} with {value}, because that was just {verb} {address}.",
        load,
        value,
        verb = if is_load { "loaded from" } else { "stored at" },
        address = func[load].operands[0]
    );
    Some(Edits { inst: load, plan, edits, reason })
}

/// The value that `earlier` loads or stores, if it has the address and the type of `load`.
fn provided(func: &Function, earlier: Inst, load: Inst) -> Option<Value> {
    let (value, address) = match (func[earlier].op, &func[earlier].operands[..]) {
        (Op::Load(_), &[address]) => (earlier.into(), address),
        (Op::Store(_), &[value, address]) => (value, address),
        _ => return None,
    };
    (address == func[load].operands[0] && func.type_of(value) == func[load].ty).then_some(value)
}
