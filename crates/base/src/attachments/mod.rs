//! What an attached file holds, whatever its format was, and how the model gets to read it.

mod describe;
mod layout;
mod reading;
mod table;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub use self::layout::{Layout, title_of};
pub use self::reading::Position;
pub use self::table::{Datum, Figure, Table, Unit};
use crate::model_types::Image;
use crate::text::{Utf16, clip, list};
use crate::{Failure, Result};

pub const MAX_FILE_BYTES: u64 = 25 << 20;
pub const MAX_FILES_PER_MESSAGE: usize = 10;
/// What a reference to an attached table starts with. No sheet can have a colon in its name.
pub const PREFIX: &str = "file:";

/// The contents of a file, as the reader of its format gives them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Contents {
    /// The name of the format, such as "PDF".
    pub kind: String,
    pub parts: Vec<Part>,
    /// What the user and the model should know of how it was read.
    #[serde(default)]
    pub notes: Vec<String>,
    /// The image that goes to the model with the message: a picture at a size that models take, or
    /// the first page of a scan.
    pub model_image: Option<Image>,
    /// The picture at the quality that is needed to insert it into a document.
    pub picture: Option<Picture>,
    /// Whether the parts are pages, which can be drawn from the original file.
    #[serde(default)]
    pub can_be_drawn: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// A title such as "Page 3", or a sheet's name.
    pub title: String,
    #[serde(default)]
    pub is_hidden: bool,
    pub body: Body,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Body {
    Text(String),
    Table(Table),
}

/// A PNG or a JPEG, and its size in pixels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    pub image: Image,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Debug)]
pub struct Attachment {
    /// The file's name, which is unique within its chat.
    pub name: String,
    pub contents: Contents,
}

impl Part {
    pub fn new(title: impl Into<String>, body: Body) -> Self {
        Self { title: title.into(), is_hidden: false, body }
    }

    pub fn table(&self) -> Option<&Table> {
        if let Body::Table(table) = &self.body { Some(table) } else { None }
    }
}

impl Contents {
    /// Gives the titles that are too long to show with their table a part of their own.
    pub fn add_long_titles(&mut self) {
        let own_part = |part: &Part| {
            let text = part.table()?.titles.join("\n");
            let title = format!("Above the header of {}", part.title);
            let is_long = Utf16::len(&text).0 > layout::MAX_TITLES_SHOWN;
            is_long.then_some(Part { title, is_hidden: part.is_hidden, body: Body::Text(text) })
        };
        self.parts.extend(Vec::from_iter(self.parts.iter().filter_map(own_part)));
    }
}

impl Picture {
    /// The width and height in points, at 96 pixels to the inch, shrunk to fit into `room`.
    pub fn size(&self, room: [f64; 2]) -> [f64; 2] {
        let natural = [self.width, self.height].map(|pixels| f64::from(pixels.max(1)) * 0.75);
        let scale = (room[0] / natural[0]).min(room[1] / natural[1]).min(1.0);
        natural.map(|side| side * scale)
    }
}

impl Attachment {
    /// The index of the part that has `wanted` as its title or as its number.
    pub fn part(&self, wanted: &str) -> Result<usize> {
        let parts = &self.contents.parts;
        let folded = wanted.trim().to_lowercase();
        let titled = |start: &str| {
            parts.iter().position(|part| part.title.to_lowercase() == format!("{start}{folded}"))
        };
        let numbered =
            || folded.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < parts.len());
        ["", "page ", "slide "].into_iter().find_map(titled).or_else(numbered).ok_or_else(|| {
            Failure::invalid(format!("“{}” has no part “{}”.", self.name, clip(wanted, 80))).advise(
                format!("Its parts are {}.", list(parts.iter().map(|part| &part.title), 40)),
            )
        })
    }

    /// The part with this title, or else its only table. An ending such as `@3` makes that line the
    /// header.
    pub fn table(&self, part: Option<&str>) -> Result<Cow<'_, Table>> {
        let ending =
            part.filter(|part| self.part(part).is_err()).and_then(|part| part.rsplit_once('@'));
        match ending.and_then(|(title, line)| Some((title, line.trim().parse().ok()?))) {
            Some((title, line)) => {
                let table = self.table_as_read(Some(title).filter(|title| !title.is_empty()))?;
                table.with_header(line).map(Cow::Owned)
            }
            None => self.table_as_read(part).map(Cow::Borrowed),
        }
    }

    fn table_as_read(&self, part: Option<&str>) -> Result<&Table> {
        let parts = &self.contents.parts;
        let tables = Vec::from_iter(parts.iter().filter(|part| part.table().is_some()));
        let (found, fault) = match (part, &tables[..]) {
            (_, []) => {
                return Err(Failure::invalid(format!("“{}” holds no table.", self.name))
                    .advise("Use read_attachment."));
            }
            (Some(part), _) => (parts[self.part(part)?].table(), format!("“{part}” is no table.")),
            (None, [only]) => (only.table(), String::new()),
            (None, _) => (None, format!("“{}” holds several tables.", self.name)),
        };
        let advice =
            || format!("Name one of {}.", list(tables.iter().map(|part| self.reference(part)), 20));
        found.ok_or_else(|| Failure::invalid(fault).advise(advice()))
    }

    pub fn picture(&self) -> Result<&Picture> {
        self.contents
            .picture
            .as_ref()
            .ok_or_else(|| Failure::invalid(format!("“{}” is no picture.", self.name)))
    }

    /// The name by which tools address one of the file's tables, such as `file:sales.xlsx#Q1`.
    fn reference(&self, part: &Part) -> String {
        let part =
            if self.contents.parts.len() > 1 { format!("#{}", part.title) } else { String::new() };
        format!("{PREFIX}{}{part}", self.name)
    }
}

/// Which of `names` a reference means, and the part that it names after `#`.
pub fn resolve<'a>(names: &[String], reference: &'a str) -> Result<(usize, Option<&'a str>)> {
    let reference = reference.trim();
    let reference = reference.strip_prefix(PREFIX).unwrap_or(reference);
    // A name can have a `#` of its own.
    let splits =
        reference.rmatch_indices('#').map(|(at, _)| (&reference[..at], Some(&reference[at + 1..])));
    let named = |(name, part): (&str, _)| {
        Some((names.iter().position(|other| is_same_name(other, name))?, part))
    };
    [(reference, None)].into_iter().chain(splits).find_map(named).ok_or_else(|| {
        Failure::invalid(format!("No file “{}” is attached to this chat.", clip(reference, 120)))
            .advise(match names {
                [] => "Ask the user to attach it.".to_owned(),
                _ => format!("The files are {}.", list(names, 30)),
            })
    })
}

fn is_same_name(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

/// A file's name on one line. A name that is taken gets a number, as in `sales (2).csv`.
pub fn free_name(name: &str, taken: &[String]) -> String {
    let name = name.replace(char::is_control, " ");
    let (stem, extension) = name.rfind('.').map_or((&name[..], ""), |dot| name.split_at(dot));
    let numbered = (2..).map(|number| format!("{stem} ({number}){extension}"));
    let is_free = |name: &String| !taken.iter().any(|other| is_same_name(other, name));
    [name.trim().to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

#[cfg(test)]
mod tests;
