//! Undo and Redo of a turn: one look at all of it, at most one card, and then the writes.

use std::rc::Rc;

use deskhand_agent::Verdict;
use deskhand_base::changes::path::{Outcome, WayBack};
use deskhand_base::changes::{
    Change, Direction, Entry, EntryId, EntryStatus, JsonSet, Keep, Preview, Time, TurnId,
    UndoPromise, Write,
};
use deskhand_base::text::list;
use deskhand_base::{Failure, FailureKind, Result};

use super::{Answer, Chat, Question};

/// Why an undo or a redo must ask first.
#[derive(Clone, Default, PartialEq)]
pub struct Doubt {
    /// What somebody else changed too: from their version to the one that would overwrite it.
    pub collisions: Vec<Change>,
    /// The places that are gone, or that cannot be told from others.
    pub missing: Vec<String>,
}

impl Doubt {
    /// What the card shows of the collisions, wherever they are.
    fn previews(&self) -> impl Iterator<Item = &Preview> {
        self.collisions.iter().map(|collision| &collision.preview)
    }

    /// What the card says of the missing places, if there are any.
    pub fn on_missing(&self) -> Option<String> {
        if self.missing.is_empty() {
            return None;
        }
        Some(format!("{} That part is left alone.", not_found(&self.missing)))
    }
}

/// What taking some writes back would meet.
struct Survey {
    doubt: Doubt,
    /// The plan for the first of them. The others have to be planned once that is written.
    first: Option<WayBack<JsonSet>>,
    /// Whether no place of theirs could be found.
    is_hopeless: bool,
}

/// Plans that were made at the start, and the user's choice.
struct Course {
    keep: Keep,
    first: Option<WayBack<JsonSet>>,
    /// How many writes there are, and how many of them have been begun.
    total: usize,
    begun: usize,
}

impl Chat {
    /// Undoes or redoes a turn. Any card stands under the turn `asker`. The result is for the person.
    pub(super) async fn reverse_turn(
        self: &Rc<Self>,
        turn: TurnId,
        direction: Direction,
        asker: TurnId,
    ) -> Result<String> {
        if let Some(reason) = &self.read_only_reason {
            return Err(Failure::invalid(format!("Cannot {}. {reason}", direction.verb())));
        }
        // A write that outlived Stop has to be in the journal first.
        drop(self.services.write_lock.lock().await);
        let ask = async |doubt| match self
            .activity
            .ask(asker, Question::Reversal { direction, doubt })
            .await
        {
            Some(Answer::Verdict(Verdict::Approve)) => Ok(Keep::Theirs),
            Some(Answer::Overwrite) => Ok(Keep::Ours),
            _ => Err(Failure::new(FailureKind::Stopped, "Left as it is.")),
        };
        let writes = self.journal.borrow().to_reverse(turn, direction);
        self.reverse_writes(writes, direction, ask).await
    }

    /// Undoes or redoes one entry. Where there is a doubt, `ask` decides how it goes on.
    pub(crate) async fn reverse_entry(
        self: &Rc<Self>,
        id: EntryId,
        direction: Direction,
        ask: impl AsyncFn(Doubt) -> Result<Keep>,
    ) -> Result<String> {
        let mut writes = self.journal.borrow().to_reverse(self.entry(id).turn, direction);
        writes.retain(|(entry, _)| *entry == id);
        self.reverse_writes(writes, direction, ask).await
    }

    async fn reverse_writes(
        self: &Rc<Self>,
        writes: Vec<(EntryId, Write)>,
        direction: Direction,
        ask: impl AsyncFn(Doubt) -> Result<Keep>,
    ) -> Result<String> {
        let mut course = self.choose_course(&writes, direction, ask).await?;
        let mut done = Vec::new();
        let mut failures = Vec::new();
        for of_entry in writes.chunk_by(|(one, _), (other, _)| one == other) {
            let Some(&(id, _)) = of_entry.first() else { continue };
            match self.reverse_each(id, of_entry, direction, &mut course).await {
                Ok(told) => done.push(told),
                Err(failure) => {
                    failures.push(failure.message);
                    // A place that is gone is no obstacle to the other entries. All else is.
                    if failure.kind != FailureKind::Invalid {
                        break;
                    }
                }
            }
        }
        let told = tell(&done, direction);
        match (done.is_empty(), failures.is_empty()) {
            (_, true) => Ok(told),
            (true, false) => Err(Failure::host(failures.join(" "))),
            (false, false) => {
                Err(Failure::host(format!("{told} The rest: {}", failures.join(" "))))
            }
        }
    }

