//! Which calls may use the function's own stack: its slots, and the arguments that it got by value.
//!
//! A callee can reach a slot if it is given a pointer into it, or if such a pointer has escaped
//! on some path to the call.

use phiscope_analysis::{
    Analyses, Analysis, CallSite, DependsOn, call_has, depth_first_edges, is_intrinsic,
};
use phiscope_ir::{
    AttributeValue, Block, Captures, CastOp, EntityRef, EntitySet, Function, Inst, ModRef, Op,
    TailKind, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Condition, Search};

pub static MAY_BE_TAIL: Condition = Condition::possible(
    "may-be-tail",
    "Nothing forbids a tail call here",
    "{call} must not be a tail call, because {reason}",
)
.rarely_fails();

pub static STACK_UNUSED: Condition = Condition::correct(
    "stack-unused",
    "The callee cannot reach any of this function's stack slots",
    "{call} may use the stack slot {slot}, because {how}",
);

#[derive(Default)]
pub struct StackUse {
    /// For each call that may use a slot: the slot, and the instruction that hands out its address.
    needs: FxHashMap<Inst, (Value, Inst)>,
    reachable: EntitySet<Block>,
    /// A call such as `setjmp`, which may come back to this frame at any time.
    returns_twice: Option<Inst>,
    /// A slot that takes more of the stack each time that its instruction runs.
    pub dynamic_slot: Option<Inst>,
}

impl StackUse {
    pub fn reaches(&self, block: Block) -> bool {
        self.reachable.contains(block)
    }
}

/// Checks that `call` could be marked `tail`.
pub fn check_tail(search: &mut Search, call: Inst) -> Option<()> {
    let (func, stack) = (search.func, search.remembered::<StackUse>());
    let site = CallSite::of(func, call)?;
    let is_marked = site.call.tail.is_some_and(|kind| kind != TailKind::NoTail);
    let is_plain = |tag: &str| matches!(tag, "clang.arc.attachedcall" | "ptrauth" | "kcfi");
    let ban = match stack.returns_twice {
        _ if func.context.is_enabled(func.signature.attrs, "disable-tail-calls") => {
            Some(say!("the function has the attribute `disable-tail-calls`"))
        }
        _ if is_marked => None,
        Some(culprit) => {
            Some(say!("{culprit} may return a second time, and needs this frame then", culprit))
        }
        None if site.call.tail.is_some() => Some(say!("it is marked `notail`")),
        None if site.call.bundles.iter().any(|&(tag, _)| !is_plain(&func.context[tag])) => {
            Some(say!("it has an operand bundle"))
        }
        None => None,
    };
    check!(search, MAY_BE_TAIL, ban.is_none(), call, reason = ban.clone());

    let need = stack.needs.get(&call).copied().filter(|_| !is_marked);
    let how = |(_, leak): (Value, Inst)| match leak == call {
        true => say!("it is given an address in that slot"),
        false => say!("{leak} has let its address escape", leak),
    };
    check!(
        search,
        STACK_UNUSED,
        need.is_none(),
        call,
        slot = need.map(|need| need.0),
        how = need.map(how)
    );
    Some(())
}

impl Analysis for StackUse {
    fn compute(func: &Function, _: &Analyses) -> StackUse {
        let mut stack = StackUse::default();
        stack.reachable.insert(func.entry());
        stack.reachable.extend(depth_first_edges(func).into_iter().map(|edge| edge.to));
        let insts = func.blocks().flat_map(|block| func.insts(block));
        let slots = insts.clone().filter(|&inst| matches!(func[inst].op, Op::Alloca { .. }));
        stack.dynamic_slot = slots.clone().find(|&slot| !is_static(func, slot));
        stack.returns_twice = insts.into_iter().find(|&inst| call_has(func, inst, "returns_twice"));

        let by_value = func.args().filter(|arg| {
            func.context.has_attribute(func.signature.param_attrs[arg.index()], "byval")
        });
        let escapes =
            stack.follow(func, by_value.map(Value::from).chain(slots.map(Value::from)).collect());
        stack.spread(func, &escapes);
        stack
    }

