//! What somebody else has put on a sheet that we added, or has made refer to it.
//!
//! Rows may have moved since, and our own later edits may still be there. So nothing is compared by
//! address: each cell and object of the sheet has to be accounted for by one like it, either in the
//! sheet as it was added or in those edits.

use std::collections::{HashMap, HashSet};

use deskhand_base::Result;
use deskhand_base::changes::{BeforeAfter, Fact};
use deskhand_base::text::list;
use serde_json::Value;

use super::sheet_backup;
use crate::edit::objects::{
    ConditionalFormats, MergedAreas, ObjectEdit, ObjectKind, PivotState, Validations,
    WorkbookObject, WorksheetState,
};
use crate::edit::{
    CellFormats, ChangeKind, Fingerprint, FormatProperty, SheetChange, WorkbookEdit,
};
use crate::model::a1::Area;
use crate::model::cell::{Cell, Content};
use crate::model::formula::{self, DeletedSheet};
use crate::read::objects::ReadObject;
use crate::read::{Book, Sheet, cell_extras, survey, try_join_all};

const MAX_LISTED: usize = 10;

/// What is known to be ours.
struct Ours {
    /// The sheet by the names that it had, and by those that it has.
    deleted: [DeletedSheet; 2],
    /// How often there is each thing, by its key.
    counts: HashMap<String, i64>,
    /// The values of formatting, each with its property.
    formats: HashSet<String>,
}

/// A row of the card for each kind of thing that deleting the sheet would take from somebody else.
/// `added` is the sheet as we left it, and `now` as it is.
pub async fn find(
    book: &Book,
    sheet: &Sheet,
    added: &WorksheetState,
    now: &WorksheetState,
    goes_first: &[&WorkbookEdit],
) -> Result<Vec<Fact>> {
    // A sheet that was added just before a reload was never read back, and so has no backup.
    let was_blank = added.copy_of.is_none()
        && added.contents.as_ref().is_some_and(|all| all.fingerprint == Fingerprint::default());
    let then = added.backup.as_deref().or(was_blank.then_some(&[]));
    let (Some(then), Some(present)) = (then, &now.backup) else {
        return Ok(coarse_difference(sheet, added, now, goes_first));
    };
    let deleted = sheet_backup::deleted_sheet(now);
    let (default, made_by_excel, referring) = futures::try_join!(
        cell_extras::default_format(sheet),
        areas_filled_by_excel(book, sheet),
        sheet_backup::unmended_references(book, sheet, &deleted)
    )?;
    let deleted = [sheet_backup::deleted_sheet(added), deleted];
    let mut ours = Ours { deleted, counts: HashMap::new(), formats: HashSet::new() };
    ours.formats.extend(format_keys(&CellFormats::all().properties, default.values()));
    // The sheet may have another id or name than it had then.
    let was_own = |change: &SheetChange| Some(&change.sheet.name) == added.name.as_ref();
    for change in then {
        ours.add(change, was_own(change), true);
    }
    for title in added.contents.iter().flat_map(|contents| &contents.others) {
        ours.count(title.clone(), 1);
    }
    for edit in goes_first {
        let brings_back = edit.shift.as_ref().is_some_and(|shift| shift.is_insertion);
        for change in &edit.changes {
            ours.add(change, is_on(change, sheet) || was_own(change), brings_back);
        }
    }

    let mut cells = Vec::new();
    let mut formatted = None;
    let mut objects = Vec::new();
    let mut users = Vec::new();
    let is_deleted_first = |change: &SheetChange| {
        let mut adding = goes_first.iter().filter(|edit| edit.adds_or_deletes_sheet());
        adding.any(|edit| edit.sheet.name == change.sheet.name)
    };
    for change in present {
        let is_own = change.sheet.id == sheet.id;
        let is_excels = |at| is_own && made_by_excel.iter().any(|area| area.contains(at));
        match &change.kind {
            _ if !is_own && is_deleted_first(change) => {}
            ChangeKind::Contents(patch) => {
                for cell in patch.deltas().filter(|cell| !is_excels(cell.at)) {
                    if ours.key(&cell.before, is_own).is_none_or(|key| ours.take(key)) {
                        continue;
                    }
                    if is_own {
                        cells.push(format!("{} {}", cell.at, cell.before.label(book.date_system)));
                    } else {
                        users.push(cell.at.area().on(&change.sheet.name));
                    }
                }
            }
            ChangeKind::Formats(patch) => {
                let mut known = None;
                for cell in patch.deltas().filter(|cell| !is_excels(cell.at)) {
                    if known.as_ref() == Some(&cell.before) {
                        continue;
                    }
                    let mut keys = format_keys(&patch.layer.properties, cell.before.values());
                    if keys.all(|key| ours.formats.contains(&key)) {
                        known = Some(cell.before);
                    } else {
                        formatted = Some(Area::grown(formatted, cell.at));
                    }
                }
            }
            ChangeKind::Sizes(_) => {}
            ChangeKind::Object(object) => {
                let keys = object_keys(object, is_own).after;
                if keys.into_iter().filter(|key| !ours.take(key.clone())).count() > 0 {
                    if is_own { &mut objects } else { &mut users }.push(object.title());
                }
            }
        }
    }
    let others = now.contents.iter().flat_map(|contents| &contents.others);
    objects.extend(others.filter(|title| !ours.take((*title).clone())).cloned());
    // A rebuilt sheet had such users before it was deleted, and they are no news.
    if then.iter().filter(|change| was_own(change)).all(|change| change.contents().is_none()) {
        let is_ours = |title: &String| {
            let mut objects =
                goes_first.iter().flat_map(|edit| &edit.changes).filter_map(SheetChange::object);
            objects.any(|object| title.starts_with(&object.title()))
        };
        users.extend(referring.into_iter().filter(|title| !is_ours(title)));
    }

    let rows = [
        ("Your cells", list(cells, MAX_LISTED), "deleted"),
        ("Your formatting", formatted.map(|area| area.to_string()).unwrap_or_default(), "deleted"),
        ("Also on it", list(objects, MAX_LISTED), "deleted"),
        ("Used by", list(users, MAX_LISTED), "#REF!"),
    ];
    let facts = rows.into_iter().filter(|(_, before, _)| !before.is_empty());
    Ok(facts
        .map(|(what, before, after)| Fact {
            what: what.to_owned(),
            before,
            after: after.to_owned(),
        })
        .collect())
}

