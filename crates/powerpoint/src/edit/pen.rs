//! Queueing the steps of a route.

use std::collections::HashMap;

use serde_json::json;

use super::route::{Act, Step, Stretch};
use super::words;
use crate::bindings::{
    self as api, ConnectorType, GeometricShapeType, ParagraphHorizontalAlignment, Presentation,
    ShapeAutoSize, ShapeFontUnderlineStyle, ShapeZOrder, TextVerticalAlignment,
};
use crate::file::table::Axis;
use crate::file::{Frame, points};

/// In the order of [`PRESETS`](crate::file::fresh::PRESETS).
const PRESETS: [GeometricShapeType; 13] = {
    use GeometricShapeType::*;
    [
        Rectangle,
        RoundRectangle,
        Ellipse,
        Triangle,
        Diamond,
        Hexagon,
        Star5,
        Chevron,
        HomePlate,
        RightArrow,
        LeftArrow,
        UpArrow,
        DownArrow,
    ]
};

/// The minor version of PowerPointApi, as far as it matters to a route.
pub fn level(host: &crate::PowerPoint) -> u8 {
    let levels = [
        (10, Presentation::NEEDS_PAGE_SETUP),
        (9, api::Table::NEEDS_ROWS),
        (8, api::Slide::NEEDS_MOVE_TO),
        (4, api::Shape::NEEDS_TEXT_FRAME),
    ];
    levels.iter().find(|it| host.supports(it.1)).map_or(2, |it| it.0)
}

/// `path` is the ids of its groups and its own.
pub fn shape(slide: &api::Slide, path: &[String]) -> api::Shape {
    let outermost = slide.shapes().get_item(path.first().map_or("", String::as_str));
    path.iter().skip(1).fold(outermost, |group, id| group.group().shapes().get_item(id))
}

/// One that the file shows to lie under no merge.
pub fn cell(shape: &api::Shape, (row, column): (usize, usize)) -> api::TableCell {
    shape.get_table().get_cell_or_null_object(row as f64, column as f64).known()
}

fn options(Frame { left, top, width, height, .. }: Frame) -> Option<serde_json::Value> {
    Some(json!({"left": left, "top": top, "width": width, "height": height}))
}

fn format(
    shape: &api::Shape,
    cell: Option<&api::TableCell>,
    stretch: Stretch,
    name: &str,
    value: &str,
) {
    let range = || {
        let all = shape.text_frame().text_range();
        stretch.map_or(all.clone(), |(start, length)| all.get_substring(start, Some(length)))
    };
    let (font, number) = (
        || cell.map_or_else(|| range().font(), api::TableCell::font),
        value.parse().unwrap_or(0.0),
    );
    let align = match value {
        "ctr" => ParagraphHorizontalAlignment::Center,
        "r" => ParagraphHorizontalAlignment::Right,
        "just" => ParagraphHorizontalAlignment::Justify,
        _ => ParagraphHorizontalAlignment::Left,
    };
    match (name, cell) {
        ("lvl", Some(cell)) => cell.set_indent_level(number),
        ("lvl", None) => range().paragraph_format().set_indent_level(number),
        ("algn", Some(cell)) => cell.set_horizontal_alignment(align),
        ("algn", None) => range().paragraph_format().set_horizontal_alignment(align),
        ("b", _) => font().set_bold(value == "1"),
        ("i", _) => font().set_italic(value == "1"),
        ("u", _) => font().set_underline(if value == "none" {
            ShapeFontUnderlineStyle::None
        } else {
            ShapeFontUnderlineStyle::Single
        }),
        ("sz", _) => font().set_size(number / 100.0),
        ("latin", _) => font().set_name(value),
        _ => font().set_color(&format!("#{value}")),
    }
}

