//! Where shapes are on their slide, in points.

use serde::Serialize;

use super::Deck;
use super::shapes::Shape;
use crate::ooxml::{Node, Xml};

pub const EMUS_A_POINT: f64 = 12_700.0;
pub const ANGLE_UNITS_A_DEGREE: f64 = 60_000.0;

/// A shape's box before it is rotated about its centre.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

pub fn transform(xml: &Xml, shape: Node) -> Option<Node> {
    [&["p:spPr", "a:xfrm"][..], &["p:grpSpPr", "a:xfrm"], &["p:xfrm"]]
        .into_iter()
        .find_map(|path| xml.at(shape, path))
}

fn length(xml: &Xml, parent: Node, element: &str, name: &str) -> Option<f64> {
    Some(xml.number::<f64>(xml.child(parent, element)?, name)? / EMUS_A_POINT)
}

pub fn read(xml: &Xml, transform: Node, offset: &str, extent: &str) -> Option<Frame> {
    let length = |element, name| length(xml, transform, element, name);
    Some(Frame {
        left: length(offset, "x")?,
        top: length(offset, "y")?,
        width: length(extent, "cx")?,
        height: length(extent, "cy")?,
    })
}

/// Takes a frame from the coordinates inside a group to those around it.
pub fn out_of_group(xml: &Xml, frame: Frame, group: Node) -> Option<Frame> {
    let transform = transform(xml, group)?;
    let outer = read(xml, transform, "a:off", "a:ext")?;
    let inner = read(xml, transform, "a:chOff", "a:chExt")?;
    let scale = |outer: f64, inner: f64| if inner == 0.0 { 1.0 } else { outer / inner };
    let across = scale(outer.width, inner.width);
    let down = scale(outer.height, inner.height);
    let flip = |name| if xml.flag(transform, name) == Some(true) { -1.0 } else { 1.0 };
    let x =
        (frame.left + frame.width / 2.0 - inner.left - inner.width / 2.0) * across * flip("flipH");
    let y =
        (frame.top + frame.height / 2.0 - inner.top - inner.height / 2.0) * down * flip("flipV");
    let (sin, cos) =
        (xml.number(transform, "rot").unwrap_or(0.0) / ANGLE_UNITS_A_DEGREE).to_radians().sin_cos();
    let width = frame.width * across;
    let height = frame.height * down;
    Some(Frame {
        left: outer.left + (outer.width - width) / 2.0 + x * cos - y * sin,
        top: outer.top + (outer.height - height) / 2.0 + x * sin + y * cos,
        width,
        height,
    })
}

/// The upright box around boxes that are rotated by so many degrees.
pub fn around(boxes: impl Iterator<Item = (Frame, f64)>) -> Frame {
    let edges = boxes.map(|(Frame { left, top, width, height }, degrees)| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let across = width * cos.abs() + height * sin.abs();
        let down = width * sin.abs() + height * cos.abs();
        [
            left + (width - across) / 2.0,
            top + (height - down) / 2.0,
            left + (width + across) / 2.0,
            top + (height + down) / 2.0,
        ]
    });
    let outer =
        edges.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
    outer
        .map(|[left, top, right, bottom]| Frame {
            left,
            top,
            width: right - left,
            height: bottom - top,
        })
        .unwrap_or_default()
}

impl Deck {
    /// Its own, in degrees.
    pub(super) fn rotation(&self, shape: Shape) -> f64 {
        let own = self.lineage(shape).into_iter().find_map(|node| transform(self.xml(), node));
        own.and_then(|own| self.xml().number(own, "rot")).unwrap_or(0.0) / ANGLE_UNITS_A_DEGREE
    }

    pub(super) fn frame(&self, shape: Shape) -> Frame {
        let xml = self.xml();
        let own = self
            .lineage(shape)
            .into_iter()
            .find_map(|node| read(xml, transform(xml, node)?, "a:off", "a:ext"));
        let groups = xml.ancestors(shape.node).skip(1).filter(|node| xml.is(*node, "p:grpSp"));
        groups.fold(own.unwrap_or_default(), |frame, group| {
            out_of_group(xml, frame, group).unwrap_or(frame)
        })
    }

    /// The width and height of every slide.
    pub(super) fn slide_size(&self) -> (f64, f64) {
        let length = |name| length(self.xml(), self.root, "p:sldSz", name);
        length("cx").zip(length("cy")).unwrap_or((720.0, 540.0))
    }
}
