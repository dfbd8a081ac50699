//! Sharing the document, and the ways out when its link is too long.

use phiscope_lab::Excerpt;
use phiscope_link::{FILE_EXTENSION, Language};
use phiscope_session::wording::file_stem;
use yew::prelude::*;

use super::{App, Msg};
use crate::components::{LinkField, Share};
use crate::document::Document;
use crate::history::{self, Address};
use crate::host;
use crate::panels::Bench;
use crate::waiting::{ask, use_outcome};

impl App {
    pub(super) fn share(&mut self) {
        let Some(document) = &self.document else { return };
        let url = document.to_url(&history::page_url());
        if let Ok(url) = &url {
            history::show_link(document, url);
            self.address = Address::Link;
        }
        self.shared = Some(url);
    }

    pub(super) fn share_menu(&self) -> Html {
        let bench = self.player.as_ref().filter(|_| self.is_current).map(|it| self.bench(it));
        let shorter =
            self.document.clone().map(|document| html! { <Shorter {document} {bench} /> });
        html! {
            <Share
                link={self.shared.clone()}
                function={self.document.as_ref().and_then(|it| it.input.function.clone())}
                has_lesson={self.course().is_some()}
                shorter={shorter.unwrap_or_default()}
                on_open={self.link.callback(|()| Msg::Share)}
            />
        }
    }
}

#[derive(Properties, PartialEq)]
struct ShorterProps {
    document: Document,
    bench: Option<Bench>,
}

#[component]
fn Shorter(ShorterProps { document, bench }: &ShorterProps) -> Html {
    let wants_excerpt = use_state_eq(|| false);
    let asked = bench.clone().filter(|_| *wants_excerpt).map(|it| (it.lab, it.input));
    let excerpt =
        use_outcome(asked, |(lab, input)| async move { ask(&lab, input, 0, Excerpt).await? });
    let name = document.input.function.clone().unwrap_or_default();
    let save = {
        let (document, file) = (document.clone(), file_stem(&name) + FILE_EXTENSION);
        move |_| host::download(&file, "application/json", &document.to_link().to_file())
    };
    let link = excerpt.as_deref().zip(bench.as_ref()).map(|(excerpt, bench)| {
        let text = excerpt.as_ref().map_err(|why| format!("@{name} cannot stand alone: {why}."))?;
        alone(document, bench, text).to_url(&history::page_url())
    });
    html! {
        <>
            <div class="actions first">
                if bench.is_some() {
                    <button class="action" onclick={{ let wants = wants_excerpt.setter(); move |_| wants.set(true) }}>
                        { "Share just this function" }
                    </button>
                }
                <button class="action" onclick={save}>{ "Save as a file" }</button>
            </div>
            if let Some(link) = link {
                <LinkField {link} label="Link to just this function" />
                <small>{ format!("It holds @{name} as LLVM IR. The functions that it calls have no bodies there.") }</small>
            } else if *wants_excerpt {
                <p class="hint" aria-busy="true">{ "Working…" }</p>
            }
        </>
    }
}

/// `document` with `excerpt` for its text, at the same step.
fn alone(document: &Document, bench: &Bench, excerpt: &str) -> Document {
    let mut alone = Document { course: None, ..document.clone() };
    alone.input.text = excerpt.into();
    alone.input.set_language(Language::Llvm);
    alone.step.take_if(|_| bench.step <= bench.outline.lowering_steps());
    alone
}
