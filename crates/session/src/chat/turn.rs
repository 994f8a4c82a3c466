//! One turn: the agent's commands go out, and what comes of them goes back in as events.

use std::rc::Rc;

use deskhand_agent::providers::Call;
use deskhand_agent::{
    CallStatus, Choice, Command, Event, Output, Pause, Prepared, Update, Verdict,
};
use deskhand_base::changes::{Direction, TurnId};
use deskhand_base::model_types::Snapshot;
use deskhand_base::{Failure, Result};
use deskhand_tools::Device;

use super::requests::Requester;
use super::{
    ActiveCall, Answer, CallOutcome, CallRow, Chat, Countdown, Item, Question, TurnChange,
};

/// How often a countdown is redrawn.
const COUNTDOWN_TICK_MS: f64 = 250.0;

pub(super) enum Start {
    Message(String),
    Resume,
}

struct Runner {
    chat: Rc<Chat>,
    turn: TurnId,
    requester: Requester,
    device: Rc<dyn Device>,
    current: Option<CurrentCall>,
}

struct CurrentCall {
    call: ActiveCall,
    /// The index of its row among the turn's items.
    item: usize,
    started: f64,
}

pub(super) async fn run(chat: &Rc<Chat>, turn: TurnId, start: Start) {
    let requester = Requester::new(chat, turn);
    let mut event = match start {
        Start::Message(message) => Event::Message(message, requester.rules.clone()),
        Start::Resume => Event::Resume(requester.rules.clone()),
    };
    let device = chat.services.ports.platform.device();
    let mut runner = Runner { chat: chat.clone(), turn, requester, device, current: None };
    loop {
        let Output { updates, command } = chat.agent.borrow_mut().handle(event);
        for update in updates {
            runner.show(update);
        }
        chat.touch();
        let Some(command) = command else { return chat.bookmark_links(turn) };
        let is_wait = matches!(command, Command::Wait { .. });
        let answer = chat.activity.unless_stopped(runner.carry_out_in_time(command)).await;
        chat.proposed.take();
        if is_wait {
            chat.transcript.change(turn, TurnChange::Countdown(None));
        }
        event = answer.unwrap_or_else(|| Event::Stop(runner.requester.streamed_text(chat)));
    }
}

impl Runner {
    async fn carry_out_in_time(&mut self, command: Command) -> Event {
        let chat = self.chat.clone();
        let has_time_limit = command.has_time_limit();
        let work = self.carry_out(command);
        if has_time_limit {
            chat.activity.in_time(work).await.unwrap_or(Event::TimedOut)
        } else {
            work.await
        }
    }

    async fn carry_out(&mut self, command: Command) -> Event {
        let chat = &self.chat.clone();
        match command {
            Command::ReadDocument => Event::Document(self.read_document().await),
            Command::CallModel => {
                chat.reply_time.set(Some(chat.journal.borrow().answered_until()));
                chat.services.replies.update(|count| count + 1);
                Event::Reply(self.requester.step(chat).await)
            }
            Command::Summarise(transcript) => {
                let summary = self.requester.summarise(chat, transcript).await;
                Event::Summary(summary, chat.journal.borrow().summary())
            }
            Command::Prepare(_) => {
                let prepared = self.prepare().await;
                Event::Prepared(prepared, chat.services.preferences.settings().mode)
            }
            Command::Ask => Event::Verdict(self.ask().await),
            Command::Apply => Event::Applied(self.apply().await),
            Command::Check => Event::Checked(chat.problems(self.turn).await),
            Command::Consult(pause) => Event::Chosen(self.consult(pause).await),
            Command::Wait { seconds, cause } => {
                self.wait(seconds, cause).await;
                Event::Waited
            }
            Command::Reverse(direction) => Event::Reversed(self.reverse(direction).await),
        }
    }

    async fn read_document(&self) -> Result<Snapshot> {
        self.chat.look_again().await;
        let today = self.chat.services.ports.clock.today();
        let state = self.chat.host().read(today).await?;
        self.chat.focus.replace(state.focus);
        Ok(state.snapshot)
    }

