//! A shape as it is seen: what it is, what it inherits from, and where it really lies.

use super::{Frame, Xml, text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Shape,
    TextBox,
    Line,
    Picture,
    Media,
    Group,
    Table,
    Chart,
    SmartArt,
    Object,
}

#[derive(Clone)]
pub struct Item<'a> {
    pub xml: &'a Xml,
    pub id: &'a str,
    pub name: &'a str,
    pub kind: Kind,
    /// A placeholder's type, as the file spells it.
    pub role: Option<&'a str>,
    /// The groups around it, outermost first.
    pub groups: Vec<&'a Xml>,
    /// Itself, and then the placeholders that it inherits from.
    pub lineage: Vec<&'a Xml>,
    /// On the slide.
    pub frame: Frame,
    pub is_hidden: bool,
}

/// The element with a shape's id, name and alt text.
pub fn label(shape: &Xml) -> Option<&Xml> {
    shape.children.first().filter(|it| it.name().starts_with("nv"))?.at("cNvPr")
}

fn placeholder(shape: &Xml) -> Option<&Xml> {
    shape.children.first()?.at("nvPr/ph")
}

/// The master's placeholder that one of this type takes after.
fn family(role: &str) -> &str {
    match role {
        "title" | "ctrTitle" => "title",
        "dt" | "ftr" | "sldNum" | "hdr" => role,
        _ => "body",
    }
}

fn role(shape: &Xml) -> Option<&str> {
    placeholder(shape).map(|it| it.attr("type").unwrap_or("obj"))
}

fn members(parent: &Xml) -> Vec<&Xml> {
    let shapes = parent.children.iter().flat_map(|child| match child.name() {
        "sp" | "pic" | "cxnSp" | "grpSp" | "graphicFrame" => vec![child],
        "AlternateContent" => {
            child.children.iter().map(members).find(|it| !it.is_empty()).unwrap_or_default()
        }
        _ => Vec::new(),
    });
    shapes.collect()
}

fn kind(shape: &Xml) -> Kind {
    let graphic = shape.attr_at("graphic/graphicData", "uri").and_then(|it| it.rsplit('/').next());
    match (shape.name(), graphic) {
        ("grpSp", _) => Kind::Group,
        ("cxnSp", _) => Kind::Line,
        ("pic", _) if shape.find("videoFile").or(shape.find("audioFile")).is_some() => Kind::Media,
        ("pic", _) => Kind::Picture,
        (_, Some("table")) => Kind::Table,
        (_, Some("chart" | "chartex")) => Kind::Chart,
        (_, Some("diagram")) => Kind::SmartArt,
        ("graphicFrame", _) => Kind::Object,
        _ if shape.at("nvSpPr/cNvSpPr").and_then(|it| it.flag("txBox")) == Some(true) => {
            Kind::TextBox
        }
        _ if shape.attr_at("spPr/prstGeom", "prst") == Some("line") => Kind::Line,
        _ => Kind::Shape,
    }
}

/// The shapes of a slide, a layout or a master. `parents` are the pages that it inherits from, nearest first.
pub fn items_of<'a>(page: &'a Xml, parents: &[&'a Xml]) -> Vec<Item<'a>> {
    let top = |page: &'a Xml| page.at("cSld/spTree").map(members).unwrap_or_default();
    let parents: Vec<(bool, Vec<&Xml>)> =
        parents.iter().map(|it| (it.is("sldLayout"), top(it))).collect();
    let mut waiting: Vec<(&Xml, Vec<&Xml>)> =
        top(page).into_iter().rev().map(|it| (it, Vec::new())).collect();
    let mut items = Vec::new();
    while let Some((xml, groups)) = waiting.pop() {
        let index = |shape: &'a Xml| placeholder(shape).map(|it| it.attr("idx").unwrap_or("0"));
        let mut lineage = vec![xml];
        for (is_layout, shapes) in parents.iter().filter(|_| role(xml).is_some()) {
            let mut related =
                shapes.iter().filter(|it| role(it).map(family) == role(xml).map(family));
            lineage.extend(
                related.clone().find(|it| *is_layout && index(it) == index(xml)).or(related.next()),
            );
        }
        let own = lineage.iter().find_map(|it| Frame::of(it)).unwrap_or_default();
        let frame = groups.iter().rev().fold(own, |frame, group| frame.out_of(group));
        let attribute = |name| label(xml).and_then(|it| it.attr(name)).unwrap_or_default();
        let is_hidden = groups
            .iter()
            .chain([&xml])
            .any(|it| label(it).and_then(|it| it.flag("hidden")) == Some(true));
        if xml.is("grpSp") {
            waiting.extend(
                members(xml).into_iter().rev().map(|it| (it, [&groups[..], &[xml]].concat())),
            );
        }
        let (id, name) = (attribute("id"), attribute("name"));
        items.push(Item {
            xml,
            id,
            name,
            kind: kind(xml),
            role: role(xml),
            groups,
            lineage,
            frame,
            is_hidden,
        });
    }
    items
}

impl<'a> Item<'a> {
    pub fn family(&self) -> Option<&'a str> {
        self.role.map(family)
    }

    pub fn is_title(&self) -> bool {
        self.family() == Some("title")
    }

    /// A date, a footer or a slide number.
    pub fn is_furniture(&self) -> bool {
        !matches!(self.family(), None | Some("title" | "body"))
    }

    pub fn placeholder(&self) -> Option<&'a Xml> {
        placeholder(self.xml)
    }

    pub fn is_empty_placeholder(&self) -> bool {
        self.role.is_some()
            && self.xml.is("sp")
            && self.xml.at("spPr/blipFill").is_none()
            && text::plain(self.xml).trim().is_empty()
    }

    pub fn alt_text(&self) -> &'a str {
        label(self.xml).and_then(|it| it.attr("descr")).unwrap_or_default()
    }

    /// The ids of its groups, outermost first.
    pub fn path(&self) -> Vec<&'a str> {
        self.groups.iter().filter_map(|it| label(it)?.attr("id")).collect()
    }

    /// It is that shape, or in that group.
    pub fn is_within(&self, id: &str) -> bool {
        self.id == id || self.path().contains(&id)
    }

    /// "Title placeholder", "Chart in a Content placeholder".
    pub fn sort(&self) -> String {
        let role = self.role.map(|role| match role {
            "title" | "ctrTitle" => "Title",
            "subTitle" => "Subtitle",
            "body" => "Body",
            "dt" => "Date",
            "ftr" => "Footer",
            "hdr" => "Header",
            "sldNum" => "Slide number",
            "chart" => "Chart",
            "tbl" => "Table",
            "pic" | "clipArt" => "Picture",
            "dgm" => "SmartArt",
            "media" => "Media",
            _ => "Content",
        });
        match (role, self.kind, self.xml.attr_at("spPr/prstGeom", "prst")) {
            (Some(role), Kind::Shape | Kind::TextBox, _) => format!("{role} placeholder"),
            (Some(role), kind, _) => format!("{kind:?} in a {role} placeholder"),
            (None, Kind::Shape, Some(outline)) => format!("Shape ({outline})"),
            (None, kind, _) => format!("{kind:?}"),
        }
    }
}
