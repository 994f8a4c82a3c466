//! `TextFrame`, `TextRange` and `TableCell`.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::powerpoint::Deck;
use crate::powerpoint::text::Holder;
use crate::protocol::{Api, Error, done, object, value};

/// Unlike a range in Word, this is only offsets: it does not follow its text when something before
/// it is edited.
pub struct TextRange {
    holder: Holder,
    /// `None` is all of the text, however long that is.
    offsets: Mutex<Option<Range<usize>>>,
}

impl TextRange {
    pub fn new(holder: Holder, offsets: Option<Range<usize>>) -> Self {
        Self { holder, offsets: Mutex::new(offsets) }
    }

    fn offsets(&self) -> MutexGuard<'_, Option<Range<usize>>> {
        self.offsets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stretch(&self) -> (Holder, Option<Range<usize>>) {
        (self.holder, self.offsets().clone())
    }

    fn bounds(&self, deck: &Deck) -> Range<usize> {
        self.offsets().clone().unwrap_or_else(|| 0..deck.text(self.holder).encode_utf16().count())
    }
}

pub fn define(api: &mut Api<Deck>) {
    api.class::<Holder>("TextFrame")
        .get("textRange", |_, &holder| object(TextRange::new(holder, None)));

    api.class::<TextRange>("TextRange")
        .get("text", |deck, range| value(deck.text_between(range.holder, range.bounds(deck))?))
        .set("text", |deck, range, args| {
            let mut offsets = range.offsets();
            let written =
                deck.replace_text(range.holder, offsets.clone(), &args.get::<String>(0)?)?;
            *offsets = if offsets.is_some() { Some(written) } else { None };
            done()
        })
        .call("getSubstring", |deck, range, args| {
            let whole = range.bounds(deck);
            let start = whole.start.saturating_add(args.get(0)?);
            let end = args
                .get::<Option<usize>>(1)?
                .map_or(whole.end, |length| start.saturating_add(length));
            // Nothing documents an empty range inside text, so the add-in must not depend on one.
            if start > end || end > whole.end || (start == end && !whole.is_empty()) {
                return Err(Error::invalid_argument(
                    "The substring is empty, or outside the text.",
                ));
            }
            object(TextRange::new(range.holder, Some(start..end)))
        });

    api.class::<Holder>("TableCell").get("text", |deck, &cell| value(deck.text(cell))).set(
        "text",
        |deck, &cell, args| {
            deck.replace_text(cell, None, &args.get::<String>(0)?)?;
            done()
        },
    );
}
