//! Filling in content controls.

use deskhand_base::{Failure, Result};
use deskhand_office::Collection;

use super::rejection::Choice;
use super::session::{Calls, document_changed};
use crate::bindings::{ContentControl, ContentControlInsertTextLocation, ContentControlListItem};
use crate::model::{Control, ControlKind, Document, Piece, Revision, RevisionKind, StoryId};
use crate::read::LoadedDocument;

pub struct ControlValue<'a> {
    pub id: &'a str,
    /// The value as [`Control::value`] gives it.
    pub value: &'a str,
}

/// Does the reading that the values need, and adds their calls.
pub async fn fill_controls<'a>(
    loaded: &LoadedDocument,
    values: &[ControlValue<'a>],
    calls: &mut Calls<'a>,
) -> Result<()> {
    if values.is_empty() {
        return Ok(());
    }
    let listed = loaded.root.get_content_controls(None).items(ContentControl::ID);
    let listed = loaded.batch.read(listed).await?;
    let mut item_loads = Vec::new();
    let mut choices = Vec::new();
    for &ControlValue { id, value } in values {
        let control = loaded.document.control(id).ok_or_else(document_changed)?;
        let handle = handle_of(control, &listed)?;
        match control.kind {
            ControlKind::Checkbox { .. } => {
                calls.add(move || handle.checkbox_content_control().set_is_checked(value == "true"))
            }
            _ if value.is_empty() => calls.add(move || handle.clear()),
            ControlKind::DropDownList { .. } => {
                let items = handle.drop_down_list_content_control().list_items();
                item_loads.push(items.items(ContentControlListItem::DISPLAY_TEXT));
                choices.push(value);
            }
            ControlKind::Text | ControlKind::Other => calls
                .add(move || handle.insert_text(value, ContentControlInsertTextLocation::Replace)),
        }
    }
    for (items, choice) in loaded.read_all(item_loads).await?.into_iter().zip(choices) {
        let (item, _) =
            items.into_iter().find(|(_, text)| text == choice).ok_or_else(document_changed)?;
        calls.add(move || item.select());
    }
    Ok(())
}

/// The author's tracked changes in a control, if they lie in nothing else and rejecting them leaves
/// the control with `value`.
pub fn changes_in_control(
    document: &Document,
    choice: &Choice,
    id: &str,
    author: &str,
    value: &str,
) -> Vec<usize> {
    let name = document.control(id).map(Control::name);
    let mut numbers = Vec::new();
    let mut left = String::new();
    for (index, paragraph) in document.body.iter().enumerate() {
        let mut changed = Vec::new();
        for (range, Piece { text, attributes, .. }) in paragraph.placed_pieces() {
            let is_own = |by: &Option<String>| by.as_deref() == Some(author);
            if attributes.control.as_deref() != name {
                continue;
            }
            if is_own(&attributes.deleted_by) || is_own(&attributes.inserted_by) {
                changed.push((range, text.as_str()));
            }
            if is_own(&attributes.deleted_by)
                || !(attributes.is_deleted() || is_own(&attributes.inserted_by))
            {
                left += text;
            }
        }
        let own: usize = changed.iter().map(|(_, text)| text.len()).sum();
        let is_in_it = |(_, revision): &(usize, &Revision)| {
            revision.author == author
                && revision.kind != RevisionKind::Formatting
                && changed.iter().any(|(range, _)| {
                    let covered = revision.range_in(index);
                    covered.start <= range.start && range.end <= covered.end
                })
        };
        let here: Vec<_> = choice.at(StoryId::Body.at(index)).filter(is_in_it).collect();
        if here.iter().map(|(_, revision)| revision.text.len()).sum::<usize>() != own {
            return Vec::new();
        }
        numbers.extend(here.into_iter().map(|(number, _)| number));
    }
    if left == value && !value.is_empty() { numbers } else { Vec::new() }
}

fn handle_of(control: &Control, listed: &[(ContentControl, f64)]) -> Result<ContentControl> {
    // The file has the id with a sign, and Word may give the same 32 bits without one.
    let bits = control.id.parse::<i64>().ok().map(|id| id as u32);
    let Some((handle, _)) = listed.iter().find(|(_, id)| Some(*id as i64 as u32) == bits) else {
        let name = control.name();
        let message = format!("This version of Word does not offer the control “{name}”.");
        return Err(Failure::host(message).advise("Tell the user to fill it in by hand."));
    };
    Ok(handle.clone())
}
