//! From Markdown to real styles, lists, tables, notes and links.

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::attachments::Attachment;
use deskhand_base::text::{LINE_BREAK, is_mark};
use deskhand_base::{Failure, Result};
use pulldown_cmark::{Alignment, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{Composer, Fragment, List, Pattern, check_text};
use crate::attached::Cells;
use crate::look::{CHARACTER_STYLE, Item, LIST_PARAGRAPH, NORMAL, ON, OWN_LIST, Props};
use crate::paragraph::Paragraph;

const LONGEST: usize = 500_000;
const PAGE_BREAK: &str = "⟦page break⟧";
const CODE_FONT: &str = "Consolas";

/// What goes in with the Markdown.
#[derive(Default)]
pub struct Enclosures {
    /// By the address that the Markdown has for each.
    pub pictures: Vec<(String, Rc<Attachment>)>,
    /// It comes last.
    pub table: Option<Cells>,
}

#[derive(Default)]
struct Writer<'a> {
    pictures: &'a [(String, Rc<Attachment>)],
    /// The description of the picture that is open.
    description: Option<String>,
    /// Its address and its title.
    picture: (String, String),
    at: usize,
    prose: Pattern,
    /// The list item before the gap, whose list a list at the very start continues.
    item: Option<&'a Paragraph>,
    notes: HashMap<String, Vec<Event<'a>>>,
    /// The paragraphs of the note that is being written.
    note: Option<Vec<String>>,
    body: String,
    /// The open paragraph: its pattern and its runs.
    open: Option<(Pattern, String)>,
    /// What the next paragraph is, if not prose.
    next: Option<Pattern>,
    /// The open spans, each as a property of its text.
    spans: Vec<(&'static str, &'static str)>,
    /// Its address, and where its runs start.
    link: Option<(String, usize)>,
    /// For each open list: which of the composer's it is, and its level.
    lists: Vec<(usize, usize)>,
    quotes: usize,
    is_code: bool,
    alignments: Vec<Alignment>,
    rows: Vec<Vec<String>>,
}

impl<'a> Composer<'a> {
    /// For the gap before the body's paragraph `at`.
    pub fn markdown(
        mut self,
        markdown: &str,
        at: usize,
        prose: Pattern,
        enclosures: &Enclosures,
    ) -> Result<Fragment> {
        check_text(markdown)?;
        if markdown.len() > LONGEST {
            return Err(Failure::invalid(format!(
                "One call takes at most {LONGEST} bytes of Markdown."
            )));
        }
        let markdown = with_emphasis(markdown);
        let item = at
            .checked_sub(1)
            .map(|it| &self.document.body[it])
            .filter(|it| it.item.is_some() && it.heading.is_none());
        let mut writer =
            Writer { at, prose, item, pictures: &enclosures.pictures, ..Writer::default() };
        let (mut events, mut parser) = (Vec::new(), parse(&markdown));
        while let Some(event) = parser.next() {
            let Event::Start(Tag::FootnoteDefinition(name)) = event else {
                events.push(event);
                continue;
            };
            let content =
                parser.by_ref().take_while(|it| *it != Event::End(TagEnd::FootnoteDefinition));
            writer.notes.insert(name.to_lowercase(), content.collect());
        }
        events.extend(enclosures.table.iter().flat_map(table));
        events.into_iter().try_for_each(|event| writer.take(event, &mut self))?;
        if let Some(name) = writer.notes.keys().min() {
            return Err(Failure::invalid(format!("Nothing refers to the footnote [^{name}].")));
        } else if writer.body.is_empty() {
            return Err(Failure::invalid("There is nothing to insert."));
        }
        self.finish(&writer.body)
    }
}

fn parse(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_FOOTNOTES;
    pulldown_cmark::TextMergeStream::new(Parser::new_ext(markdown, options))
}

/// The addresses of the pictures.
pub fn pictures_in(markdown: &str) -> Vec<String> {
    let address = |event| {
        if let Event::Start(Tag::Image { dest_url, .. }) = event {
            Some(dest_url.to_string())
        } else {
            None
        }
    };
    parse(&with_emphasis(markdown)).filter_map(address).collect()
}

