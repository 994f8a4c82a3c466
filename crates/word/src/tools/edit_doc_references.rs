use std::collections::BTreeMap;
use std::ops::Range;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{self, clip, count, find_all, markers};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings;
use crate::bindings::Font;
use crate::compose::check_text;
use crate::document::Document;
use crate::draft::Draft;
use crate::edit::{Edit, Key};
use crate::formatting::restyle;
use crate::live::Live;
use crate::look::Look;
use crate::paragraph::{Inlay, InlayKind};
use crate::references::{self, Additions, Caption, addition};
use crate::self_test::setups::{FORMAT, INSERT, READ, SEARCH, prose};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};

const MOST_ITEMS: usize = 500;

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
        description: "footnote, endnote: adds text after the words, or at the end. remove_note: words such as \
                      \"footnote 2\". caption: adds text for the paragraph's picture or table, or without text makes its \
                      typed \"Figure 3\" live. cross_reference: makes the words (\"Figure 3\", \"4.2\") a live \
                      reference to target, a live caption, heading or numbered item. contents: adds a table of contents after the \
                      paragraph; text is its title, and with label it lists those captions. update_fields: renumbers all.",
        needs: bindings::Range::NEEDS_INSERT_FOOTNOTE,
    };
    Tool::writes(about, Risk::Medium, word, async |word, arguments, _| {
        plan(&Live::read_whole(&word).await?.document, &arguments)
    })
}

fn plan(document: &Document, Arguments { action, items }: &Arguments) -> Result<Plan<Edit>> {
    let (mut draft, mut additions, mut typed) =
        (Draft::new(document), Additions::new(), Vec::new());
    if !document.can.fields
        && !matches!(action, Action::Footnote | Action::Endnote | Action::RemoveNote)
    {
        return Err(Failure::invalid("Word on the web lets no add-in insert or update fields.")
            .advise(
                "Tell the user to do this in Word for Windows or Mac. Do not type look-alikes.",
            ));
    } else if *action != Action::UpdateFields && !(1..=MOST_ITEMS).contains(&items.len()) {
        return Err(Failure::invalid(format!("It needs 1 to {MOST_ITEMS} items.")));
    }
    items.iter().filter_map(|it| it.text.as_deref()).try_for_each(check_text)?;
    let counted = |verb: &str, noun: &str| format!("{verb} {}", count(items.len(), noun));
    let label = match action {
        Action::Footnote | Action::Endnote => {
            let kind =
                if *action == Action::Footnote { InlayKind::Footnote } else { InlayKind::Endnote };
            Failure::of_batch(items.iter().map(|item| {
                let text = item.text().ok_or_else(|| Failure::invalid("A note needs a text."))?;
                let (index, mut places) = item.places(document)?;
                let words = places.pop().filter(|_| places.is_empty());
                let words = words.ok_or_else(|| {
                    Failure::invalid("The words occur more than once. Quote more of them.")
                })?;
                additions.entry(index).or_default().push(addition(
                    kind,
                    text,
                    words,
                    String::new(),
                ));
                Ok(())
            }))?;
            counted("Add", kind.noun())
        }
        Action::RemoveNote => {
            remove_notes(&mut draft, items)?;
            counted("Remove", "note")
        }
        Action::Caption => {
            let caption = |it| {
                Ok(Caption {
                    text: Item::text(it),
                    index: document.index(it.paragraph)?,
                    label: it.label.as_deref(),
                })
            };
            typed = references::captions(
                &mut draft,
                items.iter().map(caption).collect::<Result<_>>()?,
                &mut additions,
            )?;
            counted("Make", "caption")
        }
        Action::CrossReference => {
            Failure::of_batch(items.iter().map(|item| {
                let target = item.target.filter(|_| item.words.is_some());
                let target = target.ok_or_else(|| {
                    Failure::invalid("A cross-reference needs words and a target.")
                })?;
                let ((index, places), target) = (item.places(document)?, document.index(target)?);
                places.into_iter().try_for_each(|it| {
                    references::cross_reference(document, index, it, target, &mut additions)
                })
            }))?;
            counted("Make", "cross-reference")
        }
        Action::Contents => {
            for item in items {
                references::contents(
                    &mut draft,
                    document.gap(Some(item.paragraph))?,
                    item.text().as_deref(),
                    item.label.as_deref(),
                )?;
            }
            "Insert a table of contents".to_owned()
        }
        Action::UpdateFields => {
            draft.is_final = true;
            draft.warn(
                true,
                "Word recalculates captions, cross-references and tables of contents, over any edits to them.",
            );
            draft.swap(Key::Fields, "Fields".to_owned(), 0, |it| it.clear());
            "Update fields".to_owned()
        }
    };
    for (index, additions) in additions {
        let text = draft.inlay(index, additions)?;
        if typed.contains(&index) && document.body[index].style != "Caption" {
            let mut look = Look::of(&document.body[index]);
            let alignment = look.own.remove_entry("alignment");
            restyle(&mut look, "Caption");
            look.own.extend(alignment);
            draft.dress(
                index,
                look.rewritten(&deskhand_base::text::Rewrite::between(&look.text, &text)),
            );
        }
    }
    draft.finish(|_| label)
}

