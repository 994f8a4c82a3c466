//! Replacing words within paragraphs.

use std::borrow::Cow;
use std::ops::Range;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::emphasis::MarkedReplacement;
use deskhand_base::text::replace::{Replacement, Replacer, Texts};
use deskhand_base::text::{self, clip, count, find_all, list, markers};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::describe::uneditable_matches;
use crate::edit::Edit;
use crate::model::{Document, StoryId};
use crate::plan::{Passage, Passages, Planner};
use crate::read::LoadedDocument;
use crate::self_test::setups::{FIX, MARKUP, READ, formatted, prose, table, tracked};
use crate::{Word, bindings};

/// For so many edits of every match, the places that they cannot reach are searched too.
const MAX_CHECKED_FOR_LEFTOVERS: usize = 20;
const HOW_TO_NARROW: &str =
    "Quote more of the words around it, name its paragraph or part, or set all to true.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    edits: Vec<Requested>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Requested {
    /// Within one paragraph, exactly as it stands. Empty only to fill an empty paragraph.
    old_text: String,
    /// Plain text; ⟦br⟧ breaks the line. Empty deletes.
    new_text: String,
    /// Looks only in this paragraph.
    paragraph: Option<usize>,
    /// Looks from `paragraph` up to this one.
    through: Option<usize>,
    /// Looks only in: body, footnotes, endnotes, headers, footers, or one such as "footnote 3".
    part: Option<String>,
    /// Changes every match, inside longer words too. Otherwise old_text must match exactly once.
    all: Option<bool>,
}

const NAME: &str = "edit_doc_text";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Edit text",
        description: "Replaces words in the body, cells, notes, headers and footers. Only the \
                      words that differ are touched, so formatting, links, notes and comments \
                      stay. All edits are matched against the text as it is now, and applied \
                      together or not at all. It cannot add or remove paragraphs.",
        needs: bindings::Paragraph::NEEDS_SEARCH,
    };
    Tool::writes(about, Risk::Medium, word, async |word, Arguments { edits }, context| {
        plan(&LoadedDocument::read(&word).await?.for_call(&context).document, &edits)
    })
}

/// An edit whose new text has markers.
struct MarkedEdit<'a> {
    /// The indexes of the passages that it was looked for in, in order.
    scope: Cow<'a, [usize]>,
    replacement: Replacement,
    new_text: &'a str,
}

fn plan(document: &Document, edits: &[Requested]) -> Result<Plan<Edit>> {
    let passages = Passages::new(document);
    let everywhere: Vec<usize> = (0..passages.all.len()).collect();
    let body = &everywhere[..document.body.len()];
    let mut replacer = Replacer::new(&passages, edits.len())?;
    let mut marked = Vec::new();
    Failure::of_batch(edits.iter().map(|edit| {
        let replacement = edit.replacement()?;
        let mut scope = edit.scope(document, &passages, &everywhere)?;
        // One match in the body is the one that is meant, whatever the other parts have.
        let prefers_body = scope.len() > body.len() && edit.part.is_none() && !edit.is_for_all();
        if prefers_body && replacer.add(&replacement, body, HOW_TO_NARROW).is_ok() {
            scope = body.into();
        } else if let Err(failure) = replacer.add(&replacement, &scope, HOW_TO_NARROW) {
            return Err(explain(failure, document, &passages, &scope, replacement.old()));
        }
        if edit.new_text.contains('⟦') {
            marked.push(MarkedEdit { scope, replacement, new_text: &edit.new_text });
        }
        Ok(())
    }))?;
    for index in replacer.changed().filter(|&index| index < body.len()) {
        document.editable(index)?;
    }

    let mut planner = Planner::new(document);
    for replaced in replacer.finish(|index| passages.all[index].paragraph.runs())? {
        let here = marked.iter().filter(|edit| edit.scope.binary_search(&replaced.index).is_ok());
        let here =
            here.map(|edit| MarkedReplacement { old: edit.replacement.old(), new: edit.new_text });
        let here: Vec<_> = here.collect();
        planner.replace(&passages, replaced, &here)?;
    }
    note_leftovers(&mut planner, edits);
    planner.finish(&|edits| format!("Edit {}", count(edits, "paragraph")))
}

/// Says where a text that was to be replaced everywhere remains.
fn note_leftovers(planner: &mut Planner, edits: &[Requested]) {
    let is_global =
        |edit: &&Requested| edit.is_for_all() && edit.paragraph.is_none() && edit.part.is_none();
    for edit in edits.iter().filter(is_global).take(MAX_CHECKED_FOR_LEFTOVERS) {
        let old = markers::strip(&edit.old_text);
        let places = uneditable_matches(planner.document, &old);
        if !places.is_empty() {
            planner.note(format!("“{}” remains in {places}.", clip(&old, 40)));
        }
    }
}

