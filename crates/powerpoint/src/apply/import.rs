//! Putting slides into the deck as a file. A copy is checked before the slide that it replaces is
//! deleted, so a failure never loses a slide.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deskhand_base::changes::JobControl;
use deskhand_base::changes::path::changed_meanwhile;
use deskhand_base::{Failure, Result};
use serde_json::json;

use super::import_plan::{ImportPlan, Insertion, Slot};
use crate::PowerPoint;
use crate::edit::{ImportAttempt, SlideToImport};
use crate::model::pptx::assemble::{SlideToAssemble, assemble};
use crate::model::pptx::{PresentationFile, digest};
use crate::model::reorder::{Move, fewest_moves};
use crate::model::slide_ids::{IdChange, ShapeIdChange};
use crate::read::{Deck, Slide, SlideFiles};

/// Whatever made an import fail often lasts for a few more batches.
const TIDYING_TRIES: usize = 4;

#[derive(Default)]
pub(super) struct Imports {
    pub slides: Vec<SlideToImport>,
    /// A digest of each slide that is to be replaced, as its copy was made from it.
    pub originals: HashMap<String, String>,
}

/// `file` is the whole file of `deck`. After a failure or Stop, the copies are taken out again.
pub(super) async fn import_slides(
    deck: &Deck,
    file: &PresentationFile,
    imports: Imports,
    job_control: &JobControl,
) -> Result<()> {
    let last_import = &deck.host.state.last_import;
    last_import.replace(ImportAttempt { ids_before: deck.ids(), ..ImportAttempt::default() });
    let imported = try_to_import(deck, file, imports, job_control).await;
    // Copies that cannot be deleted stay on record, for reading back to report.
    for _ in 0..TIDYING_TRIES {
        if imported.is_ok() || tidy_up(&deck.host).await.is_ok() {
            last_import.take();
            break;
        }
    }
    imported
}

async fn tidy_up(host: &PowerPoint) -> Result<()> {
    let attempt = host.state.last_import.borrow().clone();
    if attempt.sent.is_empty() {
        return Ok(());
    }
    let deck = Deck::open(host).await?;
    delete_slides(&deck, attempt.leftovers(&deck).await?).await
}

pub(super) async fn delete_slides(deck: &Deck, slides: Vec<&Slide>) -> Result<()> {
    if slides.is_empty() {
        return Ok(());
    }
    for slide in slides {
        slide.handle.delete();
    }
    deck.batch.send().await
}

async fn try_to_import(
    deck: &Deck,
    file: &PresentationFile,
    Imports { slides, mut originals }: Imports,
    job_control: &JobControl,
) -> Result<()> {
    let plan = ImportPlan::new(deck, file, slides)?;
    for SlideToImport { id, slide } in plan.slides.iter().filter(|own| deck.has(&own.id)) {
        originals.entry(id.clone()).or_insert_with(|| digest::of_slide(&slide.xml, None));
    }
    let slots = insert(deck, file, &plan, job_control).await?;

    let with_copies = Deck::open(&deck.host).await?;
    check_arrival(deck, &with_copies, &slots)?;
    let id_changes = check_copies(&with_copies, &slots, &plan, &originals).await?;
    replace_originals(&with_copies, &slots, &plan, id_changes, job_control).await
}

/// Sends the files, and gives what the deck should then hold.
async fn insert(
    deck: &Deck,
    file: &PresentationFile,
    plan: &ImportPlan,
    job_control: &JobControl,
) -> Result<Vec<Slot>> {
    // With one master there is nothing to choose. With more, only the file's own tells which is
    // meant.
    let has_one_master = file.layouts.iter().all(|layout| layout.has_same_master(&file.layouts[0]));
    let formatting = if has_one_master { "UseDestinationTheme" } else { "KeepSourceFormatting" };
    let mut slots = Slot::all_of(deck);
    for (Insertion { after_id, slides }, done) in plan.insertions.iter().zip(0..) {
        if plan.insertions.len() > 1 {
            job_control.report("Importing slides", done, plan.insertions.len() as u64);
        }
        let imports = slides.iter().map(|&index| &plan.slides[index]);
        let contents: Vec<SlideToAssemble> =
            imports.map(|own| SlideToAssemble { id: &own.id, slide: &own.slide.xml }).collect();
        let base64 = BASE64_STANDARD.encode(assemble(file, &contents)?);
        let mut options = json!({"formatting": formatting});
        let mut position = 0;
        if let Some(id) = after_id {
            options["targetSlideId"] = json!(id);
            let target = Slot::Existing { id: id.clone() };
            position = slots.iter().position(|slot| *slot == target).map_or(0, |index| index + 1);
        }

        job_control.allow_write()?;
        let last_import = &deck.host.state.last_import;
        last_import.borrow_mut().sent.extend(contents.iter().map(|own| own.slide.clone()));
        deck.presentation.insert_slides_from_base64(&base64, Some(options));
        deck.batch.send().await?;
        last_import.borrow_mut().confirmed += slides.len();
        slots.splice(position..position, slides.iter().map(|&index| Slot::Imported { index }));
    }
    Ok(slots)
}

