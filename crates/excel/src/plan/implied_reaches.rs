//! Writes that reach outside only together with the rest of the workbook: through a name, through
//! the cells that a dropdown offers, or because Excel copies formulas that are there.

use deskhand_base::Result;

use crate::edit::objects::{
    DefinedName, ObjectEdit, ObjectKind, TableState, Validations, WorksheetState,
};
use crate::edit::{SheetChange, WorkbookEdit, reach};
use crate::model::a1::Area;
use crate::model::formula;
use crate::model::workbook::NameInfo;
use crate::read::cells::{self, Detail};
use crate::read::{Book, Sheet, SheetRange};

/// The most formulas of a copied sheet or of a dropdown's cells that a card names.
const MAX_NAMED_FORMULAS: usize = 20;

/// Sets the [`implied_reaches`](WorkbookEdit::implied_reaches) of each edit. `local_names` are
/// those of [`Book::local_names`], if they have been read.
pub async fn add_to(
    book: &Book,
    edits: &mut [WorkbookEdit],
    local_names: Option<Vec<Vec<NameInfo>>>,
) -> Result<()> {
    let mut has_formulas = false;
    for edit in edits.iter() {
        reach::formulas_where(edit, &mut |_| {
            has_formulas = true;
            false
        });
        has_formulas |= objects(edit).any(|(_, object)| has_copied_cells(object));
    }
    if !has_formulas {
        return Ok(());
    }
    let local_names = match local_names {
        Some(known) => known,
        None => book.local_names().await?,
    };
    let names = reaching_names(book, &local_names, edits)?;
    // Many new sheets may be copies of one.
    let mut last_copy: Option<(Copied, Vec<String>)> = None;
    for edit in edits {
        let mut found = Vec::new();
        if !names.is_empty() {
            let is_implied =
                &mut |text: &str| !formula::reaches_out(text) && names.are_used_by(text);
            let formulas = reach::formulas_where(edit, is_implied).into_iter();
            found.extend(formulas.map(|line| format!("{line} ({})", names.definitions.join(", "))));
        }
        for (change, object) in objects(edit) {
            for range in copied_ranges(book, change, object).await? {
                let cells = match last_copy.take() {
                    Some((last, cells)) if last.is_same_as(range) => cells,
                    _ => reaching_cells(range, &names).await?,
                };
                found.extend_from_slice(&cells);
                last_copy = Some((range, cells));
            }
        }
        edit.implied_reaches = found;
    }
    Ok(())
}

fn objects(edit: &WorkbookEdit) -> impl Iterator<Item = (&SheetChange, &ObjectEdit)> {
    edit.changes.iter().filter_map(|change| Some((change, change.object()?)))
}

fn has_copied_cells(object: &ObjectEdit) -> bool {
    object.kind == ObjectKind::Table || object.adds_or_deletes_sheet()
}

/// The defined names that reach outside, by themselves or through each other.
#[derive(Default)]
pub struct ReachingNames {
    names: Vec<String>,
    /// Each as "Rate is =WEBSERVICE(…)".
    definitions: Vec<String>,
}

impl ReachingNames {
    fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn are_used_by(&self, text: &str) -> bool {
        !self.is_empty() && formula::uses_name(text, &self.names)
    }
}

/// Goes through the names of the workbook, of its sheets, and of `edits`.
pub fn reaching_names(
    book: &Book,
    local_names: &[Vec<NameInfo>],
    edits: &[WorkbookEdit],
) -> Result<ReachingNames> {
    let existing = book.names.iter().chain(local_names.iter().flatten());
    let mut others: Vec<(String, String)> =
        existing.map(|name| (name.name.clone(), name.formula.clone())).collect();
    for (_, object) in edits.iter().flat_map(objects) {
        if object.kind == ObjectKind::DefinedName
            && let Some(DefinedName { name, formula: Some(formula), .. }) = object.states()?.after
        {
            others.push((name, formula));
        }
    }
    let mut reaching = ReachingNames::default();
    loop {
        let reaches = |(_, text): &mut (String, String)| {
            formula::reaches_out(text) || reaching.are_used_by(text)
        };
        let found: Vec<(String, String)> = others.extract_if(.., reaches).collect();
        if found.is_empty() {
            return Ok(reaching);
        }
        for (name, text) in found {
            reaching.definitions.push(format!("{name} is {text}"));
            reaching.names.push(name);
        }
    }
}

/// The cells whose contents Excel enters elsewhere because of this edit of an object.
async fn copied_ranges<'a>(
    book: &'a Book,
    change: &SheetChange,
    object: &ObjectEdit,
) -> Result<Vec<Copied<'a>>> {
    let mut ranges = Vec::new();
    match object.kind {
        ObjectKind::Worksheet => {
            if let Some(WorksheetState { copy_of: Some(original), .. }) = object.states()?.after {
                let sheet = book.sheet_named(&original.name)?;
                ranges.push(Copied::Formulas(SheetRange { sheet, area: Area::ALL }));
            }
        }
        // The rows that a table gains get the formulas of its calculated columns.
        ObjectKind::Table => {
            let states = object.states::<TableState>()?;
            let areas =
                states.map(|table| table.as_ref().and_then(TableState::area_without_totals));
            if let (Some(before), Some(after)) = (areas.before, areas.after)
                && (object.is_empty() || after.height() > before.height())
            {
                let sheet = book.sheet_named(&change.sheet.name)?;
                ranges.push(Copied::Formulas(SheetRange {
                    sheet,
                    area: before.row(before.last.row),
                }));
            }
        }
        ObjectKind::Validations if !object.is_empty() => {
            let blocks =
                object.states::<Validations>()?.after.into_iter().flat_map(|all| all.blocks);
            for block in blocks {
                if let Some(source) = block.list_source().and_then(|text| text.strip_prefix('=')) {
                    ranges.push(Copied::Choices(book.locate(source).await?));
                }
            }
        }
        _ => {}
    }
    Ok(ranges)
}

#[derive(Clone, Copy)]
pub enum Copied<'a> {
    Formulas(SheetRange<'a>),
    /// The values that a dropdown offers, which are entered as if they were typed.
    Choices(SheetRange<'a>),
}

impl Copied<'_> {
    fn is_same_as(self, other: Self) -> bool {
        matches!((self, other), (Self::Formulas(own), Self::Formulas(other))
            if own.sheet.id == other.sheet.id && own.area == other.area)
    }
}

pub async fn reaching_cells(copied: Copied<'_>, names: &ReachingNames) -> Result<Vec<String>> {
    let (Copied::Formulas(SheetRange { sheet, area })
    | Copied::Choices(SheetRange { sheet, area })) = copied;
    let mut found = Vec::new();
    for piece in filled_pieces(sheet, area).await? {
        for (at, cell) in cells::grid(sheet, piece, Detail::Values).await?.iter() {
            let text = match copied {
                Copied::Formulas(_) => cell.content.formula().unwrap_or_default(),
                Copied::Choices(_) => cell.value().as_str(),
            };
            if formula::passes_for_formula(text)
                && found.len() < MAX_NAMED_FORMULAS
                && (formula::reaches_out(text) || names.are_used_by(text))
            {
                found.push(format!("What {} holds: {text}", at.area().on(&sheet.name)));
            }
        }
    }
    Ok(found)
}

async fn filled_pieces(sheet: &Sheet, area: Area) -> Result<Vec<Area>> {
    match sheet.filled_part(area).await? {
        Some(filled) => Ok(cells::scan(sheet, filled)?.collect()),
        None => Ok(Vec::new()),
    }
}
