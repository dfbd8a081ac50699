//! What typing and pasting in the source do to the document.

use std::rc::Rc;

use phiscope_link::{Language, Place, Program, Trial, split_files};
use phiscope_session::{guess_language, with_lowering};

use super::{Document, Edit, Origin};
use crate::state::examples::Example;
use crate::state::playback::Arrival;
use crate::state::{Address, Choice, Note, State, Text};

const DRAFT_KEPT: &str = "Your earlier text is kept as a draft under Open, and Back returns to it.";
const LESSON_KEPT: &str =
    "The lesson keeps its earlier program. Add a note or a question to put this one in the lesson.";

pub struct TextChange {
    /// All of the new text, or of the file that the editor shows.
    pub text: Text,
    pub is_paste: bool,
    /// How many characters of the old text were deleted or written over.
    pub removed: u32,
}

impl State {
    pub(in crate::state) fn edit(&mut self, TextChange { text, is_paste, removed }: TextChange) {
        let Some(mut old) = self.document.clone() else { return };
        let mut files = split_files(&old.program.text);
        let old_text = files.get(old.shown_file).map_or(&old.program.text, |file| &file.text);
        let mut edit =
            Edit::of(removed, old_text.length(), is_paste, || [old_text.start(), text.start()]);
        // Typing that leaves the guess as it was does not overrule the switch.
        let is_news =
            |&guess: &Language| is_paste || guess_language(&old_text.start()) != Some(guess);
        // Half a line of three-address code or Bril, or a comment, can look like C or LLVM IR.
        let is_half_typed = !is_paste
            && matches!(old.program.language, Language::Tac | Language::Bril)
            && !text.start().contains('{');
        let guess = guess_language(&text.start()).filter(|_| !is_half_typed);
        let language = guess.filter(is_news).unwrap_or(old.program.language);
        let text = match files.get_mut(old.shown_file) {
            None => text,
            // A log has all of the versions, so it takes the place of every file.
            Some(_) if language == Language::Log && old.program.language != language => {
                edit = Edit::Replaces;
                text
            }
            Some(file) => {
                if edit == Edit::Replaces {
                    edit = Edit::Revises;
                }
                file.text = text;
                Text::of_files(&files)
            }
        };
        let program = Program { text, language };

        let is_in_lesson = edit != Edit::Replaces && self.carry_into_lesson(&program);
        let is_in_place = match old.origin {
            Origin::OwnDraft(_) => edit == Edit::Amends,
            Origin::Lesson(_) => is_in_lesson,
            _ => false,
        };
        // The editor's Undo, or a cut and a paste, brings a text back with all that it had.
        let may_return = edit != Edit::Amends || old.is_blank();
        let earlier = old
            .overwritten
            .take()
            .filter(|earlier| may_return && earlier.program.text == program.text);
        if is_in_place && earlier.is_none() {
            self.window.address = Address::Plain;
            return self.change(|document| document.set_program(program));
        }

        let note = match (edit, &earlier) {
            (Edit::Amends, _) | (_, Some(_)) => None,
            _ if old.origin.is_draft() => Some(DRAFT_KEPT),
            _ => old.open_lesson.as_ref().filter(|open| open.is_editing).map(|_| LESSON_KEPT),
        };
        let document = match (earlier, edit) {
            (Some(earlier), _) => Rc::unwrap_or_clone(earlier),
            (None, Edit::Replaces) => old.replaced_by(self.browser.new_draft_id(), program),
            (None, _) => {
                let is_new_version = edit == Edit::Revises && is_paste;
                old.edited_copy(self.browser.new_draft_id(), program, is_new_version)
            }
        };
        self.open(
            Document { open_lesson: self.open_lesson().cloned(), ..document },
            Arrival::Opened,
        );
        self.notices.note = note.map(Note::new);
        // A link's text is in the address of its own entry of the history, and nowhere else.
        if let Some(document) = &mut self.document
            && edit != Edit::Amends
            && old.origin != Origin::Link
        {
            document.overwritten = Some(Rc::new(old));
        }
    }

    /// An example gives way to one in the chosen language. The user's own text is read anew.
    pub(in crate::state) fn set_language(&mut self, language: Language) {
        match self.document.as_ref().filter(|document| document.program.language != language) {
            Some(Document { origin: Origin::Example(_), .. }) => {
                self.choose(Choice::Example(Example::first(language)));
            }
            Some(document) => {
                let program = Program { text: document.program.text.clone(), language };
                self.carry_into_lesson(&program);
                self.change(|document| document.set_program(program));
            }
            None => {}
        }
    }
}

impl Document {
    /// A new draft for another program. Of all that was set up for this one, it has only the open
    /// tab, the law, the pipeline if the user chose that, and the notation if the language is the same.
    fn replaced_by(&self, id: String, program: Program<Text>) -> Document {
        let is_lowered = program.language.is_lowered();
        let notation =
            self.place.settings.notation.filter(|_| program.language == self.program.language);
        let mut draft = Document::new_draft(id, program);
        let settings = draft.place.settings.in_notation(notation.or(draft.place.settings.notation));
        if !(self.is_pipeline_given || self.is_imported() || draft.is_imported()) {
            draft.recipe.pipeline = with_lowering(&self.recipe.pipeline, is_lowered);
        }
        draft.recipe.law.clone_from(&self.recipe.law);
        let Place { tab, analysis, block, phi, .. } = self.place.clone();
        Document {
            place: Place { tab, analysis, block, phi, settings, ..Place::default() },
            ..draft
        }
    }

    /// A new draft for an edit of this program.
    pub(super) fn edited_copy(
        &self,
        id: String,
        program: Program<Text>,
        is_new_version: bool,
    ) -> Document {
        let mut draft = Document { origin: Origin::OwnDraft(id), ..self.clone() };
        draft.set_program(program);
        draft.place.step = None;
        // The function may keep its name and yet be another. The old draft has what was tried on it.
        if is_new_version {
            draft.place.trial = Trial { input: draft.place.trial.input, ..Trial::default() };
        }
        draft
    }
}
