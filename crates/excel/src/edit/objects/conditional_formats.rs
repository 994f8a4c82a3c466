//! The conditional formats that overlap an area. Their ids shift as others come and go, so each is
//! known by what it says.

use deskhand_base::changes::Keep;
use serde_json::Value;

use super::{ObjectKind, Property, Versions, WorkbookObject};
use crate::bindings::ConditionalFormatType;
use crate::edit::office_record::{self, spell};
use crate::edit::stored;
use crate::model::a1::{Area, join_areas};

#[derive(Clone)]
pub struct ConditionalFormats {
    pub area: Area,
    /// The rule that wins comes first.
    pub rules: Vec<ConditionalRule>,
}

#[derive(Clone, PartialEq)]
pub struct ConditionalRule {
    pub areas: Vec<Area>,
    pub kind: ConditionalFormatType,
    /// A formula, a comparison, a scale's criteria or a bar's color. It is null for the other
    /// kinds, which are only listed.
    pub condition: Value,
    pub font_color: Option<String>,
    pub fill_color: Option<String>,
    pub is_bold: Option<bool>,
    pub is_italic: Option<bool>,
    pub stops_if_true: bool,
}

impl ConditionalFormats {
    /// What undo can promise of rules that it has to make again.
    pub const UNDO_LOSS: &str = "only conditional formats by formula, value, colour scale or data \
        bar would come back, on top of the others and with just their colours, bold and italics";

    pub fn within(area: Area) -> Self {
        Self { area, rules: Vec::new() }
    }

    /// The rules that `other` does not have, or not as often.
    fn rules_missing_from(&self, other: &Self) -> Vec<&ConditionalRule> {
        let mut missing = Vec::from_iter(&self.rules);
        for rule in &other.rules {
            if let Some(index) = missing.iter().rposition(|own| *own == rule) {
                missing.remove(index);
            }
        }
        missing
    }
}

impl ConditionalRule {
    pub fn new(areas: Vec<Area>, kind: ConditionalFormatType, condition: Value) -> Self {
        Self {
            areas,
            kind,
            condition,
            font_color: None,
            fill_color: None,
            is_bold: None,
            is_italic: None,
            stops_if_true: false,
        }
    }

    pub fn can_be_rebuilt(&self) -> bool {
        !self.condition.is_null()
    }

    pub fn formulas(&self) -> Vec<&str> {
        match self.kind {
            ConditionalFormatType::Custom => Vec::from_iter(self.condition.as_str()),
            _ => office_record::formulas(&self.condition),
        }
    }

    pub fn rewrite_formulas(&mut self, rewrite: &dyn Fn(&str) -> String) {
        match &mut self.condition {
            Value::String(text) if self.kind == ConditionalFormatType::Custom => {
                *text = rewrite(text);
            }
            record => office_record::rewrite_formulas(record, rewrite),
        }
    }

    /// Whether one may be the other with another range, condition or look.
    fn resembles(&self, other: &Self) -> bool {
        let alike = [
            self.areas == other.areas,
            self.condition == other.condition,
            self.format_summary() == other.format_summary(),
        ];
        self.kind == other.kind && alike.iter().any(|is_alike| *is_alike)
    }

    fn summary(&self) -> String {
        let address = join_areas(&self.areas);
        let condition = spell(&self.condition);
        match self.kind {
            ConditionalFormatType::Custom | ConditionalFormatType::CellValue => {
                format!("{address} where {condition}: {}", self.format_summary())
            }
            kind if self.can_be_rebuilt() => format!("{address} {kind:?} {condition}"),
            kind => format!("{address} {kind:?}"),
        }
    }

    fn format_summary(&self) -> String {
        let mut words = Vec::new();
        if let Some(color) = &self.font_color {
            words.push(format!("font {color}"));
        }
        if let Some(color) = &self.fill_color {
            words.push(format!("fill {color}"));
        }
        if self.is_bold == Some(true) {
            words.push("bold".to_owned());
        }
        if self.is_italic == Some(true) {
            words.push("italic".to_owned());
        }
        words.join(", ")
    }
}

impl WorkbookObject for ConditionalFormats {
    const KIND: ObjectKind = ObjectKind::ConditionalFormats;
    type Stored = stored::Conditional;

    fn title(&self) -> String {
        "Conditional formats".to_owned()
    }

    fn merge_parts(&mut self, Versions { base, target, now, keep }: &Versions<Self>) {
        if now.rules == base.rules {
            return;
        }
        let theirs = now.rules_missing_from(base);
        let mut rules = now.rules.clone();
        for removed in base.rules_missing_from(target) {
            let is_altered = |rule: &ConditionalRule| {
                *keep == Keep::Ours && theirs.contains(&rule) && rule.resembles(removed)
            };
            let unaltered = rules.iter().position(|rule| rule == removed);
            if let Some(index) = unaltered.or_else(|| rules.iter().position(is_altered)) {
                rules.remove(index);
            }
        }
        let added = target.rules_missing_from(base).into_iter();
        self.rules = added.filter(|rule| !theirs.contains(rule)).cloned().chain(rules).collect();
    }

    fn properties(&self) -> Vec<Property> {
        let rules: Vec<String> = (1..)
            .zip(&self.rules)
            .map(|(number, rule)| format!("{number}. {}", rule.summary()))
            .collect();
        vec![Property::new("Rules", rules.join("\n"))]
    }
}
