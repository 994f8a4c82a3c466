//! A paragraph as one line for the model.

use deskhand_base::text::markers::{escape, marker};
use schemars::JsonSchema;
use serde::Deserialize;

use super::document::Story;
use super::paragraph::{Cell, Format, Paragraph, Piece};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum View {
    #[default]
    Current,
    Original,
    Markup,
}

pub fn numbered(index: usize, paragraph: &Paragraph, view: View) -> String {
    format!("[{}] {}", index + 1, line(paragraph, view))
}

pub fn story(story: &Story, view: View) -> impl Iterator<Item = String> {
    story
        .paragraphs
        .iter()
        .filter(|_| !story.is_blank())
        .map(move |paragraph| format!("[{}] {}", escape(&story.name), line(paragraph, view)))
}

pub fn line(paragraph: &Paragraph, view: View) -> String {
    let cell = paragraph
        .cell
        .map(|Cell { table, row, column, .. }| format!("table {table} row {row} cell {column}"));
    let revised = (view != View::Markup && paragraph.has_revisions())
        .then(|| "has tracked changes".to_owned());
    let row = paragraph.row_change.filter(|_| view == View::Markup).map(|it| format!("row {it}"));
    let mut line: String = cell
        .iter()
        .chain(&row)
        .chain(&paragraph.labels)
        .chain(&revised)
        .map(|it| marker(it))
        .collect();

    let is_in_view = |format: &Format| match view {
        View::Current => format.deleted_by.is_none(),
        View::Original => format.inserted_by.is_none(),
        View::Markup => true,
    };
    let mut open = Vec::new();
    for piece in paragraph.pieces.iter().filter(|piece| is_in_view(&piece.format)) {
        switch(&mut line, &mut open, spans(&piece.format, view));
        line += &match piece.mark.as_deref() {
            None => escape(&piece.text),
            Some("") => String::new(),
            Some(label) => marker(label),
        };
    }
    switch(&mut line, &mut open, Vec::new());
    if view == View::Markup {
        line.extend(
            spans(&paragraph.end, view).iter().map(|span| marker(&format!("paragraph end {span}"))),
        );
    }
    line.extend(paragraph.ends_section.then(|| marker("section break")));
    line
}

/// The words alone, with markers only for emphasis that some of them lack.
pub fn emphasised(paragraph: &Paragraph) -> String {
    let pieces =
        || paragraph.pieces.iter().filter(|it| it.mark.is_none() && it.format.deleted_by.is_none());
    let (has_light, has_upright) =
        (pieces().any(|it| !it.format.is_bold), pieces().any(|it| !it.format.is_italic));
    let (mut line, mut open) = (String::new(), Vec::new());
    for Piece { text, format, .. } in pieces() {
        let spans = [(format.is_bold && has_light, "b"), (format.is_italic && has_upright, "i")];
        switch(
            &mut line,
            &mut open,
            spans.iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect(),
        );
        line += &escape(text);
    }
    switch(&mut line, &mut open, Vec::new());
    line
}

/// The opening markers of a format, outermost first.
fn spans(format: &Format, view: View) -> Vec<String> {
    let change = |verb, author: &Option<String>| {
        Some(format!("{verb} by {}", author.as_ref().filter(|_| view == View::Markup)?))
    };
    let switches = [(format.is_hidden, "hidden"), (format.is_bold, "b"), (format.is_italic, "i")];
    let link = format.link.as_ref().map(|address| format!("link {address}"));
    let control = format.control.as_ref().map(|name| format!("control {name}"));
    let spans = [
        control,
        change("inserted", &format.inserted_by),
        change("deleted", &format.deleted_by),
        change("reformatted", &format.reformatted_by),
        link,
    ];
    spans
        .into_iter()
        .flatten()
        .chain(switches.iter().filter(|it| it.0).map(|it| it.1.to_owned()))
        .collect()
}

fn switch(line: &mut String, open: &mut Vec<String>, wanted: Vec<String>) {
    let kept = open.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
    line.extend(
        open[kept..]
            .iter()
            .rev()
            .map(|span| marker(&format!("/{}", span.split(' ').next().unwrap_or_default()))),
    );
    line.extend(wanted[kept..].iter().map(|span| marker(span)));
    *open = wanted;
}
