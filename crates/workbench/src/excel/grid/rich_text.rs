//! Text with runs or phonetic guides. They belong to the string, so they move with it and go when
//! it is overwritten.

use ironcalc::base::types::Cell;
use serde_json::{Value, json};

use super::area::Place;
use super::read::{Content, uniform};
use super::write::MAX_TEXT_LENGTH;
use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::formatting::format_paths::{FONT_KEYS, set_font};
use crate::excel::values::{fields, plain_text};
use crate::excel::worksheets::sheet::{cell_before, pattern};
use crate::profile::Profile;
use crate::protocol::Result;

const HAS_RUNS: &str = r"<(?:[a-z]+:)?(?:r>|rPh )";

fn text_of(holder: &Element) -> &str {
    holder.at("t").map_or("", |text| &text.text)
}

/// IronCalc would join the phonetic guides to the text.
fn plain(string: &Element) -> String {
    [string].into_iter().chain(string.all("r")).map(text_of).collect()
}

/// A cell's font, as a run's.
fn run_font(font: &Element) -> Element {
    let mut font = Element { name: "rPr".into(), ..font.clone() };
    if let Some(name) = font.at_mut("name") {
        name.name = "rFont".into();
    }
    font
}

impl Workbook {
    /// Returns how many shared strings there are.
    pub(crate) fn read_rich_strings(&mut self, text: &str) -> anyhow::Result<usize> {
        if pattern(HAS_RUNS).is_match(text) {
            for (index, mut string) in Element::parse(text)?.children.into_iter().enumerate() {
                let known = self.engine.model.workbook.shared_strings.get_mut(index);
                if let Some(known) = known
                    && string.at("rPh").is_some()
                {
                    *known = plain(&string);
                }
                if string.at("r").or(string.at("rPh")).is_some() {
                    string.visit(&mut |element| element.name = element.local().to_owned());
                    self.rich.insert(index as i32, string);
                }
            }
        }
        Ok(pattern(r"<(?:[a-z]+:)?si[ />]").find_iter(text).count())
    }

    pub(crate) fn read_inline_runs(&mut self, sheet: usize, cells: &str) {
        let has_runs = pattern(HAS_RUNS);
        if !has_runs.is_match(cells) {
            return;
        }
        for found in pattern("(?s)<is>.*?</is>")
            .find_iter(cells)
            .filter(|found| has_runs.is_match(found.as_str()))
        {
            if let (Some((row, column)), Ok(string)) =
                (cell_before(cells, found.start()), Element::parse(found.as_str()))
            {
                self.put_rich(Place { sheet, row, column }, string);
            }
        }
    }

    fn put_rich(&mut self, place: Place, string: Element) {
        self.set_text(place, &plain(&string));
        self.rich.insert(self.engine.model.workbook.shared_strings.len() as i32 - 1, string);
    }

    /// A cell's string, if it has runs.
    pub(crate) fn runs(&self, place: Place) -> Option<&Element> {
        if self.rich.is_empty() {
            return None;
        }
        let Cell::SharedString { si, .. } = *self.cell(place)? else { return None };
        self.rich.get(&si).filter(|string| string.at("r").is_some())
    }

    /// A property of a cell's font, which is null if its runs differ.
    pub(crate) fn cell_font(&self, place: Place, key: &str) -> Value {
        let font = &self.format(place).font;
        let Some(string) = self.runs(place) else { return self.font_look(font, key) };
        uniform(string.all("r").map(|run| self.font_look(run.at("rPr").unwrap_or(font), key)))
            .unwrap_or_default()
    }

    /// What plain text gives is not documented: one run, or none in the web profile.
    pub(crate) fn text_runs(&self, place: Place) -> Value {
        let font = &self.format(place).font;
        let run = |text: &str, font| {
            let font =
                FONT_KEYS.split(' ').map(|key| (key, self.font_look(font, key))).collect::<Value>();
            Value::from_iter([("text", text.into()), ("font", font)])
        };
        match (self.runs(place), self.cell(place).as_deref(), self.profile) {
            (Some(string), ..) => string
                .all("r")
                .map(|element| run(text_of(element), element.at("rPr").unwrap_or(font)))
                .collect(),
            (_, _, Profile::Web) => json!([]),
            (_, Some(Cell::SharedString { .. }), _)
                if let Content::Text(text) = self.content(place) =>
            {
                vec![run(&text, font)].into()
            }
            _ => json!([]),
        }
    }

    pub(crate) fn set_text_runs(&mut self, place: Place, runs: &[Value]) -> Result<()> {
        let mut string = Element::new("is");
        for run in runs {
            let mut font = run_font(&self.format(place).font);
            for (_, changes) in
                fields(run, "text font")?.into_iter().filter(|(key, _)| *key == "font")
            {
                fields(changes, FONT_KEYS)?
                    .into_iter()
                    .try_for_each(|(key, value)| set_font(&mut font, key, value))?;
            }
            let text = Element::new("t")
                .with("xml:space", "preserve")
                .saying(plain_text(&run["text"], MAX_TEXT_LENGTH)?);
            string.children.push(Element::new("r").holding([font, text]));
        }
        match runs {
            [] => self.set_content(place, Cell::EmptyCell { s: self.style(place) }),
            _ => self.put_rich(place, string),
        }
        Ok(())
    }

    /// Changes the font of each of a cell's runs, as setting the cell's font does.
    pub(crate) fn edit_runs(
        &mut self,
        place: Place,
        edit: &dyn Fn(&mut Element) -> Result<()>,
    ) -> Result<()> {
        let Some(mut string) = self.runs(place).cloned() else { return Ok(()) };
        string.children.iter_mut().filter(|child| child.is("r")).try_for_each(edit)?;
        self.put_rich(place, string);
        Ok(())
    }

    pub(crate) fn set_run_fonts(&mut self, place: Place, key: &str, value: &Value) -> Result<()> {
        self.edit_runs(place, &|run| {
            run.at_mut("rPr").map_or(Ok(()), |font| set_font(font, key, value))
        })
    }

    /// Leaves a cell's text without its runs.
    pub(crate) fn flatten(&mut self, place: Place) {
        if let Some(text) = self.runs(place).map(plain) {
            self.set_text(place, &text);
        }
    }
}
