//! Putting back what the API cannot set: the theme's fonts and colours, and fitted row heights.
//!
//! Excel is first made to work these out by itself, from a cell's style or a row's contents. Only
//! what then still differs is written as a fixed value.

use std::collections::HashSet;

use deskhand_base::Result;
use serde_json::Value;

use super::batcher::WriteBatcher;
use super::layers::write_patch;
use crate::edit::{
    CellFormat, CellFormats, Delta, FormatProperty, Patch, PatchBuilder, RowColumnSizes,
};
use crate::model::a1::Position;
use crate::model::band::Axis;
use crate::plan::undo_losses::list_cells;
use crate::read::{Sheet, cell_extras, patches};

pub async fn write_formats(
    patch: &Patch<CellFormats>,
    sheet: &Sheet,
    batcher: &mut WriteBatcher,
    has_hidden_rows: bool,
) -> Result<()> {
    if !patch.is_reversed {
        return write_patch(patch, sheet, batcher, has_hidden_rows).await;
    }
    let layer = &patch.layer;
    let style_of = |format: &CellFormat| layer.value(format, FormatProperty::Style);
    // A style would wipe out a fill or a border that may be the theme's, so such cells get none.
    let mut fixed = Vec::new();
    for piece in &patch.pieces {
        let part = Patch { pieces: vec![piece.clone()], ..patch.clone() };
        let cells: Vec<Delta<CellFormat>> = part.changes().collect();
        let mut restyled = PatchBuilder::new(layer.clone());
        let mut theme_fonts = Vec::new();
        let mut black = Vec::new();
        for run in
            cells.chunk_by(|cell, next| cell.before == next.before && cell.after == next.after)
        {
            let [Delta { before, after, .. }, ..] = run else { continue };
            if style_of(before) != style_of(after) {
                for cell in run {
                    restyled.push(cell.at, after.clone(), after.clone());
                }
            } else if layer.may_have_theme_font(after, before) {
                theme_fonts.extend(run.iter().map(|cell| cell.at));
                if layer.turns_black(before, after) {
                    black.extend(run.iter().map(|cell| cell.at));
                }
            }
        }
        let restyled = restyled.finish();
        if restyled.cell_count() == 0 && theme_fonts.is_empty() {
            write_patch(&part, sheet, batcher, has_hidden_rows).await?;
            continue;
        }
        batcher.start_step()?;
        write_patch(&part, sheet, batcher, has_hidden_rows).await?;
        restyle(&restyled, sheet, batcher, has_hidden_rows).await?;
        batcher.flush().await?;
        let plain = cell_extras::plain_cells(sheet, &theme_fonts).await?;
        restyle(&plain, sheet, batcher, has_hidden_rows).await?;
        batcher.finish_step().await?;
        let plain: HashSet<Position> = plain.deltas().map(|cell| cell.at).collect();
        fixed.extend(black.into_iter().filter(|at| !plain.contains(at)));
    }
    if !fixed.is_empty() {
        let cells = list_cells(&fixed);
        batcher
            .told
            .push(format!("Any automatic text colour in {cells} came back as fixed black."));
    }
    Ok(())
}

/// Gives the `watched` cells their styles afresh, and then whatever they had besides.
async fn restyle(
    watched: &Patch<CellFormats>,
    sheet: &Sheet,
    batcher: &mut WriteBatcher,
    has_hidden_rows: bool,
) -> Result<()> {
    if watched.cell_count() == 0 {
        return Ok(());
    }
    let mut styles = PatchBuilder::new(CellFormats::only(FormatProperty::Style));
    for cell in watched.deltas() {
        let style = watched.layer.value(&cell.before, FormatProperty::Style);
        styles.push(cell.at, CellFormat::new(vec![Value::Null]), CellFormat::new(vec![style]));
    }
    write_patch(&styles.finish(), sheet, batcher, has_hidden_rows).await?;
    batcher.flush().await?;
    let differing = patches::measure(watched, sheet, |_, _| ()).await?;
    write_patch(&differing.inverse(), sheet, batcher, has_hidden_rows).await
}

/// Excel does not tell whether a height was fitted. One that fitting gives again is taken to be.
pub async fn write_sizes(
    patch: &Patch<RowColumnSizes>,
    sheet: &Sheet,
    batcher: &mut WriteBatcher,
) -> Result<()> {
    let mut rows = Vec::new();
    if patch.is_reversed && patch.layer.axis == Axis::Rows {
        let sized = patch.changes().filter(|row| row.after.points > 0.0 && !row.after.is_standard);
        rows.extend(sized.map(|row| row.at.row));
    }
    if rows.is_empty() {
        return write_patch(patch, sheet, batcher, false).await;
    }
    batcher.start_step()?;
    write_patch(patch, sheet, batcher, false).await?;
    for band in Axis::Rows.bands(&rows) {
        sheet.range(band.area()).format().autofit_rows();
    }
    batcher.flush().await?;
    let differing = patches::measure(&patch.inverse(), sheet, |_, _| ()).await?;
    write_patch(&differing.inverse(), sheet, batcher, false).await?;
    batcher.finish_step().await
}