    fn current_call(&mut self) -> Result<&mut ActiveCall> {
        let current =
            self.current.as_mut().ok_or_else(|| Failure::invalid("No call is running."))?;
        Ok(&mut current.call)
    }

    async fn prepare(&mut self) -> Result<Prepared> {
        self.current_call()?.prepare().await
    }

    async fn apply(&mut self) -> Result<String> {
        Ok(self.current_call()?.apply().await?.result)
    }

    async fn ask(&self) -> Verdict {
        let Some(CurrentCall { call, item, .. }) = &self.current else { return Verdict::Nobody };
        let Some(question) = call.question() else { return Verdict::Nobody };
        if self.chat.services.ports.user.is_present() {
            self.change(TurnChange::CallAsked { item: *item });
        }
        self.chat.proposed.replace(call.planned());
        self.chat.activity.verdict(self.turn, question).await
    }

    async fn consult(&self, pause: Pause) -> Choice {
        match self.chat.activity.ask(self.turn, Question::Pause(pause)).await {
            Some(Answer::Choice(choice)) => choice,
            _ => Choice::Cancel,
        }
    }

    async fn wait(&self, seconds: u32, cause: String) {
        self.chat.log(format!("Waiting {seconds} s before another try"));
        let clock = &self.chat.services.ports.clock;
        let end = clock.now() + f64::from(seconds) * 1000.0;
        while let left @ 1.0.. = end - clock.now() {
            let seconds = (left / 1000.0).ceil() as u32;
            self.change(TurnChange::Countdown(Some(Countdown { seconds, cause: cause.clone() })));
            clock.sleep(left.min(COUNTDOWN_TICK_MS)).await;
        }
    }

    async fn reverse(&self, direction: Direction) -> Result<String> {
        self.chat.look_again().await;
        let next = self.chat.journal.borrow().next(direction);
        match next {
            Ok(turn) => self.chat.reverse_turn(turn, direction, self.turn).await,
            Err(why_not) => Ok(why_not),
        }
    }

    fn change(&self, change: TurnChange) {
        self.chat.transcript.change(self.turn, change);
    }

    fn show(&mut self, update: Update) {
        match update {
            Update::Sized(size) => {
                self.chat.log(format!("Size: {}", size.name()));
                self.change(TurnChange::Sized(size));
            }
            Update::CallStarted(call) => self.start_call(call),
            Update::CallEnded { status, result, reason } => self.end_call(status, result, reason),
            Update::Notice(notice) => self.change(TurnChange::ItemAdded(Item::Notice(notice))),
            Update::Ended(end) => {
                self.chat.log(format!("Turn ended: {}", end.name()));
                self.change(TurnChange::Ended(Some(end)));
            }
        }
    }

    fn start_call(&mut self, call: Call) {
        let active =
            ActiveCall::new(self.chat.clone(), self.turn, call.clone(), self.device.clone());
        let row =
            CallRow { call, title: active.title().to_owned(), was_asked: false, outcome: None };
        let item = self.chat.transcript.add_item(self.turn, Item::Call(row));
        let started = self.chat.services.ports.clock.now();
        self.current = Some(CurrentCall { call: active, item, started });
    }

    fn end_call(&mut self, status: CallStatus, result: String, reason: Option<String>) {
        let Some(CurrentCall { call, item, started }) = self.current.take() else { return };
        // The name of an unknown tool is the model's text, which the log must not hold.
        let name = call.tool().map_or("(unknown)", |tool| tool.definition.name);
        let milliseconds = self.chat.services.ports.clock.now() - started;
        self.chat.log(format!(
            "Tool {name}: {} after {milliseconds:.0} ms, {} bytes of result",
            status.name(),
            result.len()
        ));
        call.end(status, reason.unwrap_or_else(|| "Stopped.".to_owned()));
        self.change(TurnChange::CallEnded { item, outcome: CallOutcome { status, result } });
    }
}
