//! The cells that a formula uses, through names and tables too.

use deskhand_base::Result;
use futures::future::try_join;

use super::a1::{Area, Position};
use super::book::{Book, Name, TableInfo};
use super::formula::{self, Reference, Target};
use super::sheet::same_name;

/// Names can stand for names, and for themselves.
const MOST_NAMES: usize = 50;

pub struct Resolver<'a> {
    book: &'a Book,
    tables: Vec<TableInfo>,
    local: Vec<Vec<Name>>,
}

impl<'a> Resolver<'a> {
    pub async fn read(book: &'a Book) -> Result<Self> {
        let (tables, local) = try_join(book.table_infos(), book.local_names()).await?;
        Ok(Self { book, tables, local })
    }

    fn sheet(&self, name: &str) -> Option<usize> {
        self.book.sheets.iter().position(|sheet| same_name(&sheet.name, name))
    }

    /// Each with the index of its sheet. `home` is that of the formula's.
    pub fn areas(&self, formula: &str, home: usize, at: Position) -> Vec<(usize, Area)> {
        let (mut formulas, mut areas, mut next) = (vec![formula], Vec::new(), 0);
        while let Some(formula) = formulas.get(next).copied().filter(|_| next < MOST_NAMES) {
            for Reference { sheet, target } in formula::references(formula) {
                let Some(sheet) = sheet.map_or(Some(home), |name| self.sheet(&name)) else {
                    continue;
                };
                let table = |name: &str| {
                    let is_around = |it: &TableInfo| {
                        it.sheet == self.book.sheets[home].name && it.area.contains(at)
                    };
                    self.tables.iter().find(|it| {
                        if name.is_empty() { is_around(it) } else { same_name(&it.name, name) }
                    })
                };
                let found = match target {
                    Target::Cells(area) => Some((sheet, area)),
                    Target::Name(name) => {
                        let named = self.local[sheet]
                            .iter()
                            .chain(&self.book.names)
                            .find(|it| same_name(&it.name, &name));
                        formulas.extend(named.map(|it| it.formula.as_str()));
                        table(&name).and_then(|it| Some((self.sheet(&it.sheet)?, it.body())))
                    }
                    Target::Columns { table: name, brackets } => table(&name).and_then(|it| {
                        let (columns, is_own_row) = (
                            it.columns_in(&brackets),
                            brackets.starts_with("[@") || brackets.contains("#This Row"),
                        );
                        Some((
                            self.sheet(&it.sheet)?,
                            if is_own_row { columns.row(at.row) } else { columns },
                        ))
                    }),
                };
                areas.extend(found.filter(|found| !areas.contains(found)));
            }
            next += 1;
        }
        areas
    }
}
