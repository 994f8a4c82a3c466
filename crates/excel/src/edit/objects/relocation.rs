//! Moving the areas and formulas of an object's states to where their cells are now.

use std::cell::RefCell;

use deskhand_base::changes::BeforeAfter;

use super::{
    ChartState, ConditionalFormats, ConditionalRule, DefinedName, FilterState, MergedAreas,
    ObjectEdit, PictureState, PivotState, PrintSetup, SheetOrder, SlicerState, TableState,
    ValidationBlock, Validations, WorkbookObject, WorksheetState, object_edit, with_state_type,
};
use crate::edit::{SheetChange, office_record};
use crate::model::a1::{Area, Position, join_areas};
use crate::model::formula::{self, Target};
use crate::model::sorting::sort_by_key;
use crate::model::workbook::SheetRef;

/// Where things are now. Sheets are given as an edit knew them, and may be known by name alone.
pub trait Relocation {
    fn sheet(&self, sheet: &SheetRef) -> Option<SheetRef>;
    /// The area as Excel moves a reference to it, unless all of it is deleted.
    fn area(&self, sheet: &SheetRef, area: Area) -> Option<Area>;
    /// Where a cell is, following its record also through a sort.
    fn cell(&self, sheet: &SheetRef, at: Position) -> Option<Position>;
    /// The formula of the sheet `home` as Excel would have rewritten it.
    fn formula(&self, formula: &str, home: &SheetRef) -> String;
}

/// A relocation as seen from the owner of an object.
struct Mover<'a> {
    relocation: &'a dyn Relocation,
    owner: &'a SheetRef,
}

impl Mover<'_> {
    fn area(&self, area: Area) -> Option<Area> {
        self.relocation.area(self.owner, area)
    }

    fn formula(&self, formula: &str) -> String {
        self.relocation.formula(formula, self.owner)
    }

    /// Moves an address with a sheet. Any other text, such as a table's name, stays.
    fn address(&self, address: &mut String) {
        if address.contains('!') {
            let moved = self.formula(&formula::with_equals_sign(address));
            let start = usize::from(!address.starts_with('='));
            *address = moved.get(start..).unwrap_or_default().to_owned();
        }
    }

    /// Moves a list of areas without a sheet.
    fn areas(&self, address: &mut String) {
        let areas = Area::all_in(address).into_iter().filter_map(|area| self.area(area));
        *address = join_areas(&Vec::from_iter(areas));
    }

    /// The first cell of `area` that is not deleted, for which Excel rewrites a rule's formulas.
    fn first_remaining(&self, area: Area) -> Option<Position> {
        self.area(area)?;
        let Area { first, last } = area;
        let row = (first.row..=last.row).find(|&row| self.area(area.row(row)).is_some())?;
        let mut columns = first.column..=last.column;
        let column = columns.find(|&column| self.area(area.column(column)).is_some())?;
        Some(Position { row, column })
    }
}

trait Movable: WorkbookObject {
    /// The answer is `None` if the object's cells are gone.
    fn relocate(&mut self, _mover: &Mover) -> Option<()> {
        Some(())
    }

    /// Moves both states of an edit.
    fn relocate_both(before: &mut Self, after: &mut Self, mover: &Mover) -> Option<()> {
        before.relocate(mover)?;
        after.relocate(mover)
    }
}

impl Movable for PictureState {}
impl Movable for SheetOrder {}
impl Movable for SlicerState {}

impl Movable for ChartState {
    fn relocate(&mut self, mover: &Mover) -> Option<()> {
        if let Some(source) = &mut self.source {
            mover.address(&mut source.address);
            if let Some(categories) = &mut source.categories {
                mover.address(&mut categories.address);
            }
        }
        for series in self.series.iter_mut().flatten() {
            for address in series.values.iter_mut().chain(&mut series.categories) {
                mover.address(address);
            }
        }
        Some(())
    }
}

impl Movable for ConditionalFormats {
    fn relocate(&mut self, mover: &Mover) -> Option<()> {
        self.area = mover.area(self.area)?;
        self.rules.retain_mut(|rule| relocate_rule(rule, mover).is_some());
        Some(())
    }
}

