//! Lays the components out, and wires them to the state.

mod header;
mod lesson;
mod sharing;

use phiscope_link::Tab;
use phiscope_scene::Part;
use phiscope_session::Problem;
use web_sys::File;
use yew::prelude::*;

use super::checking::{Blame, CheckAgain, StepVerdict, VerdictProvider};
use super::controls::{
    Help, NoticeArea, SidePane, Source, SourceHandle, StepCard, Transport, splitter,
};
use super::export::Exports;
use super::gallery::Gallery;
use super::graph::Graph;
use super::panels::{
    ExplorePanel, PanelContext, Selected, Steps, Tabs, Walkthrough, WholePassCard, legend,
    mode_switch, table,
};
use super::retry::Retry;
use crate::state::document::{Document, HandMsg};
use crate::state::playback::{Move, Player};
use crate::state::tools::{Pointer, WalkthroughMsg};
use crate::state::{Command, Msg, PageMode, State};
use crate::workers::Workers;
use crate::workers::engine::{Engine, Status};

/// All that the page is drawn from.
pub struct PageView<'a> {
    pub state: &'a State,
    pub wiring: &'a Wiring,
    pub engine: &'a Engine,
    pub exports: &'a Exports,
}

/// How components reach the app and the workers. It is made once, so that a component which is
/// given a part of it again sees no change.
pub struct Wiring {
    pub send: Callback<Msg>,
    pub open_files: Callback<Vec<File>>,
    pub source: SourceHandle,
    pub workers: Workers,
}

