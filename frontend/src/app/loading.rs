//! Fetches documents: from the address, the history, a draft, a lesson or a file.

use std::rc::Rc;

use js_sys::Uint8Array;
use phiscope_exercises::{DataflowPractice, Practice};
use phiscope_lesson::BuiltIn;
use phiscope_link::{Language, LessonFile, LessonPlace, Link, NamedFile};
use phiscope_session::{FileKind, Outline, kind_of_file};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use crate::host;
use crate::state::course::{OpenLesson, writing};
use crate::state::document::{Document, Origin, Visit};
use crate::state::examples::Example;
use crate::state::{Address, Input, PageMode, Text};
use crate::storage::draft_label::DraftLabel;
use crate::storage::history::{self, LESSON, LessonEntry};
use crate::storage::{drafts, progress};
use crate::workers::examiner::{Examiner, read_lesson};

/// Enough of a file's start to tell bitcode or an object file from text.
const MAGIC_BYTES: i32 = 16;

const DELETED: &str = "That draft has been deleted.";

/// What the history's current entry stands for.
pub async fn visit() -> Visit {
    let fragment = history::fragment();
    let found = match remembered(&fragment).await {
        Some(document) => document.map_err(Some),
        None if fragment.is_empty() => Err(None),
        None => addressed(&fragment).await.map_err(Some),
    };
    let is_plain = fragment.is_empty() || fragment.starts_with(LESSON);
    match found {
        Ok(document) => {
            let address = if is_plain { Address::Plain } else { Address::Link };
            Visit { document, address, error: None }
        }
        Err(error) => {
            let address = if error.is_some() { Address::Foreign } else { Address::Plain };
            Visit { document: welcome().await, address, error }
        }
    }
}

/// A frame shows its link or says why it cannot. The visitor's drafts are not the host's to show.
pub async fn visit_embedded() -> Result<Visit, String> {
    let fragment = history::fragment();
    if fragment.is_empty() {
        return Err("This player has no link to show. Share gives the code that embeds one.".into());
    }
    let document = addressed(&fragment).await?;
    if let Some(fault) = document.open_lesson.as_ref().and_then(|open| open.fault.as_ref()) {
        return Err(format!("This lesson cannot be read: {fault}"));
    }
    Ok(Visit { document, address: Address::Foreign, error: None })
}

async fn addressed(fragment: &str) -> Result<Document, String> {
    if let Some(id) = fragment.strip_prefix(LESSON) {
        // Prose leaves a bracket or a full stop after a link.
        return built_in_lesson(id.trim_end_matches(|c: char| c.is_ascii_punctuation())).await;
    }
    linked(Link::from_fragment(fragment).map_err(|error| error.to_string())?, Origin::Link).await
}

async fn linked(mut link: Link, origin: Origin) -> Result<Document, String> {
    let open = match link.lesson.take() {
        Some(place) => Some(open_lesson(place).await?),
        None => None,
    };
    Ok(Document::of_link(link, origin, open))
}

/// The error is that of an entry which stands for something, but could not be opened just now.
async fn remembered(fragment: &str) -> Option<Result<Document, String>> {
    let mut entry = history::current_entry()?;
    let open_lesson = match entry.lesson.take() {
        Some(lesson) => match remembered_lesson(lesson).await? {
            Ok(open) => Some(open),
            Err(why) => return Some(Err(why)),
        },
        None => None,
    };
    let origin = match &entry.origin {
        // A duplicated tab has the history of another, which may still be writing to the draft.
        Origin::Draft(id) | Origin::OwnDraft(id) => drafts::origin_of(id).await,
        other => other.clone(),
    };
    let text = match &origin {
        Origin::Example(id) => Example::with_id(id)?.source().into(),
        Origin::Link => Link::from_fragment(fragment).ok()?.program.text.as_str().into(),
        Origin::Lesson(index) => {
            let lesson = open_lesson.as_ref()?.lesson.as_ref();
            match lesson.and_then(|lesson| lesson.programs.get(*index)) {
                Some(program) => program.text.as_str().into(),
                None => return open_lesson.map(Document::at_page).map(Ok),
            }
        }
        Origin::Draft(id) | Origin::OwnDraft(id) => drafts::text(id).await?,
    };
    let newer = match &origin {
        Origin::OwnDraft(id) => drafts::label(id).await.filter(|label| entry.is_outdated_by(label)),
        _ => None,
    };
    let saved = newer.map_or(entry.document, |label| label.document);
    Some(Ok(Document { open_lesson, ..saved.open(origin, text) }))
}

async fn remembered_lesson(entry: LessonEntry) -> Option<Result<OpenLesson, String>> {
    let LessonEntry { mut place, draft, is_editing, is_preview } = entry;
    if let Some(id) = &draft {
        drafts::origin_of(id).await;
        place.file = LessonFile::Text(drafts::text(id).await?.copy());
    }
    Some(open_lesson(place).await.map(|open| OpenLesson {
        is_editing: is_editing || open.is_editing,
        is_preview: is_preview || draft.is_some(),
        draft,
        ..open
    }))
}

