//! `TrackedChange` and `TrackedChangeCollection`.

use std::sync::Arc;

use super::{Handle, Listing, Word, collection, finish, on_handle};
use crate::profile::Profile;
use crate::protocol::{Error, Result, done, object, value};
use crate::word::WordDocument;
use crate::word::file::parts;
use crate::word::positions::range::Part;
use crate::word::positions::story::is_story;
use crate::word::reviewing::changes::{Change, kind};

fn change(doc: &WordDocument, handle: &Handle) -> Result<Change> {
    match handle {
        Handle::Change(change) if change.iter().any(|record| doc.exists(*record)) => {
            Ok(change.clone())
        }
        _ => Err(Error::not_found()),
    }
}

/// Every story, from the innermost text box outwards.
fn resolve_everywhere(doc: &mut WordDocument, accepts: bool) -> Result<()> {
    let roots = parts::with_text(&mut doc.package, &doc.part)?;
    let xml = doc.xml();
    let stories = Vec::from_iter(
        roots
            .into_iter()
            .flat_map(|root| xml.descendants(root))
            .filter(|node| is_story(xml, *node)),
    );
    for story in stories.into_iter().rev() {
        if let Ok(span) = doc.span_inside(story, Part::Whole) {
            doc.resolve(&doc.changes(span)?, accepts)?;
        }
    }
    Ok(())
}

pub fn define(api: &mut Word) {
    for class in ["Body", "Paragraph", "Range", "ContentControl"] {
        on_handle(api, class).call("getTrackedChanges", |_, handle, _| {
            let handle = handle.clone();
            object(Listing(Arc::new(move |doc| {
                Ok(doc
                    .tracked_changes(handle.span(doc, Part::Whole)?)?
                    .into_iter()
                    .map(Handle::Change)
                    .collect())
            })))
        });
    }
    for (one, all, everywhere, accepts) in [
        ("accept", "acceptAll", "acceptAllRevisions", true),
        ("reject", "rejectAll", "rejectAllRevisions", false),
    ] {
        api.handles("TrackedChange", change).write(one, move |doc, change, _| {
            finish(doc.resolve(std::slice::from_ref(change), accepts))
        });
        collection(api, "TrackedChangeCollection").write(all, move |doc, all, _| {
            let changes = (all.0)(doc)?
                .iter()
                .map(|records| change(doc, records))
                .collect::<Result<Vec<_>>>()?;
            finish(doc.resolve(&changes, accepts))
        });
        api.class::<()>("Document").write(everywhere, move |doc, _, _| {
            resolve_everywhere(doc, accepts).and_then(|()| done())
        });
    }
    api.handles("TrackedChange", change)
        .get("author", |doc, change| {
            value(doc.xml().attribute(change[0], "w:author").unwrap_or_default())
        })
        .get("date", |doc, change| value(doc.xml().attribute(change[0], "w:date")))
        .get("type", |doc, change| value(kind(doc.xml(), change[0])))
        .get("text", |doc, change| {
            // OfficeDev/office-js#5188
            let is_withheld =
                doc.profile == Profile::Mac && kind(doc.xml(), change[0]) == Some("Deleted");
            value(if is_withheld { String::new() } else { doc.text(doc.change_span(change)?)? })
        });
}
