//! A sheet's settings for the screen and for paper.

use serde_json::{Value, json};

use super::sheet::Sheet;
use crate::excel::file::element::Element;
use crate::excel::grid::area::{Area, Axis};
use crate::excel::grid::shift::Shift;
use crate::excel::values::{Choices, fields, within};
use crate::protocol::{Error, Result};

/// The children of `sheetPr`.
pub const PROPERTIES: &str = "tabColor outlinePr pageSetUpPr";
pub const ORIENTATIONS: Choices = Choices("Portrait Landscape");
pub const PAPERS: Choices = Choices(
    "Letter=1 LetterSmall=2 Tabloid=3 Ledger=4 Legal=5 Statement=6 Executive=7 A3=8 A4=9 \
     A4Small=10 A5=11 B4=12 B5=13 Folio=14 Quatro=15 Paper10x14=16 Paper11x17=17 Note=18 \
     Envelope9=19 Envelope10=20 Envelope11=21 Envelope12=22 Envelope14=23 Csheet=24 Dsheet=25 \
     Esheet=26 EnvelopeDL=27 EnvelopeC5=28 EnvelopeC3=29 EnvelopeC4=30 EnvelopeC6=31 \
     EnvelopeC65=32 EnvelopeB4=33 EnvelopeB5=34 EnvelopeB6=35 EnvelopeItaly=36 EnvelopeMonarch=37 \
     EnvelopePersonal=38 FanfoldUS=39 FanfoldStdGerman=40 FanfoldLegalGerman=41",
);

impl Sheet {
    pub fn view_mut(&mut self) -> &mut Element {
        let view = self.ensure("sheetViews").ensure("sheetView", "");
        view.set("workbookViewId", view.number("workbookViewId").unwrap_or(0));
        view
    }

    pub fn shows_gridlines(&self) -> bool {
        self.part
            .tree
            .at("sheetViews/sheetView")
            .and_then(|view| view.flag("showGridLines"))
            .unwrap_or(true)
    }

    /// The cells in the frozen corner, or the frozen rows or columns.
    pub fn frozen(&self, sheet: usize) -> Option<Area> {
        let pane = self.part.tree.at("sheetViews/sheetView/pane");
        let pane =
            pane.filter(|pane| pane.get("state").is_some_and(|state| state.starts_with("frozen")))?;
        let [rows, columns] = ["ySplit", "xSplit"].map(|name| {
            pane.number::<f64>(name).map(|split| split as i32).filter(|split| *split > 0)
        });
        let whole = rows.or(columns).map(|_| Area::whole(sheet))?;
        Some(Area {
            bottom: rows.unwrap_or(whole.bottom),
            right: columns.unwrap_or(whole.right),
            ..whole
        })
    }

    /// Everything above and to the left of `area` is frozen with it.
    pub fn freeze(&mut self, area: Option<Area>) {
        let view = self.view_mut();
        view.children.retain(|child| !child.is("pane") && !child.is("selection"));
        let Some(area) = area else { return };
        let rows = area.bottom % Axis::Rows.last();
        let columns = area.right % Axis::Columns.last();
        let active = match (rows, columns) {
            (0, 0) => return,
            (_, 0) => "bottomLeft",
            (0, _) => "topRight",
            _ => "bottomRight",
        };
        let pane =
            Element::new("pane").with("topLeftCell", area.at(rows + 1, columns + 1).address());
        let pane = view.insert(pane.with("activePane", active).with("state", "frozen"), "");
        pane.set_unless("xSplit", columns, 0);
        pane.set_unless("ySplit", rows, 0);
    }

    pub fn page(&self, attribute: &str) -> Option<&str> {
        self.part.tree.at("pageSetup")?.get(attribute)
    }

    /// An `Excel.PageLayoutZoomOptions`. What does not apply is null, and 0 pages means as many as
    /// it takes.
    pub fn zoom(&self) -> Value {
        let fits =
            self.part.tree.at("sheetPr/pageSetUpPr").is_some_and(|setup| setup.has("fitToPage"));
        let number =
            |name, usual: u32| self.page(name).and_then(|text| text.parse().ok()).unwrap_or(usual);
        json!({
            "scale": if fits { None } else { Some(number("scale", 100)) },
            "horizontalFitToPages": if fits { Some(number("fitToWidth", 1)) } else { None },
            "verticalFitToPages": if fits { Some(number("fitToHeight", 1)) } else { None },
        })
    }

    /// A number of pages that is left out stays as it was, which at first is 1.
    pub fn set_zoom(&mut self, zoom: &Value) -> Result<()> {
        let given = fields(zoom, "scale horizontalFitToPages verticalFitToPages")?;
        let fits = given.iter().any(|(key, _)| *key != "scale");
        if given.is_empty() || fits && !zoom["scale"].is_null() {
            return Err(Error::invalid_argument("A zoom is either a scale or a number of pages."));
        }
        for (key, value) in given {
            let (attribute, number) = match key {
                "scale" => (key, within(value, 10.0, 400.0)?),
                "horizontalFitToPages" => ("fitToWidth", within(value, 0.0, 32_767.0)?),
                _ => ("fitToHeight", within(value, 0.0, 32_767.0)?),
            };
            self.ensure("pageSetup").set(attribute, number as u32);
        }
        self.ensure("sheetPr").ensure("pageSetUpPr", PROPERTIES).set_flag("fitToPage", fits, false);
        Ok(())
    }

    /// Moves the frozen panes and the page breaks with whole rows or columns.
    pub fn shift_page(&mut self, shift: Shift) {
        if let Some(old) = self.frozen(shift.gap.sheet) {
            let other = old.with_span(shift.axis, (1, shift.axis.last()));
            let new = shift.area(old).unwrap_or(other);
            if new != old {
                self.freeze(Some(new));
            }
        }
        if let Some(breaks) =
            self.part.tree.at_mut(if shift.axis == Axis::Rows { "rowBreaks" } else { "colBreaks" })
        {
            let moved = |page_break: &Element| shift.line(page_break.number::<i32>("id")? + 1);
            breaks.children.retain_mut(|page_break| {
                moved(page_break).map(|line| page_break.set("id", line - 1)).is_some()
            });
            breaks.recount();
            breaks.set(
                "manualBreakCount",
                breaks.children.iter().filter(|page_break| page_break.has("man")).count(),
            );
        }
    }
}
