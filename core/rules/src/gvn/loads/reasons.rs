//! Puts the answers of alias analysis into words.

use phiscope_analysis::CallSite;
use phiscope_analysis::alias::{Location, Overlap, Reason};
use phiscope_analysis::dependence::{Cause, Encounter};
use phiscope_ir::{Function, Inst, Op, Symbol};

use crate::{Mention, Sentence};

/// "the store through `%q`", "the call to `@f`". The instruction itself is lit.
pub fn mention_access(func: &Function, inst: Inst) -> Mention {
    let call = CallSite::of(func, inst).filter(|call| call.assembly().is_none());
    match (func[inst].op, Location::of(func, inst), call) {
        (Op::Store(_), Some(Location { address, .. }), _) => {
            say!("the store through {address}", address, culprit = inst).into()
        }
        (.., Some(call)) => {
            say!("the call to {callee}", callee = call.callee(), culprit = inst).into()
        }
        _ => inst.into(),
    }
}

/// Why the instruction that a load's search `met` does or does not touch the load's bytes.
pub fn because(func: &Function, met: Encounter) -> Sentence {
    match met.cause {
        Cause::Alias(reason) => clause(func, met.overlap, reason),
        Cause::WritesBack(source) => {
            say!("it stores {source}, which is the value that this address already holds", source)
        }
        Cause::Invariant => {
            say!("the load has `!invariant.load`, which promises that its memory does not change")
        }
    }
}

fn clause(func: &Function, overlap: Overlap, reason: Reason) -> Sentence {
    let name = |symbol: Symbol| Mention::code(&func.context[symbol]);
    match reason {
        Reason::SameAddress => say!("the two addresses are the same"),
        Reason::Distance(distance) => say!(
            "the two addresses are {bytes} {bytes|byte|bytes} apart, so the accesses {outcome}",
            bytes = distance.unsigned_abs(),
            outcome = if overlap == Overlap::No { "do not overlap" } else { "overlap" }
        ),
        Reason::WholeObject(object) => {
            say!("both accesses are in {object}, and one covers all of it", object)
        }
        Reason::EveryChoice(choice) => say!(
            "the accesses {outcome}, whichever value {choice} chooses",
            choice,
            outcome = if overlap == Overlap::No { "do not overlap" } else { "overlap" }
        ),
        Reason::NoBytes => say!("one of the accesses has the size zero"),
        Reason::NoObject(pointer) => say!("{pointer} points to no object", pointer),
        Reason::DifferentObjects(first, second) => {
            say!("{first} and {second} are different objects", first, second)
        }
        Reason::ArgumentAndLocal { argument, local } => {
            let template = match local.as_inst() {
                Some(_) => {
                    "{local} is made in this call, so the argument {argument} cannot point into it"
                }
                None => {
                    "{local} is `noalias` or `byval`, so the argument {argument} cannot point into the same memory"
                }
            };
            say!(template, argument, local)
        }
        Reason::NotEscaped(object) => {
            say!(
                "the address of {object} has not escaped by then, so no other code can write to it",
                object
            )
        }
        Reason::TooSmall { object, bytes } => {
            say!(
                "{object} has only {bytes} {bytes|byte|bytes}, and the other access does not fit into it",
                object,
                bytes
            )
        }
        Reason::FurtherIn(bytes) => {
            say!(
                "one access is at least {bytes} bytes into its object, and the other ends before that",
                bytes
            )
        }
        Reason::Stride(bytes) => {
            say!(
                "the indices move in steps of {bytes} bytes, and the accesses are at different places within a step",
                bytes
            )
        }
        Reason::IndexRange(index) => {
            say!("{index} cannot have a value at which the accesses overlap", index)
        }
        Reason::IndicesDiffer(first, second) => {
            say!("the indices {first} and {second} are never equal", first, second)
        }
        Reason::DifferentTypes(first, second) => say!(
            "by `!tbaa`, one access is to the type {first} and the other to {second}, and no object has both",
            first = name(first),
            second = name(second)
        ),
        Reason::DifferentFields => say!("by `!tbaa`, the accesses are to different fields"),
        Reason::Scopes => {
            say!("their `!alias.scope` and `!noalias` promise that they do not overlap")
        }
        Reason::NeverWritten(object) => say!("the memory at {object} is constant", object),
        Reason::UnknownObjects(first, second) => {
            say!("{first} and {second} may point into the same object", first, second)
        }
        Reason::UnknownIndex(index) => {
            say!("the distance between the two addresses depends on {index}", index)
        }
        Reason::UnknownExtent(base) => say!(
            "both addresses come from {base}, and the distance between the accesses is not known",
            base
        ),
        Reason::Escaped { object, through: Some(user) } => {
            say!(
                "the address of {object} escapes in {user}",
                object,
                user = mention_access(func, user)
            )
        }
        Reason::Escaped { object, through: None } => {
            say!("{object} has too many uses to tell whether its address escapes", object)
        }
        Reason::WritesNothing => say!("it writes no memory that the program can read"),
        Reason::OnlyOtherArguments => {
            say!("it writes only through its arguments, and none of them leads to this address")
        }
        Reason::TailCall => say!("a `tail` call does not use its caller's stack slots"),
        Reason::Argument(pointer) => say!("it may write through its argument {pointer}", pointer),
        Reason::WritesAnything => say!("nothing says which memory it writes"),
        Reason::Synchronises => {
            say!("it is atomic, so the writes of other threads may be seen after it")
        }
    }
}
