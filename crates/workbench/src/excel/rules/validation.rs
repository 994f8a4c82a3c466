//! Data validation. It does not stop what an add-in writes, but the cells that break it can be
//! asked for.

use ironcalc::base::types::Cell;
use serde_json::{Value, json};

use super::regions::{self, VALIDATION};
use crate::excel::Workbook;
use crate::excel::data::criteria;
use crate::excel::file::element::Element;
use crate::excel::formula::formulas::{rewrite_tree, without_prefixes};
use crate::excel::formula::syntax::copied;
use crate::excel::grid::addresses::{areas_of, joined};
use crate::excel::grid::area::{Area, Axis, LAST_COLUMN, Place};
use crate::excel::grid::read::Content;
use crate::excel::values::{Choices, fields, parsed, plain_text};
use crate::excel::worksheets::sheet::invalid_operation;
use crate::protocol::{Error, Result};

pub const TYPES: Choices =
    Choices("None WholeNumber=whole Decimal List Date Time TextLength Custom");
const KEYS: &str = "wholeNumber decimal list date time textLength custom";
const OPERATORS: Choices = Choices(
    "Between NotBetween EqualTo=equal NotEqualTo=notEqual GreaterThan LessThan \
     GreaterThanOrEqualTo=greaterThanOrEqual LessThanOrEqualTo=lessThanOrEqual",
);
const ALERTS: Choices = Choices("Stop Warning Information");
const FORMULAS: [&str; 2] = ["formula1", "formula2"];

/// What a range has.
pub enum Found {
    /// A `dataValidation` without ranges, written for the range's first cell.
    One(Element),
    /// An `Excel.DataValidationType`.
    Mixed(&'static str),
}

fn blank() -> Element {
    Element::new(VALIDATION)
        .with("allowBlank", 1)
        .with("showErrorMessage", 1)
        .with("showInputMessage", 1)
}

/// A rule in one spelling, without its ranges, and with its formulas written for `place`.
fn seen_from(source: &Element, place: Place) -> Element {
    let mut rule = Element::new(VALIDATION);
    let kept = source
        .attributes
        .iter()
        .filter(|(name, value)| name != "sqref" && !name.contains(':') && value != "0");
    rule.attributes.extend(kept.cloned());
    rule.attributes.sort();
    let formula = |name| {
        Some(
            Element::new(name)
                .saying(&source.at(name).map(|formula| formula.at("f").unwrap_or(formula))?.text),
        )
    };
    rule.children.extend(FORMULAS.into_iter().filter_map(formula));
    let anchor = regions::anchor(&regions::areas(source, place.sheet)).unwrap_or(place);
    rewrite_tree(&mut rule, &mut |text| {
        Some(copied(text, [place.row - anchor.row, place.column - anchor.column]))
    });
    rule
}

pub fn message(rule: &Element, is_alert: bool) -> Value {
    let text = |name| rule.get(name).unwrap_or_default();
    if is_alert {
        json!({
            "message": text("error"),
            "showAlert": rule.has("showErrorMessage"),
            "style": ALERTS.name(rule.get("errorStyle")),
            "title": text("errorTitle"),
        })
    } else {
        json!({
            "message": text("prompt"),
            "showPrompt": rule.has("showInputMessage"),
            "title": text("promptTitle"),
        })
    }
}

pub fn set_message(rule: &mut Element, is_alert: bool, record: &Value) -> Result<()> {
    let (keys, name) = if is_alert {
        ("message title showAlert style", "error")
    } else {
        ("message title showPrompt", "prompt")
    };
    for (key, value) in fields(record, keys)? {
        match key {
            "message" => rule.set_unless(name, plain_text(value, 255)?, ""),
            "title" => rule.set_unless(&format!("{name}Title"), plain_text(value, 32)?, ""),
            "style" => ALERTS.set(rule, "errorStyle", &parsed::<String>(value)?)?,
            _ => rule.set_flag(
                if is_alert { "showErrorMessage" } else { "showInputMessage" },
                parsed(value)?,
                false,
            ),
        }
    }
    Ok(())
}

impl Workbook {
    /// Each of a sheet's rules with its ranges, written for the first of their cells.
    pub(crate) fn validations(&self, sheet: usize) -> Vec<(Vec<Area>, Element)> {
        let all = self.sheets[sheet]
            .part
            .tree
            .find(VALIDATION)
            .into_iter()
            .map(|rule| (regions::areas(rule, sheet), rule));
        all.filter_map(|(areas, rule)| Some((seen_from(rule, regions::anchor(&areas)?), areas)))
            .map(|(rule, areas)| (areas, rule))
            .collect()
    }

