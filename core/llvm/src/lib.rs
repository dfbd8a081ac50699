//! LLVM's text format, in and out.
//!
//! [`read`] goes through a module once. It looks into types, globals, attributes and metadata,
//! and only finds where each function's body ends. [`Module::function`] reads one body when it
//! is wanted. Printing writes the bodies from the IR and everything around them from the text,
//! so what we do not model is not lost.
//!
//! ```
//! let module = phiscope_llvm::read("define i32 @one() { ret i32 1 }")?;
//! let func = module.function(0)?;
//! assert_eq!(phiscope_llvm::print_function(&func), "define i32 @one() {\n  ret i32 1\n}\n");
//! # Ok::<(), phiscope_llvm::ReadError>(())
//! ```

mod attribute_words;
mod demangled;
mod error;
mod excerpt;
mod explain;
mod export;
mod float;
pub mod foreign;
mod input;
pub mod lexer;
mod linking;
mod module;
mod names;
mod notes;
mod print;
mod prose;
mod read;

pub use error::{ReadError, nearest};
pub use excerpt::as_external;
pub use explain::explain;
pub use input::{decode, refuse_unreadable};
pub use module::{FunctionSummary, Module, read, read_beside};
pub use names::{bare_name, spell, spell_name, unescape};
pub use notes::Note;
pub use print::{
    Class, Printer, Sink, Token, inst_tokens, print_block, print_function, print_inst, print_type,
    print_value,
};
pub use prose::defines_function;
pub use read::OPCODES;

/// The longest text that is read, in bytes.
pub const MAX_INPUT: usize = 128 << 20;

/// The most functions that a module may define.
pub const MAX_FUNCTIONS: usize = 250_000;

/// The most globals, functions, types and metadata nodes in a module.
pub const MAX_ITEMS: usize = 2_000_000;

/// The most instructions and debug records in one function.
pub const MAX_INSTRUCTIONS: usize = 1_000_000;

/// How deep types, constants and metadata may nest. Reading and printing them recurses.
pub const MAX_NESTING: u32 = 128;

/// An integer constant of more bits than this is wide: it takes far more memory than text.
pub const WIDE_BITS: u32 = 128;

/// The most bits in all the wide constants of a module.
pub const MAX_WIDE_BITS: usize = 1 << 28;
