//! Typed ids. Each indexes a table in a [`Function`](crate::Function) or a
//! [`Context`](crate::Context).

use cranelift_entity::entity_impl;
use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident = $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

ids! {
    /// A basic block of one function.
    Block = "block";
    /// An instruction of one function. A later instruction always has a greater id.
    Inst = "inst";
    /// A parameter of one function, by position.
    Arg = "arg";
    /// A constant. Equal constants have equal ids.
    Const = "const";
    /// A piece of text, such as a name. Equal texts have equal ids.
    Symbol = "symbol";
    /// An array, vector, struct or function type.
    Compound = "type";
    /// A list of attributes.
    Attrs = "attrs";
    /// A metadata node.
    Md = "md";
    /// Everything about a call but its operands.
    CallId = "call";
    /// Everything about a debug record but its operands.
    DebugId = "debug";
    /// The constant indices of an `extractvalue` or `insertvalue`.
    Indices = "indices";
}

impl Attrs {
    /// The empty list, which every context interns first.
    pub const NONE: Attrs = Attrs(0);
}

/// Anything that can be an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Value {
    Inst(Inst),
    Arg(Arg),
    Const(Const),
}

impl Value {
    pub fn as_inst(self) -> Option<Inst> {
        match self {
            Value::Inst(inst) => Some(inst),
            _ => None,
        }
    }

    pub fn as_const(self) -> Option<Const> {
        match self {
            Value::Const(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn is_const(self) -> bool {
        matches!(self, Value::Const(_))
    }
}

impl From<Inst> for Value {
    fn from(inst: Inst) -> Value {
        Value::Inst(inst)
    }
}

impl From<Arg> for Value {
    fn from(arg: Arg) -> Value {
        Value::Arg(arg)
    }
}

impl From<Const> for Value {
    fn from(constant: Const) -> Value {
        Value::Const(constant)
    }
}

impl PartialEq<Inst> for Value {
    fn eq(&self, inst: &Inst) -> bool {
        *self == Value::Inst(*inst)
    }
}
