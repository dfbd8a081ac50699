//! What alias analysis answers. It is plain data, from which a sentence can be made.

use phiscope_ir::{Inst, ModRef, Symbol, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alias {
    pub overlap: Overlap,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    No,
    May,
    /// They share some bytes. If it is known, the second starts this many bytes after the first.
    Partial(Option<i64>),
    /// They start at the same address. Their sizes may differ.
    Must,
}

/// What an instruction may do to a location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    pub access: ModRef,
    /// Why it may write, or else why it cannot.
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    SameAddress,
    /// The second address is this many bytes after the first.
    Distance(i64),
    /// One access covers all of the object that both are in.
    WholeObject(Value),
    /// The answer is the same for every value that this phi or select can choose.
    EveryChoice(Value),

    /// One access has the size zero.
    NoBytes,
    /// This pointer is null or undefined.
    NoObject(Value),
    /// Each is a stack slot, a global, a new allocation or a `noalias` parameter.
    DifferentObjects(Value, Value),
    /// The caller cannot pass a pointer into an object that is the function's own.
    ArgumentAndLocal {
        argument: Value,
        local: Value,
    },
    /// No other code has the address of this object, at least not yet.
    NotEscaped(Value),
    /// The other access does not fit into this object.
    TooSmall {
        object: Value,
        bytes: u64,
    },
    /// One access is at least this far into whatever object it is in, and the other ends earlier.
    FurtherIn(u64),
    /// The indices move the addresses in steps of this many bytes, which never make them meet.
    Stride(u64),
    /// This index cannot have a value at which they meet.
    IndexRange(Value),
    IndicesDiffer(Value, Value),
    /// The names of the two `!tbaa` types.
    DifferentTypes(Symbol, Symbol),
    /// By `!tbaa` they have the same type, but are not the same field of the same struct.
    DifferentFields,
    /// One is in an alias scope that the `!noalias` of the other lists.
    Scopes,
    /// Nothing writes this object while the function runs.
    NeverWritten(Value),

    /// The two pointers are offsets from these, which may be equal.
    UnknownObjects(Value, Value),
    /// The distance between them depends on this index.
    UnknownIndex(Value),
    /// They have the same base, but how far they reach from it is not known.
    UnknownExtent(Value),
    /// Other code can have the address of `object`, by `through` if that is known.
    Escaped {
        object: Value,
        through: Option<Inst>,
    },

    /// The instruction writes no memory that the program can name.
    WritesNothing,
    /// The call writes only through its arguments, and none of them leads here.
    OnlyOtherArguments,
    /// A `tail` call does not use its caller's stack slots.
    TailCall,
    /// The call may write through this argument.
    Argument(Value),
    /// Nothing limits what the instruction writes.
    WritesAnything,
    /// It is atomic or a fence, so the writes of other threads may show after it.
    Synchronises,
}

impl Alias {
    pub(super) fn no(reason: Reason) -> Alias {
        Alias { overlap: Overlap::No, reason }
    }

    pub(super) fn may(reason: Reason) -> Alias {
        Alias { overlap: Overlap::May, reason }
    }

    /// The answer with the two locations exchanged.
    pub(super) fn mirrored(mut self) -> Alias {
        if let Overlap::Partial(Some(distance)) = &mut self.overlap {
            *distance = distance.wrapping_neg();
        }
        if let Reason::Distance(distance) = &mut self.reason {
            *distance = distance.wrapping_neg();
        }
        self
    }
}
