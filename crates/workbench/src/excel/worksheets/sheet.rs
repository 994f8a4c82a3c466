//! A worksheet, but for its cells. What is asked often is taken out of its XML, and put back when
//! it is saved.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use regex::Regex;

use crate::excel::file::element::Element;
use crate::excel::file::parts::Part;
use crate::excel::formatting::rows_columns::Line;
use crate::excel::formula::formulas::Formula;
use crate::excel::formula::syntax::copied;
use crate::excel::grid::area::{Area, Axis, Place};
use crate::ooxml::Package;
use crate::protocol::{Error, Result};

/// The children of `worksheet`.
pub const ORDER: &str = "sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr \
                         sheetProtection protectedRanges scenarios autoFilter sortState \
                         dataConsolidate customSheetViews mergeCells phoneticPr \
                         conditionalFormatting dataValidations hyperlinks printOptions pageMargins \
                         pageSetup headerFooter rowBreaks colBreaks customProperties cellWatches \
                         ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF drawingHF \
                         picture oleObjects controls AlternateContent webPublishItems tableParts \
                         extLst";
/// A link on more cells than this is kept on the first so many.
const MAX_LINKED_CELLS: usize = 20_000;

#[derive(Clone, Default, PartialEq)]
pub struct Sheet {
    pub name: String,
    /// Its `sheetId`.
    pub id: u32,
    /// `hidden` or `veryHidden`, or nothing.
    pub state: String,
    pub deleted: bool,
    pub part: Part,
    pub rows: BTreeMap<i32, Line>,
    pub columns: BTreeMap<i32, Line>,
    pub merges: Vec<Area>,
    /// `hyperlink` elements, with their address in `_address`.
    pub links: BTreeMap<(i32, i32), Element>,
    pub formulas: BTreeMap<(i32, i32), Formula>,
    pub selection: Vec<Area>,
    /// Whether it has data tables or pictures in cells, which are lost when its cells are written
    /// out again.
    pub has_odd_cells: bool,
}

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// The attributes of a start tag, none of which is escaped.
fn attributes(tag: &str) -> Element {
    let mut pieces = tag.split(['"', '\'']);
    let next = || {
        Some((
            pieces.next()?.trim_end_matches(['=', ' ']).split_whitespace().last()?.into(),
            pieces.next()?.into(),
        ))
    };
    Element { attributes: std::iter::from_fn(next).collect(), ..Element::default() }
}

/// The cell whose child starts at `at`. There can be millions, so they are not parsed as XML a
/// second time.
pub fn cell_before(cells: &str, at: usize) -> Option<(i32, i32)> {
    Some(Area::parse(0, attributes(&cells[cells[..at].rfind('<')?..at]).get("r")?)?.first().key())
}

/// The text of each formula, with shared ones written out.
pub fn formulas(cells: &str) -> HashMap<(i32, i32), String> {
    static FORMULA: LazyLock<Regex> = LazyLock::new(|| pattern(r"<(?:[a-z]+:)?f(?: [^>]*)?>[^<]*"));
    let mut all = HashMap::new();
    let mut sources = HashMap::new();
    for found in FORMULA.find_iter(cells) {
        let Some(((row, column), (tag, text))) =
            cell_before(cells, found.start()).zip(found.as_str().split_once('>'))
        else {
            continue;
        };
        let unescaped = || {
            Element::parse(&format!("<f>{text}</f>"))
                .map(|element| element.text)
                .unwrap_or_default()
        };
        let text = if text.contains('&') { unescaped() } else { text.trim().to_owned() };
        match attributes(tag).number::<u32>("si") {
            Some(group) if text.is_empty() => {
                let source: Option<&(i32, i32, String)> = sources.get(&group);
                all.extend(source.map(|(top, left, text)| {
                    ((row, column), copied(text, [row - top, column - left]))
                }));
            }
            group => {
                sources.extend(group.map(|group| (group, (row, column, text.clone()))));
                all.extend(Some(((row, column), text)).filter(|(_, text)| !text.is_empty()));
            }
        }
    }
    all
}

