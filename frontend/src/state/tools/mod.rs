//! The tools beside the graph, what they lay over it, and what is selected or pointed at in it.

mod layers;
mod mode;
mod place;
mod search;
mod source_links;
mod walkthrough;

use std::rc::Rc;

use phiscope_link::{Place, Tab};
use phiscope_scene::tour::Tour;
use phiscope_scene::{Annotation, Name, Part, RowId, Selectable, Selection, Show, Tree};
use phiscope_session::Piece;
use phiscope_session::questions::{Findings, Table};

use super::State;
use super::playback::Player;
pub use mode::Mode;
pub use search::{Search, SearchMsg};
pub use source_links::{Lights, Pointer};
pub use walkthrough::{OpenWalkthrough, WalkthroughMsg};

#[derive(Default)]
pub struct Tools {
    tab: Tab,
    last_experiment: Option<Tab>,
    /// It covers the tab while it is open.
    pub walkthrough: Option<OpenWalkthrough>,
    /// Tells a walkthrough from the one before it, which may be at the very same frame.
    pub walkthroughs_entered: u32,
    pub overlay: Overlay,
    /// The id of the analysis that Analyse shows, once one has been chosen.
    topic: Option<String>,
    /// The dataflow fact or the statement that was clicked.
    pub why: Option<String>,
    /// It may be missing from the step on show, and come back with another.
    pub(super) selection: Option<Selection>,
    pub highlight: Option<Name>,
    pub(super) pointer: Option<Pointer>,
    /// The one rule that the user has asked "why not?" about.
    pub asked_rule: Option<String>,
    /// The rule that the gallery is open at.
    pub gallery: Option<String>,
    /// How often the user has asked to try failed work again.
    pub retries: u32,
    pub search: Option<Search>,
    /// The place of a link or a history entry whose graph has not come yet.
    pub(super) awaited: Option<Place>,
}

/// What a panel puts on the graph while it is open.
#[derive(Clone, Default, PartialEq)]
pub struct Overlay {
    pub annotations: Rc<[Annotation]>,
    /// Brought into view, if it is not.
    pub focus: Option<Part>,
    /// Shown in place of the trace's own step.
    pub show: Option<Show>,
    pub tour: Option<Tour>,
    /// Says over the graph what it shows.
    pub caption: Option<Rc<str>>,
    /// Drawn beside the graph.
    pub tree: Option<Rc<Tree>>,
    pub sheet: Option<Rc<Table>>,
    /// What a click on each of these rows asks.
    pub questions: Rc<[(RowId, String)]>,
    /// Whether it shows a dataflow analysis, whose table can be exported.
    pub is_dataflow: bool,
}

impl Overlay {
    pub fn of(findings: &Findings) -> Overlay {
        Overlay {
            annotations: findings.marks[..].into(),
            focus: findings.focus,
            tree: findings.tree.clone(),
            sheet: findings.sheet.clone(),
            questions: findings.questions[..].into(),
            is_dataflow: findings.sheet.is_some(),
            ..Overlay::default()
        }
    }
}

impl Tools {
    pub fn topic(&self) -> &str {
        self.topic.as_deref().unwrap_or(Place::ANALYSES[0])
    }

    /// `None` while a walkthrough covers it.
    pub fn shown_tab(&self) -> Option<Tab> {
        self.walkthrough.is_none().then_some(self.tab)
    }

    /// What the graph shows.
    pub fn on_show<'a>(&'a self, player: &'a Player) -> &'a Show {
        self.overlay.show.as_ref().unwrap_or(&player.show)
    }

    /// What the card's sentence names, unless the graph shows something else than its step.
    pub fn named_by_step(&self, player: &Player) -> Vec<Name> {
        let card = player
            .frame
            .card()
            .filter(|_| self.overlay.show.is_none() && self.walkthrough.is_none());
        let name = |piece: &Piece| if let Piece::Code(_, name) = piece { *name } else { None };
        card.map_or(Vec::new(), |card| card.reason.iter().filter_map(name).collect())
    }

    /// The selection, if the graph has it.
    pub fn selection_in(&self, player: &Player) -> Option<Selection> {
        let scene = self.on_show(player).resting_scene();
        self.selection?.within(scene, self.selectable())
    }

    /// Only Why not has something to say about every instruction.
    pub fn selectable(&self) -> Selectable {
        if self.shown_tab() == Some(Tab::WhyNot) { Selectable::AllRows } else { Selectable::Phis }
    }

    pub(super) fn set_topic(&mut self, topic: String) {
        (self.topic, self.why) = (Some(topic), None);
        self.selection = self.selection.map(|selection| Selection::of_block(selection.block));
    }

    /// Forgets what belonged to the panel that was on show until now.
    fn change_panel(&mut self) {
        (self.asked_rule, self.why, self.overlay) = (None, None, Overlay::default());
    }
}

impl State {
    pub(super) fn show_tab(&mut self, tab: Tab) {
        self.leave_walkthrough();
        if tab != self.tools.tab {
            self.tools.tab = tab;
            self.tools.change_panel();
        }
        if Mode::of(tab) == Mode::Experiment {
            self.tools.last_experiment = Some(tab);
        }
        if tab == Tab::Steps {
            self.tools.selection = None;
        }
    }

    pub(super) fn select(&mut self, selection: Option<Selection>) {
        (self.tools.selection, self.tools.asked_rule, self.tools.why) = (selection, None, None);
    }

    pub(super) fn select_next(&mut self, by: isize) {
        let Some(player) = &self.playback.player else { return };
        let all =
            Selection::all(self.tools.on_show(player).resting_scene(), self.tools.selectable());
        let selected = self.tools.selection_in(player);
        let now = all.iter().position(|&selection| Some(selection) == selected);
        let next = now.map_or(by.min(0), |now| now as isize + by);
        self.select(Some(all[next.rem_euclid(all.len() as isize) as usize]));
    }

    pub(super) fn set_overlay(&mut self, from: Option<Tab>, overlay: Overlay) {
        if from != self.tools.shown_tab() {
            return;
        }
        if let Some(player) =
            self.playback.player.as_mut().filter(|_| overlay.show.is_some() || from.is_none())
        {
            player.rest();
        }
        self.tools.overlay = overlay;
    }

    pub(super) fn ask_why_not(&mut self, rule: Option<String>) {
        self.show_tab(Tab::WhyNot);
        (self.tools.selection, self.tools.asked_rule, self.tools.gallery) = (None, rule, None);
    }
}
