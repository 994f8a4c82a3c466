//! `Font`, and the format of a `Paragraph` or a `ParagraphFormat`. Each has the handle of what it
//! belongs to.

use super::{Handle, Word, finish, on_handle, on_node};
use crate::protocol::{Reply, Result, done, object};
use crate::word::WordDocument;
use crate::word::formatting::font::{NAMES, Owner};
use crate::word::formatting::paragraph_format;
use crate::word::positions::range::Part;

fn owners(doc: &mut WordDocument, handle: &Handle, will_change: bool) -> Result<Vec<Owner>> {
    if handle.element(doc, "w:style").is_some() {
        let style = handle.node(doc)?;
        if will_change {
            doc.use_style(style)?;
        }
        return Ok(vec![Owner { paragraph: style, node: style }]);
    }
    let span = handle.span(doc, Part::Whole)?;
    if will_change { doc.edit_owners(span) } else { doc.owners(span) }
}

pub fn define(api: &mut Word) {
    for class in ["Body", "Paragraph", "Range", "ContentControl", "Table", "TableRow", "Style"] {
        on_handle(api, class).get("font", |_, handle| object(handle.clone()));
    }
    for name in NAMES.split(' ') {
        on_handle(api, "Font")
            .get(name, move |doc, handle| {
                owners(doc, handle, false).map(|owners| Reply::Value(doc.font_of(&owners, name)))
            })
            .set(name, move |doc, handle, args| {
                finish(
                    owners(doc, handle, true)
                        .and_then(|owners| doc.set_font(&owners, name, args.json(0))),
                )
            });
    }
    on_handle(api, "Font").write("reset", |doc, handle, _| {
        let owners = owners(doc, handle, true)?;
        doc.reset_font(&owners);
        done()
    });

    on_handle(api, "Style").get("paragraphFormat", |_, handle| object(handle.clone()));
    let shared = paragraph_format::NAMES
        .split(' ')
        .flat_map(|name| [("Paragraph", name), ("ParagraphFormat", name)]);
    for (class, name) in
        shared.chain(paragraph_format::SWITCHES.split(' ').map(|name| ("ParagraphFormat", name)))
    {
        on_node(api, class)
            .get(name, move |doc, &owner| Ok(Reply::Value(doc.paragraph_format(owner, name))))
            .set(name, move |doc, &owner, args| {
                if class != "Paragraph" {
                    doc.use_style(owner)?;
                }
                finish(doc.set_paragraph_format(owner, name, args.json(0)))
            });
    }
}
