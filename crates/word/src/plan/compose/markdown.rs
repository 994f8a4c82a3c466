//! From Markdown to real styles, lists, tables, notes and links.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use deskhand_base::attachments::Attachment;
use deskhand_base::text::emphasis::Effect;
use deskhand_base::{Failure, Result};
use pulldown_cmark::{
    Alignment as ColumnAlignment, Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream,
};

use super::lists::{ComposedList, LEVEL_INDENT_TWIPS};
use super::styles::HYPERLINK;
use super::{Composer, Fragment, ParagraphTemplate, check_text};
use crate::model::{
    Alignment, Format, LIST_LEVELS, LIST_PARAGRAPH, ListItem, NORMAL, Paragraph, Points, Property,
    Setting, without_marks,
};
use crate::plan::AttachedCells;
use crate::plan::emphasis::setting_of;

const MAX_MARKDOWN_BYTES: usize = 500_000;
/// The highest number at which Word starts a list.
const MAX_LIST_START: u64 = 32_767;
const PAGE_BREAK: &str = "⟦page break⟧";
const CODE_FONT: &str = "Consolas";
/// An empty paragraph with a line under it.
const RULE: &str = concat!(
    r#"<w:p><w:pPr><w:pBdr><w:bottom w:val="single" w:sz="6" w:space="1"/></w:pBdr>"#,
    "</w:pPr></w:p>"
);

/// An attached picture, with the address that the Markdown has for it.
pub struct NamedPicture {
    pub address: String,
    pub file: Rc<Attachment>,
}

/// The attachments that go in with the Markdown.
#[derive(Default)]
pub struct MarkdownAttachments {
    pub pictures: Vec<NamedPicture>,
    /// A table that goes below the Markdown.
    pub table: Option<AttachedCells>,
}

impl Composer<'_> {
    /// The fragment for Markdown that is to go before the body's paragraph `index`. Its plain
    /// paragraphs are like `prose`.
    pub fn markdown(
        mut self,
        markdown: &str,
        index: usize,
        prose: ParagraphTemplate,
        attachments: &MarkdownAttachments,
    ) -> Result<Fragment> {
        check_text(markdown)?;
        if markdown.len() > MAX_MARKDOWN_BYTES {
            return Err(Failure::invalid(format!(
                "One call takes at most {MAX_MARKDOWN_BYTES} bytes of Markdown."
            )));
        }
        if markdown.contains("⟦equation") {
            return Err(Failure::invalid("An equation cannot be written.")
                .advise("Move its paragraph with edit_doc_structure, or write it as plain text."));
        }
        let markdown = markers_as_markdown(markdown);
        let previous = self.document.body[..index].last();
        let previous_item =
            previous.filter(|previous| previous.list_item.is_some() && previous.heading.is_none());
        let pictures = &attachments.pictures;
        let mut writer = Writer { index, prose, previous_item, pictures, ..Writer::default() };

        // A footnote's definition may come after its reference, so all of them are set aside first.
        let mut main_events = Vec::new();
        let mut parser = events(&markdown);
        while let Some(event) = parser.next() {
            if let Event::Start(Tag::FootnoteDefinition(name)) = event {
                let end = Event::End(TagEnd::FootnoteDefinition);
                let content = parser.by_ref().take_while(|event| *event != end).collect();
                writer.unused_notes.insert(name.to_lowercase(), content);
            } else {
                main_events.push(event);
            }
        }
        if let Some(table) = &attachments.table {
            main_events.extend(table_events(table));
        }
        for event in main_events {
            writer.take(event, &mut self)?;
        }

        if let Some(name) = writer.unused_notes.keys().min() {
            return Err(Failure::invalid(format!("Nothing refers to the footnote [^{name}].")));
        }
        if writer.body.is_empty() {
            return Err(Failure::invalid("There is nothing to insert."));
        }
        self.finish(&writer.body)
    }
}

pub fn picture_addresses(markdown: &str) -> Vec<String> {
    let address = |event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.to_string()),
        _ => None,
    };
    events(&markers_as_markdown(markdown)).filter_map(address).collect()
}

fn events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_FOOTNOTES;
    TextMergeStream::new(Parser::new_ext(markdown, options))
}

