//! One slide, with the layout and the master that it inherits from, and finding things on it.

use std::rc::Rc;

use deskhand_base::text::markers::escape;
use deskhand_base::text::{clip, list};
use deskhand_base::{Failure, Result};
use deskhand_ooxml::{Element, Xml};

use super::shape::identity_of;
use super::{
    DrawingXml, Layout, Part, ResolvedShape, Size, TextHolder, TextLocation, notes, shapes_of,
    shown, table,
};

#[derive(Clone)]
pub struct SlideXml {
    pub part: Part,
    pub layout: Rc<Layout>,
}

impl SlideXml {
    pub fn size(&self) -> Size {
        self.layout.master.slide_size
    }

    pub fn is_hidden(&self) -> bool {
        self.part.xml.flag("show") == Some(false)
    }

    pub fn title(&self) -> Option<String> {
        let title = self.shapes().into_iter().find(ResolvedShape::is_title)?;
        Some(shown::flat_lines(title.xml).join("\n"))
    }

    /// All shapes from back to front, with the members of a group after the group.
    pub fn shapes(&self) -> Vec<ResolvedShape<'_>> {
        shapes_of(&self.part.xml, &[&self.layout.xml, &self.layout.master.xml])
    }

    /// The ids of the shapes that are wanted, from back to front.
    pub fn shape_ids(&self, is_wanted: &dyn Fn(&ResolvedShape) -> bool) -> Vec<String> {
        let shapes = self.shapes().into_iter();
        shapes.filter(|shape| is_wanted(shape)).map(|shape| shape.id.to_owned()).collect()
    }

    /// The ids of the shapes that are in no group, from back to front.
    pub fn z_order(&self) -> Vec<String> {
        self.shape_ids(&|shape| shape.groups.is_empty())
    }

    /// The shape with an id as the model typed it.
    pub fn shape(&self, id: &str) -> Result<ResolvedShape<'_>> {
        let mut shapes = self.shapes();
        if let Some(index) = shapes.iter().position(|shape| shape.id == id.trim()) {
            return Ok(shapes.swap_remove(index));
        }
        let known =
            shapes.iter().map(|shape| format!("{} ({})", shape.id, escape(&clip(shape.name, 60))));
        Err(Failure::invalid(format!("The slide has no shape with the id “{}”.", clip(id, 40)))
            .advise(format!("Its shapes are {}.", list(known, 60))))
    }

    pub fn shape_mut(&mut self, id: &str) -> Option<&mut Xml> {
        self.part.xml.find_mut(&|element| is_shape(element, id))
    }

    /// The shape tree or the group that holds a shape, and the shape's index among its children.
    pub(crate) fn parent_mut(&mut self, id: &str) -> Option<(&mut Xml, usize)> {
        let index_in = |parent: &Xml| parent.elements().position(|child| stands_for(child, id));
        let is_parent = |element: &Xml| !is_alternative(element) && index_in(element).is_some();
        let parent = self.part.xml.find_mut(&is_parent)?;
        let index = index_in(parent)?;
        Some((parent, index))
    }

    pub fn free_id(&self) -> u64 {
        free_id_in(&self.part.xml)
    }

    /// Puts a shape in front of all others, or in the place of the shape that has its id.
    pub fn add(&mut self, shape: Xml) {
        let id = identity_of(&shape).and_then(|identity| identity.attr("id")).unwrap_or_default();
        if let Some(old) = self.shape_mut(id) {
            *old = shape;
        } else if let Some(tree) = self.part.xml.at_mut("cSld/spTree") {
            tree.push_before_extensions(shape);
        }
    }

    /// Takes a shape out of its parent, and leaves all that refers to it.
    pub(crate) fn detach(&mut self, id: &str) -> Option<Xml> {
        let (parent, index) = self.parent_mut(id)?;
        Some(parent.children.remove(index))
    }

    /// The shape or the cell at a location.
    pub fn holder(&self, location: &TextLocation) -> Option<&Xml> {
        if location.is_notes() {
            return notes::body(self);
        }
        let shape =
            self.part.xml.subtree().find(|element| is_shape(element, &location.shape_id))?;
        match location.cell {
            Some(index) => table::cell(shape, index),
            None => Some(shape),
        }
    }

    /// The shape or the cell at a location. A slide without notes gets them when they are asked
    /// for.
    pub fn holder_mut(&mut self, location: &TextLocation) -> Option<&mut Xml> {
        if location.is_notes() {
            return notes::ensure_body(self);
        }
        let shape = self.shape_mut(&location.shape_id)?;
        match location.cell {
            Some(index) => table::cell_mut(shape, index),
            None => Some(shape),
        }
    }

    /// All that can hold text on the slide, and then the notes.
    pub fn holders(&self) -> Vec<TextHolder<'_>> {
        let notes =
            notes::body(self).map(|xml| TextHolder { location: TextLocation::notes(), xml });
        self.shapes().iter().flat_map(ResolvedShape::holders).chain(notes).collect()
    }
}

/// One more than the highest id of a shape under `root`.
pub(crate) fn free_id_in(root: &Xml) -> u64 {
    let identities = root.subtree().filter(|element| element.is("cNvPr"));
    let highest = identities.filter_map(|identity| identity.number("id")).fold(1.0, f64::max);
    (highest + 1.0) as u64
}

fn is_alternative(element: &Xml) -> bool {
    matches!(element.name(), "AlternateContent" | "Choice" | "Fallback")
}

/// Whether an element is the shape, or wraps it together with what older versions show instead.
pub(crate) fn stands_for(element: &Xml, id: &str) -> bool {
    is_shape(element, id)
        || (is_alternative(element) && element.elements().any(|child| stands_for(child, id)))
}

fn is_shape(element: &Xml, id: &str) -> bool {
    !element.is("spTree")
        && identity_of(element).is_some_and(|identity| identity.attr("id") == Some(id))
}
