//! Pivot tables. The file's are saved as they came until they change; after that, and new ones,
//! only as their cells.

use std::collections::BTreeMap;
use std::sync::Arc;

use ironcalc::base::types::Cell;

use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::file::parts::Part;
use crate::excel::formatting::format_paths::set_look;
use crate::excel::formula::syntax::same;
use crate::excel::grid::area::{Area, Axis, Place};
use crate::excel::grid::read::Content;
use crate::excel::grid::shift::Shift;
use crate::excel::values::Choices;
use crate::excel::worksheets::sheet::{already_exists, invalid_operation};
use crate::protocol::{Error, Result};

pub const FUNCTIONS: Choices = Choices(
    "Sum Count Average Max Min Product CountNumbers=countNums StandardDeviation=stdDev \
     StandardDeviationP=stdDevp Variance=var VarianceP=varp",
);
/// The rows and columns that a pivot table without fields takes up.
const PLACEHOLDER: (i32, i32) = (18, 3);

/// The indexes of the row, column and filter fields in [`Pivot::axes`].
pub const ROWS: usize = 0;
pub const COLUMNS: usize = 1;
pub const FILTERS: usize = 2;

/// A column of the source, as it was at the last refresh.
#[derive(Default)]
pub struct Field {
    pub name: String,
    pub code: String,
    pub values: Vec<Content>,
}

#[derive(Clone)]
pub struct Datum {
    pub id: u32,
    pub field: String,
    pub name: String,
    /// An `Excel.AggregationFunction`.
    pub function: &'static str,
    pub code: String,
}

#[derive(Clone)]
pub struct Pivot {
    pub id: u32,
    pub name: String,
    /// Without the filters, which are above it.
    pub area: Area,
    /// An address or a name.
    pub source: String,
    pub fields: Arc<Vec<Field>>,
    pub axes: [Vec<String>; 3],
    pub data: Vec<Datum>,
    /// The items that slicers let through, by field.
    pub selections: BTreeMap<String, Vec<String>>,
    /// The names of its part and of its cache's, while it is as the file has it.
    pub parts: Option<(String, String)>,
}

impl Datum {
    pub fn usual_name(&self) -> String {
        let word = match self.function {
            "CountNumbers" => "Count",
            "StandardDeviation" => "StdDev",
            "StandardDeviationP" => "StdDevp",
            "Variance" => "Var",
            "VarianceP" => "Varp",
            word => word,
        };
        format!("{word} of {}", self.field)
    }
}

impl Pivot {
    pub fn field(&self, name: &str) -> Result<&Field> {
        self.fields.iter().find(|field| same(&field.name, name)).ok_or_else(Error::not_found)
    }

    pub fn unused_name(&self, wanted: &str) -> String {
        let is_free = |name: &String| {
            self.field(name).is_err() && self.data.iter().all(|datum| !same(&datum.name, name))
        };
        [wanted.to_owned()]
            .into_iter()
            .chain((2..).map(|number| format!("{wanted}{number}")))
            .find(is_free)
            .unwrap_or_default()
    }

    /// Its cells and those of its filters.
    pub fn areas(&self) -> Vec<Area> {
        let count = self.axes[FILTERS].len() as i32;
        let first = if count > 0 { self.area.first().offset(-1 - count, 0) } else { None };
        let filters = first.map(|first| first.extended(count, 2));
        [self.area].into_iter().chain(filters).collect()
    }

    fn is_bare(&self) -> bool {
        self.axes[ROWS].is_empty() && self.axes[COLUMNS].is_empty() && self.data.is_empty()
    }

    /// What a chart of it plots: no grand totals, and one row of headers.
    pub fn chart_area(&self) -> Area {
        let area = self.area;
        let levels = self.axes[COLUMNS].len() as i32;
        let totals = if levels > 0 { self.data.len() as i32 } else { 0 };
        let top = area.bottom.min(area.top + levels + i32::from(totals > 1));
        let bottom = top.max(area.bottom - i32::from(!self.axes[ROWS].is_empty()));
        Area { top, bottom, right: area.left.max(area.right - totals), ..area }
    }
}

impl Workbook {
    pub(crate) fn read_pivots(&mut self) {
        for sheet in 0..self.sheets.len() {
            let pivots = Vec::from_iter(
                self.sheets[sheet]
                    .part
                    .all("pivotTable")
                    .filter_map(|part| self.read_pivot(sheet, part)),
            );
            for pivot in pivots {
                let id = self.next_serial();
                self.pivots.push(Pivot { id, ..pivot });
            }
        }
    }

