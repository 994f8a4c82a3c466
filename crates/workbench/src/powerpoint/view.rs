//! The presentation as the workbench page draws it.

use serde_json::{Value, json};

use super::Deck;
use super::shapes::Shape;
use super::text::{Holder, Letter, Paragraph, units};
use crate::ooxml::Node;

/// In hundredths of a point.
const DEFAULT_SIZE: f64 = 1800.0;

impl Deck {
    pub(super) fn draw(&mut self) -> Value {
        let (width, height) = self.slide_size();
        let notes = Vec::from_iter(self.order.clone().into_iter().map(|slide| {
            let holder = self.notes(slide).ok().flatten();
            holder.map(|holder| self.text(holder).replace(['\r', '\u{b}'], "\n"))
        }));
        let slides = self.order.iter().zip(notes).map(|(&slide, notes)| {
            let shapes = self
                .with_members(self.shapes(slide))
                .into_iter()
                .map(|shape| self.draw_shape(shape));
            let selected = self.selection.slides.contains(&slide);
            json!({
                "ref": self.number_of(slide).to_string(),
                "selected": selected,
                "notes": notes.unwrap_or_default(),
                "shapes": shapes.collect::<Value>(),
            })
        });
        json!({"width": width, "height": height, "slides": slides.collect::<Value>()})
    }

    fn draw_shape(&self, shape: Shape) -> Value {
        let xml = self.xml();
        let lineage = self.lineage(shape);
        let anchor = lineage
            .iter()
            .find_map(|node| xml.attribute_at(*node, &["p:txBody", "a:bodyPr"], "anchor"));
        let fill = xml.attribute_at(shape.node, &["p:spPr", "a:solidFill", "a:srgbClr"], "val");
        let lists = lineage.iter().filter_map(|node| xml.at(*node, &["p:txBody", "a:lstStyle"]));
        let lists: Vec<Node> = lists.chain(self.master_style(shape)).collect();
        let paragraphs = self.text_holder(shape).ok().map(|holder| {
            self.paragraphs(holder)
                .iter()
                .map(|paragraph| self.draw_paragraph(shape, paragraph, &lists))
                .collect::<Value>()
        });
        let cell = |cell: Holder| {
            let span = |name| xml.number(cell.node, name).unwrap_or(1);
            let text = self.text(cell).replace(['\r', '\u{b}'], "\n");
            json!({"text": text, "rows": span("rowSpan"), "columns": span("gridSpan")})
        };
        let row = |row: Vec<Holder>| {
            row.into_iter().filter(|cell| !self.is_covered(*cell)).map(cell).collect::<Value>()
        };
        json!({
            "ref": format!("{}/{}", self.number_of(shape.slide), self.label(shape, "id")),
            "name": self.label(shape, "name"),
            "kind": self.kind(shape),
            "selected": self.selection.shape == Some(shape),
            "anchor": anchor.unwrap_or("t"),
            "fill": fill.map(|rgb| format!("#{rgb}")),
            "frame": self.frame(shape),
            "paragraphs": paragraphs,
            "rows": self.cells(shape).map(|rows| rows.into_iter().map(row).collect::<Value>()),
        })
    }

    /// `lists` are the list styles that the shape inherits, nearest first.
    fn draw_paragraph(&self, shape: Shape, paragraph: &Paragraph, lists: &[Node]) -> Value {
        let xml = self.xml();
        let own = xml.child(paragraph.node, "a:pPr");
        let level: u8 = own.and_then(|own| xml.number(own, "lvl")).unwrap_or(0).min(8);
        let name = format!("a:lvl{}pPr", level + 1);
        let styles: Vec<Node> = own
            .into_iter()
            .chain(lists.iter().filter_map(|list| xml.child(*list, &name)))
            .collect();
        let format = |letter: &Letter| xml.child(letter.source?, "a:rPr");
        let defaults = styles.iter().filter_map(|style| xml.child(*style, "a:defRPr"));
        let size = paragraph
            .letters
            .first()
            .and_then(format)
            .into_iter()
            .chain(defaults)
            .find_map(|properties| xml.number(properties, "sz"));
        let mut settings =
            styles.iter().flat_map(|style| xml.children(*style)).map(|child| xml.local_name(child));
        let bullet =
            settings.find(|name| matches!(*name, "buNone" | "buChar" | "buAutoNum" | "buBlip"));
        let align = match styles.iter().find_map(|style| xml.attribute(*style, "algn")) {
            Some("ctr") => "center",
            Some("r") => "right",
            _ => "left",
        };

        let selected = match &self.selection.text {
            Some(text) if self.selection.shape == Some(shape) => text.clone(),
            _ => 0..0,
        };
        let letters = paragraph.letters.iter().scan(paragraph.start, |next, letter| {
            let offset = std::mem::replace(next, *next + units(&[*letter]));
            Some((offset, selected.contains(&offset), letter))
        });
        let letters: Vec<_> = letters.collect();
        let spans = letters
            .chunk_by(|one, next| (one.1, one.2.source) == (next.1, next.2.source))
            .map(|span| {
                let (offset, is_selected, first) = span[0];
                let is_on =
                    |name| format(first).and_then(|format| xml.flag(format, name)) == Some(true);
                let looks =
                    [("bold", is_on("b")), ("italic", is_on("i")), ("selected", is_selected)];
                let looks: Value =
                    looks.into_iter().filter_map(|(look, on)| on.then_some(look)).collect();
                let text: String = span.iter().map(|(_, _, letter)| letter.character).collect();
                json!({"offset": offset, "text": text.replace('\u{b}', "\n"), "looks": looks})
            });
        json!({
            "start": paragraph.start,
            "end": paragraph.end(),
            "size": size.unwrap_or(DEFAULT_SIZE) / 100.0,
            "align": align,
            "level": level,
            "bullet": bullet.is_some_and(|name| name != "buNone"),
            "spans": spans.collect::<Value>(),
        })
    }
}
