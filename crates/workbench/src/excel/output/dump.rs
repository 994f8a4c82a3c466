//! The workbook's state as JSON, for tests that compare it before an edit and after its undo. It
//! has no ids, and two states that a user cannot tell apart give the same JSON.

use std::collections::{BTreeSet, HashMap};

use ironcalc::base::types::ArrayKind;
use serde_json::{Map, Value, json};

use crate::excel::Workbook;
use crate::excel::formatting::borders::{EDGES, SIDES, own};
use crate::excel::formatting::format_paths::{ALIGNMENT_KEYS, FONT_KEYS};
use crate::excel::formatting::rows_columns::POINTS_A_PIXEL;
use crate::excel::formatting::styles::Style;
use crate::excel::formula::formulas::without_prefixes;
use crate::excel::formula::names::FILTER_RANGE;
use crate::excel::grid::area::{Area, Axis, Place, column_name};
use crate::excel::grid::read::{Content, MAX_CELLS};
use crate::excel::values::number;
use crate::excel::worksheets::page::{ORIENTATIONS, PAPERS};

fn sorted(addresses: impl Iterator<Item = Area>) -> Value {
    BTreeSet::from_iter(addresses).into_iter().map(Area::local_address).collect()
}

impl Workbook {
    pub(crate) fn dump_all(&mut self) -> Value {
        json!({
            "names": self.dump_names(None),
            "sheets": self.order().into_iter().map(|sheet| self.dump_sheet(sheet)).collect::<Value>(),
        })
    }

    fn dump_names(&self, scope: Option<u32>) -> Value {
        let mut names = Vec::from_iter(
            self.names.iter().filter(|name| name.scope == scope && name.name != FILTER_RANGE),
        );
        names.sort_by_key(|name| name.name.to_lowercase());
        let entry = |name: &crate::excel::Name| {
            let formula = format!("={}", without_prefixes(&name.formula));
            let comment = name.element.get("comment").unwrap_or("");
            json!({"formula": formula, "visible": !name.element.has("hidden"), "comment": comment})
        };
        names.into_iter().map(|name| (&*name.name, entry(name))).collect()
    }

    pub(crate) fn dump_values(&mut self, sheet: usize) -> anyhow::Result<Value> {
        let Some(used) = self.used_area(sheet, true) else {
            return Ok(json!({"values": [], "formulas": []}));
        };
        let area = Area { top: 1, left: 1, ..used };
        anyhow::ensure!(
            area.size() <= MAX_CELLS,
            "the sheet's values span more than 5,000,000 cells"
        );
        let values = self.matrix(area, |book, place| book.content(place).into_value());
        Ok(Value::from_iter([
            ("values", values),
            ("formulas", self.matrix(area, Self::formula_or_value)),
        ]))
    }

    pub(crate) fn dump_sheet(&mut self, index: usize) -> Value {
        let sheet = &self.sheets[index];
        let links = sheet.links.keys().map(|&(row, column)| Place { sheet: index, row, column });
        let mut dump = json!({
            "name": sheet.name,
            "visibility": sheet.visibility(),
            "tabColor": self.color(sheet.part.tree.at("sheetPr/tabColor")),
            "showGridlines": sheet.shows_gridlines(),
            "protected": sheet.is_protected(),
            "frozen": sheet.frozen(index).map(Area::local_address),
            "orientation": ORIENTATIONS.name(sheet.page("orientation")),
            "paperSize": PAPERS.name(sheet.page("paperSize")),
            "zoom": sheet.zoom(),
            "names": self.dump_names(Some(sheet.id)),
            "merges": sorted(sheet.merges.iter().copied()),
            "rows": self.dump_lines(index, Axis::Rows),
            "columns": self.dump_lines(index, Axis::Columns),
            "links": links.map(|place| (place.address(), self.hyperlink(place))).collect::<Value>(),
            "comments": sorted(self.comments(index).into_iter().map(|(_, place)| place.area())),
            "notes": sorted(self.notes(index).into_iter().map(Place::area)),
        });
        self.dump_objects(index, &mut dump);
        dump["cells"] = self.dump_cells(index);
        dump
    }

    fn dump_lines(&self, index: usize, axis: Axis) -> Value {
        let sheet = &self.sheets[index];
        let entries = sheet.lines(axis).iter().filter_map(|(&at, line)| {
            let pixels = sheet.shown_pixels(axis, at);
            let mut entry = Map::new();
            if pixels != sheet.standard(axis) {
                entry.insert("size".into(), number(f64::from(pixels) * POINTS_A_PIXEL));
            }
            if line.hidden {
                entry.insert("hidden".into(), true.into());
            }
            if let Some(style) = line.style.map(|style| self.styles.get(style)) {
                let look = self.dump_look(style, None);
                if !look.is_empty() {
                    entry.insert("format".into(), look.into());
                }
            }
            let key = if axis == Axis::Rows { at.to_string() } else { column_name(at) };
            if !entry.is_empty() { Some((key, entry)) } else { None }
        });
        entries.collect()
    }

