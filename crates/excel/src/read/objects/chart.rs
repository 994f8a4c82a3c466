//! Reading a chart.

use deskhand_base::Result;
use deskhand_office::{Class, Collection};
use futures::future::join;

use super::{Identity, ObjectLocation, ReadObject, find_item};
use crate::bindings::{
    Chart, ChartAxis, ChartAxisTitle, ChartLegend, ChartLegendPosition, ChartSeries,
    ChartSeriesDimension, ChartTitle,
};
use crate::edit::objects::{ChartState, Series};
use crate::model::bounds::Bounds;
use crate::read::{RequestContext, try_join_all};

impl ReadObject for ChartState {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let sheet = location.sheet();
        let charts = sheet.ask(|| sheet.handle.charts().items((Chart::ID, Chart::NAME))).await?;
        let Some((chart, (id, name))) =
            find_item(charts, known, |Self { id, name, .. }| Identity { id, name })
        else {
            return Ok(None);
        };
        let loads = || {
            let own = (Chart::CHART_TYPE, Chart::LEFT, Chart::TOP, Chart::WIDTH, Chart::HEIGHT);
            (
                chart.load(own),
                chart.title().load((ChartTitle::VISIBLE, ChartTitle::TEXT)),
                chart.legend().load((ChartLegend::VISIBLE, ChartLegend::POSITION)),
                chart.series().items(ChartSeries::NAME),
            )
        };
        let ((chart_type, left, top, width, height), title, legend, series) =
            sheet.ask(loads).await?;
        let legend = match legend {
            (true, Some(position)) => position,
            _ => ChartLegendPosition::Invalid,
        };
        let [left, top, width, height] =
            [left, top, width, height].map(|points| (points * 100.0).round() / 100.0);
        let mut state = Self {
            id: Some(id),
            name,
            chart_type: Some(chart_type),
            title: Some(visible_text(title)),
            legend: Some(legend),
            bounds: Some(Bounds { left, top, width, height }),
            ..Self::default()
        };
        if state.has_axes() {
            let load_title = |axis: ChartAxis| {
                axis.title().load((ChartAxisTitle::VISIBLE, ChartAxisTitle::TEXT))
            };
            let load_titles = || {
                (load_title(chart.axes().category_axis()), load_title(chart.axes().value_axis()))
            };
            // The titles stay unknown if Excel refuses, as it may for a type without such axes.
            if let Ok((category, value)) = sheet.ask(load_titles).await {
                state.category_title = Some(visible_text(category));
                state.value_title = Some(visible_text(value));
            }
        }
        let series = series
            .into_iter()
            .map(|(series, name)| read_series(&location.request, &state, series, name));
        state.series = Some(try_join_all(series).await?);
        Ok(Some(state))
    }
}

fn visible_text((is_visible, text): (bool, Option<String>)) -> String {
    if is_visible { text.unwrap_or_default() } else { String::new() }
}

async fn read_series(
    request: &RequestContext,
    chart: &ChartState,
    series: ChartSeries,
    name: String,
) -> Result<Series> {
    use ChartSeriesDimension::{Categories, Values, XValues, YValues};
    if !request.supports(ChartSeries::NEEDS_GET_DIMENSION_DATA_SOURCE_STRING) {
        return Ok(Series { name, values: None, categories: None });
    }
    let address = async |dimension| {
        request.ask(|| series.get_dimension_data_source_string(dimension)).await.ok()
    };
    let values = address(if chart.has_x_values() { YValues } else { Values });
    let categories = address(if chart.has_x_values() { XValues } else { Categories });
    let (values, categories) = join(values, categories).await;
    Ok(Series { name, values, categories })
}
