//! Follows a script through its parts, and decides how each write is recorded.

use deskhand_base::Result;
use deskhand_base::changes::{Edit, EditSet, UndoPromise};
use deskhand_base::model_types::Call;
use deskhand_tools::script::{Part, Pending, Record, Recorder, Relay, Sent, Step};
use deskhand_tools::{Context, Preparation, Tool};

use super::as_tool::{self, Shift, ToolCall, is_candidate};
use super::cell_stretch::CellStretch;
use super::effect::{CellEffect, Effect, effect_of, is_partly_unrecorded};
use super::parts::part_length;
use super::reach::{Hazards, copies_cells};
use super::targets::Targets;
use crate::Excel;
use crate::edit::{FormatProperty, WorkbookEdit};
use crate::read::Book;

/// The most cells that are recorded for one script.
const MAX_CELLS: usize = 200_000;
/// Each cut costs the script a few round trips.
const MAX_CUTS: usize = 300;
/// A write that need not be planned by a tool is so only while there are fewer sets than this.
const MAX_SETS_FOR_CHOICE: usize = 30;

pub struct WorkbookRecorder {
    excel: Excel,
    context: Context,
    tools: Vec<Tool>,
    /// The places of the writes of the part that was last chosen.
    targets: Targets,
    /// Whether Excel refuses the object of that part's last write.
    is_refused: bool,
    /// These are read at the first write, and again after one that changes a name.
    hazards: Option<Hazards>,
    stretch: Option<Stretch>,
    /// The writes of the part that is being sent which are not recorded, by their indexes.
    unrecorded: Vec<Unrecorded>,
    /// All the properties of formats that the script has written so far.
    properties: Vec<FormatProperty>,
    /// The cells of the stretches that have ended.
    cell_count: usize,
    cut_count: usize,
}

struct Unrecorded {
    index: usize,
    is_unsafe: bool,
}

enum Stretch {
    Planned(PlannedWrite),
    Cells(Box<CellStretch>),
}

/// One write, for which a tool has made the plan.
struct PlannedWrite {
    set: EditSet<WorkbookEdit>,
    promise: UndoPromise,
    /// See [`ToolCall::loss`].
    loss: Option<&'static str>,
    /// Whether Office has taken the write without an error.
    is_made: bool,
}

impl PlannedWrite {
    async fn finish(self, excel: &Excel, record: &mut Record) -> Result<()> {
        let Self { set, promise, loss, is_made } = self;
        let is_exact = promise == UndoPromise::Exact;
        let earlier_sets = record.set_count();
        record.add_planned(excel, &set, promise).await?;
        if record.set_count() > earlier_sets {
            loss.into_iter().for_each(|loss| record.lose(loss));
        } else if is_made && !is_exact {
            // Excel does not show what has changed, as with the colour of a hidden sheet's tab.
            for edit in &set.edits {
                record.leave(format!("a change to {}", edit.place().label));
            }
        }
        Ok(())
    }
}

impl WorkbookRecorder {
    pub fn new(excel: Excel, context: Context) -> Self {
        // A script finds its own addresses, and may move anything.
        excel.looks.forget();
        Self {
            tools: crate::tools::own(&excel),
            excel,
            context,
            targets: Targets::default(),
            is_refused: false,
            hazards: None,
            stretch: None,
            unrecorded: Vec::new(),
            properties: Vec::new(),
            cell_count: 0,
            cut_count: 0,
        }
    }

