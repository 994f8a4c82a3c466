//! Planning captions, cross-references and tables of contents.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use deskhand_base::text::{MARK, is_mark};
use deskhand_base::{Failure, Result};

use super::audit::typed_caption;
use super::compose::{Composer, Pattern};
use super::document::{Document, Flow};
use super::draft::Draft;
use super::edit::Addition;
use super::look::{NORMAL, Props};
use super::paragraph::{Inlay, InlayKind, Paragraph};

/// What each paragraph is to get.
pub type Additions = BTreeMap<usize, Vec<Addition>>;

pub fn addition(kind: InlayKind, key: String, range: Range<usize>, result: String) -> Addition {
    Addition { kind, key, range, result, twins: 0 }
}

/// A label goes into a field's code, so it is one word.
pub fn label(name: &str) -> Result<&str> {
    let is_word = name.starts_with(char::is_alphabetic)
        && name.chars().all(char::is_alphanumeric)
        && name.len() <= 40;
    if is_word {
        Ok(name)
    } else {
        Err(Failure::invalid("A caption's label is one word, such as Figure."))
    }
}

fn counter(paragraph: &Paragraph) -> Option<(&Inlay, &str)> {
    paragraph
        .inlays(InlayKind::Field)
        .find_map(|it| Some((it, it.key.strip_prefix("SEQ ")?.split_whitespace().next()?)))
}

pub struct Caption<'a> {
    /// With a text, the paragraph of the picture or the table. Without, that of the typed caption.
    pub index: usize,
    pub label: Option<&'a str>,
    pub text: Option<String>,
}

/// Gives the typed captions, which are still to get their style.
pub fn captions(
    draft: &mut Draft,
    mut all: Vec<Caption>,
    additions: &mut Additions,
) -> Result<Vec<usize>> {
    let (document, mut typed, mut earlier) = (draft.document, Vec::new(), Vec::new());
    all.sort_by_key(|it| it.index);
    for Caption { index, label: name, text } in all {
        let paragraph = document.editable(index)?;
        let table = paragraph
            .cell
            .filter(|_| !paragraph.text.contains(MARK))
            .and_then(|it| document.table_span(it.table));
        let first_word =
            paragraph.text.split(|c: char| !c.is_alphabetic()).next().filter(|_| text.is_none());
        let name =
            label(name.or(first_word).unwrap_or(if table.is_some() { "Table" } else { "Figure" }))?;
        let at = if text.is_none() { index } else { table.map_or(index + 1, |it| it.start) };
        let counted = |paragraphs: &[Paragraph]| {
            paragraphs.iter().filter_map(counter).filter(|it| it.1 == name).count()
        };
        earlier.push(name);
        let number = (counted(&document.body[..at])
            + earlier.iter().filter(|it| **it == name).count())
        .to_string();
        draft.note(
            counted(&document.body[at..]) > 0,
            "Later captions keep their numbers until the fields are updated.",
        );
        let code = format!(r"SEQ {name} \* ARABIC");
        let Some(text) = text else {
            let prefix = paragraph
                .text
                .split(|c: char| c.is_ascii_digit() || is_mark(c))
                .next()
                .unwrap_or_default()
                .trim_end();
            let range = typed_caption(&paragraph.text, &[prefix])
                .filter(|_| prefix.chars().count() <= 20)
                .ok_or_else(|| {
                    Failure::invalid(format!(
                        "Paragraph {} does not start with a label and a typed number.",
                        index + 1
                    ))
                    .advise("For a new caption, give its text.")
                })?;
            additions.entry(index).or_default().push(addition(
                InlayKind::Field,
                code,
                range,
                number,
            ));
            typed.push(index);
            continue;
        };
        let (mut composer, plain) = (Composer::new(document), Props::new());
        let runs = [
            composer.text(&format!("{name} "), &plain),
            composer.field(&code, &number, &plain),
            composer.text(&format!(": {text}"), &plain),
        ];
        let xml = composer.paragraph(&Pattern::styled("Caption").look, &runs.concat());
        draft.insert(Flow::Body, at, composer.finish(&xml)?)?;
    }
    Ok(typed)
}

