//! `insert_slide_element`: new text boxes, shapes, lines, pictures and tables.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{clip, count, list};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, AttachedTable, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{self, MAX_ITEMS_PER_CALL, table_rows};
use crate::bindings::Shape;
use crate::edit::Edit;
use crate::model::pptx::{
    Alignment, Frame, Preset, SlideXml, TextProperty, create, markup, set_format,
};
use crate::plan::attached::Attached;
use crate::plan::graphics::{self, Bounds};
use crate::plan::{self, Draft};
use crate::read::Slide;
use crate::self_test::setups::{SLIDE_3, add_specimen};
use crate::{NEEDS, PowerPoint};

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
    /// rectangle (default), rounded_rectangle, ellipse, triangle, diamond,
    /// hexagon, star, chevron, pentagon_arrow, right_arrow (or left, up, down)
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
        description: "Adds text boxes, shapes, lines, pictures and tables. A picture keeps its \
                      aspect. Without a position, it or a table takes an empty placeholder.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, host, plan)
}

async fn plan(host: PowerPoint, arguments: Arguments, context: Context) -> Result<Plan<Edit>> {
    let elements = arguments.elements;
    if !(1..=MAX_ITEMS_PER_CALL).contains(&elements.len()) {
        return Err(Failure::invalid(format!(
            "One call takes 1 to {MAX_ITEMS_PER_CALL} elements."
        )));
    }
    let mut references = Vec::new();
    let mut attachments = Vec::new();
    for Element { slide, from_slide, from, file, .. } in &elements {
        references.extend(from_slide.iter().chain([slide]).map(Id::as_str));
        attachments.push(Attached::read(from.as_ref(), file.as_deref(), &context).await?);
    }
    plan::with_slides(&host, &context, &references, &|draft| {
        let deck = draft.deck;
        let mut added = 0;
        Failure::of_batch(elements.iter().zip(&attachments).map(|(element, attached)| {
            attached.warn(draft);
            for slide in deck.find_range(element.slide.as_str())? {
                let id = add(draft, slide, element, attached)?;
                format(draft.edit(slide)?, &id, element)?;
                added += 1;
            }
            Ok(())
        }))?;
        Ok(format!("Add {}", count(added, "element")))
    })
    .await
}

impl Element {
    fn bounds(&self) -> Bounds {
        Bounds { left: self.left, top: self.top, width: self.width, height: self.height }
    }
}

/// Adds the bare element, and gives its id.
fn add(draft: &mut Draft, slide: &Slide, element: &Element, attached: &Attached) -> Result<String> {
    match (element.kind, &attached.picture) {
        (Sort::Picture, Some(file)) => {
            graphics::add_picture(draft.edit(slide)?, file.picture()?, element.bounds())
        }
        (Sort::Picture, None) => copy_picture(draft, slide, element),
        (Sort::Table, _) => {
            let xml = draft.edit(slide)?;
            let rows = table_rows(element.rows.as_deref(), attached.table.as_ref())?;
            graphics::add_table(xml, &rows.unwrap_or_default(), element.bounds())
        }
        (Sort::TextBox | Sort::Shape | Sort::Line, _) => draw(draft.edit(slide)?, element),
    }
}

/// The copy keeps its aspect, and is as large as fits into the size that is given.
fn copy_picture(draft: &mut Draft, slide: &Slide, element: &Element) -> Result<String> {
    let Some(original_id) = element.from_shape_id.as_ref().map(Id::as_str) else {
        return Err(Failure::invalid("A picture needs file, or from_slide and from_shape_id."));
    };
    let source = match &element.from_slide {
        Some(reference) => draft.deck.find(reference.as_str())?,
        None => slide,
    };
    let source = draft.files.slide(&source.id)?;
    let original = source.shape(original_id)?.frame;
    let xml = draft.edit(slide)?;
    let scales = [
        element.width.map(|width| width / original.width),
        element.height.map(|height| height / original.height),
    ];
    let scales = scales.into_iter().flatten().filter(|scale| scale.is_finite());
    let scale = scales.reduce(f64::min).unwrap_or(1.0);
    let frame = Frame {
        width: original.width * scale,
        height: original.height * scale,
        ..element.bounds().over(original)?
    };
    let id = xml.add_copy(&source, original_id)?;
    xml.set_frame(&id, frame)?;
    Ok(id)
}

