//! What the instruction at which a search stopped tells about the value of a load.

use phiscope_analysis::alias::{Aliases, Location, Overlap};
use phiscope_analysis::dependence::{Dependence, Encounter, PathEnd};
use phiscope_analysis::values::{Query, fold_constant, is_never_poison};
use phiscope_analysis::{CallSite, base_and_offset};
use phiscope_ir::{Access, Editor, Function, Inst, InstData, Int, Op, Type, Value};

use super::conversion::{can_convert, convert, is_integral, is_plain_bits, repeat_byte};
use super::reasons::mention_access;
use crate::Sentence;
use crate::gvn::promises::{forget_result_promises, weaken};
use crate::support::build::above;
use crate::support::metadata::copy_metadata;

/// LLVM's `gvn-max-num-visited-insts`: how far above a select its two loads may be.
const MAX_INSTS: usize = 100;

#[derive(Clone, Copy)]
pub enum Supply {
    /// `access` stored or loaded `value`. The load reads a part of it, `offset` bytes in.
    Bits { access: Inst, value: Value, offset: u64 },
    /// `source` allocates the memory, or copies a constant into it.
    Constant { source: Inst, value: Value },
    /// `memset` gives every byte this value.
    Filled { memset: Inst, byte: Value },
    /// `select` chooses the address, and `loads` have read both choices.
    Chosen { select: Inst, loads: [Inst; 2] },
    /// The path is never taken, so any value will do.
    DeadCode,
}

impl Supply {
    pub fn at(func: &Function, aliases: &Aliases, load: Inst, end: PathEnd) -> Option<Supply> {
        match end.dependence {
            Dependence::Definition(inst) => match func[inst].op {
                Op::Load(_) | Op::Store(_) => bits(func, load, inst, 0),
                Op::Select => chosen(func, aliases, load, inst),
                _ => new_memory(func, func[load].ty, inst),
            },
            Dependence::Clobber(met) => part_of(func, load, end.address?, met),
            Dependence::FunctionEntry | Dependence::Unknown => None,
        }
    }

    /// The value in the type of `load`. Any conversion goes above `place`.
    pub fn value_for(self, edit: &mut Editor, load: Inst, place: Inst) -> Option<Value> {
        let ty = edit[load].ty;
        Some(match self {
            Supply::Bits { access, value, offset } => {
                if value == access && edit[access].ty == ty {
                    weaken(edit, access, load);
                } else if value == access {
                    forget_result_promises(edit, access);
                }
                convert(edit, place, value, offset, ty)
            }
            Supply::Constant { value, .. } => value,
            Supply::Filled { byte, .. } => repeat_byte(edit, place, byte, ty),
            Supply::Chosen { select, loads } => {
                loads.iter().for_each(|&earlier| weaken(edit, earlier, load));
                let operands = [edit[select].operands[0], loads[0].into(), loads[1].into()];
                let name = edit.stem(edit[load].name, "chosen").to_owned();
                let chosen =
                    above(edit, select).inst(InstData::new(Op::Select, ty, operands), &name);
                copy_metadata(edit, load, chosen, &["dbg"]);
                chosen.into()
            }
            Supply::DeadCode => return None,
        })
    }

    /// What follows "because".
    pub fn clause(self, func: &Function, load: Inst) -> Sentence {
        match self {
            Supply::Bits { access, value, .. } => {
                let template = match (value == access, func.type_of(value) == func[load].ty) {
                    _ if access == load => "it has read the same address in the iteration before",
                    (true, true) => "{value} has read the same address",
                    (true, false) => "{value} has read the same bytes",
                    (false, true) => "{store} has written {value} there",
                    (false, false) => "{store} has written these bytes, as {value}",
                };
                say!(template, value, store = mention_access(func, access))
            }
            Supply::Constant { source, value } => {
                let template = match func.context.is_undef_or_poison(value) {
                    _ if Location::of_bulk_write(func, source).is_some() => {
                        "{source} has copied a constant there"
                    }
                    true => "nothing has written the memory since {source} made it",
                    false => "{source} has filled the new memory with zeros",
                };
                say!(template, source = mention_access(func, source))
            }
            Supply::Filled { memset, byte } => {
                say!(
                    "{memset} has set each of its bytes to {byte}",
                    memset = mention_access(func, memset),
                    byte
                )
            }
            Supply::Chosen { select, loads } => {
                say!(
                    "{loads} have read both addresses that {select} chooses from",
                    loads = &loads[..],
                    select
                )
            }
            Supply::DeadCode => say!("a constant branch rules out one path"),
        }
    }
}

