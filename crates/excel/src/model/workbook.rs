//! What a workbook has a name for: its sheets, defined names and tables.

use deskhand_base::text::{clip, list};
use deskhand_base::{Failure, Result};

use super::a1::Area;
use super::text::same_name;

/// A sheet as an edit remembers it. The id outlasts renaming, and the name outlasts being deleted
/// and added again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SheetRef {
    pub id: String,
    pub name: String,
}

impl SheetRef {
    /// Stands for the workbook itself, as the owner of a defined name or of the order of sheets.
    pub const WORKBOOK: Self = Self { id: String::new(), name: String::new() };

    /// A sheet whose id is unknown, or that does not exist at present.
    pub fn by_name(name: &str) -> Self {
        Self { id: String::new(), name: name.to_owned() }
    }

    pub fn is_workbook(&self) -> bool {
        self.name.is_empty()
    }
}

#[derive(Clone)]
pub struct NameInfo {
    pub name: String,
    pub formula: String,
    pub is_visible: bool,
}

pub struct TableInfo {
    pub name: String,
    /// The name of its sheet.
    pub sheet: String,
    /// All of its cells, with the header and the totals.
    pub area: Area,
    pub has_header: bool,
    pub has_totals: bool,
    pub columns: Vec<String>,
}

impl TableInfo {
    /// The cells between the header and the totals.
    pub fn body(&self) -> Area {
        let Area { first, last } = self.area;
        let top = first.row + u32::from(self.has_header);
        let bottom = last.row - u32::from(self.has_totals);
        Area::new(top, first.column, bottom, last.column)
    }

    pub fn overlaps(&self, sheet: &str, area: Area) -> bool {
        self.sheet == sheet && self.area.overlaps(area)
    }

    /// The body of the columns that a structured reference such as `[[Net]:[Gross]]` names, or all
    /// of the body where it names none.
    pub fn columns_in(&self, brackets: &str) -> Area {
        // An apostrophe escapes a special character there.
        let unescaped = |text: &str| text.replace('\'', "").to_lowercase();
        let brackets = unescaped(brackets);
        let is_named = |column: &str| {
            let column = unescaped(column);
            brackets.contains(&format!("[{column}]")) || brackets.contains(&format!("[@{column}]"))
        };
        self.columns
            .iter()
            .zip(self.area.first.column..)
            .filter(|(name, _)| is_named(name))
            .map(|(_, column)| self.body().column(column))
            .reduce(Area::union)
            .unwrap_or(self.body())
    }
}

/// The one of `all` that has this name, or else an error that lists them.
pub fn find_named<'a, T>(
    all: &'a [T],
    name_of: impl Fn(&T) -> &str,
    noun: &str,
    name: &str,
) -> Result<&'a T> {
    if let Some(found) = all.iter().find(|item| same_name(name_of(item), name)) {
        return Ok(found);
    }
    let failure = Failure::invalid(format!("There is no {noun} “{}”.", clip(name, 80)));
    if all.is_empty() {
        return Err(failure);
    }
    let names = list(all.iter().map(|item| format!("“{}”", name_of(item))), 100);
    Err(failure.advise(format!("The {noun}s are {names}.")))
}
