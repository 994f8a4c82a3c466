//! The references by which tests and the page name a place: `3`, `3-5`, `3:some words` or
//! `3@4-5@10`.

use anyhow::{Context, Result, bail, ensure};

use super::atoms::Kind;
use super::range::{Part, Point, Span};
use crate::ooxml::Node;
use crate::word::{WordDocument, paragraphs_in};

impl WordDocument {
    pub(crate) fn referenced(&self, reference: &str) -> Result<Span> {
        if let Some((number, words)) = reference.split_once(':') {
            return self
                .words(self.numbered(number)?, words)
                .with_context(|| format!("paragraph {number} lacks {words:?}"));
        }
        let (from, to) = reference.split_once('-').unwrap_or((reference, reference));
        let start = self.point(from, Part::Start)?;
        let end = self.point(to, Part::End)?;
        ensure!(self.compare(start, end)?.is_le(), "{reference:?} ends before it starts");
        Ok(Span { start, end })
    }

    pub(crate) fn reference_to(&self, span: Span) -> Result<String> {
        let pieces = self.pieces(span)?;
        let place = paragraphs_in(self.xml(), self.body)
            .into_iter()
            .position(|paragraph| paragraph == span.start.paragraph);
        let piece = &pieces[0];
        let first = place.context("only places in the body have refs")? + 1;
        let atoms = self.atoms(piece.paragraph);
        Ok(match pieces.len() {
            1 if piece.atoms.len() == atoms.len() => first.to_string(),
            1 => {
                let visible = self
                    .visible(piece.paragraph)
                    .filter(|(offset, _)| piece.atoms.contains(offset));
                format!("{first}:{}", visible.map(|(_, character)| character).collect::<String>())
            }
            count => format!("{first}-{}", first + count - 1),
        })
    }

    fn numbered(&self, number: &str) -> Result<Node> {
        let Ok(number) = number.trim().parse::<usize>() else {
            bail!("{number:?} is not a paragraph number; a ref is like 3, 3-5 or 3:some words");
        };
        let paragraphs = paragraphs_in(self.xml(), self.body);
        let paragraph = number.checked_sub(1).and_then(|place| paragraphs.get(place));
        paragraph.copied().with_context(|| {
            format!("there is no paragraph {number}, only 1 to {}", paragraphs.len())
        })
    }

    fn point(&self, reference: &str, default: Part) -> Result<Point> {
        let (number, offset) = reference
            .split_once('@')
            .map_or((reference, None), |(number, offset)| (number, Some(offset)));
        let paragraph = self.numbered(number)?;
        let Some(offset) = offset else {
            return Ok(self.span_of(paragraph, paragraph, default)?.start);
        };
        let offset = offset.parse().ok().filter(|offset| *offset <= self.atoms(paragraph).len());
        Ok(Point {
            paragraph,
            offset: offset.with_context(|| format!("{reference:?} is outside its paragraph"))?,
        })
    }

    /// The characters that are not deleted, with their offsets.
    fn visible(&self, paragraph: Node) -> impl Iterator<Item = (usize, char)> {
        self.atoms(paragraph).into_iter().enumerate().filter_map(|(offset, atom)| match atom.kind {
            Kind::Character(character) if !atom.deleted => Some((offset, character)),
            _ => None,
        })
    }

    /// The first place where `words` can be read. No words mean a caret at the start.
    fn words(&self, paragraph: Node, words: &str) -> Option<Span> {
        if words.is_empty() {
            return Some(Span::within(paragraph, 0..0));
        }
        let visible: Vec<_> = self.visible(paragraph).collect();
        let reads = |window: &&[(usize, char)]| {
            window.iter().map(|(_, character)| *character).eq(words.chars())
        };
        let found = visible.windows(words.chars().count()).find(reads)?;
        Some(Span::within(paragraph, found[0].0..found[found.len() - 1].0 + 1))
    }
}
