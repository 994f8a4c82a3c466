use deskhand_core::Result;
use deskhand_core::agent::envelope::RESULT_LIMIT;
use deskhand_core::text::{Page, count};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::excel::book::Book;
use crate::office::excel::Worksheet;
use crate::tools::{About, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Sheets to skip, to read on after a long result.
    skip: Option<usize>,
}

pub fn tool() -> Tool {
    let about = About {
        name: "list_worksheets",
        title: "List the sheets",
        description: "Lists the worksheets in order, with their visibility, protection, used range, tables, charts and pivot tables.",
        needs: Worksheet::NEEDS_GET_USED_RANGE_OR_NULL_OBJECT,
    };
    Tool::reads(about, read)
}

async fn read(Arguments { skip }: Arguments, _: Context) -> Result<String> {
    let (overviews, skip) = (Book::open().await?.overviews().await?, skip.unwrap_or(0));
    let mut page = Page::new(RESULT_LIMIT);
    page.push(&format!("{}.", count(overviews.len(), "sheet")));
    let next = page.fill_from(skip, overviews.iter().map(|overview| &overview.line));
    Ok(page.finish(next.map(|next| format!("More follow. Call again with skip {next}."))))
}
