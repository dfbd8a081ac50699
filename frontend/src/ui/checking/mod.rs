//! Running and checking. The answers come from the checker's workers, which load on demand.

mod blame;
mod check_panel;
mod cursor;
mod law_panel;
mod memory;
mod narration;
mod replay;
mod run_panel;
mod verdict;
mod verdicts;

use phiscope_link::Trial;
use yew::Callback;

use crate::state::Msg;
use crate::ui::panels::PanelContext;
pub use blame::Blame;
pub use check_panel::CheckPanel;
pub use law_panel::LawPanel;
pub use run_panel::RunPanel;
pub use verdict::{StepVerdict, VerdictMark, apply_anyway};
pub use verdicts::{CheckAgain, VerdictProvider};

/// A callback that changes what is being tried.
fn edit_trial<T>(panel: &PanelContext, change: impl Fn(&mut Trial, T) + 'static) -> Callback<T> {
    let trial = panel.trial.clone();
    panel.send.reform(move |with| {
        let mut trial = trial.clone();
        change(&mut trial, with);
        Msg::Try(trial)
    })
}
