//! Notes, captions, cross-references and tables of contents.

use std::collections::BTreeMap;
use std::ops::Range;

use deskhand_base::approval::Risk;
use deskhand_base::changes::{BeforeAfter, Plan};
use deskhand_base::text::{self, Rewrite, clip, count, flat, markers};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings::{self, Font};
use crate::edit::{Edit, Insertion, PropertyEdit, fields_hash};
use crate::model::{Document, InlineObject, ObjectKind, ParagraphFormatting, Property};
use crate::plan::compose::check_text;
use crate::plan::{
    Caption, Insertions, Planner, apply_style, plan_captions, plan_contents, plan_cross_reference,
};
use crate::read::LoadedDocument;
use crate::self_test::setups::{FORMAT, INSERT, READ, SEARCH, prose};

const MAX_ITEMS: usize = 500;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    action: Action,
    #[serde(default)]
    items: Vec<Item>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Item {
    paragraph: usize,
    /// In that paragraph.
    words: Option<String>,
    text: Option<String>,
    /// Of captions, such as Figure.
    label: Option<String>,
    /// A paragraph.
    target: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Footnote,
    Endnote,
    RemoveNote,
    Caption,
    CrossReference,
    Contents,
    UpdateFields,
}

const NAME: &str = "edit_doc_references";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Change references",
        description: "footnote, endnote: adds text after the words, or at the end. remove_note: \
                      words such as \"footnote 2\". caption: adds text for the paragraph's picture \
                      or table, or without text makes its typed \"Figure 3\" live. \
                      cross_reference: makes the words (\"Figure 3\", \"4.2\") a live reference to \
                      target, a live caption, heading or numbered item. contents: adds a table of \
                      contents after the paragraph; text is its title, and with label it lists \
                      those captions. update_fields: renumbers all.",
        needs: bindings::Range::NEEDS_INSERT_FOOTNOTE,
    };
    Tool::writes(about, Risk::Medium, word, async |word, arguments, context| {
        plan(&LoadedDocument::read_with_xml(&word).await?.for_call(&context).document, &arguments)
    })
}

fn plan(document: &Document, Arguments { action, items }: &Arguments) -> Result<Plan<Edit>> {
    let is_of_notes = matches!(action, Action::Footnote | Action::Endnote | Action::RemoveNote);
    if !is_of_notes && !document.supports.fields {
        let advice =
            "Tell the user to do this in Word for Windows or Mac. Do not type look-alikes.";
        return Err(Failure::invalid("Word on the web lets no add-in insert or update fields.")
            .advise(advice));
    }
    if *action != Action::UpdateFields && !(1..=MAX_ITEMS).contains(&items.len()) {
        return Err(Failure::invalid(format!("It needs 1 to {MAX_ITEMS} items.")));
    }
    items.iter().filter_map(|item| item.text.as_deref()).try_for_each(check_text)?;

    let mut planner = Planner::new(document);
    let mut insertions = Insertions::new();
    let mut typed_captions = Vec::new();
    let counted = |verb: &str, noun: &str| format!("{verb} {}", count(items.len(), noun));
    let label = match action {
        Action::Footnote | Action::Endnote => {
            let kind = if *action == Action::Footnote {
                ObjectKind::Footnote
            } else {
                ObjectKind::Endnote
            };
            Failure::of_batch(
                items.iter().map(|item| item.add_note(document, kind, &mut insertions)),
            )?;
            counted("Add", kind.noun())
        }
        Action::RemoveNote => {
            remove_notes(&mut planner, items)?;
            counted("Remove", "note")
        }
        Action::Caption => {
            let captions =
                items.iter().map(|item| item.caption(document)).collect::<Result<_>>()?;
            typed_captions = plan_captions(&mut planner, captions, &mut insertions)?;
            counted("Make", "caption")
        }
        Action::CrossReference => {
            Failure::of_batch(
                items.iter().map(|item| item.add_references(document, &mut insertions)),
            )?;
            counted("Make", "cross-reference")
        }
        Action::Contents => {
            for item in items {
                let index = document.insertion_index(Some(item.paragraph))?;
                plan_contents(&mut planner, index, item.text().as_deref(), item.label.as_deref())?;
            }
            "Insert a table of contents".to_owned()
        }
        Action::UpdateFields => {
            planner.plan.set_irreversible();
            planner.plan.warn(
                "Word recalculates captions, cross-references and tables of contents, over any \
                 edits to them.",
            );
            let hash = BeforeAfter::new(Some(fields_hash(document)), None);
            planner.change_properties(PropertyEdit::UpdateFields { hash }, "Fields".to_owned(), 0);
            "Update fields".to_owned()
        }
    };
    for (index, insertions) in insertions {
        let new_text = planner.insert_objects(index, insertions)?;
        if typed_captions.contains(&index) && document.body[index].style != "Caption" {
            style_as_caption(&mut planner, index, &new_text);
        }
    }
    planner.finish(&|_| label.clone())
}

/// A typed caption keeps its alignment, which is usually that of its picture.
fn style_as_caption(planner: &mut Planner, index: usize, new_text: &str) {
    let mut formatting = ParagraphFormatting::of(&planner.document.body[index]);
    let alignment = formatting.direct.remove(Property::Alignment);
    apply_style(&mut formatting, "Caption");
    if let Some(alignment) = alignment {
        formatting.direct.set(alignment);
    }
    let rewrite = Rewrite::between(&formatting.text, new_text);
    planner.format_paragraph(index, formatting.rewritten(&rewrite));
}

