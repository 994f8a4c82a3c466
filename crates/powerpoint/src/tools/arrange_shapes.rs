//! `arrange_shapes`: aligning, distributing, stacking and grouping shapes.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::bindings::Shape;
use crate::edit::Edit;
use crate::model::pptx::{Frame, ResolvedShape, SlideXml};
use crate::self_test::setups::{SLIDE_2, add_specimen};
use crate::{NEEDS, PowerPoint, plan};

/// A shape that would move less than this is left alone.
const MIN_SHIFT_POINTS: f64 = 0.01;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Align {
    Left,
    Center,
    Right,
    Top,
    Middle,
    Bottom,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Direction {
    Horizontal,
    Vertical,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Order {
    Front,
    Back,
    Forward,
    Backward,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    slide: Id,
    shape_ids: Vec<Id>,
    align: Option<Align>,
    /// Makes the gaps equal.
    distribute: Option<Direction>,
    /// Measures against the slide, not the box around the shapes. One shape always does.
    to_slide: Option<bool>,
    order: Option<Order>,
    /// false ungroups.
    group: Option<bool>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "arrange_shapes",
        title: "Arrange shapes",
        description: "Aligns, distributes, stacks and groups shapes.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Low, host, plan)
}

async fn plan(host: PowerPoint, arguments: Arguments, context: Context) -> Result<Plan<Edit>> {
    let Arguments { slide: Id(reference), shape_ids, align, distribute, order, group, .. } =
        &arguments;
    let has_task = align.is_some() || distribute.is_some() || order.is_some() || group.is_some();
    if shape_ids.is_empty() || !has_task {
        return Err(Failure::invalid(
            "Give shape_ids, and at least one of align, distribute, order and group.",
        ));
    }
    plan::with_slides(&host, &context, &[reference], &|draft| {
        let slide = draft.deck.find(reference)?;
        let xml = draft.edit(slide)?;
        let old = xml.clone();
        let shapes = chosen_shapes(&old, shape_ids)?;
        align_and_distribute(xml, &shapes, &arguments)?;
        if let Some(order) = order {
            restack(xml, &shapes, *order);
        }
        let ids: Vec<String> = shapes.iter().map(|shape| shape.id.to_owned()).collect();
        match group {
            Some(true) => _ = xml.group(&ids)?,
            Some(false) => ids.iter().try_for_each(|id| xml.ungroup(id))?,
            None => {}
        }
        Ok(format!("Arrange {} on slide {}", count(shapes.len(), "shape"), slide.number))
    })
    .await
}

/// The shapes from back to front, whatever the order of their ids.
fn chosen_shapes<'a>(slide: &'a SlideXml, ids: &[Id]) -> Result<Vec<ResolvedShape<'a>>> {
    let ids = ids.iter().map(|id| Ok(slide.shape(id.as_str())?.id));
    let ids: Vec<&str> = ids.collect::<Result<_>>()?;
    let mut shapes = slide.shapes();
    shapes.retain(|shape| ids.contains(&shape.id));
    if let Some(member) = shapes.iter().find(|shape| ids.iter().any(|id| shape.is_in_group(id))) {
        let message = format!("Shape {} is in a group that is listed too.", member.id);
        return Err(Failure::invalid(message));
    }
    Ok(shapes)
}

/// The stretch that a box covers in one direction.
#[derive(Clone, Copy)]
struct Extent {
    start: f64,
    length: f64,
}

impl Extent {
    fn of(frame: Frame, direction: Direction) -> Self {
        match direction {
            Direction::Horizontal => Self { start: frame.left, length: frame.width },
            Direction::Vertical => Self { start: frame.top, length: frame.height },
        }
    }

    /// The point that lies this share of the way from its start to its end.
    fn at(self, share: f64) -> f64 {
        self.start + self.length * share
    }
}

impl Align {
    fn direction(self) -> Direction {
        match self {
            Self::Left | Self::Center | Self::Right => Direction::Horizontal,
            Self::Top | Self::Middle | Self::Bottom => Direction::Vertical,
        }
    }

