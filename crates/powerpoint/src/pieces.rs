//! Every text of a slide as a list, and giving one of them other words.

use deskhand_base::text::markers::{escape, strip};
use deskhand_base::{Failure, Result};

use super::file::{Canvas, Item, Kind, Spot, chart, styled, text};

enum Holder {
    Text(Spot),
    /// The id of a chart, and an index into its [`labels`].
    Label(String, usize),
}

pub struct Piece {
    holder: Holder,
    /// "shape 3".
    pub name: String,
    /// With `\n` between paragraphs, and the markers that `read_slide_text` shows.
    pub text: String,
    pub is_title: bool,
}

/// A chart's titles and, if its data can be written, the names of its series and its categories.
fn labels(canvas: &Canvas, item: &Item) -> (Vec<String>, bool) {
    let Some(part) = chart::part(canvas, item.xml) else { return (Vec::new(), false) };
    let titles = (0..chart::TITLES.len()).map(|at| chart::title(&part.xml, at));
    let data = Some(chart::data(&part.xml)).filter(|it| chart::check(part, it).is_ok());
    let (is_whole, data) = (data.is_some(), data.unwrap_or_default());
    (
        titles.chain(data.series.into_iter().map(|it| it.name)).chain(data.categories).collect(),
        is_whole,
    )
}

/// Shapes, cells, notes and the labels of charts, as far as they have words, and the shapes whose words are out of reach.
pub fn list(canvas: &Canvas) -> (Vec<Piece>, Vec<String>) {
    let (items, mut pieces, mut unreached) = (canvas.items(), Vec::new(), Vec::new());
    for (spot, holder) in canvas.spots() {
        if text::spans(holder).any(|it| it.xml.is("r") && it.text.contains(char::is_alphanumeric)) {
            let is_title = items.iter().any(|it| it.id == spot.shape && it.is_title());
            pieces.push(Piece {
                name: spot.name(),
                text: styled::show(holder).join("\n"),
                holder: Holder::Text(spot),
                is_title,
            });
        }
    }
    for item in items.iter().filter(|it| matches!(it.kind, Kind::Chart | Kind::SmartArt)) {
        let (labels, is_whole) = labels(canvas, item);
        let name =
            format!("{} {}", if item.kind == Kind::Chart { "chart" } else { "SmartArt" }, item.id);
        unreached.extend((!is_whole).then(|| name.clone()));
        for (at, text) in labels.iter().enumerate().filter(|it| it.1.contains(char::is_alphabetic))
        {
            pieces.push(Piece {
                holder: Holder::Label(item.id.to_owned(), at),
                name: name.clone(),
                text: escape(text),
                is_title: false,
            });
        }
    }
    (pieces, unreached)
}

impl Piece {
    pub fn is_notes(&self) -> bool {
        matches!(&self.holder, Holder::Text(spot) if spot.is_notes())
    }

    /// It changes nothing if it fails. A text that has lost a link or a field is refused.
    pub fn write(&self, canvas: &mut Canvas, new: &str) -> Result<()> {
        if ["⟦link⟧", "⟦field⟧", "⟦equation⟧"]
            .iter()
            .any(|it| new.matches(it).count() < self.text.matches(it).count())
        {
            return Err(Failure::invalid("The new text lacks a link, a field or an equation."));
        }
        let (id, at) = match &self.holder {
            Holder::Text(spot) => {
                return canvas
                    .holder_mut(spot)
                    .map_or(Ok(()), |it| styled::write(it, &[new.to_owned()]));
            }
            Holder::Label(id, at) => (id, *at),
        };
        let Some(part) = chart::part_mut(canvas, id) else { return Ok(()) };
        let Some(at) = at.checked_sub(chart::TITLES.len()) else {
            return chart::set_title(&mut part.xml, at, &strip(new));
        };
        let mut data = chart::data(&part.xml);
        if let Some(label) =
            data.series.iter_mut().map(|it| &mut it.name).chain(&mut data.categories).nth(at)
        {
            *label = strip(new);
        }
        chart::set_data(part, &data)
    }
}
