//! A shape as it is seen: what it is, what it inherits from, and where on the slide it lies.

use deskhand_ooxml::{Element, Xml};

use super::{Frame, TextHolder, TextLocation, table, text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShapeKind {
    Shape,
    TextBox,
    Line,
    Picture,
    Media,
    Group,
    Table,
    Chart,
    SmartArt,
    /// Any other graphic frame, such as an embedded file.
    Object,
}

/// The placeholder of the master that a placeholder inherits from.
#[derive(Clone, Copy, PartialEq)]
pub enum PlaceholderFamily {
    Title,
    Body,
    Date,
    Footer,
    Header,
    SlideNumber,
}

#[derive(Clone)]
pub struct ResolvedShape<'a> {
    pub xml: &'a Xml,
    pub id: &'a str,
    pub name: &'a str,
    pub kind: ShapeKind,
    /// The `type` of a placeholder, as the file spells it. One without a type is an `obj`.
    pub placeholder_type: Option<&'a str>,
    /// The groups around it, outermost first.
    pub groups: Vec<&'a Xml>,
    /// The placeholders of the layout and the master that it inherits from, nearest first.
    pub inherited: Vec<&'a Xml>,
    /// Its place in the slide's coordinates, even if it is in a group.
    pub frame: Frame,
    pub is_hidden: bool,
}

/// The shapes of a slide, a layout or a master. `parents` are the pages that it inherits from,
/// nearest first.
pub fn shapes_of<'a>(page: &'a Xml, parents: &[&'a Xml]) -> Vec<ResolvedShape<'a>> {
    let parent_page =
        |page: &&'a Xml| ParentPage { is_layout: page.is("sldLayout"), shapes: top_shapes(page) };
    let parents: Vec<ParentPage> = parents.iter().map(parent_page).collect();
    let mut shapes = Vec::new();
    for shape in top_shapes(page) {
        resolve(shape, &[], &parents, &mut shapes);
    }
    shapes
}

struct ParentPage<'a> {
    is_layout: bool,
    shapes: Vec<&'a Xml>,
}

impl<'a> ParentPage<'a> {
    /// The placeholder that `shape` inherits from. It is of the same family, and on a layout the
    /// one with the same index is preferred.
    fn counterpart(&self, shape: &Xml) -> Option<&'a Xml> {
        let family = family_of(shape)?;
        let mut related =
            self.shapes.iter().copied().filter(|other| family_of(other) == Some(family));
        let has_same_index = |other: &&Xml| placeholder_index(other) == placeholder_index(shape);
        if self.is_layout
            && let Some(same) = related.clone().find(has_same_index)
        {
            return Some(same);
        }
        related.next()
    }
}

