//! The steps that delete, add, move, format and restack shapes.

use deskhand_base::changes::BeforeAfter;
use deskhand_ooxml::units::EMU_PER_POINT;
use deskhand_ooxml::{Element, Xml};

use super::{ApiCall, ApiFill, ApiStep, Differ, NewShape};
use crate::model::pptx::merge::grid;
use crate::model::pptx::table::{self, Axis};
use crate::model::pptx::{
    DrawingXml, Frame, FrameSlot, Preset, ResolvedShape, ShapeKind, create, rounded, set_format,
    text,
};
use crate::model::reorder::{Move, fewest_moves};

impl Differ<'_> {
    pub(super) fn change_shapes(&mut self) -> Option<()> {
        let wanted = self.wanted.shapes();
        self.remove_shapes(&wanted)?;
        let remaining = self.slide.clone();
        let remaining = remaining.shapes();

        // PowerPoint gives each new shape the next id, so they are added in the order of theirs.
        let mut added: Vec<&ResolvedShape> =
            wanted.iter().filter(|shape| remaining.iter().all(|old| old.id != shape.id)).collect();
        added.sort_by_key(|shape| (shape.id.len(), shape.id));
        for shape in added {
            self.add_shape(shape)?;
        }

        for shape in &wanted {
            let mut namesakes = remaining.iter().filter(|old| old.id == shape.id);
            if !namesakes.clone().any(|old| old.xml == shape.xml && old.frame == shape.frame) {
                self.change_shape(namesakes.next(), shape)?;
            }
        }
        self.restack();
        Some(())
    }

    /// A group that goes is ungrouped if any of its members stays, and otherwise deleted.
    fn remove_shapes(&mut self, wanted: &[ResolvedShape]) -> Option<()> {
        let stays = |shape: &ResolvedShape| wanted.iter().any(|new| new.id == shape.id);
        let original = self.slide.clone();
        let shapes = original.shapes();
        for shape in shapes.iter().filter(|shape| !stays(shape)) {
            // The shape may have gone with its group already, or have left that group.
            let Ok(present) = self.slide.shape(shape.id) else { continue };
            let id_path = present.id_path();
            let call = if shapes.iter().any(|member| member.is_within(shape.id) && stays(member)) {
                self.slide.ungroup(shape.id).ok()?;
                ApiCall::Ungroup
            } else {
                self.slide.delete_shape(shape.id);
                ApiCall::Delete
            };
            self.steps.push(ApiStep { id_path, cell: None, call });
        }
        Some(())
    }

    /// Adds a bare shape of the right kind, which later steps format and fill.
    fn add_shape(&mut self, shape: &ResolvedShape) -> Option<()> {
        let id = self.slide.free_id();
        if shape.id != id.to_string() || !shape.groups.is_empty() || shape.is_placeholder() {
            return None;
        }
        let frame = Frame { rotation: 0.0, ..shape.frame };
        let new = match shape.kind {
            ShapeKind::TextBox => {
                self.slide.add(create::text_box(id, frame));
                NewShape::TextBox(frame)
            }
            ShapeKind::Line => {
                self.slide.add(create::line(id, frame));
                NewShape::Line(frame)
            }
            ShapeKind::Shape => {
                let preset = Preset::from_xml(shape.xml.attr_at("spPr/prstGeom", "prst")?)?;
                self.slide.add(create::shape(id, frame, preset));
                NewShape::Geometric { frame, preset }
            }
            ShapeKind::Table => {
                let rows = table::sizes(shape.xml, Axis::Row).len();
                let columns = table::sizes(shape.xml, Axis::Column).len();
                let texts = vec![vec![String::new(); columns]; rows];
                let slot = FrameSlot { id, frame, placeholder: None };
                self.slide.add(table::new(&slot, &texts).ok()?);
                NewShape::Table { frame, rows, columns }
            }
            ShapeKind::Group => {
                let member_ids = self.wanted.shape_ids(&|member| member.group_ids() == [shape.id]);
                self.slide.group(&member_ids).ok()?;
                NewShape::Group { member_ids }
            }
            _ => return None,
        };
        self.push(shape, None, ApiCall::AddShape(new));
        Some(())
    }

    /// `old` is `None` for a shape that has just been added.
    fn change_shape(&mut self, old: Option<&ResolvedShape>, shape: &ResolvedShape) -> Option<()> {
        // The API cannot put a table, a chart or a picture into a placeholder.
        if old.is_some_and(|old| old.kind != shape.kind) {
            return None;
        }
        if shape.kind == ShapeKind::Table {
            self.change_grid(shape)?;
        }
        // A group's box follows its members, so it is set only where the group moves as a whole.
        let member_frames = |group: &Xml| -> Vec<String> {
            group.elements().filter_map(Frame::of).map(|frame| frame.to_string()).collect()
        };
        if shape.kind != ShapeKind::Group
            || old.is_some_and(|old| member_frames(old.xml) == member_frames(shape.xml))
        {
            self.change_frame(shape)?;
        }
        self.change_properties(shape)?;
        for holder in shape.holders() {
            self.change_text(shape, &holder)?;
        }
        Some(())
    }

    fn change_grid(&mut self, shape: &ResolvedShape) -> Option<()> {
        let old = table::map_cells(self.slide.shape_mut(shape.id)?, text::plain);
        let new = table::map_cells(shape.xml, text::plain);
        for (axis, index, change) in grid::changes(&old, &new) {
            table::change_grid(self.slide.shape_mut(shape.id)?, axis, index, change).ok()?;
            self.push(shape, None, ApiCall::ChangeGrid { axis, index, change });
        }
        for axis in Axis::BOTH {
            let old = table::sizes(self.slide.shape_mut(shape.id)?, axis);
            let new = table::sizes(shape.xml, axis);
            for (index, (old, points)) in old.into_iter().zip(new).enumerate() {
                if rounded(old) != rounded(points) {
                    table::set_size(self.slide.shape_mut(shape.id)?, axis, index, points);
                    self.push(shape, None, ApiCall::SetGridSize { axis, index, points });
                }
            }
        }
        Some(())
    }

    fn change_frame(&mut self, shape: &ResolvedShape) -> Option<()> {
        let old = self.slide.shape(shape.id).ok()?.frame;
        if old.looks_same(shape.frame) {
            return Some(());
        }
        let new = match shape.kind {
            // A table's size follows from its rows and columns.
            ShapeKind::Table => Frame { width: old.width, height: old.height, ..shape.frame },
            _ => shape.frame,
        };
        self.slide.set_frame(shape.id, new).ok()?;
        self.push(shape, None, ApiCall::SetFrame(BeforeAfter::new(old, new)));
        if rounded(old.rotation) != rounded(new.rotation) {
            self.push(shape, None, ApiCall::SetRotation { degrees: new.rotation });
        }
        Some(())
    }

    /// The name, the alt text, the fill and the outline.
    fn change_properties(&mut self, shape: &ResolvedShape) -> Option<()> {
        let old = self.slide.shape(shape.id).ok()?;
        let sides = BeforeAfter::new(old.xml, shape.xml);
        let fill_at = |path| {
            let fills = sides.map(|side| side.at(path).and_then(Xml::fill));
            ApiFill::between(fills.before, fills.after)
        };
        let widths = sides.map(|side| side.at("spPr/ln")?.number("w"));

        let mut calls = Vec::new();
        if old.name != shape.name {
            calls.push(ApiCall::SetName(shape.name.to_owned()));
        }
        if old.alt_text() != shape.alt_text() {
            calls.push(ApiCall::SetAltText(shape.alt_text().to_owned()));
        }
        calls.extend(fill_at("spPr").map(ApiCall::SetFill));
        if let Some(emu) = widths.after
            && !widths.is_unchanged()
        {
            calls.push(ApiCall::SetOutlineWidth { points: emu / EMU_PER_POINT });
        }
        calls.extend(fill_at("spPr/ln").map(ApiCall::SetOutlineFill));

        for call in calls {
            let xml = self.slide.shape_mut(shape.id)?;
            match &call {
                ApiCall::SetName(name) => set_format::set_name(xml, name),
                ApiCall::SetAltText(text) => set_format::set_alt_text(xml, text),
                ApiCall::SetFill(fill) => set_format::set_fill(xml, fill.to_xml()),
                ApiCall::SetOutlineFill(fill) => set_format::set_outline_fill(xml, fill.to_xml()),
                ApiCall::SetOutlineWidth { points } => set_format::set_outline_width(xml, *points),
                _ => {}
            }
            self.push(shape, None, call);
        }
        Some(())
    }

    fn restack(&mut self) {
        let order = self.slide.z_order();
        for Move { id, from, to } in fewest_moves(&order, &self.wanted.z_order()) {
            self.slide.set_z_index(&id, to);
            let call = ApiCall::SetZIndex { from, to, shape_count: order.len() };
            self.steps.push(ApiStep { id_path: vec![id], cell: None, call });
        }
    }
}
