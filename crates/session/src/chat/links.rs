//! Following a link to where its place is at present.

use deskhand_base::Result;
use deskhand_base::changes::{EntryId, TurnId, Write};
use deskhand_tools::Made;

use super::{Chat, TurnChange};

/// Where a link stands, which says at what time its address held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkSource {
    Reply,
    Card,
    Receipt(EntryId),
}

impl Chat {
    /// Selects the place of a link in the document. A failure shows under `turn`.
    pub async fn go_to(&self, turn: TurnId, source: LinkSource, target: String) {
        let fault = match &self.read_only_reason {
            Some(reason) => Some(reason.clone()),
            None => self.select(turn, source, target).await.err().map(|failure| failure.message),
        };
        self.transcript.change(turn, TurnChange::Aside(fault));
    }

    async fn select(&self, turn: TurnId, source: LinkSource, mut target: String) -> Result<()> {
        if let Some(made) = self.origin_of(turn, source, &target) {
            target = self.host().editor().follow(made, target).await?;
        }
        self.host().go_to(target).await
    }

    /// The write whose surroundings show the document as the link meant it, if there is one.
    fn origin_of(&self, turn: TurnId, source: LinkSource, target: &str) -> Option<Made> {
        let journal = self.journal.borrow();
        let has_target =
            |write: &&Write| write.set.places.iter().any(|place| place.reference == target);
        let write = match source {
            LinkSource::Reply => journal.last_write_of(turn)?,
            LinkSource::Receipt(id) => journal.entry(id).shown_writes().find(has_target)?,
            // The document under a plan is as if the plan's inverse had just been written.
            LinkSource::Card => {
                let set = self.proposed.borrow().as_ref()?.inverse();
                return Some(Made { set, later: Vec::new() });
            }
        };
        Some(self.made(write, &[]))
    }
}
