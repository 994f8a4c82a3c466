//! What is in a chart's part: its type, series, titles and legend.

use crate::excel::file::element::Element;
use crate::excel::values::Choices;
use crate::protocol::{Error, Result};

pub const CHART: &str = "http://schemas.openxmlformats.org/drawingml/2006/chart";
pub const DRAWING: &str = "http://schemas.openxmlformats.org/drawingml/2006/main";
pub const LEGENDS: Choices = Choices("Right=r Top=t Bottom=b Left=l Corner=tr");

/// The children of `chart`, and the first of an axis.
pub const ORDER: &str = "axId scaling delete axPos majorGridlines minorGridlines title \
                         autoTitleDeleted pivotFmts view3D floor sideWall backWall plotArea legend \
                         plotVisOnly";
const SERIES: &str = "idx order tx spPr invertIfNegative pictureOptions marker explosion dPt dLbls \
                      trendline errBars cat val xVal yVal smooth";
const PLOT: &str = "barDir grouping scatterStyle radarStyle varyColors ser";

/// Each type that can be made: its name, its plot, what the plot starts with, and how a series is
/// drawn.
const TYPES: &str = "ColumnClustered bar barDir=col,grouping=clustered -
    ColumnStacked bar barDir=col,grouping=stacked -
    ColumnStacked100 bar barDir=col,grouping=percentStacked -
    BarClustered bar barDir=bar,grouping=clustered -
    BarStacked bar barDir=bar,grouping=stacked -
    BarStacked100 bar barDir=bar,grouping=percentStacked -
    Line line grouping=standard bare
    LineStacked line grouping=stacked bare
    LineStacked100 line grouping=percentStacked bare
    LineMarkers line grouping=standard -
    LineMarkersStacked line grouping=stacked -
    LineMarkersStacked100 line grouping=percentStacked -
    Area area grouping=standard -
    AreaStacked area grouping=stacked -
    AreaStacked100 area grouping=percentStacked -
    Pie pie - -
    Doughnut doughnut - -
    XYScatter scatter scatterStyle=lineMarker unjoined
    XYScatterLines scatter scatterStyle=lineMarker -
    XYScatterLinesNoMarkers scatter scatterStyle=lineMarker bare
    XYScatterSmooth scatter scatterStyle=smoothMarker -
    XYScatterSmoothNoMarkers scatter scatterStyle=smoothMarker bare
    Radar radar radarStyle=marker bare
    RadarMarkers radar radarStyle=marker -
    RadarFilled radar radarStyle=filled -";
/// The other types that files have, by their plot or by a newer chart's layout.
const OTHERS: Choices = Choices(
    "Invalid 3DColumnClustered=bar3DChart 3DLine=line3DChart 3DPie=pie3DChart 3DArea=area3DChart \
     PieOfPie=ofPieChart Bubble=bubbleChart StockHLC=stockChart Surface=surface3DChart \
     SurfaceTopView=surfaceChart Radar=radarChart XYScatter=scatterChart ColumnClustered=barChart \
     Line=lineChart Area=areaChart Histogram=clusteredColumn Boxwhisker RegionMap Treemap \
     Waterfall Sunburst Funnel",
);

fn types() -> impl Iterator<Item = [&'static str; 4]> {
    TYPES.lines().filter_map(|line| Vec::from_iter(line.split_whitespace()).try_into().ok())
}

fn settings(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split(',').filter_map(|pair| pair.split_once('='))
}

pub fn node(name: &str, children: impl IntoIterator<Item = Element>) -> Element {
    Element::new(&format!("c:{name}")).holding(children)
}

pub fn valued(name: &str, value: impl ToString) -> Element {
    node(name, []).with("val", value)
}

/// A series' name, categories or values, taken from cells.
pub fn source(name: &str, reference: &str, is_text: bool) -> Element {
    node(name, [node(if is_text { "strRef" } else { "numRef" }, [node("f", []).saying(reference)])])
}

fn plots(chart: &Element) -> impl Iterator<Item = &Element> {
    chart.list("plotArea").iter().filter(|child| child.local().ends_with("Chart"))
}

/// An `Excel.ChartType`. `chart` is the element of that name, here and below.
pub fn kind(chart: &Element) -> &'static str {
    let Some(plot) = plots(chart).next() else {
        return OTHERS.name(chart.find("series").first().and_then(|series| series.get("layoutId")));
    };
    let look = match plot.at("ser") {
        Some(series) if plot.is("scatterChart") && series.at("spPr/ln/noFill").is_some() => {
            "unjoined"
        }
        Some(series) if series.val("marker/symbol") == Some("none") => "bare",
        Some(_) => "-",
        None => plot.get("_look").unwrap_or("-"),
    };
    let fits = |[_, name, start, own]: &[&str; 4]| {
        plot.is(&format!("{name}Chart"))
            && *own == look
            && settings(start).all(|(key, value)| plot.val(key) == Some(value))
    };
    types().find(fits).map_or(OTHERS.name(Some(plot.local())), |[name, ..]| name)
}

pub fn series(chart: &Element) -> Vec<&Element> {
    chart.find("ser")
}

/// The children of a series that hold its categories and its values.
pub fn dimensions(chart: &Element) -> [&'static str; 2] {
    if kind(chart).starts_with("XY") || kind(chart) == "Bubble" {
        ["xVal", "yVal"]
    } else {
        ["cat", "val"]
    }
}

/// The reference in one of a series' children.
pub fn reference<'a>(series: &'a Element, child: &str) -> Option<&'a str> {
    Some(&series.at(child)?.find("f").first()?.text)
}

pub fn set_source(series: &mut Element, source: Element) {
    series.put(source, SERIES);
}

