//! Places on a slide, in points and degrees.

use std::fmt;

use deskhand_ooxml::units::{ANGLE_UNITS_PER_DEGREE, EMU_PER_POINT};
use deskhand_ooxml::{Element, Xml};

use super::DrawingXml;

pub(crate) const FLIPS: [&str; 2] = ["flipH", "flipV"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy)]
struct Point {
    x: f64,
    y: f64,
}

/// A box, as it lies before it is turned clockwise about its center.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
    pub rotation: f64,
}

/// A length or an angle to one decimal, as it is shown and compared.
pub fn rounded(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 10.0).round() / 10.0 + 0.0
}

/// The `xfrm` element of any kind of shape.
pub(crate) fn transform(shape: &Xml) -> Option<&Xml> {
    ["spPr/xfrm", "grpSpPr/xfrm", "xfrm"].into_iter().find_map(|path| shape.at(path))
}

pub(crate) fn transform_mut(shape: &mut Xml) -> &mut Xml {
    match shape.name() {
        "graphicFrame" => shape.ensure("p:xfrm"),
        "grpSp" => shape.ensure("p:grpSpPr").ensure("a:xfrm"),
        _ => shape.ensure("p:spPr").ensure("a:xfrm"),
    }
}

/// `flip` is one of [`FLIPS`].
pub(crate) fn is_flipped(shape: &Xml, flip: &str) -> bool {
    transform(shape).and_then(|transform| transform.flag(flip)) == Some(true)
}

/// The factor that scales one length to another. A length of zero scales nothing.
pub(crate) fn scale(to: f64, from: f64) -> f64 {
    if from == 0.0 || to == 0.0 { 1.0 } else { to / from }
}

/// A group's box among its siblings, and the same box in the coordinates that its members use.
struct GroupFrames {
    outer: Frame,
    inner: Frame,
}

impl GroupFrames {
    fn of(group: &Xml) -> Option<Self> {
        let inner = Frame::read(transform(group)?, "chOff", "chExt")?;
        Some(Self { outer: Frame::of(group)?, inner })
    }

    fn scale(&self) -> Point {
        Point {
            x: scale(self.outer.width, self.inner.width),
            y: scale(self.outer.height, self.inner.height),
        }
    }

    /// How a member's width and height grow. One that lies on its side is stretched the other way.
    fn stretch(&self, member: Frame) -> Point {
        let Point { x, y } = self.scale();
        let is_on_its_side = (45.0..135.0).contains(&(member.rotation % 180.0));
        if is_on_its_side { Point { x: y, y: x } } else { Point { x, y } }
    }
}

