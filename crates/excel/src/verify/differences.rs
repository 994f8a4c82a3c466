//! The ways in which what landed is not what was planned, in sentences for the person and the
//! model.
//!
//! Excel respells formulas and number formats, and rounds sizes. None of that is a difference.

use std::collections::HashSet;

use deskhand_base::Result;
use deskhand_base::changes::BeforeAfter;
use deskhand_base::text::{clip, list};
use deskhand_office::Class;

use crate::bindings::Range;
use crate::edit::objects::{ObjectEdit, ObjectKind, TableState};
use crate::edit::office_record::spell;
use crate::edit::{
    CellContents, CellFormats, CellLayer, ChangeKind, Delta, FormatProperty, Patch, SheetChange,
    WorkbookEdit,
};
use crate::model::a1::{Area, Position};
use crate::model::cell::{Cell, Content};
use crate::model::formula;
use crate::read::cells::{self, Detail};
use crate::read::{RequestContext, Sheet, load_optional_area, try_join_all};

const MAX_LISTED: usize = 5;
/// The most formulas of one edit that are asked whether they spill.
const MAX_SPILL_CHECKS: usize = 200;

/// The cells that differ in each way, such as "B2 as 5".
#[derive(Default)]
struct Differences {
    stored_otherwise: Vec<String>,
    formatted: Vec<String>,
    filled: Vec<String>,
}

/// What tells whether any of an edit's formulas may spill, or may have no room to.
pub struct SpillSigns {
    has_spill: Option<bool>,
    errors: Vec<Area>,
}

/// This needs only the plan, so it can share a round trip with reading the cells back. Without new
/// formulas it reads nothing.
pub async fn read_spill_signs(
    request: &RequestContext,
    planned: &WorkbookEdit,
) -> Result<Option<SpillSigns>> {
    if is_up_to_excel(planned) {
        return Ok(None);
    }
    let patches = planned.changes.iter().filter_map(SheetChange::contents);
    let formulas = patches.filter(|patch| !patch.is_reversed).flat_map(Patch::entered_formulas);
    let Some(area) = Area::around(formulas) else { return Ok(None) };
    let sheet = request.assume_sheet(&planned.sheet);
    let loads = || (sheet.range(area).load(Range::HAS_SPILL), sheet.load_errors());
    let (has_spill, errors) = sheet.ask(loads).await?;
    Ok(Some(SpillSigns { has_spill, errors }))
}

/// The outcome of a command or a shift is Excel's to decide.
fn is_up_to_excel(planned: &WorkbookEdit) -> bool {
    planned.command.is_some() || planned.shift.is_some()
}

/// `surprises` has, for each planned change, the part that is neither as it was nor as planned.
pub async fn find(
    request: &RequestContext,
    planned: &WorkbookEdit,
    surprises: &[SheetChange],
    landed: &WorkbookEdit,
    spill_signs: Option<SpillSigns>,
) -> Result<Vec<String>> {
    if is_up_to_excel(planned) {
        return Ok(Vec::new());
    }
    let mut found = Differences::default();
    let mut sentences = Vec::new();
    let mut is_restoring = false;
    for (plan, surprise) in planned.changes.iter().zip(surprises) {
        for result in landed.changes.iter().filter(|change| change.sheet == plan.sheet) {
            match (&plan.kind, &surprise.kind, &result.kind) {
                (
                    ChangeKind::Contents(plan),
                    ChangeKind::Contents(surprise),
                    ChangeKind::Contents(result),
                ) => {
                    is_restoring |= plan.is_reversed;
                    let mut entered = None;
                    let is_planned = &mut |text: &str| {
                        let entered = entered.get_or_insert_with(|| planned_formulas(plan));
                        entered.contains(text)
                    };
                    compare(surprise, result, |cell, now| {
                        found.add_cell(planned, cell, now, is_planned)
                    });
                }
                (
                    ChangeKind::Formats(plan),
                    ChangeKind::Formats(surprise),
                    ChangeKind::Formats(result),
                ) if !is_merge(plan) => {
                    found.add_formats(surprise, result);
                }
                (ChangeKind::Object(plan), _, ChangeKind::Object(result))
                    if plan.meets(result) || plan.is_empty() =>
                {
                    sentences.extend(table_difference(plan, result)?);
                }
                _ => {}
            }
        }
    }
    let name = &landed.sheet.name;
    for (verb, cells) in [
        ("stored", found.stored_otherwise),
        ("formatted", found.formatted),
        ("also filled", found.filled),
    ] {
        if !cells.is_empty() {
            sentences.push(format!("On “{name}”, Excel {verb} {}.", list(cells, MAX_LISTED)));
        }
    }
    if let Some(signs) = spill_signs
        && !is_restoring
    {
        let written = landed.changes.iter().filter_map(SheetChange::contents);
        let formulas = written.flat_map(Patch::entered_formulas).take(MAX_SPILL_CHECKS);
        let sheet = request.assume_sheet(&landed.sheet);
        sentences.extend(spills(&sheet, &Vec::from_iter(formulas), signs).await?);
    }
    Ok(sentences)
}

/// A merge is meant to spread the formats that it watches.
fn is_merge(planned: &Patch<CellFormats>) -> bool {
    planned.count_changes() == 0 && planned.layer.properties.len() > 1
}

