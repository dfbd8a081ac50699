//! What LLVM knows of its intrinsics even when their declaration is bare or was left behind.

/// Whether `name` is `family`, or `family` followed by a dot and more.
pub(crate) fn in_family(name: &str, family: &str) -> bool {
    name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The function attributes of `llvm.<name>` that rewrites ask about.
pub(crate) fn attributes(name: &str) -> &'static [&'static str] {
    let (first, rest) = name.split_once('.').unwrap_or((name, ""));
    match first {
        "abs" | "bitreverse" | "bswap" | "ctlz" | "ctpop" | "cttz" | "fshl" | "fshr" | "scmp"
        | "smax" | "smin" | "ucmp" | "umax" | "umin" | "sadd" | "smul" | "ssub" | "uadd"
        | "umul" | "usub" | "sshl" | "ushl" | "canonicalize" | "ceil" | "copysign" | "cos"
        | "exp" | "exp10" | "exp2" | "fabs" | "floor" | "fma" | "fmuladd" | "fptosi" | "fptoui"
        | "ldexp" | "llrint" | "llround" | "log" | "log10" | "log2" | "lrint" | "lround"
        | "maximum" | "maxnum" | "minimum" | "minnum" | "nearbyint" | "pow" | "powi" | "rint"
        | "round" | "roundeven" | "sin" | "sqrt" | "tan" | "trunc" | "objectsize" | "ptrmask"
        | "threadlocal" | "vscale" => &["speculatable", "readnone", "nounwind", "willreturn"],
        "is" if in_family(rest, "fpclass") => {
            &["speculatable", "readnone", "nounwind", "willreturn"]
        }
        "expect" | "donothing" => &["readnone", "nounwind", "willreturn"],
        "assume" | "lifetime" | "invariant" | "memcpy" | "memmove" | "memset" | "sideeffect"
        | "stacksave" | "stackrestore" | "va_start" | "va_end" | "va_copy" | "prefetch" => {
            &["nounwind", "willreturn"]
        }
        "trap" | "ubsantrap" => &["noreturn", "nounwind", "cold"],
        _ => &[],
    }
}
