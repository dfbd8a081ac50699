//! A whole expression is computed in the type that its result is cast to. C widens every `char` and
//! `short` to `int` before it computes, and this undoes that.
//!
//! ```text
//! %wide = zext i8 %byte to i32
//! %sum = add i32 %wide, 1           →     %next = add i8 %byte, 1
//! %next = trunc i32 %sum to i8
//! ```

use phiscope_analysis::operation;
use phiscope_analysis::values::law::{Plan, is_good_type_change};
use phiscope_analysis::values::{Query, known_bits, sign_bits};
use phiscope_ir::{
    BinaryOp, CastOp, Editor, Flags, Function, Inst, InstData, Int, Op, Position, Type, Value,
};

use super::shapes::edits::carry_out;
use super::shapes::{Edit, at, has_one_use};
use crate::rule::found;
use crate::support::dead::remove_if_dead;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "change-width",
    title: "Compute in another width",
    concept: "type promotion",
    llvm: "InstCombinerImpl::EvaluateInDifferentType",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

const MAX_DEPTH: usize = 16;

struct Resize {
    inst: Inst,
    plan: Plan,
    /// The expression in its new type.
    value: Value,
    /// After an extension, the same with its top bits put right.
    mended: Value,
    /// How many top bits that is.
    spoilt: u32,
    parts: Vec<Inst>,
}

struct Walk<'a> {
    query: Query<'a>,
    cast: CastOp,
    from: u32,
    to: u32,
    plan: Plan,
    parts: Vec<Inst>,
}

fn find(search: &mut Search, inst: Inst) -> Option<Resize> {
    let (func, data) = (search.func, &search.func[inst]);
    let Op::Cast(cast @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) = data.op else {
        return None;
    };
    let source = data.operands[0];
    // A cast of a cast has its own laws. And an extension that is truncated again will go anyway.
    let is_truncated =
        func.only_user(inst).is_some_and(|user| func[user].op == Op::Cast(CastOp::Trunc));
    if matches!(func.definition(source)?.op, Op::Cast(_))
        || (is_truncated && cast != CastOp::Trunc)
        || !is_good_type_change(func, func.type_of(source), data.ty)
    {
        return None;
    }
    let (from, to) = (func.type_of(source).int_bits()?, data.ty.int_bits()?);
    at(search, inst, |_, query| {
        let mut walk = Walk { query, cast, from, to, plan: Plan::new(func), parts: Vec::new() };
        let (value, unsure) = walk.resized(source, 0)?;
        let Walk { mut plan, parts, .. } = walk;
        plan.place = None;
        let spoilt = (to + unsure).saturating_sub(from);
        let mut with = |op, value, constant| {
            plan.binary(func, op, Flags::empty(), [value, func.context.int(constant)])
        };
        let mended = match cast {
            CastOp::Trunc => value,
            CastOp::ZExt => with(BinaryOp::And, value, Int::low_bits(to, to - spoilt)),
            _ => {
                let raised = with(BinaryOp::Shl, value, Int::new(to, spoilt.into()));
                with(BinaryOp::AShr, raised, Int::new(to, spoilt.into()))
            }
        };
        Some(Resize { inst, plan, value, mended, spoilt, parts })
    })
}

