//! `getCellProperties` and `setCellProperties`, and their like for rows and columns.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::borders::{BORDER_KEYS, SIDES};
use super::format_paths::{ALIGNMENT_KEYS, FILL_KEYS, FONT_KEYS, set_look};
use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::grid::area::{Area, Axis, Place};
use crate::excel::grid::read::{Content, MAX_CELLS};
use crate::excel::grid::write::{MAX_TEXT_LENGTH, check_size};
use crate::excel::values::{fields, number, parsed, plain_text};
use crate::profile::Profile;
use crate::protocol::{Error, Result};

const MAX_ADDRESS_LENGTH: usize = 2079;

/// The keys for whether a row or column is hidden, for its index, and for its size.
fn line_keys(axis: Option<Axis>) -> [&'static str; 3] {
    match axis {
        Some(Axis::Rows) => ["rowHidden", "rowIndex", "rowHeight"],
        Some(Axis::Columns) => ["columnHidden", "columnIndex", "columnWidth"],
        None => [""; 3],
    }
}

fn format_keys(axis: Option<Axis>) -> String {
    format!(
        "font fill borders protection {ALIGNMENT_KEYS} useStandardHeight useStandardWidth {}",
        line_keys(axis)[2]
    )
}

/// A property to read, under its key, or a record of them.
enum Wanted {
    Path(String),
    Record(Vec<(String, Wanted)>),
}

impl Wanted {
    fn record<'a>(keys: impl Iterator<Item = &'a str>, each: impl Fn(&str) -> Self) -> Self {
        Self::Record(keys.map(|key| (key.to_owned(), each(key))).collect())
    }

    fn read(options: &Value, keys: &str, axis: Option<Axis>) -> Result<Self> {
        let mut record = Vec::new();
        for (key, value) in fields(options, keys.trim())? {
            let chosen = |keys| -> Result<Vec<&str>> {
                let all = fields(value, keys)?
                    .into_iter()
                    .map(|(key, on)| Ok(parsed::<bool>(on)?.then_some(key)));
                all.filter_map(Result::transpose).collect()
            };
            let below = |group: &str, keys: &[&str]| {
                Self::record(keys.iter().copied(), |key| Self::Path(format!("{group}.{key}")))
            };
            let wanted = match key {
                "format" => Self::read(value, &format_keys(axis), axis)?,
                "font" => below(key, &chosen(FONT_KEYS)?),
                "fill" => below(key, &chosen(FILL_KEYS)?),
                "borders" => {
                    let keys = chosen(BORDER_KEYS)?;
                    Self::record(SIDES.split(' ').chain(["horizontal", "vertical"]), |side| {
                        below(side, &keys)
                    })
                }
                _ if !parsed::<bool>(value)? => continue,
                "protection" => below(key, &["locked", "formulaHidden"]),
                _ => Self::Path(key.to_owned()),
            };
            record.push((key.to_owned(), wanted));
        }
        Ok(Self::Record(record))
    }

    fn fill(&self, read: &mut dyn FnMut(&str) -> Value) -> Value {
        match self {
            Self::Path(path) => read(path),
            Self::Record(fields) => {
                let values = fields.iter().map(|(key, wanted)| (key.clone(), wanted.fill(read)));
                values
                    .filter(|(key, value)| !value.is_null() || key != "hyperlink")
                    .collect::<Map<_, _>>()
                    .into()
            }
        }
    }
}

