//! How format 1 spells formatting and other states: as maps from English names to text.
//!
//! These names look like those that people are shown, and are kept apart from them so that those
//! can be reworded.

use std::fmt;
use std::str::FromStr;

use deskhand_base::Result;
use serde::{Deserialize, Serialize};

use super::Props;
use crate::edit::{RevisionTally, Thread};
use crate::model::{
    Alignment, Format, Orientation, PageSetup, Points, Script, Setting, TableProperties,
};

/// The key of a value that only tells whether something has changed.
const HASH: &str = "#";
/// The start of the key of formatting that the API cannot set, as in `w:smallCaps`.
const XML_PREFIX: &str = "w:";
/// The start of the key of a reply. Its number follows, padded to three places.
const REPLY_PREFIX: &str = "reply ";

/// What undo needs to know of an edit besides its two sides. The working types hold it as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct UndoHints {
    /// The name under which Word has recorded the edit as tracked changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// The authors of the tracked insertions that it removes, or of the tracked formatting that it
    /// changes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overwritten_authors: Vec<String>,
    /// For a new style, how many paragraphs its call gives it to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub style_uses: Option<usize>,
    /// For a comment, that no other was on the same words.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_only_comment: bool,
    /// For blocks, that they are a copy of some that the same call removes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_moved: bool,
}

impl UndoHints {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// The reason why a stored edit cannot be read.
pub type Unreadable = String;

fn bad_value(name: &str, value: &str) -> Unreadable {
    format!("“{value}” is no value for “{name}”")
}

fn write_switch(is_on: bool) -> String {
    if is_on { "on" } else { "off" }.to_owned()
}

fn read_switch(name: &str, value: &str) -> Result<bool, Unreadable> {
    match value {
        "on" => Ok(true),
        "off" => Ok(false),
        _ => Err(bad_value(name, value)),
    }
}

fn read_number<T: FromStr>(name: &str, value: &str) -> Result<T, Unreadable> {
    value.parse().map_err(|_| bad_value(name, value))
}

fn put(props: &mut Props, name: &str, value: &dyn fmt::Display) {
    props.insert(name.to_owned(), value.to_string());
}

fn single(name: &str, value: &dyn fmt::Display) -> Props {
    let mut props = Props::new();
    put(&mut props, name, value);
    props
}

fn required<'a>(props: &'a Props, name: &str) -> Result<&'a str, Unreadable> {
    props.get(name).map(String::as_str).ok_or_else(|| format!("“{name}” is missing"))
}

fn required_count(props: &Props, name: &str) -> Result<usize, Unreadable> {
    read_number(name, required(props, name)?)
}

pub fn write_format(format: &Format) -> Props {
    let mut props = Props::new();
    for setting in format.iter() {
        let (name, value): (&str, &dyn fmt::Display) = match setting {
            Setting::Alignment(Alignment::Left) => ("alignment", &"left"),
            Setting::Alignment(Alignment::Center) => ("alignment", &"center"),
            Setting::Alignment(Alignment::Right) => ("alignment", &"right"),
            Setting::Alignment(Alignment::Justify) => ("alignment", &"justify"),
            Setting::BasedOn(style) => ("based on", style),
            Setting::Bold(is_on) => ("bold", &write_switch(*is_on)),
            Setting::CharacterStyle(style) => ("character style", style),
            Setting::Color(color) => ("color", color),
            Setting::FirstLineIndent(points) => ("first line indent", points),
            Setting::Font(font) => ("font", font),
            Setting::Hidden(is_on) => ("hidden", &write_switch(*is_on)),
            Setting::Highlight(None) => ("highlight", &"off"),
            Setting::Highlight(Some(highlight)) => ("highlight", highlight),
            Setting::Italic(is_on) => ("italic", &write_switch(*is_on)),
            Setting::LeftIndent(points) => ("left indent", points),
            Setting::LineSpacing(points) => ("line spacing", points),
            Setting::RightIndent(points) => ("right indent", points),
            Setting::Script(Script::Off) => ("script", &"off"),
            Setting::Script(Script::Superscript) => ("script", &"superscript"),
            Setting::Script(Script::Subscript) => ("script", &"subscript"),
            Setting::Size(points) => ("size", points),
            Setting::SpaceAfter(points) => ("space after", points),
            Setting::SpaceBefore(points) => ("space before", points),
            Setting::Strike(is_on) => ("strike", &write_switch(*is_on)),
            Setting::Underline(is_on) => ("underline", &write_switch(*is_on)),
            Setting::Xml { element, fingerprint } => {
                (&format!("{XML_PREFIX}{element}"), fingerprint)
            }
        };
        put(&mut props, name, value);
    }
    props
}

