//! `Section`, `SectionCollection` and `PageSetup`.

use std::sync::Arc;

use super::{Handle, Listing, Word, collection, finish, node, on_handle, on_node};
use crate::protocol::{Reply, done, object, value};
use crate::word::formatting::properties::is_on;
use crate::word::structure::sections::LENGTHS;

/// Each `Word.SectionStart`, and the value of `w:type` for it.
const STARTS: [(&str, &str); 5] = [
    ("NewPage", "nextPage"),
    ("Continuous", "continuous"),
    ("NewColumn", "nextColumn"),
    ("EvenPage", "evenPage"),
    ("OddPage", "oddPage"),
];

pub fn define(api: &mut Word) {
    api.class::<()>("Document").get("sections", |_, _| {
        object(Listing(Arc::new(|doc| {
            Ok(doc.sections().into_iter().map(Handle::Section).collect())
        })))
    });
    collection(api, "SectionCollection");
    for name in ["body", "pageSetup"] {
        on_handle(api, "Section").get(name, |_, handle| object(handle.clone()));
    }
    for (name, kind) in [("getHeader", "header"), ("getFooter", "footer")] {
        on_node(api, "Section").call(name, move |doc, &section, args| {
            node(doc.margin_text(section, kind, &args.get::<String>(0)?)?)
        });
    }
    for (index, (name, ..)) in LENGTHS.into_iter().enumerate() {
        on_node(api, "PageSetup")
            .get(name, move |doc, &section| Ok(Reply::Value(doc.page_length(section, index))))
            .set(name, move |doc, &section, args| {
                finish(doc.set_page_length(section, index, args.get(0)?))
            });
    }
    on_node(api, "PageSetup")
        .get("orientation", |doc, &section| {
            value(if doc.is_landscape(section) { "Landscape" } else { "Portrait" })
        })
        .set("orientation", |doc, &section, args| {
            doc.set_landscape(section, args.json(0) == "Landscape");
            done()
        })
        .get("sectionStart", |doc, &section| {
            let stored = doc
                .section_setting(section, "w:type")
                .and_then(|setting| doc.xml().attribute(setting, "w:val"));
            let (name, _) =
                STARTS.iter().find(|(_, known)| Some(*known) == stored).unwrap_or(&STARTS[0]);
            value(name)
        })
        .set("sectionStart", |doc, &section, args| {
            let &(_, stored) =
                STARTS.iter().find(|(name, _)| args.json(0) == *name).unwrap_or(&STARTS[0]);
            let properties = doc.edit_section(section);
            doc.set_property(properties, "w:type", Some(&[("w:val", stored)]));
            done()
        })
        .get("differentFirstPageHeaderFooter", |doc, &section| {
            value(
                doc.section_setting(section, "w:titlePg")
                    .is_some_and(|setting| is_on(doc.xml(), setting)),
            )
        })
        .set("differentFirstPageHeaderFooter", |doc, &section, args| {
            let properties = doc.edit_section(section);
            doc.set_property(properties, "w:titlePg", (args.json(0) == true).then_some(&[]));
            done()
        })
        // This one holds for the whole document.
        .get("oddAndEvenPagesHeaderFooter", |doc, _| {
            value(
                doc.roots
                    .get("settings")
                    .and_then(|settings| doc.xml().child(*settings, "w:evenAndOddHeaders"))
                    .is_some_and(|setting| is_on(doc.xml(), setting)),
            )
        })
        .set("oddAndEvenPagesHeaderFooter", |doc, _, args| {
            let settings = doc.edit_part("settings")?;
            doc.set_property(
                settings,
                "w:evenAndOddHeaders",
                (args.json(0) == true).then_some(&[]),
            );
            done()
        });
}