    fn share(self) -> f64 {
        match self {
            Self::Left | Self::Top => 0.0,
            Self::Center | Self::Middle => 0.5,
            Self::Right | Self::Bottom => 1.0,
        }
    }
}

/// A shape's upright box, and how far it is to move.
struct Moving {
    bounds: Frame,
    right: f64,
    down: f64,
}

impl Moving {
    fn set_shift(&mut self, direction: Direction, distance: f64) {
        match direction {
            Direction::Horizontal => self.right = distance,
            Direction::Vertical => self.down = distance,
        }
    }
}

fn align_and_distribute(
    slide: &mut SlideXml,
    shapes: &[ResolvedShape],
    arguments: &Arguments,
) -> Result<()> {
    let boxes = shapes.iter().map(|shape| shape.frame.bounding_box());
    let mut moving: Vec<Moving> =
        boxes.clone().map(|bounds| Moving { bounds, right: 0.0, down: 0.0 }).collect();
    let is_to_slide = arguments.to_slide == Some(true) || shapes.len() == 1;
    let room = if is_to_slide {
        Frame::new(0.0, 0.0, slide.size().width, slide.size().height)
    } else {
        Frame::around(boxes)
    };
    if let Some(align) = arguments.align {
        let line_of = |frame| Extent::of(frame, align.direction()).at(align.share());
        for shape in &mut moving {
            shape.set_shift(align.direction(), line_of(room) - line_of(shape.bounds));
        }
    }
    if let Some(direction) = arguments.distribute {
        if shapes.len() < 3 && !is_to_slide {
            return Err(Failure::invalid("Distributing takes three shapes, or to_slide."));
        }
        let extent = |shape: &Moving| Extent::of(shape.bounds, direction);
        let mut in_order: Vec<&mut Moving> = moving.iter_mut().collect();
        in_order.sort_by(|one, other| extent(one).at(0.5).total_cmp(&extent(other).at(0.5)));
        // On the slide, there is also a gap before the first shape and after the last.
        let gaps = if is_to_slide { shapes.len() + 1 } else { shapes.len() - 1 };
        let room = Extent::of(room, direction);
        let taken: f64 = in_order.iter().map(|shape| extent(shape).length).sum();
        let gap = (room.length - taken) / gaps as f64;
        let mut next = if is_to_slide { room.start + gap } else { room.start };
        for shape in in_order {
            let Extent { start, length } = extent(shape);
            shape.set_shift(direction, next - start);
            next += length + gap;
        }
    }
    for (shape, Moving { right, down, .. }) in shapes.iter().zip(moving) {
        if right.abs() > MIN_SHIFT_POINTS || down.abs() > MIN_SHIFT_POINTS {
            let old = shape.frame;
            slide.set_frame(
                shape.id,
                Frame { left: old.left + right, top: old.top + down, ..old },
            )?;
        }
    }
    Ok(())
}

/// The shapes keep their order among themselves.
fn restack(slide: &mut SlideXml, shapes: &[ResolvedShape], order: Order) {
    let mut in_turn: Vec<&ResolvedShape> = shapes.iter().collect();
    if matches!(order, Order::Back | Order::Forward) {
        in_turn.reverse();
    }
    for shape in in_turn {
        let siblings = slide.shape_ids(&|other| other.group_ids() == shape.group_ids());
        let index = siblings.iter().position(|id| id == shape.id).unwrap_or(0);
        // A shape does not pass another of the chosen ones.
        let step_to = |next: usize| match siblings.get(next) {
            Some(id) if shapes.iter().any(|chosen| chosen.id == id) => index,
            _ => next,
        };
        let z_index = match order {
            Order::Front => usize::MAX,
            Order::Back => 0,
            Order::Forward => step_to(index + 1),
            Order::Backward => step_to(index.saturating_sub(1)),
        };
        slide.set_z_index(shape.id, z_index);
    }
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    let arguments = r#"{"slide":"2","shape_ids":["2","3"],"group":true}"#;
    vec![
        Case::new("Group shapes", "arrange_shapes", arguments)
            .needs(Shape::NEEDS_GROUP)
            .after(host, add_specimen)
            .shows("list_slide_shapes", SLIDE_2, &["“Text 2”, Shape (rect) in group"]),
    ]
}
