//! Word's reader of XML, for `tests/fuzz`.

use crate::describe::{View, doc_state, paragraph_line};
use crate::model::parse;
use crate::verify::Audit;

pub fn package(xml: &str) {
    let Ok(document) = parse::document(xml) else { return };
    for view in [View::Current, View::Original, View::Markup] {
        for paragraph in &document.body {
            paragraph_line(paragraph, view);
        }
    }
    doc_state(&document);
    Audit::new(&document).near(0..document.body.len());
}
