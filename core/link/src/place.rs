//! Where the user is in a trace, and what they are looking at there.

use serde::{Deserialize, Serialize};

use crate::stored::StoredPlace;
use crate::{Language, StepName, Trial};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredPlace", into = "StoredPlace")]
pub struct Place {
    /// `None` is the whole function before any pass, so after any steps that lower it.
    pub step: Option<StepName>,
    pub tab: Tab,
    /// The id of the analysis that the Explore tab lays over the graph.
    pub analysis: Option<String>,
    /// The selected block, without `%` or quotes.
    pub block: Option<String>,
    /// The selected phi, as the IR spells it.
    pub phi: Option<String>,
    /// The number of any other row that is selected in the block, from 1.
    pub row: Option<usize>,
    /// The dataflow fact or the statement that was clicked, such as `in B2: x`.
    pub why: Option<String>,
    /// It covers the tab while it is open.
    pub walkthrough: Option<WalkthroughPlace>,
    pub trial: Trial,
    pub settings: Settings,
}

impl Place {
    pub fn deselect(&mut self) {
        (self.block, self.phi, self.row) = (None, None, None);
    }

    /// Whether it has more on show than the step.
    pub fn names_a_tool(&self) -> bool {
        self.tab != Tab::Steps || self.walkthrough.is_some()
    }
}

/// How a trace is drawn.
///
/// A field that is added here is kept by links, saved files, the browser's history and drafts, and
/// is sent to the worker, with no other edit. What was stored before it gets its default. An older
/// copy of the page ignores it, which loses no work, so it needs no new format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// Whether each input of a phi is drawn as a copy in the block that it comes from.
    pub phi_sources: bool,
    /// `None` is the usual one for the program's language.
    pub notation: Option<Notation>,
}

impl Settings {
    /// Those of a program that is typed, pasted or opened in the page. Its C is shown in Simple.
    /// Links and lessons that name no notation were written for LLVM's, and keep that.
    pub fn for_new_program(language: Language) -> Settings {
        Settings::default().in_notation((language == Language::C).then_some(Notation::Simple))
    }

    pub fn in_notation(self, notation: Option<Notation>) -> Settings {
        Settings { notation, ..self }
    }

    /// With the usual notation for the program, if none was chosen.
    pub fn settled(self, language: Language, is_bare_graph: bool) -> Settings {
        let usual = match language {
            Language::C | Language::Llvm | Language::Log => Notation::Llvm,
            _ if is_bare_graph => Notation::Names,
            _ => Notation::Simple,
        };
        self.in_notation(self.notation.or(Some(usual)))
    }
}

/// How a function's blocks are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Notation {
    /// Statements, as a textbook writes them.
    Simple,
    #[default]
    Llvm,
    /// Only each block's name, and how many phis it has.
    Names,
}

impl Notation {
    pub const ALL: [Notation; 3] = [Notation::Simple, Notation::Llvm, Notation::Names];

    pub fn word(self) -> &'static str {
        match self {
            Notation::Simple => "simple",
            Notation::Llvm => "llvm",
            Notation::Names => "names",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Steps,
    Explore,
    Run,
    WhyNot,
    ByHand,
    Check,
    Law,
    Rules,
}

/// A frame of a walkthrough of the step on show, or of an analysis of the state after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WalkthroughPlace {
    pub id: String,
    /// Which way of running the algorithm is shown. An empty one is the default.
    pub variant: String,
    /// From 0.
    pub frame: usize,
}

impl WalkthroughPlace {
    /// The walkthrough that is meant where a link or a lesson names none.
    pub const DEFAULT_ID: &str = "mem2reg";
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SsaForm {
    Minimal,
    SemiPruned,
    #[default]
    Pruned,
}

impl SsaForm {
    pub fn word(self) -> &'static str {
        match self {
            SsaForm::Minimal => "minimal",
            SsaForm::SemiPruned => "semi-pruned",
            SsaForm::Pruned => "pruned",
        }
    }
}

/// Links and lessons have one word, the overlay, for a tab, an analysis or a walkthrough.
impl Place {
    pub const ANALYSES: [&str; 12] = [
        "dominators",
        "post-dominators",
        "control-dependence",
        "loops",
        "critical-edges",
        "liveness",
        "reaching-definitions",
        "available-expressions",
        "very-busy-expressions",
        "constants",
        "signs",
        "intervals",
    ];
    pub const WALKTHROUGH: &str = "walkthrough";
    const TABS: [(&str, Tab); 4] = [
        ("why-not", Tab::WhyNot),
        ("by-hand", Tab::ByHand),
        ("law", Tab::Law),
        ("rules", Tab::Rules),
    ];

    pub fn overlays() -> impl Iterator<Item = &'static str> {
        Self::ANALYSES
            .into_iter()
            .chain(Self::TABS.map(|(word, _)| word))
            .chain([Self::WALKTHROUGH])
    }

    /// The place with the tab and the analysis that `word` names. An unknown word names none.
    pub fn at_overlay(word: &str) -> Place {
        if Self::ANALYSES.contains(&word) {
            return Place { tab: Tab::Explore, analysis: Some(word.into()), ..Place::default() };
        }
        let tab = Self::TABS.into_iter().find(|(known, _)| *known == word).map(|(_, tab)| tab);
        Place { tab: tab.unwrap_or_default(), ..Place::default() }
    }

    pub fn overlay(&self) -> Option<&str> {
        let of_tab = Self::TABS.into_iter().find(|(_, tab)| *tab == self.tab).map(|(word, _)| word);
        let of_walkthrough = self.walkthrough.as_ref().map(|_| Self::WALKTHROUGH);
        of_tab.or(self.analysis.as_deref()).or(of_walkthrough)
    }
}
