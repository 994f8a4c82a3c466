//! The exact body of every request of a chat. Each mostly repeats the one before, so only what differs is kept.

use serde::{Deserialize, Serialize};

use crate::changes::TurnId;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Requests {
    sent: Vec<Sent>,
    last: String,
}

#[derive(Clone, Serialize, Deserialize)]
struct Sent {
    turn: TurnId,
    /// The bytes at the start that it shares with the one before.
    shared: usize,
    rest: String,
}

impl Requests {
    pub fn push(&mut self, turn: TurnId, body: &str) {
        let shared = body.floor_char_boundary(
            self.last.bytes().zip(body.bytes()).take_while(|(a, b)| a == b).count(),
        );
        self.sent.push(Sent { turn, shared, rest: body[shared..].to_owned() });
        body.clone_into(&mut self.last);
    }

    pub fn count(&self, turn: TurnId) -> usize {
        self.sent.iter().filter(|sent| sent.turn == turn).count()
    }

    /// The `nth` request of a turn, from 0.
    pub fn body(&self, turn: TurnId, nth: usize) -> Option<String> {
        let (index, _) =
            self.sent.iter().enumerate().filter(|(_, sent)| sent.turn == turn).nth(nth)?;
        self.sent[..=index].iter().try_fold(String::new(), |mut body, sent| {
            body.truncate(body.get(..sent.shared)?.len());
            Some(body + &sent.rest)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_body_comes_back_exactly() {
        let (mut requests, bodies) =
            (Requests::default(), [(0, "[é]"), (0, "[è,b]"), (1, "other"), (1, "oth")]);
        bodies.iter().for_each(|&(turn, body)| requests.push(TurnId(turn), body));
        let kept = [(0, 0), (0, 1), (1, 0), (1, 1)]
            .map(|(turn, nth)| requests.body(TurnId(turn), nth).unwrap());
        assert_eq!((kept, requests.count(TurnId(1))), (bodies.map(|it| it.1.to_owned()), 2));
    }
}
