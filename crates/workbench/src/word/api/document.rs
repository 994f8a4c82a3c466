//! `Document` and `Body`.

use super::paragraph::Paragraphs;
use crate::protocol::{Api, done, object, value};
use crate::word::WordDocument;

/// The main body. Those of headers, notes and cells are not modelled.
struct Body;

pub fn define(api: &mut Api<WordDocument>) {
    api.class::<()>("Document")
        .get("body", |_, _| object(Body))
        .get("changeTrackingMode", |doc, _| value(doc.revisions.mode))
        .set("changeTrackingMode", |doc, _, args| {
            doc.set_tracking(args.get(0)?)?;
            done()
        })
        .call("getSelection", |doc, _, _| object(doc.ranges.add(doc.selection.span())));

    api.class::<Body>("Body")
        .get("paragraphs", |_, _| object(Paragraphs::OfBody))
        .call("getOoxml", |doc, _, _| value(doc.body_ooxml()?))
        .call("getRange", |doc, _, args| {
            let span = doc.body_span(args.get::<Option<_>>(0)?.unwrap_or_default())?;
            object(doc.ranges.add(span))
        });
}
