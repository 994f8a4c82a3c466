//! An attached file, as it was read.

use deskhand_base::Result;
use deskhand_base::attachments::{self, Datum};
use deskhand_base::changes::Packed;
use serde::{Deserialize, Serialize};

use super::memory::Image;
use super::{Record, TwoFormats, convert_all, from_json, stored_struct, to_json};

#[derive(Serialize, Deserialize)]
struct Attachment {
    name: String,
    contents: Contents,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    kind: String,
    parts: Vec<Part>,
    #[serde(default)]
    notes: Vec<String>,
    glimpse: Option<Image>,
    picture: Option<Picture>,
    #[serde(default)]
    can_be_drawn: bool,
}

#[derive(Serialize, Deserialize)]
struct Part {
    title: String,
    #[serde(default)]
    is_hidden: bool,
    body: Body,
}

#[derive(Serialize, Deserialize)]
enum Body {
    Text(String),
    Table(Table),
}

#[derive(Serialize, Deserialize)]
struct Picture {
    image: Image,
    width: u32,
    height: u32,
}

// The cells stay packed. Postcard stores no names, so only the order of `Datum`'s variants counts.
#[derive(Serialize, Deserialize)]
struct Table {
    titles: Vec<String>,
    width: usize,
    height: usize,
    notes: Vec<String>,
    pieces: Vec<Packed<Vec<Vec<Datum>>>>,
    /// Format 1 lacks it.
    layout: Option<Layout>,
}

stored_struct!(Layout for attachments::Layout {
    top: Option<Packed<Vec<Vec<Datum>>>> = "top",
    hidden_rows: Vec<[usize; 2]> = "hidden_rows",
    date_conversions: Option<String> = "date_conversions",
    other_conversions: Option<String> = "other_conversions",
});

pub fn write_attachment(attachment: &attachments::Attachment) -> String {
    let value =
        Attachment { name: attachment.name.clone(), contents: attachment.contents.clone().into() };
    to_json(&Record { format: TwoFormats::Second, value })
}

pub fn read_attachment(text: &str) -> Result<attachments::Attachment> {
    let Attachment { name, contents } = from_json::<Record<TwoFormats, _>>(text)?.value;
    Ok(attachments::Attachment { name, contents: contents.into() })
}

impl From<attachments::Contents> for Contents {
    fn from(contents: attachments::Contents) -> Self {
        Self {
            kind: contents.kind,
            notes: contents.notes,
            can_be_drawn: contents.can_be_drawn,
            parts: convert_all(contents.parts),
            glimpse: contents.model_image.map(Into::into),
            picture: contents.picture.map(Into::into),
        }
    }
}

impl From<Contents> for attachments::Contents {
    fn from(contents: Contents) -> Self {
        Self {
            kind: contents.kind,
            notes: contents.notes,
            can_be_drawn: contents.can_be_drawn,
            parts: convert_all(contents.parts),
            model_image: contents.glimpse.map(Into::into),
            picture: contents.picture.map(Into::into),
        }
    }
}

impl From<attachments::Part> for Part {
    fn from(part: attachments::Part) -> Self {
        Self { title: part.title, is_hidden: part.is_hidden, body: part.body.into() }
    }
}

impl From<Part> for attachments::Part {
    fn from(part: Part) -> Self {
        Self { title: part.title, is_hidden: part.is_hidden, body: part.body.into() }
    }
}

impl From<attachments::Body> for Body {
    fn from(body: attachments::Body) -> Self {
        match body {
            attachments::Body::Text(text) => Self::Text(text),
            attachments::Body::Table(table) => Self::Table(table.into()),
        }
    }
}

impl From<Body> for attachments::Body {
    fn from(body: Body) -> Self {
        match body {
            Body::Text(text) => Self::Text(text),
            Body::Table(table) => Self::Table(table.into()),
        }
    }
}

impl From<attachments::Table> for Table {
    fn from(table: attachments::Table) -> Self {
        let attachments::Table { titles, width, height, notes, pieces, layout } = table;
        Self { titles, width, height, notes, pieces, layout: Some(layout.into()) }
    }
}

impl From<Table> for attachments::Table {
    fn from(table: Table) -> Self {
        let Table { titles, width, height, notes, pieces, layout } = table;
        let layout = layout.map(Into::into).unwrap_or_default();
        Self { titles, width, height, notes, pieces, layout }
    }
}

impl From<attachments::Picture> for Picture {
    fn from(picture: attachments::Picture) -> Self {
        Self { width: picture.width, height: picture.height, image: picture.image.into() }
    }
}

impl From<Picture> for attachments::Picture {
    fn from(picture: Picture) -> Self {
        Self { width: picture.width, height: picture.height, image: picture.image.into() }
    }
}
