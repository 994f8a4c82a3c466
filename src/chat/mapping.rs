//! The model, as a bulk job reaches it.

use std::cell::RefCell;
use std::rc::Rc;

use deskhand_agent::providers::{Client, Message, Prompt, Reply, Usage};
use deskhand_base::bulk::{Answer, Answers, Model, Task};
use futures::future::LocalBoxFuture;
use leptos::prelude::*;

use super::platform::Browser;
use super::requests::{self, Trace};
use crate::browser::clock;
use deskhand_tools::Mapping;

/// Of the running call.
#[derive(Default)]
pub(super) struct Bulk {
    /// Fixed by the first request, so that a change in Settings sends nothing to a provider that was not approved.
    client: RefCell<Option<Client>>,
    given_up: RefCell<Vec<String>>,
}

impl Bulk {
    pub fn reset(&self) {
        self.client.take();
        self.given_up.take();
    }
}

impl Model for Browser {
    fn ask(&self, system: String, message: String) -> LocalBoxFuture<'_, Reply> {
        // The others differ only in their items, and together would be a copy of the document.
        let trace = if self.bulk.client.borrow().is_none() { Trace::Body } else { Trace::Nothing };
        let mut client = self.bulk.client.take().or_else(|| requests::client(&self.chat));
        self.bulk.client.replace(client.clone());
        Box::pin(async move {
            let turn =
                self.chat.turns.with_untracked(|turns| turns.get(self.turn.0 as usize).cloned());
            let Some(turn) = turn else { return Reply::default() };
            let (system, messages, cache_key) =
                (&system, &[Message::user(message)], &self.chat.filing.id());
            let build = |client: &Client| {
                client.request(&Prompt { system, tools: &[], messages, cache_key })
            };
            let reply = requests::ask(client.as_mut(), &self.chat, &turn, build, trace).await;
            self.bulk.client.replace(client);
            reply
        })
    }

    fn keep<'a>(
        &'a self,
        task: &'a Task,
        answers: Vec<(String, Answer)>,
    ) -> LocalBoxFuture<'a, ()> {
        self.chat.touch();
        Box::pin(self.chat.folder.keep(task, answers))
    }

    fn wait(&self, seconds: f64) -> LocalBoxFuture<'_, ()> {
        Box::pin(clock::sleep(seconds * 1000.0))
    }

    fn allowance(&self) -> Option<u64> {
        self.chat.agent.borrow().allowance()
    }

    fn spend(&self, tokens: u64) {
        self.chat.agent.borrow_mut().spend(tokens);
    }
}

impl Mapping for Browser {
    fn answers<'a>(&'a self, task: &'a Task) -> LocalBoxFuture<'a, Rc<Answers>> {
        Box::pin(self.chat.folder.answers(task))
    }

    fn give_up(&self, items: Vec<String>) {
        self.bulk.given_up.borrow_mut().extend(items);
    }

    fn given_up(&self) -> Vec<String> {
        self.bulk.given_up.borrow().clone()
    }

    fn cost(&self, usage: Usage) -> Option<f64> {
        self.chat
            .pane
            .preferences
            .settings
            .with_untracked(|settings| settings.connection()?.priced(usage).cost)
    }
}
