//! `edit_rules`: adds or removes conditional formats and data validation.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::bindings::ConditionalFormatType;
use crate::edit::WorkbookEdit;
use crate::edit::objects::{
    ConditionalFormats, ConditionalRule, ObjectEdit, ValidationBlock, Validations,
};
use crate::model::a1::Area;
use crate::model::data::Scalar;
use crate::model::{color, formula};
use crate::plan::Draft;
use crate::read::objects::ReadObject;
use crate::read::{Book, Protection, SheetRange, Used};
use crate::self_test::setups::{READ_FORMATS, on_sales};
use crate::{Excel, NEEDS};

/// Excel's limit for a list of choices, and for a message.
const MAX_TEXT_CHARACTERS: usize = 255;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    range: String,
    /// To add; the first wins.
    #[serde(default)]
    formats: Vec<Format>,
    /// Replaces the range's validation.
    validation: Option<Allowing>,
    /// Happens first. A conditional format that touches the range goes whole.
    remove: Option<RuleKind>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Format {
    /// True where it applies, as written for the top left cell.
    formula: Option<String>,
    font_color: Option<String>,
    fill: Option<String>,
    bold: Option<bool>,
    /// Or two or three colours, from low to high.
    #[serde(default)]
    color_scale: Vec<String>,
    /// Or a colour.
    data_bar: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Allowing {
    #[serde(default)]
    list: Vec<String>,
    list_range: Option<String>,
    /// With min, max or both.
    r#type: Option<Quantity>,
    min: Option<Scalar>,
    max: Option<Scalar>,
    formula: Option<String>,
    message: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Quantity {
    Whole,
    Decimal,
    Date,
    Length,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum RuleKind {
    Formats,
    Validation,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "edit_rules",
        title: "Change rules",
        description: "Adds or removes conditional formats and data validation, such as a dropdown.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Low, excel, plan)
}

async fn plan(
    excel: Excel,
    Arguments { range, formats, validation, remove }: Arguments,
    context: Context,
) -> Result<Plan<WorkbookEdit>> {
    let book = Book::open(&excel, &context).await?;
    let only_removes = formats.is_empty() && validation.is_none();
    let SheetRange { sheet, area } = if only_removes {
        book.locate(&range).await?
    } else {
        book.locate_bounded(&range, Used::ValuesOrFormats).await?
    };
    Protection::read(sheet).await?.require_off("changing rules")?;
    let mut draft = Draft::new(&book);
    let mut edit = draft.edit_of_area(sheet, area);

    if !formats.is_empty() || remove == Some(RuleKind::Formats) {
        let before = ConditionalFormats::within(area).read_on(sheet).await?;
        let mut after = ConditionalFormats::within(area);
        for format in &formats {
            after.rules.push(format.to_rule(area, &mut draft)?);
        }
        if remove != Some(RuleKind::Formats) {
            after.rules.extend(before.rules.iter().cloned());
        } else if !before.rules.is_empty() {
            if !before.rules.iter().any(ConditionalRule::can_be_rebuilt) {
                draft.set_irreversible();
            }
            draft.lose(ConditionalFormats::UNDO_LOSS);
        }
        edit.add(ObjectEdit::new(Some(&before), Some(&after)));
    }
    if validation.is_some() || remove == Some(RuleKind::Validation) {
        let before = Validations::within(area).read_on(sheet).await?;
        let mut after = Validations::within(area);
        if let Some(validation) = validation {
            after.blocks.push(validation.to_block(area, &mut draft).await?);
        }
        edit.add(ObjectEdit::new(Some(&before), Some(&after)));
    }
    draft.push(sheet, edit);
    let label = if only_removes { "Remove rules" } else { "Set rules" };
    draft.finish(label, "There is no rule to add or remove.").await
}

/// A rule's formula, which may be given without its sign.
fn checked_formula(text: &str, area: Area, draft: &mut Draft) -> Result<Value> {
    let formula = formula::with_equals_sign(text);
    draft.check_formula(&area.to_string(), &formula, &[])?;
    Ok(formula.into())
}

impl Format {
    fn to_rule(&self, area: Area, draft: &mut Draft) -> Result<ConditionalRule> {
        use ConditionalFormatType::{ColorScale, Custom, DataBar};
        let font_color = self.font_color.as_deref().map(color::parse).transpose()?;
        let fill_color = self.fill.as_deref().map(color::parse).transpose()?;
        let has_format = font_color.is_some() || fill_color.is_some() || self.bold.is_some();
        let rule = |kind, condition| ConditionalRule::new(vec![area], kind, condition);
        match (&self.formula, &self.color_scale[..], &self.data_bar) {
            (Some(formula), [], None) if has_format => {
                let plain = rule(Custom, checked_formula(formula, area, draft)?);
                Ok(ConditionalRule { font_color, fill_color, is_bold: self.bold, ..plain })
            }
            (None, [low, middle @ .., high], None) if middle.len() < 2 => {
                Ok(rule(ColorScale, scale_criteria(low, middle.first(), high)?))
            }
            (None, [], Some(bar)) => Ok(rule(DataBar, color::parse(bar)?.into())),
            _ => Err(Failure::invalid(
                "A conditional format has a formula with a look, or a color_scale, or a data_bar.",
            )),
        }
    }
}

/// Excel's `ConditionalColorScaleCriteria` for these colors.
fn scale_criteria(low: &str, middle: Option<&String>, high: &str) -> Result<Value> {
    let mut criteria = json!({
        "minimum": {"type": "LowestValue", "color": color::parse(low)?},
        "maximum": {"type": "HighestValue", "color": color::parse(high)?},
    });
    if let Some(middle) = middle {
        criteria["midpoint"] =
            json!({"type": "Percentile", "formula": "50", "color": color::parse(middle)?});
    }
    Ok(criteria)
}

impl Allowing {
    async fn to_block(&self, area: Area, draft: &mut Draft<'_>) -> Result<ValidationBlock> {
        let rule = self.to_rule(area, draft).await?;
        let message = self.message.as_deref().unwrap_or_default();
        if message.chars().count() > MAX_TEXT_CHARACTERS {
            return Err(Failure::invalid(format!(
                "The message can have at most {MAX_TEXT_CHARACTERS} characters."
            )));
        }
        let error_alert =
            json!({"showAlert": true, "style": "Stop", "title": "", "message": message});
        Ok(ValidationBlock { area, rule, error_alert, prompt: Value::Null, ignores_blanks: true })
    }

    /// Excel's `DataValidationRule`.
    async fn to_rule(&self, area: Area, draft: &mut Draft<'_>) -> Result<Value> {
        let dropdown = |source: String| json!({"list": {"inCellDropDown": true, "source": source}});
        match (&self.list[..], &self.list_range, self.r#type, &self.formula) {
            ([_, ..], None, None, None) => Ok(dropdown(list_source(&self.list)?)),
            ([], Some(range), None, None) => {
                let choices = draft.book.locate_bounded(range, Used::Values).await?;
                Ok(dropdown(format!("={}", choices.area.absolute_on(&choices.sheet.name))))
            }
            ([], None, None, Some(formula)) => {
                Ok(json!({"custom": {"formula": checked_formula(formula, area, draft)?}}))
            }
            ([], None, Some(quantity), None) => self.to_comparison(quantity, area, draft),
            _ => {
                Err(Failure::invalid("A validation has one of list, list_range, type and formula."))
            }
        }
    }

    fn to_comparison(&self, quantity: Quantity, area: Area, draft: &mut Draft) -> Result<Value> {
        let mut to_bound = |bound: &Scalar| {
            let text = bound.text();
            if text.starts_with('=') {
                return checked_formula(&text, area, draft);
            }
            match bound.number(draft.book.date_system) {
                Some(_) if quantity == Quantity::Date => Ok(json!(text)),
                Some(number) => Ok(json!(number)),
                None => {
                    Err(Failure::invalid(format!("“{text}” is no number, ISO date or formula.")))
                }
            }
        };
        let min = self.min.as_ref().map(&mut to_bound).transpose()?;
        let max = self.max.as_ref().map(&mut to_bound).transpose()?;
        let comparison = match (min, max) {
            (Some(min), Some(max)) => {
                json!({"operator": "Between", "formula1": min, "formula2": max})
            }
            (Some(min), None) => json!({"operator": "GreaterThanOrEqualTo", "formula1": min}),
            (None, Some(max)) => json!({"operator": "LessThanOrEqualTo", "formula1": max}),
            (None, None) => return Err(Failure::invalid("That type needs a min or a max.")),
        };
        let kind = match quantity {
            Quantity::Whole => "wholeNumber",
            Quantity::Decimal => "decimal",
            Quantity::Date => "date",
            Quantity::Length => "textLength",
        };
        Ok(json!({kind: comparison}))
    }
}

/// The items of a dropdown as one text. Excel would take a sign at its start for a formula.
fn list_source(items: &[String]) -> Result<String> {
    let source = items.join(",");
    if items.iter().any(|item| item.contains(','))
        || source.trim_start().starts_with(['=', '+', '-', '@'])
        || source.chars().count() > MAX_TEXT_CHARACTERS
    {
        let message = format!(
            "Such a list has at most {MAX_TEXT_CHARACTERS} characters, no commas in its items, \
             and no sign at its start."
        );
        return Err(
            Failure::invalid(message).advise("Write the items to cells, and give list_range.")
        );
    }
    Ok(source)
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        on_sales(
            "Add rules",
            "edit_rules",
            concat!(
                r##"{"range":"C2:C4","formats":[{"formula":"=C2>15","fill":"#FF0000"}],"##,
                r#""validation":{"type":"whole","min":0}}"#,
            ),
        )
        .shows(
            "read_range",
            READ_FORMATS,
            &["C2:C4 where =C2>15: fill #FF0000", "C2:C4 wholeNumber"],
        ),
    ]
}
