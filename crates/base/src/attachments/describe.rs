//! An attachment in a few words: for its chip, and for the model when it arrives.

use super::{Attachment, Body, Contents, Datum, Part, Table};
use crate::text::{Page, clip, count, list, words};

const LONGEST_DESCRIPTION: usize = 1_800;
const ROWS_SHOWN: usize = 4;

impl Contents {
    /// "PDF, 12 pages".
    pub fn summary(&self) -> String {
        let titled = |start| {
            self.parts
                .iter()
                .filter(|it| it.table().is_none() && it.title.starts_with(start))
                .count()
        };
        let size = match (&self.picture, &self.parts[..]) {
            (Some(picture), _) => format!("{} × {} pixels", picture.width, picture.height),
            (_, [Part { body: Body::Table(table), .. }]) => table.size(),
            (_, parts) if parts.iter().all(|part| part.table().is_some()) => {
                count(parts.len(), "sheet")
            }
            (_, parts) if self.can_be_drawn => count(parts.len(), "page"),
            _ if titled("Slide ") > 0 => count(titled("Slide "), "slide"),
            (_, parts) => count(parts.iter().map(|part| words(text_of(part))).sum(), "word"),
        };
        format!("{}, {size}", self.kind)
    }

    /// All that the user should know of how it was read.
    pub fn remarks(&self) -> impl Iterator<Item = &String> {
        self.notes
            .iter()
            .chain(self.parts.iter().filter_map(Part::table).flat_map(|table| &table.notes))
    }
}

fn text_of(part: &Part) -> &str {
    if let Body::Text(text) = &part.body { text } else { "" }
}

pub(super) fn line(number: usize, row: &[Datum]) -> String {
    format!("{number} | {}", Vec::from_iter(row.iter().map(Datum::literal)).join(" | "))
}

impl Table {
    fn size(&self) -> String {
        format!(
            "{} of {} under a header",
            count(self.height.saturating_sub(1), "row"),
            count(self.width, "column")
        )
    }
}

impl Attachment {
    pub fn describe(&self) -> String {
        let (Contents { parts, notes, .. }, mut page) =
            (&self.contents, Page::new(LONGEST_DESCRIPTION));
        page.push(&format!("“{}”: {}.", self.name, self.contents.summary()));
        page.fill(notes.iter().map(|note| clip(note, 300)));
        let texts = Vec::from_iter(parts.iter().filter(|part| part.table().is_none()));
        if texts.len() > 1 && !self.contents.can_be_drawn {
            page.push(&format!("Parts: {}.", list(texts.iter().map(|part| &part.title), 6)));
        }
        if let Some(text) =
            texts.iter().map(|part| text_of(part).trim()).find(|text| !text.is_empty())
        {
            page.push(&format!("It begins: {}", serde_json::json!(clip(text, 400))));
        }
        let tables = Vec::from_iter(parts.iter().filter_map(|part| Some((part, part.table()?))));
        let rows = if tables.len() > 2 { 1 } else { ROWS_SHOWN };
        let told = tables.iter().map(|(part, table)| {
            let first = table.rows(0, rows).unwrap_or_default();
            let lines = first.iter().zip(1..).map(|(row, number)| clip(&line(number, row), 300));
            let rest = (table.height > rows).then(|| format!("… up to row {}", table.height));
            let lines = Vec::from_iter([self.heading(part)].into_iter().chain(lines).chain(rest));
            clip(&lines.join("\n"), if tables.len() > 1 { 650 } else { 1_100 })
        });
        let rest = tables.len() - page.fill(told);
        page.finish((rest > 0).then(|| {
            format!(
                "Also {}.",
                list(tables[tables.len() - rest..].iter().map(|it| &it.0.title), 12)
            )
        }))
    }

    /// What stands over a part.
    pub(super) fn heading(&self, part: &Part) -> String {
        let hidden = if part.is_hidden { " (hidden)" } else { "" };
        let Some(table) = part.table() else { return format!("[{}]{hidden}", part.title) };
        let titles = (!table.titles.is_empty()).then(|| {
            format!("Above the header: {}", serde_json::json!(clip(&table.titles.join("\n"), 500)))
        });
        let head = format!("[{}]{hidden} {}", self.reference(part), table.size());
        Vec::from_iter([head].into_iter().chain(table.notes.iter().take(8).cloned()).chain(titles))
            .join("\n")
    }
}
