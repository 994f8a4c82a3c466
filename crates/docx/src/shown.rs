//! A paragraph's text as the page shows it, with each symbol as its character in Unicode.

use std::borrow::Cow;
use std::ops::Range;

use deskhand_base::text::emphasis::Effect;
use deskhand_base::text::markers::marker;
use deskhand_base::text::{Case, MARK, ShownText, find_all, same_characters};

use crate::{Attributes, Mark, Paragraph, Piece};

impl Attributes {
    pub fn has(&self, effect: Effect) -> bool {
        self.script == Some(effect) || (effect == Effect::Struck && self.is_struck)
    }

    /// The effect that says the most.
    pub fn effect(&self) -> Option<Effect> {
        if self.is_struck { Some(Effect::Struck) } else { self.script }
    }
}

impl Piece {
    pub fn shown_text(&self) -> Cow<'_, str> {
        match (&self.mark, self.attributes.symbol_font) {
            (Some(Mark::Symbol(character)), _) => character.to_string().into(),
            (None, Some(font)) => self.text.chars().map(|stored| font.draws(stored)).collect(),
            _ => self.text.as_str().into(),
        }
    }

    /// Whether it is a mark that is read as part of its sentence.
    pub fn is_content_mark(&self) -> bool {
        use Mark::{Equation, Ruby, Symbol, UnknownSymbol};
        matches!(self.mark, Some(Symbol(_) | UnknownSymbol { .. } | Equation { .. } | Ruby { .. }))
    }
}

impl Paragraph {
    /// It is `None` for the many paragraphs that have no symbol, equation or the like.
    pub fn shown(&self) -> Option<ShownText> {
        let is_special =
            |piece: &Piece| piece.is_content_mark() || piece.attributes.symbol_font.is_some();
        if !self.current_pieces().any(is_special) {
            return None;
        }
        let mut shown = ShownText::default();
        for piece in self.current_pieces() {
            match &piece.mark {
                Some(Mark::Symbol(character)) => shown.push(MARK, *character),
                Some(mark) if piece.is_content_mark() => shown.push_object(marker(&mark.label())),
                _ => {
                    for (stored, drawn) in piece.text.chars().zip(piece.shown_text().chars()) {
                        shown.push(stored, drawn);
                    }
                }
            }
        }
        Some(shown)
    }

    /// The ranges of `text` at which the page shows `needle`.
    pub fn find_all(&self, needle: &str, case: Case) -> Vec<Range<usize>> {
        let Some(ShownText { text, .. }) = self.shown() else {
            return find_all(&self.text, needle, case);
        };
        let found = find_all(&text, needle, case).into_iter();
        found.map(|range| same_characters(&text, &self.text, range)).collect()
    }

    /// The ranges of `text` whose words have the effect.
    pub fn ranges_with(&self, effect: Effect) -> Vec<Range<usize>> {
        let has_it = |piece: &Piece| piece.mark.is_none() && piece.attributes.has(effect);
        let pieces =
            self.placed_pieces().filter(|(range, piece)| !range.is_empty() && has_it(piece));
        pieces.map(|(range, _)| range).collect()
    }

    /// The part of the paragraph in a range of `text`.
    pub fn part(&self, wanted: Range<usize>) -> Self {
        let mut part = Self::default();
        for (range, piece) in self.placed_pieces() {
            let own = crate::overlap(&range, &wanted);
            if !own.is_empty() {
                part.push(Piece { text: self.text[own].to_owned(), ..piece.clone() });
            }
        }
        part
    }
}
