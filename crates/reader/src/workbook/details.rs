//! What calamine does not tell of a sheet: its hidden lines, its links, and raised, lowered or
//! struck characters. A sheet is too large for a tree, so its XML is read as a stream.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::RangeInclusive;

use deskhand_base::Result;
use deskhand_base::text::emphasis::Effect;
use deskhand_base::text::flat;
use deskhand_ooxml::symbols::SymbolFont;
use deskhand_ooxml::{Element, Node, Package, column_letters, on_off, try_parse};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::refusals::damaged;

/// The words without which a text in runs reads as its plain characters do.
const SIGNS_OF_EFFECTS: [&str; 4] = ["vertAlign", "strike", "Symbol", "dings"];

/// Rows and columns count from 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub row: u32,
    pub column: u32,
}

impl Position {
    /// The first cell of an address such as `B2` or `B2:C3`.
    pub fn parse(address: &str) -> Option<Self> {
        let address = address.split(':').next()?.to_ascii_uppercase();
        let (letters, digits) = address.split_at(address.find(|c: char| !c.is_ascii_uppercase())?);
        let add =
            |number: u32, letter: u8| number.checked_mul(26)?.checked_add(u32::from(letter - b'@'));
        let column = letters.bytes().try_fold(0, add)?.checked_sub(1)?;
        Some(Self { row: digits.parse::<u32>().ok()?.checked_sub(1)?, column })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", column_letters(self.column + 1), self.row + 1)
    }
}

pub struct Link {
    pub at: Position,
    /// The id of the relationship that has its address.
    pub id: Option<String>,
    /// The place within that file, or within this one.
    pub location: Option<String>,
}

#[derive(Default)]
pub struct Details {
    pub hidden_rows: HashSet<u32>,
    hidden_columns: Vec<RangeInclusive<u32>>,
    /// The number of formulas that have no saved result.
    pub uncalculated: usize,
    /// The texts in which some characters have an effect.
    pub texts: HashMap<Position, String>,
    /// The cells that are struck through as a whole.
    pub struck: Vec<Position>,
    pub links: Vec<Link>,
}

/// The shared strings in which some characters have an effect, by their index.
pub fn shared_effects(package: &Package, main: &str) -> Result<HashMap<usize, String>> {
    let mut found = HashMap::new();
    let Some(part) = package.related(main, "sharedStrings")? else { return Ok(found) };
    let xml = package.text(&part)?;
    if !has_signs_of_effects(&xml) {
        return Ok(found);
    }
    let mut reader = reader_of(&xml);
    let mut index = 0;
    while let Some(start) = next_start(&mut reader)? {
        if start.local_name().as_ref() == "si" {
            found.extend(
                with_effects(content(&mut reader, &start, &xml)?).map(|text| (index, text)),
            );
            index += 1;
        }
    }
    Ok(found)
}

impl Details {
    pub fn read(package: &Package, part: &str, shared: &HashMap<usize, String>) -> Result<Self> {
        let xml = package.text(part)?;
        let mut reader = reader_of(&xml);
        let mut details = Self::default();
        let (mut next_row, mut next) = (0, Position::default());
        let mut at = next;
        let mut kind = None;
        while let Some(start) = next_start(&mut reader)? {
            let number = |name| attribute(&start, name)?.parse::<u32>().ok()?.checked_sub(1);
            let is_hidden = |size| {
                attribute(&start, "hidden").as_deref().and_then(on_off) == Some(true)
                    || attribute(&start, size).is_some_and(|size| size.parse() == Ok(0.0))
            };
            match start.local_name().as_ref() {
                "col" if is_hidden("width") => {
                    details
                        .hidden_columns
                        .extend(number("min").zip(number("max")).map(|(first, last)| first..=last));
                }
                "row" => {
                    next = Position { row: number("r").unwrap_or(next_row), column: 0 };
                    next_row = next.row + 1;
                    details.hidden_rows.extend(is_hidden("ht").then_some(next.row));
                }
                "c" => {
                    at =
                        attribute(&start, "r").as_deref().and_then(Position::parse).unwrap_or(next);
                    next = Position { column: at.column.saturating_add(1), ..at };
                    kind = attribute(&start, "t");
                }
                "f" if start.name().prefix().is_none_or(|prefix| prefix.as_ref() != "xm") => {
                    details.uncalculated +=
                        usize::from(lacks_result(&mut reader, &start, &xml, kind.as_deref())?);
                }
                "v" if kind.as_deref() == Some("s") && !shared.is_empty() => {
                    let index = content(&mut reader, &start, &xml)?.trim().parse().ok();
                    details.texts.extend(
                        index.and_then(|index| shared.get(&index)).map(|text| (at, text.clone())),
                    );
                }
                "is" => {
                    let text = with_effects(content(&mut reader, &start, &xml)?);
                    details.texts.extend(text.map(|text| (at, text)));
                }
                "hyperlink" => {
                    let at = attribute(&start, "ref").as_deref().and_then(Position::parse);
                    let (id, location) = (attribute(&start, "id"), attribute(&start, "location"));
                    details.links.extend(at.map(|at| Link { at, id, location }));
                }
                _ => {}
            }
        }
        Ok(details)
    }

