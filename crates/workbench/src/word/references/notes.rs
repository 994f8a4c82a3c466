//! Footnotes and endnotes, each of which is known by its mark in the text. A kind is `footnote` or
//! `endnote`.

use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::editing::insert::{Location, check_characters};
use crate::word::editing::runs::styled_run;
use crate::word::positions::range::Span;

impl WordDocument {
    pub(crate) fn note_kind(&self, mark: Node) -> &'static str {
        if self.xml().is(mark, "w:footnoteReference") { "footnote" } else { "endnote" }
    }

    /// The `w:footnote` or `w:endnote` of a mark.
    pub(crate) fn note(&self, mark: Node) -> Result<Node> {
        self.partner(mark, self.note_kind(mark)).ok_or_else(Error::not_found)
    }

    pub(crate) fn check_takes_notes(&self, paragraph: Node) -> Result<()> {
        if self.story(paragraph) == Some(self.body) {
            Ok(())
        } else {
            Err(Error::general("Only the main text can have notes and section breaks."))
        }
    }

    /// The root of the part for notes of one kind. A new one gets the separators that Word expects.
    pub(crate) fn edit_notes(&mut self, kind: &str) -> Result<Node> {
        let root = self.edit_part(if kind == "footnote" { "footnotes" } else { "endnotes" })?;
        if self.xml().children(root).next().is_none() {
            for (id, name) in [(-1, "separator"), (0, "continuationSeparator")] {
                let text = format!(
                    r#"<w:{kind} w:type="{name}" w:id="{id}"><w:p><w:r><w:{name}/></w:r></w:p></w:{kind}>"#
                );
                let separator = self.make(&text)?;
                self.package.xml.append(root, separator);
            }
        }
        Ok(root)
    }

    /// Notes cannot share the other ids, as theirs must be below 32,768.
    pub(crate) fn next_note_id(&self, root: Node) -> String {
        let last = self
            .xml()
            .children_reversed(root)
            .next()
            .and_then(|note| self.xml().number::<u16>(note, "w:id"));
        let kind = self.xml().local_name(root).trim_end_matches('s');
        let mut ids = (u32::from(last.unwrap_or(0)) + 1..).map(|id| id.to_string());
        ids.find(|id| self.with_id(kind, id).is_none()).unwrap_or_default()
    }

    /// The mark goes after the span, but before the paragraph mark that ends it.
    pub(crate) fn insert_note(&mut self, span: Span, kind: &str, text: &str) -> Result<Node> {
        check_characters(text)?;
        self.check_takes_notes(span.start.paragraph)?;
        let slot = self.reserve(&self.ranges.add(self.without_last_mark(span)), Location::After)?;
        let root = self.edit_notes(kind)?;
        let id = self.next_note_id(root);
        let style = self.built_in_id(&format!("{kind} text"))?;
        let raised = self.built_in_id(&format!("{kind} reference"))?;
        let number = styled_run(&raised, &format!("<w:{kind}Ref/>"));
        let note = self.make(&format!(
            "<w:{kind} w:id=\"{id}\"><w:p><w:pPr><w:pStyle w:val=\"{style}\"/></w:pPr>{number}<w:r>\
             <w:t xml:space=\"preserve\"> </w:t></w:r></w:p></w:{kind}>"
        ))?;
        self.package.xml.append(root, note);
        self.adopt(note);
        self.replace(Span::caret(self.before_mark(self.ends_of(note)?.1)), text)?;

        let run =
            self.make(&styled_run(&raised, &format!(r#"<w:{kind}Reference w:id="{id}"/>"#)))?;
        self.fill(slot, &[], &[run])?;
        self.xml().children(run).last().ok_or_else(Error::not_found)
    }
}
