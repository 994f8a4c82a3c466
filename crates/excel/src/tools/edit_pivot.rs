use std::collections::HashSet;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::a1::{Area, COLUMNS, Position, ROWS};
use crate::band::Axis;
use crate::bindings::{AggregationFunction, Range};
use crate::book::Book;
use crate::book::find_named;
use crate::data::{Frame, Scalar, locate_records};
use crate::draft::Draft;
use crate::edit::{Action, Body, BookEdit, Entries, Lines, Patch};
use crate::sheet::{Sheet, same_name};
use crate::terrain::Protection;
use crate::things::{Datum, Pivot, Site, Slicer, Swap, Thing};
use crate::{grid, overview, placement};
use deskhand_office::{Class, Loads};
use deskhand_tools::{About, Context, Tool};

/// Excel's default, and a gap under it.
const SLICER: [f64; 2] = [144.0, 212.0];
const POINTS_IN_A_CHARACTER: f64 = 6.0;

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

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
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

pub fn tool(excel: &crate::Excel) -> Tool {
    let description = "Makes or changes a pivot table and its slicers. A list of fields replaces the one before. Read its cells for the figures.";
    Tool::writes(
        About { name: "edit_pivot", title: "Change a pivot table", description, needs: NEEDS },
        Risk::Medium,
        excel,
        plan,
    )
}

async fn plan(
    excel: crate::Excel,
    arguments: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    let (book, mut draft) = (Book::open(&excel, &context).await?, Draft::default());
    let all = overview::objects(&book, |it| it.pivots).await?;
    let (sheet, before, old) = match (&arguments.source, &arguments.at, &arguments.pivot) {
        (Some(source), Some(at), name) => {
            let name = name.clone().unwrap_or_else(|| {
                overview::fresh_name("PivotTable", all.iter().map(|it| it.1.as_str()))
            });
            if name.trim().is_empty() || all.iter().any(|it| same_name(&it.1, &name)) {
                return Err(Failure::invalid(format!("The name “{name}” is empty or taken."))
                    .advise("No API changes a pivot table's source or place: make another."));
            }
            let (sheet, at) = book.locate(at).await?;
            (sheet, None, Pivot { name, area: Some(at.first.area()), ..over(&book, source).await? })
        }
        (None, None, Some(name)) => {
            let (sheet, name) = overview::pick(&book, &all, "pivot table", name)?;
            let pivot = Pivot::called(&name).on(sheet).await?;
            (sheet, Some(pivot.clone()), pivot)
        }
        _ => {
            return Err(Failure::invalid(
                "Name a pivot table, or give source and at for a new one.",
            ));
        }
    };
    Protection::of(sheet).await?.allow("", "changing pivot tables")?;
    let mut edit = BookEdit::new(&book, sheet.reference(), old.area).about(old.title());
    if arguments.delete == Some(true) {
        draft.is_final = old.source.is_none();
        draft.losses.push(
            "it would come back with its fields, but without its style, sorting, filters, slicers and charts"
                .to_owned(),
        );
        edit.swap(Swap::new(before.as_ref(), None));
        draft.push(sheet, edit);
        return draft.finish("Delete a pivot table".to_owned(), "Name the pivot table to delete.");
    }
    let (after, refreshes) =
        (arguments.applied_to(&old)?, arguments.refresh == Some(true) && before.is_some());
    let (swap, mut room) = (Swap::new(before.as_ref(), Some(&after)), None);
    if refreshes && !(swap.is_empty() && arguments.slicers.is_empty()) {
        return Err(Failure::invalid("Refreshing takes a call of its own."));
    }
    if refreshes || !swap.is_empty() {
        let (area, _) = *room.insert(claim_room(&book, sheet, before.as_ref(), &after).await?);
        // Excel fits the columns to it.
        edit.add(Body::Lines(
            Patch::watch(
                Lines::of(sheet, Axis::Columns, true).await?,
                sheet,
                Axis::Columns.band(area).heads(),
            )
            .await?,
        ));
        edit.swap(swap.watching(&["area"]));
        draft.losses.extend(before.as_ref().map(|_| {
            "fields that go would come back without their sorting and filters".to_owned()
        }));
    }
    if let Some(area) = old.area.filter(|_| refreshes) {
        edit.add(Body::Cells(Patch::watch(Entries, sheet, area).await?));
        (edit.action, draft.is_final) = (Some(Action::RefreshPivot(old.name.clone())), true);
    }
    draft.push(sheet, edit);
    slicers(&book, sheet, &after, room, &arguments.slicers, &mut draft).await?;
    draft.finish(
        if before.is_some() { "Change a pivot table" } else { "Make a pivot table" }.to_owned(),
        "The pivot table is like that already.",
    )
}

