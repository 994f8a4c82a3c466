//! PowerPoint's reader of XML, for `tests/fuzz`.

use std::rc::Rc;

use super::file::{Canvas, Layout, LayoutKey, Master, Part, Xml};
use super::{preview, telling, verify};

/// The root holds a slide, its layout, its master and its theme.
pub fn slide(xml: &str) {
    let Ok(root) = Xml::parse(xml) else { return };
    assert!(
        Xml::parse(&root.document()).is_ok_and(|again| again.all().count() == root.all().count())
    );
    let part = |name| root.at(name).cloned().unwrap_or_default();
    let (text_defaults, table_styles) = (part("defaultTextStyle"), part("tblStyleLst"));
    let master = Master {
        xml: part("sldMaster"),
        theme: part("theme"),
        size: (960.0, 540.0),
        text_defaults,
        table_styles,
    };
    let key = LayoutKey { number: String::new(), name: String::new(), master: String::new() };
    let layout = Rc::new(Layout {
        key,
        path: String::new(),
        xml: part("sldLayout"),
        master: Rc::new(master),
    });
    let canvas = Canvas { part: Part::new("slide.xml", "", part("sld")), layout };
    canvas.items().iter().for_each(|item| drop(telling::lines(&canvas, item, true, 100)));
    _ = (verify::flaws(&canvas), preview::sketch(&canvas, None));
}
