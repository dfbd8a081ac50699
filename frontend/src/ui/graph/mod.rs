//! The graph: draws a scene, plays steps, and can be panned, zoomed and pointed at.
//!
//! What moves where is decided in `phiscope_scene`. This adds the clock, the input and the DOM.

mod animator;
mod block_list;
mod camera_control;
mod drawing;
mod gestures;
mod keyboard_navigation;
mod minimap;
mod navigation_aids;
mod neighbours;
mod search;

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::render::{AnimationFrame, request_animation_frame};
use phiscope_scene::picture::{self, Detail};
use phiscope_scene::tour::Tour;
use phiscope_scene::{
    Annotation, BlockId, Name, Part, Point, Rect, RowId, Selectable, Selection, Show, View,
    Viewport,
};
use phiscope_session::questions::Hit;
use yew::prelude::*;

use crate::state::PageMode;
use crate::ui::panels::PanelContext;
use animator::Animator;
use block_list::BlockList;
use camera_control::{CameraControl, CameraMode};
pub use drawing::to_html;
use drawing::{Annotations, Drawing, Overview, Stylesheet, TourMarks, TourPath};
pub use gestures::SizeWatcher;
use gestures::{Gesture, Pointers, ZOOM_STEP};
use keyboard_navigation::{KeyboardNavigation, Stroke};

/// Below this scale a large scene is drawn as an overview, and below the next one without names.
const OVERVIEW: f64 = 0.48;
const NAMELESS: f64 = 0.15;
/// Below this scale, lines would be too thin to see.
const FAR: f64 = 0.4;
/// The milliseconds that a frame is taken to last when there was none before it.
const USUAL_FRAME: f64 = 16.0;

#[derive(Properties, PartialEq)]
pub struct Props {
    #[prop_or_default]
    pub mode: PageMode,
    /// A new value takes over at once, even in the middle of a step.
    pub show: Show,
    /// For the search, which asks the worker.
    pub panel: PanelContext,
    pub view: View,
    /// 1 is the usual pace.
    pub speed: f64,
    /// A name that is pointed at somewhere on the page.
    pub highlight: Option<Name>,
    pub on_hover: Callback<Option<Name>>,
    /// Called with the row or the block that the pointer is over.
    #[prop_or_default]
    pub on_point: Callback<Option<Part>>,
    /// Drawn while nothing moves, as the selection is.
    #[prop_or_default]
    pub annotations: Rc<[Annotation]>,
    #[prop_or_default]
    pub tour: Option<Tour>,
    #[prop_or_default]
    pub selection: Option<Selection>,
    #[prop_or_default]
    pub selectable: Selectable,
    /// Brought into view when it changes, as the selection is.
    #[prop_or_default]
    pub focus: Option<Part>,
    /// Called with what was clicked, or `None` for the background or what is selected already.
    #[prop_or_default]
    pub on_select: Callback<Option<Selection>>,
    /// A click on one of these rows asks its question, and selects nothing.
    #[prop_or_default]
    pub questions: Rc<[(RowId, String)]>,
    #[prop_or_default]
    pub on_ask: Callback<String>,
    /// Some text beside it may point at any part of it.
    #[prop_or_default]
    pub prefers_whole: bool,
    /// What the step's sentence names, to be kept in view.
    #[prop_or_default]
    pub named: Vec<Name>,
    /// If it is set, it takes the clicks on blocks instead.
    #[prop_or_default]
    pub on_pick: Option<Callback<BlockId>>,
    /// Called when a step has played to its end.
    pub on_settled: Callback<()>,
}

pub enum Msg {
    Frame(f64),
    /// To this width and height.
    Resized((f64, f64)),
    Gesture(Gesture),
    Stroke(Stroke),
    CentreOn(Point),
    Unfold(RowId),
    Found(Hit),
}

pub struct Graph {
    animator: Animator,
    camera_control: CameraControl,
    /// Where the pointer is, in the viewport, and the names under it.
    pointer: Option<Point>,
    pointed: Vec<Name>,
    pointed_part: Option<Part>,
    keyboard: KeyboardNavigation,
    /// What a screen reader last had to say about the selection or the keyboard's place.
    news: String,
    shows_list: bool,
    shows_search: bool,
    /// What to go to when the next scene comes, which has been asked to show it.
    sought: Option<Part>,
    /// Made once, so that the list is not drawn again at every frame.
    toggle_list: Callback<()>,
    unfold: Callback<RowId>,
    /// The part of the scene that is drawn, which is somewhat more than is in view.
    drawn_area: Rect,
    canvas: NodeRef,
    next_frame: Option<AnimationFrame>,
    last_frame_time: Option<f64>,
    _input: Option<(Vec<EventListener>, SizeWatcher)>,
}

