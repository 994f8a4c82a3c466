//! Copies of blocks, cut from the XML of a reading. Word can give none of what has already gone.

use std::ops::Range;

use deskhand_ooxml::{Element, Node, Relationship, Tree};

use super::pairing::blocks;
use crate::model::parse::DocumentParts;
use crate::model::{Document, Paragraph};
use crate::plan::compose::Fragment;

pub struct Copier<'a> {
    document: &'a Document,
    /// The paragraphs of each block, in order.
    blocks: Vec<Range<usize>>,
    /// Where each block is in the XML.
    spans: Vec<Range<usize>>,
    pictures: Vec<Picture<'a>>,
}

/// A picture of the body, which a copy carries only if it shows it.
struct Picture<'a> {
    id: &'a str,
    /// Where its relationship is in the XML, and its part unless something else has that too.
    spans: Vec<Range<usize>>,
}

impl<'a> Copier<'a> {
    pub fn new(document: &'a Document, tree: &'a Tree<'a>) -> Option<Self> {
        let body = DocumentParts::new(tree).body().ok()?;
        let mut spans: Vec<Range<usize>> = Vec::new();
        let mut follows_container = false;
        for block in body.elements().filter(|block| block.is("p") || block.find("p").is_some()) {
            match spans.last_mut() {
                Some(last) if follows_container && !block.is("p") => last.end = block.range().end,
                _ => spans.push(block.range()),
            }
            follows_container = !block.is("p");
        }
        Some(Self { document, blocks: blocks(&document.body), spans, pictures: pictures(tree) })
    }

    /// The copy of whole blocks, given as the indexes of their paragraphs.
    pub fn copy(&self, range: Range<usize>) -> Option<Fragment> {
        let first = self.blocks.binary_search_by_key(&range.start, |block| block.start).ok()?;
        let last = self.blocks.binary_search_by_key(&range.end, |block| block.end).ok()?;
        let kept = self.spans.get(first)?.start..self.spans.get(last)?.end;
        let xml = &self.document.xml;
        let mut cuts =
            vec![self.spans.first()?.start..kept.start, kept.end..self.spans.last()?.end];
        for Picture { id, spans } in &self.pictures {
            if !xml[kept.clone()].contains(&format!("\"{id}\"")) {
                cuts.extend(spans.iter().cloned());
            }
        }
        cuts.sort_by_key(|cut| cut.start);
        let mut package = String::new();
        let mut offset = 0;
        for cut in cuts {
            package += xml.get(offset..cut.start)?;
            offset = cut.end;
        }
        package += &xml[offset..];
        let paragraphs: Vec<&Paragraph> = self.document.body.get(range)?.iter().collect();
        Fragment::from_copy(&package, self.document, &paragraphs)
    }
}

fn pictures<'a>(tree: &'a Tree<'a>) -> Vec<Picture<'a>> {
    let parts = || tree.root_element().elements();
    let part = |name: &str| parts().find(|part| part.attr("name") == Some(name));
    let is_picture =
        |link: &Node| Relationship::kind_of(link.attr("Type").unwrap_or("")) == "image";
    let links = |part: Node<'a, 'a>| part.descendants().filter(is_picture);
    let lists = parts().filter(|part| part.attr("name").is_some_and(|it| it.ends_with(".rels")));
    let targets = Vec::from_iter(lists.flat_map(links).map(|link| link.attr("Target")));
    let picture = |link: Node<'a, 'a>| {
        let target = link.attr("Target")?;
        let is_shared = targets.iter().filter(|other| **other == Some(target)).count() > 1;
        let file = part(&format!("/word/{target}")).filter(|_| !is_shared);
        let spans = [link].into_iter().chain(file).map(|node| node.range()).collect();
        Some(Picture { id: link.attr("Id")?, spans })
    };
    part("/word/_rels/document.xml.rels").into_iter().flat_map(links).filter_map(picture).collect()
}
