//! New slides and shapes. They name no font and no colour of their own, so they follow the deck.

use std::rc::Rc;

use super::{Canvas, Frame, Layout, Part, SCHEMAS, Target, Xml, escape, items_of};

/// As the model and as the file name them.
#[rustfmt::skip]
pub const PRESETS: [(&str, &str); 13] = [
    ("rectangle", "rect"), ("rounded_rectangle", "roundRect"), ("ellipse", "ellipse"), ("triangle", "triangle"),
    ("diamond", "diamond"), ("hexagon", "hexagon"), ("star", "star5"), ("chevron", "chevron"), ("pentagon_arrow", "homePlate"),
    ("right_arrow", "rightArrow"), ("left_arrow", "leftArrow"), ("up_arrow", "upArrow"), ("down_arrow", "downArrow"),
];
const EMPTY_TEXT: &str = "<a:lstStyle/><a:p/></p:txBody>";

pub(super) fn page(tag: &str, shapes: Vec<Xml>) -> Xml {
    let mut tree = Xml { tag: "p:spTree".to_owned(), ..group(1, "") };
    tree.children.extend(shapes);
    Xml::new(tag).holding(Xml::new("p:cSld").holding(tree))
}

pub(super) fn identity(id: u64, name: &str) -> String {
    format!(r#"<p:cNvPr id="{id}" name="{}"/>"#, escape(name))
}

pub fn group(id: u64, name: &str) -> Xml {
    Xml::of(&format!(
        "<p:grpSp><p:nvGrpSpPr>{}<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/></p:grpSp>",
        identity(id, name)
    ))
}

pub(super) fn placeholder(id: u64, name: &str, mut role: Xml) -> Xml {
    role.unset("hasCustomPrompt");
    role.children.clear();
    Xml::of(&format!(
        r#"<p:sp><p:nvSpPr>{}<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr>{role}</p:nvPr></p:nvSpPr><p:spPr/><p:txBody><a:bodyPr/>{EMPTY_TEXT}</p:sp>"#,
        identity(id, name)
    ))
}

/// With the layout's placeholders, empty and under the ids that they have there. `like` lends its footers and number.
pub fn slide(layout: &Rc<Layout>, like: Option<&Canvas>) -> Canvas {
    let (lent, mut shapes) = (like.map(Canvas::items).unwrap_or_default(), Vec::new());
    for item in items_of(&layout.xml, &[]) {
        let Some(role) = item.placeholder() else { continue };
        let mut shape = placeholder(item.id.parse().unwrap_or(0), item.name, role.clone());
        if item.is_furniture() {
            let Some(body) =
                lent.iter().find(|it| it.role == item.role).and_then(|it| it.xml.at("txBody"))
            else {
                continue;
            };
            shape.put(body.clone()).prune(&|it| it.attr("r:id").is_some() || it.is("extLst"));
        }
        shapes.push(shape);
    }
    let xml =
        page("p:sld", shapes).holding(Xml::of("<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>"));
    let mut part = Part::new("ppt/slides/slide.xml", "presentationml.slide", xml);
    part.link("slideLayout", Target::Layout);
    Canvas { part, layout: layout.clone() }
}

pub(super) fn placed(frame: Frame, xml: &str) -> Xml {
    let mut shape = Xml::of(xml);
    frame.write(&mut shape);
    shape
}

fn style(fill: u8, text: &str) -> String {
    let accent = r#"<a:schemeClr val="accent1"/>"#;
    format!(
        r#"<p:style><a:lnRef idx="2">{accent}</a:lnRef><a:fillRef idx="{fill}">{accent}</a:fillRef><a:effectRef idx="0">{accent}</a:effectRef><a:fontRef idx="minor"><a:schemeClr val="{text}"/></a:fontRef></p:style>"#
    )
}

pub fn text_box(id: u64, frame: Frame) -> Xml {
    let identity = identity(id, &format!("TextBox {}", id - 1));
    placed(
        frame,
        &format!(
            r#"<p:sp><p:nvSpPr>{identity}<p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr><p:spPr><a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:noFill/></p:spPr><p:txBody><a:bodyPr wrap="square"><a:noAutofit/></a:bodyPr>{EMPTY_TEXT}</p:sp>"#
        ),
    )
}

pub fn shape(id: u64, frame: Frame, preset: &str) -> Xml {
    let (identity, style) = (identity(id, &format!("Shape {}", id - 1)), style(1, "lt1"));
    placed(
        frame,
        &format!(
            r#"<p:sp><p:nvSpPr>{identity}<p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr><a:prstGeom prst="{preset}"><a:avLst/></a:prstGeom></p:spPr>{style}<p:txBody><a:bodyPr anchor="ctr"/>{EMPTY_TEXT}</p:sp>"#
        ),
    )
}

pub fn line(id: u64, frame: Frame) -> Xml {
    let (identity, style) = (identity(id, &format!("Line {}", id - 1)), style(0, "tx1"));
    placed(
        frame,
        &format!(
            r#"<p:cxnSp><p:nvCxnSpPr>{identity}<p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr><p:spPr><a:prstGeom prst="line"><a:avLst/></a:prstGeom></p:spPr>{style}</p:cxnSp>"#
        ),
    )
}

/// Where a table or a chart goes: under a new id, or into an empty placeholder.
pub struct Berth {
    pub id: u64,
    pub frame: Frame,
    pub role: Option<Xml>,
}

impl Berth {
    pub fn new(canvas: &Canvas, frame: Frame) -> Self {
        Self { id: canvas.free_id(), frame, role: None }
    }

    /// The first empty placeholder that takes a `tbl`, a `chart` or a `pic`, or else the room under the title.
    pub fn find(canvas: &Canvas, role: &str) -> Self {
        let items = canvas.items();
        let free =
            |role| items.iter().find(|it| it.is_empty_placeholder() && it.role == Some(role));
        if let Some(item) = free(role).or(free("obj")) {
            let mut role = item.placeholder().cloned();
            role.iter_mut().for_each(|it| it.unset("hasCustomPrompt"));
            return Self {
                id: item.id.parse().unwrap_or(canvas.free_id()),
                frame: item.frame,
                role,
            };
        }
        let (width, height) = canvas.layout.master.size;
        let title = items.iter().find(|it| it.is_title() && it.frame.bottom() < height / 2.0);
        let margin = Frame::new(width * 0.07, 0.0, width * 0.86, height * 0.05);
        let above = title.map_or(margin, |it| it.frame);
        let top = above.bottom() + 10.0;
        Self::new(canvas, Frame::new(above.left, top, above.width, height * 0.9 - top))
    }
}

/// `kind` is `Table` or `Chart`.
pub(super) fn graphic(Berth { id, frame, role }: &Berth, kind: &str, content: &str) -> Xml {
    let (identity, role) = (
        identity(*id, &format!("{kind} {}", id.saturating_sub(1))),
        role.as_ref().map(Xml::to_string).unwrap_or_default(),
    );
    placed(
        *frame,
        &format!(
            r#"<p:graphicFrame><p:nvGraphicFramePr>{identity}<p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr><p:nvPr>{role}</p:nvPr></p:nvGraphicFramePr><a:graphic><a:graphicData uri="{SCHEMAS}/drawingml/2006/{}">{content}</a:graphicData></a:graphic></p:graphicFrame>"#,
            kind.to_lowercase()
        ),
    )
}
