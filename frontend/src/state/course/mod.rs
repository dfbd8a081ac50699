//! How the open lesson drives the stepper, and follows it.

mod authoring;
mod clicker;
mod open_lesson;
mod presenting;
pub mod writing;

use std::rc::Rc;

use phiscope_lesson::{Exercise, Lesson, Page};
use phiscope_link::{Landing, Notation, Place, StepName, Trial};
use phiscope_scene::{Annotation, BlockId};
use phiscope_session::Outline;

use super::document::{Document, HandHistory, Origin, steps_by_hand};
use super::playback::Arrival;
use super::{Effect, Load, Note, State};
pub use authoring::AuthorMsg;
pub use open_lesson::OpenLesson;

const EDIT_KEPT: &str = "Your edit of the program is kept under Open, and Back returns to it.";

pub enum CourseMsg {
    Turn(usize),
    /// A step of the page's program, from a link in its text.
    ShowStep(Option<StepName>),
    Point(Pointing),
    Answered,
    /// On a narrow screen, the lesson and the steps take turns.
    Fold,
    Close,
    /// This takes the place of a lesson that was closed.
    Closed(Box<Document>),

    Practise,
    PractiseOnRandomGraph,
    Author(AuthorMsg),
}

/// What the page keeps about lessons. The one that is open is part of the [`Document`], since
/// links and the history keep it.
#[derive(Default)]
pub struct Course {
    pub pointing: Pointing,
    pub is_folded: bool,
    pub answers_stored: u32,
    /// The reader's choice, for the pages that name no notation.
    pub notation: Option<Notation>,
    /// The line to preview once the author's latest text has been read.
    awaited_preview: Option<usize>,
    left_pages: Vec<PageWork>,
    /// The presenter's own `left_pages`, while they present.
    put_away: Vec<PageWork>,
}

/// What an exercise does with the graph.
#[derive(Clone, Default)]
pub struct Pointing {
    pub annotations: Vec<Annotation>,
    /// Takes the clicks on blocks, which would otherwise select them.
    pub on_pick: Option<Rc<dyn Fn(BlockId)>>,
    /// The list of steps would give the answer away.
    pub hides_next_steps: bool,
}

/// What the reader did on a page besides answering, kept for when they turn back to it.
struct PageWork {
    /// See [`Lesson::answer_key`].
    page: u64,
    hand_history: HandHistory,
    /// If it has an edit of the reader's.
    trial: Option<Trial>,
}

impl Course {
    /// Keeps what was done on the page that `old` leaves, and gives `next` what was done on its
    /// own. Returns a note if steps by hand leave the screen.
    fn swap_page_work(
        &mut self,
        old: &Document,
        is_on_page: bool,
        next: &mut Document,
    ) -> Option<Note> {
        let open = old.open_lesson.as_ref()?;
        let (lesson, page) = (open.lesson.as_ref()?, open.shown_page()?);
        let key = |index: usize| lesson.answer_key(index.min(lesson.pages.len() - 1));
        let mut lost = 0;
        // A draft keeps its own work.
        if !matches!(old.origin, Origin::OwnDraft(_)) {
            let (mut hand_history, recipe) = (old.hand_history.clone(), old.recipe.clone());
            // Those steps are the answer, which is stored, and made again on turning back.
            let is_answer = is_on_page && matches!(page.exercise, Some(Exercise::Smallest { .. }));
            if !is_answer && recipe.by_hand != next.recipe.by_hand {
                let function = recipe.function.unwrap_or_default();
                lost = hand_history.replace(&function, recipe.by_hand, &page.recipe.by_hand);
            }
            hand_history.unpark_all();
            let is_edited = |trial: &Trial| {
                trial.rewrite != page.place.trial.rewrite || !trial.set_aside.is_empty()
            };
            let trial = Some(old.place.trial.clone()).filter(is_edited);
            self.left_pages.retain(|work| work.page != key(open.page));
            self.left_pages.push(PageWork { page: key(open.page), hand_history, trial });
        }
        self.give_page_work(next);
        let (steps, number) = (steps_by_hand(lost), open.page + 1);
        (lost > 0).then(|| {
            Note::new(format!(
                "Page {number} keeps your {steps}. To restore them, press Redo on that page, \
                 under By hand."
            ))
        })
    }

