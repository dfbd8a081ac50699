//! Types. The common ones need no table; the rest are interned in the context.

use serde::{Deserialize, Serialize};

use crate::{Compound, Context, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    Void,
    Label,
    Token,
    Metadata,
    /// An integer of this many bits.
    Int(u32),
    Float(FloatKind),
    /// A pointer into this address space. An old `i32*` is read as `ptr`, as LLVM does.
    Ptr(u32),
    Compound(Compound),
}

impl Type {
    pub const BOOL: Type = Type::Int(1);
    pub const PTR: Type = Type::Ptr(0);

    pub fn int_bits(self) -> Option<u32> {
        match self {
            Type::Int(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn is_int(self) -> bool {
        matches!(self, Type::Int(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::Float(_))
    }

    pub fn is_ptr(self) -> bool {
        matches!(self, Type::Ptr(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
}

impl FloatKind {
    /// The kind that the IR's text calls `word`.
    pub fn from_keyword(word: &str) -> Option<FloatKind> {
        Some(match word {
            "half" => FloatKind::Half,
            "bfloat" => FloatKind::BFloat,
            "float" => FloatKind::Float,
            "double" => FloatKind::Double,
            "x86_fp80" => FloatKind::X86Fp80,
            "fp128" => FloatKind::Fp128,
            "ppc_fp128" => FloatKind::PpcFp128,
            _ => return None,
        })
    }

    pub fn bits(self) -> u32 {
        match self {
            FloatKind::Half | FloatKind::BFloat => 16,
            FloatKind::Float => 32,
            FloatKind::Double => 64,
            FloatKind::X86Fp80 => 80,
            FloatKind::Fp128 | FloatKind::PpcFp128 => 128,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StructBody {
    pub fields: Box<[Type]>,
    pub packed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CompoundType {
    Array {
        len: u64,
        element: Type,
    },
    Vector {
        len: u32,
        element: Type,
        scalable: bool,
    },
    Struct(StructBody),
    /// `%name`. Its body, unless it is opaque, is in [`Context::named_structs`].
    Named(crate::Name),
    Function {
        result: Type,
        params: Box<[Type]>,
        variadic: bool,
    },
    /// A type that we do not look into, such as `target("…")`, as it was written.
    Other(Symbol),
}

impl Context {
    pub fn compound(&self, ty: Type) -> Option<&CompoundType> {
        match ty {
            Type::Compound(id) => Some(&self[id]),
            _ => None,
        }
    }

    /// The fields of a literal struct, or of a named one that is not opaque.
    pub fn struct_body(&self, ty: Type) -> Option<&StructBody> {
        match self.compound(ty)? {
            CompoundType::Struct(body) => Some(body),
            CompoundType::Named(name) => self.named_structs.get(name),
            _ => None,
        }
    }

    /// The type of field or element `index` of a struct, array or vector.
    pub fn member_type(&self, ty: Type, index: u64) -> Option<Type> {
        match self.compound(ty)? {
            CompoundType::Array { element, .. } | CompoundType::Vector { element, .. } => {
                Some(*element)
            }
            _ => self.struct_body(ty)?.fields.get(usize::try_from(index).ok()?).copied(),
        }
    }

    pub fn is_vector(&self, ty: Type) -> bool {
        matches!(self.compound(ty), Some(CompoundType::Vector { .. }))
    }

    /// A vector's element type; any other type itself.
    pub fn scalar_type(&self, ty: Type) -> Type {
        match self.compound(ty) {
            Some(CompoundType::Vector { element, .. }) => *element,
            _ => ty,
        }
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    pub fn shaped_like(&self, shape: Type, scalar: Type) -> Type {
        match self.compound(shape) {
            Some(&CompoundType::Vector { len, scalable, .. }) => {
                self.intern_type(CompoundType::Vector { len, element: scalar, scalable })
            }
            _ => scalar,
        }
    }
}
