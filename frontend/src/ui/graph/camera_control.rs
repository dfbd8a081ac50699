//! The camera over time: who steers it, and how it glides to where it belongs.

use std::rc::Rc;

use phiscope_scene::animation::Motion;
use phiscope_scene::{Camera, Name, Part, Point, Rect, Scene, Show, Viewport, picture};

use super::Props;
use super::animator::Animator;

/// The camera covers about two thirds of the way that is left in this many milliseconds.
const GLIDE: f64 = 70.0;

/// In pixels of the screen. All that a longer glide would show is a blur, at great cost.
const MAX_GLIDE: f64 = 4000.0;

/// Room around something that is brought into view, for its label and its neighbours.
const REVEALED_MARGIN: f64 = 70.0;

/// Below this scale no text can be made out, however much the whole is wanted.
const MIN_WHOLE_SCALE: f64 = 0.42;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum CameraMode {
    /// Keeps the step in view and the text legible.
    #[default]
    Follow,
    /// Keeps the whole graph in view.
    Fit,
    /// Stays where the user has just put it.
    Held,
    /// Keeps the user's zoom, and pans only to bring the step into view.
    KeepZoom,
}

/// Where the things are that a step names, and those that it matched, in one of its scenes.
struct Places {
    scene: Rc<Scene>,
    named: Vec<Rect>,
    matched: Vec<Rect>,
}

#[derive(Default)]
pub struct CameraControl {
    pub mode: CameraMode,
    /// Following shows the whole graph even if that makes its text small.
    prefers_whole: bool,
    /// The function has been opened and no step is on show, so its entry comes first.
    is_at_opening: bool,
    places: Vec<Places>,
    /// What a frame of a walkthrough is about. It takes the place of the step's action.
    frame_focus: Option<Rect>,
    labelled_bounds: Option<Rect>,
    /// Something that was out of view and is wanted. It overrides the mode until the scene changes
    /// or the user steers.
    revealing: Option<Rect>,
    viewport: Viewport,
    /// `None` until the viewport has a size.
    camera: Option<Camera>,
}

impl CameraControl {
    pub fn heed(&mut self, Props { show, panel, named, prefers_whole, focus, .. }: &Props) {
        let frame_focus = focus.filter(|_| panel.tab.is_none());
        self.frame_focus = frame_focus.and_then(|part| part.rect(show.resting_scene()));
        self.prefers_whole = *prefers_whole;
        self.is_at_opening =
            matches!(show, Show::Rest(_)) && panel.step == panel.outline.lowering_steps();
        let scenes = match show {
            _ if self.is_at_opening => Vec::new(),
            Show::Forward(step) | Show::Spotlight(step) => vec![&step.before, &step.after],
            _ => vec![show.resting_scene()],
        };
        let matched: Vec<Name> = match show {
            // A big function's step can match thousands of rows, and each is looked for.
            Show::Forward(step) | Show::Spotlight(step) if !step.after.is_big => {
                let blocks = step.spotlit_blocks.iter().map(|&block| Name::Block(block));
                blocks.chain(step.spotlit_rows.iter().map(|&row| Name::Inst(row))).collect()
            }
            _ => Vec::new(),
        };
        let places = |scene: &Rc<Scene>| {
            let find =
                |names: &[Name]| names.iter().filter_map(|&name| scene.place_of(name)).collect();
            Places { scene: scene.clone(), named: find(named), matched: find(&matched) }
        };
        self.places = scenes.into_iter().map(places).collect();
    }

    /// Makes room for the labels of an overlay. A big function is not seen whole anyway.
    pub fn heed_labels(
        &mut self,
        Props { show, annotations, panel, .. }: &Props,
        has_same_scene: bool,
    ) {
        let scene = show.resting_scene();
        let has_labels = !scene.is_big && annotations.iter().any(|mark| !mark.label.is_empty());
        let bounds = has_labels.then(|| picture::labelled_bounds(scene, annotations));
        // From one frame of a walkthrough to the next, the graph should stay where it is.
        let kept = self.labelled_bounds.filter(|_| has_same_scene && panel.tab.is_none());
        self.labelled_bounds = kept.into_iter().chain(bounds).reduce(Rect::union);
    }

    /// Whether any of `scene` is out of view once the camera has come to rest.
    pub fn leaves_some_out(&self, scene: &Scene) -> bool {
        let at_rest = |camera| self.frame(camera, scene, scene.focus);
        self.camera.is_some_and(|camera| !at_rest(camera).shows_all(scene, self.viewport))
    }

    pub fn area(&self) -> Option<Rect> {
        Some(self.camera?.area(self.viewport))
    }

    pub fn scale(&self) -> Option<f64> {
        Some(self.camera?.scale)
    }

    pub fn to_scene(&self, on_screen: Point) -> Option<Point> {
        Some(self.camera?.to_scene(on_screen, self.viewport))
    }

