//! Whether an address stays known to this function alone, and if not, from which point on it has
//! *escaped*. LLVM says that the pointer is *captured* there.

use std::cell::RefCell;

use phiscope_ir::{
    AttributeValue, Block, Captures, CastOp, DominatorTree, EntityRef, Function, Inst, Op,
    PointerParts, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::alias::{is_local_object, returned_argument};
use crate::{Analyses, Analysis, CallSite, DependsOn, has_side_effects};

/// As in LLVM, a pointer with more uses than this is assumed to get out.
const MAX_USES: usize = 100;
/// As in LLVM, a search for a path gives up after this many blocks, and assumes that there is one.
const MAX_BLOCKS: usize = 32;

/// Whether other code may come to hold a pointer into `object`. Returning it does not count.
pub fn may_be_captured(func: &Function, object: Value) -> bool {
    capturing_users(func, object).is_none_or(|users| !users.is_empty())
}

/// The instructions that let other code read or write `object`. `None` if there are too many uses.
fn capturing_users(func: &Function, object: Value) -> Option<Vec<(Inst, PointerParts)>> {
    let (mut found, mut followed, mut uses) = (Vec::new(), FxHashSet::default(), 0);
    let mut waiting = vec![object];
    while let Some(pointer) = waiting.pop() {
        for user in func.users(pointer) {
            uses += 1;
            (uses <= MAX_USES).then_some(())?;
            let Captures { by_result, otherwise } = captures(func, user, pointer);
            if otherwise.intersects(PointerParts::PROVENANCE) {
                found.push((user, otherwise));
            }
            if !otherwise.contains(by_result & PointerParts::PROVENANCE) && followed.insert(user) {
                waiting.push(user.into());
            }
        }
    }
    Some(found)
}

fn captures(func: &Function, user: Inst, pointer: Value) -> Captures {
    const PASSES_ON: Captures = Captures { by_result: PointerParts::all(), ..Captures::NONE };
    let data = &func[user];
    let all_if = |escapes| if escapes { Captures::ALL } else { Captures::NONE };
    match data.op {
        Op::GetElementPtr { .. }
        | Op::Phi
        | Op::Select
        | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast)
            if data.ty.is_ptr() =>
        {
            PASSES_ON
        }
        Op::ICmp(_) | Op::Cast(CastOp::PtrToAddr) | Op::Ret | Op::VaArg => Captures::NONE,
        Op::Load(access) => all_if(access.volatile),
        Op::Store(access) => all_if(access.volatile || data.operands[0] == pointer),
        Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. } => {
            all_if(access.volatile || data.operands[1..].contains(&pointer))
        }
        _ => match CallSite::of(func, user) {
            Some(call) if call.intrinsic().is_some() && returned_argument(&call).is_some() => {
                PASSES_ON
            }
            Some(call) => captures_of_call(func, user, &call, pointer),
            None => Captures::ALL,
        },
    }
}

fn captures_of_call(func: &Function, inst: Inst, call: &CallSite, pointer: Value) -> Captures {
    if ["memcpy", "memmove", "memset"].iter().any(|family| call.is_intrinsic(family)) {
        let is_volatile =
            call.args().last().is_some_and(|&last| func.context.as_bool(last) == Some(true));
        return if is_volatile { Captures::ALL } else { Captures::NONE };
    }
    // With no result and no side effect, a call has nowhere to put the pointer.
    if call.is_intrinsic("lifetime")
        || (func[inst].ty == Type::Void && !has_side_effects(func, inst))
    {
        return Captures::NONE;
    }
    let operands = &func[inst].operands;
    let passed = (0..operands.len() - 1).filter(|&index| operands[index] == pointer);
    passed.fold(Captures::NONE, |so_far, index| {
        let stated = call.arg_attribute(index, "captures").and_then(AttributeValue::captures);
        let by_value = call.arg_attribute(index, "byval").map(|_| Captures::NONE);
        let Captures { by_result, otherwise } = by_value.or(stated).unwrap_or(Captures::ALL);
        Captures {
            by_result: so_far.by_result | by_result,
            otherwise: so_far.otherwise | otherwise,
        }
    })
}

/// Where each local object escapes. An object is looked at when it is first asked about.
#[derive(Default)]
pub struct Escapes(RefCell<FxHashMap<Value, Escape>>);

