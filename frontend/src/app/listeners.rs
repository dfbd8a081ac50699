//! What the page listens for on the whole window.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Element, Event, HtmlElement, MouseEvent};
use yew::html::Scope;

use super::{App, Msg};
use crate::components::Choice;
use crate::keys;

pub fn install(link: &Scope<App>) -> Vec<EventListener> {
    let listen = |kind: &'static str, handle: fn(&Event) -> Option<Msg>| {
        let (link, options) = (link.clone(), EventListenerOptions::enable_prevent_default());
        EventListener::new_with_options(&window(), kind, options, move |event| {
            if let Some(message) = handle(event) {
                link.send_message(message);
            }
        })
    };
    vec![
        listen("popstate", |_| Some(Msg::Navigated)),
        listen("beforeunload", |_| Some(Msg::Paused)),
        listen("keydown", |event| {
            let command = keys::command(event.dyn_ref()?)?;
            event.prevent_default();
            Some(Msg::Command(command))
        }),
        listen("click", release_clicked_button),
        listen("dragover", |event| file_drag(event).map(|_| Msg::DragFile(true))),
        listen("dragleave", |event| {
            file_drag(event)?.related_target().is_none().then_some(Msg::DragFile(false))
        }),
        listen("drop", |event| {
            let file = file_drag(event)?.data_transfer()?.files()?.get(0);
            Some(file.map_or(Msg::DragFile(false), |file| Msg::Choose(Choice::File(file))))
        }),
    ]
}

/// Claims a drag of files, which the browser would otherwise open in place of the page.
fn file_drag(event: &Event) -> Option<&DragEvent> {
    let drag = event.dyn_ref::<DragEvent>()?;
    let has_files = drag.data_transfer()?.types().includes(&"Files".into(), 0);
    has_files.then(|| {
        drag.prevent_default();
        drag
    })
}

/// A button that kept the focus after a mouse click would take Space, which should play.
fn release_clicked_button(event: &Event) -> Option<Msg> {
    if event.dyn_ref::<MouseEvent>()?.detail() > 0 {
        let target = event.target()?.dyn_into::<Element>().ok()?;
        _ = target.closest("button").ok()??.dyn_into::<HtmlElement>().ok()?.blur();
    }
    None
}