    pub fn hides_column(&self, column: u32) -> bool {
        self.hidden_columns.iter().any(|columns| columns.contains(&column))
    }
}

fn reader_of(xml: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    reader
}

fn next_start<'a>(reader: &mut Reader<&'a [u8]>) -> Result<Option<BytesStart<'a>>> {
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(start) => return Ok(Some(start)),
            Event::Eof => return Ok(None),
            _ => {}
        }
    }
}

/// The XML within the element that has just started.
fn content<'a>(reader: &mut Reader<&[u8]>, start: &BytesStart, xml: &'a str) -> Result<&'a str> {
    let span = reader.read_to_end(start.name()).map_err(damaged)?;
    Ok(xml.get(span.start as usize..span.end as usize).unwrap_or_default())
}

fn attribute(start: &BytesStart, name: &str) -> Option<String> {
    let found = start
        .attributes()
        .with_checks(false)
        .flatten()
        .find(|own| own.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// Reads past a formula and its value. An empty text is a result, which its cell's `kind` tells.
fn lacks_result(
    reader: &mut Reader<&[u8]>,
    formula: &BytesStart,
    xml: &str,
    kind: Option<&str>,
) -> Result<bool> {
    content(reader, formula, xml)?;
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(value) => {
                return Ok(content(reader, &value, xml)?.is_empty() && kind != Some("str"));
            }
            Event::End(_) | Event::Eof => return Ok(true),
            _ => {}
        }
    }
}

fn has_signs_of_effects(xml: &str) -> bool {
    SIGNS_OF_EFFECTS.iter().any(|sign| xml.contains(sign))
}

/// The text of some runs, if any of them may have an effect.
fn with_effects(runs: &str) -> Option<String> {
    let xml = has_signs_of_effects(runs).then(|| format!(r#"<si xmlns:x="x">{runs}</si>"#))?;
    let text = text_of_runs(try_parse(&xml).ok()?.root_element());
    (!text.is_empty()).then_some(text)
}

/// The text of a string or a note, without its phonetic guide.
pub fn text_of_runs(string: Node) -> String {
    let mut text = String::new();
    for run in [string].into_iter().chain(string.named("r")) {
        let setting = |name| run.child("rPr")?.child(name);
        let value = |name| setting(name)?.attr("val");
        let is_struck = setting("strike").is_some_and(|strike| strike.flag("val") != Some(false));
        let effect = match value("vertAlign") {
            _ if is_struck => Some(Effect::Struck),
            Some("superscript") => Some(Effect::Raised),
            Some("subscript") => Some(Effect::Lowered),
            _ => None,
        };
        let font = value("rFont").and_then(SymbolFont::named);
        let stored = run.child("t").map_or("", Element::own_text).replace("_x000D_", "");
        let drawn = stored.chars().map(|own| font.map_or(own, |font| font.draws(own)));
        flat::push(&mut text, &String::from_iter(drawn), effect);
    }
    text
}