    /// Asks, if anything is in doubt. Nothing is overwritten that the card did not show.
    async fn choose_course(
        &self,
        writes: &[(EntryId, Write)],
        direction: Direction,
        ask: impl AsyncFn(Doubt) -> Result<Keep>,
    ) -> Result<Course> {
        let course = |keep, first| Ok(Course { keep, first, total: writes.len(), begun: 0 });
        let mut survey = self.survey(writes, Keep::Theirs).await?;
        loop {
            if survey.doubt == Doubt::default() {
                return course(Keep::Theirs, survey.first);
            }
            if survey.is_hopeless {
                return Err(cannot_find(direction, &survey.doubt.missing));
            }
            let shown = survey.doubt;
            if ask(shown.clone()).await? == Keep::Theirs {
                return course(Keep::Theirs, None);
            }
            // The user may have gone on working while the card was open.
            survey = self.survey(writes, Keep::Ours).await?;
            if survey.doubt.previews().eq(shown.previews()) {
                return course(Keep::Ours, survey.first);
            }
        }
    }

    async fn survey(&self, writes: &[(EntryId, Write)], keep: Keep) -> Result<Survey> {
        let mut survey = Survey { doubt: Doubt::default(), first: None, is_hopeless: true };
        let mut going_first = Vec::new();
        for (_, write) in writes {
            self.report("Finding the changes", going_first.len(), writes.len());
            let back = self.way_back(write, &going_first, keep).await?;
            going_first.push(write.time());
            survey.is_hopeless &= finds_nothing(&back);
            survey.doubt.collisions.extend(back.collisions.iter().cloned());
            survey.doubt.missing.extend(back.missing.iter().cloned());
            survey.first.get_or_insert(back);
        }
        Ok(survey)
    }

    /// Shows how far the work on several writes is, which also gives each its own time limit.
    fn report(&self, doing: &'static str, done: usize, total: usize) {
        if total > 1 {
            self.activity.job_control().report(doing, done as u64, total as u64);
        }
    }

    async fn way_back(
        &self,
        write: &Write,
        going_first: &[Time],
        keep: Keep,
    ) -> Result<WayBack<JsonSet>> {
        let made = self.made(write, going_first);
        self.host().editor().reversal(made, keep, self.activity.job_control()).await
    }

    /// Takes back the writes of one entry.
    async fn reverse_each(
        self: &Rc<Self>,
        id: EntryId,
        writes: &[(EntryId, Write)],
        direction: Direction,
        course: &mut Course,
    ) -> Result<Reversed> {
        let mut has_written = false;
        for (_, write) in writes {
            let doing = if direction == Direction::Undo { "Undoing" } else { "Redoing" };
            self.report(doing, course.begun, course.total);
            course.begun += 1;
            let back = match course.first.take() {
                Some(back) => back,
                None => self.way_back(write, &[], course.keep).await?,
            };
            has_written |= !back.writes.is_empty();
            self.reverse_write(id, write, back, course.keep).await?;
        }
        let entry = self.entry(id);
        let mut remarks = entry.caveats();
        if !has_written && remarks.is_empty() {
            remarks.push("The document already was that way.".to_owned());
        }
        if has_written && direction == Direction::Undo && entry.undo != UndoPromise::Exact {
            remarks.push(entry.undo.sentence());
        }
        let what = format!("{}.", entry.label_and_places());
        let caveats = [vec![what.clone()], entry.caveats()].concat().join(" ");
        self.agent
            .borrow_mut()
            .mention(format!("The user chose to {} this: {caveats}", direction.verb()));
        Ok(Reversed { sentences: [vec![what], remarks].concat().join(" "), status: entry.status })
    }

