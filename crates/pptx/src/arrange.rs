//! Moving, deleting, stacking and grouping shapes, each as PowerPoint does it.

use deskhand_base::{Failure, Result};
use deskhand_ooxml::{Element, Xml};

use super::animations::remove_animations;
use super::geometry::{FLIPS, is_flipped, scale, transform_mut};
use super::{DrawingXml, Frame, ResolvedShape, ShapeKind, SlideXml, create};

impl SlideXml {
    /// Gives a shape this place on the slide. A table's rows and columns are scaled with it, and
    /// the groups around it are fitted to their members again.
    pub fn set_frame(&mut self, id: &str, frame: Frame) -> Result<()> {
        let shape = self.shape(id)?;
        let Some(own) = shape.groups.iter().try_fold(frame, |frame, group| frame.into_group(group))
        else {
            let message = format!("Shape {id} is in a group that is turned or flipped.");
            return Err(Failure::invalid(message).advise("Move the group, or ungroup it first."));
        };
        let old = shape.frame;
        let group_ids = shape.group_ids();
        let Some(xml) = self.shape_mut(id) else { return Ok(()) };
        own.write(xml);
        xml.visit(&mut |element| {
            let (side, factor) = match element.name() {
                "gridCol" => ("w", scale(frame.width, old.width)),
                "tr" => ("h", scale(frame.height, old.height)),
                _ => return,
            };
            element.set_attr(side, (element.number(side).unwrap_or(0.0) * factor).round());
        });
        self.fit_groups(&group_ids);
        Ok(())
    }

    /// Draws nested groups, which are given outermost first, around their members again.
    pub(crate) fn fit_groups(&mut self, group_ids: &[String]) {
        for id in group_ids.iter().rev() {
            let Some(group) = self.shape_mut(id) else { continue };
            let members = group.elements().filter(|child| !child.is("grpSpPr"));
            let inner = Frame::around(members.filter_map(Frame::of));
            inner.out_of(group).write(group);
            inner.write_as_inner_frame(group);
        }
    }

    /// Deletes a shape with its animations. Its group shrinks, or goes too if it is left empty.
    pub fn delete_shape(&mut self, id: &str) {
        let shapes = self.shapes();
        // `Self::shape` would trim the id, which could lead from a group back to its member.
        let Some(shape) = shapes.iter().find(|shape| shape.id == id) else { return };
        let group_ids = shape.group_ids();
        if let Some(group) = group_ids.last() {
            let stays_in_group = |other: &ResolvedShape| {
                other.id != group && other.is_within(group) && !other.is_within(id)
            };
            if !shapes.iter().any(stays_in_group) {
                return self.delete_shape(group);
            }
        }
        let deleted = self.shape_ids(&|shape| shape.is_within(id));
        self.detach(id);
        self.fit_groups(&group_ids);
        // Connectors let go of the deleted shapes.
        self.part.xml.prune(&|element| {
            matches!(element.name(), "stCxn" | "endCxn")
                && deleted.iter().any(|id| element.attr("id") == Some(id))
        });
        remove_animations(&mut self.part.xml, &deleted);
    }

    /// Moves a shape to this index among its siblings, counted from the back.
    pub fn set_z_index(&mut self, id: &str, z_index: usize) {
        let Some((parent, index)) = self.parent_mut(id) else { return };
        let shape = parent.children.remove(index);
        let first = parent.position("grpSpPr").map_or(0, |index| index + 1);
        let end = parent.position("extLst").unwrap_or(parent.children.len());
        parent.children.insert(first.saturating_add(z_index).min(end), shape);
    }

    /// Groups shapes, and gives the group's id. It takes the place of its foremost member.
    pub fn group(&mut self, ids: &[String]) -> Result<String> {
        let members = ids.iter().map(|id| self.shape(id)).collect::<Result<Vec<_>>>()?;
        let can_be_grouped = |shape: &ResolvedShape| {
            !shape.is_placeholder() && shape.kind != ShapeKind::Table && shape.groups.is_empty()
        };
        if members.len() < 2 || !members.iter().all(can_be_grouped) {
            return Err(Failure::invalid(
                "A group takes two or more shapes, and no placeholder, table or member of another \
                 group.",
            ));
        }
        let id = self.free_id();
        let mut group = create::group(id, &create::default_name("Group", id));
        // With the same box inside and outside, the members keep their coordinates.
        let frame = Frame::around(members.iter().map(|member| member.frame));
        frame.write(&mut group);
        frame.write_as_inner_frame(&mut group);
        let z_order = self.z_order();
        for member in z_order.iter().filter(|id| ids.contains(id)) {
            group.children.extend(self.detach(member));
        }
        self.add(group);
        let id = id.to_string();
        let foremost = z_order.iter().rposition(|id| ids.contains(id)).unwrap_or(0);
        self.set_z_index(&id, (foremost + 1).saturating_sub(ids.len()));
        Ok(id)
    }

    pub fn ungroup(&mut self, id: &str) -> Result<()> {
        let group = self.shape(id)?;
        if group.kind != ShapeKind::Group || !group.groups.is_empty() {
            return Err(Failure::invalid(format!("Shape {id} is no group, or is inside another.")));
        }
        let mut members = group.xml.children.clone();
        members.retain(|child| !matches!(child.name(), "nvGrpSpPr" | "grpSpPr" | "extLst"));
        for member in &mut members {
            take_over_from_group(member, group.xml);
        }
        if let Some((parent, index)) = self.parent_mut(id) {
            parent.children.splice(index..=index, members);
        }
        remove_animations(&mut self.part.xml, &[id.to_owned()]);
        Ok(())
    }
}

/// Sets on a member the place, the flips and the fill that it had through its group.
fn take_over_from_group(member: &mut Xml, group: &Xml) {
    let Some(frame) = Frame::of(member) else { return };
    frame.out_of(group).write(member);
    for flip in FLIPS {
        if is_flipped(group, flip) {
            let transform = transform_mut(member);
            transform.set_attr(flip, u8::from(transform.flag(flip) != Some(true)));
        }
    }
    if let Some(fill) = group.child("grpSpPr").and_then(Xml::fill) {
        for properties in member.named_mut("spPr") {
            if properties.child("grpFill").is_some() {
                properties.put(fill.clone());
            }
        }
    }
}
