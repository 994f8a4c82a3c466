//! Putting right what Excel does besides a write: copying a formula down a table's column, and
//! making a link of an address.

use deskhand_base::Result;
use futures::future::try_join;

use super::batcher::WriteBatcher;
use super::measure::{MeasuredChange, measure_change};
use super::write::{restore, write_change};
use crate::bindings::ClearApplyTo;
use crate::edit::{
    CellContents, CellFormats, FormatProperty, PatchBuilder, SheetChange, WorkbookEdit,
};
use crate::model::a1::{Area, Position};
use crate::model::cell::Content;
use crate::model::sorting::sort_and_dedup;
use crate::plan::table_columns::entered_formulas;
use crate::plan::undo_losses::list_cells;
use crate::read::cell_extras::{self, MAX_INDIVIDUAL_CELLS};
use crate::read::{RequestContext, patches};

/// Restores the watched cells that got a formula from their column. A cell that had a formula of
/// its own stays as Excel made it, because writing that again would spread it over ours.
pub async fn take_back_spread(
    request: &RequestContext,
    edit: &WorkbookEdit,
    batcher: &mut WriteBatcher,
) -> Result<Option<String>> {
    let mut watching = Vec::from_iter(&edit.changes);
    watching.retain(|change| change.contents().is_some() && !change.does_something());
    if watching.is_empty() {
        return Ok(None);
    }
    let mut columns = Vec::from_iter(entered_formulas(edit).iter().map(|at| at.column));
    sort_and_dedup(&mut columns);
    if columns.is_empty() {
        return Ok(None);
    }
    let mut restored = Vec::new();
    for watched in watching {
        batcher.flush().await?;
        let MeasuredChange { landed, has_hidden_rows, .. } =
            measure_change(request, watched).await?;
        let mut spread = PatchBuilder::new(CellContents);
        for cell in landed.contents().into_iter().flat_map(|patch| patch.deltas()) {
            let is_new_formula =
                cell.after.content.is_formula() && !cell.before.content.is_formula();
            if is_new_formula && columns.contains(&cell.at.column) {
                restored.push(cell.at);
                spread.push(cell.at, cell.before, cell.after);
            }
        }
        let spread = SheetChange::new(watched.sheet.clone(), spread.finish());
        write_change(request, &spread.inverse(), batcher, has_hidden_rows).await?;
    }
    Ok((!restored.is_empty()).then(|| {
        let cells = list_cells(&restored);
        format!(
            "Excel copied the formula down the table's column, and {cells} got back what was there."
        )
    }))
}

/// The cells around the web addresses that an edit enters, as they were before.
pub struct Links {
    area: Area,
    linked: Vec<Position>,
    formats: SheetChange,
}

impl Links {
    /// It reads nothing for an edit without addresses, nor for one with very many.
    pub async fn watch(
        request: &RequestContext,
        edit: &WorkbookEdit,
        batcher: &mut WriteBatcher,
    ) -> Result<Option<Self>> {
        let size: u64 = edit
            .changes
            .iter()
            .filter_map(|change| change.contents()?.area())
            .map(Area::cell_count)
            .sum();
        if size > MAX_INDIVIDUAL_CELLS {
            return Ok(None);
        }
        let addresses = edit.changed_cells().filter(|cell| is_web_address(&cell.after.content));
        let Some(area) = Area::around(addresses.map(|cell| cell.at)) else { return Ok(None) };
        batcher.flush().await?;
        let sheet = request.assume_sheet(&edit.sheet);
        // The number format is written along with the contents.
        let mut layer = CellFormats::all();
        layer.properties.retain(|property| *property != FormatProperty::NumberFormat);
        let (linked, formats) =
            try_join(cell_extras::links(&sheet, area), patches::watch(layer, &sheet, area)).await?;
        Ok(Some(Self { area, linked, formats: SheetChange::new(edit.sheet.clone(), formats) }))
    }

    /// A link can carry data out, and nobody has approved of these.
    pub async fn remove_new(
        self,
        request: &RequestContext,
        batcher: &mut WriteBatcher,
    ) -> Result<Option<String>> {
        batcher.flush().await?;
        let sheet = request.assume_sheet(&self.formats.sheet);
        let mut added = cell_extras::links(&sheet, self.area).await?;
        added.retain(|at| !self.linked.contains(at));
        if added.is_empty() {
            return Ok(None);
        }
        batcher.start_step()?;
        batcher.reserve_small().await?;
        for at in &added {
            sheet.range(at.area()).clear(Some(ClearApplyTo::Hyperlinks));
        }
        restore(request, &self.formats, batcher).await?;
        batcher.finish_step().await?;
        Ok(Some(format!(
            "Excel made a link of {}, and that was taken away again.",
            list_cells(&added)
        )))
    }
}

fn is_web_address(content: &Content) -> bool {
    let Content::Text(text) = content else { return false };
    let is_mail = text.contains('@') && text.contains('.');
    !text.contains(' ') && (text.contains("://") || text.starts_with("www.") || is_mail)
}