    async fn choose(&mut self, steps: &[Step], relay: &mut Relay, records: bool) -> Result<Part> {
        let mut length = part_length(steps, records);
        let needs_place = |step: &&Step| {
            let has_cells = matches!(effect_of(step), Effect::Cells(_) | Effect::Structure);
            step.is_write() && (copies_cells(step) || records && (has_cells || is_candidate(step)))
        };
        let mut writes = Vec::from_iter(steps.iter().take(length).filter(needs_place));
        // Excel will stop the batch at an object that it refuses, but makes the writes before that.
        self.is_refused = false;
        self.targets = loop {
            if let Some(targets) = Targets::locate(&writes, relay).await? {
                self.is_refused = false;
                break targets;
            }
            let is_halved = writes.len() > 1;
            writes.truncate(writes.len().div_ceil(2));
            let last = writes.last().map(|step| step.handle);
            length = steps.iter().position(|step| Some(step.handle) == last).unwrap_or(0) + 1;
            // Excel may only have been busy, so a single write gets a second try.
            if !is_halved && std::mem::replace(&mut self.is_refused, true) {
                break Targets::default();
            }
        };
        self.cut_count += usize::from(length < steps.len());

        let reaches = self.reaches(steps.get(..length).unwrap_or(steps)).await?;
        Ok(Part { length, reaches })
    }

    /// What a part's writes reach only together with the rest of the workbook.
    async fn reaches(&mut self, steps: &[Step]) -> Result<Vec<String>> {
        let mut reaches = Vec::new();
        let writes = Vec::from_iter(steps.iter().filter(|step| step.is_write()));
        for step in &writes {
            if self.hazards.is_none() {
                let book = Book::open(&self.excel, &self.context).await?;
                self.hazards = Some(Hazards::read(&book).await?);
            }
            let Some(hazards) = &self.hazards else { continue };
            reaches.extend(hazards.of_write(step, &self.targets));
            if copies_cells(step) {
                let book = Book::open(&self.excel, &self.context).await?;
                reaches.extend(hazards.of_copy(step, &self.targets, &book).await?);
            }
        }
        if writes.iter().any(|step| step.class.starts_with("NamedItem")) {
            self.hazards = None;
        }
        Ok(reaches)
    }

    async fn watch_part(&mut self, steps: &[Step], record: &mut Record) -> Result<()> {
        self.unrecorded.clear();
        if self.cut_count > MAX_CUTS {
            record.give_up(format!("more than {MAX_CUTS} of its writes depend on earlier ones"));
            return Ok(());
        }
        if matches!(self.stretch, Some(Stretch::Planned(_))) {
            self.end_stretch(record).await?;
        }
        let mut cell_writes = Vec::new();
        for (index, step) in steps.iter().enumerate().filter(|(_, step)| step.is_write()) {
            let effect = effect_of(step);
            let is_optional = matches!(effect, Effect::Cells(_)) && !is_partly_unrecorded(step);
            let is_wanted = !is_optional || record.set_count() < MAX_SETS_FOR_CHOICE;
            let own = self.targets.own(step).unwrap_or_default();
            if is_wanted
                && is_candidate(step)
                && let Some(call) = as_tool::equivalent(step, own)
                && self.plan(call, record).await?
            {
                return Ok(());
            }
            let is_unsafe = match effect {
                Effect::Cells(effect) => {
                    if is_partly_unrecorded(step) {
                        self.unrecorded.push(Unrecorded { index, is_unsafe: false });
                    }
                    cell_writes.push((index, step, effect));
                    continue;
                }
                Effect::Structure => match self.plan_shift(step, record).await? {
                    Some(is_unsafe) => is_unsafe,
                    None => return Ok(()),
                },
                Effect::Object => false,
                Effect::Unsafe => true,
            };
            self.unrecorded.push(Unrecorded { index, is_unsafe });
        }
        if cell_writes.is_empty() {
            return Ok(());
        }
        self.watch_cells(cell_writes, record).await
    }

    /// Starts a stretch with a tool's plan, and says whether the tool has made one.
    async fn plan(&mut self, call: ToolCall, record: &mut Record) -> Result<bool> {
        self.end_stretch(record).await?;
        let ToolCall { tool: name, arguments, loss } = call;
        let Some(tool) = self.tools.iter().find(|tool| tool.definition.name == name) else {
            return Ok(false);
        };
        let call = Call { id: String::new(), name: name.into(), arguments: arguments.to_string() };
        let prepared = tool.prepare(call, self.context.clone()).await;
        let Ok(Preparation::Planned { proposal, set, .. }) = prepared else { return Ok(false) };
        let write = PlannedWrite { set: set.open()?, promise: proposal.undo, loss, is_made: false };
        self.stretch = Some(Stretch::Planned(write));
        Ok(true)
    }

