//! The cells that each write of a part goes to, as Excel itself resolves the script's objects.

use std::collections::{BTreeSet, HashMap};

use deskhand_base::Result;
use deskhand_tools::script::{Access, Handle, Relay, Step};
use serde_json::Value;

use super::effect::Extent;
use crate::model::a1::{Address, Area, COLUMNS, Position, ROWS, split_list};
use crate::read::Book;

/// One area on the sheet with this name.
#[derive(Clone)]
pub struct Target {
    pub sheet: String,
    pub area: Area,
}

/// The areas of the objects that a part's writes name.
#[derive(Default)]
pub struct Targets {
    by_handle: HashMap<Handle, Vec<Target>>,
}

/// Reads an address from Excel, in which only the first of several areas need have a sheet.
fn parse(address: &str, default_sheet: Option<&str>) -> Option<Vec<Target>> {
    let mut last_sheet = default_sheet.map(str::to_owned);
    let mut targets = Vec::new();
    for part in split_list(address) {
        let Address { sheet, area } = Address::parse(part)?;
        last_sheet = sheet.or(last_sheet);
        targets.push(Target { sheet: last_sheet.clone()?, area });
    }
    Some(targets)
}

impl Targets {
    /// This takes one round trip, or none without `writes`. It gives `None` if Excel refuses one of
    /// the objects.
    pub async fn locate(writes: &[&Step], relay: &mut Relay) -> Result<Option<Self>> {
        let named = writes.iter().flat_map(|step| step.objects().chain([step.owner]));
        let mut handles = Vec::from_iter(BTreeSet::from_iter(named));
        handles.retain(|&handle| handle != 0);
        if handles.is_empty() {
            return Ok(Some(Self::default()));
        }
        let Some(places) = relay.locate(&handles).await? else { return Ok(None) };
        let found = handles.into_iter().zip(places);
        let parsed =
            found.filter_map(|(handle, place)| Some((handle, parse(place?.first()?, None)?)));
        Ok(Some(Self { by_handle: parsed.collect() }))
    }

    /// The areas of the range, the table's body or the sheet that a step belongs to.
    pub fn own(&self, step: &Step) -> Option<&[Target]> {
        self.by_handle.get(&step.owner).map(Vec::as_slice)
    }

    /// The areas that an argument of a step names, as an object, an address or a name.
    async fn named(&self, step: &Step, argument: &Value, book: &Book) -> Option<Vec<Target>> {
        let Some(text) = argument.as_str() else {
            return self.by_handle.get(&argument["$handle"].as_i64()?).cloned();
        };
        let own_sheet = &self.own(step)?.first()?.sheet;
        if let Some(targets) = parse(text, Some(own_sheet)) {
            return Some(targets);
        }
        let range = book.locate(text).await.ok()?;
        Some(vec![Target { sheet: range.sheet.name.clone(), area: range.area }])
    }

    /// The cells that a copy, a fill or a dropdown takes its contents from.
    pub async fn source(&self, step: &Step, book: &Book) -> Option<Vec<Target>> {
        match step.name.as_str() {
            "copyFrom" => self.named(step, step.value(0), book).await,
            "rule" => self.named(step, &step.value(0)["list"]["source"], book).await,
            _ => self.own(step).map(<[Target]>::to_vec),
        }
    }

    /// All the cells that a write may change, or `None` where that cannot be told.
    pub async fn changed(&self, step: &Step, extent: Extent, book: &Book) -> Option<Vec<Target>> {
        let mut targets = self.own(step)?.to_vec();
        let mut argument = None;
        if matches!(extent, Extent::Copy | Extent::Fill) {
            let named = self.named(step, step.value(0), book).await?;
            argument = named.iter().map(|target| target.area).reduce(Area::union);
        }
        for Target { area, .. } in &mut targets {
            *area = match extent {
                Extent::Own if step.kind == Access::Set => grown_to(*area, size_of(step.value(0))),
                Extent::Own | Extent::Used => *area,
                Extent::WithNeighbours => with_neighbours(*area),
                Extent::Fill => area.union(argument?),
                Extent::Copy => {
                    let (rows, columns) = (argument?.height(), argument?.width());
                    let is_transposed = step.value(3) == true;
                    grown_to(*area, if is_transposed { [columns, rows] } else { [rows, columns] })
                }
                Extent::Appended => {
                    let [rows, _] = size_of(step.value(1));
                    // A table without records has one empty row, which Excel fills first.
                    Area::sized(
                        Position { row: area.last.row, ..area.first },
                        rows + 1,
                        area.width(),
                    )
                }
            };
        }
        Some(targets)
    }
}

/// The rows and columns of an array of values. Any other value is one cell.
fn size_of(values: &Value) -> [u32; 2] {
    let length = |value: &Value| value.as_array().map_or(1, |items| items.len().max(1) as u32);
    [length(values), length(&values[0])]
}

fn grown_to(area: Area, [rows, columns]: [u32; 2]) -> Area {
    area.union(Area::sized(area.first, rows, columns))
}

fn with_neighbours(Area { first, last }: Area) -> Area {
    Area::new(
        (first.row - 1).max(1),
        (first.column - 1).max(1),
        (last.row + 1).min(ROWS),
        (last.column + 1).min(COLUMNS),
    )
}
