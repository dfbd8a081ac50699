//! What does the algorithm of a walkthrough do next? The walkthrough itself asks, and its next
//! frame explains.

use itertools::Itertools;
use phiscope_explain::{Sentence, say};
use phiscope_ir::Function;
use phiscope_lesson::Exercise;
use phiscope_link::{Answer, WalkthroughPlace};
use phiscope_session::Subject;
use phiscope_session::walkthroughs::{Frames, Prediction, Walkthrough};
use phiscope_trace::Trace;

use super::{Form, Mark, Question, Task};

pub struct NextMove {
    /// As it is at the frame on show.
    func: Function,
    prediction: Prediction,
    /// What the next frame says.
    reason: Sentence,
}

pub fn set(trace: &Trace, place: &WalkthroughPlace) -> Result<NextMove, String> {
    let WalkthroughPlace { ref id, ref variant, frame } = *place;
    let walkthrough = Walkthrough::named(id).ok_or(format!("there is no walkthrough `{id}`"))?;
    let mut frames =
        walkthrough.open(&mut trace.clone(), variant).ok_or("this step has no walkthrough")?;
    let Some(prediction) = frames.prediction_at(trace, frame) else {
        let nearest = asking(&mut frames, trace).into_iter().min_by_key(|at| at.abs_diff(frame));
        return Err(match nearest {
            Some(at) => format!("there is no question after move {frame}; the nearest is {at}"),
            None => "this walkthrough has no question about this function".into(),
        });
    };
    let reason = frames.telling_at(trace, frame + 1, None).reason;
    Ok(NextMove { func: frames.trace_at(trace, frame).function().clone(), prediction, reason })
}

/// At most `count` questions about the walkthrough of the step on show, spread over its moves.
pub fn ideas(trace: &Trace, count: usize) -> Vec<Exercise> {
    let Some(walkthrough) = Walkthrough::offered(trace) else { return Vec::new() };
    let Some(mut frames) = walkthrough.open(&mut trace.clone(), "") else { return Vec::new() };
    let asking = asking(&mut frames, trace);
    // The middle of each share, since the first moves are usually the plainest.
    let shares = asking.chunks(asking.len().div_ceil(count).max(1));
    let place =
        |share: &[usize]| WalkthroughPlace { frame: share[share.len() / 2], ..walkthrough.start() };
    shares.map(place).map(Exercise::NextMove).collect()
}

/// The frames that have a question.
fn asking(frames: &mut Frames, trace: &Trace) -> Vec<usize> {
    (0..frames.last).filter(|&frame| frames.prediction_at(trace, frame).is_some()).collect()
}

impl NextMove {
    /// An answer holds the option in the names of the IR, so it is the same in every notation.
    fn keys(&self) -> Vec<String> {
        let mut func = self.func.clone();
        func.source_names = None;
        self.prediction.options.iter().map(|option| option.text(&func)).collect()
    }
}

impl Task for NextMove {
    fn question(&self, _: &Subject) -> Question<Sentence> {
        let texts = self.prediction.options.iter().map(|option| option.with_backquotes(&self.func));
        let options = self.keys().into_iter().zip(texts).collect_vec();
        // Two instructions can read alike, such as two calls of one function. One of them is offered.
        let right = options[self.prediction.right].clone();
        let options = options.into_iter().filter(|option| option.1 != right.1 || *option == right);
        let form = Form::Choice(options.unique_by(|(_, text)| text.clone()).collect());
        Question { prompt: self.prediction.prompt.clone(), form, annotations: Vec::new() }
    }

    fn function<'a>(&'a self, _: &'a Subject) -> &'a Function {
        &self.func
    }

    fn mark(&self, _: &Subject, answer: &Answer) -> Option<Mark<Sentence>> {
        let Answer::Choice(chosen) = answer else { return None };
        let keys = self.keys();
        let reason = match keys.contains(chosen) {
            true => say!("The next move is this: {reason}", reason = self.reason.clone()),
            false => say!("Pick one of the options."),
        };
        Some(Mark::new(*chosen == keys[self.prediction.right], reason))
    }
}
