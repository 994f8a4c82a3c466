//! Reading a pivot table.

use deskhand_base::Result;
use deskhand_office::{Class, Collection};
use futures::future::join;

use super::{Identity, ObjectLocation, ReadObject, find_item};
use crate::bindings::{
    DataPivotHierarchy, FilterPivotHierarchy, PivotField, PivotHierarchy, PivotTable,
    RowColumnPivotHierarchy,
};
use crate::edit::objects::{DataField, PivotState};
use crate::read::book::item_values;
use crate::read::load_area;

/// Excel lists this among the columns or the rows once there are several values. It cannot be added
/// or removed.
const VALUES_PSEUDO_FIELD: &str = "Values";

impl ReadObject for PivotState {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let sheet = location.sheet();
        let pivots = sheet
            .ask(|| sheet.handle.pivot_tables().items((PivotTable::ID, PivotTable::NAME)))
            .await?;
        let Some((pivot, (id, name))) =
            find_item(pivots, known, |Self { id, name, .. }| Identity { id, name })
        else {
            return Ok(None);
        };
        let load_layout = || {
            (
                load_area(&pivot.layout().get_range()),
                pivot.hierarchies().items(PivotHierarchy::NAME),
                pivot.row_hierarchies().items(RowColumnPivotHierarchy::NAME),
                pivot.column_hierarchies().items(RowColumnPivotHierarchy::NAME),
                pivot.filter_hierarchies().items(FilterPivotHierarchy::NAME),
                pivot.data_hierarchies().items((
                    DataPivotHierarchy::NAME,
                    DataPivotHierarchy::SUMMARIZE_BY,
                    DataPivotHierarchy::NUMBER_FORMAT,
                )),
            )
        };
        let tells_source = sheet.request.supports(PivotTable::NEEDS_GET_DATA_SOURCE_STRING);
        let load_source = || if tells_source { Some(pivot.get_data_source_string()) } else { None };
        let (layout, source) = join(sheet.ask(load_layout), sheet.ask(load_source)).await;
        let (area, fields, rows, columns, filters, data) = layout?;

        let load_data_fields = || {
            Vec::from_iter(
                data.iter().map(|(hierarchy, _)| hierarchy.field().load(PivotField::NAME)),
            )
        };
        let data_fields = sheet.ask(load_data_fields).await?;
        let mut values = Vec::new();
        for ((_, (caption, summarize_by, format)), field) in data.into_iter().zip(data_fields) {
            let caption = Some(caption);
            values.push(DataField { field, summarize_by, caption, number_format: Some(format) });
        }
        let real_fields = |mut names: Vec<String>| {
            names.retain(|name| name != VALUES_PSEUDO_FIELD || values.len() < 2);
            names
        };
        Ok(Some(Self {
            id: Some(id),
            name,
            area: Some(area),
            source: source.ok().flatten().filter(|source| !source.is_empty()),
            fields: Some(item_values(fields)),
            rows: real_fields(item_values(rows)),
            columns: real_fields(item_values(columns)),
            filters: item_values(filters),
            values,
        }))
    }
}
