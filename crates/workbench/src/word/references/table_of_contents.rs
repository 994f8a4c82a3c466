//! The entries of a table of contents or of figures.

use super::field_results::argument;
use super::fields::field_runs;
use crate::ooxml::{Node, escape};
use crate::protocol::{Error, Result};
use crate::word::editing::insert::Location;
use crate::word::editing::runs::new_run;
use crate::word::formatting::styles::stored_name;
use crate::word::positions::range::{Part, Span};
use crate::word::{WordDocument, paragraphs_in};

impl WordDocument {
    /// The name of the style of a paragraph's entry, if it gets one.
    fn entry_style(&self, paragraph: Node, words: &[&str]) -> Result<Option<String>> {
        if let Some(name) = argument(words, r"\c") {
            let is_caption = !self.sequence_fields(paragraph, name)?.is_empty();
            return Ok(if is_caption { Some("table of figures".into()) } else { None });
        }
        let bounds = argument(words, r"\o")
            .and_then(|levels| levels.split_once('-'))
            .and_then(|(from, to)| Some(from.parse().ok()?..=to.parse().ok()?));
        let name = self
            .styles
            .of(self.xml(), paragraph)
            .map(|style| stored_name(self.xml(), style).to_lowercase());
        let by_style = name.and_then(|name| name.strip_prefix("heading ")?.parse::<u64>().ok());
        let level = by_style.or_else(|| {
            if !words.contains(&r"\u") {
                return None;
            }
            Some(self.outline_level(paragraph)? + 1)
        });
        Ok(level
            .filter(|level| *level <= 9 && bounds.unwrap_or(1..=9).contains(level))
            .map(|level| format!("toc {level}")))
    }

    /// The name of the hidden bookmark that an entry points to, which is added if the paragraph has
    /// none.
    fn entry_target(&mut self, paragraph: Node) -> Result<String> {
        let content = self.span_of(paragraph, paragraph, Part::Content)?;
        let mut names = self
            .elements(content, &["bookmarkStart"])?
            .into_iter()
            .map(|start| self.bookmark_name(start));
        if let Some(name) = names.find(|name| name.starts_with("_Toc")) {
            return Ok(name.to_owned());
        }
        loop {
            let name = format!("_Toc{:0>9}", self.revisions.next_id());
            if self.bookmark(&name).is_none() {
                return self.insert_bookmark(content, &name).map(|()| name);
            }
        }
    }

    /// Replaces the result of a `TOC` field.
    pub(crate) fn write_contents(&mut self, result: Span, words: &[&str]) -> Result<()> {
        if let Some(switch) = words
            .iter()
            .find(|word| matches!(**word, r"\t" | r"\b" | r"\f" | r"\l" | r"\a" | r"\n"))
        {
            return Err(Error::lacks(format!("the switch {switch} of a table of contents")));
        }
        let mut found = Vec::new();
        let mut page = 1;
        for paragraph in paragraphs_in(self.xml(), self.body) {
            if let Some(style) = self.entry_style(paragraph, words)? {
                let text = self
                    .plain_text(paragraph, false, false)
                    .replace(['\u{b}', '\u{c}', '\u{e}'], " ");
                let label =
                    self.label(paragraph).map(|label| label.text + "\t").unwrap_or_default();
                if !text.trim().is_empty() {
                    found.push((paragraph, style, label + text.trim() + "\t", page));
                }
            }
            page += self.page_breaks(paragraph);
        }
        if found.is_empty() {
            return self.replace(result, "No table of contents entries found.").map(drop);
        }
        let mut entries = Vec::new();
        for (paragraph, style, text, page) in found {
            let style = self.built_in_id(&style)?;
            let target = self.entry_target(paragraph)?;
            let number = field_runs(
                &format!(r"PAGEREF {target} \h"),
                &format!("<w:r><w:t>{page}</w:t></w:r>"),
                "",
            );
            let content = if words.contains(&r"\h") {
                format!(r#"<w:hyperlink w:anchor="{}">{number}</w:hyperlink>"#, escape(&target))
            } else {
                number
            };
            let entry = self.make(&format!(
                "<w:p><w:pPr><w:pStyle w:val=\"{style}\"/><w:tabs><w:tab w:val=\"right\" \
                 w:leader=\"dot\" w:pos=\"9016\"/></w:tabs></w:pPr>{content}</w:p>"
            ))?;
            let xml = &mut self.package.xml;
            let run = new_run(xml, None, &text);
            let first = xml.find(entry, "w:r").ok_or_else(Error::not_found)?;
            xml.insert_before(first, run);
            entries.push(entry);
        }
        let slot = self.reserve(&self.ranges.add(result), Location::Replace)?;
        self.fill(slot, &entries, &[]).map(drop)
    }
}