/// The events that the parser would give for a table, had it been typed with every character
/// escaped.
fn table_events(AttachedCells { rows, is_numeric }: &AttachedCells) -> Vec<Event<'_>> {
    let alignment = |&is_numeric: &bool| {
        if is_numeric { ColumnAlignment::Right } else { ColumnAlignment::None }
    };
    let mut events = vec![Event::Start(Tag::Table(is_numeric.iter().map(alignment).collect()))];
    for row in rows {
        events.push(Event::Start(Tag::TableRow));
        for text in row {
            events.extend([
                Event::Start(Tag::TableCell),
                Event::Text(text.as_str().into()),
                Event::End(TagEnd::TableCell),
            ]);
        }
    }
    events.push(Event::End(TagEnd::Table));
    events
}

/// Models copy the markers that they were shown, so those for emphasis and line breaks are taken as
/// Markdown's.
fn markers_as_markdown(markdown: &str) -> String {
    without_marks(markdown)
        .replace("⟦b⟧", "**")
        .replace("⟦/b⟧", "**")
        .replace("⟦i⟧", "*")
        .replace("⟦/i⟧", "*")
        .replace("⟦br⟧", "<br>")
}

/// The place of the first marker such as ⟦sup⟧, its effect, and whether it opens that.
fn first_effect_marker(text: &str) -> Option<(Range<usize>, Effect, bool)> {
    text.match_indices('⟦').find_map(|(start, opening)| {
        let rest = &text[start + opening.len()..];
        let bare = rest.strip_prefix('/').unwrap_or(rest);
        Effect::ALL.into_iter().find_map(|effect| {
            let after = bare.strip_prefix(effect.marker_name())?.strip_prefix('⟧')?;
            Some((start..text.len() - after.len(), effect, bare.len() == rest.len()))
        })
    })
}

struct OpenParagraph {
    template: ParagraphTemplate,
    /// The XML of its runs so far.
    runs: String,
}

struct OpenPicture {
    address: String,
    /// The title, which gives the width in points.
    title: String,
    description: String,
}

#[derive(Default)]
struct OpenLink {
    address: String,
    /// The offset at which its runs start among those of the open paragraph.
    start: usize,
}

#[derive(Clone, Copy)]
struct OpenList {
    /// Its index among the composer's lists.
    index: usize,
    level: usize,
}

/// Turns the parser's events into XML, for the main text or for one footnote.
#[derive(Default)]
struct Writer<'a> {
    /// The index of the body's paragraph that the content goes before.
    index: usize,
    prose: ParagraphTemplate,
    /// The list item above the content. A list at the very start continues its list.
    previous_item: Option<&'a Paragraph>,
    pictures: &'a [NamedPicture],
    /// The events of the footnotes that nothing has referred to yet, by name.
    unused_notes: HashMap<String, Vec<Event<'a>>>,

    /// The XML of the finished blocks.
    body: String,
    /// The runs of each finished paragraph, if a footnote is being written.
    note_paragraphs: Option<Vec<String>>,
    /// The XML of the finished cells of the open table, row by row.
    rows: Vec<Vec<String>>,
    column_alignments: Vec<ColumnAlignment>,

    paragraph: Option<OpenParagraph>,
    /// The template of the next paragraph, if that is a heading or a list item.
    next_template: Option<ParagraphTemplate>,
    /// The settings of the open spans, outermost first.
    spans: Vec<Setting>,
    /// The effects whose markers are open in the paragraph.
    effects: Vec<Effect>,
    link: Option<OpenLink>,
    picture: Option<OpenPicture>,
    lists: Vec<OpenList>,
    quote_depth: usize,
    is_in_code_block: bool,
}

