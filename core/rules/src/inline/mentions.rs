//! Which functions a piece of code calls, and which it only names.

use phiscope_ir::{Const, ConstKind, Context, Function, GlobalKind, Inst, Name, Op};
use rustc_hash::{FxHashMap, FxHashSet};

/// How often each global is used.
pub(super) type Uses = FxHashMap<Name, usize>;

/// The function that `inst` calls by name, if it passes what that function takes.
pub fn called_function(func: &Function, inst: Inst) -> Option<Name> {
    let (Op::Call(call) | Op::Invoke(call)) = func[inst].op else { return None };
    let &ConstKind::Global(name) = func.context.const_kind(*func[inst].operands.last()?)? else {
        return None;
    };
    (func.context.global(name)?.signature()?.ty == func.context[call].signature.ty).then_some(name)
}

pub fn direct_calls(func: &Function) -> impl Iterator<Item = (Inst, Name)> {
    all_insts(func).filter_map(|inst| Some((inst, called_function(func, inst)?)))
}

pub(super) fn all_insts(func: &Function) -> impl Iterator<Item = Inst> {
    func.blocks().flat_map(|block| func.insts(block))
}

pub(super) fn constants_of(func: &Function, inst: Inst) -> impl Iterator<Item = Const> {
    func[inst].operands.iter().filter_map(|operand| operand.as_const())
}

pub(super) fn initializer(context: &Context, name: Name) -> Option<Const> {
    match context.global(name)?.kind {
        GlobalKind::Variable { initializer, .. } => initializer,
        _ => None,
    }
}

fn parts(kind: &ConstKind) -> &[Const] {
    match kind {
        ConstKind::Aggregate(parts) | ConstKind::Expr { operands: parts, .. } => parts,
        ConstKind::Splat(part) | ConstKind::Table { entries: part, .. } => {
            std::slice::from_ref(part)
        }
        _ => &[],
    }
}

/// Tells `note` of each global that `constant` names.
pub(super) fn each_global(context: &Context, constant: Const, note: &mut dyn FnMut(Name)) {
    let (mut next, mut pending) = (Some(constant), Vec::new());
    while let Some(constant) = next {
        match &context[constant].kind {
            &ConstKind::Global(name) | &ConstKind::BlockAddress { function: name, .. } => {
                note(name)
            }
            kind => pending.extend(parts(kind)),
        }
        next = pending.pop();
    }
}

pub(super) fn each_use(func: &Function, inst: Inst, note: &mut dyn FnMut(Name)) {
    constants_of(func, inst).for_each(|constant| each_global(&func.context, constant, note));
}

pub(super) fn add_uses(func: &Function, uses: &mut Uses) {
    for inst in all_insts(func) {
        each_use(func, inst, &mut |name| *uses.entry(name).or_default() += 1);
    }
}

/// The globals that `roots` lead to, also through the initialisers of variables, in LLVM's order.
pub(super) fn referred_to(context: &Context, roots: Vec<Const>) -> Vec<Name> {
    let (mut seen, mut pending, mut names) = (FxHashSet::default(), roots, Vec::new());
    pending.retain(|&root| seen.insert(root));
    while let Some(constant) = pending.pop() {
        match &context[constant].kind {
            &ConstKind::Global(name) => {
                names.push(name);
                pending.extend(initializer(context, name).filter(|&value| seen.insert(value)));
            }
            kind => pending.extend(parts(kind).iter().filter(|&&part| seen.insert(part))),
        }
    }
    names
}