impl Frame {
    pub fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left, top, width, height, rotation: 0.0 }
    }

    fn centered(center: Point, width: f64, height: f64, rotation: f64) -> Self {
        Self { left: center.x - width / 2.0, top: center.y - height / 2.0, width, height, rotation }
    }

    /// The frame that a shape itself sets, in the coordinates of its group.
    pub fn of(shape: &Xml) -> Option<Self> {
        Self::read(transform(shape)?, "off", "ext")
    }

    fn read(transform: &Xml, offset: &str, extent: &str) -> Option<Self> {
        let length = |element, name| Some(transform.child(element)?.number(name)? / EMU_PER_POINT);
        let degrees = transform.number("rot").unwrap_or(0.0) / ANGLE_UNITS_PER_DEGREE;
        Some(Self {
            left: length(offset, "x")?,
            top: length(offset, "y")?,
            width: length(extent, "cx")?,
            height: length(extent, "cy")?,
            rotation: degrees.rem_euclid(360.0),
        })
    }

    pub fn write(self, shape: &mut Xml) {
        let transform = transform_mut(shape);
        self.write_box(transform, "a:off", "a:ext");
        transform.remove_attr("rot");
        if self.rotation != 0.0 {
            transform.set_attr("rot", (self.rotation * ANGLE_UNITS_PER_DEGREE).round() as i64);
        }
    }

    /// Makes this a group's box in the coordinates that its members use.
    pub(crate) fn write_as_inner_frame(self, group: &mut Xml) {
        self.write_box(transform_mut(group), "a:chOff", "a:chExt");
    }

    fn write_box(self, transform: &mut Xml, offset: &str, extent: &str) {
        let emu = |points: f64| (points * EMU_PER_POINT).round() as i64;
        let Self { left, top, width, height, .. } = self;
        transform.put(Xml::new(offset).with_attr("x", emu(left)).with_attr("y", emu(top)));
        transform.put(Xml::new(extent).with_attr("cx", emu(width)).with_attr("cy", emu(height)));
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn area(self) -> f64 {
        self.width * self.height
    }

    fn center(self) -> Point {
        Point { x: self.left + self.width / 2.0, y: self.top + self.height / 2.0 }
    }

    /// Whether two frames are the same to the precision with which they are shown.
    pub fn looks_same(self, other: Self) -> bool {
        self.to_string() == other.to_string()
    }

    /// Where a point lies on the slide that is this far from the center before the turn.
    fn turned(self, x: f64, y: f64) -> Point {
        let (sin, cos) = self.rotation.to_radians().sin_cos();
        let center = self.center();
        Point { x: center.x + x * cos - y * sin, y: center.y + x * sin + y * cos }
    }

    /// The place of a box that lies in this one and turns with it. `inner` is measured from this
    /// box's top left corner.
    pub fn place_inside(self, inner: Self) -> Self {
        let Point { x, y } = inner.center();
        let center = self.turned(x - self.width / 2.0, y - self.height / 2.0);
        let rotation = (self.rotation + inner.rotation).rem_euclid(360.0);
        Self::centered(center, inner.width, inner.height, rotation)
    }

    /// Converts from the coordinates inside a group to those around it.
    pub(crate) fn out_of(self, group: &Xml) -> Self {
        let Some(frames) = GroupFrames::of(group) else { return self };
        let GroupFrames { outer, inner } = frames;
        let [flip_x, flip_y] = FLIPS.map(|flip| if is_flipped(group, flip) { -1.0 } else { 1.0 });
        let scale = frames.scale();
        let center = Point {
            x: (self.center().x - inner.center().x) * scale.x * flip_x + outer.width / 2.0,
            y: (self.center().y - inner.center().y) * scale.y * flip_y + outer.height / 2.0,
        };
        let stretch = frames.stretch(self);
        let rotation = self.rotation * flip_x * flip_y;
        let scaled =
            Self::centered(center, self.width * stretch.x, self.height * stretch.y, rotation);
        outer.place_inside(scaled)
    }

    /// The inverse of [`Self::out_of`]. `None` for a group that is turned or flipped.
    pub(crate) fn into_group(self, group: &Xml) -> Option<Self> {
        let frames = GroupFrames::of(group)?;
        let GroupFrames { outer, inner } = frames;
        if outer.rotation != 0.0 || FLIPS.iter().any(|flip| is_flipped(group, flip)) {
            return None;
        }
        let scale = frames.scale();
        let center = Point {
            x: (self.center().x - outer.left) / scale.x + inner.left,
            y: (self.center().y - outer.top) / scale.y + inner.top,
        };
        let stretch = frames.stretch(self);
        Some(Self::centered(center, self.width / stretch.x, self.height / stretch.y, self.rotation))
    }

    /// The corners, in clockwise order.
    fn corners(self) -> [Point; 4] {
        [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
            .map(|(x, y)| self.turned(x * self.width, y * self.height))
    }

    /// The smallest upright box around some frames.
    pub fn around(frames: impl IntoIterator<Item = Self>) -> Self {
        let mut low = Point { x: f64::MAX, y: f64::MAX };
        let mut high = Point { x: f64::MIN, y: f64::MIN };
        for Point { x, y } in frames.into_iter().flat_map(Self::corners) {
            low = Point { x: low.x.min(x), y: low.y.min(y) };
            high = Point { x: high.x.max(x), y: high.y.max(y) };
        }
        if low.x > high.x {
            return Self::default();
        }
        Self::new(low.x, low.y, high.x - low.x, high.y - low.y)
    }

    /// The smallest upright box around this one.
    pub fn bounding_box(self) -> Self {
        Self::around([self])
    }

    /// The area that two frames have in common. One is clipped along each side of the other, by the
    /// method of Sutherland and Hodgman.
    pub fn shared_area(self, other: Self) -> f64 {
        let mut polygon = self.corners().to_vec();
        for (from, to) in edges(&other.corners()) {
            // The depth is positive on the inner side of this edge.
            let depth =
                |Point { x, y }| (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
            for (start, end) in edges(&std::mem::take(&mut polygon)) {
                if depth(start) >= 0.0 {
                    polygon.push(start);
                }
                if (depth(start) >= 0.0) != (depth(end) >= 0.0) {
                    let share = depth(start) / (depth(start) - depth(end));
                    polygon.push(Point {
                        x: start.x + (end.x - start.x) * share,
                        y: start.y + (end.y - start.y) * share,
                    });
                }
            }
        }
        let twice_the_area: f64 =
            edges(&polygon).map(|(start, end)| start.x * end.y - end.x * start.y).sum();
        (twice_the_area.abs() / 2.0).min(other.area())
    }
}

/// The start and the end of each side of a polygon.
fn edges(corners: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

impl fmt::Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [left, top, width, height, rotation] =
            [self.left, self.top, self.width, self.height, self.rotation].map(rounded);
        write!(out, "at {left}, {top}, size {width} × {height}")?;
        if rotation % 360.0 != 0.0 {
            write!(out, ", turned {rotation}°")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drawing_xml::fragment;

    #[test]
    fn a_turn_decides_what_two_boxes_share() {
        let bar = Frame::new(0.0, 45.0, 100.0, 10.0);
        let square = Frame::new(40.0, 0.0, 20.0, 20.0);
        assert_eq!(bar.shared_area(square), 0.0);
        assert_eq!(rounded(Frame { rotation: 90.0, ..bar }.shared_area(square)), 200.0);
        assert_eq!(square.shared_area(Frame::new(50.0, 10.0, 0.0, 0.0)), 0.0);
    }

    #[test]
    fn a_group_scales_flips_and_turns_its_members() {
        let group = |attributes| {
            fragment(&format!(
                "<p:grpSp><p:grpSpPr><a:xfrm {attributes}>\
                 <a:off x='1270000' y='0'/><a:ext cx='2540000' cy='1270000'/>\
                 <a:chOff x='0' y='0'/><a:chExt cx='1270000' cy='1270000'/>\
                 </a:xfrm></p:grpSpPr></p:grpSp>"
            ))
        };
        let member = Frame::new(0.0, 0.0, 10.0, 10.0);
        let shown = |attributes| member.out_of(&group(attributes)).to_string();
        assert_eq!(shown(""), "at 100, 0, size 20 × 10");
        assert_eq!(member.out_of(&group("")).into_group(&group("")), Some(member));
        assert_eq!(shown("flipH='1'"), "at 280, 0, size 20 × 10");
        assert_eq!(shown("rot='5400000'"), "at 235, -45, size 20 × 10, turned 90°");
    }
}
