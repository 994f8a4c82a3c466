//! Some words of a paragraph as a package, with what only XML can bring back: their authors, links
//! and formatting.

use std::collections::BTreeMap;
use std::ops::Range;

use deskhand_base::text::is_mark;
use deskhand_ooxml::{self as ooxml, Element, Node, Tree};

use super::definitions::Definitions;
use super::paragraphs::text_element;
use super::{Composer, Purpose};
use crate::edit::ParagraphEnds;
use crate::model::parse::DocumentParts;
use crate::model::{Document, InlineObject, ObjectKind, Paragraph, overlap};

/// The elements that are left out: the paragraph's own properties, and what Word makes anew.
const SKIPPED: [&str; 3] = ["pPr", "proofErr", "lastRenderedPageBreak"];
const TEXT_ELEMENTS: [&str; 6] = ["t", "delText", "tab", "br", "cr", "noBreakHyphen"];

pub struct Excerpt {
    pub xml: String,
    /// The names of the bookmarks that it has.
    pub bookmarks: Vec<String>,
}

/// The formatting that a copy gives words whose formatting has a tracked change.
#[derive(Clone, Copy, PartialEq)]
pub enum Reformatted {
    /// They keep the change.
    AsTracked,
    /// They have their formatting from before it, and no change.
    AsRejected,
}

/// An element at one end of the words.
#[derive(Clone, Copy)]
struct Cut<'a> {
    element: Node<'a, 'a>,
    /// How many bytes of its text are beyond the words.
    excess: usize,
}

impl Cut<'_> {
    fn excess_in(self, element: Node) -> usize {
        if self.element == element { self.excess } else { 0 }
    }
}

/// The words in `range` with the tracked deletions among them, and those at the paragraph's ends
/// that it `reaches`.
///
/// There is no excerpt if the words hold or cut something that a copy would not be the same as,
/// such as a comment or a link.
pub fn excerpt_of(
    tree: &Tree,
    paragraph: &Paragraph,
    range: Range<usize>,
    reaches: ParagraphEnds,
    reformatted: Reformatted,
) -> Option<Excerpt> {
    if paragraph.text[range.clone()].contains(is_mark) {
        return None;
    }
    let origins = &paragraph.origins;
    let first = origins.get(origins.partition_point(|origin| origin.range.end <= range.start))?;
    let last = origins.get(origins.partition_point(|origin| origin.range.end < range.end))?;
    let first = Cut {
        element: tree.get_node(first.element)?,
        excess: range.start.checked_sub(first.range.start)?,
    };
    let last = Cut { element: tree.get_node(last.element)?, excess: last.range.end - range.end };
    let root = first.element.ancestors().find(|ancestor| ancestor.is("p"))?;
    // A note starts with its own number, which is no part of its text.
    if reaches.start
        && root.subtree().any(|node| matches!(node.name(), "footnoteRef" | "endnoteRef"))
    {
        return None;
    }

    let mut source_range = first.element.range().start..last.element.range().end;
    let is_deletion =
        |node: &Node| matches!(node.name(), "del" | "moveFrom") && node.has_children();
    for deletion in root.subtree().filter(is_deletion) {
        if reaches.start {
            source_range.start = source_range.start.min(deletion.range().start);
        }
        if reaches.end {
            source_range.end = source_range.end.max(deletion.range().end);
        }
    }

    let names = bookmarks_within(paragraph, &range, reaches);
    let starts = root.subtree().filter(|node| node.is("bookmarkStart"));
    let starts =
        starts.filter(|start| start.attr("name").is_some_and(|name| names.contains(&name)));
    let no_document = Document::default();
    let mut copier = Copier {
        parts: DocumentParts::new(tree),
        composer: Composer::new(&no_document),
        source_range,
        reformatted,
        first,
        last,
        bookmark_ids: starts.filter_map(|start| start.attr("id")).collect(),
        style_ids: Vec::new(),
        namespaces: BTreeMap::new(),
    };
    let content = copier.copy_children(root)?;
    let bookmarks = names.into_iter().map(str::to_owned).collect();
    Some(Excerpt { xml: copier.into_package(&content), bookmarks })
}

