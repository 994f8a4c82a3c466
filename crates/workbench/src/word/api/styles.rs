//! `Style` and `StyleCollection`, and the `style` and `styleBuiltIn` of text and of tables.

use super::{Handle, Word, finish, found, node, on_handle, on_node};
use crate::ooxml::Node;
use crate::protocol::{Error, Result, object, objects, value};
use crate::word::WordDocument;
use crate::word::formatting::properties::ensure;
use crate::word::formatting::styles::{is_custom, is_implied, kind, portable_name};
use crate::word::positions::range::Part;

/// The file's styles, and then the latent ones.
fn all(doc: &WordDocument) -> impl Iterator<Item = Node> {
    doc.roots
        .get("styles")
        .into_iter()
        .chain([&doc.styles.latent])
        .flat_map(|root| doc.xml().children_named(*root, "w:style"))
}

fn style_of(doc: &WordDocument, handle: &Handle) -> Result<Option<Node>> {
    match handle {
        Handle::Range(_) => doc.style_of_span(handle.span(doc, Part::Whole)?),
        _ => Ok(doc.styles.of(doc.xml(), handle.node(doc)?)),
    }
}

fn apply(doc: &mut WordDocument, handle: &Handle, style: Node) -> Result<()> {
    let Some(table) = handle.element(doc, "w:tbl") else {
        return doc.apply_style(handle.span(doc, Part::Whole)?, style);
    };
    if kind(doc.xml(), style) != "table" {
        return Err(Error::invalid_argument("A table needs a table style."));
    }
    doc.check_unlocked(doc.check(table)?)?;
    let properties = ensure(&mut doc.package.xml, table, "w:tblPr");
    doc.refer_to_style(
        properties,
        "w:tblStyle",
        Some(style).filter(|style| !is_implied(doc.xml(), *style)),
    )
}

/// The name of the style that a property such as `w:next` names.
fn named_by(doc: &WordDocument, style: Node, name: &str) -> Option<String> {
    Some(doc.styles.shown_name(
        doc.xml(),
        doc.styles.with_id(doc.xml().attribute_at(style, &[name], "w:val")?)?,
    ))
}

pub fn define(api: &mut Word) {
    // What is given where there is no style, or more than one.
    for (class, name, portable) in [
        ("Paragraph", "Normal", "Normal"),
        ("Range", "", "Other"),
        ("Table", "Table Normal", "Other"),
    ] {
        on_handle(api, class)
            .get("style", move |doc, handle| {
                value(style_of(doc, handle)?.map_or_else(
                    || doc.styles.localised(name),
                    |style| doc.styles.shown_name(doc.xml(), style),
                ))
            })
            .get("styleBuiltIn", move |doc, handle| {
                value(
                    style_of(doc, handle)?
                        .map_or(portable, |style| portable_name(doc.xml(), style)),
                )
            })
            .set("style", |doc, handle, args| {
                finish(apply(doc, handle, doc.style_shown_as(&args.get::<String>(0)?)?))
            })
            .set("styleBuiltIn", |doc, handle, args| {
                finish(apply(doc, handle, doc.portable_style(&args.get::<String>(0)?)?))
            });
    }
    api.class::<()>("Document")
        .call("getStyles", |_, _, _| object(()))
        .write("addStyle", |doc, _, args| {
            node(doc.add_style(&args.get::<String>(0)?, &args.get::<String>(1)?)?)
        });
    api.class::<()>("StyleCollection")
        .items(|doc, _| objects(all(doc).map(Handle::Node)))
        .call("getCount", |doc, _, _| value(all(doc).count()));
    for name in ["getByName", "getByNameOrNullObject"] {
        api.class::<()>("StyleCollection").call(name, move |doc, _, args| {
            found(name, doc.styles.shown_as(doc.xml(), &args.get::<String>(0)?).map(Handle::Node))
        });
    }
    on_node(api, "Style")
        .get("nameLocal", |doc, &style| value(doc.styles.shown_name(doc.xml(), style)))
        .get("builtIn", |doc, &style| value(!is_custom(doc.xml(), style)))
        .get("inUse", |doc, &style| value(doc.exists(style)))
        .get("type", |doc, &style| {
            value(match kind(doc.xml(), style) {
                "character" => "Character",
                "table" => "Table",
                "numbering" => "List",
                _ => "Paragraph",
            })
        })
        .get("baseStyle", |doc, &style| {
            value(
                doc.styles
                    .of(doc.xml(), style)
                    .map(|next| doc.styles.shown_name(doc.xml(), next))
                    .unwrap_or_default(),
            )
        })
        .get("nextParagraphStyle", |doc, &style| {
            value(
                named_by(doc, style, "w:next")
                    .unwrap_or_else(|| doc.styles.shown_name(doc.xml(), style)),
            )
        })
        .set("baseStyle", |doc, &style, args| {
            finish(doc.set_base_style(style, &args.get::<String>(0)?))
        })
        .set("nextParagraphStyle", |doc, &style, args| {
            let next = doc.style_shown_as(&args.get::<String>(0)?)?;
            if [style, next].iter().any(|style| kind(doc.xml(), *style) != "paragraph") {
                return Err(Error::invalid_argument("Only paragraph styles follow one another."));
            }
            finish(
                doc.use_style(style).and_then(|_| doc.refer_to_style(style, "w:next", Some(next))),
            )
        })
        .write("delete", |doc, &style, _| finish(doc.delete_style(style)));
}
