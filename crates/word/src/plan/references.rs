//! Planning captions, cross-references and tables of contents.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use deskhand_base::text::{MARK, is_mark};
use deskhand_base::{Failure, Result};

use super::Planner;
use super::compose::{Composer, ParagraphTemplate};
use crate::edit::Insertion;
use crate::model::{
    Document, Format, InlineObject, NORMAL, ObjectKind, Paragraph, StoryId, sort_by_number,
    without_marks,
};
use crate::verify::typed_caption_number;

const MAX_LABEL_BYTES: usize = 40;
/// The longest text before a typed number that is still taken for a caption's label.
const MAX_TYPED_LABEL_CHARS: usize = 20;
/// The longest words that are taken for the number of a clause.
const MAX_CLAUSE_NUMBER_CHARS: usize = 12;
/// The number in the name of the first hidden bookmark, which has nine digits like Word's own.
const FIRST_BOOKMARK_NUMBER: u32 = 700_000_001;

/// The objects that each paragraph of the body is to get, by its index.
pub type Insertions = BTreeMap<usize, Vec<Insertion>>;

/// A label goes into a field's code, so it has to be one word.
fn check_label(label: &str) -> Result<()> {
    let is_word =
        label.starts_with(char::is_alphabetic) && label.chars().all(char::is_alphanumeric);
    if !is_word || label.len() > MAX_LABEL_BYTES {
        return Err(Failure::invalid("A caption's label is one word, such as Figure."));
    }
    Ok(())
}

/// The `SEQ` field that numbers a live caption.
struct CaptionNumber<'a> {
    field: &'a InlineObject,
    label: &'a str,
}

fn caption_number(paragraph: &Paragraph) -> Option<CaptionNumber<'_>> {
    paragraph.objects_of(ObjectKind::Field).find_map(|field| {
        let label = field.key.strip_prefix("SEQ ")?.split_whitespace().next()?;
        Some(CaptionNumber { field, label })
    })
}

fn count_captions(paragraphs: &[Paragraph], label: &str) -> usize {
    paragraphs.iter().filter_map(caption_number).filter(|number| number.label == label).count()
}

pub struct Caption<'a> {
    /// The paragraph of the picture or the table if there is a text, and otherwise that of the
    /// typed caption.
    pub index: usize,
    pub label: Option<&'a str>,
    pub text: Option<String>,
}

/// Plans new captions, and adds a field for each typed one to `insertions`. It gives the indexes of
/// the typed ones, which are still to get their style.
pub fn plan_captions(
    planner: &mut Planner,
    mut captions: Vec<Caption>,
    insertions: &mut Insertions,
) -> Result<Vec<usize>> {
    let document = planner.document;
    let mut typed = Vec::new();
    let mut planned_labels = Vec::new();
    sort_by_number(&mut captions, |caption| caption.index);
    for Caption { index, label, text } in captions {
        let paragraph = document.editable(index)?;
        // A caption goes above a table and below a picture, even a picture in a cell.
        let table = match paragraph.table() {
            Some(table) if !paragraph.text.contains(MARK) => document.table_span(table),
            _ => None,
        };
        let (position, usual_label) = match (&text, table) {
            (None, _) => (index, first_word(&paragraph.text)),
            (Some(_), Some(table)) => (table.start, "Table"),
            (Some(_), None) => (index + 1, "Figure"),
        };
        let label = label.unwrap_or(usual_label);
        check_label(label)?;

        planned_labels.push(label);
        let (above, below) = document.body.split_at(position);
        let planned = planned_labels.iter().filter(|other| **other == label).count();
        let number = (count_captions(above, label) + planned).to_string();
        if count_captions(below, label) > 0 {
            planner.note("Later captions keep their numbers until the fields are updated.");
        }
        let code = format!(r"SEQ {label} \* ARABIC");
        let Some(text) = text else {
            let field = Insertion::field(code, typed_number(paragraph, index)?, number);
            insertions.entry(index).or_default().push(field);
            typed.push(index);
            continue;
        };
        let mut composer = Composer::new(document);
        let runs = [
            composer.text(&format!("{label} "), Format::EMPTY),
            composer.field(&code, &number, Format::EMPTY),
            composer.text(&format!(": {text}"), Format::EMPTY),
        ];
        let xml = composer.paragraph(&ParagraphTemplate::styled("Caption"), &runs.concat());
        planner.insert(StoryId::Body.at(position), composer.finish(&xml)?)?;
    }
    Ok(typed)
}

