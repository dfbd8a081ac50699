//! The trace on show, and moving through it by hand or by playing.

mod pacing;
mod player;
mod tracing;

use std::ops::Range;
use std::rc::Rc;

use phiscope_link::Tab;
use phiscope_scene::View;
use phiscope_session::{Frame, FunctionEntry, Problem};

use super::{Effect, State};
pub use player::{Move, Player};

/// How long playing rests on a step at normal speed, so that its card can be read.
const READING_MS: f64 = 1400.0;

pub struct Playback {
    /// The last good trace, which stays while the document has a problem.
    pub player: Option<Player>,
    /// Whether the player's trace is that of the document as it is now.
    pub is_current: bool,
    pub arrival: Arrival,
    pub problem: Option<Problem>,
    pub functions: Rc<[FunctionEntry]>,
    /// Those that the text had when the document last took its function from a trace.
    adopted_functions: Rc<[FunctionEntry]>,
    pub is_playing: bool,
    /// 1 is the usual pace.
    pub speed: f64,
    /// What the user has folded of a big function.
    pub view: View,
    /// The states before and after the pass that is shown as if it were one step.
    pub whole_pass: Option<Range<usize>>,
    /// The trace that is on its way opens at the spotlight of its step.
    pub(super) arrives_held: bool,
}

/// Why a trace was asked for, which decides how it is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    Opened,
    /// The settings changed, so it is no surprise if the step is gone.
    Retuned,
    /// A step was made by hand, and is played.
    Applied,
    /// Steps by hand were taken back.
    Undone,
    /// The passes took over, and are played.
    Resumed,
    /// A lesson turned to a page, whose step is played if it is a later one.
    Turned,
}

impl Arrival {
    /// Whether the user made or took back steps by hand.
    pub fn is_by_hand(self) -> bool {
        matches!(self, Arrival::Applied | Arrival::Undone | Arrival::Resumed)
    }
}

impl Default for Playback {
    fn default() -> Playback {
        Playback {
            player: None,
            is_current: false,
            arrival: Arrival::Opened,
            problem: None,
            functions: Rc::new([]),
            adopted_functions: Rc::new([]),
            is_playing: false,
            speed: 1.0,
            view: View::default(),
            whole_pass: None,
            arrives_held: false,
        }
    }
}

impl Playback {
    /// The player, if its trace is that of the document as it is now.
    pub fn current(&self) -> Option<&Player> {
        self.player.as_ref().filter(|_| self.is_current)
    }

    /// The player, if it also shows the step that the user asked for.
    pub fn settled(&self) -> Option<&Player> {
        self.current().filter(|player| player.step == player.wanted)
    }

    /// The frame that the worker should make next.
    pub fn missing_frame(&self) -> Option<(usize, View)> {
        self.player.as_ref()?.missing_frame()
    }

    pub(super) fn receive(&mut self, step: usize, view: &View, frame: Frame) {
        if let Some(player) = &mut self.player {
            player.receive(step, view, frame);
        }
    }

    pub(super) fn clear(&mut self) {
        (self.player, self.functions) = (None, Rc::new([]));
    }

    /// Tells the player which view its frames are wanted in.
    pub(super) fn show_in_view(&mut self, tab: Option<Tab>) {
        let Some(player) = &mut self.player else { return };
        player.set_view(match tab {
            _ if !player.frame.scene().is_big => View::default(),
            // A run goes through every row, wherever the step is.
            Some(Tab::Run) => View { is_unfolded: true, ..View::default() },
            _ => self.view.clone(),
        });
    }
}

impl State {
    /// Where the transport is, and its last step.
    pub fn progress(&self) -> (usize, usize) {
        match (&self.tools.walkthrough, &self.playback.player) {
            (Some(walkthrough), _) => walkthrough.progress(),
            (None, Some(player)) => (player.wanted, player.last()),
            (None, None) => (0, 0),
        }
    }

    /// Moves through the walkthrough if one is open, and else through the trace.
    pub(super) fn go(&mut self, movement: Move) {
        let holds_spotlight = self.holds_spotlight_at(self.tools.shown_tab());
        let movement = self.playback.across_whole_pass(movement);
        let playback = &mut self.playback;
        let Some(player) = &mut playback.player else { return };
        self.tools.highlight = None;
        if let Some(walkthrough) = &mut self.tools.walkthrough {
            walkthrough.go(movement);
            self.tools.why = None;
            playback.is_playing &= !walkthrough.is_at_end();
            return;
        }
        player.go(movement, holds_spotlight);
        playback.is_playing &= player.wanted < player.last();
        if player.step != player.wanted {
            self.effects.push(Effect::ResumeTracing);
        }
        if let Some(document) = self.document.as_mut().filter(|_| playback.is_current) {
            document.place.step = Some(player.outline.bookmark(player.wanted));
            self.end_outdated_pacing();
            // A lesson's page tells of the graph after its step.
            if !self.playback.is_held() && self.playback.whole_pass.is_none() {
                self.follow_stepper();
            }
            self.remember();
        }
    }

    pub(super) fn play(&mut self) {
        let (step, last) = self.progress();
        self.playback.is_playing = last > 0;
        if step < last || self.playback.is_held() {
            self.go(Move::Next);
        } else {
            self.go(Move::First);
            self.read_then_play_on();
        }
    }

    pub(super) fn pause(&mut self) {
        self.playback.is_playing = false;
        self.effects.push(Effect::PlayOnAfter(None));
    }

    pub(super) fn read_then_play_on(&mut self) {
        if self.playback.is_playing {
            self.effects.push(Effect::PlayOnAfter(Some((READING_MS / self.playback.speed) as u32)));
        }
    }
}
