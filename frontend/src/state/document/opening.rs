//! Opening, changing and saving the document.

use phiscope_link::{Language, Notation, Program, Trial};

use super::{Document, Origin};
use crate::state::playback::Arrival;
use crate::state::{Address, Choice, Effect, Load, Notices, PageMode, State};

/// What an entry of the browser's history stands for.
pub struct Visit {
    pub document: Document,
    pub address: Address,
    /// Why the document is not the one that the address asks for.
    pub error: Option<String>,
}

impl State {
    pub(in crate::state) fn navigate(&mut self) {
        self.tools.gallery = None;
        // Until its document is here, the new entry must not be written with the old one.
        self.window.address = Address::Foreign;
        self.effects.push(Effect::Load(Load::Visit));
    }

    pub(in crate::state) fn arrive(&mut self, visit: Result<Visit, String>) {
        match visit {
            Ok(Visit { document, address, error }) => {
                self.window.address = address;
                self.take_up(document, Arrival::Opened);
                self.notices.notice = error;
                self.remember();
            }
            Err(why) => {
                (self.document, self.playback.player) = (None, None);
                self.notices.notice = Some(why);
            }
        }
    }

    pub(in crate::state) fn choose(&mut self, choice: Choice) {
        let document = match choice {
            Choice::Lesson(id) => return self.effects.push(Effect::Load(Load::Lesson(id))),
            Choice::Draft(id) => return self.effects.push(Effect::Load(Load::Draft(id))),
            Choice::Example(example) => Document::example(example),
            Choice::Blank => {
                self.playback.clear();
                self.effects.push(Effect::FocusSource);
                let language =
                    self.document.as_ref().map_or(Language::C, |old| old.program.language);
                let program = Program { text: "".into(), language };
                Document::new_draft(self.browser.new_draft_id(), program)
            }
        };
        self.effects.push(Effect::CancelLoad);
        self.open_chosen(Ok(document));
    }

    pub(in crate::state) fn open_chosen(&mut self, chosen: Result<Document, String>) {
        let document = match chosen {
            Ok(document) => document,
            Err(why) => return self.notices.notice = Some(why),
        };
        self.tools.asked_rule = None;
        // An author opens another program in order to write about it.
        let being_written = self.open_lesson().filter(|open| open.is_editing).cloned();
        let open_lesson = document.open_lesson.or(being_written);
        self.open(Document { open_lesson, ..document }, Arrival::Opened);
    }

    /// Opens `document` in a new entry of the history.
    pub(in crate::state) fn open(&mut self, document: Document, arrival: Arrival) {
        // A frame shares its history with the page around it.
        if self.window.mode == PageMode::Embed {
            self.window.address = Address::Foreign;
        } else {
            self.window.address = Address::Plain;
            self.effects.push(Effect::PushHistory(document.clone()));
        }
        self.take_up(document, arrival);
        self.save();
    }

    /// Shows `document` in place of the one that is open. The history is left to the caller.
    pub(in crate::state) fn take_up(&mut self, document: Document, arrival: Arrival) {
        let has_lesson = document.open_lesson.is_some();
        // A lesson takes the place of the source, and gives it back.
        if self.open_lesson().is_some() != has_lesson {
            self.leave_walkthrough();
            self.window.shows_source = !has_lesson && self.browser.is_wide();
            self.course.is_folded = false;
        }
        // A link or a reload brings the reader's choice of notation, and another lesson has none.
        let page = document.open_lesson.as_ref().and_then(|open| open.shown_page());
        if page.is_none_or(|page| page.place.settings.notation.is_none()) {
            self.course.notation = page.and(document.place.settings.notation);
        }
        // A document that asks for no tab leaves the open one as it is.
        let chooses_tools = has_lesson || document.place.names_a_tool();
        self.document = Some(Document { overwritten: None, ..document });
        (self.notices, self.tools.awaited) = (Notices::default(), None);
        if chooses_tools {
            self.take_up_place();
        }
        self.trace(arrival);
    }

    /// Changes what is traced. The old steps mean nothing then, so it starts before the passes.
    pub(in crate::state) fn change(&mut self, change: impl FnOnce(&mut Document)) {
        self.revise(Arrival::Opened, |document| {
            change(document);
            document.place.step = None;
        });
    }

    /// Changes the document, keeps it, and traces it again.
    pub(in crate::state) fn revise(
        &mut self,
        arrival: Arrival,
        change: impl FnOnce(&mut Document),
    ) {
        let Some(document) = &mut self.document else { return };
        change(document);
        self.keep_change();
        self.trace(arrival);
    }

    pub(in crate::state) fn set_pipeline(&mut self, pipeline: String) {
        self.notices.notice = None;
        self.change(|document| document.choose_pipeline(pipeline));
    }

    pub(in crate::state) fn retune(&mut self, pipeline: String) {
        self.notices.notice = None;
        self.revise(Arrival::Retuned, |document| document.choose_pipeline(pipeline));
    }

    pub(in crate::state) fn set_law(&mut self, law: Option<String>) {
        self.keep_as_draft();
        self.revise(Arrival::Retuned, |document| document.recipe.law = law);
    }

    pub(in crate::state) fn set_notation(&mut self, notation: Notation) {
        let Some(place) = self.document.as_ref().map(|document| document.place.clone()) else {
            return;
        };
        if self.open_lesson().is_some() {
            self.course.notation = Some(notation);
        }
        self.revise(Arrival::Retuned, |document| document.place.settings.notation = Some(notation));
        // Tracing again closes a walkthrough.
        if place.walkthrough.is_some() {
            self.tools.awaited = Some(place);
        }
    }

    pub(in crate::state) fn set_trial(&mut self, trial: Trial) {
        let Some(document) = self.document.as_mut().filter(|open| open.place.trial != trial) else {
            return;
        };
        let is_new_edit = trial.rewrite != document.place.trial.rewrite;
        document.place.trial = trial;
        if is_new_edit {
            self.keep_as_draft();
        }
        self.keep_change();
    }

    /// Saves a change of the user's. If another tab has the draft, the change goes into a copy.
    fn keep_change(&mut self) {
        if let Some(Document { origin: origin @ Origin::Draft(_), .. }) = &mut self.document {
            *origin = Origin::OwnDraft(self.browser.new_draft_id());
        }
        self.save();
        self.remember();
    }

    /// Makes an example or a link a draft, because the user has done work on it.
    pub(super) fn keep_as_draft(&mut self) {
        if let Some(Document { origin, open_lesson: None, .. }) = &mut self.document
            && matches!(origin, Origin::Example(_) | Origin::Link)
        {
            *origin = Origin::OwnDraft(self.browser.new_draft_id());
        }
    }

    pub(in crate::state) fn save(&mut self) {
        if let Some(document @ Document { origin: Origin::OwnDraft(id), .. }) = &self.document {
            self.effects.push(Effect::SaveDraft { id: id.clone(), document: document.clone() });
        }
    }

    /// Brings the history's current entry up to date.
    pub(in crate::state) fn remember(&mut self) {
        let address = self.window.address;
        if let Some(document) = self.document.as_ref().filter(|_| address != Address::Foreign) {
            self.effects.push(Effect::ReplaceHistory(document.clone(), address));
        }
    }
}

impl Document {
    fn choose_pipeline(&mut self, pipeline: String) {
        (self.recipe.pipeline, self.is_pipeline_given) = (pipeline, false);
    }
}
