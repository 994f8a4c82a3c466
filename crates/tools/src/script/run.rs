//! One run of a script: each batch is checked, watched and sent, and the model gets the result.

use std::collections::HashSet;
use std::pin::pin;

use deskhand_base::changes::{JobControl, Proposal};
use deskhand_base::text::list;
use deskhand_base::{Failure, FailureKind, Result};
use futures::FutureExt;
use futures::future::{Either, select};

use super::relay::{Ending, Event};
use super::{Record, Recorder, Relay, Scripting, Sent, Step};
use crate::Context;

/// A card with more writes that could send data out would be too long to read.
const MAX_REACHES_PER_BATCH: usize = 200;
/// So many batches with writes are each a stretch of their own. After those, a stretch lasts until
/// the script pauses, or a script that syncs in a loop would crawl.
const MAX_SEPARATE_BATCHES: usize = 5;
/// Recording is given up once it has taken half of a script's time, so that the script can end.
const MAX_RECORDING_SECONDS: f64 = 60.0;
/// Each costs Office a load. A part with more places counts as changing anything.
const MAX_WITNESSES: usize = 500;
/// With these errors, Office has refused a step without making any of it.
const REFUSALS: [&str; 3] = ["ItemNotFound", "ItemAlreadyExists", "InvalidArgument"];

/// How often a script has written with one member, such as `Range.values`.
struct WriteCount {
    member: String,
    times: usize,
}

struct Run {
    scripting: Scripting,
    context: Context,
    recorder: Box<dyn Recorder>,
    record: Record,
    writes: Vec<WriteCount>,
    write_batches: usize,
    recording_seconds: f64,
    /// Whether a card was shown since the last part was sent.
    has_asked: bool,
    /// Whether Office refused a part with writes, even if the script caught the error.
    has_failed_write: bool,
}

pub(super) async fn run(scripting: Scripting, code: String, context: Context) -> Result<String> {
    // The recorder's reads must go on after Stop, and their progress must not renew the time limit.
    let reading = Context {
        job_control: JobControl::default(),
        written_in_reply: Vec::new(),
        ..context.clone()
    };
    let relay = Relay::start(&context, scripting.application, code);
    let mut run = Run {
        recorder: (scripting.new_recorder)(reading),
        record: Record::new(context.call.clone()),
        scripting,
        context,
        writes: Vec::new(),
        write_batches: 0,
        recording_seconds: 0.0,
        has_asked: false,
        has_failed_write: false,
    };
    run.record.promise_nothing_yet();
    let ending = run.serve(relay).await;
    run.close().await;
    run.record.settle();
    run.show_details();
    run.result(ending?)
}

impl Run {
    async fn serve(&mut self, mut relay: Relay) -> Result<Ending> {
        loop {
            match self.unless_stopped(relay.next_event()).await? {
                Event::Batch(steps) => self.pass(&steps, &mut relay).await?,
                Event::Pause | Event::Answer(_) => self.close().await,
                Event::Ended(ending) => return Ok(ending),
            }
        }
    }

