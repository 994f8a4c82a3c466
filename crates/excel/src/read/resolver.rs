//! The cells that a formula uses, also through defined names and tables.

use deskhand_base::Result;
use futures::future::try_join;

use super::Book;
use crate::model::a1::{Area, Position};
use crate::model::formula::{self, Reference, Target};
use crate::model::text::same_name;
use crate::model::workbook::{NameInfo, TableInfo};

/// A name can stand for other names, and even for itself, so only so many are followed.
const MAX_FOLLOWED_FORMULAS: usize = 50;

pub struct Resolver<'a> {
    book: &'a Book,
    tables: Vec<TableInfo>,
    /// The defined names of each sheet.
    local_names: Vec<Vec<NameInfo>>,
}

/// An area, with the index of its sheet in the workbook.
#[derive(Clone, Copy, PartialEq)]
pub struct IndexedArea {
    pub sheet: usize,
    pub area: Area,
}

impl<'a> Resolver<'a> {
    pub async fn read(book: &'a Book) -> Result<Self> {
        let (tables, local_names) = try_join(book.table_infos(), book.local_names()).await?;
        Ok(Self { book, tables, local_names })
    }

    /// The areas that the formula of the cell `at` uses. `home` is the index of that cell's sheet.
    pub fn precedents(&self, formula: &str, home: usize, at: Position) -> Vec<IndexedArea> {
        let mut formulas = vec![formula];
        let mut areas = Vec::new();
        for index in 0..MAX_FOLLOWED_FORMULAS {
            let Some(formula) = formulas.get(index) else { break };
            for Reference { sheet, target } in formula::references(formula) {
                let Some(sheet) = sheet.map_or(Some(home), |name| self.sheet_index(&name)) else {
                    continue;
                };
                if let Target::Name(name) = &target {
                    formulas.extend(self.formula_of_name(name, sheet));
                }
                let found = match target {
                    Target::Cells(area) => Some(IndexedArea { sheet, area }),
                    Target::Name(name) => self.table_body(&name),
                    Target::Columns { table, brackets } => {
                        self.table_columns(&table, &brackets, home, at)
                    }
                };
                if let Some(found) = found
                    && !areas.contains(&found)
                {
                    areas.push(found);
                }
            }
        }
        areas
    }

    fn sheet_index(&self, name: &str) -> Option<usize> {
        self.book.sheets.iter().position(|sheet| same_name(&sheet.name, name))
    }

    fn formula_of_name(&self, name: &str, sheet: usize) -> Option<&str> {
        let mut names = self.local_names[sheet].iter().chain(&self.book.names);
        Some(&names.find(|known| same_name(&known.name, name))?.formula)
    }

    fn table_named(&self, name: &str) -> Option<&TableInfo> {
        self.tables.iter().find(|table| same_name(&table.name, name))
    }

    fn table_body(&self, name: &str) -> Option<IndexedArea> {
        let table = self.table_named(name)?;
        Some(IndexedArea { sheet: self.sheet_index(&table.sheet)?, area: table.body() })
    }

    /// A structured reference without a table's name means the table that the formula is in.
    fn table_columns(
        &self,
        name: &str,
        brackets: &str,
        home: usize,
        at: Position,
    ) -> Option<IndexedArea> {
        let table = if name.is_empty() {
            let home = &self.book.sheets[home].name;
            self.tables.iter().find(|table| table.overlaps(home, at.area()))?
        } else {
            self.table_named(name)?
        };
        let columns = table.columns_in(brackets);
        let is_own_row = brackets.starts_with("[@") || brackets.contains("#This Row");
        let area = if is_own_row { columns.row(at.row) } else { columns };
        Some(IndexedArea { sheet: self.sheet_index(&table.sheet)?, area })
    }
}