    /// Gives `next` what was done on its page before.
    fn give_page_work(&self, next: &mut Document) {
        let Some(OpenLesson { lesson: Some(lesson), page, .. }) = &next.open_lesson else { return };
        next.place.settings.notation = next.place.settings.notation.or(self.notation);
        let key = lesson.answer_key((*page).min(lesson.pages.len() - 1));
        if let Some(work) = self.left_pages.iter().find(|work| work.page == key) {
            next.hand_history = work.hand_history.clone();
            if let Some(trial) = &work.trial {
                next.place.trial = trial.clone();
            }
        }
    }
}

impl State {
    pub fn open_lesson(&self) -> Option<&OpenLesson> {
        self.document.as_ref()?.open_lesson.as_ref()
    }

    fn open_lesson_mut(&mut self) -> Option<&mut OpenLesson> {
        self.document.as_mut()?.open_lesson.as_mut()
    }

    /// The open lesson and its page, unless the editor has their place.
    fn being_read(&self) -> Option<(&OpenLesson, &Lesson)> {
        let open = self.open_lesson().filter(|open| !open.is_editing)?;
        Some((open, open.lesson.as_ref()?))
    }

    pub(super) fn update_course(&mut self, message: CourseMsg) {
        match message {
            CourseMsg::Turn(page) => self.turn(page, |_| {}),
            CourseMsg::ShowStep(step) => {
                let Some(page) = self.open_lesson().map(|open| open.page) else { return };
                self.turn(page, |place| {
                    place.step = step;
                    if place.walkthrough.take().is_some() {
                        place.deselect();
                    }
                });
            }
            CourseMsg::Point(pointing) => self.course.pointing = pointing,
            CourseMsg::Answered => self.course.answers_stored += 1,
            CourseMsg::Fold => {
                self.course.is_folded = !self.course.is_folded && !self.window.shows_source;
                (self.window.shows_source, self.window.shows_step_list) = (false, false);
            }
            CourseMsg::Close => self.close_lesson(),
            CourseMsg::Closed(document) => self.open(*document, Arrival::Opened),
            CourseMsg::Practise => {
                let Some(player) = &self.playback.player else { return };
                let practice = Load::Practice(player.input.clone(), player.outline.clone());
                self.effects.push(Effect::Load(practice));
            }
            CourseMsg::PractiseOnRandomGraph => {
                self.effects.push(Effect::Load(Load::RandomPractice))
            }
            CourseMsg::Author(message) => self.update_authoring(message),
        }
    }

    fn turn(&mut self, page: usize, adjust: impl FnOnce(&mut Place)) {
        self.leave_whole_pass();
        let Some((mut next, note)) = self.leave_page_for(page) else { return };
        adjust(&mut next.place);
        self.show_page(next);
        self.notices.note = note;
    }

    fn show_page(&mut self, next: Document) {
        let is_edit = |old: &Document| {
            matches!(old.origin, Origin::OwnDraft(_)) && old.origin_in_lesson().is_none()
        };
        if self.document.as_ref().is_some_and(is_edit) {
            self.open(next, Arrival::Turned);
            self.notices.notice = Some(EDIT_KEPT.to_owned());
        } else {
            self.take_up(next, Arrival::Turned);
            self.remember();
        }
    }