impl Requested {
    fn is_for_all(&self) -> bool {
        self.all == Some(true)
    }

    fn replacement(&self) -> Result<Replacement> {
        if markers::strip(&self.new_text).contains('\n') {
            let advice =
                "Make one edit for each paragraph, and add new ones with insert_doc_content.";
            return Err(Failure::invalid("new_text holds a paragraph break.").advise(advice));
        }
        Replacement::new(&self.old_text, &self.new_text, self.is_for_all())
    }

    /// The indexes of the passages to look in. `everywhere` has those of all, so that a span of
    /// them need not be copied.
    fn scope<'a>(
        &self,
        document: &Document,
        passages: &Passages,
        everywhere: &'a [usize],
    ) -> Result<Cow<'a, [usize]>> {
        let part = self.part.as_ref().map(|part| part.trim().to_lowercase());
        let is_numbered = self.paragraph.is_some() || self.through.is_some();
        match part.as_deref() {
            None if !is_numbered => Ok(everywhere.into()),
            None | Some("body" | "") => Ok(everywhere[self.body_range(document)?].into()),
            Some(_) if is_numbered => {
                Err(Failure::invalid("Only the body's paragraphs have numbers."))
            }
            Some(part) => {
                document.require_unmoved_part(part)?;
                Ok(passages_of_part(passages, part)?.into())
            }
        }
    }

    fn body_range(&self, document: &Document) -> Result<Range<usize>> {
        let start = match self.paragraph {
            Some(first) => document.index(first)?,
            None => 0,
        };
        let end = match self.through.or(self.paragraph) {
            Some(last) => document.index(last)? + 1,
            None => document.body.len(),
        };
        if end <= start {
            return Err(Failure::invalid("through is before paragraph."));
        }
        Ok(start..end)
    }
}

/// `part` is the name of one text part, such as "footnote 3", or of a kind, such as "footnotes".
fn passages_of_part(passages: &Passages, part: &str) -> Result<Vec<usize>> {
    let is_in_part = |&index: &usize| {
        let Passage { id, part_name, .. } = passages.all[index];
        let is_of_kind = part.strip_suffix('s') == Some(id.story.part_noun());
        id.story != StoryId::Body && (part_name == part || is_of_kind)
    };
    let indexes: Vec<usize> = (0..passages.all.len()).filter(is_in_part).collect();
    if indexes.is_empty() {
        let mut names: Vec<&str> = passages.all.iter().map(|passage| passage.part_name).collect();
        names.dedup();
        let names = list(names.iter().filter(|name| !name.is_empty()), 20);
        return Err(Failure::invalid(format!("There is no part “{part}” that can be edited."))
            .advise(format!("The parts: body, {names}")));
    }
    Ok(indexes)
}

/// Adds where the text is, if it is not where it was looked for.
fn explain(
    failure: Failure,
    document: &Document,
    passages: &Passages,
    scope: &[usize],
    old: &str,
) -> Failure {
    let has_it =
        |&index: &usize| !find_all(passages.text(index), old, text::Case::Sensitive).is_empty();
    if old.is_empty() || scope.iter().any(has_it) {
        return failure;
    }
    let elsewhere =
        list((0..passages.all.len()).filter(has_it).map(|index| passages.name(index)), 10);
    if !elsewhere.is_empty() {
        return failure.advise(format!("It stands in {elsewhere}."));
    }
    let uneditable = uneditable_matches(document, old);
    if !uneditable.is_empty() {
        return failure.advise(format!("It stands in {uneditable}, which this tool cannot edit."));
    }
    if old.contains('\n') {
        return failure.advise("old_text cannot span paragraphs. Make one edit for each.");
    }
    failure
}

