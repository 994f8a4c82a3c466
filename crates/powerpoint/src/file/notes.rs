//! Speaker notes, which no version of the API reaches.

use super::fresh::{page, placeholder};
use super::{Canvas, Frame, Part, Target, Xml};

const IMAGE: &str = r#"<p:ph type="sldImg" idx="2"/>"#;
const BODY: &str = r#"<p:ph type="body" idx="1"/>"#;

fn is_body(shape: &Xml) -> bool {
    shape.attr_at("nvSpPr/nvPr/ph", "type") == Some("body")
}

pub fn holder(canvas: &Canvas) -> Option<&Xml> {
    canvas.part.own("notesSlide")?.xml.all().find(|it| is_body(it))
}

fn image() -> Xml {
    let mut shape = placeholder(2, "Slide Image", Xml::of(IMAGE));
    shape.children.retain(|it| !it.is("txBody"));
    shape
}

pub(super) fn holder_mut(canvas: &mut Canvas) -> Option<&mut Xml> {
    if canvas.part.own("notesSlide").is_none() {
        let mut part = Part::new(
            "ppt/notesSlides/notesSlide.xml",
            "presentationml.notesSlide",
            page("p:notes", vec![image()]),
        );
        part.link("notesMaster", Target::NotesMaster);
        part.link("slide", Target::Owner);
        canvas.part.link("notesSlide", Target::Own(part));
    }
    let tree = canvas.part.own_mut("notesSlide")?.xml.at_mut("cSld/spTree")?;
    if !tree.all().any(is_body) {
        let id = tree.all().filter_map(|it| it.at("cNvPr")?.number("id")).fold(1.0, f64::max);
        let id = (id + 1.0) as u64;
        let at = tree.children.iter().position(|it| it.is("extLst")).unwrap_or(tree.children.len());
        tree.children.insert(at, placeholder(id, "Notes", Xml::of(BODY)));
    }
    tree.find_mut(&is_body)
}

/// For a deck that has had no notes yet.
pub(super) fn master(theme: Part) -> Part {
    let (mut image, mut body) = (image(), placeholder(3, "Notes", Xml::of(BODY)));
    Frame::new(54.0, 90.0, 432.0, 243.0).write(&mut image);
    Frame::new(54.0, 346.5, 432.0, 283.5).write(&mut body);
    let same =
        ["accent1", "accent2", "accent3", "accent4", "accent5", "accent6", "hlink", "folHlink"];
    let map = same
        .iter()
        .fold(Xml::of(r#"<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2"/>"#), |map, name| {
            map.with(name, name)
        });
    let style =
        Xml::of(r#"<p:notesStyle><a:lvl1pPr><a:defRPr sz="1200"/></a:lvl1pPr></p:notesStyle>"#);
    let xml = page("p:notesMaster", vec![image, body]).holding(map).holding(style);
    let mut part = Part::new("ppt/notesMasters/notesMaster.xml", "presentationml.notesMaster", xml);
    part.link("theme", Target::Own(theme));
    part
}