/// Adds a shape to `shapes`, and then its members if it is a group.
fn resolve<'a>(
    xml: &'a Xml,
    groups: &[&'a Xml],
    parents: &[ParentPage<'a>],
    shapes: &mut Vec<ResolvedShape<'a>>,
) {
    let inherited: Vec<&Xml> = parents.iter().filter_map(|page| page.counterpart(xml)).collect();
    let own_frame = Frame::of(xml).or_else(|| inherited.iter().copied().find_map(Frame::of));
    let frame =
        groups.iter().rfold(own_frame.unwrap_or_default(), |frame, group| frame.out_of(group));
    let identity = |name| identity_of(xml).and_then(|own| own.attr(name)).unwrap_or_default();
    let is_hidden =
        |shape: &Xml| identity_of(shape).and_then(|own| own.flag("hidden")) == Some(true);
    shapes.push(ResolvedShape {
        xml,
        id: identity("id"),
        name: identity("name"),
        kind: kind_of(xml),
        placeholder_type: placeholder_type(xml),
        groups: groups.to_vec(),
        inherited,
        frame,
        is_hidden: is_hidden(xml) || groups.iter().copied().any(is_hidden),
    });
    if xml.is("grpSp") {
        let groups = [groups, &[xml]].concat();
        for member in members(xml) {
            resolve(member, &groups, parents, shapes);
        }
    }
}

/// The `cNvPr` element, which has a shape's id, name and alt text.
pub(crate) fn identity_of(shape: &Xml) -> Option<&Xml> {
    shape.children.first().filter(|first| first.name().starts_with("nv"))?.child("cNvPr")
}

fn placeholder(shape: &Xml) -> Option<&Xml> {
    shape.children.first()?.at("nvPr/ph")
}

fn placeholder_type(shape: &Xml) -> Option<&str> {
    Some(placeholder(shape)?.attr("type").unwrap_or("obj"))
}

fn placeholder_index(shape: &Xml) -> Option<&str> {
    Some(placeholder(shape)?.attr("idx").unwrap_or("0"))
}

fn family_of(shape: &Xml) -> Option<PlaceholderFamily> {
    Some(match placeholder_type(shape)? {
        "title" | "ctrTitle" => PlaceholderFamily::Title,
        "dt" => PlaceholderFamily::Date,
        "ftr" => PlaceholderFamily::Footer,
        "hdr" => PlaceholderFamily::Header,
        "sldNum" => PlaceholderFamily::SlideNumber,
        _ => PlaceholderFamily::Body,
    })
}

fn top_shapes(page: &Xml) -> Vec<&Xml> {
    page.at("cSld/spTree").map(members).unwrap_or_default()
}

/// The shapes directly in a tree or a group. Of several alternatives, the first with shapes counts.
fn members(parent: &Xml) -> Vec<&Xml> {
    let mut shapes = Vec::new();
    for child in &parent.children {
        match child.name() {
            "sp" | "pic" | "cxnSp" | "grpSp" | "graphicFrame" => shapes.push(child),
            "AlternateContent" => {
                let first = child.elements().map(members).find(|shapes| !shapes.is_empty());
                shapes.extend(first.unwrap_or_default());
            }
            _ => {}
        }
    }
    shapes
}

fn kind_of(shape: &Xml) -> ShapeKind {
    let graphic =
        shape.attr_at("graphic/graphicData", "uri").and_then(|uri| uri.rsplit('/').next());
    let is_media = || shape.find("videoFile").is_some() || shape.find("audioFile").is_some();
    let is_text_box = || shape.at("nvSpPr/cNvSpPr").and_then(|own| own.flag("txBox")) == Some(true);
    match (shape.name(), graphic) {
        ("grpSp", _) => ShapeKind::Group,
        ("cxnSp", _) => ShapeKind::Line,
        ("pic", _) if is_media() => ShapeKind::Media,
        ("pic", _) => ShapeKind::Picture,
        (_, Some("table")) => ShapeKind::Table,
        (_, Some("chart" | "chartex")) => ShapeKind::Chart,
        (_, Some("diagram")) => ShapeKind::SmartArt,
        ("graphicFrame", _) => ShapeKind::Object,
        _ if is_text_box() => ShapeKind::TextBox,
        _ if shape.attr_at("spPr/prstGeom", "prst") == Some("line") => ShapeKind::Line,
        _ => ShapeKind::Shape,
    }
}

impl<'a> ResolvedShape<'a> {
    pub fn family(&self) -> Option<PlaceholderFamily> {
        family_of(self.xml)
    }

    pub fn is_title(&self) -> bool {
        self.family() == Some(PlaceholderFamily::Title)
    }

    /// Whether it is a date, a header, a footer or a slide number.
    pub fn is_header_footer(&self) -> bool {
        !matches!(self.family(), None | Some(PlaceholderFamily::Title | PlaceholderFamily::Body))
    }

    /// The `ph` element.
    pub fn placeholder(&self) -> Option<&'a Xml> {
        placeholder(self.xml)
    }

    pub fn is_placeholder(&self) -> bool {
        self.placeholder_type.is_some()
    }

    /// Whether it is a placeholder for text other than the title and the footers.
    pub fn is_text_placeholder(&self) -> bool {
        matches!(self.placeholder_type, Some("body" | "subTitle" | "obj"))
    }

    pub fn is_empty_placeholder(&self) -> bool {
        self.is_placeholder()
            && self.xml.is("sp")
            && self.xml.at("spPr/blipFill").is_none()
            && text::plain(self.xml).trim().is_empty()
    }

    pub fn alt_text(&self) -> &'a str {
        identity_of(self.xml).and_then(|identity| identity.attr("descr")).unwrap_or_default()
    }

    /// The ids of its groups, outermost first.
    pub fn group_ids(&self) -> Vec<String> {
        self.borrowed_group_ids().map(str::to_owned).collect()
    }

    fn borrowed_group_ids(&self) -> impl Iterator<Item = &'a str> {
        self.groups.iter().filter_map(|group| identity_of(group)?.attr("id"))
    }

    /// The ids of its groups, outermost first, and then its own. The API reaches it by these.
    pub fn id_path(&self) -> Vec<String> {
        self.borrowed_group_ids().chain([self.id]).map(str::to_owned).collect()
    }

    /// The id of its outermost group, or its own if it is in none.
    pub fn outermost_id(&self) -> &'a str {
        self.borrowed_group_ids().next().unwrap_or(self.id)
    }

    pub fn is_in_group(&self, id: &str) -> bool {
        self.borrowed_group_ids().any(|group| group == id)
    }

    /// Whether it is that shape, or in that group.
    pub fn is_within(&self, id: &str) -> bool {
        self.id == id || self.is_in_group(id)
    }

    /// The shape itself if it can hold text, or else the cells of a table that no merge covers.
    pub fn holders(&self) -> Vec<TextHolder<'a>> {
        let holder = |cell, xml| TextHolder {
            location: TextLocation { shape_id: self.id.to_owned(), cell },
            xml,
        };
        match self.kind {
            ShapeKind::Shape | ShapeKind::TextBox => vec![holder(None, self.xml)],
            ShapeKind::Table => {
                let cells = table::cells(self.xml).filter(|cell| !table::is_covered(cell.xml));
                cells.map(|cell| holder(Some(cell.index), cell.xml)).collect()
            }
            _ => Vec::new(),
        }
    }
}
