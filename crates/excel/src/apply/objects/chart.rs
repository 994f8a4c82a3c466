//! Making, changing and deleting a chart.

use super::{WriteObject, changed};
use crate::bindings::{Chart, ChartAxis, ChartLegendPosition};
use crate::edit::objects::{Categories, ChartState, Series};
use crate::read::objects::ObjectLocation;

impl WriteObject for ChartState {
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>) {
        let charts = location.sheet().handle.charts();
        let Some(to) = to else {
            if let Some(from) = from {
                charts.get_item(&from.name).delete();
            }
            return;
        };
        // The data comes from a source where there is one, as in a planned edit. Undo knows only
        // the series, and builds them one by one.
        let source = changed(from, to, |chart| &chart.source)
            .and_then(|source| Some((source, location.range(&source.address)?)));
        let series = if source.is_none() && to.can_be_rebuilt() {
            changed(from, to, |chart| &chart.series)
        } else {
            None
        };

        let (chart, old_series_count) = match (from, to.chart_type, &source) {
            (Some(from), ..) => {
                let chart = charts.get_item(&from.name);
                if let Some(&chart_type) = changed(Some(from), to, |chart| &chart.chart_type) {
                    chart.set_chart_type(chart_type);
                }
                if let Some((source, range)) = &source {
                    chart.set_data(range, Some(source.series_by));
                }
                (chart, from.series.as_ref().map_or(0, Vec::len))
            }
            (None, Some(chart_type), Some((source, range))) => {
                (charts.add(chart_type, range, Some(source.series_by)), 0)
            }
            // A chart cannot be added without data, so it starts with one series that is replaced.
            (None, chart_type, _) => {
                let values = series.and_then(|all| location.range(all.first()?.values.as_ref()?));
                let Some((chart_type, values)) = chart_type.zip(values) else { return };
                (charts.add(chart_type, &values, None), 1)
            }
        };
        if let Some(categories) = source.and_then(|(source, _)| source.categories.as_ref()) {
            set_categories(location, &chart, categories);
        }
        if let Some(series) = series {
            replace_series(location, &chart, series, old_series_count);
        }
        set_labels(&chart, from, to);
        if let Some(bounds) = changed(from, to, |chart| &chart.bounds) {
            chart.set_left(bounds.left);
            chart.set_top(bounds.top);
            chart.set_width(bounds.width);
            chart.set_height(bounds.height);
        }
        if from.is_none_or(|from| from.name != to.name) {
            chart.set_name(&to.name);
        }
    }
}

fn set_categories(location: &ObjectLocation, chart: &Chart, categories: &Categories) {
    let Some(range) = location.range(&categories.address) else { return };
    for index in 0..categories.series_count {
        chart.series().get_item_at(index.into()).set_x_axis_values(&range);
    }
}

fn replace_series(location: &ObjectLocation, chart: &Chart, series: &[Series], old_count: usize) {
    let range = |address: &Option<String>| location.range(address.as_ref()?);
    for Series { name, values, categories } in series {
        let added = chart.series().add(Some(name), None);
        if let Some(values) = range(values) {
            added.set_values(&values);
        }
        if let Some(categories) = range(categories) {
            added.set_x_axis_values(&categories);
        }
    }
    for index in (0..old_count).rev() {
        chart.series().get_item_at(index as f64).delete();
    }
}

fn set_labels(chart: &Chart, from: Option<&ChartState>, to: &ChartState) {
    if let Some(text) = changed(from, to, |chart| &chart.title) {
        chart.title().set_visible(!text.is_empty());
        if !text.is_empty() {
            chart.title().set_text(text);
        }
    }
    if to.has_axes() {
        if let Some(text) = changed(from, to, |chart| &chart.category_title) {
            set_axis_title(&chart.axes().category_axis(), text);
        }
        if let Some(text) = changed(from, to, |chart| &chart.value_title) {
            set_axis_title(&chart.axes().value_axis(), text);
        }
    }
    if let Some(&position) = changed(from, to, |chart| &chart.legend) {
        chart.legend().set_visible(position != ChartLegendPosition::Invalid);
        if !matches!(position, ChartLegendPosition::Invalid | ChartLegendPosition::Custom) {
            chart.legend().set_position(position);
        }
    }
}

fn set_axis_title(axis: &ChartAxis, text: &str) {
    axis.title().set_visible(!text.is_empty());
    if !text.is_empty() {
        axis.title().set_text(text);
    }
}
