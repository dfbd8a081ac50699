//! Calls of `llvm.experimental.constrained.…`: float operations for a program that changes the
//! rounding mode, or looks at the exceptions that they raise.

use phiscope_ir::{ConstKind, Function, InstData, Metadata, Value};
use rustc_apfloat::{Round, Status};

use super::intrinsic::intrinsic_call;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exceptions {
    Ignored,
    /// An exception may be lost, but no new one may be raised.
    MayTrap,
    Strict,
}

pub(super) struct Constrained<'a> {
    /// The plain operation, such as `fadd`.
    pub stem: &'a str,
    /// The arguments that are not metadata.
    pub operands: &'a [Value],
    /// `None` if the mode is not known until the program runs.
    pub rounding: Option<Round>,
    pub exceptions: Exceptions,
    /// The predicate of a comparison, such as `olt`.
    pub predicate: &'a str,
}

impl<'a> Constrained<'a> {
    pub fn of(func: &'a Function, data: &'a InstData) -> Option<Constrained<'a>> {
        let context = &func.context;
        let (name, args) = intrinsic_call(func, data)?;
        let stem = name.strip_prefix("experimental.constrained.")?.split('.').next()?;
        let text = |&arg: &Value| {
            let &ConstKind::Metadata(node) = context.const_kind(arg)? else { return None };
            let &Metadata::Text(text) = context.resolve(node) else { return None };
            Some(&context[text])
        };
        let (operands, settings) = args.split_at(args.iter().position(|arg| text(arg).is_some())?);
        let first = text(&settings[0])?;
        let rounding = match first.strip_prefix("round.") {
            None | Some("tonearest") => Some(Round::NearestTiesToEven),
            Some("tonearestaway") => Some(Round::NearestTiesToAway),
            Some("downward") => Some(Round::TowardNegative),
            Some("upward") => Some(Round::TowardPositive),
            Some("towardzero") => Some(Round::TowardZero),
            Some(_) => None,
        };
        let exceptions = match text(settings.last()?)? {
            "fpexcept.ignore" => Exceptions::Ignored,
            "fpexcept.maytrap" => Exceptions::MayTrap,
            _ => Exceptions::Strict,
        };
        Some(Constrained { stem, operands, rounding, exceptions, predicate: first })
    }

    /// Whether it means the same as the plain operation.
    pub fn is_plain(&self) -> bool {
        self.rounding == Some(Round::NearestTiesToEven) && self.exceptions == Exceptions::Ignored
    }

    /// Rounding down is the one mode in which `1.0 - 1.0` is `-0.0`.
    pub fn may_round_down(&self) -> bool {
        self.rounding.is_none_or(|mode| mode == Round::TowardNegative)
    }

    /// Whether a result that raised `status` may be computed before the program runs.
    pub fn allows(&self, status: Status) -> bool {
        status == Status::OK || self.rounding.is_some() && self.exceptions != Exceptions::Strict
    }
}

/// Whether `data` is a constrained float operation whose exceptions may be lost.
pub fn may_lose_exceptions(func: &Function, data: &InstData) -> bool {
    Constrained::of(func, data).is_some_and(|call| call.exceptions != Exceptions::Strict)
}
