//! The Export menu.

use yew::prelude::*;

use crate::panels::PanelProps;

#[component]
pub fn ExportMenu(_: &PanelProps) -> Html {
    Html::default()
}
