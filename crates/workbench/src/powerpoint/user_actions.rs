//! What a person does to a presentation. docs/dev/workbench.md lists the actions.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::json;

use super::edit::Placement;
use super::format::{digits, fill};
use super::shapes::Shape;
use super::text::Holder;
use super::user::split_detail;
use super::{Deck, Selection};
use crate::protocol::user::{Color, Side, Text, gap_before, index_after_move, narrowed};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", deny_unknown_fields)]
pub enum Action {
    Type { r#ref: String, text: Text, at: Option<Side> },
    Enter { r#ref: String, at: Option<Side> },
    Format(Format),
    Place(Placed),
    Rename { r#ref: String, name: Text },
    AddShape(Placed),
    Delete { r#ref: String },
    Insert { r#ref: String, at: Side, text: Option<Text> },
    Duplicate { r#ref: String },
    Move { r#ref: String, before: usize },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Format {
    r#ref: String,
    bold: Option<bool>,
    italic: Option<bool>,
    color: Option<Color>,
    size: Option<f64>,
    fill: Option<Color>,
}

/// A shape's box. Only a new shape takes a text and a name with it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placed {
    r#ref: String,
    left: Option<f64>,
    top: Option<f64>,
    width: Option<f64>,
    height: Option<f64>,
    text: Option<Text>,
    name: Option<Text>,
}

impl Placed {
    fn placement(&self) -> Placement {
        Placement { left: self.left, top: self.top, width: self.width, height: self.height }
    }
}

/// Some of the text of a shape, a cell or the notes, or all of it.
struct Words {
    holder: Holder,
    range: Option<Range<usize>>,
}

impl Deck {
    pub(super) fn perform(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Type { r#ref, text, at } => self.type_at(&r#ref, at, &text.0)?,
            Action::Enter { r#ref, at } => self.type_at(&r#ref, at, "\n")?,
            Action::Format(format) => self.format_as_user(format)?,
            Action::Place(placed) => {
                let is_only_box = placed.text.is_none() && placed.name.is_none();
                ensure!(is_only_box, "`place` takes no text and no name");
                self.place(self.shape_referenced(&placed.r#ref)?, &placed.placement())?;
            }
            Action::Rename { r#ref, name } => {
                self.relabel(self.shape_referenced(&r#ref)?, "name", &name.0)?;
            }
            Action::AddShape(placed) => {
                let slide = self.slide_referenced(&placed.r#ref)?;
                let text = placed.text.as_ref().map_or("", |text| &text.0);
                let shape = self.add_text_box(slide, text, &placed.placement())?;
                if let Some(name) = placed.name {
                    self.relabel(shape, "name", &name.0)?;
                }
                self.selection = Selection { slides: vec![slide], shape: Some(shape), text: None };
            }
            Action::Delete { r#ref } if r#ref.contains([':', '@']) => {
                self.type_at(&r#ref, None, "")?;
            }
            Action::Delete { r#ref } => match self.referenced(&r#ref)? {
                Selection { shape: Some(shape), .. } => self.delete(shape)?,
                Selection { slides, .. } => self.delete_slide(slides[0])?,
            },
            Action::Insert { r#ref, at, text } => {
                let beside = self.slide_referenced(&r#ref)?;
                let place = self.place_of(beside)? + usize::from(at == Side::End);
                let layout = self.slides[beside].layout.clone();
                self.add_slide(&layout, place, &text.unwrap_or_default().0)?;
                self.show_slide_at(place);
            }
            Action::Duplicate { r#ref } => self.duplicate(self.slide_referenced(&r#ref)?)?,
            Action::Move { r#ref, before } => {
                let slide = self.slide_referenced(&r#ref)?;
                let gap = gap_before(before, self.order.len())?;
                self.move_slide(slide, index_after_move(self.place_of(slide)?, gap))?;
            }
        }
        Ok(())
    }

    fn slide_referenced(&self, reference: &str) -> Result<usize> {
        let selection = self.referenced(reference)?;
        ensure!(selection.shape.is_none(), "{reference:?} is not a slide; give a ref like 2");
        Ok(selection.slides[0])
    }

    fn shape_referenced(&self, reference: &str) -> Result<Shape> {
        let shape = self.referenced(reference)?.shape;
        shape.with_context(|| format!("{reference:?} is not a shape; give a ref like 2/5"))
    }

    /// A slide gets its page of notes when they are first used.
    fn words_referenced(&mut self, reference: &str) -> Result<Words> {
        let (place, detail) = split_detail(reference);
        let holder = match Vec::from_iter(place.split('/'))[..] {
            [slide, "notes"] => {
                let slide = self.slide_referenced(slide)?;
                match self.notes(slide)? {
                    Some(notes) => notes,
                    None if detail.is_empty() => self.add_notes(slide)?,
                    None => bail!("{place} lacks {:?}", &detail[1..]),
                }
            }
            [slide, id, cell] => {
                let table = self.shape_referenced(&format!("{slide}/{id}"))?;
                self.cell_named(table, cell)
                    .with_context(|| format!("{slide}/{id} has no cell {cell:?}, as row,column"))?
            }
            _ => self.text_holder(self.shape_referenced(place)?)?,
        };
        Ok(Words { holder, range: self.range_referenced(holder, reference)? })
    }

    fn cell_named(&self, table: Shape, cell: &str) -> Option<Holder> {
        let (row, column) = cell.split_once(',')?;
        let index = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
        let cell = *self.cells(table)?.get(index(row)?)?.get(index(column)?)?;
        if self.is_covered(cell) { None } else { Some(cell) }
    }

    fn type_at(&mut self, reference: &str, at: Option<Side>, text: &str) -> Result<()> {
        let Words { holder, range } = self.words_referenced(reference)?;
        let range = range.unwrap_or_else(|| 0..self.text(holder).encode_utf16().count());
        self.replace_text(holder, Some(narrowed(range, at)), text)?;
        self.changing(holder)?;
        Ok(())
    }

    fn format_as_user(&mut self, format: Format) -> Result<()> {
        let is_valid_size = format.size.is_none_or(|points| (1.0..=4000.0).contains(&points));
        ensure!(is_valid_size, "`size` must be from 1 to 4000 points");
        let Words { holder, range } = self.words_referenced(&format.r#ref)?;
        if let Some(color) = format.fill {
            let properties = self.properties(holder)?;
            fill(&mut self.package.xml, properties, Some(&digits(&color.0)?));
        }
        let switch = |is_on: bool| u8::from(is_on).to_string();
        let attributes = [
            ("b", format.bold.map(switch)),
            ("i", format.italic.map(switch)),
            ("sz", format.size.map(|points| (points * 100.0).round().to_string())),
        ];
        for (name, value) in attributes {
            if let Some(value) = value {
                self.format_runs(holder, range.clone(), &|xml, run| {
                    xml.set_attribute(run, name, &value);
                })?;
            }
        }
        if let Some(color) = format.color {
            let digits = digits(&color.0)?;
            self.format_runs(holder, range, &|xml, run| fill(xml, run, Some(&digits)))?;
        }
        Ok(())
    }

    fn duplicate(&mut self, slide: usize) -> Result<()> {
        let file = BASE64_STANDARD.encode(self.export(slide)?);
        let target = &self.slides[slide].page.id;
        let options = json!({"formatting": "UseDestinationTheme", "targetSlideId": target});
        self.import(&file, serde_json::from_value(options)?)?;
        self.show_slide_at(self.place_of(slide)? + 1);
        Ok(())
    }

    fn show_slide_at(&mut self, place: usize) {
        self.selection = Selection { slides: vec![self.order[place]], ..Selection::default() };
    }
}