/// Adds a series, with the `tx`, `cat` and `val` that it is given, to the chart's first plot.
pub fn add_series(chart: &mut Element, sources: Vec<Element>) {
    let own = kind(chart);
    let [categories, values] = dimensions(chart);
    let number = series(chart)
        .iter()
        .filter_map(|series| series.at("idx")?.number::<u32>("val"))
        .max()
        .map_or(0, |last| last + 1);
    let mut series = node("ser", [valued("idx", number), valued("order", number)]);
    match types().find(|row| row[0] == own).map(|row| row[3]) {
        Some("bare") => set_source(&mut series, node("marker", [valued("symbol", "none")])),
        Some("unjoined") => set_source(
            &mut series,
            node("spPr", [Element::new("a:ln").holding([Element::new("a:noFill")])]),
        ),
        _ => {}
    }
    for source in sources {
        let name = match source.local() {
            "cat" | "xVal" => categories,
            "val" | "yVal" => values,
            _ => "tx",
        };
        set_source(&mut series, node(name, source.children));
    }
    if own.starts_with("Line") || own.starts_with("XY") {
        set_source(&mut series, valued("smooth", u8::from(own.contains("Smooth"))));
    }
    let plot = chart
        .at_mut("plotArea")
        .and_then(|area| area.children.iter_mut().find(|child| child.local().ends_with("Chart")));
    plot.map(|plot| plot.insert(series, PLOT));
}

/// Takes out the series that `unwanted` picks by their index.
pub fn remove_series(chart: &mut Element, unwanted: impl Fn(usize) -> bool) {
    let look = types().find(|row| row[0] == kind(chart)).map_or("-", |row| row[3]);
    let mut indexes = 0..;
    for plot in chart
        .at_mut("plotArea")
        .into_iter()
        .flat_map(|area| &mut area.children)
        .filter(|plot| plot.at("ser").is_some())
    {
        plot.children.retain(|child| !child.is("ser") || !indexes.next().is_some_and(&unwanted));
        plot.set("_look", look);
    }
}

/// The index in the plot area of the category axis, or of the value axis.
pub fn axis(chart: &Element, is_value: bool) -> Option<usize> {
    let id = plots(chart).next()?.all("axId").nth(usize::from(is_value))?.get("val");
    chart
        .list("plotArea")
        .iter()
        .position(|child| child.local().ends_with("Ax") && child.val("axId") == id)
}

/// Draws the chart anew as another type. Its series keep their data and lose their formats.
pub fn set_kind(chart: &mut Element, wanted: &str) -> Result<()> {
    let [_, name, start, look] = types()
        .find(|row| row[0] == wanted)
        .ok_or_else(|| Error::lacks(format!("charts of the type {wanted}")))?;
    let is_source =
        |child: &&Element| matches!(child.local(), "tx" | "cat" | "val" | "xVal" | "yVal");
    let old = Vec::from_iter(
        series(chart)
            .into_iter()
            .map(|series| Vec::from_iter(series.children.iter().filter(is_source).cloned())),
    );
    let is_round = matches!(name, "pie" | "doughnut");
    let mut plot =
        node(&format!("{name}Chart"), settings(start).map(|(key, value)| valued(key, value)))
            .with("_look", look);
    plot.children.push(valued("varyColors", u8::from(is_round)));
    if name == "bar" && wanted.contains("Stacked") {
        plot.children.push(valued("overlap", 100));
    }
    if name == "doughnut" {
        plot.children.push(valued("holeSize", 50));
    }
    let mut axes = Vec::new();
    let axis_ids: &[_] = if is_round { &[] } else { &[(1, false), (2, true)] };
    for &(id, is_value) in axis_ids {
        plot.children.push(valued("axId", id));
        let side = if is_value == wanted.starts_with("Bar") { "b" } else { "l" };
        let start =
            [valued("axId", id), node("scaling", []), valued("delete", 0), valued("axPos", side)];
        let title = axis(chart, is_value)
            .and_then(|index| chart.list("plotArea")[index].at("title").cloned());
        axes.push(
            node(if is_value || name == "scatter" { "valAx" } else { "catAx" }, start)
                .holding(title)
                .holding([valued("crossAx", 3 - id)]),
        );
    }
    chart
        .children
        .retain(|child| !matches!(child.local(), "view3D" | "floor" | "sideWall" | "backWall"));
    chart.put(node("plotArea", [plot]).holding(axes), ORDER);
    for sources in old {
        add_series(chart, sources);
    }
    Ok(())
}

/// The words of the title of a chart or an axis, if it has its own.
pub fn title(owner: &Element) -> Option<String> {
    let words = owner.at("title/tx")?;
    let lines = words
        .find("p")
        .into_iter()
        .map(|line| String::from_iter(line.find("t").iter().map(|text| &*text.text)));
    Some(
        Vec::from_iter(lines.chain(words.find("v").iter().map(|value| value.text.clone())))
            .join("\n"),
    )
}

/// `Some(None)` is a title without words of its own.
pub fn set_title(owner: &mut Element, title: Option<Option<&str>>) {
    owner.remove("title");
    if owner.is("chart") {
        owner.put(valued("autoTitleDeleted", u8::from(title.is_none())), ORDER);
    }
    let Some(text) = title else { return };
    let line = |line| {
        Element::new("a:p")
            .holding([Element::new("a:r").holding([Element::new("a:t").saying(line)])])
    };
    let words = text.map(|text| {
        node("tx", [node("rich", [Element::new("a:bodyPr")]).holding(text.split('\n').map(line))])
    });
    owner.insert(node("title", words).holding([valued("overlay", 0)]), ORDER);
}
