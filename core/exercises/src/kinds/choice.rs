//! A question of the author's own, with a reason for each option.

use phiscope_explain::{Sentence, say};
use phiscope_lesson::ChoiceOption;
use phiscope_link::Answer;
use phiscope_session::Subject;

use super::{Form, Mark, Question, Task};

pub struct Choice(pub Vec<ChoiceOption>);

impl Task for Choice {
    fn question(&self, _: &Subject) -> Question<Sentence> {
        let form = Form::Choice(
            self.0.iter().map(|option| (option.text.clone(), option.text.clone())).collect(),
        );
        Question { prompt: say!("Choose one."), form, annotations: Vec::new() }
    }

    fn mark(&self, _: &Subject, answer: &Answer) -> Option<Mark<Sentence>> {
        let Answer::Choice(chosen) = answer else { return None };
        Some(match self.0.iter().find(|option| option.text == *chosen) {
            Some(option) => Mark::new(option.right, say!("{why}", why = option.why.clone())),
            None => Mark::wrong(say!("Pick one of the options.")),
        })
    }
}