impl Sheet {
    /// Returns the sheet, and the text of its cells.
    pub fn read(
        package: &mut Package,
        mut part: Part,
        entry: &Element,
        index: usize,
    ) -> anyhow::Result<(Self, String)> {
        static DATA: LazyLock<Regex> = LazyLock::new(|| pattern("sheetData>"));
        static ROW: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"<(?:[a-z]+:)?row [^>]*(?:ht|hidden|customFormat|outlineLevel|collapsed)=[^>]*>",
            )
        });
        let mut text = package.text(&part.target)?;
        let cells: String = match Vec::from_iter(DATA.find_iter(&text).map(|found| found.end()))[..]
        {
            [start, .., end] => {
                text.drain(start..text[..end].rfind('<').unwrap_or(start)).collect()
            }
            _ => String::new(),
        };
        part.fill(package, Element::parse(&text), 1)?;

        let tree = &part.tree;
        let area = |element: &Element| Area::parse(index, element.get("ref")?);
        let rows = ROW.find_iter(&cells).map(|found| attributes(found.as_str()));
        let columns = tree.list("cols").iter().flat_map(|column| {
            let numbers = column.number("min").unwrap_or(1)
                ..=column.number("max").unwrap_or(0).min(Axis::Columns.last());
            numbers.zip(std::iter::repeat(Line::read(column, Axis::Columns)))
        });
        let targets: HashMap<_, _> =
            part.links.iter().map(|link| (&*link.id, &link.target)).collect();
        let links = tree.list("hyperlinks").iter().flat_map(|source| {
            let mut link = Element::new("hyperlink");
            link.attributes.extend(
                source
                    .attributes
                    .iter()
                    .filter(|(name, _)| name == "location" || name == "tooltip")
                    .cloned(),
            );
            if let Some(address) = source.relationship().and_then(|id| targets.get(id)) {
                link.set("_address", address);
            }
            area(source)
                .into_iter()
                .flat_map(Area::places)
                .take(MAX_LINKED_CELLS)
                .map(move |place| (place.key(), link.clone()))
        });
        let selected = tree
            .at("sheetViews/sheetView")
            .and_then(|view| view.all("selection").last()?.get("sqref"));
        let selection = selected
            .and_then(|list| list.split(' ').map(|address| Area::parse(index, address)).collect());
        let sheet = Self {
            name: entry.get("name").unwrap_or_default().to_owned(),
            id: entry.number("sheetId").unwrap_or_default(),
            state: entry
                .get("state")
                .filter(|state| *state != "visible")
                .unwrap_or_default()
                .to_owned(),
            rows: rows
                .filter_map(|row| Some((row.number("r")?, Line::read(&row, Axis::Rows))))
                .collect(),
            columns: columns.collect(),
            merges: tree.list("mergeCells").iter().filter_map(area).collect(),
            links: links.collect(),
            selection: selection.unwrap_or(vec![Place { sheet: index, row: 1, column: 1 }.area()]),
            has_odd_cells: pattern(r#" vm="|t="dataTable""#).is_match(&cells),
            ..Self::default()
        };
        Ok((Self { part, ..sheet }, cells))
    }

    pub fn is_visible(&self) -> bool {
        self.state.is_empty()
    }

    /// An `Excel.SheetVisibility`.
    pub fn visibility(&self) -> &'static str {
        match &*self.state {
            "" => "Visible",
            "hidden" => "Hidden",
            _ => "VeryHidden",
        }
    }

    /// A child of `worksheet`, which is added if there is none.
    pub fn ensure(&mut self, name: &str) -> &mut Element {
        self.part.tree.ensure(name, ORDER)
    }

    pub fn is_protected(&self) -> bool {
        self.part.tree.at("sheetProtection").is_some_and(|protection| protection.has("sheet"))
    }

    /// Whether the protection's settings allow what one of its attributes names.
    pub fn allows(&self, action: &str) -> bool {
        let is_barred =
            self.part.tree.at("sheetProtection").and_then(|protection| protection.flag(action));
        !is_barred.unwrap_or(!matches!(
            action,
            "objects" | "scenarios" | "selectLockedCells" | "selectUnlockedCells"
        ))
    }

    pub fn check_allows(&self, action: &str) -> Result<()> {
        if self.is_protected() && !self.allows(action) { Err(access_denied()) } else { Ok(()) }
    }

    pub fn check_unprotected(&self) -> Result<()> {
        if self.is_protected() { Err(access_denied()) } else { Ok(()) }
    }
}

pub fn access_denied() -> Error {
    Error::new("AccessDenied", "You cannot perform the requested operation.")
}

pub fn invalid_operation(message: &str) -> Error {
    Error::new("InvalidOperation", message)
}

pub fn already_exists() -> Error {
    Error::new("ItemAlreadyExists", "A resource with the same name or identifier already exists.")
}