pub fn cases(word: &Word) -> Vec<Case> {
    const FILL: &str = r#"{"edits":[{"old_text":"","new_text":"Café <&> 😀","paragraph":1}]}"#;
    const EVERY: &str = r#"{"edits":[{"old_text":"rose","new_text":"fell","all":true}]}"#;
    const UNCLEAR: &str = r#"{"edits":[{"old_text":"rose","new_text":"fell"}]}"#;
    const ACROSS: &str = r#"{"edits":[{"old_text":"rose in teh","new_text":"fell in the"}]}"#;
    const PLOT: &str = r#"{"edits":[{"old_text":"","new_text":"Plot “x^2” here","paragraph":1}]}"#;
    const CARET: &str = r#"{"edits":[{"old_text":"“x^2”","new_text":"it"}]}"#;
    const BREAK: &str = r#"{"edits":[{"old_text":"Rents rose","new_text":"Rents⟦br⟧rose"}]}"#;
    let in_prose = |name, arguments| Case::new(name, NAME, arguments).after(word, prose);
    vec![
        Case::new("Fill an empty paragraph", NAME, FILL).shows(READ, "{}", &["[1] Café <&> 😀"]),
        in_prose("Replace a word", FIX).shows(READ, "{}", &["Sales rose in the spring."]),
        in_prose("Replace every match", EVERY).shows(
            READ,
            "{}",
            &["Sales fell in", "Rents fell too"],
        ),
        in_prose("Refuse an unclear match", UNCLEAR).refused("occurs 2 times").shows(
            READ,
            "{}",
            &["Sales rose in", "Rents rose too"],
        ),
        Case::new("Keep bold and a link", NAME, ACROSS).after(word, formatted).shows(
            READ,
            "{}",
            &["Sales ⟦b⟧fell⟦/b⟧ in the ⟦link https://example.com/⟧spring⟦/link⟧."],
        ),
        Case::new("Replace a caret and curly quotes", NAME, CARET).given(NAME, PLOT).shows(
            READ,
            "{}",
            &["Plot it here"],
        ),
        in_prose("Add a line break", BREAK).shows(READ, "{}", &["[2] Rents⟦br⟧rose too."]),
        Case::new("Edit a table cell", NAME, FIX).after(word, table).shows(
            READ,
            "{}",
            &["row 1 cell 2⟧the cell"],
        ),
        tracked(word, Case::new("Edit with Track Changes on", NAME, FIX)).shows(
            READ,
            MARKUP,
            &["teh⟦/deleted⟧", "the⟦/inserted⟧ spring."],
        ),
    ]
}

#[cfg(test)]
mod tests {
    use deskhand_base::changes::UndoPromise;

    use super::*;
    use crate::edit::{EditKind, TextEdit};
    use crate::model::samples::document;

    const BODY: &str = r#"
        <p><r><t>Fees rose</t><footnoteReference id="9"/><t> in teh spring</t></r></p>
        <p><r><rPr><vanish/></rPr><t>secret</t></r>
        <ins author="A"><r><t> added</t></r></ins></p>"#;

    fn planned(old: &str, new: &str, paragraph: Option<usize>) -> Result<Plan<Edit>> {
        let edit = Requested {
            old_text: old.into(),
            new_text: new.into(),
            paragraph,
            ..Requested::default()
        };
        let mut document = document(BODY);
        document.is_tracking = Some(false);
        plan(&document, &[edit])
    }

    #[test]
    fn only_the_differing_word_is_written() {
        let old = "Fees rose⟦footnote 1⟧ in teh spring";
        let plan = planned(old, "Fees rose in the spring", None).unwrap();
        let EditKind::Text(TextEdit { rewrite, .. }) = &plan.set.edits[0].kind else { panic!() };
        let writes = rewrite.writes().into_iter();
        let writes: Vec<_> =
            writes.map(|splice| (&rewrite.before()[splice.range], splice.text)).collect();
        assert_eq!(writes, [("teh", "the".to_owned())]);
        assert_eq!(plan.proposal.undo, UndoPromise::Exact);
    }

    #[test]
    fn words_of_a_tracked_insertion_are_kept_for_undo() {
        let plan = planned("added", "put in", None).unwrap();
        let EditKind::Text(TextEdit { originals, .. }) = &plan.set.edits[0].kind else { panic!() };
        let xml = originals[0].xml.open().unwrap();
        assert!(xml.contains(r#"<ins author="A"><r><w:t xml:space="preserve">added<"#));
        assert_eq!(plan.proposal.undo, UndoPromise::Exact);
    }

    #[test]
    fn all_matches_can_be_kept_to_a_span() {
        let edit = Requested {
            old_text: "a".into(),
            new_text: "b".into(),
            paragraph: Some(2),
            through: Some(3),
            all: Some(true),
            part: None,
        };
        let plan = plan(&document(&"<p><r><t>a</t></r></p>".repeat(4)), &[edit]).unwrap();
        assert_eq!(plan.set.edits.iter().map(|edit| edit.range.start).collect::<Vec<_>>(), [1, 2]);
    }

    #[test]
    fn what_cannot_be_done_is_refused_with_its_cause() {
        for (old, new, paragraph, cause) in [
            ("teh", "a\nb", None, "paragraph break"),
            ("teh", "the", Some(3), "they run from 1 to 2"),
            ("teh", "the", Some(0), "no paragraph 0"),
            ("teh", "the", Some(2), "It stands in paragraph 1."),
            ("Note", "x", None, "It stands in “footnote 1”"),
            ("spring\nsecret", "x", None, "cannot span paragraphs"),
            ("secret", "open", None, "hidden text in paragraph 2"),
        ] {
            let message = planned(old, new, paragraph).err().unwrap().for_model();
            assert!(message.contains(cause), "{message}");
        }
    }
}