impl PageView<'_> {
    pub fn view(&self) -> Html {
        let retry = Retry { count: self.state.tools.retries, send: self.wiring.send.clone() };
        html! { <ContextProvider<Retry> context={retry}>{ self.layout() }</ContextProvider<Retry>> }
    }

    /// `None` while there is no graph.
    pub fn shown_panel(&self) -> Option<PanelContext> {
        self.state.playback.player.as_ref().map(|player| self.panel(player))
    }

    fn panel(&self, player: &Player) -> PanelContext {
        let State { document, playback, tools, .. } = self.state;
        let (document, function) = (document.as_ref(), &player.outline.function);
        PanelContext {
            can_redo: document.is_some_and(|document| document.hand_history.can_redo(function)),
            input: player.input.clone(),
            outline: player.outline.clone(),
            step: player.step,
            show: player.show.clone(),
            selection: tools.selection_in(player),
            asked_rule: tools.asked_rule.clone(),
            topic: tools.topic().into(),
            why: tools.why.clone(),
            highlight: tools.highlight,
            tab: tools.shown_tab(),
            is_shown: true,
            workers: self.wiring.workers.clone(),
            trial: document.map(|document| document.place.trial.clone()).unwrap_or_default(),
            law: document.and_then(|document| document.recipe.law.clone()),
            speed: playback.speed,
            send: self.wiring.send.clone(),
        }
    }

    fn send<T>(&self, message: impl Fn(T) -> Msg + 'static) -> Callback<T> {
        self.wiring.send.reform(message)
    }

    fn layout(&self) -> Html {
        let State { playback, tools, window, .. } = self.state;
        let commands = self.send(Msg::Command);
        let player = playback.player.as_ref();
        let (step, last) = self.state.progress();
        let shows_source = window.is_source_in_view();
        let shows_step_list = window.shows_step_list && window.mode == PageMode::Full;
        html! {
            <div class={classes!("app", window.mode.word(), shows_source.then_some("shows-source"), shows_step_list.then_some("shows-step-list"), self.lesson_classes())}>
                { self.header() }
                { self.lesson_pane() }
                if window.mode != PageMode::Embed {
                    { self.source_pane() }
                }
                { self.stage() }
                // A player has nothing that would download the checker.
                if let Some(player) = player.filter(|_| !self.is_bare_player()) {
                    <VerdictProvider panel={self.panel(player)} retries={tools.retries}>
                        { self.step_column() }
                        { self.step_list(player) }
                    </VerdictProvider>
                } else {
                    { self.step_column() }
                }
                <Transport
                    {step}
                    {last}
                    outline={player.filter(|_| tools.walkthrough.is_none()).map(|player| player.outline.clone())}
                    holds_spotlight={window.holds_spotlight()}
                    is_held={playback.is_held()}
                    playing={playback.is_playing}
                    lists_steps={(window.mode == PageMode::Full).then_some(shows_step_list)}
                    speed={playback.speed}
                    on_command={&commands}
                    on_speed={self.send(Msg::SetSpeed)}
                />
                if let (Some(rule), Some(player)) = (&tools.gallery, player) {
                    <Gallery panel={self.panel(player)} rule={rule.clone()} />
                }
                if window.shows_help {
                    <Help mode={window.mode} on_close={commands.reform(|()| Command::ToggleHelp)} />
                }
                if window.is_dragging_file {
                    <div class="drop-zone"><p>{ "Drop a file to open it, or two to compare them" }</p></div>
                }
            </div>
        }
    }

    fn command<T>(&self, command: Command) -> Callback<T> {
        self.send(move |_| Msg::Command(command))
    }

    fn source_pane(&self) -> Html {
        let State { playback, .. } = self.state;
        let Some(document) = &self.state.document else { return Html::default() };
        let error = match &playback.problem {
            Some(Problem::Source { at, .. }) => {
                at.clone().filter(|at| at.file == document.shown_file)
            }
            _ => None,
        };
        let is_chosen = |name: &String| Some(name) == document.recipe.function.as_ref();
        let chosen = playback.functions.iter().find(|function| is_chosen(&function.name));
        html! {
            <Source
                handle={self.wiring.source.clone()}
                text={document.program.text.clone()}
                language={document.program.language}
                lights={self.state.source_lights()}
                on_language={self.send(Msg::SetLanguage)}
                on_point={self.send(|offset: Option<u32>| Msg::Point(offset.map(Pointer::Text)))}
                {error}
                function={chosen.filter(|_| document.shown_file == 0).cloned()}
                on_edit={self.send(Msg::Edit)}
                on_run_out={self.command(Command::Go(Move::Next))}
                on_choose={self.send(Msg::Choose)}
                on_files={&self.wiring.open_files}
                shown_file={document.shown_file}
                on_arrange={self.send(Msg::Files)}
            />
        }
    }

    fn stage(&self) -> Html {
        let State { playback, tools, course, window, notices, .. } = self.state;
        let is_blank = self.state.document.as_ref().is_some_and(Document::is_blank);
        // Fetching steps ahead keeps nobody waiting.
        let status = match self.engine.status() {
            Status::Slow if playback.settled().is_some() => Status::Fine,
            status => status,
        };
        html! {
            <main class="stage" data-outdated={playback.settled().is_none().then_some("")}>
                if let Some(player) = &playback.player {
                    <Graph
                        mode={window.mode}
                        show={tools.on_show(player).clone()}
                        panel={self.panel(player)}
                        view={playback.view.clone()}
                        annotations={self.state.annotations()}
                        on_point={self.send(|part: Option<Part>| Msg::Point(part.map(Pointer::Graph)))}
                        tour={tools.overlay.tour.clone()}
                        focus={tools.overlay.focus}
                        selection={tools.selection_in(player)}
                        selectable={tools.selectable()}
                        on_select={self.send(Msg::Select)}
                        questions={tools.overlay.questions.clone()}
                        on_ask={self.send(|why| Msg::AskWhy(Some(why)))}
                        named={tools.named_by_step(player)}
                        prefers_whole={self.state.open_lesson().is_some() || playback.whole_pass.is_some()}
                        on_pick={course.pointing.on_pick.clone().map(|pick| Callback::from(move |block| pick(block)))}
                        speed={playback.speed}
                        highlight={tools.highlight}
                        on_hover={self.send(Msg::Highlight)}
                        on_settled={self.send(|()| Msg::Settled)}
                    />
                    if tools.overlay.tree.is_some() || tools.overlay.sheet.is_some() {
                        <SidePane
                            tree={tools.overlay.tree.clone()}
                            sheet={tools.overlay.sheet.as_ref().map(|sheet| table(sheet, "", &self.panel(player)))}
                            mode={window.mode}
                            is_cramped={self.state.open_lesson().is_some()}
                            annotations={tools.overlay.annotations.clone()}
                            highlight={tools.highlight}
                            selection={tools.selection_in(player)}
                            on_hover={self.send(Msg::Highlight)}
                            on_select={self.send(Msg::Select)}
                        />
                    }
                }
                if let Some(caption) = &tools.overlay.caption {
                    <p class="caption" role="status">{ &**caption }</p>
                }
                if window.mode == PageMode::Full {
                    { self.column_splitters() }
                }
                <NoticeArea
                    problem={playback.problem.clone().filter(|_| !is_blank)}
                    has_stale_graph={playback.player.is_some() && !playback.is_current}
                    {status}
                    work={self.engine.work_in_hand()}
                    notice={notices.notice.clone()}
                    note={notices.note.clone()}
                    on_redo={self.send(|_| Msg::Hand(HandMsg::Redo))}
                    on_dismiss_note={self.send(|_| Msg::DismissNote)}
                    on_show_problem={(window.mode != PageMode::Embed).then(|| self.send(|_| Msg::ShowProblem))}
                    on_cancel={self.send(|_| Msg::Cancel)}
                    on_retry={self.send(|_| Msg::Retry)}
                    on_dismiss={self.send(|_| Msg::Notify(None))}
                />
            </main>
        }
    }

    fn step_column(&self) -> Html {
        let State { playback, tools, window, .. } = self.state;
        // A lesson's text may point at any tab, so it has them in every mode.
        let has_lesson = self.state.open_lesson().is_some();
        let tab = tools.shown_tab();
        let has_tool = tab.is_none_or(|tab| match window.mode {
            _ if tab == Tab::Steps => false,
            PageMode::Full => true,
            // The rules' settings put nothing on the graph.
            PageMode::Present => has_lesson || tab != Tab::Rules,
            PageMode::Embed => has_lesson,
        });
        html! {
            <aside class={classes!("steps", has_tool.then_some("has-tool"))} aria-label="The step and the tools">
                if let Some(player) = &playback.player {
                    if self.is_bare_player() {
                        { self.step_card(player, Html::default()) }
                        if tab == Some(Tab::Explore) {
                            <ExplorePanel panel={self.panel(player)} />
                        }
                    } else {
                        if window.mode == PageMode::Full {
                            { mode_switch(tools.mode(), &self.wiring.send) }
                        }
                        { self.step_card(player, self.step_verdict(player)) }
                        if window.mode == PageMode::Full && tab == Some(Tab::Steps) {
                            <Selected panel={self.panel(player)} />
                        }
                        <Tabs panel={self.panel(player)} />
                        if let Some(open) = &tools.walkthrough {
                            <Walkthrough panel={self.panel(player)} place={open.place.clone()} entry={tools.walkthroughs_entered} is_cramped={has_lesson} />
                        }
                    }
                }
            </aside>
        }
    }

    /// Whether this is an embedded player with no lesson.
    fn is_bare_player(&self) -> bool {
        self.state.window.mode == PageMode::Embed && self.state.open_lesson().is_none()
    }

    fn step_list(&self, player: &Player) -> Html {
        html! {
            if self.state.window.mode == PageMode::Full {
                <section class="list-pane" aria-label="Step list">
                    { splitter("list", "bottom", "Height of the step list") }
                    <h2 class="unseen">{ "Steps" }</h2>
                    <Steps panel={self.panel(player)} />
                </section>
            }
        }
    }

    /// A lesson needs another width than the source, and Check than the card, so each has its own.
    fn column_splitters(&self) -> Html {
        let left = if self.state.open_lesson().is_some() { "lesson" } else { "source" };
        let right = if matches!(self.state.tools.shown_tab(), Some(Tab::Check | Tab::Law)) {
            "check"
        } else {
            "tools"
        };
        html! {
            <>
                { splitter(left, "left", "Width of the left column") }
                { splitter(right, "right", "Width of the right column") }
            </>
        }
    }

    fn step_verdict(&self, player: &Player) -> Html {
        html! {
            <>
                <StepVerdict panel={self.panel(player)} />
                <CheckAgain step={player.step} />
                <Blame
                    panel={self.panel(player)}
                    functions={self.state.playback.functions.len()}
                    is_searching={self.state.tools.search.is_some()}
                />
            </>
        }
    }

    fn step_card(&self, player: &Player, verdict: Html) -> Html {
        let playback = &self.state.playback;
        if let Some(pass) = &playback.whole_pass {
            return html! {
                <WholePassCard
                    panel={self.panel(player)}
                    pass={pass.clone()}
                    is_after={player.wanted == pass.end}
                    view={playback.view.clone()}
                />
            };
        }
        html! {
            <StepCard
                {verdict}
                pins={player.outline.pins_at(player.step).map(|findings| legend(findings, &self.panel(player))).collect::<Html>()}
                outline={player.outline.clone()}
                step={player.step}
                is_held={player.shows_spotlight()}
                card={player.frame.card().cloned()}
                on_walkthrough={self.send(|place| Msg::Walkthrough(WalkthroughMsg::Enter(place)))}
                on_go={self.send(|movement| Msg::Command(Command::Go(movement)))}
                on_pipeline={self.send(Msg::Retune)}
                on_rule={self.send(|rule| Msg::ShowRule(Some(rule)))}
                highlight={self.state.tools.highlight}
                on_hover={self.send(Msg::Highlight)}
            />
        }
    }
}
