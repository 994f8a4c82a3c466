//! What else is affected when the rows of a range change places.

use deskhand_base::{Failure, Result};
use futures::future::{try_join, try_join_all};

use super::a1::{Area, COLUMNS};
use super::edit::MOST_LOOKS;
use super::extras;
use super::sheet::Sheet;
use super::terrain::Terrain;
use crate::bindings::{FormatProtection, RangeFill, RangeFormat as Format};
use deskhand_office::Class;

/// The parts of `area` in which rows can look different from each other. `None` if that is too much to read.
pub async fn varied(sheet: &Sheet, area: Area) -> Result<Option<Vec<Area>>> {
    if area.cells() <= extras::FEW {
        return Ok(Some(vec![area]));
    }
    let is_even = async |column: Area| {
        let loads = || {
            let format = sheet.range(column).format();
            let own = format.load((
                Format::HORIZONTAL_ALIGNMENT,
                Format::VERTICAL_ALIGNMENT,
                Format::WRAP_TEXT,
                Format::INDENT_LEVEL,
            ));
            (
                own,
                format.fill().load(RangeFill::COLOR),
                format.protection().load(FormatProtection::LOCKED),
            )
        };
        let ((own, fill, is_locked), has_one_font) =
            try_join(sheet.ask(loads), extras::has_one_font(sheet, column)).await?;
        Result::<_>::Ok(
            has_one_font
                && matches!((own, is_locked), ((Some(_), Some(_), Some(_), Some(_)), Some(_)))
                && fill.is_some_and(|it| !it.is_empty()),
        )
    };
    let columns =
        Vec::from_iter((area.first.column..=area.last.column).map(|column| area.column(column)));
    let even = try_join_all(columns.iter().copied().map(is_even)).await?;
    let varied: Vec<Area> = columns
        .into_iter()
        .zip(even)
        .filter_map(|(column, is_even)| (!is_even).then_some(column))
        .collect();
    Ok((varied.iter().map(|column| column.cells()).sum::<u64>() <= MOST_LOOKS).then_some(varied))
}

pub fn refuse_obstacles(terrain: &Terrain) -> Result<()> {
    if terrain.has_hidden_rows {
        return Err(Failure::invalid(format!(
            "{} has hidden or filtered rows, which would not move with the others.",
            terrain.area
        ))
        .advise("Clear the filter or show the rows first."));
    }
    terrain.refuse_bonds().and_then(|()| terrain.refuse_locked())
}

/// A warning, if the columns right beside `area` have values, which are likely part of the same records.
pub async fn left_behind(sheet: &Sheet, area: Area) -> Result<Option<String>> {
    let beside = [area.first.column - 1, area.last.column + 1]
        .into_iter()
        .filter(|column| (1..=COLUMNS).contains(column));
    let filled = try_join_all(beside.map(|column| sheet.filled(area.column(column)))).await?;
    Ok(filled.into_iter().flatten().next().map(|area| {
        format!("The values in {area} stay where they are, and so end up beside other rows.")
    }))
}
