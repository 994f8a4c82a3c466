//! Giving a chart new titles or new data while its formatting stays.

use deskhand_base::text::Rewrite;
use deskhand_base::{Failure, Result};
use deskhand_ooxml::{Element, Xml, escape};

use super::read::{
    all_series, axis_index, cached_values, date_offset, linked_source, numeric_categories,
    values_of, workbook_link_id,
};
use super::shown::serial;
use super::workbook::{self, SheetFormats, column_name};
use super::{ChartData, ChartTitle, Series};
use crate::drawing_xml::fragment;
use crate::edit_text::ensure_body;
use crate::set_format::solid_fill;
use crate::{DrawingXml, Part, Target, text};

const MAX_CATEGORIES: usize = 4_000;
const MAX_SERIES: usize = 255;
/// A chart with one of these elements uses cells that are not in its table of categories and
/// series.
const NEEDING_OTHER_CELLS: [&str; 7] = [
    "bubbleChart",
    "stockChart",
    "multiLvlStrRef",
    "pivotSource",
    "filteredBarSeries",
    "filteredLineSeries",
    "datalabelsRange",
];
const GENERAL_FORMAT: &str = "General";

/// An empty text removes the title.
pub fn set_title(chart: &mut Xml, which: ChartTitle, title: &str) -> Result<()> {
    let owner = match which {
        ChartTitle::Chart => chart.at_mut("chart"),
        _ => axis_index(chart, which)
            .and_then(|axis| chart.at_mut("chart/plotArea")?.children.get_mut(axis)),
    };
    let owner = owner.ok_or_else(|| Failure::invalid("This chart has no axes."))?;
    if which == ChartTitle::Chart {
        owner.put(Xml::new("c:autoTitleDeleted").with_attr("val", u8::from(title.is_empty())));
    }
    if title.is_empty() {
        owner.remove_children("title");
        return Ok(());
    }
    if owner.child("title").is_none() {
        owner.put(fragment("<c:title><c:overlay val='0'/></c:title>"));
    }
    // The title is rewritten as the text of a shape, so that it keeps its formatting.
    let element = owner.ensure("c:title");
    let old = element.at("tx/rich").or(element.child("txPr"));
    let body = old.map_or(Xml::new("p:txBody"), |old| old.renamed("p:txBody"));
    let mut shape = Xml::new("p:sp").with_child(body);
    let rewrite = Rewrite::between(&text::plain(&shape), title);
    text::rewrite(&mut shape, &rewrite);
    element.put(Xml::new("c:tx").with_child(ensure_body(&mut shape).renamed("c:rich")));
    Ok(())
}

/// Whether the chart can be given this data without losing anything else.
pub fn check_data(chart: &Part, ChartData { categories, series }: &ChartData) -> Result<()> {
    if let Some(address) = linked_source(chart) {
        let message =
            format!("The chart is linked to {address}, and new data would cut that link.");
        return Err(Failure::invalid(message)
            .advise("Tell the user to update that file and refresh the chart."));
    }
    let refuse = |message| Err(Failure::invalid(message).advise("Tell the user to use Edit Data."));
    let needs_other_cells = |element: &Xml| {
        NEEDING_OTHER_CELLS.contains(&element.name())
            || (element.is("errBars") && element.find("f").is_some())
    };
    if chart.xml.subtree().any(needs_other_cells) {
        return refuse(
            "The chart draws on more of its workbook than one table of categories and series.",
        );
    }
    let mut x_values =
        chart.xml.subtree().filter_map(|series| series.child("xVal")).map(cached_values);
    if x_values.next().is_some_and(|first| x_values.any(|other| other != first)) {
        return refuse("Each series of the chart has x values of its own.");
    }
    if !(1..=MAX_CATEGORIES).contains(&categories.len())
        || !(1..=MAX_SERIES).contains(&series.len())
    {
        return Err(Failure::invalid(format!(
            "A chart has 1 to {MAX_CATEGORIES} categories and 1 to {MAX_SERIES} series."
        )));
    }
    if let Some(odd) = series.iter().find(|series| series.values.len() != categories.len()) {
        return Err(Failure::invalid(format!(
            "The series “{}” has {} values for {} categories.",
            odd.name,
            odd.values.len(),
            categories.len()
        )));
    }
    Ok(())
}

/// Writes the data into the chart's cache, and gives the chart a new workbook with the same data.
pub fn set_data(chart: &mut Part, data: &ChartData) -> Result<()> {
    check_data(chart, data)?;
    let as_stored = |name: &String| serial(&chart.xml, name).unwrap_or_else(|| name.clone());
    let data =
        &ChartData { categories: data.categories.iter().map(as_stored).collect(), ..data.clone() };
    let mut formats = SheetFormats {
        categories: category_format(&chart.xml, &data.categories)?,
        series: Vec::new(),
        is_1904: date_offset(&chart.xml).is_some_and(|offset| offset > 0.0),
    };
    let old_count = all_series(&chart.xml).count();
    let free_index = free_series_index(&chart.xml);
    let plot_area = match chart.xml.at_mut("chart/plotArea") {
        Some(plot_area) if old_count > 0 => plot_area,
        _ => return Err(Failure::invalid("The chart has no series to take after.")),
    };
    let mut next = 0;
    for plot in plot_area.children.iter_mut().filter(|plot| plot.child("ser").is_some()) {
        let first = next;
        let is_last_plot = first + plot.named("ser").count() == old_count;
        if is_last_plot {
            append_series(plot, old_count..data.series.len(), free_index);
        }
        plot.children.retain_mut(|child| {
            if !child.is("ser") {
                return true;
            }
            let index = next;
            next += 1;
            if index < data.series.len() {
                let format = fill_series(child, data, index, formats.categories.as_deref());
                formats.series.push(format);
            }
            index < data.series.len()
        });
        if plot.child("ser").is_none() {
            return Err(Failure::invalid(format!(
                "This chart combines several kinds, and needs at least {} series.",
                first + 1
            )));
        }
    }
    set_workbook(chart, workbook::new(data, &formats));
    Ok(())
}

