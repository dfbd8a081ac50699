//! Sets and marks the exercises of lessons, and checks that a lesson fits its programs.
//!
//! That takes the rules, the interpreter and the checker together, so in the page it is a worker of
//! its own, which only lessons download. It traces a page's program in a [`Session`] of its own.

pub mod course;
mod kinds;
mod random_program;
mod review;

use phiscope_session::{Request, Response, Session, Subject, question_table};

pub use kinds::{
    DataflowPractice, FactChoice, Form, Ideas, MAX_BLOCKS, Mark, Pose, Posed, Practice, Proposal,
    Question, SetField, ShownNames,
};
pub use random_program::random_program;
pub use review::Review;

question_table! {
    ExerciseQuestion about Subject;
    Pose => Result<Posed, String>,
    Review => Result<Option<String>, String>,
    Ideas => Vec<Proposal>,
    Practice => Vec<Proposal>,
    DataflowPractice => Vec<Proposal>,
}

pub fn answer(session: &mut Session, request: Request<ExerciseQuestion>) -> Response {
    session.answer_with(request, ExerciseQuestion::answer)
}