    fn read_pivot(&self, sheet: usize, Part { tree, target, links, .. }: &Part) -> Option<Pivot> {
        let cache = self
            .part
            .all("pivotCacheDefinition")
            .find(|cache| links.iter().any(|link| link.target == cache.target))?;
        let names = Vec::from_iter(
            cache
                .tree
                .list("cacheFields")
                .iter()
                .map(|field| field.get("name").unwrap_or_default().to_owned()),
        );
        let field = |element: &Element| {
            names.get(element.number::<usize>("x").or(element.number("fld"))?).cloned()
        };
        let datum = |(element, id): (&Element, u32)| {
            let function = FUNCTIONS.name(element.get("subtotal"));
            let code = self.styles.code(element.number("numFmtId").unwrap_or(0));
            Some(Datum {
                id,
                field: field(element)?,
                name: element.get("name").unwrap_or_default().into(),
                function,
                code,
            })
        };
        let source = cache.tree.at("cacheSource/worksheetSource").and_then(|source| {
            let area = || Area::parse(self.sheet_named(source.get("sheet")?)?, source.get("ref")?);
            source.get("name").map(str::to_owned).or_else(|| area().map(|area| self.absolute(area)))
        });
        Some(Pivot {
            id: 0,
            name: tree.get("name")?.into(),
            area: Area::parse(sheet, tree.at("location")?.get("ref")?)?,
            source: source.unwrap_or_default(),
            axes: ["rowFields", "colFields", "pageFields"]
                .map(|list| tree.list(list).iter().filter_map(field).collect()),
            data: tree.list("dataFields").iter().zip(0..).filter_map(datum).collect(),
            fields: Arc::new(
                names.iter().map(|name| Field { name: name.clone(), ..Field::default() }).collect(),
            ),
            selections: BTreeMap::new(),
            parts: Some((target.clone(), cache.target.clone())),
        })
    }

    pub(crate) fn pivot(&self, id: &u32) -> Result<Pivot> {
        self.pivots.iter().find(|pivot| pivot.id == *id).cloned().ok_or_else(Error::not_found)
    }

    pub(crate) fn pivot_areas(&self, sheet: usize) -> Vec<Area> {
        self.pivots
            .iter()
            .filter(|pivot| pivot.area.sheet == sheet)
            .flat_map(Pivot::areas)
            .collect()
    }

    pub(crate) fn shift_pivots(&mut self, shift: Shift) {
        self.pivots
            .retain_mut(|pivot| shift.area(pivot.area).map(|area| pivot.area = area).is_some());
    }

    /// Brings the parts of the file's pivot tables up to date with where they and their sources
    /// are, or removes them.
    pub(crate) fn store_pivots(&mut self) {
        let stored =
            Vec::from_iter(self.pivots.iter().filter_map(|pivot| {
                Some((pivot.parts.clone()?, pivot.area, pivot.source.clone()))
            }));
        for sheet in &mut self.sheets {
            sheet.part.links.retain_mut(|part| {
                let Some((_, area, _)) =
                    stored.iter().find(|((target, _), ..)| *target == part.target)
                else {
                    return !part.is("pivotTable");
                };
                if let Some(location) = part.tree.at_mut("location") {
                    location.set("ref", area.corners());
                }
                true
            });
        }
        for ((_, cache), area, source) in stored {
            let cells = self
                .resolve(area.sheet, &source)
                .map(|cells| (self.sheets[cells.sheet].name.clone(), cells.corners()));
            let cache = self.part.all_mut("pivotCacheDefinition").find(|part| part.target == cache);
            match (cache.and_then(|part| part.tree.at_mut("cacheSource/worksheetSource")), cells) {
                (Some(element), Some((sheet, cells))) if source.contains('!') => {
                    element.unset("name");
                    element.set("ref", cells);
                    element.set("sheet", sheet);
                }
                (Some(element), Some(_)) => element.set("name", source),
                _ => {}
            }
        }
    }

    fn read_source(&mut self, sheet: usize, source: &str) -> Result<Arc<Vec<Field>>> {
        let whole =
            self.table_named(source).map(|table| Area { top: table.area.top, ..table.body() });
        let area = whole.or_else(|| self.resolve(sheet, source)).filter(|area| area.height() > 1);
        let area = area.ok_or_else(|| {
            Error::invalid_argument("The source must have headers and at least one row.")
        })?;
        let area = Area { right: area.right, ..self.sample(area) };
        let mut fields = Vec::<Field>::new();
        self.calculate_for(area);
        for header in area.line(Axis::Rows, area.top).places() {
            let wanted = self.text(header);
            let cells = Area { top: area.top + 1, ..area.line(Axis::Columns, header.column) };
            if wanted.is_empty() {
                return Err(Error::invalid_argument(
                    "Each column of the source must have a header.",
                ));
            }
            let mut names =
                [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted}{number}")));
            let name = names
                .find(|name| fields.iter().all(|field| !same(&field.name, name)))
                .unwrap_or_default();
            let code = self.format(cells.first()).code.clone();
            let values = cells.places().map(|place| self.content(place)).collect();
            fields.push(Field { name, code, values });
        }
        Ok(Arc::new(fields))
    }

    pub(crate) fn add_pivot(&mut self, name: String, source: String, at: Place) -> Result<u32> {
        self.sheets[at.sheet].check_unprotected()?;
        if self.pivots.iter().any(|pivot| pivot.area.sheet == at.sheet && same(&pivot.name, &name))
        {
            return Err(already_exists());
        }
        let fields = self.read_source(at.sheet, &source)?;
        let area = at.extended(PLACEHOLDER.0, PLACEHOLDER.1);
        self.check_table_room(at.area(), None)?;
        let id = self.next_serial();
        let (axes, data, selections) = Default::default();
        self.pivots.push(Pivot {
            id,
            name,
            area,
            source,
            fields,
            axes,
            data,
            selections,
            parts: None,
        });
        Ok(id)
    }

