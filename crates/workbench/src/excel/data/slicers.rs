//! Slicers. What one has selected is the filter of its table's column, or of its pivot table's
//! field.

use serde_json::json;

use super::criteria;
use super::filters::criteria_of;
use super::pivot_layout::BLANK;
use super::pivots::Field;
use crate::excel::Workbook;
use crate::excel::formula::syntax::same;
use crate::excel::grid::area::Axis;
use crate::protocol::{Error, Result};

/// The width and height of a slicer, in points.
pub const SIZE: [f64; 2] = [144.0, 198.75];

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Table(u32),
    Pivot(u32),
    /// One of the file's, of which only the name and the caption are read.
    File,
}

#[derive(Clone)]
pub struct Slicer {
    pub id: u32,
    pub sheet: usize,
    pub name: String,
    /// Also its caption.
    pub field: String,
    pub source: Source,
    pub corner: [f64; 2],
}

fn lacks() -> Error {
    Error::lacks("using the slicers that a file comes with")
}

impl Workbook {
    pub(crate) fn read_slicers(&mut self) {
        for (sheet, worksheet) in self.sheets.iter().enumerate() {
            for (slicer, id) in worksheet
                .part
                .all("slicer")
                .flat_map(|part| part.tree.all("slicer"))
                .zip(self.slicers.len() as u32..)
            {
                let [name, field] =
                    ["name", "caption"].map(|name| slicer.get(name).unwrap_or_default().to_owned());
                self.slicers.push(Slicer {
                    id,
                    sheet,
                    name,
                    field,
                    source: Source::File,
                    corner: [0.0; 2],
                });
            }
        }
    }

    /// A slicer goes with its sheet, its table or column, or its pivot table.
    pub(crate) fn live_slicers(&self) -> impl Iterator<Item = &Slicer> {
        self.slicers.iter().filter(|slicer| {
            !self.sheets[slicer.sheet].deleted
                && match slicer.source {
                    Source::Table(id) => {
                        self.table(&id).is_ok_and(|table| table.column(&slicer.field).is_some())
                    }
                    Source::Pivot(id) => self.pivot(&id).is_ok(),
                    Source::File => true,
                }
        })
    }

    pub(crate) fn slicer(&self, id: &u32) -> Result<Slicer> {
        self.live_slicers().find(|slicer| slicer.id == *id).cloned().ok_or_else(Error::not_found)
    }

    pub(crate) fn slicer_mut(&mut self, slicer: &Slicer) -> Result<&mut Slicer> {
        self.sheets[slicer.sheet].check_allows("objects")?;
        self.slicers
            .iter_mut()
            .find(|other| other.id == slicer.id && other.source != Source::File)
            .ok_or_else(lacks)
    }

    pub(crate) fn add_slicer(
        &mut self,
        sheet: usize,
        source: Source,
        field: String,
    ) -> Result<u32> {
        self.sheets[sheet].check_allows("objects")?;
        let mut names =
            [field.clone()].into_iter().chain((1..).map(|number| format!("{field} {number}")));
        let name = names
            .find(|name| self.live_slicers().all(|slicer| !same(&slicer.name, name)))
            .unwrap_or_default();
        let id = self.next_serial();
        self.slicers.push(Slicer { id, sheet, name, field, source, corner: [0.0; 2] });
        Ok(id)
    }

    /// Each item's name, and whether it is selected.
    pub(crate) fn slicer_items(&mut self, slicer: &Slicer) -> Result<Vec<(String, bool)>> {
        let (items, selected) = match slicer.source {
            Source::Pivot(id) => {
                let pivot = self.loaded(&self.pivot(&id)?)?;
                let items = self.items(pivot.field(&slicer.field)?).all;
                let selected = items
                    .iter()
                    .map(|item| {
                        pivot.selections.get(&slicer.field).is_none_or(|all| all.contains(&item.1))
                    })
                    .collect();
                (items, selected)
            }
            Source::Table(id) => {
                let table = self.table(&id)?;
                let index = table.column(&slicer.field).ok_or_else(Error::not_found)?;
                let cells = table.body().line(Axis::Columns, table.area.left + index as i32);
                self.calculate_for(cells);
                let code = self.format(cells.first()).code.clone();
                let values = cells.places().map(|place| self.content(place)).collect();
                let items = self.items(&Field { name: String::new(), code, values }).all;
                let cells = Vec::from_iter(items.iter().map(|(item, text)| {
                    (item.content.clone(), if text == BLANK { "" } else { text }.into())
                }));
                let criteria =
                    self.filter(table.owner()).and_then(|(filter, _)| criteria_of(filter, index));
                (
                    items,
                    criteria.map_or(Ok(vec![true; cells.len()]), |criteria| {
                        criteria::passes(criteria, &cells)
                    })?,
                )
            }
            Source::File => return Err(lacks()),
        };
        Ok(items.into_iter().map(|(_, name)| name).zip(selected).collect())
    }

    /// No keys selects all.
    pub(crate) fn select_items(&mut self, slicer: &Slicer, keys: Vec<String>) -> Result<()> {
        let items = self.slicer_items(slicer)?;
        if let Some(key) = keys.iter().find(|key| items.iter().all(|(name, _)| name != *key)) {
            return Err(Error::invalid_argument(format!("The slicer has no item {key:?}.")));
        }
        let keys = Some(keys)
            .filter(|keys| !keys.is_empty() && items.iter().any(|(name, _)| !keys.contains(name)));
        match slicer.source {
            Source::Pivot(id) => {
                let mut pivot = self.loaded(&self.pivot(&id)?)?;
                pivot.selections.remove(&slicer.field);
                pivot.selections.extend(keys.map(|keys| (slicer.field.clone(), keys)));
                self.redraw(pivot)
            }
            Source::Table(id) => {
                let table = self.table(&id)?;
                let values = keys.map(|keys| {
                    Vec::from_iter(
                        keys.into_iter().map(|key| if key == BLANK { String::new() } else { key }),
                    )
                });
                let criteria = values
                    .map(|values| {
                        criteria::write(&json!({"filterOn": "Values", "values": values}), 0.0)
                    })
                    .transpose()?;
                self.start_filter(table.owner(), table.area)?;
                self.set_criteria(
                    table.owner(),
                    table.column(&slicer.field).unwrap_or_default(),
                    criteria,
                )
            }
            Source::File => Err(lacks()),
        }
    }
}
