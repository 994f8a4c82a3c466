//! One turn: the agent's commands go out, and what comes of them goes back in as events.

use std::rc::Rc;

use deskhand_core::agent::approval::Action;
use deskhand_core::agent::{CallStatus, Command, Event, Output, Prepared, Update};
use deskhand_core::changes::{Direction, Entry, Proposal};
use deskhand_core::providers::{Call, ErrorKind, Finish, Prompt, ProviderError, Reply};
use deskhand_core::{Failure, Result};
use leptos::prelude::{Set, Update as _, WithUntracked};
use serde_json::Value;

use super::{CallRow, Chat, Item, Question, Turn, model};
use crate::tools::{Context, Preparation};

struct Runner<'a> {
    chat: &'a Rc<Chat>,
    turn: Turn,
    context: Context,
    current: Option<Current>,
}

/// The call being run.
struct Current {
    row: CallRow,
    is_write: bool,
    plan: Option<(Proposal, Vec<Value>)>,
    is_in_journal: bool,
}

pub(super) async fn run(chat: &Rc<Chat>, turn: Turn) {
    let mut event = Event::Message(turn.message.clone());
    let mut runner = Runner { chat, turn, context: Context::default(), current: None };
    loop {
        let Output { updates, command } = chat.agent.borrow_mut().handle(event);
        updates.into_iter().for_each(|update| runner.show(update));
        let Some(command) = command else { return };
        let answer = chat.unless_stopped(runner.carry_out(command)).await;
        event = answer.unwrap_or_else(|| Event::Stop(runner.turn.unfinished_text()));
    }
}

impl Runner<'_> {
    async fn carry_out(&mut self, command: Command) -> Event {
        match command {
            Command::ReadDocument => Event::Document((self.chat.host.read)().await.map(|reading| {
                self.context = reading.context;
                reading.snapshot
            })),
            Command::CallModel => Event::Reply(self.call_model().await),
            Command::Prepare(call) => {
                Event::Prepared(self.prepare(call).await, self.chat.preferences.settings.with_untracked(|it| it.mode))
            }
            Command::Ask => match &self.current {
                Some(Current { row, plan: Some((proposal, _)), .. }) => {
                    row.was_asked.set(true);
                    let question = Question::Change { proposal: proposal.clone(), call: row.call.clone() };
                    Event::Verdict(self.chat.ask(self.turn.id, question).await)
                }
                _ => Event::Stop(String::new()),
            },
            Command::Apply => Event::Applied(self.apply().await),
            Command::Reverse(direction) => Event::Reversed(self.reverse(direction).await),
        }
    }

    async fn call_model(&self) -> Reply {
        let Chat { host, preferences, agent, .. } = &**self.chat;
        let Some(connection) = preferences.connection() else {
            let error = ProviderError::new(ErrorKind::Network, "No provider is set up. Open Settings to choose one.");
            return Reply { finish: Finish::Error(error), ..Reply::default() };
        };
        let system = preferences.settings.with_untracked(|settings| host.system_prompt(&settings.instructions));
        let request = connection.request(&Prompt {
            system: &system,
            tools: &host.definitions(),
            messages: agent.borrow().history(),
        });
        self.turn.reasoning.maybe_update(|reasoning| {
            let needs_break = !reasoning.is_empty() && !reasoning.ends_with("\n\n");
            reasoning.extend(needs_break.then_some("\n\n"));
            false
        });
        let reply = model::stream(request, connection.base_url.host(), |delta| self.turn.stream(delta)).await;
        self.turn.usage.update(|usage| *usage += reply.usage);
        reply
    }

    async fn prepare(&mut self, call: Call) -> Result<Prepared> {
        let tool = self.chat.host.tool(&call.name)?;
        match (tool.prepare(call, self.context.clone()).await?, &mut self.current) {
            (Preparation::Finished(result), _) => Ok(Prepared::Finished(result)),
            (Preparation::Planned { proposal, edits }, current) => {
                let action = Action { labels: tool.labels, reaches_out: !proposal.reaches.is_empty() };
                current.iter_mut().zip([(proposal, edits)]).for_each(|(current, plan)| current.plan = Some(plan));
                Ok(Prepared::Planned(action))
            }
        }
    }

    async fn apply(&mut self) -> Result<String> {
        let current =
            self.current.as_mut().and_then(|current| Some((current.plan.take()?, &mut current.is_in_journal)));
        let ((proposal, edits), is_in_journal) = current.ok_or_else(|| Failure::invalid("Nothing was planned."))?;
        *is_in_journal = true;
        self.chat.apply(self.turn.id, proposal, edits).await
    }

    async fn reverse(&self, direction: Direction) -> Result<String> {
        match self.chat.journal.with_untracked(|journal| journal.next(direction)) {
            Some(turn) => self.chat.reverse_turn(turn, direction, self.turn.id).await,
            None => Ok(format!("There is nothing to {}.", direction.verb())),
        }
    }

    fn show(&mut self, update: Update) {
        match update {
            Update::Sized(size) => self.turn.size.set(size),
            Update::CallStarted(call) => {
                let tool = self.chat.host.tool(&call.name).ok();
                let title = tool.map_or("Unknown tool", |tool| tool.title).to_owned();
                let row = CallRow { call, title, was_asked: Default::default(), outcome: Default::default() };
                self.turn.add(Item::Call(row.clone()));
                let is_write = tool.is_none_or(|tool| tool.labels.changes_document);
                self.current = Some(Current { row, is_write, plan: None, is_in_journal: false });
            }
            Update::CallEnded { status, result, reason } => {
                let Some(Current { row, is_write, plan, is_in_journal }) = self.current.take() else { return };
                if !is_in_journal && (status == CallStatus::Failed || is_write && status != CallStatus::Done) {
                    let label = plan.map_or(row.title, |(proposal, _)| proposal.label);
                    let entry =
                        Entry::failed(self.turn.id, label, is_write, reason.unwrap_or_else(|| "Stopped.".to_owned()));
                    self.chat.journal.update(|journal| _ = journal.record(entry));
                }
                row.outcome.set(Some((status, result)));
            }
            Update::Notice(notice) => self.turn.add(Item::Notice(notice)),
            Update::Ended(end) => self.turn.end.set(Some(end)),
        }
    }
}
