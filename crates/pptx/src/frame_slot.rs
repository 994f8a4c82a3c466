//! Where a new table, chart or picture goes on a slide.

use deskhand_ooxml::Xml;

use super::{Frame, Size, SlideXml};

/// The gap under the title, in points.
const TITLE_GAP: f64 = 10.0;

#[derive(Clone, Copy)]
pub enum Graphic {
    Table,
    Chart,
    Picture,
}

pub struct FrameSlot {
    /// A new id, or that of the empty placeholder which is replaced.
    pub id: u64,
    pub frame: Frame,
    /// The `ph` element of the placeholder that is replaced.
    pub placeholder: Option<Xml>,
}

impl FrameSlot {
    pub fn new(slide: &SlideXml, frame: Frame) -> Self {
        Self { id: slide.free_id(), frame, placeholder: None }
    }

    /// The first empty placeholder that takes the graphic, or else the room under the title.
    pub fn find(slide: &SlideXml, graphic: Graphic) -> Self {
        let shapes = slide.shapes();
        let empty = |wanted| {
            let mut shapes = shapes.iter();
            shapes.find(|shape| shape.is_empty_placeholder() && shape.placeholder_type == wanted)
        };
        let own_type = match graphic {
            Graphic::Table => "tbl",
            Graphic::Chart => "chart",
            Graphic::Picture => "pic",
        };
        if let Some(shape) = empty(Some(own_type)).or(empty(Some("obj"))) {
            let mut placeholder = shape.placeholder().cloned();
            if let Some(element) = &mut placeholder {
                element.remove_attr("hasCustomPrompt");
            }
            let id = shape.id.parse().unwrap_or(slide.free_id());
            return Self { id, frame: shape.frame, placeholder };
        }
        let Size { width, height } = slide.size();
        let title =
            shapes.iter().find(|shape| shape.is_title() && shape.frame.bottom() < height / 2.0);
        let top_margin = Frame::new(width * 0.07, 0.0, width * 0.86, height * 0.05);
        let above = title.map_or(top_margin, |title| title.frame);
        let top = above.bottom() + TITLE_GAP;
        Self::new(slide, Frame::new(above.left, top, above.width, height * 0.9 - top))
    }

    pub(crate) fn placeholder_text(&self) -> String {
        self.placeholder.as_ref().map(Xml::to_string).unwrap_or_default()
    }
}