/// As the parser would give it, had it been typed with every character escaped.
fn table(Cells { rows, are_numbers }: &Cells) -> Vec<Event<'_>> {
    let alignments =
        are_numbers.iter().map(|&it| if it { Alignment::Right } else { Alignment::None });
    let mut events = vec![Event::Start(Tag::Table(alignments.collect()))];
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

/// Models copy the markers that they were shown.
fn with_emphasis(markdown: &str) -> String {
    let pairs = [("⟦b⟧", "**"), ("⟦/b⟧", "**"), ("⟦i⟧", "*"), ("⟦/i⟧", "*"), ("⟦br⟧", "<br>")];
    pairs
        .iter()
        .fold(markdown.replace(is_mark, ""), |text, (marker, spelt)| text.replace(marker, spelt))
}

impl<'a> Writer<'a> {
    fn take(&mut self, event: Event<'a>, composer: &mut Composer) -> Result<()> {
        match event {
            Event::End(TagEnd::Image) => return self.place_picture(composer),
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text)
                if self.description.is_some() =>
            {
                self.description.iter_mut().for_each(|it| it.push_str(&text));
            }
            _ if self.description.is_some() => {}
            Event::Start(tag) => return self.start(tag, composer),
            Event::End(tag) => return self.end(tag, composer),
            Event::Text(text) if self.is_code => self.write(text.trim_end_matches('\n'), composer),
            Event::Html(text) | Event::InlineHtml(text)
                if ["<br>", "<br/>", "<br />"].contains(&text.trim()) =>
            {
                self.write(&LINE_BREAK.to_string(), composer);
            }
            Event::Html(text) => {
                let gap = if self.open.is_some() { "\n" } else { "" };
                self.write(&format!("{gap}{}", text.trim_end()), composer);
            }
            Event::Text(text) | Event::InlineHtml(text) => self.write(&text, composer),
            Event::Code(code) => {
                self.spans.push(("font", CODE_FONT));
                self.write(&code, composer);
                self.spans.pop();
            }
            Event::SoftBreak | Event::HardBreak => self.write("\n", composer),
            Event::FootnoteReference(name) => {
                let missing = || {
                    Failure::invalid(format!(
                        "The footnote [^{name}] can be used once, in the main text."
                    ))
                };
                let events = self.notes.remove(&name.to_lowercase()).ok_or_else(missing)?;
                let mut inner = Writer { note: Some(Vec::new()), ..Writer::default() };
                events.into_iter().try_for_each(|event| inner.take(event, composer))?;
                let contents = inner.note.filter(|it| !it.is_empty());
                let contents = contents.ok_or_else(|| {
                    Failure::invalid(format!("The footnote [^{name}] has no text."))
                })?;
                self.opened().1 += &composer.footnote(&contents);
            }
            Event::Rule => {
                self.close(composer);
                self.body += r#"<w:p><w:pPr><w:pBdr><w:bottom w:val="single" w:sz="6" w:space="1"/></w:pBdr></w:pPr></w:p>"#;
            }
            _ => {}
        }
        Ok(())
    }

    fn place_picture(&mut self, composer: &mut Composer) -> Result<()> {
        let ((address, title), description) =
            (std::mem::take(&mut self.picture), self.description.take());
        let file = self.pictures.iter().find(|it| it.0 == address).ok_or_else(|| {
            Failure::invalid("A picture cannot be loaded from an address.")
                .advise("Ask the user to attach it.")
        })?;
        let width = title.trim_end_matches("pt").trim().parse().ok().filter(|it: &f64| *it >= 1.0);
        let run =
            composer.picture(file.1.picture()?, width, &description.unwrap_or_default(), self.at);
        self.opened().1 += &run;
        Ok(())
    }

    fn opened(&mut self) -> &mut (Pattern, String) {
        self.open.get_or_insert_with(|| {
            let mut usual =
                if self.quotes > 0 { Pattern::styled("Quote") } else { self.prose.clone() };
            // A further paragraph of a list item stands under its text.
            usual.look.own.extend(
                self.lists
                    .last()
                    .map(|it| ("left indent".to_owned(), (36 * (it.1 + 1)).to_string())),
            );
            (self.next.take().unwrap_or(usual), String::new())
        })
    }

    fn write(&mut self, text: &str, composer: &mut Composer) {
        let spans: Props = self
            .spans
            .iter()
            .map(|(name, value)| ((*name).to_owned(), (*value).to_owned()))
            .collect();
        let (pattern, runs) = self.opened();
        let props = pattern.font.clone().into_iter().chain(spans).collect();
        for (nth, piece) in text.split(PAGE_BREAK).enumerate() {
            runs.push_str(if nth > 0 { r#"<w:r><w:br w:type="page"/></w:r>"# } else { "" });
            runs.push_str(&composer.text(piece, &props));
        }
    }

    fn close(&mut self, composer: &mut Composer) {
        let Some((pattern, runs)) = self.open.take() else { return };
        match (&mut self.note, self.rows.last_mut()) {
            (Some(note), _) => note.push(runs),
            (_, Some(row)) => row.push(composer.paragraph(&pattern.look, &runs)),
            _ => self.body += &composer.paragraph(&pattern.look, &runs),
        }
    }

    fn start(&mut self, tag: Tag<'a>, composer: &mut Composer) -> Result<()> {
        match tag {
            Tag::Emphasis => self.spans.push(("italic", ON)),
            Tag::Strong => self.spans.push(("bold", ON)),
            Tag::Strikethrough => self.spans.push(("strike", ON)),
            Tag::Link { dest_url, link_type, .. } => {
                let address = if link_type == LinkType::Email {
                    format!("mailto:{dest_url}")
                } else {
                    dest_url.to_string()
                };
                self.link = Some((address, self.opened().1.len()));
                self.spans.push((CHARACTER_STYLE, "Hyperlink"));
            }
            Tag::Table(_) | Tag::List(_) | Tag::Image { .. } if self.note.is_some() => {
                return Err(Failure::invalid("A footnote takes only paragraphs of text."));
            }
            Tag::Image { dest_url, title, .. } => {
                (self.picture, self.description) =
                    ((dest_url.to_string(), title.to_string()), Some(String::new()));
            }
            block => {
                self.close(composer);
                self.start_block(block, composer);
            }
        }
        Ok(())
    }

    fn start_block(&mut self, tag: Tag<'a>, composer: &mut Composer) {
        match tag {
            Tag::Heading { level, .. } => {
                self.next = Some(Pattern::styled(&format!("Heading {}", level as u8)))
            }
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::CodeBlock(_) => {
                self.is_code = true;
                self.spans.push(("font", CODE_FONT));
            }
            Tag::List(start) => self.start_list(start, composer),
            Tag::Item => {
                self.next =
                    self.lists.last().map(|&(list, level)| self.item(&composer.lists[list], level))
            }
            Tag::Table(alignments) => {
                // Tables that touch become one.
                self.body += if self.body.ends_with("</w:tbl>") { "<w:p/>" } else { "" };
                self.alignments = alignments;
            }
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            Tag::TableCell => {
                let mut cell = Pattern { font: self.prose.font.clone(), ..Pattern::styled(NORMAL) };
                let alignment =
                    match self.rows.last().and_then(|row| self.alignments.get(row.len())) {
                        Some(Alignment::Center) => Some("center"),
                        Some(Alignment::Right) => Some("right"),
                        _ => None,
                    };
                cell.look.own.extend(alignment.map(|it| ("alignment".to_owned(), it.to_owned())));
                let is_bold = self.rows.len() == 1 && composer.has_plain_tables(self.at);
                cell.font.extend(is_bold.then(|| ("bold".to_owned(), ON.to_owned())));
                self.open = Some((cell, String::new()));
            }
            _ => {}
        }
    }

    fn start_list(&mut self, start: Option<u64>, composer: &mut Composer) {
        let is_bullet = start.is_none();
        let before = self
            .item
            .and_then(|it| it.item.as_ref())
            .filter(|_| self.body.is_empty() && self.lists.is_empty());
        let (list, level) = match (self.lists.last(), before) {
            (Some(&(outer, level)), _) => {
                let level = (level + 1).min(8);
                let fits = composer.lists[outer].levels[level]
                    .map_or(!composer.lists[outer].exists || !is_bullet, |it| it == is_bullet);
                (if fits { outer } else { composer.new_list(1) }, level)
            }
            (_, Some(item)) if item.is_bullet == is_bullet => {
                let levels = [Some(is_bullet); 9];
                composer.lists.push(List { id: item.list.clone(), levels, start: 1, exists: true });
                (composer.lists.len() - 1, item.level.into())
            }
            _ => (composer.new_list(start.unwrap_or(1).min(32_767)), 0),
        };
        composer.lists[list].levels[level] = Some(is_bullet);
        self.lists.push((list, level));
    }

    fn item(&self, list: &List, level: usize) -> Pattern {
        let item = Item {
            list: list.id.clone(),
            level: level as u8,
            is_bullet: list.levels[level] == Some(true),
        };
        let mut pattern =
            Pattern { font: self.prose.font.clone(), ..Pattern::styled(LIST_PARAGRAPH) };
        if let Some(model) = self.item.filter(|_| list.exists) {
            pattern = Pattern::of(model);
            if model.item.as_ref() != Some(&item) {
                pattern.look.own.retain(|name, _| !name.ends_with("indent"));
            } else if !model.own.contains_key(OWN_LIST) {
                // Its style numbers it.
                return pattern;
            }
        }
        pattern.look.item = Some(item);
        pattern
    }

    fn end(&mut self, tag: TagEnd, composer: &mut Composer) -> Result<()> {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => _ = self.spans.pop(),
            TagEnd::Link => {
                self.spans.pop();
                let (address, start) = self.link.take().unwrap_or_default();
                let runs = &mut self.opened().1;
                let content = runs.split_off(start);
                *runs += &composer.link(&address, &content)?;
            }
            TagEnd::Table => {
                self.body += &composer.table(&std::mem::take(&mut self.rows), self.at)?
            }
            block => {
                // An item or a heading without text is still one.
                _ = self.next.is_some().then(|| self.opened());
                self.close(composer);
                match block {
                    TagEnd::BlockQuote(_) => self.quotes = self.quotes.saturating_sub(1),
                    TagEnd::List(_) => _ = self.lists.pop(),
                    TagEnd::CodeBlock => self.is_code = self.spans.pop().is_none(),
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::tests::document;

    fn composed(markdown: &str) -> Result<Fragment> {
        let document =
            document(r#"<p><pPr><numPr><numId val="1"/></numPr></pPr><r><t>x</t></r></p>"#);
        Composer::new(&document).markdown(
            markdown,
            1,
            Pattern::styled(NORMAL),
            &Enclosures::default(),
        )
    }

    #[test]
    fn structure_is_real_and_text_stays_text() {
        for (markdown, expected) in [
            ("## A & <b>\n\nC:\\new\nline", "[Heading 2] A & <b>\nC:\\new\nline\n"),
            ("- a\n  1. b\n  2. c\n- d\n\ntext\n\n3. e", "• a\n  a. b\n  b. c\n• d\ntext\n3. e\n"),
            ("|h|i|\n|-|-|\n|a||\n\n⟦page break⟧", "h | i\na | \n[page break]\n"),
            ("> a[^n]\n\n[^n]: *b*", "[Quote] a[footnote 1]\n[footnote 1] b\n"),
        ] {
            assert_eq!(composed(markdown).unwrap().shown, expected);
        }
    }

    #[test]
    fn only_a_list_of_the_same_kind_continues_the_one_before() {
        let list = |markdown| composed(markdown).unwrap().lines[0].item.clone().unwrap().list;
        assert_eq!([list("1. a"), list("- a")], ["1", "900000"]);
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
