//! New charts. They use only the theme's colors, so they follow the deck.

use deskhand_base::{Failure, Result};
use deskhand_ooxml::{SCHEMAS, Xml};

use super::ChartData;
use super::update::{accent_fill, set_data};
use crate::create::graphic_frame;
use crate::drawing_xml::fragment;
use crate::{FrameSlot, Part, SlideXml, Target};

const AXIS_IDS: &str = "<c:axId val='1'/><c:axId val='2'/>";
/// A label lies on its slice, which can be as dark as the text, so it gets a background.
const PERCENT_LABELS: &str = "<c:dLbls>\
    <c:spPr><a:solidFill><a:schemeClr val='bg1'/></a:solidFill></c:spPr>\
    <c:showLegendKey val='0'/><c:showVal val='0'/><c:showCatName val='0'/><c:showSerName val='0'/>\
    <c:showPercent val='1'/><c:showBubbleSize val='0'/></c:dLbls>";
const GRIDLINES: &str = "<c:majorGridlines><c:spPr><a:ln w='6350'><a:solidFill>\
    <a:schemeClr val='tx1'><a:alpha val='15000'/></a:schemeClr>\
    </a:solidFill></a:ln></c:spPr></c:majorGridlines>";
const LEGEND: &str = "<c:legend><c:legendPos val='b'/><c:overlay val='0'/></c:legend>";

#[derive(Clone, Copy, PartialEq)]
pub enum ChartType {
    Column,
    StackedColumn,
    Bar,
    StackedBar,
    Line,
    Area,
    Pie,
    Doughnut,
    Scatter,
}

impl ChartType {
    fn is_round(self) -> bool {
        matches!(self, Self::Pie | Self::Doughnut)
    }

    fn is_horizontal(self) -> bool {
        matches!(self, Self::Bar | Self::StackedBar)
    }

    /// What [`date_offset`](super::date_offset) gives for a new chart of this type.
    pub fn date_offset(self) -> Option<f64> {
        if self == Self::Scatter { Some(0.0) } else { None }
    }
}

pub fn add(
    slide: &mut SlideXml,
    slot: &FrameSlot,
    kind: ChartType,
    data: &ChartData,
) -> Result<()> {
    if kind == ChartType::Pie && data.series.len() > 1 {
        return Err(Failure::invalid("A pie shows only one series."));
    }
    let xml = empty_chart(kind, data.series.len());
    let mut chart = Part::new("ppt/charts/chart.xml", "drawingml.chart", xml);
    set_data(&mut chart, data)?;
    let link_id = slide.part.add_link("chart", Target::Owned(chart));
    let mut shape = graphic_frame(slot, "Chart", &format!("<c:chart r:id='{link_id}'/>"));
    if let Some(reference) = shape.at_mut("graphic/graphicData/chart") {
        reference.set_attr("xmlns:c", format!("{SCHEMAS}/drawingml/2006/chart"));
    }
    slide.add(shape);
    Ok(())
}

/// A chart with one series and no data, laid out for `series_count` series.
pub(super) fn empty_chart(kind: ChartType, series_count: usize) -> Xml {
    let plot = plot(kind);
    let axes =
        if kind.is_round() { String::new() } else { category_axis(kind) + &value_axis(kind) };
    let legend = if series_count > 1 || kind.is_round() { LEGEND } else { "" };
    fragment(&format!(
        "<c:chartSpace><c:roundedCorners val='0'/><c:chart><c:autoTitleDeleted val='1'/>\
         <c:plotArea><c:layout/>{plot}{axes}</c:plotArea>{legend}\
         <c:plotVisOnly val='1'/><c:dispBlanksAs val='gap'/></c:chart>\
         <c:txPr><a:bodyPr/><a:p><a:pPr><a:defRPr sz='1400'>\
         <a:solidFill><a:schemeClr val='tx1'/></a:solidFill>\
         </a:defRPr></a:pPr></a:p></c:txPr></c:chartSpace>"
    ))
}

