//! A conditional store to a place that was just written can always run: on the other path it
//! writes back what is already there.
//!
//! ```text
//! head:  store i32 %a, ptr %p                       head:  store i32 %a, ptr %p
//!        br i1 %c, label %arm, label %join     →           %s = select i1 %c, i32 %b, i32 %a
//! arm:   store i32 %b, ptr %p                              store i32 %s, ptr %p
//! ```
//!
//! The earlier store shows that the address is valid and that no other thread may be using it.

use phiscope_analysis::{
    access_alignment, is_dereferenceable, is_private_memory, may_be_captured, may_write,
    underlying_object,
};
use phiscope_ir::{Block, Editor, EntityRef, Function, Inst, Op, Position, Type, Value};

use super::params::MAY_SPECULATE;
use super::shapes::triangle::{
    CHEAP_SELECTS, INTEGER_TEST, NO_UNDEFINED_EDGE, ONE_INSTRUCTION, Triangle,
};
use crate::rule::found;
use crate::support::metadata::forget_guarded_promises;
use crate::support::weights::UNPREDICTABLE;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "speculate-store",
    title: "Store a select instead of branching",
    concept: "if-conversion",
    llvm: "isSafeToSpeculateStore",
    conditions: &[
        &JUST_WRITTEN,
        &UNDISTURBED,
        &PLAIN,
        &NEARBY,
        &MAY_SPECULATE,
        &INTEGER_TEST,
        &UNPREDICTABLE,
        &ONE_INSTRUCTION,
        &CHEAP_SELECTS,
        &NO_UNDEFINED_EDGE,
    ],
    finders: &[Finder::Block(|search, head| found(find(search, head)))],
};

static JUST_WRITTEN: Condition = Condition::possible(
    "just-written",
    "{witness} shows that {address} may be written on both paths",
    "Nothing in {head} shows that {address} may be written on the path that skips the store",
);
static UNDISTURBED: Condition = Condition::correct(
    "undisturbed",
    "Nothing in between may write to memory",
    "{culprit} may write to {address}, and storing the earlier value again would undo that write",
);
static PLAIN: Condition = Condition::correct(
    "plain",
    "The store is neither volatile nor atomic",
    "The store is volatile or atomic, so an extra store could be observed",
)
.rarely_fails();
static NEARBY: Condition = Condition::profitable(
    "nearby",
    "It is {distance} {distance|instruction|instructions} above the branch, and the limit is 7",
    "{witness} is {distance} instructions above the branch, and the limit is 7",
)
.rarely_fails();

/// How many instructions may stand between the earlier access and the branch.
const MAX_DISTANCE: usize = 7;

struct AlwaysStore {
    triangle: Triangle,
    store: Inst,
    /// The earlier store, or a load from memory that is this function's own.
    witness: Inst,
}

fn find(search: &mut Search, head: Block) -> Option<AlwaysStore> {
    let func = search.func;
    let triangle = Triangle::at(search, head)?;
    let [store] = triangle.code[..] else { return None };
    let Op::Store(access) = func[store].op else { return None };
    let (ty, address) = (func.type_of(func[store].operands[0]), func[store].operands[1]);

    let covers = |inst: Inst| match func[inst].op {
        Op::Store(earlier) | Op::Load(earlier) => {
            func[inst].operands.last() == Some(&address)
                && func.type_of(held_after(func, inst)) == ty
                && earlier.is_simple()
                && access_alignment(func, earlier, ty) >= access_alignment(func, access, ty)
                && (matches!(func[inst].op, Op::Store(_))
                    || is_private_memory(func, underlying_object(func, address))
                    || is_lent_for_writing(func, address, ty, triangle.arm))
        }
        _ => false,
    };
    let above = || func.insts_before(triangle.branch.inst);
    search.shortcut(above().take(MAX_DISTANCE + 1).any(covers))?;
    let (distance, witness) = above().enumerate().find(|&(_, inst)| covers(inst)).unzip();
    check!(search, JUST_WRITTEN, witness.is_some(), witness, address, head);
    let (distance, witness) = (distance?, witness?);
    check_none!(
        search,
        UNDISTURBED,
        above().take(distance).find(|&it| may_write(func, it)),
        address
    );
    check!(search, PLAIN, access.is_simple());
    if distance > MAX_DISTANCE {
        check!(search, NEARBY, false, witness, distance);
    }
    triangle.check_worthwhile(search)?;
    Some(AlwaysStore { triangle, store, witness })
}

/// Whether a `ty` at `address` lies in memory that the caller lets only this function use, and
/// says that it may write.
fn is_lent_for_writing(func: &Function, address: Value, ty: Type, block: Block) -> bool {
    let object @ Value::Arg(arg) = underlying_object(func, address) else { return false };
    let has = |name| func.context.has_attribute(func.signature.param_attrs[arg.index()], name);
    has("noalias")
        && has("writable")
        && is_dereferenceable(func, address, block, ty, 1)
        && !may_be_captured(func, object)
}

/// What the address holds just after a load from it or a store to it.
fn held_after(func: &Function, access: Inst) -> Value {
    if matches!(func[access].op, Op::Store(_)) { func[access].operands[0] } else { access.into() }
}

impl Rewrite for AlwaysStore {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(say!(
            "Run the store in {arm} on both paths, with a select on {condition} to choose between \
             {new} and {old}. {address} already holds {old}, so storing that again changes \
             nothing.",
            address = func[self.store].operands[1],
            old = held_after(func, self.witness),
            new = func[self.store].operands[0],
            arm = self.triangle.arm,
            condition = self.triangle.branch.condition
        ))
        .lighting([self.store, self.witness, self.triangle.branch.inst])
    }

    fn apply(&self, edit: &mut Editor) {
        let values = [edit[self.store].operands[0], held_after(edit, self.witness)];
        let select = self.triangle.select(edit, values, "spec.store.select");
        edit.set_operand(self.store, 0, select.into());
        edit.move_inst(self.store, Position::Before(self.triangle.branch.inst));
        forget_guarded_promises(edit, self.store);
        self.triangle.finish(edit);
    }
}
