//! The page. It draws what the worker sends, and knows nothing of compilers.

use yew::prelude::*;

#[component]
fn App() -> Html {
    html! { <h1>{ "Phiscope" }</h1> }
}

fn main() {
    yew::Renderer::<App>::new().render();
}
