//! `edit_pivot`: makes, changes, refreshes or deletes a pivot table, and its slicers.

use std::collections::HashSet;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::bindings::AggregationFunction;
use crate::edit::objects::{
    DataField, ObjectEdit, PivotState, SlicerSource, SlicerState, WatchedField, WorkbookObject,
};
use crate::edit::{CellContents, Command, WorkbookEdit};
use crate::model::band::Axis;
use crate::model::bounds::{Point, Size};
use crate::model::cell::Cell;
use crate::model::data::Scalar;
use crate::model::text::same_name;
use crate::model::workbook::find_named;
use crate::plan::placement::{self, ReservedCells};
use crate::plan::{Draft, pivot_room};
use crate::read::objects::{ObjectLocation, ReadObject, slicer_items};
use crate::read::overview::{NamedObject, ObjectList};
use crate::read::{Book, Protection, Sheet, SheetRange, patches, records, size_layer};
use crate::self_test::setups::{CREATE_TABLE, READ_VALUES, on_sales};
use crate::{Excel, NEEDS};

/// Excel's default size for a slicer, with a gap under it.
const SLICER_SIZE: Size = Size { width: 144.0, height: 212.0 };

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// With source, the name of a new one.
    pivot: Option<String>,
    /// A table, or a range with its header. Dates cannot be grouped: add a column for that.
    source: Option<String>,
    /// The top left cell of a new one, such as Report!A3.
    at: Option<String>,
    rows: Option<Vec<String>>,
    columns: Option<Vec<String>>,
    filters: Option<Vec<String>>,
    values: Option<Vec<Measure>>,
    #[serde(default)]
    slicers: Vec<Slicing>,
    refresh: Option<bool>,
    delete: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Measure {
    field: String,
    /// Sum by default.
    function: Option<Function>,
    number_format: Option<String>,
    caption: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Function {
    Sum,
    Count,
    Average,
    Min,
    Max,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Slicing {
    /// The field of a new one, or the name of one that is there.
    field: String,
    /// Items to show; [] for all.
    show: Option<Vec<Scalar>>,
    delete: Option<bool>,
}

/// The pivot table that a call is about.
struct Subject<'a> {
    sheet: &'a Sheet,
    /// Its present state, or that of an empty one over the source if it is new.
    start: PivotState,
    exists: bool,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "edit_pivot",
        title: "Change a pivot table",
        description: "Makes or changes a pivot table and its slicers. A list of fields replaces \
            the one before. Read its cells for the figures.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(excel: Excel, arguments: Arguments, context: Context) -> Result<Plan<WorkbookEdit>> {
    let book = Book::open(&excel, &context).await?;
    let Subject { sheet, start, exists } = arguments.subject(&book).await?;
    let before = exists.then_some(&start);
    Protection::read(sheet).await?.require_off("changing pivot tables")?;
    let mut draft = Draft::new(&book);
    let mut edit = draft.edit_of_sheet(sheet.reference()).about(start.title());
    edit.area = start.area;

    if arguments.delete == Some(true) {
        if start.source.is_none() {
            draft.set_irreversible();
        }
        draft.lose(
            "it would come back with its fields, but without its style, sorting, filters, slicers \
             and charts",
        );
        edit.add(ObjectEdit::new(before, None));
        draft.push(sheet, edit);
        return draft.finish("Delete a pivot table", "Name the pivot table to delete.").await;
    }

    let after = arguments.applied_to(&start)?;
    let change = ObjectEdit::new(before, Some(&after));
    let refreshes = arguments.refresh == Some(true) && exists;
    if refreshes && !(change.is_empty() && arguments.slicers.is_empty()) {
        return Err(Failure::invalid("Refreshing takes a call of its own."));
    }
    let mut reserved = None;
    if refreshes || !change.is_empty() {
        let room = pivot_room::reserve(&book, sheet, before, &after).await?;
        reserved = Some(room);
        // Excel fits the columns to the pivot table.
        let widths = size_layer(sheet, Axis::Columns).await?;
        edit.add(patches::watch(widths, sheet, Axis::Columns.band(room.area).first_cells()).await?);
        edit.add(change.watching(WatchedField::Area));
        if exists {
            draft.lose("fields that go would come back without their sorting and filters");
        }
    }
    if refreshes && let Some(area) = start.area {
        edit.add(patches::watch(CellContents, sheet, area).await?);
        edit.command = Some(Command::RefreshPivot { name: start.name.clone() });
        draft.set_irreversible();
    }
    draft.push(sheet, edit);
    plan_slicers(&arguments.slicers, sheet, &after, reserved, &mut draft).await?;
    let label = if exists { "Change a pivot table" } else { "Make a pivot table" };
    draft.finish(label, "The pivot table is like that already.").await
}

impl Arguments {
    async fn subject<'a>(&self, book: &'a Book) -> Result<Subject<'a>> {
        let pivots = ObjectList::pivots(book).await?;
        match (&self.source, &self.at, &self.pivot) {
            (Some(source), Some(at), name) => {
                let name = name.clone().unwrap_or_else(|| pivots.unused_name("PivotTable"));
                if name.trim().is_empty() || pivots.get(&name).is_some() {
                    return Err(Failure::invalid(format!("The name “{name}” is empty or taken."))
                        .advise("No API changes a pivot table's source or place: make another."));
                }
                let SheetRange { sheet, area } = book.locate(at).await?;
                let area = Some(area.first.area());
                let start = PivotState { name, area, ..empty_pivot(book, source).await? };
                Ok(Subject { sheet, start, exists: false })
            }
            (None, None, Some(name)) => {
                let NamedObject { sheet, name } = pivots.resolve(name)?;
                let start = PivotState::named(name).read_on(sheet).await?;
                Ok(Subject { sheet, start, exists: true })
            }
            _ => Err(Failure::invalid("Name a pivot table, or give source and at for a new one.")),
        }
    }

    fn applied_to(&self, old: &PivotState) -> Result<PivotState> {
        let fields = |given: &Option<Vec<String>>, kept: &[String]| match given {
            Some(names) => names.iter().map(|name| find_field(old, name)).collect(),
            None => Ok(kept.to_vec()),
        };
        let values = match &self.values {
            Some(given) => given.iter().map(|value| value.to_field(old)).collect::<Result<_>>()?,
            None => old.values.clone(),
        };
        let rows = fields(&self.rows, &old.rows)?;
        let columns = fields(&self.columns, &old.columns)?;
        let filters = fields(&self.filters, &old.filters)?;
        let mut placed = HashSet::new();
        for name in rows.iter().chain(&columns).chain(&filters) {
            if !placed.insert(name) {
                let message = format!("“{name}” can be in only one of rows, columns and filters.");
                return Err(Failure::invalid(message).advise("Give the list that it leaves too."));
            }
        }
        if placed.is_empty() && values.is_empty() {
            return Err(Failure::invalid("A pivot table needs rows, columns or values."));
        }
        Ok(PivotState { rows, columns, filters, values, ..old.clone() })
    }
}

