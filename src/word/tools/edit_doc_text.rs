use deskhand_core::agent::approval::Risk;
use deskhand_core::changes::Plan;
use deskhand_core::text::replace::{Replaced, Replacement, Replacer, Texts};
use deskhand_core::text::{Case, Rewrite, count, find_all, list, markers};
use deskhand_core::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::office::word::Paragraph;
use crate::tools::{About, Tool};
use crate::word::address::Directory;
use crate::word::document::{Document, Live};
use crate::word::edit::{Site, TextEdit};
use crate::word::paragraph::Format;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    edits: Vec<Requested>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Requested {
    /// Text within one paragraph, exactly as it stands, without markers. Empty only to fill an empty paragraph.
    old_text: String,
    /// Plain text without a paragraph break; ⟦br⟧ breaks the line. Empty deletes.
    new_text: String,
    /// Looks only in this paragraph.
    #[schemars(range(min = 1))]
    paragraph: Option<usize>,
    /// Looks from `paragraph` up to this one.
    #[schemars(range(min = 1))]
    through: Option<usize>,
    /// Changes every match, inside longer words too. Otherwise old_text must match exactly once.
    all: Option<bool>,
}

pub fn tool() -> Tool {
    let about = About {
        name: "edit_doc_text",
        title: "Edit text",
        description: "Replaces words in the body, table cells included. Only the words that differ are touched, so \
                      formatting, links, footnotes and comments stay. All edits are matched against the text as it is \
                      now, and are applied together or not at all. It cannot add or remove paragraphs or change formatting.",
        needs: Paragraph::NEEDS_SEARCH,
    };
    Tool::writes(about, Risk::Medium, async |Arguments { edits }, _| plan(&Live::read().await?.document, &edits))
}

impl Texts for Document {
    fn text(&self, index: usize) -> &str {
        &self.body[index].text
    }

    fn name(&self, index: usize) -> String {
        format!("paragraph {}", index + 1)
    }
}

fn plan(document: &Document, requested: &[Requested]) -> Result<Plan<TextEdit>> {
    let everywhere: Vec<usize> = (0..document.body.len()).collect();
    let mut replacer = Replacer::new(document, requested.len())?;
    Failure::of_batch(requested.iter().map(|edit| add(&mut replacer, document, edit, &everywhere)))?;
    replacer.changed().try_for_each(|index| document.editable(index).map(drop))?;
    let replaced = replacer.finish(|index| document.body[index].runs())?;

    let directory = Directory::new(document.body.iter().map(|paragraph| paragraph.text.as_str()));
    let edit = |Replaced { index, rewrite, .. }: &Replaced| TextEdit {
        address: directory.address(*index, rewrite),
        rewrite: rewrite.clone(),
        line: None,
    };
    let mut plan =
        Plan::new(format!("Edit {}", count(replaced.len(), "paragraph")), replaced.iter().map(edit).collect());
    plan.weigh(replaced.iter());
    weigh(document, &replaced, &mut plan)?;
    Ok(plan)
}

fn add(replacer: &mut Replacer<Document>, document: &Document, edit: &Requested, everywhere: &[usize]) -> Result<()> {
    if markers::strip(&edit.new_text).contains('\n') {
        return Err(Failure::invalid("new_text holds a paragraph break.")
            .advise("Make one edit for each paragraph. Paragraphs cannot be added or joined."));
    }
    let replacement = Replacement::new(&edit.old_text, &edit.new_text, edit.all == Some(true))?;
    let index = |number: Option<usize>| number.map(|number| document.index(number)).transpose();
    let (first, end) = (
        index(edit.paragraph)?.unwrap_or(0),
        index(edit.through.or(edit.paragraph))?.map_or(everywhere.len(), |last| last + 1),
    );
    let scope = everywhere.get(first..end).filter(|scope| !scope.is_empty());
    let scope = scope.ok_or_else(|| Failure::invalid("through is before paragraph."))?;
    replacer
        .add(&replacement, scope, "Quote more of the words around it, name its paragraph, or set all to true.")
        .map_err(|failure| {
            let has_it = |text: &str| !find_all(text, replacement.old(), Case::Sensitive).is_empty();
            let story =
                document.stories.iter().find(|story| story.paragraphs.iter().any(|paragraph| has_it(&paragraph.text)));
            let elsewhere = list(
                everywhere.iter().filter(|&&index| has_it(document.text(index))).map(|index| (index + 1).to_string()),
                10,
            );
            match story {
                _ if scope.iter().any(|&index| has_it(document.text(index))) => failure,
                _ if !elsewhere.is_empty() => failure.advise(format!("It stands in paragraph {elsewhere}.")),
                Some(story) => failure.advise(format!("It stands in {}, and only the body can be edited.", story.name)),
                None if replacement.old().contains('\n') => {
                    failure.advise("old_text cannot span paragraphs. Make one edit for each.")
                }
                None => failure,
            }
        })
}