pub fn read_format(props: &Props) -> Result<Format, Unreadable> {
    let mut format = Format::default();
    for (name, value) in props {
        format.set(read_setting(name, value)?);
    }
    Ok(format)
}

fn read_setting(name: &str, value: &str) -> Result<Setting, Unreadable> {
    if let Some(element) = name.strip_prefix(XML_PREFIX) {
        return Ok(Setting::Xml { element: element.to_owned(), fingerprint: value.to_owned() });
    }
    let points = || read_number(name, value).map(Points::new);
    Ok(match (name, value) {
        ("alignment", "left") => Setting::Alignment(Alignment::Left),
        ("alignment", "center") => Setting::Alignment(Alignment::Center),
        ("alignment", "right") => Setting::Alignment(Alignment::Right),
        ("alignment", "justify") => Setting::Alignment(Alignment::Justify),
        ("based on", _) => Setting::BasedOn(value.to_owned()),
        ("bold", _) => Setting::Bold(read_switch(name, value)?),
        ("character style", _) => Setting::CharacterStyle(value.to_owned()),
        ("color", _) => Setting::Color(value.to_owned()),
        ("first line indent", _) => Setting::FirstLineIndent(points()?),
        ("font", _) => Setting::Font(value.to_owned()),
        ("hidden", _) => Setting::Hidden(read_switch(name, value)?),
        ("highlight", "off") => Setting::Highlight(None),
        ("highlight", _) => Setting::Highlight(Some(value.to_owned())),
        ("italic", _) => Setting::Italic(read_switch(name, value)?),
        ("left indent", _) => Setting::LeftIndent(points()?),
        ("line spacing", _) => Setting::LineSpacing(points()?),
        ("right indent", _) => Setting::RightIndent(points()?),
        ("script", "off") => Setting::Script(Script::Off),
        ("script", "superscript") => Setting::Script(Script::Superscript),
        ("script", "subscript") => Setting::Script(Script::Subscript),
        ("size", _) => Setting::Size(points()?),
        ("space after", _) => Setting::SpaceAfter(points()?),
        ("space before", _) => Setting::SpaceBefore(points()?),
        ("strike", _) => Setting::Strike(read_switch(name, value)?),
        ("underline", _) => Setting::Underline(read_switch(name, value)?),
        _ => return Err(bad_value(name, value)),
    })
}

pub fn write_tracking(is_on: bool) -> Props {
    single("Track Changes", &write_switch(is_on))
}

pub fn read_tracking(props: Props) -> Result<bool, Unreadable> {
    read_switch("Track Changes", required(&props, "Track Changes")?)
}

/// A style that exists has an empty hash, so that its map is not empty even if it sets nothing.
pub fn write_style(format: Option<Format>) -> Props {
    let Some(format) = format else { return Props::new() };
    let mut props = write_format(&format);
    put(&mut props, HASH, &"");
    props
}

pub fn read_style(mut props: Props) -> Result<Option<Format>, Unreadable> {
    if props.is_empty() {
        return Ok(None);
    }
    props.remove(HASH);
    read_format(&props).map(Some)
}

