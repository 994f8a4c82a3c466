use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::Word;
use crate::attached::Cells;
use crate::compose::{Composer, Enclosures, Pattern, pictures_in};
use crate::document::Flow;
use crate::draft::Draft;
use crate::edit::Edit;
use crate::live::Live;
use crate::self_test::setups::{GRID, MARKUP, READ, prose, tracked};
use crate::sheet::Kind;
use deskhand_tools::self_test::Case;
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

const NAME: &str = "insert_doc_content";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Insert content",
        description: "Adds paragraphs in the document's own styles. A list right after an item of its kind continues \
                      that list, so write a new numbered clause as \"1. text\".",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, word, plan)
}

async fn plan(
    word: Word,
    Arguments { mut markdown, after_paragraph, style, table }: Arguments,
    context: Context,
) -> Result<Plan<Edit>> {
    let document = &Live::read_whole(&word).await?.document;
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

pub fn cases(word: &Word) -> Vec<Case> {
    const RICH: &str =
        r##"{"markdown":"# Plan\n\n- **one**\n- two[^n]\n\n[^n]: A note","after_paragraph":1}"##;
    const RICH_READ: &str = "[2] ⟦Heading 1⟧Plan\n[3] ⟦bullet⟧⟦b⟧one⟦/b⟧\n\
                             [4] ⟦bullet⟧two⟦footnote 1⟧\n[5] Rents";
    const NEW: &str = r#"{"markdown":"New","after_paragraph":1}"#;
    let in_prose = |name, arguments| Case::new(name, NAME, arguments).after(word, prose);
    vec![
        in_prose("Insert a heading, a list and a note", RICH).shows(READ, "{}", &[RICH_READ]),
        in_prose("Add a paragraph at the end", r#"{"markdown":"End"}"#).shows(
            READ,
            "{}",
            &["too.\n[3] End"],
        ),
        in_prose("Insert a table", GRID).shows(
            READ,
            "{}",
            &["[5] ⟦table 1 row 2 cell 2⟧d\n[6] Rents"],
        ),
        tracked(word, Case::new("Insert a tracked paragraph", NAME, NEW)).shows(
            READ,
            MARKUP,
            &["New⟦/inserted⟧"],
        ),
    ]
}
