//! Charts: where they are on their sheet, and which cells they take their series from.

use super::chart_xml::{self, CHART, DRAWING, node, source, valued};
use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::file::parts::Part;
use crate::excel::grid::area::{Area, Axis};
use crate::excel::grid::read::Content;
use crate::excel::worksheets::sheet::Sheet;
use crate::png::Canvas;
use crate::protocol::{Error, Result};

pub const SHEET_DRAWING: &str =
    "http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing";
const EMU_A_POINT: f64 = 12_700.0;
/// The left, top, width and height of a new chart, in points.
const NEW_FRAME: [f64; 4] = [300.0, 100.0, 360.0, 216.0];
const MAX_SERIES: usize = 255;

/// Where a chart or a shape is among its sheet's parts.
#[derive(Clone, Copy)]
pub struct Chart {
    pub sheet: usize,
    pub drawing: usize,
    pub anchor: usize,
    pub part: usize,
}

/// The names of a corner's line and of its offset.
fn corner_names(axis: Axis) -> [&'static str; 2] {
    if axis == Axis::Rows { ["row", "rowOff"] } else { ["col", "colOff"] }
}

fn corner(sheet: &Sheet, name: &str, point: [f64; 2]) -> Element {
    let mut corner = Element::new(name);
    for (axis, points) in [Axis::Columns, Axis::Rows].into_iter().zip(point) {
        let mut line = 1;
        let mut beyond = axis.last() + 1;
        while line + 1 < beyond {
            let middle = (line + beyond) / 2;
            *(if sheet.start(axis, middle) <= points { &mut line } else { &mut beyond }) = middle;
        }
        let numbers =
            [f64::from(line - 1), ((points - sheet.start(axis, line)) * EMU_A_POINT).round()];
        let child = |(name, number): (&str, f64)| {
            Element::new(&format!("xdr:{name}")).saying(number.to_string())
        };
        corner.children.extend(corner_names(axis).into_iter().zip(numbers).map(child));
    }
    corner
}

impl Workbook {
    pub(crate) fn charts(&self, sheet: usize) -> Vec<Chart> {
        let mut charts = Vec::new();
        for (drawing, drawing_part) in
            self.sheets[sheet].part.links.iter().enumerate().filter(|(_, part)| part.is("drawing"))
        {
            for (anchor, element) in drawing_part.tree.children.iter().enumerate() {
                let id = element.find("chart").first().and_then(|chart| chart.relationship());
                let part = drawing_part
                    .links
                    .iter()
                    .position(|link| Some(&*link.id) == id && link.tree.at("chart").is_some());
                charts.extend(part.map(|part| Chart { sheet, drawing, anchor, part }));
            }
        }
        charts
    }

    pub(crate) fn drawing(&mut self, chart: Chart) -> Result<&mut Part> {
        self.sheets[chart.sheet].check_allows("objects")?;
        Ok(&mut self.sheets[chart.sheet].part.links[chart.drawing])
    }

    pub(crate) fn anchor(&self, chart: Chart) -> &Element {
        &self.sheets[chart.sheet].part.links[chart.drawing].tree.children[chart.anchor]
    }

    /// The name of its part, which is its id.
    pub(crate) fn chart_id(&self, chart: Chart) -> &str {
        &self.sheets[chart.sheet].part.links[chart.drawing].links[chart.part].target
    }

    pub(crate) fn chart_name(&self, chart: Chart) -> &str {
        self.shape_attribute(chart, "name")
    }

    /// Its `chart` element.
    pub(crate) fn plot(&self, chart: Chart) -> &Element {
        let tree = &self.sheets[chart.sheet].part.links[chart.drawing].links[chart.part].tree;
        tree.at("chart").unwrap_or(tree)
    }

    pub(crate) fn plot_mut(&mut self, chart: Chart) -> Result<&mut Element> {
        let part = &mut self.drawing(chart)?.links[chart.part];
        if !part.is("chart") {
            return Err(Error::lacks("changing a chart that needs Excel 2016"));
        }
        part.tree.set("xmlns:c", CHART);
        part.tree.set("xmlns:a", DRAWING);
        part.tree.at_mut("chart").ok_or_else(Error::not_found)
    }

    /// Its left, top, width and height, in points.
    pub(crate) fn frame(&self, chart: Chart) -> [f64; 4] {
        let sheet = &self.sheets[chart.sheet];
        let anchor = self.anchor(chart);
        let [across, down] = [(Axis::Columns, "x"), (Axis::Rows, "y")].map(|(axis, letter)| {
            let at = |name| {
                let [line, offset] = corner_names(axis)
                    .map(|child| anchor.at(name)?.at(child)?.text.trim().parse::<f64>().ok());
                Some(sheet.start(axis, line? as i32 + 1) + offset? / EMU_A_POINT)
            };
            let length = |path, name: &str| {
                anchor.at(path).and_then(|element| element.number(name)).unwrap_or(0.0)
                    / EMU_A_POINT
            };
            let start = at("from").unwrap_or_else(|| length("pos", letter));
            (
                start,
                at("to").map_or_else(|| length("ext", &format!("c{letter}")), |end| end - start),
            )
        });
        [across.0, down.0, across.1, down.1].map(|points| (points * 100.0).round() / 100.0)
    }

