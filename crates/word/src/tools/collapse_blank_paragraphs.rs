use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::Word;
use crate::document::Document;
use crate::draft::Draft;
use crate::edit::Edit;
use crate::live::Live;
use crate::paragraph::Paragraph;
use crate::self_test::setups::{EDIT, INSERT, READ, prose};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};

/// What shows, or moves the text, even without words.
const VISIBLE: [&str; 4] = ["w:pBdr", "w:shd", "w:pageBreakBefore", "w:framePr"];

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
        description: "Shortens runs of empty paragraphs. Spares cells, breaks, pictures, bookmarks and rules.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, word, async |word, Arguments { max_consecutive }, _| {
        plan(&Live::read_whole(&word).await?.document, max_consecutive.unwrap_or(1))
    })
}

fn is_blank(document: &Document, paragraph: &Paragraph) -> bool {
    let style = document.sheet.get(&paragraph.style).map(|it| &it.all);
    let shows = |name: &&str| {
        paragraph.own.contains_key(*name) || style.is_some_and(|it| it.contains_key(*name))
    };
    paragraph.is_bare
        && paragraph.holder == 0
        && paragraph.item.is_none()
        && !VISIBLE.iter().any(shows)
}

fn plan(document: &Document, most: usize) -> Result<Plan<Edit>> {
    let blanks = Vec::from_iter(
        (0..document.body.len()).filter(|&it| is_blank(document, &document.body[it])),
    );
    let (mut draft, mut removed) = (Draft::new(document), 0);
    for run in blanks.chunk_by(|a, b| a + 1 == *b).filter(|run| run.len() > most) {
        let mut span = run[0]..run[0] + run.len() - most;
        // The one that ends the document or parts two tables has to stay.
        if draft.ends_closed(span.clone())? && !draft.can_close(span.clone()) {
            span.end -= 1;
        }
        if !span.is_empty() {
            removed += span.len();
            draft.remove(span, None)?;
        }
    }
    if removed == 0 {
        return Err(Failure::invalid(format!(
            "No run of more than {most} blank paragraphs can be shortened."
        )));
    }
    draft.finish(|_| format!("Remove {}", count(removed, "blank paragraph")))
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
