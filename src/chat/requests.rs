//! A turn's requests to the model. Its connection and its prompt are fixed when it starts.

use deskhand_agent::providers::{
    Client, ErrorKind, Finish, Message, Prompt, ProviderError, Reply, Request, ToolDefinition,
    Usage,
};
use deskhand_agent::{Rules, compaction};
use leptos::prelude::*;

use super::model::{self, Progress};
use super::{Chat, Item, Turn};
use crate::browser::clock;

pub(super) struct Requester {
    pub rules: Rules,
    client: Option<Client>,
    system: String,
    tools: Vec<ToolDefinition>,
}

/// It knows what its provider has refused in this chat.
pub(super) fn client(chat: &Chat) -> Option<Client> {
    chat.pane.preferences.client().map(|client| match &*chat.client.borrow() {
        Some(last) if last.connection == client.connection => {
            Client { refused: last.refused.clone(), ..client }
        }
        _ => client,
    })
}

/// What is kept of a request, besides its line in the log.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trace {
    Reply,
    Body,
    Nothing,
}

impl Requester {
    pub fn new(chat: &Chat) -> Self {
        let (settings, tools) =
            (chat.pane.preferences.settings.get_untracked(), chat.host.definitions());
        let (system, client) = (chat.host.system_prompt(&settings.instructions), client(chat));
        let connection = client.as_ref().map(|client| &client.connection);
        let model = connection
            .map(|it| format!("{:?} {} {}", it.protocol, it.base_url, it.model))
            .unwrap_or_default();
        let prefix = tools.iter().fold(model + &system, |prefix, tool| {
            format!("{prefix}{}{}{}", tool.name, tool.description, tool.schema)
        });
        let (fixed_steps, token_cap) = (settings.fixed_steps, settings.token_cap.map(u64::from));
        Self {
            rules: Rules {
                fixed_steps,
                token_cap,
                context: connection.and_then(|it| it.context()),
                prefix,
            },
            client,
            system,
            tools,
        }
    }

    pub async fn step(&mut self, chat: &Chat, turn: &Turn) -> Reply {
        let (system, tools, cache_key) = (&self.system, &self.tools, &chat.filing.id());
        let build = |client: &Client| {
            client.request(&Prompt {
                system,
                tools,
                messages: chat.agent.borrow().history(),
                cache_key,
            })
        };
        turn.begin_reply();
        ask(self.client.as_mut(), chat, turn, build, Trace::Reply).await
    }

    pub async fn summarise(&mut self, chat: &Chat, turn: &Turn, transcript: String) -> Reply {
        let (messages, cache_key) = (&[Message::user(transcript)], &chat.filing.id());
        chat.log("Compacting the history".to_owned());
        let build = |client: &Client| {
            client.request(&Prompt { system: compaction::PROMPT, tools: &[], messages, cache_key })
        };
        ask(self.client.as_mut(), chat, turn, build, Trace::Body).await
    }
}

pub(super) async fn ask(
    client: Option<&mut Client>,
    chat: &Chat,
    turn: &Turn,
    build: impl Fn(&Client) -> Request,
    trace: Trace,
) -> Reply {
    let Some(client) = client else {
        let error = ProviderError::new(
            ErrorKind::Other,
            "No provider is set up. Open Settings to choose one.",
        );
        return Reply { finish: Finish::Error(error), ..Reply::default() };
    };
    let tell = |progress: Progress| match progress {
        Progress::Sending(Request { body, optional, .. }) => {
            let body = body.as_deref().unwrap_or_default();
            chat.log(format!("Request: {} bytes, with the options {optional:?}", body.len()));
            if trace != Trace::Nothing {
                chat.requests.update(|requests| requests.push(turn.id, body));
            }
        }
        Progress::Delta(delta) if trace == Trace::Reply => turn.stream(delta),
        Progress::Delta(_) => {}
        Progress::LeftOut(part) => turn.add(Item::Notice(format!(
            "The provider refused {}, so the request went again without it.",
            part.name()
        ))),
    };
    let (start, reply) = (clock::now(), model::ask(client, build, tell).await);
    let Usage { input, output, cached, stored, .. } = reply.usage;
    let finish = match &reply.finish {
        Finish::Error(error) => format!("error {:?}, status {:?}", error.kind, error.status),
        finish => format!("{finish:?}"),
    };
    chat.log(format!(
        "Reply after {:.0} ms: {finish}; {input} tokens in (cache: {cached} read, {stored} written), {output} out",
        clock::now() - start
    ));
    chat.client.replace(Some(client.clone()));
    turn.usage.update(|usage| *usage += reply.usage);
    reply
}
