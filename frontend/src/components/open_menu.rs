//! The menu of examples and of the visitor's drafts.

use js_sys::Date;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;
use yew::prelude::*;

use super::menu::Menu;
use super::{Icon, IconButton};
use crate::drafts::{self, Label};
use crate::examples::{C_EXAMPLES, EXAMPLES, Example, GROUPS};

/// Something to open.
#[derive(Clone, PartialEq)]
pub enum Choice {
    Example(&'static Example),
    /// The id of a built-in lesson.
    Lesson(&'static str),
    Draft(Label),
    File(File),
    Blank,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub on_choose: Callback<Choice>,
    /// `None` while there is no trace for the gallery to open over.
    pub on_gallery: Option<Callback<MouseEvent>>,
}

#[component]
pub fn OpenMenu(Props { on_choose, on_gallery }: &Props) -> Html {
    let face = html! { <>{ "Examples" }{ Icon::Down }</> };
    let item = |example: &'static Example| {
        html! {
            <button class="item" onclick={on_choose.reform(move |_| Choice::Example(example))}>
                <strong>{ example.title() }</strong>
                <small>{ example.summary() }</small>
            </button>
        }
    };
    html! {
        <Menu class="examples" label="Examples" {face}>
            <h2>{ "In C" }</h2>
            { for C_EXAMPLES.iter().map(item) }
            <h2>{ "In LLVM IR" }</h2>
            { for EXAMPLES.iter().map(item) }
            if let Some(onclick) = on_gallery {
                <button class="item" {onclick}>
                    <strong>{ "Rule gallery…" }</strong>
                    <small>{ "Every rewrite, before and after, with what can stop it." }</small>
                </button>
            }
            for (heading, examples) in GROUPS {
                <h2>{ *heading }</h2>
                { for examples.iter().map(item) }
            }
            <Drafts {on_choose} />
        </Menu>
    }
}

#[derive(Properties, PartialEq)]
pub struct DraftsProps {
    pub on_choose: Callback<Choice>,
    #[prop_or_default]
    pub of_lessons: bool,
}

#[component]
pub fn Drafts(DraftsProps { on_choose, of_lessons }: &DraftsProps) -> Html {
    let labels = use_state(Vec::new);
    use_effect_with((), {
        let labels = labels.setter();
        |()| spawn_local(async move { labels.set(drafts::list().await) })
    });

    let row = |label: &Label| {
        let function = label.function.as_ref().map(|name| format!("@{name}"));
        let name = label.lesson.clone().or(function).unwrap_or("Untitled".to_owned());
        let saved = Date::new(&label.saved.into()).to_locale_string("default", &JsValue::UNDEFINED);
        let choice = Choice::Draft(label.clone());
        let question = format!("Delete the draft {name}? This cannot be undone.");
        let (id, labels) = (label.id.clone(), labels.setter());
        let delete = move |_| {
            if gloo::utils::window().confirm_with_message(&question) == Ok(true) {
                let (id, labels) = (id.clone(), labels.clone());
                spawn_local(async move {
                    drafts::delete(&id).await;
                    labels.set(drafts::list().await);
                });
            }
        };
        html! {
            <div class="draft" key={&*label.id}>
                <button class="item" onclick={on_choose.reform(move |_| choice.clone())}>
                    <code>{ &name }</code>
                    <small>{ String::from(saved) }</small>
                </button>
                <IconButton icon={Icon::Close} label={format!("Delete the draft {name}")} onclick={delete} />
            </div>
        }
    };
    let listed: Vec<_> = labels.iter().filter(|it| it.lesson.is_some() == *of_lessons).collect();
    html! {
        if !listed.is_empty() {
            <h2>{ "Your drafts, kept in this browser" }</h2>
            { for listed.into_iter().map(row) }
        }
    }
}
