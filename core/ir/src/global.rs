//! What a function can know about the module's other functions and variables.

use serde::{Deserialize, Serialize};

use crate::{Attrs, Const, Function, Name, Symbol, Type};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Global {
    pub name: Name,
    pub kind: GlobalKind,
    pub linkage: Linkage,
    /// `internal` or `private`: no other module can name it.
    pub is_internal: bool,
    /// `unnamed_addr`: it may share its address with another global.
    pub unnamed_addr: bool,
    pub dll_import: bool,
    /// `dso_local`, or a linkage or visibility that implies it: its address needs no lookup.
    pub dso_local: bool,
    /// The text has no line for it: its declaration was left behind, or a rewrite needed it.
    /// The printer declares it if it is used.
    pub implied: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GlobalKind {
    Function(Signature),
    Variable {
        ty: Type,
        constant: bool,
        /// Absent for a declaration, and for an `externally_initialized` variable.
        initializer: Option<Const>,
        align: Option<u64>,
        thread_local: bool,
    },
    /// An alias or an ifunc, with its definition as it is written.
    Alias(Symbol),
}

/// LLVM's linkages, grouped by what they let a rewrite assume.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Linkage {
    /// It exists, and any definition here is the one that counts.
    Exact,
    /// `weak`, `linkonce` or `common`: the linker may choose a different definition.
    Replaceable,
    /// `extern_weak`: its address may be null.
    MayBeAbsent,
}

/// The type and attributes of a function, or those written on one call.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    /// A [`CompoundType::Function`](crate::CompoundType::Function).
    pub ty: Type,
    /// As written, such as `fastcc`. Absent for the C convention.
    pub convention: Option<Symbol>,
    pub attrs: Attrs,
    pub result_attrs: Attrs,
    /// One for each parameter, or for each argument of a call.
    pub param_attrs: Box<[Attrs]>,
}

impl Global {
    pub fn signature(&self) -> Option<&Signature> {
        match &self.kind {
            GlobalKind::Function(signature) => Some(signature),
            _ => None,
        }
    }
}

/// The functions that a module defines, as its text has them.
pub trait Definitions {
    fn names(&self) -> Vec<Name>;

    /// `None` if `name` is not defined, or if its body cannot be read.
    fn body(&self, name: Name) -> Option<Function>;

    fn linking(&self) -> Linking {
        Linking::default()
    }
}

/// What a module says outside its functions' bodies about which of them are needed.
#[derive(Default)]
pub struct Linking {
    /// Its variables and aliases, in the order of the text.
    pub variables: Vec<Name>,
    /// The functions that may be deleted once no other function uses them.
    pub discardable: Vec<Name>,
}
