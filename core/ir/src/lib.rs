//! Functions in SSA form, and the one API that changes them.
//!
//! Three promises hold throughout:
//!
//! - **Ids are never reused.** Removing a [`Block`] or an [`Inst`] only unlinks it, so an id
//!   in an old explanation or animation still has its name and contents.
//! - **All change goes through an [`Editor`],** which keeps phis, use lists and predecessor
//!   lists right, and returns a [`Record`] that undoes the change exactly.
//! - **What functions share lives in a [`Context`]:** types, constants, attributes, metadata
//!   and globals. It only grows, so reading code may add to it through a shared reference.

mod attributes;
mod builder;
mod canonical;
mod change;
mod constant;
mod context;
mod data_layout;
mod dominators;
mod edit;
mod function;
mod global;
mod ids;
mod instruction;
mod int;
mod interner;
mod lowering;
mod metadata;
mod op;
mod order;
mod origin;
mod record;
mod scan;
mod signs;
mod source_names;
mod types;
mod verify;

pub use attributes::{
    Attribute, AttributeValue, Captures, MemoryEffects, MemoryLocation, ModRef, PointerParts,
};
pub use builder::Builder;
pub use constant::{ConstData, ConstKind, MAX_CONSTANT_BITS};
pub use context::{Additions, Context, Watermark};
pub use data_layout::{DataLayout, Target};
pub use dominators::DominatorTree;
pub use edit::{CloneMap, Editor, Phis, Position};
pub use function::{Function, Param};
pub use global::{Definitions, Global, GlobalKind, Linkage, Linking, Signature};
pub use ids::*;
pub use instruction::{Flags, InstData, Name};
pub use int::Int;
pub use lowering::{
    Birth, Construct, Edges, Evaluation, Growth, LabelKind, Leader, LoopKind, Lowered, Lowering,
    LoweringStep, Purpose,
};
pub use metadata::{Attachment, DebugKind, DebugRecord, Metadata};
pub use op::*;
pub use origin::{Origin, Span};
pub use record::{Provenance, Record};
pub use signs::{Sign, Signs};
pub use source_names::{SourceNames, Variable, Version};
pub use types::{CompoundType, FloatKind, StructBody, Type};
pub use verify::{VerifyError, Violation, verify, verify_expression, verify_lists};

pub use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
