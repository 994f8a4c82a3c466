//! Adding, moving, labelling and deleting shapes.

use anyhow::Context;
use serde::Deserialize;

use super::Deck;
use super::format::ensure;
use super::geometry::{
    ANGLE_UNITS_A_DEGREE, EMUS_A_POINT, Frame, around, out_of_group, read, transform,
};
use super::shapes::{Shape, property};
use super::slides::Page;
use super::text::Holder;
use crate::ooxml::{Node, Xml};
use crate::protocol::{Error, Result};

const DEFAULT_BOX: Frame = Frame { left: 0.0, top: 0.0, width: 100.0, height: 100.0 };

/// `PowerPoint.ShapeAddOptions`, or the sides of a shape that change.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    pub left: Option<f64>,
    pub top: Option<f64>,
    pub width: Option<f64>,
    pub height: Option<f64>,
}

impl Placement {
    pub fn over(&self, frame: Frame) -> Result<Frame> {
        if [self.width, self.height].into_iter().flatten().any(|length| length < 0.0) {
            return Err(Error::invalid_argument("A shape's size cannot be negative."));
        }
        let mut given = [self.left, self.top, self.width, self.height].into_iter().flatten();
        if given.any(|length| length.abs() * EMUS_A_POINT > f64::from(i32::MAX)) {
            return Err(Error::invalid_argument("The length is out of range."));
        }
        Ok(Frame {
            left: self.left.unwrap_or(frame.left),
            top: self.top.unwrap_or(frame.top),
            width: self.width.unwrap_or(frame.width),
            height: self.height.unwrap_or(frame.height),
        })
    }
}

pub fn write_frame(xml: &mut Xml, shape: Node, frame: Frame) -> Result<()> {
    let transform = match transform(xml, shape) {
        Some(transform) => transform,
        None => {
            let properties = xml.child(shape, "p:spPr").or(xml.child(shape, "p:grpSpPr"));
            let transform = xml.fragment("<a:xfrm/>")?;
            xml.prepend(properties.context("the shape has no properties")?, transform);
            transform
        }
    };
    write_box(xml, transform, ["a:off", "a:ext"], frame);
    Ok(())
}

/// `names` are those of the offset and the extent.
pub fn write_box(xml: &mut Xml, transform: Node, names: [&str; 2], frame: Frame) {
    const ORDER: [&str; 4] = ["off", "ext", "chOff", "chExt"];
    let sides =
        [[("x", frame.left), ("y", frame.top)], [("cx", frame.width), ("cy", frame.height)]];
    for (name, sides) in names.into_iter().zip(sides) {
        let node = ensure(
            xml,
            transform,
            name,
            &ORDER[..ORDER.iter().position(|other| *other == &name[2..]).unwrap_or(0)],
        );
        for (side, points) in sides.iter() {
            xml.set_attribute(node, side, &((points * EMUS_A_POINT).round() as i64).to_string())
        }
    }
}

/// The shapes that the workbench can draw, as the API and as the file name them.
const PRESETS: [(&str, &str); 14] = [
    ("Rectangle", "rect"),
    ("RoundRectangle", "roundRect"),
    ("Ellipse", "ellipse"),
    ("Triangle", "triangle"),
    ("Diamond", "diamond"),
    ("Hexagon", "hexagon"),
    ("Star5", "star5"),
    ("Chevron", "chevron"),
    ("HomePlate", "homePlate"),
    ("RightArrow", "rightArrow"),
    ("LeftArrow", "leftArrow"),
    ("UpArrow", "upArrow"),
    ("DownArrow", "downArrow"),
    ("Straight", "line"),
];

