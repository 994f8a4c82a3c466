//! What a person does to a document. docs/dev/workbench.md lists the actions.

use std::cmp::Ordering;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::editing::insert::Location;
use super::formatting::properties::ensure;
use super::positions::range::{Part, Span};
use super::{WordDocument, paragraphs_in};
use crate::ooxml::Node;
use crate::protocol::user::{Color, Side, Text, gap_before};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", deny_unknown_fields)]
pub enum Action {
    Type { r#ref: String, text: Text, at: Option<Side> },
    Enter { r#ref: String, at: Option<Side> },
    Backspace { r#ref: String },
    Format(Format),
    Insert { r#ref: String, at: Side, text: Option<Text> },
    Delete { r#ref: String },
    Move { r#ref: String, before: usize },
    InsertRow { r#ref: String, at: Side, cells: Option<Vec<String>> },
    DeleteRow { r#ref: String },
    Sort { r#ref: String, descending: Option<bool> },
    SortRows { r#ref: String, by: Option<usize>, descending: Option<bool>, header: Option<bool> },
    Comment { r#ref: String, text: Text },
    Reply { r#ref: String, text: Text },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Format {
    r#ref: String,
    bold: Option<bool>,
    italic: Option<bool>,
    color: Option<Color>,
    alignment: Option<Alignment>,
    style: Option<String>,
    /// The shading of the cells that the paragraphs are in, or else of the paragraphs.
    fill: Option<Color>,
    /// The color of a line around the same cells or paragraphs.
    border: Option<Color>,
    /// The points of the pictures' width, or else of that of the cells' columns.
    width: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Alignment {
    Left,
    Center,
    Right,
    Justify,
}

impl Alignment {
    /// Its `Word.Alignment`.
    fn name(self) -> &'static str {
        match self {
            Self::Left => "Left",
            Self::Center => "Centered",
            Self::Right => "Right",
            Self::Justify => "Justified",
        }
    }
}

fn location(side: Side) -> Location {
    if side == Side::Start { Location::Before } else { Location::After }
}

/// Numbers sort by their value and before text, and text sorts without case.
fn compare_keys(one: &str, other: &str) -> Ordering {
    match (one.trim().parse::<f64>(), other.trim().parse::<f64>()) {
        (Ok(one), Ok(other)) => one.total_cmp(&other),
        (Ok(_), Err(_)) => Ordering::Less,
        (Err(_), Ok(_)) => Ordering::Greater,
        (Err(_), Err(_)) => one.to_lowercase().cmp(&other.to_lowercase()),
    }
}

impl WordDocument {
    pub(super) fn perform(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Type { r#ref, text, at } => {
                self.replace(self.typed_over(&r#ref, at)?, &text.0)?;
            }
            Action::Enter { r#ref, at } => self.press_enter(self.typed_over(&r#ref, at)?)?,
            Action::Backspace { r#ref } => self.join_to_previous(&r#ref)?,
            Action::Format(format) => self.format_as_user(format)?,
            Action::Insert { r#ref, at, text } => {
                self.add_paragraphs(&r#ref, at, &text.unwrap_or_default().0)?;
            }
            Action::Delete { r#ref } => self.delete(&[self.with_marks(&r#ref)?])?,
            Action::Move { r#ref, before } => self.drag_blocks(&r#ref, before)?,
            Action::InsertRow { r#ref, at, cells } => {
                let rows = self.rows_referenced(&r#ref)?;
                let model = if at == Side::Start { rows[0] } else { rows[rows.len() - 1] };
                self.insert_rows(model, location(at), 1, cells.map(|cells| vec![cells]))?;
            }
            Action::DeleteRow { r#ref } => {
                let rows = self.rows_referenced(&r#ref)?;
                rows.iter().try_for_each(|row| self.check_removable(*row))?;
                self.delete_rows(&rows)?;
            }
            Action::Sort { r#ref, descending } => {
                let blocks = self.blocks_referenced(&r#ref)?;
                let is_paragraph = |block: &Node| self.xml().is(*block, "w:p");
                ensure!(blocks.iter().all(is_paragraph), "{:?} is not only paragraphs", r#ref);
                let keys = Vec::from_iter(blocks.iter().map(|block| self.shown_text(*block)));
                self.sort_blocks(&blocks, &keys, descending == Some(true))?;
            }
            Action::SortRows { r#ref, by, descending, header } => {
                let table = self.owner_of(self.rows_referenced(&r#ref)?[0])?;
                ensure!(self.is_uniform(table), "a table with merged cells cannot be sorted");
                let rows = self.members(table).split_off(usize::from(header == Some(true)));
                let keys = self.column_keys(&rows, by.unwrap_or(1))?;
                self.sort_blocks(&rows, &keys, descending == Some(true))?;
            }
            Action::Comment { r#ref, text } => {
                self.insert_comment(self.referenced(&r#ref)?, &text.0)?;
            }
            Action::Reply { r#ref, text } => {
                let comment = self.comments(self.with_marks(&r#ref)?)?.first().copied();
                self.reply(
                    comment.with_context(|| format!("{:?} has no comment", r#ref))?,
                    &text.0,
                )?;
            }
        }
        Ok(())
    }

    fn typed_over(&self, reference: &str, at: Option<Side>) -> Result<Span> {
        let span = self.referenced(reference)?;
        Ok(match at {
            None => span,
            Some(Side::Start) => Span::caret(span.start),
            Some(Side::End) => Span::caret(span.end),
        })
    }

    /// A reference to whole paragraphs takes in the last one's mark, as a triple click does.
    fn with_marks(&self, reference: &str) -> Result<Span> {
        let span = self.referenced(reference)?;
        if reference.contains([':', '@']) {
            return Ok(span);
        }
        Ok(self.span_of(span.start.paragraph, span.end.paragraph, Part::Whole)?)
    }

    fn press_enter(&mut self, span: Span) -> Result<()> {
        let is_at_end = span.is_empty() && span.end == self.before_mark(span.end.paragraph);
        let second = self.replace(span, "\n")?.end.paragraph;
        if is_at_end {
            self.take_next_style(second)?;
        }
        Ok(())
    }

    /// The paragraph that Enter starts after a heading is not a heading.
    fn take_next_style(&mut self, paragraph: Node) -> Result<()> {
        let xml = self.xml();
        let own = self.styles.of(xml, paragraph);
        let next = own.and_then(|style| xml.attribute_at(style, &["w:next"], "w:val"));
        if let Some(next) = next.and_then(|id| self.styles.with_id(id))
            && Some(next) != own
        {
            self.apply_style(self.span_inside(paragraph, Part::Whole)?, next)?;
        }
        Ok(())
    }

    fn join_to_previous(&mut self, reference: &str) -> Result<()> {
        let previous = self
            .previous_block(self.referenced(reference)?.start.paragraph)
            .filter(|block| self.xml().is(*block, "w:p"))
            .with_context(|| format!("no paragraph stands just before {reference:?}"))?;
        let mark = Span { start: self.before_mark(previous), end: self.after_mark(previous) };
        Ok(self.delete(&[mark])?)
    }

    fn add_paragraphs(&mut self, reference: &str, at: Side, text: &str) -> Result<()> {
        let Span { start, end } = self.referenced(reference)?;
        let beside = if at == Side::Start { start.paragraph } else { end.paragraph };
        let paragraph = self.insert_paragraph(beside, "", location(at))?;
        if at == Side::End {
            self.take_next_style(paragraph)?;
        }
        self.replace(self.span_inside(paragraph, Part::Start)?, text)?;
        Ok(())
    }

    fn format_as_user(&mut self, format: Format) -> Result<()> {
        let span = self.with_marks(&format.r#ref)?;
        let paragraphs = self.paragraphs_of(span)?;
        paragraphs.iter().try_for_each(|paragraph| self.check_unlocked(*paragraph))?;
        let fonts = [
            ("bold", format.bold.map(Value::from)),
            ("italic", format.italic.map(Value::from)),
            ("color", format.color.map(|color| color.0.into())),
        ];
        let sets_font = fonts.iter().any(|(_, value)| value.is_some());
        ensure!(!sets_font || !span.is_empty(), "{:?} holds no words to format", format.r#ref);

        // A style goes first, as it takes direct formatting away.
        if let Some(name) = &format.style {
            self.apply_style(span, self.style_named(name)?)?;
        }
        for (name, value) in fonts {
            if let Some(value) = value {
                let owners = self.edit_owners(span)?;
                self.set_font(&owners, name, &value)?;
            }
        }
        if let Some(alignment) = format.alignment {
            for &paragraph in &paragraphs {
                self.set_paragraph_format(paragraph, "alignment", &alignment.name().into())?;
            }
        }
        for paragraph in paragraphs {
            self.frame(paragraph, format.fill.as_ref(), format.border.as_ref());
            if let Some(points) = format.width {
                self.resize(paragraph, points)?;
            }
        }
        Ok(())
    }

    fn frame(&mut self, paragraph: Node, fill: Option<&Color>, border: Option<&Color>) {
        let (owner, properties, borders) = match self.enclosing(paragraph, "w:tc") {
            Some(cell) => (cell, "w:tcPr", "w:tcBorders"),
            None => (paragraph, "w:pPr", "w:pBdr"),
        };
        if let Some(Color(fill)) = fill {
            let properties = ensure(&mut self.package.xml, owner, properties);
            let shading = [("w:val", "clear"), ("w:color", "auto"), ("w:fill", &fill[1..])];
            self.set_property(properties, "w:shd", Some(&shading));
        }
        if let Some(Color(color)) = border {
            let properties = ensure(&mut self.package.xml, owner, properties);
            self.set_property(properties, borders, Some(&[]));
            let xml = &mut self.package.xml;
            let borders = ensure(xml, properties, borders);
            for side in ["w:top", "w:left", "w:bottom", "w:right"] {
                let line = [("w:val", "single"), ("w:sz", "4"), ("w:color", &color[1..])];
                let line = xml.element(side, &line);
                xml.append(borders, line);
            }
        }
    }

    /// A picture keeps its height, and Word does not track its size.
    fn resize(&mut self, paragraph: Node, points: f64) -> Result<()> {
        ensure!((1.0..=1584.0).contains(&points), "a width is 1 to 1584 points");
        let xml = self.xml();
        let is_size = |node: &Node| xml.attribute(*node, "cx").is_some();
        let sizes = Vec::from_iter(xml.descendants(paragraph).filter(is_size));
        if sizes.is_empty() {
            let cell = self.enclosing(paragraph, "w:tc");
            return Ok(self.set_column_width(cell.context("there is no picture or cell")?, points)?);
        }
        self.touch(paragraph);
        for size in sizes {
            self.package.xml.set_attribute(size, "cx", &(points * 12700.0).round().to_string());
        }
        Ok(())
    }

    /// The rows that the referenced paragraphs are in, of which there is at least one.
    fn rows_referenced(&self, reference: &str) -> Result<Vec<Node>> {
        let paragraphs = self.paragraphs_of(self.with_marks(reference)?)?;
        let rows = paragraphs.into_iter().map(|paragraph| self.enclosing(paragraph, "w:tr"));
        let mut rows = rows
            .collect::<Option<Vec<_>>>()
            .with_context(|| format!("{reference:?} is not within a table"))?;
        rows.dedup();
        Ok(rows)
    }

    /// The referenced paragraphs, and the tables between them.
    fn blocks_referenced(&self, reference: &str) -> Result<Vec<Node>> {
        let Span { start, end } = self.referenced(reference)?;
        let mut blocks = Vec::new();
        for block in std::iter::successors(Some(start.paragraph), |block| self.next_block(*block)) {
            blocks.push(block);
            if block == end.paragraph {
                return Ok(blocks);
            }
        }
        anyhow::bail!("{reference:?} starts or ends in the middle of a table or a control")
    }

    fn drag_blocks(&mut self, reference: &str, before: usize) -> Result<()> {
        let blocks = self.blocks_referenced(reference)?;
        let paragraphs = paragraphs_in(self.xml(), self.body);
        let (beside, location) = match paragraphs.get(gap_before(before, paragraphs.len())?) {
            None => (self.outer_block(self.body, Location::End)?, Location::After),
            Some(&target) => {
                // Before a table's first paragraph is before the table, for what is outside it.
                let home = self.xml().parent(blocks[0]);
                let starts = |block: &Node| self.ends_of(*block).is_ok_and(|ends| ends.0 == target);
                let mut holders = self.holders(target).take_while(starts);
                let outer = holders.find(|block| self.xml().parent(*block) == home);
                (outer.unwrap_or(target), Location::Before)
            }
        };
        let is_inside = blocks.iter().any(|block| self.is_within(beside, *block));
        ensure!(!is_inside, "{reference:?} cannot be moved to where it is");
        self.check_self_contained(&blocks)?;
        Ok(self.relocate(&blocks, beside, location)?)
    }

    /// The text of a paragraph or a cell, without what is marked as deleted.
    fn shown_text(&self, block: Node) -> String {
        let paragraphs = paragraphs_in(self.xml(), block).into_iter();
        paragraphs.map(|paragraph| self.plain_text(paragraph, false, false)).collect()
    }

    fn column_keys(&self, rows: &[Node], column: usize) -> Result<Vec<String>> {
        let key = |row: &Node| {
            let cell = *self.members(*row).get(column.checked_sub(1)?)?;
            Some(self.shown_text(cell))
        };
        let keys = rows.iter().map(key).collect::<Option<_>>();
        keys.with_context(|| format!("the table has no column {column}"))
    }

    fn sort_blocks(&mut self, blocks: &[Node], keys: &[String], descending: bool) -> Result<()> {
        let mut order = Vec::from_iter(0..blocks.len());
        order.sort_by(|&one, &other| {
            let ascending = compare_keys(&keys[one], &keys[other]);
            if descending { ascending.reverse() } else { ascending }
        });
        if order.is_sorted() {
            return Ok(());
        }
        blocks.iter().try_for_each(|block| self.check_self_contained(&[*block]))?;
        let sorted = Vec::from_iter(order.into_iter().map(|index| blocks[index]));
        Ok(self.relocate(&sorted, blocks[0], Location::Before)?)
    }
}
