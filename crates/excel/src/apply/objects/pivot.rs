//! Making, changing and deleting a pivot table.

use super::WriteObject;
use crate::bindings::PivotTable;
use crate::edit::objects::PivotState;
use crate::read::objects::ObjectLocation;

impl WriteObject for PivotState {
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>) {
        let sheet = location.sheet();
        let pivots = sheet.handle.pivot_tables();
        match (from, to) {
            (Some(from), None) => pivots.get_item(&from.name).delete(),
            (Some(from), Some(to)) => set_fields(&pivots.get_item(&from.name), from, to),
            (None, Some(to @ Self { name, source: Some(source), area: Some(area), .. })) => {
                let corner = sheet.range(area.first.area());
                let pivot = match location.range(source) {
                    Some(range) => pivots.add(name, &range, &corner),
                    None => {
                        let table = location.request.workbook.tables().get_item(source);
                        pivots.add_by_table(name, &table, &corner)
                    }
                };
                set_fields(&pivot, &Self::default(), to);
            }
            (None, _) => {}
        }
    }
}

fn set_fields(pivot: &PivotTable, from: &PivotState, to: &PivotState) {
    let rows = pivot.row_hierarchies();
    let columns = pivot.column_hierarchies();
    let filters = pivot.filter_hierarchies();
    let values = pivot.data_hierarchies();

    // All that goes is removed first, because a field can be on only one axis.
    for name in differing_tail(&from.rows, &to.rows) {
        rows.remove(&rows.get_item(name));
    }
    for name in differing_tail(&from.columns, &to.columns) {
        columns.remove(&columns.get_item(name));
    }
    for name in differing_tail(&from.filters, &to.filters) {
        filters.remove(&filters.get_item(name));
    }
    for value in differing_tail(&from.values, &to.values) {
        if let Some(caption) = &value.caption {
            values.remove(&values.get_item(caption));
        }
    }

    let field = |name: &str| pivot.hierarchies().get_item(name);
    for name in differing_tail(&to.rows, &from.rows) {
        rows.add(&field(name));
    }
    for name in differing_tail(&to.columns, &from.columns) {
        columns.add(&field(name));
    }
    for name in differing_tail(&to.filters, &from.filters) {
        filters.add(&field(name));
    }
    for value in differing_tail(&to.values, &from.values) {
        let added = values.add(&field(&value.field));
        added.set_summarize_by(value.summarize_by);
        if let Some(format) = &value.number_format {
            added.set_number_format(format);
        }
        if let Some(caption) = &value.caption {
            added.set_name(caption);
        }
    }
}

/// What follows in `fields` after the start that it shares with `other`. The fields of that start
/// are left alone, and so keep their sorting and filters.
fn differing_tail<'a, T: PartialEq>(fields: &'a [T], other: &[T]) -> &'a [T] {
    let shared = fields.iter().zip(other).take_while(|(field, other)| field == other).count();
    &fields[shared..]
}
