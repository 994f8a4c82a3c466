//! Pivot tables, whose state is their id, and their hierarchies.

use super::tables::TableId;
use super::{by_key, finish, on_range, on_sheet_or_all};
use crate::excel::Workbook;
use crate::excel::data::pivots::{COLUMNS, Datum, FILTERS, FUNCTIONS, Pivot, ROWS};
use crate::excel::formatting::styles::{GENERAL, normalised};
use crate::excel::grid::read::Content;
use crate::excel::values::plain_text;
use crate::protocol::{Api, Args, Error, Members, Reply, Result, object, objects, value};

#[derive(Clone, Copy)]
pub struct PivotId(pub u32);
/// A pivot table's id and a field's name: the state of a field, and of a hierarchy that is not one
/// of data.
pub struct FieldName(pub u32, pub String);
/// The ids of a pivot table and of one of its data hierarchies.
struct DatumId(u32, u32);

/// Each pivot table that `wanted` picks, with its id and name.
pub fn pivots(book: &Workbook, wanted: impl Fn(&Pivot) -> bool) -> Vec<(PivotId, String, String)> {
    book.pivots
        .iter()
        .filter(|pivot| wanted(pivot))
        .map(|pivot| (PivotId(pivot.id), format!("{{{}}}", pivot.id), pivot.name.clone()))
        .collect()
}

fn on_pivot<'a>(api: &'a mut Api<Workbook>, class: &'static str) -> Members<'a, Workbook, Pivot> {
    api.handles(class, |book, id: &PivotId| book.pivot(&id.0))
}

fn edit<T>(
    book: &mut Workbook,
    pivot: &Pivot,
    edit: impl FnOnce(&mut Pivot) -> Result<T>,
) -> Result<T> {
    let mut pivot = book.loaded(pivot)?;
    let outcome = edit(&mut pivot)?;
    book.redraw(pivot).map(|()| outcome)
}

fn field_argument(pivot: &Pivot, args: &Args) -> Result<String> {
    let field = args.object::<FieldName>(0)?.filter(|field| field.0 == pivot.id);
    field
        .map(|field| field.1.clone())
        .ok_or_else(|| Error::invalid_argument("The hierarchy is another PivotTable's."))
}

fn named<'a>(pivot: &Pivot, names: impl Iterator<Item = &'a String>, args: &Args) -> Result<Reply> {
    object(by_key(
        names.map(|name| (FieldName(pivot.id, name.clone()), name.clone(), name.clone())),
        args,
        0,
    )?)
}

fn add(book: &mut Workbook, sheet: Option<usize>, args: &Args) -> Result<u32> {
    let home = sheet.unwrap_or(book.active);
    let source = match (
        args.object::<TableId>(1),
        args.json(1).as_str().and_then(|name| book.table_named(name)),
    ) {
        (Ok(Some(table)), _) => book.table(&table.0)?.name,
        (_, Some(table)) => table.name.clone(),
        _ => book.absolute(book.area_argument(home, args, 1)?),
    };
    let name = Some(plain_text(args.json(0), 255)?).filter(|name| !name.is_empty());
    let name = name.ok_or_else(|| Error::invalid_argument("A PivotTable needs a name."))?;
    book.add_pivot(name.into(), source, book.area_argument(home, args, 2)?.first())
}

pub fn define(api: &mut Api<Workbook>) {
    let on = |sheet: Option<usize>| {
        move |pivot: &Pivot| sheet.is_none_or(|sheet| pivot.area.sheet == sheet)
    };
    on_sheet_or_all(api, "pivotTables", "PivotTableCollection")
        .items(move |book, &sheet| objects(pivots(book, on(sheet)).into_iter().map(|(id, ..)| id)))
        .call("getItem", move |book, &sheet, args| {
            object(by_key(pivots(book, on(sheet)), args, 0)?)
        })
        .write("add", |book, &sheet, args| object(PivotId(add(book, sheet, args)?)));
    on_range(api, "Range").call("getPivotTables", |book, &area, args| {
        let is_in = |pivot: &Pivot| {
            if args.json(0) == true {
                area.covers(pivot.area)
            } else {
                pivot.areas().iter().any(|part| part.overlaps(area))
            }
        };
        object(pivots(book, is_in))
    });
    api.class::<Vec<(PivotId, String, String)>>("PivotTableScopedCollection")
        .items(|_, all| objects(all.iter().map(|(id, ..)| *id)))
        .call("getItem", |_, all, args| object(by_key(all.clone(), args, 0)?));

    on_pivot(api, "PivotTable")
        .id(|_, pivot| value(format!("{{{}}}", pivot.id)))
        .get("name", |_, pivot| value(&pivot.name))
        .get("worksheet", |_, pivot| object(pivot.area.sheet))
        .call("getDataSourceString", |_, pivot, _| value(&pivot.source))
        .write("refresh", |book, pivot, _| {
            finish(book.refreshed(pivot.clone()).and_then(|pivot| book.redraw(pivot)))
        })
        .write("delete", |book, pivot, _| finish(book.remove_pivot(pivot)));
    for name in ["layout", "hierarchies", "dataHierarchies"] {
        on_pivot(api, "PivotTable").get(name, |_, pivot| object(PivotId(pivot.id)));
    }
    for (name, axis) in
        [("rowHierarchies", ROWS), ("columnHierarchies", COLUMNS), ("filterHierarchies", FILTERS)]
    {
        on_pivot(api, "PivotTable").get(name, move |_, pivot| object((pivot.id, axis)));
    }
    on_pivot(api, "PivotLayout").call("getRange", |book, pivot, _| book.range(pivot.area));
    on_pivot(api, "PivotHierarchyCollection")
        .items(|_, pivot| {
            objects(pivot.fields.iter().map(|field| FieldName(pivot.id, field.name.clone())))
        })
        .call("getItem", |_, pivot, args| {
            named(pivot, pivot.fields.iter().map(|field| &field.name), args)
        });
    for class in ["PivotHierarchy", "RowColumnPivotHierarchy", "FilterPivotHierarchy", "PivotField"]
    {
        api.class::<FieldName>(class)
            .id(|_, field| value(&field.1))
            .get("name", |_, field| value(&field.1));
    }
    for class in ["RowColumnPivotHierarchyCollection", "FilterPivotHierarchyCollection"] {
        api.handles(class, |book, &(id, axis): &(u32, usize)| Ok((book.pivot(&id)?, axis)))
            .items(|_, (pivot, axis)| {
                objects(pivot.axes[*axis].iter().map(|name| FieldName(pivot.id, name.clone())))
            })
            .call("getItem", |_, (pivot, axis), args| named(pivot, pivot.axes[*axis].iter(), args))
            .write("add", |book, (pivot, axis), args| {
                let name = field_argument(pivot, args)?;
                edit(book, pivot, |pivot| {
                    for names in &mut pivot.axes {
                        names.retain(|other| *other != name);
                    }
                    pivot.axes[*axis].push(name.clone());
                    object(FieldName(pivot.id, name))
                })
            })
            .write("remove", |book, (pivot, axis), args| {
                finish(edit(book, pivot, |pivot| {
                    field_argument(pivot, args)
                        .map(|name| pivot.axes[*axis].retain(|other| *other != name))
                }))
            });
    }
    define_data(api);
}