fn relocate_rule(rule: &mut ConditionalRule, mover: &Mover) -> Option<()> {
    let origin = rule.areas.first()?.first;
    let remaining = rule.areas.iter().find_map(|area| mover.first_remaining(*area))?;
    rule.rewrite_formulas(&|text| mover.formula(&formula::copied(text, origin, remaining)));
    rule.areas = rule.areas.iter().filter_map(|area| mover.area(*area)).collect();
    Some(())
}

impl Movable for DefinedName {
    fn relocate(&mut self, mover: &Mover) -> Option<()> {
        self.formula = self.formula.as_ref().map(|formula| mover.formula(formula));
        Some(())
    }
}

impl Movable for FilterState {
    fn relocate(&mut self, mover: &Mover) -> Option<()> {
        let area = self.area;
        self.area = mover.area(area)?;
        let left = self.area.first.column;
        self.columns.retain_mut(|column| {
            let moved = mover.area(area.column(area.first.column + column.offset));
            let Some(moved) = moved else { return false };
            column.offset = moved.first.column.saturating_sub(left);
            true
        });
        Some(())
    }
}

impl Movable for MergedAreas {
    fn relocate(&mut self, mover: &Mover) -> Option<()> {
        self.area = mover.area(self.area)?;
        self.merges = self.merges.iter().filter_map(|merge| mover.area(*merge)).collect();
        self.merges.retain(|merge| merge.cell_count() > 1);
        sort_by_key(&mut self.merges, |merge| merge.first);
        Some(())
    }
}

impl Movable for PivotState {
    fn relocate(&mut self, mover: &Mover) -> Option<()> {
        // Its cells are Excel's own, and change with each refresh, so they tell nothing of it.
        self.area = self.area.map(|area| mover.area(area).unwrap_or(area));
        if let Some(source) = &mut self.source {
            mover.address(source);
        }
        Some(())
    }
}

impl Movable for PrintSetup {
    fn relocate(&mut self, mover: &Mover) -> Option<()> {
        for address in self.print_area.iter_mut().chain(&mut self.title_rows) {
            mover.areas(address);
        }
        Some(())
    }
}

impl Movable for TableState {
    fn relocate(&mut self, mover: &Mover) -> Option<()> {
        if let Some(area) = self.area {
            self.area = Some(mover.area(area)?);
        }
        Some(())
    }

    /// The shorter of two extents ends right above the rows that only the longer has, so that rows
    /// inserted between them belong to the table either way.
    fn relocate_both(before: &mut Self, after: &mut Self, mover: &Mover) -> Option<()> {
        let last_row = |table: &Self| table.area.map(|area| area.last.row);
        let (short, long) =
            if last_row(before) < last_row(after) { (before, after) } else { (after, before) };
        let gained = long.area.zip(last_row(short)).and_then(|(all, row)| all.rows_from(row + 1));
        let has_same_totals = short.shows_totals() == long.shows_totals();
        short.relocate(mover)?;
        long.relocate(mover)?;
        let (Some(gained), Some(short), Some(long)) = (gained, &mut short.area, long.area) else {
            return Some(());
        };
        let moved = mover.area(gained);
        // After a sort, other records stand in those rows, and they have to stay in the table.
        let is_sorted_in = has_same_totals
            && (gained.first.row..=gained.last.row).any(|row| {
                let at = mover.relocation.cell(mover.owner, Position { row, ..gained.first });
                at.zip(moved).is_some_and(|(at, moved)| at.row < moved.first.row)
            });
        let first_gained = moved.filter(|_| !is_sorted_in).map(|moved| moved.first.row);
        short.last.row = first_gained.map_or(long.last.row, |row| (row - 1).max(short.first.row));
        Some(())
    }
}

impl Movable for Validations {
    fn relocate(&mut self, mover: &Mover) -> Option<()> {
        self.area = mover.area(self.area)?;
        self.blocks = self.blocks.iter().filter_map(|block| moved_block(block, mover)).collect();
        Some(())
    }
}

