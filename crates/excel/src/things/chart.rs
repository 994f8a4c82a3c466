//! A chart on a worksheet.

use deskhand_base::Result;
use deskhand_base::text::list;
use futures::future::{join, join_all};
use serde::{Deserialize, Serialize};

use super::{Kind, Site, Thing, changed, pick, told};
use crate::a1;
use crate::bindings::{
    self, ChartAxis, ChartAxisTitle, ChartLegend, ChartLegendPosition, ChartSeries, ChartSeriesBy,
    ChartSeriesDimension, ChartTitle, ChartType,
};
use deskhand_office::{Class, Collection};

/// An empty title is none.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Chart {
    pub name: String,
    pub kind: Option<ChartType>,
    pub title: Option<String>,
    pub category_title: Option<String>,
    pub value_title: Option<String>,
    /// `Invalid` is none.
    pub legend: Option<ChartLegendPosition>,
    /// Left, top, width and height.
    pub frame: Option<[f64; 4]>,
    /// What to make the series from. Excel tells only the series.
    pub source: Option<Source>,
    pub series: Option<Vec<Series>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub address: String,
    pub by: ChartSeriesBy,
    /// Their address, and how many series there are to give them to.
    pub categories: Option<(String, u32)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Series {
    name: String,
    /// Unknown before ExcelApi 1.15.
    values: Option<String>,
    categories: Option<String>,
}

impl Chart {
    pub fn called(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn has_axes(&self) -> bool {
        !["Pie", "Doughnut", "Treemap", "Sunburst", "RegionMap", "Funnel", "Radar"]
            .iter()
            .any(|it| told(&self.kind).contains(it))
    }

    /// Whether its series could be made again from what Excel tells of them.
    pub fn can_be_rebuilt(&self) -> bool {
        let is_range = |values: &String| {
            a1::split_list(values).count() == 1
                && a1::split(values).is_some_and(|it| it.0.is_some())
        };
        self.series.as_ref().is_some_and(|all| {
            !all.is_empty() && all.iter().all(|series| series.values.as_ref().is_some_and(is_range))
        })
    }

    async fn read_series(&self, site: &Site, all: Vec<(ChartSeries, String)>) -> Vec<Series> {
        let is_scattered =
            ["XYScatter", "Bubble"].iter().any(|it| told(&self.kind).starts_with(it));
        let dimensions = match is_scattered {
            true => [ChartSeriesDimension::YValues, ChartSeriesDimension::XValues],
            false => [ChartSeriesDimension::Values, ChartSeriesDimension::Categories],
        };
        let source = async |series: &ChartSeries, dimension| match site
            .excel
            .batch
            .office()
            .supports(ChartSeries::NEEDS_GET_DIMENSION_DATA_SOURCE_STRING)
        {
            true => site
                .excel
                .batch
                .ask(|| series.get_dimension_data_source_string(dimension))
                .await
                .ok(),
            false => None,
        };
        let read = async |(series, name)| {
            let (values, categories) =
                join(source(&series, dimensions[0]), source(&series, dimensions[1])).await;
            Series { name, values, categories }
        };
        join_all(all.into_iter().map(read)).await
    }
}

impl Thing for Chart {
    const KIND: Kind = Kind::Chart;

    async fn read(site: &Site, known: &[Self]) -> Result<Option<Self>> {
        use bindings::Chart as Own;
        let sheet = site.sheet();
        let Some((chart, name)) =
            pick(sheet.ask(|| sheet.handle.charts().items(Own::NAME)).await?, known, |it| &it.name)
        else {
            return Ok(None);
        };
        let loads = || {
            (
                chart.load((Own::CHART_TYPE, Own::LEFT, Own::TOP, Own::WIDTH, Own::HEIGHT)),
                chart.title().load((ChartTitle::VISIBLE, ChartTitle::TEXT)),
                chart.legend().load((ChartLegend::VISIBLE, ChartLegend::POSITION)),
                chart.series().items(ChartSeries::NAME),
            )
        };
        let ((kind, left, top, width, height), title, legend, series) = sheet.ask(loads).await?;
        let text = |(is_visible, text): (bool, Option<String>)| {
            text.filter(|_| is_visible).unwrap_or_default()
        };
        let mut state = Self {
            name,
            kind: Some(kind),
            title: Some(text(title)),
            legend: Some(legend.1.filter(|_| legend.0).unwrap_or(ChartLegendPosition::Invalid)),
            frame: Some([left, top, width, height].map(|length| (length * 100.0).round() / 100.0)),
            ..Self::default()
        };
        if state.has_axes() {
            let title = |axis: ChartAxis| {
                axis.title().load((ChartAxisTitle::VISIBLE, ChartAxisTitle::TEXT))
            };
            let titles = sheet
                .ask(|| (title(chart.axes().category_axis()), title(chart.axes().value_axis())))
                .await;
            (state.category_title, state.value_title) =
                titles.ok().map(|(category, value)| (text(category), text(value))).unzip();
        }
        Ok(Some(Self { series: Some(state.read_series(site, series).await), ..state }))
    }

