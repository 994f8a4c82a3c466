//! Shapes: what they are, and which placeholders they inherit from.

use super::Deck;
use crate::ooxml::{Node, Xml};

#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub slide: usize,
    pub node: Node,
}

/// The shapes directly in a shape tree or a group.
fn shapes_in(xml: &Xml, parent: Node) -> Vec<Node> {
    let expand = |child| match xml.tag(child) {
        ("p", "sp" | "pic" | "cxnSp" | "grpSp" | "graphicFrame") => vec![child],
        // A choice that is not an ordinary shape, such as ink, is read as its fallback picture.
        ("mc", "AlternateContent") => xml
            .children(child)
            .map(|choice| shapes_in(xml, choice))
            .find(|shapes| !shapes.is_empty())
            .unwrap_or_default(),
        _ => Vec::new(),
    };
    xml.children(parent).flat_map(expand).collect()
}

pub fn shapes_of_page(xml: &Xml, root: Node) -> Vec<Node> {
    xml.at(root, &["p:cSld", "p:spTree"]).map(|tree| shapes_in(xml, tree)).unwrap_or_default()
}

/// Follows `path` from a shape's non-visual properties, whose element has another name for each
/// kind of shape.
pub fn property(xml: &Xml, shape: Node, path: &[&str]) -> Option<Node> {
    xml.at(xml.children(shape).next()?, path)
}

pub fn placeholder(xml: &Xml, shape: Node) -> Option<Node> {
    property(xml, shape, &["p:nvPr", "p:ph"])
}

/// The type of the master's placeholder that a placeholder takes after.
pub fn family(xml: &Xml, placeholder: Node) -> &str {
    match xml.attribute(placeholder, "type") {
        Some("title" | "ctrTitle") => "title",
        Some(kind @ ("dt" | "ftr" | "sldNum" | "hdr")) => kind,
        _ => "body",
    }
}

impl Deck {
    pub(super) fn shapes(&self, slide: usize) -> Vec<Shape> {
        shapes_of_page(self.xml(), self.slides[slide].page.root)
            .into_iter()
            .map(|node| Shape { slide, node })
            .collect()
    }

    /// `None` unless the shape is a group.
    pub(super) fn members(&self, group: Shape) -> Option<Vec<Shape>> {
        if !self.xml().is(group.node, "p:grpSp") {
            return None;
        }
        let members = shapes_in(self.xml(), group.node);
        Some(members.into_iter().map(|node| Shape { node, ..group }).collect())
    }

    /// Each of `shapes`, followed by whatever is grouped in it.
    pub(super) fn with_members(&self, shapes: Vec<Shape>) -> Vec<Shape> {
        let expand = |shape| {
            [vec![shape], self.with_members(self.members(shape).unwrap_or_default())].concat()
        };
        shapes.into_iter().flat_map(expand).collect()
    }

    /// A shape's `id`, `name` or `descr`.
    pub(super) fn label(&self, shape: Shape, name: &str) -> &str {
        let xml = self.xml();
        property(xml, shape.node, &["p:cNvPr"])
            .and_then(|node| xml.attribute(node, name))
            .unwrap_or_default()
    }

    /// A `PowerPoint.ShapeType`. A placeholder stays one, whatever is put in it.
    pub(super) fn kind(&self, shape: Shape) -> &'static str {
        if placeholder(self.xml(), shape.node).is_some() {
            "Placeholder"
        } else {
            self.content_kind(shape)
        }
    }

    pub(super) fn content_kind(&self, Shape { node, .. }: Shape) -> &'static str {
        let xml = self.xml();
        let has = |name| property(xml, node, &["p:nvPr", name]).is_some();
        let preset = xml.attribute_at(node, &["p:spPr", "a:prstGeom"], "prst").unwrap_or_default();
        let graphic =
            xml.attribute_at(node, &["a:graphic", "a:graphicData"], "uri").unwrap_or_default();
        match xml.local_name(node) {
            "grpSp" => "Group",
            "cxnSp" => "Line",
            "pic" if has("a:videoFile") || has("a:audioFile") => "Media",
            "pic" => "Image",
            "graphicFrame" => match graphic.rsplit('/').next() {
                Some("table") => "Table",
                Some("chart" | "chartex") => "Chart",
                Some("diagram") => "SmartArt",
                Some("ole") => "Ole",
                _ => "Unsupported",
            },
            _ if property(xml, node, &["p:cNvSpPr"])
                .and_then(|properties| xml.flag(properties, "txBox"))
                == Some(true) =>
            {
                "TextBox"
            }
            _ if xml.at(node, &["p:spPr", "a:custGeom"]).is_some() => "Freeform",
            _ if preset == "line" => "Line",
            _ => "GeometricShape",
        }
    }

    /// A `PowerPoint.PlaceholderType`, if the shape is a placeholder.
    pub(super) fn placeholder_kind(&self, shape: Shape) -> Option<&'static str> {
        let xml = self.xml();
        let placeholder = placeholder(xml, shape.node)?;
        let is_vertical = xml.attribute(placeholder, "orient") == Some("vert");
        Some(match xml.attribute(placeholder, "type").unwrap_or("obj") {
            "title" if is_vertical => "VerticalTitle",
            "body" if is_vertical => "VerticalBody",
            "obj" if is_vertical => "VerticalContent",
            "title" => "Title",
            "body" => "Body",
            "obj" => "Content",
            "ctrTitle" => "CenterTitle",
            "subTitle" => "Subtitle",
            "dt" => "Date",
            "sldNum" => "SlideNumber",
            "ftr" => "Footer",
            "hdr" => "Header",
            "chart" => "Chart",
            "tbl" => "Table",
            "clipArt" => "OnlinePicture",
            "dgm" => "SmartArt",
            "media" => "Media",
            "pic" => "Picture",
            _ => "Unsupported",
        })
    }

    /// The shape, then the placeholders of its layout and its master that it inherits from.
    pub(super) fn lineage(&self, shape: Shape) -> Vec<Node> {
        let xml = self.xml();
        let slide = &self.slides[shape.slide];
        let Some(own) = placeholder(xml, shape.node) else { return vec![shape.node] };
        let find = |root, matches: &dyn Fn(Node) -> bool| {
            shapes_of_page(xml, root)
                .into_iter()
                .find(|node| placeholder(xml, *node).is_some_and(matches))
        };
        let index = |placeholder| xml.attribute(placeholder, "idx").unwrap_or("0");
        let is_related = |other| family(xml, other) == family(xml, own);
        let in_layout =
            find(slide.layout.root, &|other| index(other) == index(own) && is_related(other));
        let in_layout = in_layout.or_else(|| find(slide.layout.root, &is_related));
        [Some(shape.node), in_layout, find(slide.master.root, &is_related)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The master's text style that a shape falls back on.
    pub(super) fn master_style(&self, shape: Shape) -> Option<Node> {
        let xml = self.xml();
        let name = match placeholder(xml, shape.node).map(|placeholder| family(xml, placeholder)) {
            Some("title") => "p:titleStyle",
            Some("body") => "p:bodyStyle",
            _ => "p:otherStyle",
        };
        xml.at(self.slides[shape.slide].master.root, &["p:txStyles", name])
    }
}
