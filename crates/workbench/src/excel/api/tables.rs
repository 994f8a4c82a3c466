//! Tables, whose state is their id, and filters.

use serde_json::Value;

use super::{by_index, by_key, finish, on_sheet, on_sheet_or_all};
use crate::excel::Workbook;
use crate::excel::data::criteria;
use crate::excel::data::filters::Owner;
use crate::excel::data::tables::{ORDER, Table};
use crate::excel::grid::area::{Area, Axis};
use crate::excel::grid::write::check_size;
use crate::profile::Profile;
use crate::protocol::{Api, Args, Error, Reply, Result, object, objects, value};

/// The states of a `Table`, and of a `TableColumn`.
#[derive(Clone, Copy)]
pub struct TableId(pub u32);
#[derive(Clone, Copy)]
pub struct Column(pub u32, pub usize);

/// Each table with its id and name.
pub fn tables(book: &Workbook, sheet: Option<usize>) -> Vec<(TableId, String, String)> {
    let sheets = book.order().into_iter().filter(|other| sheet.is_none_or(|sheet| sheet == *other));
    let own =
        sheets.flat_map(|sheet| book.tables.iter().filter(move |table| table.area.sheet == sheet));
    own.map(|table| (TableId(table.id), format!("{{{}}}", table.id), table.name.clone())).collect()
}

/// Each column with its id and name.
pub fn columns(book: &Workbook, table: &Table) -> Vec<(Column, String, String)> {
    let ids = book
        .table_tree(table)
        .list("tableColumns")
        .iter()
        .map(|column| column.get("id").unwrap_or_default().to_owned());
    ids.zip(&table.columns)
        .enumerate()
        .map(|(index, (id, name))| (Column(table.id, index), id, name.clone()))
        .collect()
}

fn table(book: &Workbook, id: &TableId) -> Result<Table> {
    book.table(&id.0)
}

fn column(book: &Workbook, &Column(id, index): &Column) -> Result<(Table, usize)> {
    book.table(&id)
        .ok()
        .filter(|table| index < table.columns.len())
        .map(|table| (table, index))
        .ok_or_else(Error::not_found)
}

/// A change to a table, which no protection allows.
fn change(
    edit: fn(&mut Workbook, &Table, &Args) -> Result<()>,
) -> impl Fn(&mut Workbook, &Table, &Args) -> Result<Reply> {
    move |book, table, args| {
        finish(
            book.sheets[table.area.sheet]
                .check_unprotected()
                .and_then(|()| edit(book, table, args)),
        )
    }
}

/// The state of the `TableRow` that it gives is its range.
fn append_rows(book: &mut Workbook, table: &Table, args: &Args) -> Result<Reply> {
    let rows: Vec<Vec<Value>> = args.get(1)?;
    let Area { bottom, .. } = table.area;
    let added = table.area.with_span(Axis::Rows, (bottom + 1, bottom + rows.len() as i32));
    let below = added.with_span(Axis::Rows, (bottom + 1, Axis::Rows.last()));
    let is_at_end = args.json(0).is_null() || args.json(0) == -1;
    if !is_at_end || table.has_totals || book.used_part(below, true).is_some() {
        return Err(Error::lacks("adding rows to a table that push other cells down"));
    }
    book.sheets[added.sheet].check_unprotected()?;
    check_size(added, rows.len(), rows.iter().map(Vec::len))?;
    book.set_table_area(table, table.area.union(added))?;
    book.set_contents(added, &rows)?;
    book.range(added)
}