fn first_word(text: &str) -> &str {
    text.split(|character: char| !character.is_alphabetic()).next().unwrap_or_default()
}

/// The range of the number in a typed caption, whatever its label is.
fn typed_number(paragraph: &Paragraph, index: usize) -> Result<Range<usize>> {
    let mut parts =
        paragraph.text.split(|character: char| character.is_ascii_digit() || is_mark(character));
    let label = parts.next().unwrap_or_default().trim_end();
    match typed_caption_number(&paragraph.text, &[label]) {
        Some(range) if label.chars().count() <= MAX_TYPED_LABEL_CHARS => Ok(range),
        _ => {
            let number = index + 1;
            let message =
                format!("Paragraph {number} does not start with a label and a typed number.");
            Err(Failure::invalid(message).advise("For a new caption, give its text."))
        }
    }
}

/// What a `REF` field shows of its target.
struct ReferenceForm {
    /// The part of the target's text that the bookmark covers.
    bookmarked: Range<usize>,
    /// The field's switch, with a space before it: `\n` for the paragraph's own number, and `\w`
    /// for that with the numbers of its outer levels.
    switch: &'static str,
    result: String,
}

impl ReferenceForm {
    /// The form that reads most like the `typed` words.
    fn of(typed: &str, target: &Paragraph, target_index: usize) -> Result<Self> {
        if let Some(CaptionNumber { field, label }) = caption_number(target) {
            if !typed.starts_with(char::is_alphabetic) {
                let message =
                    format!("A reference to a caption shows “{label}” too, which “{typed}” lacks.");
                return Err(Failure::invalid(message)
                    .advise("Give the words with their label, or leave them typed."));
            }
            // A field that goes on in the next paragraph ends past the text.
            let end = field.range.end.min(target.text.len());
            return Ok(Self {
                bookmarked: 0..end,
                switch: "",
                result: without_marks(&target.text[..end]),
            });
        }

        let whole = |switch, result: &str| Self {
            bookmarked: 0..target.text.len(),
            switch,
            result: result.to_owned(),
        };
        let is_bullet = target.list_item.as_ref().is_some_and(|item| item.is_bullet);
        let number = if is_bullet { "" } else { target.list_number.trim_end_matches('.') };
        let words = target.words();
        let is_number = !number.is_empty()
            && typed.chars().count() <= MAX_CLAUSE_NUMBER_CHARS
            && !typed.contains(' ')
            && typed != words.trim();
        if is_number && typed.len() > number.len() && typed.ends_with(number) {
            Ok(whole(r" \w", typed))
        } else if is_number {
            Ok(whole(r" \n", number))
        } else if target.heading.is_some() && !words.trim().is_empty() {
            Ok(whole("", &words))
        } else {
            let number = target_index + 1;
            let message = format!(
                "Paragraph {number} is no heading or live caption, and the words are not its \
                 number."
            );
            let advice =
                "Make a typed caption live first. For a clause, give only its number as the words.";
            Err(Failure::invalid(message).advise(advice))
        }
    }
}

/// Makes `words` of the paragraph `from` a field that shows the caption, the number or the text of
/// the paragraph `to`.
pub fn plan_cross_reference(
    document: &Document,
    from: usize,
    words: Range<usize>,
    to: usize,
    insertions: &mut Insertions,
) -> Result<()> {
    let target = document.editable(to)?;
    let typed = &document.body[from].text[words.clone()];
    if from == to || typed.contains(is_mark) {
        return Err(Failure::invalid("A reference is plain words, to another paragraph."));
    }
    let ReferenceForm { bookmarked, switch, result } = ReferenceForm::of(typed, target, to)?;
    let name = reference_bookmark(document, to, bookmarked, insertions);
    let field = Insertion::field(format!(r"REF {name}{switch} \h"), words, result);
    insertions.entry(from).or_default().push(field);
    Ok(())
}

