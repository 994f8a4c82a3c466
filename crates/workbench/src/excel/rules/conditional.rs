//! Conditional formats. They are kept and saved, but not evaluated: Office.js cannot see their
//! effect.

use serde_json::{Value, json};

use super::regions::{self, FORMATS};
use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::formatting::colors::color_element;
use crate::excel::formatting::format_paths::FONT;
use crate::excel::formatting::styles::GENERAL;
use crate::excel::formula::formulas::without_prefixes;
use crate::excel::grid::area::{Area, Place};
use crate::excel::grid::input::{self, Input};
use crate::excel::values::{Choices, fields, parsed, plain_text};
use crate::excel::worksheets::sheet::ORDER;
use crate::protocol::{Error, Result};

pub const OPERATORS: Choices = Choices(
    "Between NotBetween EqualTo=equal NotEqualTo=notEqual GreaterThan LessThan GreaterThanOrEqual \
     LessThanOrEqual",
);
const POINTS: Choices =
    Choices("LowestValue=min HighestValue=max Number=num Percent Formula Percentile");
pub const LOOKS: [&str; 4] = ["font.bold", "font.italic", "font.color", "fill.color"];

/// A `cfRule`, and where it applies.
#[derive(Clone)]
pub struct Rule {
    pub sheet: usize,
    pub id: u32,
    pub areas: Vec<Area>,
    pub element: Element,
}

impl Rule {
    /// An `Excel.ConditionalFormatType`.
    pub fn kind(&self) -> &'static str {
        match self.element.get("type").unwrap_or_default() {
            "expression" => "Custom",
            "cellIs" => "CellValue",
            "colorScale" => "ColorScale",
            "dataBar" => "DataBar",
            "iconSet" => "IconSet",
            "top10" => "TopBottom",
            "containsText" | "notContainsText" | "beginsWith" | "endsWith" => "ContainsText",
            _ => "PresetCriteria",
        }
    }

    pub fn stops(&self) -> Option<bool> {
        if !matches!(self.kind(), "ColorScale" | "DataBar" | "IconSet") {
            Some(self.element.has("stopIfTrue"))
        } else {
            None
        }
    }

    pub fn formulas(&self) -> Vec<String> {
        let all = self.element.children.iter().filter(|child| child.is("formula") || child.is("f"));
        all.map(|formula| format!("={}", without_prefixes(&formula.text))).collect()
    }

    pub fn cell_value(&self) -> Value {
        let formulas = self.formulas();
        json!({
            "formula1": formulas.first(),
            "formula2": formulas.get(1),
            "operator": OPERATORS.name(self.element.get("operator")),
        })
    }

    fn anchor(&self) -> Place {
        regions::anchor(&self.areas).unwrap_or(Area::whole(self.sheet).first())
    }
}

fn scale(points: Vec<(Element, Element)>) -> Element {
    let (values, colors): (Vec<_>, Vec<_>) = points.into_iter().unzip();
    Element::new("colorScale").holding(values).holding(colors)
}

impl Workbook {
    /// Gives each of the file's rules an id. Those without a priority only add to another.
    pub(crate) fn number_rules(&mut self) {
        let rules = self.sheets.iter_mut().flat_map(|sheet| sheet.part.tree.find_mut("cfRule"));
        for (rule, id) in rules.filter(|rule| rule.get("priority").is_some()).zip(1..) {
            rule.set("_id", id);
        }
    }

    /// A sheet's rules, the first in priority first.
    pub(crate) fn rules(&self, sheet: usize) -> Vec<Rule> {
        let mut rules = Vec::new();
        for group in self.sheets[sheet].part.tree.find(FORMATS) {
            let rule = |element: &Element| {
                Some(Rule {
                    sheet,
                    id: element.number("_id")?,
                    areas: regions::areas(group, sheet),
                    element: element.clone(),
                })
            };
            rules.extend(group.all("cfRule").filter_map(rule));
        }
        rules.sort_by_key(|rule| rule.element.number::<i32>("priority"));
        rules
    }

    pub(crate) fn rule(&self, &(sheet, id): &(usize, u32)) -> Result<Rule> {
        self.rules(sheet).into_iter().find(|rule| rule.id == id).ok_or_else(Error::not_found)
    }

    pub(crate) fn edit_rule(&mut self, rule: &Rule, edit: impl FnOnce(&mut Element)) -> Result<()> {
        self.sheets[rule.sheet].check_allows("formatCells")?;
        if rule.element.name.starts_with("x14:") {
            return Err(Error::lacks("changing a conditional format that needs Excel 2010"));
        }
        let mut all = self.sheets[rule.sheet].part.tree.find_mut("cfRule").into_iter();
        all.find(|element| element.number("_id") == Some(rule.id))
            .map(edit)
            .ok_or_else(Error::not_found)
    }

