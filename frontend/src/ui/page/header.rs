//! The bar along the top, in each of the page's modes.

use phiscope_session::Problem;
use yew::prelude::*;

use super::PageView;
use crate::state::document::{Document, FilesMsg, shows_lowering};
use crate::state::{Command, Msg, PageMode, State};
use crate::storage::history;
use crate::ui::controls::{
    FollowTheme, FunctionPicker, Icon, IconButton, OpenMenu, PipelineField, ThemeButton,
    notation_switch,
};
use crate::ui::course::LessonMenu;
use crate::ui::export::ExportMenu;
use crate::ui::full_screen;

impl PageView<'_> {
    pub(super) fn header(&self) -> Html {
        match self.state.window.mode {
            PageMode::Full => self.full_header(),
            PageMode::Present => self.presenter_header(),
            PageMode::Embed => self.player_header(),
        }
    }

    fn full_header(&self) -> Html {
        let State { playback, window, .. } = self.state;
        let document = self.state.document.as_ref();
        html! {
            <header class="bar">
                { title() }
                <OpenMenu
                    on_choose={self.send(Msg::Choose)}
                    on_compare={self.send(|_| Msg::Files(FilesMsg::Compare))}
                    on_gallery={playback.player.as_ref().map(|_| self.send(|_| Msg::ShowRule(Some(String::new()))))}
                />
                <LessonMenu
                    function={playback.player.as_ref().map(|player| player.outline.function.clone())}
                    source={self.wiring.source.clone()}
                    send={&self.wiring.send}
                />
                <div class="fields">
                    <button
                        class="source-toggle"
                        aria-label="Source"
                        aria-pressed={window.shows_source.to_string()}
                        title="Show or hide the source (S)"
                        onclick={self.command(Command::ToggleSource)}
                    >
                        { Icon::Source }<span class="wide-only">{ "Source" }</span>
                    </button>
                    { self.lesson_toggle() }
                    <FunctionPicker
                        functions={playback.functions.clone()}
                        traced={playback.current().map(|player| player.input.clone())}
                        chosen={document.and_then(|document| document.recipe.function.clone())}
                        on_choose={self.send(Msg::SetFunction)}
                    />
                    <PipelineField
                        pipeline={document.map(|document| document.recipe.pipeline.clone()).unwrap_or_default()}
                        is_lowered={document.is_some_and(|document| shows_lowering(&document.program))}
                        is_imported={document.is_some_and(Document::is_imported)}
                        is_invalid={matches!(playback.problem, Some(Problem::Pipeline { .. }))}
                        on_change={self.send(Msg::SetPipeline)}
                    />
                    { self.notation_switch() }
                </div>
                { self.share_menu() }
                if playback.player.is_some() {
                    <ExportMenu send={&self.exports.send} shows_dataflow={self.state.tools.overlay.is_dataflow} />
                }
                { self.exports.notices() }
                <IconButton icon={Icon::Present} label="Present" onclick={self.command(Command::Present(true))} />
                <ThemeButton />
                <IconButton
                    class="wide-only"
                    icon={Icon::Help}
                    label="Keys"
                    onclick={self.command(Command::ToggleHelp)}
                />
            </header>
        }
    }

    fn notation_switch(&self) -> Html {
        let player = self.state.playback.player.as_ref();
        notation_switch(
            player.map(|player| player.frame.scene().notation),
            &self.send(Msg::SetNotation),
        )
    }

    fn presenter_header(&self) -> Html {
        html! {
            <header class="bar">
                { title() }
                <button
                    aria-label="Source"
                    aria-pressed={self.state.window.presents_source.to_string()}
                    title="Show or hide the source (S)"
                    onclick={self.command(Command::ToggleSource)}
                >
                    { Icon::Source }<span class="wide-only">{ "Source" }</span>
                </button>
                { self.notation_switch() }
                <IconButton
                    class="full-screen"
                    icon={Icon::FullScreen}
                    label="Full screen"
                    onclick={|_| full_screen::enter()}
                />
                <ThemeButton />
                <button title="Stop presenting (Esc)" onclick={self.command(Command::Present(false))}>
                    { Icon::Close }{ "Stop presenting" }
                </button>
                { self.exports.notices() }
            </header>
        }
    }

    fn player_header(&self) -> Html {
        let url = self
            .state
            .document
            .as_ref()
            .and_then(|document| document.to_url(&history::page_url()).ok());
        html! {
            <header class="bar">
                { title() }
                <FollowTheme />
                if let Some(href) = url {
                    <a {href} target="_blank" rel="noopener" title="Opens this step in a new tab">
                        { "Open the full page" }{ Icon::Outside }
                    </a>
                }
            </header>
        }
    }
}

fn title() -> Html {
    html! {
        <h1><span class="logo" aria-hidden="true">{ Icon::Phi }</span><span class="name">{ "Phiscope" }</span></h1>
    }
}
