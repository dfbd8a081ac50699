//! Keeps the tools and the document's place in step. The tools hold ids, which mean something in
//! one trace only. The place holds names, which links and the history can keep.

use phiscope_link::{Place, Tab};
use phiscope_scene::{Scene, Selectable, Selection};

use crate::state::State;

impl State {
    /// Opens the tab that the document was left at. The rest follows once its graph is here.
    pub(in crate::state) fn take_up_place(&mut self) {
        let Some(place) = self.document.as_ref().map(|document| document.place.clone()) else {
            return;
        };
        self.show_tab(place.tab);
        self.tools.topic = place.analysis.clone().or(self.tools.topic.take());
        self.tools.awaited = (place.overlay().is_some() || place.block.is_some()).then_some(place);
    }

    /// Selects what the awaited place names, and opens its walkthrough, if its graph is here.
    pub(in crate::state) fn restore_place(&mut self) {
        let Some(player) = self.playback.settled() else { return };
        let Some(place) = self.tools.awaited.take() else { return };
        self.tools.selection = selection_at(&place, player.frame.scene());
        let offered = player.frame.card().and_then(|card| card.walkthrough.clone());
        match place.walkthrough {
            // An analysis can be walked through at any step, and leaving it shows its solution.
            Some(walkthrough) if Place::ANALYSES.contains(&&*walkthrough.id) => {
                self.show_tab(Tab::Explore);
                self.tools.set_topic(walkthrough.id.clone());
                self.enter_walkthrough(walkthrough);
            }
            Some(mut walkthrough)
                if let Some(offered) = offered.filter(|it| it.id == walkthrough.id) =>
            {
                if walkthrough.variant.is_empty() {
                    walkthrough.variant = offered.variant;
                }
                self.enter_walkthrough(walkthrough);
            }
            _ => {}
        }
        self.tools.why = place.why;
    }

    /// Writes what the tools show into the document, for links and the history.
    pub(in crate::state) fn record_place(&mut self) {
        let tools = &self.tools;
        let Some(document) = self.document.as_mut().filter(|_| tools.awaited.is_none()) else {
            return;
        };
        let tab = tools.shown_tab().unwrap_or_default();
        let mut place = Place {
            tab,
            analysis: (tab == Tab::Explore).then(|| tools.topic().into()),
            why: tools.why.clone(),
            walkthrough: tools.walkthrough.as_ref().map(|open| open.place.clone()),
            ..document.place.clone()
        };
        if place.overlay().is_none() {
            place.deselect();
        } else if let Some(player) = self.playback.current() {
            let scene = player.frame.scene();
            place.deselect();
            if let Some(selection) = tools.selection {
                name_selection(&mut place, selection, scene, tools.selectable());
            }
        }
        if place != document.place {
            document.place = place;
            self.remember();
        }
    }
}

fn selection_at(place: &Place, scene: &Scene) -> Option<Selection> {
    let is_named = |name: &str, selection: &Selection| {
        selection.phi_in(scene).is_some_and(|phi| phi.result() == Some(name))
    };
    let phi = place.phi.as_ref().and_then(|name| {
        Selection::all(scene, Selectable::Phis).into_iter().find(|phi| is_named(name, phi))
    });
    phi.or_else(|| Selection::named(scene, place.block.as_ref()?, place.row))
}

fn name_selection(place: &mut Place, selection: Selection, scene: &Scene, selectable: Selectable) {
    place.block = selection.block_in(scene).map(|block| block.name.clone());
    match selection.phi_in(scene) {
        Some(phi) => place.phi = phi.result().map(Into::into),
        None => {
            place.row = selection.within(scene, selectable).and_then(|row| row.number_in(scene))
        }
    }
}
