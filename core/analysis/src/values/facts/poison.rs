//! Where undef and poison come from, and how far they spread.

use phiscope_ir::{
    CastOp, CompoundType, Const, ConstKind, Flags, Function, Inst, InstData, Op, Value,
};
use smallvec::{SmallVec, smallvec};

use super::Probe;
use super::promises::is_promised;
use crate::values::Query;
use crate::values::intrinsic::{FLOAT_MIN_AND_MAX, Intrinsic, ROUNDINGS, float_call, is_among};
use crate::values::matchers::Matchers;
use crate::{CallSite, always_continues};

/// How many instructions below a value are searched for one that could not bear its flaw.
const MAX_SCAN_LENGTH: usize = 32;
/// A phi with more entries than this is searched only one level further.
const MAX_PHI_ENTRIES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    Undef,
    Poison,
    Either,
}

/// Whether `data` can give a flawed result from sound operands.
pub fn can_create(func: &Function, flaw: Flaw, data: &InstData) -> bool {
    let poison = flaw != Flaw::Undef;
    let below = |operand: Value, limit: Option<u32>| {
        func.each_lane(operand, &|lane| {
            let number = func.int(lane).and_then(|int| int.to_u64());
            number.zip(limit).is_some_and(|(number, limit)| number < limit.into())
        })
    };
    let lanes = |vector| match func.context.compound(func.type_of(vector)) {
        Some(&CompoundType::Vector { len, .. }) => Some(len),
        _ => None,
    };
    let operands = &data.operands;
    match data.op {
        _ if poison && data.flags.intersects(Flags::POISON) => true,
        Op::Binary(op) if op.is_shift() => poison && !below(operands[1], func.width(operands[0])),
        Op::Cast(CastOp::FpToSi | CastOp::FpToUi | CastOp::AddrSpaceCast) => poison,
        Op::ExtractElement | Op::InsertElement => {
            poison && !below(operands[operands.len() - 1], lanes(operands[0]))
        }
        Op::ShuffleVector => !Probe::new(Query::new(func)).is_never(Flaw::Either, operands[2]),
        Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::FNeg | Op::Select => false,
        Op::Phi | Op::Freeze | Op::GetElementPtr { .. } => false,
        Op::ExtractValue(_) | Op::InsertValue(_) => false,
        Op::Call(_) => match Intrinsic::called_by(func, data) {
            _ if poison && has_call_promises(func, data) => true,
            Some((Intrinsic::Abs | Intrinsic::LeadingZeros | Intrinsic::TrailingZeros, args)) => {
                poison && !func.is_zero(args[1])
            }
            Some(_) => false,
            None => !is_plain_float_call(func, data),
        },
        _ => true,
    }
}

/// Whether the call `data` promises something that makes poison if it is not true.
pub fn has_call_promises(func: &Function, data: &InstData) -> bool {
    let Some(call) = data.op.call() else { return false };
    let (context, signature) = (&func.context, &func.context[call].signature);
    let mut lists = std::iter::once(&signature.result_attrs).chain(&signature.param_attrs);
    data.metadata.iter().any(|it| &context[it.kind] == "range")
        || lists
            .any(|&attrs| ["range", "nofpclass"].iter().any(|it| context.has_attribute(attrs, it)))
}

fn is_plain_float_call(func: &Function, data: &InstData) -> bool {
    const PLAIN: &str = "fabs copysign sqrt fma fmuladd sin cos pow powi exp exp2 exp10 log log2 \
        log10 canonicalize ldexp";
    float_call(func, data).is_some_and(|(stem, _)| {
        [PLAIN, ROUNDINGS, FLOAT_MIN_AND_MAX].iter().any(|list| is_among(stem, list))
    })
}

/// The operands of `data` that make its whole result poison when they are poison.
fn contagious<'d>(func: &Function, data: &'d InstData) -> &'d [Value] {
    match data.op {
        Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::FNeg => &data.operands,
        Op::GetElementPtr { .. } => &data.operands,
        Op::Select => &data.operands[..1],
        _ => Intrinsic::called_by(func, data).map_or(&[], |(_, args)| args),
    }
}

/// Whether running `inst` is undefined behaviour if an operand that `is_flawed` picks is poison
/// or, with `undef_too`, undef.
fn cannot_bear(
    func: &Function,
    inst: Inst,
    undef_too: bool,
    is_flawed: impl Fn(&Value) -> bool,
) -> bool {
    let operands = &func[inst].operands;
    if !operands.iter().any(&is_flawed) {
        return false;
    }
    match func[inst].op {
        Op::Load(_) | Op::Branch | Op::Switch | Op::CmpXchg { .. } | Op::AtomicRmw { .. } => {
            is_flawed(&operands[0])
        }
        Op::Store(_) => is_flawed(&operands[1]),
        Op::Binary(op) => !undef_too && op.is_int_division() && is_flawed(&operands[1]),
        Op::Ret => func.context.has_attribute(func.signature.result_attrs, "noundef"),
        _ => CallSite::of(func, inst).is_some_and(|call| {
            let is_strict =
                |index| DEFINED.iter().any(|it| call.arg_attribute(index, it).is_some());
            is_flawed(&call.callee())
                || call
                    .args()
                    .iter()
                    .enumerate()
                    .any(|(index, arg)| is_flawed(arg) && is_strict(index))
        }),
    }
}

/// Attributes and metadata under which undef or poison is undefined behaviour.
const DEFINED: [&str; 3] = ["noundef", "dereferenceable", "dereferenceable_or_null"];

