use deskhand_base::Result;
use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::band::{Axis, Band};
use crate::book::Book;
use crate::draft::Draft;
use crate::edit::{BookEdit, KnownErrors, Shift};
use crate::terrain::Terrain;
use deskhand_tools::{About, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Where the new ones will be: Sheet1!3:5 or Sheet1!B:C.
    range: String,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "insert_rows_columns",
        title: "Insert rows or columns",
        description: "Inserts empty rows or columns, formatted like the one before. References adjust, but a range that ends just before them, as in a total, does not grow.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: crate::Excel,
    Arguments { range }: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    let book = Book::open(&excel, &context).await?;
    let (sheet, area) = book.locate(&range).await?;
    let band = Band::of(area)?;
    let (shift, terrain, errors) = futures::try_join!(
        Shift::plan(sheet, band, true),
        Terrain::read(sheet, band.axis.line(band.first).area()),
        KnownErrors::read(&book)
    )?;
    terrain.protection.allow(
        if band.axis == Axis::Rows { "allowInsertRows" } else { "allowInsertColumns" },
        "inserting",
    )?;
    if band.first > 1 {
        terrain.refuse_shared_pivots(
            &Terrain::read(sheet, band.axis.line(band.first - 1).area()).await?,
        )?;
    }
    let mut draft = Draft::calculating(&book, Some(errors));
    // Undo would have to delete them.
    draft.is_final = terrain.protection.is_on();
    let mut edit = BookEdit::new(&book, sheet.reference(), Some(area));
    edit.shift = Some(shift);
    draft.push(sheet, edit);
    draft.finish(format!("Insert {}", count(band.count() as usize, band.axis.noun())), "")
}