    /// A negative priority counts from the back.
    pub(crate) fn set_priority(&mut self, sheet: usize, id: u32, priority: i64) -> Result<()> {
        self.sheets[sheet].check_allows("formatCells")?;
        let mut ids = Vec::from_iter(
            self.rules(sheet).iter().map(|rule| rule.id).filter(|other| *other != id),
        );
        let last = ids.len() as i64;
        ids.insert(
            if priority < 0 { last + 1 + priority } else { priority }.clamp(0, last) as usize,
            id,
        );
        for rule in self.sheets[sheet].part.tree.find_mut("cfRule") {
            let index = ids.iter().position(|id| rule.number("_id") == Some(*id));
            if let Some(index) = index {
                rule.set("priority", index + 1);
            }
        }
        Ok(())
    }

    /// The new rule comes first.
    pub(crate) fn add_rule(&mut self, areas: &[Area], kind: &str) -> Result<(usize, u32)> {
        let sheet = areas[0].sheet;
        let id = self.next_serial();
        self.sheets[sheet].check_allows("formatCells")?;
        let point = |kind| Element::new("cfvo").with("type", kind);
        let formula = Element::new("formula").saying("0");
        let rule = Element::new("cfRule").with("_id", id);
        let color = |color| color_element("color", color);
        let rule = match kind {
            "Custom" => rule.with("type", "expression").holding([formula]),
            "CellValue" => rule.with("type", "cellIs").with("operator", "equal").holding([formula]),
            "ColorScale" => {
                let points =
                    vec![(point("min"), color("#FF7128")?), (point("max"), color("#FFEF9C")?)];
                rule.with("type", "colorScale").holding([scale(points)])
            }
            "DataBar" => {
                let bar = Element::new("dataBar").holding([
                    point("min"),
                    point("max"),
                    color("#638EC6")?,
                ]);
                rule.with("type", "dataBar").holding([bar])
            }
            _ => {
                return Err(Error::lacks(format!(
                    "adding a conditional format of the type {kind}"
                )));
            }
        };
        regions::set_areas(
            self.sheets[sheet].part.tree.insert(Element::new(FORMATS).holding([rule]), ORDER),
            areas,
        );
        self.set_priority(sheet, id, 0).map(|()| (sheet, id))
    }

    pub(crate) fn delete_rule(&mut self, rule: &Rule) -> Result<()> {
        self.sheets[rule.sheet].check_allows("formatCells")?;
        let addition = rule.element.at("extLst/ext/id").map(|id| &*id.text);
        let is_it = |element: &Element| {
            element.number("_id") == Some(rule.id)
                || addition.is_some() && element.get("id") == addition
        };
        let tree = &mut self.sheets[rule.sheet].part.tree;
        for group in tree.find_mut(FORMATS) {
            group.children.retain(|child| !is_it(child));
        }
        regions::prune(tree);
        Ok(())
    }

    /// A formula, a number or a text in a rule of either kind, as the file has it.
    pub(crate) fn operand(&mut self, place: Place, value: &Value) -> Result<String> {
        let text = if value.is_number() { &value.to_string() } else { plain_text(value, 8192)? };
        match input::parse(text, GENERAL, self.date_offset) {
            Input::Number(number, _) => Ok(number.to_string()),
            Input::Formula(formula) => {
                let formula = self.checked_formula(place, formula)?;
                let has_table = formula.split('"').step_by(2).any(|outside| outside.contains('['));
                if has_table {
                    Err(Error::invalid_argument("A rule cannot refer to a table by name."))
                } else {
                    Ok(formula)
                }
            }
            Input::Empty => Err(Error::invalid_argument("A rule's formula cannot be empty.")),
            _ => Ok(format!("\"{}\"", text.replace('"', "\"\""))),
        }
    }

    pub(crate) fn set_rule_formulas(
        &mut self,
        rule: &Rule,
        values: &[&Value],
        operator: Option<String>,
    ) -> Result<()> {
        let formulas = values
            .iter()
            .map(|value| self.operand(rule.anchor(), value))
            .collect::<Result<Vec<_>>>()?;
        self.edit_rule(rule, |element| {
            element.children = formulas
                .into_iter()
                .map(|formula| Element::new("formula").saying(formula))
                .collect();
            if let Some(operator) = operator {
                element.set("operator", operator);
            }
        })
    }