    pub fn change_scene(&mut self, old: &Scene, new: &Scene) {
        self.revealing = None;
        let is_whole = |scene: &Scene| scene.blocks_left_out == 0;
        if old.function != new.function || is_whole(old) != is_whole(new) {
            self.mode = CameraMode::Follow;
            self.camera = self.camera.map(|camera| self.frame(camera, new, new.focus));
        } else if self.mode == CameraMode::Held {
            self.mode = CameraMode::KeepZoom;
        }
    }

    pub fn resize(&mut self, viewport: Viewport, animator: &Animator) {
        if viewport.width > 0.0 && viewport.height > 0.0 {
            self.viewport = viewport;
            let camera = self.camera.unwrap_or(Camera::fitting(animator.scene(), viewport));
            self.camera = Some(self.goal(camera, animator));
        }
    }

    pub fn project(&mut self, is_projected: bool) {
        self.viewport.is_projected = is_projected;
        self.steer(CameraMode::Follow);
    }

    pub fn steer(&mut self, mode: CameraMode) {
        (self.mode, self.revealing) = (mode, None);
    }

    /// Pans to `rect`, unless its middle is in view.
    pub fn reveal(&mut self, rect: Rect) {
        let is_followed = self.mode == CameraMode::Follow && self.frame_focus == Some(rect);
        if !is_followed && self.area().is_some_and(|view| !view.contains(rect.centre())) {
            self.revealing = Some(rect.grown(REVEALED_MARGIN));
        }
    }

    pub fn stop_revealing(&mut self) {
        self.revealing = None;
    }

    /// Goes straight there, since a glide over a large graph would be only a blur.
    pub fn visit(&mut self, part: Part, scene: &Scene) {
        if let Some(rect) = part.rect(scene) {
            self.steer(CameraMode::Held);
            self.camera = self.camera.map(|camera| camera.visiting(rect, self.viewport));
        }
    }

    pub fn centre_on(&mut self, centre: Point) {
        self.steer(CameraMode::Held);
        self.camera = self.camera.map(|camera| Camera { centre, ..camera });
    }

    pub fn drag(&mut self, by: Point) {
        self.steer(CameraMode::Held);
        self.camera = self.camera.map(|camera| camera.dragged(by));
    }

    /// Without a point, zooms about the middle of the viewport.
    pub fn zoom(&mut self, factor: f64, about: Option<Point>, animator: &Animator) {
        let about = about.unwrap_or(self.viewport.centre());
        self.steer(CameraMode::Held);
        self.camera =
            self.camera.map(|camera| camera.zoomed(factor, about, animator.scene(), self.viewport));
    }

    pub fn advance(&mut self, milliseconds: f64, animator: &Animator) {
        self.camera = self.camera.map(|camera| {
            let goal = self.goal(camera, animator);
            let next = camera.towards(goal, 1.0 - (-milliseconds / GLIDE).exp());
            let way = camera.centre.distance(goal.centre) * camera.scale.min(goal.scale);
            let is_cut = animator.motion() == Motion::Reduced || way > MAX_GLIDE;
            if is_cut || next.is_near(goal) { goal } else { next }
        });
    }

    pub fn is_moving(&self, animator: &Animator) -> bool {
        self.camera.is_some_and(|camera| !camera.is_near(self.goal(camera, animator)))
    }

    fn goal(&self, camera: Camera, animator: &Animator) -> Camera {
        animator.camera(|scene, focus| self.frame(camera, scene, focus))
    }

    /// Where `camera` belongs for a scene whose action is at `focus`.
    fn frame(&self, camera: Camera, scene: &Scene, focus: Option<Rect>) -> Camera {
        if let Some(rect) = self.revealing {
            return camera.showing(rect, self.viewport);
        }
        let focus = self.frame_focus.or(focus.filter(|_| !self.is_at_opening));
        let places = self.places.iter().find(|places| std::ptr::eq(&*places.scene, scene));
        let (named, matched) =
            places.map_or((&[][..], &[][..]), |places| (&places.named, &places.matched));
        let framed = match self.mode {
            CameraMode::Follow
                if self.prefers_whole
                    && Camera::fitting(scene, self.viewport).scale >= MIN_WHOLE_SCALE =>
            {
                Camera::fitting(scene, self.viewport)
            }
            CameraMode::Follow => {
                Camera::following_all(scene, focus, named, matched, self.viewport)
            }
            CameraMode::Fit => Camera::fitting(scene, self.viewport),
            CameraMode::Held => camera,
            CameraMode::KeepZoom => {
                camera.showing(focus.unwrap_or(scene.heading_rect()), self.viewport)
            }
        };
        // The whole graph includes its labels, but the view moves only if one would be cut off.
        let is_whole = matches!(self.mode, CameraMode::Follow | CameraMode::Fit)
            && framed.shows_all(scene, self.viewport);
        match self.labelled_bounds {
            Some(bounds) if is_whole && !framed.area(self.viewport).encloses(bounds) => {
                Camera::framing(bounds, self.viewport)
            }
            _ => framed,
        }
    }
}
