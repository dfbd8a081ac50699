//! What makes it impossible to put a callee's body in place of a call.

use phiscope_analysis::{CallSite, depth_first_edges};
use phiscope_ir::{Attribute, AttributeValue, Function, Inst, Op};

use super::splice::{byval_type, is_slot, reachable_blocks};
use crate::Mention;

/// Attributes that change what a function's instructions mean, or how they are checked.
const MUST_AGREE: [&str; 12] = [
    "null_pointer_is_valid",
    "strictfp",
    "denormal-fp-math",
    "denormal-fp-math-f32",
    "no-infs-fp-math",
    "no-nans-fp-math",
    "no-signed-zeros-fp-math",
    "sanitize_address",
    "sanitize_hwaddress",
    "sanitize_memory",
    "sanitize_thread",
    "safestack",
];

/// It completes "The call of `@f` …".
pub(super) fn unusual_call(func: &Function, call: Inst) -> Option<&'static str> {
    let site = CallSite::of(func, call)?;
    let has = |name| (0..site.args().len()).any(|index| site.arg_attribute(index, name).is_some());
    let is_unsized = |index| {
        byval_type(func, call, index).is_some_and(|ty| func.context.alloc_size(ty).is_none())
    };
    let is_funclet = |&pad| !matches!(func[func.first_non_phi(pad)].op, Op::LandingPad { .. });
    Some(match () {
        () if site.is_must_tail() => "is `musttail`",
        () if !site.call.bundles.is_empty() => "has an operand bundle",
        () if ["inalloca", "preallocated", "swifterror"].into_iter().any(has)
            || (0..site.args().len()).any(is_unsized) =>
        {
            "passes an argument in a special place"
        }
        () if func[call].blocks.get(1).is_some_and(is_funclet) => "unwinds to a funclet",
        () if func[call].blocks.get(1) == Some(&func.block_of(call)) => "unwinds to its own block",
        () => return None,
    })
}

pub(super) fn difference_in_settings(caller: &Function, callee: &Function) -> Option<Mention> {
    if caller.personality.zip(callee.personality).is_some_and(|(own, other)| own != other) {
        return Some("their `personality`".into());
    }
    let (context, attrs) = (&caller.context, [caller.signature.attrs, callee.signature.attrs]);
    if attrs[0] == attrs[1] {
        return None;
    }
    let values = |name: &str| attrs.map(|attrs| context.attribute(attrs, name));
    let text =
        |value| if let Some(AttributeValue::Text(text)) = value { &context[text] } else { "" };
    // `"key"="false"` says the same as no attribute.
    let differs = |&name: &&str| {
        let [own, other] = values(name).map(|value| value.filter(|_| text(value) != "false"));
        own != other
    };
    let [own_cpu, cpu] = values("target-cpu").map(text);
    let [own_features, features] = values("target-features").map(text);
    let is_lacking = |feature: &str| {
        feature.starts_with('+') && !own_features.split(',').any(|own| own == feature)
    };
    let forbids_builtins = |attribute: &Attribute| {
        matches!(*attribute, Attribute::Text { key, .. } if context[key].starts_with("no-builtin")
            && !caller.has_attribute(&context[key]) && !caller.has_attribute("no-builtins"))
    };
    let name = match () {
        () if cpu != own_cpu && !["", "x86-64"].contains(&cpu) => "target-cpu",
        () if features.split(',').any(is_lacking) => "target-features",
        () if context.attributes(attrs[1]).any(|own| forbids_builtins(&own)) => "no-builtins",
        () => MUST_AGREE.into_iter().find(differs)?,
    };
    Some(Mention::code(name))
}

/// It completes "The body of `@f` cannot be copied, because it …".
pub(super) fn uncopyable_part(caller: &Function, callee: &Function) -> Option<&'static str> {
    let must_progress = |func: &Function| func.has_attribute("mustprogress");
    if callee.has_attribute("naked") || callee.has_attribute("presplitcoroutine") {
        return Some("has no ordinary stack frame");
    }
    if must_progress(caller)
        && !must_progress(callee)
        && depth_first_edges(callee).iter().any(|edge| edge.is_back_edge)
    {
        return Some("may loop for ever, which a `mustprogress` function must not");
    }
    let of_inst = |inst: Inst| match callee[inst].op {
        Op::Alloca { .. } if !is_slot(callee, inst) => Some("allocates stack space while it runs"),
        Op::IndirectBr => Some("jumps to the address of one of its blocks"),
        Op::CatchSwitch { .. } | Op::CleanupPad => Some("handles exceptions with funclets"),
        _ => uncopyable_call(&CallSite::of(callee, inst)?),
    };
    reachable_blocks(callee).into_iter().find_map(|block| {
        let is_taken = callee.is_address_taken(block);
        let taken = is_taken.then_some("takes the address of one of its blocks");
        taken.or_else(|| callee.insts(block).find_map(of_inst))
    })
}

fn uncopyable_call(call: &CallSite) -> Option<&'static str> {
    const OF_FRAME: [&str; 6] = [
        "localescape",
        "icall.branch.funnel",
        "experimental.deoptimize",
        "gcroot",
        "gcread",
        "gcwrite",
    ];
    Some(match () {
        () if call.is_intrinsic("va_start") => "reads a variable number of arguments",
        () if call.has("returns_twice") => "calls a function that can return twice, like `setjmp`",
        () if call.is_must_tail() => "makes a `musttail` call",
        () if OF_FRAME.iter().any(|family| call.is_intrinsic(family)) => "uses its own stack frame",
        () => return None,
    })
}