    fn depends_on(&self) -> DependsOn {
        DependsOn::Instructions
    }
}

impl StackUse {
    /// Notes the calls that are given a pointer into one of `slots`. Gives the instructions that
    /// let such a pointer escape, each with its slot.
    fn follow(&mut self, func: &Function, slots: Vec<Value>) -> FxHashMap<Inst, Value> {
        let (mut escapes, mut seen) = (FxHashMap::default(), FxHashSet::default());
        let mut waiting = Vec::from_iter(slots.into_iter().rev().map(|slot| (slot, slot)));
        while let Some((pointer, slot)) = waiting.pop() {
            for user in func.users(pointer) {
                // Whether the address gets out here, and whether the result may hold it.
                let (leaks, derives) = match func[user].op {
                    Op::Load(_) => (false, false),
                    Op::Store(_) => (func[user].operands[0] == pointer, false),
                    Op::GetElementPtr { .. } | Op::Phi | Op::Select => (false, true),
                    Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => (false, true),
                    Op::Call(_) | Op::Invoke(_) => self.pass(func, user, pointer, slot),
                    _ => (true, true),
                };
                if leaks {
                    escapes.entry(user).or_insert(slot);
                }
                if derives && seen.insert(user) {
                    waiting.push((user.into(), slot));
                }
            }
        }
        escapes
    }

    /// `call` has `pointer` among its operands. The answer is as for any other user.
    fn pass(&mut self, func: &Function, call: Inst, pointer: Value, slot: Value) -> (bool, bool) {
        let site = CallSite::of(func, call).expect("it is a call");
        let mut may_keep = false;
        for index in
            (0..func[call].operands.len()).filter(|&index| func[call].operands[index] == pointer)
        {
            // An argument that is passed by value is copied before the call.
            if site.arg_attribute(index, "byval").is_none() {
                self.needs.entry(call).or_insert((slot, call));
                let kept = site.arg_attribute(index, "captures").and_then(AttributeValue::captures);
                may_keep |= kept != Some(Captures::NONE) && !is_intrinsic(func, call, "lifetime");
            }
        }
        (may_keep && site.memory().writes, may_keep)
    }

    /// Notes the calls that can run after one of `escapes`.
    fn spread(&mut self, func: &Function, escapes: &FxHashMap<Inst, Value>) {
        let escape_at = |inst: Inst| escapes.get(&inst).map(|&slot| (slot, inst));
        let reachable = func.blocks().filter(|&block| self.reachable.contains(block));
        let first_escape = |block| Some((block, func.insts(block).find_map(escape_at)?));
        let mut waiting = Vec::from_iter(reachable.filter_map(first_escape));
        let mut on_entry = FxHashMap::default();
        while let Some((block, escape)) = waiting.pop() {
            for &succ in func.succs(block) {
                on_entry.entry(succ).or_insert_with(|| {
                    waiting.push((succ, escape));
                    escape
                });
            }
        }
        for block in func.blocks() {
            let mut escaped = on_entry.get(&block).copied();
            for inst in func.insts(block) {
                escaped = escaped.or_else(|| escape_at(inst));
                // With no arguments and no memory, a callee has no way to find the address.
                let is_blind =
                    |call: &CallSite| call.args().is_empty() && call.memory() == ModRef::NONE;
                if let Some(escape) = escaped
                    && CallSite::of(func, inst).is_some_and(|call| !is_blind(&call))
                {
                    self.needs.entry(inst).or_insert(escape);
                }
            }
        }
    }
}

/// Whether `slot` has a fixed size and is made once, when the function starts.
fn is_static(func: &Function, slot: Inst) -> bool {
    matches!(func[slot].op, Op::Alloca { in_alloca: false, .. })
        && func.block_of(slot) == func.entry()
        && func[slot].operands.iter().all(|&count| func.context.as_int(count).is_some())
}
