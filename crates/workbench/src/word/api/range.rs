//! `Range` and `RangeCollection`, and bookmarks.

use super::{Handle, Word, collection, finish, found, on_span, range};
use crate::protocol::{Args, Error, Result, done, value};
use crate::word::WordDocument;
use crate::word::positions::range::{Part, Span};

fn other(doc: &WordDocument, args: &Args) -> Result<Span> {
    args.object::<Handle>(0)?.ok_or_else(Error::not_found)?.span(doc, Part::Whole)
}

pub fn define(api: &mut Word) {
    collection(api, "RangeCollection");
    on_span(api, "Range")
        .get("text", |doc, &span| value(doc.text(span)?))
        .get("isEmpty", |_, span| value(span.is_empty()))
        .get("hyperlink", |doc, &span| value(doc.hyperlink(span)?))
        .set("hyperlink", |doc, &span, args| {
            finish(doc.set_hyperlink(span, &args.get::<String>(0)?))
        })
        .call("expandTo", |doc, &span, args| range(doc, doc.union(span, other(doc, args)?)?))
        .call("compareLocationWith", |doc, &span, args| {
            value(doc.relation(span, other(doc, args)?)?)
        })
        .call("getBookmarks", |doc, &span, args| {
            value(doc.bookmarks(span, args.json(0) == true, args.json(1) == true)?)
        })
        .write("insertBookmark", |doc, &span, args| {
            finish(doc.insert_bookmark(span, &args.get::<String>(0)?))
        });

    for name in ["getBookmarkRange", "getBookmarkRangeOrNullObject"] {
        api.class::<()>("Document").call(name, move |doc, _, args| {
            let span = doc
                .bookmark(&args.get::<String>(0)?)
                .map(|start| doc.bookmark_span(start))
                .transpose()?;
            found(name, span.map(|span| Handle::Range(doc.ranges.add(span))))
        });
    }
    api.class::<()>("Document").write("deleteBookmark", |doc, _, args| {
        if let Some(start) = doc.bookmark(&args.get::<String>(0)?) {
            doc.remove_bookmark(start);
        }
        done()
    });
}