/// The names of the bookmarks that lie wholly in the excerpt, with any deletions that they hold.
fn bookmarks_within<'a>(
    paragraph: &'a Paragraph,
    range: &Range<usize>,
    reaches: ParagraphEnds,
) -> Vec<&'a str> {
    let is_left_out = |&deletion: &usize| {
        (deletion == range.start && !reaches.start) || (deletion == range.end && !reaches.end)
    };
    let is_within = |bookmark: &&InlineObject| {
        let Range { start, end } = bookmark.range;
        // An empty bookmark at either end of the words stays in the document.
        let is_at_end = end == range.start || start == range.end;
        range.start <= start
            && end <= range.end
            && !is_at_end
            && !paragraph.deletions_in(bookmark).iter().any(is_left_out)
    };
    let bookmarks = paragraph.objects_of(ObjectKind::Bookmark).filter(is_within);
    bookmarks.map(|bookmark| bookmark.key.as_str()).collect()
}

struct Copier<'a, 'b> {
    parts: DocumentParts<'a>,
    composer: Composer<'b>,
    /// The bytes of the source XML, from the first element that is copied to the last.
    source_range: Range<usize>,
    reformatted: Reformatted,
    first: Cut<'a>,
    last: Cut<'a>,
    /// The ids of the bookmarks that are copied.
    bookmark_ids: Vec<&'a str>,
    /// The ids of the character styles that the copy names.
    style_ids: Vec<&'a str>,
    /// The namespaces that the copy uses, by prefix.
    namespaces: BTreeMap<&'a str, &'a str>,
}