fn plot(kind: ChartType) -> String {
    let fill = accent_fill(0);
    let vary_colors = u8::from(kind.is_round());
    let series = |format: &str| {
        format!(
            "<c:varyColors val='{vary_colors}'/>\
             <c:ser><c:idx val='0'/><c:order val='0'/>{format}</c:ser>"
        )
    };
    match kind {
        ChartType::Column | ChartType::StackedColumn | ChartType::Bar | ChartType::StackedBar => {
            let direction = if kind.is_horizontal() { "bar" } else { "col" };
            let is_stacked = matches!(kind, ChartType::StackedColumn | ChartType::StackedBar);
            let (grouping, overlap) = if is_stacked { ("stacked", 100) } else { ("clustered", 0) };
            let series = series(&format!("<c:spPr>{fill}</c:spPr><c:invertIfNegative val='0'/>"));
            format!(
                "<c:barChart><c:barDir val='{direction}'/><c:grouping val='{grouping}'/>{series}\
                 <c:gapWidth val='80'/><c:overlap val='{overlap}'/>{AXIS_IDS}</c:barChart>"
            )
        }
        ChartType::Line => {
            let series = series(&format!(
                "<c:spPr><a:ln w='28575'>{fill}</a:ln></c:spPr>\
                 <c:marker><c:symbol val='none'/></c:marker><c:smooth val='0'/>"
            ));
            format!(
                "<c:lineChart><c:grouping val='standard'/>{series}<c:marker val='1'/>{AXIS_IDS}\
                 </c:lineChart>"
            )
        }
        ChartType::Area => {
            let series = series(&format!("<c:spPr>{fill}</c:spPr>"));
            format!("<c:areaChart><c:grouping val='stacked'/>{series}{AXIS_IDS}</c:areaChart>")
        }
        ChartType::Pie => format!("<c:pieChart>{}{PERCENT_LABELS}</c:pieChart>", series("")),
        ChartType::Doughnut => format!(
            "<c:doughnutChart>{}{PERCENT_LABELS}<c:holeSize val='55'/></c:doughnutChart>",
            series("")
        ),
        ChartType::Scatter => {
            let series = series(&format!(
                "<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>\
                 <c:marker><c:symbol val='circle'/><c:spPr>{fill}</c:spPr></c:marker>\
                 <c:xVal><c:numRef/></c:xVal><c:yVal/>"
            ));
            format!(
                "<c:scatterChart><c:scatterStyle val='lineMarker'/>{series}{AXIS_IDS}\
                 </c:scatterChart>"
            )
        }
    }
}

/// What the two axes of a new chart differ in.
struct Axis {
    id: u8,
    other_id: u8,
    has_values: bool,
    orientation: &'static str,
    position: &'static str,
    gridlines: &'static str,
    label_position: &'static str,
    crosses: &'static str,
}

fn category_axis(kind: ChartType) -> String {
    let axis = Axis {
        id: 1,
        other_id: 2,
        has_values: kind == ChartType::Scatter,
        // Bars are read from the top.
        orientation: if kind.is_horizontal() { "maxMin" } else { "minMax" },
        position: if kind.is_horizontal() { "l" } else { "b" },
        gridlines: "",
        label_position: "low",
        crosses: "autoZero",
    };
    axis.to_xml(kind)
}

fn value_axis(kind: ChartType) -> String {
    let axis = Axis {
        id: 2,
        other_id: 1,
        has_values: true,
        orientation: "minMax",
        position: if kind.is_horizontal() { "b" } else { "l" },
        gridlines: GRIDLINES,
        label_position: "nextTo",
        crosses: if kind.is_horizontal() { "max" } else { "autoZero" },
    };
    axis.to_xml(kind)
}

impl Axis {
    fn to_xml(&self, kind: ChartType) -> String {
        let Self {
            id, other_id, orientation, position, gridlines, label_position, crosses, ..
        } = self;
        let tag = if self.has_values { "valAx" } else { "catAx" };
        let cross_between = match kind {
            _ if !self.has_values => "",
            ChartType::Area | ChartType::Scatter => "<c:crossBetween val='midCat'/>",
            _ => "<c:crossBetween val='between'/>",
        };
        format!(
            "<c:{tag}><c:axId val='{id}'/>\
             <c:scaling><c:orientation val='{orientation}'/></c:scaling>\
             <c:delete val='0'/><c:axPos val='{position}'/>{gridlines}\
             <c:numFmt formatCode='General' sourceLinked='1'/>\
             <c:majorTickMark val='none'/><c:minorTickMark val='none'/>\
             <c:tickLblPos val='{label_position}'/>\
             <c:crossAx val='{other_id}'/><c:crosses val='{crosses}'/>{cross_between}</c:{tag}>"
        )
    }
}
