//! What an instruction does. Each variant says how its operands and blocks are laid out.

use serde::{Deserialize, Serialize};

use crate::{CallId, DebugId, Indices, Int, Signature, Symbol, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    /// Operands: the result, if any.
    Ret,
    /// `br label %target`.
    Jump,
    /// `br i1`. Operands: condition. Blocks: if true, if false.
    Branch,
    /// Operands: the tested value, then the cases. Blocks: the default, then each case's.
    Switch,
    /// Operands: address. Blocks: where it may lead.
    IndirectBr,
    /// Operands as for `Call`. Blocks: normal, unwind.
    Invoke(CallId),
    /// Operands as for `Call`. Blocks: fall-through, then the indirect targets.
    CallBr(CallId),
    /// Operands: exception.
    Resume,
    /// Operands: parent pad. Blocks: the handlers, then the unwind target if `unwinds_here`.
    CatchSwitch {
        unwinds_here: bool,
    },
    /// Operands: pad. Blocks: target.
    CatchRet,
    /// Operands: pad. Blocks: the unwind target, unless it unwinds to the caller.
    CleanupRet,
    Unreachable,

    /// Operand `i` arrives from block `i`. There is one entry for each incoming edge.
    Phi,
    /// Operands: condition, if true, if false.
    Select,
    Freeze,
    FNeg,
    Binary(BinaryOp),
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    Cast(CastOp),
    /// Operands: aggregate.
    ExtractValue(Indices),
    /// Operands: aggregate, member.
    InsertValue(Indices),
    /// Operands: vector, index.
    ExtractElement,
    /// Operands: vector, element, index.
    InsertElement,
    /// Operands: two vectors, mask.
    ShuffleVector,

    /// Operands: the element count, if one is written.
    Alloca {
        ty: Type,
        align: Option<Align>,
        in_alloca: bool,
        swift_error: bool,
    },
    /// Operands: address.
    Load(Access),
    /// Operands: value, address.
    Store(Access),
    /// Operands: base, then the indices.
    GetElementPtr {
        source: Type,
    },
    Fence(Access),
    /// Operands: address, expected, new.
    CmpXchg {
        access: Access,
        failure: Ordering,
        weak: bool,
    },
    /// `operation` is as written, such as `xchg`. Operands: address, value.
    AtomicRmw {
        access: Access,
        operation: Symbol,
    },

    /// Operands: the arguments, then those of each bundle, then the callee.
    Call(CallId),
    /// Operands: the list.
    VaArg,
    /// Operands: the clauses. One of array type is a `filter`, any other a `catch`.
    LandingPad {
        cleanup: bool,
    },
    /// Operands: the `catchswitch`, then the arguments.
    CatchPad,
    /// Operands: parent pad, then the arguments.
    CleanupPad,

    /// A debug record. It stands among the instructions but is not one: it uses nothing and
    /// only [`Function::insts_and_records`](crate::Function::insts_and_records) shows it.
    Debug(DebugId),
}

impl Op {
    pub fn is_terminator(self) -> bool {
        use Op::*;
        matches!(self, Ret | Jump | Branch | Switch | IndirectBr | Invoke(_) | CallBr(_) | Resume)
            || matches!(self, CatchSwitch { .. } | CatchRet | CleanupRet | Unreachable)
    }

    /// Whether exceptions arrive here. A pad must come first in its block, after the phis.
    pub fn is_pad(self) -> bool {
        matches!(
            self,
            Op::LandingPad { .. } | Op::CatchPad | Op::CleanupPad | Op::CatchSwitch { .. }
        )
    }

    pub fn is_debug(self) -> bool {
        matches!(self, Op::Debug(_))
    }

    /// For `call`, `invoke` and `callbr`.
    pub fn call(self) -> Option<CallId> {
        match self {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => Some(call),
            _ => None,
        }
    }

    /// LLVM's name for the instruction.
    pub fn keyword(self) -> &'static str {
        match self {
            Op::Ret => "ret",
            Op::Jump | Op::Branch => "br",
            Op::Switch => "switch",
            Op::IndirectBr => "indirectbr",
            Op::Invoke(_) => "invoke",
            Op::CallBr(_) => "callbr",
            Op::Resume => "resume",
            Op::CatchSwitch { .. } => "catchswitch",
            Op::CatchRet => "catchret",
            Op::CleanupRet => "cleanupret",
            Op::Unreachable => "unreachable",
            Op::Phi => "phi",
            Op::Select => "select",
            Op::Freeze => "freeze",
            Op::FNeg => "fneg",
            Op::Binary(op) => op.keyword(),
            Op::ICmp(_) => "icmp",
            Op::FCmp(_) => "fcmp",
            Op::Cast(op) => op.keyword(),
            Op::ExtractValue(_) => "extractvalue",
            Op::InsertValue(_) => "insertvalue",
            Op::ExtractElement => "extractelement",
            Op::InsertElement => "insertelement",
            Op::ShuffleVector => "shufflevector",
            Op::Alloca { .. } => "alloca",
            Op::Load(_) => "load",
            Op::Store(_) => "store",
            Op::GetElementPtr { .. } => "getelementptr",
            Op::Fence(_) => "fence",
            Op::CmpXchg { .. } => "cmpxchg",
            Op::AtomicRmw { .. } => "atomicrmw",
            Op::Call(_) => "call",
            Op::VaArg => "va_arg",
            Op::LandingPad { .. } => "landingpad",
            Op::CatchPad => "catchpad",
            Op::CleanupPad => "cleanuppad",
            Op::Debug(_) => "#dbg",
        }
    }
}