    pub(crate) fn validation(&self, area: Area) -> Found {
        let mut rules = Vec::new();
        let mut bare = vec![area];
        for source in self.sheets[area.sheet].part.tree.find(VALIDATION) {
            for covered in regions::areas(source, area.sheet)
                .into_iter()
                .filter(|covered| covered.overlaps(area))
            {
                bare = bare.into_iter().flat_map(|rest| rest.without(covered)).collect();
                rules.push(seen_from(source, area.first()));
            }
        }
        rules.dedup();
        match (rules.pop(), rules.is_empty(), bare.is_empty()) {
            (None, ..) => Found::One(blank()),
            (Some(rule), true, true) => Found::One(rule),
            (_, true, false) => Found::Mixed("MixedCriteria"),
            _ => Found::Mixed("Inconsistent"),
        }
    }

    pub(crate) fn edit_validation(
        &mut self,
        area: Area,
        edit: impl FnOnce(&mut Self, &mut Element) -> Result<()>,
    ) -> Result<()> {
        self.sheets[area.sheet].check_unprotected()?;
        let Found::One(mut rule) = self.validation(area) else {
            return Err(invalid_operation(
                "The range has more than one kind of validation. Clear it first.",
            ));
        };
        edit(self, &mut rule)?;
        self.cut_regions(VALIDATION, area);
        regions::set_areas(&mut rule, &[area]);
        // As in Excel, cells with the same rule share it.
        let mut areas = vec![area];
        for (others, twin) in self.validations(area.sheet) {
            if regions::anchor(&others).is_some_and(|anchor| seen_from(&rule, anchor) == twin) {
                for other in others.iter() {
                    self.cut_regions(VALIDATION, *other);
                }
                areas.extend(others);
            }
        }
        let mut rule = seen_from(&rule, regions::anchor(&areas).unwrap_or(area.first()));
        if rule != blank() {
            regions::set_areas(&mut rule, &joined(areas));
            let list = self.sheets[area.sheet].ensure("dataValidations");
            list.children.push(rule);
            list.recount();
        }
        Ok(())
    }

    /// An `Excel.DataValidationRule`, in which the other types are null. Numbers and dates read as
    /// text.
    pub(crate) fn validation_rule(&self, rule: &Element) -> Value {
        let kind = TYPES.name(rule.get("type"));
        let [first, second] = FORMULAS.map(|name| {
            let text = &rule.at(name)?.text;
            Some(
                match (
                    text.parse::<f64>(),
                    text.strip_prefix('"').and_then(|quoted| quoted.strip_suffix('"')),
                    kind,
                ) {
                    (Ok(day), _, "Date") if day.fract() == 0.0 => {
                        self.formatted(day, "m\\/d\\/yyyy")
                    }
                    (Ok(_), ..) if kind != "Custom" => text.clone(),
                    (_, Some(list), "List") => list.replace("\"\"", "\""),
                    _ => format!("={}", without_prefixes(text)),
                },
            )
        });
        let details = match kind {
            "List" => json!({"inCellDropDown": !rule.has("showDropDown"), "source": first}),
            "Custom" => json!({"formula": first}),
            _ => {
                json!({
                    "formula1": first,
                    "formula2": second,
                    "operator": OPERATORS.name(rule.get("operator")),
                })
            }
        };
        KEYS.split(' ')
            .map(|key| {
                (key, if key.eq_ignore_ascii_case(kind) { details.clone() } else { Value::Null })
            })
            .collect()
    }