impl Component for Graph {
    type Message = Msg;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        Graph {
            animator: Animator::new(context.props().show.clone(), None),
            camera_control: CameraControl::default(),
            pointer: None,
            pointed: Vec::new(),
            pointed_part: None,
            keyboard: KeyboardNavigation::Resting,
            news: String::new(),
            shows_list: false,
            toggle_list: context.link().callback(|()| Msg::Stroke(Stroke::ToggleList)),
            shows_search: false,
            sought: None,
            unfold: context.link().callback(Msg::Unfold),
            drawn_area: Rect::default(),
            canvas: NodeRef::default(),
            next_frame: None,
            last_frame_time: None,
            _input: None,
        }
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let Props { mode, show, focus, selection, .. } = context.props();
        if *show != old.show || *selection != old.selection {
            self.keyboard = KeyboardNavigation::Resting;
            // A step speaks for itself, and so does the list.
            let is_news = *show == old.show && !self.shows_list;
            self.news = if is_news { selection_news(context.props()) } else { String::new() };
        }
        if *mode != old.mode {
            self.camera_control.project(*mode == PageMode::Present);
        }
        self.camera_control.heed(context.props());
        if *show != old.show || context.props().annotations != old.annotations {
            self.camera_control.heed_labels(
                context.props(),
                *show == old.show && context.props().panel.tab == old.panel.tab,
            );
        }
        if *show != old.show {
            self.animator = Animator::new(show.clone(), Some(&self.animator));
            self.camera_control.change_scene(old.show.resting_scene(), show.resting_scene());
            if let Some(part) = self.sought.take() {
                self.camera_control.visit(part, show.resting_scene());
            }
        }
        if focus.is_none() && old.focus.is_some() {
            self.camera_control.stop_revealing();
        }
        let selected = selection.filter(|_| *selection != old.selection);
        let wanted = focus.filter(|_| *focus != old.focus).or_else(|| Part::of(selected?.name()));
        if let Some(rect) =
            wanted.filter(|_| *show == old.show).and_then(|part| part.rect(show.resting_scene()))
        {
            self.camera_control.reveal(rect);
        }
        self.keep_up(context);
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Msg) -> bool {
        match message {
            Msg::Frame(now) => {
                self.next_frame = None;
                let elapsed =
                    self.last_frame_time.replace(now).map_or(USUAL_FRAME, |last| now - last);
                if self.animator.advance(elapsed * context.props().speed) {
                    context.props().on_settled.emit(());
                }
                self.camera_control.advance(elapsed, &self.animator);
            }
            Msg::Resized((width, height)) => {
                self.camera_control.heed(context.props());
                let is_projected = context.props().mode == PageMode::Present;
                self.camera_control
                    .resize(Viewport { width, height, is_projected }, &self.animator);
            }
            Msg::Stroke(Stroke::ToggleList) => self.shows_list = !self.shows_list,
            Msg::Stroke(Stroke::ToggleSearch) => self.shows_search = !self.shows_search,
            Msg::Found(hit) => {
                self.shows_search = false;
                self.show_hit(hit, context.props());
            }
            Msg::Unfold(row) => _ = self.open_fold(row, context.props()),
            Msg::CentreOn(point) => self.camera_control.centre_on(point),
            Msg::Stroke(stroke) => self.navigate(stroke, context.props()),
            Msg::Gesture(Gesture::Point(at)) => {
                self.pointer = at;
                if at.is_some() && matches!(self.keyboard, KeyboardNavigation::Pointing(_)) {
                    self.keyboard = KeyboardNavigation::Resting;
                }
            }
            Msg::Gesture(Gesture::Tap(at)) => {
                let Props { selection, selectable, on_select, on_pick, questions, on_ask, .. } =
                    context.props();
                let point = self.camera_control.to_scene(at);
                let tapped = point
                    .and_then(|point| Selection::at(self.animator.scene(), point, *selectable));
                let part = point.and_then(|point| Part::at(self.animator.scene(), point));
                let is_fold = matches!(part, Some(Part::Row(row))
                    if !self.is_overview() && self.open_fold(row, context.props()).is_some());
                let question = questions.iter().find(|(row, _)| part == Some(Part::Row(*row)));
                match on_pick.as_ref().zip(tapped) {
                    _ if is_fold => {}
                    Some((on_pick, tapped)) => on_pick.emit(tapped.block),
                    None if let Some((_, why)) = question => on_ask.emit(why.clone()),
                    None => on_select.emit(tapped.filter(|_| tapped != *selection)),
                }
            }
            Msg::Gesture(Gesture::Drag(by)) => self.camera_control.drag(by),
            Msg::Gesture(Gesture::Zoom(factor, about)) => {
                self.camera_control.zoom(factor, about, &self.animator)
            }
            Msg::Gesture(Gesture::Frame(mode)) => self.camera_control.steer(mode),
        }
        self.keep_up(context);
        true
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        if let Some(canvas) = self.canvas.cast::<web_sys::Element>().filter(|_| is_first) {
            let is_embedded = context.props().mode == PageMode::Embed;
            let mut listeners =
                Pointers::listen(&canvas, is_embedded, context.link().callback(Msg::Gesture));
            listeners
                .push(keyboard_navigation::listen(&canvas, context.link().callback(Msg::Stroke)));
            let watcher = SizeWatcher::new(&canvas, context.link().callback(Msg::Resized));
            self._input = Some((listeners, watcher));
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let label = format!(
            "The control-flow graph of @{}. Down and Up follow edges, J and K read a block's \
             instructions, and L lists all the blocks.",
            self.animator.scene().function
        );
        let button = |label: &'static str, icon: &'static str, gesture: Gesture| {
            let pressed = match gesture {
                Gesture::Frame(mode) => Some((mode == self.camera_control.mode).to_string()),
                _ => None,
            };
            let onclick = context.link().callback(move |_| Msg::Gesture(gesture));
            html! {
                <button aria-label={label} title={label} aria-pressed={pressed} {onclick}>
                    <svg viewBox="0 0 24 24" aria-hidden="true"><path d={icon} /></svg>
                </button>
            }
        };
        let is_at_row = matches!(self.keyboard, KeyboardNavigation::Pointing(_));
        let is_news_shown = matches!(
            self.keyboard,
            KeyboardNavigation::Choosing(..) | KeyboardNavigation::DeadEnd(_)
        );
        html! {
            <div class="graph" data-moving={self.animator.is_moving().then_some("")}>
                <Stylesheet />
                // As an application it gets the arrows, which a screen reader would otherwise keep.
                <div
                    class="graph-canvas"
                    data-graph=""
                    ref={&self.canvas}
                    tabindex="0"
                    role="application"
                    aria-label={label}
                    data-selected={props.selection.map(|_| "")}
                    data-escapable={(self.keyboard != KeyboardNavigation::Resting).then_some("")}
                >
                    <svg class="cfg" aria-hidden="true">{ self.picture(props) }</svg>
                </div>
                <p class={classes!("graph-news", (!is_news_shown).then_some("unseen"))} data-terms={is_at_row.then_some("")} aria-live="polite" aria-atomic="true">
                    { &self.news }
                </p>
                <div class={classes!("graph-rail", props.show.resting_scene().is_big.then_some("roomy"))}>
                    <div class="graph-controls">
                        <button
                            aria-label="Read the graph as a list"
                            title="Read the graph as a list (L)"
                            aria-expanded={self.shows_list.to_string()}
                            onclick={self.toggle_list.reform(|_| ())}
                        >
                            <svg viewBox="0 0 24 24" aria-hidden="true"><path d={LIST_ICON} /></svg>
                        </button>
                        { button("Zoom in", "M12 6v12M6 12h12", Gesture::Zoom(ZOOM_STEP, None)) }
                        { button("Zoom out", "M6 12h12", Gesture::Zoom(1.0 / ZOOM_STEP, None)) }
                        { button("Fit the whole graph", "M5 9V5h4M15 5h4v4M19 15v4h-4M9 19H5v-4", Gesture::Frame(CameraMode::Fit)) }
                        { button("Follow the steps", FOLLOW_ICON, Gesture::Frame(CameraMode::Follow)) }
                    </div>
                    { self.navigation_aids(context) }
                </div>
                { self.search_box(context) }
                if self.shows_list {
                    <BlockList
                        show={props.show.clone()}
                        annotations={props.annotations.clone()}
                        selection={props.selection}
                        on_select={&props.on_select}
                        on_close={&self.toggle_list}
                        on_unfold={&self.unfold}
                    />
                }
            </div>
        }
    }
}

