//! `search`, without wildcards.

use super::atoms::Kind;
use super::range::Span;
use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;

/// In UTF-16 units. The web has accepted more (OfficeDev/office-js#168), but nothing promises that.
const MAX_SEARCH_LENGTH: usize = 255;
/// So many escapes in one pattern can fail (OfficeDev/office-js#1726).
const TOO_MANY_ESCAPES: usize = 8;

/// `Word.SearchOptions`.
#[derive(Clone, Copy, Default)]
pub struct Options {
    pub match_case: bool,
    pub match_prefix: bool,
    pub match_suffix: bool,
    pub match_whole_word: bool,
}

#[derive(Clone, Copy)]
enum Token {
    Exactly(Kind),
    AnyCharacter,
    AnyDigit,
    AnyLetter,
}

/// What stands for the paragraph mark among the atoms.
const MARK: Kind = Kind::Character('\r');

fn parse(pattern: &str) -> Result<Vec<Token>> {
    let invalid =
        |why: &str| Error::new("SearchStringInvalidOrTooLong", format!("The search string {why}."));
    if pattern.is_empty() || pattern.encode_utf16().count() > MAX_SEARCH_LENGTH {
        return Err(invalid("must have 1 to 255 characters"));
    }
    let character = |character| Token::Exactly(Kind::Character(character));
    let mut tokens = Vec::new();
    let mut escapes = 0;
    let mut characters = pattern.chars();
    while let Some(next) = characters.next() {
        if next != '^' {
            tokens.push(character(next));
            continue;
        }
        escapes += 1;
        tokens.push(match characters.next() {
            Some('^') => character('^'),
            Some('p') => Token::Exactly(MARK),
            Some('t') => character('\t'),
            Some('l') => character('\u{b}'),
            Some('m') => character('\u{c}'),
            Some('n') => character('\u{e}'),
            Some('s') => character('\u{a0}'),
            Some('~') => character('\u{1e}'),
            Some('-') => character('\u{1f}'),
            Some('+') => character('\u{2014}'),
            Some('=') => character('\u{2013}'),
            Some('f') => Token::Exactly(Kind::Footnote),
            Some('e') => Token::Exactly(Kind::Endnote),
            Some('a') => Token::Exactly(Kind::Comment),
            Some('g') => Token::Exactly(Kind::Graphic),
            Some('?') => Token::AnyCharacter,
            Some('#') => Token::AnyDigit,
            Some('$') => Token::AnyLetter,
            Some(code @ ('b' | 'd' | 'w' | 'u' | '0'..='9')) => {
                return Err(Error::lacks(format!("the search code ^{code}")));
            }
            _ => return Err(invalid("has a ^ that starts no code")),
        });
    }
    if escapes >= TOO_MANY_ESCAPES {
        return Err(Error::general("The search string has too many ^ codes."));
    }
    Ok(tokens)
}

impl Token {
    fn matches(self, kind: Kind, match_case: bool) -> bool {
        match (self, kind) {
            // A straight quote also finds curly ones, but not the other way round.
            (Self::Exactly(Kind::Character('\'')), Kind::Character('\u{2018}' | '\u{2019}')) => {
                true
            }
            (Self::Exactly(Kind::Character('"')), Kind::Character('\u{201c}' | '\u{201d}')) => true,
            (Self::Exactly(Kind::Character(wanted)), Kind::Character(found)) if !match_case => {
                wanted.to_lowercase().eq(found.to_lowercase())
            }
            (Self::Exactly(wanted), found) => wanted == found,
            (Self::AnyCharacter, Kind::Character(_)) => true,
            (Self::AnyDigit, Kind::Character(found)) => found.is_ascii_digit(),
            (Self::AnyLetter, Kind::Character(found)) => found.is_alphabetic(),
            _ => false,
        }
    }
}

struct Candidate {
    kind: Kind,
    deleted: bool,
    offset: usize,
}

impl WordDocument {
    /// `span` is in one paragraph. Hits never overlap (OfficeDev/office-js#4992).
    pub(crate) fn search(&self, span: Span, pattern: &str, options: Options) -> Result<Vec<Span>> {
        let paragraph = span.start.paragraph;
        let tokens = parse(pattern)?;
        let text = self.searchable(paragraph);
        let in_word = |index: Option<usize>| {
            let kind = index.and_then(|index| text.get(index)).map(|candidate| candidate.kind);
            matches!(kind, Some(Kind::Character(character)) if character.is_alphanumeric())
        };
        let mut hits = Vec::new();
        let mut start = 0;
        while let Some(window) = text.get(start..start + tokens.len()) {
            let deleted = window[0].deleted;
            // Text that a tracked deletion interrupts is not found (OfficeDev/office-js#5874).
            let found = (!deleted || self.shows_deletions())
                && span.start.offset <= window[0].offset
                && window[window.len() - 1].offset < span.end.offset
                && tokens.iter().zip(window).all(|(token, atom)| {
                    atom.deleted == deleted && token.matches(atom.kind, options.match_case)
                })
                && !((options.match_prefix || options.match_whole_word)
                    && in_word(start.checked_sub(1)))
                && !((options.match_suffix || options.match_whole_word)
                    && in_word(Some(start + window.len())));
            if found {
                hits.push(Span::within(
                    paragraph,
                    window[0].offset..window[window.len() - 1].offset + 1,
                ));
            }
            start += if found { window.len() } else { 1 };
        }
        Ok(hits)
    }

    /// The paragraph and its mark, without hidden text.
    fn searchable(&self, paragraph: Node) -> Vec<Candidate> {
        let mut text = Vec::new();
        let mut offset = 0;
        for run in self.atoms(paragraph).chunk_by(|one, next| one.run == next.run) {
            if !self.styles.is_on(self.xml(), paragraph, run[0].run, "w:vanish") {
                let atoms = run.iter().zip(offset..);
                text.extend(atoms.map(|(atom, offset)| Candidate {
                    kind: atom.kind,
                    deleted: atom.deleted,
                    offset,
                }));
            }
            offset += run.len();
        }
        text.push(Candidate { kind: MARK, deleted: false, offset });
        text
    }
}