impl Walk<'_> {
    /// `value` in the new type. The two agree in the bits that both types have, except for some at
    /// the top, which are 0 in `value`. It also gives how many those are.
    fn resized(&mut self, value: Value, depth: usize) -> Option<(Value, u32)> {
        let (func, ty) = (self.query.func, Type::Int(self.to));
        let extension = if self.cast == CastOp::SExt { CastOp::SExt } else { CastOp::ZExt };
        if value.is_const() && operation(func, value).is_none() {
            return Some((self.plan.resize(func, extension, value, ty), 0));
        }
        let inst = value.as_inst()?;
        let (data, is_own) = (&func[inst], has_one_use(func, inst) && depth < MAX_DEPTH);
        self.parts.push(inst);
        if let Op::Cast(cast @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) = data.op {
            (is_own || func.type_of(data.operands[0]) == ty).then_some(())?;
            self.plan.place = Some(Position::Before(inst));
            let extension = if cast == CastOp::SExt { cast } else { CastOp::ZExt };
            return Some((self.plan.resize(func, extension, data.operands[0], ty), 0));
        }
        let kept = match data.op {
            Op::Binary(op) if is_own && self.allows(op, inst) => 0,
            Op::Phi if is_own => 0,
            Op::Select if is_own => 1,
            _ => return None,
        };
        let mut new = InstData { blocks: data.blocks.clone(), ..InstData::new(data.op, ty, []) };
        new.operands.extend_from_slice(&data.operands[..kept]);
        let mut unsure = Vec::new();
        for &operand in &data.operands[kept..] {
            let (operand, bits) = self.resized(operand, depth + 1)?;
            new.operands.push(operand);
            unsure.push(bits);
        }
        let unsure = if self.cast == CastOp::ZExt { self.unsure_bits(inst, &unsure)? } else { 0 };
        if self.cast == CastOp::Trunc {
            new.flags = data.flags & Flags::EXACT;
        }
        self.plan.place = Some(Position::Before(inst));
        Some((self.plan.add(func, new), unsure))
    }

    fn allows(&self, op: BinaryOp, inst: Inst) -> bool {
        use BinaryOp::*;
        // It still runs where it stands, so what is known only at the cast does not count.
        let (query, operands) = (self.query.at(inst), &self.query.func[inst].operands);
        let bits = |index: usize| known_bits(query, operands[index]);
        let dropped = self.from.saturating_sub(self.to);
        let fits = |index| bits(index).is_some_and(|bits| bits.leading_zeros() >= dropped);
        let amount =
            || bits(1)?.max(false).to_u64().filter(|&most| most < self.to.min(self.from).into());
        match (self.cast, op) {
            // No bit of these depends on a higher bit.
            (_, Add | Sub | Mul | And | Or | Xor) => true,
            (CastOp::ZExt, Shl | LShr) => operands[1].is_const() && amount().is_some(),
            (CastOp::Trunc, Shl) => amount().is_some(),
            (CastOp::Trunc, LShr) => amount().zip(bits(0)).is_some_and(|(most, bits)| {
                let shifted_in = Int::low_bits(self.from, most as u32).shl(self.to);
                (&shifted_in & &!&bits.zeros).is_zero()
            }),
            (CastOp::Trunc, AShr) => amount().is_some() && sign_bits(query, operands[0]) > dropped,
            (CastOp::Trunc, UDiv | URem) => fits(0) && fits(1),
            _ => false,
        }
    }

    /// In a wider type, a right shift brings down bits that the narrow type does not have.
    fn unsure_bits(&self, inst: Inst, of_operands: &[u32]) -> Option<u32> {
        use BinaryOp::*;
        let data = &self.query.func[inst];
        let amount = || Some(self.query.func.context.as_int(data.operands[1])?.to_u64()? as u32);
        match (data.op, of_operands) {
            (Op::Binary(Shl), &[unsure, _]) => Some(unsure.saturating_sub(amount()?)),
            (Op::Binary(LShr), &[unsure, _]) => Some((unsure + amount()?).min(self.from)),
            (Op::Binary(_), [0, 0]) => Some(0),
            (Op::Binary(op @ (And | Or | Xor)), &[unsure, 0]) => {
                let is_clear =
                    known_bits(self.query.at(inst), data.operands[1])?.leading_zeros() >= unsure;
                // An `and` then clears those bits in the wide type too.
                is_clear.then_some(if op == And { 0 } else { unsure })
            }
            (Op::Binary(_), _) => None,
            (_, all) => all.first().copied().filter(|first| all.iter().all(|other| other == first)),
        }
    }
}

impl Rewrite for Resize {
    fn explain(&self, func: &Function) -> Explanation {
        let (inst, source) = (self.inst, func[self.inst].operands[0]);
        Explanation::new(say!(
            "Compute {source} in {ty}, because that gives the same low bits and makes the cast {inst} \
             unnecessary.",
            source,
            ty = func[inst].ty,
            inst
        ))
        .lighting(self.parts.iter().copied())
    }

    fn apply(&self, edit: &mut Editor) {
        let made = carry_out(edit, self.inst, &self.plan, &[Edit::Replace(self.inst, self.mended)]);
        let real = |value| self.plan.index_of(value).map_or(value, |index| made[index].into());
        let (value, Some(mended)) = (real(self.value), real(self.mended).as_inst()) else { return };
        // Only now can we ask what is known about the new instructions.
        let query = Query::new(edit);
        let is_right_already = match edit[self.inst].op {
            Op::Cast(CastOp::ZExt) => {
                known_bits(query, value).is_some_and(|bits| bits.leading_zeros() >= self.spoilt)
            }
            Op::Cast(CastOp::SExt) => sign_bits(query, value) > self.spoilt,
            _ => false,
        };
        if is_right_already && edit.has_inst(mended) {
            let raised = edit[mended].operands[0];
            edit.replace(mended, value);
            remove_if_dead(edit, raised);
        }
    }
}
