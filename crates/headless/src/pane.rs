//! Does with a session what a person does with the pane. Like the pane, it refuses a button that
//! would not be there.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use deskhand_agent::{Choice, Verdict};
use deskhand_base::changes::{Direction, Progress, TurnId};
use deskhand_session::ports::{Ports, User};
use deskhand_session::self_test::{PaneChecks, SelfTest};
use deskhand_session::{Answer, Chat, ChatEvent, NewAttachment, Question, Session, SessionEvent};
use deskhand_tools::Host;
use deskhand_tools::self_test::Case;
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::protocol::{CardButton, Command, ReceiptButton};
use crate::view;

/// Hears the session's events, and keeps what cannot be read from the session later.
#[derive(Default)]
pub struct Observer(Rc<Observed>);

#[derive(Default)]
struct Observed {
    changed: Notify,
    card_changes: Cell<u64>,
    progress: Cell<Option<Progress>>,
    self_test: RefCell<SelfTest>,
}

impl User for Observer {
    fn is_present(&self) -> bool {
        true
    }

    fn notify(&self, event: SessionEvent) {
        match event {
            SessionEvent::ChatOpened(chat) => {
                let observed = self.0.clone();
                chat.listen(Box::new(move |event| observed.note(event)));
            }
            SessionEvent::SettingsChanged(_) => {}
            SessionEvent::StorageFailed => panic!("the store holds something unreadable"),
        }
    }
}

impl Observed {
    fn note(&self, event: ChatEvent) {
        match event {
            ChatEvent::CardChanged(_) => self.card_changes.update(|changes| changes + 1),
            ChatEvent::ProgressChanged(shown) => self.progress.set(shown.map(|it| it.progress)),
            ChatEvent::SelfTestChanged(state) => *self.self_test.borrow_mut() = state,
            _ => {}
        }
        self.changed.notify_waiters();
    }

    async fn wait_until(&self, condition: impl Fn() -> bool) {
        while !condition() {
            self.changed.notified().await;
        }
    }
}

pub struct Pane {
    session: Session,
    observed: Rc<Observed>,
    /// The files that wait to go with the next message.
    attachments: RefCell<Vec<NewAttachment>>,
}

impl Pane {
    pub async fn start(
        ports: Ports,
        observer: Rc<Observer>,
        host: Rc<dyn Host>,
        chat: Option<String>,
    ) -> Self {
        let session = Session::start(ports, host.clone(), chat).await;
        // The pane reads the switch as it draws it, and shows no failure of that.
        if let Some(switch) = host.switch() {
            _ = switch.turn(None).await;
        }
        Self { session, observed: observer.0.clone(), attachments: RefCell::default() }
    }

    pub fn chat_id(&self) -> String {
        self.session.chat().id()
    }

    pub async fn run(&self, command: Command) -> Result<Value> {
        let chat = self.session.chat();
        match command {
            Command::Attach { name, base64 } => return self.attach(name, &base64),
            Command::Say { message } => return Ok(self.say(message).await.into()),
            Command::Card => {
                self.observed.wait_until(|| chat.card().is_some() || !chat.is_busy()).await;
                return Ok(json!(chat.card().map(|card| view::card(&card.question))));
            }
            Command::Answer { choice, reason } => self.answer(&chat, choice, reason).await?,
            Command::Stop => {
                ensure!(chat.is_busy(), "there is nothing to stop");
                chat.stop();
            }
            Command::Resume { turn } => {
                ensure!(chat.can_resume(TurnId(turn)), "turn {turn} cannot be taken up again");
                chat.resume(TurnId(turn));
            }
            Command::Read { turn } => return view::turn(&chat, TurnId(turn)),
            Command::Transcript => {
                return turn_ids(&chat).map(|turn| view::turn(&chat, turn)).collect();
            }
            Command::Progress => return Ok(view::progress(self.observed.progress.get())),
            Command::Receipt { turn } => {
                let has_lines = |turn| !view::shown_receipt(&chat, turn).lines.is_empty();
                return view::receipt(&chat, given_or_last(&chat, turn, has_lines)?);
            }
            Command::Reverse { button, turn } => return self.reverse(chat, button, turn).await,
            Command::Follow { turn, label } => {
                let (source, target) = view::link_target(&chat, TurnId(turn), &label)?;
                chat.go_to(TurnId(turn), source, target).await;
            }
            Command::TurnSwitchOn => {
                let switch = chat.host().switch().context("this host has no switch")?;
                switch.turn(Some(true)).await?;
            }
            Command::Limitations => return Ok(chat.host().limitations().into()),
            Command::KnowsContextSize => return Ok(chat.fullness().1.is_some().into()),
            Command::SelfTest => return self.self_test(chat).await,
            Command::ToolsWithoutCase => return Ok(tools_without_case(&**chat.host()).into()),
            _ => bail!("this command is not the pane's"),
        }
        Ok(Value::Null)
    }

