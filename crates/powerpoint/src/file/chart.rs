//! Native charts: reading their data, making one, and giving one new data while its formatting stays.

use deskhand_base::text::Rewrite;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::fresh::{Berth, graphic};
use super::workbook::{column, workbook};
use super::{Canvas, Part, Target, Xml, escape, text};
use deskhand_tools::ChartKind;

const MOST_CATEGORIES: usize = 4_000;
const MOST_SERIES: usize = 255;

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Series {
    pub name: String,
    pub values: Vec<Option<f64>>,
    /// For a series that has no number format yet.
    #[serde(skip)]
    pub format: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data {
    pub categories: Vec<String>,
    pub series: Vec<Series>,
}

/// The chart's title, and those of its axes.
pub const TITLES: [&str; 3] = ["title", "category_title", "value_title"];

fn relationship(shape: &Xml) -> Option<&str> {
    shape.attr_at("graphic/graphicData/chart", "r:id")
}

/// None for the kinds of Office 2016, such as a waterfall, which are stored in another way.
pub fn part<'a>(canvas: &'a Canvas, shape: &Xml) -> Option<&'a Part> {
    canvas.part.own(relationship(shape)?).filter(|it| it.xml.is("chartSpace"))
}

pub fn part_mut<'a>(canvas: &'a mut Canvas, id: &str) -> Option<&'a mut Part> {
    let link = relationship(canvas.shape_mut(id)?)?.to_owned();
    canvas.part.own_mut(&link).filter(|it| it.xml.is("chartSpace"))
}

/// The file outside the deck that its data comes from.
pub fn source(chart: &Part) -> Option<&str> {
    if let Target::External(address) = chart.target(chart.xml.attr_at("externalData", "r:id")?)? {
        Some(address)
    } else {
        None
    }
}

/// Whether a chart that both states of a slide have has another workbook in the second.
pub fn loses_workbook(before: &Canvas, after: &Canvas) -> bool {
    let book = |canvas: &Canvas, id: &str| {
        Some(part(canvas, canvas.item(id).ok()?.xml)?.own("package")?.bytes.clone())
    };
    let items = before.items();
    let mut charts = items.iter().filter(|it| relationship(it.xml).is_some());
    charts
        .any(|it| book(before, it.id).zip(book(after, it.id)).is_some_and(|(old, new)| old != new))
}

/// If its categories are numbers, Excel's usual serial of the day that it counts as 0.
pub fn day_zero(chart: &Xml) -> Option<f64> {
    chart.all().find_map(categories_of)?.find("numRef")?;
    Some(if chart.at("date1904").is_some_and(|it| it.flag("val") != Some(false)) {
        1_462.0
    } else {
        0.0
    })
}

/// "bar", or "bar and line".
pub fn sort(chart: &Xml) -> String {
    let plots = chart.at("chart/plotArea").into_iter().flat_map(|it| &it.children);
    let name = |plot: &Xml| {
        plot.name().strip_suffix("Chart").map(|it| {
            if plot.attr_at("barDir", "val") == Some("col") { "column" } else { it }.to_owned()
        })
    };
    Vec::from_iter(plots.filter_map(name)).join(" and ")
}

fn cached(source: Option<&Xml>) -> Vec<String> {
    let Some(source) = source else { return Vec::new() };
    let length = source
        .find("ptCount")
        .and_then(|it| it.number("val"))
        .map_or(0, |it| (it as usize).min(100_000));
    let mut values = vec![String::new(); length];
    for point in source.find("lvl").unwrap_or(source).all().filter(|it| it.is("pt")) {
        if let Some((slot, value)) =
            values.get_mut(point.number("idx").unwrap_or(0.0) as usize).zip(point.at("v"))
        {
            slot.clone_from(&value.text);
        }
    }
    values
}

fn categories_of(series: &Xml) -> Option<&Xml> {
    series.at("cat").or(series.at("xVal"))
}

fn values_of(series: &Xml) -> Option<&Xml> {
    series.at("val").or(series.at("yVal"))
}

