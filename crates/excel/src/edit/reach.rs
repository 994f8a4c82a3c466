//! Every formula that an edit writes, so that those which reach outside are put before the user.
//!
//! All writes are edits, so no tool has to check anything.

use std::collections::HashSet;

use deskhand_base::Result;
use deskhand_base::changes::BeforeAfter;

use super::objects::{
    ChartState, ConditionalFormats, DefinedName, ObjectEdit, ObjectKind, PivotState,
    ValidationBlock, Validations, WorkbookObject,
};
use super::{Command, Patch, WorkbookEdit, office_record};
use crate::model::a1::join_areas;
use crate::model::formula;

/// A formula in an object, with the words for its place.
struct Written {
    place: String,
    formula: String,
}

pub fn reaches(edit: &WorkbookEdit) -> Vec<String> {
    // Many formulas differ only in their numbers, which saves parsing each.
    let mut harmless = HashSet::new();
    let mut found = formulas_where(edit, &mut |text| {
        let shape = text.replace(|c: char| c.is_ascii_digit(), "0");
        let reaches = !harmless.contains(&shape) && formula::reaches_out(text);
        if !reaches {
            harmless.insert(shape);
        }
        reaches
    });
    found.extend(edit.implied_reaches.iter().cloned());
    found
}

/// The wanted formulas that the edit writes, as "B2: =A2". The first copy of each stands for all.
/// A text counts if Excel would make a formula of it, as when it is picked from a dropdown.
pub fn formulas_where(edit: &WorkbookEdit, is_wanted: &mut dyn FnMut(&str) -> bool) -> Vec<String> {
    // Excel's own sort writes nothing new, and its changes are only a forecast.
    if matches!(edit.command, Some(Command::Sort { .. })) {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut listed = HashSet::new();
    for change in &edit.changes {
        for (at, text) in change.contents().into_iter().flat_map(Patch::first_copies) {
            if is_wanted(&text) && listed.insert(formula::to_r1c1(&text, at)) {
                found.push(format!("{at}: {text}"));
            }
        }
        let Some(object) = change.object() else { continue };
        for Written { place, formula } in new_formulas(object).unwrap_or_default() {
            if is_wanted(&formula) {
                found.push(format!("{place}: {formula}"));
            }
        }
    }
    found
}

fn new_formulas(edit: &ObjectEdit) -> Result<Vec<Written>> {
    match edit.kind {
        ObjectKind::Chart => added(edit, of_chart),
        ObjectKind::ConditionalFormats => added(edit, of_conditional_formats),
        ObjectKind::DefinedName => {
            added(edit, |name: &DefinedName| all_at(&name.name, name.formula.iter()))
        }
        ObjectKind::Pivot => added(edit, of_pivot),
        ObjectKind::Validations => {
            added(edit, |all: &Validations| all.blocks.iter().flat_map(of_validation).collect())
        }
        // These hold no formula. Excel itself writes a table's totals, and its headers are cells.
        ObjectKind::Filter
        | ObjectKind::MergedAreas
        | ObjectKind::Picture
        | ObjectKind::PrintSetup
        | ObjectKind::SheetOrder
        | ObjectKind::Slicer
        | ObjectKind::Table
        | ObjectKind::Worksheet => Ok(Vec::new()),
    }
}

/// The formulas that the object has after the edit, and did not have in the same place before.
fn added<T: WorkbookObject>(
    edit: &ObjectEdit,
    formulas: fn(&T) -> Vec<Written>,
) -> Result<Vec<Written>> {
    let BeforeAfter { before, mut after } =
        edit.states::<T>()?.map(|state| state.as_ref().map(formulas).unwrap_or_default());
    after.retain(|new| {
        !before.iter().any(|old| old.place == new.place && old.formula == new.formula)
    });
    Ok(after)
}

fn all_at(place: &str, formulas: impl Iterator<Item = impl AsRef<str>>) -> Vec<Written> {
    formulas
        .map(|text| Written { place: place.to_owned(), formula: text.as_ref().to_owned() })
        .collect()
}

fn of_chart(chart: &ChartState) -> Vec<Written> {
    let mut texts = Vec::new();
    if let Some(source) = &chart.source {
        texts.push(&source.address);
        texts.extend(source.categories.as_ref().map(|categories| &categories.address));
    }
    for series in chart.series.iter().flatten() {
        texts.extend(series.values.iter().chain(&series.categories));
    }
    // A title that is a formula links to what it names.
    let titles = [&chart.title, &chart.category_title, &chart.value_title].into_iter().flatten();
    texts.extend(titles.filter(|title| formula::passes_for_formula(title)));
    all_at(&chart.title(), texts.into_iter())
}

fn of_conditional_formats(formats: &ConditionalFormats) -> Vec<Written> {
    let of_rules = formats
        .rules
        .iter()
        .flat_map(|rule| all_at(&join_areas(&rule.areas), rule.formulas().into_iter()));
    of_rules.collect()
}

fn of_pivot(pivot: &PivotState) -> Vec<Written> {
    all_at(&pivot.title(), pivot.source.iter().filter(|source| source.contains('!')))
}

fn of_validation(block: &ValidationBlock) -> Vec<Written> {
    let place = block.area.to_string();
    match block.list_source() {
        Some(list) if !list.starts_with('=') => all_at(&place, formula::choices(list)),
        _ => all_at(&place, office_record::formulas(&block.rule).into_iter()),
    }
}