fn remove_notes(draft: &mut Draft, items: &[Item]) -> Result<()> {
    let (document, mut all) = (draft.document, BTreeMap::<usize, BTreeMap<usize, &Inlay>>::new());
    for Item { paragraph, words, .. } in items {
        let (index, name) = (
            document.index(*paragraph)?,
            words.as_deref().unwrap_or_default().trim_matches(['⟦', '⟧']),
        );
        let mut notes = [InlayKind::Footnote, InlayKind::Endnote]
            .into_iter()
            .flat_map(|it| document.body[index].inlays(it));
        let note =
            notes.find(|it| format!("{} {}", it.kind.noun(), it.key).eq_ignore_ascii_case(name));
        let note = note.ok_or_else(|| {
            Failure::invalid(format!("Paragraph {paragraph} has no note “{name}”."))
        })?;
        all.entry(index).or_default().insert(note.range.start, note);
    }
    all.into_iter().try_for_each(|(index, notes)| {
        draft.remove_notes(index, &Vec::from_iter(notes.into_values()))
    })
}

impl Item {
    fn text(&self) -> Option<String> {
        Some(markers::strip(self.text.as_ref()?).replace('\n', " ").trim().to_owned())
            .filter(|it| !it.is_empty())
    }

    /// Its paragraph's index, and its words or else all of the text.
    fn places(&self, document: &Document) -> Result<(usize, Vec<Range<usize>>)> {
        let index = document.index(self.paragraph)?;
        let text = &document.editable(index)?.text;
        let Some(words) = self.words.as_deref().map(markers::strip) else {
            return Ok((index, Vec::from_iter(Some(0..text.len()))));
        };
        let mut found = find_all(text, &words, text::Case::Sensitive);
        // "4.2" is not in "14.2", "4.21" or "4.2.1".
        let is_digit = |c: char| c.is_ascii_digit();
        let goes_on = |rest: &str| {
            words.ends_with(is_digit)
                && rest.strip_prefix('.').unwrap_or(rest).starts_with(is_digit)
        };
        let began = |rest: &str| {
            words.starts_with(is_digit)
                && rest.strip_suffix('.').unwrap_or(rest).ends_with(is_digit)
        };
        found.retain(|it| !began(&text[..it.start]) && !goes_on(&text[it.end..]));
        found.retain(|it| {
            self.target.is_none()
                || !document.body[index].formats_in(it.clone()).any(|it| it.is_computed)
        });
        let missing = || {
            Failure::invalid(format!(
                "Paragraph {} has no plain words “{}”.",
                index + 1,
                clip(&words, 60)
            ))
        };
        if found.is_empty() { Err(missing()) } else { Ok((index, found)) }
    }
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
