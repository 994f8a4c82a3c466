//! Putting tables, charts and pictures on a slide, and finding them there.
//!
//! A new one goes into the first empty placeholder that takes it, or else under the title, as far
//! as its bounds are not given. Each function that adds one gives the id of its shape.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deskhand_base::attachments::Picture;
use deskhand_base::{Failure, Result};
use deskhand_ooxml::Xml;

use crate::model::pptx::chart::{self, ChartData, ChartType};
use crate::model::pptx::{Frame, FrameSlot, Graphic, Part, ShapeKind, SlideXml, picture, table};

/// For comparison, PowerPoint's largest slide is 4,032 points wide.
const MAX_DISTANCE_POINTS: f64 = 10_000.0;
/// Less room than this between a given corner and the far edge is of no use to a graphic.
const MIN_ROOM_POINTS: f64 = 20.0;

/// As much of a place as a tool's arguments give, in points.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Bounds {
    pub left: Option<f64>,
    pub top: Option<f64>,
    pub width: Option<f64>,
    pub height: Option<f64>,
}

impl Bounds {
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// A frame with the values that are given, and those of `old` for the rest.
    pub fn over(self, old: Frame) -> Result<Frame> {
        let Self { left, top, width, height } = self;
        let is_too_far = |value: &f64| value.abs() > MAX_DISTANCE_POINTS;
        if [left, top, width, height].iter().flatten().any(is_too_far)
            || [width, height].iter().flatten().any(|size| *size < 0.0)
        {
            return Err(Failure::invalid(format!(
                "Places and sizes are in points, up to {MAX_DISTANCE_POINTS}, and no size is \
                 negative."
            )));
        }
        Ok(Frame {
            left: left.unwrap_or(old.left),
            top: top.unwrap_or(old.top),
            width: width.unwrap_or(old.width),
            height: height.unwrap_or(old.height),
            rotation: old.rotation,
        })
    }

    /// If only one side is given, the other gets the length that keeps these proportions.
    pub fn with_aspect(self, width: f64, height: f64) -> Self {
        Self {
            width: self.width.or(self.height.map(|given| given * width / height)),
            height: self.height.or(self.width.map(|given| given * height / width)),
            ..self
        }
    }
}

fn slot(slide: &SlideXml, graphic: Graphic, bounds: Bounds) -> Result<FrameSlot> {
    let usual = FrameSlot::find(slide, graphic);
    if bounds.is_empty() {
        return Ok(usual);
    }
    // A graphic that has a corner but no size reaches to the far edges of the usual room.
    let room_from = |start: Option<f64>, end: f64| {
        start.map(|start| end - start).filter(|room| *room > MIN_ROOM_POINTS)
    };
    let mut room = usual.frame;
    room.width = room_from(bounds.left, room.right()).unwrap_or(room.width);
    room.height = room_from(bounds.top, room.bottom()).unwrap_or(room.height);
    Ok(FrameSlot::new(slide, bounds.over(room)?))
}

pub fn add_table(slide: &mut SlideXml, rows: &[Vec<String>], bounds: Bounds) -> Result<String> {
    let mut slot = slot(slide, Graphic::Table, bounds)?;
    slot.frame.height =
        bounds.height.unwrap_or(table::default_height(rows.len(), slot.frame.height));
    slide.add(table::new(&slot, rows)?);
    Ok(slot.id.to_string())
}

pub fn add_chart(
    slide: &mut SlideXml,
    kind: ChartType,
    data: &ChartData,
    bounds: Bounds,
) -> Result<String> {
    let slot = slot(slide, Graphic::Chart, bounds)?;
    chart::add(slide, &slot, kind, data)?;
    Ok(slot.id.to_string())
}

/// The picture keeps its aspect. Without a size it fills a placeholder, and elsewhere is no larger
/// than its pixels allow. Without a position it is centered.
pub fn add_picture(slide: &mut SlideXml, source: &Picture, bounds: Bounds) -> Result<String> {
    let bytes = BASE64_STANDARD
        .decode(&source.image.base64)
        .map_err(|_| Failure::invalid("The stored picture is damaged."))?;
    let [natural_width, natural_height] = source.size([f64::MAX; 2]);
    let bounds = bounds.with_aspect(natural_width, natural_height);
    let mut slot = slot(slide, Graphic::Picture, bounds)?;
    let room = slot.frame;
    let mut scale = (room.width / natural_width).min(room.height / natural_height);
    if slot.placeholder.is_none() && bounds.width.is_none() {
        scale = scale.min(1.0);
    }
    let width = natural_width * scale;
    let height = natural_height * scale;
    let left = if bounds.left.is_some() { 0.0 } else { (room.width - width) / 2.0 };
    let top = if bounds.top.is_some() { 0.0 } else { (room.height - height) / 2.0 };
    slot.frame = room.place_inside(Frame::new(left, top, width, height));
    picture::add(slide, &slot, &source.image.media_type, bytes);
    Ok(slot.id.to_string())
}

pub fn chart_mut<'a>(slide: &'a mut SlideXml, shape_id: &str) -> Result<&'a mut Part> {
    let id = slide.shape(shape_id)?.id.to_owned();
    chart::part_mut(slide, &id).ok_or_else(|| {
        Failure::invalid(format!(
            "Shape {id} is no chart, or one of a newer kind, such as a waterfall."
        ))
    })
}

pub fn table_mut<'a>(slide: &'a mut SlideXml, shape_id: &str) -> Result<&'a mut Xml> {
    let shape = slide.shape(shape_id)?;
    let id = shape.id.to_owned();
    let table = if shape.kind == ShapeKind::Table { slide.shape_mut(&id) } else { None };
    table.ok_or_else(|| Failure::invalid(format!("Shape {id} is no table.")))
}