impl<'a> Copier<'a, '_> {
    fn into_package(mut self, content: &str) -> String {
        let styles = Definitions::new(&self.parts, self.style_ids).xml;
        if !styles.is_empty() {
            self.composer.add_part("styles.xml", "styles", "styles", &styles);
        }
        let mut paragraph = "<w:p".to_owned();
        for (prefix, uri) in self.namespaces {
            paragraph += &format!(r#" xmlns:{prefix}="{}""#, ooxml::escape(uri));
        }
        paragraph.extend([">", content, "</w:p>"]);
        self.composer.package(&paragraph, Purpose::Insertion).joined("")
    }

    fn copy_children(&mut self, parent: Node<'a, 'a>) -> Option<String> {
        parent.elements().map(|child| self.copy_part_of(child)).collect()
    }

    /// The part of an element that belongs to the excerpt, or `None` if that cannot be copied.
    fn copy_part_of(&mut self, node: Node<'a, 'a>) -> Option<String> {
        let is_outside = overlap(&node.range(), &self.source_range).is_empty();
        let is_copied_bookmark =
            || node.attr("id").is_some_and(|id| self.bookmark_ids.contains(&id));
        match node.name() {
            "bookmarkStart" | "bookmarkEnd" if is_copied_bookmark() => Some(self.copy_whole(node)),
            "rPr" => match node.child("rPrChange") {
                Some(change) if self.reformatted == Reformatted::AsRejected => {
                    Some(self.copy_children_whole(change))
                }
                _ => Some(self.copy_whole(node)),
            },
            name if is_outside || SKIPPED.contains(&name) => Some(String::new()),
            "t" => {
                let text = node.text().unwrap_or_default();
                let end = text.len().checked_sub(self.last.excess_in(node))?;
                text.get(self.first.excess_in(node)..end).map(text_element)
            }
            name if TEXT_ELEMENTS.contains(&name) => Some(self.copy_whole(node)),
            "hyperlink" if !self.has_all_text_of(node) => None,
            "r" | "ins" | "del" | "moveTo" | "hyperlink" => {
                let content = self.copy_children(node)?;
                Some(self.copy_element(node, &content))
            }
            _ => None,
        }
    }

    fn has_all_text_of(&self, link: Node) -> bool {
        link.subtree().filter(|node| TEXT_ELEMENTS.contains(&node.name())).all(|text| {
            let is_cut = self.first.excess_in(text) > 0 || self.last.excess_in(text) > 0;
            self.source_range.contains(&text.range().start) && !is_cut
        })
    }

    fn copy_children_whole(&mut self, parent: Node<'a, 'a>) -> String {
        parent.elements().map(|child| self.copy_whole(child)).collect()
    }

    fn copy_whole(&mut self, node: Node<'a, 'a>) -> String {
        if node.is("rStyle") {
            self.style_ids.extend(node.attr("val"));
        }
        let content = match node.text() {
            Some(text) if node.is("delText") => ooxml::escape(text),
            _ => self.copy_children_whole(node),
        };
        self.copy_element(node, &content)
    }

    /// An element with its attributes, around other content. A link gets a relationship of the new
    /// package.
    fn copy_element(&mut self, node: Node<'a, 'a>, content: &str) -> String {
        let name = self.qualified_name(node, node.tag_name().namespace(), node.name());
        let mut xml = format!("<{name}");
        for attribute in node.attributes() {
            let mut value = ooxml::escape(attribute.value());
            if node.is("hyperlink")
                && attribute.name() == "id"
                && let Some(address) = self.parts.targets_of(node).get(attribute.value())
            {
                value = self.composer.add_link(address);
            }
            let name = self.qualified_name(node, attribute.namespace(), attribute.name());
            xml += &format!(r#" {name}="{value}""#);
        }
        format!("{xml}>{content}</{name}>")
    }

    fn qualified_name(
        &mut self,
        node: Node<'a, 'a>,
        namespace: Option<&'a str>,
        name: &str,
    ) -> String {
        let Some((prefix, uri)) = namespace.and_then(|uri| Some((node.lookup_prefix(uri)?, uri)))
        else {
            return name.to_owned();
        };
        if prefix != "xml" {
            self.namespaces.insert(prefix, uri);
        }
        format!("{prefix}:{name}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::describe::{View, paragraph_line};
    use crate::model::parse;
    use crate::model::samples::package;

    fn copied(content: &str, words: &str, reaches_end: bool) -> Option<String> {
        let xml = package(&format!("<p>{content}</p>"));
        let paragraph = parse::document(&xml).unwrap().body.remove(0);
        let start = paragraph.text.find(words).unwrap();
        let reaches = ParagraphEnds { start: false, end: reaches_end };
        let tree = ooxml::parse(&xml).unwrap();
        let copy = excerpt_of(
            &tree,
            &paragraph,
            start..start + words.len(),
            reaches,
            Reformatted::AsTracked,
        )?;
        Some(paragraph_line(&parse::document(&copy.xml).unwrap().body[0], View::Markup))
    }

    #[test]
    fn a_copy_has_the_words_with_their_authors_links_and_styles() {
        let content = r#"<r><t>one é&amp;</t></r><del author="B"><r><delText>x</delText></r></del>
            <ins author="A"><r><rPr><rStyle val="Secret"/></rPr><t>two</t><tab/></r></ins>
            <hyperlink id="a"><r><t>three</t></r></hyperlink>
            <del author="B"><r><delText>y</delText></r></del>"#;
        assert_eq!(copied(content, "n", false).unwrap(), "n");
        assert_eq!(copied(content, "three", false).unwrap(), "⟦link https://a.test/⟧three⟦/link⟧");
        assert!(copied(content, "three", true).unwrap().contains("⟦deleted by B⟧y"));
        let copy = copied(content, "é&tw", false).unwrap();
        assert!(
            copy.starts_with("é&⟦deleted by B⟧x")
                && copy.contains("⟦inserted by A⟧")
                && copy.contains("hidden"),
            "{copy}"
        );
    }

    #[test]
    fn nothing_is_copied_that_would_not_be_the_same() {
        for (content, words) in [
            (r#"<hyperlink id="a"><r><t>ab</t></r></hyperlink>"#, "a"),
            (r#"<sdt><sdtContent><r><t>ab</t></r></sdtContent></sdt>"#, "ab"),
            (r#"<r><t>a</t></r><commentRangeStart id="1"/><r><t>b</t></r>"#, "ab"),
            (
                r#"<r><t>a</t></r><bookmarkStart id="1" name="M"/><r><t>bc</t></r>
                <bookmarkEnd id="1"/>"#,
                "ab",
            ),
            (r#"<r><t>a</t><br type="page"/><t>b</t></r>"#, "a\u{FFFC}"),
            (r#"<r><t>a</t><footnoteReference id="9"/></r>"#, "a\u{FFFB}"),
        ] {
            assert_eq!(copied(content, words, false), None, "{content}");
        }
    }
}
