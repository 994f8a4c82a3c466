//! What the model did not know when it wrote a call: the effects of the earlier calls of its reply,
//! and the slides that the user has added, deleted or moved since it last looked.

use deskhand_base::Result;
use deskhand_base::changes::BeforeAfter;
use deskhand_tools::Context;

use crate::PowerPoint;
use crate::edit::{Edit, SlideEdit};
use crate::model::pptx::merge::grid::counterparts;
use crate::model::pptx::table::{self, Axis};
use crate::model::pptx::{ShapeKind, shapes_of, text};
use crate::model::shifts::{ShapeShift, Shifts, TableShift};
use crate::read::Deck;

/// The deck for a call that writes. It refuses the numbers that have come to mean something else.
pub async fn open_deck(host: &PowerPoint, context: &Context) -> Result<Deck> {
    let mut deck = Deck::open(host).await?;
    let seen_ids = host.state.seen_ids.borrow().clone();
    let seen_ids = seen_ids.map_or_else(|| deck.ids(), |ids| deck.resolve_all(&ids));
    let mut shifts = Shifts { ordered_ids: seen_ids.clone(), seen_ids, ..Shifts::default() };
    for set in context.written_in_reply.iter().rev() {
        let mut edits = set.open::<Edit>()?.edits;
        take_back(&deck, &edits, &mut shifts.seen_ids);
        edits.retain(|edit| !matches!(edit, Edit::Order(_)));
        take_back(&deck, &edits, &mut shifts.ordered_ids);
        for edit in edits.iter().filter_map(Edit::as_slide) {
            add_shifts_on_slide(&deck, edit, &mut shifts)?;
        }
    }
    deck.shifts = shifts;
    Ok(deck)
}

/// Makes `ids` the order of the slides before these edits.
fn take_back(deck: &Deck, edits: &[Edit], ids: &mut Vec<String>) {
    let mut deleted = Vec::new();
    for edit in edits {
        match edit {
            Edit::Order(edit) => *ids = deck.resolve_all(&edit.slide_ids.before),
            Edit::LeftoverCopies(edit) => ids.retain(|id| !edit.ids.after.contains(id)),
            Edit::Slide(edit) => {
                let own_id = deck.resolve(&edit.slide_id).id;
                match edit.states.as_ref().map(Option::as_ref) {
                    BeforeAfter { before: None, .. } => ids.retain(|id| *id != own_id),
                    BeforeAfter { before: Some(state), after: None } => {
                        deleted.push((state.number, own_id));
                    }
                    _ => {}
                }
            }
            Edit::Text(_) => {}
        }
    }
    deleted.sort();
    for (number, id) in deleted {
        if !ids.contains(&id) {
            ids.insert(number.saturating_sub(1).min(ids.len()), id);
        }
    }
}

fn add_shifts_on_slide(deck: &Deck, edit: &SlideEdit, shifts: &mut Shifts) -> Result<()> {
    let BeforeAfter { before: Some(before), after: Some(after) } = &edit.states else {
        return Ok(());
    };
    let resolved = deck.resolve(&edit.slide_id);
    for id in &edit.renumbered_ids {
        shifts.shapes.push(ShapeShift { slide_id: resolved.id.clone(), shape_id: id.clone() });
    }
    let parts = BeforeAfter::new(before.part()?, after.part()?);
    let shapes = parts.as_ref().map(|part| shapes_of(&part.xml, &[]));
    for old in shapes.before.iter().filter(|shape| shape.kind == ShapeKind::Table) {
        let Some(new) = shapes.after.iter().find(|new| new.id == old.id) else { continue };
        let [then, now] = [old, new].map(|own| table::map_cells(own.xml, text::plain));
        let lines = counterparts(&then, &now);
        for axis in Axis::BOTH {
            let lines = lines.along(axis).iter().enumerate();
            shifts.tables.push(TableShift {
                slide_id: resolved.id.clone(),
                shape_id: resolved.shape_id(old.id),
                axis,
                have_stayed: lines.map(|(index, own)| own.index == Some(index)).collect(),
            });
        }
    }
    Ok(())
}
