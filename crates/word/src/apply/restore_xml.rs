//! Putting the XML that some words had over them, once undo has written them again as text.

use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::changes::Packed;
use deskhand_base::text::Rewrite;
use serde::{Deserialize, Serialize};

use super::Words;
use super::gap::hash;
use super::pen::{Calls, Pen, moved, spanning};
use crate::bindings::{InsertLocation, ParagraphGetRangeLocation};
use crate::document::Flow;
use crate::paragraph::{Paragraph, Piece};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Original {
    /// In the paragraph's old text.
    pub range: Range<usize>,
    /// It also has the tracked deletions beside the words, and so a character more on each side.
    pub is_wide: bool,
    /// Whether it runs from the paragraph's very start, and to its very end, for want of such a character.
    pub edges: [bool; 2],
    /// Those that the XML has. Word would leave out one whose name is taken.
    pub bookmarks: Vec<String>,
    pub xml: Packed<String>,
}

/// Equal while the tracked changes at the places that `rewrite` has written are.
pub fn seal(paragraph: &Paragraph, rewrite: &Rewrite) -> u32 {
    let written = rewrite.inverse();
    let is_near = |at: &Range<usize>| {
        let next =
            written.splices().get(written.splices().partition_point(|it| it.range.end < at.start));
        next.is_some_and(|it| it.range.start <= at.end)
    };
    let told = |(_, Piece { text, format, .. }): (_, &Piece)| {
        let authors = [&format.inserted_by, &format.deleted_by, &format.reformatted_by];
        format!("{text}|{}|", authors.map(|it| it.as_deref().unwrap_or("-")).join("|"))
    };
    let revised = paragraph.placed().filter(|(at, piece)| piece.format.is_revised() && is_near(at));
    hash(&revised.map(told).collect::<String>())
}

pub async fn write(pen: &Pen, mut all: Vec<(Flow, usize, &Words)>) -> Result<()> {
    all.retain(|it| !it.2.originals.is_empty());
    if all.is_empty() {
        return Ok(());
    }
    let live = pen.read().await?;
    let desk = pen.desk(&live, all.iter().map(|it| it.0)).await?;
    all.retain(|&(flow, index, words)| desk.paragraph(flow, index).text == words.rewrite.after());
    let each = || {
        all.iter().flat_map(|&(flow, index, words)| {
            words.originals.iter().rev().map(move |it| (flow, index, it))
        })
    };
    let found = desk
        .find(&Vec::from_iter(each().map(|(flow, index, it)| (flow, index, it.range.clone()))))
        .await?;
    let mut calls = Calls::default();
    for ((flow, index, Original { edges, bookmarks, xml, .. }), mut hits) in each().zip(found) {
        let handle = desk.handle(flow, index)?;
        if edges[0] {
            hits.insert(0, handle.get_range(Some(ParagraphGetRangeLocation::Start)));
        }
        if edges[1] {
            hits.push(handle.get_range(Some(ParagraphGetRangeLocation::End)));
        }
        let (target, xml) = (spanning(&hits).ok_or_else(moved)?, xml.open()?);
        bookmarks.iter().for_each(|name| calls.add(|| live.root.delete_bookmark(name)));
        calls.add(move || target.insert_ooxml(&xml, InsertLocation::Replace));
    }
    desk.run(false, calls).await
}
