//! Conditional formats, whose state is their sheet and their id, and data validation.

use serde_json::Value;

use super::range::all_areas;
use super::{by_index, by_key, finish, on_range};
use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::formatting::colors::color_element;
use crate::excel::grid::area::Area;
use crate::excel::rules::conditional::{LOOKS, Rule};
use crate::excel::rules::regions::VALIDATION;
use crate::excel::rules::validation::{Found, TYPES, message, set_message};
use crate::excel::worksheets::sheet::invalid_operation;
use crate::protocol::{Api, Members, Reply, Result, done, object, objects, value};

fn on_rule<'a>(api: &'a mut Api<Workbook>, class: &'static str) -> Members<'a, Workbook, Rule> {
    api.handles(class, Workbook::rule)
}

fn same_rule(_: &mut Workbook, rule: &Rule) -> Result<Reply> {
    object((rule.sheet, rule.id))
}

/// The rules that touch any of `areas`.
fn touching(book: &Workbook, areas: &[Area]) -> Vec<(usize, u32)> {
    let touches =
        |rule: &Rule| rule.areas.iter().any(|own| areas.iter().any(|area| area.overlaps(*own)));
    book.rules(areas[0].sheet)
        .into_iter()
        .filter(touches)
        .map(|rule| (rule.sheet, rule.id))
        .collect()
}

fn define_formats(api: &mut Api<Workbook>) {
    on_range(api, "Range").get("conditionalFormats", |book, &area| book.ranges(&[area]));
    api.handles("RangeAreas", all_areas)
        .get("conditionalFormats", |book, areas| book.ranges(areas));
    api.handles("ConditionalFormatCollection", all_areas)
        .items(|book, areas| objects(touching(book, areas)))
        .call("getItemAt", |book, areas, args| object(by_index(touching(book, areas), args)?))
        .call("getItem", |book, areas, args| {
            object(by_key(
                touching(book, areas)
                    .into_iter()
                    .map(|rule| (rule, rule.1.to_string(), String::new())),
                args,
                0,
            )?)
        })
        .write("add", |book, areas, args| object(book.add_rule(areas, &args.get::<String>(0)?)?));
    on_rule(api, "ConditionalFormat")
        .id(|_, rule| value(rule.id.to_string()))
        .get("type", |_, rule| value(rule.kind()))
        .get("priority", |book, rule| {
            value(book.rules(rule.sheet).iter().position(|other| other.id == rule.id))
        })
        .set("priority", |book, rule, args| {
            finish(book.set_priority(rule.sheet, rule.id, args.get(0)?))
        })
        .get("stopIfTrue", |_, rule| value(rule.stops()))
        .set("stopIfTrue", |book, rule, args| {
            rule.stops().ok_or_else(|| {
                invalid_operation("This type of conditional format cannot stop others.")
            })?;
            finish(book.edit_rule(rule, |element| {
                element.set_flag("stopIfTrue", args.json(0) == true, false)
            }))
        })
        .call("getRanges", |book, rule, _| book.ranges(&rule.areas))
        .write("delete", |book, rule, _| finish(book.delete_rule(rule)));
    for name in ["custom", "cellValue", "colorScale", "dataBar"] {
        on_rule(api, "ConditionalFormat").get(name, move |book, rule| {
            if name.eq_ignore_ascii_case(rule.kind()) {
                same_rule(book, rule)
            } else {
                Err(invalid_operation("The conditional format is of another type."))
            }
        });
    }
    on_rule(api, "CustomConditionalFormat").get("rule", same_rule).get("format", same_rule);
    on_rule(api, "ConditionalFormatRule")
        .get("formula", |_, rule| value(rule.formulas().first()))
        .set("formula", |book, rule, args| {
            finish(book.set_rule_formulas(rule, &[args.json(0)], None))
        });
    on_rule(api, "CellValueConditionalFormat")
        .get("format", same_rule)
        .get("rule", |_, rule| value(rule.cell_value()))
        .set("rule", |book, rule, args| finish(book.set_cell_value(rule, args.json(0))));
    on_rule(api, "ColorScaleConditionalFormat")
        .get("criteria", |book, rule| value(book.scale_criteria(rule)))
        .set("criteria", |book, rule, args| finish(book.set_scale_criteria(rule, args.json(0))));
    on_rule(api, "DataBarConditionalFormat").get("positiveFormat", same_rule);
    on_rule(api, "ConditionalDataBarPositiveFormat")
        .get("fillColor", |book, rule| value(book.bar_color(rule)))
        .set("fillColor", |book, rule, args| {
            let color = color_element("color", &args.get::<String>(0)?)?;
            finish(book.edit_rule(rule, |element| {
                _ = element.ensure("dataBar", "").put(color, "cfvo color")
            }))
        });
    on_rule(api, "ConditionalRangeFormat").get("font", same_rule).get("fill", same_rule);
    for path in LOOKS {
        let (group, key) = path.split_once('.').unwrap_or_default();
        on_rule(api, if group == "font" { "ConditionalRangeFont" } else { "ConditionalRangeFill" })
            .get(key, move |book, rule| value(book.rule_look(rule, path)))
            .set(key, move |book, rule, args| finish(book.set_rule_look(rule, path, args.json(0))));
    }
}

/// A property of a range's validation, which is null if that is mixed.
fn read(book: &Workbook, area: Area, read: impl Fn(&Element) -> Value) -> Result<Reply> {
    value(if let Found::One(rule) = book.validation(area) { read(&rule) } else { Value::Null })
}

pub fn define(api: &mut Api<Workbook>) {
    define_formats(api);
    on_range(api, "Range").get("dataValidation", |book, &area| book.range(area));
    on_range(api, "DataValidation")
        .get("type", |book, &area| match book.validation(area) {
            Found::One(rule) => value(TYPES.name(rule.get("type"))),
            Found::Mixed(kind) => value(kind),
        })
        .get("rule", |book, &area| read(book, area, |rule| book.validation_rule(rule)))
        .set("rule", |book, &area, args| {
            finish(book.edit_validation(area, |book, rule| {
                book.set_validation_rule(area.first(), rule, args.json(0))
            }))
        })
        .get("ignoreBlanks", |book, &area| read(book, area, |rule| rule.has("allowBlank").into()))
        .set("ignoreBlanks", |book, &area, args| {
            finish(book.edit_validation(area, |_, rule| {
                args.get(0).map(|on| rule.set_flag("allowBlank", on, false))
            }))
        })
        .write("clear", |book, &area, _| {
            book.sheets[area.sheet].check_unprotected()?;
            book.cut_regions(VALIDATION, area);
            done()
        })
        .call("getInvalidCellsOrNullObject", |book, &area, _| {
            book.invalid_cells(area).and_then(|areas| book.ranges(&areas))
        });
    for (name, is_alert) in [("errorAlert", true), ("prompt", false)] {
        on_range(api, "DataValidation")
            .get(name, move |book, &area| read(book, area, |rule| message(rule, is_alert)))
            .set(name, move |book, &area, args| {
                finish(
                    book.edit_validation(area, |_, rule| set_message(rule, is_alert, args.json(0))),
                )
            });
    }
}