impl Measure {
    fn to_field(&self, pivot: &PivotState) -> Result<DataField> {
        let field = find_field(pivot, &self.field)?;
        let summarize_by = match self.function.unwrap_or(Function::Sum) {
            Function::Sum => AggregationFunction::Sum,
            Function::Count => AggregationFunction::Count,
            Function::Average => AggregationFunction::Average,
            Function::Min => AggregationFunction::Min,
            Function::Max => AggregationFunction::Max,
        };
        if let Some(caption) = &self.caption
            && pivot.fields.iter().flatten().any(|field| same_name(field, caption))
        {
            return Err(Failure::invalid("A caption cannot be the name of a field."));
        }
        // A value that is there already keeps its caption and format, unless either is given.
        let is_same = |old: &&DataField| old.field == field && old.summarize_by == summarize_by;
        if self.caption.is_none()
            && self.number_format.is_none()
            && let Some(old) = pivot.values.iter().find(is_same)
        {
            return Ok(old.clone());
        }
        let caption = self.caption.clone();
        Ok(DataField { field, summarize_by, caption, number_format: self.number_format.clone() })
    }
}

/// A pivot table over a source, with no field in use yet.
async fn empty_pivot(book: &Book, source: &str) -> Result<PivotState> {
    let range = records::locate(book, source).await?;
    let SheetRange { sheet, area } = range;
    let (columns, tables) =
        futures::try_join!(records::header_only(book, sheet, area), book.table_infos())?;
    if let Some(column) = columns.header.iter().position(Cell::is_empty) {
        let letters = columns.letters(column);
        let row = area.first.row;
        let message = format!("Column {letters} of the source has no header in row {row}.");
        return Err(Failure::invalid(message));
    }
    // A table is named as the source, so that the pivot table follows it as it grows.
    let table = tables.into_iter().find(|table| table.sheet == sheet.name && table.area == area);
    Ok(PivotState {
        source: Some(table.map_or_else(|| range.address(), |table| table.name)),
        fields: Some(columns.header.iter().map(|cell| cell.plain(book.date_system)).collect()),
        ..PivotState::default()
    })
}

