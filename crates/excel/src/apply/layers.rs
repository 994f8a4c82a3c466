//! Writing patches of each layer of cells: contents, formatting, and the sizes of lines.

use deskhand_base::Result;
use deskhand_office::Class;
use serde_json::{Value, json};

use super::batcher::WriteBatcher;
use crate::bindings::Range;
use crate::edit::{
    CellContents, CellFormat, CellFormats, CellLayer, Delta, FormatProperty, LineSize, Patch,
    RowColumnSizes,
};
use crate::model::a1::{Area, Position};
use crate::model::band::Axis;
use crate::model::cell::{Cell, GENERAL, TEXT_FORMAT};
use crate::read::Sheet;

pub trait WriteLayer: CellLayer {
    /// Queues the writes for one piece. Each of `deltas` is a change.
    fn queue(&self, sheet: &Sheet, deltas: &[Delta<Self::Value>], mode: WriteMode);
}

#[derive(Clone, Copy)]
pub struct WriteMode {
    /// Whether the write puts back what was read, so that Excel must not format it by itself.
    is_restoring: bool,
    /// An array that spans filtered rows lands in the wrong ones (office-js #224), so each row then
    /// gets its own.
    has_hidden_rows: bool,
}

pub async fn write_patch<L: WriteLayer>(
    patch: &Patch<L>,
    sheet: &Sheet,
    batcher: &mut WriteBatcher,
    has_hidden_rows: bool,
) -> Result<()> {
    let mode = WriteMode { is_restoring: patch.is_reversed, has_hidden_rows };
    if patch.count_changes() == 0 {
        return Ok(());
    }
    for piece in &patch.pieces {
        batcher.reserve(piece.request_bytes, piece.cell_count).await?;
        let mut deltas = patch.open(piece)?;
        deltas.retain(Delta::is_change);
        patch.layer.queue(sheet, &deltas, mode);
    }
    Ok(())
}

/// Values for one property of some cells, row by row.
#[derive(Default)]
struct CellValues {
    cells: Vec<(Position, Value)>,
}

impl CellValues {
    fn push(&mut self, at: Position, value: Value) {
        self.cells.push((at, value));
    }

    /// Gives the same value to each cell, unless it is null.
    fn push_all<T>(&mut self, deltas: &[Delta<T>], value: Value) {
        if !value.is_null() {
            self.cells.extend(deltas.iter().map(|delta| (delta.at, value.clone())));
        }
    }

    /// Queues the values as rectangles, in which `skip` leaves the other cells alone.
    fn queue(self, sheet: &Sheet, mode: WriteMode, skip: Value, set: fn(&Range, &[Vec<Value>])) {
        let mut cells = self.cells;
        let blocks =
            cells.chunk_by_mut(|(at, _), (next, _)| !mode.has_hidden_rows || at.row == next.row);
        for block in blocks {
            let Some(area) = Area::around(block.iter().map(|(at, _)| *at)) else { continue };
            let mut rows = vec![vec![skip.clone(); area.width() as usize]; area.height() as usize];
            for (at, value) in block {
                let row = &mut rows[(at.row - area.first.row) as usize];
                row[(at.column - area.first.column) as usize] = value.take();
            }
            let range = sheet.range(area);
            range.untrack();
            set(&range, &rows);
        }
    }
}

impl WriteLayer for CellContents {
    /// The number format decides how Excel takes what is entered, so there are three passes: the
    /// formats, the contents, and the formats that had to wait for the contents.
    fn queue(&self, sheet: &Sheet, deltas: &[Delta<Cell>], mode: WriteMode) {
        let mut early_formats = CellValues::default();
        let mut contents = CellValues::default();
        let mut late_formats = CellValues::default();
        for Delta { at, before, after } in deltas {
            let is_entered = before.content != after.content;
            // In a cell that is formatted as text, a number or a formula would become text.
            let format_must_wait =
                is_entered && &*after.format == TEXT_FORMAT && after.content.needs_parsing();
            let format = if format_must_wait { GENERAL } else { &after.format };
            if format_must_wait || format != &*before.format {
                early_formats.push(*at, json!(format));
            }
            if is_entered {
                contents.push(*at, after.content.to_office(format));
            }
            // Excel may format a General cell after its formula, as it does for a date.
            let may_be_reformatted =
                mode.is_restoring && format == GENERAL && after.content.is_formula();
            if format_must_wait || may_be_reformatted {
                late_formats.push(*at, json!(after.format));
            }
        }
        early_formats.queue(sheet, mode, Value::Null, Range::set_number_format);
        contents.queue(sheet, mode, Value::Null, Range::set_formulas);
        late_formats.queue(sheet, mode, Value::Null, Range::set_number_format);
    }
}

impl WriteLayer for CellFormats {
    /// A style overwrites all other formatting, so styles are written first, and a cell that gets
    /// one has its other properties written too even where they do not change.
    fn queue(&self, sheet: &Sheet, deltas: &[Delta<CellFormat>], mode: WriteMode) {
        let mut styles = CellValues::default();
        let mut properties = CellValues::default();
        let mut number_formats = CellValues::default();
        let runs =
            deltas.chunk_by(|delta, next| delta.before == next.before && delta.after == next.after);
        for run in runs {
            let Some(Delta { before, after, .. }) = run.first() else { continue };
            let mut style = Value::Null;
            let mut others = Value::Null;
            let mut number_format = Value::Null;
            let values = before.values().into_iter().zip(after.values());
            for (&property, (before, after)) in self.properties.iter().zip(values) {
                if after.is_null() || (before == after && style.is_null()) {
                    continue;
                }
                match property {
                    FormatProperty::Style => property.set(&mut style, after),
                    FormatProperty::NumberFormat => number_format = after,
                    _ => property.set(&mut others, after),
                }
            }
            styles.push_all(run, style);
            properties.push_all(run, others);
            number_formats.push_all(run, number_format);
        }
        styles.queue(sheet, mode, json!({}), Range::set_cell_properties);
        properties.queue(sheet, mode, json!({}), Range::set_cell_properties);
        number_formats.queue(sheet, mode, Value::Null, Range::set_number_format);
    }
}

impl WriteLayer for RowColumnSizes {
    fn queue(&self, sheet: &Sheet, deltas: &[Delta<LineSize>], _: WriteMode) {
        let keys = self.property_keys();
        let runs = self.runs(deltas, |delta, next| {
            delta.after == next.after && delta.before.is_hidden == next.before.is_hidden
        });
        for (band, Delta { before, after, .. }) in runs {
            let range = sheet.range(band.first_cells());
            let set = |properties: Value| {
                let for_each_line = vec![properties; band.count() as usize];
                match self.axis {
                    Axis::Rows => range.set_row_properties(&for_each_line),
                    Axis::Columns => range.set_column_properties(&for_each_line),
                }
            };
            if before.is_hidden != after.is_hidden {
                set(json!({keys.hidden: after.is_hidden}));
            }
            match self.axis {
                _ if after.points == 0.0 => {}
                Axis::Rows if after.is_standard => range.format().set_use_standard_height(true),
                Axis::Columns if after.is_standard => range.format().set_use_standard_width(true),
                _ => set(json!({"format": {keys.size: after.points}})),
            }
        }
    }
}
