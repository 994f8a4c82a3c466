use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::book::Book;
use crate::{grid, overview};
use deskhand_tools::{About, Context, Tool};

/// More would be too small to read.
const MOST_CELLS: u64 = 5_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    range: Option<String>,
    chart: Option<String>,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "render",
        title: "Look at the sheet",
        description: "Shows a range or a chart as an image. That of a range may lack what lies over it.",
        needs: NEEDS,
    };
    Tool::shows(about, excel, draw)
}

async fn draw(
    excel: crate::Excel,
    Arguments { range, chart }: Arguments,
    context: Context,
) -> Result<(String, String)> {
    let book = Book::open(&excel, &context).await?;
    match (range, chart) {
        (Some(range), None) => {
            let (sheet, area) = book.locate_bounded(&range, true).await?;
            grid::refuse_too_many(area, MOST_CELLS)?;
            Ok((
                format!("{}, {area}:", sheet.title()),
                sheet.ask(|| sheet.range(area).get_image()).await?,
            ))
        }
        (None, Some(name)) => {
            let (sheet, name) = overview::pick(
                &book,
                &overview::objects(&book, |it| it.charts).await?,
                "chart",
                &name,
            )?;
            Ok((
                format!("The chart “{name}”:"),
                sheet
                    .ask(|| sheet.handle.charts().get_item(&name).get_image(None, None, None))
                    .await?,
            ))
        }
        _ => Err(Failure::invalid("Give either a range or a chart.")),
    }
}
