//! The members of the `Word` namespace, one file for each family of classes.

mod document;
mod font;
mod paragraph;
mod range;
mod search;

use super::WordDocument;
use crate::protocol::Api;

pub fn define(api: &mut Api<WordDocument>) {
    document::define(api);
    font::define(api);
    paragraph::define(api);
    range::define(api);
    search::define(api);
}
