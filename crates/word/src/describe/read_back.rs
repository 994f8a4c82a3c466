//! What the model is told of the place of an edit, as it was read back from the document.

use std::ops::Range;

use deskhand_base::changes::{BeforeAfter, excerpts};
use deskhand_base::text::markers::escape;
use deskhand_base::text::{clip, count, list};

use super::{View, named_line, numbered_line};
use crate::edit::{
    BlocksEdit, Edit, EditKind, Located, ParagraphIndex, PropertyEdit, StoryIndex, Thread,
    direct_format_facts, thread_status, unmet_formatting,
};
use crate::model::{
    Comment, Document, NamedValue, ParagraphFormatting, Revision, ShownValue, StoryParagraph,
    place_in_sentence,
};

/// A paragraph with a longer line is reported only around its changes.
const MAX_LINE_BYTES: usize = 600;

/// The report on an edit that was `planned` so, and has landed as `located` says.
pub fn read_back(index: &ParagraphIndex, planned: &Edit, located: &Located) -> String {
    let Located { landed, range } = located;
    let document = index.document;
    let story = index.story(landed.story);
    match (&landed.kind, &planned.kind) {
        (EditKind::Text(edit), _) => {
            let line = line_at(story, range.start);
            if line.len() <= MAX_LINE_BYTES {
                return line;
            }
            let reference = &landed.place.reference;
            format!("[{reference}] (in part, and without markers) {}", excerpts(&edit.rewrite))
        }
        (EditKind::Format(sides), EditKind::Format(wanted)) => {
            let mut report = clip(&line_at(story, range.start), 120) + &direct_format_report(sides);
            let unmet = list(unmet_formatting(&sides.after, &wanted.after, &document.styles), 8);
            if !unmet.is_empty() {
                report += &format!(" (Word could not set or reset: {unmet})");
            }
            report
        }
        (EditKind::Blocks(edit), _) => blocks_report(story, edit, range.clone()),
        (EditKind::Properties(edit), _) => {
            format!("{}: {}", landed.place.label, properties_report(document, edit, range.start))
        }
        (EditKind::InlineObjects(_) | EditKind::Format(_), _) => {
            let mut report = clip(&line_at(story, range.start), MAX_LINE_BYTES);
            for note in story.paragraphs[range.start].paragraph.notes() {
                let text = clip(&escape(&document.note_text(note)), 200);
                report += &format!("\n[{}] {text}", note.note_name());
            }
            report
        }
    }
}

fn line_at(story: &StoryIndex, index: usize) -> String {
    let StoryParagraph { part_name, paragraph } = story.paragraphs[index];
    if part_name.is_empty() {
        numbered_line(index, paragraph, View::Current)
    } else {
        named_line(part_name, paragraph, View::Current)
    }
}

/// The direct formatting that has changed, most of which a paragraph's line does not show.
fn direct_format_report(sides: &BeforeAfter<ParagraphFormatting>) -> String {
    let facts = direct_format_facts(sides).into_iter();
    let facts = list(facts.map(|fact| escape(&format!("{}: {}", fact.what, fact.after))), 5);
    if facts.is_empty() {
        return String::new();
    }
    format!(" (direct formatting now: {facts})")
}

fn blocks_report(story: &StoryIndex, edit: &BlocksEdit, range: Range<usize>) -> String {
    let present = range.clone().filter(|&index| !story.paragraphs[index].paragraph.is_deleted());
    let lines: Vec<String> = present.map(|index| clip(&line_at(story, index), 200)).collect();
    if !lines.is_empty() {
        return lines.join("\n");
    }
    let removed = &edit.sides.before;
    let text = clip(&removed.text().trim().replace('\n', " "), 80);
    let mut report = format!("Removed {}: “{text}”.", count(removed.paragraphs.len(), "paragraph"));
    if range.end < story.paragraphs.len() {
        report += &format!(" Then comes {}", clip(&line_at(story, range.end), 80));
    }
    report
}

/// `paragraph` is the index of a comment's paragraph.
fn properties_report(document: &Document, edit: &PropertyEdit, paragraph: usize) -> String {
    match edit {
        PropertyEdit::UpdateFields { .. } => return "updated.".to_owned(),
        PropertyEdit::ResolveRevisions { .. } => return revisions_report(document),
        PropertyEdit::Comment { anchor, thread } => {
            if let Some(comment) = anchor.find(document, paragraph) {
                return comment_report(comment, thread);
            }
        }
        _ => {}
    }
    let values = edit.named_values().after;
    if values.is_empty() {
        let is_style = matches!(edit, PropertyEdit::Style { .. });
        let stays = is_style && !edit.removes_style();
        return if stays { "defined, with no settings of its own." } else { "removed." }.to_owned();
    }
    let show =
        |NamedValue { name, value }| format!("{name}: {}", escape(&ShownValue::to_string(&value)));
    list(values.into_iter().map(show), 30)
}

fn comment_report(comment: &Comment, thread: &BeforeAfter<Option<Thread>>) -> String {
    let mut report =
        format!("now comment {}, {}", comment.number, thread_status(comment.is_resolved));
    if thread.before.is_none() {
        report += &format!(": “{}”", escape(&comment.text));
    }
    for reply in &comment.replies {
        report += &format!("; reply {}: “{}”", reply.number, escape(&reply.text));
    }
    report
}

fn revisions_report(document: &Document) -> String {
    let revisions = document.revisions();
    let show = |revision: &Revision| {
        let place = place_in_sentence(&revision.part_name, revision.paragraphs.start);
        format!("{} by {} in {place}", revision.kind.verb(), escape(&revision.author))
    };
    let left = list(revisions.iter().map(show), 20);
    let mut report = format!("{} left. {left}", count(revisions.len(), "tracked change"));
    let unreachable = list(document.unreachable_revised_parts().map(|part| &part.name), 10);
    if !unreachable.is_empty() {
        report += &format!(" Out of reach, with changes of their own: {unreachable}.");
    }
    report
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Setting;
    use crate::model::samples::paragraph;

    #[test]
    fn the_model_hears_of_formatting_that_a_line_does_not_show() {
        let before = ParagraphFormatting::of(&paragraph("<r><t>pay now</t></r>"));
        let after = ParagraphFormatting { style: "Quote".into(), ..before.clone() };
        let mut sides = BeforeAfter { before, after };
        assert_eq!(direct_format_report(&sides), "");
        let yellow = Setting::Highlight(Some("yellow".into()));
        sides.after.format_range(4..7, &|format| format.set(yellow.clone()));
        assert_eq!(
            direct_format_report(&sides),
            " (direct formatting now: “now”: highlight yellow)"
        );
    }
}
