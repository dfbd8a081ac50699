//! The graph: draws a scene, plays steps, and can be panned, zoomed and pointed at.
//!
//! What moves where is decided in `phiscope_scene`. This adds the clock, the input and the DOM.

mod drawing;
mod gestures;
mod lens;
mod playback;

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::render::{AnimationFrame, request_animation_frame};
use phiscope_scene::picture::{self, Detail};
use phiscope_scene::tour::Tour;
use phiscope_scene::{Annotation, Name, Part, Point, Rect, Selection, Show, Viewport};
use yew::prelude::*;

pub use drawing::to_html;
use drawing::{Annotations, Drawing, Stylesheet, TourMarks, TourPath};
use gestures::{Gesture, Pointers, SizeWatcher, ZOOM_STEP};
use lens::{Lens, Mode};
use playback::Playback;

/// A resting scene with no more rows than this is in the DOM whole, to be searched and read out.
const MOST_ROWS_DRAWN_WHOLE: usize = 1500;
/// Below this scale, lines would be too thin to see.
const FAR: f64 = 0.4;
/// The milliseconds that a frame is taken to last when there was none before it.
const USUAL_FRAME: f64 = 16.0;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// A new value takes over at once, even in the middle of a step.
    pub show: Show,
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
    /// Brought into view when it changes, as the selection is.
    #[prop_or_default]
    pub focus: Option<Part>,
    /// Called with what was clicked, or `None` for the background or what is selected already.
    #[prop_or_default]
    pub on_select: Callback<Option<Selection>>,
    /// Called when a step has played to its end.
    pub on_settled: Callback<()>,
}

pub enum Msg {
    Frame(f64),
    Resized(Viewport),
    Gesture(Gesture),
}

pub struct Graph {
    playback: Playback,
    lens: Lens,
    /// Where the pointer is, in the viewport, and the names under it.
    pointer: Option<Point>,
    pointed: Vec<Name>,
    pointed_part: Option<Part>,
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
            playback: Playback::new(context.props().show.clone(), None),
            lens: Lens::default(),
            pointer: None,
            pointed: Vec::new(),
            pointed_part: None,
            drawn_area: Rect::default(),
            canvas: NodeRef::default(),
            next_frame: None,
            last_frame_time: None,
            _input: None,
        }
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let Props { show, focus, selection, .. } = context.props();
        if *show != old.show {
            self.playback = Playback::new(show.clone(), Some(&self.playback));
            self.lens.change_scene(old.show.resting_scene(), show.resting_scene());
            self.keep_up(context);
        }
        let selected = selection.filter(|_| *selection != old.selection);
        let wanted = focus.filter(|_| *focus != old.focus).or_else(|| Part::of(selected?.name()));
        if let Some(rect) =
            wanted.filter(|_| *show == old.show).and_then(|part| part.rect(show.resting_scene()))
        {
            self.lens.reveal(rect);
            self.keep_up(context);
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Msg) -> bool {
        match message {
            Msg::Frame(now) => {
                self.next_frame = None;
                let elapsed =
                    self.last_frame_time.replace(now).map_or(USUAL_FRAME, |last| now - last);
                if self.playback.advance(elapsed * context.props().speed) {
                    context.props().on_settled.emit(());
                }
                self.lens.advance(elapsed, &self.playback);
            }
            Msg::Resized(viewport) => self.lens.resize(viewport, &self.playback),
            Msg::Gesture(Gesture::Point(at)) => self.pointer = at,
            Msg::Gesture(Gesture::Tap(at)) => {
                let Props { selection, on_select, .. } = context.props();
                let point = self.lens.to_scene(at);
                let tapped = point.and_then(|point| Selection::at(self.playback.scene(), point));
                on_select.emit(tapped.filter(|_| tapped != *selection));
            }
            Msg::Gesture(Gesture::Drag(by)) => self.lens.drag(by),
            Msg::Gesture(Gesture::Zoom(factor, about)) => {
                self.lens.zoom(factor, about, &self.playback)
            }
            Msg::Gesture(Gesture::Frame(mode)) => self.lens.steer(mode),
        }
        self.keep_up(context);
        true
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        if let Some(canvas) = self.canvas.cast::<web_sys::Element>().filter(|_| is_first) {
            let listeners = Pointers::listen(&canvas, context.link().callback(Msg::Gesture));
            let watcher = SizeWatcher::new(&canvas, context.link().callback(Msg::Resized));
            self._input = Some((listeners, watcher));
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let label = format!(
            "The control-flow graph of @{}. Plus and minus zoom, 0 fits, and Shift with an arrow pans.",
            self.playback.scene().function
        );
        let button = |label: &'static str, icon: &'static str, gesture: Gesture| {
            let pressed = match gesture {
                Gesture::Frame(mode) => Some((mode == self.lens.mode).to_string()),
                _ => None,
            };
            let onclick = context.link().callback(move |_| Msg::Gesture(gesture));
            html! {
                <button aria-label={label} title={label} aria-pressed={pressed} {onclick}>
                    <svg viewBox="0 0 24 24" aria-hidden="true"><path d={icon} /></svg>
                </button>
            }
        };
        html! {
            <div class="graph" data-moving={self.playback.is_moving().then_some("")}>
                <Stylesheet />
                <div class="graph-canvas" ref={&self.canvas} tabindex="0" role="group" aria-label={label}>
                    <svg class="cfg">{ self.picture(context.props()) }</svg>
                </div>
                <div class="graph-controls">
                    { button("Zoom in", "M12 6v12M6 12h12", Gesture::Zoom(ZOOM_STEP, None)) }
                    { button("Zoom out", "M6 12h12", Gesture::Zoom(1.0 / ZOOM_STEP, None)) }
                    { button("Fit the whole graph", "M5 9V5h4M15 5h4v4M19 15v4h-4M9 19H5v-4", Gesture::Frame(Mode::Fit)) }
                    { button("Follow the action", FOLLOW_ICON, Gesture::Frame(Mode::Follow)) }
                </div>
            </div>
        }
    }
}