const FOLLOW_ICON: &str = "M12 6a6 6 0 1 0 0 12 6 6 0 1 0 0-12M12 3v5M12 16v5M3 12h5M16 12h5";
const LIST_ICON: &str = "M5 7h.1M5 12h.1M5 17h.1M9 7h10M9 12h10M9 17h10";

fn selection_news(Props { show, selection, .. }: &Props) -> String {
    let described = selection.and_then(|it| neighbours::describe(show.resting_scene(), it));
    described.unwrap_or("Nothing is selected.".into())
}

impl Graph {
    fn navigate(&mut self, stroke: Stroke, props: &Props) {
        let scene = props.show.resting_scene();
        let row = props.selection.and_then(|it| self.keyboard.row(scene, it.block));
        if stroke == Stroke::Follow && row.and_then(|row| self.open_fold(row.id, props)).is_some() {
            return;
        }
        if let Some(block) = self.keyboard.obey(stroke, scene, props.selection) {
            props.on_select.emit(Some(Selection::of_block(block)));
        }
        let Some(Selection { block, .. }) = props.selection else { return };
        self.news = self.keyboard.words(scene, block).unwrap_or_else(|| selection_news(props));
        if let Some(rect) = self.keyboard.focus(scene, block).rect(scene) {
            self.camera_control.reveal(rect);
        }
    }

