//! The Share button, and the panel that holds the link.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Icon;
use super::clipboard::copy;
use super::embed_code::EmbedCode;
use super::menu::Menu;

/// Chat and mail tools tend to cut links that are longer than this.
const SAFE_LENGTH: usize = 2000;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// The link that the last `on_open` made, or why there is none.
    pub link: Option<Result<AttrValue, AttrValue>>,
    pub function: Option<String>,
    pub on_open: Callback<()>,
}

#[component]
pub fn Share(Props { link, function, on_open }: &Props) -> Html {
    let face = html! { <>{ Icon::Link }<span class="wide-only">{ "Share" }</span></> };
    let content = match link {
        Some(Ok(url)) => {
            html! { <><CopiedLink {url} /><EmbedCode {url} function={function.clone()} /></> }
        }
        Some(Err(why)) => html! { <p role="alert">{ why }</p> },
        None => Html::default(),
    };
    html! { <Menu class="share" label="Share" {face} {on_open}>{ content }</Menu> }
}

#[derive(Properties, PartialEq)]
struct CopiedLinkProps {
    url: AttrValue,
}

#[component]
fn CopiedLink(CopiedLinkProps { url }: &CopiedLinkProps) -> Html {
    let is_copied = use_state_eq(|| false);
    use_effect_with(url.clone(), {
        let is_copied = is_copied.setter();
        |url| copy(url, move || is_copied.set(true))
    });
    html! {
        <>
            <p role="status">
                if *is_copied {
                    <strong class="copied">{ Icon::Check }{ "Link copied" }</strong>
                } else {
                    <strong>{ "Copy this link" }</strong>
                }
            </p>
            <input aria-label="Link" readonly=true value={url} onfocus={select_all} />
            <small>
                { "It opens this very step. The source is inside the link, and is sent to no server." }
            </small>
            if url.len() > SAFE_LENGTH {
                <small>
                    { format!("At {} characters, chat tools may cut it off.", url.len()) }
                </small>
            }
        </>
    }
}

pub(super) fn select_all(event: FocusEvent) {
    event.target_unchecked_into::<HtmlInputElement>().select();
}
