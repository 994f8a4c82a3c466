//! One turn: the agent's commands go out, and what comes of them goes back in as events.

use std::rc::Rc;

use deskhand_agent::providers::Call;
use deskhand_agent::{CallStatus, Choice, Command, Event, Output, Prepared, Update, Verdict};
use deskhand_base::approval::{Action, ActionKind};
use deskhand_base::changes::{Direction, Entry, EntryId, EntryStatus, Proposal};
use deskhand_base::{Failure, FailureKind, Result};
use leptos::prelude::{Set, Update as _, WithUntracked, Write};

use super::platform::Browser;
use super::requests::Requester;
use super::{Answer, CallRow, Chat, Item, Question, Turn};
use crate::browser::clock;
use deskhand_tools::{Context, Job, Preparation};

struct Runner {
    chat: Rc<Chat>,
    turn: Turn,
    requester: Requester,
    browser: Rc<Browser>,
    current: Option<Current>,
}

/// The call being run.
struct Current {
    row: CallRow,
    started: f64,
    is_write: bool,
    prepared: Option<Preparation>,
    /// A job has been started, whose entry only this runner can settle.
    is_job: bool,
}

pub(super) async fn run(chat: &Rc<Chat>, turn: Turn, is_resumed: bool) {
    let (requester, browser) = (Requester::new(chat), Rc::new(Browser::new(chat.clone(), turn.id)));
    let rules = requester.rules.clone();
    let mut event =
        if is_resumed { Event::Resume(rules) } else { Event::Message(turn.message.clone(), rules) };
    let mut runner = Runner { chat: chat.clone(), turn, requester, browser, current: None };
    loop {
        let Output { updates, command } = chat.agent.borrow_mut().handle(event);
        updates.into_iter().for_each(|update| runner.show(update));
        chat.touch();
        let Some(command) = command else { return };
        let answer = match command.has_time_limit() {
            true => chat
                .unless_stopped(chat.in_time(runner.carry_out(command)))
                .await
                .map(|event| event.unwrap_or(Event::TimedOut)),
            false => chat.unless_stopped(runner.carry_out(command)).await,
        };
        runner.turn.countdown.set(None);
        event = answer.unwrap_or_else(|| Event::Stop(runner.turn.streamed_text()));
    }
}

fn proposal_of(prepared: &Preparation) -> Option<&Proposal> {
    match prepared {
        Preparation::Planned { proposal, .. } | Preparation::Job(Job { proposal, .. }) => {
            Some(proposal)
        }
        Preparation::Finished(_) | Preparation::Shown(..) | Preparation::Questions(_) => None,
    }
}

impl Runner {
    async fn carry_out(&mut self, command: Command) -> Event {
        let (chat, turn) = (&self.chat.clone(), &self.turn.clone());
        match command {
            Command::ReadDocument => Event::Document((chat.host.read)().await.map(|reading| {
                chat.focus.replace(reading.focus);
                reading.snapshot
            })),
            Command::CallModel => Event::Reply(self.requester.step(chat, turn).await),
            Command::Summarise(transcript) => Event::Summary(
                self.requester.summarise(chat, turn, transcript).await,
                chat.journal.with_untracked(|it| it.summary()),
            ),
            Command::Prepare(call) => Event::Prepared(
                self.prepare(call).await,
                chat.pane.preferences.settings.with_untracked(|it| it.mode),
            ),
            Command::Ask => Event::Verdict(self.ask().await),
            Command::Apply => Event::Applied(self.apply().await),
            Command::Check => Event::Checked(chat.problems(turn.id).await),
            Command::Consult(pause) => {
                Event::Chosen(match chat.ask(turn.id, Question::Pause(pause)).await {
                    Some(Answer::Choice(choice)) => choice,
                    _ => Choice::Cancel,
                })
            }
            Command::Wait { seconds, cause } => {
                chat.log(format!("Waiting {seconds} s before another try"));
                let end = clock::now() + f64::from(seconds) * 1000.0;
                while let left @ 1.0.. = end - clock::now() {
                    turn.countdown.set(Some(((left / 1000.0).ceil() as u32, cause.clone())));
                    clock::sleep(left.min(250.0)).await;
                }
                Event::Waited
            }
            Command::Reverse(direction) => Event::Reversed(self.reverse(direction).await),
        }
    }

    async fn prepare(&mut self, call: Call) -> Result<Prepared> {
        let tool = self.chat.host.tool(&call.name)?;
        let context = Context {
            focus: self.chat.focus.borrow().clone(),
            job_control: self.chat.job_control(),
            platform: self.browser.clone(),
        };
        let prepared = tool.prepare(call, context).await?;
        let action = |proposal: &Proposal, kind| {
            Prepared::Planned(Action {
                labels: tool.labels,
                kind,
                reaches_out: !proposal.reaches.is_empty(),
            })
        };
        let told = match &prepared {
            Preparation::Finished(result) => Prepared::Finished(result.clone()),
            Preparation::Shown(result, image) => Prepared::Shown(result.clone(), image.clone()),
            Preparation::Questions(_) => Prepared::Questions,
            Preparation::Planned { proposal, .. } => action(
                proposal,
                if proposal.is_tracked { ActionKind::Tracked } else { ActionKind::Ordinary },
            ),
            Preparation::Job(job) => action(&job.proposal, job.kind.clone()),
        };
        if let Some(current) = &mut self.current {
            current.prepared = Some(prepared);
        }
        Ok(told)
    }

    async fn ask(&self) -> Verdict {
        let Some(Current { row, prepared: Some(prepared), .. }) = &self.current else {
            return Verdict::Nobody;
        };
        let question = match (prepared, proposal_of(prepared)) {
            (Preparation::Questions(questions), _) => Question::Choices(questions.clone()),
            (_, Some(proposal)) => {
                Question::Change { proposal: proposal.clone(), call: row.call.clone() }
            }
            _ => return Verdict::Nobody,
        };
        row.was_asked.set(self.chat.pane.is_attended.with_untracked(|is| *is));
        self.chat.verdict(self.turn.id, question).await
    }