/// PowerPoint does not say which slides it has inserted, so they are known only by their places.
fn check_arrival(before: &Deck, after: &Deck, slots: &[Slot]) -> Result<()> {
    let is_as_expected = |(slot, slide): (&Slot, &Slide)| match slot {
        Slot::Existing { id } => *id == slide.id,
        Slot::Imported { .. } => !before.has(&slide.id),
    };
    if after.slides.len() != slots.len() || !slots.iter().zip(&after.slides).all(is_as_expected) {
        return Err(Failure::host("The slides did not arrive in the deck as they were sent."));
    }
    Ok(())
}

/// Reads the copies back, and gives the ids that they and their shapes have got. It refuses if
/// somebody has worked on an original in the meantime.
async fn check_copies(
    deck: &Deck,
    slots: &[Slot],
    plan: &ImportPlan,
    originals: &HashMap<String, String>,
) -> Result<Vec<IdChange>> {
    let mut imports = Vec::new();
    let mut copies = Vec::new();
    for (slot, slide) in slots.iter().zip(&deck.slides) {
        if let Slot::Imported { index } = slot {
            imports.push(&plan.slides[*index]);
            copies.push(slide);
        }
    }
    let replaced: Vec<&Slide> = imports.iter().filter_map(|own| deck.with_id(&own.id)).collect();
    let files = SlideFiles::read(deck, &[&copies[..], &replaced].concat()).await?;
    for (import, expected) in imports.iter().filter_map(|own| Some((own, originals.get(&own.id)?)))
    {
        if !deck.has(&import.id) || digest::of_slide(&files.slide(&import.id)?, None) != *expected {
            return Err(changed_meanwhile(vec![format!("Slide {}", import.slide.number)]));
        }
    }
    let mut changes = Vec::new();
    for (SlideToImport { id, slide: sent }, copy) in imports.into_iter().zip(copies) {
        let arrived = files.slide(&copy.id)?;
        if !digest::have_same_content(&arrived, &sent.xml) {
            let number = sent.number;
            let message = format!("PowerPoint's copy of slide {number} is not what was sent.");
            return Err(Failure::host(message));
        }
        let shapes = ShapeIdChange::all_between(&sent.xml.part, &arrived.part);
        changes.push(IdChange { from: id.clone(), to: copy.id.clone(), shapes });
    }
    Ok(changes)
}

/// Moves the copies to their places and deletes their originals, in one batch.
async fn replace_originals(
    deck: &Deck,
    slots: &[Slot],
    plan: &ImportPlan,
    id_changes: Vec<IdChange>,
    job_control: &JobControl,
) -> Result<()> {
    let id_of = |wanted: &Slot| {
        slots.iter().position(|slot| slot == wanted).map(|index| deck.slides[index].id.clone())
    };
    let order: Vec<String> = plan.order.iter().filter_map(id_of).collect();
    let moves = fewest_moves(&deck.ids(), &order);
    let originals: Vec<&Slide> =
        plan.slides.iter().filter_map(|own| deck.with_id(&own.id)).collect();
    let is_done = moves.is_empty() && originals.is_empty();
    if !is_done {
        job_control.allow_write()?;
    }
    deck.host.state.last_import.borrow_mut().copies.clone_from(&id_changes);
    deck.host.state.slide_ids.borrow_mut().record(id_changes);
    if is_done {
        return Ok(());
    }
    for Move { id, to, .. } in moves {
        if let Some(slide) = deck.with_id(&id) {
            slide.handle.move_to(to as f64);
        }
    }
    for original in originals {
        original.handle.delete();
    }
    deck.batch.send().await
}