    /// Keeps the progress and the work so far. Returns the document of `page`, and any note about
    /// where that work is.
    fn leave_page_for(&mut self, page: usize) -> Option<(Document, Option<Note>)> {
        let old = self.document.as_ref()?;
        let open = old.open_lesson.as_ref()?;
        let shown = open.lesson.as_ref().zip(open.shown_page()).zip(self.playback.player.as_ref());
        let is_on_page =
            shown.is_some_and(|((lesson, page), player)| player.input.is_on_page(lesson, page));
        let last = open.lesson.as_ref().map_or(0, |lesson| lesson.pages.len());
        let turned = OpenLesson { page: page.min(last), ..open.clone() };
        self.effects.push(Effect::SaveStanding(turned.clone()));
        let mut next = Document::at_page(turned);
        let note = self.course.swap_page_work(old, is_on_page, &mut next);
        Some((next, note))
    }

    /// The number of the step that `page` shows, if the trace on show is the page's.
    fn step_of(&self, lesson: &Lesson, page: &Page) -> Option<usize> {
        let player = self.playback.current()?;
        let is_its_trace = player.input.is_on_page(lesson, page)
            && player.input.recipe.by_hand == page.recipe.by_hand
            && player.input.settings.in_notation(None) == page.place.settings.in_notation(None);
        step_of_page(&player.outline, page).filter(|_| is_its_trace)
    }

    /// Whether the stepper has left the step of the lesson's page.
    pub fn is_astray(&self) -> bool {
        let shown = self.open_lesson().and_then(|open| open.lesson.as_ref().zip(open.shown_page()));
        shown.zip(self.playback.current()).is_some_and(|((lesson, page), player)| {
            self.step_of(lesson, page) != Some(player.wanted)
        })
    }

    /// The page before or after, if the stepper has just come to its step.
    fn page_reached(&self) -> Option<usize> {
        let ((open, lesson), player) = (self.being_read()?, self.playback.current()?);
        // No step leads to a walkthrough's page, but opening one goes to its step.
        let is_here = |&index: &usize| {
            let page = lesson.pages.get(index);
            let page = page.filter(|page| page.place.walkthrough.is_none() || index == open.page);
            page.and_then(|page| self.step_of(lesson, page)) == Some(player.wanted)
        };
        // Nobody is taken away from a question that they are working on.
        let is_working =
            lesson.pages.get(open.page)?.exercise.is_some() && !self.browser.is_solved(open);
        let neighbour = [open.page + 1, open.page.wrapping_sub(1)].into_iter().find(is_here);
        let is_on_the_way = self.steps_of_page(lesson, open.page).contains(&player.wanted);
        neighbour.filter(|_| !is_working && !is_here(&open.page) && !is_on_the_way)
    }

    /// Turns to the page that the stepper has come to. The trace stays, so the step goes on
    /// playing and no key is lost.
    pub(super) fn follow_stepper(&mut self) {
        let Some(page) = self.page_reached() else { return };
        let Some((mut next, _)) = self.leave_page_for(page) else { return };
        if let Some(Document { origin, program, recipe, function_index, place, .. }) =
            self.document.take()
        {
            next.place.step = place.step;
            next.place.trial.turn_to(recipe.function.as_deref().unwrap_or_default());
            self.document = Some(Document { origin, program, recipe, function_index, ..next });
        }
        self.playback.arrival = Arrival::Turned;
        self.take_up_place();
        let shown = self.playback.current().map(|player| player.input.settings);
        if self.document.as_ref().map(|document| document.place.settings) != shown {
            self.trace(Arrival::Retuned);
        }
    }

    fn close_lesson(&mut self) {
        match self.document.clone().filter(Document::stands_alone) {
            Some(document) => {
                self.open(Document { open_lesson: None, ..document }, Arrival::Opened)
            }
            None => self.effects.push(Effect::Load(Load::Welcome)),
        }
    }
}

/// The number of the very step that `page` shows, in a trace of its program.
pub fn step_of_page(outline: &Outline, page: &Page) -> Option<usize> {
    match page.place.step.as_ref().map(|step| outline.find(step)) {
        None => Some(outline.lowering_steps()),
        Some(Landing::Exact(step)) => Some(step),
        Some(Landing::Nearest(_)) => None,
    }
}