pub fn write_page(page: PageSetup) -> Props {
    let mut props = Props::new();
    for (name, length) in [
        ("page width", page.width),
        ("page height", page.height),
        ("top margin", page.top_margin),
        ("bottom margin", page.bottom_margin),
        ("left margin", page.left_margin),
        ("right margin", page.right_margin),
    ] {
        if let Some(points) = length {
            put(&mut props, name, &points);
        }
    }
    match page.orientation {
        Some(Orientation::Portrait) => put(&mut props, "orientation", &"portrait"),
        Some(Orientation::Landscape) => put(&mut props, "orientation", &"landscape"),
        None => {}
    }
    if let Some(is_on) = page.different_first_page {
        put(&mut props, "different first page", &write_switch(is_on));
    }
    props
}

pub fn read_page(props: Props) -> Result<PageSetup, Unreadable> {
    let mut page = PageSetup::default();
    for (name, value) in &props {
        let length = || read_number(name, value).map(Points::new);
        match (name.as_str(), value.as_str()) {
            ("page width", _) => page.width = Some(length()?),
            ("page height", _) => page.height = Some(length()?),
            ("top margin", _) => page.top_margin = Some(length()?),
            ("bottom margin", _) => page.bottom_margin = Some(length()?),
            ("left margin", _) => page.left_margin = Some(length()?),
            ("right margin", _) => page.right_margin = Some(length()?),
            ("orientation", "landscape") => page.orientation = Some(Orientation::Landscape),
            ("orientation", _) => page.orientation = Some(Orientation::Portrait),
            ("different first page", _) => {
                page.different_first_page = Some(read_switch(name, value)?)
            }
            _ => return Err(bad_value(name, value)),
        }
    }
    Ok(page)
}

pub fn write_table(table: TableProperties) -> Props {
    let mut props = single("header rows", &table.header_rows);
    put(&mut props, "style", &table.style);
    props
}

pub fn read_table(props: Props) -> Result<TableProperties, Unreadable> {
    Ok(TableProperties {
        header_rows: required_count(&props, "header rows")?,
        style: required(&props, "style")?.to_owned(),
    })
}

pub fn write_column_count(columns: usize) -> Props {
    single("columns", &columns)
}

pub fn read_column_count(props: Props) -> Result<usize, Unreadable> {
    required_count(&props, "columns")
}

pub fn write_control(value: String) -> Props {
    single("value", &value)
}

pub fn read_control(props: Props) -> Result<String, Unreadable> {
    required(&props, "value").map(str::to_owned)
}

fn reply_key(index: usize) -> String {
    format!("{REPLY_PREFIX}{:>3}", index + 1)
}

pub fn write_thread(thread: Option<Thread>) -> Props {
    let Some(thread) = thread else { return Props::new() };
    let mut props = single("comment", &thread.text);
    for (index, reply) in thread.replies.iter().enumerate() {
        put(&mut props, &reply_key(index), reply);
    }
    put(&mut props, "status", &if thread.is_resolved { "resolved" } else { "open" });
    props
}

pub fn read_thread(mut props: Props) -> Result<Option<Thread>, Unreadable> {
    if props.is_empty() {
        return Ok(None);
    }
    Ok(Some(Thread {
        text: required(&props, "comment")?.to_owned(),
        is_resolved: required(&props, "status")? == "resolved",
        replies: (0..).map_while(|index| props.remove(&reply_key(index))).collect(),
    }))
}

pub fn write_hash(hash: Option<u32>) -> Props {
    hash.map(|hash| single(HASH, &hash)).unwrap_or_default()
}

pub fn read_hash(props: Props) -> Result<Option<u32>, Unreadable> {
    props.get(HASH).map(|hash| read_number(HASH, hash)).transpose()
}

pub fn write_tally(tally: RevisionTally) -> Props {
    let mut props = write_hash(tally.hash);
    put(&mut props, "tracked changes", &tally.count);
    props
}

pub fn read_tally(props: Props) -> Result<RevisionTally, Unreadable> {
    Ok(RevisionTally { count: required_count(&props, "tracked changes")?, hash: read_hash(props)? })
}
