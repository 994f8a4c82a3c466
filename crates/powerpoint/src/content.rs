//! Tables, charts and pictures on a slide.
//!
//! A new one goes into the first empty placeholder that takes it, or under the title, as far as `bounds` are not given.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deskhand_base::attachments::Picture;
use deskhand_base::{Failure, Result};

use super::file::chart::Data;
use super::file::fresh::Berth;
use super::file::{Canvas, Frame, Kind, Part, Xml, chart, picture, table};
use deskhand_tools::ChartKind;

/// Left, top, width and height, in points.
pub type Bounds = [Option<f64>; 4];
/// PowerPoint's largest slide is 4,032 points wide.
const FARTHEST: f64 = 10_000.0;

pub fn framed([left, top, width, height]: Bounds, old: Frame) -> Result<Frame> {
    if [left, top, width, height].iter().flatten().any(|it| it.abs() > FARTHEST)
        || [width, height].iter().flatten().any(|it| *it < 0.0)
    {
        return Err(Failure::invalid(format!(
            "Places and sizes are in points, up to {FARTHEST}, and no size is negative."
        )));
    }
    let Frame { rotation, .. } = old;
    Ok(Frame {
        rotation,
        ..Frame::new(
            left.unwrap_or(old.left),
            top.unwrap_or(old.top),
            width.unwrap_or(old.width),
            height.unwrap_or(old.height),
        )
    })
}

/// `role` is `tbl`, `chart` or `pic`.
fn berth(canvas: &Canvas, role: &str, bounds: Bounds) -> Result<Berth> {
    let found = Berth::find(canvas, role);
    if bounds == [None; 4] {
        return Ok(found);
    }
    let (room, [left, top, ..]) = (found.frame, bounds);
    let rest = |start: Option<f64>, end: f64, whole: f64| {
        start.map(|it| end - it).filter(|it| *it > 20.0).unwrap_or(whole)
    };
    let room = Frame {
        width: rest(left, room.right(), room.width),
        height: rest(top, room.bottom(), room.height),
        ..room
    };
    Ok(Berth::new(canvas, framed(bounds, room)?))
}

/// Each of these gives the id of the new shape.
pub fn add_table(canvas: &mut Canvas, rows: &[Vec<String>], bounds: Bounds) -> Result<String> {
    let mut berth = berth(canvas, "tbl", bounds)?;
    berth.frame.height = bounds[3].unwrap_or(table::height(rows.len(), berth.frame.height));
    canvas.add(table::new(&berth, rows)?);
    Ok(berth.id.to_string())
}

pub fn add_chart(
    canvas: &mut Canvas,
    style: ChartKind,
    data: &Data,
    bounds: Bounds,
) -> Result<String> {
    let berth = berth(canvas, "chart", bounds)?;
    chart::add(canvas, &berth, style, data).map(|()| berth.id.to_string())
}

pub fn chart_of<'a>(canvas: &'a mut Canvas, id: &str) -> Result<&'a mut Part> {
    let id = canvas.item(id)?.id.to_owned();
    chart::part_mut(canvas, &id).ok_or_else(|| {
        Failure::invalid(format!(
            "Shape {id} is no chart, or one of a newer kind, such as a waterfall."
        ))
    })
}

pub fn table_of<'a>(canvas: &'a mut Canvas, id: &str) -> Result<&'a mut Xml> {
    let item = canvas.item(id)?;
    let (id, is_table) = (item.id.to_owned(), item.kind == Kind::Table);
    canvas
        .shape_mut(&id)
        .filter(|_| is_table)
        .ok_or_else(|| Failure::invalid(format!("Shape {id} is no table.")))
}

/// It keeps its aspect. Without a size it fills a placeholder, and is otherwise no larger than its pixels allow.
pub fn add_picture(
    canvas: &mut Canvas,
    source: &Picture,
    [left, top, width, height]: Bounds,
) -> Result<String> {
    let bytes = BASE64_STANDARD
        .decode(&source.image.base64)
        .map_err(|_| Failure::invalid("The stored picture is damaged."))?;
    let [across, down] = source.size([f64::MAX; 2]);
    let bounds = [
        left,
        top,
        width.or(height.map(|it| it * across / down)),
        height.or(width.map(|it| it * down / across)),
    ];
    let mut berth = berth(canvas, "pic", bounds)?;
    let (room, may_grow) = (berth.frame, berth.role.is_some() || width.or(height).is_some());
    let scale =
        (room.width / across).min(room.height / down).min(if may_grow { f64::MAX } else { 1.0 });
    let margin = |start: Option<f64>, spare: f64| if start.is_some() { 0.0 } else { spare / 2.0 };
    let (width, height) = (across * scale, down * scale);
    berth.frame = room.inside(Frame::new(
        margin(left, room.width - width),
        margin(top, room.height - height),
        width,
        height,
    ));
    picture::add(canvas, &berth, &source.image.media_type, bytes);
    Ok(berth.id.to_string())
}