    pub(crate) fn set_frame(
        &mut self,
        chart: Chart,
        [left, top, width, height]: [f64; 4],
    ) -> Result<()> {
        let sheet = &self.sheets[chart.sheet];
        let corners = [
            corner(sheet, "xdr:from", [left, top]),
            corner(sheet, "xdr:to", [left + width, top + height]),
        ];
        let anchor = &mut self.drawing(chart)?.tree.children[chart.anchor];
        anchor.name = "xdr:twoCellAnchor".into();
        anchor.set("xmlns:xdr", SHEET_DRAWING);
        anchor.children.retain(|child| !matches!(child.local(), "from" | "to" | "pos" | "ext"));
        anchor.children.splice(..0, corners);
        Ok(())
    }

    pub(crate) fn delete_chart(&mut self, chart: Chart) -> Result<()> {
        let drawing = self.drawing(chart)?;
        drawing.tree.children.remove(chart.anchor);
        drawing.links.remove(chart.part);
        Ok(())
    }

    pub(crate) fn add_chart(
        &mut self,
        sheet: usize,
        kind: &str,
        data: Area,
        by: Option<&str>,
    ) -> Result<Chart> {
        self.sheets[sheet].check_allows("objects")?;
        let mut plot = node(
            "chart",
            [
                node("legend", [valued("legendPos", "b"), valued("overlay", 0)]),
                valued("plotVisOnly", 1),
            ],
        );
        chart_xml::set_kind(&mut plot, kind)?;
        chart_xml::set_title(&mut plot, Some(None));
        self.plot_data(&mut plot, data, by)?;
        let is_free =
            |name: &String| self.charts(sheet).iter().all(|chart| self.chart_name(*chart) != name);
        let name = (1..).map(|number| format!("Chart {number}")).find(is_free).unwrap_or_default();

        let serial = self.next_serial();
        let drawing = self.ensure_drawing(sheet, serial)?;
        let tree = node("chartSpace", [valued("roundedCorners", 0), plot])
            .with("xmlns:c", CHART)
            .with("xmlns:a", DRAWING);
        let id = drawing.link(Part::new(
            "chart",
            format!("xl/charts/chart{serial}.xml"),
            "drawingml.chart",
            tree,
        ));
        let mut anchor = Element::parse(&format!(
            r#"<xdr:twoCellAnchor xmlns:xdr="{SHEET_DRAWING}" xmlns:a="{DRAWING}"><xdr:graphicFrame><xdr:nvGraphicFramePr>
            <xdr:cNvPr id="{serial}" name="{name}"/><xdr:cNvGraphicFramePr/></xdr:nvGraphicFramePr><xdr:xfrm/><a:graphic>
            <a:graphicData uri="{CHART}"/></a:graphic></xdr:graphicFrame><xdr:clientData/></xdr:twoCellAnchor>"#
        ))?;
        anchor.find_mut("graphicData")[0]
            .children
            .push(node("chart", []).with("xmlns:c", CHART).pointing_to(&id));
        drawing.tree.children.push(anchor);
        let chart = self.charts(sheet).pop().ok_or_else(Error::not_found)?;
        self.set_frame(chart, NEW_FRAME).map(|()| chart)
    }

    pub(crate) fn ensure_drawing(&mut self, sheet: usize, serial: u32) -> Result<&mut Part> {
        let worksheet = &mut self.sheets[sheet];
        if worksheet.part.all("drawing").next().is_none() {
            let tree = Element::new("xdr:wsDr").with("xmlns:xdr", SHEET_DRAWING);
            let id = worksheet.part.link(Part::new(
                "drawing",
                format!("xl/drawings/drawing{serial}.xml"),
                "drawing",
                tree,
            ));
            *worksheet.ensure("drawing") = Element::new("drawing").pointing_to(&id);
        }
        worksheet.part.all_mut("drawing").next().ok_or_else(Error::not_found)
    }

