//! Finding out what came of the writes during which the pane was closed.
//!
//! A slow Office may still be working on such a write when the reloaded pane first looks. One that
//! is not all there is therefore *overdue*, and is looked for again until we write something else,
//! or for a few minutes. After that, a change that looks like it is more likely the user's own.

use std::rc::{Rc, Weak};

use deskhand_base::Result;
use deskhand_base::changes::path::Extent;
use deskhand_base::changes::{Entry, EntryId, JobControl, Keep, Write};
use deskhand_tools::Made;

use super::Chat;
use crate::ports::Clock;

const FIRST_PAUSE_MS: f64 = 1000.0;
const LONGEST_PAUSE_MS: f64 = 30_000.0;
const PATIENCE_MS: f64 = 300_000.0;

impl Chat {
    /// Starts to look for the writes that Office had not answered when the chat was saved.
    pub(super) fn recover(self: &Rc<Self>) {
        let ports = &self.services.ports;
        let unanswered = self.journal.borrow().unanswered();
        let is_here = self.read_only_reason.is_none();
        let is_due = is_here && (!unanswered.is_empty() || self.has_overdue());
        for id in unanswered {
            match self.entry(id).pending {
                Some(write) if is_here => {
                    ports.platform.spawn(Box::pin(self.clone().look_for(id, write)));
                }
                _ => self.update_entry(id, Entry::doubt),
            }
        }
        if is_due {
            let deadline = ports.clock.now() + PATIENCE_MS;
            let watching = watch(Rc::downgrade(self), ports.clock.clone(), deadline);
            ports.platform.spawn(Box::pin(watching));
        }
    }

    /// A write that cannot be looked for is unconfirmed.
    async fn look_for(self: Rc<Self>, id: EntryId, write: Write) {
        let _only_writer = self.services.write_lock.lock().await;
        match self.host().editor().recover(write.set, JobControl::default()).await {
            Ok(extent) => self.update_entry(id, |entry| entry.recover(extent)),
            Err(_) => self.update_entry(id, Entry::doubt),
        }
        self.touch();
    }

    fn has_overdue(&self) -> bool {
        !self.journal.borrow().overdue().is_empty()
    }

    /// Brings the journal up to date on its overdue writes. Without any, it waits for nothing.
    pub(super) async fn look_again(self: &Rc<Self>) {
        if self.has_overdue() && self.read_only_reason.is_none() {
            let _only_writer = self.services.write_lock.lock().await;
            self.look_for_overdue().await;
        }
    }

    /// Looks for the overdue writes a last time. The caller holds the write lock.
    pub(super) async fn close_overdue(self: &Rc<Self>) {
        self.look_for_overdue().await;
        let overdue = self.journal.borrow().overdue();
        for (id, _) in overdue {
            self.update_entry(id, |entry| entry.overdue = None);
            self.touch();
        }
    }

    async fn look_for_overdue(self: &Rc<Self>) {
        let overdue = self.journal.borrow().overdue();
        for (id, write) in overdue {
            let Ok(Some(extent)) = self.grown_extent(id, write).await else { continue };
            self.update_entry(id, |entry| entry.recover(extent));
            self.mention_ending(id, "After the pane was reloaded");
            self.touch();
        }
    }

    /// How much of an overdue write is there, if that is more than the entry knows.
    async fn grown_extent(&self, id: EntryId, write: Write) -> Result<Option<Extent>> {
        let editor = self.host().editor();
        let extent = editor.recover(write.set.clone(), JobControl::default()).await?;
        let has_grown = match extent {
            Extent::Nothing => false,
            Extent::Part if self.entry(id).writes.contains(&write) => false,
            // A place at which the user has typed since also looks as if it were partly written.
            Extent::Part => {
                let made = Made { set: write.set, later: Vec::new() };
                !editor.reversal(made, Keep::Theirs, JobControl::default()).await?.writes.is_empty()
            }
            Extent::All => true,
        };
        Ok(has_grown.then_some(extent))
    }
}

/// Looks again after ever longer pauses, for as long as the chat is open.
async fn watch(chat: Weak<Chat>, clock: Rc<dyn Clock>, deadline: f64) {
    let mut pause = FIRST_PAUSE_MS;
    loop {
        clock.sleep(pause.min(deadline - clock.now())).await;
        pause = LONGEST_PAUSE_MS.min(2.0 * pause);
        let Some(chat) = chat.upgrade() else { return };
        let _only_writer = chat.services.write_lock.lock().await;
        if clock.now() < deadline {
            chat.look_for_overdue().await;
        } else {
            chat.close_overdue().await;
        }
        if !chat.has_overdue() {
            return;
        }
    }
}
