use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::NEEDS;
use crate::a1::{self, Area};
use crate::bindings::ConditionalFormatType as Type;
use crate::book::Book;
use crate::colour;
use crate::data::Scalar;
use crate::draft::Draft;
use crate::edit::BookEdit;
use crate::terrain::Protection;
use crate::things::{Block, Conditional, Rule, Swap, Thing, Validation};
use deskhand_tools::{About, Context, Tool};

/// Excel's own limit, for a list of choices and for a message.
const LONGEST: usize = 255;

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
    remove: Option<Kind>,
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

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Quantity {
    Whole,
    Decimal,
    Date,
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Formats,
    Validation,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let description =
        "Adds or removes conditional formats and data validation, such as a dropdown.";
    Tool::writes(
        About { name: "edit_rules", title: "Change rules", description, needs: NEEDS },
        Risk::Low,
        excel,
        plan,
    )
}

async fn plan(
    excel: crate::Excel,
    Arguments { range, formats, validation, remove }: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    let (book, mut draft) = (Book::open(&excel, &context).await?, Draft::default());
    let only_removes = formats.is_empty() && validation.is_none();
    let (sheet, area) = if only_removes {
        book.locate(&range).await?
    } else {
        book.locate_bounded(&range, false).await?
    };
    Protection::of(sheet).await?.allow("", "changing rules")?;
    let mut edit = BookEdit::new(&book, sheet.reference(), Some(area));
    if !formats.is_empty() || remove == Some(Kind::Formats) {
        let before = Conditional::within(area).on(sheet).await?;
        let mut rules = formats
            .iter()
            .map(|format| format.rule(&book, area, &mut draft))
            .collect::<Result<Vec<_>>>()?;
        if remove != Some(Kind::Formats) {
            rules.extend(before.rules.iter().cloned());
        } else if !before.rules.is_empty() {
            draft.is_final = !before.rules.iter().any(Rule::can_be_rebuilt);
            draft.losses.push(Conditional::LOSS.to_owned());
        }
        edit.swap(Swap::new(Some(&before), Some(&Conditional { area, rules })));
    }
    if validation.is_some() || remove == Some(Kind::Validation) {
        let before = Validation::within(area).on(sheet).await?;
        let mut after = Validation::within(area);
        if let Some(allowing) = validation {
            let (rule, message) = (
                allowing.rule(&book, area, &mut draft).await?,
                allowing.message.unwrap_or_default(),
            );
            if message.chars().count() > LONGEST {
                return Err(Failure::invalid(format!(
                    "The message can have at most {LONGEST} characters."
                )));
            }
            let alert =
                json!({"showAlert": true, "style": "Stop", "title": "", "message": message});
            after.blocks.push(Block {
                area,
                rule,
                alert,
                prompt: Value::Null,
                ignores_blanks: true,
            });
        }
        edit.swap(Swap::new(Some(&before), Some(&after)));
    }
    draft.push(sheet, edit);
    draft.finish(
        if only_removes { "Remove rules" } else { "Set rules" }.to_owned(),
        "There is no rule to add or remove.",
    )
}

/// In a rule, a formula need not start with its sign.
fn admitted(text: &str, book: &Book, area: Area, draft: &mut Draft) -> Result<String> {
    let formula = format!("={}", text.trim().trim_start_matches('='));
    draft.admit(book, &area.to_string(), &formula, &[]).map(|()| formula)
}

impl Format {
    fn rule(&self, book: &Book, area: Area, draft: &mut Draft) -> Result<Rule> {
        let [font_color, fill] =
            [&self.font_color, &self.fill].map(|it| it.as_deref().map(colour::parse).transpose());
        let (font_color, fill, new) =
            (font_color?, fill?, |kind, condition| Rule::new(vec![area], kind, condition));
        let point = |kind: &str, color: &str| {
            colour::parse(color).map(|color| json!({"type": kind, "color": color}))
        };
        match (&self.formula, &self.color_scale[..], &self.data_bar) {
            (Some(formula), [], None)
                if font_color.is_some() || fill.is_some() || self.bold.is_some() =>
            {
                Ok(Rule {
                    font_color,
                    fill,
                    is_bold: self.bold,
                    ..new(Type::Custom, json!(admitted(formula, book, area, draft)?))
                })
            }
            (None, [low, middle @ .., high], None) if middle.len() < 2 => {
                let mut scale = json!({"minimum": point("LowestValue", low)?, "maximum": point("HighestValue", high)?});
                for color in middle {
                    scale["midpoint"] = json!({"type": "Percentile", "formula": "50", "color": colour::parse(color)?});
                }
                Ok(new(Type::ColorScale, scale))
            }
            (None, [], Some(color)) => Ok(new(Type::DataBar, json!(colour::parse(color)?))),
            _ => Err(Failure::invalid(
                "A conditional format has a formula with a look, or a color_scale, or a data_bar.",
            )),
        }
    }
}

impl Allowing {
    async fn rule(&self, book: &Book, area: Area, draft: &mut Draft) -> Result<Value> {
        let dropdown = |source: String| json!({"list": {"inCellDropDown": true, "source": source}});
        match (&self.list[..], &self.list_range, self.r#type, &self.formula) {
            ([first, ..], None, None, None) => {
                let source = self.list.join(",");
                if self.list.iter().any(|item| item.contains(','))
                    || first.trim_start().starts_with(['=', '+', '-', '@'])
                    || source.chars().count() > LONGEST
                {
                    return Err(Failure::invalid(format!("Such a list has at most {LONGEST} characters, no commas in its items, and no sign at its start."))
                        .advise("Write the items to cells, and give list_range."));
                }
                Ok(dropdown(source))
            }
            ([], Some(range), None, None) => {
                let (sheet, choices) = book.locate_bounded(range, true).await?;
                Ok(dropdown(format!("={}!{}", a1::quote(&sheet.name), choices.fixed())))
            }
            ([], None, None, Some(formula)) => {
                Ok(json!({"custom": {"formula": admitted(formula, book, area, draft)?}}))
            }
            ([], None, Some(quantity), None) => {
                let mut bound = |bound: &Scalar| match (bound.text(), bound.number(book.calendar)) {
                    (text, _) if text.starts_with('=') => {
                        admitted(&text, book, area, draft).map(Value::from)
                    }
                    (text, Some(_)) if quantity == Quantity::Date => Ok(json!(text)),
                    (_, Some(number)) => Ok(json!(number)),
                    (text, None) => Err(Failure::invalid(format!(
                        "“{text}” is no number, ISO date or formula."
                    ))),
                };
                let rule = match (
                    self.min.as_ref().map(&mut bound).transpose()?,
                    self.max.as_ref().map(&mut bound).transpose()?,
                ) {
                    (Some(min), Some(max)) => {
                        json!({"operator": "Between", "formula1": min, "formula2": max})
                    }
                    (Some(min), None) => {
                        json!({"operator": "GreaterThanOrEqualTo", "formula1": min})
                    }
                    (None, Some(max)) => json!({"operator": "LessThanOrEqualTo", "formula1": max}),
                    (None, None) => {
                        return Err(Failure::invalid("That type needs a min or a max."));
                    }
                };
                Ok(
                    json!({["wholeNumber", "decimal", "date", "textLength"][quantity as usize]: rule}),
                )
            }
            _ => {
                Err(Failure::invalid("A validation has one of list, list_range, type and formula."))
            }
        }
    }
}
