//! The three modes of the right-hand column. Links and lessons name a tab, and the mode follows.

use phiscope_link::Tab;

use super::Tools;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// The step's card.
    Watch,
    /// Overlays and walkthroughs.
    Analyse,
    /// The tools that try something out, each in a tab.
    Experiment,
}

impl Mode {
    pub fn of(tab: Tab) -> Mode {
        match tab {
            Tab::Steps => Mode::Watch,
            Tab::Explore => Mode::Analyse,
            Tab::Run | Tab::WhyNot | Tab::ByHand | Tab::Check | Tab::Law | Tab::Rules => {
                Mode::Experiment
            }
        }
    }
}

impl Tools {
    pub fn mode(&self) -> Mode {
        self.shown_tab().map_or(Mode::Analyse, Mode::of)
    }

    /// The tab that `mode` opens at.
    pub(in crate::state) fn tab_of(&self, mode: Mode) -> Tab {
        match mode {
            Mode::Watch => Tab::Steps,
            Mode::Analyse => Tab::Explore,
            Mode::Experiment => self.last_experiment.unwrap_or(Tab::Run),
        }
    }
}
