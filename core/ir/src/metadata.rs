//! Metadata and debug records. Only the nodes that rewrites read or make are looked into.

use serde::{Deserialize, Serialize};

use crate::{Const, Context, Md, Symbol};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Metadata {
    /// `!12`. See [`Context::resolve`].
    Numbered(u32),
    /// `!"text"`.
    Text(Symbol),
    /// `i32 7`.
    Const(Const),
    Null,
    /// `!{…}`. A node that a rewrite makes is printed in place, so it needs no number.
    Tuple(Box<[Md]>),
    /// `!DILocation(…)`.
    Location {
        line: u32,
        column: u32,
        scope: Md,
        inlined_at: Option<Md>,
    },
    /// Any other node, such as `!DIExpression()`, as written.
    Other(Symbol),
}

/// `!kind !node` after an instruction. `kind` has no `!`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Attachment {
    pub kind: Symbol,
    pub node: Md,
}

/// `#dbg_value(…)` and its kin. Old calls of `llvm.dbg.*` are read as these too.
///
/// The operands are the values that it locates, then the address if it is an assignment.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DebugRecord {
    pub kind: DebugKind,
    /// The source variable, or the label.
    pub variable: Md,
    /// Absent for a label.
    pub expression: Option<Md>,
    pub location: Md,
    /// Whether the values are written in a `!DIArgList(…)`.
    pub arg_list: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DebugKind {
    Declare,
    DeclareValue,
    Value,
    Assign { id: Md, address_expression: Md },
    Label,
}

impl Context {
    /// What `node` stands for. A number with no known definition stays a number.
    pub fn resolve(&self, node: Md) -> &Metadata {
        match &self[node] {
            numbered @ Metadata::Numbered(number) => {
                self.numbered_metadata.get(number).map_or(numbered, |&defined| &self[defined])
            }
            other => other,
        }
    }

    /// The members of `node`, if it is a tuple.
    pub fn tuple(&self, node: Md) -> Option<&[Md]> {
        match self.resolve(node) {
            Metadata::Tuple(members) => Some(members),
            _ => None,
        }
    }
}
