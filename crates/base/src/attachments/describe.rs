//! An attachment in a few words: for its chip, and for the model when it arrives.

use super::layout::MAX_TITLES_SHOWN;
use super::{Attachment, Body, Contents, Datum, PREFIX, Part, Table};
use crate::text::{Page, clip, count, list, words};

/// The limit of what the model is told when a file arrives, in UTF-16 units.
const MAX_DESCRIPTION_LENGTH: usize = 1_800;
const ROWS_SHOWN: usize = 4;
const MAX_NOTES_SHOWN: usize = 30;

impl Contents {
    /// The kind and size of the file, such as "PDF, 12 pages".
    pub fn summary(&self) -> String {
        let is_slide = |part: &&Part| part.table().is_none() && part.title.starts_with("Slide ");
        let slides = self.parts.iter().filter(is_slide).count();
        let size = match (&self.picture, &self.parts[..]) {
            (Some(picture), _) => format!("{} × {} pixels", picture.width, picture.height),
            // The texts of a workbook or a list are only about its tables.
            (_, [Part { body: Body::Table(_), .. }, ..]) => {
                let tables = Vec::from_iter(self.parts.iter().filter_map(Part::table));
                if let [only] = tables[..] { only.size() } else { count(tables.len(), "sheet") }
            }
            (_, parts) if self.can_be_drawn => count(parts.len(), "page"),
            _ if slides > 0 => count(slides, "slide"),
            (_, parts) => count(parts.iter().map(|part| words(text_of(part))).sum(), "word"),
        };
        format!("{}, {size}", self.kind)
    }

    /// The notes on how the file and its tables were read, for the user.
    pub fn remarks(&self) -> impl Iterator<Item = &String> {
        self.notes
            .iter()
            .chain(self.parts.iter().filter_map(Part::table).flat_map(|table| &table.notes))
    }
}

fn text_of(part: &Part) -> &str {
    if let Body::Text(text) = &part.body { text } else { "" }
}

impl Table {
    /// One of its rows as the model sees it, such as `3 | "Oslo" | 12`.
    pub(super) fn row_line(&self, number: usize, row: &[Datum]) -> String {
        let hidden = if self.hides_row(number) { " (hidden)" } else { "" };
        format!("{number}{hidden} | {}", Vec::from_iter(row.iter().map(Datum::literal)).join(" | "))
    }

    fn size(&self) -> String {
        format!(
            "{} of {} under a header",
            count(self.height.saturating_sub(1), "row"),
            count(self.width, "column")
        )
    }
}

impl Attachment {
    /// What the model is told when the file arrives: its summary, its first words and first rows.
    pub fn describe(&self) -> String {
        let Contents { parts, notes, .. } = &self.contents;
        let mut page = Page::new(MAX_DESCRIPTION_LENGTH);
        page.push(&format!("“{}”: {}.", self.name, self.contents.summary()));
        page.fill(notes.iter().map(|note| clip(note, 300)));
        let texts = Vec::from_iter(parts.iter().filter(|part| part.table().is_none()));
        let starts_with_table = parts.first().is_some_and(|first| first.table().is_some());
        if texts.len() > usize::from(!starts_with_table) && !self.contents.can_be_drawn {
            page.push(&format!("Parts: {}.", list(texts.iter().map(|part| &part.title), 6)));
        }
        if let Some(text) =
            texts.iter().map(|part| text_of(part).trim()).find(|text| !text.is_empty())
            && !starts_with_table
        {
            page.push(&format!("It begins: {}", serde_json::json!(clip(text, 400))));
        }
        let tables = Vec::from_iter(parts.iter().filter_map(|part| Some((part, part.table()?))));
        let rows = if tables.len() > 2 { 1 } else { ROWS_SHOWN };
        let previews = tables.iter().map(|(part, table)| {
            let mut lines = vec![self.heading(part)];
            for (row, number) in table.rows(0, rows).unwrap_or_default().iter().zip(1..) {
                lines.push(clip(&table.row_line(number, row), 300));
            }
            if table.height > rows {
                lines.push(format!("… up to row {}", table.height));
            }
            clip(&lines.join("\n"), if tables.len() > 1 { 650 } else { 1_100 })
        });
        let left_out = &tables[page.fill(previews)..];
        if left_out.is_empty() {
            return page.finish(None);
        }
        let titles = list(left_out.iter().map(|(part, _)| &part.title), 12);
        page.finish(Some(format!("Also {titles}.")))
    }

    /// The lines above a part: its title, or a table's reference, size and notes.
    pub(super) fn heading(&self, part: &Part) -> String {
        let hidden = if part.is_hidden { " (hidden)" } else { "" };
        let Some(table) = part.table() else { return format!("[{}]{hidden}", part.title) };
        let mut lines = vec![format!("[{}]{hidden} {}", self.reference(part), table.size())];
        lines.extend(table.notes.iter().take(MAX_NOTES_SHOWN).cloned());
        if !table.titles.is_empty() {
            let titles = serde_json::json!(clip(&table.titles.join("\n"), MAX_TITLES_SHOWN));
            lines.push(format!("Above the header: {titles}"));
        }
        if table.layout.top.is_some() && self.contents.parts[0].table().is_some() {
            let (name, title, line) = (&self.name, &part.title, table.titles.len() + 1);
            lines.push(format!(
                "The header is line {line}, not counting empty ones. To import with another: \
                 {PREFIX}{name}#{title}@LINE"
            ));
        }
        lines.join("\n")
    }
}
