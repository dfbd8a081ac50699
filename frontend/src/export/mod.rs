//! The Export menu. A worker writes each file, and the page only hands it over.

mod formats;

use gloo::utils::document;
use phiscope_session::decode;
use phiscope_session::questions::File;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::app::Msg;
use crate::asker::{Reply, Ticket};
use crate::components::focus::focus;
use crate::components::{Icon, Menu};
use crate::host;
use crate::panels::PanelProps;
use formats::{Format, OF_THE_STEP, OF_THE_TRACE};

#[wasm_bindgen(js_namespace = phiscope)]
extern "C" {
    #[wasm_bindgen(catch, js_name = downloadPng)]
    async fn download_png(name: &str, svg: &str) -> Result<(), js_sys::Error>;
}

/// A file that a worker is writing. Dropping this gives it up.
struct Job {
    format: &'static Format,
    _ticket: Ticket,
}

#[component]
pub fn ExportMenu(PanelProps { bench }: &PanelProps) -> Html {
    let job = use_state(|| None::<Job>);

    let item = |format: &'static Format| {
        let (bench, job) = (bench.clone(), job.setter());
        let onclick = move |_| {
            let (send, finished) = (bench.send.clone(), job.clone());
            let on_reply = move |reply: Reply| {
                finished.set(None);
                let send = send.clone();
                spawn_local(async move {
                    if let Err(why) = save(format, reply).await {
                        let notice = format!("{} could not be exported. {why}", format.label);
                        send.emit(Msg::Notify(Some(notice)));
                    }
                });
            };
            let (input, question) = (bench.input.clone(), format.export.into());
            let _ticket = bench.asker.ask(input, bench.step, question, on_reply.into());
            job.set(Some(Job { format, _ticket }));
        };
        html! {
            <button class="item" {onclick}>
                <strong>{ format.label }</strong>
                <small>{ format.summary }</small>
            </button>
        }
    };
    let cancel = {
        let job = job.setter();
        move |event: MouseEvent| {
            // A key pressed this button, whose focus is about to go with it.
            if event.detail() == 0
                && let Ok(Some(opener)) = document().query_selector(".export > button")
            {
                focus(&opener);
            }
            job.set(None);
        }
    };
    let face = html! { <>{ Icon::Download }<span class="wide-only">{ "Export" }</span></> };
    html! {
        <>
            <Menu class="export" label="Export" {face}>
                <h2>{ "This step" }</h2>
                { for OF_THE_STEP.iter().map(item) }
                <h2>{ "Every step" }</h2>
                { for OF_THE_TRACE.iter().map(item) }
            </Menu>
            if let Some(Job { format, .. }) = &*job {
                <div class="notice exporting" role="status">
                    <span class="spinner" />
                    <p>{ format!("Exporting {}…", format.label) }</p>
                    <button onclick={cancel}>{ "Cancel" }</button>
                </div>
            }
        </>
    }
}

async fn save(format: &Format, reply: Reply) -> Result<(), String> {
    let answer = reply.map_err(|why| format!("Phiscope’s engine stopped: {why}"))?;
    let file: Result<File, String> = decode(&answer).expect("`Ask` names its type");
    let File { name, media_type, content } = file?;
    if format.is_rasterised {
        let name = name.replace(".svg", ".png");
        return download_png(&name, &content).await.map_err(|error| error.message().into());
    }
    host::download(&name, &media_type, &content);
    Ok(())
}
