//! Which names Excel allows for a table, a defined name or a sheet.

use deskhand_base::text::{Utf16, clip};
use deskhand_base::{Failure, Result};

use crate::model::a1::Area;
use crate::model::text::same_name;
use crate::read::Book;

const MAX_NAME_CHARACTERS: usize = 255;

/// Tables and defined names follow the same rules, and cannot share a name.
pub fn require_free_name(book: &Book, name: &str) -> Result<()> {
    let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    let without_digits = name.to_lowercase().replace(|c: char| c.is_ascii_digit(), "");
    let is_r1c1 = ["r", "c", "rc"].contains(&without_digits.as_str());
    let is_reference = Area::parse(name).is_some() || is_r1c1;
    if !is_word || is_reference || name.chars().count() > MAX_NAME_CHARACTERS {
        let message = format!("Excel does not allow the name “{}”.", clip(name, 80));
        return Err(Failure::invalid(message)
            .advise("Use letters, digits and _, and nothing that looks like a cell."));
    }
    let mut taken = book.table_names().chain(book.names.iter().map(|known| known.name.as_str()));
    if taken.any(|taken| same_name(taken, name)) {
        let message = format!("A table or a defined name is already called {name}.");
        return Err(Failure::invalid(message));
    }
    Ok(())
}

pub fn require_valid_sheet_name(name: &str) -> Result<()> {
    let is_valid = !name.trim().is_empty()
        && Utf16::len(name) <= Utf16(31)
        && !name.contains([':', '\\', '/', '?', '*', '[', ']'])
        && name.trim_matches('\'') == name
        // Excel keeps this name for the changes of a shared workbook.
        && !same_name(name, "History");
    if !is_valid {
        let message = format!("Excel does not allow a sheet to be called “{name}”.");
        return Err(
            Failure::invalid(message).advise("Use 1 to 31 characters, without : \\ / ? * [ ].")
        );
    }
    Ok(())
}
