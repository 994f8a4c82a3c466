//! Places on a slide, in points and degrees.

use std::fmt;

use deskhand_base::{Failure, Result};

use super::{Canvas, Xml};

/// In a point.
pub const EMU: f64 = 12_700.0;
const DEGREE: f64 = 60_000.0;

/// A box, before it is turned clockwise about its centre.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
    pub rotation: f64,
}

type Point = (f64, f64);

/// As it is shown.
pub fn points(value: f64) -> f64 {
    (value * 10.0).round() / 10.0 + 0.0
}

pub(super) fn transform(shape: &Xml) -> Option<&Xml> {
    ["spPr/xfrm", "grpSpPr/xfrm", "xfrm"].into_iter().find_map(|path| shape.at(path))
}

pub(super) fn transform_mut(shape: &mut Xml) -> &mut Xml {
    match shape.name() {
        "graphicFrame" => shape.ensure("p:xfrm"),
        "grpSp" => shape.ensure("p:grpSpPr").ensure("a:xfrm"),
        _ => shape.ensure("p:spPr").ensure("a:xfrm"),
    }
}

fn ratio(outer: f64, inner: f64) -> f64 {
    if inner == 0.0 || outer == 0.0 { 1.0 } else { outer / inner }
}

impl Frame {
    pub fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left, top, width, height, rotation: 0.0 }
    }

    fn read(transform: &Xml, offset: &str, extent: &str) -> Option<Self> {
        let length = |element, name| Some(transform.at(element)?.number(name)? / EMU);
        let frame = Self::new(
            length(offset, "x")?,
            length(offset, "y")?,
            length(extent, "cx")?,
            length(extent, "cy")?,
        );
        Some(Self {
            rotation: (transform.number("rot").unwrap_or(0.0) / DEGREE).rem_euclid(360.0),
            ..frame
        })
    }

    /// A shape's own, in the coordinates of its group.
    pub fn of(shape: &Xml) -> Option<Self> {
        Self::read(transform(shape)?, "off", "ext")
    }

    fn write_as(self, transform: &mut Xml, offset: &str, extent: &str) {
        let emus = |points: f64| (points * EMU).round() as i64;
        transform.put(Xml::new(offset).with("x", emus(self.left)).with("y", emus(self.top)));
        transform.put(Xml::new(extent).with("cx", emus(self.width)).with("cy", emus(self.height)));
    }

    pub fn write(self, shape: &mut Xml) {
        let transform = transform_mut(shape);
        self.write_as(transform, "a:off", "a:ext");
        transform.unset("rot");
        if self.rotation != 0.0 {
            transform.set("rot", (self.rotation * DEGREE).round() as i64);
        }
    }

    /// For a new group, whose members keep their coordinates.
    pub fn write_group(self, group: &mut Xml) {
        self.write(group);
        self.write_as(transform_mut(group), "a:chOff", "a:chExt");
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn centre(self) -> Point {
        (self.left + self.width / 2.0, self.top + self.height / 2.0)
    }

    pub fn area(self) -> f64 {
        self.width * self.height
    }

    /// Where something lies that is this far from the centre before the turn.
    fn turned(self, (x, y): Point) -> Point {
        let ((sin, cos), centre) = (self.rotation.to_radians().sin_cos(), self.centre());
        (centre.0 + x * cos - y * sin, centre.1 + x * sin + y * cos)
    }

    /// A box within this one that turns with it. `inner` is measured from the top left corner.
    pub fn inside(self, inner: Self) -> Self {
        let (x, y) = self
            .turned((inner.centre().0 - self.width / 2.0, inner.centre().1 - self.height / 2.0));
        Self {
            left: x - inner.width / 2.0,
            top: y - inner.height / 2.0,
            rotation: (self.rotation + inner.rotation).rem_euclid(360.0),
            ..inner
        }
    }

    /// A member that lies on its side is stretched the other way.
    fn stretch(self, outer: Self, inner: Self) -> Point {
        let (across, down) = (ratio(outer.width, inner.width), ratio(outer.height, inner.height));
        if (45.0..135.0).contains(&(self.rotation % 180.0)) {
            (down, across)
        } else {
            (across, down)
        }
    }

    /// From the coordinates inside a group to those around it.
    pub(super) fn out_of(self, group: &Xml) -> Self {
        let Some(transform) = transform(group) else { return self };
        let Some((outer, inner)) = Self::of(group).zip(Self::read(transform, "chOff", "chExt"))
        else {
            return self;
        };
        let [flip_x, flip_y] = ["flipH", "flipV"]
            .map(|name| if transform.flag(name) == Some(true) { -1.0 } else { 1.0 });
        let x = (self.centre().0 - inner.centre().0) * ratio(outer.width, inner.width) * flip_x
            + outer.width / 2.0;
        let y = (self.centre().1 - inner.centre().1) * ratio(outer.height, inner.height) * flip_y
            + outer.height / 2.0;
        let (across, down) = self.stretch(outer, inner);
        let (width, height) = (self.width * across, self.height * down);
        outer.inside(Self {
            left: x - width / 2.0,
            top: y - height / 2.0,
            width,
            height,
            rotation: self.rotation * flip_x * flip_y,
        })
    }

    /// The other way, for a group that is neither turned nor flipped.
    fn within(self, group: &Xml) -> Option<Self> {
        let transform = transform(group)?;
        let (outer, inner) = (Self::of(group)?, Self::read(transform, "chOff", "chExt")?);
        let x = (self.centre().0 - outer.left) / ratio(outer.width, inner.width) + inner.left;
        let y = (self.centre().1 - outer.top) / ratio(outer.height, inner.height) + inner.top;
        let (across, down) = self.stretch(outer, inner);
        let (width, height) = (self.width / across, self.height / down);
        let is_plain = outer.rotation == 0.0
            && ["flipH", "flipV"].iter().all(|name| transform.flag(name) != Some(true));
        is_plain.then_some(Self {
            left: x - width / 2.0,
            top: y - height / 2.0,
            width,
            height,
            ..self
        })
    }

    /// Clockwise.
    fn corners(self) -> [Point; 4] {
        [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
            .map(|(x, y)| self.turned((x * self.width, y * self.height)))
    }

    /// The upright box around some.
    pub fn around(frames: impl IntoIterator<Item = Self>) -> Self {
        let (mut low, mut high) = ((f64::MAX, f64::MAX), (f64::MIN, f64::MIN));
        for (x, y) in frames.into_iter().flat_map(Self::corners) {
            (low, high) = ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)));
        }
        if low.0 > high.0 {
            Self::default()
        } else {
            Self::new(low.0, low.1, high.0 - low.0, high.1 - low.1)
        }
    }

    /// The area that two have in common, found by cutting one along each side of the other.
    pub fn shared(self, other: Self) -> f64 {
        let (mut outline, knife) = (self.corners().to_vec(), other.corners());
        let pairs = |points: &[Point]| {
            Vec::from_iter(points.iter().copied().zip(points.iter().copied().cycle().skip(1)))
        };
        for (from, to) in pairs(&knife) {
            let side =
                |(x, y): Point| (to.0 - from.0) * (y - from.1) - (to.1 - from.1) * (x - from.0);
            for (a, b) in pairs(&std::mem::take(&mut outline)) {
                outline.extend((side(a) >= 0.0).then_some(a));
                if (side(a) >= 0.0) != (side(b) >= 0.0) {
                    let share = side(a) / (side(a) - side(b));
                    outline.push((a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share));
                }
            }
        }
        (pairs(&outline).iter().map(|(a, b)| a.0 * b.1 - b.0 * a.1).sum::<f64>().abs() / 2.0)
            .min(other.area())
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [left, top, width, height, rotation] =
            [self.left, self.top, self.width, self.height, self.rotation].map(points);
        write!(out, "at {left}, {top}, size {width} × {height}")?;
        if rotation % 360.0 == 0.0 { Ok(()) } else { write!(out, ", turned {rotation}°") }
    }
}