    pub(crate) fn set_cell_value(&mut self, rule: &Rule, record: &Value) -> Result<()> {
        fields(record, "formula1 formula2 operator")?;
        let operator = OPERATORS.stored(&parsed::<String>(&record["operator"])?)?;
        let values = [&record["formula1"], &record["formula2"]];
        // Unlike validation, these take only strings.
        let values = &values[..1 + usize::from(operator.ends_with("etween"))];
        values.iter().try_for_each(|value| parsed::<String>(value).map(drop))?;
        self.set_rule_formulas(rule, values, Some(operator))
    }

    pub(crate) fn scale_criteria(&self, rule: &Rule) -> Value {
        let Some(scale) = rule.element.at("colorScale") else { return Value::Null };
        let points =
            Vec::from_iter(scale.all("cfvo").zip(scale.all("color")).map(|(point, color)| {
                let formula = match point.get("type") {
                    Some("min" | "max") => None,
                    _ => point.get("val"),
                };
                json!({
                    "type": POINTS.name(point.get("type")),
                    "formula": formula.map(|formula| format!("={formula}")),
                    "color": self.color(Some(color)),
                })
            }));
        json!({
            "minimum": points.first(),
            "midpoint": if points.len() > 2 { points.get(1) } else { None },
            "maximum": points.last(),
        })
    }

    pub(crate) fn set_scale_criteria(&mut self, rule: &Rule, record: &Value) -> Result<()> {
        let mut points = Vec::new();
        for (key, point) in fields(record, "minimum midpoint maximum")? {
            fields(point, "type formula color")?;
            let mut value = Element::new("cfvo")
                .with("type", POINTS.stored(&parsed::<String>(&point["type"])?)?);
            match (value.get("type"), key) {
                (Some("min"), "minimum") | (Some("max"), "maximum") => {}
                (Some("min" | "max"), _) => {
                    return Err(Error::invalid_argument(format!(
                        "The {key} cannot be of this type."
                    )));
                }
                _ => value.set("val", self.operand(rule.anchor(), &point["formula"])?),
            }
            points.push((value, color_element("color", &parsed::<String>(&point["color"])?)?));
        }
        if record["minimum"].is_null() || record["maximum"].is_null() {
            return Err(Error::invalid_argument("A colour scale needs a minimum and a maximum."));
        }
        self.edit_rule(rule, |element| element.children = vec![scale(points)])
    }

    fn differences<'a>(&'a self, rule: &'a Rule) -> Option<&'a Element> {
        rule.element
            .at("dxf")
            .or_else(|| self.styles.tree.list("dxfs").get(rule.element.number::<usize>("dxfId")?))
    }

    /// One of [`LOOKS`], which is null if the rule leaves it alone.
    pub(crate) fn rule_look(&self, rule: &Rule, path: &str) -> Value {
        let at = |path| self.differences(rule)?.at(path);
        match path {
            "font.bold" => at("font/b").map(|bold| bold.flag("val") != Some(false)).into(),
            "font.italic" => at("font/i").map(|italic| italic.flag("val") != Some(false)).into(),
            "font.color" => self.color(at("font/color")).into(),
            _ => self.color(at("fill/patternFill/bgColor")).into(),
        }
    }

    pub(crate) fn set_rule_look(&mut self, rule: &Rule, path: &str, value: &Value) -> Result<()> {
        const ORDER: &str = "font numFmt fill alignment protection border";
        let mut dxf = self.differences(rule).cloned().unwrap_or(Element::new("dxf"));
        let switch = |name| Element::new(name).with("val", u8::from(value == true));
        let color = |name| color_element(name, value.as_str().unwrap_or_default());
        match path {
            "font.bold" => dxf.ensure("font", ORDER).put(switch("b"), FONT),
            "font.italic" => dxf.ensure("font", ORDER).put(switch("i"), FONT),
            "font.color" => dxf.ensure("font", ORDER).put(color("color")?, FONT),
            _ => dxf.put(
                Element::new("fill")
                    .holding([Element::new("patternFill").holding([color("bgColor")?])]),
                ORDER,
            ),
        };
        let index = self.styles.index_in("dxfs", &dxf);
        self.edit_rule(rule, |element| element.set("dxfId", index))
    }

    pub(crate) fn bar_color(&self, rule: &Rule) -> Option<String> {
        self.color(rule.element.at("dataBar/color").or(rule.element.at("dataBar/fillColor")))
    }
}
