//! The state of the walkthrough and of the overlays.

use phiscope_link::OverlayName;
use phiscope_scene::Selection;
use phiscope_session::questions::{Flavour, Topic};
use yew::prelude::*;

use super::{App, Arrival};
use crate::panels::{EXPLORE, Walkthrough};
use crate::player::{Move, Player};

/// Stands in for a tab while the walkthrough has the right-hand column.
const WALKTHROUGH: &str = "Walkthrough";

pub enum SsaMsg {
    EnterWalk,
    LeaveWalk,
    SetFlavour(Flavour),
    /// A state of the walkthrough is on show.
    Walked {
        last: usize,
        is_moving: bool,
    },
    SetTopic(Topic),
    ShowPhiSources(bool),
}

pub struct Walk {
    flavour: Flavour,
    wanted: usize,
    /// `None` until the worker has said. Moves count meanwhile, so that none is lost.
    last: Option<usize>,
    /// What to go back to.
    tab: &'static str,
    shows_source: bool,
}

impl App {
    pub(super) fn update_ssa(&mut self, message: SsaMsg) {
        match (message, &mut self.walk) {
            (SsaMsg::EnterWalk, None) => self.enter_walk(),
            (SsaMsg::LeaveWalk, _) => self.leave_walk(),
            (SsaMsg::SetFlavour(flavour), Some(walk)) if flavour != walk.flavour => {
                // From one flavour's result to another's, which is the comparison to make.
                if walk.last.take() == Some(walk.wanted) {
                    walk.wanted = usize::MAX;
                }
                walk.flavour = flavour;
            }
            (SsaMsg::Walked { last, is_moving }, Some(walk)) => {
                (walk.wanted, walk.last) = (walk.wanted.min(last), Some(last));
                if !is_moving {
                    self.read_then_play_on();
                }
            }
            (SsaMsg::SetTopic(topic), _) => {
                self.topic = topic;
                self.selection = self.selection.map(|it| Selection { phi: None, ..it });
            }
            (SsaMsg::ShowPhiSources(shows), _) => {
                self.revise(|document| document.input.phi_sources = shows);
                self.arrival = Arrival::Retuned;
            }
            _ => {}
        }
    }

    fn enter_walk(&mut self) {
        let Some(step) = self.player.as_ref().map(|player| player.step) else { return };
        self.pause();
        self.go(Move::To(step));
        let (tab, shows_source) = (self.tab, std::mem::take(&mut self.shows_source));
        self.show_tab(WALKTHROUGH);
        self.selection = None;
        self.walk =
            Some(Walk { flavour: Flavour::Pruned, wanted: 0, last: None, tab, shows_source });
    }

    pub(super) fn leave_walk(&mut self) {
        if let Some(Walk { tab, shows_source, .. }) = self.walk.take() {
            self.pause();
            self.shows_source |= shows_source;
            self.show_tab(tab);
        }
    }

    /// Returns whether there was a walkthrough to take the move.
    pub(super) fn go_in_walk(&mut self, movement: Move) -> bool {
        let Some(walk) = &mut self.walk else { return false };
        let last = walk.last.unwrap_or(usize::MAX);
        walk.wanted = movement.from(walk.wanted, last);
        self.playing &= walk.wanted < last;
        self.highlight = None;
        true
    }

    /// Where the transport is, and its last step.
    pub(super) fn progress(&self) -> (usize, usize) {
        match (&self.walk, &self.player) {
            (Some(Walk { wanted, last: Some(last), .. }), _) => (*wanted, *last),
            (Some(_), _) => (0, 1),
            (None, Some(player)) => (player.wanted, player.last()),
            (None, None) => (0, 0),
        }
    }

    pub(super) fn walkthrough(&self, player: &Player) -> Html {
        html! {
            if let Some(Walk { flavour, wanted, .. }) = self.walk {
                <Walkthrough bench={self.bench(player)} {flavour} state={wanted} />
            }
        }
    }

    /// Writes the overlay on show into the document, for links and the history.
    pub(super) fn keep_overlay(&mut self) {
        let (Some(player), Some(document), true) =
            (&self.player, &mut self.document, self.is_current)
        else {
            return;
        };
        let overlay = (self.tab == EXPLORE).then(|| {
            let blocks = &player.frame.scene().blocks;
            let block = self.selection.and_then(|it| blocks.iter().find(|at| at.id == it.block));
            OverlayName { topic: self.topic.id().into(), block: block.map(|it| it.name.clone()) }
        });
        if overlay != document.overlay {
            document.overlay = overlay;
            self.remember();
        }
    }

    /// Shows the awaited overlay, once its trace is here.
    pub(super) fn restore_overlay(&mut self) {
        let overlay = self.awaited_overlay.take_if(|_| self.is_current);
        let (Some(player), Some(overlay)) = (&self.player, overlay) else { return };
        let Some(topic) = Topic::ALL.into_iter().find(|it| it.id() == overlay.topic) else {
            return;
        };
        let mut blocks = player.frame.scene().blocks.iter();
        let block = blocks.find(|it| Some(&it.name) == overlay.block.as_ref()).map(|it| it.id);
        self.selection = block.map(|block| Selection { block, phi: None });
        self.topic = topic;
        self.show_tab(EXPLORE);
    }
}
