//! New slides and shapes. They name no font and no color of their own, so they follow the deck.

use std::rc::Rc;

use deskhand_ooxml::{Element, SCHEMAS, Xml, escape};

use super::drawing_xml::fragment;
use super::{DrawingXml, Frame, FrameSlot, Layout, Part, Preset, SlideXml, Target, shapes_of};

/// The name that PowerPoint gives a new shape: the text box with the id 4 is "TextBox 3".
pub(crate) fn default_name(kind: &str, id: u64) -> String {
    format!("{kind} {}", id.saturating_sub(1))
}

pub(crate) fn identity(id: u64, name: &str) -> String {
    format!(r#"<p:cNvPr id="{id}" name="{}"/>"#, escape(name))
}

pub(crate) fn with_frame(frame: Frame, shape: &str) -> Xml {
    let mut shape = fragment(shape);
    frame.write(&mut shape);
    shape
}

/// The root of a slide, a notes page or a notes master.
pub(crate) fn page(tag: &str, shapes: Vec<Xml>) -> Xml {
    let mut tree = group(1, "").renamed("p:spTree");
    tree.children.extend(shapes);
    Xml::new(tag).with_child(Xml::new("p:cSld").with_child(tree))
}

pub(crate) fn group(id: u64, name: &str) -> Xml {
    fragment(&format!(
        "<p:grpSp><p:nvGrpSpPr>{}<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/></p:grpSp>",
        identity(id, name)
    ))
}

/// An empty placeholder with this `ph` element.
pub(crate) fn placeholder(id: u64, name: &str, mut element: Xml) -> Xml {
    element.remove_attr("hasCustomPrompt");
    element.children.clear();
    let identity = identity(id, name);
    fragment(&format!(
        "<p:sp><p:nvSpPr>{identity}<p:cNvSpPr><a:spLocks noGrp='1'/></p:cNvSpPr>\
         <p:nvPr>{element}</p:nvPr></p:nvSpPr><p:spPr/>\
         <p:txBody><a:bodyPr/><a:lstStyle/><a:p/></p:txBody></p:sp>"
    ))
}

/// A slide with the layout's placeholders, empty and under the ids that they have there. It gets a
/// date, a footer or a slide number only if `neighbor` has one, and then with the same text.
pub fn slide(layout: &Rc<Layout>, neighbor: Option<&SlideXml>) -> SlideXml {
    let neighbor_shapes = neighbor.map(SlideXml::shapes).unwrap_or_default();
    let mut shapes = Vec::new();
    for place in shapes_of(&layout.xml, &[]) {
        let Some(element) = place.placeholder() else { continue };
        let mut shape = placeholder(place.id.parse().unwrap_or(0), place.name, element.clone());
        if place.is_header_footer() {
            let like = neighbor_shapes
                .iter()
                .find(|other| other.placeholder_type == place.placeholder_type);
            let Some(body) = like.and_then(|like| like.xml.child("txBody")) else { continue };
            let body = shape.put(body.clone());
            body.prune(&|element| element.attr("r:id").is_some() || element.is("extLst"));
        }
        shapes.push(shape);
    }
    let color_map = fragment("<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>");
    let xml = page("p:sld", shapes).with_child(color_map);
    let mut part = Part::new("ppt/slides/slide.xml", "presentationml.slide", xml);
    part.add_link("slideLayout", Target::Layout);
    SlideXml { part, layout: layout.clone() }
}

/// References to the theme's styles, in the first accent color. The fill style 0 is no fill.
fn theme_style(fill_style: u8, text_color: &str) -> String {
    let accent = "<a:schemeClr val='accent1'/>";
    format!(
        "<p:style><a:lnRef idx='2'>{accent}</a:lnRef>\
         <a:fillRef idx='{fill_style}'>{accent}</a:fillRef>\
         <a:effectRef idx='0'>{accent}</a:effectRef>\
         <a:fontRef idx='minor'><a:schemeClr val='{text_color}'/></a:fontRef></p:style>"
    )
}

pub fn text_box(id: u64, frame: Frame) -> Xml {
    let identity = identity(id, &default_name("TextBox", id));
    let shape = format!(
        "<p:sp><p:nvSpPr>{identity}<p:cNvSpPr txBox='1'/><p:nvPr/></p:nvSpPr>\
         <p:spPr><a:prstGeom prst='rect'><a:avLst/></a:prstGeom><a:noFill/></p:spPr>\
         <p:txBody><a:bodyPr wrap='square'><a:noAutofit/></a:bodyPr><a:lstStyle/><a:p/></p:txBody>\
         </p:sp>"
    );
    with_frame(frame, &shape)
}

pub fn shape(id: u64, frame: Frame, preset: Preset) -> Xml {
    let identity = identity(id, &default_name("Shape", id));
    let style = theme_style(1, "lt1");
    let preset = preset.as_xml();
    let shape = format!(
        "<p:sp><p:nvSpPr>{identity}<p:cNvSpPr/><p:nvPr/></p:nvSpPr>\
         <p:spPr><a:prstGeom prst='{preset}'><a:avLst/></a:prstGeom></p:spPr>{style}\
         <p:txBody><a:bodyPr anchor='ctr'/><a:lstStyle/><a:p/></p:txBody></p:sp>"
    );
    with_frame(frame, &shape)
}

pub fn line(id: u64, frame: Frame) -> Xml {
    let identity = identity(id, &default_name("Line", id));
    let style = theme_style(0, "tx1");
    let shape = format!(
        "<p:cxnSp><p:nvCxnSpPr>{identity}<p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr>\
         <p:spPr><a:prstGeom prst='line'><a:avLst/></a:prstGeom></p:spPr>{style}</p:cxnSp>"
    );
    with_frame(frame, &shape)
}

/// The frame around a table or a chart. `kind` is `Table` or `Chart`.
pub(crate) fn graphic_frame(slot: &FrameSlot, kind: &str, content: &str) -> Xml {
    let identity = identity(slot.id, &default_name(kind, slot.id));
    let placeholder = slot.placeholder_text();
    let uri = format!("{SCHEMAS}/drawingml/2006/{}", kind.to_lowercase());
    let shape = format!(
        "<p:graphicFrame><p:nvGraphicFramePr>{identity}\
         <p:cNvGraphicFramePr><a:graphicFrameLocks noGrp='1'/></p:cNvGraphicFramePr>\
         <p:nvPr>{placeholder}</p:nvPr></p:nvGraphicFramePr>\
         <a:graphic><a:graphicData uri='{uri}'>{content}</a:graphicData></a:graphic>\
         </p:graphicFrame>"
    );
    with_frame(slot.frame, &shape)
}
