//! Entering a walkthrough of the step or the state on show, moving through it, and leaving it.

use std::mem::take;

use phiscope_link::WalkthroughPlace;

use crate::state::State;
use crate::state::playback::Move;

pub enum WalkthroughMsg {
    Enter(WalkthroughPlace),
    Leave,
    /// With the frame to show, if it is not the one of the same number.
    SetVariant(String, Option<usize>),
    /// A frame is on show.
    Shown {
        last: usize,
        is_moving: bool,
    },
}

pub struct OpenWalkthrough {
    /// Its frame is the one that the user asked for.
    pub place: WalkthroughPlace,
    /// `None` until the worker has said. Moves count meanwhile, so that none is lost.
    last: Option<usize>,
    /// The source was hidden to make room, and comes back afterwards.
    hid_source: bool,
}

impl OpenWalkthrough {
    pub(in crate::state) fn go(&mut self, movement: Move) {
        self.place.frame = movement.from(self.place.frame, self.last.unwrap_or(usize::MAX));
    }

    pub(in crate::state) fn is_at_end(&self) -> bool {
        self.place.frame == self.last.unwrap_or(usize::MAX)
    }

    /// The frame, and the last one.
    pub(in crate::state) fn progress(&self) -> (usize, usize) {
        self.last.map_or((0, 1), |last| (self.place.frame, last))
    }

    fn set_variant(&mut self, variant: String) {
        if variant != self.place.variant {
            // From one variant's result to another's, which is the comparison to make.
            if self.is_at_end() {
                self.place.frame = usize::MAX;
            }
            (self.place.variant, self.last) = (variant, None);
        }
    }
}

impl State {
    pub(in crate::state) fn update_walkthrough(&mut self, message: WalkthroughMsg) {
        match (message, &mut self.tools.walkthrough) {
            (WalkthroughMsg::Enter(place), None) => self.enter_walkthrough(place),
            (WalkthroughMsg::Leave, _) => self.leave_walkthrough(),
            (WalkthroughMsg::SetVariant(variant, frame), Some(open)) => {
                open.set_variant(variant);
                open.place.frame = frame.unwrap_or(open.place.frame);
            }
            (WalkthroughMsg::Shown { last, is_moving }, Some(open)) => {
                (open.place.frame, open.last) = (open.place.frame.min(last), Some(last));
                if !is_moving {
                    self.read_then_play_on();
                }
            }
            _ => {}
        }
    }

    pub(super) fn enter_walkthrough(&mut self, place: WalkthroughPlace) {
        let Some(step) = self.playback.player.as_ref().map(|player| player.step) else { return };
        self.pause();
        self.go(Move::To(step));
        let hid_source = take(&mut self.window.shows_source);
        self.tools.walkthrough = Some(OpenWalkthrough { place, last: None, hid_source });
        self.tools.walkthroughs_entered += 1;
        self.tools.selection = None;
        self.tools.change_panel();
    }

    pub(in crate::state) fn leave_walkthrough(&mut self) {
        if let Some(OpenWalkthrough { hid_source, .. }) = self.tools.walkthrough.take() {
            self.pause();
            self.window.shows_source |= hid_source;
            self.tools.change_panel();
            self.show_tab(self.tools.tab);
        }
    }
}
