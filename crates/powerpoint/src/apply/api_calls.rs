//! Queueing the steps of an [`ApiDiff`](crate::edit::api_diff::ApiDiff).

use std::collections::HashMap;

use deskhand_base::changes::BeforeAfter;
use deskhand_ooxml::units::CENTIPOINTS_PER_POINT;
use serde_json::json;

use super::text::{queue_rewrite, substring};
use crate::bindings::{
    ConnectorType, GeometricShapeType, ParagraphHorizontalAlignment, Shape, ShapeAutoSize,
    ShapeCollection, ShapeFontUnderlineStyle, ShapeZOrder, Slide, SlideLayout, TableCell,
    TextVerticalAlignment,
};
use crate::edit::api_diff::{ApiCall, ApiFill, ApiStep, NewShape, Substring};
use crate::model::pptx::table::{Axis, GridChange};
use crate::model::pptx::{
    Alignment, Anchor, CellIndex, Frame, Preset, TextProperty, Underline, rounded,
};
use crate::read::shapes;

/// `layout` is the one that a step applies, if any does.
pub(super) fn queue_steps(slide: &Slide, steps: &[ApiStep], layout: Option<&SlideLayout>) {
    // PowerPoint chooses the ids of new shapes, so they are reached through what it returns.
    let mut added: HashMap<&String, Shape> = HashMap::new();
    for ApiStep { id_path, cell, call } in steps {
        let collection = slide.shapes();
        let Some(id) = id_path.last() else {
            if let Some(layout) = layout {
                slide.apply_layout(layout);
            }
            continue;
        };
        if let ApiCall::AddShape(new) = call {
            added.insert(id, add_shape(&collection, new));
        } else {
            let shape = added.get(id).cloned().unwrap_or_else(|| shapes::handle(slide, id_path));
            change_shape(&shape, *cell, call);
        }
    }
}

fn add_shape(shapes: &ShapeCollection, new: &NewShape) -> Shape {
    let options = |Frame { left, top, width, height, .. }: &Frame| {
        Some(json!({"left": left, "top": top, "width": width, "height": height}))
    };
    match new {
        NewShape::TextBox(frame) => {
            // A new text box shrinks to its text, so it gets its size again once that is turned
            // off.
            let shape = shapes.add_text_box("", options(frame));
            shape.text_frame().set_auto_size_setting(ShapeAutoSize::AutoSizeNone);
            shape.text_frame().set_word_wrap(true);
            shape.set_width(frame.width);
            shape.set_height(frame.height);
            shape
        }
        NewShape::Geometric { frame, preset } => {
            shapes.add_geometric_shape(geometric_type(*preset), options(frame))
        }
        NewShape::Line(frame) => shapes.add_line(Some(ConnectorType::Straight), options(frame)),
        NewShape::Table { frame, rows, columns } => {
            shapes.add_table(*rows as f64, *columns as f64, options(frame))
        }
        NewShape::Group { member_ids } => shapes.add_group(member_ids),
    }
}

fn geometric_type(preset: Preset) -> GeometricShapeType {
    match preset {
        Preset::Rectangle => GeometricShapeType::Rectangle,
        Preset::RoundedRectangle => GeometricShapeType::RoundRectangle,
        Preset::Ellipse => GeometricShapeType::Ellipse,
        Preset::Triangle => GeometricShapeType::Triangle,
        Preset::Diamond => GeometricShapeType::Diamond,
        Preset::Hexagon => GeometricShapeType::Hexagon,
        Preset::Star => GeometricShapeType::Star5,
        Preset::Chevron => GeometricShapeType::Chevron,
        Preset::PentagonArrow => GeometricShapeType::HomePlate,
        Preset::RightArrow => GeometricShapeType::RightArrow,
        Preset::LeftArrow => GeometricShapeType::LeftArrow,
        Preset::UpArrow => GeometricShapeType::UpArrow,
        Preset::DownArrow => GeometricShapeType::DownArrow,
    }
}

