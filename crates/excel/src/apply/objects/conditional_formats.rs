//! Adding and removing conditional formats. Those that both states have are left untouched.

use super::WriteObject;
use crate::bindings::ConditionalFormatType;
use crate::edit::objects::{ConditionalFormats, ConditionalRule};
use crate::model::a1::join_areas;
use crate::read::Sheet;
use crate::read::objects::{ObjectLocation, rule_format};

impl WriteObject for ConditionalFormats {
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>) {
        let sheet = location.sheet();
        let Some((from, to)) = from.zip(to) else { return };
        let mut missing: Vec<&ConditionalRule> = to.rules.iter().collect();
        // Deleting from the end keeps the earlier indexes valid.
        for (index, rule) in from.rules.iter().enumerate().rev() {
            if let Some(kept) = missing.iter().rposition(|wanted| *wanted == rule) {
                missing.remove(kept);
            } else {
                sheet.range(from.area).conditional_formats().get_item_at(index as f64).delete();
            }
        }
        // Excel puts each new rule on top, so the one that wins is added last.
        for rule in missing.into_iter().rev().filter(|rule| rule.can_be_rebuilt()) {
            add_rule(&sheet, rule);
        }
    }
}

fn add_rule(sheet: &Sheet, rule: &ConditionalRule) {
    let ranges = sheet.handle.get_ranges(Some(&join_areas(&rule.areas)));
    let added = ranges.conditional_formats().add(rule.kind);
    let text = rule.condition.as_str().unwrap_or_default();
    match rule.kind {
        ConditionalFormatType::Custom => added.custom().rule().set_formula(text),
        ConditionalFormatType::CellValue => added.cell_value().set_rule(rule.condition.clone()),
        ConditionalFormatType::ColorScale => {
            added.color_scale().set_criteria(rule.condition.clone());
        }
        _ => added.data_bar().positive_format().set_fill_color(text),
    }
    let Some(format) = rule_format(&added, rule.kind) else { return };
    if let Some(color) = &rule.font_color {
        format.font().set_color(color);
    }
    if let Some(is_bold) = rule.is_bold {
        format.font().set_bold(is_bold);
    }
    if let Some(is_italic) = rule.is_italic {
        format.font().set_italic(is_italic);
    }
    if let Some(color) = &rule.fill_color {
        format.fill().set_color(color);
    }
    if rule.stops_if_true {
        added.set_stop_if_true(true);
    }
}
