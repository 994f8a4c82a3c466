//! What Word calls a built-in style in its user's language.
//!
//! Files have the English name, and the API takes only the local one. `styleBuiltIn` works in any
//! language, but it lacks such styles as Body Text, and cannot look a style up.

use std::cell::RefCell;
use std::collections::HashMap;

use deskhand_base::{Failure, Result};
use deskhand_office::{Class, Collection};

use super::LoadedDocument;
use crate::bindings::{self, StyleType};
use crate::model::{NO_CHARACTER_STYLE, NO_TABLE_STYLE, Paragraph, StoryId, is_built_in};

/// The local names that have been found, by their English ones. They are kept because undo needs a
/// name after the last paragraph that could tell it has lost the style.
#[derive(Default)]
pub struct LocalStyleNames {
    known: RefCell<HashMap<String, String>>,
}

impl LoadedDocument {
    /// The name by which the API knows the style that the file calls `name`.
    pub async fn local_style_name(&self, name: &str) -> Result<String> {
        let style = self.document.styles.get(name);
        let is_custom = match style {
            Some(style) => style.is_custom,
            None => !is_built_in(name) && ![NO_CHARACTER_STYLE, NO_TABLE_STYLE].contains(&name),
        };
        if is_custom {
            return Ok(name.to_owned());
        }
        let known = &self.word.state.local_style_names.known;
        if let Some(local) = known.borrow().get(name) {
            return Ok(local.clone());
        }
        let local = match self.name_from_use(name).await? {
            Some(local) => local,
            None if self.document.supports.styles => {
                self.name_from_list(name, style.map_or("", |style| &style.id)).await?
            }
            None => return Ok(name.to_owned()),
        };
        known.borrow_mut().insert(name.to_owned(), local.clone());
        Ok(local)
    }

    /// Asks a paragraph or a table of the body that has the style.
    async fn name_from_use(&self, name: &str) -> Result<Option<String>> {
        let document = &self.document;
        let table_has_it = |table: usize| document.tables[table - 1].properties.style == name;
        let has_it = |paragraph: &Paragraph| {
            paragraph.style == name || paragraph.table().is_some_and(table_has_it)
        };
        let Some(index) = document.body.iter().position(has_it) else { return Ok(None) };
        let handle = &self.handles(StoryId::Body).await?[index];
        let load = if document.body[index].style == name {
            handle.load(bindings::Paragraph::STYLE)
        } else {
            handle.parent_table().load(bindings::Table::STYLE)
        };
        let local = self.batch.read(load).await?;
        Ok(if local.is_empty() { None } else { Some(local) })
    }

    /// Looks for the style among all of Word's. `id` is its id in the file, if it has one.
    async fn name_from_list(&self, name: &str, id: &str) -> Result<String> {
        let properties =
            (bindings::Style::NAME_LOCAL, bindings::Style::TYPE, bindings::Style::BUILT_IN);
        let styles = self.batch.read(self.root.get_styles().items(properties)).await?;
        let local_names = || styles.iter().map(|(_, (local, ..))| local);
        let by_name = local_names().find(|local| local.eq_ignore_ascii_case(name));
        // Word makes an id of the Latin letters and the digits of the local name, so that
        // "Überschrift 1" has the id "berschrift1". A very short id may be anything.
        let by_id = || local_names().find(|local| id.len() > 3 && as_id(local) == as_id(id));
        if let Some(local) = by_name.or_else(by_id) {
            return Ok(local.clone());
        }

        // The style that stands for no style is the base of the other built-in ones of its kind.
        let kind = match name {
            NO_CHARACTER_STYLE => StyleType::Character,
            NO_TABLE_STYLE => StyleType::Table,
            _ => return Err(unknown_name(name)),
        };
        let of_kind = styles.iter().filter(|(_, (_, own, is_words))| *is_words && *own == kind);
        let loads: Vec<_> =
            of_kind.map(|(style, _)| style.load(bindings::Style::BASE_STYLE)).collect();
        let bases = self.batch.read(loads).await?;
        let frequency = |base: &&String| bases.iter().filter(|other| other == base).count();
        let commonest = bases.iter().filter(|base| !base.is_empty()).max_by_key(frequency);
        commonest.cloned().ok_or_else(|| unknown_name(name))
    }
}

fn as_id(name: &str) -> String {
    name.to_lowercase().replace(|character: char| !character.is_ascii_alphanumeric(), "")
}

fn unknown_name(name: &str) -> Failure {
    Failure::host(format!("Word knows the style “{name}” by another name, which it does not tell."))
        .advise("Once a paragraph has the style, it does. Ask the user to apply it to one.")
}
