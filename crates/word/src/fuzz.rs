//! Word's reader of XML, for `tests/fuzz`.

use super::audit::Audit;
use super::parse::parse;
use super::render::{View, line};
use super::state;

pub fn package(xml: &str) {
    let Ok(document) = parse(xml) else { return };
    for view in [View::Current, View::Original, View::Markup] {
        document.body.iter().for_each(|paragraph| drop(line(paragraph, view)));
    }
    _ = (state::describe(&document), Audit::new(&document).around(0..document.body.len(), false));
}
