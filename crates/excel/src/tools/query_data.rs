use deskhand_base::Result;

use crate::NEEDS;
use crate::book::Book;
use crate::data::{Frame, Query};
use deskhand_tools::{About, Context, Tool};

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "query_data",
        title: "Query a table",
        description: "Filters, groups and joins a table of any size. With just a range, it \
            profiles each column. Columns go by header or letter. Text is compared without case and stray spaces.",
        needs: NEEDS,
    };
    Tool::reads(about, excel, read)
}

async fn read(excel: crate::Excel, query: Query, context: Context) -> Result<String> {
    let book = Book::open(&excel, &context).await?;
    let (_, frame) =
        Frame::of(&book, &context, &query.range, query.has_header != Some(false)).await?;
    let other = Frame::joined(&book, &context, query.join.as_ref()).await?;
    query.answer(frame, other, || context.device.pause()).await
}