fn change_shape(shape: &Shape, cell_index: Option<CellIndex>, call: &ApiCall) {
    // The file has shown that no merge covers the cell.
    let cell = cell_index.map(|index| shapes::cell(shape, index).known());
    let cell = cell.as_ref();
    match call {
        ApiCall::Delete => shape.delete(),
        ApiCall::Ungroup => shape.group().ungroup(),
        ApiCall::SetZIndex { from, to, shape_count } => {
            set_z_index(shape, *from, *to, *shape_count)
        }
        ApiCall::SetFrame(frames) => set_frame(shape, *frames),
        ApiCall::SetRotation { degrees } => shape.set_rotation(*degrees),
        ApiCall::SetName(name) => shape.set_name(name),
        ApiCall::SetAltText(text) => shape.set_alt_text_description(text),
        ApiCall::SetFill(fill) => {
            let own = cell.map_or_else(|| shape.fill(), TableCell::fill);
            match fill {
                ApiFill::None => own.clear(),
                ApiFill::Solid { digits } => own.set_solid_color(&format!("#{digits}")),
            }
        }
        ApiCall::SetOutlineFill(ApiFill::None) => shape.line_format().set_visible(false),
        ApiCall::SetOutlineFill(ApiFill::Solid { digits }) => {
            shape.line_format().set_visible(true);
            shape.line_format().set_color(&format!("#{digits}"));
        }
        ApiCall::SetOutlineWidth { points } => shape.line_format().set_weight(*points),
        ApiCall::SetAnchor(anchor) => match cell {
            Some(cell) => cell.set_vertical_alignment(vertical_alignment(anchor)),
            None => shape.text_frame().set_vertical_alignment(vertical_alignment(anchor)),
        },
        ApiCall::ChangeGrid { axis, index, change } => change_grid(shape, *axis, *index, *change),
        ApiCall::SetGridSize { axis: Axis::Row, index, points } => {
            shape.get_table().rows().get_item_at(*index as f64).set_height(*points);
        }
        ApiCall::SetGridSize { axis: Axis::Column, index, points } => {
            shape.get_table().columns().get_item_at(*index as f64).set_width(*points);
        }
        ApiCall::Rewrite(rewrite) => queue_rewrite(shape, cell_index, rewrite),
        ApiCall::FormatText { substring, property } => {
            format_text(shape, cell, *substring, property)
        }
        // These are calls of the slide, which `queue_steps` makes.
        ApiCall::ApplyLayout(_) | ApiCall::AddShape(_) => {}
    }
}

fn set_z_index(shape: &Shape, from: usize, to: usize, shape_count: usize) {
    if to == 0 {
        shape.set_z_order(ShapeZOrder::SendToBack);
    } else if to + 1 == shape_count {
        shape.set_z_order(ShapeZOrder::BringToFront);
    } else {
        let step = if from < to { ShapeZOrder::BringForward } else { ShapeZOrder::SendBackward };
        for _ in 0..from.abs_diff(to) {
            shape.set_z_order(step);
        }
    }
}

fn set_frame(shape: &Shape, BeforeAfter { before, after }: BeforeAfter<Frame>) {
    // The size goes first, since a shape that is turned or keeps its aspect can shift with it.
    if [before.width, before.height].map(rounded) != [after.width, after.height].map(rounded) {
        shape.set_width(after.width);
        shape.set_height(after.height);
    }
    shape.set_left(after.left);
    shape.set_top(after.top);
}

fn change_grid(shape: &Shape, axis: Axis, index: usize, change: GridChange) {
    let table = shape.get_table();
    let index = index as f64;
    match (axis, change) {
        (Axis::Row, GridChange::Insert) => table.rows().add(Some(index), Some(1.0)),
        (Axis::Row, GridChange::Delete) => table.rows().get_item_at(index).delete(),
        (Axis::Column, GridChange::Insert) => table.columns().add(Some(index), Some(1.0)),
        (Axis::Column, GridChange::Delete) => table.columns().get_item_at(index).delete(),
    }
}

fn format_text(
    shape: &Shape,
    cell: Option<&TableCell>,
    part: Option<Substring>,
    property: &TextProperty,
) {
    let range = || {
        let whole = shape.text_frame().text_range();
        match part {
            Some(part) => substring(&whole, part),
            None => whole,
        }
    };
    let font = || cell.map_or_else(|| range().font(), TableCell::font);
    match property {
        TextProperty::Level(level) => match cell {
            Some(cell) => cell.set_indent_level(*level as f64),
            None => range().paragraph_format().set_indent_level(*level as f64),
        },
        TextProperty::Alignment(alignment) => {
            let alignment = horizontal_alignment(alignment);
            match cell {
                Some(cell) => cell.set_horizontal_alignment(alignment),
                None => range().paragraph_format().set_horizontal_alignment(alignment),
            }
        }
        TextProperty::Bold(is_on) => font().set_bold(*is_on),
        TextProperty::Italic(is_on) => font().set_italic(*is_on),
        TextProperty::Underline(Underline::None) => {
            font().set_underline(ShapeFontUnderlineStyle::None);
        }
        TextProperty::Underline(_) => font().set_underline(ShapeFontUnderlineStyle::Single),
        TextProperty::Size { centipoints } => font().set_size(centipoints / CENTIPOINTS_PER_POINT),
        TextProperty::Typeface(name) => font().set_name(name),
        TextProperty::FixedColor(Some(digits)) => font().set_color(&format!("#{digits}")),
        TextProperty::FixedColor(None) => {}
    }
}

fn horizontal_alignment(alignment: &Alignment) -> ParagraphHorizontalAlignment {
    match alignment {
        Alignment::Center => ParagraphHorizontalAlignment::Center,
        Alignment::Right => ParagraphHorizontalAlignment::Right,
        Alignment::Justify => ParagraphHorizontalAlignment::Justify,
        Alignment::Left | Alignment::Other(_) => ParagraphHorizontalAlignment::Left,
    }
}

fn vertical_alignment(anchor: &Anchor) -> TextVerticalAlignment {
    match anchor {
        Anchor::Middle => TextVerticalAlignment::Middle,
        Anchor::Bottom => TextVerticalAlignment::Bottom,
        Anchor::Top | Anchor::Other(_) => TextVerticalAlignment::Top,
    }
}