impl Canvas {
    /// Gives a shape this place on the slide. A table's lines are scaled, and a group's box follows its members.
    pub fn place(&mut self, id: &str, frame: Frame) -> Result<()> {
        let item = self.item(id)?;
        let own =
            item.groups.iter().try_fold(frame, |frame, group| frame.within(group)).ok_or_else(
                || {
                    Failure::invalid(format!("Shape {id} is in a group that is turned or flipped."))
                        .advise("Move the group, or ungroup it first.")
                },
            )?;
        let (old, groups) =
            (item.frame, Vec::from_iter(item.path().into_iter().rev().map(str::to_owned)));
        let Some(shape) = self.shape_mut(id) else { return Ok(()) };
        own.write(shape);
        shape.visit(&mut |it| {
            let (name, factor) = match it.name() {
                "gridCol" => ("w", ratio(frame.width, old.width)),
                "tr" => ("h", ratio(frame.height, old.height)),
                _ => return,
            };
            it.set(name, (it.number(name).unwrap_or(0.0) * factor).round());
        });
        self.refit(groups);
        Ok(())
    }

    /// Draws groups, innermost first, around their members again.
    pub(super) fn refit(&mut self, groups: Vec<String>) {
        for id in groups {
            let Some(group) = self.shape_mut(&id) else { continue };
            let inner = Frame::around(group.children.iter().filter_map(Frame::of));
            inner.out_of(group).write(group);
            inner.write_as(transform_mut(group), "a:chOff", "a:chExt");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_decides_what_two_boxes_share() {
        let (bar, square) = (Frame::new(0.0, 45.0, 100.0, 10.0), Frame::new(40.0, 0.0, 20.0, 20.0));
        assert_eq!(bar.shared(square), 0.0);
        assert_eq!(points(Frame { rotation: 90.0, ..bar }.shared(square)), 200.0);
        assert_eq!(square.shared(Frame::new(50.0, 10.0, 0.0, 0.0)), 0.0);
    }

    #[test]
    fn a_group_scales_flips_and_turns_its_members() {
        let group = |attributes| {
            Xml::of(&format!(
                r#"<p:grpSp><p:grpSpPr><a:xfrm {attributes}><a:off x="1270000" y="0"/><a:ext cx="2540000" cy="1270000"/><a:chOff x="0" y="0"/><a:chExt cx="1270000" cy="1270000"/></a:xfrm></p:grpSpPr></p:grpSp>"#
            ))
        };
        let member = Frame::new(0.0, 0.0, 10.0, 10.0);
        assert_eq!(member.out_of(&group("")).to_string(), "at 100, 0, size 20 × 10");
        assert_eq!(member.out_of(&group("")).within(&group("")), Some(member));
        assert_eq!(member.out_of(&group(r#"flipH="1""#)).to_string(), "at 280, 0, size 20 × 10");
        assert_eq!(
            member.out_of(&group(r#"rot="5400000""#)).to_string(),
            "at 235, -45, size 20 × 10, turned 90°"
        );
    }
}
