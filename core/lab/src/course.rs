//! A whole lesson at once: checking it against the stepper, and marking a student's answers.

use itertools::Itertools;
use phiscope_ir::Function;
use phiscope_lesson::{Lesson, LessonError, Page, Prose, Style};
use phiscope_link::{Answer, Language, OverlayName, WalkName};
use phiscope_llvm::{bare_name, print_block, print_value};
use phiscope_session::questions::{Ask, flavour_of};
use phiscope_session::{Opened, Problem, Query, Request, Response, Subject, decode, encode};

use crate::exercises::{Pose, Posed, find};
use crate::{Lab, RunOn};

impl Lab {
    /// Traces the program of `page`.
    pub fn at_page(lesson: &Lesson, page: &Page) -> Result<Lab, String> {
        let (mut lab, program, moment) = (Lab::default(), lesson.program_of(page), &page.moment);
        let query = Query {
            pipeline: moment.passes.clone(),
            function: moment.function.clone(),
            by_hand: moment.by_hand.clone(),
            ..Query::default()
        };
        let source = program.source.clone();
        let request = if program.language == Language::C {
            let options = phiscope_c::Options { steps: true, ..Default::default() };
            Request::OpenC { lowered: encode(&phiscope_c::lower(&source, &options)), source, query }
        } else {
            lab.session().set_text(source);
            Request::Open(query)
        };
        let Response::Opened(Opened { outcome, .. }) = lab.answer(request) else {
            unreachable!("opening is answered in kind")
        };
        let outline = outcome.map_err(describe)?.outline;
        if let Some(name) = moment.function.as_ref().filter(|&name| *name != outline.function) {
            return Err(format!("the program has no function @{name}"));
        }
        match moment.by_hand.steps.get(outline.script.steps.len()) {
            Some(step) => Err(format!("{} cannot be applied by hand at {}", step.rule, step.place)),
            None => Ok(lab),
        }
    }

    /// Asks about state `step` of the trace, which there must be.
    pub fn ask<Q: Ask>(&mut self, step: usize, question: Q) -> Q::Answer {
        match self.answer(Request::Ask(step, question.into())) {
            Response::Answer(Some(answer)) => decode(&answer).expect("`Ask` names its type"),
            _ => panic!("a question needs a trace"),
        }
    }
}

fn describe(problem: Problem) -> String {
    match problem {
        Problem::Source { message, at: Some(at) } => {
            format!("line {} of the program: {message}", at.line)
        }
        Problem::Source { message, .. } | Problem::Pipeline { message } => message,
    }
}

/// Sets the exercise of `page`, and marks `answer`.
pub fn pose(lesson: &Lesson, page: &Page, answer: Option<Answer>) -> Result<Posed, String> {
    let exercise = page.exercise.clone().ok_or("this page has no exercise")?;
    Lab::at_page(lesson, page)?.ask(0, Pose { step: page.moment.step.clone(), exercise, answer })
}

/// Replays every step that `lesson` points to. Gives the first fault of each page that has one.
pub fn review(lesson: &Lesson) -> Vec<LessonError> {
    let fault = |page: &Page| {
        review_page(lesson, page).err().map(|message| LessonError { line: page.line, message })
    };
    lesson.pages.iter().filter_map(fault).collect()
}

fn review_page(lesson: &Lesson, page: &Page) -> Result<(), String> {
    let mut lab = Lab::at_page(lesson, page)?;
    let subject = lab.session().subject(0).expect("it has just been traced");
    let step = find(&subject, page.moment.step.as_ref())?;
    for prose in page.all_prose() {
        if let Prose::Styled(Style::Step(linked), _) = prose {
            find(&subject, linked.as_ref())?;
        }
    }
    subject.trace.seek(step);
    page.moment.overlay.as_ref().map_or(Ok(()), |overlay| review_overlay(&subject, overlay))?;
    let arguments = page.moment.trial.arguments.clone();
    if !arguments.is_empty() {
        lab.ask(step, RunOn::Arguments(arguments)).map_err(|bad| bad.message)?;
    }
    if page.moment.trial.replay {
        lab.ask(step, RunOn::Counterexample { rewrite: None }).map_err(|bad| bad.message)?;
    }
    page.exercise.as_ref().map_or(Ok(()), |_| pose(lesson, page, None).map(drop))
}

fn review_overlay(subject: &Subject, overlay: &OverlayName) -> Result<(), String> {
    let (func, position) = (subject.trace.function(), subject.trace.position());
    let is_block = |name: &&String| {
        func.blocks().any(|block| bare_name(&func.context, func.block_name(block)) == **name)
    };
    if let Some(name) = overlay.block.as_ref().filter(|name| !is_block(name)) {
        return Err(format!("there is no block %{name} at this step"));
    }
    if let Some(name) = overlay.phi.as_ref().filter(|name| !names(func).contains(name)) {
        return Err(format!("there is no phi {name} at this step"));
    }
    let Some(WalkName { form, moves }) = overlay.walk else { return Ok(()) };
    let walk = |index| subject.trace.clone().walkthrough(index, flavour_of(form));
    match position.checked_sub(1).and_then(walk).map(|(walk, _)| walk.steps().len()) {
        None => Err("this step has no walkthrough".into()),
        Some(last) if last < moves => Err(format!("this walkthrough has only {last} moves")),
        Some(_) => Ok(()),
    }
}

/// The `%names` in the text of `page` that its graph lacks: just before and after its step and
/// those that it links to, and after the next. Text that has drifted from the stepper has some.
pub fn strangers(lesson: &Lesson, page: &Page) -> Vec<String> {
    let Ok(mut lab) = Lab::at_page(lesson, page) else { return Vec::new() };
    let subject = lab.session().subject(0).expect("it has just been traced");
    let (mut steps, mut mentioned) = (vec![&page.moment.step], Vec::new());
    for prose in page.all_prose() {
        match prose {
            Prose::Styled(Style::Step(linked), _) => steps.push(linked),
            Prose::Code(code) => {
                let words = code.split([' ', ',', '(', ')', '[', ']']);
                mentioned.extend(words.filter(|word| word.len() > 1 && word.starts_with('%')));
            }
            _ => {}
        }
    }
    for step in steps {
        let Ok(step) = find(&subject, step.as_ref()) else { continue };
        for state in step.saturating_sub(1)..=step + 1 {
            subject.trace.seek(state);
            let known = names(subject.trace.function());
            mentioned.retain(|name| known.iter().all(|it| it != name));
        }
    }
    mentioned.into_iter().unique().map(Into::into).collect()
}

/// Every block and value of `func`, as the IR spells it.
fn names(func: &Function) -> Vec<String> {
    let insts = func.blocks().flat_map(|block| func.insts(block)).map(Into::into);
    let values = insts.chain(func.args().map(phiscope_ir::Value::Arg));
    let blocks = func.blocks().map(|block| print_block(func, block));
    values.map(|value| print_value(func, value)).chain(blocks).collect()
}