    fn write(site: &Site, from: Option<&Self>, to: Option<&Self>) {
        let charts = site.sheet().handle.charts();
        let Some(to) = to else {
            return from.iter().for_each(|from| charts.get_item(&from.name).delete());
        };
        let source = changed(from, to, |it| &it.source)
            .and_then(|source| Some((site.range(&source.address)?, source)));
        let series =
            changed(from, to, |it| &it.series).filter(|_| source.is_none() && to.can_be_rebuilt());
        let first = || site.range(series?.first()?.values.as_ref()?);
        let (chart, old_series) = match (from, to.kind, &source) {
            (Some(from), ..) => {
                (charts.get_item(&from.name), from.series.as_ref().map_or(0, Vec::len))
            }
            (None, Some(kind), Some((range, source))) => {
                (charts.add(kind, range, Some(source.by)), 0)
            }
            (None, kind, _) => match kind.zip(first()) {
                Some((kind, range)) => (charts.add(kind, &range, None), 1),
                None => return,
            },
        };
        if from.is_some() {
            changed(from, to, |it| &it.kind).inspect(|&&kind| chart.set_chart_type(kind));
            source.iter().for_each(|(range, source)| chart.set_data(range, Some(source.by)));
        }
        if let Some((address, count)) = source.and_then(|(_, source)| source.categories.as_ref()) {
            let give = |range| {
                (0..*count).for_each(|index| {
                    chart.series().get_item_at(index.into()).set_x_axis_values(&range)
                })
            };
            site.range(address).map(give);
        }
        for Series { name, values, categories } in series.into_iter().flatten() {
            let added = chart.series().add(Some(name), None);
            values.as_ref().and_then(|it| site.range(it)).inspect(|range| added.set_values(range));
            categories
                .as_ref()
                .and_then(|it| site.range(it))
                .inspect(|range| added.set_x_axis_values(range));
        }
        (0..old_series)
            .rev()
            .filter(|_| series.is_some())
            .for_each(|index| chart.series().get_item_at(index as f64).delete());
        write_labels(&chart, from, to);
        if let Some(&[left, top, width, height]) = changed(from, to, |it| &it.frame) {
            chart.set_left(left);
            chart.set_top(top);
            chart.set_width(width);
            chart.set_height(height);
        }
        if from.is_none_or(|from| from.name != to.name) {
            chart.set_name(&to.name);
        }
    }

    fn title(&self) -> String {
        format!("Chart “{}”", self.name)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let series = self
            .series
            .iter()
            .flatten()
            .map(|it| format!("“{}” {}", it.name, told(&it.values)).trim_end().to_owned());
        let categories = self.series.iter().flatten().find_map(|it| it.categories.clone());
        let frame = self.frame.map(|[left, top, width, height]| {
            format!("{width:.0} × {height:.0} points at {left:.0}, {top:.0}")
        });
        vec![
            ("Name", self.name.clone()),
            ("Type", told(&self.kind)),
            ("Data", self.source.iter().map(|it| it.address.clone()).collect()),
            ("Series", list(series, 10)),
            (
                "Categories",
                told(
                    &self
                        .source
                        .as_ref()
                        .and_then(|it| Some(it.categories.clone()?.0))
                        .or(categories),
                ),
            ),
            ("Title", told(&self.title)),
            ("Category axis", told(&self.category_title)),
            ("Value axis", told(&self.value_title)),
            ("Legend", told(&self.legend).replace("Invalid", "none")),
            ("Place", told(&frame)),
        ]
    }
}

fn write_labels(chart: &bindings::Chart, from: Option<&Chart>, to: &Chart) {
    if let Some(text) = changed(from, to, |it| &it.title) {
        chart.title().set_visible(!text.is_empty());
        Some(text).filter(|it| !it.is_empty()).inspect(|text| chart.title().set_text(text));
    }
    let set = |axis: ChartAxis, text: &str| {
        axis.title().set_visible(!text.is_empty());
        Some(text).filter(|it| !it.is_empty()).inspect(|text| axis.title().set_text(text));
    };
    if to.has_axes() {
        changed(from, to, |it| &it.category_title)
            .inspect(|text| set(chart.axes().category_axis(), text));
        changed(from, to, |it| &it.value_title)
            .inspect(|text| set(chart.axes().value_axis(), text));
    }
    if let Some(&position) = changed(from, to, |it| &it.legend) {
        chart.legend().set_visible(position != ChartLegendPosition::Invalid);
        if !matches!(position, ChartLegendPosition::Invalid | ChartLegendPosition::Custom) {
            chart.legend().set_position(position);
        }
    }
}