    async fn reverse_write(
        self: &Rc<Self>,
        id: EntryId,
        source: &Write,
        back: WayBack<JsonSet>,
        keep: Keep,
    ) -> Result<()> {
        let direction = source.reversed_with();
        if finds_nothing(&back) {
            return Err(cannot_find(direction, &back.missing));
        }
        let left = left_alone(&back, keep);
        if back.writes.is_empty() {
            let time = self.next_time();
            self.update_entry(id, |entry| {
                entry.notes = back.remarks;
                settle_unwritten(entry, source, left, time);
            });
            return Ok(());
        }
        let amend = move |entry: &mut Entry| entry.notes.extend(back.remarks);
        let write = Write { left, ..source.reversed_by(back.writes, self.next_time()) };
        match self.write(id, write, Box::new(amend)).await {
            Outcome::Applied(written) if written.unwritten.is_empty() => Ok(()),
            Outcome::Applied(_) => {
                Err(Failure::host("Office left some of the places as they were."))
            }
            Outcome::Unverified(_, failure) => Err(Failure::host(format!(
                "Office accepted the {}, but it could not be read back. {}",
                direction.verb(),
                failure.message
            ))),
            Outcome::Partial(_, failure)
            | Outcome::Unknown(_, failure)
            | Outcome::Untouched(failure) => Err(failure),
        }
    }
}

/// What the person is told of one entry.
struct Reversed {
    sentences: String,
    status: EntryStatus,
}

/// The heading says "Undone" or "Redone" only if that is so of every entry.
fn tell(done: &[Reversed], direction: Direction) -> String {
    let all = |status: EntryStatus| done.iter().all(|one| one.status == status);
    let heading = match direction {
        Direction::Undo if all(EntryStatus::Undone) => "Undone",
        Direction::Undo if all(EntryStatus::Kept) => "Left as it is",
        Direction::Undo => "Partly undone",
        Direction::Redo if all(EntryStatus::Applied) => "Redone",
        Direction::Redo if all(EntryStatus::Undone) => "Left as it is",
        Direction::Redo => "Partly redone",
    };
    let sentences: Vec<&str> = done.iter().map(|one| one.sentences.as_str()).collect();
    format!("{heading}: {}", sentences.join(" "))
}

fn finds_nothing(back: &WayBack<JsonSet>) -> bool {
    back.writes.is_empty() && back.collisions.is_empty() && !back.missing.is_empty()
}

fn cannot_find(direction: Direction, missing: &[String]) -> Failure {
    Failure::invalid(format!("Cannot {}: {}", direction.verb(), not_found(missing)))
}

/// The sentence on places that are gone or unclear.
pub fn not_found(missing: &[String]) -> String {
    format!("{} cannot be found any more, or not for certain.", list(missing, 5))
}

/// A sentence for each kind of place that a way back does not touch.
fn left_alone(back: &WayBack<JsonSet>, keep: Keep) -> Vec<String> {
    let mut left = Vec::new();
    if keep == Keep::Theirs && !back.collisions.is_empty() {
        let mut places: Vec<&String> =
            back.collisions.iter().map(|collision| &collision.place.label).collect();
        places.dedup();
        left.push(format!("The later edit stays in {}.", list(places, 5)));
    }
    if !back.missing.is_empty() {
        left.push(not_found(&back.missing));
    }
    left
}

/// Settles a write whose way back has nothing to write: it is back already, or all of it is `left`.
fn settle_unwritten(entry: &mut Entry, source: &Write, left: Vec<String>, time: Time) {
    let direction = source.reversed_with();
    let is_only_write = entry.writes.len() == 1;
    if is_only_write && !left.is_empty() {
        // The write stays, so that the user can still choose to overwrite.
        entry.notes.extend(left);
        if direction == Direction::Undo {
            entry.status = EntryStatus::Kept;
        }
        return;
    }
    entry.take_write(source.time());
    entry.add_left(direction, left);
    // Where the user took it back, the other button makes it again. Where another write of the entry
    // did, that write is the way back, and a second one would make the change twice.
    if is_only_write {
        let back = source.reversed_by(source.set.inverse(), time);
        entry.writes.push(Write { seen_at: source.seen_at, ..back });
    }
    entry.update_status();
}