/// Makes `words` of one paragraph a field that shows another's caption, number or text.
pub fn cross_reference(
    document: &Document,
    from: usize,
    words: Range<usize>,
    to: usize,
    additions: &mut Additions,
) -> Result<()> {
    let (target, typed) = (document.editable(to)?, &document.body[from].text[words.clone()]);
    let number = target.number.trim_end_matches('.');
    let all = 0..target.text.len();
    let is_number = !number.is_empty()
        && typed.chars().count() <= 12
        && !typed.contains(' ')
        && typed != target.words().trim();
    let (covered, switch, result) = match counter(target) {
        _ if from == to || typed.contains(is_mark) => {
            return Err(Failure::invalid("A reference is plain words, to another paragraph."));
        }
        Some((_, label)) if !typed.starts_with(char::is_alphabetic) => {
            return Err(Failure::invalid(format!(
                "A reference to a caption shows “{label}” too, which “{typed}” lacks."
            ))
            .advise("Give the words with their label, or leave them typed."));
        }
        Some((field, _)) => {
            // A field that goes on in the next paragraph ends past the text.
            let end = field.range.end.min(target.text.len());
            (0..end, "", target.text[..end].replace(is_mark, ""))
        }
        None if is_number && typed.len() > number.len() && typed.ends_with(number) => {
            (all, r" \w", typed.to_owned())
        }
        None if is_number => (all, r" \n", number.to_owned()),
        None if target.heading.is_some() && !target.words().trim().is_empty() => {
            (all, "", target.words())
        }
        None => {
            return Err(Failure::invalid(format!(
                "Paragraph {} is no heading or live caption, and the words are not its number.",
                to + 1
            ))
            .advise(
                "Make a typed caption live first. For a clause, give only its number as the words.",
            ));
        }
    };
    let own = target.inlays(InlayKind::Bookmark).map(|it| (&it.key, &it.range));
    let planned = additions
        .get(&to)
        .into_iter()
        .flatten()
        .filter(|it| it.kind == InlayKind::Bookmark)
        .map(|it| (&it.key, &it.range));
    let known = own
        .chain(planned)
        .find(|it| it.0.starts_with("_Ref") && *it.1 == covered)
        .map(|it| it.0.clone());
    let name = known.unwrap_or_else(|| {
        let planned = additions.values().flatten().map(|it| &it.key);
        let taken: HashSet<String> =
            document.bookmarks.iter().chain(planned).map(|it| it.to_lowercase()).collect();
        let mut names = (700_000_001_u32..).map(|it| format!("_Ref{it}"));
        let name = names.find(|it| !taken.contains(&it.to_lowercase())).unwrap_or_default();
        additions.entry(to).or_default().push(addition(
            InlayKind::Bookmark,
            name.clone(),
            covered,
            String::new(),
        ));
        name
    });
    additions.entry(from).or_default().push(addition(
        InlayKind::Field,
        format!(r"REF {name}{switch} \h"),
        words,
        result,
    ));
    Ok(())
}

/// Of the headings, or of the captions with a label.
pub fn contents(
    draft: &mut Draft,
    at: usize,
    title: Option<&str>,
    captions: Option<&str>,
) -> Result<()> {
    let document = draft.document;
    let (code, has_entries) = match captions.map(label).transpose()? {
        Some(name) => (
            format!(r#"TOC \h \z \c "{name}""#),
            document.body.iter().filter_map(counter).any(|it| it.1 == name),
        ),
        None => (
            r#"TOC \o "1-3" \h \z \u"#.to_owned(),
            document.body.iter().any(|it| it.heading.is_some()),
        ),
    };
    if !has_entries {
        return Err(Failure::invalid("There are no real headings or captions to list.")
            .advise("Make those first."));
    }
    let (mut composer, plain) = (Composer::new(document), Props::new());
    let title = title
        .map(|it| composer.text(it, &plain))
        .map(|it| composer.paragraph(&Pattern::styled("TOC Heading").look, &it));
    let field = composer.field(&code, "Update this field to list the contents.", &plain);
    let xml =
        title.unwrap_or_default() + &composer.paragraph(&Pattern::styled(NORMAL).look, &field);
    let mut fragment = composer.finish(&xml)?;
    fragment.has_contents = true;
    draft.lose(true, "the hidden bookmarks that Word gives the listed paragraphs would stay");
    draft.insert(Flow::Body, at, fragment)
}

#[test]
fn a_reference_never_adds_a_label_to_a_bare_number() {
    let caption =
        r#"<p><r><t>Figure </t></r><fldSimple instr="SEQ Figure"><r><t>2</t></r></fldSimple></p>"#;
    let document =
        super::parse::tests::document(&format!("<p><r><t>Figure 2</t></r></p>{caption}"));
    let works = |words| cross_reference(&document, 0, words, 1, &mut Additions::new()).is_ok();
    assert_eq!([works(0..8), works(7..8)], [true, false]);
}

#[test]
fn a_caption_can_be_referred_to_although_its_field_runs_on() {
    let document = super::parse::tests::document(
        r#"<p><r><t>Figure 2</t></r></p><p><r><t>Figure </t><fldChar fldCharType="begin"/>
           <instrText>SEQ Figure</instrText><fldChar fldCharType="separate"/><t>2</t></r></p>"#,
    );
    let mut additions = Additions::new();
    cross_reference(&document, 0, 0..8, 1, &mut additions).unwrap();
    assert_eq!(additions[&0][0].result, "Figure 2");
}
