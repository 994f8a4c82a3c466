//! From a part of a paragraph's text to Office's ranges. Word's search is the only way to those
//! that works everywhere.

use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::text::clip;
use deskhand_base::{Failure, Result};
use deskhand_office::Collection;

use super::search_patterns::{Search, SearchPlanner};
use super::session::{BATCH_SIZE, WriteContext};
use crate::bindings::{self, SearchOptions};
use crate::model::{ParagraphId, place_in_sentence, without_control_characters};

/// A part of a paragraph's text.
#[derive(Clone)]
pub struct TextSpan {
    pub paragraph: ParagraphId,
    pub range: Range<usize>,
}

/// A search that has been asked of Word.
struct PendingSearch {
    search: Search,
    /// The index of its load, which equal searches in one paragraph share.
    load: usize,
}

impl WriteContext<'_> {
    /// For each span, the hits that cover its words, in order. Marks and hidden text have none.
    /// This is one round trip for each batch of spans.
    pub async fn find(&self, spans: &[TextSpan]) -> Result<Vec<Vec<bindings::Range>>> {
        let mut hits = Vec::new();
        // A search costs Word less than a write.
        for batch in spans.chunks(2 * BATCH_SIZE) {
            self.session.between_batches("Finding the words", hits.len(), spans.len())?;
            hits.extend(self.find_at_once(batch).await?);
        }
        Ok(hits)
    }

    async fn find_at_once(&self, spans: &[TextSpan]) -> Result<Vec<Vec<bindings::Range>>> {
        let mut loads = Vec::new();
        let mut load_indexes = HashMap::new();
        let mut pending_by_span = Vec::new();
        for spans in spans.chunk_by(|span, next| span.paragraph == next.paragraph) {
            let Some(id) = spans.first().map(|span| span.paragraph) else { continue };
            let handle = self.handle(id)?;
            let paragraph = self.paragraph(id);
            let planner = SearchPlanner::new(paragraph);
            for span in spans {
                let searchable = paragraph.searchable_ranges(span.range.clone()).into_iter();
                let mut pending = Vec::new();
                for search in searchable.flat_map(|range| planner.searches(range)) {
                    let load =
                        *load_indexes.entry((id, search.pattern.clone())).or_insert_with(|| {
                            let options = SearchOptions { match_case: Some(true) };
                            let hits = handle.search(&search.pattern, Some(&options));
                            loads.push(hits.items(bindings::Range::TEXT));
                            loads.len() - 1
                        });
                    pending.push(PendingSearch { search, load });
                }
                pending_by_span.push(pending);
            }
        }

        let found = self.loaded.read_all(loads).await?;
        let mut hits_by_span = Vec::new();
        for (span, pending) in spans.iter().zip(pending_by_span) {
            let mut hits = Vec::new();
            for PendingSearch { search, load } in pending {
                hits.push(self.choose_hit(span.paragraph, &search, &found[load])?);
            }
            hits_by_span.push(hits);
        }
        Ok(hits_by_span)
    }

    fn choose_hit(
        &self,
        id: ParagraphId,
        search: &Search,
        hits: &[(bindings::Range, String)],
    ) -> Result<bindings::Range> {
        let exact = hits.iter().filter(|(_, text)| without_control_characters(text) == search.text);
        let exact: Vec<&bindings::Range> = exact.map(|(range, _)| range).collect();
        let Some(chosen) = search.choose(exact.len()) else {
            let words = clip(&search.text, 60);
            let place = place_in_sentence(self.index.part_name(id), id.index);
            let message = format!("Word's search could not single out “{words}” in {place}.");
            return Err(
                Failure::host(message).advise("Tell the user what to change there by hand.")
            );
        };
        Ok(exact[chosen].clone())
    }
}

/// The range from the first of some hits to the last.
pub fn spanning(hits: &[bindings::Range]) -> Option<bindings::Range> {
    match hits {
        [first, .., last] => Some(first.expand_to(last)),
        _ => hits.first().cloned(),
    }
}