pub fn data(chart: &Xml) -> Data {
    let all: Vec<&Xml> = chart.all().filter(|it| it.tag == "c:ser").collect();
    let series = |it: &&Xml| Series {
        name: it.at("tx").and_then(|it| it.find("v")).map(|it| it.text.clone()).unwrap_or_default(),
        values: cached(values_of(it)).iter().map(|it| it.parse().ok()).collect(),
        format: None,
    };
    Data {
        categories: cached(all.iter().find_map(|it| categories_of(it))),
        series: all.iter().map(series).collect(),
    }
}

/// Which child of the plot area has that title; `None` for the chart's own.
fn axis(chart: &Xml, which: usize) -> Option<usize> {
    let mut axes = chart
        .at("chart/plotArea")?
        .children
        .iter()
        .enumerate()
        .filter(|(_, it)| it.name().ends_with("Ax"));
    axes.nth(which.checked_sub(1)?).map(|(at, _)| at)
}

pub fn title(chart: &Xml, which: usize) -> String {
    let owner = if which == 0 {
        chart.at("chart")
    } else {
        axis(chart, which).and_then(|at| chart.at("chart/plotArea")?.children.get(at))
    };
    let found = owner.and_then(|it| it.at("title/tx"));
    found
        .map(|it| it.find("v").map_or_else(|| text::plain(it), |it| it.text.clone()))
        .unwrap_or_default()
}

