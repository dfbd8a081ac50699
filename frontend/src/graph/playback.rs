//! How far the step on show has played.

use std::rc::Rc;

use gloo::utils::window;
use phiscope_scene::animation::{Animation, Motion, SPOTLIGHT_ENDS, travelled};
use phiscope_scene::{Camera, Rect, Scene, Show};

/// At the usual pace.
const STEP_MILLISECONDS: f64 = 1700.0;

pub struct Playback {
    show: Show,
    /// The step's animation while it plays, and then a still one of the scene that it left.
    moment: Moment,
    is_moving: bool,
}

/// Which frame of which animation.
#[derive(Clone)]
pub struct Moment {
    pub animation: Rc<Animation>,
    pub time: f64,
    pub motion: Motion,
}

impl PartialEq for Moment {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.animation, &other.animation) && self.time == other.time
    }
}

impl Playback {
    pub fn new(show: Show, previous: Option<&Playback>) -> Self {
        let interrupted = previous.filter(|previous| previous.is_moving);
        let time = match (&show, interrupted.map(|previous| (&previous.show, previous.moment.time)))
        {
            // A change of mind turns round where it is.
            (Show::Forward(step), Some((Show::Backward(same), time)))
            | (Show::Backward(step), Some((Show::Forward(same), time)))
                if Rc::ptr_eq(step, same) =>
            {
                time
            }
            // Someone who presses on without waiting would see nothing but spotlights.
            (Show::Forward(_), Some(_)) => SPOTLIGHT_ENDS,
            (Show::Forward(_), None) => 0.0,
            _ => 1.0,
        };
        let (animation, is_moving) = match &show {
            Show::Rest(scene) => (Animation::still(scene), false),
            Show::Forward(step) | Show::Backward(step) => (Animation::new(step), true),
        };
        let query = window().match_media("(prefers-reduced-motion: reduce)").ok().flatten();
        let motion =
            if query.is_some_and(|query| query.matches()) { Motion::Reduced } else { Motion::Full };
        Playback { show, moment: Moment { animation: Rc::new(animation), time, motion }, is_moving }
    }

    /// Returns whether this brought the step to its end.
    pub fn advance(&mut self, milliseconds: f64) -> bool {
        if !self.is_moving {
            return false;
        }
        let direction = if matches!(self.show, Show::Backward(_)) { -1.0 } else { 1.0 };
        self.moment.time += direction * milliseconds / STEP_MILLISECONDS;
        if !(0.0..=1.0).contains(&self.moment.time) {
            self.moment.animation = Rc::new(Animation::still(self.scene()));
            self.moment.time = 1.0;
            self.is_moving = false;
        }
        !self.is_moving
    }

    pub fn is_moving(&self) -> bool {
        self.is_moving
    }

    pub fn motion(&self) -> Motion {
        self.moment.motion
    }

    pub fn moment(&self) -> Moment {
        self.moment.clone()
    }

    /// The scene that is on show, or will be when the step has played.
    pub fn scene(&self) -> &Rc<Scene> {
        self.show.resting_scene()
    }

    /// Where the camera belongs now, given how to `frame` a scene and the place of the action.
    pub fn camera(&self, frame: impl Fn(&Scene, Option<Rect>) -> Camera) -> Camera {
        match &self.show {
            Show::Forward(step) | Show::Backward(step) if self.is_moving => {
                let opening =
                    frame(&step.before, self.moment.animation.opening_focus.or(step.after.focus));
                let closing = frame(&step.after, step.after.focus);
                opening.towards(closing, travelled(self.moment.time, self.moment.motion))
            }
            _ => frame(self.scene(), self.scene().focus),
        }
    }
}
