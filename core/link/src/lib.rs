//! The page's state as plain data, and the permalinks and files that keep it.
//!
//! A [`Program`] and a [`Recipe`] decide a trace, and a [`Place`] says what is on show in it.
//! Links, lessons, drafts and the workers' requests are all made of these three.
//!
//! A URL's fragment is one of `v1.` to `v6.` followed by a [`Link`] as JSON, compressed with zlib
//! and written in URL-safe Base64. Browsers never send a fragment to a server.
//!
//! Links must open in every later release. A new way to draw a trace is a field of [`Settings`].
//! For any other field, give it a default in `stored.rs`, raise [`VERSION`] for the links that use
//! it, so that older pages ask to be updated instead of dropping it, and store a link in `tests/`.

mod file;
mod files;
mod lesson;
mod place;
mod program;
mod script;
mod step;
mod stored;
mod trial;

use std::fmt;

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

pub use file::FILE_EXTENSION;
pub use files::{NamedFile, Slice, has_files, is_remarks, join_files, split_files, write_files};
pub use lesson::{Answer, HandIn, LessonFile, LessonPlace};
pub use place::{Notation, Place, Settings, SsaForm, Tab, WalkthroughPlace};
pub use program::{Language, Program, Recipe};
pub use script::{HandStep, Script};
pub use step::{Landing, StepName};
use stored::StoredLink;
pub use trial::{SetAside, Trial};

/// The newest format. This release reads every format up to it.
pub const VERSION: u32 = 7;

/// The most that a link may hold once inflated, in bytes.
pub const MAX_CONTENT: usize = 16 << 20;

/// The longest fragment, which leaves room for the rest of a URL in the 2 MiB that Chromium opens.
pub const MAX_LENGTH: usize = 2_000_000;

/// Of a longer log or set of versions, a link or a saved file holds only the chosen function.
pub const MAX_WHOLE_IMPORT: usize = 200_000;

const COMPRESSION_LEVEL: u8 = 9;

/// Lenient about the last character, so that a cut-off link gets as far as the inflater.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// Everything that a permalink restores.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Link {
    pub program: Program,
    pub recipe: Recipe,
    pub place: Place,
    pub lesson: Option<LessonPlace>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    /// The fragment is something else, such as `#top`.
    NotALink,
    CutOff,
    Damaged,
    Newer {
        version: u32,
    },
    /// Past [`MAX_CONTENT`] or [`MAX_LENGTH`].
    TooLarge,
}

impl Link {
    /// The part of the URL after `#`.
    pub fn to_fragment(&self) -> Result<String, LinkError> {
        let stored = StoredLink::from(self);
        let json = serde_json::to_vec(&stored).expect("a link is plain data");
        if json.len() > MAX_CONTENT {
            return Err(LinkError::TooLarge);
        }
        let mut fragment = format!("v{}.", stored.version());
        BASE64.encode_string(compress_to_vec_zlib(&json, COMPRESSION_LEVEL), &mut fragment);
        // Chat tools leave final punctuation out of a link. The inflater ignores this zero byte.
        if fragment.ends_with(['-', '_']) {
            fragment.push_str("AA");
        }
        if fragment.len() > MAX_LENGTH { Err(LinkError::TooLarge) } else { Ok(fragment) }
    }

    /// The link to the page at `base`, whose own fragment, if it has one, is replaced.
    pub fn to_url(&self, base: &str) -> Result<String, LinkError> {
        let page = base.split_once('#').map_or(base, |(page, _)| page);
        Ok(format!("{page}#{}", self.to_fragment()?))
    }

    /// Reads a fragment, with or without its `#`.
    pub fn from_fragment(fragment: &str) -> Result<Link, LinkError> {
        let fragment = fragment.strip_prefix('#').unwrap_or(fragment);
        let (tag, payload) = fragment.split_once('.').unwrap_or((fragment, ""));
        match tag.strip_prefix('v').and_then(|digits| digits.parse().ok()) {
            None | Some(0) => return Err(LinkError::NotALink),
            Some(version) if version > VERSION => return Err(LinkError::Newer { version }),
            Some(_) => {}
        }

        // Prose leaves a bracket or a full stop after a link; the checksum vouches for the rest.
        let is_base64 = |c: &u8| c.is_ascii_alphanumeric() || b"-_".contains(c);
        let length = payload.bytes().take_while(is_base64).count();
        // One character more than a multiple of four holds no whole byte.
        let whole = &payload[..length - usize::from(length % 4 == 1)];
        let compressed = BASE64.decode(whole).map_err(|_| LinkError::Damaged)?;
        let json = decompress_to_vec_zlib_with_limit(&compressed, MAX_CONTENT).map_err(
            |error| match error.status {
                TINFLStatus::FailedCannotMakeProgress => LinkError::CutOff,
                TINFLStatus::HasMoreOutput => LinkError::TooLarge,
                _ => LinkError::Damaged,
            },
        )?;
        serde_json::from_slice::<StoredLink>(&json).map(Link::from).map_err(|_| LinkError::Damaged)
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            LinkError::NotALink => write!(f, "What follows the # is not a Phiscope link."),
            LinkError::CutOff => write!(
                f,
                "This link is cut off: its end is missing. Mail and chat tools often shorten long \
                 links, so copy all of it or ask for it again."
            ),
            LinkError::Damaged => write!(
                f,
                "This link is damaged: some of its characters were changed. Ask for it again."
            ),
            LinkError::Newer { version } => write!(
                f,
                "This link was made by a newer version of Phiscope (link format {version}; this \
                 one reads up to {VERSION}). Reload the page, or open the link on a newer copy."
            ),
            LinkError::TooLarge => write!(
                f,
                "This is too large for a link, which holds at most {} MiB of text in {} million \
                 characters. Share the file instead.",
                MAX_CONTENT >> 20,
                MAX_LENGTH / 1_000_000
            ),
        }
    }
}

impl std::error::Error for LinkError {}