fn is_on(change: &SheetChange, sheet: &Sheet) -> bool {
    change.sheet.id == sheet.id || change.sheet.name == sheet.name
}

/// Without backups, all that can be told is whether the sheet is as it was.
fn coarse_difference(
    sheet: &Sheet,
    added: &WorksheetState,
    now: &WorksheetState,
    goes_first: &[&WorkbookEdit],
) -> Vec<Fact> {
    let (Some(then), Some(present)) = (&added.contents, &now.contents) else { return Vec::new() };
    let is_same = then.fingerprint == present.fingerprint
        && then.chart_count == present.chart_count
        && then.dependents == present.dependents;
    let mut later_changes = goes_first.iter().flat_map(|edit| &edit.changes);
    if is_same || later_changes.any(|change| is_on(change, sheet)) {
        return Vec::new();
    }
    let contents =
        WorksheetState { contents: Some(present.clone()), ..WorksheetState::named(&sheet.name) };
    ObjectEdit::new(Some(&contents), None).facts().into_iter().skip(1).collect()
}

/// The cells of pivot tables, with their filters, and the totals of tables.
async fn areas_filled_by_excel(book: &Book, sheet: &Sheet) -> Result<Vec<Area>> {
    let surveys = survey::sheets(book).await?;
    let Some(own) = surveys.iter().find(|survey| survey.sheet.id == sheet.id) else {
        return Ok(Vec::new());
    };
    let with_totals = own.tables.iter().filter(|table| table.has_totals);
    let mut areas = Vec::from_iter(with_totals.map(|table| table.area.row(table.area.last.row)));
    for pivot in
        try_join_all(own.pivots.iter().map(|name| PivotState::named(name).read_on(sheet))).await?
    {
        let Some(mut area) = pivot.area else { continue };
        if !pivot.filters.is_empty() {
            area.first.row = area.first.row.saturating_sub(pivot.filters.len() as u32 + 1).max(1);
            area.last.column = area.last.column.max(area.first.column + 1);
        }
        areas.push(area);
    }
    Ok(areas)
}

