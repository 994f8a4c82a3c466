//! Finding the place of each edit again, and reading what is there.
//!
//! Measuring an edit gives the one that leads from its start to what the deck holds. That is empty
//! before the edit is made, and like the edit itself afterwards.

use deskhand_base::Result;
use deskhand_base::changes::{BeforeAfter, Edit as _};

use super::{
    Edit, LeftoverCopies, PositionedSlide, Scope, SlideEdit, SlideState, TextAddress, TextEdit,
};
use crate::PowerPoint;
use crate::describe::slide_change;
use crate::model::pptx::SlideXml;
use crate::read::{Deck, Slide, SlideFiles, shapes};

pub struct Measurement {
    pub deck: Deck,
    pub files: SlideFiles,
    /// One for each edit, and `None` where its place is gone.
    pub landed: Vec<Option<Edit>>,
}

pub async fn measure(host: &PowerPoint, edits: &[Edit]) -> Result<Measurement> {
    let deck = Deck::open(host).await?;
    let text_edits: Vec<&TextEdit> = edits.iter().filter_map(Edit::as_text).collect();
    let mut texts = measure_texts(&deck, &text_edits).await?.into_iter();
    let slide_edits: Vec<&SlideEdit> = edits.iter().filter_map(Edit::as_slide).collect();
    let files = read_files(&deck, &slide_edits).await?;
    let mut landed = Vec::new();
    for edit in edits {
        landed.push(match edit {
            Edit::Text(_) => texts.next().flatten().map(Edit::Text),
            Edit::Slide(edit) => measure_slide(edit, &deck, &files)?.map(Edit::from),
            Edit::Order(edit) => Some(Edit::Order(edit.measure(&deck))),
            Edit::LeftoverCopies(edit) => Some(Edit::LeftoverCopies(edit.measure(&deck))),
        });
    }
    // The copies that a failed import has left are reported once, in the place of an edit of which
    // nothing has landed. That gets them rolled back, or offered to Undo.
    let leftovers = host.state.last_import.take().leftovers(&deck.ids());
    if !leftovers.is_empty()
        && let Some(unused) = landed.iter_mut().flatten().find(|edit| edit.is_empty())
    {
        let ids = BeforeAfter::new(Vec::new(), leftovers);
        *unused = Edit::LeftoverCopies(LeftoverCopies { ids });
    }
    Ok(Measurement { deck, files, landed })
}

/// Exports are enough for edits to some shapes of slides that exist. Others take the whole file.
async fn read_files(deck: &Deck, edits: &[&SlideEdit]) -> Result<SlideFiles> {
    if edits.is_empty() {
        return Ok(SlideFiles::Exports(Vec::new()));
    }
    let exportable = edits.iter().map(|edit| match edit.scope {
        Scope::Shapes(_) => deck.successor_of(&edit.slide_id),
        Scope::Slide | Scope::Xml => None,
    });
    match exportable.collect::<Option<Vec<&Slide>>>() {
        Some(slides) => SlideFiles::read(deck, &slides).await,
        None => SlideFiles::read_whole(deck).await,
    }
}

async fn measure_texts(deck: &Deck, edits: &[&TextEdit]) -> Result<Vec<Option<TextEdit>>> {
    let mut addresses: Vec<_> = edits.iter().map(|edit| edit.address.resolve(deck)).collect();
    if addresses.iter().all(Option::is_none) {
        return Ok(vec![None; edits.len()]);
    }
    let texts = match read_texts(deck, &addresses).await {
        // One shape that is gone or regrouped fails the whole batch, and only the file tells which.
        Err(failure) if failure.kind.is_rejection_by_office() => {
            find_in_file(deck, &mut addresses).await?;
            read_texts(deck, &addresses).await?
        }
        texts => texts?,
    };
    let landed = edits.iter().zip(addresses).zip(texts).map(|((edit, address), text)| {
        Some(TextEdit {
            address: address?,
            rewrite: edit.rewrite.measured(&text?),
            visual_problems: edit.visual_problems.clone(),
        })
    });
    Ok(landed.collect())
}

async fn read_texts(deck: &Deck, addresses: &[Option<TextAddress>]) -> Result<Vec<Option<String>>> {
    let load =
        |address: &TextAddress| shapes::load_text(&address.handle(deck), address.location.cell);
    let loads: Vec<_> = addresses.iter().map(|address| address.as_ref().map(load)).collect();
    Ok(deck.batch.read(loads).await?.into_iter().map(Option::flatten).collect())
}

