//! Inserting new paragraphs, which are given as Markdown.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, AttachedTable, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::Edit;
use crate::model::{ResolvedStyle, StoryId, StyleKind};
use crate::plan::compose::{
    Composer, MarkdownAttachments, NamedPicture, ParagraphTemplate, picture_addresses,
};
use crate::plan::{AttachedCells, Planner};
use crate::read::LoadedDocument;
use crate::self_test::setups::{GRID, MARKUP, READ, prose, tracked};
use crate::{NEEDS, Word};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Headings, lists, tables, quotes, emphasis, links, footnotes (`[^1]`), ⟦page break⟧ and
    /// attached pictures: `![alt text](file:NAME "width in points")`.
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
        description: "Adds paragraphs in the document's own styles. A list right after an item of \
                      its kind continues that list, so write a new numbered clause as \"1. \
                      text\".",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, word, plan)
}

async fn plan(word: Word, arguments: Arguments, context: Context) -> Result<Plan<Edit>> {
    let Arguments { markdown, after_paragraph, style, table } = arguments;
    let document = &LoadedDocument::read_with_xml(&word).await?.for_call(&context).document;
    let index = document.insertion_index(after_paragraph)?;
    let mut planner = Planner::new(document);
    let prose = match style.map(|name| document.styles.resolve(&name)).transpose()? {
        Some(ResolvedStyle { name, kind: StyleKind::Paragraph }) => {
            ParagraphTemplate::styled(&name)
        }
        Some(ResolvedStyle { name, .. }) => {
            return Err(Failure::invalid(format!("“{name}” is no style for paragraphs.")));
        }
        None => ParagraphTemplate::near(document, index, planner.container_at(index)),
    };

    let markdown = with_bracketed_addresses(markdown, &context.attachments.names());
    let mut attachments = MarkdownAttachments::default();
    for address in
        picture_addresses(&markdown).into_iter().filter(|address| !address.contains("://"))
    {
        let (file, _) = context.attachment(&address).await?;
        attachments.pictures.push(NamedPicture { address, file });
    }
    if let Some(table) = table {
        attachments.table = Some(AttachedCells::read(&table, &context, &mut planner).await?);
    }

    let fragment = Composer::new(document).markdown(&markdown, index, prose, &attachments)?;
    let summary = fragment.summary.clone();
    planner.insert(StoryId::Body.at(index), fragment)?;
    planner.finish(&|_| format!("Insert {summary}"))
}

/// Puts the addresses of attached files in angle brackets. Without those, Markdown would end an
/// address at the first space in a file's name.
fn with_bracketed_addresses(mut markdown: String, file_names: &[String]) -> String {
    for name in file_names {
        for end in [")", " \""] {
            let bracketed = format!("](<file:{name}>{end}");
            markdown = markdown.replace(&format!("](file:{name}{end}"), &bracketed);
        }
    }
    markdown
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
