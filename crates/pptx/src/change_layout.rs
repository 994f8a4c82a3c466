//! Giving a slide another layout, as PowerPoint does it.

use std::rc::Rc;

use deskhand_ooxml::Element;

use super::{Layout, PlaceholderFamily, ResolvedShape, ShapeKind, SlideXml, create, shapes_of};

impl SlideXml {
    /// Each placeholder moves to one of the new layout. One that finds none is deleted if it is
    /// empty, and otherwise stays where it is. The layout's other placeholders are added, empty.
    pub fn change_layout(&mut self, layout: &Rc<Layout>) {
        let mut free = shapes_of(&layout.xml, &[]);
        free.retain(ResolvedShape::is_placeholder);
        let old = self.clone();
        let mut placeholders = old.shapes();
        placeholders.retain(ResolvedShape::is_placeholder);
        // Those with content choose first.
        placeholders.sort_by_key(ResolvedShape::is_empty_placeholder);
        for shape in &placeholders {
            let same_type = free.iter().position(|place| {
                place.placeholder_type == shape.placeholder_type && can_take(place, shape)
            });
            if let Some(index) = same_type.or(free.iter().position(|place| can_take(place, shape)))
            {
                self.bind_placeholder(shape.id, &free.remove(index));
            } else if !shape.is_empty_placeholder()
                && let Some(xml) = self.shape_mut(shape.id)
            {
                shape.frame.write(xml);
            } else {
                self.delete_shape(shape.id);
            }
        }
        for place in free.iter().filter(|place| !place.is_header_footer()) {
            if let Some(element) = place.placeholder() {
                self.add(create::placeholder(self.free_id(), place.name, element.clone()));
            }
        }
        self.layout = layout.clone();
    }

    /// Makes a placeholder of the slide inherit from `place`.
    fn bind_placeholder(&mut self, id: &str, place: &ResolvedShape) {
        let own = self.shape_mut(id).and_then(|shape| shape.find_mut(&|element| element.is("ph")));
        if let (Some(own), Some(wanted)) = (own, place.placeholder()) {
            own.attributes = wanted.attributes.clone();
            own.remove_attr("hasCustomPrompt");
        }
    }
}

/// Whether a placeholder of a layout can take what one of a slide holds.
fn can_take(place: &ResolvedShape, shape: &ResolvedShape) -> bool {
    if place.family() != shape.family() {
        return false;
    }
    let is_text = |shape: &ResolvedShape| shape.is_text_placeholder() && shape.xml.is("sp");
    if place.family() != Some(PlaceholderFamily::Body) || (is_text(place) && is_text(shape)) {
        return true;
    }
    match (place.placeholder_type, shape.kind) {
        (Some("obj"), _)
        | (Some("tbl"), ShapeKind::Table)
        | (Some("chart"), ShapeKind::Chart)
        | (Some("pic"), ShapeKind::Picture) => true,
        (Some("body"), _) if !shape.xml.is("sp") => false,
        (own, _) => own == shape.placeholder_type,
    }
}
