//! Planning to add and remove whole paragraphs, tables and rows.

use std::collections::HashSet;
use std::ops::Range;

use deskhand_base::text::{excerpt, list};
use deskhand_base::{Failure, Result};

use super::Draft;
use crate::audit::targets;
use crate::bindings::ParagraphGetRangeLocation::Whole;
use crate::compose::{self, Fragment};
use crate::document::Flow;
use crate::edit::dress::Obstacles;
use crate::edit::{Act, Blocks, Gap, Side, Source, can_join};
use crate::live::Live;
use crate::look::Look;
use crate::paragraph::{InlayKind, Paragraph};

/// Each copy is a whole package.
const MOST_COPIES: usize = 200;
const CONTEXT: usize = 60;
const STRAY: &str = "an empty paragraph would stay, as Word keeps the last one of a cell, a control or the document";

/// A copy of each stretch of paragraphs, where Word gives a true one. One round trip for the body.
pub async fn copies(
    live: &Live,
    stretches: &[(Flow, Range<usize>)],
) -> Result<Vec<Option<Fragment>>> {
    if stretches.len() > MOST_COPIES {
        return Err(Failure::invalid(format!(
            "One call removes at most {MOST_COPIES} separate stretches."
        )));
    }
    let mut ranges = Vec::new();
    for (flow, range) in stretches {
        let handles = live.handles(*flow).await?;
        let [first, last] =
            [range.start, range.end - 1].map(|it| handles[it].get_range(Some(Whole)));
        ranges.push(first.expand_to(&last));
    }
    let loads: Vec<_> = ranges.iter().map(|it| it.get_ooxml()).collect();
    let packages = if loads.is_empty() { Vec::new() } else { live.batch.read(loads).await? };
    let copy = |(xml, (flow, range)): (String, &(Flow, Range<usize>))| {
        let paragraphs: Vec<&Paragraph> =
            live.document.flow(*flow)[range.clone()].iter().map(|it| it.1).collect();
        Fragment::copied(&xml, &live.document, &paragraphs)
    };
    Ok(packages.into_iter().zip(stretches).map(copy).collect())
}