    /// What differs from the workbook's default style, but for borders. `runs` is a cell whose runs
    /// decide the font.
    fn dump_look(&self, style: &Style, runs: Option<Place>) -> Map<String, Value> {
        let normal = self.styles.get(0);
        let fonts = FONT_KEYS
            .split(' ')
            .filter(|key| *key != "tintAndShade")
            .map(|key| format!("font.{key}"));
        let others =
            "fill.pattern fill.color fill.patternColor protection.locked protection.formulaHidden"
                .split(' ');
        let looks = fonts
            .chain(others.chain(ALIGNMENT_KEYS.split(' ')).map(String::from))
            .filter_map(|path| {
                let look = runs
                    .map_or_else(|| self.look(style, &path), |place| self.property(place, &path));
                if look != self.look(normal, &path) { Some((path, look)) } else { None }
            });
        let named = [
            ("numberFormat", &*style.code, &*normal.code),
            ("style", self.styles.name_of(style), self.styles.name_of(normal)),
        ];
        looks
            .chain(
                named
                    .into_iter()
                    .filter(|(_, own, usual)| own != usual)
                    .map(|(key, own, _)| (key.into(), own.into())),
            )
            .collect()
    }

    /// Whether a cell's own formula, or the one that spills into it, gives another result each
    /// time.
    fn is_volatile(&self, place: Place) -> bool {
        let anchor = self.array(place, ArrayKind::Dynamic).map_or(place, Area::first);
        let formula = self.sheets[place.sheet].formulas.get(&anchor.key());
        formula.is_some_and(|formula| {
            ["RAND(", "RANDBETWEEN(", "RANDARRAY(", "NOW("]
                .iter()
                .any(|name| formula.text.contains(name))
        })
    }

    fn dump_cells(&self, sheet: usize) -> Value {
        let mut places = BTreeSet::new();
        let mut has_borders = HashMap::new();
        self.each_cell(Area::whole(sheet), &mut |place, cell| {
            let style = self.styles.get(cell.get_style());
            places.insert(place);
            if *has_borders
                .entry(cell.get_style())
                .or_insert_with(|| SIDES.split(' ').any(|side| own(style, side).is_some()))
            {
                places.extend(
                    EDGES.iter().filter_map(|&(_, _, down, across)| place.offset(down, across)),
                );
            }
        });
        let lines = self.sheets[sheet].rows.values().chain(self.sheets[sheet].columns.values());
        let any_borders = has_borders.values().any(|has| *has)
            || lines
                .filter_map(|line| line.style)
                .any(|index| self.styles.get(index).border != self.styles.get(0).border);
        let mut known = HashMap::new();
        let mut look = |place, style: fn(&Self, Place) -> i32, has_runs: bool| {
            let index = style(self, place);
            let mut look = if has_runs {
                self.dump_look(self.styles.get(index), Some(place))
            } else {
                known
                    .entry(index)
                    .or_insert_with(|| self.dump_look(self.styles.get(index), None))
                    .clone()
            };
            if !any_borders {
                return look;
            }
            for side in SIDES.split(' ') {
                let Some(line) = self.seen(place, side, style) else { continue };
                let words = ["style", "weight", "color"]
                    .map(|key| self.border_look(Some(line), key).as_str().unwrap_or("").to_owned());
                look.insert(format!("borders.{side}"), words.join(" ").into());
            }
            look
        };
        let cells = places.into_iter().filter_map(|place| {
            let content = self.content(place);
            let has_runs = self.runs(place).is_some();
            let mut format = look(place, Self::style, has_runs);
            if content == Content::Empty && format == look(place, Self::line_style, false) {
                return None;
            }
            format.shift_remove("numberFormat");
            let mut cell = vec![
                ("type", content.kind().into()),
                ("value", if self.is_volatile(place) { Value::Null } else { content.into_value() }),
            ];
            cell.extend(self.formula(place).map(|formula| ("formula", formula.into())));
            cell.extend([
                ("numberFormat", self.format(place).code.as_str().into()),
                ("format", format.into()),
            ]);
            if has_runs {
                cell.push(("rich", true.into()));
            }
            Some((place.address(), Value::from_iter(cell)))
        });
        cells.collect()
    }
}
