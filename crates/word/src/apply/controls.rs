//! Filling in content controls.

use deskhand_base::{Failure, Result};
use deskhand_office::Collection;

use super::session::{Calls, document_changed};
use crate::bindings::{ContentControl, ContentControlInsertTextLocation, ContentControlListItem};
use crate::model::{Control, ControlKind};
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