/// Calls `visit` with each planned cell that has changed, and with what it holds.
fn compare<L: CellLayer>(
    planned: &Patch<L>,
    landed: &Patch<L>,
    mut visit: impl FnMut(&Delta<L::Value>, &L::Value),
) {
    let areas = planned.areas();
    let is_near = |area: Area| areas.iter().any(|own| own.overlaps(area));
    let mut results = landed.deltas_where(is_near).peekable();
    if results.peek().is_none() {
        return;
    }
    // Both go row by row, so one pass over each is enough.
    for cell in planned.deltas() {
        while results.next_if(|result| result.at < cell.at).is_some() {}
        if let Some(result) = results.next_if(|result| result.at == cell.at) {
            visit(&cell, &result.after);
        }
    }
}

fn planned_formulas(patch: &Patch<CellContents>) -> HashSet<String> {
    patch.first_copies().map(|(_, text)| formula::skeleton(&text)).collect()
}

impl Differences {
    /// `is_planned` tells whether the edit enters a formula with this skeleton anywhere.
    fn add_cell(
        &mut self,
        edit: &WorkbookEdit,
        planned: &Delta<Cell>,
        now: &Cell,
        is_planned: &mut dyn FnMut(&str) -> bool,
    ) {
        let at = planned.at;
        let label = || clip(&now.label(edit.date_system), 60).to_string();
        if !planned.is_change() {
            if now.content != planned.before.content {
                self.filled.push(format!("{at} with {}", label()));
            }
            return;
        }
        let is_as_planned = match (&planned.after.content, &now.content) {
            (Content::Formula(wanted), Content::Formula(text)) => {
                // A table's column may give each of its cells the formula of one.
                wanted == text || {
                    let skeleton = formula::skeleton(text);
                    skeleton == formula::skeleton(wanted) || !is_planned(&skeleton)
                }
            }
            // Excel keeps 15 digits.
            (Content::Number(wanted), Content::Number(number)) => {
                (wanted - number).abs() <= wanted.abs() * 1e-14
            }
            (Content::Text(wanted), Content::Text(text)) => wanted.lines().eq(text.lines()),
            (wanted, content) => wanted == content,
        };
        if !is_as_planned && now.content != planned.before.content {
            self.stored_otherwise.push(format!("{at} as {}", label()));
        } else if planned.after.format == planned.before.format
            && now.format != planned.after.format
        {
            self.formatted.push(format!("{at} as {}", now.format));
        }
    }

    fn add_formats(&mut self, planned: &Patch<CellFormats>, landed: &Patch<CellFormats>) {
        use FormatProperty::{Fill, FontColor, FontName, FontSize, WrapText};
        let properties = &planned.layer.properties;
        if *properties != landed.layer.properties {
            return;
        }
        compare(planned, landed, |cell, now| {
            let values =
                cell.before.values().into_iter().zip(cell.after.values()).zip(now.values());
            for (property, ((before, wanted), value)) in properties.iter().zip(values) {
                let is_checked =
                    matches!(property, Fill | FontColor | FontName | FontSize | WrapText);
                if is_checked && value != wanted && value != before && !wanted.is_null() {
                    let property = property.label().to_lowercase();
                    self.formatted.push(format!("{} with {property} {}", cell.at, spell(&value)));
                }
            }
        });
    }
}

fn table_difference(planned: &ObjectEdit, landed: &ObjectEdit) -> Result<Option<String>> {
    if planned.kind != ObjectKind::Table || landed.kind != ObjectKind::Table {
        return Ok(None);
    }
    let BeforeAfter { before, after: Some(now) } = landed.states::<TableState>()? else {
        return Ok(None);
    };
    let Some(wanted) =
        planned.states::<TableState>()?.after.filter(|wanted| wanted.name == now.name)
    else {
        return Ok(None);
    };
    let is_unexpected = now.area != wanted.area && now.area != before.and_then(|table| table.area);
    let verb = if planned.is_empty() { "grew to" } else { "is in" };
    Ok(now
        .area
        .filter(|_| is_unexpected)
        .map(|area| format!("The table {} {verb} {area}.", now.name)))
}

async fn spills(sheet: &Sheet, formulas: &[Position], signs: SpillSigns) -> Result<Vec<String>> {
    let SpillSigns { has_spill, errors } = signs;
    let mut sentences = Vec::new();
    if has_spill != Some(false) && !formulas.is_empty() {
        let load = |at: &Position| {
            load_optional_area(sheet.range(at.area()).get_spilling_to_range_or_null_object())
        };
        let areas = sheet.ask(|| Vec::from_iter(formulas.iter().map(load))).await?;
        let spilled = areas.into_iter().flatten().filter(|area| area.cell_count() > 1);
        let spilled = list(spilled.map(|area| area.to_string()), MAX_LISTED);
        if !spilled.is_empty() {
            sentences.push(format!("On “{}”, results spill over {spilled}.", sheet.name));
        }
    }
    let failing = formulas.iter().filter(|at| errors.iter().any(|area| area.contains(**at)));
    let reads = failing.map(|at| cells::grid(sheet, at.area(), Detail::Values));
    let mut blocked = Vec::new();
    for grid in try_join_all(reads).await? {
        if grid.cells.iter().any(|cell| cell.value().as_str() == "#SPILL!") {
            blocked.push(grid.area.to_string());
        }
    }
    if !blocked.is_empty() {
        let cells = list(blocked, MAX_LISTED);
        sentences.push(format!("On “{}”, the result of {cells} has no room to spill.", sheet.name));
    }
    Ok(sentences)
}
