//! `format_shape`: the font, the fill, the outline and the place of shapes.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{Case as LetterCase, find_all};
use deskhand_base::{Failure, Result};
use deskhand_ooxml::{Element, Xml};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{self, MAX_ITEMS_PER_CALL};
use crate::bindings::Shape;
use crate::edit::Edit;
use crate::model::pptx::merge::NamedWords;
use crate::model::pptx::{
    self, Alignment, Frame, PlaceholderFamily, ResolvedShape, ShapeKind, SlideXml, TextProperty,
    Underline, color_names, set_format, text,
};
use crate::plan::graphics::Bounds;
use crate::self_test::setups::{SLIDE_3, add_specimen};
use crate::{NEEDS, PowerPoint, plan};

/// This is the widest line that DrawingML allows.
const MAX_OUTLINE_POINTS: f64 = 1_584.0;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Only {
    Titles,
    Bodies,
    Tables,
    Others,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Align {
    Left,
    Center,
    Right,
    Justify,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Anchor {
    Top,
    Middle,
    Bottom,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    edits: Vec<Requested>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Requested {
    slide: Id,
    /// Without it, every shape on the slides.
    shape_id: Option<Id>,
    only: Option<Only>,
    row: Option<usize>,
    column: Option<usize>,
    /// Formats only these words.
    text: Option<String>,
    /// `heading` and `body` are the theme's.
    font: Option<String>,
    font_size: Option<f64>,
    bold: Option<bool>,
    italic: Option<bool>,
    underline: Option<bool>,
    color: Option<String>,
    align: Option<Align>,
    anchor: Option<Anchor>,
    /// A colour or `none`, as for outline.
    fill: Option<String>,
    outline: Option<String>,
    outline_width: Option<f64>,
    left: Option<f64>,
    top: Option<f64>,
    width: Option<f64>,
    height: Option<f64>,
    rotation: Option<f64>,
    alt_text: Option<String>,
    /// Turns stray fonts and fixed colours into the theme's nearest.
    to_theme: Option<bool>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "format_shape",
        title: "Format shapes",
        description: "Sets the font, fill, outline, position, size or alt text of one shape, or \
                      of all that match. A picture keeps its aspect if only width or height is \
                      given.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Low, host, plan)
}

async fn plan(
    host: PowerPoint,
    Arguments { edits }: Arguments,
    context: Context,
) -> Result<Plan<Edit>> {
    if !(1..=MAX_ITEMS_PER_CALL).contains(&edits.len()) {
        return Err(Failure::invalid(format!("One call takes 1 to {MAX_ITEMS_PER_CALL} edits.")));
    }
    let references: Vec<&str> = edits.iter().map(|edit| edit.slide.as_str()).collect();
    plan::with_slides(&host, &context, &references, &|draft| {
        let deck = draft.deck;
        Failure::of_batch(edits.iter().map(|edit| {
            let mut matches = 0;
            for slide in deck.find_range(edit.slide.as_str())? {
                let shape_id = edit.shape_id.as_ref().map(Id::as_str);
                deck.shifts.check_cell(&slide.id, shape_id, edit.row, edit.column)?;
                let mut named = Vec::new();
                matches += format_slide(draft.edit(slide)?, edit, &mut named)
                    .map_err(|failure| failure.within(&format!("Slide {}", slide.number)))?;
                draft.require_words(slide, named)?;
                let is_graphic = |own: &ResolvedShape| {
                    matches!(own.kind, ShapeKind::Chart | ShapeKind::SmartArt)
                };
                let is_for_all = edit.font.is_some() && shape_id.is_none() && edit.only.is_none();
                if is_for_all && draft.edit(slide)?.shapes().iter().any(is_graphic) {
                    draft.remark("Charts and SmartArt keep their fonts.");
                }
            }
            if matches == 0 {
                return Err(Failure::invalid("Nothing there matches, or can take that format.")
                    .advise("read_slide shows the shapes."));
            }
            Ok(())
        }))?;
        Ok("Format shapes".to_owned())
    })
    .await
}

impl Requested {
    fn bounds(&self) -> Bounds {
        Bounds { left: self.left, top: self.top, width: self.width, height: self.height }
    }

    /// Whether it sets something that makes sense for only one shape of a slide.
    fn is_for_one_shape(&self) -> bool {
        !self.bounds().is_empty() || self.rotation.is_some() || self.alt_text.is_some()
    }

    fn font_properties(&self) -> Result<Vec<TextProperty>> {
        let underline = |is_on| if is_on { Underline::Single } else { Underline::None };
        let typeface = match self.font.as_deref().map(str::trim) {
            None | Some("") => None,
            Some("heading") => Some("+mj-lt"),
            Some("body") => Some("+mn-lt"),
            name => name,
        };
        let properties = [
            self.bold.map(TextProperty::Bold),
            self.italic.map(TextProperty::Italic),
            self.underline.map(underline).map(TextProperty::Underline),
            self.font_size.map(arguments::font_size).transpose()?,
            typeface.map(|name| TextProperty::Typeface(name.to_owned())),
        ];
        Ok(properties.into_iter().flatten().collect())
    }
}

impl Only {
    fn of(shape: &ResolvedShape) -> Self {
        match shape.family() {
            _ if shape.kind == ShapeKind::Table => Self::Tables,
            Some(PlaceholderFamily::Title) => Self::Titles,
            Some(PlaceholderFamily::Body) => Self::Bodies,
            _ => Self::Others,
        }
    }
}

impl From<Align> for Alignment {
    fn from(align: Align) -> Self {
        match align {
            Align::Left => Self::Left,
            Align::Center => Self::Center,
            Align::Right => Self::Right,
            Align::Justify => Self::Justify,
        }
    }
}

impl From<Anchor> for pptx::Anchor {
    fn from(anchor: Anchor) -> Self {
        match anchor {
            Anchor::Top => Self::Top,
            Anchor::Middle => Self::Middle,
            Anchor::Bottom => Self::Bottom,
        }
    }
}

/// Gives the number of shapes, cells and ranges of text that the edit reaches. The words that it
/// singles out are added to `named`.
fn format_slide(
    slide: &mut SlideXml,
    edit: &Requested,
    named: &mut Vec<NamedWords>,
) -> Result<usize> {
    let old = slide.clone();
    let chosen_id = match &edit.shape_id {
        Some(id) => Some(old.shape(id.as_str())?.id),
        None => None,
    };
    if edit.is_for_one_shape() && chosen_id.is_none() && edit.only != Some(Only::Titles) {
        return Err(Failure::invalid("A position, a size or alt text needs shape_id."));
    }
    let is_meant = |shape: &&ResolvedShape| {
        chosen_id.is_none_or(|id| shape.is_within(id))
            && edit.only.is_none_or(|only| only == Only::of(shape))
    };
    let mut matches = 0;
    for shape in old.shapes().iter().filter(is_meant) {
        if edit.is_for_one_shape() && chosen_id.is_none_or(|id| id == shape.id) {
            set_place_and_alt_text(slide, shape, edit)?;
            matches += 1;
        }
        if edit.to_theme == Some(true)
            && !matches!(shape.kind, ShapeKind::Group | ShapeKind::Picture | ShapeKind::Media)
        {
            slide.follow_theme(shape.id);
            matches += 1;
        }
        if (edit.outline.is_some() || edit.outline_width.is_some())
            && let Some(xml) = slide.shape_mut(shape.id)
            && xml.child("spPr").is_some()
        {
            set_outline(xml, edit)?;
            matches += 1;
        }
        for holder in shape.holders() {
            if holder.location.is_in(edit.row, edit.column)
                && let Some(xml) = slide.holder_mut(&holder.location)
            {
                matches += format_holder(xml, edit, named)?;
            }
        }
    }
    Ok(matches)
}

fn set_place_and_alt_text(
    slide: &mut SlideXml,
    shape: &ResolvedShape,
    edit: &Requested,
) -> Result<()> {
    let old = shape.frame;
    let mut bounds = edit.bounds();
    if matches!(shape.kind, ShapeKind::Picture | ShapeKind::Media) && old.area() > 0.0 {
        bounds = bounds.with_aspect(old.width, old.height);
    }
    if edit.rotation.is_some() && shape.xml.is("graphicFrame") {
        return Err(Failure::invalid("A table or a chart cannot be turned."));
    }
    let rotation = edit.rotation.map_or(old.rotation, |degrees| degrees.rem_euclid(360.0));
    let frame = Frame { rotation, ..bounds.over(old)? };
    if frame != old {
        slide.set_frame(shape.id, frame)?;
    }
    if let (Some(xml), Some(text)) = (slide.shape_mut(shape.id), &edit.alt_text) {
        set_format::set_alt_text(xml, text);
    }
    Ok(())
}

fn set_outline(shape: &mut Xml, edit: &Requested) -> Result<()> {
    if edit.outline_width.is_some_and(|points| !(0.0..=MAX_OUTLINE_POINTS).contains(&points)) {
        return Err(Failure::invalid(format!(
            "An outline is 0 to {MAX_OUTLINE_POINTS} points wide."
        )));
    }
    if let Some(name) = &edit.outline {
        set_format::set_outline_fill(shape, arguments::fill(name)?);
    }
    if let Some(points) = edit.outline_width {
        set_format::set_outline_width(shape, points);
    }
    Ok(())
}

/// Formats a shape or a cell, and gives the number of ranges of its text that the edit means.
fn format_holder(holder: &mut Xml, edit: &Requested, named: &mut Vec<NamedWords>) -> Result<usize> {
    let ranges = match edit.text.as_deref() {
        None | Some("") => vec![None],
        Some(words) => {
            let text = text::plain(holder);
            let found = find_all(&text, words, LetterCase::Sensitive);
            if !found.is_empty() {
                named.push(NamedWords { words: words.to_owned(), text });
            }
            found.into_iter().map(Some).collect()
        }
    };
    let font = edit.font_properties()?;
    let color = edit.color.as_deref().map(color_names::parse).transpose()?;
    for range in ranges.iter().map(Option::as_ref) {
        for property in &font {
            match property {
                TextProperty::Typeface(name) => set_format::set_font(holder, range, name),
                _ => set_format::set_text_property(holder, range, property),
            }
        }
        if let Some(color) = &color {
            set_format::set_text_fill(holder, range, &set_format::solid_fill(color.clone()));
        }
        if let Some(align) = edit.align {
            set_format::set_text_property(holder, range, &TextProperty::Alignment(align.into()));
        }
        if let Some(anchor) = edit.anchor {
            set_format::set_anchor(holder, &anchor.into());
        }
        if let Some(name) = &edit.fill {
            set_format::set_fill(holder, arguments::fill(name)?);
        }
    }
    Ok(ranges.len())
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    let arguments =
        r#"{"edits":[{"slide":"3","shape_id":"2","bold":true,"font_size":31,"left":12}]}"#;
    vec![
        Case::new("Format and move a shape", "format_shape", arguments)
            .needs(Shape::NEEDS_TEXT_FRAME)
            .after(host, add_specimen)
            .shows("read_slide", SLIDE_3, &["at 12, ", "31 bold"]),
    ]
}