impl Workbook {
    /// The keys that reading and writing have in common. Runs came with ExcelApi 1.18.
    fn common_keys(&self) -> &'static str {
        match self.profile {
            Profile::Ltsc2021 | Profile::Ltsc2024 => "hyperlink style format",
            _ => "hyperlink style format textRuns",
        }
    }

    pub(crate) fn hyperlink(&self, place: Place) -> Value {
        let Some(link) = self.sheets[place.sheet].links.get(&place.key()) else {
            return Value::Null;
        };
        let keys =
            [("address", "_address"), ("documentReference", "location"), ("screenTip", "tooltip")];
        let known = keys
            .into_iter()
            .filter_map(|(key, attribute)| Some((key, link.get(attribute)?.to_owned())));
        known.chain([("textToDisplay", self.text(place))]).collect()
    }

    pub(crate) fn property(&self, place: Place, path: &str) -> Value {
        let sheet = &self.sheets[place.sheet];
        let is_standard =
            |axis, number| (sheet.pixels(axis, number) == sheet.standard(axis)).into();
        match path {
            "hyperlink" => self.hyperlink(place),
            "textRuns" => self.text_runs(place),
            "style" => self.styles.name_of(self.format(place)).into(),
            "address" | "addressLocal" => self.address(place.area()).into(),
            "hidden" => (sheet.is_hidden(Axis::Rows, place.row)
                || sheet.is_hidden(Axis::Columns, place.column))
            .into(),
            "useStandardHeight" => is_standard(Axis::Rows, place.row),
            "useStandardWidth" => is_standard(Axis::Columns, place.column),
            _ => match path.split_once('.') {
                Some(("font", key)) => self.cell_font(place, key),
                None | Some(("fill" | "protection", _)) => self.look(self.format(place), path),
                Some((side, key)) => self.border_look(self.seen(place, side, Self::style), key),
            },
        }
    }

    /// The web and the Mac name no pattern for a solid fill, nor for none, which differs from white
    /// only in having no tint (OfficeDev/office-js#4900).
    fn told_property(&self, place: Place, path: &str) -> Value {
        if !matches!(self.profile, Profile::Web | Profile::Mac) || !path.starts_with("fill.") {
            return self.property(place, path);
        }
        match (self.property(place, "fill.pattern").as_str(), path) {
            (Some("None" | "Solid"), "fill.pattern") | (Some("None"), "fill.tintAndShade") => {
                Value::Null
            }
            (Some("None"), "fill.color") if self.profile == Profile::Web => "".into(),
            _ => self.property(place, path),
        }
    }

    pub(crate) fn cell_properties(&mut self, area: Area, options: &Value) -> Result<Value> {
        let wanted = Wanted::read(
            options,
            &format!("address addressLocal hidden {}", self.common_keys()),
            None,
        )?;
        if area.is_unbounded() || area.size() > MAX_CELLS {
            return Err(Error::invalid_argument("The cells of so large a range cannot be read."));
        }
        // A link's text may be the result of a formula.
        if self.sheets[area.sheet].links.range((area.top, 0)..(area.bottom + 1, 0)).next().is_some()
        {
            self.calculate_for(area);
        }
        let cell = |place| wanted.fill(&mut |path| self.told_property(place, path));
        Ok(area
            .rows()
            .map(|row| area.line(Axis::Rows, row).places().map(cell).collect::<Value>())
            .collect())
    }

    pub(crate) fn line_properties(
        &mut self,
        area: Area,
        axis: Axis,
        options: &Value,
    ) -> Result<Value> {
        let [hidden, index, size] = line_keys(Some(axis));
        let keys = format!("address addressLocal hidden {hidden} {index} {}", self.common_keys());
        let wanted = Wanted::read(options, &keys, Some(axis))?;
        let sample = self.sample(area);
        let sheet = &self.sheets[area.sheet];
        let own_standard =
            if axis == Axis::Rows { "useStandardHeight" } else { "useStandardWidth" };
        let line = |at: i32| {
            wanted.fill(&mut |path| match path {
                "address" | "addressLocal" => self.address(area.line(axis, at)).into(),
                _ if path == hidden => sheet.is_hidden(axis, at).into(),
                _ if path == index => (at - 1).into(),
                _ if path == size => number(sheet.points(axis, at)),
                _ if path == own_standard => self.property(area.line(axis, at).first(), path),
                _ => self.shared(sample.line(axis, at), path),
            })
        };
        Ok(area.lines(axis).map(line).collect())
    }

    /// Sets one property, which is not a border's, on all the cells of `area`.
    pub(crate) fn set_property(&mut self, area: Area, path: &str, value: &Value) -> Result<()> {
        let sizes = [("useStandardHeight", Axis::Rows), ("useStandardWidth", Axis::Columns)];
        if let Some(&(_, axis)) = sizes.iter().find(|(name, _)| *name == path) {
            self.begin_sizing(area.sheet, axis)?;
            let sheet = &mut self.sheets[area.sheet];
            let is_on = parsed::<bool>(value)?;
            let sized = Vec::from_iter(
                sheet.lines(axis).range(area.lines(axis)).map(|(number, _)| *number),
            );
            if is_on {
                for number in sized {
                    sheet.standardise(axis, number);
                }
            }
            return Ok(());
        }
        self.check_formattable(area, path)?;
        self.reformat(area, &|style| set_look(style, path, value))?;
        if let Some(key) = path.strip_prefix("font.")
            && !self.rich.is_empty()
        {
            self.cells_in(area)
                .into_iter()
                .try_for_each(|(place, _)| self.set_run_fonts(place, key, value))?;
        }
        Ok(())
    }

    /// No protection lets cells be locked or unlocked.
    fn check_formattable(&self, area: Area, path: &str) -> Result<()> {
        let sheet = &self.sheets[area.sheet];
        if path.starts_with("protection") {
            sheet.check_unprotected()
        } else {
            sheet.check_allows("formatCells")
        }
    }

    fn set_named_style(&mut self, area: Area, name: &str) -> Result<()> {
        self.check_formattable(area, "")?;
        if area.is_unbounded() {
            return Err(Error::lacks("a named style on whole rows or columns"));
        }
        for place in area.places() {
            let mut style = self.format(place).clone();
            self.styles.apply_named(&mut style, name)?;
            let style = self.style_for(style);
            self.restyle(place, style);
        }
        Ok(())
    }

    /// As in Excel, the cell takes the Hyperlink style, and an empty one shows the address.
    fn set_hyperlink(&mut self, place: Place, record: &Value) -> Result<()> {
        self.sheets[place.sheet].check_allows("insertHyperlinks")?;
        let mut link = Element::new("hyperlink");
        let mut text = None;
        for (key, value) in fields(record, "address documentReference screenTip textToDisplay")? {
            match key {
                _ if value == "" => {}
                "address" => link.set("_address", plain_text(value, MAX_ADDRESS_LENGTH)?),
                "documentReference" => link.set("location", plain_text(value, MAX_ADDRESS_LENGTH)?),
                "screenTip" => link.set("tooltip", plain_text(value, 255)?),
                _ => text = Some(plain_text(value, MAX_TEXT_LENGTH)?),
            }
        }
        let target = link.get("_address").or(link.get("location"));
        let target = target
            .ok_or_else(|| Error::invalid_argument("A link needs an address or a reference."))?;
        if let Some(text) = text.or((self.content(place) == Content::Empty).then_some(target)) {
            self.fill(place.area(), &text.into())?;
        }
        self.sheets[place.sheet].links.insert(place.key(), link);
        self.set_named_style(place.area(), "Hyperlink")
    }

    /// Sets what `record` names on a cell, or on the part of a row or column that `area` is.
    fn set_record(&mut self, area: Area, axis: Option<Axis>, record: &Value) -> Result<()> {
        let [hidden, _, size] = line_keys(axis);
        let keys = format_keys(axis);
        for (key, value) in fields(record, format!("{} {hidden}", self.common_keys()).trim())? {
            match (key, axis) {
                ("style", _) => self.set_named_style(area, &parsed::<String>(value)?)?,
                ("hyperlink", None) => self.set_hyperlink(area.first(), value)?,
                ("textRuns", None) => {
                    self.check_writable(&[area])?;
                    self.set_text_runs(area.first(), &parsed::<Vec<_>>(value)?)?;
                }
                ("format", _) => {
                    for (key, value) in fields(value, keys.trim())? {
                        match axis {
                            Some(axis) if key == size => {
                                self.begin_sizing(area.sheet, axis)?;
                                self.sheets[area.sheet].resize(
                                    axis,
                                    area.first_line(axis),
                                    parsed(value)?,
                                )?;
                            }
                            _ => self.set_group(area, key, value)?,
                        }
                    }
                }
                (_, Some(axis)) if key == hidden => self.hide(area, axis, parsed(value)?)?,
                _ => return Err(Error::lacks(format!("`{key}` for a row or a column"))),
            }
        }
        Ok(())
    }

    fn set_group(&mut self, area: Area, group: &str, value: &Value) -> Result<()> {
        let keys = match group {
            "font" => FONT_KEYS,
            "fill" => FILL_KEYS,
            "protection" => "locked formulaHidden",
            "borders" if area.size() > 1 => {
                return Err(Error::lacks("borders for a row or a column"));
            }
            "borders" => {
                self.check_formattable(area, group)?;
                // One cell has no lines inside it.
                let keys = format!("{SIDES} horizontal vertical");
                let mut sides =
                    fields(value, &keys)?.into_iter().filter(|(side, _)| SIDES.contains(side));
                return sides
                    .try_for_each(|(side, changes)| self.set_border(area.first(), side, changes));
            }
            _ => return self.set_property(area, group, value),
        };
        fields(value, keys)?
            .into_iter()
            .try_for_each(|(key, value)| self.set_property(area, &format!("{group}.{key}"), value))
    }

    pub(crate) fn hide(&mut self, area: Area, axis: Axis, hidden: bool) -> Result<()> {
        self.begin_sizing(area.sheet, axis)?;
        for number in area.lines(axis) {
            self.sheets[area.sheet].edit_line(axis, number, |line| line.hidden = hidden)
        }
        Ok(())
    }

    pub(crate) fn set_cell_properties(&mut self, area: Area, rows: &[Value]) -> Result<()> {
        check_size(area, rows.len(), rows.iter().map(|row| row.as_array().map_or(0, Vec::len)))?;
        // Most records only turn one style into another, and the same few come again and again.
        let mut known: HashMap<(i32, String), i32> = HashMap::new();
        for (place, record) in area.places().zip(rows.iter().filter_map(Value::as_array).flatten())
        {
            let key = (self.style(place), record.to_string());
            let reaches_further = ["\"borders", "\"useStandard", "\"hyperlink", "\"textRuns"]
                .iter()
                .any(|prefix| key.1.contains(prefix));
            match known.get(&key) {
                Some(style) if !reaches_further && self.runs(place).is_none() => {
                    self.restyle(place, *style)
                }
                _ => {
                    self.set_record(place.area(), None, record)?;
                    known.insert(key, self.style(place));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn set_line_properties(
        &mut self,
        area: Area,
        axis: Axis,
        records: &[Value],
    ) -> Result<()> {
        if records.len() != area.lines(axis).count() {
            return Err(Error::invalid_argument(
                "The array's length doesn't match the size of the range.",
            ));
        }
        area.lines(axis)
            .zip(records)
            .try_for_each(|(at, record)| self.set_record(area.line(axis, at), Some(axis), record))
    }
}
