//! Sizing, hiding, showing and fitting lines, which is the same for rows and for columns.

use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use deskhand_tools::Context;

use super::Draft;
use crate::Excel;
use crate::edit::{Command, LineSize, WorkbookEdit};
use crate::model::a1::Area;
use crate::model::band::Axis;
use crate::read::{Book, Permission, Protection, SheetRange, Used, patches, size_layer};

const MAX_HEIGHT_POINTS: f64 = 409.0;
const MAX_WIDTH_CHARACTERS: f64 = 255.0;

/// With neither a size nor `hidden`, the lines are fitted to their contents.
pub struct SizeRequest {
    pub axis: Axis,
    pub range: String,
    /// A height in points, or a width in characters.
    pub size: Option<f64>,
    pub hidden: Option<bool>,
}

impl SizeRequest {
    pub async fn plan(&self, excel: &Excel, context: &Context) -> Result<Plan<WorkbookEdit>> {
        let max = match self.axis {
            Axis::Rows => MAX_HEIGHT_POINTS,
            Axis::Columns => MAX_WIDTH_CHARACTERS,
        };
        if self.size.is_some_and(|size| size <= 0.0 || size > max || self.hidden == Some(true)) {
            let message = format!("Give either a size above 0 and up to {max}, or hidden.");
            return Err(Failure::invalid(message));
        }
        let book = Book::open(excel, context).await?;
        let mut draft = Draft::new(&book);
        for range in book.locate_list(&self.range, None).await? {
            let edit = self.plan_range(range, &mut draft).await?;
            draft.push(range.sheet, edit);
        }
        let verb = match (self.size, self.hidden) {
            (Some(_), _) => "Resize",
            (None, Some(true)) => "Hide",
            (None, Some(false)) => "Show",
            (None, None) => "Fit",
        };
        let label = format!("{verb} {}s", self.axis.noun());
        draft.finish(label, "They are like that already, or hidden.").await
    }

    async fn plan_range(
        &self,
        SheetRange { sheet, area }: SheetRange<'_>,
        draft: &mut Draft<'_>,
    ) -> Result<WorkbookEdit> {
        let Self { axis, size, hidden, .. } = *self;
        let noun = axis.noun();
        let asked = axis.band(area);
        let area = if asked.last == axis.length() && asked.count() > 1 {
            sheet.bounded(area, Used::ValuesOrFormats).await?.unwrap_or(area.first.area())
        } else {
            area
        };
        let band = axis.band(area);
        let mut layer = size_layer(sheet, axis).await?;
        layer.has_sizes = size.is_some() || hidden.is_none();
        let protection = Protection::read(sheet).await?;
        protection.require(Permission::FormatLines(axis), &format!("resizing {noun}s"))?;

        let points = size.map(|size| layer.points(size));
        let mut visible_lines = Vec::new();
        let after = |at, before: &LineSize| {
            let is_hidden = hidden.unwrap_or(before.is_hidden);
            if !is_hidden {
                visible_lines.push(axis.line_of(at));
            }
            Some(match points {
                Some(points) if !is_hidden => LineSize { points, is_standard: false, is_hidden },
                _ => LineSize { is_hidden, ..*before },
            })
        };
        let patch = patches::build(layer, sheet, band.first_cells(), after).await?;
        if hidden.is_none() && visible_lines.len() < band.count() as usize {
            draft.warn_once(format!("Hidden {noun}s stay as they are."));
        }
        // Excel does not tell the size of a hidden line, so undo cannot put that back.
        if size.is_some() && patch.changes().any(|delta| delta.before.is_hidden) {
            draft.lose(format!("the hidden {noun}s would keep their new size"));
        }

        let mut edit = draft.edit_of_area(sheet, band.area());
        edit.add(patch);
        if size.is_none() && hidden.is_none() && !visible_lines.is_empty() {
            let areas: Vec<Area> = axis
                .bands(&visible_lines)
                .filter_map(|visible| visible.area().intersection(area))
                .collect();
            edit.command = Some(Command::Autofit { axis, areas });
        }
        Ok(edit)
    }
}