/// An empty one over a source.
async fn over(book: &Book, source: &str) -> Result<Pivot> {
    let (sheet, area) = locate_records(book, source).await?;
    let (frame, tables) =
        futures::try_join!(Frame::header_of(book, sheet, area), book.table_infos())?;
    if let Some(column) = frame.header.iter().position(|cell| cell.is_empty()) {
        return Err(Failure::invalid(format!(
            "Column {} of the source has no header in row {}.",
            frame.letters(column),
            area.first.row
        )));
    }
    // A table is followed as it grows.
    let table =
        tables.into_iter().find(|it| it.sheet == sheet.name && it.area == area).map(|it| it.name);
    let fields = Some(frame.header.iter().map(|cell| cell.plain(book.calendar)).collect());
    Ok(Pivot {
        source: Some(table.unwrap_or_else(|| area.on(&sheet.name))),
        fields,
        ..Pivot::default()
    })
}

fn field(pivot: &Pivot, name: &str) -> Result<String> {
    find_named(pivot.fields.as_deref().unwrap_or_default(), |it| it.trim(), "field", name.trim())
        .cloned()
}

impl Arguments {
    fn applied_to(&self, old: &Pivot) -> Result<Pivot> {
        let fields = |new: &Option<Vec<String>>, kept: &Vec<String>| {
            new.as_ref().map_or(Ok(kept.clone()), |names| {
                names.iter().map(|name| field(old, name)).collect()
            })
        };
        let datum = |Measure { field: name, function, number_format, caption }: &Measure| {
            let by = match function.unwrap_or(Function::Sum) {
                Function::Sum => AggregationFunction::Sum,
                Function::Count => AggregationFunction::Count,
                Function::Average => AggregationFunction::Average,
                Function::Min => AggregationFunction::Min,
                Function::Max => AggregationFunction::Max,
            };
            let (field, format) = (field(old, name)?, number_format.clone());
            if caption
                .as_ref()
                .is_some_and(|caption| old.fields.iter().flatten().any(|it| same_name(it, caption)))
            {
                return Err(Failure::invalid("A caption cannot be the name of a field."));
            }
            let kept = old
                .values
                .iter()
                .find(|it| {
                    it.field == field && it.by == by && format.is_none() && caption.is_none()
                })
                .cloned();
            Ok(kept.unwrap_or(Datum { field, by, name: caption.clone(), format }))
        };
        let values = self
            .values
            .as_ref()
            .map_or(Ok(old.values.clone()), |all| all.iter().map(datum).collect::<Result<_>>())?;
        let (rows, columns, filters) = (
            fields(&self.rows, &old.rows)?,
            fields(&self.columns, &old.columns)?,
            fields(&self.filters, &old.filters)?,
        );
        let mut seen = HashSet::new();
        if let Some(name) =
            rows.iter().chain(&columns).chain(&filters).find(|name| !seen.insert(*name))
        {
            return Err(Failure::invalid(format!(
                "“{name}” can be in only one of rows, columns and filters."
            ))
            .advise("Give the list that it leaves too."));
        }
        if seen.is_empty() && values.is_empty() {
            return Err(Failure::invalid("A pivot table needs rows, columns or values."));
        }
        Ok(Pivot { rows, columns, filters, values, ..old.clone() })
    }
}

