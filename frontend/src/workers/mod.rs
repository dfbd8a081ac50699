//! The page's end of the Web Workers, which do all of the compiler's work.
//!
//! One [`client`] queues the requests for a worker, gives up on slow ones and restarts it. Each kind
//! of worker has a typed front, which takes only the questions that this kind can answer.
//!
//! | Front | Module | Work |
//! |---|---|---|
//! | [`engine`] | `engine` | The trace on show, and its frames |
//! | [`query_client`] | `engine` | The panels' questions, exports and step counts |
//! | [`checker`] | `checker` | Runs and verdicts, on functions that the engine sends |
//! | [`preparer`] | `c`, `readers`, `checker` | Lowering a source to LLVM IR, and checking the user's law |
//! | [`examiner`] | `lesson`, `exercises` | Reading lessons, and marking exercises |

pub mod checker;
mod client;
pub mod engine;
pub mod examiner;
mod preparer;
pub mod query_client;
mod scheduler;
pub mod task;
mod thread;

use checker::Checker;
use engine::Engine;
use examiner::Examiner;
use query_client::QueryClient;

/// An answer, or why the worker gave none.
pub type Reply<Answer> = Result<Answer, String>;

/// The workers that the panels share. None starts until it is asked something.
#[derive(Clone, PartialEq)]
pub struct Workers {
    pub queries: QueryClient,
    pub checker: Checker,
    pub examiner: Examiner,
}

impl Workers {
    pub fn beside(engine: &Engine) -> Workers {
        Workers {
            queries: QueryClient::engine(),
            checker: Checker::new(engine.queries()),
            examiner: Examiner::new(engine.preparer()),
        }
    }
}
