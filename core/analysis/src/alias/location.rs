//! The bytes that an access touches.

use phiscope_ir::{Function, Inst, Op, Value};

use super::Span;
use crate::CallSite;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub address: Value,
    pub size: Size,
    /// The access whose `!tbaa`, `!alias.scope` and `!noalias` describe these bytes.
    pub tags_of: Option<Inst>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Exactly(u64),
    /// Any number of bytes from the address on.
    Onwards,
    /// Any part of the object, before the address or after it.
    Anywhere,
}

impl Size {
    pub fn bytes(self) -> Option<u64> {
        let Size::Exactly(bytes) = self else { return None };
        Some(bytes)
    }
}

impl Location {
    /// For a load, a store, an atomic update or a `va_arg`.
    pub fn of(func: &Function, access: Inst) -> Option<Location> {
        let data = &func[access];
        let (address, ty) = match data.op {
            Op::Load(_) => (data.operands[0], Some(data.ty)),
            Op::Store(_) => (data.operands[1], Some(func.type_of(data.operands[0]))),
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } => {
                (data.operands[0], Some(func.type_of(data.operands[1])))
            }
            Op::VaArg => (data.operands[0], None),
            _ => return None,
        };
        let bytes = ty.and_then(|ty| func.context.store_size(ty));
        Some(Location {
            address,
            size: bytes.map_or(Size::Onwards, Size::Exactly),
            tags_of: Some(access),
        })
    }

    /// All of the object that `address` leads into.
    pub fn anywhere_in(address: Value) -> Location {
        Location { address, size: Size::Anywhere, tags_of: None }
    }

    /// What the call `inst` may touch through its operand `index`.
    pub fn of_argument(func: &Function, inst: Inst, index: usize) -> Location {
        let operands = &func[inst].operands;
        let size = match CallSite::of(func, inst).is_some_and(|call| is_bulk_write(&call)) {
            true => {
                let length = func.context.as_int(operands[2]).and_then(|length| length.to_u64());
                length.map_or(Size::Onwards, Size::Exactly)
            }
            false => Size::Anywhere,
        };
        Location { address: operands[index], size, tags_of: Some(inst) }
    }

    /// What `inst` writes, if it is a `memset`, a `memcpy` or a `memmove`.
    pub fn of_bulk_write(func: &Function, inst: Inst) -> Option<Location> {
        is_bulk_write(&CallSite::of(func, inst)?).then(|| Location::of_argument(func, inst, 0))
    }

    /// The same access at another address.
    pub fn at(self, address: Value) -> Location {
        Location { address, ..self }
    }

    pub(super) fn span(self) -> Span {
        Span { address: self.address, size: self.size }
    }
}

/// `memset`, `memcpy` or `memmove`: the target, then the byte or the source, then the length.
pub(super) fn is_bulk_write(call: &CallSite) -> bool {
    let Some(name) = call.intrinsic() else { return false };
    ["memcpy", "memmove", "memset"].iter().any(|family| call.is_intrinsic(family))
        && !name.contains(".element.")
        && call.args().len() >= 4
}