/// The most that it can come to cover, which has to be empty, since Excel would write over it. With it come
/// the points by which fitting may widen those columns.
async fn claim_room(
    book: &Book,
    sheet: &Sheet,
    before: Option<&Pivot>,
    pivot: &Pivot,
) -> Result<(Area, f64)> {
    let (own, filters) = (pivot.area.unwrap_or(Area::ALL), |it: &Pivot| {
        if it.filters.is_empty() { 0 } else { it.filters.len() as u32 + 1 }
    });
    let (values, mut lines) = (pivot.values.len().max(1) as u32, [(ROWS, 0), (COLUMNS, 0)]);
    if let Some(source) = &pivot.source
        && let Ok((from, area)) = locate_records(book, source).await
    {
        let frame = Frame::header_of(book, from, area).await?;
        lines = [
            most_lines(from, &frame, &pivot.rows).await?,
            most_lines(from, &frame, &pivot.columns).await?,
        ];
    }
    let size = Area::sized(
        own.first,
        lines[0].0.saturating_add(pivot.columns.len() as u32 + 3 + filters(pivot)),
        lines[1].0.saturating_add(1).saturating_mul(values).saturating_add(1),
    );
    let top = |it: &Pivot| own.first.row.saturating_sub(filters(it)).max(1);
    let room = Area { first: Position { row: top(pivot), ..own.first }, ..size };
    let taken =
        before.map(|before| Area { first: Position { row: top(before), ..own.first }, ..own });
    let parts = taken.map_or(vec![room], |it| {
        let sides = [
            Area::new(1, 1, it.first.row - 1, COLUMNS),
            Area::new(it.last.row + 1, 1, ROWS, COLUMNS),
            Area::new(1, it.last.column + 1, ROWS, COLUMNS),
        ];
        sides.into_iter().filter_map(|side| side.overlap(room)).collect()
    });
    for part in parts {
        if let Some(filled) = sheet.filled(part).await? {
            return Err(Failure::invalid(format!(
                "The pivot table may need all of {room}, and there are values in {filled}."
            ))
            .advise("Put it where there is room, such as on a new sheet."));
        }
    }
    let growth = |characters: usize| characters.clamp(12, 80) as f64 * POINTS_IN_A_CHARACTER - 48.0;
    Ok((
        room,
        growth(lines[0].1.max(16)) + growth(lines[1].1) * f64::from(room.width().min(50) - 1),
    ))
}

/// Of nested fields, with their subtotals, and the length of their longest item.
async fn most_lines(sheet: &Sheet, frame: &Frame, fields: &[String]) -> Result<(u32, usize)> {
    let (mut lines, mut groups, mut longest) = (0, 1_u32, 0);
    for name in fields {
        // A field that Excel made by grouping is not in the source.
        let Ok(column) = frame.column(name) else { return Ok((ROWS, 0)) };
        let mut items = HashSet::new();
        for piece in grid::scan(sheet, frame.body.column(frame.body.first.column + column as u32))?
        {
            items.extend(
                grid::each(sheet, piece, |range| range.load(Range::VALUES).then(grid::flat))
                    .await?
                    .iter()
                    .map(ToString::to_string),
            );
        }
        groups = groups.saturating_mul(items.len() as u32).min(frame.body.height());
        lines += groups;
        longest = items.iter().map(|item: &String| item.chars().count()).fold(longest, usize::max);
    }
    Ok((lines, longest))
}

async fn slicers(
    book: &Book,
    sheet: &Sheet,
    pivot: &Pivot,
    room: Option<(Area, f64)>,
    wanted: &[Slicing],
    draft: &mut Draft,
) -> Result<()> {
    if wanted.is_empty() {
        return Ok(());
    }
    let all = overview::objects(book, |it| it.slicers).await?;
    let [left, mut top, ..] =
        placement::free(sheet, room, SLICER[0], SLICER[1] * wanted.len() as f64).await?;
    for Slicing { field: name, show, delete } in wanted {
        let show = show.as_ref().map(|items| Vec::from_iter(items.iter().map(Scalar::text)));
        let (before, after) = match all
            .iter()
            .find(|it| it.0.id == sheet.id && same_name(&it.1, name))
        {
            Some((_, name)) => {
                let before = Slicer::called(name).on(sheet).await?;
                let items = before.items(&Site::of(sheet)).await?;
                let keys = show.map(|show| {
                    show.iter()
                        .map(|item| Ok(find_named(&items, |it| &it.1, "item", item)?.0.clone()))
                        .collect::<Result<_>>()
                });
                let after = Slicer {
                    selected: keys.transpose()?.or(before.selected.clone()),
                    ..before.clone()
                };
                (Some(before), (*delete != Some(true)).then_some(after))
            }
            None if *delete == Some(true) => {
                return Err(Failure::invalid(format!("“{}” has no slicer “{name}”.", sheet.name)));
            }
            None => {
                let (field, taken) = (field(pivot, name)?, || all.iter().map(|it| it.1.as_str()));
                let name = if taken().any(|it| same_name(it, &field)) {
                    overview::fresh_name(&field, taken())
                } else {
                    field.clone()
                };
                let new = Slicer {
                    name,
                    caption: None,
                    source: Some((pivot.name.clone(), field)),
                    corner: Some([left, top]),
                    selected: show,
                };
                top += SLICER[1];
                (None, Some(new))
            }
        };
        // Excel does not tell what a slicer filters, so it could not be made again.
        draft.is_final |= after.is_none();
        let mut edit = BookEdit::new(book, sheet.reference(), pivot.area)
            .about(after.as_ref().or(before.as_ref()).map(Thing::title).unwrap_or_default());
        edit.swap(Swap::new(before.as_ref(), after.as_ref()));
        draft.push(sheet, edit);
    }
    Ok(())
}