/// An empty one removes it.
pub fn set_title(chart: &mut Xml, which: usize, title: &str) -> Result<()> {
    let owner = match axis(chart, which) {
        Some(at) => chart.at_mut("chart/plotArea").map(|it| &mut it.children[at]),
        None => chart.at_mut("chart").filter(|_| which == 0),
    };
    let owner = owner.ok_or_else(|| Failure::invalid("This chart has no axes."))?;
    if which == 0 {
        owner.put(Xml::new("c:autoTitleDeleted").with("val", u8::from(title.is_empty())));
    }
    if title.is_empty() {
        owner.children.retain(|it| !it.is("title"));
        return Ok(());
    }
    if owner.at("title").is_none() {
        owner.put(Xml::of(r#"<c:title><c:overlay val="0"/></c:title>"#));
    }
    let owner = owner.ensure("c:title");
    let mut body = owner.at("tx/rich").or(owner.at("txPr")).cloned().unwrap_or_default();
    body.tag = "p:txBody".to_owned();
    let mut shape = Xml::new("p:sp").holding(body);
    let rewrite = Rewrite::between(&text::plain(&shape), title);
    text::rewrite(&mut shape, &rewrite);
    owner.put(
        Xml::new("c:tx")
            .holding(Xml { tag: "c:rich".to_owned(), ..text::body_mut(&mut shape).clone() }),
    );
    Ok(())
}

/// A reference to the workbook, with the values that it holds. With a number format they are numbers.
fn reference(tag: &str, cells: &str, format: Option<&str>, values: &[String]) -> Xml {
    let points = values.iter().enumerate().filter(|(_, it)| !it.is_empty());
    let points: String = points
        .map(|(at, it)| format!(r#"<c:pt idx="{at}"><c:v>{}</c:v></c:pt>"#, escape(it)))
        .collect();
    let (kind, format) = format.map_or(("str", String::new()), |it| {
        ("num", format!("<c:formatCode>{}</c:formatCode>", escape(it)))
    });
    Xml::of(&format!(
        r#"<c:{tag}><c:{kind}Ref><c:f>Sheet1!{cells}</c:f><c:{kind}Cache>{format}<c:ptCount val="{}"/>{points}</c:{kind}Cache></c:{kind}Ref></c:{tag}>"#,
        values.len()
    ))
}

fn accent(index: usize) -> Xml {
    let colour = Xml::new("a:schemeClr").with("val", format!("accent{}", index % 6 + 1));
    let is_repeated = index % 12 >= 6;
    Xml::new("a:solidFill").holding(if is_repeated {
        colour.holding(Xml::new("a:lumMod").with("val", 60_000))
    } else {
        colour
    })
}

pub fn check(chart: &Part, Data { categories, series }: &Data) -> Result<()> {
    if let Some(address) = source(chart) {
        return Err(Failure::invalid(format!(
            "The chart is linked to {address}, and new data would cut that link."
        ))
        .advise("Tell the user to update that file and refresh the chart."));
    }
    if [
        "bubbleChart",
        "stockChart",
        "multiLvlStrRef",
        "pivotSource",
        "filteredBarSeries",
        "filteredLineSeries",
        "datalabelsRange",
    ]
    .iter()
    .any(|it| chart.xml.find(it).is_some())
        || chart.xml.all().any(|it| it.is("errBars") && it.find("f").is_some())
    {
        return Err(Failure::invalid(
            "The chart draws on more of its workbook than one table of categories and series.",
        )
        .advise("Tell the user to use Edit Data."));
    }
    let mut own = chart.xml.all().filter_map(|it| it.at("xVal")).map(|it| cached(Some(it)));
    if own.next().is_some_and(|first| own.any(|it| it != first)) {
        return Err(Failure::invalid("Each series of the chart has x values of its own.")
            .advise("Tell the user to use Edit Data."));
    }
    if !(1..=MOST_CATEGORIES).contains(&categories.len())
        || !(1..=MOST_SERIES).contains(&series.len())
    {
        return Err(Failure::invalid(format!(
            "A chart has 1 to {MOST_CATEGORIES} categories and 1 to {MOST_SERIES} series."
        )));
    }
    series.iter().find(|it| it.values.len() != categories.len()).map_or(Ok(()), |it| {
        Err(Failure::invalid(format!(
            "The series “{}” has {} values for {} categories.",
            it.name,
            it.values.len(),
            categories.len()
        )))
    })
}

/// The cache and the workbook both get it. A series that is added looks like the last, in the next accent colour.
pub fn set_data(chart: &mut Part, data: &Data) -> Result<()> {
    check(chart, data)?;
    let are_numbers = data.categories.iter().all(|it| it.parse().is_ok_and(f64::is_finite));
    let old = chart.xml.all().find_map(categories_of);
    let category_format = old
        .and_then(|it| it.find("numRef"))
        .filter(|_| are_numbers)
        .map(|it| it.find("formatCode").map_or("General".to_owned(), |it| it.text.clone()));
    if !are_numbers && (chart.xml.find("xVal").is_some() || chart.xml.find("dateAx").is_some()) {
        return Err(Failure::invalid(
            "The categories of this chart are numbers: x values, or dates as Excel counts them.",
        ));
    }
    let is_from_1904 = day_zero(&chart.xml).is_some_and(|it| it > 0.0);
    let all = || chart.xml.all().filter(|it| it.tag == "c:ser");
    let (had, free) = (
        all().count(),
        all()
            .flat_map(|it| ["idx", "order"].map(|name| it.at(name)?.number("val")))
            .flatten()
            .fold(0.0, f64::max)
            .min(1e9) as usize
            + 1,
    );
    let area = chart
        .xml
        .at_mut("chart/plotArea")
        .filter(|_| had > 0)
        .ok_or_else(|| Failure::invalid("The chart has no series to take after."))?;
    let (mut seen, last, mut formats) = (0, data.categories.len() + 1, Vec::new());
    for plot in area.children.iter_mut().filter(|it| it.at("ser").is_some()) {
        let (first, own) = (seen, plot.named("ser").count());
        if let Some(at) =
            plot.children.iter().rposition(|it| it.is("ser")).filter(|_| first + own == had)
        {
            for index in (had..data.series.len()).rev() {
                let mut series = plot.children[at].clone();
                series.prune(&|it| matches!(it.name(), "extLst" | "dPt" | "dLbl" | "trendline"));
                ["c:idx", "c:order"]
                    .iter()
                    .for_each(|name| series.ensure(name).set("val", free + index - had));
                for look in
                    series.children.iter_mut().filter(|it| matches!(it.name(), "spPr" | "marker"))
                {
                    look.visit(&mut |it| {
                        it.named_mut("solidFill").for_each(|fill| *fill = accent(index))
                    });
                }
                plot.children.insert(at + 1, series);
            }
        }
        plot.children.retain_mut(|xml| {
            if !xml.is("ser") {
                return true;
            }
            seen += 1;
            let Some(Series { name, values, format }) = data.series.get(seen - 1) else {
                return false;
            };
            let (letter, tags) = (
                column(seen),
                if xml.at("yVal").is_some() { ["xVal", "yVal"] } else { ["cat", "val"] },
            );
            let own = values_of(xml)
                .and_then(|it| it.find("formatCode"))
                .map(|it| &it.text)
                .filter(|it| *it != "General");
            let format = own.or(format.as_ref()).map_or("General", String::as_str).to_owned();
            let values: Vec<String> =
                values.iter().map(|it| it.map(|it| it.to_string()).unwrap_or_default()).collect();
            xml.put(reference("tx", &format!("${letter}$1"), None, std::slice::from_ref(name)));
            xml.put(reference(
                tags[0],
                &format!("$A$2:$A${last}"),
                category_format.as_deref(),
                &data.categories,
            ));
            xml.put(reference(
                tags[1],
                &format!("${letter}$2:${letter}${last}"),
                Some(&format),
                &values,
            ));
            xml.prune(&|it| {
                matches!(it.name(), "dPt" | "dLbl")
                    && it.at("idx").and_then(|it| it.number("val")) >= Some(values.len() as f64)
            });
            formats.push(format);
            true
        });
        if plot.at("ser").is_none() {
            return Err(Failure::invalid(format!(
                "This chart combines several kinds, and needs at least {} series.",
                first + 1
            )));
        }
    }
    let old = chart.xml.attr_at("externalData", "r:id").map(str::to_owned);
    chart.links.retain(|it| Some(&it.id) != old.as_ref());
    let id = chart.link(
        "package",
        Target::Own(workbook(data, category_format.as_deref(), &formats, is_from_1904)),
    );
    chart.xml.put(
        Xml::new("c:externalData")
            .with("r:id", id)
            .holding(Xml::new("c:autoUpdate").with("val", 0)),
    );
    Ok(())
}

/// With one series and no data.
fn empty(style: ChartKind, has_legend: bool) -> Xml {
    use ChartKind::{Area, Bar, Column, Doughnut, Line, Pie, Scatter, StackedBar, StackedColumn};
    let value = |tag: &str, value: &str| format!(r#"<c:{tag} val="{value}"/>"#);
    let (fill, is_round, lies) =
        (accent(0), matches!(style, Pie | Doughnut), matches!(style, Bar | StackedBar));
    let series = |rest: &str| {
        format!(
            "{}<c:ser>{}{}{rest}</c:ser>",
            value("varyColors", if is_round { "1" } else { "0" }),
            value("idx", "0"),
            value("order", "0")
        )
    };
    let shown = |tag| value(tag, if tag == "showPercent" { "1" } else { "0" });
    let labels: String =
        ["showLegendKey", "showVal", "showCatName", "showSerName", "showPercent", "showBubbleSize"]
            .map(shown)
            .concat();
    // A label lies on its slice, which can be as dark as the text.
    let ground = r#"<c:spPr><a:solidFill><a:schemeClr val="bg1"/></a:solidFill></c:spPr>"#;
    let (labels, axes) =
        (format!("<c:dLbls>{ground}{labels}</c:dLbls>"), value("axId", "1") + &value("axId", "2"));
    let (tag, plot) = match style {
        Column | StackedColumn | Bar | StackedBar => {
            let (grouping, overlap) =
                if matches!(style, Column | Bar) { ("clustered", "0") } else { ("stacked", "100") };
            let series =
                series(&format!("<c:spPr>{fill}</c:spPr>{}", value("invertIfNegative", "0")));
            (
                "bar",
                [
                    value("barDir", if lies { "bar" } else { "col" }),
                    value("grouping", grouping),
                    series,
                    value("gapWidth", "80"),
                    value("overlap", overlap),
                    axes,
                ]
                .concat(),
            )
        }
        Line => {
            let look = format!(
                r#"<c:spPr><a:ln w="28575">{fill}</a:ln></c:spPr><c:marker>{}</c:marker>{}"#,
                value("symbol", "none"),
                value("smooth", "0")
            );
            (
                "line",
                [value("grouping", "standard"), series(&look), value("marker", "1"), axes].concat(),
            )
        }
        Area => (
            "area",
            [value("grouping", "stacked"), series(&format!("<c:spPr>{fill}</c:spPr>")), axes]
                .concat(),
        ),
        Pie => ("pie", series("") + &labels),
        Doughnut => ("doughnut", series("") + &labels + &value("holeSize", "55")),
        Scatter => {
            let look = format!(
                "<c:spPr><a:ln><a:noFill/></a:ln></c:spPr><c:marker>{}<c:spPr>{fill}</c:spPr></c:marker><c:xVal><c:numRef/></c:xVal><c:yVal/>",
                value("symbol", "circle")
            );
            ("scatter", [value("scatterStyle", "lineMarker"), series(&look), axes].concat())
        }
    };
    let axis = |is_first: bool| {
        let tag = if is_first && style != Scatter { "catAx" } else { "valAx" };
        let grid = r#"<c:majorGridlines><c:spPr><a:ln w="6350"><a:solidFill><a:schemeClr val="tx1"><a:alpha val="15000"/></a:schemeClr></a:solidFill></a:ln></c:spPr></c:majorGridlines>"#;
        let between = value(
            "crossBetween",
            if matches!(style, Area | Scatter) { "midCat" } else { "between" },
        );
        format!(
            r#"<c:{tag}>{}<c:scaling>{}</c:scaling>{}{}{}<c:numFmt formatCode="General" sourceLinked="1"/>{}{}{}{}{}{}</c:{tag}>"#,
            value("axId", if is_first { "1" } else { "2" }),
            // Bars are read from the top.
            value("orientation", if is_first && lies { "maxMin" } else { "minMax" }),
            value("delete", "0"),
            value("axPos", if is_first == lies { "l" } else { "b" }),
            if is_first { "" } else { grid },
            value("majorTickMark", "none"),
            value("minorTickMark", "none"),
            value("tickLblPos", if is_first { "low" } else { "nextTo" }),
            value("crossAx", if is_first { "2" } else { "1" }),
            value("crosses", if !is_first && lies { "max" } else { "autoZero" }),
            if tag == "valAx" { &between } else { "" },
        )
    };
    let axes = if is_round { String::new() } else { axis(true) + &axis(false) };
    let legend = if has_legend || is_round {
        format!("<c:legend>{}{}</c:legend>", value("legendPos", "b"), value("overlay", "0"))
    } else {
        String::new()
    };
    Xml::of(&format!(
        r#"<c:chartSpace>{}<c:chart>{}<c:plotArea><c:layout/><c:{tag}Chart>{plot}</c:{tag}Chart>{axes}</c:plotArea>{legend}{}{}</c:chart><c:txPr><a:bodyPr/><a:p><a:pPr><a:defRPr sz="1400"><a:solidFill><a:schemeClr val="tx1"/></a:solidFill></a:defRPr></a:pPr></a:p></c:txPr></c:chartSpace>"#,
        value("roundedCorners", "0"),
        value("autoTitleDeleted", "1"),
        value("plotVisOnly", "1"),
        value("dispBlanksAs", "gap"),
    ))
}

pub fn add(canvas: &mut Canvas, berth: &Berth, style: ChartKind, data: &Data) -> Result<()> {
    if style == ChartKind::Pie && data.series.len() > 1 {
        return Err(Failure::invalid("A pie shows only one series."));
    }
    let mut chart =
        Part::new("ppt/charts/chart.xml", "drawingml.chart", empty(style, data.series.len() > 1));
    set_data(&mut chart, data)?;
    let id = canvas.part.link("chart", Target::Own(chart));
    let mut shape = graphic(berth, "Chart", &format!(r#"<c:chart r:id="{id}"/>"#));
    shape.visit(&mut |it| {
        it.named_mut("chart")
            .for_each(|it| it.set("xmlns:c", format!("{}/drawingml/2006/chart", super::SCHEMAS)))
    });
    canvas.add(shape);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_comes_back_as_it_was_set_with_more_series_or_fewer() {
        let mut chart = Part::new("", "", empty(ChartKind::Line, true));
        for count in [3, 1, 2] {
            let series = (0..count).map(|it| Series {
                name: format!("<{it}>"),
                values: vec![Some(1.5), None],
                format: None,
            });
            let wanted =
                Data { categories: vec!["A & B".into(), "007".into()], series: series.collect() };
            set_data(&mut chart, &wanted).unwrap();
            assert_eq!((data(&chart.xml), chart.links.len()), (wanted, 1));
        }
        assert!(chart.xml.to_string().contains("accent2"));
        set_title(&mut chart.xml, 2, "Euros").unwrap();
        assert_eq!([0, 1, 2].map(|it| title(&chart.xml, it)), ["", "", "Euros"]);
    }
}
