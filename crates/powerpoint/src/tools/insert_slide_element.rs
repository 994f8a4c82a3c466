use deskhand_base::approval::Risk;
use deskhand_base::attachments::Attachment;
use deskhand_base::changes::Plan;
use deskhand_base::text::{clip, count, list};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::PowerPoint;
use crate::deck::Slide;
use crate::draft::Draft;
use crate::file::{Canvas, Frame, dress, fresh, styled, text};
use crate::self_test::cases::{SHAPE, TEXT, THIRD, slides};
use crate::{Edit, NEEDS, attached, content, draft};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, AttachedTable, Context, Excerpt, Id, Tool};

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Sort {
    TextBox,
    Shape,
    Line,
    Picture,
    Table,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    elements: Vec<Element>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Element {
    slide: Id,
    kind: Sort,
    left: Option<f64>,
    top: Option<f64>,
    width: Option<f64>,
    /// Negative for a line that rises.
    height: Option<f64>,
    text: Option<String>,
    font_size: Option<f64>,
    /// Of the text, or of a line.
    color: Option<String>,
    fill: Option<String>,
    /// rectangle (default), rounded_rectangle, ellipse, triangle, diamond, hexagon, star, chevron, pentagon_arrow, right_arrow (or left, up, down)
    shape: Option<String>,
    rows: Option<Vec<Vec<Id>>>,
    from: Option<AttachedTable>,
    /// An attached picture.
    file: Option<String>,
    /// With from_shape_id: a picture in the deck, to copy.
    from_slide: Option<Id>,
    from_shape_id: Option<Id>,
    alt_text: Option<String>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "insert_slide_element",
        title: "Add to a slide",
        description: "Adds text boxes, shapes, lines, pictures and tables. A picture keeps its aspect. Without a position, it or a table takes an empty placeholder.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, host, plan)
}

async fn plan(
    host: PowerPoint,
    Arguments { elements }: Arguments,
    context: Context,
) -> Result<Plan<Edit>> {
    if !(1..=super::MOST_EDITS).contains(&elements.len()) {
        return Err(Failure::invalid(format!(
            "One call takes 1 to {} elements.",
            super::MOST_EDITS
        )));
    }
    let slides = Vec::from_iter(
        elements
            .iter()
            .flat_map(|it| it.from_slide.iter().chain([&it.slide]))
            .map(|it| it.0.as_str()),
    );
    let mut sources = Vec::new();
    for Element { from, file, .. } in &elements {
        sources.push((
            attached::table(from.as_ref(), &context).await?,
            attached::file(file.as_ref(), &context).await?,
        ));
    }
    draft::plan(&host, Some(&slides), &|draft| {
        let (deck, mut added) = (draft.deck, 0);
        Failure::of_batch(elements.iter().zip(&sources).map(|(element, (from, file))| {
            draft.warnings.extend(from.iter().flat_map(|it| it.notes.clone()));
            deck.pick(&element.slide.0)?
                .iter()
                .inspect(|_| added += 1)
                .try_for_each(|slide| add(draft, slide, element, from, file.as_deref()))
        }))?;
        Ok(format!("Add {}", count(added, "element")))
    })
    .await
}

fn copy(
    draft: &mut Draft,
    slide: &Slide,
    Element { from_slide, from_shape_id, left, top, width, height, .. }: &Element,
) -> Result<String> {
    let id = from_shape_id.as_ref().ok_or_else(|| {
        Failure::invalid("A picture needs file, or from_slide and from_shape_id.")
    })?;
    let donor = draft
        .file
        .canvas(&from_slide.as_ref().map_or(Ok(slide), |it| draft.deck.find(&it.0))?.id)?;
    let (old, canvas) = (donor.item(&id.0)?.frame, draft.canvas(slide)?);
    let mut frame = content::framed([*left, *top, *width, *height], old)?;
    let scales = [width.map(|it| it / old.width), height.map(|it| it / old.height)];
    let scale =
        scales.into_iter().flatten().filter(|it| it.is_finite()).reduce(f64::min).unwrap_or(1.0);
    (frame.width, frame.height) = (old.width * scale, old.height * scale);
    let id = canvas.copy_from(&donor, &id.0)?;
    canvas.place(&id, frame).map(|()| id)
}

fn draw(
    canvas: &mut Canvas,
    Element { kind, left, top, width, height, shape, text, .. }: &Element,
) -> Result<String> {
    if [left, top, width, height].contains(&&None)
        || *kind == Sort::TextBox && text.as_ref().is_none_or(String::is_empty)
    {
        return Err(Failure::invalid(
            "Give left, top, width and height, and for a text box its text.",
        ));
    }
    let rise = height.filter(|it| *it < 0.0 && *kind == Sort::Line);
    let bounds =
        [*left, top.map(|it| it + rise.unwrap_or(0.0)), *width, rise.map(f64::abs).or(*height)];
    let (id, frame, name) = (
        canvas.free_id(),
        content::framed(bounds, Frame::default())?,
        shape.as_deref().unwrap_or("rectangle"),
    );
    let preset =
        fresh::PRESETS.iter().find(|it| [it.0, it.1].contains(&name)).ok_or_else(|| {
            Failure::invalid(format!("There is no shape “{}”.", clip(name, 40)))
                .advise(format!("The shapes are {}.", list(fresh::PRESETS.map(|it| it.0), 20)))
        })?;
    let mut new = match kind {
        Sort::TextBox => fresh::text_box(id, frame),
        Sort::Line => fresh::line(id, frame),
        _ => fresh::shape(id, frame, preset.1),
    };
    new.at_mut("spPr/xfrm")
        .filter(|_| rise.is_some())
        .into_iter()
        .for_each(|it| it.set("flipV", 1));
    canvas.add(new);
    Ok(id.to_string())
}

fn add(
    draft: &mut Draft,
    slide: &Slide,
    element: &Element,
    from: &Option<Excerpt>,
    file: Option<&Attachment>,
) -> Result<()> {
    let Element {
        kind,
        left,
        top,
        width,
        height,
        text,
        font_size,
        color,
        fill,
        rows,
        alt_text,
        ..
    } = element;
    let bounds = [*left, *top, *width, *height];
    let id = match (kind, file) {
        (Sort::Picture, Some(file)) => {
            content::add_picture(draft.canvas(slide)?, file.picture()?, bounds)?
        }
        (Sort::Picture, None) => copy(draft, slide, element)?,
        (Sort::Table, _) => content::add_table(
            draft.canvas(slide)?,
            &super::rows(rows, from)?.unwrap_or_default(),
            bounds,
        )?,
        _ => draw(draft.canvas(slide)?, element)?,
    };
    let canvas = draft.canvas(slide)?;
    let spots = Vec::from_iter(canvas.item(&id)?.spots().into_iter().map(|it| it.0));
    let (colour, fill) = (
        color.as_deref().map(super::fill_named).transpose()?,
        fill.as_deref().map(super::fill_named).transpose()?,
    );
    let size = font_size.map(super::font_size).transpose()?;
    if text.is_some() && !matches!(kind, Sort::TextBox | Sort::Shape) {
        return Err(Failure::invalid("Only a text box or a shape takes text."));
    }
    for spot in &spots {
        let Some(holder) = canvas.holder_mut(spot) else { continue };
        if let Some(text) = text {
            styled::write(holder, std::slice::from_ref(text))?;
            if *kind == Sort::Shape {
                text::format_paragraphs(holder, None, &|it| it.set("algn", "ctr"));
            }
        }
        size.iter().for_each(|it| dress::set_trait(holder, None, "sz", it));
        colour.iter().for_each(|it| dress::set_colour(holder, None, it));
        fill.iter().for_each(|it| dress::set_fill(holder, it.clone()));
    }
    if let Some(shape) = canvas.shape_mut(&id) {
        colour
            .filter(|_| *kind == Sort::Line)
            .into_iter()
            .for_each(|it| dress::set_outline(shape, it));
        alt_text.iter().for_each(|it| dress::set_label(shape, "descr", it));
    }
    Ok(())
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new("Add a shape", "insert_slide_element", SHAPE)
            .needs(crate::bindings::Shape::NEEDS_TEXT_FRAME)
            .after(host, slides)
            .shows(TEXT, THIRD, &["Shape (ellipse): \"Round\""]),
    ]
}
