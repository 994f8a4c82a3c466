//! A turn's requests to the model. Its connection and its prompt are fixed when it starts.

use deskhand_agent::providers::{
    Client, ErrorKind, Finish, Message, Prompt, ProviderError, Reply, Request, ToolDefinition,
    Usage,
};
use deskhand_agent::{Rules, compaction};
use deskhand_base::changes::TurnId;

use super::transcript::StreamedReply;
use super::{Chat, Item, TurnChange};
use crate::ChatEvent;
use crate::provider::{self, RequestEvent};

/// What is kept of a request, besides its line in the log.
#[derive(Clone, Copy)]
pub(super) enum Keep<'a> {
    /// Its body, and its reply in the transcript.
    BodyAndReply(&'a StreamedReply),
    Body,
    Nothing,
}

pub(super) struct Requester {
    pub rules: Rules,
    turn: TurnId,
    client: Option<Client>,
    system: String,
    tools: Vec<ToolDefinition>,
    /// The last reply that was begun.
    reply: Option<StreamedReply>,
}

impl Requester {
    pub fn new(chat: &Chat, turn: TurnId) -> Self {
        let settings = chat.services.preferences.settings();
        let tools = chat.services.tools.definitions();
        let system = chat.host().info().system_prompt(&settings.instructions);
        let client = chat.current_client();
        let connection = client.as_ref().map(|client| &client.connection);
        let mut prefix = match connection {
            Some(used) => format!("{:?} {} {}{system}", used.protocol, used.base_url, used.model),
            None => system.clone(),
        };
        for ToolDefinition { name, description, schema } in &tools {
            prefix += &format!("{name}{description}{schema}");
        }
        let rules = Rules {
            fixed_steps: settings.fixed_steps,
            token_cap: settings.token_cap.map(u64::from),
            context: connection.and_then(|connection| connection.context()),
            prefix,
        };
        Self { rules, turn, client, system, tools, reply: None }
    }

    /// Sends the history, and streams the reply into the turn.
    pub async fn step(&mut self, chat: &Chat) -> Reply {
        let cache_key = &chat.id();
        let build = |client: &Client| {
            let agent = chat.agent.borrow();
            client.request(&Prompt {
                system: &self.system,
                tools: &self.tools,
                messages: agent.history(),
                cache_key,
            })
        };
        let reply = self.reply.insert(StreamedReply::begin(&chat.transcript, self.turn));
        chat.ask_model(self.client.as_mut(), self.turn, &build, Keep::BodyAndReply(reply)).await
    }

    pub async fn summarise(&mut self, chat: &Chat, transcript: String) -> Reply {
        chat.log("Compacting the history".to_owned());
        let prompt = Prompt {
            system: compaction::PROMPT,
            tools: &[],
            messages: &[Message::user(transcript)],
            cache_key: &chat.id(),
        };
        chat.ask_model(
            self.client.as_mut(),
            self.turn,
            &|client| client.request(&prompt),
            Keep::Body,
        )
        .await
    }

    /// What has arrived of the last reply's text.
    pub fn streamed_text(&self, chat: &Chat) -> String {
        self.reply.as_ref().map(|reply| reply.text(&chat.transcript)).unwrap_or_default()
    }
}

impl Chat {
    /// The connection in use. It knows what its provider has refused in this chat.
    pub(super) fn current_client(&self) -> Option<Client> {
        let mut client = self.services.preferences.client()?;
        if let Some(last) = &*self.client.borrow()
            && last.connection == client.connection
        {
            client.refused.clone_from(&last.refused);
        }
        Some(client)
    }

    pub(super) async fn ask_model(
        &self,
        client: Option<&mut Client>,
        turn: TurnId,
        build: &dyn Fn(&Client) -> Request,
        keep: Keep<'_>,
    ) -> Reply {
        let Some(client) = client else {
            let message = "No provider is set up. Open Settings to choose one.";
            return Reply {
                finish: Finish::Error(ProviderError::new(ErrorKind::Other, message)),
                ..Reply::default()
            };
        };
        let ports = &self.services.ports;
        let start = ports.clock.now();
        let reply =
            provider::ask(ports, client, build, &|event| self.note(turn, event, keep)).await;
        self.log_reply(&reply, ports.clock.now() - start);
        self.client.replace(Some(client.clone()));
        self.transcript.change(turn, TurnChange::Used(reply.usage));
        reply
    }

    fn note(&self, turn: TurnId, event: RequestEvent, keep: Keep) {
        match event {
            RequestEvent::Sending(Request { body, optional, .. }) => {
                let body = body.as_deref().unwrap_or_default();
                self.log(format!("Request: {} bytes, with the options {optional:?}", body.len()));
                if !matches!(keep, Keep::Nothing) {
                    self.request_log.borrow_mut().push(turn, body);
                    self.listener.emit(ChatEvent::RequestLogChanged);
                }
            }
            RequestEvent::Delta(delta) => {
                if let Keep::BodyAndReply(reply) = keep {
                    reply.push(&self.transcript, delta);
                }
            }
            RequestEvent::LeftOut(part) => {
                let part = part.name();
                let notice =
                    format!("The provider refused {part}, so the request went again without it.");
                self.transcript.add_item(turn, Item::Notice(notice));
            }
        }
    }

    fn log_reply(&self, reply: &Reply, milliseconds: f64) {
        let Usage { input, output, cached, stored, .. } = reply.usage;
        let finish = match &reply.finish {
            Finish::Error(error) => format!("error {:?}, status {:?}", error.kind, error.status),
            finish => format!("{finish:?}"),
        };
        self.log(format!(
            "Reply after {milliseconds:.0} ms: {finish}; {input} tokens in \
             (cache: {cached} read, {stored} written), {output} out"
        ));
    }
}
