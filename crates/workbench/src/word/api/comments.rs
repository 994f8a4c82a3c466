//! `Comment`, `CommentReply` and their collections.

use super::{Listing, Word, collection, finish, node, on_handle, on_node, on_span, range};
use crate::protocol::{done, value};
use crate::word::WordDocument;

pub fn define(api: &mut Word) {
    for class in ["Body", "Paragraph", "Range", "ContentControl"] {
        on_handle(api, class)
            .call("getComments", |_, handle, _| Listing::within(handle, WordDocument::comments));
    }
    on_span(api, "Range").write("insertComment", |doc, &span, args| {
        node(doc.insert_comment(span, &args.get::<String>(0)?)?)
    });
    collection(api, "CommentCollection");
    collection(api, "CommentReplyCollection");
    for class in ["Comment", "CommentReply"] {
        on_node(api, class)
            // Nothing promises that this is the id in the XML, so it is not.
            .get("id", |doc, &comment| {
                value(
                    doc.xml()
                        .number::<u64>(comment, "w:id")
                        .map(|id| (id + 1_000_000_000).to_string()),
                )
            })
            .get("authorName", |doc, &comment| {
                value(doc.xml().attribute(comment, "w:author").unwrap_or_default())
            })
            .get("creationDate", |doc, &comment| value(doc.xml().attribute(comment, "w:date")))
            .get("content", |doc, &comment| value(doc.comment_text(comment)))
            .set("content", |doc, &comment, args| {
                finish(doc.set_comment_text(comment, &args.get::<String>(0)?))
            })
            .write("delete", |doc, &comment, _| {
                doc.delete_comment(comment);
                done()
            });
    }
    on_node(api, "Comment")
        .get("resolved", |doc, &comment| value(doc.is_resolved(comment)))
        .set("resolved", |doc, &comment, args| finish(doc.set_resolved(comment, args.get(0)?)))
        .get("replies", |_, &comment| Listing::of(move |doc| Ok(doc.replies(comment))))
        .call("getRange", |doc, &comment, _| range(doc, doc.comment_span(comment)?))
        .write("reply", |doc, &comment, args| node(doc.reply(comment, &args.get::<String>(0)?)?));
}
