//! Shortening runs of blank paragraphs.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::Edit;
use crate::model::{Document, Format, Paragraph, Property};
use crate::plan::{BlockEnd, Planner};
use crate::read::LoadedDocument;
use crate::self_test::setups::{EDIT, INSERT, READ, prose};
use crate::{NEEDS, Word};

/// The formatting with which a paragraph shows, or moves the text, even without words.
const VISIBLE: [Property; 4] = [
    Property::Xml("pBdr"),
    Property::Xml("shd"),
    Property::Xml("pageBreakBefore"),
    Property::Xml("framePr"),
];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Default 1.
    max_consecutive: Option<usize>,
}

const NAME: &str = "collapse_blank_paragraphs";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Remove blank paragraphs",
        description: "Shortens runs of empty paragraphs. Spares cells, breaks, pictures, \
                      bookmarks and rules.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, word, async |word, Arguments { max_consecutive }, _| {
        plan(&LoadedDocument::read_with_xml(&word).await?.document, max_consecutive.unwrap_or(1))
    })
}

fn plan(document: &Document, max_consecutive: usize) -> Result<Plan<Edit>> {
    let indexes = 0..document.body.len();
    let removable: Vec<usize> =
        indexes.filter(|&index| is_removable(document, &document.body[index])).collect();
    let mut planner = Planner::new(document);
    let mut removed = 0;
    for run in removable.chunk_by(|index, next| index + 1 == *next) {
        let surplus = &run[..run.len().saturating_sub(max_consecutive)];
        let Some(&first) = surplus.first() else { continue };
        let mut range = first..first + surplus.len();
        // A paragraph that ends the document or separates two tables may have to stay.
        let has_fixed_end = planner.end_of_removal(range.clone())? == BlockEnd::Fixed;
        if has_fixed_end && !planner.can_join_previous(range.clone()) {
            range.end -= 1;
        }
        if !range.is_empty() {
            removed += range.len();
            planner.remove(range, None)?;
        }
    }
    if removed == 0 {
        return Err(Failure::invalid(format!(
            "No run of more than {max_consecutive} blank paragraphs can be shortened."
        )));
    }
    planner.finish(&|_| format!("Remove {}", count(removed, "blank paragraph")))
}

fn is_removable(document: &Document, paragraph: &Paragraph) -> bool {
    let style = document.styles.get(&paragraph.style);
    let of_style = style.map_or(Format::EMPTY, |style| &style.effective);
    let shows = VISIBLE
        .into_iter()
        .any(|property| paragraph.direct.has(property) || of_style.has(property));
    paragraph.is_blank && paragraph.container == 0 && paragraph.list_item.is_none() && !shows
}

pub fn cases(word: &Word) -> Vec<Case> {
    vec![
        Case::new("Remove a blank paragraph", NAME, r#"{"max_consecutive":0}"#)
            .after(word, prose)
            .given(INSERT, r#"{"markdown":"Middle","after_paragraph":1}"#)
            .given(EDIT, r#"{"edits":[{"old_text":"Middle","new_text":""}]}"#)
            .shows(READ, "{}", &["[2] Rents"]),
    ]
}
