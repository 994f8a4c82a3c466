use std::ops::Range;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{Lean, Rewrite, Splice, count, list};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::read_doc_section::section;
use crate::NEEDS;
use crate::Word;
use crate::document::{Document, Flow, place};
use crate::draft::{Draft, Passages, copies};
use crate::edit::Edit;
use crate::live::Live;
use crate::look::{ON, Props};
use crate::paragraph::{InlayKind, Paragraph};
use crate::self_test::setups::{MARKUP, READ, prose, tracked};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Id, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    action: Action,
    /// Such as "3,7-9". A move takes one span.
    paragraphs: Option<Id>,
    /// Or a heading, with all that is under it.
    heading: Option<String>,
    /// Where a move goes, in today's numbers. 0 is the start.
    after_paragraph: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Delete,
    Move,
    DeleteHidden,
}

const NAME: &str = "edit_doc_structure";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Delete or move paragraphs",
        description: "Deletes or moves whole paragraphs, tables and sections. delete_hidden removes all hidden text.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::High, word, async |word, arguments, _| {
        plan(&Live::read_whole(&word).await?, arguments).await
    })
}

async fn plan(
    live: &Live,
    Arguments { action, paragraphs, heading, after_paragraph }: Arguments,
) -> Result<Plan<Edit>> {
    let (document, mut draft) = (&live.document, Draft::new(&live.document));
    let spans = match (paragraphs, heading, action) {
        (None, None, Action::DeleteHidden) => hidden(document, &mut draft)?,
        (_, _, Action::DeleteHidden) => {
            return Err(Failure::invalid("delete_hidden takes the whole document."));
        }
        (Some(Id(numbers)), None, _) => document.spans(&numbers)?,
        (None, Some(heading), _) => vec![section(document, &heading)?],
        _ => return Err(Failure::invalid("Give either paragraphs or a heading.")),
    };
    for span in &spans {
        span.clone().try_for_each(|index| document.editable(index).map(drop))?;
        draft.ends_closed(span.clone())?;
    }
    let copies =
        copies(live, &Vec::from_iter(spans.iter().map(|it| (Flow::Body, it.clone())))).await?;
    let counted = count(spans.iter().map(Range::len).sum(), "paragraph");
    if action == Action::Move {
        let ([span], [copy], Some(after)) = (&spans[..], &copies[..], after_paragraph) else {
            return Err(Failure::invalid(
                "A move takes one span of paragraphs, and after_paragraph.",
            ));
        };
        let at = document.gap(Some(after))?;
        refuse_move(&draft, span.clone(), at)?;
        let copy = copy
            .clone()
            .ok_or_else(|| Failure::host("Word gave no true copy of these paragraphs."))?;
        draft.insert(Flow::Body, at, copy.clone())?;
        draft.remove(span.clone(), Some(copy))?;
        return draft.finish(|_| format!("Move {counted}"));
    }
    for (span, copy) in spans.into_iter().zip(copies) {
        let (referrers, paragraphs) = (draft.referrers(span.clone()), &document.body[span.clone()]);
        draft.note(
            !referrers.is_empty(),
            &format!("Cross-references in paragraph {referrers} lose their target."),
        );
        let has_comments =
            paragraphs.iter().any(|it| it.inlays(InlayKind::Comment).next().is_some());
        draft.warn(has_comments, "These paragraphs have comments, which go with them.");
        draft.remove(span, copy)?;
    }
    draft.finish(|_| {
        if action == Action::Delete {
            format!("Delete {counted}")
        } else {
            "Delete hidden text".to_owned()
        }
    })
}

fn refuse_move(draft: &Draft, span: Range<usize>, at: usize) -> Result<()> {
    let paragraphs = &draft.document.body[span.clone()];
    let is_anchored =
        |it: &Paragraph| it.has_revisions() || it.inlays(InlayKind::Comment).next().is_some();
    if (span.start..=span.end).contains(&at) {
        Err(Failure::invalid("The paragraphs are there already."))
    } else if draft.is_tracking()
        && (paragraphs.iter().any(is_anchored) || !draft.referrers(span).is_empty())
    {
        let message = "A tracked move is a deletion and a copy, which would double their comments and tracked changes, \
                       and break cross-references to them.";
        Err(Failure::invalid(message).advise("Tell the user to cut and paste them in Word."))
    } else {
        Ok(())
    }
}

/// Plans for the hidden words, and gives the paragraphs that are hidden altogether.
fn hidden(document: &Document, draft: &mut Draft) -> Result<Vec<Range<usize>>> {
    let (mut spans, mut left) = (Vec::<Range<usize>>::new(), Vec::new());
    let has_hidden =
        |it: &Paragraph| it.placed().any(|(at, piece)| piece.format.is_hidden && !at.is_empty());
    let ends_hidden = |it: &Paragraph| {
        it.end
            .own
            .get("hidden")
            .cloned()
            .unwrap_or_else(|| document.sheet.inherited(&it.style, &Props::new(), "hidden"))
            == ON
    };
    let passages = Passages::new(document);
    for passage in
        passages.0.iter().filter(|it| has_hidden(it.paragraph) || ends_hidden(it.paragraph))
    {
        let (paragraph, index) = (passage.paragraph, passage.index);
        let is_whole =
            ends_hidden(paragraph) && paragraph.pieces.iter().all(|it| it.format.is_hidden);
        if is_whole
            && passage.flow == Flow::Body
            && !paragraph.ends_section
            && paragraph.cell.is_none()
        {
            match spans.last_mut() {
                Some(last)
                    if last.end == index
                        && document.body[last.start].holder == paragraph.holder =>
                {
                    last.end += 1
                }
                _ => spans.push(index..index + 1),
            }
            continue;
        }
        let pieces =
            || paragraph.placed().filter(|(at, piece)| piece.format.is_hidden && !at.is_empty());
        let words = pieces().filter(|it| it.1.mark.is_none() && document.can.hide);
        let splices = Vec::from_iter(words.map(|(range, _)| Splice {
            range,
            text: String::new(),
            lean: Lean::Left,
        }));
        left.extend(
            (splices.len() < pieces().count())
                .then(|| place(passage.story, index).label.to_lowercase()),
        );
        if !splices.is_empty() {
            draft.rewrite(passage.flow, index, Rewrite::new(&paragraph.text, splices), None)?;
        }
    }
    let unreached =
        document.stories.iter().filter(|story| !passages.0.iter().any(|it| it.story == story.name));
    left.extend(
        unreached.filter(|it| it.paragraphs.iter().any(has_hidden)).map(|it| it.name.clone()),
    );
    let left = list(left, 20);
    draft.note(
        !left.is_empty(),
        &format!("Hidden content that Word lets no add-in reach here remains in {left}."),
    );
    Ok(spans)
}

pub fn cases(word: &Word) -> Vec<Case> {
    const DELETE: &str = r#"{"action":"delete","paragraphs":"1"}"#;
    const MOVE: &str = r#"{"action":"move","paragraphs":"2","after_paragraph":0}"#;
    let in_prose = |name, arguments| Case::new(name, NAME, arguments).after(word, prose);
    vec![
        in_prose("Delete a paragraph", DELETE).shows(READ, "{}", &["[1] Rents"]),
        in_prose("Move the last paragraph", MOVE).shows(
            READ,
            "{}",
            &["[1] Rents rose too.\n[2] Sales"],
        ),
        tracked(word, Case::new("Delete a paragraph with Track Changes on", NAME, DELETE)).shows(
            READ,
            MARKUP,
            &["spring.⟦/deleted⟧"],
        ),
    ]
}
