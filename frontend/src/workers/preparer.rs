//! Does what must be done before an input can be traced, for the document and for lessons: lowers
//! its source to LLVM IR, and has its law checked. A worker starts, and so is downloaded, at the
//! first text that needs it. The examples in C need none.

use std::rc::Rc;

use phiscope_judge::Request;
use phiscope_link::{Language, Program};
use phiscope_session::{decode, encode};
use yew::Callback;

use super::Reply;
use super::client::{Client, Module, Subject};
use super::thread::{Lowered, Source};
use crate::host;
use crate::state::Input;

#[derive(Clone, Copy, PartialEq)]
pub enum Preparation {
    Lowering(Language),
    CheckingLaw,
}

#[derive(Clone, PartialEq)]
pub struct Preparer {
    c: Client,
    small_languages: Client,
    checker: Client,
}

impl Input {
    pub(super) fn next_preparation(&self) -> Option<Preparation> {
        match self.program.language {
            language if language != Language::Llvm && self.lowered.is_none() => {
                Some(Preparation::Lowering(language))
            }
            _ => (self.recipe.law.is_some() && self.law_verdict.is_none())
                .then_some(Preparation::CheckingLaw),
        }
    }
}

impl Preparer {
    pub fn new(on_pace: Callback<()>) -> Preparer {
        let client = |name| Client::watched(Module::named(name), on_pace.clone());
        Preparer { c: client("c"), small_languages: client("readers"), checker: client("checker") }
    }

    pub(super) fn client(&self, preparation: Preparation) -> &Client {
        match preparation {
            Preparation::Lowering(Language::C) => &self.c,
            Preparation::Lowering(_) => &self.small_languages,
            Preparation::CheckingLaw => &self.checker,
        }
    }

    /// See [`Client::interrupt`].
    pub(super) fn interrupt(&self) {
        [&self.c, &self.small_languages, &self.checker].into_iter().for_each(Client::interrupt);
    }

    pub async fn prepare(&self, mut input: Input, preparation: Preparation) -> Reply<Input> {
        let client = self.client(preparation);
        match preparation {
            Preparation::Lowering(_) => input.lowered = Some(lower(client, &input).await?),
            Preparation::CheckingLaw => {
                let source = Source { text: "".into(), lowered: None };
                let request = encode(&Request::Law(input.recipe.law.clone().unwrap_or_default()));
                let verdict = decode(&client.reply(Subject { source, request }, None).await?);
                input.law_verdict = Some(Rc::new(verdict.expect("it is of the same release")));
            }
        }
        Ok(input)
    }
}

/// The C worker keeps its last result, so asking again about one text does not lower it again.
async fn lower(client: &Client, input: &Input) -> Reply<Lowered> {
    let Program { text, language } = &input.program;
    let text = text.to_js();
    if *language == Language::C
        && let Some(lowered) = host::lowered_example(&text)
    {
        return Ok(lowered.into());
    }
    let source = Source { text, lowered: None };
    let request = encode(&(language, &input.recipe.function));
    Ok(client.reply(source.into(), Some(request)).await?.into())
}
