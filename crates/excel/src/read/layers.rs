//! Reading each layer of cells: their contents, their formatting, and the sizes of their lines.

use deskhand_base::Result;
use deskhand_office::{Class, Load, Loads};
use serde_json::{Value, json};

use super::Sheet;
use super::cells::{self, Detail, flatten};
use crate::bindings::{Range, Worksheet};
use crate::edit::{
    CellContents, CellFormat, CellFormats, CellLayer, FormatProperty, LineSize, RowColumnSizes,
};
use crate::model::a1::{Area, COLUMNS};
use crate::model::band::Axis;
use crate::model::cell::Cell;

/// Up to this size, contents are read with their displayed text, which the model is then told.
const MAX_CELLS_WITH_TEXT: u64 = 2_000;

pub(crate) trait ReadLayer: CellLayer {
    /// One value for each cell of a piece, row by row.
    async fn read(&self, sheet: &Sheet, area: Area) -> Result<Vec<Self::Value>>;
}

impl ReadLayer for CellContents {
    async fn read(&self, sheet: &Sheet, area: Area) -> Result<Vec<Cell>> {
        let is_small = area.cell_count() <= MAX_CELLS_WITH_TEXT;
        let detail = if is_small { Detail::ValuesAndText } else { Detail::Values };
        Ok(cells::grid(sheet, area, detail).await?.cells)
    }
}

impl ReadLayer for CellFormats {
    async fn read(&self, sheet: &Sheet, area: Area) -> Result<Vec<CellFormat>> {
        let mut options = Value::Null;
        for &property in &self.properties {
            if property != FormatProperty::NumberFormat {
                property.add_to_load_options(&mut options);
            }
        }
        cells::per_cell(sheet, area, |range| load_formats(range, &self.properties, &options)).await
    }
}

/// The number format is no part of `CellProperties`, and so is loaded apart from the rest.
fn load_formats(
    range: &Range,
    properties: &[FormatProperty],
    options: &Value,
) -> Load<Vec<CellFormat>> {
    let mut cell_properties = None;
    if !options.is_null() {
        cell_properties = Some(range.get_cell_properties(options.clone()).then(flatten));
    }
    let mut number_formats = None;
    if properties.contains(&FormatProperty::NumberFormat) {
        number_formats = Some(range.load(Range::NUMBER_FORMAT).then(flatten));
    }
    let properties = properties.to_vec();
    (cell_properties, number_formats).then(move |(cell_properties, number_formats)| {
        let cell_properties = cell_properties.unwrap_or_default();
        let number_formats = number_formats.unwrap_or_default();
        let format_of_cell = |index: usize| {
            let values = properties.iter().map(|property| match property {
                FormatProperty::NumberFormat => number_formats.get(index).cloned(),
                _ => cell_properties.get(index).map(|cell| property.get(cell)),
            });
            CellFormat::new(values.map(Option::unwrap_or_default).collect())
        };
        (0..cell_properties.len().max(number_formats.len())).map(format_of_cell).collect()
    })
}

/// The layer of a sheet's row heights or column widths. The API has widths in points only, so the
/// width of a digit is measured on the last column, which is seldom changed.
pub async fn size_layer(sheet: &Sheet, axis: Axis) -> Result<RowColumnSizes> {
    let loads = || {
        let characters = sheet.handle.load(Worksheet::STANDARD_WIDTH);
        (characters, sheet.range(Area::new(1, COLUMNS, 1, COLUMNS)).load(Range::WIDTH))
    };
    let (characters, points) = sheet.ask(loads).await?;
    let digit_pixels = RowColumnSizes::digit_pixels_from(characters, points);
    Ok(RowColumnSizes { axis, has_sizes: true, digit_pixels })
}

impl ReadLayer for RowColumnSizes {
    async fn read(&self, sheet: &Sheet, area: Area) -> Result<Vec<LineSize>> {
        let keys = self.property_keys();
        let has_sizes = self.has_sizes;
        let to_size = move |line: Value| {
            let is_hidden = line[keys.hidden] == true;
            let format = if has_sizes && !is_hidden { &line["format"] } else { &Value::Null };
            LineSize {
                points: format[keys.size].as_f64().unwrap_or_default(),
                is_standard: format[keys.standard] == true,
                is_hidden,
            }
        };
        let options = json!({keys.hidden: true, "format": {keys.size: true, keys.standard: true}});
        let load = |range: &Range| {
            let lines = match self.axis {
                Axis::Rows => range.get_row_properties(options.clone()),
                Axis::Columns => range.get_column_properties(options.clone()),
            };
            lines.then(move |lines| lines.into_iter().map(to_size).collect())
        };
        cells::per_cell(sheet, area, load).await
    }
}
