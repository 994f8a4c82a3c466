//! A chart on a worksheet.

use deskhand_base::text::list;

use super::{ObjectKind, Property, WorkbookObject, spell_known};
use crate::bindings::{ChartLegendPosition, ChartSeriesBy, ChartType};
use crate::edit::stored;
use crate::model::a1::{self, Address};
use crate::model::bounds::Bounds;

/// An empty title stands for no title.
#[derive(Clone, Default)]
pub struct ChartState {
    /// Excel's id, which outlasts renaming.
    pub id: Option<String>,
    pub name: String,
    pub chart_type: Option<ChartType>,
    pub title: Option<String>,
    pub category_title: Option<String>,
    pub value_title: Option<String>,
    /// `Invalid` stands for no legend.
    pub legend: Option<ChartLegendPosition>,
    pub bounds: Option<Bounds>,
    /// What to make the series from. Excel tells only the series.
    pub source: Option<ChartSource>,
    pub series: Option<Vec<Series>>,
}

#[derive(Clone, PartialEq)]
pub struct ChartSource {
    pub address: String,
    pub series_by: ChartSeriesBy,
    pub categories: Option<Categories>,
}

/// Categories that lie apart from the data.
#[derive(Clone, PartialEq)]
pub struct Categories {
    pub address: String,
    /// The number of series that are to get them.
    pub series_count: u32,
}

/// The addresses of a series are unknown before ExcelApi 1.15.
#[derive(Clone, PartialEq)]
pub struct Series {
    pub name: String,
    pub values: Option<String>,
    pub categories: Option<String>,
}

impl ChartState {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Office's name for a type contains that of its family, as in `3DPieExploded`.
    fn is_in_family(&self, families: &[&str]) -> bool {
        let name = spell_known(&self.chart_type);
        families.iter().any(|family| name.contains(family))
    }

    pub fn has_axes(&self) -> bool {
        let without = ["Pie", "Doughnut", "Treemap", "Sunburst", "RegionMap", "Funnel", "Radar"];
        !self.is_in_family(&without)
    }

    /// Whether its series have X and Y values in place of categories and values.
    pub fn has_x_values(&self) -> bool {
        self.is_in_family(&["XYScatter", "Bubble"])
    }

    /// Whether its series could be made again from what Excel tells of them.
    pub fn can_be_rebuilt(&self) -> bool {
        let is_one_range = |values: &str| {
            a1::split_list(values).count() == 1
                && Address::parse(values).is_some_and(|address| address.sheet.is_some())
        };
        let all = self.series.as_deref().unwrap_or_default();
        !all.is_empty()
            && all.iter().all(|series| series.values.as_deref().is_some_and(is_one_range))
    }

    fn categories_address(&self) -> Option<&String> {
        match self.source.as_ref().and_then(|source| source.categories.as_ref()) {
            Some(categories) => Some(&categories.address),
            None => self.series.iter().flatten().find_map(|series| series.categories.as_ref()),
        }
    }
}

impl WorkbookObject for ChartState {
    const KIND: ObjectKind = ObjectKind::Chart;
    type Stored = stored::Chart;

    fn title(&self) -> String {
        format!("Chart “{}”", self.name)
    }

    fn properties(&self) -> Vec<Property> {
        let series = self.series.iter().flatten().map(|series| {
            format!("“{}” {}", series.name, spell_known(&series.values)).trim_end().to_owned()
        });
        let legend = match self.legend {
            Some(ChartLegendPosition::Invalid) => "none".to_owned(),
            position => spell_known(&position),
        };
        let place = self.bounds.map(|Bounds { left, top, width, height }| {
            format!("{width:.0} × {height:.0} points at {left:.0}, {top:.0}")
        });
        vec![
            Property::new(Property::NAME, self.name.clone()),
            Property::spelt("Type", &self.chart_type),
            Property::displayed("Data", self.source.as_ref().map(|source| &source.address)),
            Property::new("Series", list(series, 10)),
            Property::spelt("Categories", &self.categories_address()),
            Property::displayed("Title", self.title.as_ref()),
            Property::displayed("Category axis", self.category_title.as_ref()),
            Property::displayed("Value axis", self.value_title.as_ref()),
            Property::new("Legend", legend),
            Property::displayed("Place", place),
        ]
    }
}