/// The field as the source spells it.
fn find_field(pivot: &PivotState, name: &str) -> Result<String> {
    let fields = pivot.fields.as_deref().unwrap_or_default();
    find_named(fields, |field| field.trim(), "field", name.trim()).cloned()
}

/// Each slicer gets an edit of its own. New ones are stacked beside the pivot table.
async fn plan_slicers(
    wanted: &[Slicing],
    sheet: &Sheet,
    pivot: &PivotState,
    reserved: Option<ReservedCells>,
    draft: &mut Draft<'_>,
) -> Result<()> {
    if wanted.is_empty() {
        return Ok(());
    }
    let slicers = ObjectList::slicers(draft.book).await?;
    let stack_size = Size { height: SLICER_SIZE.height * wanted.len() as f64, ..SLICER_SIZE };
    let stack = placement::beside_data(sheet, reserved, stack_size).await?;
    let mut next_place = Point { left: stack.left, top: stack.top };
    for slicing in wanted {
        let name = &slicing.field;
        let deletes = slicing.delete == Some(true);
        let mut on_sheet = slicers.all.iter().filter(|slicer| slicer.sheet.id == sheet.id);
        let (before, slicer) = match on_sheet.find(|slicer| same_name(&slicer.name, name)) {
            Some(existing) => {
                let before = SlicerState::named(&existing.name).read_on(sheet).await?;
                let after = slicing.applied_to(before.clone(), sheet).await?;
                (Some(before), after)
            }
            None if deletes => {
                return Err(Failure::invalid(format!("“{}” has no slicer “{name}”.", sheet.name)));
            }
            None => {
                let new = slicing.new_slicer(pivot, &slicers, next_place)?;
                next_place.top += SLICER_SIZE.height;
                (None, new)
            }
        };
        // Excel does not tell what a slicer filters, so a deleted one could not be made again.
        if deletes {
            draft.set_irreversible();
        }
        let mut edit = draft.edit_of_sheet(sheet.reference()).about(slicer.title());
        edit.area = pivot.area;
        edit.add(ObjectEdit::new(before.as_ref(), if deletes { None } else { Some(&slicer) }));
        draft.push(sheet, edit);
    }
    Ok(())
}

impl Slicing {
    fn shown_items(&self) -> Option<Vec<String>> {
        self.show.as_ref().map(|items| items.iter().map(Scalar::text).collect())
    }

    async fn applied_to(&self, mut slicer: SlicerState, sheet: &Sheet) -> Result<SlicerState> {
        let items = slicer_items(&ObjectLocation::on(sheet), &slicer.name).await?;
        if let Some(names) = self.shown_items() {
            let mut keys = Vec::new();
            for name in names {
                keys.push(find_named(&items, |item| &item.name, "item", &name)?.key.clone());
            }
            slicer.selected = Some(keys);
        }
        Ok(slicer)
    }

    fn new_slicer(
        &self,
        pivot: &PivotState,
        existing: &ObjectList,
        top_left: Point,
    ) -> Result<SlicerState> {
        let field = find_field(pivot, &self.field)?;
        let is_taken = existing.get(&field).is_some();
        Ok(SlicerState {
            id: None,
            name: if is_taken { existing.unused_name(&field) } else { field.clone() },
            caption: None,
            source: Some(SlicerSource { table: pivot.name.clone(), field }),
            top_left: Some(top_left),
            selected: self.shown_items(),
        })
    }
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        on_sales(
            "Make a pivot table with a slicer",
            "edit_pivot",
            concat!(
                r#"{"source":"Sales","at":"G1","rows":["Region"],"values":[{"field":"Net"}],"#,
                r#""slicers":[{"field":"Product"}]}"#,
            ),
        )
        .given("edit_table", CREATE_TABLE)
        .shows("read_range", READ_VALUES, &["G2 \"North\" | H2 50"]),
    ]
}