/// The number format of the categories, if they are numbers and stay so.
fn category_format(chart: &Xml, categories: &[String]) -> Result<Option<String>> {
    if categories.iter().all(|category| category.parse().is_ok_and(f64::is_finite)) {
        let format = |numbers: &Xml| {
            numbers.find("formatCode").map_or(GENERAL_FORMAT, |code| &code.text).to_owned()
        };
        return Ok(numeric_categories(chart).map(format));
    }
    if chart.find("xVal").is_some() || chart.find("dateAx").is_some() {
        return Err(Failure::invalid(
            "The categories of this chart are numbers: x values, or dates as 2025-04-03.",
        ));
    }
    Ok(None)
}

/// A number above the `idx` and the `order` of every series.
fn free_series_index(chart: &Xml) -> usize {
    let numbers = all_series(chart)
        .flat_map(|series| ["idx", "order"].map(|name| series.child(name)?.number("val")));
    // The cap keeps a damaged chart from overflowing the count.
    numbers.flatten().fold(0.0, f64::max).min(1e9) as usize + 1
}

/// The fill of the series at an index: the six accent colors, and then the same six, darker.
pub(super) fn accent_fill(index: usize) -> Xml {
    let mut color = Xml::new("a:schemeClr").with_attr("val", format!("accent{}", index % 6 + 1));
    if index % 12 >= 6 {
        color.children.push(Xml::new("a:lumMod").with_attr("val", 60_000));
    }
    solid_fill(color)
}

/// Adds series that look like the plot's last, each in its own accent color.
fn append_series(plot: &mut Xml, indexes: std::ops::Range<usize>, free_index: usize) {
    let Some(last) = plot.children.iter().rposition(|child| child.is("ser")) else { return };
    for (offset, index) in indexes.enumerate() {
        let mut series = plot.children[last].clone();
        series.prune(&|element| matches!(element.name(), "extLst" | "dPt" | "dLbl" | "trendline"));
        series.ensure("c:idx").set_attr("val", free_index + offset);
        series.ensure("c:order").set_attr("val", free_index + offset);
        for child in &mut series.children {
            if matches!(child.name(), "spPr" | "marker") {
                child.visit(&mut |element| {
                    for fill in element.named_mut("solidFill") {
                        *fill = accent_fill(index);
                    }
                });
            }
        }
        plot.children.insert(last + 1 + offset, series);
    }
}

/// Writes one series of the data into a `ser` element, and gives the number format of its values.
fn fill_series(
    element: &mut Xml,
    data: &ChartData,
    index: usize,
    category_format: Option<&str>,
) -> String {
    let Series { name, values, number_format } = &data.series[index];
    let own_format = values_of(element).and_then(|values| values.find("formatCode"));
    let own_format = own_format.map(|code| &code.text).filter(|code| *code != GENERAL_FORMAT);
    let format = own_format.or(number_format.as_ref()).map_or(GENERAL_FORMAT, String::as_str);
    let format = format.to_owned();
    let is_scatter = element.child("yVal").is_some();
    let (category_tag, value_tag) = if is_scatter { ("xVal", "yVal") } else { ("cat", "val") };
    let column = column_name(index + 1);
    let last_row = data.categories.len() + 1;
    let values: Vec<String> = values
        .iter()
        .map(|value| value.map(|value| value.to_string()).unwrap_or_default())
        .collect();

    element.put(reference("tx", &format!("${column}$1"), None, std::slice::from_ref(name)));
    let cells = format!("$A$2:$A${last_row}");
    element.put(reference(category_tag, &cells, category_format, &data.categories));
    let cells = format!("${column}$2:${column}${last_row}");
    element.put(reference(value_tag, &cells, Some(&format), &values));
    // The formats and labels of points that are gone go with them.
    element.prune(&|point| {
        let index = point.child("idx").and_then(|index| index.number("val"));
        matches!(point.name(), "dPt" | "dLbl") && index >= Some(values.len() as f64)
    });
    format
}

/// A reference to cells of the workbook, with a cache of their values. With a number format they
/// are numbers, and otherwise texts.
fn reference(tag: &str, cells: &str, number_format: Option<&str>, values: &[String]) -> Xml {
    let kind = if number_format.is_some() { "num" } else { "str" };
    let mut cache = String::new();
    if let Some(format) = number_format {
        cache += &format!("<c:formatCode>{}</c:formatCode>", escape(format));
    }
    cache += &format!("<c:ptCount val='{}'/>", values.len());
    for (index, value) in values.iter().enumerate().filter(|(_, value)| !value.is_empty()) {
        cache += &format!("<c:pt idx='{index}'><c:v>{}</c:v></c:pt>", escape(value));
    }
    fragment(&format!(
        "<c:{tag}><c:{kind}Ref><c:f>Sheet1!{cells}</c:f><c:{kind}Cache>{cache}</c:{kind}Cache>\
         </c:{kind}Ref></c:{tag}>"
    ))
}

fn set_workbook(chart: &mut Part, workbook: Part) {
    let old_id = workbook_link_id(&chart.xml);
    chart.links.retain(|link| Some(link.id.as_str()) != old_id);
    let id = chart.add_link("package", Target::Owned(workbook));
    let never_update = Xml::new("c:autoUpdate").with_attr("val", 0);
    chart.xml.put(Xml::new("c:externalData").with_attr("r:id", id).with_child(never_update));
}
