//! Some words of a paragraph as a package, with what only XML can bring back: their authors, links and formatting.

use std::collections::BTreeMap;
use std::ops::Range;

use deskhand_base::text::is_mark;
use deskhand_ooxml::{Element, Node, Tree, escape};

use super::definitions::Definitions;
use super::{Composer, word_part};
use crate::document::Document;
use crate::paragraph::{Inlay, InlayKind, Paragraph};
use crate::parse::Package;

/// Word makes them anew by itself.
const PASSING: [&str; 3] = ["pPr", "proofErr", "lastRenderedPageBreak"];
const TEXT: [&str; 6] = ["t", "delText", "tab", "br", "cr", "noBreakHyphen"];

pub struct Excerpt {
    pub xml: String,
    /// The names of those that it has.
    pub bookmarks: Vec<String>,
}

struct Copier<'a, 'b> {
    package: Package<'a>,
    composer: Composer<'b>,
    /// Of the source, from the first element that is copied to the last.
    bytes: Range<usize>,
    /// The elements at the two ends, each with how many bytes of its text to leave out there.
    ends: [(Node<'a, 'a>, usize); 2],
    /// The ids of the bookmarks that lie in the words.
    bookmarks: Vec<&'a str>,
    styles: Vec<&'a str>,
    /// By prefix.
    namespaces: BTreeMap<&'a str, &'a str>,
}

/// The words in `range` with the tracked deletions among them, and those at the paragraph's start and end if `edges` say so.
/// `None` if they hold or cut something that a copy would not be the same as, such as a comment or a link.
pub fn excerpt(
    tree: &Tree,
    paragraph: &Paragraph,
    range: Range<usize>,
    edges: [bool; 2],
) -> Option<Excerpt> {
    let origins =
        Some(&paragraph.origins).filter(|_| !paragraph.text[range.clone()].contains(is_mark))?;
    let first = origins.get(origins.partition_point(|it| it.0.end <= range.start))?;
    let last = origins.get(origins.partition_point(|it| it.0.end < range.end))?;
    let ends = [
        (tree.get_node(first.1)?, range.start.checked_sub(first.0.start)?),
        (tree.get_node(last.1)?, last.0.end - range.end),
    ];
    let root = ends[0].0.ancestors().find(|it| it.name() == "p")?;
    // A note starts with its own number, which is no part of its text.
    if edges[0] && root.descendants().any(|it| it.name().ends_with("noteRef")) {
        return None;
    }
    let mut deleted = root
        .descendants()
        .filter(|it| matches!(it.name(), "del" | "moveFrom") && it.has_children());
    let mut bytes = ends[0].0.range().start..ends[1].0.range().end;
    if edges[1] {
        bytes.end = deleted.clone().map(|it| it.range().end).fold(bytes.end, usize::max);
    }
    if edges[0] {
        bytes.start = deleted.next().map_or(bytes.start, |it| bytes.start.min(it.range().start));
    }

    let is_within = |it: &&Inlay| {
        let Range { start, end } = it.range;
        let is_beyond =
            |&at: &usize| (at == range.start && !edges[0]) || (at == range.end && !edges[1]);
        let is_covered =
            range.start <= start && end <= range.end && range.start < end && start < range.end;
        is_covered && !paragraph.deletions_in(it).iter().any(is_beyond)
    };
    let names =
        Vec::from_iter(paragraph.inlays(InlayKind::Bookmark).filter(is_within).map(|it| &*it.key));
    let starts = root.descendants().filter(|it| it.name() == "bookmarkStart");
    let bookmarks = starts.filter(|it| it.attr("name").is_some_and(|it| names.contains(&it)));
    let blank = Document::default();
    let mut copier = Copier {
        package: Package::new(tree),
        composer: Composer::new(&blank),
        bytes,
        ends,
        bookmarks: bookmarks.filter_map(|it| it.attr("id")).collect(),
        styles: Vec::new(),
        namespaces: BTreeMap::new(),
    };
    let content = copier.children(root)?;
    let styles = Definitions::new(&copier.package, std::mem::take(&mut copier.styles)).xml;
    if !styles.is_empty() {
        copier.composer.relate("styles", "styles.xml", false);
        copier.composer.parts += &word_part("styles", "styles", "styles", &styles);
    }
    let xml = copier
        .composer
        .package(&format!("<w:p{}>{content}</w:p>", copier.declarations()), false)
        .concat();
    Some(Excerpt { xml, bookmarks: names.into_iter().map(str::to_owned).collect() })
}

