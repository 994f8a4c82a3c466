//! `Paragraph` and `ParagraphCollection`.

use super::{Handle, Word, found, on_handle, on_node};
use crate::ooxml::Node;
use crate::profile::Profile;
use crate::protocol::{Result, done, object, objects, value};
use crate::word::positions::range::Part;
use crate::word::{WordDocument, paragraphs_in};

/// The paragraphs of a list, or of what has text.
fn paragraphs(doc: &WordDocument, handle: &Handle) -> Result<Vec<Node>> {
    let Some(list) = handle.element(doc, "w:num") else {
        return doc.paragraphs_of(handle.span(doc, Part::Whole)?);
    };
    Ok(paragraphs_in(doc.xml(), doc.body)
        .into_iter()
        .filter(|paragraph| doc.list_item(*paragraph).is_some_and(|(own, _)| own == list))
        .collect())
}

/// The first and the last, without listing those between.
fn outer(doc: &WordDocument, handle: &Handle) -> Result<Option<(Node, Node)>> {
    match handle.element(doc, "w:num") {
        Some(_) => paragraphs(doc, handle).map(|all| all.first().copied().zip(all.last().copied())),
        None => doc.outer_paragraphs(handle.span(doc, Part::Whole)?).map(Some),
    }
}

pub fn define(api: &mut Word) {
    for class in ["Body", "Range", "ContentControl", "List"] {
        on_handle(api, class).get("paragraphs", |_, handle| object(handle.clone()));
    }
    on_handle(api, "ParagraphCollection")
        .items(|doc, handle| objects(paragraphs(doc, handle)?.into_iter().map(Handle::Node)));
    for name in ["getFirst", "getFirstOrNullObject", "getLast", "getLastOrNullObject"] {
        on_handle(api, "ParagraphCollection").call(name, move |doc, handle, _| {
            found(
                name,
                outer(doc, handle)?.map(|(first, last)| {
                    Handle::Node(if name.contains("First") { first } else { last })
                }),
            )
        });
    }
    for name in ["getNext", "getNextOrNullObject", "getPrevious", "getPreviousOrNullObject"] {
        on_node(api, "Paragraph").call(name, move |doc, &paragraph, _| {
            found(
                name,
                if name.contains("Next") {
                    doc.next_paragraph(paragraph)
                } else {
                    doc.previous_paragraph(paragraph)
                }
                .map(Handle::Node),
            )
        });
    }
    on_node(api, "Paragraph")
        .get("text", |doc, &paragraph| value(doc.paragraph_text(paragraph)))
        .call("getText", |doc, &paragraph, args| {
            let [hidden, deleted] = ["includeHiddenText", "includeTextMarkedAsDeleted"]
                .map(|option| args.json(0)[option] == true);
            value(doc.plain_text(paragraph, hidden, deleted))
        })
        .get("tableNestingLevel", |doc, &paragraph| {
            value(doc.holders(paragraph).filter(|holder| doc.xml().is(*holder, "w:tbl")).count())
        })
        .get("isLastParagraph", |doc, &paragraph| {
            let cell = doc.enclosing(paragraph, "w:tc");
            value(
                doc.next_paragraph(paragraph)
                    .is_none_or(|next| cell.is_some_and(|cell| !doc.is_within(next, cell))),
            )
        })
        // It needs a subscription, and is null without one (OfficeDev/office-js#4258).
        .get("uniqueLocalId", |doc, &paragraph| {
            let has_ids = doc.profile != Profile::Ltsc2024;
            value(if has_ids { Some(doc.local_ids.of(paragraph)) } else { None })
        })
        .write("reset", |doc, &paragraph, _| {
            doc.check_unlocked(paragraph)?;
            if let Some(properties) = doc.xml().child(paragraph, "w:pPr") {
                doc.reset(properties, &["pStyle", "cnfStyle"]);
            }
            done()
        });
}
