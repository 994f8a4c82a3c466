//! What Word calls a built-in style in its user's language.
//!
//! Files have the English name, and the API takes only the local one. `styleBuiltIn` works in any language, but lacks
//! such styles as Body Text, and cannot look a style up.

use deskhand_base::{Failure, Result};

use super::pen::Desk;
use crate::bindings::{BuiltInStyleName, Paragraph, Style, StyleType, Table};
use crate::document::Flow;
use crate::look::{NO_CHARACTER_STYLE, NO_TABLE_STYLE};
use crate::sheet::built_in;
use deskhand_office::{Class, Collection};

pub enum Name {
    Portable(BuiltInStyleName),
    Local(String),
}

/// For what is to lose the style `old` and get `new`.
pub async fn to_set(desk: &Desk<'_>, old: &str, new: &str) -> Result<Name> {
    if built_in(old).is_none() {
        // Only undo needs it, and says so if it lacks it.
        local(desk, old).await.ok();
    }
    Ok(if let Some(name) = built_in(new) {
        Name::Portable(name)
    } else {
        Name::Local(local(desk, new).await?)
    })
}

pub async fn local(desk: &Desk<'_>, name: &str) -> Result<String> {
    let known = &desk.live.word.state.local_style_names;
    let style = desk.live.document.sheet.get(name);
    let is_words_own =
        built_in(name).is_some() || [NO_CHARACTER_STYLE, NO_TABLE_STYLE].contains(&name);
    if style.map_or(!is_words_own, |it| it.is_custom) {
        return Ok(name.to_owned());
    } else if let Some(known) = known.borrow().get(name).cloned() {
        return Ok(known);
    }
    let local = match from_a_user(desk, name).await? {
        Some(local) => local,
        None if desk.live.document.can.styles => {
            from_the_list(desk, name, style.map_or("", |it| &it.id)).await?
        }
        None => return Ok(name.to_owned()),
    };
    known.borrow_mut().insert(name.to_owned(), local.clone());
    Ok(local)
}

/// Asks a paragraph or a table of the body that has the style.
async fn from_a_user(desk: &Desk<'_>, name: &str) -> Result<Option<String>> {
    let document = &desk.live.document;
    let is_table =
        |number: usize| document.tables[number - 1].props.get("style").is_some_and(|it| it == name);
    let Some(index) = document
        .body
        .iter()
        .position(|it| it.style == name || it.cell.is_some_and(|it| is_table(it.table)))
    else {
        return Ok(None);
    };
    let handle = &desk.live.handles(Flow::Body).await?[index];
    let is_own = document.body[index].style == name;
    let load = if is_own {
        handle.load(Paragraph::STYLE)
    } else {
        handle.parent_table().load(Table::STYLE)
    };
    Ok(Some(desk.live.batch.read(load).await?).filter(|it| !it.is_empty()))
}

async fn from_the_list(desk: &Desk<'_>, name: &str, id: &str) -> Result<String> {
    let properties = (Style::NAME_LOCAL, Style::TYPE, Style::BUILT_IN);
    let all = desk.live.batch.read(desk.live.root.get_styles().items(properties)).await?;
    // Word makes a style's id of the Latin letters and the digits of its local name.
    let letters =
        |text: &str| text.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let names = || all.iter().map(|(_, (local, ..))| local);
    let by_id = || names().find(|it| id.len() > 3 && letters(it) == letters(id));
    if let Some(local) = names().find(|it| it.eq_ignore_ascii_case(name)).or_else(by_id) {
        return Ok(local.clone());
    }
    let unknown = || {
        Failure::host(format!(
            "Word knows the style “{name}” by another name, which it does not tell."
        ))
        .advise("Once a paragraph has the style, it does. Ask the user to apply it to one.")
    };
    // What stands for no style is the base of the other built-in ones of its kind.
    let kind = match name {
        NO_CHARACTER_STYLE => StyleType::Character,
        NO_TABLE_STYLE => StyleType::Table,
        _ => return Err(unknown()),
    };
    let kin = all.iter().filter(|(_, (_, own, is_built_in))| *is_built_in && *own == kind);
    let bases = desk
        .live
        .batch
        .read(Vec::from_iter(kin.map(|(style, _)| style.load(Style::BASE_STYLE))))
        .await?;
    let children = |base: &&String| bases.iter().filter(|it| it == base).count();
    bases.iter().filter(|it| !it.is_empty()).max_by_key(children).cloned().ok_or_else(unknown)
}