    pub(crate) fn set_validation_rule(
        &mut self,
        place: Place,
        rule: &mut Element,
        record: &Value,
    ) -> Result<()> {
        let [(key, details)] = fields(record, KEYS)?[..] else {
            return Err(Error::invalid_argument("A rule must be of exactly one type."));
        };
        TYPES.set(rule, "type", &(key[..1].to_uppercase() + &key[1..]))?;
        for name in ["operator", "showDropDown"] {
            rule.unset(name);
        }
        let formulas = match key {
            "list" => {
                fields(details, "inCellDropDown source")?;
                rule.set_flag("showDropDown", !parsed::<bool>(&details["inCellDropDown"])?, false);
                match plain_text(&details["source"], 255)? {
                    source if source.is_empty() || source.starts_with('=') => {
                        vec![self.operand(place, &details["source"])?]
                    }
                    list => vec![format!("\"{}\"", list.replace('"', "\"\""))],
                }
            }
            "custom" => fields(details, "formula")
                .and_then(|_| self.operand(place, &details["formula"]))
                .map(|operand| vec![operand])?,
            _ => {
                fields(details, "formula1 formula2 operator")?;
                let operator: String = parsed(&details["operator"])?;
                OPERATORS.set(rule, "operator", &operator)?;
                let bound = |name: &&str| {
                    // A `Date` comes as an ISO string.
                    let moment = details[name]
                        .as_str()
                        .filter(|text| text.get(10..11) == Some("T") && !text.starts_with('='));
                    let moment = moment.map(|text| {
                        Value::from(
                            text.chars()
                                .take(19)
                                .collect::<String>()
                                .replace('T', " ")
                                .trim_end_matches('Z'),
                        )
                    });
                    let bound = self.operand(place, moment.as_ref().unwrap_or(&details[name]))?;
                    if bound.starts_with('"') {
                        Err(Error::invalid_argument(format!("{bound} is not a number or a date.")))
                    } else {
                        Ok(bound)
                    }
                };
                FORMULAS[..1 + usize::from(operator.ends_with("Between"))]
                    .iter()
                    .map(bound)
                    .collect::<Result<_>>()?
            }
        };
        rule.children = FORMULAS
            .into_iter()
            .zip(formulas)
            .map(|(name, text)| Element::new(name).saying(text))
            .collect();
        Ok(())
    }

    /// A formula that is true if the cell at `place` keeps to `rule`, which is written for it.
    fn test(&self, place: Place, rule: &Element) -> String {
        let [first, second] = FORMULAS.map(|name| {
            rule.at(name).map_or("0".into(), |formula| without_prefixes(&formula.text))
        });
        let cell = place.address();
        let kind = rule.get("type").unwrap_or("none");
        let measure = if kind == "textLength" { format!("LEN({cell})") } else { cell.clone() };
        let comparison = match rule.get("operator").unwrap_or("between") {
            "between" => format!("AND({measure}>=({first}),{measure}<=({second}))"),
            "notBetween" => format!("OR({measure}<({first}),{measure}>({second}))"),
            name => format!("{measure}{}({first})", criteria::sign(Some(name))),
        };
        match (kind, first.strip_prefix('"').and_then(|list| list.strip_suffix('"'))) {
            ("none", _) => "TRUE".into(),
            ("list", Some(list)) => {
                let text = self.text(place);
                let value = self.content(place).into_value().to_string();
                list.replace("\"\"", "\"")
                    .split(',')
                    .any(|item| item.trim() == text || item.trim() == value)
                    .to_string()
                    .to_uppercase()
            }
            ("list", None) => format!("ISNUMBER(MATCH({cell},{first},0))"),
            ("custom", _) => format!("AND({first})"),
            ("textLength", _) => comparison,
            ("whole", _) => format!("AND(ISNUMBER({cell}),INT({cell})={cell},{comparison})"),
            _ => format!("AND(ISNUMBER({cell}),{comparison})"),
        }
    }

    /// Only used cells are looked at. Their tests are calculated in the sheet's last column, which
    /// must be free.
    pub(crate) fn invalid_cells(&mut self, area: Area) -> Result<Vec<Area>> {
        let Some(area) = self.used_area(area.sheet, false).and_then(|used| used.intersection(area))
        else {
            return Ok(Vec::new());
        };
        let desk = area.line(Axis::Columns, LAST_COLUMN);
        if !self.cells_in(desk).is_empty() {
            return Err(Error::lacks("checking validation on a sheet whose last column is in use"));
        }
        let mut invalid = Vec::new();
        let may_spill = self.engine.may_spill;
        for (areas, mut rule) in self.validations(area.sheet) {
            regions::set_areas(&mut rule, &areas);
            let parts = areas.iter().filter_map(|part| part.intersection(area));
            for column in parts
                .flat_map(|part| part.columns().map(move |column| part.line(Axis::Columns, column)))
            {
                self.calculate_for(column);
                let places = Vec::from_iter(column.places().filter(|place| {
                    !rule.has("allowBlank") || self.content(*place) != Content::Empty
                }));
                for &place in &places {
                    let test = self.test(place, &seen_from(&rule, place));
                    let at = desk.at(place.row, LAST_COLUMN);
                    self.put_formula(at, test, self.line_style(at))?;
                }
                self.calculate_for(column.line(Axis::Columns, LAST_COLUMN));
                for place in places {
                    let at = desk.at(place.row, LAST_COLUMN);
                    if self.content(at) != Content::Boolean(true) {
                        invalid.push(place);
                    }
                    self.set_content(at, Cell::EmptyCell { s: self.line_style(at) });
                }
            }
        }
        self.engine.may_spill = may_spill;
        invalid.sort();
        Ok(areas_of(invalid))
    }
}