impl<'a> Copier<'a, '_> {
    fn children(&mut self, parent: Node<'a, 'a>) -> Option<String> {
        parent.elements().map(|it| self.part(it)).collect()
    }

    fn part(&mut self, node: Node<'a, 'a>) -> Option<String> {
        let (name, at) = (node.name(), node.range());
        let is_outside = at.end <= self.bytes.start || self.bytes.end <= at.start;
        match name {
            "bookmarkStart" | "bookmarkEnd"
                if node.attr("id").is_some_and(|it| self.bookmarks.contains(&it)) =>
            {
                Some(self.whole(node))
            }
            "rPr" => Some(self.whole(node)),
            _ if is_outside || PASSING.contains(&name) => Some(String::new()),
            "t" => {
                let text = node.text().unwrap_or_default();
                let [start, end] =
                    self.ends.map(|(end, left_out)| if end == node { left_out } else { 0 });
                let text = text.get(start..text.len().checked_sub(end)?)?;
                Some(format!(r#"<w:t xml:space="preserve">{}</w:t>"#, escape(text)))
            }
            _ if TEXT.contains(&name) => Some(self.whole(node)),
            "hyperlink" if !self.has_all_of(node) => None,
            "r" | "ins" | "del" | "moveTo" | "hyperlink" => {
                self.children(node).map(|content| self.element(node, &content))
            }
            _ => None,
        }
    }

    fn has_all_of(&self, link: Node) -> bool {
        link.descendants().filter(|it| TEXT.contains(&it.name())).all(|it| {
            let is_cut = self.ends.iter().any(|&(end, left_out)| end == it && left_out > 0);
            self.bytes.contains(&it.range().start) && !is_cut
        })
    }

    fn whole(&mut self, node: Node<'a, 'a>) -> String {
        if node.name() == "rStyle" {
            self.styles.extend(node.attr("val"));
        }
        let content: String = node.elements().map(|it| self.whole(it)).collect();
        let text = node.text().filter(|_| node.name() == "delText");
        self.element(node, &text.map_or(content, escape))
    }

    fn element(&mut self, node: Node<'a, 'a>, content: &str) -> String {
        let (name, mut attributes) =
            (self.qualified(node, node.tag_name().namespace(), node.name()), String::new());
        for attribute in node.attributes() {
            let is_link = node.name() == "hyperlink" && attribute.name() == "id";
            let value =
                match is_link.then(|| self.package.target(node, attribute.value())).flatten() {
                    Some(target) => self.composer.relate("hyperlink", target, true),
                    None => escape(attribute.value()),
                };
            attributes += &format!(
                r#" {}="{value}""#,
                self.qualified(node, attribute.namespace(), attribute.name())
            );
        }
        format!("<{name}{attributes}>{content}</{name}>")
    }

    fn qualified(&mut self, node: Node<'a, 'a>, namespace: Option<&'a str>, name: &str) -> String {
        let Some((prefix, address)) = namespace.and_then(|it| Some((node.lookup_prefix(it)?, it)))
        else {
            return name.to_owned();
        };
        self.namespaces.extend((prefix != "xml").then_some((prefix, address)));
        format!("{prefix}:{name}")
    }

    fn declarations(&self) -> String {
        self.namespaces
            .iter()
            .map(|(prefix, address)| format!(r#" xmlns:{prefix}="{}""#, escape(address)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use deskhand_ooxml as ooxml;

    use super::*;
    use crate::parse::tests::package;
    use crate::render::{View, line};

    fn copied(content: &str, words: &str, is_wide: bool) -> Option<String> {
        let xml = package(&format!("<p>{content}</p>"));
        let paragraph = crate::parse::parse(&xml).unwrap().body.remove(0);
        let start = paragraph.text.find(words).unwrap();
        let copy = excerpt(
            &ooxml::parse(&xml).unwrap(),
            &paragraph,
            start..start + words.len(),
            [false, is_wide],
        )?;
        Some(line(&crate::parse::parse(&copy.xml).unwrap().body[0], View::Markup))
    }

    #[test]
    fn a_copy_has_the_words_with_their_authors_links_and_styles() {
        let content = r#"<r><t>one é&amp;</t></r><del author="B"><r><delText>x</delText></r></del>
            <ins author="A"><r><rPr><rStyle val="Secret"/></rPr><t>two</t><tab/></r></ins>
            <hyperlink id="a"><r><t>three</t></r></hyperlink><del author="B"><r><delText>y</delText></r></del>"#;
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
                r#"<r><t>a</t></r><bookmarkStart id="1" name="M"/><r><t>bc</t></r><bookmarkEnd id="1"/>"#,
                "ab",
            ),
            (r#"<r><t>a</t><br type="page"/><t>b</t></r>"#, "a\u{FFFC}"),
            (r#"<r><t>a</t><footnoteReference id="9"/></r>"#, "a\u{FFFB}"),
        ] {
            assert_eq!(copied(content, words, false), None, "{content}");
        }
    }
}