fn remove_notes(planner: &mut Planner, items: &[Item]) -> Result<()> {
    let document = planner.document;
    let mut by_paragraph: BTreeMap<usize, Vec<&InlineObject>> = BTreeMap::new();
    for Item { paragraph, words, .. } in items {
        let index = document.index(*paragraph)?;
        let name = words.as_deref().unwrap_or_default().trim_matches(['⟦', '⟧']);
        document.require_unmoved_part(name)?;
        let note =
            document.body[index].notes().find(|note| note.note_name().eq_ignore_ascii_case(name));
        let missing = || Failure::invalid(format!("Paragraph {paragraph} has no note “{name}”."));
        by_paragraph.entry(index).or_default().push(note.ok_or_else(missing)?);
    }
    for (index, named) in by_paragraph {
        let in_order: Vec<_> =
            document.body[index].notes().filter(|note| named.contains(note)).collect();
        planner.remove_notes(index, &in_order)?;
    }
    Ok(())
}

impl Item {
    /// Its text on one line, unless that is empty.
    fn text(&self) -> Option<String> {
        let text = flat::of_typed(self.text.as_ref()?).replace('\n', " ").trim().to_owned();
        if text.is_empty() { None } else { Some(text) }
    }

    fn caption(&self, document: &Document) -> Result<Caption<'_>> {
        let index = document.index(self.paragraph)?;
        Ok(Caption { index, label: self.label.as_deref(), text: self.text() })
    }

    fn add_note(
        &self,
        document: &Document,
        kind: ObjectKind,
        insertions: &mut Insertions,
    ) -> Result<()> {
        let text = self.text().ok_or_else(|| Failure::invalid("A note needs a text."))?;
        let index = document.index(self.paragraph)?;
        let [words] = &self.find_words(document, index)?[..] else {
            return Err(Failure::invalid("The words occur more than once. Quote more of them."));
        };
        insertions.entry(index).or_default().push(Insertion::new(kind, text, words.clone()));
        Ok(())
    }

    fn add_references(&self, document: &Document, insertions: &mut Insertions) -> Result<()> {
        let (Some(target), Some(_)) = (self.target, &self.words) else {
            return Err(Failure::invalid("A cross-reference needs words and a target."));
        };
        let index = document.index(self.paragraph)?;
        let matches = self.find_words(document, index)?;
        let target = document.index(target)?;
        for words in matches {
            plan_cross_reference(document, index, words, target, insertions)?;
        }
        Ok(())
    }

    /// The matches of its words in the paragraph with this index, or else all of the text.
    fn find_words(&self, document: &Document, index: usize) -> Result<Vec<Range<usize>>> {
        let paragraph = document.editable(index)?;
        let Some(words) = self.words.as_deref().map(markers::strip) else {
            let all = 0..paragraph.text.len();
            return Ok(vec![all]);
        };
        let mut matches = paragraph.find_all(&words, text::Case::Sensitive);
        matches.retain(|range| !is_part_of_number(&paragraph.text, range, &words));
        if self.target.is_some() {
            matches.retain(|range| {
                !paragraph.attributes_in(range.clone()).any(|words| words.is_field_result)
            });
        }
        if matches.is_empty() {
            let words = clip(&words, 60);
            return Err(Failure::invalid(format!(
                "Paragraph {} has no plain words “{words}”.",
                index + 1
            )));
        }
        Ok(matches)
    }
}

/// Whether a match of `words` is only part of a longer number, as "4.2" is of "14.2", "4.21" and
/// "4.2.1".
fn is_part_of_number(text: &str, range: &Range<usize>, words: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    let before = &text[..range.start];
    let after = &text[range.end..];
    let follows_digit = before.strip_suffix('.').unwrap_or(before).ends_with(is_digit);
    let precedes_digit = after.strip_prefix('.').unwrap_or(after).starts_with(is_digit);
    (words.starts_with(is_digit) && follows_digit) || (words.ends_with(is_digit) && precedes_digit)
}

pub fn cases(word: &Word) -> Vec<Case> {
    const FOOTNOTE: &str =
        r#"{"action":"footnote","items":[{"paragraph":1,"words":"rose","text":"Net"}]}"#;
    const TYPED: &str =
        r#"{"markdown":"Figure 1: Sales\n\nSee Figure 1 here.","after_paragraph":1}"#;
    const CAPTION: &str = r#"{"action":"caption","items":[{"paragraph":2}]}"#;
    const REFER: &str =
        r#"{"action":"cross_reference","items":[{"paragraph":3,"words":"Figure 1","target":2}]}"#;
    const CONTENTS: &str = r#"{"action":"contents","items":[{"paragraph":0}]}"#;
    let in_prose = |name, arguments| Case::new(name, NAME, arguments).after(word, prose);
    // Word on the web has the methods for fields, and refuses them. It lacks the desktop set.
    let with_fields = |name, arguments| in_prose(name, arguments).needs(Font::NEEDS_HIDDEN);
    vec![
        in_prose("Add a footnote", FOOTNOTE).shows(READ, "{}", &["Sales rose⟦footnote 1⟧ in"]),
        with_fields("Number a caption", CAPTION).given(INSERT, TYPED).shows(
            READ,
            "{}",
            &["⟦Caption⟧Figure ⟦field SEQ Figure", "⟧1⟦/field⟧: Sales"],
        ),
        with_fields("Refer to a caption", REFER).given(INSERT, TYPED).given(NAME, CAPTION).shows(
            SEARCH,
            r#"{"query":"_Ref7"}"#,
            &["a field's code"],
        ),
        with_fields("Insert a table of contents", CONTENTS)
            .given(FORMAT, r#"{"edits":[{"paragraphs":"1","style":"Heading 1"}]}"#)
            .shows(SEARCH, r#"{"query":"Sales"}"#, &["2 matches"]),
    ]
}