/// Without the effects on these shapes, and what held only those.
fn unanimate(xml: &mut Xml, root: Node, ids: &[String]) {
    let targets = |xml: &Xml, node| {
        xml.descendants(node).any(|element| {
            xml.attribute(element, "spid").is_some_and(|id| ids.iter().any(|other| other == id))
        })
    };
    let Some(timing) = xml.child(root, "p:timing").filter(|timing| targets(xml, *timing)) else {
        return;
    };
    let is_effect = |xml: &Xml, node| {
        xml.attribute_at(node, &["p:cTn"], "presetClass").is_some()
            || xml.parent(node).is_some_and(|parent| xml.is(parent, "p:bldLst"))
    };
    xml.detach_all(timing, |xml, node| is_effect(xml, node) && targets(xml, node));
    let is_spent = |xml: &Xml, node| {
        let list =
            xml.at(node, &["p:cTn", "p:childTnLst"]).or(xml.is(node, "p:bldLst").then_some(node));
        list.is_some_and(|list| xml.children(list).next().is_none())
    };
    while xml.descendants(timing).any(|node| is_spent(xml, node)) {
        xml.detach_all(timing, is_spent);
    }
    if xml.find(timing, "p:cTn").is_none() || targets(xml, timing) {
        xml.detach(timing);
    }
}

impl Deck {
    fn is_on_slide(&self, shape: Shape) -> bool {
        let root = self.slides[shape.slide].page.root;
        self.order.contains(&shape.slide)
            && self.xml().ancestors(shape.node).any(|node| node == root)
    }

    /// Innermost first.
    fn groups(&self, shape: Shape) -> Vec<Node> {
        self.xml()
            .ancestors(shape.node)
            .skip(1)
            .filter(|node| self.xml().is(*node, "p:grpSp"))
            .collect()
    }

    /// The shape, with what older versions show in its place.
    pub(super) fn outermost(&self, shape: Shape) -> Node {
        let wrappers = self
            .xml()
            .ancestors(shape.node)
            .skip(1)
            .take_while(|ancestor| self.xml().prefix(*ancestor) == "mc");
        wrappers.last().unwrap_or(shape.node)
    }

    /// The tree in which to change a shape, which must not have been deleted.
    pub(super) fn editing(&mut self, shape: Shape) -> Result<&mut Xml> {
        if !self.is_on_slide(shape) {
            return Err(Error::not_found());
        }
        self.package.touch(&self.slides[shape.slide].page.part);
        Ok(&mut self.package.xml)
    }

    pub(super) fn free_id(&self, slide: usize) -> u64 {
        let xml = self.xml();
        let labels =
            xml.descendants(self.slides[slide].page.root).filter(|node| xml.is(*node, "p:cNvPr"));
        labels.filter_map(|label| xml.number(label, "id")).max().unwrap_or(1_u64) + 1
    }

    pub(super) fn put_in_front(&mut self, slide: usize, node: Node) -> Result<()> {
        self.place_of(slide)?;
        self.package.touch(&self.slides[slide].page.part);
        let xml = &mut self.package.xml;
        let tree = xml
            .at(self.slides[slide].page.root, &["p:cSld", "p:spTree"])
            .context("the slide has no shape tree")?;
        match xml.child(tree, "p:extLst") {
            Some(extensions) => xml.insert_before(extensions, node),
            None => xml.append(tree, node),
        }
        Ok(())
    }