/// Declares an enum whose variants are spelled by LLVM keywords.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $keyword:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];

            pub fn keyword(self) -> &'static str {
                match self { $($name::$variant => $keyword),* }
            }

            pub fn from_keyword(word: &str) -> Option<$name> {
                match word { $($keyword => Some($name::$variant),)* _ => None }
            }
        }
    };
}

keywords!(BinaryOp {
    Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
    Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
    FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FRem "frem",
});

keywords!(CastOp {
    Trunc "trunc", ZExt "zext", SExt "sext", FpTrunc "fptrunc", FpExt "fpext",
    FpToUi "fptoui", FpToSi "fptosi", UiToFp "uitofp", SiToFp "sitofp",
    PtrToInt "ptrtoint", PtrToAddr "ptrtoaddr", IntToPtr "inttoptr",
    BitCast "bitcast", AddrSpaceCast "addrspacecast",
});

keywords!(IntPredicate {
    Eq "eq", Ne "ne", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule",
    Sgt "sgt", Sge "sge", Slt "slt", Sle "sle",
});

keywords!(
    /// In this order, a predicate's number has a bit for each outcome that it accepts:
    /// 1 equal, 2 greater, 4 less, 8 unordered.
    FloatPredicate {
        False "false", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one", Ord "ord",
        Uno "uno", Ueq "ueq", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Une "une", True "true",
    }
);

keywords!(Ordering {
    Unordered "unordered", Monotonic "monotonic", Acquire "acquire", Release "release",
    AcqRel "acq_rel", SeqCst "seq_cst",
});

keywords!(TailKind { Tail "tail", MustTail "musttail", NoTail "notail" });

impl BinaryOp {
    pub fn is_float(self) -> bool {
        use BinaryOp::*;
        matches!(self, FAdd | FSub | FMul | FDiv | FRem)
    }

    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }

    pub fn is_int_division(self) -> bool {
        use BinaryOp::*;
        matches!(self, UDiv | SDiv | URem | SRem)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
    }
}

impl IntPredicate {
    /// The predicate that holds exactly when this one fails.
    pub fn inverse(self) -> IntPredicate {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The predicate that means the same with the operands exchanged.
    pub fn swapped(self) -> IntPredicate {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// The same comparison under the other reading of the bits.
    pub fn with_other_sign(self) -> IntPredicate {
        use IntPredicate::*;
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }

    pub fn is_equality(self) -> bool {
        matches!(self, IntPredicate::Eq | IntPredicate::Ne)
    }

    pub fn is_signed(self) -> bool {
        use IntPredicate::*;
        matches!(self, Sgt | Sge | Slt | Sle)
    }

    pub fn accepts(self, order: std::cmp::Ordering) -> bool {
        use IntPredicate::*;
        match self {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Ugt | Sgt => order.is_gt(),
            Uge | Sge => order.is_ge(),
            Ult | Slt => order.is_lt(),
            Ule | Sle => order.is_le(),
        }
    }

    pub fn holds(self, left: &Int, right: &Int) -> bool {
        self.accepts(if self.is_signed() {
            left.signed_cmp(right)
        } else {
            left.unsigned_cmp(right)
        })
    }
}

impl FloatPredicate {
    pub fn inverse(self) -> FloatPredicate {
        FloatPredicate::ALL[self as usize ^ 15]
    }

    pub fn swapped(self) -> FloatPredicate {
        let bits = self as usize;
        FloatPredicate::ALL[bits & 9 | (bits & 2) << 1 | (bits & 4) >> 1]
    }
}

/// An alignment in bytes, always a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Align(u8);

impl Align {
    pub fn new(bytes: u64) -> Option<Align> {
        bytes.is_power_of_two().then(|| Align(bytes.ilog2() as u8))
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }
}

/// How an instruction touches memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Access {
    /// Absent where the text gives none, which means the type's own alignment.
    pub align: Option<Align>,
    pub volatile: bool,
    /// Present for an atomic access.
    pub ordering: Option<Ordering>,
    pub sync_scope: Option<Symbol>,
}

impl Access {
    /// Neither volatile nor atomic.
    pub fn is_simple(self) -> bool {
        !self.volatile && self.ordering.is_none()
    }

    /// Not volatile, and imposing no order on other accesses.
    pub fn is_unordered(self) -> bool {
        !self.volatile && matches!(self.ordering, None | Some(Ordering::Unordered))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Call {
    /// Its `param_attrs` has one entry for each argument.
    pub signature: Signature,
    pub tail: Option<TailKind>,
    /// Each operand bundle's tag, and how many operands it has.
    pub bundles: Box<[(Symbol, u32)]>,
}
