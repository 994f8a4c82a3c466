use deskhand_core::agent::approval::Risk;
use deskhand_core::changes::Plan;
use deskhand_core::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::{About, AttachedTable, Context, Tool};
use crate::word::NEEDS;
use crate::word::attached::Cells;
use crate::word::compose::{Composer, Enclosures, Pattern, pictures_in};
use crate::word::document::Flow;
use crate::word::draft::Draft;
use crate::word::edit::Edit;
use crate::word::live::Live;
use crate::word::sheet::Kind;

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
        Some((name, _)) => return Err(Failure::invalid(format!("“{name}” is no style for paragraphs."))),
        None => Pattern::near(document, at, draft.holder_at(at)),
    };
    let mut enclosures = Enclosures::default();
    // Markdown ends an address at a space, unless it is in angle brackets.
    for name in context.platform.names() {
        for end in [")", " \""] {
            markdown = markdown.replace(&format!("](file:{name}{end}"), &format!("](<file:{name}>{end}"));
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
