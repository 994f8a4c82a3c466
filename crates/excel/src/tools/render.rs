//! `render`: a range or a chart as an image, for the model to look at.

use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::limits::require_at_most;
use crate::read::overview::{NamedObject, ObjectList};
use crate::read::{Book, SheetRange, Used};
use crate::self_test::setups::on_sales;
use crate::{Excel, NEEDS};

/// More cells would be too small to read.
const MAX_DRAWN_CELLS: u64 = 5_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    range: Option<String>,
    chart: Option<String>,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "render",
        title: "Look at the sheet",
        description: "Shows a range or a chart as an image. That of a range may lack what lies \
            over it.",
        needs: NEEDS,
    };
    Tool::shows(about, excel, draw)
}

/// Gives a caption, and a PNG in base64.
async fn draw(
    excel: Excel,
    Arguments { range, chart }: Arguments,
    context: Context,
) -> Result<(String, String)> {
    let book = Book::open(&excel, &context).await?;
    match (range, chart) {
        (Some(range), None) => {
            let SheetRange { sheet, area } = book.locate_bounded(&range, Used::Values).await?;
            require_at_most(area, MAX_DRAWN_CELLS)?;
            let image = sheet.ask(|| sheet.range(area).get_image()).await?;
            Ok((format!("{}, {area}:", sheet.title()), image))
        }
        (None, Some(name)) => {
            let charts = ObjectList::charts(&book).await?;
            let NamedObject { sheet, name } = charts.resolve(&name)?;
            let load = || sheet.handle.charts().get_item(name).get_image(None, None, None);
            Ok((format!("The chart “{name}”:"), sheet.ask(load).await?))
        }
        _ => Err(Failure::invalid("Give either a range or a chart.")),
    }
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![on_sales("Draw a range", "render", r#"{"range":"A1:D5"}"#).says(&["A1:D5"])]
}
