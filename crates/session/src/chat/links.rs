//! Following a link to where its place is at present.

use std::rc::Rc;

use deskhand_base::Result;
use deskhand_base::changes::{Bookmark, EntryId, JsonSet, Seen, TurnId, Write};
use deskhand_tools::Made;

use super::{Chat, Item, TurnChange};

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

    /// Keeps what the links in a turn's replies need, once the turn has ended. Nothing waits for it.
    pub(super) fn bookmark_links(self: &Rc<Self>, turn: TurnId) {
        let mut references = Vec::new();
        for item in self.turns().get(turn.index()).into_iter().flat_map(|turn| &turn.items) {
            if let Item::Text(reply) = item {
                let links = self.host().references(reply).into_iter();
                references.extend(links.map(|link| link.target));
            }
        }
        if references.is_empty() {
            return;
        }
        let journal = self.journal.borrow();
        let seen_at = journal.answered_until();
        let last = journal.last_write_of(turn);
        let last = last.filter(|write| write.set.seen == Seen::After && write.seen_at == seen_at);
        let surroundings = last.and_then(|write| write.set.surroundings.clone());
        let known = JsonSet { surroundings, ..JsonSet::default() };
        drop(journal);
        let chat = self.clone();
        self.services.ports.platform.spawn(Box::pin(async move {
            let read = chat.host().editor().bookmark(references, known).await;
            if let Ok(JsonSet { surroundings: Some(surroundings), .. }) = read {
                chat.journal.borrow_mut().bookmarks.push(Bookmark { turn, surroundings, seen_at });
                chat.touch();
            }
        }));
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
            LinkSource::Reply => match journal.bookmarks.iter().rfind(|mark| mark.turn == turn) {
                Some(bookmark) => &bookmark.as_write(),
                None => journal.last_write_of(turn)?,
            },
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