fn define_data(api: &mut Api<Workbook>) {
    on_pivot(api, "DataPivotHierarchyCollection")
        .items(|_, pivot| objects(pivot.data.iter().map(|datum| DatumId(pivot.id, datum.id))))
        .call("getItem", |_, pivot, args| {
            object(by_key(
                pivot.data.iter().map(|datum| {
                    (DatumId(pivot.id, datum.id), format!("{{{}}}", datum.id), datum.name.clone())
                }),
                args,
                0,
            )?)
        })
        .write("add", |book, pivot, args| {
            let id = book.next_serial();
            let field = field_argument(pivot, args)?;
            edit(book, pivot, |pivot| {
                let is_numeric = pivot
                    .field(&field)?
                    .values
                    .iter()
                    .all(|content| matches!(content, Content::Number(_)));
                let datum = Datum {
                    id,
                    field,
                    name: String::new(),
                    function: if is_numeric { "Sum" } else { "Count" },
                    code: GENERAL.into(),
                };
                pivot.data.push(Datum { name: pivot.unused_name(&datum.usual_name()), ..datum });
                object(DatumId(pivot.id, id))
            })
        })
        .write("remove", |book, pivot, args| {
            let datum = args
                .object::<DatumId>(0)?
                .filter(|datum| datum.0 == pivot.id)
                .ok_or_else(Error::not_found);
            finish(edit(book, pivot, |pivot| {
                datum.map(|datum| pivot.data.retain(|other| other.id != datum.1))
            }))
        });

    let datum = |book: &Workbook, DatumId(pivot, id): &DatumId| {
        let pivot = book.pivot(pivot)?;
        pivot
            .data
            .iter()
            .position(|datum| datum.id == *id)
            .map(|index| (pivot, index))
            .ok_or_else(Error::not_found)
    };
    api.handles("DataPivotHierarchy", datum)
        .id(|_, (pivot, index)| value(format!("{{{}}}", pivot.data[*index].id)))
        .get("field", |_, (pivot, index)| {
            object(FieldName(pivot.id, pivot.data[*index].field.clone()))
        })
        .get("name", |_, (pivot, index)| value(&pivot.data[*index].name))
        .set("name", |book, (pivot, index), args| {
            let name = plain_text(args.json(0), 255)?;
            finish(edit(book, pivot, |pivot| {
                pivot.data[*index].name.clear();
                if pivot.unused_name(name) != name {
                    return Err(Error::invalid_argument(
                        "The PivotTable already has a field of this name.",
                    ));
                }
                pivot.data[*index].name = name.into();
                Ok(())
            }))
        })
        .get("summarizeBy", |_, (pivot, index)| value(pivot.data[*index].function))
        // As in Excel, another function brings its own name, in the place of any that was chosen.
        .set("summarizeBy", |book, (pivot, index), args| {
            let function = FUNCTIONS.name(Some(&FUNCTIONS.stored(&args.get::<String>(0)?)?));
            finish(edit(book, pivot, |pivot| {
                if std::mem::replace(&mut pivot.data[*index].function, function) != function {
                    pivot.data[*index].name.clear();
                    pivot.data[*index].name = pivot.unused_name(&pivot.data[*index].usual_name());
                }
                Ok(())
            }))
        })
        .get("numberFormat", |_, (pivot, index)| value(&pivot.data[*index].code))
        .set("numberFormat", |book, (pivot, index), args| {
            finish(edit(book, pivot, |pivot| {
                plain_text(args.json(0), 255).map(|code| pivot.data[*index].code = normalised(code))
            }))
        });
}
