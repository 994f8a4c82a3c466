//! An attached file, as it was read.

use deskhand_base::Result;
use deskhand_base::attachments::{self, Datum};
use deskhand_base::changes::Packed;
use serde::{Deserialize, Serialize};

use super::memory::Image;
use super::{convert_all, read_format_1, stored_struct, write_format_1};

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
stored_struct!(Table for attachments::Table {
    titles: Vec<String> = "titles",
    width: usize = "width",
    height: usize = "height",
    notes: Vec<String> = "notes",
    pieces: Vec<Packed<Vec<Vec<Datum>>>> = "pieces",
});

pub fn write_attachment(attachment: &attachments::Attachment) -> String {
    write_format_1(Attachment {
        name: attachment.name.clone(),
        contents: attachment.contents.clone().into(),
    })
}

pub fn read_attachment(text: &str) -> Result<attachments::Attachment> {
    let Attachment { name, contents } = read_format_1(text)?;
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
