//! Asks for runs and verdicts. The engine that has the trace on show prepares each case, and the
//! checker's worker answers it, so a long check holds up no step.

use phiscope_judge::Request;
use phiscope_session::checking::{AskChecker, Prepared};
use phiscope_session::encode;

use super::Reply;
use super::client::{Client, Module};
use super::query_client::QueryClient;
use crate::state::Input;

#[derive(Clone, PartialEq)]
pub struct Checker {
    engine: QueryClient,
    client: Client,
}

impl Checker {
    pub(super) fn new(engine: QueryClient) -> Checker {
        Checker { engine, client: Client::new(Module::named("checker")) }
    }

    /// A checker with a worker of its own, so that neither waits for the other.
    pub fn another(&self) -> Checker {
        Checker::new(self.engine.clone())
    }

    pub async fn ask<Q: AskChecker>(
        &self,
        input: &Input,
        step: usize,
        question: Q,
    ) -> Reply<Q::Answer> {
        let Prepared { case, scenes } = self.engine.ask(input, step, question.prepare()).await?;
        let reply =
            self.client.reply(input.source().into(), Some(encode(&Request::Case(case)))).await?;
        Ok(Q::conclude(&reply, scenes))
    }
}
