//! Stacking and grouping shapes, and giving a slide another layout.

use anyhow::Context;

use super::Deck;
use super::edit::{write_box, write_frame};
use super::geometry::{ANGLE_UNITS_A_DEGREE, Frame, around, transform};
use super::shapes::{Shape, family, placeholder, shapes_of_page};
use super::slides::Page;
use crate::ooxml::{Node, escape};
use crate::protocol::{Error, Result};

impl Deck {
    pub(super) fn restack(&mut self, shape: Shape, position: &str) -> Result<()> {
        let stack = self.shapes(shape.slide);
        let at = stack
            .iter()
            .position(|other| *other == shape)
            .ok_or_else(|| Error::lacks("stacking a shape in a group"))?;
        let to = match position {
            "BringToFront" => stack.len() - 1,
            "BringForward" => (at + 1).min(stack.len() - 1),
            "SendBackward" => at.saturating_sub(1),
            _ => 0,
        };
        let own = self.outermost(shape);
        let other = self.outermost(stack[to]);
        let xml = self.editing(shape)?;
        if to != at {
            xml.detach(own);
            if to > at { xml.insert_after(other, own) } else { xml.insert_before(other, own) }
        }
        Ok(())
    }

    /// The group takes the place of its foremost member.
    pub(super) fn group(&mut self, slide: usize, ids: &[String]) -> Result<Shape> {
        let members = Vec::from_iter(
            self.shapes(slide)
                .into_iter()
                .filter(|shape| ids.iter().any(|id| id == self.label(*shape, "id"))),
        );
        let is_fit = |shape: &Shape| !matches!(self.kind(*shape), "Placeholder" | "Table");
        if members.len() != ids.len() || members.len() < 2 || !members.iter().all(is_fit) {
            return Err(Error::invalid_argument("These shapes cannot be grouped."));
        }
        let frame =
            around(members.iter().map(|member| (self.frame(*member), self.rotation(*member))));
        let content =
            "<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr><a:xfrm/></p:grpSpPr></p:grpSp>";
        let group = self.add_shape(
            slide,
            "Group",
            &|label| format!("<p:grpSp><p:nvGrpSpPr>{label}{content}"),
            frame,
        )?;
        let nodes = Vec::from_iter(members.iter().map(|member| self.outermost(*member)));
        let xml = &mut self.package.xml;
        write_box(
            xml,
            transform(xml, group.node).context("the group has no box")?,
            ["a:chOff", "a:chExt"],
            frame,
        );
        xml.detach(group.node);
        xml.insert_after(nodes[nodes.len() - 1], group.node);
        for node in nodes {
            xml.detach(node);
            xml.append(group.node, node);
        }
        Ok(group)
    }

    pub(super) fn ungroup(&mut self, group: Shape) -> Result<()> {
        if !self.shapes(group.slide).contains(&group) {
            return Err(Error::lacks("ungrouping a group in a group"));
        }
        let members = self.members(group).unwrap_or_default();
        let placed = Vec::from_iter(members.iter().map(|member| {
            (member.node, self.outermost(*member), self.frame(*member), self.rotation(*member))
        }));
        let turn = self.rotation(group);
        let xml = self.editing(group)?;
        let flips = ["flipH", "flipV"].map(|name| {
            (name, transform(xml, group.node).and_then(|own| xml.flag(own, name)) == Some(true))
        });
        for (node, outermost, frame, rotation) in placed {
            write_frame(xml, node, frame)?;
            let own = transform(xml, node).context("the shape has no box")?;
            let rotation = (turn + if flips[0].1 == flips[1].1 { rotation } else { -rotation })
                .rem_euclid(360.0);
            xml.remove_attribute(own, "rot");
            if rotation != 0.0 {
                xml.set_attribute(
                    own,
                    "rot",
                    &(rotation * ANGLE_UNITS_A_DEGREE).round().to_string(),
                );
            }
            for (name, _) in flips.iter().filter(|(_, is_flipped)| *is_flipped) {
                xml.set_attribute(
                    own,
                    name,
                    if xml.flag(own, name) == Some(true) { "0" } else { "1" },
                );
            }
            xml.detach(outermost);
            xml.insert_before(group.node, outermost);
        }
        self.delete(group)
    }

