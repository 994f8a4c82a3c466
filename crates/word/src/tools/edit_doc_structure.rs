//! Deleting and moving whole paragraphs, and deleting hidden text.

use std::ops::Range;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{Lean, Rewrite, Splice, count, list};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use super::read_doc_section::find_heading;
use crate::edit::Edit;
use crate::model::{
    Document, Format, ObjectKind, Paragraph, Property, Setting, StoryId, place_in_sentence,
};
use crate::plan::compose::cuts_a_field;
use crate::plan::{Passage, Passages, Planner, copy_spans};
use crate::read::LoadedDocument;
use crate::self_test::setups::{MARKUP, READ, prose, tracked};
use crate::{NEEDS, Word};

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
        description: "Deletes or moves whole paragraphs, tables and sections. delete_hidden \
                      removes all hidden text.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::High, word, async |word, arguments, context| {
        plan(&LoadedDocument::read_with_xml(&word).await?.for_call(&context), arguments).await
    })
}

async fn plan(
    loaded: &LoadedDocument,
    Arguments { action, paragraphs, heading, after_paragraph }: Arguments,
) -> Result<Plan<Edit>> {
    let document = &loaded.document;
    let mut planner = Planner::new(document);
    let ranges = match (action, paragraphs, heading) {
        (Action::DeleteHidden, None, None) => delete_hidden_words(&mut planner)?,
        (Action::DeleteHidden, ..) => {
            return Err(Failure::invalid("delete_hidden takes the whole document."));
        }
        (_, Some(Id(numbers)), None) => document.spans(&numbers)?,
        (_, None, Some(heading)) => vec![find_heading(document, &heading)?],
        _ => return Err(Failure::invalid("Give either paragraphs or a heading.")),
    };
    let mut spans = Vec::new();
    for range in &ranges {
        // These refusals come before the copies, which cost a round trip.
        document.require_editable(range.clone())?;
        planner.end_of_removal(range.clone())?;
        spans.push(StoryId::Body.span(range.clone()));
    }
    let copies = copy_spans(loaded, &spans).await?;
    let counted = count(ranges.iter().map(Range::len).sum(), "paragraph");

    if action == Action::Move {
        let ([range], [copy], Some(after)) = (&ranges[..], &copies[..], after_paragraph) else {
            return Err(Failure::invalid(
                "A move takes one span of paragraphs, and after_paragraph.",
            ));
        };
        let destination = document.insertion_index(Some(after))?;
        check_move(&planner, range.clone(), destination)?;
        let Some(copy) = copy else {
            return Err(Failure::host("Word gave no true copy of these paragraphs."));
        };
        // Word cannot record the insertion or the removal of a control.
        if planner.is_tracking() && copy.has_controls {
            return Err(Failure::invalid("A tracked move cannot take a content control along.")
                .advise("Tell the user to cut and paste these paragraphs in Word."));
        }
        planner.insert(StoryId::Body.at(destination), copy.clone())?;
        planner.remove(range.clone(), Some(copy.clone()))?;
        for edit in &mut planner.plan.edits {
            edit.hints.is_moved = true;
        }
        return planner.finish(&|_| format!("Move {counted}"));
    }

    for (range, copy) in ranges.into_iter().zip(copies) {
        let referring = planner.referring_paragraphs(range.clone());
        if !referring.is_empty() {
            planner.note(format!("Cross-references in paragraph {referring} lose their target."));
        }
        if document.body[range.clone()].iter().any(has_comment) {
            planner.plan.warn("These paragraphs have comments, which go with them.");
        }
        planner.remove(range, copy)?;
    }
    planner.finish(&|_| match action {
        Action::DeleteHidden => "Delete hidden text".to_owned(),
        Action::Delete | Action::Move => format!("Delete {counted}"),
    })
}

fn has_comment(paragraph: &Paragraph) -> bool {
    paragraph.has_object(ObjectKind::Comment)
}

fn check_move(planner: &Planner, range: Range<usize>, destination: usize) -> Result<()> {
    let body = &planner.document.body;
    let passed = body.get(destination..range.start).or(body.get(range.end..destination));
    if passed.unwrap_or_default().iter().all(Paragraph::is_deleted) {
        return Err(Failure::invalid("The paragraphs are there already."));
    }
    let paragraphs = &planner.document.body[range.clone()];
    let is_reviewed =
        paragraphs.iter().any(|paragraph| paragraph.has_revisions() || has_comment(paragraph));
    if cuts_a_field(paragraphs.iter()) {
        let message = "These paragraphs hold only part of a field, such as a table of contents.";
        return Err(Failure::invalid(message).advise("Move all of it, or none."));
    }
    if planner.is_tracking() && (is_reviewed || !planner.referring_paragraphs(range).is_empty()) {
        let message = "A tracked move is a deletion and a copy, which would double their comments \
                       and tracked changes, and break cross-references to them.";
        return Err(
            Failure::invalid(message).advise("Tell the user to cut and paste them in Word.")
        );
    }
    Ok(())
}

/// Plans to delete the hidden words, and gives the ranges of the body's paragraphs that are hidden
/// altogether, which are still to be removed.
fn delete_hidden_words(planner: &mut Planner) -> Result<Vec<Range<usize>>> {
    let document = planner.document;
    let passages = Passages::new(document);
    let mut whole: Vec<Range<usize>> = Vec::new();
    let mut unreachable = Vec::new();
    for &Passage { id, part_name, paragraph } in &passages.all {
        if id.story == StoryId::Body && is_removable_as_hidden(document, paragraph) {
            match whole.last_mut() {
                Some(last)
                    if last.end == id.index
                        && document.body[last.start].container == paragraph.container =>
                {
                    last.end += 1
                }
                _ => whole.push(id.span().range),
            }
            continue;
        }
        let mut splices = Vec::new();
        let mut is_left_over = false;
        for (range, piece) in paragraph.placed_pieces() {
            if !piece.attributes.is_hidden || range.is_empty() {
                continue;
            }
            if piece.mark.is_none() && document.supports.hidden_text {
                splices.push(Splice { range, text: String::new(), lean: Lean::Left });
            } else {
                is_left_over = true;
            }
        }
        if is_left_over {
            unreachable.push(place_in_sentence(part_name, id.index));
        }
        if !splices.is_empty() {
            planner.rewrite(id, &Rewrite::new(&paragraph.text, splices), None)?;
        }
    }

    for part in &document.text_parts {
        let mut pieces = part.paragraphs.iter().flat_map(Paragraph::current_pieces);
        let has_hidden = pieces.any(|piece| piece.attributes.is_hidden);
        if has_hidden && !passages.all.iter().any(|passage| passage.part_name == part.name) {
            unreachable.push(part.name.clone());
        }
    }
    if !unreachable.is_empty() {
        let places = list(unreachable, 20);
        planner.note(format!(
            "Hidden content that Word lets no add-in reach here remains in {places}."
        ));
    }
    Ok(whole)
}

/// Whether a paragraph is hidden with its end, and can go without changing a table or a section.
fn is_removable_as_hidden(document: &Document, paragraph: &Paragraph) -> bool {
    let styles = &document.styles;
    let of_end = match paragraph.end.direct.get(Property::Hidden) {
        Some(direct) => direct.clone(),
        None => styles.inherited(&paragraph.style, Format::EMPTY, Property::Hidden),
    };
    of_end == Setting::Hidden(true)
        && paragraph.pieces.iter().all(|piece| piece.attributes.is_hidden)
        && !paragraph.ends_section
        && paragraph.cell.is_none()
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