    /// `shape` gives its XML around the element with its id and name.
    pub(super) fn add_shape(
        &mut self,
        slide: usize,
        noun: &str,
        shape: &dyn Fn(&str) -> String,
        frame: Frame,
    ) -> Result<Shape> {
        let id = self.free_id(slide);
        let node = self
            .package
            .xml
            .fragment(&shape(&format!(r#"<p:cNvPr id="{id}" name="{noun} {}"/>"#, id - 1)))?;
        write_frame(&mut self.package.xml, node, frame)?;
        self.put_in_front(slide, node).map(|()| Shape { slide, node })
    }

    pub(super) fn add_text_box(
        &mut self,
        slide: usize,
        text: &str,
        placement: &Placement,
    ) -> Result<Shape> {
        let text_box = |label: &str| {
            format!(
                "<p:sp><p:nvSpPr>{label}<p:cNvSpPr txBox=\"1\"/><p:nvPr/></p:nvSpPr><p:spPr>\
                 <a:prstGeom prst=\"rect\"><a:avLst/></a:prstGeom><a:noFill/></p:spPr><p:txBody>\
                 <a:bodyPr wrap=\"square\"/><a:lstStyle/><a:p/></p:txBody></p:sp>"
            )
        };
        let shape = self.add_shape(slide, "TextBox", &text_box, placement.over(DEFAULT_BOX)?)?;
        self.replace_text(Holder { slide, node: shape.node }, None, text)
            .inspect_err(|_| self.package.xml.detach(shape.node))?;
        Ok(shape)
    }

    /// A geometric shape or a line, in the theme's first accent.
    pub(super) fn add_drawing(
        &mut self,
        slide: usize,
        kind: &str,
        placement: &Placement,
    ) -> Result<Shape> {
        let (_, preset) = PRESETS
            .iter()
            .find(|(name, _)| *name == kind)
            .ok_or_else(|| Error::lacks(format!("the shape {kind}")))?;
        let accent = r#"<a:schemeClr val="accent1"/>"#;
        let look = |fill: u8, text: &str| {
            format!(
                "<p:spPr><a:prstGeom prst=\"{preset}\"><a:avLst/></a:prstGeom></p:spPr><p:style>\
                 <a:lnRef idx=\"2\">{accent}</a:lnRef><a:fillRef \
                 idx=\"{fill}\">{accent}</a:fillRef><a:effectRef idx=\"0\">{accent}</a:effectRef>\
                 <a:fontRef idx=\"minor\"><a:schemeClr val=\"{text}\"/></a:fontRef></p:style>"
            )
        };
        let drawing = |label: &str| match *preset {
            "line" => format!(
                "<p:cxnSp><p:nvCxnSpPr>{label}<p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr>{}</p:cxnSp>",
                look(0, "tx1")
            ),
            _ => format!(
                "<p:sp><p:nvSpPr>{label}<p:cNvSpPr/><p:nvPr/></p:nvSpPr>{}<p:txBody><a:bodyPr \
                 anchor=\"ctr\"/><a:lstStyle/><a:p/></p:txBody></p:sp>",
                look(1, "lt1")
            ),
        };
        self.add_shape(slide, kind, &drawing, placement.over(DEFAULT_BOX)?)
    }

    /// Draws groups around their members again.
    fn refit(&mut self, groups: Vec<Node>, slide: usize) -> Result<()> {
        for node in groups {
            let xml = self.xml();
            let members = self.members(Shape { slide, node }).unwrap_or_default();
            let inner = around(members.iter().filter_map(|member| {
                Some((
                    read(xml, transform(xml, member.node)?, "a:off", "a:ext")?,
                    self.rotation(*member),
                ))
            }));
            let (outer, own) = out_of_group(xml, inner, node)
                .zip(transform(xml, node))
                .context("the group has no box")?;
            write_box(&mut self.package.xml, own, ["a:off", "a:ext"], outer);
            write_box(&mut self.package.xml, own, ["a:chOff", "a:chExt"], inner);
        }
        Ok(())
    }

    /// A placeholder stops inheriting its whole frame. A member is placed on the slide, and its
    /// group follows.
    pub(super) fn place(&mut self, shape: Shape, placement: &Placement) -> Result<()> {
        if self.content_kind(shape) == "Table" && placement.width.or(placement.height).is_some() {
            return Err(Error::lacks("resizing a table other than by its rows and columns"));
        }
        let xml = self.xml();
        let groups = self.groups(shape);
        let mut frame = placement.over(self.frame(shape))?;
        for own in groups.iter().rev().filter_map(|group| transform(xml, *group)) {
            let is_plain = ["rot", "flipH", "flipV"]
                .iter()
                .all(|name| xml.attribute(own, name).is_none_or(|value| value == "0"));
            let boxes = if is_plain {
                read(xml, own, "a:off", "a:ext").zip(read(xml, own, "a:chOff", "a:chExt"))
            } else {
                None
            };
            let (outer, inner) = boxes.ok_or_else(|| {
                Error::lacks("moving a shape in a group that is rotated or flipped")
            })?;
            let scale = |inner: f64, outer: f64| if outer == 0.0 { 1.0 } else { inner / outer };
            let across = scale(inner.width, outer.width);
            let down = scale(inner.height, outer.height);
            let left = inner.left + (frame.left - outer.left) * across;
            let top = inner.top + (frame.top - outer.top) * down;
            frame = Frame { left, top, width: frame.width * across, height: frame.height * down };
        }
        let inherited = Some(self.rotation(shape))
            .filter(|rotation| *rotation != 0.0 && transform(xml, shape.node).is_none());
        write_frame(self.editing(shape)?, shape.node, frame)?;
        inherited.map_or(Ok(()), |rotation| self.rotate(shape, rotation))?;
        self.refit(groups, shape.slide)
    }

    pub(super) fn rotate(&mut self, shape: Shape, degrees: f64) -> Result<()> {
        if self.xml().is(shape.node, "p:graphicFrame") {
            return Err(Error::invalid_argument("This shape cannot be rotated."));
        }
        if transform(self.xml(), shape.node).is_none() {
            let frame = self.frame(shape);
            write_frame(self.editing(shape)?, shape.node, frame)?;
        }
        let xml = self.editing(shape)?;
        let own = transform(xml, shape.node).context("the shape has no box")?;
        xml.set_attribute(
            own,
            "rot",
            &(degrees.rem_euclid(360.0) * ANGLE_UNITS_A_DEGREE).round().to_string(),
        );
        self.refit(self.groups(shape), shape.slide)
    }

    /// Sets its `name`, or its alt text as `descr`.
    pub(super) fn relabel(&mut self, shape: Shape, attribute: &str, text: &str) -> Result<()> {
        let xml = self.editing(shape)?;
        let label = property(xml, shape.node, &["p:cNvPr"]).context("the shape has no name")?;
        xml.set_attribute(label, attribute, text);
        Ok(())
    }

    /// Its animations go too, as does whatever only it used.
    pub(super) fn delete(&mut self, shape: Shape) -> Result<()> {
        if !self.is_on_slide(shape) {
            return Ok(());
        }
        let groups = self.groups(shape);
        let Page { root, part, .. } = self.slides[shape.slide].page.clone();
        if let Some(group) = groups
            .first()
            .map(|&node| Shape { node, ..shape })
            .filter(|group| self.members(*group) == Some(vec![shape]))
        {
            return self.delete(group);
        }
        let gone = self.with_members(vec![shape]);
        let node = self.outermost(shape);
        let ids: Vec<String> =
            gone.iter().map(|shape| self.label(*shape, "id").to_owned()).collect();
        let xml = self.editing(shape)?;
        xml.detach(node);
        xml.detach_all(root, |xml, node| {
            matches!(xml.tag(node), ("a", "stCxn" | "endCxn"))
                && xml.attribute(node, "id").is_some_and(|id| ids.iter().any(|other| other == id))
        });
        unanimate(xml, root, &ids);
        let links = |node| {
            Vec::from_iter(
                xml.descendants(node)
                    .flat_map(|element| xml.relationship_ids(element))
                    .map(str::to_owned),
            )
        };
        let mut unused = links(node);
        let used = links(root);
        unused.retain(|id| !id.is_empty() && !used.contains(id));
        if !unused.is_empty() {
            let parts = self.package.reachable()?;
            unused.iter().try_for_each(|id| self.package.unlink(&part, id))?;
            self.package.prune(&parts)?;
        }
        if self.selection.shape.is_some_and(|selected| gone.contains(&selected)) {
            self.selection.shape = None;
            self.selection.text = None;
        }
        self.refit(groups, shape.slide)
    }
}
