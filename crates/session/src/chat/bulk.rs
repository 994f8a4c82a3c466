//! The model, as the bulk job of one call reaches it.

use std::cell::RefCell;
use std::rc::Rc;

use deskhand_agent::bulk::{self, Model};
use deskhand_agent::providers::{Client, Message, Prompt, Reply, dollars};
use deskhand_base::Result;
use deskhand_base::bulk::{Answer, Answers, Task};
use deskhand_base::changes::{JobControl, TurnId};
use deskhand_tools::{BulkModel, Estimate};
use futures::future::LocalBoxFuture;

use super::Chat;
use super::requests::Keep;

pub(super) struct BulkJob {
    chat: Rc<Chat>,
    turn: TurnId,
    /// The first request fixes the client, so that a change in Settings sends nothing to a provider
    /// that was not approved.
    client: RefCell<Option<Client>>,
    given_up: RefCell<Vec<String>>,
}

impl BulkJob {
    pub fn new(chat: Rc<Chat>, turn: TurnId) -> Self {
        Self { chat, turn, client: RefCell::default(), given_up: RefCell::default() }
    }
}

impl Model for BulkJob {
    fn ask(&self, system: String, message: String) -> LocalBoxFuture<'_, Reply> {
        // Only the first body is kept. The others differ only in their items, and together would be
        // a copy of the document.
        let keep = if self.client.borrow().is_none() { Keep::Body } else { Keep::Nothing };
        let mut client = self.client.take().or_else(|| self.chat.current_client());
        self.client.replace(client.clone());
        Box::pin(async move {
            let prompt = Prompt {
                system: &system,
                tools: &[],
                messages: &[Message::user(message)],
                cache_key: &self.chat.id(),
            };
            let build = |client: &Client| client.request(&prompt);
            let reply = self.chat.ask_model(client.as_mut(), self.turn, &build, keep).await;
            self.client.replace(client);
            reply
        })
    }

    fn keep<'a>(
        &'a self,
        task: &'a Task,
        answers: Vec<(String, Answer)>,
    ) -> LocalBoxFuture<'a, ()> {
        self.chat.touch();
        Box::pin(self.chat.attachments.keep_answers(task, answers))
    }

    fn wait(&self, seconds: f64) -> LocalBoxFuture<'_, ()> {
        self.chat.services.ports.clock.sleep(seconds * 1000.0)
    }

    fn allowance(&self) -> Option<u64> {
        self.chat.agent.borrow().allowance()
    }

    fn spend(&self, tokens: u64) {
        self.chat.agent.borrow_mut().spend(tokens);
    }
}

impl BulkModel for BulkJob {
    fn answers<'a>(&'a self, task: &'a Task) -> LocalBoxFuture<'a, Rc<Answers>> {
        Box::pin(self.chat.attachments.answers(task))
    }

    fn given_up(&self) -> Vec<String> {
        self.given_up.borrow().clone()
    }

    fn estimate(&self, task: &Task, items: &[String]) -> Estimate {
        let (requests, usage) = bulk::estimate(task, items);
        let settings = self.chat.services.preferences.settings();
        let cost = settings.connection().and_then(|connection| connection.priced(usage).cost);
        Estimate {
            requests,
            input_tokens: usage.input,
            output_tokens: usage.output,
            cost: cost.map(dollars),
            allowance: self.allowance(),
        }
    }

    fn fetch<'a>(
        &'a self,
        task: &'a Task,
        items: &'a [String],
        job_control: &'a JobControl,
    ) -> LocalBoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let given_up = bulk::run(self, task, items, job_control).await?;
            self.given_up.borrow_mut().extend(given_up);
            Ok(())
        })
    }
}