impl Probe<'_> {
    pub fn is_never(self, flaw: Flaw, value: Value) -> bool {
        let func = self.query.func;
        let Some(inner) = self.deeper() else { return false };
        if let Some(kind) = func.context.const_kind(value) {
            let sound = |&part: &Const| inner.is_never(flaw, part.into());
            return match kind {
                ConstKind::Poison => flaw == Flaw::Undef,
                ConstKind::Undef => flaw == Flaw::Poison,
                ConstKind::Aggregate(members) => members.iter().all(sound),
                ConstKind::Splat(lane) => sound(lane),
                ConstKind::Expr { op, flags, operands } => {
                    let data = InstData::new(
                        *op,
                        func.type_of(value),
                        operands.iter().map(|&it| it.into()),
                    );
                    !can_create(func, flaw, &data.with_flags(*flags)) && operands.iter().all(sound)
                }
                ConstKind::Metadata(_) | ConstKind::Other(_) => false,
                _ => true,
            };
        }
        DEFINED.iter().any(|name| is_promised(func, value, name))
            || inner.computes_soundly(flaw, value)
            || self.would_be_undefined(flaw, value)
            || self.was_branched_on(flaw, value)
    }

    fn computes_soundly(self, flaw: Flaw, value: Value) -> bool {
        let Some(data) = self.query.func.definition(value) else { return false };
        match data.op {
            Op::Freeze | Op::Alloca { .. } => true,
            _ if can_create(self.query.func, flaw, data) => false,
            Op::Phi => {
                let probe =
                    if data.operands.len() > MAX_PHI_ENTRIES { self.shallow() } else { self };
                probe.incoming(value).all(|(value, edge)| edge.is_never(flaw, value))
            }
            _ => data.operands.iter().all(|&operand| self.is_never(flaw, operand)),
        }
    }

    /// Whether a flaw in `value` is sure to cause undefined behaviour just below it.
    fn would_be_undefined(self, flaw: Flaw, value: Value) -> bool {
        let func = self.query.func;
        let mut next = match value {
            Value::Inst(inst) if func.has_inst(inst) => func.insts_after(inst).next(),
            Value::Arg(_) => func.insts(func.entry()).next(),
            _ => None,
        };
        // Poison spreads to whole results. Undef need not: `undef & 1` has known bits.
        let spreads = flaw == Flaw::Poison;
        let mut flawed: SmallVec<[Value; 4]> = smallvec![value];
        for _ in 0..MAX_SCAN_LENGTH {
            let Some(inst) = next.filter(|&inst| value != inst) else { return false };
            if cannot_bear(func, inst, !spreads, |it| flawed.contains(it)) {
                return true;
            }
            if !always_continues(func, inst) {
                return false;
            }
            if spreads && contagious(func, &func[inst]).iter().any(|it| flawed.contains(it)) {
                flawed.push(inst.into());
            }
            next = func.insts_after(inst).next().or_else(|| {
                let succ = func.single_succ(func.block_of(inst)).filter(|_| spreads)?;
                func.insts(succ).next()
            });
        }
        false
    }

    /// Whether every path to the question has branched on `value`.
    fn was_branched_on(self, flaw: Flaw, value: Value) -> bool {
        let func = self.query.func;
        let (Some(place), Some(tree)) = (self.query.place(), self.query.dominators) else {
            return false;
        };
        let block = func.block_of(place);
        let is_tested_above = |condition: Value| {
            func.users(condition).take(MAX_SCAN_LENGTH).any(|user| {
                let home = func.block_of(user);
                matches!(func[user].op, Op::Branch | Op::Switch)
                    && home != block
                    && tree.dominates(home, block)
            })
        };
        let spreads_to =
            |&user: &Inst| flaw == Flaw::Poison && contagious(func, &func[user]).contains(&value);
        tree.is_reachable(block)
            && (is_tested_above(value)
                || func
                    .users(value)
                    .take(MAX_SCAN_LENGTH)
                    .filter(spreads_to)
                    .any(|it| is_tested_above(it.into())))
    }
}

/// How many instructions up each of the two values is followed.
const MAX_IMPLICATION_DEPTH: u32 = 2;

pub fn implies_poison(func: &Function, assumed: Value, value: Value, depth: u32) -> bool {
    if Probe::new(Query::new(func)).is_never(Flaw::Poison, assumed)
        || spreads(func, assumed, value, 0)
    {
        return true;
    }
    // What cannot make poison must have got it from one of its operands.
    func.definition(assumed).is_some_and(|data| {
        depth < MAX_IMPLICATION_DEPTH
            && data.op != Op::Phi
            && !can_create(func, Flaw::Poison, data)
            && data.operands.iter().all(|&operand| implies_poison(func, operand, value, depth + 1))
    })
}

fn spreads(func: &Function, from: Value, to: Value, depth: u32) -> bool {
    let Some(data) = func.definition(to).filter(|_| from != to && depth < MAX_IMPLICATION_DEPTH)
    else {
        return from == to;
    };
    // The result and the overflow bit of checked arithmetic are poison together.
    if let Op::ExtractValue(_) = data.op
        && let Some((Intrinsic::WithOverflow { .. }, args)) =
            Intrinsic::behind(func, data.operands[0])
    {
        let is_sibling =
            |it: &InstData| matches!(it.op, Op::ExtractValue(_)) && it.operands == data.operands;
        return args.contains(&from) || func.definition(from).is_some_and(is_sibling);
    }
    contagious(func, data).iter().any(|&operand| spreads(func, from, operand, depth + 1))
}