#[derive(Clone, Copy)]
struct Escape {
    parts: PointerParts,
    /// The last instruction that dominates every capture, if that is known.
    earliest: Option<Inst>,
    example: Option<Inst>,
}

impl Analysis for Escapes {
    fn compute(_: &Function, _: &Analyses) -> Escapes {
        Escapes::default()
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

impl Escapes {
    /// What other code may have of the local `object` before `point` runs, or by its end if
    /// `inclusive`. Without a tree or a point, this is all that it ever gets.
    pub(crate) fn by(
        &self,
        func: &Function,
        tree: Option<&DominatorTree>,
        object: Value,
        point: Option<Inst>,
        inclusive: bool,
    ) -> PointerParts {
        debug_assert!(is_local_object(func, object));
        let escape =
            *self.0.borrow_mut().entry(object).or_insert_with(|| Escape::of(func, tree, object));
        let Some((earliest, point)) = escape.earliest.zip(point) else { return escape.parts };
        let (from, to) = (func.block_of(earliest), func.block_of(point));
        let has_happened = match from == to {
            true if earliest == point => inclusive || is_in_cycle(func, tree, to),
            true => func.position(earliest) < func.position(point) || is_in_cycle(func, tree, to),
            false => may_reach(func, tree, &[from], to),
        };
        if has_happened { escape.parts } else { PointerParts::empty() }
    }

    /// One instruction through which `object` escapes, once [`Escapes::by`] has been asked.
    pub(crate) fn example(&self, object: Value) -> Option<Inst> {
        self.0.borrow().get(&object)?.example
    }
}

impl Escape {
    fn of(func: &Function, tree: Option<&DominatorTree>, object: Value) -> Escape {
        let Some(users) = capturing_users(func, object) else {
            return Escape { parts: PointerParts::all(), earliest: None, example: None };
        };
        let parts = users.iter().fold(PointerParts::empty(), |all, &(_, parts)| all | parts);
        let users = users.iter().map(|&(user, _)| user);
        let earliest = tree.and_then(|tree| {
            let reachable = users.clone().filter(|&user| tree.is_reachable(func.block_of(user)));
            reachable.reduce(|first, second| common_dominator(func, tree, first, second))
        });
        let example = earliest.filter(|&earliest| users.clone().any(|user| user == earliest));
        Escape { parts, earliest, example: example.or(users.min()) }
    }
}

fn common_dominator(func: &Function, tree: &DominatorTree, first: Inst, second: Inst) -> Inst {
    let mut above = std::iter::successors(Some(func.block_of(first)), |&block| tree.parent(block));
    let common =
        above.find(|&block| tree.dominates(block, func.block_of(second))).unwrap_or(func.entry());
    let inside = [first, second].into_iter().filter(|&inst| func.block_of(inst) == common);
    inside.min_by_key(|&inst| func.position(inst)).unwrap_or(func.terminator(common))
}

/// Whether `block` may run twice in one call.
pub(crate) fn is_in_cycle(func: &Function, tree: Option<&DominatorTree>, block: Block) -> bool {
    block != func.entry() && may_reach(func, tree, func.succs(block), block)
}

fn may_reach(func: &Function, tree: Option<&DominatorTree>, starts: &[Block], goal: Block) -> bool {
    if goal == func.entry() {
        return starts.contains(&goal);
    }
    let (mut waiting, mut seen) = (starts.to_vec(), SmallVec::<[Block; MAX_BLOCKS]>::new());
    while let Some(block) = waiting.pop() {
        if seen.contains(&block) {
            continue;
        }
        seen.push(block);
        if block == goal
            || tree.is_some_and(|tree| tree.dominates(block, goal))
            || seen.len() == MAX_BLOCKS
        {
            return true;
        }
        waiting.extend(func.succs(block));
    }
    false
}

/// Whether `object` is memory that this function may write and no other thread can see.
pub fn is_private_memory(func: &Function, object: Value) -> bool {
    let is_own = match object {
        Value::Inst(inst) => {
            matches!(func[inst].op, Op::Alloca { .. })
                || CallSite::of(func, inst)
                    .is_some_and(|call| call.result_attribute("noalias").is_some())
        }
        Value::Arg(arg) => {
            func.context.has_attribute(func.signature.param_attrs[arg.index()], "byval")
        }
        Value::Const(_) => false,
    };
    is_own && !may_be_captured(func, object)
}
