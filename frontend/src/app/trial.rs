//! Keeps what the Run and Check tabs are trying in the document, and so in its links.

use phiscope_link::{Trial, TrialTab};

use super::App;
use crate::lab::{CHECK, RUN};

const TABS: [(TrialTab, &str); 2] = [(TrialTab::Run, RUN), (TrialTab::Check, CHECK)];

impl App {
    pub(super) fn trial(&self) -> Trial {
        self.document.as_ref().map(|document| document.trial.clone()).unwrap_or_default()
    }

    pub(super) fn set_trial(&mut self, trial: Trial) {
        let tab = TABS.iter().find(|(_, label)| *label == self.tab).map(|(tab, _)| *tab);
        let trial = Trial { tab, ..trial };
        if let Some(document) = self.document.as_mut().filter(|document| document.trial != trial) {
            document.trial = trial;
            self.remember();
        }
    }

    /// Opens the tab that the document was left at.
    pub(super) fn resume_trial(&mut self) {
        let wanted = self.trial().tab;
        if let Some((_, label)) = TABS.iter().find(|(tab, _)| Some(*tab) == wanted) {
            self.show_tab(label);
        }
    }
}