const FOLLOW_ICON: &str = "M12 6a6 6 0 1 0 0 12 6 6 0 1 0 0-12M12 3v5M12 16v5M3 12h5M16 12h5";

impl Graph {
    /// Brings what depends on the time, the camera and the pointer up to date.
    fn keep_up(&mut self, context: &Context<Self>) {
        if let Some(view) = self.lens.area() {
            let roomy = view.grown(view.width.max(view.height) / 4.0);
            let corners = [view.corner(), Point::new(view.right(), view.bottom())];
            let is_covered = corners.iter().all(|&corner| self.drawn_area.contains(corner));
            if !is_covered || self.drawn_area.width > 2.0 * roomy.width {
                self.drawn_area = roomy;
            }
        }

        let pointer = self.pointer.filter(|_| !self.playback.is_moving());
        let point = pointer.and_then(|pointer| self.lens.to_scene(pointer));
        let pointed =
            point.map_or(Vec::new(), |point| picture::names_at(self.playback.scene(), point));
        if pointed != self.pointed {
            context.props().on_hover.emit(pointed.first().copied());
            self.pointed = pointed;
        }
        let part = point.and_then(|point| Part::at(self.playback.scene(), point));
        if std::mem::replace(&mut self.pointed_part, part) != part {
            context.props().on_point.emit(part);
        }

        if !self.playback.is_moving() && !self.lens.is_moving(&self.playback) {
            self.last_frame_time = None;
        } else if self.next_frame.is_none() {
            let link = context.link().clone();
            self.next_frame =
                Some(request_animation_frame(move |now| link.send_message(Msg::Frame(now))));
        }
    }

    fn picture(&self, props: &Props) -> Html {
        let (Some(view), Some(scale)) = (self.lens.area(), self.lens.scale()) else {
            return Html::default();
        };
        let (scene, is_moving) = (self.playback.scene(), self.playback.is_moving());
        let is_small = scene.blocks.iter().map(|block| block.rows.len()).sum::<usize>()
            <= MOST_ROWS_DRAWN_WHOLE;
        let (area, detail) = if is_small && !is_moving {
            (None, Detail::Everything)
        } else {
            (Some(self.drawn_area), Detail::at_scale(scale))
        };
        let lit = if self.pointed.is_empty() { props.highlight.as_slice() } else { &self.pointed };
        let lit = lit.iter().filter(|_| !is_moving).map(|&name| picture::highlight(scene, name));
        html! {
            <g class={(scale < FAR).then_some("far")} transform={format!("scale({scale}) translate({} {})", -view.x, -view.y)}>
                <g>
                    if let Some(tour) = props.tour.as_ref().filter(|_| !is_moving) {
                        <TourPath show={props.show.clone()} tour={tour.clone()} />
                    }
                </g>
                <Drawing moment={self.playback.moment()} {area} {detail} />
                <g>{ for lit.map(drawing::to_html) }</g>
                if !is_moving {
                    <Annotations show={props.show.clone()} annotations={props.annotations.clone()} {area} />
                    if let Some(tour) = &props.tour {
                        <TourMarks show={props.show.clone()} tour={tour.clone()} />
                    }
                    { for props.selection.and_then(|it| picture::selection(scene, it)).map(drawing::to_html) }
                }
            </g>
        }
    }
}