    /// Gives the refusal, if there is one. PDFs and pictures can be read only in a browser.
    fn attach(&self, name: String, base64: &str) -> Result<Value> {
        match deskhand_reader::read(&name, &STANDARD.decode(base64)?) {
            Ok(contents) => {
                let contents = serde_json::from_str(&contents)?;
                self.attachments.borrow_mut().push(NewAttachment {
                    name,
                    contents,
                    original: None,
                });
                Ok(Value::Null)
            }
            Err(refusal) => Ok(format!("{name}: {refusal}").into()),
        }
    }

    /// Gives the number of the new turn.
    async fn say(&self, message: String) -> usize {
        self.observed.wait_until(|| !self.session.chat().is_busy()).await;
        self.session.send(message, self.attachments.take());
        let chat = self.session.chat();
        let number = chat.turns().len();
        self.observed.wait_until(|| chat.turns().len() > number).await;
        number
    }

    async fn answer(&self, chat: &Chat, button: CardButton, reason: String) -> Result<()> {
        self.observed.wait_until(|| chat.card().is_some() || !chat.is_busy()).await;
        let question = chat.card().context("there is no card")?.question;
        let is_approval = matches!(question, Question::Change { .. } | Question::Reversal { .. });
        let answer = match (button, question) {
            (CardButton::Approve, _) if is_approval => Answer::Verdict(Verdict::Approve),
            (CardButton::Reject, _) if is_approval => Answer::Verdict(Verdict::Reject { reason }),
            (CardButton::Overwrite, Question::Reversal { doubt, .. })
                if !doubt.collisions.is_empty() =>
            {
                Answer::Overwrite
            }
            (CardButton::Continue, Question::Pause(_)) => Answer::Choice(Choice::Continue),
            (CardButton::WrapUp, Question::Pause(_)) => Answer::Choice(Choice::WrapUp),
            (CardButton::FirstOptions, Question::Choices(questions)) => {
                let lines: Vec<String> =
                    questions.iter().map(|question| question.answer(&[0], "")).collect();
                Answer::Verdict(Verdict::Answer(lines.join("\n")))
            }
            _ => bail!("the card has no button {button:?}"),
        };
        let changes = self.observed.card_changes.get();
        chat.answer(answer);
        self.observed.wait_until(|| self.observed.card_changes.get() > changes).await;
        Ok(())
    }

    /// Gives the number of the turn whose button was pressed.
    async fn reverse(
        &self,
        chat: Rc<Chat>,
        button: ReceiptButton,
        turn: Option<u32>,
    ) -> Result<Value> {
        self.observed.wait_until(|| !chat.is_busy()).await;
        let buttons = |turn| view::buttons(&view::shown_receipt(&chat, turn));
        let turn = given_or_last(&chat, turn, |turn| !buttons(turn).is_empty())?;
        ensure!(buttons(turn).contains(&button), "turn {} has no button {button:?}", turn.0);
        let direction = match button {
            ReceiptButton::Undo => Direction::Undo,
            ReceiptButton::Redo => Direction::Redo,
        };
        chat.reverse(turn, direction);
        Ok(turn.0.into())
    }

    /// Gives the report as the pane shows it.
    async fn self_test(&self, chat: Rc<Chat>) -> Result<Value> {
        self.observed.wait_until(|| !chat.is_busy()).await;
        chat.clone().start_self_test(PaneChecks::default());
        self.observed.wait_until(|| !chat.is_busy()).await;
        match &*self.observed.self_test.borrow() {
            SelfTest::Ended { report, .. } => {
                Ok(report.text(&chat.host().office().document_address()).into())
            }
            SelfTest::Refused(refusal) => Ok(refusal.as_str().into()),
            _ => bail!("the check did not end"),
        }
    }
}

fn tools_without_case(host: &dyn Host) -> Vec<&'static str> {
    let cases = host.self_test().cases;
    let succeeding = cases.iter().filter(|case| case.refusal.is_none());
    let called: Vec<&str> = succeeding.flat_map(Case::calls).map(|call| call.tool).collect();
    let names = host.tools().into_iter().map(|tool| tool.definition.name);
    names.filter(|name| !called.contains(name)).collect()
}

fn turn_ids(chat: &Chat) -> impl DoubleEndedIterator<Item = TurnId> + use<> {
    (0..chat.turns().len() as u32).map(TurnId)
}

fn given_or_last(
    chat: &Chat,
    given: Option<u32>,
    suits: impl Fn(TurnId) -> bool,
) -> Result<TurnId> {
    let last = || turn_ids(chat).rfind(|&turn| suits(turn));
    given.map(TurnId).or_else(last).context("no turn has such a receipt")
}
