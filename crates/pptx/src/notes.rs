//! Speaker notes, which no version of the API reaches.

use deskhand_ooxml::{Element, Xml};

use super::create::{page, placeholder};
use super::drawing_xml::fragment;
use super::slide::free_id_in;
use super::{DrawingXml, Frame, Part, SlideXml, Target};

fn is_body(shape: &Xml) -> bool {
    shape.attr_at("nvSpPr/nvPr/ph", "type") == Some("body")
}

fn new_body(id: u64) -> Xml {
    placeholder(id, "Notes", fragment("<p:ph type='body' idx='1'/>"))
}

fn new_slide_image() -> Xml {
    let mut shape = placeholder(2, "Slide Image", fragment("<p:ph type='sldImg' idx='2'/>"));
    shape.remove_children("txBody");
    shape
}

/// The shape of the notes page that holds the notes.
pub(crate) fn body(slide: &SlideXml) -> Option<&Xml> {
    slide.part.owned_of_kind("notesSlide")?.xml.subtree().find(|shape| is_body(shape))
}

/// Like [`body`], but a missing notes page or body is added.
pub(crate) fn ensure_body(slide: &mut SlideXml) -> Option<&mut Xml> {
    if slide.part.owned_of_kind("notesSlide").is_none() {
        let xml = page("p:notes", vec![new_slide_image()]);
        let mut notes =
            Part::new("ppt/notesSlides/notesSlide.xml", "presentationml.notesSlide", xml);
        notes.add_link("notesMaster", Target::NotesMaster);
        notes.add_link("slide", Target::ParentSlide);
        slide.part.add_link("notesSlide", Target::Owned(notes));
    }
    let tree = slide.part.owned_of_kind_mut("notesSlide")?.xml.at_mut("cSld/spTree")?;
    if !tree.subtree().any(is_body) {
        tree.push_before_extensions(new_body(free_id_in(tree)));
    }
    tree.find_mut(&is_body)
}

/// A notes master, for a deck that has had no notes yet.
pub(crate) fn new_master(theme: Part) -> Part {
    let mut image = new_slide_image();
    Frame::new(54.0, 90.0, 432.0, 243.0).write(&mut image);
    let mut body = new_body(3);
    Frame::new(54.0, 346.5, 432.0, 283.5).write(&mut body);
    let color_map = fragment(
        "<p:clrMap bg1='lt1' tx1='dk1' bg2='lt2' tx2='dk2' accent1='accent1' accent2='accent2' \
         accent3='accent3' accent4='accent4' accent5='accent5' accent6='accent6' hlink='hlink' \
         folHlink='folHlink'/>",
    );
    let style =
        fragment("<p:notesStyle><a:lvl1pPr><a:defRPr sz='1200'/></a:lvl1pPr></p:notesStyle>");
    let xml = page("p:notesMaster", vec![image, body]).with_child(color_map).with_child(style);
    let mut master =
        Part::new("ppt/notesMasters/notesMaster.xml", "presentationml.notesMaster", xml);
    master.add_link("theme", Target::Owned(theme));
    master
}