impl Ours {
    /// Takes in what a change does. If it `is_backup`, all that it watches is there.
    fn add(&mut self, change: &SheetChange, is_own: bool, is_backup: bool) {
        let removed = if is_backup { 0 } else { -1 };
        match &change.kind {
            ChangeKind::Contents(patch) => {
                for cell in patch.deltas() {
                    for (side, count) in [(&cell.before, removed), (&cell.after, 1)] {
                        if let Some(key) = self.key(side, is_own) {
                            self.count(key, count);
                        }
                    }
                    if is_own {
                        let format = vec![Value::from(&*cell.after.format)];
                        self.formats.extend(format_keys(&[FormatProperty::NumberFormat], format));
                    }
                }
            }
            ChangeKind::Formats(patch) if is_own => {
                let mut formats = Vec::from_iter(patch.deltas().map(|cell| cell.after));
                formats.dedup();
                for format in formats {
                    self.formats.extend(format_keys(&patch.layer.properties, format.values()));
                }
            }
            ChangeKind::Formats(_) | ChangeKind::Sizes(_) => {}
            ChangeKind::Object(object) => {
                let BeforeAfter { before, after } = object_keys(object, is_own);
                // What is elsewhere may have come to refer to the sheet only by this change.
                for key in
                    before.into_iter().filter(|_| is_own && object.kind != ObjectKind::Validations)
                {
                    self.count(key, removed);
                }
                for key in after {
                    self.count(key, 1);
                }
            }
        }
    }

    /// The key of a cell that has something, and is on the sheet or refers to it.
    fn key(&self, cell: &Cell, is_own: bool) -> Option<String> {
        match &cell.content {
            Content::Empty => None,
            Content::Formula(text) if is_own => Some(formula::skeleton(text)),
            Content::Formula(text) => {
                let refers = self.deleted.iter().any(|sheet| sheet.breaks(text));
                refers.then(|| format!("elsewhere {}", formula::skeleton(text)))
            }
            content => is_own.then(|| format!("{content:?}")),
        }
    }

    fn count(&mut self, key: String, count: i64) {
        *self.counts.entry(key).or_default() += count;
    }

    /// Whether one more thing with this key is ours.
    fn take(&mut self, key: String) -> bool {
        let count = self.counts.entry(key).or_default();
        *count -= 1;
        *count >= 0
    }
}

/// The line between two cells shows on a side of each, so all borders count alike.
fn format_keys(properties: &[FormatProperty], values: Vec<Value>) -> impl Iterator<Item = String> {
    properties.iter().zip(values).map(|(property, value)| {
        format!("{} {value}", if property.is_border() { "Border" } else { property.label() })
    })
}

/// One key for each thing that the states of an object stand for.
fn object_keys(object: &ObjectEdit, is_own: bool) -> BeforeAfter<Vec<String>> {
    fn keys<T: WorkbookObject>(
        object: &ObjectEdit,
        of: impl Fn(T) -> Vec<String>,
    ) -> BeforeAfter<Vec<String>> {
        object.states().unwrap_or_default().map(|state| state.map(&of).unwrap_or_default())
    }
    let kind = format!("{:?} {is_own}", object.kind);
    match object.kind {
        ObjectKind::PrintSetup | ObjectKind::SheetOrder | ObjectKind::Worksheet => {
            BeforeAfter::default()
        }
        ObjectKind::ConditionalFormats => {
            keys(object, |all: ConditionalFormats| vec![kind.clone(); all.rules.len()])
        }
        ObjectKind::MergedAreas => {
            keys(object, |all: MergedAreas| vec![kind.clone(); all.merges.len()])
        }
        // The same rule may be read in any number of blocks.
        ObjectKind::Validations => keys(object, |all: Validations| {
            let rules = all.blocks.iter().map(|block| format!("{kind} {}", block.error_alert));
            Vec::from_iter(rules.collect::<HashSet<_>>())
        }),
        // These are not in a backup, and so are known by their titles.
        ObjectKind::Picture | ObjectKind::Pivot | ObjectKind::Slicer => {
            object.presence().map(|is_there| Vec::from_iter(is_there.then(|| object.title())))
        }
        ObjectKind::Chart | ObjectKind::DefinedName | ObjectKind::Filter | ObjectKind::Table => {
            object.presence().map(|is_there| Vec::from_iter(is_there.then(|| kind.clone())))
        }
    }
}
