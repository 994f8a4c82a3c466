use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::a1::Area;
use crate::bindings::ClearApplyTo;
use crate::book::Book;
use crate::cell::Content;
use crate::draft::Draft;
use crate::edit::{Action, Aspect, Body, BookEdit, KnownErrors, Looks, MOST_LOOKS, Patch, survey};
use crate::sheet::Sheet;
use crate::terrain::Terrain;
use crate::things::{Conditional, Merges, Thing, Validation};
use crate::writing::Writing;
use crate::{extras, grid};
use deskhand_tools::{About, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Or several, with commas.
    range: String,
    /// Contents by default.
    what: Option<What>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum What {
    Contents,
    Formats,
    All,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "clear_range",
        title: "Clear cells",
        description: "Clears cells without moving any.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::High, excel, plan)
}

async fn plan(
    excel: crate::Excel,
    Arguments { range, what }: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    let (book, what) = (Book::open(&excel, &context).await?, what.unwrap_or(What::Contents));
    let places = book.locate_each(&range, Some(what == What::Contents)).await?;
    grid::refuse_too_many_in(&places, grid::MOST_CELLS)?;
    let mut draft = Draft::calculating(&book, Some(KnownErrors::read(&book).await?));
    for (sheet, area) in places {
        let mut edit = BookEdit::new(&book, sheet.reference(), Some(area));
        if let Some(filled) = sheet.filled(area).await?.filter(|_| what != What::Formats) {
            let (writing, around) = Writing::over(&book, sheet, filled, |_, before| {
                Ok(Some(before.holding(Content::Empty)))
            })
            .await?;
            if let Some(table) = around.tables.iter().find(|table| {
                table.has_header && area.overlap(table.area.row(table.area.first.row)).is_some()
            }) {
                return Err(Failure::invalid(format!(
                    "The header of the table {} cannot be empty.",
                    table.name
                ))
                .advise("Leave it out, or unlist the table first."));
            }
            draft.warnings.extend(writing.displaced("removes"));
            edit.parts = writing.finish(&book, sheet, &around, &mut draft).await?.parts;
        }
        if what != What::Contents {
            clear_formats(sheet, area, what == What::All, &mut edit, &mut draft).await?;
        }
        draft.push(sheet, edit);
    }
    let label = match what {
        What::Contents => "Clear the contents",
        What::Formats => "Clear the formatting",
        What::All => "Clear contents and formatting",
    };
    draft.finish(label.to_owned(), "The range is empty already.")
}

/// Leaves it to Excel, and watches all that can go with the formats.
async fn clear_formats(
    sheet: &Sheet,
    area: Area,
    is_all: bool,
    edit: &mut BookEdit,
    draft: &mut Draft,
) -> Result<()> {
    let (terrain, conditional, rich_text, attached) = futures::try_join!(
        Terrain::read(sheet, area),
        Conditional::within(area).on(sheet),
        extras::rich_text(sheet, area),
        extras::attached(sheet, area)
    )?;
    terrain.protection.allow("", "clearing formats")?;
    terrain.refuse_cut_merges().and_then(|()| terrain.refuse_pivots())?;
    if terrain.has_hidden_rows {
        return Err(Failure::invalid(format!(
            "{area} has hidden or filtered rows, which Excel may pass over."
        ))
        .advise("Show them first, or leave them out."));
    }
    edit.action =
        Some(Action::Clear(area, if is_all { ClearApplyTo::All } else { ClearApplyTo::Formats }));
    if area.cells() <= MOST_LOOKS {
        edit.add(Body::Looks(Patch::watch(Looks(Aspect::all()), sheet, area).await?));
    } else if is_all {
        draft.losses.push("the formatting of so many cells would not come back".to_owned());
    } else {
        grid::refuse_too_many(area, MOST_LOOKS)?;
    }
    // Undo goes backwards, and so merges before it formats.
    edit.parts
        .push(survey::watch(&sheet.excel, &edit.sheet, Merges::within(area), &["merges"]).await?);
    edit.parts.push(
        survey::watch(&sheet.excel, &edit.sheet, Validation::within(area), &["blocks"]).await?,
    );
    if !conditional.rules.is_empty() {
        edit.parts.push(
            survey::watch(&sheet.excel, &edit.sheet, Conditional::within(Area::ALL), &["rules"])
                .await?,
        );
        draft.losses.push(Conditional::LOSS.to_owned());
    }
    draft
        .losses
        .extend(extras::rich_text_loss(&rich_text).filter(|loss| !draft.losses.contains(loss)));
    draft.losses.extend(
        attached.into_iter().filter(|_| is_all).map(|what| format!("{what} would be gone")),
    );
    Ok(())
}
