//! A chat's line in the list of chats.

use deskhand_base::Result;
use serde::{Deserialize, Serialize};

use super::{read_format_1, write_format_1};

#[derive(Serialize, Deserialize)]
struct Listing {
    id: String,
    title: String,
    application: String,
    document: String,
    changed: f64,
    revision: u32,
    #[serde(default)]
    folder: String,
    words: String,
}

pub fn write_listing(listing: crate::Listing) -> String {
    let crate::Listing { id, title, application, document, changed, revision, folder, words } =
        listing;
    write_format_1(Listing { id, title, application, document, changed, revision, folder, words })
}

pub fn read_listing(text: &str) -> Result<crate::Listing> {
    let Listing { id, title, application, document, changed, revision, folder, words } =
        read_format_1(text)?;
    Ok(crate::Listing { id, title, application, document, changed, revision, folder, words })
}
