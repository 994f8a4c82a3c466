//! Where to cut a batch, so that the ranges of each part's writes can be known before it is sent.
//!
//! After `range.values = …`, a call of `getUsedRange()` may give other cells than before. A write
//! to those therefore starts a new part, and a write to `getRange("A1")` does not.

use std::collections::HashSet;

use deskhand_tools::script::{Access, Step};

use super::as_tool::is_candidate;
use super::effect::{CellEffect, Effect, Extent, effect_of};
use super::reach::copies_cells;

/// Methods of ranges and sheets whose result does not depend on what the cells hold.
const GEOMETRY: [&str; 20] = [
    "getAbsoluteResizedRange",
    "getBoundingRect",
    "getCell",
    "getColumn",
    "getColumnsAfter",
    "getColumnsBefore",
    "getEntireColumn",
    "getEntireRow",
    "getIntersection",
    "getLastCell",
    "getLastColumn",
    "getLastRow",
    "getOffsetRange",
    "getRange",
    "getRangeByIndexes",
    "getRanges",
    "getResizedRange",
    "getRow",
    "getRowsAbove",
    "getRowsBelow",
];

/// What the steps so far may have changed, from the least to the most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Changed {
    Nothing,
    Cells,
    /// The selection, the active sheet, or which names and tables there are.
    Objects,
}

/// Whether a step that fetches an object would give the same one at the start of its part.
fn is_foreseeable(step: &Step, changed: Changed) -> bool {
    let name = step.name.as_str();
    let is_geometry = GEOMETRY.contains(&name);
    match step.class.as_str() {
        _ if step.kind == Access::Get || changed == Changed::Nothing => true,
        "Range" | "RangeBorderCollection" => is_geometry || name.starts_with("getItem"),
        // A sheet's `getRange` also takes a name.
        _ if changed == Changed::Objects => false,
        "Worksheet" | "TableRow" => is_geometry,
        "WorksheetCollection" | "Workbook" => true,
        _ => name.starts_with("getItem"),
    }
}

/// The number of steps in the first part. Without `is_recording`, only copies need to be known.
pub fn part_length(steps: &[Step], is_recording: bool) -> usize {
    let mut changed = Changed::Nothing;
    let mut has_write = false;
    let mut unforeseeable = HashSet::new();
    for (index, step) in steps.iter().enumerate() {
        let is_uncertain = step.objects().chain([step.on]).any(|it| unforeseeable.contains(&it));
        if !step.is_write() {
            if step.only_views() {
                changed = Changed::Objects;
            } else if is_uncertain || !is_foreseeable(step, changed) {
                unforeseeable.insert(step.handle);
            }
            continue;
        }
        let effect = effect_of(step);
        let is_alone = is_recording
            && (is_candidate(step) || matches!(effect, Effect::Structure | Effect::Unsafe));
        let appends = matches!(effect, Effect::Cells(CellEffect { extent: Extent::Appended, .. }));
        let goes_first = is_alone || copies_cells(step) || (is_recording && appends);
        let needs_place = goes_first || (is_recording && matches!(effect, Effect::Cells(_)));
        if (goes_first && has_write) || (needs_place && is_uncertain) {
            return index;
        }
        if is_alone {
            return index + 1;
        }
        has_write = true;
        unforeseeable.insert(step.handle);
        if appends || !matches!(effect, Effect::Cells(_)) {
            changed = Changed::Objects;
        } else if changed == Changed::Nothing {
            changed = Changed::Cells;
        }
    }
    steps.len()
}

#[test]
fn a_batch_is_cut_only_where_a_place_cannot_be_foreseen() {
    // Each step is on the object of the one before, unless it starts at a sheet or a collection.
    let length = |script: &str| {
        let step = |(member, handle): (&str, i64)| {
            let (kind, member) = match member.strip_suffix('=') {
                Some(member) => (Access::Set, member),
                None => (Access::Call, member),
            };
            let on = if member.starts_with("Range") { handle - 1 } else { 0 };
            Step { on, handle, ..Step::example(kind, member, serde_json::Value::Null) }
        };
        part_length(&Vec::from_iter(script.split(' ').zip(1..).map(step)), true)
    };
    let write = "Worksheet.getRange Range.values=";
    for (script, expected) in [
        (format!("{write} {write} Worksheet.getRange Range.getCell Range.values="), 7),
        (format!("Worksheet.getUsedRange Range.values= {write}"), 4),
        (format!("{write} Worksheet.getUsedRange Range.load"), 4),
        (format!("{write} Worksheet.getUsedRange Range.getRow Range.values="), 4),
        (format!("{write} Worksheet.getRange Range.copyFrom"), 3),
        (format!("{write} Worksheet.getRange Range.delete"), 3),
        (format!("Worksheet.getRange Range.insert {write}"), 2),
        (format!("TableCollection.add {write}"), 1),
        (format!("ChartCollection.add {write}"), 2),
        ("Worksheet.getRange Range.select Workbook.getSelectedRange Range.values=".to_owned(), 3),
    ] {
        assert_eq!(length(&script), expected, "{script}");
    }
}