    fn is_overview(&self) -> bool {
        self.animator.is_large()
            && self.camera_control.scale().is_some_and(|scale| scale < OVERVIEW)
    }

    /// Brings what depends on the time, the camera and the pointer up to date.
    fn keep_up(&mut self, context: &Context<Self>) {
        if let Some(view) = self.camera_control.area() {
            // In a large scene, all the room to spare is filled with text that has to be laid out.
            let is_dear = self.animator.is_large() && !self.is_overview();
            let (margin, slack) = if is_dear { (0.08, 1.2) } else { (0.25, 2.0) };
            let roomy = view.grown(view.width.max(view.height) * margin);
            let corners = [view.corner(), Point::new(view.right(), view.bottom())];
            let is_covered = corners.iter().all(|&corner| self.drawn_area.contains(corner));
            if !is_covered || self.drawn_area.width > slack * roomy.width {
                self.drawn_area = roomy;
            }
        }

        let pointer = self.pointer.filter(|_| !self.animator.is_moving());
        let point = pointer.and_then(|pointer| self.camera_control.to_scene(pointer));
        let scene = self.animator.scene();
        let row = context.props().selection.and_then(|it| self.keyboard.row(scene, it.block));
        let (pointed, part) = match (row, point) {
            (Some(row), _) => (keyboard_navigation::names_of(row), Some(Part::Row(row.id))),
            (_, Some(point)) => (picture::names_at(scene, point), Part::at(scene, point)),
            _ => (Vec::new(), None),
        };
        if pointed != self.pointed {
            context.props().on_hover.emit(pointed.first().copied());
            self.pointed = pointed;
        }
        if std::mem::replace(&mut self.pointed_part, part) != part {
            context.props().on_point.emit(part);
        }

        if !self.animator.is_moving() && !self.camera_control.is_moving(&self.animator) {
            self.last_frame_time = None;
        } else if self.next_frame.is_none() {
            let link = context.link().clone();
            self.next_frame =
                Some(request_animation_frame(move |now| link.send_message(Msg::Frame(now))));
        }
    }

    fn picture(&self, props: &Props) -> Html {
        let (Some(view), Some(scale)) = (self.camera_control.area(), self.camera_control.scale())
        else {
            return Html::default();
        };
        let (scene, is_moving) = (self.animator.scene(), self.animator.is_moving());
        let (area, detail) = if !self.animator.is_large() && !is_moving {
            (None, Detail::Everything)
        } else {
            (Some(self.drawn_area), Detail::at_scale(scale))
        };
        let lit = if self.pointed.is_empty() { props.highlight.as_slice() } else { &self.pointed };
        let lit = lit.iter().filter(|_| !is_moving && !self.is_overview());
        let lit = lit.map(|&name| picture::highlight(scene, name, area));
        html! {
            <g class={(scale < FAR).then_some("far")} transform={format!("scale({scale}) translate({} {})", -view.x, -view.y)}>
                <g>
                    if let Some(tour) = props.tour.as_ref().filter(|_| !is_moving) {
                        <TourPath show={props.show.clone()} tour={tour.clone()} />
                    }
                </g>
                if self.is_overview() {
                    <Overview show={props.show.clone()} area={self.drawn_area} has_names={scale >= NAMELESS} />
                } else {
                    <Drawing playhead={self.animator.playhead()} {area} {detail} />
                }
                <g>{ for lit.map(drawing::to_html) }</g>
                if !is_moving {
                    // A panel's marks would be taken for the edges to choose from.
                    if !matches!(self.keyboard, KeyboardNavigation::Choosing(..)) {
                        <Annotations show={props.show.clone()} annotations={props.annotations.clone()} {area} />
                    }
                    if let Some(tour) = &props.tour {
                        <TourMarks show={props.show.clone()} tour={tour.clone()} />
                    }
                    if let Some(it) = props.selection.filter(|_| self.keyboard != KeyboardNavigation::Resting) {
                        <g class="keyboard-focus">{ to_html(picture::annotations(scene, &self.keyboard.marks(scene, it.block), area)) }</g>
                    }
                    { for props.selection.and_then(|it| picture::selection(scene, it)).map(drawing::to_html) }
                }
            </g>
        }
    }
}
