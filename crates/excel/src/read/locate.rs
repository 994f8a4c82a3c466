//! Finding the cells that a tool's `range` argument means.

use deskhand_base::text::clip;
use deskhand_base::{Failure, Result};
use futures::future::try_join;

use super::book::{ListedTable, load_names};
use super::{Book, Sheet, Used, load_area, try_join_all};
use crate::model::a1::{self, Address, Area, unquote};
use crate::model::text::same_name;
use crate::model::workbook::find_named;

const MAX_LISTED_AREAS: usize = 100;

/// An area on a sheet.
#[derive(Clone, Copy)]
pub struct SheetRange<'a> {
    pub sheet: &'a Sheet,
    pub area: Area,
}

impl SheetRange<'_> {
    pub fn address(&self) -> String {
        self.area.on(&self.sheet.name)
    }
}

impl Book {
    /// Takes A1 notation, a defined name, a table with its header, one of a table's columns, or a
    /// sheet's name for all of the sheet.
    pub async fn locate(&self, reference: &str) -> Result<SheetRange<'_>> {
        if let Some(Address { sheet, area }) = Address::parse(reference) {
            let sheet = self.sheet_or_active(sheet.as_deref())?;
            self.note_address(sheet, area, false);
            return Ok(SheetRange { sheet, area });
        }
        let word = reference.trim().trim_start_matches('=');
        let (table, brackets) = word.split_at(word.find('[').unwrap_or(word.len()));
        if let Some(table) = self.tables.iter().find(|listed| same_name(&listed.name, table)) {
            return self.locate_in_table(table, brackets).await;
        }
        if let Some(formula) = self.formula_of_name(word).await? {
            return self.locate_name(word, &formula);
        }
        match self.sheet_named(&unquote(word)) {
            Ok(sheet) => Ok(SheetRange { sheet, area: Area::ALL }),
            Err(no_sheet) => {
                let advice = format!(
                    "Give one area, such as B2, Sheet1!A1:C9, 'My sheet'!A:C or 3:5, or a name, \
                     a table or a sheet. {}",
                    no_sheet.advice.unwrap_or_default()
                );
                let message = format!("“{}” is no range.", clip(reference, 80));
                Err(Failure::invalid(message).advise(advice))
            }
        }
    }

    /// `brackets` is empty, or a column such as `[Net]`.
    async fn locate_in_table(&self, table: &ListedTable, brackets: &str) -> Result<SheetRange<'_>> {
        let whole = self.request.ask(|| load_area(&table.handle.get_range()));
        let (infos, whole) = try_join(self.table_infos(), whole).await?;
        let info = find_named(&infos, |info| &info.name, "table", &table.name)?;
        let area = match brackets.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(column) => {
                find_named(&info.columns, |name| name, "column", column)?;
                info.columns_in(brackets)
            }
            None => whole,
        };
        Ok(SheetRange { sheet: self.sheet_named(&info.sheet)?, area })
    }

    fn locate_name(&self, name: &str, formula: &str) -> Result<SheetRange<'_>> {
        if let Some(Address { sheet: Some(sheet), area }) = Address::parse(formula)
            && a1::split_list(formula).count() == 1
        {
            return Ok(SheetRange { sheet: self.sheet_named(&sheet)?, area });
        }
        let formula = clip(formula, 200);
        Err(Failure::invalid(format!(
            "The name {name} stands for {formula}, which is not one range."
        )))
    }

    /// What `Rate` or `Sheet1!Rate` stands for. A sheet's own name hides that of the workbook.
    async fn formula_of_name(&self, word: &str) -> Result<Option<String>> {
        let (sheet, name) = match word.rsplit_once('!') {
            Some((sheet, name)) => (Some(unquote(sheet)), name),
            None => (None, word),
        };
        let local = match self.sheet_or_active(sheet.as_deref()) {
            Ok(sheet) => sheet.ask(|| load_names(&sheet.handle.names())).await?,
            Err(_) => Vec::new(),
        };
        let found = local.iter().chain(&self.names).find(|known| same_name(&known.name, name));
        Ok(found.map(|found| found.formula.clone()))
    }

    /// Like [`Self::locate`], but whole rows or columns mean their used part.
    pub async fn locate_bounded(&self, reference: &str, used: Used) -> Result<SheetRange<'_>> {
        let range = self.locate(reference).await?;
        match range.sheet.bounded(range.area, used).await? {
            Some(area) => Ok(SheetRange { area, ..range }),
            None => Err(Failure::invalid(format!("{} has no used part.", range.address()))
                .advise("Name the cells, as in A1:C9.")),
        }
    }

    /// Locates areas with commas between them, which must not overlap. An area without a sheet is
    /// on that of the one before. With `bounded_by`, whole rows or columns mean their used part.
    pub async fn locate_list(
        &self,
        references: &str,
        bounded_by: Option<Used>,
    ) -> Result<Vec<SheetRange<'_>>> {
        let mut ranges: Vec<SheetRange> = Vec::new();
        for reference in a1::split_list(references) {
            let reference = match (Address::parse(reference), ranges.last()) {
                (Some(Address { sheet: None, area }), Some(last)) => area.on(&last.sheet.name),
                _ => reference.to_owned(),
            };
            let range = match bounded_by {
                Some(used) => self.locate_bounded(&reference, used).await?,
                None => self.locate(&reference).await?,
            };
            require_no_overlap(&ranges, range)?;
            ranges.push(range);
            if ranges.len() > MAX_LISTED_AREAS {
                let message = format!("One call takes at most {MAX_LISTED_AREAS} areas.");
                return Err(Failure::invalid(message));
            }
        }
        Ok(ranges)
    }

    /// The part of a reference that has values. Without a reference, it is that of each sheet.
    pub async fn filled_ranges(&self, reference: Option<&str>) -> Result<Vec<SheetRange<'_>>> {
        let ranges = self.range_or_all(reference).await?;
        let filled =
            try_join_all(ranges.iter().map(|range| range.sheet.filled_part(range.area))).await?;
        let ranges = ranges.into_iter().zip(filled);
        Ok(ranges.filter_map(|(range, area)| Some(SheetRange { area: area?, ..range })).collect())
    }

    /// The range, or else every sheet as a whole.
    pub async fn range_or_all(&self, reference: Option<&str>) -> Result<Vec<SheetRange<'_>>> {
        Ok(match reference {
            Some(reference) => vec![self.locate(reference).await?],
            None => self.sheets.iter().map(|sheet| SheetRange { sheet, area: Area::ALL }).collect(),
        })
    }
}

pub fn require_no_overlap(earlier: &[SheetRange], range: SheetRange) -> Result<()> {
    let SheetRange { sheet, area } = range;
    match earlier.iter().find(|other| other.sheet.id == sheet.id && other.area.overlaps(area)) {
        Some(other) => Err(Failure::invalid(format!("{area} overlaps {}.", other.area))
            .advise("Name each cell once.")),
        None => Ok(()),
    }
}

pub fn require_total_at_most(ranges: &[SheetRange], max_cells: u64) -> Result<()> {
    let cells: u64 = ranges.iter().map(|range| range.area.cell_count()).sum();
    if cells > max_cells {
        let message = format!("These are {cells} cells, and one call takes at most {max_cells}.");
        return Err(Failure::invalid(message).advise("Work on them in parts."));
    }
    Ok(())
}