    /// Plans an insertion or a deletion. If it cannot, it says whether that is unsafe.
    async fn plan_shift(&mut self, step: &Step, record: &mut Record) -> Result<Option<bool>> {
        self.end_stretch(record).await?;
        let Some([target]) = self.targets.own(step).filter(|_| step.class != "Worksheet") else {
            return Ok(Some(true));
        };
        let book = Book::open(&self.excel, &self.context).await?;
        Ok(match as_tool::shift(step, target, &book).await? {
            Shift::Lines(call) => (!self.plan(call, record).await?).then_some(true),
            Shift::Empty => Some(false),
            Shift::Partial => Some(true),
        })
    }

    async fn watch_cells(
        &mut self,
        writes: Vec<(usize, &Step, CellEffect)>,
        record: &mut Record,
    ) -> Result<()> {
        let known = self.properties.len();
        for property in writes.iter().flat_map(|(_, _, effect)| &effect.formats) {
            if !self.properties.contains(property) {
                self.properties.push(*property);
            }
        }
        let is_stale = matches!(&self.stretch, Some(Stretch::Cells(open)) if open.is_stale);
        if is_stale || self.properties.len() > known {
            self.end_stretch(record).await?;
        }
        if self.stretch.is_none() {
            let book = Book::open(&self.excel, &self.context).await?;
            let stretch = CellStretch::open(book, self.properties.clone()).await?;
            self.stretch = Some(Stretch::Cells(Box::new(stretch)));
        }
        let Some(Stretch::Cells(stretch)) = &mut self.stretch else { return Ok(()) };

        let mut placed = Vec::new();
        for (index, step, effect) in writes {
            match stretch.place(step, effect, &self.targets).await? {
                Some(write) => placed.push(write),
                None => self.unrecorded.push(Unrecorded { index, is_unsafe: true }),
            }
        }
        let room = MAX_CELLS.saturating_sub(self.cell_count);
        if !stretch.watch(placed, room, record).await? {
            record.give_up(format!("it writes to more than {MAX_CELLS} cells"));
        }
        Ok(())
    }

    async fn end_stretch(&mut self, record: &mut Record) -> Result<()> {
        match self.stretch.take() {
            None => {}
            Some(Stretch::Planned(write)) => write.finish(&self.excel, record).await?,
            Some(Stretch::Cells(stretch)) => {
                self.cell_count += stretch.cell_count();
                stretch.finish(record).await?;
            }
        }
        Ok(())
    }
}

impl Recorder for WorkbookRecorder {
    fn next_part<'a>(
        &'a mut self,
        steps: &'a [Step],
        relay: &'a mut Relay,
        record: &'a Record,
    ) -> Pending<'a, Part> {
        Box::pin(self.choose(steps, relay, !record.is_given_up()))
    }

    fn watch<'a>(&'a mut self, steps: &'a [Step], record: &'a mut Record) -> Pending<'a, ()> {
        Box::pin(self.watch_part(steps, record))
    }

    fn sent(&mut self, Sent { steps, has_failed, .. }: Sent, record: &mut Record) {
        if let Some(Stretch::Planned(write)) = &mut self.stretch {
            write.is_made = !has_failed;
        }
        if has_failed && self.is_refused {
            self.unrecorded.retain(|write| write.index + 1 < steps.len());
        }
        for Unrecorded { index, is_unsafe } in self.unrecorded.drain(..) {
            let Some(step) = steps.get(index) else { continue };
            if is_unsafe {
                record.give_up_at(step);
            } else {
                record.leave_step(step);
            }
            if let Some(Stretch::Cells(stretch)) = &mut self.stretch {
                stretch.is_stale |=
                    step.class.starts_with("Table") || step.class.starts_with("Work");
            }
        }
    }

    fn close<'a>(&'a mut self, record: &'a mut Record) -> Pending<'a, ()> {
        Box::pin(self.end_stretch(record))
    }
}
