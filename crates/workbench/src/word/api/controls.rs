//! `ContentControl`, its collection, and the objects of check boxes and lists, which share its
//! element.

use super::{Handle, Listing, Word, collection, finish, found, on_handle, on_node, on_span};
use crate::ooxml::Node;
use crate::protocol::{Reply, Result, done, object_or_null, value};
use crate::word::WordDocument;
use crate::word::editing::insert::Location;
use crate::word::positions::range::Part;
use crate::word::structure::controls::Locks;

/// The controls of these types in `handle`, or else in every story. Without types, those of any
/// that is supported.
fn listing(handle: Option<&Handle>, types: Option<Vec<String>>) -> Result<Reply> {
    let handle = handle.cloned();
    Listing::of(move |doc| {
        let (mut all, own) = match &handle {
            Some(handle) => {
                (doc.controls(handle.span(doc, Part::Whole)?)?, handle.element(doc, "w:sdt"))
            }
            None => (doc.all_controls()?, None),
        };
        all.retain(|&control| {
            has_type(doc, control, types.as_deref())
                && own.is_none_or(|own| !doc.is_within(own, control))
        });
        Ok(all)
    })
}

fn has_type(doc: &WordDocument, control: Node, types: Option<&[String]>) -> bool {
    doc.control_type(control)
        .is_some_and(|own| types.is_none_or(|types| types.iter().any(|wanted| wanted == own)))
}

fn rich_text() -> Option<Vec<String>> {
    Some(vec!["RichText".into()])
}

fn types(options: &serde_json::Value) -> Option<Vec<String>> {
    Some(
        options["types"]
            .as_array()?
            .iter()
            .filter_map(|kind| Some(kind.as_str()?.to_owned()))
            .collect(),
    )
}

fn id(doc: &WordDocument, control: Node) -> Option<i64> {
    doc.control_value(control, "id").parse().ok()
}

pub fn define(api: &mut Word) {
    api.class::<()>("Document")
        .get("contentControls", |_, _| listing(None, rich_text()))
        .call("getContentControls", |_, _, args| listing(None, types(args.json(0))));
    for class in ["Body", "Paragraph", "Range", "ContentControl"] {
        on_handle(api, class)
            .get("contentControls", |_, handle| listing(Some(handle), rich_text()))
            .call("getContentControls", |_, handle, args| {
                listing(Some(handle), types(args.json(0)))
            });
    }
    for name in ["parentContentControl", "parentContentControlOrNullObject"] {
        on_node(api, "Paragraph").get(name, move |doc, &paragraph| {
            found(name, doc.enclosing(paragraph, "w:sdt").map(Handle::Node))
        });
        on_span(api, "Range").get(name, move |doc, &span| {
            let [first, last] = [
                (span.start.paragraph, span.start.offset),
                (span.end.paragraph, span.end.offset.saturating_sub(1)),
            ]
            .map(|(paragraph, offset)| {
                doc.atoms(paragraph).get(offset).map_or(paragraph, |atom| atom.run)
            });
            found(
                name,
                doc.holders(first)
                    .find(|holder| doc.xml().is(*holder, "w:sdt") && doc.is_within(last, *holder))
                    .map(Handle::Node),
            )
        });
    }
    for (name, setting) in [("getByTag", "tag"), ("getByTitle", "alias")] {
        collection(api, "ContentControlCollection").call(name, move |_, all, args| {
            let wanted: String = args.get(0)?;
            all.narrowed(move |doc, control| doc.control_value(control, setting) == wanted)
        });
    }
    for name in ["getById", "getByIdOrNullObject"] {
        collection(api, "ContentControlCollection").call(name, move |doc, all, args| {
            found(
                name,
                all.nodes(doc)?
                    .into_iter()
                    .find(|control| id(doc, *control) == args.json(0).as_i64())
                    .map(Handle::Node),
            )
        });
    }
    on_node(api, "ContentControl")
        .get("id", |doc, &control| value(id(doc, control)))
        .get("tag", |doc, &control| value(doc.control_value(control, "tag")))
        .get("title", |doc, &control| value(doc.control_value(control, "alias")))
        .get("type", |doc, &control| value(doc.control_type(control).unwrap_or("Unknown")))
        .get("placeholderText", |doc, &control| value(doc.placeholder(control)?))
        .get("cannotDelete", |doc, &control| value(doc.locks(control).cannot_delete))
        .get("cannotEdit", |doc, &control| value(doc.locks(control).cannot_edit))
        .set("cannotEdit", |doc, &control, args| {
            doc.set_locks(control, Locks { cannot_edit: args.get(0)?, ..doc.locks(control) });
            done()
        })
        .write("clear", |doc, &control, _| {
            finish(doc.edit_control(control, Location::Replace, |doc, range, location| {
                doc.insert_text(range, "", location)
            }))
        });

    for (name, setting) in [
        ("checkboxContentControl", "checkbox"),
        ("dropDownListContentControl", "dropDownList"),
        ("comboBoxContentControl", "comboBox"),
    ] {
        on_node(api, "ContentControl").get(name, move |doc, &control| {
            object_or_null(doc.control_setting(control, setting).map(|_| Handle::Node(control)))
        });
    }
    on_node(api, "CheckboxContentControl")
        .get("isChecked", |doc, &control| {
            let checked = doc.xml().at(control, &["w:sdtPr", "w14:checkbox", "w14:checked"]);
            value(checked.and_then(|checked| doc.xml().flag(checked, "w14:val")) == Some(true))
        })
        .set("isChecked", |doc, &control, args| finish(doc.set_checked(control, args.get(0)?)));
    for (class, setting) in
        [("DropDownListContentControl", "dropDownList"), ("ComboBoxContentControl", "comboBox")]
    {
        on_node(api, class).get("listItems", move |_, &control| {
            Listing::of(move |doc| {
                Ok(doc
                    .control_setting(control, setting)
                    .into_iter()
                    .flat_map(|list| doc.xml().children(list))
                    .collect())
            })
        });
    }
    collection(api, "ContentControlListItemCollection");
    on_node(api, "ContentControlListItem")
        .get("displayText", |doc, &item| value(doc.choice_text(item)))
        .get("value", |doc, &item| value(doc.xml().attribute(item, "w:value").unwrap_or_default()))
        .write("select", |doc, &item, _| finish(doc.choose(item)));
}