/// If the search for `load` stopped at an access of its bytes that supplies nothing: it, and why.
pub fn shortfall(func: &Function, load: Inst, end: Dependence) -> Option<(Inst, &'static str)> {
    let (access, distance) = match end {
        Dependence::Definition(inst)
        | Dependence::Clobber(Encounter { inst, overlap: Overlap::Must, .. }) => (inst, 0),
        Dependence::Clobber(Encounter {
            inst, overlap: Overlap::Partial(Some(distance)), ..
        }) => (inst, distance),
        _ => return None,
    };
    let touched = Location::of(func, access).or_else(|| Location::of_bulk_write(func, access))?;
    let (size, wanted) = (touched.size.bytes()?, Location::of(func, load)?.size.bytes()?);
    let why = match func[access].op {
        _ if distance < 0 || distance.unsigned_abs().saturating_add(wanted) > size => {
            "only some of them"
        }
        _ if is_atomic(func, load) && !is_atomic(func, access) => "it is not atomic",
        Op::Load(_) if size > wanted => "it is poison if any of its other bytes is",
        Op::Call(_) => "the values that it writes are not known",
        _ => "its value cannot be converted to theirs",
    };
    Some((access, why))
}

fn is_atomic(func: &Function, access: Inst) -> bool {
    matches!(func[access].op, Op::Load(access) | Op::Store(access) if access.ordering.is_some())
}

fn bits(func: &Function, load: Inst, access: Inst, offset: u64) -> Option<Supply> {
    let value = match func[access].op {
        Op::Store(_) => func[access].operands[0],
        _ => access.into(),
    };
    // A plain access may be torn, which an atomic load must never see.
    let is_whole = is_atomic(func, access) || !is_atomic(func, load);
    // A wider load is poison if any of its bytes is, even one that `load` does not read.
    let (context, ty, wanted) = (&func.context, func.type_of(value), func[load].ty);
    let reads_less = context.store_size(wanted) < context.store_size(ty)
        || (ty != wanted && context.is_vector(wanted));
    let is_tainted =
        value == access && reads_less && !is_never_poison(Query::new(func).at(access), value);
    (is_whole && !is_tainted && can_convert(func, value, func[load].ty)).then_some(Supply::Bits {
        access,
        value,
        offset,
    })
}

fn new_memory(func: &Function, ty: Type, source: Inst) -> Option<Supply> {
    let value = match CallSite::of(func, source) {
        Some(call) if call.has_alloc_kind("zeroed") => func.context.zero(ty),
        Some(call)
            if !call.has_alloc_kind("uninitialized") && !call.is_intrinsic("lifetime.start") =>
        {
            return None;
        }
        _ => func.context.undef(ty),
    };
    Some(Supply::Constant { source, value })
}

/// For an access that covers all the bytes that `load` reads at `address`.
fn part_of(func: &Function, load: Inst, address: Value, met: Encounter) -> Option<Supply> {
    let (context, source, ty) = (&func.context, met.inst, func[load].ty);
    let is_access = matches!(func[source].op, Op::Load(_) | Op::Store(_));
    let covered =
        if is_access { Location::of(func, source) } else { Location::of_bulk_write(func, source) }?;
    let [(base, start), (own_base, own_start)] =
        [covered.address, address].map(|pointer| base_and_offset(func, pointer));
    let offset = match (met.overlap, func[source].op) {
        _ if base == own_base => own_start.checked_sub(start)?,
        (Overlap::Partial(Some(distance)), Op::Load(_)) => distance,
        _ => return None,
    };
    let (offset, size) =
        (u64::try_from(offset).ok()?, context.bit_size(ty).filter(|bits| bits % 8 == 0)? / 8);
    if source == load
        || !is_plain_bits(func, ty)
        || offset.checked_add(size)? > covered.size.bytes()?
    {
        return None;
    }
    if is_access {
        return bits(func, load, source, offset);
    }
    (!is_atomic(func, load)).then_some(())?;
    let from = func[source].operands[1];
    if !func.type_of(from).is_ptr() {
        return (is_integral(func, ty) || context.is_zero(from))
            .then_some(Supply::Filled { memset: source, byte: from });
    }
    let step = [from, context.int(Int::new(64, offset.into()))];
    let copied = fold_constant(
        func,
        &InstData::new(Op::GetElementPtr { source: Type::Int(8) }, func.type_of(from), step),
    )?;
    let value = fold_constant(func, &InstData::new(Op::Load(Access::default()), ty, [copied]))?;
    Some(Supply::Constant { source, value })
}

fn chosen(func: &Function, aliases: &Aliases, load: Inst, select: Inst) -> Option<Supply> {
    let earlier_load = |address: Value| {
        let location = Location::of(func, load)?.at(address);
        let blocks = std::iter::successors(func.single_pred(func.block_of(select)), |&block| {
            func.single_pred(block)
        });
        let further = blocks
            .map(|block| func.terminator(block))
            .flat_map(|last| std::iter::once(last).chain(func.insts_before(last)));
        let reads_it = |inst: Inst| {
            matches!(func[inst].op, Op::Load(_))
                && (func[inst].operands[0], func[inst].ty) == (address, func[load].ty)
        };
        let mut above = func.insts_before(select).chain(further).take(MAX_INSTS - 1);
        let last =
            above.find(|&inst| reads_it(inst) || aliases.effect(inst, location).access.writes)?;
        (reads_it(last) && (is_atomic(func, last) || !is_atomic(func, load))).then_some(last)
    };
    let arms = &func[select].operands;
    Some(Supply::Chosen { select, loads: [earlier_load(arms[1])?, earlier_load(arms[2])?] })
}
