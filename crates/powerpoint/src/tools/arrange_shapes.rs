use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::PowerPoint;
use crate::file::{Canvas, Frame, Item};
use crate::self_test::cases::{READ, SECOND, slides};
use crate::{Edit, NEEDS, draft};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};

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

async fn plan(host: PowerPoint, arguments: Arguments, _: Context) -> Result<Plan<Edit>> {
    let Arguments { slide, shape_ids, align, distribute, order, group, .. } = &arguments;
    if shape_ids.is_empty()
        || align.is_none() && distribute.is_none() && order.is_none() && group.is_none()
    {
        return Err(Failure::invalid(
            "Give shape_ids, and at least one of align, distribute, order and group.",
        ));
    }
    draft::plan(&host, Some(&[&slide.0]), &|draft| {
        let slide = draft.deck.find(&slide.0)?;
        let canvas = draft.canvas(slide)?;
        let old = canvas.clone();
        shape_ids.iter().try_for_each(|it| old.item(&it.0).map(drop))?;
        let mut items = old.items();
        items.retain(|it| shape_ids.iter().any(|id| id.0.trim() == it.id));
        if let Some(inner) =
            items.iter().find(|it| items.iter().any(|outer| it.path().contains(&outer.id)))
        {
            return Err(Failure::invalid(format!(
                "Shape {} is in a group that is listed too.",
                inner.id
            )));
        }
        line_up(canvas, &items, &arguments)?;
        order.iter().for_each(|it| restack(canvas, &items, *it));
        match group {
            Some(true) => {
                _ = canvas.group(&Vec::from_iter(items.iter().map(|it| it.id.to_owned())))?
            }
            Some(false) => items.iter().try_for_each(|it| canvas.ungroup(it.id))?,
            None => {}
        }
        Ok(format!("Arrange {} on slide {}", count(items.len(), "shape"), slide.number))
    })
    .await
}

/// Where a box starts and how long it is, across (0) or down (1).
fn extent(frame: Frame, axis: usize) -> (f64, f64) {
    [(frame.left, frame.width), (frame.top, frame.height)][axis]
}

fn line_up(
    canvas: &mut Canvas,
    items: &[Item],
    Arguments { align, distribute, to_slide, .. }: &Arguments,
) -> Result<()> {
    let (boxes, (width, height)) = (
        Vec::from_iter(items.iter().map(|it| Frame::around([it.frame]))),
        canvas.layout.master.size,
    );
    let is_to_slide = *to_slide == Some(true) || items.len() == 1;
    let (room, mut shifts) = (
        if is_to_slide {
            Frame::new(0.0, 0.0, width, height)
        } else {
            Frame::around(boxes.clone())
        },
        vec![[0.0; 2]; items.len()],
    );
    if let Some(side) = *align {
        let (axis, share) = (side as usize / 3, (side as usize % 3) as f64 / 2.0);
        let mark = |frame| extent(frame, axis).0 + extent(frame, axis).1 * share;
        boxes
            .iter()
            .zip(&mut shifts)
            .for_each(|(own, shift)| shift[axis] = mark(room) - mark(*own));
    }
    if let Some(axis) = distribute.map(|it| it as usize) {
        if items.len() < 3 && !is_to_slide {
            return Err(Failure::invalid("Distributing takes three shapes, or to_slide."));
        }
        let (mut order, (start, length)) =
            (Vec::from_iter(boxes.iter().map(|it| extent(*it, axis)).zip(0..)), extent(room, axis));
        order.sort_by(|(a, _), (b, _)| (a.0 + a.1 / 2.0).total_cmp(&(b.0 + b.1 / 2.0)));
        let gaps = if is_to_slide { items.len() + 1 } else { items.len() - 1 };
        let gap = (length - order.iter().map(|it| it.0.1).sum::<f64>()) / gaps as f64;
        let mut next = start + if is_to_slide { gap } else { 0.0 };
        for ((start, length), index) in order {
            shifts[index][axis] = next - start;
            next += length + gap;
        }
    }
    let mut moved = items.iter().zip(shifts).filter(|it| it.1.iter().any(|it| it.abs() > 0.01));
    moved.try_for_each(|(item, [x, y])| {
        canvas.place(
            item.id,
            Frame { left: item.frame.left + x, top: item.frame.top + y, ..item.frame },
        )
    })
}

/// They keep their order among themselves.
fn restack(canvas: &mut Canvas, items: &[Item], order: Order) {
    let mut items = Vec::from_iter(items);
    if matches!(order, Order::Back | Order::Forward) {
        items.reverse();
    }
    for item in &items {
        let beside = Vec::from_iter(
            canvas.items().iter().filter(|it| it.path() == item.path()).map(|it| it.id.to_owned()),
        );
        let at = beside.iter().position(|it| it == item.id).unwrap_or(0);
        let step = |to: usize| {
            if beside.get(to).is_some_and(|id| items.iter().any(|it| it.id == id)) {
                at
            } else {
                to
            }
        };
        let to = match order {
            Order::Front => usize::MAX,
            Order::Back => 0,
            Order::Forward => step(at + 1),
            Order::Backward => step(at.saturating_sub(1)),
        };
        canvas.restack(item.id, to);
    }
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new(
            "Group shapes",
            "arrange_shapes",
            r#"{"slide":"2","shape_ids":["2","3"],"group":true}"#,
        )
        .needs(crate::bindings::Shape::NEEDS_GROUP)
        .after(host, slides)
        .shows(READ, SECOND, &["“Text 2”, Shape (rect) in group"]),
    ]
}