impl<'a> Draft<'a> {
    fn paragraphs(&self, flow: Flow, range: Range<usize>) -> Vec<&'a Paragraph> {
        range.map(|it| self.paragraph(flow, it)).collect()
    }

    /// Paragraphs as they are, to be made again from `source`.
    pub fn side(&self, flow: Flow, range: Range<usize>, source: Source) -> Side {
        let paragraphs = self.paragraphs(flow, range);
        let lines = paragraphs.iter().filter(|it| !it.is_gone()).map(|it| Look::of(it)).collect();
        Side { lines, source, shown: Some(compose::shown(self.document, &paragraphs)) }
    }

    /// Every edit of blocks passes through here.
    pub fn exchange(
        &mut self,
        flow: Flow,
        range: Range<usize>,
        is_closed: bool,
        sides: [Side; 2],
    ) -> Result<()> {
        if flow == Flow::Body {
            let mut near =
                range.start.saturating_sub(1)..(range.end + 1).min(self.document.body.len());
            near.try_for_each(|it| self.document.editable(it).map(drop))?;
        }
        let [left, right] =
            [range.start.wrapping_sub(1), range.end].map(|it| self.paragraph(flow, it).words());
        let neighbours =
            [excerpt(&left, left.len()..left.len(), CONTEXT), excerpt(&right, 0..0, CONTEXT)];
        let old = self.paragraphs(flow, range.clone());
        let formats = || old.iter().flat_map(|it| it.formats());
        // Word does not record the end of a control, nor of one's own insertion.
        self.escapes_tracking |=
            formats().any(|it| it.inserted_by.is_some() || it.control.is_some());
        // What was only added is taken out again, whatever is around it.
        let is_added =
            sides[0].lines.is_empty() && self.is_tracking() && self.document.can.withdraw;
        let can_withdraw = self.can_withdraw(flow, range.clone());
        if !can_withdraw && (is_closed || !is_added) {
            self.lose_to_tracking();
        }
        let is_copied = !matches!(sides[0].source, Source::Blank | Source::Rows { .. })
            && !sides[0].lines.is_empty();
        let loss =
            "what is removed comes back as a copy, in which Word may renumber lists and change ids";
        self.lose(is_copied && !can_withdraw, loss);

        let gap = Gap::new(self.map.flow(flow).outline(), range.clone(), is_closed);
        let edit = self.push(Act::Blocks(Blocks { gap, sides, neighbours }), flow, range.clone());
        edit.can_withdraw = can_withdraw;
        match (flow, range.len()) {
            (Flow::Body, 0) if range.start == 0 => edit.place.label = "The start".to_owned(),
            (Flow::Body, 0) => edit.place.label = format!("After paragraph {}", range.start),
            (Flow::Body, 2..) => {
                edit.place.label = format!("Paragraphs {} to {}", range.start + 1, range.end)
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether new blocks have no paragraph to go before. After a table or a control, they go outside it.
    pub fn is_closed(&self, flow: Flow, at: usize) -> bool {
        let Some((_, next)) = self.map.flow(flow).paragraphs.get(at) else { return true };
        at.checked_sub(1)
            .map_or(next.cell.is_some(), |it| next.holder > self.paragraph(flow, it).holder)
    }

    /// The cell or the control that the gap before a paragraph of the body is in.
    pub fn holder_at(&self, at: usize) -> u32 {
        self.paragraph(
            Flow::Body,
            if self.is_closed(Flow::Body, at) { at.wrapping_sub(1) } else { at },
        )
        .holder
    }

    pub fn insert(&mut self, flow: Flow, at: usize, fragment: Fragment) -> Result<()> {
        let (previous, is_closed) =
            (self.paragraph(flow, at.wrapping_sub(1)), self.is_closed(flow, at));
        if fragment.starts_with_table
            && previous.cell.is_some()
            && !is_closed
            && previous.holder != self.paragraph(flow, at).holder
        {
            return Err(Failure::invalid("Word would join the new table to the one before it.")
                .advise("Put a paragraph between them."));
        }
        self.reaches.extend(fragment.addresses.iter().map(|it| format!("A link to {it}")));
        let all = &self.map.flow(flow).paragraphs;
        if all.len() == 1 && all[0].1.pieces.is_empty() {
            let blank = self.side(flow, 0..1, Source::Blank);
            let new = fragment.side(true);
            self.weigh_last(flow, &blank, &new);
            return self.exchange(flow, 0..1, true, [blank, new]);
        }
        let side = fragment.side(is_closed);
        let can_withdraw = self.can_withdraw(flow, at..at);
        let joins =
            |last: &Look| at > 0 && can_join(previous, last, self.document.can, can_withdraw);
        self.lose(is_closed && !side.lines.last().is_some_and(joins), STRAY);
        self.exchange(flow, at..at, is_closed, [Side::default(), side])
    }

    /// The paragraph end that Word keeps has to be dressed back.
    pub fn weigh_last(&mut self, flow: Flow, old: &Side, new: &Side) {
        if let Some((old, new)) =
            old.lines.last().zip(new.lines.last()).filter(|_| !self.can_withdraw(flow, 0..1))
        {
            self.obstacles[1].add(&new.bare(), &old.bare(), self.document.can);
        }
    }

    /// Refuses a stretch of the body that cuts a table or a control, and says whether Word must keep its last end.
    pub fn ends_closed(&self, range: Range<usize>) -> Result<bool> {
        let body = &self.document.body;
        if body[range.clone()].iter().all(|it| it.holder == 0) {
            return Ok(body.get(range.end).is_none_or(|it| it.holder != 0));
        }
        let outside = || body[..range.start].iter().chain(&body[range.end..]);
        let tables: HashSet<usize> = outside().filter_map(|it| Some(it.cell?.table)).collect();
        let holders: HashSet<u32> = outside().map(|it| it.holder).chain([0]).collect();
        let is_loose = |it: &&Paragraph| {
            it.cell.map_or(holders.contains(&it.holder), |cell| tables.contains(&cell.table))
        };
        let loose: HashSet<u32> =
            body[range.clone()].iter().filter(is_loose).map(|it| it.holder).collect();
        if loose.len() > 1 {
            let message = format!(
                "Paragraphs {} to {} take only part of a table or a content control.",
                range.start + 1,
                range.end
            );
            return Err(Failure::invalid(message)
                .advise("Take all of it, or stay within one cell. edit_doc_table deletes rows."));
        }
        let (last, next) = (&body[range.end - 1], body.get(range.end));
        Ok(next.is_none_or(|next| is_loose(&last) && next.holder != last.holder))
    }

    /// Whether the last of these paragraphs of the body can go although Word keeps its end, by joining the one before.
    pub fn can_close(&self, range: Range<usize>) -> bool {
        let (previous, last) = (
            self.paragraph(Flow::Body, range.start.wrapping_sub(1)),
            &self.document.body[range.end - 1],
        );
        let is_beside = range.start > 0 && previous.holder == last.holder && !last.ends_section;
        // Its end must not hide that of the one before.
        let stays_hidden = !self.document.can.hide && last.end.own.contains_key("hidden");
        is_beside
            && !stays_hidden
            && !self.is_tracking()
            && can_join(previous, &Look::of(last), self.document.can, false)
    }

    /// Blank paragraphs need no `copy`.
    pub fn remove(&mut self, range: Range<usize>, copy: Option<Fragment>) -> Result<()> {
        let (paragraphs, is_closed) =
            (self.paragraphs(Flow::Body, range.clone()), self.ends_closed(range.clone())?);
        let is_blank = paragraphs.iter().all(|it| it.is_bare);
        self.is_final |= copy.is_none() && !is_blank;
        let source = copy.filter(|_| !is_blank).map(|it| it.side(false).source).unwrap_or_default();
        let (old, mut new) = (self.side(Flow::Body, range.clone(), source), Side::default());
        if is_closed && !self.can_close(range.clone()) {
            new.lines.extend(paragraphs.last().map(|it| Look::of(it).bare()));
            self.note(
                true,
                "Word keeps the end of the last paragraph, so an empty one stays in its place.",
            );
        }
        if is_blank && !self.can_withdraw(Flow::Body, range.clone()) {
            let model = self.paragraph(
                Flow::Body,
                if is_closed { range.start.wrapping_sub(1) } else { range.end },
            );
            let mut obstacles = Obstacles::default();
            old.lines.iter().for_each(|it| {
                obstacles.add(&Look::of(model).bare(), &it.bare(), self.document.can)
            });
            let differs =
                !obstacles.is_empty() || paragraphs.iter().any(|it| it.end.own != model.end.own);
            self.lose(
                differs,
                "blank paragraphs may come back with formatting of the one beside them",
            );
        }
        self.warn(
            paragraphs.iter().any(|it| it.has_revisions()),
            "These paragraphs have tracked changes.",
        );
        let joins_sections =
            "A section break goes, so the text before it takes the layout of the next section.";
        self.note(paragraphs.iter().any(|it| it.ends_section), joins_sections);
        self.exchange(Flow::Body, range, is_closed, [old, new])
    }

    /// The paragraphs outside a stretch of the body that refer to a bookmark in it, other than a table of contents.
    pub fn referrers(&self, range: Range<usize>) -> String {
        let bookmarks =
            self.document.body[range.clone()].iter().flat_map(|it| it.inlays(InlayKind::Bookmark));
        let names: HashSet<&str> =
            bookmarks.map(|it| it.key.as_str()).filter(|it| !it.starts_with("_Toc")).collect();
        let all = self
            .document
            .body
            .iter()
            .enumerate()
            .filter(|it| !names.is_empty() && !range.contains(&it.0));
        list(
            all.filter(|it| targets(it.1).any(|name| names.contains(name)))
                .map(|it| (it.0 + 1).to_string()),
            10,
        )
    }
}