fn moved_block(block: &ValidationBlock, mover: &Mover) -> Option<ValidationBlock> {
    let mut moved = block.part(Area { first: mover.first_remaining(block.area)?, ..block.area });
    moved.area = mover.area(block.area)?;
    office_record::rewrite_formulas(&mut moved.rule, &|text| mover.formula(text));
    Some(moved)
}

impl Movable for WorksheetState {
    fn relocate(&mut self, mover: &Mover) -> Option<()> {
        // Frozen panes take in what is inserted before them.
        if let Some(frozen) = &mut self.frozen
            && let Some(area) = Area::parse(frozen)
        {
            let moved = mover.area(area).map(|moved| Area { first: area.first, ..moved });
            *frozen = join_areas(moved.as_slice());
        }
        Some(())
    }
}

impl ObjectEdit {
    /// The edit for where its cells are now, or `None` if they are gone. `owner` is its sheet as
    /// the edit knew it.
    pub fn moved(&self, owner: &SheetRef, relocation: &dyn Relocation) -> Option<Self> {
        let mover = Mover { relocation, owner };
        with_state_type!(self.kind, State => self.moved_as::<State>(&mover))
    }

    fn moved_as<T: Movable>(&self, mover: &Mover) -> Option<Self> {
        let BeforeAfter { mut before, mut after } = self.states::<T>().ok()?;
        match (&mut before, &mut after) {
            (Some(before), Some(after)) => T::relocate_both(before, after, mover)?,
            (Some(only), None) | (None, Some(only)) => only.relocate(mover)?,
            (None, None) => {}
        }
        let [before, after] = [before, after].map(|state| object_edit::to_json(state.as_ref()));
        Some(self.with_states(before, after))
    }

    /// The areas that its states name, on any sheet. Those of a sheet's backup are among them.
    pub fn places(&self, owner: &SheetRef) -> Vec<(SheetRef, Area)> {
        let recorder = Recorder::default();
        self.moved(owner, &recorder);
        if self.adds_or_deletes_sheet()
            && let Ok(BeforeAfter { before, after }) = self.states::<WorksheetState>()
        {
            for change in before.or(after).and_then(|sheet| sheet.backup).into_iter().flatten() {
                recorder.record_change(&change);
            }
            recorder.places.borrow_mut().retain(|(sheet, _)| sheet.name != owner.name);
        }
        recorder.places.into_inner()
    }
}

/// Moves nothing, and notes for each sheet the smallest area around all that it is asked about.
#[derive(Default)]
struct Recorder {
    places: RefCell<Vec<(SheetRef, Area)>>,
}

impl Recorder {
    fn record_change(&self, change: &SheetChange) {
        if let Some(edit) = change.object() {
            edit.moved(&change.sheet, self);
        }
        for cell in change.contents().into_iter().flat_map(|patch| patch.deltas()) {
            self.area(&change.sheet, cell.at.area());
            if let Some(formula) = cell.before.content.formula() {
                self.formula(formula, &change.sheet);
            }
        }
    }
}

impl Relocation for Recorder {
    fn sheet(&self, sheet: &SheetRef) -> Option<SheetRef> {
        Some(sheet.clone())
    }

    fn area(&self, sheet: &SheetRef, area: Area) -> Option<Area> {
        let mut places = self.places.borrow_mut();
        match places.iter_mut().find(|(known, _)| known.name == sheet.name) {
            Some((_, known)) => *known = known.union(area),
            None if sheet.is_workbook() => {}
            None => places.push((sheet.clone(), area)),
        }
        Some(area)
    }

    fn cell(&self, _: &SheetRef, at: Position) -> Option<Position> {
        Some(at)
    }

    fn formula(&self, formula: &str, home: &SheetRef) -> String {
        for reference in formula::references(formula) {
            if let Target::Cells(area) = reference.target {
                let named = reference.sheet.as_deref().map(SheetRef::by_name);
                self.area(named.as_ref().unwrap_or(home), area);
            }
        }
        formula.to_owned()
    }
}
