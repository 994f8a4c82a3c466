use std::borrow::Cow;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::replace::{Replacement, Replacer, Texts};
use deskhand_base::text::{self, clip, count, find_all, list, markers};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings::Paragraph;
use crate::document::Document;
use crate::draft::{Draft, Passages};
use crate::edit::Edit;
use crate::emphasis;
use crate::live::Live;
use crate::self_test::setups::{FIX, MARKUP, READ, formatted, prose, table, tracked};
use crate::traces::out_of_reach;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};

/// So many edits of every match have the rest of the document searched for what they leave.
const MOST_TRACED: usize = 20;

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
        description: "Replaces words in the body, cells, notes, headers and footers. Only the words that differ are \
                      touched, so formatting, links, notes and comments stay. All edits are matched against the text \
                      as it is now, and applied together or not at all. It cannot add or remove paragraphs.",
        needs: Paragraph::NEEDS_SEARCH,
    };
    Tool::writes(about, Risk::Medium, word, async |word, Arguments { edits }, _| {
        plan(&Live::read(&word).await?.document, &edits)
    })
}

fn plan(document: &Document, requested: &[Requested]) -> Result<Plan<Edit>> {
    let (passages, mut draft, mut marked) =
        (Passages::new(document), Draft::new(document), Vec::new());
    let everywhere: Vec<usize> = (0..passages.0.len()).collect();
    let mut replacer = Replacer::new(&passages, requested.len())?;
    Failure::of_batch(requested.iter().map(|edit| {
        if markers::strip(&edit.new_text).contains('\n') {
            return Err(Failure::invalid("new_text holds a paragraph break.").advise(
                "Make one edit for each paragraph, and add new ones with insert_doc_content.",
            ));
        }
        let replacement = Replacement::new(&edit.old_text, &edit.new_text, edit.all == Some(true))?;
        let scope = edit.scope(document, &passages, &everywhere)?;
        let narrow =
            "Quote more of the words around it, name its paragraph or part, or set all to true.";
        let mut add = |scope: &[usize]| replacer.add(&replacement, scope, narrow);
        // One match in the body is the one that is meant, whatever the other parts have.
        let body = &everywhere[..document.body.len()];
        let is_in_body = scope.len() > body.len()
            && edit.part.is_none()
            && edit.all != Some(true)
            && add(body).is_ok();
        if !is_in_body {
            add(&scope).map_err(|failure| {
                explain(failure, document, &passages, &scope, replacement.old())
            })?;
        }
        if emphasis::is_marked(&edit.new_text) {
            marked.push((
                if is_in_body { body.into() } else { scope },
                replacement,
                &edit.new_text,
            ));
        }
        Ok(())
    }))?;
    replacer
        .changed()
        .filter(|&it| it < document.body.len())
        .try_for_each(|it| document.editable(it).map(drop))?;
    for replaced in replacer.finish(|index| passages.0[index].paragraph.runs())? {
        let here = marked.iter().filter(|it| it.0.binary_search(&replaced.index).is_ok());
        let texts = Vec::from_iter(
            here.map(|(_, replacement, new_text)| (replacement.old(), new_text.as_str())),
        );
        draft.replace(&passages, replaced, &texts)?;
    }
    let is_global =
        |it: &&Requested| it.all == Some(true) && it.paragraph.is_none() && it.part.is_none();
    for old in
        requested.iter().filter(is_global).take(MOST_TRACED).map(|it| markers::strip(&it.old_text))
    {
        let left = out_of_reach(document, &old, true);
        draft.note(!left.is_empty(), &format!("“{}” remains in {left}.", clip(&old, 40)));
    }
    draft.finish(|edits| format!("Edit {}", count(edits, "paragraph")))
}

