use deskhand_base::Result;
use deskhand_base::approval::Risk;
use deskhand_base::attachments::free_name;
use deskhand_base::changes::Plan;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::bindings::Shape;
use crate::book::Book;
use crate::draft::Draft;
use crate::edit::BookEdit;
use crate::terrain::Protection;
use crate::things::{Picture, Swap, Thing};
use crate::{NEEDS, placement};
use deskhand_office::Collection;
use deskhand_tools::{About, Context, Tool};

/// In points, where only a cell is named.
const LARGEST: [f64; 2] = [360.0, 360.0];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    file: String,
    /// Its top left cell, or a range to fit into.
    at: String,
    alt_text: String,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "insert_picture",
        title: "Insert a picture",
        description: "Places an attached picture over empty cells.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: crate::Excel,
    Arguments { file, at, alt_text }: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    let (file, _) = context.attachment(&file).await?;
    let (source, book) = (file.picture()?, Book::open(&excel, &context).await?);
    let (sheet, area) = book.locate(&at).await?;
    Protection::of(sheet).await?.allow("allowEditObjects", "adding pictures")?;
    let taken = Vec::from_iter(
        sheet.ask(|| sheet.handle.shapes().items(Shape::NAME)).await?.into_iter().map(|it| it.1),
    );
    let [left, top, width, height] = match area.cells() {
        1 => placement::claim_from(sheet, area, source.size(LARGEST), "").await?,
        _ => placement::claim(sheet, area, "").await?,
    };
    let [width, height] = source.size([width, height]);
    let picture = Picture {
        name: free_name(&file.name, &taken),
        base64: Some(source.image.base64.clone()),
        frame: Some([left, top, width, height]),
        alt_text: Some(alt_text),
    };
    let (mut edit, mut draft) = (
        BookEdit::new(&book, sheet.reference(), Some(area)).about(picture.title()),
        Draft::default(),
    );
    edit.swap(Swap::new(None, Some(&picture)));
    draft.push(sheet, edit);
    draft.finish("Insert a picture".to_owned(), "Nothing would change.")
}