    /// Reads the source again. Fields that it no longer has drop out.
    pub(crate) fn refreshed(&mut self, mut pivot: Pivot) -> Result<Pivot> {
        pivot.fields = self.read_source(pivot.area.sheet, &pivot.source)?;
        let known = pivot.clone();
        for axis in &mut pivot.axes {
            axis.retain(|name| known.field(name).is_ok());
        }
        pivot.data.retain(|datum| known.field(&datum.field).is_ok());
        pivot.selections.retain(|name, _| known.field(name).is_ok());
        pivot.parts = None;
        Ok(pivot)
    }

    /// With its records, which one from the file has not read yet.
    pub(crate) fn loaded(&mut self, pivot: &Pivot) -> Result<Pivot> {
        if pivot.parts.is_some() { self.refreshed(pivot.clone()) } else { Ok(pivot.clone()) }
    }

    pub(crate) fn remove_pivot(&mut self, pivot: &Pivot) -> Result<()> {
        self.sheets[pivot.area.sheet].check_allows("pivotTables")?;
        self.pivots.retain(|other| other.id != pivot.id);
        for area in pivot.areas().into_iter().skip(usize::from(pivot.is_bare())) {
            for (place, _) in self.cells_in(area) {
                self.set_content(place, Cell::EmptyCell { s: self.line_style(place) })
            }
        }
        Ok(())
    }

    /// Draws a pivot table in the place of its former self, over whatever else is there but tables
    /// and pivot tables.
    pub(crate) fn redraw(&mut self, mut pivot: Pivot) -> Result<()> {
        let old = self.pivot(&pivot.id)?;
        let grid = self.lay_out(&pivot)?;
        let filters = pivot.axes[FILTERS].len() as i32;
        let first = Place {
            row: pivot.area.top.max(if filters > 0 { filters + 2 } else { 1 }),
            ..pivot.area.first()
        };
        let (rows, columns) =
            if pivot.is_bare() { PLACEHOLDER } else { (grid.len() as i32, grid[0].len() as i32) };
        first
            .offset(rows - 1, columns - 1)
            .ok_or_else(|| invalid_operation("The PivotTable does not fit on the sheet."))?;
        pivot.area = first.extended(rows, columns);
        let drawn = Vec::from_iter(pivot.areas().into_iter().skip(usize::from(pivot.is_bare())));
        let others = self.pivots.iter().filter(|other| other.id != pivot.id).flat_map(Pivot::areas);
        if others
            .chain(self.tables.iter().map(|table| table.area))
            .any(|other| drawn.iter().any(|own| own.overlaps(other)))
        {
            return Err(invalid_operation(
                "A PivotTable cannot overlap a table or another PivotTable.",
            ));
        }
        let index = self.pivots.iter().position(|other| other.id == pivot.id).unwrap_or_default();
        self.remove_pivot(&old)?;

        let grid = if pivot.is_bare() { Vec::new() } else { grid };
        let cells = pivot.area.places().zip(grid.into_iter().flatten());
        let pages = pivot.axes[FILTERS].iter().flat_map(|name| {
            match pivot.selections.get(name).map(Vec::as_slice) {
                None => [name.clone(), "(All)".into()],
                Some([one]) => [name.clone(), one.clone()],
                Some(_) => [name.clone(), "(Multiple Items)".into()],
            }
        });
        let pages = pivot
            .areas()
            .into_iter()
            .skip(1)
            .flat_map(Area::places)
            .zip(pages.map(|text| Content::Text(text).into()));
        for (place, entry) in cells.chain(pages) {
            let mut style = self.styles.get(0).clone();
            style.code = entry.code.unwrap_or(style.code);
            set_look(&mut style, "indentLevel", &entry.indent.into())?;
            let s = self.style_for(style);
            let cell = match entry.content {
                Content::Empty => Cell::EmptyCell { s },
                Content::Number(v) => Cell::NumberCell { v, s },
                Content::Boolean(v) => Cell::BooleanCell { v, s },
                Content::Error(ei) => Cell::ErrorCell { ei, s },
                Content::Text(text) => self.text_cell(&text, s),
            };
            self.set_content(place, cell);
        }
        for area in drawn {
            let old = Vec::from_iter(
                area.columns()
                    .map(|column| (column, self.sheets[area.sheet].points(Axis::Columns, column))),
            );
            let lines = self.sheets[area.sheet].columns.clone();
            self.unmerge(area);
            self.autofit(area, Axis::Columns).ok();
            let sheet = &mut self.sheets[area.sheet];
            for (column, points) in old {
                if sheet.points(Axis::Columns, column) <= points {
                    sheet.edit_line(Axis::Columns, column, |line| {
                        *line = lines.get(&column).cloned().unwrap_or_default()
                    });
                }
            }
        }
        self.pivots.insert(index, pivot);
        Ok(())
    }
}
