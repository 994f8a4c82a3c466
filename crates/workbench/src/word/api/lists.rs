//! `List`, `ListCollection`, and `ListItem`, whose element is its paragraph.

use std::collections::HashSet;

use serde_json::Value;

use super::{Handle, Listing, Word, collection, finish, found, node, on_handle, on_node};
use crate::ooxml::Node;
use crate::profile::Profile;
use crate::protocol::{Error, Result, done, value};
use crate::word::WordDocument;
use crate::word::formatting::lists::LEVELS;
use crate::word::positions::range::Span;

fn lists(doc: &WordDocument, span: Span) -> Result<Vec<Node>> {
    let mut seen = HashSet::new();
    Ok(doc
        .paragraphs_of(span)?
        .into_iter()
        .filter_map(|paragraph| Some(doc.list_item(paragraph)?.0))
        .filter(|list| seen.insert(*list))
        .collect())
}

pub fn define(api: &mut Word) {
    for name in ["list", "listOrNullObject", "listItem", "listItemOrNullObject"] {
        on_node(api, "Paragraph").get(name, move |doc, &paragraph| {
            found(
                name,
                doc.list_item(paragraph).map(|(list, _)| {
                    Handle::Node(if name.contains("Item") { paragraph } else { list })
                }),
            )
        });
    }
    on_node(api, "Paragraph")
        .get("isListItem", |doc, &paragraph| value(doc.list_item(paragraph).is_some()))
        .write("startNewList", |doc, &paragraph, _| node(doc.join_list(paragraph, None, 0)?))
        .write("attachToList", |doc, &paragraph, args| {
            let list = doc
                .with_id("num", &args.get::<u64>(0)?.to_string())
                .ok_or_else(Error::not_found)?;
            node(doc.join_list(paragraph, Some(list), args.get(1)?)?)
        })
        .write("detachFromList", |doc, &paragraph, _| {
            doc.check_unlocked(paragraph)?;
            if doc.list_item(paragraph).is_some() {
                doc.set_numbering(paragraph, None);
            }
            done()
        });
    on_node(api, "ListItem")
        .get("level", |doc, &paragraph| {
            value(doc.list_item(paragraph).ok_or_else(Error::not_found)?.1)
        })
        .set("level", |doc, &paragraph, args| finish(doc.set_item_level(paragraph, args.get(0)?)))
        .get("listString", |doc, &paragraph| value(doc.label(paragraph)?.text))
        .get("siblingIndex", |doc, &paragraph| value(doc.label(paragraph)?.siblings));

    for class in ["Body", "Range"] {
        on_handle(api, class).get("lists", |_, handle| Listing::within(handle, lists));
    }
    for name in ["getById", "getByIdOrNullObject"] {
        collection(api, "ListCollection").call(name, move |doc, all, args| {
            // OfficeDev/office-js#6525
            if doc.profile == Profile::Web {
                return Err(Error::general("The list could not be found by its id."));
            }
            found(
                name,
                all.nodes(doc)?
                    .into_iter()
                    .find(|list| args.json(0) == doc.list_id(*list))
                    .map(Handle::Node),
            )
        });
    }
    on_node(api, "List")
        .get("id", |doc, &list| value(doc.list_id(list)))
        .get("levelTypes", |doc, &list| {
            value(Vec::from_iter((0..LEVELS).map(|level| doc.level_type(list, level))))
        })
        .write("setLevelBullet", |doc, &list, args| {
            finish(doc.set_bullet(
                list,
                args.get(0)?,
                &args.get::<String>(1)?,
                args.get(2)?,
                args.json(3).as_str(),
            ))
        })
        .write("setLevelNumbering", |doc, &list, args| {
            let pattern = args.get::<Option<Vec<Value>>>(2)?.unwrap_or_default();
            finish(doc.set_level_numbering(list, args.get(0)?, &args.get::<String>(1)?, &pattern))
        })
        .write("setLevelStartingNumber", |doc, &list, args| {
            finish(doc.set_level_start(list, args.get(0)?, args.get(1)?))
        })
        .write("setLevelIndents", |doc, &list, args| {
            finish(doc.set_level_indents(list, args.get(0)?, args.get(1)?, args.get(2)?))
        });
}
