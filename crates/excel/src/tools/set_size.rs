//! `set_column_width` and `set_row_height`, which differ only in their axis.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::band::Axis;
use crate::book::Book;
use crate::draft::Draft;
use crate::edit::{Action, Body, BookEdit, Line, Lines, Patch};
use crate::terrain::Protection;
use deskhand_tools::{About, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Width {
    /// Such as B:D,F:F.
    range: String,
    /// In characters.
    width: Option<f64>,
    hidden: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Height {
    /// Such as 2:4.
    range: String,
    /// In points.
    height: Option<f64>,
    hidden: Option<bool>,
}

pub fn column_width(excel: &crate::Excel) -> Tool {
    let description =
        "Sizes, hides or shows columns. With only a range, fits them to its contents.";
    let about =
        About { name: "set_column_width", title: "Size columns", description, needs: NEEDS };
    Tool::writes(about, Risk::Low, excel, async |excel, Width { range, width, hidden }, context| {
        plan(excel, Axis::Columns, &range, width, hidden, context).await
    })
}

pub fn row_height(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "set_row_height",
        title: "Size rows",
        description: "The same for rows.",
        needs: NEEDS,
    };
    Tool::writes(
        about,
        Risk::Low,
        excel,
        async |excel, Height { range, height, hidden }, context| {
            plan(excel, Axis::Rows, &range, height, hidden, context).await
        },
    )
}

async fn plan(
    excel: crate::Excel,
    axis: Axis,
    range: &str,
    size: Option<f64>,
    hidden: Option<bool>,
    context: Context,
) -> Result<Plan<BookEdit>> {
    let (largest, option) =
        if axis == Axis::Rows { (409.0, "allowFormatRows") } else { (255.0, "allowFormatColumns") };
    if size.is_some_and(|size| size <= 0.0 || size > largest || hidden == Some(true)) {
        return Err(Failure::invalid(format!(
            "Give either a size above 0 and up to {largest}, or hidden."
        )));
    }
    let (book, mut draft) = (Book::open(&excel, &context).await?, Draft::default());
    for (sheet, asked) in book.locate_each(range, None).await? {
        let is_endless = axis.of(asked.last) == axis.length() && axis.band(asked).count() > 1;
        let area = if is_endless {
            sheet.bounded(asked, false).await?.unwrap_or(asked.first.area())
        } else {
            asked
        };
        let (band, lines) =
            (axis.band(area), Lines::of(sheet, axis, size.is_some() || hidden.is_none()).await?);
        Protection::of(sheet).await?.allow(option, &format!("resizing {}s", axis.noun()))?;
        let (points, mut shown) = (size.map(|size| lines.points(size)), Vec::new());
        let after = |at, before: &Line| {
            let is_hidden = hidden.unwrap_or(before.is_hidden);
            shown.extend((!is_hidden).then(|| axis.of(at)));
            draft.warn(
                is_hidden && hidden.is_none(),
                format!("Hidden {}s stay as they are.", axis.noun()),
            );
            Ok(Some(points.filter(|_| !is_hidden).map_or(Line { is_hidden, ..*before }, |size| {
                Line { size, is_standard: false, is_hidden }
            })))
        };
        let mut edit = BookEdit::new(&book, sheet.reference(), Some(band.area()));
        let patch = Patch::plan(lines, sheet, band.heads(), after).await?;
        if size.is_some() && patch.changes().any(|it| it.before.is_hidden) {
            draft.losses.push(format!("the hidden {}s would keep their new size", axis.noun()));
        }
        edit.add(Body::Lines(patch));
        if size.is_none() && hidden.is_none() {
            let runs = shown
                .chunk_by(|a, b| a + 1 == *b)
                .filter_map(|run| axis.span(run).area().overlap(area));
            edit.action = Some(Action::Fit(axis, runs.collect())).filter(|_| !shown.is_empty());
        }
        draft.push(sheet, edit);
    }
    let verb = match (size, hidden) {
        (Some(_), _) => "Resize",
        (_, Some(true)) => "Hide",
        (_, Some(false)) => "Show",
        _ => "Fit",
    };
    draft.finish(format!("{verb} {}s", axis.noun()), "They are like that already, or hidden.")
}
