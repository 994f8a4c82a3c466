//! PowerPoint's reader of XML, for `tests/fuzz`.

use std::rc::Rc;

use deskhand_ooxml::{Element, Xml};

use crate::describe::shapes::{self, Detail};
use crate::edit::preview;
use crate::model::pptx::{Layout, LayoutKey, Master, Part, Size, SlideXml, part_text};
use crate::verify;

/// The root holds a slide, its layout, its master and its theme.
pub fn slide(xml: &str) {
    let Ok(root) = Xml::parse(xml) else { return };
    let written = Xml::parse(&part_text(&root));
    assert!(written.is_ok_and(|written| written.subtree().count() == root.subtree().count()));

    let child = |name| root.child(name).cloned().unwrap_or_default();
    let master = Master {
        xml: child("sldMaster"),
        theme: child("theme"),
        slide_size: Size { width: 960.0, height: 540.0 },
        text_defaults: child("defaultTextStyle"),
        table_styles: child("tblStyleLst"),
        comment_authors: std::collections::HashMap::new(),
    };
    let layout = Layout {
        key: LayoutKey { id: String::new(), name: String::new(), master_name: String::new() },
        part_name: String::new(),
        xml: child("sldLayout"),
        master: Rc::new(master),
    };
    let slide =
        SlideXml { part: Part::new("slide.xml", "", child("sld")), layout: Rc::new(layout) };
    for shape in slide.shapes() {
        shapes::lines(&slide, &shape, Detail::Full, 100);
    }
    verify::problems(&slide);
    preview::diagram(&slide, None);
}
