//! One line on a sheet, and one on each defined name.

use deskhand_base::text::{clip, count, list};

use crate::model::a1::Area;
use crate::model::workbook::NameInfo;
use crate::read::overview::SheetOverview;

/// Such as `Sheet “Sales”: values in A1:D9; protected; charts: Net`.
pub fn sheet_line(overview: &SheetOverview) -> String {
    let SheetOverview { sheet, errors, charts, pivots, slicers, .. } = overview;
    let mut facts = vec![match overview.used {
        Some(area) => format!("values in {area}"),
        None => "no values".to_owned(),
    }];
    if overview.is_protected {
        facts.push("protected".to_owned());
    }
    if let Some(area) = overview.filter {
        facts.push(format!("filter on {area}"));
    }
    if !errors.is_empty() {
        let cells: u64 = errors.iter().map(|area| area.cell_count()).sum();
        let places = list(errors.iter().map(Area::to_string), 3);
        facts.push(format!("{} in {places}", count(cells as usize, "error")));
    }
    for (number, noun) in [(overview.comment_count, "comment"), (overview.note_count, "note")] {
        if number > 0 {
            facts.push(count(number, noun));
        }
    }
    let tables: Vec<String> =
        overview.tables.iter().map(|table| format!("{} {}", table.name, table.area)).collect();
    for (kind, names) in
        [("tables", &tables), ("charts", charts), ("pivot tables", pivots), ("slicers", slicers)]
    {
        if !names.is_empty() {
            facts.push(format!("{kind}: {}", list(names, 30)));
        }
    }
    format!("{}: {}", sheet.title(), facts.join("; "))
}

/// The name with what it stands for.
pub fn name_line(name: &NameInfo, max_length: usize) -> String {
    clip(&format!("{} {}", name.name, name.formula), max_length)
}

/// A line for each name that a person can see.
pub fn visible_names(names: &[NameInfo], max_length: usize) -> impl Iterator<Item = String> {
    names.iter().filter(|name| name.is_visible).map(move |name| name_line(name, max_length))
}