    async fn apply(&mut self) -> Result<String> {
        let nothing = || Failure::invalid("Nothing was planned.");
        let Current { prepared, is_write, is_job, .. } =
            self.current.as_mut().ok_or_else(nothing)?;
        // It only fetches answers, so it has no place in the journal.
        if let Some(Preparation::Job(job)) = prepared.take_if(
            |it| matches!(it, Preparation::Job(job) if job.kind == ActionKind::BulkModelJob),
        ) {
            return job.run.await;
        }
        let Proposal { label, changes, undo, .. } =
            prepared.as_ref().and_then(proposal_of).ok_or_else(nothing)?.clone();
        let (edits, note) = match prepared {
            Some(Preparation::Planned { edits, note, .. }) => (edits.clone(), note.clone()),
            _ => Default::default(),
        };
        let places = changes.into_iter().map(|change| change.place).collect();
        let entry = Entry {
            turn: self.turn.id,
            label,
            is_write: *is_write,
            places,
            details: Vec::new(),
            undo,
            status: EntryStatus::Writing,
            edits,
        };
        // Another try takes over the entry of the first.
        let id = match self.browser.entry.get() {
            Some(id) => {
                self.chat.journal.write().settle(id, entry);
                id
            }
            None => self.chat.journal.write().record(entry),
        };
        self.browser.entry.set(Some(id));
        let Some(Preparation::Job(job)) =
            prepared.take_if(|prepared| matches!(prepared, Preparation::Job(_)))
        else {
            return self
                .chat
                .apply(id)
                .await
                .map(|result| note.map(|note| note + "\n").unwrap_or_default() + &result);
        };
        *is_job = true;
        // A job may have done part of its work, so it never counts as merely busy.
        let outcome = self.chat.run_job(job.run).await;
        outcome.map_err(|failure| Failure {
            kind: if failure.kind == FailureKind::Busy { FailureKind::Host } else { failure.kind },
            ..failure
        })
    }

    async fn reverse(&self, direction: Direction) -> Result<String> {
        match self.chat.journal.with_untracked(|journal| journal.next(direction)) {
            Ok(turn) => self.chat.reverse_turn(turn, direction, self.turn.id).await,
            Err(why_not) => Ok(why_not),
        }
    }

    fn show(&mut self, update: Update) {
        match update {
            Update::Sized(size) => {
                self.chat.log(format!("Size: {}", size.name()));
                self.turn.size.set(size);
            }
            Update::CallStarted(call) => {
                let tool = self.chat.host.tool(&call.name).ok();
                let title = tool.map_or("Unknown tool", |tool| tool.title).to_owned();
                self.browser.call.replace(call.clone());
                self.browser.bulk.reset();
                self.browser.has_written.set(false);
                self.browser.has_failed_writes.set(false);
                let row = CallRow {
                    call,
                    title,
                    was_asked: Default::default(),
                    outcome: Default::default(),
                };
                self.turn.add(Item::Call(row.clone()));
                let is_write = tool.is_none_or(|tool| tool.labels.changes_document);
                self.current = Some(Current {
                    row,
                    started: clock::now(),
                    is_write,
                    prepared: None,
                    is_job: false,
                });
            }
            Update::CallEnded { status, result, reason } => {
                let Some(current) = self.current.take() else { return };
                let name = self
                    .chat
                    .host
                    .tool(&current.row.call.name)
                    .map_or("(unknown)", |tool| tool.definition.name);
                self.chat.log(format!(
                    "Tool {name}: {} after {:.0} ms, {} bytes of result",
                    status.name(),
                    clock::now() - current.started,
                    result.len()
                ));
                self.journal(
                    &current,
                    self.browser.entry.take(),
                    status,
                    reason.unwrap_or_else(|| "Stopped.".to_owned()),
                );
                current.row.outcome.set(Some((status, result)));
            }
            Update::Notice(notice) => self.turn.add(Item::Notice(notice)),
            Update::Ended(end) => {
                self.chat.log(format!("Turn ended: {}", end.name()));
                self.turn.end.set(Some(end));
            }
        }
    }

    /// Edits settle their own entry, when Office has answered.
    fn journal(
        &self,
        current: &Current,
        entry: Option<EntryId>,
        status: CallStatus,
        reason: String,
    ) {
        let proposal = current.prepared.as_ref().and_then(proposal_of);
        let was_tried = current.is_write || proposal.is_some();
        self.chat.journal.update(|journal| match entry {
            Some(id) if current.is_job => {
                let (entry, has_written) =
                    (journal.entry(id).clone(), self.browser.has_written.get());
                journal.settle(
                    id,
                    match status {
                        CallStatus::Done if entry.is_write && !has_written => Entry {
                            is_write: false,
                            details: vec!["It wrote nothing.".to_owned()],
                            status: EntryStatus::Applied,
                            ..entry
                        },
                        CallStatus::Done if !self.browser.has_failed_writes.get() => {
                            Entry { status: EntryStatus::Applied, ..entry }
                        }
                        _ if has_written => Entry { status: EntryStatus::Partial, ..entry },
                        _ => Entry::failed(entry.turn, entry.label, entry.is_write, reason),
                    },
                );
            }
            None if status == CallStatus::Failed || was_tried && status != CallStatus::Done => {
                let label = proposal.map_or(&current.row.title, |proposal| &proposal.label).clone();
                journal.record(Entry::failed(self.turn.id, label, current.is_write, reason));
            }
            _ => {}
        });
    }
}