    /// Makes series of `data` as Excel does: text and dates along the top and the left are names
    /// and categories.
    pub(crate) fn plot_data(
        &mut self,
        plot: &mut Element,
        data: Area,
        by: Option<&str>,
    ) -> Result<()> {
        let pivot = self
            .pivots
            .iter()
            .find(|pivot| pivot.area.overlaps(data))
            .map(|pivot| pivot.chart_area());
        let data = pivot
            .or(if data.is_unbounded() { self.used_part(data, true) } else { None })
            .unwrap_or(data);
        self.calculate_for(data);
        let is_label = |place| match self.content(place) {
            Content::Number(_) => ironcalc::base::formatter::lexer::is_likely_date_number_format(
                &self.format(place).code,
            ),
            content => content != Content::Empty,
        };
        let has_corner = self.content(data.first()) == Content::Empty || pivot.is_some();
        let has_top = data.height() > 1 && (has_corner || is_label(data.at(data.top, data.right)));
        let labels = data
            .columns()
            .take(data.width() - 1)
            .take_while(|column| is_label(data.at(data.bottom, *column)))
            .count();
        let left = data.left + labels.max(usize::from(has_corner && data.width() > 1)) as i32;
        let mut body = Area { top: data.top + i32::from(has_top), left, ..data };
        let axis = match by {
            _ if pivot.is_some() => Axis::Columns,
            Some("Rows") => Axis::Rows,
            Some("Columns") => Axis::Columns,
            _ if body.height() > body.width() => Axis::Columns,
            _ => Axis::Rows,
        };
        let (first, last) = body.span(axis);
        let is_scatter = chart_xml::dimensions(plot)[0] == "xVal";
        if is_scatter && first == data.first_line(axis) && first < last {
            body = body.with_span(axis, (first + 1, last));
        }
        if body.lines(axis).count() > MAX_SERIES {
            return Err(Error::invalid_argument("A chart can have at most 255 series."));
        }
        // What lies before the body along one axis.
        let margin = |area: Area, axis| {
            Some((data.first_line(axis), body.first_line(axis) - 1))
                .filter(|(first, last)| first <= last)
                .map(|span| area.with_span(axis, span))
        };
        chart_xml::remove_series(plot, |_| true);
        for line in body.lines(axis).map(|line| body.line(axis, line)) {
            let name =
                margin(line, axis.other()).map(|cells| source("tx", &self.absolute(cells), true));
            let categories =
                margin(body, axis).map(|cells| source("cat", &self.absolute(cells), !is_scatter));
            chart_xml::add_series(
                plot,
                name.into_iter()
                    .chain(categories)
                    .chain([source("val", &self.absolute(line), false)])
                    .collect(),
            );
        }
        Ok(())
    }

    /// The cells that one of a series' children refers to.
    fn series_cells(&mut self, chart: Chart, index: usize, child: &str) -> Option<Area> {
        let area = self.resolve(
            chart.sheet,
            chart_xml::reference(chart_xml::series(self.plot(chart)).get(index)?, child)?,
        )?;
        self.calculate_for(area);
        Some(area).filter(|area| !area.is_unbounded())
    }

    pub(crate) fn series_name(&mut self, chart: Chart, index: usize) -> String {
        if let Some(area) = self.series_cells(chart, index, "tx") {
            return Vec::from_iter(area.places().map(|place| self.text(place))).join(" ");
        }
        let own = chart_xml::series(self.plot(chart))
            .get(index)
            .and_then(|series| Some(series.at("tx")?.find("v").first()?.text.clone()));
        own.unwrap_or(format!("Series{}", index + 1))
    }

    /// Null if it shows none. Without words of its own, it is the name of the only series.
    pub(crate) fn chart_title(&mut self, chart: Chart) -> Option<String> {
        let plot = self.plot(chart);
        let is_single = matches!(chart_xml::series(plot)[..], [only] if only.at("tx").is_some());
        let is_automatic = is_single
            && plot.at("autoTitleDeleted").is_none_or(|deleted| deleted.flag("val") == Some(false));
        if plot.at("title").is_none() && !is_automatic {
            return None;
        }
        let own = chart_xml::title(plot);
        Some(own.unwrap_or_else(|| {
            if is_single { self.series_name(chart, 0) } else { "Chart Title".into() }
        }))
    }

    /// A sketch: whatever the type, a column for each value of the first series.
    pub(crate) fn chart_picture(
        &mut self,
        chart: Chart,
        [width, height]: [usize; 2],
    ) -> Result<Vec<u8>> {
        let cells = self.series_cells(chart, 0, chart_xml::dimensions(self.plot(chart))[1]);
        let size = |place| {
            if let Content::Number(number) = self.content(place) { number.abs() } else { 0.0 }
        };
        let sizes =
            Vec::from_iter(cells.into_iter().flat_map(Area::places).take(width / 2).map(size));
        let mut canvas = Canvas::new(width, height, [0xff; 3]);
        let most = sizes.iter().copied().fold(f64::EPSILON, f64::max);
        for (index, size) in sizes.iter().enumerate() {
            let step = width / sizes.len();
            let top = height - (size / most * 0.9 * height as f64) as usize;
            canvas.paint(
                index * step + step / 4..(index + 1) * step,
                top..height,
                [0x44, 0x72, 0xc4],
            );
        }
        Ok(canvas.encode().map_err(anyhow::Error::from)?)
    }
}
