use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::NEEDS;
use crate::a1::{Area, Position};
use crate::book::Book;
use crate::draft::Draft;
use crate::edit::{Aspect, Body, BookEdit, Look, Looks, Patch};
use crate::terrain::Terrain;
use crate::{colour, extras, grid};
use deskhand_tools::{About, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Or several, with commas.
    range: String,
    bold: Option<bool>,
    italic: Option<bool>,
    underline: Option<bool>,
    strikethrough: Option<bool>,
    font_name: Option<String>,
    font_size: Option<f64>,
    /// As #RRGGBB.
    font_color: Option<String>,
    /// Or "none".
    fill: Option<String>,
    /// In English, such as #,##0.00.
    number_format: Option<String>,
    horizontal: Option<Horizontal>,
    vertical: Option<Vertical>,
    wrap: Option<bool>,
    indent: Option<u8>,
    #[serde(default)]
    borders: Vec<Side>,
    /// Thin by default.
    border_style: Option<Stroke>,
    border_color: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Horizontal {
    General,
    Left,
    Center,
    Right,
    CenterAcrossSelection,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Vertical {
    Top,
    Center,
    Bottom,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Side {
    All,
    Outline,
    Inside,
    Top,
    Bottom,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Stroke {
    None,
    Thin,
    Medium,
    Thick,
    Double,
    Dashed,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "format_range",
        title: "Format cells",
        description: "Sets the given formats, and leaves the others.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Low, excel, plan)
}

async fn plan(
    excel: crate::Excel,
    arguments: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    let wanted = arguments.wanted()?;
    let book = Book::open(&excel, &context).await?;
    let (places, mut draft, mut cells) =
        (book.locate_each(&arguments.range, Some(false)).await?, Draft::default(), 0);
    grid::refuse_too_many_in(&places, grid::MOST_CELLS)?;
    for (sheet, area) in places {
        let terrain = Terrain::read(sheet, area).await?;
        terrain.protection.allow("allowFormatCells", "formatting")?;
        // A merged cell is formatted as one.
        let has = |at| area.contains(at) || terrain.merges.iter().any(|merge| merge.contains(at));
        let around = terrain.with_merges();
        let after = |at, before: &Look| {
            let value = |((aspect, value), before): (&(Aspect, Value), Value)| {
                if value.is_null() || !arguments.reaches(*aspect, around, at) {
                    before
                } else {
                    value.clone()
                }
            };
            Ok(has(at).then(|| Look::new(wanted.iter().zip(before.values()).map(value).collect())))
        };
        let patch =
            Patch::plan(Looks(wanted.iter().map(|it| it.0).collect()), sheet, around, after)
                .await?;
        if wanted.iter().any(|it| it.0.is_font()) {
            draft.losses.extend(extras::rich_text_loss(&extras::rich_text(sheet, around).await?));
        }
        cells += patch.changes().count();
        let mut edit = BookEdit::new(&book, sheet.reference(), Some(around));
        edit.add(Body::Looks(patch));
        draft.push(sheet, edit);
    }
    draft.finish(format!("Format {}", count(cells, "cell")), "The range already has these formats.")
}

impl Arguments {
    /// An aspect whose value is null is only watched.
    fn wanted(&self) -> Result<Vec<(Aspect, Value)>> {
        if self.font_size.is_some_and(|size| !(1.0..=409.0).contains(&size))
            || self.indent.is_some_and(|indent| indent > 250)
        {
            return Err(Failure::invalid(
                "A font has 1 to 409 points, and an indent at most 250 steps.",
            ));
        }
        if [&self.font_name, &self.number_format]
            .into_iter()
            .flatten()
            .any(|text| text.trim().is_empty() || text.len() > 255)
        {
            return Err(Failure::invalid(
                "A font's name or a number format has 1 to 255 characters.",
            )
            .advise("The plain format is General."));
        }
        let fill = |fill: &str| match fill.eq_ignore_ascii_case("none") {
            true => Ok(json!({"pattern": "None"})),
            false => colour::parse(fill).map(|colour| json!({"pattern": "Solid", "color": colour})),
        };
        let size = |size: f64| if size.fract() == 0.0 { json!(size as u32) } else { json!(size) };
        let set = [
            (Aspect::NumberFormat, json!(self.number_format)),
            (Aspect::Bold, json!(self.bold)),
            (Aspect::Italic, json!(self.italic)),
            (Aspect::Underline, json!(self.underline.map(|is| if is { "Single" } else { "None" }))),
            (Aspect::Strikethrough, json!(self.strikethrough)),
            (Aspect::FontName, json!(self.font_name)),
            (Aspect::FontSize, json!(self.font_size.map(size))),
            (Aspect::FontColor, json!(self.font_color.as_deref().map(colour::parse).transpose()?)),
            (Aspect::Fill, json!(self.fill.as_deref().map(fill).transpose()?)),
            (Aspect::Horizontal, json!(self.horizontal.map(|it| format!("{it:?}")))),
            (Aspect::Vertical, json!(self.vertical.map(|it| format!("{it:?}")))),
            (Aspect::Wrap, json!(self.wrap)),
            (Aspect::Indent, json!(self.indent)),
        ];
        // Excel changes either of the two to suit the other.
        let is_aligned = self.horizontal.is_some() || self.indent.is_some();
        let is_wanted = |(aspect, value): &(Aspect, Value)| {
            !value.is_null() || is_aligned && matches!(aspect, Aspect::Horizontal | Aspect::Indent)
        };
        let mut wanted = Vec::from_iter(set.into_iter().filter(is_wanted));
        if !self.borders.is_empty() {
            let border = self.border()?;
            wanted.extend(
                [Aspect::Top, Aspect::Bottom, Aspect::Left, Aspect::Right]
                    .map(|side| (side, border.clone())),
            );
        } else if self.border_style.is_some() || self.border_color.is_some() {
            return Err(Failure::invalid("Say in borders which sides get that line."));
        }
        if wanted.is_empty() { Err(Failure::invalid("No format is given.")) } else { Ok(wanted) }
    }

    fn border(&self) -> Result<Value> {
        let (style, weight) = match self.border_style.unwrap_or(Stroke::Thin) {
            Stroke::None => return Ok(json!({"style": "None"})),
            Stroke::Thin => ("Continuous", "Thin"),
            Stroke::Medium => ("Continuous", "Medium"),
            Stroke::Thick => ("Continuous", "Thick"),
            Stroke::Double => ("Double", "Thick"),
            Stroke::Dashed => ("Dash", "Thin"),
        };
        Ok(
            json!({"style": style, "weight": weight, "color": colour::parse(self.border_color.as_deref().unwrap_or("black"))?}),
        )
    }

    /// Whether the cell `at` of `area` gets that aspect.
    fn reaches(&self, aspect: Aspect, area: Area, at: Position) -> bool {
        let (side, is_outer) = match aspect {
            Aspect::Top => (Side::Top, at.row == area.first.row),
            Aspect::Bottom => (Side::Bottom, at.row == area.last.row),
            Aspect::Left => (Side::Left, at.column == area.first.column),
            Aspect::Right => (Side::Right, at.column == area.last.column),
            _ => return true,
        };
        self.borders.iter().any(|&it| {
            it == Side::All
                || if is_outer { it == side || it == Side::Outline } else { it == Side::Inside }
        })
    }
}