/// What a visit starts with: the newest draft, or else the first example.
pub async fn welcome() -> Document {
    for label in drafts::list().await.into_iter().filter(|label| label.lesson.is_none()) {
        if let Some(draft) = labelled(label).await.ok().filter(|draft| !draft.is_blank()) {
            return draft;
        }
    }
    Document::example(Example::first(Language::C))
}

pub async fn draft(id: String) -> Result<Document, String> {
    labelled(drafts::label(&id).await.ok_or(DELETED)?).await
}

async fn labelled(DraftLabel { id, document, lesson, .. }: DraftLabel) -> Result<Document, String> {
    let origin = drafts::origin_of(&id).await;
    let text = drafts::text(&id).await.ok_or(DELETED)?;
    if lesson.is_none() {
        return Ok(document.open(origin, text));
    }
    let open = lesson_of_text(text.copy()).await?;
    Ok(Document::at_page(OpenLesson {
        draft: Some(id),
        is_editing: true,
        is_preview: true,
        ..open
    }))
}

/// `open` is the document that some files are added to, such as LLVM's remarks.
pub async fn files(chosen: Vec<File>, open: Option<Document>) -> Result<Document, String> {
    let mut files = Vec::new();
    for file in chosen {
        files.push(read(file).await?);
    }
    match &files[..] {
        [(file, FileKind::Lesson)] => {
            Ok(Document::at_page(lesson_of_text(file.text.copy()).await?))
        }
        [(NamedFile { name, text }, FileKind::Saved)] => {
            let link = Link::from_file(&text.copy()).map_err(|error| error.about_file(name))?;
            let mut document = linked(link, Origin::OwnDraft(drafts::new_id())).await?;
            // A pile of handed-in answers should not become a pile of drafts.
            document.origin = document.origin_in_lesson().unwrap_or(document.origin);
            Ok(document)
        }
        _ => Document::of_files(drafts::new_id(), files, open),
    }
}

async fn read(file: File) -> Result<(NamedFile<Text>, FileKind), String> {
    let name = file.name();
    if file.size() == 0.0 {
        return Err(format!("{name} is empty."));
    }
    let unreadable = |_| format!("{name} could not be read.");
    let start = file.slice_with_i32_and_i32(0, MAGIC_BYTES).map_err(unreadable)?;
    let start = JsFuture::from(start.array_buffer()).await.map_err(unreadable)?;
    phiscope_llvm::refuse_unreadable(&Uint8Array::new(&start).to_vec(), file.size() as usize)
        .map_err(|error| format!("{name}: {}.", error.message))?;
    let text = Text::from_js(host::read_text(&file).await.map_err(unreadable)?.unchecked_into());
    let kind = kind_of_file(&name, &text.start()).map_err(|why| format!("{name}: {why}."))?;
    Ok((NamedFile { name, text }, kind))
}

/// A lesson that asks one question of each kind about a trace.
pub async fn practice(
    examiner: Examiner,
    input: Input,
    outline: Rc<Outline>,
) -> Result<Document, String> {
    let proposals = examiner.ask(input.clone(), 0, Practice).await?;
    Ok(Document::at_page(lesson_of_text(writing::practice(&input, &outline, proposals)?).await?))
}

/// A lesson of dataflow exercises. It has its own program, so the user's is left as it is.
pub async fn random_practice(examiner: Examiner) -> Result<Document, String> {
    let seed = (js_sys::Math::random() * f64::from(writing::RANDOM_GRAPHS)) as u32;
    let input = writing::random_input(seed);
    let proposals = examiner.ask(input.clone(), 0, DataflowPractice).await?;
    Ok(Document::at_page(lesson_of_text(writing::random_practice(seed, &input, proposals)).await?))
}

/// At the page where the visitor left it, or at its first for a class.
pub async fn built_in_lesson(id: &str) -> Result<Document, String> {
    let standing = progress::standing(id).filter(|_| history::mode() != PageMode::Present);
    let page = standing.map_or(0, |standing| standing.page);
    let place = LessonPlace { file: LessonFile::BuiltIn(id.into()), page, hand_in: None };
    Ok(Document::at_page(open_lesson(place).await?))
}

pub async fn lesson_of_text(text: String) -> Result<OpenLesson, String> {
    open_lesson(LessonPlace { file: LessonFile::Text(text), page: 0, hand_in: None }).await
}

async fn open_lesson(place: LessonPlace) -> Result<OpenLesson, String> {
    let text = match &place.file {
        LessonFile::Text(text) => text.clone(),
        LessonFile::BuiltIn(id) => download_lesson(id).await?,
    };
    Ok(OpenLesson::new(place, &text, read_lesson(&text).await?))
}

async fn download_lesson(id: &str) -> Result<String, String> {
    let lesson = BuiltIn::with_id(id)
        .ok_or_else(|| format!("This version of Phiscope has no lesson called “{id}”."))?;
    let text = host::fetch_text(&lesson.path()).await.ok().and_then(|text| text.as_string());
    text.ok_or_else(|| format!("The lesson “{}” could not be downloaded.", lesson.title))
}
