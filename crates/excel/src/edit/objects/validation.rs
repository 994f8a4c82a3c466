//! The data validation in an area.

use deskhand_base::text::list;
use serde_json::Value;

use super::{ObjectKind, Property, WorkbookObject};
use crate::edit::office_record::spell;
use crate::edit::stored;
use crate::model::a1::Area;

#[derive(Clone)]
pub struct Validations {
    pub area: Area,
    pub blocks: Vec<ValidationBlock>,
}

/// A rectangle of cells that share one rule.
#[derive(Clone)]
pub struct ValidationBlock {
    pub area: Area,
    /// Excel's `DataValidationRule`, such as `{"list": {"source": "a,b"}}`.
    pub rule: Value,
    /// Excel's `DataValidationErrorAlert`, or null.
    pub error_alert: Value,
    /// Excel's `DataValidationPrompt`, or null.
    pub prompt: Value,
    pub ignores_blanks: bool,
}

impl Validations {
    pub fn within(area: Area) -> Self {
        Self { area, blocks: Vec::new() }
    }
}

impl ValidationBlock {
    /// The rule's only key, such as `list`, and the record under it.
    pub fn kind_and_details(&self) -> Option<(&String, &Value)> {
        self.rule.as_object()?.iter().next()
    }

    /// Whether Excel stops a person from typing what the rule does not allow, or only warns them.
    pub fn stops_invalid_entry(&self) -> bool {
        self.error_alert["showAlert"] != false
            && self.error_alert["style"].as_str().is_none_or(|style| style == "Stop")
    }

    /// Such as "wholeNumber Between 1 5".
    pub fn rule_summary(&self) -> String {
        let Some((kind, details)) = self.kind_and_details() else { return String::new() };
        let details: Vec<String> = ["operator", "source", "formula", "formula1", "formula2"]
            .iter()
            .map(|key| &details[key])
            .filter(|detail| !detail.is_null() && *detail != "")
            .map(spell)
            .collect();
        format!("{kind} {}", details.join(" "))
    }
}

impl WorkbookObject for Validations {
    const KIND: ObjectKind = ObjectKind::Validations;
    type Stored = stored::Validation;

    fn title(&self) -> String {
        "Validation".to_owned()
    }

    fn properties(&self) -> Vec<Property> {
        let blocks =
            self.blocks.iter().map(|block| format!("{} {}", block.area, block.rule_summary()));
        vec![Property::new("Allows", list(blocks, 10))]
    }
}
