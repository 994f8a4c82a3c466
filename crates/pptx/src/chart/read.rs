//! Finding a shape's chart, and reading its kind, its titles and the data that is cached in it.

use deskhand_ooxml::{Element, Xml};

use super::{ChartData, ChartTitle, Series};
use crate::{Part, SlideXml, text};

/// A cache that claims more points than this is cut off, so that it cannot exhaust the memory.
const MAX_CACHED_POINTS: usize = 100_000;
/// The serial that 1 January 1904 has in Excel's usual date system.
const SERIAL_OF_1904: f64 = 1_462.0;

fn link_id(shape: &Xml) -> Option<&str> {
    shape.attr_at("graphic/graphicData/chart", "r:id")
}

/// A shape's chart. `None` for the kinds of Office 2016, such as a waterfall, which are stored in
/// another way.
pub fn part<'a>(slide: &'a SlideXml, shape: &Xml) -> Option<&'a Part> {
    slide.part.owned(link_id(shape)?).filter(|part| part.xml.is("chartSpace"))
}

pub fn part_mut<'a>(slide: &'a mut SlideXml, shape_id: &str) -> Option<&'a mut Part> {
    let link_id = link_id(slide.shape_mut(shape_id)?)?.to_owned();
    slide.part.owned_mut(&link_id).filter(|part| part.xml.is("chartSpace"))
}

pub(super) fn workbook_link_id(chart: &Xml) -> Option<&str> {
    chart.attr_at("externalData", "r:id")
}

/// The file outside the deck that a chart's data comes from.
pub fn linked_source(chart: &Part) -> Option<&str> {
    chart.external_address(workbook_link_id(&chart.xml)?)
}

/// Whether a chart that both states of a slide have has another workbook in the second.
pub fn replaces_workbook(before: &SlideXml, after: &SlideXml) -> bool {
    fn workbook<'a>(slide: &'a SlideXml, id: &str) -> Option<&'a [u8]> {
        Some(&part(slide, slide.shape(id).ok()?.xml)?.owned_of_kind("package")?.bytes)
    }
    before.shape_ids(&|shape| link_id(shape.xml).is_some()).iter().any(|id| {
        workbook(before, id).zip(workbook(after, id)).is_some_and(|(old, new)| old != new)
    })
}

/// What is taken off a date's usual serial to give its value in this chart. `None` if the chart's
/// categories are not numbers.
pub fn date_offset(chart: &Xml) -> Option<f64> {
    numeric_categories(chart).map(|_| serial_offset(chart))
}

pub(super) fn serial_offset(chart: &Xml) -> f64 {
    let is_1904 = chart.child("date1904").is_some_and(|own| own.flag("val") != Some(false));
    if is_1904 { SERIAL_OF_1904 } else { 0.0 }
}

/// The `numRef` of the categories, if they are numbers.
pub(super) fn numeric_categories(chart: &Xml) -> Option<&Xml> {
    chart.subtree().find_map(categories_of)?.find("numRef")
}

/// The kind of each plot, such as `column` or `line`. A combined chart has several.
pub fn plot_kinds(chart: &Xml) -> Vec<&str> {
    let children = chart.at("chart/plotArea").into_iter().flat_map(Element::elements);
    let kinds = children.filter_map(|plot| {
        let kind = plot.name().strip_suffix("Chart")?;
        Some(if plot.attr_at("barDir", "val") == Some("col") { "column" } else { kind })
    });
    kinds.collect()
}

/// The values that are cached under a reference to the workbook. A gap is an empty text.
pub(super) fn cached_values(source: &Xml) -> Vec<String> {
    let count = source.find("ptCount").and_then(|count| count.number("val")).unwrap_or(0.0);
    let mut values = vec![String::new(); (count as usize).min(MAX_CACHED_POINTS)];
    // Categories on several levels begin with the innermost.
    let cache = source.find("lvl").unwrap_or(source);
    for point in cache.subtree().filter(|element| element.is("pt")) {
        let index = point.number("idx").unwrap_or(0.0) as usize;
        if let (Some(value), Some(cached)) = (values.get_mut(index), point.child("v")) {
            value.clone_from(&cached.text);
        }
    }
    values
}

/// The tag is compared with its prefix, to leave out the hidden series that extensions hold.
pub(super) fn all_series(chart: &Xml) -> impl Iterator<Item = &Xml> {
    chart.subtree().filter(|element| element.tag == "c:ser")
}

pub(super) fn categories_of(series: &Xml) -> Option<&Xml> {
    series.child("cat").or(series.child("xVal"))
}

pub(super) fn values_of(series: &Xml) -> Option<&Xml> {
    series.child("val").or(series.child("yVal"))
}

pub fn data(chart: &Xml) -> ChartData {
    let read_series = |series: &Xml| {
        let name = series.child("tx").and_then(|name| name.find("v"));
        let values = values_of(series).map(cached_values).unwrap_or_default();
        Series {
            name: name.map(|name| name.text.clone()).unwrap_or_default(),
            values: values.iter().map(|value| value.parse().ok()).collect(),
            number_format: None,
        }
    };
    let categories = all_series(chart).find_map(categories_of);
    ChartData {
        categories: categories.map(cached_values).unwrap_or_default(),
        series: all_series(chart).map(read_series).collect(),
    }
}

/// The index, among the children of the plot area, of the axis that has this title.
pub(super) fn axis_index(chart: &Xml, which: ChartTitle) -> Option<usize> {
    let children = chart.at("chart/plotArea")?.elements().enumerate();
    let mut axes = children.filter(|(_, child)| child.name().ends_with("Ax"));
    let (index, _) = match which {
        ChartTitle::Chart => None,
        ChartTitle::CategoryAxis => axes.next(),
        ChartTitle::ValueAxis => axes.nth(1),
    }?;
    Some(index)
}

/// The text is empty if there is no such title.
pub fn title(chart: &Xml, which: ChartTitle) -> String {
    let owner = match which {
        ChartTitle::Chart => chart.child("chart"),
        _ => {
            axis_index(chart, which).and_then(|axis| chart.at("chart/plotArea")?.children.get(axis))
        }
    };
    let Some(title) = owner.and_then(|owner| owner.at("title/tx")) else { return String::new() };
    match title.find("v") {
        Some(from_cell) => from_cell.text.clone(),
        None => text::plain(title),
    }
}
