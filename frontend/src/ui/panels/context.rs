//! What a panel has to work with: the step on show, the worker, and the graph.

use std::rc::Rc;

use phiscope_link::{Tab, Trial};
use phiscope_scene::{Name, RowId, Scene, Selection, Show};
use phiscope_session::checking::AskChecker;
use phiscope_session::questions::Ask;
use phiscope_session::{Outline, Piece};
use yew::prelude::*;

use crate::state::tools::Overlay;
use crate::state::{Input, Msg};
use crate::ui::controls::sentence;
use crate::ui::outcome::use_last_outcome;
use crate::ui::retry::TryAgain;
use crate::workers::{Reply, Workers};

#[derive(Clone, PartialEq)]
pub struct PanelContext {
    /// What the trace on show was made from.
    pub input: Input,
    pub outline: Rc<Outline>,
    pub step: usize,
    pub show: Show,
    /// Whether steps by hand on this function have been taken back.
    pub can_redo: bool,
    /// Always something that is in the graph.
    pub selection: Option<Selection>,
    /// The one rule that the user has asked "why not?" about.
    pub asked_rule: Option<String>,
    /// The id of the overlay that Analyse shows.
    pub topic: String,
    /// The dataflow fact or the statement that was clicked.
    pub why: Option<String>,
    pub highlight: Option<Name>,
    /// The panel's tab. The walkthrough has none.
    pub tab: Option<Tab>,
    /// A hidden panel's questions wait until it is shown.
    pub is_shown: bool,
    pub workers: Workers,
    pub trial: Trial,
    /// The document's law, which the trace on show may not have yet.
    pub law: Option<String>,
    /// 1 is the usual pace.
    pub speed: f64,
    pub send: Callback<Msg>,
}

#[derive(Properties, PartialEq)]
pub struct PanelProps {
    pub panel: PanelContext,
}

impl PanelContext {
    pub fn scene(&self) -> &Rc<Scene> {
        self.show.resting_scene()
    }

    pub fn selected_phi(&self) -> Option<RowId> {
        Some(self.selection?.phi_in(self.scene())?.id)
    }

    /// A sentence whose names light up in the graph.
    pub fn sentence(&self, pieces: &[Piece]) -> Html {
        let on_ask = self.send.reform(|why| Msg::AskWhy(Some(why)));
        sentence(pieces, self.highlight, &self.send.reform(Msg::Highlight), &on_ask)
    }
}

pub struct Answered<Answer> {
    /// The last answer that came, which may be to an earlier question. Showing it spares a flicker.
    pub latest: Option<Rc<Answer>>,
    is_fresh: bool,
    failure: Option<String>,
}

impl<Answer> PartialEq for Answered<Answer> {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.latest.as_ref().map(Rc::as_ptr));
        (ours, self.is_fresh, &self.failure) == (theirs, other.is_fresh, &other.failure)
    }
}

impl<Answer> Answered<Answer> {
    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// The answer to this very question, about this trace and step.
    pub fn fresh(&self) -> Option<&Rc<Answer>> {
        self.latest.as_ref().filter(|_| self.is_fresh)
    }

    /// The latest answer as `view` draws it, out of reach while it is stale.
    pub fn view(&self, view: impl FnOnce(&Rc<Answer>) -> Html) -> Html {
        let content = match (&self.failure, &self.latest) {
            (Some(why), _) => html! {
                <>
                    <p class="hint" role="alert">{ "This could not be computed: " }{ why }</p>
                    <TryAgain />
                </>
            },
            (None, Some(answer)) => view(answer),
            (None, None) => html! { <p class="hint">{ "Working…" }</p> },
        };
        html! { <div class="answer" aria-busy={(!self.is_fresh).to_string()}>{ content }</div> }
    }
}

/// Asks `question` about the step on show, and again whenever it, the step or the trace changes.
#[hook]
pub fn use_answer<Q>(panel: &PanelContext, question: Option<Q>) -> Answered<Q::Answer>
where
    Q: Ask + Clone + PartialEq + 'static,
{
    let queries = panel.workers.queries.clone();
    use_reply(panel, question, |input, step, question| async move {
        queries.ask(&input, step, question).await
    })
}

/// As [`use_answer`], for a run or a verdict.
#[hook]
pub fn use_checker<Q>(panel: &PanelContext, question: Option<Q>) -> Answered<Q::Answer>
where
    Q: AskChecker + Clone + PartialEq + 'static,
{
    let checker = panel.workers.checker.clone();
    use_reply(panel, question, |input, step, question| async move {
        checker.ask(&input, step, question).await
    })
}

#[hook]
fn use_reply<Q, Answer, F, Asking>(
    panel: &PanelContext,
    question: Option<Q>,
    ask: Asking,
) -> Answered<Answer>
where
    Q: Clone + PartialEq + 'static,
    Answer: 'static,
    F: Future<Output = Reply<Answer>> + 'static,
    Asking: FnOnce(Input, usize, Q) -> F + 'static,
{
    let subject = question.map(|question| (panel.input.clone(), panel.step, question));
    let last = use_last_outcome(subject, panel.is_shown, |(input, step, question)| async move {
        ask(input, step, question).await.map(Rc::new)
    });
    let is_fresh = matches!(last, Some((_, true)));
    let reply = last.map(|(reply, _)| (*reply).clone());
    Answered {
        latest: reply.clone().and_then(Result::ok),
        failure: reply.and_then(Result::err).filter(|_| is_fresh),
        is_fresh,
    }
}

#[hook]
pub fn use_overlay(panel: &PanelContext, overlay: Overlay) {
    let (send, tab) = (panel.send.clone(), panel.tab);
    use_effect_with((overlay, panel.is_shown), move |(overlay, is_shown)| {
        if *is_shown {
            send.emit(Msg::Overlay(tab, overlay.clone()));
        }
    });
}
