//! A program's text, and the recipe that makes a trace of it.

use serde::{Deserialize, Serialize};

use crate::{Script, Slice, has_files};

/// The page has a `Text` of its own, which it can pass along without copying.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program<Text = String> {
    /// It may hold [several files](crate::split_files).
    pub text: Text,
    pub language: Language,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    C,
    #[default]
    Llvm,
    /// Three-address code, or a bare graph.
    Tac,
    /// In its text or its JSON form.
    Bril,
    /// What LLVM prints with `-print-changed` and its kin.
    Log,
}

impl Language {
    /// In the order in which the page offers them.
    pub const ALL: &[Language] =
        &[Language::C, Language::Llvm, Language::Tac, Language::Bril, Language::Log];

    /// What links, lessons and the editor call it.
    pub fn id(self) -> &'static str {
        match self {
            Language::C => "c",
            Language::Llvm => "llvm",
            Language::Tac => "tac",
            Language::Bril => "bril",
            Language::Log => "log",
        }
    }

    pub fn with_id(id: &str) -> Option<Language> {
        Language::ALL.iter().copied().find(|language| language.id() == id)
    }

    /// What a sentence calls it.
    pub fn name(self) -> &'static str {
        match self {
            Language::C => "C",
            Language::Llvm => "LLVM IR",
            Language::Tac => "three-address code",
            Language::Bril => "Bril",
            Language::Log => "log",
        }
    }

    /// What a button calls it.
    pub fn short_name(self) -> &'static str {
        match self {
            Language::Tac => "TAC",
            Language::Log => "Log",
            _ => self.name(),
        }
    }

    /// Whether a reader turns it into LLVM IR first.
    pub fn is_lowered(self) -> bool {
        !matches!(self, Language::Llvm | Language::Log)
    }

    /// Whether `text` brings the steps of somebody else's passes: a log, or several files.
    pub fn imports(self, text: &impl Slice) -> bool {
        self == Language::Log || has_files(text)
    }
}

/// Which steps are made, and on which function. A program and a recipe decide a trace.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    /// In the syntax of `opt -passes`.
    pub pipeline: String,
    /// Without its `@`. `None` is the program's first function.
    pub function: Option<String>,
    #[serde(default)]
    pub by_hand: Script,
    /// The user's own law, which the pass `own-law` applies: LLVM IR with `@src` and `@tgt`.
    #[serde(default)]
    pub law: Option<String>,
}

impl Recipe {
    /// Runs `pipeline` on the first function.
    pub fn new(pipeline: impl Into<String>) -> Recipe {
        Recipe { pipeline: pipeline.into(), ..Recipe::default() }
    }

    pub fn on(self, function: impl Into<String>) -> Recipe {
        Recipe { function: Some(function.into()), ..self }
    }
}
