//! `format_range`: sets some properties of cells' formatting, and leaves the others.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::edit::{CellFormat, CellFormats, FormatProperty, WorkbookEdit};
use crate::model::a1::{Area, Position};
use crate::model::color;
use crate::model::limits::MAX_CELLS;
use crate::plan::constraints::RangeConstraints;
use crate::plan::{Draft, undo_losses};
use crate::read::{
    Book, Permission, SheetRange, Used, cell_extras, patches, require_total_at_most,
};
use crate::self_test::setups::{READ_FORMATS, on_sales};
use crate::{Excel, NEEDS};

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
    border_style: Option<BorderStyle>,
    border_color: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Horizontal {
    General,
    Left,
    Center,
    Right,
    CenterAcrossSelection,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Vertical {
    Top,
    Center,
    Bottom,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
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

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum BorderStyle {
    None,
    Thin,
    Medium,
    Thick,
    Double,
    Dashed,
}

/// A property with the value that it is to get. If that is null, the property is only watched.
struct Setting {
    property: FormatProperty,
    value: Value,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "format_range",
        title: "Format cells",
        description: "Sets the given formats, and leaves the others.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Low, excel, plan)
}

async fn plan(excel: Excel, arguments: Arguments, context: Context) -> Result<Plan<WorkbookEdit>> {
    let settings = arguments.settings()?;
    let layer = CellFormats { properties: settings.iter().map(|set| set.property).collect() };
    let book = Book::open(&excel, &context).await?;
    let ranges = book.locate_list(&arguments.range, Some(Used::ValuesOrFormats)).await?;
    require_total_at_most(&ranges, MAX_CELLS)?;
    let mut draft = Draft::new(&book);
    let mut changed = 0;
    for SheetRange { sheet, area } in ranges {
        let constraints = RangeConstraints::read(sheet, area).await?;
        constraints.protection.require(Permission::FormatCells, "formatting")?;
        // A merged cell is formatted as one, even where it reaches out of the area.
        let outline = constraints.area_with_merges();
        let after = |at, before: &CellFormat| {
            if !area.contains(at) && !constraints.merges.iter().any(|merge| merge.contains(at)) {
                return None;
            }
            let mut values = before.values();
            for (setting, value) in settings.iter().zip(&mut values) {
                if !setting.value.is_null() && arguments.applies(setting.property, outline, at) {
                    *value = setting.value.clone();
                }
            }
            Some(CellFormat::new(values))
        };
        let patch = patches::build(layer.clone(), sheet, outline, after).await?;
        if layer.properties.iter().any(|property| property.is_font()) {
            let rich_text = cell_extras::rich_text(sheet, outline).await?;
            if let Some(loss) = undo_losses::rich_text(&rich_text) {
                draft.lose(loss);
            }
        }
        changed += patch.count_changes();
        let mut edit = draft.edit_of_area(sheet, outline);
        edit.add(patch);
        draft.push(sheet, edit);
    }
    let label = format!("Format {}", count(changed, "cell"));
    draft.finish(label, "The range already has these formats.").await
}

impl Arguments {
    fn settings(&self) -> Result<Vec<Setting>> {
        use FormatProperty as Property;
        self.require_valid_values()?;
        let underline = self.underline.map(|is_on| if is_on { "Single" } else { "None" });
        // Excel gives a whole size without a fraction, and JSON tells 11 from 11.0.
        let font_size = match self.font_size {
            Some(size) if size.fract() == 0.0 => json!(size as u32),
            size => json!(size),
        };
        let font_color = self.font_color.as_deref().map(color::parse).transpose()?;
        let given = [
            (Property::NumberFormat, json!(self.number_format)),
            (Property::Bold, json!(self.bold)),
            (Property::Italic, json!(self.italic)),
            (Property::Underline, json!(underline)),
            (Property::Strikethrough, json!(self.strikethrough)),
            (Property::FontName, json!(self.font_name)),
            (Property::FontSize, font_size),
            (Property::FontColor, json!(font_color)),
            (Property::Fill, self.fill()?),
            (Property::HorizontalAlignment, json!(self.horizontal.map(Horizontal::office_name))),
            (Property::VerticalAlignment, json!(self.vertical.map(Vertical::office_name))),
            (Property::WrapText, json!(self.wrap)),
            (Property::IndentLevel, json!(self.indent)),
        ];
        // Excel changes the alignment to suit an indent, and the indent to suit an alignment.
        let watches_alignment = self.horizontal.is_some() || self.indent.is_some();
        let mut settings = Vec::new();
        for (property, value) in given {
            let is_alignment =
                matches!(property, Property::HorizontalAlignment | Property::IndentLevel);
            if !value.is_null() || (is_alignment && watches_alignment) {
                settings.push(Setting { property, value });
            }
        }
        if !self.borders.is_empty() {
            let border = self.border()?;
            let edges = [
                Property::TopBorder,
                Property::BottomBorder,
                Property::LeftBorder,
                Property::RightBorder,
            ];
            settings.extend(edges.map(|property| Setting { property, value: border.clone() }));
        } else if self.border_style.is_some() || self.border_color.is_some() {
            return Err(Failure::invalid("Say in borders which sides get that line."));
        }
        if settings.is_empty() {
            return Err(Failure::invalid("No format is given."));
        }
        Ok(settings)
    }

    fn require_valid_values(&self) -> Result<()> {
        if self.font_size.is_some_and(|size| !(1.0..=409.0).contains(&size))
            || self.indent.is_some_and(|indent| indent > 250)
        {
            let message = "A font has 1 to 409 points, and an indent at most 250 steps.";
            return Err(Failure::invalid(message));
        }
        let mut texts = self.font_name.iter().chain(&self.number_format);
        if texts.any(|text| text.trim().is_empty() || text.len() > 255) {
            let message = "A font's name or a number format has 1 to 255 characters.";
            return Err(Failure::invalid(message).advise("The plain format is General."));
        }
        Ok(())
    }

    fn fill(&self) -> Result<Value> {
        Ok(match &self.fill {
            None => Value::Null,
            Some(fill) if fill.eq_ignore_ascii_case("none") => json!({"pattern": "None"}),
            Some(fill) => json!({"pattern": "Solid", "color": color::parse(fill)?}),
        })
    }

    fn border(&self) -> Result<Value> {
        let (style, weight) = match self.border_style.unwrap_or(BorderStyle::Thin) {
            BorderStyle::None => return Ok(json!({"style": "None"})),
            BorderStyle::Thin => ("Continuous", "Thin"),
            BorderStyle::Medium => ("Continuous", "Medium"),
            BorderStyle::Thick => ("Continuous", "Thick"),
            BorderStyle::Double => ("Double", "Thick"),
            BorderStyle::Dashed => ("Dash", "Thin"),
        };
        let color = color::parse(self.border_color.as_deref().unwrap_or("black"))?;
        Ok(json!({"style": style, "weight": weight, "color": color}))
    }

    /// Whether the cell `at` of `area` gets the property. Only a border depends on the cell.
    fn applies(&self, property: FormatProperty, area: Area, at: Position) -> bool {
        let (side, is_on_outline) = match property {
            FormatProperty::TopBorder => (Side::Top, at.row == area.first.row),
            FormatProperty::BottomBorder => (Side::Bottom, at.row == area.last.row),
            FormatProperty::LeftBorder => (Side::Left, at.column == area.first.column),
            FormatProperty::RightBorder => (Side::Right, at.column == area.last.column),
            _ => return true,
        };
        self.borders.iter().any(|&wanted| match wanted {
            Side::All => true,
            Side::Outline => is_on_outline,
            Side::Inside => !is_on_outline,
            Side::Top | Side::Bottom | Side::Left | Side::Right => is_on_outline && wanted == side,
        })
    }
}

impl Horizontal {
    fn office_name(self) -> &'static str {
        match self {
            Self::General => "General",
            Self::Left => "Left",
            Self::Center => "Center",
            Self::Right => "Right",
            Self::CenterAcrossSelection => "CenterAcrossSelection",
        }
    }
}

impl Vertical {
    fn office_name(self) -> &'static str {
        match self {
            Self::Top => "Top",
            Self::Center => "Center",
            Self::Bottom => "Bottom",
        }
    }
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        on_sales(
            "Format cells",
            "format_range",
            concat!(
                r##"{"range":"A1:D1","bold":true,"fill":"#FFFF00","number_format":"0.0%","##,
                r#""borders":["bottom"],"horizontal":"center"}"#,
            ),
        )
        .shows(
            "read_range",
            READ_FORMATS,
            &["A1:D1: number format 0.0%, bold yes, fill #FFFF00, alignment Center, \
               bottom border Thin #000000"],
        ),
    ]
}