/// The name of a hidden bookmark on just this range of a paragraph. One is planned if there is
/// none.
fn reference_bookmark(
    document: &Document,
    index: usize,
    range: Range<usize>,
    insertions: &mut Insertions,
) -> String {
    let existing = document.body[index].objects_of(ObjectKind::Bookmark);
    let existing = existing.map(|bookmark| (&bookmark.key, &bookmark.range));
    let planned = insertions.get(&index).into_iter().flatten();
    let planned = planned.filter(|planned| planned.object.kind == ObjectKind::Bookmark);
    let planned = planned.map(|bookmark| (&bookmark.object.content, &bookmark.range));
    let mut bookmarks = existing.chain(planned);
    if let Some((name, _)) =
        bookmarks.find(|(name, own)| name.starts_with("_Ref") && **own == range)
    {
        return name.clone();
    }

    let planned_names = insertions.values().flatten().map(|planned| &planned.object.content);
    let taken: HashSet<String> =
        document.bookmarks.iter().chain(planned_names).map(|name| name.to_lowercase()).collect();
    let mut names = (FIRST_BOOKMARK_NUMBER..).map(|number| format!("_Ref{number}"));
    let name = names.find(|name| !taken.contains(&name.to_lowercase())).unwrap_or_default();
    let bookmark = Insertion::new(ObjectKind::Bookmark, name.clone(), range);
    insertions.entry(index).or_default().push(bookmark);
    name
}

/// Plans a table of the headings, or of the captions with `label`, before the paragraph `index`.
pub fn plan_contents(
    planner: &mut Planner,
    index: usize,
    title: Option<&str>,
    label: Option<&str>,
) -> Result<()> {
    let document = planner.document;
    let (code, has_entries) = match label {
        Some(label) => {
            check_label(label)?;
            (format!(r#"TOC \h \z \c "{label}""#), count_captions(&document.body, label) > 0)
        }
        None => {
            let has_headings = document.body.iter().any(|paragraph| paragraph.heading.is_some());
            (r#"TOC \o "1-3" \h \z \u"#.to_owned(), has_headings)
        }
    };
    if !has_entries {
        return Err(Failure::invalid("There are no real headings or captions to list.")
            .advise("Make those first."));
    }

    let mut composer = Composer::new(document);
    let mut xml = String::new();
    if let Some(title) = title {
        let runs = composer.text(title, Format::EMPTY);
        xml += &composer.paragraph(&ParagraphTemplate::styled("TOC Heading"), &runs);
    }
    let field = composer.field(&code, "Update this field to list the contents.", Format::EMPTY);
    xml += &composer.paragraph(&ParagraphTemplate::styled(NORMAL), &field);
    let mut fragment = composer.finish(&xml)?;
    fragment.has_table_of_contents = true;
    planner.plan.lose("the hidden bookmarks that Word gives the listed paragraphs would stay");
    planner.insert(StoryId::Body.at(index), fragment)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::document;

    #[test]
    fn a_reference_never_adds_a_label_to_a_bare_number() {
        let document = document(
            r#"<p><r><t>Figure 2</t></r></p>
            <p><r><t>Figure </t></r><fldSimple instr="SEQ Figure"><r><t>2</t></r></fldSimple></p>"#,
        );
        let refer = |words| plan_cross_reference(&document, 0, words, 1, &mut Insertions::new());
        assert!(refer(0..8).is_ok());
        assert!(refer(7..8).is_err());
    }

    #[test]
    fn a_caption_can_be_referred_to_although_its_field_runs_on() {
        let document = document(
            r#"<p><r><t>Figure 2</t></r></p><p><r><t>Figure </t><fldChar fldCharType="begin"/>
            <instrText>SEQ Figure</instrText><fldChar fldCharType="separate"/><t>2</t></r></p>"#,
        );
        let mut insertions = Insertions::new();
        plan_cross_reference(&document, 0, 0..8, 1, &mut insertions).unwrap();
        assert_eq!(insertions[&0][0].field_result, "Figure 2");
    }
}