pub fn define(api: &mut Api<Workbook>) {
    on_sheet_or_all(api, "tables", "TableCollection")
        .items(|book, &sheet| objects(tables(book, sheet).into_iter().map(|(handle, ..)| handle)))
        .call("getItem", |book, &sheet, args| object(by_key(tables(book, sheet), args, 0)?))
        .write("add", |book, &sheet, args| {
            let area = book.area_argument(sheet.unwrap_or(book.active), args, 0)?;
            object(TableId(book.add_table(area, args.get(1)?)?))
        });
    api.handles("Table", table)
        .id(|_, table| value(format!("{{{}}}", table.id)))
        .get("name", |_, table| value(&table.name))
        .set("name", change(|book, table, args| book.rename_table(table, &args.get::<String>(0)?)))
        .get("style", |book, table| value(book.table_style(table)))
        .set(
            "style",
            change(|book, table, args| book.set_table_style(table, &args.get::<String>(0)?)),
        )
        .get("showHeaders", |_, table| value(table.has_header))
        .get("showTotals", |_, table| value(table.has_totals))
        .set("showTotals", change(|book, table, args| book.show_totals(table, args.get(0)?)))
        .get("showBandedRows", |book, table| value(book.is_banded(table)))
        .set(
            "showBandedRows",
            change(|book, table, args| {
                book.table_tree_mut(table)
                    .ensure("tableStyleInfo", ORDER)
                    .set("showRowStripes", u8::from(args.get::<bool>(0)?));
                Ok(())
            }),
        )
        .get("autoFilter", |_, table| object(table.owner()))
        .get("columns", |_, table| object(TableId(table.id)))
        .get("worksheet", |_, table| object(table.area.sheet))
        .get("rows", |_, table| object(TableId(table.id)))
        .call("getRange", |book, table, _| book.range(table.area))
        .call("getDataBodyRange", |book, table, _| book.range(table.body()))
        .write(
            "resize",
            change(|book, table, args| {
                book.set_table_area(table, book.own_area_argument(table.area.sheet, args, 0)?)
            }),
        )
        .write("convertToRange", |book, table, _| {
            book.convert_table(table).and_then(|()| book.range(table.area))
        })
        .write("clearFilters", |book, table, _| finish(book.clear_filter(table.owner(), true)));

    api.handles("TableRowCollection", table).write("add", append_rows);
    api.handles("TableColumnCollection", table)
        .items(|book, table| objects(columns(book, table).into_iter().map(|(handle, ..)| handle)))
        .call("getItem", |book, table, args| object(by_key(columns(book, table), args, 0)?))
        .call("getItemAt", |book, table, args| object(by_index(columns(book, table), args)?.0));
    api.handles("TableColumn", column)
        .id(|book, (table, index)| value(columns(book, table)[*index].1.parse::<u32>().ok()))
        .get("name", |_, (table, index)| value(&table.columns[*index]))
        .call("getDataBodyRange", |book, (table, index), _| {
            book.range(table.body().line(Axis::Columns, table.area.left + *index as i32))
        })
        .get("filter", |_, (table, index)| object(Column(table.id, *index)));
    api.handles("Filter", column)
        .write("apply", |book, (table, index), args| {
            let criteria = criteria::write(args.json(0), book.date_offset)?;
            book.start_filter(table.owner(), table.area)?;
            finish(book.set_criteria(table.owner(), *index, Some(criteria)))
        })
        .write("clear", |book, (table, index), _| {
            finish(book.set_criteria(table.owner(), *index, None))
        });

    on_sheet(api, "Worksheet").get("autoFilter", |_, &sheet| object(Owner { sheet, table: None }));
    api.handles("AutoFilter", |book, owner: &Owner| book.live(&owner.sheet).map(|_| *owner))
        .get("criteria", |book, &owner| {
            // What a column without criteria gives is not documented, so the profiles differ.
            let is_kept = |criteria: &Value| {
                book.profile != Profile::Web || criteria["filterOn"] != "Unknown"
            };
            value(Vec::from_iter(
                book.all_criteria(owner).into_iter().map(|criteria| Some(criteria).filter(is_kept)),
            ))
        })
        .get("isDataFiltered", |book, &owner| {
            value(book.all_criteria(owner).iter().any(|criteria| criteria["filterOn"] != "Unknown"))
        })
        .call("getRangeOrNullObject", |book, &owner, _| {
            book.range(book.filter(owner).map(|(_, area)| area))
        })
        .write("apply", |book, &owner, args| {
            let area = book.own_area_argument(owner.sheet, args, 0)?;
            let criteria = Some(args.json(2))
                .filter(|criteria| !criteria.is_null())
                .map(|criteria| criteria::write(criteria, book.date_offset))
                .transpose()?;
            let index: Option<usize> = args.get(1)?;
            if index.is_some_and(|index| index >= area.width())
                || index.is_none() && criteria.is_some()
            {
                return Err(Error::invalid_argument(
                    "The criteria need the index of one of the range's columns.",
                ));
            }
            book.start_filter(owner, area)?;
            finish(index.map_or(Ok(()), |index| book.set_criteria(owner, index, criteria)))
        })
        .write("clearCriteria", |book, &owner, _| finish(book.clear_filter(owner, true)))
        .write("remove", |book, &owner, _| finish(book.clear_filter(owner, false)));
}
