//! A pivot table: its source and its fields.

use deskhand_base::Result;
use futures::future::join;
use serde::{Deserialize, Serialize};

use super::{Kind, Site, Thing, pick, told};
use crate::a1::Area;
use crate::bindings::{
    AggregationFunction, DataPivotHierarchy, FilterPivotHierarchy, PivotField, PivotHierarchy,
    PivotTable, RowColumnPivotHierarchy, RowColumnPivotHierarchyCollection,
};
use crate::sheet::extent;
use deskhand_office::{Class, Collection};

/// What Excel lists among the columns or rows once there are several values. It cannot be added or removed.
const PSEUDO_FIELD: &str = "Values";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pivot {
    pub name: String,
    /// Without its filters, which stand above it.
    pub area: Option<Area>,
    /// An address or a table's name. Unknown before ExcelApi 1.15.
    pub source: Option<String>,
    /// All that the source offers.
    pub fields: Option<Vec<String>>,
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    pub filters: Vec<String>,
    pub values: Vec<Datum>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Datum {
    pub field: String,
    pub by: AggregationFunction,
    pub name: Option<String>,
    pub format: Option<String>,
}

impl Pivot {
    pub fn called(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}

impl Thing for Pivot {
    const KIND: Kind = Kind::Pivot;

    async fn read(site: &Site, known: &[Self]) -> Result<Option<Self>> {
        use DataPivotHierarchy as Data;
        let sheet = site.sheet();
        let Some((pivot, name)) = pick(
            sheet.ask(|| sheet.handle.pivot_tables().items(PivotTable::NAME)).await?,
            known,
            |it| &it.name,
        ) else {
            return Ok(None);
        };
        let loads = || {
            (
                extent(&pivot.layout().get_range()),
                pivot.hierarchies().items(PivotHierarchy::NAME),
                pivot.row_hierarchies().items(RowColumnPivotHierarchy::NAME),
                pivot.column_hierarchies().items(RowColumnPivotHierarchy::NAME),
                pivot.filter_hierarchies().items(FilterPivotHierarchy::NAME),
                pivot.data_hierarchies().items((
                    Data::NAME,
                    Data::SUMMARIZE_BY,
                    Data::NUMBER_FORMAT,
                )),
            )
        };
        let source = || {
            sheet
                .supports(PivotTable::NEEDS_GET_DATA_SOURCE_STRING)
                .then(|| pivot.get_data_source_string())
        };
        let (own, source) = join(sheet.ask(loads), sheet.ask(source)).await;
        let (area, fields, rows, columns, filters, data) = own?;
        let of_data = sheet
            .ask(|| Vec::from_iter(data.iter().map(|(it, _)| it.field().load(PivotField::NAME))))
            .await?;
        let datum = |((_, (name, by, format)), field)| Datum {
            field,
            by,
            name: Some(name),
            format: Some(format),
        };
        let values: Vec<Datum> = data.into_iter().zip(of_data).map(datum).collect();
        fn names<T>(items: Vec<(T, String)>, values: &[Datum]) -> Vec<String> {
            items
                .into_iter()
                .map(|it| it.1)
                .filter(|name| name != PSEUDO_FIELD || values.len() < 2)
                .collect()
        }
        let (fields, rows, columns, filters) = (
            Some(names(fields, &[])),
            names(rows, &values),
            names(columns, &values),
            names(filters, &[]),
        );
        let source = source.ok().flatten().filter(|source| !source.is_empty());
        Ok(Some(Self { name, area: Some(area), source, fields, rows, columns, filters, values }))
    }

    fn write(site: &Site, from: Option<&Self>, to: Option<&Self>) {
        let (sheet, blank) = (site.sheet(), Self::default());
        let pivots = sheet.handle.pivot_tables();
        let (pivot, to) = match (from, to) {
            (Some(from), None) => return pivots.get_item(&from.name).delete(),
            (Some(from), Some(to)) => (pivots.get_item(&from.name), to),
            (None, Some(to @ Self { name, source: Some(source), area: Some(area), .. })) => {
                let corner = sheet.range(area.first.area());
                match site.range(source) {
                    Some(range) => (pivots.add(name, &range, &corner), to),
                    None => (
                        pivots.add_by_table(
                            name,
                            &site.excel.root.tables().get_item(source),
                            &corner,
                        ),
                        to,
                    ),
                }
            }
            _ => return,
        };
        let (from, field) =
            (from.unwrap_or(&blank), |name: &String| pivot.hierarchies().get_item(name));
        let axes: [(RowColumnPivotHierarchyCollection, _, _); 2] = [
            (pivot.row_hierarchies(), &from.rows, &to.rows),
            (pivot.column_hierarchies(), &from.columns, &to.columns),
        ];
        let (filters, data) = (pivot.filter_hierarchies(), pivot.data_hierarchies());
        // All that goes is removed first, as a field can be on one axis only.
        for (axis, old, new) in &axes {
            old[kept(old, new)..].iter().for_each(|name| axis.remove(&axis.get_item(name)));
        }
        from.filters[kept(&from.filters, &to.filters)..]
            .iter()
            .for_each(|name| filters.remove(&filters.get_item(name)));
        let same = kept(&from.values, &to.values);
        from.values[same..]
            .iter()
            .filter_map(|it| it.name.as_ref())
            .for_each(|name| data.remove(&data.get_item(name)));

        for (axis, old, new) in &axes {
            new[kept(old, new)..].iter().for_each(|name| drop(axis.add(&field(name))));
        }
        to.filters[kept(&from.filters, &to.filters)..]
            .iter()
            .for_each(|name| drop(filters.add(&field(name))));
        for datum in &to.values[same..] {
            let added = data.add(&field(&datum.field));
            added.set_summarize_by(datum.by);
            datum.format.as_ref().inspect(|format| added.set_number_format(format));
            datum.name.as_ref().inspect(|name| added.set_name(name));
        }
    }

    fn title(&self) -> String {
        format!("Pivot table “{}”", self.name)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let values = self.values.iter().map(|it| format!("{:?} of {}", it.by, it.field));
        vec![
            ("Source", told(&self.source)),
            ("At", self.area.iter().map(Area::to_string).collect()),
            ("Rows", self.rows.join(", ")),
            ("Columns", self.columns.join(", ")),
            ("Filters", self.filters.join(", ")),
            ("Values", Vec::from_iter(values).join(", ")),
        ]
    }
}

/// How many stay at the start. They keep their sorting and filters.
fn kept<T: PartialEq>(old: &[T], new: &[T]) -> usize {
    old.iter().zip(new).take_while(|(old, new)| old == new).count()
}