    /// Each placeholder takes the first of the layout's that has its type, or else that can hold
    /// the same.
    pub(super) fn apply_layout(&mut self, slide: usize, layout: &Page) -> Result<()> {
        self.place_of(slide)?;
        let master = self
            .masters
            .iter()
            .find(|master| master.layouts.iter().any(|other| other.root == layout.root));
        let master =
            master.ok_or_else(|| Error::invalid_argument("That is no layout."))?.page.clone();
        let xml = self.xml();
        let kind = |node: Node| xml.attribute(node, "type").unwrap_or("obj");
        let mut free = Vec::from_iter(
            shapes_of_page(xml, layout.root)
                .into_iter()
                .filter_map(|node| Some((node, placeholder(xml, node)?))),
        );
        let is_empty = |shape: Shape| {
            self.text_holder(shape).is_ok_and(|holder| self.text(holder).trim().is_empty())
        };
        let mut own = Vec::from_iter(
            self.shapes(slide)
                .into_iter()
                .filter_map(|shape| Some((shape, placeholder(xml, shape.node)?))),
        );
        own.sort_by_key(|&(shape, _)| is_empty(shape));
        let mut fates: Vec<(Shape, Node, Option<Node>, Option<Frame>)> = Vec::new();
        for (shape, role) in own {
            let takes = |place: Node| match (self.content_kind(shape), kind(place)) {
                _ if family(xml, place) != family(xml, role) => false,
                _ if family(xml, place) != "body" => true,
                (_, "obj") | ("Table", "tbl") | ("Chart", "chart") | ("Image", "pic") => true,
                (_, "body" | "subTitle") => {
                    xml.is(shape.node, "p:sp") && matches!(kind(role), "body" | "subTitle" | "obj")
                }
                _ => kind(place) == kind(role),
            };
            let same =
                free.iter().position(|&(_, place)| kind(place) == kind(role) && takes(place));
            let place = same
                .or(free.iter().position(|&(_, place)| takes(place)))
                .map(|at| free.remove(at).1);
            let frame = if is_empty(shape) { None } else { Some(self.frame(shape)) };
            fates.push((shape, role, place, frame));
        }
        free.retain(|&(_, place)| matches!(family(xml, place), "title" | "body"));
        for (shape, role, place, frame) in fates {
            match (place, frame) {
                (Some(place), _) => self.take_role(role, place),
                (None, Some(frame)) => write_frame(&mut self.package.xml, shape.node, frame)?,
                (None, None) => self.delete(shape)?,
            }
        }
        for (node, place) in free {
            let name = escape(self.label(Shape { slide, node }, "name"));
            let id = self.free_id(slide);
            let shape = self.package.xml.fragment(&format!(
                "<p:sp><p:nvSpPr><p:cNvPr id=\"{id}\" name=\"{name}\"/><p:cNvSpPr><a:spLocks \
                 noGrp=\"1\"/></p:cNvSpPr><p:nvPr><p:ph/></p:nvPr></p:nvSpPr><p:spPr/><p:txBody>\
                 <a:bodyPr/><a:lstStyle/><a:p/></p:txBody></p:sp>"
            ))?;
            self.take_role(
                placeholder(self.xml(), shape).context("the placeholder has no role")?,
                place,
            );
            self.put_in_front(slide, shape)?;
        }
        let part = self.slides[slide].page.part.clone();
        for link in
            self.package.relationships(&part)?.iter().filter(|link| link.kind() == "slideLayout")
        {
            self.package.unlink(&part, &link.id)?;
        }
        self.package.link(&part, "slideLayout", &layout.part)?;
        self.slides[slide].layout = layout.clone();
        self.slides[slide].master = master;
        Ok(())
    }

    fn take_role(&mut self, own: Node, of_layout: Node) {
        let xml = &mut self.package.xml;
        for name in ["type", "orient", "sz", "idx"] {
            xml.remove_attribute(own, name);
            if let Some(value) = xml.attribute(of_layout, name).map(str::to_owned) {
                xml.set_attribute(own, name, &value);
            }
        }
    }
}
