use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::attached::Cells;
use crate::compose::{Composer, Enclosures, Pattern, pictures_in};
use crate::document::Flow;
use crate::draft::Draft;
use crate::edit::Edit;
use crate::live::Live;
use crate::sheet::Kind;
use deskhand_tools::{About, AttachedTable, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Headings, lists, tables, quotes, emphasis, links, footnotes (`[^1]`), ⟦page break⟧ and attached pictures:
    /// `![alt text](file:NAME "width in points")`.
    #[serde(default)]
    markdown: String,
    /// 0 is the start. Default the end. After a table's last paragraph means below the table.
    after_paragraph: Option<usize>,
    /// For its plain paragraphs. By default they match the prose nearby.
    style: Option<String>,
    /// An attached table, to go below the Markdown.
    table: Option<AttachedTable>,
}

pub fn tool() -> Tool {
    let about = About {
        name: "insert_doc_content",
        title: "Insert content",
        description: "Adds paragraphs in the document's own styles. A list right after an item of its kind continues \
                      that list, so write a new numbered clause as \"1. text\".",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, plan)
}

async fn plan(
    Arguments { mut markdown, after_paragraph, style, table }: Arguments,
    context: Context,
) -> Result<Plan<Edit>> {
    let document = &Live::read_whole().await?.document;
    let (at, mut draft) = (document.gap(after_paragraph)?, Draft::new(document));
    let prose = match style.map(|name| document.sheet.resolve(&name)).transpose()? {
        Some((name, Kind::Paragraph)) => Pattern::styled(&name),
        Some((name, _)) => {
            return Err(Failure::invalid(format!("“{name}” is no style for paragraphs.")));
        }
        None => Pattern::near(document, at, draft.holder_at(at)),
    };
    let mut enclosures = Enclosures::default();
    // Markdown ends an address at a space, unless it is in angle brackets.
    for name in context.attachments.names() {
        for end in [")", " \""] {
            markdown =
                markdown.replace(&format!("](file:{name}{end}"), &format!("](<file:{name}>{end}"));
        }
    }
    for address in pictures_in(&markdown).into_iter().filter(|it| !it.contains("://")) {
        let (file, _) = context.attachment(&address).await?;
        enclosures.pictures.push((address, file));
    }
    if let Some(table) = table {
        enclosures.table = Some(Cells::read(&table, &context, &mut draft).await?);
    }
    let fragment = Composer::new(document).markdown(&markdown, at, prose, &enclosures)?;
    let label = format!("Insert {}", fragment.counted);
    draft.insert(Flow::Body, at, fragment)?;
    draft.finish(|_| label)
}
