//! The filter of a table, or the one that a sheet can have outside its tables.

use deskhand_base::Result;
use deskhand_base::text::list;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Kind, Site, Thing, pick, tidy};
use crate::a1::{Area, column_letters};
use crate::bindings::{AutoFilter, Table};
use crate::edit::spell;
use crate::sheet::{area_of, extent};
use deskhand_office::{Class, Collection};

#[derive(Clone, Serialize, Deserialize)]
pub struct Filter {
    pub table: Option<String>,
    pub area: Area,
    /// Excel's `FilterCriteria`, each with its column's offset in the area.
    pub criteria: Vec<(u32, Value)>,
}

impl Filter {
    pub fn of(table: Option<&str>) -> Self {
        Self { table: table.map(str::to_owned), area: Area::ALL, criteria: Vec::new() }
    }
}

/// Excel lists every column, and fills what is not set with blanks.
fn active(criteria: Value) -> Option<Value> {
    let mut criteria = tidy(criteria);
    let fields = criteria.as_object_mut()?;
    fields.retain(|_, field| {
        field != ""
            && field != "Unknown"
            && field.as_array().is_none_or(|values| !values.is_empty())
    });
    if !fields.contains_key("criterion2") {
        fields.remove("operator");
    }
    fields.keys().any(|key| key != "filterOn").then_some(criteria)
}

impl Thing for Filter {
    const KIND: Kind = Kind::Filter;

    async fn read(site: &Site, known: &[Self]) -> Result<Option<Self>> {
        let sheet = site.sheet();
        let (filter, area) = if known[0].table.is_some() {
            let tables = sheet.ask(|| sheet.handle.tables().items(Table::NAME)).await?;
            let Some((table, _)) =
                pick(tables, known, |it| it.table.as_deref().unwrap_or_default())
            else {
                return Ok(None);
            };
            (table.auto_filter(), sheet.ask(|| extent(&table.get_range())).await?)
        } else {
            let Some(area) = sheet
                .ask(|| area_of(sheet.handle.auto_filter().get_range_or_null_object()))
                .await?
            else {
                return Ok(None);
            };
            (sheet.handle.auto_filter(), area)
        };
        let criteria = sheet.ask(|| filter.load(AutoFilter::CRITERIA)).await?.unwrap_or_default();
        let criteria = criteria
            .into_iter()
            .zip(0..)
            .filter_map(|(criteria, offset)| Some((offset, active(criteria)?)));
        Ok(Some(Self { table: known[0].table.clone(), area, criteria: criteria.collect() }))
    }

    fn write(site: &Site, from: Option<&Self>, to: Option<&Self>) {
        let (sheet, criteria) = (site.sheet(), to.iter().flat_map(|to| to.criteria.clone()));
        if let Some(name) = from.or(to).and_then(|it| it.table.as_ref()) {
            let table = sheet.handle.tables().get_item(name);
            from.filter(|from| !from.criteria.is_empty()).inspect(|_| table.clear_filters());
            return criteria.for_each(|(offset, criteria)| {
                table.columns().get_item_at(offset.into()).filter().apply(criteria)
            });
        }
        let filter = sheet.handle.auto_filter();
        from.inspect(|_| filter.remove());
        if let Some(range) = to.map(|to| sheet.range(to.area)) {
            filter.apply(&range, None, None);
            criteria.for_each(|(offset, criteria)| {
                filter.apply(&range, Some(offset.into()), Some(criteria))
            });
        }
    }

    fn title(&self) -> String {
        format!("Filter on {}", self.table.clone().unwrap_or_else(|| self.area.to_string()))
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let told = |(offset, criteria): &(u32, Value)| {
            let wanted = match criteria["values"].as_array() {
                Some(values) => list(values.iter().map(spell), 10),
                None => spell(criteria).replace("Custom ", ""),
            };
            format!("column {}: {wanted}", column_letters(self.area.first.column + offset))
        };
        let shown = Vec::from_iter(self.criteria.iter().map(told)).join("; ");
        let area = if self.table.is_some() { String::new() } else { self.area.to_string() };
        vec![
            ("Range", area),
            ("Shows", if shown.is_empty() { "all rows".to_owned() } else { shown }),
        ]
    }
}

#[test]
fn only_a_column_with_a_criterion_is_filtered() {
    use serde_json::json;
    let blank = json!({"@odata.type": "x", "filterOn": "BottomItems", "criterion1": "", "color": null, "operator": "And", "values": [], "dynamicCriteria": "Unknown"});
    let mut set = blank.clone();
    (set["filterOn"], set["criterion1"]) = (json!("Custom"), json!(">5"));
    assert_eq!(
        [blank, Value::Null, set].map(active),
        [None, None, Some(json!({"filterOn": "Custom", "criterion1": ">5"}))]
    );
}
