//! `Field` and `FieldCollection`.

use super::{Handle, Listing, Word, collection, finish, node, on_handle, range};
use crate::protocol::value;
use crate::word::WordDocument;
use crate::word::positions::range::Span;
use crate::word::references::fields::field_type;

pub fn define(api: &mut Word) {
    for class in ["Body", "Paragraph", "Range"] {
        on_handle(api, class)
            .get("fields", |_, handle| Listing::within(handle, WordDocument::fields));
    }
    on_handle(api, "Range").write("insertField", |doc, handle, args| {
        let (target, location) = handle.target(doc, args.get(0)?)?;
        let kind = args.json(1).as_str().unwrap_or("Empty");
        let text = args.json(2).as_str().unwrap_or_default();
        node(doc.insert_field(&target, location, kind, text, args.json(3) != true)?)
    });
    collection(api, "FieldCollection").call("getByTypes", |_, all, args| {
        let types: Vec<String> = args.get(0)?;
        all.narrowed(move |doc, start| {
            doc.field(start)
                .is_ok_and(|field| types.iter().any(|wanted| wanted == field_type(&field.code)))
        })
    });
    api.handles("Field", |doc, handle: &Handle| doc.field(handle.node(doc)?))
        .get("code", |doc, field| value(doc.field_code(field)?))
        .set("code", |doc, field, args| finish(doc.set_field_code(field, &args.get::<String>(0)?)))
        .get("type", |_, field| value(field_type(&field.code)))
        .get("locked", |doc, field| value(doc.xml().flag(field.start, "w:fldLock") == Some(true)))
        .get("result", |doc, field| {
            range(doc, field.result.unwrap_or(Span::caret(field.whole.end)))
        })
        .write("updateResult", |doc, field, _| finish(doc.update_field(field)))
        .write("delete", |doc, field, _| finish(doc.delete_field(field)));
}
