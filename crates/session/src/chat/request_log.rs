//! The exact body of every request of a chat. Each mostly repeats the one before, so only what
//! differs is kept.

use deskhand_base::changes::TurnId;

#[derive(Clone, Default)]
pub struct RequestLog {
    pub(crate) sent: Vec<SentRequest>,
    /// The whole body of the newest.
    pub(crate) last: String,
}

#[derive(Clone)]
pub(crate) struct SentRequest {
    pub turn: TurnId,
    /// How many bytes at its start it shares with the one before.
    pub shared: usize,
    pub rest: String,
}

impl RequestLog {
    pub(crate) fn push(&mut self, turn: TurnId, body: &str) {
        let equal = self.last.bytes().zip(body.bytes()).take_while(|(old, new)| old == new).count();
        let shared = body.floor_char_boundary(equal);
        self.sent.push(SentRequest { turn, shared, rest: body[shared..].to_owned() });
        body.clone_into(&mut self.last);
    }

    pub fn count(&self, turn: TurnId) -> usize {
        self.sent.iter().filter(|sent| sent.turn == turn).count()
    }

    /// The `nth` request of a turn, from 0.
    pub fn body(&self, turn: TurnId, nth: usize) -> Option<String> {
        let (index, _) =
            self.sent.iter().enumerate().filter(|(_, sent)| sent.turn == turn).nth(nth)?;
        let mut body = String::new();
        for sent in &self.sent[..=index] {
            body.truncate(body.get(..sent.shared)?.len());
            body += &sent.rest;
        }
        Some(body)
    }
}

#[test]
fn every_body_comes_back_exactly() {
    let requests = [(0, 0, "[é]"), (0, 1, "[è,b]"), (1, 0, "other"), (1, 1, "oth")];
    let mut log = RequestLog::default();
    for (turn, _, body) in requests {
        log.push(TurnId(turn), body);
    }
    for (turn, nth, body) in requests {
        assert_eq!(log.body(TurnId(turn), nth).as_deref(), Some(body));
    }
    assert_eq!(log.count(TurnId(1)), 2);
}