    async fn unless_stopped<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        match select(self.context.call.stopped(), pin!(work)).await {
            Either::Left(_) => Err(stopped()),
            Either::Right((outcome, _)) => outcome,
        }
    }

    /// Sends one batch, in as many parts as the recorder needs.
    async fn pass(&mut self, mut steps: &[Step], relay: &mut Relay) -> Result<()> {
        let text_reaches_out = self.scripting.text_reaches_out;
        self.confirm(steps.iter().flat_map(|step| step.reaches(text_reaches_out)).collect())
            .await?;
        let has_writes = steps.iter().any(Step::is_write);
        let mut approved = Vec::new();
        while !steps.is_empty() {
            let mut part = self.recorder.next_part(steps, relay, &self.record).await?;
            part.reaches.retain(|reach| !approved.contains(reach));
            if !part.reaches.is_empty() {
                // The document may change while the card is open, so the part is chosen again.
                self.confirm(part.reaches.clone()).await?;
                approved.extend(part.reaches);
                continue;
            }
            let (part, rest) = steps.split_at(part.length.clamp(1, steps.len()));
            steps = if self.send(part, relay).await? { rest } else { &[] };
        }
        if has_writes {
            self.write_batches += 1;
            if self.write_batches <= MAX_SEPARATE_BATCHES {
                self.close().await;
            }
            self.show_details();
        }
        Ok(())
    }

    /// Shows the second card, if anything reaches outside.
    async fn confirm(&mut self, mut reaches: Vec<String>) -> Result<()> {
        reaches.dedup();
        if reaches.is_empty() {
            return Ok(());
        }
        if reaches.len() > MAX_REACHES_PER_BATCH {
            return Err(Failure::invalid(format!(
                "One sync can have at most {MAX_REACHES_PER_BATCH} writes that could send data \
                 out."
            )));
        }
        // What the user types while the card is open is not the script's.
        self.close().await;
        self.has_asked = true;
        let label = "Let the script write this?".to_owned();
        let proposal = Proposal { reaches, ..Proposal::new(label, self.scripting.promise()) };
        self.unless_stopped(self.context.call.confirm(proposal)).await
    }

    /// Sends one part, and says whether the batch goes on.
    async fn send(&mut self, steps: &[Step], relay: &mut Relay) -> Result<bool> {
        let write_count = steps.iter().filter(|step| step.is_write()).count();
        if write_count > 0 && self.recording_seconds > MAX_RECORDING_SECONDS {
            self.record.give_up("recording its writes took more than a minute");
        }
        if write_count > 0 && !self.record.is_given_up() {
            let watched = self.recorder.watch(steps, &mut self.record).await;
            self.record.give_up_on_failure(watched);
        }
        if self.context.call.stopped().now_or_never().is_some() {
            return Err(stopped());
        }
        let is_watched = write_count > 0 && !self.record.is_given_up();
        let mut witnessed = Vec::new();
        if is_watched && self.recorder.witnesses() {
            witnessed = first_write_to_each_place(steps);
        }
        let has_too_many = witnessed.len() > MAX_WITNESSES;
        if has_too_many {
            witnessed.clear();
        }
        // Stop does not end this wait, because the reading that follows must see what Office did.
        let Some(answer) = relay.send(steps.len(), &witnessed).await? else { return Ok(false) };

        if !std::mem::take(&mut self.has_asked) {
            self.recording_seconds += answer.held_ms / 1000.0;
        }
        self.count_writes(steps);
        let error = answer.error_code.as_deref();
        self.has_failed_write |= write_count > 0 && error.is_some();
        let is_refused = write_count == 1
            && steps.last().is_some_and(Step::is_write)
            && error.is_some_and(|code| REFUSALS.contains(&code));
        if is_watched && !is_refused {
            let places = if has_too_many { vec![None] } else { answer.places };
            let has_failed = error.is_some();
            self.recorder.sent(Sent { steps, has_failed, places }, &mut self.record);
        }
        Ok(error.is_none())
    }

    async fn close(&mut self) {
        if !self.record.is_given_up() {
            let closed = self.recorder.close(&mut self.record).await;
            self.record.give_up_on_failure(closed);
        }
    }

    fn count_writes(&mut self, steps: &[Step]) {
        for member in steps.iter().filter(|step| step.is_write()).map(Step::member) {
            match self.writes.iter_mut().find(|count| count.member == member) {
                Some(count) => count.times += 1,
                None => self.writes.push(WriteCount { member, times: 1 }),
            }
        }
    }

    fn write_lines(&self) -> impl Iterator<Item = String> {
        self.writes.iter().map(|WriteCount { member, times }| format!("{member} × {times}"))
    }

    fn show_details(&self) {
        let details = self.write_lines().chain(self.record.caveat()).collect();
        self.context.call.set_receipt_details(details);
    }

    /// The result for the model.
    fn result(&self, Ending { value, error, error_code, logged, .. }: Ending) -> Result<String> {
        let logged = match logged.trim_end() {
            "" => String::new(),
            lines => format!("\nLogged:\n{lines}"),
        };
        let mut written = if self.writes.is_empty() {
            "It wrote nothing.".to_owned()
        } else {
            format!("Writes sent to Office: {}.", list(self.write_lines(), 30))
        };
        if let Some(caveat) = self.record.caveat() {
            written = format!("{written} {caveat}");
        }
        if let Some(error) = error {
            let is_withheld = self.scripting.office.withholds_error_messages();
            let error = if is_withheld { format!("{error_code}.") } else { error };
            if !self.writes.is_empty() {
                written += " A batch stops at its first error, so only some may have landed: read \
                            before you repeat any.";
            }
            return Err(Failure::host(format!("The script failed. {error}"))
                .advise(format!("{written}{logged}")));
        }
        if self.has_failed_write {
            self.context.call.mark_partial();
            written += " A batch of them failed, so only some may have landed.";
        }
        Ok(format!("Returned: {}{logged}\n{written}", value.unwrap_or_default()))
    }
}

fn stopped() -> Failure {
    Failure::new(FailureKind::Stopped, "Stopped.")
}

/// The indexes of the writes whose places are to be read. The two ends of a body are two places.
fn first_write_to_each_place(steps: &[Step]) -> Vec<usize> {
    let mut seen = HashSet::new();
    let mut indexes = Vec::new();
    for (index, step) in steps.iter().enumerate().filter(|(_, step)| step.is_write()) {
        let end = ["Start", "End"].iter().position(|end| step.values.iter().any(|it| it == end));
        if seen.insert((step.owner, end)) {
            indexes.push(index);
        }
    }
    indexes
}
