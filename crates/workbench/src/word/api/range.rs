//! `Range` and `RangeCollection`.

use super::paragraph::Paragraphs;
use crate::protocol::{Api, Error, done, object, object_or_null, objects, value};
use crate::word::WordDocument;
use crate::word::range::Range;

pub fn define(api: &mut Api<WordDocument>) {
    api.class::<Vec<Range>>("RangeCollection")
        .items(|doc, ranges| objects(ranges.iter().map(|it| doc.ranges.add(it.span()))))
        .call("getFirst", |doc, ranges, _| object(doc.ranges.add(ranges.first().ok_or_else(Error::not_found)?.span())))
        .call("getFirstOrNullObject", |doc, ranges, _| {
            object_or_null(ranges.first().map(|it| doc.ranges.add(it.span())))
        });

    api.class::<Range>("Range")
        .get("text", |doc, range| value(doc.text(range.span())?))
        .get("isEmpty", |_, range| value(range.span().is_empty()))
        .get("paragraphs", |_, range| object(Paragraphs::Of(range.clone())))
        .get("hyperlink", |doc, range| value(doc.hyperlink(range.span())?))
        .set("hyperlink", |doc, range, args| {
            doc.set_hyperlink(range.span(), &args.get::<String>(0)?)?;
            done()
        })
        .call("getOoxml", |doc, range, _| value(doc.ooxml(range.span())?))
        .call("expandTo", |doc, range, args| {
            let other = args.object::<Range>(0)?.ok_or_else(Error::not_found)?;
            let union = doc.union(range.span(), other.span())?;
            object(doc.ranges.add(union))
        })
        .write("insertText", |doc, range, args| {
            let inserted = doc.insert_text(range, &args.get::<String>(0)?, args.get(1)?)?;
            object(doc.ranges.add(inserted))
        });
}