/// Refuses what Word cannot reach, and names what the user should know before approving.
fn weigh(document: &Document, replaced: &[Replaced], plan: &mut Plan<TextEdit>) -> Result<()> {
    let mut touched: Vec<&Format> = Vec::new();
    for Replaced { index, rewrite, .. } in replaced {
        let paragraph = &document.body[*index];
        for splice in rewrite.writes() {
            let Site::Text(range, _) = Site::of(&splice, &paragraph.text) else { continue };
            if paragraph.formats_in(range.clone()).any(|format| format.is_hidden) {
                return Err(Failure::invalid(format!(
                    "The edit touches hidden text in paragraph {}, which Word's search may skip.",
                    index + 1
                )));
            }
            touched.extend(paragraph.formats_in(range));
        }
    }
    let is_unanchored = |rewrite: &Rewrite| {
        let text = rewrite.before();
        rewrite
            .writes()
            .iter()
            .any(|it| it.range.is_empty() && it.anchor(text).is_none() && ![0, text.len()].contains(&it.range.start))
    };
    if replaced.iter().any(|replaced| is_unanchored(&replaced.rewrite.inverse())) {
        plan.loses("words between two notes, fields or pictures would come back before the first");
    }
    if touched.iter().any(|format| format.inserted_by.is_some()) {
        plan.loses("words of a tracked insertion would come back without their author");
    }
    if touched.iter().any(|format| format.is_computed) {
        plan.proposal
            .warnings
            .push("This changes the result of a field. Word overwrites that when it updates the field.".to_owned());
    }
    // Deleting one's own tracked insertion leaves no trace, and who the user is cannot be known.
    plan.proposal.is_tracked =
        document.is_tracking == Some(true) && touched.iter().all(|format| format.inserted_by.is_none());
    match document.is_tracking {
        Some(false) => {}
        Some(true) => plan.loses("Track Changes is on, so the words come back as a further tracked change"),
        None => plan.loses("if Track Changes is on, the words come back as a further tracked change"),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use deskhand_core::changes::UndoPromise;

    use super::*;
    use crate::word::parse::tests::document;

    const BODY: &str = r#"<p><r><t>Fees rose</t><footnoteReference id="9"/><t> in teh spring</t></r></p>
        <p><r><rPr><vanish/></rPr><t>secret</t></r><ins author="A"><r><t> added</t></r></ins></p>"#;

    fn planned(old: &str, new: &str, paragraph: Option<usize>) -> Result<Plan<TextEdit>> {
        let edit = Requested { old_text: old.into(), new_text: new.into(), paragraph, ..Requested::default() };
        plan(&Document { is_tracking: Some(false), ..document(BODY) }, &[edit])
    }

    #[test]
    fn only_the_differing_word_is_written() {
        let plan = planned("Fees rose⟦footnote 1⟧ in teh spring", "Fees rose in the spring", None).unwrap();
        let rewrite = &plan.edits[0].rewrite;
        let writes: Vec<_> =
            rewrite.writes().into_iter().map(|splice| (&rewrite.before()[splice.range], splice.text)).collect();
        assert_eq!((writes, plan.proposal.undo), (vec![("teh", "the".to_owned())], UndoPromise::Exact));
        assert!(planned("added", "put in", None).unwrap().proposal.undo.sentence().contains("without their author"));
    }

    #[test]
    fn all_matches_can_be_kept_to_a_span() {
        let edit = Requested {
            old_text: "a".into(),
            new_text: "b".into(),
            paragraph: Some(2),
            through: Some(3),
            all: Some(true),
        };
        let plan = plan(&document(&"<p><r><t>a</t></r></p>".repeat(4)), &[edit]).unwrap();
        assert_eq!(plan.edits.iter().map(|edit| edit.address.index).collect::<Vec<_>>(), [1, 2]);
    }

    #[test]
    fn what_cannot_be_done_is_refused_with_its_cause() {
        for (old, new, paragraph, cause) in [
            ("teh", "a\nb", None, "paragraph break"),
            ("teh", "the", Some(3), "they run from 1 to 2"),
            ("teh", "the", Some(0), "no paragraph 0"),
            ("teh", "the", Some(2), "It stands in paragraph 1."),
            ("Note", "x", None, "It stands in footnote 1"),
            ("spring\nsecret", "x", None, "cannot span paragraphs"),
            ("secret", "open", None, "hidden text in paragraph 2"),
        ] {
            let message = planned(old, new, paragraph).err().unwrap().for_model();
            assert!(message.contains(cause), "{message}");
        }
    }
}