impl<'a> Writer<'a> {
    fn take(&mut self, event: Event<'a>, composer: &mut Composer) -> Result<()> {
        if event == Event::End(TagEnd::Image) {
            return self.end_picture(composer);
        }
        if let Some(picture) = &mut self.picture {
            if let Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) = event {
                picture.description.push_str(&text);
            }
            return Ok(());
        }
        match event {
            Event::Start(tag) => self.start(tag, composer)?,
            Event::End(tag) => self.end(tag, composer)?,
            Event::Text(text) if self.is_in_code_block => {
                self.write(text.trim_end_matches('\n'), composer)
            }
            Event::Html(text) | Event::InlineHtml(text)
                if ["<br>", "<br/>", "<br />"].contains(&text.trim()) =>
            {
                self.write("\n", composer)
            }
            // Any other HTML stays text. A block of it comes line by line.
            Event::Html(line) => {
                let line_break = if self.paragraph.is_some() { "\n" } else { "" };
                self.write(&format!("{line_break}{}", line.trim_end()), composer);
            }
            Event::Text(text) | Event::InlineHtml(text) => self.write(&text, composer),
            Event::Code(code) => {
                self.spans.push(Setting::Font(CODE_FONT.to_owned()));
                self.write(&code, composer);
                self.spans.pop();
            }
            Event::SoftBreak | Event::HardBreak => self.write("\n", composer),
            Event::FootnoteReference(name) => self.write_footnote(&name, composer)?,
            Event::Rule => {
                self.end_paragraph(composer);
                self.body += RULE;
            }
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, tag: Tag<'a>, composer: &mut Composer) -> Result<()> {
        match tag {
            Tag::Emphasis => self.spans.push(Setting::Italic(true)),
            Tag::Strong => self.spans.push(Setting::Bold(true)),
            Tag::Strikethrough => self.spans.push(Setting::Strike(true)),
            Tag::Link { dest_url, link_type, .. } => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                let start = self.open_paragraph().runs.len();
                self.link = Some(OpenLink { address: format!("{scheme}{dest_url}"), start });
                self.spans.push(Setting::CharacterStyle(HYPERLINK.to_owned()));
            }
            Tag::Table(_) | Tag::List(_) | Tag::Image { .. } if self.note_paragraphs.is_some() => {
                return Err(Failure::invalid("A footnote takes only paragraphs of text."));
            }
            Tag::Image { dest_url, title, .. } => {
                self.picture = Some(OpenPicture {
                    address: dest_url.to_string(),
                    title: title.to_string(),
                    description: String::new(),
                });
            }
            block => {
                self.end_paragraph(composer);
                self.start_block(block, composer);
            }
        }
        Ok(())
    }

    fn start_block(&mut self, tag: Tag<'a>, composer: &mut Composer) {
        match tag {
            Tag::Heading { level, .. } => {
                self.next_template =
                    Some(ParagraphTemplate::styled(&format!("Heading {}", level as u8)));
            }
            Tag::BlockQuote(_) => self.quote_depth += 1,
            Tag::CodeBlock(_) => {
                self.is_in_code_block = true;
                self.spans.push(Setting::Font(CODE_FONT.to_owned()));
            }
            Tag::List(start) => self.start_list(start, composer),
            Tag::Item => {
                let open = self.lists.last();
                self.next_template =
                    open.map(|open| self.item_template(&composer.lists[open.index], open.level));
            }
            Tag::Table(alignments) => {
                // Tables that touch would become one.
                if self.body.ends_with("</w:tbl>") {
                    self.body += "<w:p/>";
                }
                self.column_alignments = alignments;
            }
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            Tag::TableCell => self.start_cell(composer),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, composer: &mut Composer) -> Result<()> {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => {
                self.spans.pop();
            }
            TagEnd::Link => {
                self.spans.pop();
                let OpenLink { address, start } = self.link.take().unwrap_or_default();
                let runs = &mut self.open_paragraph().runs;
                let linked = runs.split_off(start);
                *runs += &composer.link(&address, &linked)?;
            }
            TagEnd::Table => {
                self.body += &composer.table(&std::mem::take(&mut self.rows), self.index)?
            }
            block => self.end_block(block, composer),
        }
        Ok(())
    }

    fn end_block(&mut self, tag: TagEnd, composer: &mut Composer) {
        // An item or a heading without text is still a paragraph.
        if self.next_template.is_some() {
            self.open_paragraph();
        }
        self.end_paragraph(composer);
        match tag {
            TagEnd::BlockQuote(_) => self.quote_depth = self.quote_depth.saturating_sub(1),
            TagEnd::List(_) => {
                self.lists.pop();
            }
            TagEnd::CodeBlock => {
                self.spans.pop();
                self.is_in_code_block = false;
            }
            _ => {}
        }
    }

    /// The paragraph that text goes into. One is started if none is open.
    fn open_paragraph(&mut self) -> &mut OpenParagraph {
        let paragraph = self.paragraph.take().unwrap_or_else(|| {
            let template = self.next_template.take().unwrap_or_else(|| self.plain_template());
            OpenParagraph { template, runs: String::new() }
        });
        self.paragraph.insert(paragraph)
    }

    fn plain_template(&self) -> ParagraphTemplate {
        let mut template = if self.quote_depth > 0 {
            ParagraphTemplate::styled("Quote")
        } else {
            self.prose.clone()
        };
        // A further paragraph of a list item stands under the item's text.
        if let Some(list) = self.lists.last() {
            let twips = LEVEL_INDENT_TWIPS * (list.level + 1);
            template.direct.set(Setting::LeftIndent(Points::from_twips(twips as f64)));
        }
        template
    }

    fn end_paragraph(&mut self, composer: &mut Composer) {
        self.effects.clear();
        let Some(OpenParagraph { template, runs }) = self.paragraph.take() else { return };
        if let Some(note) = &mut self.note_paragraphs {
            note.push(runs);
        } else if let Some(row) = self.rows.last_mut() {
            row.push(composer.paragraph(&template, &runs));
        } else {
            self.body += &composer.paragraph(&template, &runs);
        }
    }

    fn write(&mut self, text: &str, composer: &mut Composer) {
        let mut rest = text;
        while let Some((at, effect, is_on)) = first_effect_marker(rest) {
            self.write_plain(&rest[..at.start], composer);
            self.effects.retain(|open| *open != effect);
            self.effects.extend(is_on.then_some(effect));
            rest = &rest[at.end..];
        }
        self.write_plain(rest, composer);
    }

    fn write_plain(&mut self, text: &str, composer: &mut Composer) {
        let effects = self.effects.iter().copied().map(setting_of);
        let of_spans: Format = self.spans.iter().cloned().chain(effects).collect();
        let OpenParagraph { template, runs } = self.open_paragraph();
        let mut format = template.font.clone();
        format.set_all(&of_spans);
        for (nth, piece) in text.split(PAGE_BREAK).enumerate() {
            if nth > 0 {
                runs.push_str(r#"<w:r><w:br w:type="page"/></w:r>"#);
            }
            runs.push_str(&composer.text(piece, &format));
        }
    }

    fn write_footnote(&mut self, name: &str, composer: &mut Composer) -> Result<()> {
        let Some(events) = self.unused_notes.remove(&name.to_lowercase()) else {
            return Err(Failure::invalid(format!(
                "The footnote [^{name}] can be used once, in the main text."
            )));
        };
        let mut writer = Writer { note_paragraphs: Some(Vec::new()), ..Writer::default() };
        for event in events {
            writer.take(event, composer)?;
        }
        let paragraphs = writer.note_paragraphs.unwrap_or_default();
        if paragraphs.is_empty() {
            return Err(Failure::invalid(format!("The footnote [^{name}] has no text.")));
        }
        self.open_paragraph().runs += &composer.footnote(&paragraphs);
        Ok(())
    }

    fn end_picture(&mut self, composer: &mut Composer) -> Result<()> {
        let open = self.picture.take();
        let attached = open
            .as_ref()
            .and_then(|open| self.pictures.iter().find(|picture| picture.address == open.address));
        let (Some(open), Some(attached)) = (open, attached) else {
            return Err(Failure::invalid("A picture cannot be loaded from an address.")
                .advise("Ask the user to attach it."));
        };
        let width = open.title.trim_end_matches("pt").trim().parse::<f64>().ok();
        let width = width.filter(|&width| width >= 1.0);
        let run = composer.picture(attached.file.picture()?, width, &open.description, self.index);
        self.open_paragraph().runs += &run;
        Ok(())
    }

    /// A template in another style that has the font of the prose.
    fn in_prose_font(&self, style: &str) -> ParagraphTemplate {
        ParagraphTemplate { font: self.prose.font.clone(), ..ParagraphTemplate::styled(style) }
    }

    fn start_cell(&mut self, composer: &Composer) {
        let mut template = self.in_prose_font(NORMAL);
        match self.rows.last().and_then(|row| self.column_alignments.get(row.len())) {
            Some(ColumnAlignment::Center) => {
                template.direct.set(Setting::Alignment(Alignment::Center))
            }
            Some(ColumnAlignment::Right) => {
                template.direct.set(Setting::Alignment(Alignment::Right))
            }
            _ => {}
        }
        if self.rows.len() == 1 && composer.needs_bold_header(self.index) {
            template.font.set(Setting::Bold(true));
        }
        self.paragraph = Some(OpenParagraph { template, runs: String::new() });
    }

    /// `start` is the first number, and `None` for bullets.
    fn start_list(&mut self, start: Option<u64>, composer: &mut Composer) {
        let is_bullet = start.is_none();
        let previous = self.previous_item.and_then(|previous| previous.list_item.as_ref());
        let open = if let Some(outer) = self.lists.last() {
            // An inner list is a level of the outer one, unless that level is of the other kind.
            let level = (outer.level + 1).min(LIST_LEVELS - 1);
            let fits = composer.lists[outer.index].has_bullets[level]
                .is_none_or(|known| known == is_bullet);
            OpenList { index: if fits { outer.index } else { composer.add_list(1) }, level }
        } else if let Some(previous) = previous
            && self.body.is_empty()
            && previous.is_bullet == is_bullet
        {
            OpenList { index: composer.add_existing_list(previous), level: previous.level.into() }
        } else {
            OpenList { index: composer.add_list(start.unwrap_or(1).min(MAX_LIST_START)), level: 0 }
        };
        composer.lists[open.index].has_bullets[open.level] = Some(is_bullet);
        self.lists.push(open);
    }

    fn item_template(&self, list: &ComposedList, level: usize) -> ParagraphTemplate {
        let is_bullet = list.has_bullets[level] == Some(true);
        let list_item = Some(ListItem { list: list.id.clone(), level: level as u8, is_bullet });
        let previous = match self.previous_item {
            Some(previous) if list.exists => previous,
            _ => return ParagraphTemplate { list_item, ..self.in_prose_font(LIST_PARAGRAPH) },
        };
        let mut template = ParagraphTemplate::of(previous);
        if previous.list_item != list_item {
            template.direct.retain(|property| !property.is_indent());
        } else if !previous.direct.has(Property::NUMBERING) {
            // The previous item is numbered by its style, and so will this one be.
            return template;
        }
        ParagraphTemplate { list_item, ..template }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::document;

    fn composed(markdown: &str) -> Result<Fragment> {
        let document =
            document(r#"<p><pPr><numPr><numId val="1"/></numPr></pPr><r><t>x</t></r></p>"#);
        let prose = ParagraphTemplate::styled(NORMAL);
        Composer::new(&document).markdown(markdown, 1, prose, &MarkdownAttachments::default())
    }

    #[test]
    fn structure_is_real_and_text_stays_text() {
        for (markdown, expected) in [
            ("## A & <b>\n\nC:\\new\nline", "[Heading 2] A & <b>\nC:\\new\nline\n"),
            ("- a\n  1. b\n  2. c\n- d\n\ntext\n\n3. e", "• a\n  a. b\n  b. c\n• d\ntext\n3. e\n"),
            ("|h|i|\n|-|-|\n|a||\n\n⟦page break⟧", "h | i\na | \n[page break]\n"),
            ("> a[^n]\n\n[^n]: *b*", "[Quote] a[footnote 1]\n[footnote 1] b\n"),
        ] {
            assert_eq!(composed(markdown).unwrap().preview_text, expected);
        }
    }

    #[test]
    fn only_a_list_of_the_same_kind_continues_the_one_before() {
        assert_eq!(composed("1. a").unwrap().paragraphs[0].list_id(), Some("1"));
        assert_eq!(composed("- a").unwrap().paragraphs[0].list_id(), Some("900000"));
    }

    #[test]
    fn what_cannot_be_made_is_refused() {
        for (markdown, cause) in [
            ("![a](https://a.test/x.png)", "picture"),
            ("[a](file:///x)", "no web or mail address"),
            ("a\n\n[^n]: b", "Nothing refers"),
            ("a[^n] b[^n]\n\n[^n]: b", "once"),
            ("a\u{1}", "U+0001"),
            (" ", "nothing to insert"),
        ] {
            assert!(composed(markdown).err().unwrap().message.contains(cause), "{markdown}");
        }
    }
}