fn change(shape: &api::Shape, at: Option<(usize, usize)>, act: &Act) {
    let cell = at.map(|at| cell(shape, at));
    let fill = || cell.as_ref().map_or_else(|| shape.fill(), api::TableCell::fill);
    match act {
        Act::Delete => shape.delete(),
        Act::Ungroup => shape.group().ungroup(),
        Act::Restack(_, 0, _) => shape.set_z_order(ShapeZOrder::SendToBack),
        Act::Restack(_, to, all) if to + 1 == *all => shape.set_z_order(ShapeZOrder::BringToFront),
        Act::Restack(from, to, _) => (0..from.abs_diff(*to)).for_each(|_| {
            shape.set_z_order(if from < to {
                ShapeZOrder::BringForward
            } else {
                ShapeZOrder::SendBackward
            })
        }),
        Act::Place(old, new) => {
            // The size goes first, as a shape that is turned or keeps its aspect can shift with it.
            let is_resized =
                [old.width, old.height].map(points) != [new.width, new.height].map(points);
            if is_resized {
                shape.set_width(new.width);
                shape.set_height(new.height);
            }
            shape.set_left(new.left);
            shape.set_top(new.top);
        }
        Act::Turn(degrees) => shape.set_rotation(*degrees),
        Act::Name(name) => shape.set_name(name),
        Act::AltText(text) => shape.set_alt_text_description(text),
        Act::Fill(Some(colour)) => fill().set_solid_color(&format!("#{colour}")),
        Act::Fill(None) => fill().clear(),
        Act::Outline(colour) => {
            shape.line_format().set_visible(colour.is_some());
            colour.iter().for_each(|it| shape.line_format().set_color(&format!("#{it}")));
        }
        Act::Weight(weight) => shape.line_format().set_weight(*weight),
        Act::Anchor(anchor) => {
            let anchor = match anchor.as_str() {
                "ctr" => TextVerticalAlignment::Middle,
                "b" => TextVerticalAlignment::Bottom,
                _ => TextVerticalAlignment::Top,
            };
            cell.as_ref().map_or_else(
                || shape.text_frame().set_vertical_alignment(anchor),
                |it| it.set_vertical_alignment(anchor),
            );
        }
        Act::Line(Axis::Row, index, true) => {
            shape.get_table().rows().add(Some(*index as f64), Some(1.0))
        }
        Act::Line(Axis::Row, index, false) => {
            shape.get_table().rows().get_item_at(*index as f64).delete()
        }
        Act::Line(Axis::Column, index, true) => {
            shape.get_table().columns().add(Some(*index as f64), Some(1.0))
        }
        Act::Line(Axis::Column, index, false) => {
            shape.get_table().columns().get_item_at(*index as f64).delete()
        }
        Act::Size(Axis::Row, index, size) => {
            shape.get_table().rows().get_item_at(*index as f64).set_height(*size)
        }
        Act::Size(Axis::Column, index, size) => {
            shape.get_table().columns().get_item_at(*index as f64).set_width(*size)
        }
        Act::Words(rewrite) => words::write(shape, at, rewrite),
        Act::Text(stretch, name, value) => format(shape, cell.as_ref(), *stretch, name, value),
        Act::Layout(_)
        | Act::AddTextBox(_)
        | Act::AddShape(..)
        | Act::AddLine(_)
        | Act::AddTable(..)
        | Act::Group(_) => {}
    }
}

/// `layout` is the one that a step names.
pub fn queue(slide: &api::Slide, steps: &[Step], layout: Option<&api::SlideLayout>) {
    // PowerPoint chooses the ids of new shapes, so they are reached through what it returns.
    let mut made: HashMap<&String, api::Shape> = HashMap::new();
    for Step { path, cell, act } in steps {
        let (Some(id), shapes) = (path.last(), slide.shapes()) else {
            layout.into_iter().for_each(|it| slide.apply_layout(it));
            continue;
        };
        let new = match act {
            Act::AddTextBox(frame) => {
                let new = shapes.add_text_box("", options(*frame));
                new.text_frame().set_auto_size_setting(ShapeAutoSize::AutoSizeNone);
                new.text_frame().set_word_wrap(true);
                new.set_width(frame.width);
                new.set_height(frame.height);
                new
            }
            Act::AddShape(frame, preset) => {
                shapes.add_geometric_shape(PRESETS[*preset], options(*frame))
            }
            Act::AddLine(frame) => shapes.add_line(Some(ConnectorType::Straight), options(*frame)),
            Act::AddTable(frame, rows, columns) => {
                shapes.add_table(*rows as f64, *columns as f64, options(*frame))
            }
            Act::Group(members) => shapes.add_group(members),
            _ => {
                change(&made.get(id).cloned().unwrap_or_else(|| shape(slide, path)), *cell, act);
                continue;
            }
        };
        made.insert(id, new);
    }
}
