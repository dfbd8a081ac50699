//! The text that is open, where it came from, and the ways to open another.

use js_sys::{JsString, Uint8Array};
use phiscope_link::{Language, Link, LinkError, OverlayName, Script, StepName, Trial};
use phiscope_session::guess_language;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use crate::drafts::{self, Label};
use crate::engine::Input;
use crate::examples::Example;
use crate::host;

pub const DEFAULT_PIPELINE: &str = "mem2reg,instsimplify,simplifycfg";

/// Compressing more characters than this would hold up the page, and rarely fit in a link.
const MAX_SHARED_TEXT: u32 = 4_000_000;

/// Enough of a file's start to tell bitcode or an object file from text.
const MAGIC_BYTES: i32 = 16;

/// Enough of a text to tell its language, in UTF-16 units.
const TELLING: u32 = 4096;

/// Only [`Origin::OwnDraft`] is ever written to. Editing anything else starts a new draft, so
/// no link, example or other tab can destroy a text.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    Example(String),
    /// The fragment of the page's address.
    Link,
    /// A draft from another visit or another tab.
    Draft(String),
    /// A draft that this tab started.
    OwnDraft(String),
}

#[derive(Clone, PartialEq)]
pub struct Document {
    pub origin: Origin,
    pub input: Input,
    /// `None` is the whole function before any pass: the end of any lowering.
    pub step: Option<StepName>,
    pub overlay: Option<OverlayName>,
    pub trial: Trial,
}

impl Document {
    fn new(origin: Origin, text: JsString, language: Language) -> Document {
        let mut input = Input {
            text,
            language: Language::Llvm,
            lowered: None,
            pipeline: DEFAULT_PIPELINE.to_owned(),
            function: None,
            by_hand: Script::default(),
            phi_sources: false,
        };
        input.set_language(language);
        Document { origin, input, step: None, overlay: None, trial: Trial::default() }
    }

    pub fn example(example: &Example) -> Document {
        let mut document = Document::new(
            Origin::Example(example.id.into()),
            example.source().into(),
            example.language(),
        );
        if let Some(pipeline) = example.pipeline() {
            document.input.pipeline = pipeline.into();
        }
        document
    }

    pub fn new_draft(text: JsString, language: Language) -> Document {
        Document::new(Origin::OwnDraft(drafts::new_id()), text, language)
    }

    pub fn link(fragment: &str) -> Result<Document, LinkError> {
        let Link {
            source,
            language,
            pipeline,
            function,
            step,
            by_hand,
            overlay,
            phi_sources,
            trial,
        } = Link::from_fragment(fragment)?;
        let input = Input {
            text: source.into(),
            language,
            lowered: None,
            pipeline,
            function,
            by_hand,
            phi_sources,
        };
        Ok(Document {
            origin: Origin::Link,
            input,
            step: step.or(Some(StepName::START)),
            overlay,
            trial,
        })
    }

    pub async fn draft(
        Label { id, language, pipeline, function, by_hand, .. }: Label,
    ) -> Option<Document> {
        let input = Input {
            text: drafts::text(&id).await?,
            language,
            lowered: None,
            pipeline,
            function,
            by_hand,
            phi_sources: false,
        };
        Some(Document {
            origin: Origin::Draft(id),
            input,
            step: None,
            overlay: None,
            trial: Trial::default(),
        })
    }

    /// What a visit starts with: the newest draft, or else the first example.
    pub async fn welcome() -> Document {
        for label in drafts::list().await {
            if let Some(draft) = Document::draft(label).await.filter(|draft| !draft.is_blank()) {
                return draft;
            }
        }
        Document::example(Example::first(Language::C))
    }

    pub async fn file(file: File) -> Result<Document, String> {
        let name = file.name();
        if file.size() > phiscope_llvm::MAX_INPUT as f64 {
            let limit = phiscope_llvm::MAX_INPUT >> 20;
            return Err(format!("{name} is larger than the limit of {limit} MiB."));
        }
        let unreadable = |_| format!("{name} could not be read.");
        let start = file.slice_with_i32_and_i32(0, MAGIC_BYTES).map_err(unreadable)?;
        let start = JsFuture::from(start.array_buffer()).await.map_err(unreadable)?;
        phiscope_llvm::refuse_unreadable(&Uint8Array::new(&start).to_vec())
            .map_err(|error| format!("{name}: {}.", error.message))?;
        let text: JsString = host::read_text(&file).await.map_err(unreadable)?.unchecked_into();
        let is_named_c = name.to_lowercase().ends_with(".c");
        let language =
            if is_named_c { Language::C } else { language_of(&text).unwrap_or_default() };
        Ok(Document::new_draft(text, language))
    }

    pub fn is_blank(&self) -> bool {
        self.input.text.length() == 0
    }

    /// A link to this very moment, on the page at `base`.
    pub fn to_url(&self, base: &str) -> Result<String, String> {
        let Input { text, language, pipeline, function, by_hand, phi_sources, .. } =
            self.input.clone();
        if text.length() > MAX_SHARED_TEXT {
            return Err("This text is too large for a link. Send the file instead, or paste just \
                        the function that you want to show, and share that."
                .to_owned());
        }
        let link = Link {
            source: text.into(),
            language,
            pipeline,
            function,
            step: self.step.clone().filter(|step| *step != StepName::START),
            by_hand,
            overlay: self.overlay.clone(),
            trial: self.trial.clone(),
            phi_sources,
        };
        link.to_url(base).map_err(|error| error.to_string())
    }
}

pub fn language_of(text: &JsString) -> Option<Language> {
    guess_language(&String::from(text.slice(0, TELLING)))
}
