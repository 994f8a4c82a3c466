//! The writes of one call, sorted by the way in which they reach the deck.

use deskhand_base::changes::{BeforeAfter, JobControl};
use deskhand_base::{Failure, Result};

use super::import::{Imports, import_slides};
use super::{api_calls, text};
use crate::bindings as api;
use crate::edit::api_diff::{ApiCall, ApiDiff, ApiStep, NewShape};
use crate::edit::{Edit, Scope, SlideEdit, SlideToImport, TextEdit};
use crate::model::pptx::{LayoutKey, digest};
use crate::model::reorder::{Move, fewest_moves};
use crate::read::{ApiLayouts, Deck, SlideFiles, shapes, whole_file};

/// A step is one change to a shape or a text, which may take a few calls.
const STEPS_PER_BATCH: usize = 200;

#[derive(Default)]
pub(super) struct Writes {
    texts: Vec<TextEdit>,
    in_place: Vec<InPlaceChange>,
    moves: Vec<SlideMove>,
    deletions: Vec<api::Slide>,
    imports: Imports,
}

struct InPlaceChange {
    slide: api::Slide,
    steps: Vec<ApiStep>,
    /// The layout that a step applies, once it has been looked up.
    layout: Option<api::SlideLayout>,
}

struct SlideMove {
    slide: api::Slide,
    to_index: usize,
}

impl InPlaceChange {
    fn layout_key(&self) -> Option<&LayoutKey> {
        self.steps.iter().find_map(|step| match &step.call {
            ApiCall::ApplyLayout(key) => Some(key),
            _ => None,
        })
    }

    fn changes_groups(&self) -> bool {
        self.steps.iter().any(|step| {
            matches!(step.call, ApiCall::AddShape(NewShape::Group { .. }) | ApiCall::Ungroup)
        })
    }
}

fn handle(deck: &Deck, id: &str) -> Option<api::Slide> {
    deck.with_id(id).map(|slide| slide.handle.clone())
}

impl Writes {
    /// The edits were planned on this deck and these files.
    pub fn of(edits: &[Edit], deck: &Deck, files: &SlideFiles) -> Result<Self> {
        let mut writes = Self::default();
        for edit in edits {
            match edit {
                Edit::Text(edit) => writes.texts.push(edit.clone()),
                Edit::Slide(edit) => writes.add_slide(edit, deck, files)?,
                Edit::Order(edit) => {
                    for Move { id, to, .. } in fewest_moves(&deck.ids(), &edit.slide_ids.after) {
                        let slide = handle(deck, &id);
                        writes.moves.extend(slide.map(|slide| SlideMove { slide, to_index: to }));
                    }
                }
                Edit::LeftoverCopies(edit) => {
                    writes
                        .deletions
                        .extend(edit.ids.before.iter().filter_map(|id| handle(deck, id)));
                }
            }
        }
        Ok(writes)
    }

    fn add_slide(&mut self, edit: &SlideEdit, deck: &Deck, files: &SlideFiles) -> Result<()> {
        let id = edit.slide_id.clone();
        let BeforeAfter { before, after } = edit.unpack(deck, files, None)?;
        let Some(wanted) = after else {
            self.deletions.extend(handle(deck, &id));
            return Ok(());
        };
        if let Some((before, slide)) = before.zip(handle(deck, &id)) {
            if edit.scope != Scope::Xml
                && let Some(diff) =
                    ApiDiff::between(&before.xml, &wanted.xml, deck.host.api_level())
            {
                self.in_place.push(InPlaceChange { slide, steps: diff.steps, layout: None });
                return Ok(());
            }
            self.imports.originals.insert(id.clone(), digest::of_slide(&before.xml, None));
        }
        self.imports.slides.push(SlideToImport { id, slide: wanted });
        Ok(())
    }

    /// Checks that the API has each text as the file does, since the offsets come from the file.
    pub async fn confirm_texts(&self, deck: &Deck) -> Result<()> {
        let mut loads = Vec::new();
        let mut expected = Vec::new();
        // A shape's path is not valid yet if the steps before it change its groups.
        for change in self.in_place.iter().filter(|change| !change.changes_groups()) {
            for ApiStep { id_path, cell, call } in &change.steps {
                if let (ApiCall::Rewrite(rewrite), None) = (call, cell)
                    && !rewrite.before().is_empty()
                {
                    loads.push(shapes::load_text(&shapes::handle(&change.slide, id_path), None));
                    expected.push(Some(rewrite.before().to_owned()));
                }
            }
        }
        if !loads.is_empty() && deck.batch.read(loads).await? != expected {
            return Err(Failure::host("PowerPoint gives a text otherwise than its file has it.")
                .advise("Try again, or use edit_slide_xml."));
        }
        Ok(())
    }

    pub async fn find_layouts(&mut self, deck: &Deck) -> Result<()> {
        if self.in_place.iter().all(|change| change.layout_key().is_none()) {
            return Ok(());
        }
        let layouts = ApiLayouts::read(deck).await?;
        for change in &mut self.in_place {
            change.layout = change.layout_key().map(|key| layouts.find(key)).transpose()?;
        }
        Ok(())
    }

    /// Sends all that the API can do, and then imports the rest.
    pub async fn commit(
        self,
        deck: &Deck,
        files: &SlideFiles,
        job_control: &JobControl,
    ) -> Result<()> {
        let Self { texts, in_place, moves, deletions, imports } = self;
        let steps: usize = in_place.iter().map(|change| change.steps.len()).sum();
        let total = texts.len() + steps + moves.len() + deletions.len();
        let mut batches = Batches { deck, job_control, total, sent: 0, queued: 0 };
        for TextEdit { address, rewrite, .. } in &texts {
            batches.make_room(1).await?;
            text::queue_rewrite(&address.handle(deck), address.location.cell, rewrite);
        }
        for InPlaceChange { slide, steps, layout } in &in_place {
            batches.make_room(steps.len()).await?;
            api_calls::queue_steps(slide, steps, layout.as_ref());
        }
        for SlideMove { slide, to_index } in &moves {
            batches.make_room(1).await?;
            slide.move_to(*to_index as f64);
        }
        for slide in &deletions {
            batches.make_room(1).await?;
            slide.delete();
        }
        batches.send().await?;
        if imports.slides.is_empty() {
            return Ok(());
        }
        match files.whole() {
            Some(file) if total == 0 => import_slides(deck, file, imports, job_control).await,
            // A linked slide is imported too, and its copy must have what was just written.
            _ => {
                job_control.allow_write()?;
                let deck = Deck::open(&deck.host).await?;
                let file = whole_file(&deck).await?;
                import_slides(&deck, &file, imports, job_control).await
            }
        }
    }
}

/// Cuts the calls of the API into batches, between which a write can be stopped.
struct Batches<'a> {
    deck: &'a Deck,
    job_control: &'a JobControl,
    total: usize,
    sent: usize,
    queued: usize,
}

impl Batches<'_> {
    /// Makes room for steps that must not be parted, such as those on one slide.
    async fn make_room(&mut self, steps: usize) -> Result<()> {
        if self.queued + steps > STEPS_PER_BATCH {
            self.send().await?;
        }
        if self.queued == 0 {
            self.job_control.allow_write()?;
        }
        self.queued += steps;
        Ok(())
    }

    async fn send(&mut self) -> Result<()> {
        if self.queued > 0 {
            if self.total > STEPS_PER_BATCH {
                self.job_control.report("Changing slides", self.sent as u64, self.total as u64);
            }
            self.deck.batch.send().await?;
            self.sent += std::mem::take(&mut self.queued);
        }
        Ok(())
    }
}