fn draw(slide: &mut SlideXml, element: &Element) -> Result<String> {
    let mut bounds = element.bounds();
    let lacks_text =
        element.kind == Sort::TextBox && element.text.as_ref().is_none_or(String::is_empty);
    if lacks_text || [bounds.left, bounds.top, bounds.width, bounds.height].contains(&None) {
        let message = "Give left, top, width and height, and for a text box its text.";
        return Err(Failure::invalid(message));
    }
    // A frame has no negative height, so a line that rises is a flipped one that starts higher up.
    let rises = element.kind == Sort::Line && bounds.height.is_some_and(|height| height < 0.0);
    if rises {
        bounds.top = bounds.top.zip(bounds.height).map(|(top, height)| top + height);
        bounds.height = bounds.height.map(f64::abs);
    }
    let frame = bounds.over(Frame::default())?;
    let preset = element.shape.as_deref().map_or(Ok(Preset::Rectangle), parse_preset)?;
    let id = slide.free_id();
    let mut shape = match element.kind {
        Sort::TextBox => create::text_box(id, frame),
        Sort::Line => create::line(id, frame),
        _ => create::shape(id, frame, preset),
    };
    if rises && let Some(transform) = shape.at_mut("spPr/xfrm") {
        transform.set_attr("flipV", 1);
    }
    slide.add(shape);
    Ok(id.to_string())
}

fn parse_preset(name: &str) -> Result<Preset> {
    Preset::from_name(name).ok_or_else(|| {
        Failure::invalid(format!("There is no shape “{}”.", clip(name, 40)))
            .advise(format!("The shapes are {}.", list(Preset::names(), usize::MAX)))
    })
}

/// Gives the new shape its text, its colors and its alt text.
fn format(slide: &mut SlideXml, id: &str, element: &Element) -> Result<()> {
    let holders = slide.shape(id)?.holders().into_iter();
    let locations: Vec<_> = holders.map(|holder| holder.location).collect();
    let color = element.color.as_deref().map(arguments::fill).transpose()?;
    let fill = element.fill.as_deref().map(arguments::fill).transpose()?;
    let size = element.font_size.map(arguments::font_size).transpose()?;
    if element.text.is_some() && !matches!(element.kind, Sort::TextBox | Sort::Shape) {
        return Err(Failure::invalid("Only a text box or a shape takes text."));
    }
    for location in &locations {
        let Some(holder) = slide.holder_mut(location) else { continue };
        if let Some(text) = &element.text {
            markup::write(holder, &[text])?;
            if element.kind == Sort::Shape {
                let centered = TextProperty::Alignment(Alignment::Center);
                set_format::set_text_property(holder, None, &centered);
            }
        }
        if let Some(size) = &size {
            set_format::set_text_property(holder, None, size);
        }
        if let Some(color) = &color {
            set_format::set_text_fill(holder, None, color);
        }
        if let Some(fill) = &fill {
            set_format::set_fill(holder, fill.clone());
        }
    }
    let Some(shape) = slide.shape_mut(id) else { return Ok(()) };
    if let (Sort::Line, Some(color)) = (element.kind, color) {
        set_format::set_outline_fill(shape, color);
    }
    if let Some(text) = &element.alt_text {
        set_format::set_alt_text(shape, text);
    }
    Ok(())
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    let arguments = concat!(
        r#"{"elements":[{"slide":"3","kind":"shape","shape":"ellipse","#,
        r#""left":20,"top":200,"width":200,"height":90,"text":"Round"}]}"#
    );
    vec![
        Case::new("Add a shape", "insert_slide_element", arguments)
            .needs(Shape::NEEDS_TEXT_FRAME)
            .after(host, add_specimen)
            .shows("read_slide_text", SLIDE_3, &["Shape (ellipse): \"Round\""]),
    ]
}
