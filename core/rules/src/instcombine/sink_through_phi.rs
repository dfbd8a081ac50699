//! If every incoming value of a phi is made by the same operation, the phi chooses the operand
//! instead, and the operation is done once.
//!
//! ```text
//! left:   %a = add i32 %x, 1
//! right:  %b = add i32 %y, 1                           join:  %phi = phi i32 [ %x, %left ], [ %y, %right ]
//! join:   %r = phi i32 [ %a, %left ], [ %b, %right ]  →       %r = add i32 %phi, 1
//! ```

use phiscope_analysis::values::law::{Plan, is_good_type_change};
use phiscope_analysis::{access_alignment, base_and_offset, is_swift_error, may_write};
use phiscope_ir::{Access, Align, CastOp, Function, Inst, InstData, Op, Position, Type, Value};

use super::shapes::{Edits, made_by, other_user, reachable};
use crate::rule::found;
use crate::{Condition, Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "sink-through-phi",
    title: "Sink an operation through a phi",
    concept: "code sinking",
    llvm: "InstCombinerImpl::foldPHIArgOpIntoPHI",
    conditions: &[&NOT_OVERWRITTEN],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

static NOT_OVERWRITTEN: Condition = Condition::correct(
    "not-overwritten",
    "Nothing writes to memory between each load and the phi",
    "The loads that {phi} chooses from cannot become one, because {culprit} may write to memory first",
);

fn find(search: &mut Search, phi: Inst) -> Option<Edits> {
    let (func, block) = (search.func, search.func.block_of(phi));
    (func[phi].op == Op::Phi && func[phi].operands.len() > 1).then_some(())?;
    (!func[func.terminator(block)].op.is_pad()).then_some(())?;
    reachable(search, phi)?;
    let own =
        |&value: &Value| value.as_inst().filter(|&inst| other_user(func, inst, phi).is_none());
    let Some(insts) = func[phi].operands.iter().map(own).collect::<Option<Vec<Inst>>>() else {
        return of_extensions(func, phi);
    };
    let first = &func[insts[0]];
    let types = |inst: Inst| func[inst].operands.iter().map(|&operand| func.type_of(operand));
    let is_load = |op| matches!(op, Op::Load(access) if access.is_simple());
    let is_alike = |&inst: &Inst| {
        (func[inst].op == first.op || is_load(func[inst].op) && is_load(first.op))
            && types(inst).eq(types(insts[0]))
    };
    insts.iter().all(is_alike).then_some(())?;
    let column = |index: usize| insts.iter().map(move |&inst| func[inst].operands[index]);
    let mut varying = (0..first.operands.len())
        .filter(|&index| column(index).any(|other| other != first.operands[index]));
    // Two new phis would need more registers than the old one.
    let (varying, None) = (varying.next(), varying.next()) else { return None };

    let mut new = InstData::new(first.op, first.ty, first.operands.clone());
    new.flags = insts.iter().fold(first.flags, |flags, &inst| flags & func[inst].flags);
    let is_worthwhile = match first.op {
        Op::Cast(_) => {
            let source = func.type_of(first.operands[0]);
            !(source.is_int() && first.ty.is_int()) || is_good_type_change(func, first.ty, source)
        }
        Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) => {
            varying != Some(1) || !first.operands[1].is_const()
        }
        // A constant offset is free in the instruction that uses the address.
        Op::GetElementPtr { .. } => {
            varying.is_none_or(|index| !column(index).any(Value::is_const))
                && !insts.iter().all(|&inst| is_in_frame(func, inst.into()))
        }
        Op::Load(_) if is_load(first.op) => {
            let is_in_pred = insts
                .iter()
                .zip(&func[phi].blocks)
                .all(|(&load, &pred)| func.block_of(load) == pred);
            (is_in_pred && !column(0).any(|address| is_cheap_to_load(func, address)))
                .then_some(())?;
            let writer = insts
                .iter()
                .flat_map(|&load| func.insts_after(load))
                .find(|&later| may_write(func, later));
            check_none!(search, NOT_OVERWRITTEN, writer, phi);
            let alignment = |&load: &Inst| match func[load].op {
                Op::Load(access) => access_alignment(func, access, first.ty),
                _ => 1,
            };
            new.op = Op::Load(Access {
                align: Align::new(insts.iter().map(alignment).min()?),
                ..Access::default()
            });
            true
        }
        _ => false,
    };
    is_worthwhile.then_some(())?;

    let mut plan = Plan::new(func);
    if let Some(index) = varying {
        plan.place = Some(Position::Before(phi));
        let entries = column(index).zip(func[phi].blocks.iter().copied());
        new.operands[index] =
            plan.add(func, InstData::phi(func.type_of(first.operands[index]), entries));
    }
    plan.place = Some(Position::AfterPhis(block));
    let value = plan.add(func, new);
    let reason = say!(
        "Sink {insts} below {phi}, because they do the same operation and one copy is enough.",
        insts = &insts,
        phi
    );
    Some(Edits::replacing(phi, plan, value, reason))
}

/// Whether `address` is at a constant offset in a stack slot.
fn is_in_frame(func: &Function, address: Value) -> bool {
    func.definition(base_and_offset(func, address).0)
        .is_some_and(|base| matches!(base.op, Op::Alloca { .. }))
}

/// A phi of such addresses would keep a slot from being promoted, or need a register for nothing.
fn is_cheap_to_load(func: &Function, address: Value) -> bool {
    let is_access = |user: Inst| match func[user].op {
        Op::Store(_) => func[user].operands[1] == address,
        op => matches!(op, Op::Load(_)),
    };
    let is_slot = base_and_offset(func, address).0 == address;
    is_swift_error(func, address)
        || is_in_frame(func, address) && (!is_slot || func.users(address).all(is_access))
}

/// A phi of several `zext`s and some constants that fit in their source type.
fn of_extensions(func: &Function, phi: Inst) -> Option<Edits> {
    let extension = |value| made_by(func, Op::Cast(CastOp::ZExt), value);
    let extensions = Vec::from_iter(func[phi].operands.iter().copied().filter_map(extension));
    // With only one, fold-into-phi does the opposite.
    let narrow = func.type_of(func[*extensions.get(1)?].operands[0]);
    let Type::Int(bits) = narrow else { return None };
    let source = |(value, pred)| {
        let source = match extension(value) {
            Some(inst) => {
                other_user(func, inst, phi).is_none().then_some(func[inst].operands[0])?
            }
            None => {
                let constant = func.context.as_int(value)?;
                (constant.bits() - constant.leading_zeros() <= bits)
                    .then(|| func.context.int(constant.zext(bits)))?
            }
        };
        (func.type_of(source) == narrow).then_some((source, pred))
    };
    let entries = func[phi].entries().map(source).collect::<Option<Vec<_>>>()?;
    let mut plan = Plan::new(func);
    plan.place = Some(Position::Before(phi));
    let chosen = plan.add(func, InstData::phi(narrow, entries));
    plan.place = Some(Position::AfterPhis(func.block_of(phi)));
    let value = plan.resize(func, CastOp::ZExt, chosen, func[phi].ty);
    let reason = say!(
        "Sink {extensions} below {phi}, because its constants fit in {narrow} too and one `zext` is enough.",
        extensions = &extensions,
        phi,
        narrow
    );
    Some(Edits::replacing(phi, plan, value, reason))
}