impl Requested {
    fn scope<'a>(
        &self,
        document: &Document,
        passages: &Passages,
        everywhere: &'a [usize],
    ) -> Result<Cow<'a, [usize]>> {
        let part = self.part.as_ref().map(|it| it.trim().to_lowercase());
        let is_numbered = self.paragraph.or(self.through).is_some();
        match part.as_deref() {
            None if !is_numbered => Ok(everywhere.into()),
            None | Some("body" | "") => {
                let index =
                    |number: Option<usize>| number.map(|number| document.index(number)).transpose();
                let first = index(self.paragraph)?.unwrap_or(0);
                let end = index(self.through.or(self.paragraph))?
                    .map_or(document.body.len(), |last| last + 1);
                let scope = everywhere.get(first..end).filter(|scope| !scope.is_empty());
                scope.map(Cow::from).ok_or_else(|| Failure::invalid("through is before paragraph."))
            }
            Some(_) if is_numbered => {
                Err(Failure::invalid("Only the body's paragraphs have numbers."))
            }
            Some(part) => {
                let is_it = |story: &str| {
                    story == part || story.split(' ').next() == part.strip_suffix('s')
                };
                let scope = Vec::from_iter(
                    everywhere.iter().copied().filter(|&it| is_it(passages.0[it].story)),
                );
                let names = || {
                    list(
                        passages
                            .0
                            .chunk_by(|a, b| a.story == b.story)
                            .skip(1)
                            .map(|it| it[0].story),
                        20,
                    )
                };
                let missing =
                    || Failure::invalid(format!("There is no part “{part}” that can be edited."));
                if scope.is_empty() {
                    Err(missing().advise(format!("The parts: body, {}", names())))
                } else {
                    Ok(scope.into())
                }
            }
        }
    }
}

/// Says where the text is, if it is not where it was looked for.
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
        list((0..passages.0.len()).filter(has_it).map(|index| passages.name(index)), 10);
    match out_of_reach(document, old, true) {
        _ if !elsewhere.is_empty() => failure.advise(format!("It stands in {elsewhere}.")),
        places if !places.is_empty() => {
            failure.advise(format!("It stands in {places}, which this tool cannot edit."))
        }
        _ if old.contains('\n') => {
            failure.advise("old_text cannot span paragraphs. Make one edit for each.")
        }
        _ => failure,
    }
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
    use crate::edit::{Act, Words};
    use crate::parse::tests::document;

    const BODY: &str = r#"<p><r><t>Fees rose</t><footnoteReference id="9"/><t> in teh spring</t></r></p>
        <p><r><rPr><vanish/></rPr><t>secret</t></r><ins author="A"><r><t> added</t></r></ins></p>"#;

    fn planned(old: &str, new: &str, paragraph: Option<usize>) -> Result<Plan<Edit>> {
        let edit = Requested {
            old_text: old.into(),
            new_text: new.into(),
            paragraph,
            ..Requested::default()
        };
        plan(&Document { is_tracking: Some(false), ..document(BODY) }, &[edit])
    }

    #[test]
    fn only_the_differing_word_is_written() {
        let plan = planned("Fees rose⟦footnote 1⟧ in teh spring", "Fees rose in the spring", None)
            .unwrap();
        let Act::Words(Words { rewrite, .. }) = &plan.edits[0].act else { panic!() };
        let writes: Vec<_> = rewrite
            .writes()
            .into_iter()
            .map(|splice| (&rewrite.before()[splice.range], splice.text))
            .collect();
        assert_eq!(
            (writes, plan.proposal.undo),
            (vec![("teh", "the".to_owned())], UndoPromise::Exact)
        );
    }

    #[test]
    fn words_of_a_tracked_insertion_are_kept_for_undo() {
        let plan = planned("added", "put in", None).unwrap();
        let Act::Words(Words { originals, .. }) = &plan.edits[0].act else { panic!() };
        assert!(
            originals[0]
                .xml
                .open()
                .unwrap()
                .contains(r#"<ins author="A"><r><w:t xml:space="preserve">added<"#)
        );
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
        assert_eq!(
            plan.edits.iter().map(|edit| edit.address.unwrap().index).collect::<Vec<_>>(),
            [1, 2]
        );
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