/// Gives each address the groups that its shape is in, or clears it if its text is gone.
async fn find_in_file(deck: &Deck, addresses: &mut [Option<TextAddress>]) -> Result<()> {
    let is_addressed =
        |slide: &&Slide| addresses.iter().flatten().any(|address| address.slide_id == slide.id);
    let slides: Vec<&Slide> = deck.slides.iter().filter(is_addressed).collect();
    let files = SlideFiles::read(deck, &slides).await?;
    for slide in slides {
        let xml = files.slide(&slide.id)?;
        for slot in addresses.iter_mut() {
            let Some(address) = slot.take_if(|address| address.slide_id == slide.id) else {
                continue;
            };
            if let Ok(shape) = xml.shape(&address.location.shape_id)
                && shape.holders().iter().any(|holder| holder.location == address.location)
            {
                *slot = Some(TextAddress { group_ids: shape.group_ids(), ..address });
            }
        }
    }
    Ok(())
}

/// `None` if the slide is gone although the edit neither adds nor deletes it.
fn measure_slide(edit: &SlideEdit, deck: &Deck, files: &SlideFiles) -> Result<Option<SlideEdit>> {
    let resolved = deck.resolve(&edit.slide_id);
    let actual = match deck.with_id(&resolved.id) {
        Some(slide) => Some(PositionedSlide::in_deck(deck, slide.number, files.slide(&slide.id)?)),
        None if edit.states.before.is_some() && edit.states.after.is_some() => return Ok(None),
        None => None,
    };
    let layouts = files.with_layouts_for(&resolved.id)?;
    let unpack = |state: &Option<SlideState>| {
        state.as_ref().map(|state| state.unpack(deck, &resolved, layouts)).transpose()
    };
    let before = unpack(&edit.states.before)?;
    let planned = unpack(&edit.states.after)?;
    let mut scope = edit.scope.resolve(&resolved);
    if let (Scope::Shapes(ids), Some(before), Some(planned), Some(actual)) =
        (&mut scope, &before, &planned, &actual)
    {
        ids.extend(shapes_powerpoint_added(&before.xml, &planned.xml, &actual.xml));
    }
    let is_as_planned = scope.looks_same(
        planned.as_ref().map(|slide| &slide.xml),
        actual.as_ref().map(|slide| &slide.xml),
    );
    let sides = BeforeAfter::new(before.as_ref(), actual.as_ref());
    let mut landed = SlideEdit::new(resolved.id.clone(), scope, sides, files);
    landed.is_as_planned = is_as_planned;

    let was_imported = resolved.id != edit.slide_id && !landed.is_empty;
    if was_imported && let (Some(planned), Some(actual)) = (planned, actual) {
        landed.remarks = import_losses(actual.number, &planned.xml, &actual.xml);
        let mut lines = Vec::new();
        if before.is_some() {
            lines.push(slide_change::imported_again(actual.number, &resolved.id));
        }
        lines.extend(landed.remarks.iter().cloned());
        lines.push(landed.report);
        landed.report = lines.join("\n");
    }
    Ok(Some(landed))
}

/// The shapes that no state of the edit has, but which came from it all the same. PowerPoint may
/// give a new shape another id than was planned, or put an empty placeholder where one was deleted.
fn shapes_powerpoint_added(
    before: &SlideXml,
    planned: &SlideXml,
    actual: &SlideXml,
) -> Vec<String> {
    let old_ids = before.z_order();
    let planned_ids = planned.z_order();
    let mut ids = actual.z_order();
    let lacks_new_shape = planned_ids.iter().any(|id| !old_ids.contains(id) && !ids.contains(id));
    ids.retain(|id| !old_ids.contains(id) && !planned_ids.contains(id));
    if !lacks_new_shape {
        ids.retain(|id| actual.shape(id).is_ok_and(|shape| shape.is_empty_placeholder()));
    }
    ids
}

/// A sentence for each thing that an import has not brought along.
fn import_losses(number: usize, sent: &SlideXml, copy: &SlideXml) -> Vec<String> {
    let mut losses = Vec::new();
    for (kind, noun) in
        [("tags", "tags"), ("comments", "comments"), ("slide", "links to other slides")]
    {
        let has_link = |slide: &SlideXml| slide.part.links_of_kind(kind).next().is_some();
        if has_link(sent) && !has_link(copy) {
            losses.push(format!("Slide {number} has lost its {noun}."));
        }
    }
    let master = &copy.layout.key.master_name;
    if sent.layout.key.name == copy.layout.key.name && sent.layout.key.master_name != *master {
        losses.push(format!("Slide {number} is now on the master “{master}”."));
    }
    losses
}
