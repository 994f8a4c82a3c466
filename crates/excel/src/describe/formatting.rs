//! A range's formatting, sizes and rules.

use deskhand_base::Result;
use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, clip, list};
use serde_json::Value;

use crate::edit::objects::{ConditionalFormats, MergedAreas, Validations, WorkbookObject};
use crate::edit::office_record::spell;
use crate::edit::{CellFormats, FormatProperty};
use crate::model::a1::{Area, Position};
use crate::model::band::Axis;
use crate::read::objects::ReadObject;
use crate::read::{ReadLayer, Sheet, Used, size_layer};

const MAX_DESCRIBED_CELLS: u32 = 4_000;

pub async fn describe(sheet: &Sheet, asked: Area) -> Result<String> {
    let whole = sheet.bounded(asked, Used::ValuesOrFormats).await?.unwrap_or(asked.first.area());
    let area = whole.pieces(MAX_DESCRIBED_CELLS).next().unwrap_or(whole);
    let layer = CellFormats::all();
    // The last cell of the sheet stands for one that nobody has formatted.
    let (formats, mut last_cell) =
        futures::try_join!(layer.read(sheet, area), layer.read(sheet, Area::ALL.last.area()))?;
    let default = last_cell.remove(0);
    let (merges, conditional, validations, columns, rows) = futures::try_join!(
        MergedAreas::within(area).read_on(sheet),
        ConditionalFormats::within(asked).read_on(sheet),
        Validations::within(whole).read_on(sheet),
        describe_sizes(sheet, Axis::Columns, area),
        describe_sizes(sheet, Axis::Rows, area),
    )?;

    let mut page = Page::new(RESULT_LIMIT);
    let default_values = default.values();
    let basics = layer.properties.iter().zip(&default_values).filter(|(property, _)| {
        use FormatProperty::{FontName, FontSize, NumberFormat};
        matches!(property, FontName | FontSize | NumberFormat)
    });
    let basics = spell_properties(basics);
    page.push(&format!("{}, {area}. Cells that are not listed have {basics}.", sheet.title()));
    let lines = [merges.summary(), conditional.summary(), validations.summary(), columns, rows];
    page.fill(lines.iter().map(|line| clip(line, 2_000)));

    let mut groups = group_alike(area, &formats);
    groups.retain(|group| *group.value != default);
    let lines = groups.iter().map(|group| {
        let values = group.value.values();
        let differing = (layer.properties.iter().zip(&values).zip(&default_values))
            .filter(|((_, value), default)| value != default)
            .map(|(property_and_value, _)| property_and_value);
        let areas = list(group.areas.iter().map(Area::to_string), 40);
        format!("{areas}: {}", spell_properties(differing))
    });
    let left_out = if page.fill(lines) < groups.len() {
        Some("There are more formats. Read a smaller range.".to_owned())
    } else {
        let rest = whole.rows_from(area.last.row + 1);
        rest.map(|rest| format!("Not shown: {}.", rest.on(&sheet.name)))
    };
    Ok(page.finish(left_out))
}

/// Such as "bold yes, fill #FFFF00".
fn spell_properties<'a>(values: impl Iterator<Item = (&'a FormatProperty, &'a Value)>) -> String {
    let texts = values
        .map(|(property, value)| format!("{} {}", property.label().to_lowercase(), spell(value)));
    texts.collect::<Vec<_>>().join(", ")
}

async fn describe_sizes(sheet: &Sheet, axis: Axis, area: Area) -> Result<String> {
    let layer = size_layer(sheet, axis).await?;
    let first_cells = axis.band(area).first_cells();
    let sizes = layer.read(sheet, first_cells).await?;
    let mut texts = Vec::new();
    for Group { value, areas } in group_alike(first_cells, &sizes) {
        let bands = areas.iter().map(|area| axis.band(*area).area().to_string());
        texts.push(format!("{} {}", list(bands, 20), layer.spell(*value)));
    }
    let heading = match axis {
        Axis::Rows => "Rows",
        Axis::Columns => "Columns",
    };
    Ok(format!("{heading}: {}", texts.join("; ")))
}

/// A value, and the rectangles of cells that have it.
struct Group<'a, T> {
    value: &'a T,
    areas: Vec<Area>,
}

/// Groups the cells of `area` by their `values`, which are given row by row.
fn group_alike<T: PartialEq>(area: Area, values: &[T]) -> Vec<Group<'_, T>> {
    let mut groups: Vec<Group<T>> = Vec::new();
    for (row, values) in (area.first.row..).zip(values.chunks(area.width() as usize)) {
        let mut column = area.first.column;
        for run in values.chunk_by(|value, next| value == next) {
            let cells = Area::sized(Position { row, column }, 1, run.len() as u32);
            column += cells.width();
            let Some(value) = run.first() else { continue };
            match groups.iter_mut().find(|group| group.value == value) {
                Some(group) => group.add_run(cells),
                None => groups.push(Group { value, areas: vec![cells] }),
            }
        }
    }
    groups
}

impl<T> Group<'_, T> {
    /// Adds cells of one row. They extend a rectangle that ends right above them in their columns.
    fn add_run(&mut self, run: Area) {
        let last_above = Position { row: run.last.row - 1, ..run.last };
        let is_above =
            |area: &&mut Area| area.first.column == run.first.column && area.last == last_above;
        match self.areas.iter_mut().find(is_above) {
            Some(above) => above.last = run.last,
            None => self.areas.push(run),
        }
    }
}

#[test]
fn cells_that_look_alike_form_rectangles() {
    let found = group_alike(Area::new(1, 1, 3, 3), b"hhhabbabb")
        .into_iter()
        .map(|group| format!("{} {}", *group.value as char, group.areas[0]));
    assert_eq!(Vec::from_iter(found), ["h A1:C1", "a A2:A3", "b B2:C3"]);
}
