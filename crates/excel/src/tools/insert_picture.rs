//! `insert_picture`: places an attached picture over empty cells.

use deskhand_base::Result;
use deskhand_base::approval::Risk;
use deskhand_base::attachments::free_name;
use deskhand_base::changes::Plan;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::WorkbookEdit;
use crate::edit::objects::{ObjectEdit, PictureState, WorkbookObject};
use crate::model::bounds::Size;
use crate::plan::{Draft, placement};
use crate::read::objects::shape_names;
use crate::read::{Book, Permission, Protection, SheetRange};
use crate::{Excel, NEEDS};

/// The room that a picture gets where only a cell is named.
const DEFAULT_ROOM: Size = Size { width: 360.0, height: 360.0 };

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    file: String,
    /// Its top left cell, or a range to fit into.
    at: String,
    alt_text: String,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "insert_picture",
        title: "Insert a picture",
        description: "Places an attached picture over empty cells.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: Excel,
    Arguments { file, at, alt_text }: Arguments,
    context: Context,
) -> Result<Plan<WorkbookEdit>> {
    let (file, _) = context.attachment(&file).await?;
    let source = file.picture()?;
    let book = Book::open(&excel, &context).await?;
    let SheetRange { sheet, area } = book.locate(&at).await?;
    Protection::read(sheet).await?.require(Permission::EditObjects, "adding pictures")?;
    let taken = shape_names(sheet).await?;

    let size_within = |room: Size| {
        let [width, height] = source.size([room.width, room.height]);
        Size { width, height }
    };
    let room = if area.cell_count() == 1 {
        placement::at_cell(sheet, area.first, size_within(DEFAULT_ROOM), None).await?
    } else {
        placement::over_area(sheet, area, None).await?
    };
    let picture = PictureState {
        id: None,
        name: free_name(&file.name, &taken),
        base64: Some(source.image.base64.clone()),
        bounds: Some(room.resized(size_within(room.size()))),
        alt_text: Some(alt_text),
    };
    let mut draft = Draft::new(&book);
    let mut edit = draft.edit_of_area(sheet, area).about(picture.title());
    edit.add(ObjectEdit::new(None, Some(&picture)));
    draft.push(sheet, edit);
    draft.finish("Insert a picture", "Nothing would change.").await
}

/// A case cannot attach a file.
pub fn cases(_: &Excel) -> Vec<Case> {
    Vec::new()
}
