//! Reading the filter of a table or of a sheet.

use deskhand_base::Result;
use deskhand_office::{Class, Collection};
use serde_json::Value;

use super::{Identity, ObjectLocation, ReadObject, find_item};
use crate::bindings::{AutoFilter, Table};
use crate::edit::objects::{ColumnFilter, FilterState};
use crate::edit::office_record::settable;
use crate::read::{load_area, load_optional_area};

impl ReadObject for FilterState {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let [Self { table, .. }, ..] = known else { return Ok(None) };
        let sheet = location.sheet();
        let mut state = Self::of_sheet();
        let (filter, area) = if table.is_some() {
            let tables =
                sheet.ask(|| sheet.handle.tables().items((Table::ID, Table::NAME))).await?;
            let found = find_item(tables, known, |Self { id, table, .. }| Identity {
                id,
                name: table.as_deref().unwrap_or_default(),
            });
            let Some((table, (id, name))) = found else { return Ok(None) };
            state.id = Some(id);
            state.table = Some(name);
            (table.auto_filter(), sheet.ask(|| load_area(&table.get_range())).await?)
        } else {
            let load = || load_optional_area(sheet.handle.auto_filter().get_range_or_null_object());
            let Some(area) = sheet.ask(load).await? else { return Ok(None) };
            (sheet.handle.auto_filter(), area)
        };
        let criteria = sheet.ask(|| filter.load(AutoFilter::CRITERIA)).await?.unwrap_or_default();
        let columns = (0..).zip(criteria).filter_map(|(offset, criteria)| {
            Some(ColumnFilter { offset, criteria: active_criteria(criteria)? })
        });
        Ok(Some(Self { area, columns: columns.collect(), ..state }))
    }
}

/// What is set in a column's criteria, if anything is. Excel lists every column, and fills what is
/// not set with blanks.
fn active_criteria(criteria: Value) -> Option<Value> {
    let mut criteria = settable(criteria);
    let fields = criteria.as_object_mut()?;
    fields.retain(|_, field| {
        field != "" && field != "Unknown" && !field.as_array().is_some_and(Vec::is_empty)
    });
    if !fields.contains_key("criterion2") {
        fields.remove("operator");
    }
    fields.keys().any(|key| key != "filterOn").then_some(criteria)
}

#[test]
fn only_a_column_with_a_criterion_is_filtered() {
    use serde_json::json;
    let blank = json!({
        "@odata.type": "x", "filterOn": "BottomItems", "criterion1": "", "color": null,
        "operator": "And", "values": [], "dynamicCriteria": "Unknown",
    });
    let mut set = blank.clone();
    set["filterOn"] = json!("Custom");
    set["criterion1"] = json!(">5");
    assert_eq!(
        [blank, Value::Null, set].map(active_criteria),
        [None, None, Some(json!({"filterOn": "Custom", "criterion1": ">5"}))]
    );
}
