//! Adding and removing whole paragraphs, tables and rows.

use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::changes::{Packed, Preview, Segment};
use deskhand_base::text::{LINE_BREAK, clip, count, is_mark};
use deskhand_base::{Failure, Result};
use serde::{Deserialize, Serialize};

use super::gap::{Gap, hash};
use super::map::Listing;
use super::pen::{Calls, Desk, Job, moved};
use super::{Act, Course, Edit, dress, review, things};
use crate::bindings::{
    BreakType, ParagraphInsertBreakLocation, ParagraphInsertOoxmlLocation,
    ParagraphInsertParagraphLocation, TableInsertParagraphLocation, TableRowInsertRowsLocation,
    TrackedChangeType,
};
use crate::document::{Abilities, Flow};
use crate::look::Look;
use crate::paragraph::Paragraph;

/// How the paragraphs of a side are made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// They hold at most spaces.
    #[default]
    Blank,
    /// A flat package, cut after the last block of its body.
    Xml(Packed<[String; 2]>),
    /// The same, with fields that Word is to calculate.
    Contents(Packed<[String; 2]>),
    /// The cells' texts. They are modelled on the row after them, or else on the one before.
    Rows {
        values: Vec<Vec<String>>,
        is_above: bool,
    },
    SectionBreak(BreakType),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub lines: Vec<Look>,
    pub source: Source,
    /// For the preview, where the lines' texts do not tell all.
    pub shown: Option<String>,
}

impl Side {
    pub fn reads_as(&self, other: &Self) -> bool {
        self.lines.iter().map(|it| &it.text).eq(other.lines.iter().map(|it| &it.text))
    }

    fn text(&self) -> String {
        let lines = || {
            self.lines
                .iter()
                .map(|it| it.text.replace(is_mark, "").replace(LINE_BREAK, "\n") + "\n")
                .collect()
        };
        self.shown.clone().unwrap_or_else(lines)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blocks {
    pub gap: Gap,
    pub sides: [Side; 2],
    /// The words before and after the gap, for the preview.
    pub neighbours: [String; 2],
}

impl Blocks {
    pub fn measured(&self, listing: &Listing, shift: isize) -> Option<Self> {
        let hashes =
            self.sides.each_ref().map(|side| side.lines.iter().map(|it| hash(&it.text)).collect());
        let gap = self.gap.find(listing.outline(), hashes, shift)?;
        let paragraphs =
            listing.paragraphs[gap.range.clone()].iter().map(|it| it.1).filter(|it| !it.is_gone());
        let mut now = Side {
            lines: paragraphs.map(Look::of).collect(),
            source: self.sides[1].source.clone(),
            shown: None,
        };
        now.shown = self.sides[1].shown.clone().filter(|_| now.reads_as(&self.sides[1]));
        Some(Self { gap, sides: [self.sides[0].clone(), now], neighbours: self.neighbours.clone() })
    }

    pub fn preview(&self) -> Preview {
        let ([left, right], [old, new]) =
            (self.neighbours.clone(), self.sides.each_ref().map(Side::text));
        let all = [
            Segment::Kept(left + "\n"),
            Segment::Removed(old),
            Segment::Added(new),
            Segment::Kept(right),
        ];
        let has_text = |it: &Segment| {
            !matches!(it, Segment::Kept(text) if text.trim().is_empty())
                && !matches!(it, Segment::Removed(text) | Segment::Added(text) if text.is_empty())
        };
        Preview::Text(all.into_iter().filter(has_text).collect())
    }

    pub fn removal(&self) -> String {
        format!(
            "Removed {}: “{}”.",
            count(self.sides[0].lines.len(), "paragraph"),
            clip(&self.sides[0].text().trim().replace('\n', " "), 80)
        )
    }
}

struct Work<'a> {
    edit: &'a Edit,
    flow: Flow,
    blocks: &'a Blocks,
    /// With the paragraphs that are tracked as deleted, and without those at its ends.
    range: Range<usize>,
    held: Range<usize>,
}

fn works<'a>(desk: &Desk, jobs: &[Job<'a>]) -> Vec<Work<'a>> {
    let work = |&(edit, ref range): &Job<'a>| {
        let Act::Blocks(blocks) = &edit.act else { return None };
        let is_there = |&index: &usize| !desk.paragraph(edit.flow, index).is_gone();
        let ends = range.clone().find(is_there).zip(range.clone().rfind(is_there));
        Some(Work {
            edit,
            flow: edit.flow,
            blocks,
            range: range.clone(),
            held: ends.map_or(range.end..range.end, |it| it.0..it.1 + 1),
        })
    };
    jobs.iter().filter_map(work).collect()
}

pub async fn write(desk: &Desk<'_>, jobs: &[Job<'_>]) -> Result<()> {
    let (mut rest, mut withdrawn, mut author) = (Vec::new(), Vec::new(), None);
    for work in works(desk, jobs) {
        let formats =
            work.range.clone().flat_map(|index| desk.paragraph(work.flow, index).formats());
        let by = formats.filter_map(|it| it.deleted_by.clone().or(it.inserted_by.clone())).next();
        if work.edit.course == Course::Undo
            && work.edit.can_withdraw
            && by.is_some()
            && !work.blocks.sides[1].lines.is_empty()
        {
            author = by;
            withdrawn.push((work.flow, work.range));
        } else {
            rest.push(work);
        }
    }
    // Taking out an insertion that is still a tracked one must leave no trace.
    let is_new = |work: &Work| {
        let mut pieces =
            work.held.clone().flat_map(|index| &desk.paragraph(work.flow, index).pieces);
        work.edit.course == Course::Undo
            && work.blocks.sides[1].lines.is_empty()
            && pieces.all(|it| it.format.inserted_by.is_some())
    };
    let is_tracked = rest.iter().any(|work| work.edit.is_tracked && !is_new(work));

    // The last paragraph end stays, and will be the one before the gap's, so it takes that one's look first.
    let closing = rest.iter().filter(|it| {
        it.blocks.gap.is_closed && it.blocks.sides[1].lines.is_empty() && !it.held.is_empty()
    });
    let closing: Vec<&Work> = closing.filter(|it| joins_previous(desk, it)).collect();
    let is_restyled = |work: &&&Work| {
        work.edit.can_withdraw
            && desk.paragraph(work.flow, work.held.end - 1).end.reformatted_by.is_some()
    };
    let restyled = closing
        .iter()
        .filter(is_restyled)
        .map(|it| (it.flow, it.held.end - 1..it.held.end))
        .collect();
    review::reject(desk, restyled, |kind, _| kind == TrackedChangeType::Formatted).await?;
    let look = |work: &&Work| {
        let [previous, last] =
            [work.held.start, work.held.end].map(|it| Look::of(desk.paragraph(work.flow, it - 1)));
        (work.flow, work.held.end - 1, previous.on(&last))
    };
    dress::dress(desk.pen, closing.iter().map(look).collect(), is_tracked).await?;

    // Removals come first, so that what is moved can have its bookmarks' names again.
    let mut calls = Calls::default();
    rest.iter()
        .rev()
        .filter(|work| !work.held.is_empty())
        .try_for_each(|work| remove(desk, work, &mut calls))?;
    rest.iter()
        .rev()
        .filter(|work| !work.blocks.sides[1].lines.is_empty())
        .try_for_each(|work| add(desk, work, &mut calls))?;
    desk.run(is_tracked, calls).await?;
    review::reject(desk, withdrawn, |_, by| Some(by) == author.as_deref()).await
}

/// Whether the end of a paragraph that looks like `last` can become that of `previous` without a difference.
/// One that `was_tracked` gets its old look back by a rejection.
pub fn can_join(previous: &Paragraph, last: &Look, can: Abilities, was_tracked: bool) -> bool {
    let mut obstacles = dress::Obstacles::default();
    obstacles.add(&last.bare(), &Look::of(previous).bare(), can);
    !previous.ends_section && (was_tracked || obstacles.is_empty())
}

/// Whether Word recorded the end of the last new paragraph as the inserted one, and not the end of the one before.
fn has_own_end(desk: &Desk, work: &Work) -> bool {
    let [previous, last] = [work.held.start, work.held.end]
        .map(|it| &desk.paragraph(work.flow, it.wrapping_sub(1)).end);
    let is_taken_back = work.edit.course == Course::Undo && work.blocks.sides[1].lines.is_empty();
    let is_above_table = desk.paragraph(work.flow, work.range.end).holder
        > desk.paragraph(work.flow, work.held.end - 1).holder;
    is_taken_back && is_above_table && last.inserted_by.is_some() && previous.inserted_by.is_none()
}

fn joins_previous(desk: &Desk, work: &Work) -> bool {
    let [previous, last] =
        [work.held.start, work.held.end].map(|it| desk.paragraph(work.flow, it.wrapping_sub(1)));
    let was_tracked = work.edit.can_withdraw && previous.end.inserted_by.is_some();
    work.held.start > 0
        && !has_own_end(desk, work)
        && previous.holder == last.holder
        && can_join(previous, &Look::of(last), desk.live.document.can, was_tracked)
}

fn remove<'a>(desk: &'a Desk, work: &Work, calls: &mut Calls<'a>) -> Result<()> {
    let (flow, held, [old, new]) = (work.flow, work.held.clone(), &work.blocks.sides);
    let cell = |index| desk.paragraph(flow, index).cell;
    let (last, next) = (held.end - 1, work.range.end);
    let is_table = cell(last).is_some_and(|it| {
        cell(next).is_none_or(|next| next.table < it.table)
            && !work.blocks.gap.is_closed
            && held.clone().all(|index| cell(index).is_some_and(|own| own.table >= it.table))
    });
    if let Source::Rows { .. } = old.source {
        let mut rows: Vec<usize> = held
            .filter(|&index| cell(index).map(|it| it.table) == cell(last).map(|it| it.table))
            .collect();
        rows.dedup_by_key(|index| cell(*index).map(|it| it.row));
        for index in rows.into_iter().rev() {
            let handle = desk.handle(flow, index)?;
            calls.add(|| handle.parent_table_cell().parent_row().delete());
        }
    } else if is_table {
        let handle = desk.handle(flow, last)?;
        calls.add(|| handle.parent_table().delete());
    } else if !work.blocks.gap.is_closed || has_own_end(desk, work) {
        let range = desk.whole(flow, held)?;
        calls.add(move || range.delete());
    } else if new.lines.is_empty() && joins_previous(desk, work) {
        if !work.edit.is_tracked {
            dress::match_end(desk, flow, last, held.start - 1, calls)?;
        }
        let start = desk
            .content(flow, held.start - 1)?
            .get_range(Some(crate::bindings::RangeGetRangeLocation::End));
        let range = start.expand_to(&desk.content(flow, last)?);
        calls.add(move || range.delete());
    } else {
        let content =
            (!desk.paragraph(flow, last).text.is_empty()).then(|| desk.content(flow, last));
        let others = (held.len() > 1).then(|| desk.whole(flow, held.start..last));
        for range in content.into_iter().chain(others) {
            let range = range?;
            calls.add(move || range.delete());
        }
    }
    Ok(())
}

fn add<'a>(desk: &'a Desk, work: &Work<'a>, calls: &mut Calls<'a>) -> Result<()> {
    let (flow, side, is_closed) = (work.flow, &work.blocks.sides[1], work.blocks.gap.is_closed);
    let (previous, next) = (work.held.start.checked_sub(1), work.held.end);
    if let Source::Rows { values, is_above } = &side.source {
        let model =
            if *is_above { next } else { work.range.start.checked_sub(1).ok_or_else(moved)? };
        let (handle, cell) =
            (desk.handle(flow, model)?, desk.paragraph(flow, model).cell.ok_or_else(moved)?);
        let cells = desk.map.flow(flow).paragraphs.iter().filter_map(|it| it.1.cell);
        let width = cells
            .filter(|it| (it.table, it.row) == (cell.table, cell.row))
            .map(|it| it.column)
            .max()
            .unwrap_or(1);
        let mut values = values.clone();
        values.iter_mut().for_each(|row| row.resize(width, String::new()));
        let location = if *is_above {
            TableRowInsertRowsLocation::Before
        } else {
            TableRowInsertRowsLocation::After
        };
        calls.add(move || {
            handle.parent_table_cell().parent_row().insert_rows(
                location,
                values.len() as f64,
                Some(&values),
            )
        });
        return Ok(());
    }
    // The paragraph at whose start the blocks go. In a closed gap it is, or becomes, their last.
    let host: Box<dyn FnOnce() -> crate::bindings::Paragraph + 'a> = match previous {
        _ if !is_closed || !work.held.is_empty() => {
            let handle = desk.handle(flow, if is_closed { next - 1 } else { next })?;
            Box::new(|| handle.clone())
        }
        Some(previous) => {
            let handle = desk.handle(flow, previous)?;
            Box::new(|| handle.insert_paragraph("", ParagraphInsertParagraphLocation::After))
        }
        None => {
            let handle = desk.handle(flow, next)?;
            Box::new(|| {
                handle.parent_table().insert_paragraph("", TableInsertParagraphLocation::Before)
            })
        }
    };
    match &side.source {
        Source::Xml(package) | Source::Contents(package) => {
            // The last paragraph of the XML joins the host, and loses its own formatting (office-js #2914).
            let xml = package.open()?.join(if is_closed { "" } else { "<w:p/>" });
            calls.add(move || host().insert_ooxml(&xml, ParagraphInsertOoxmlLocation::Start));
        }
        Source::SectionBreak(_) if is_closed => {
            return Err(Failure::invalid("A section break needs a paragraph after it."));
        }
        Source::SectionBreak(kind) => {
            calls.add(|| host().insert_break(*kind, ParagraphInsertBreakLocation::Before))
        }
        _ => calls.add(move || {
            let host = host();
            let (before, own) = side.lines.split_at(side.lines.len() - usize::from(is_closed));
            for line in before {
                host.insert_paragraph(&line.text, ParagraphInsertParagraphLocation::Before);
            }
            for line in own.iter().filter(|it| !it.text.is_empty()) {
                host.insert_text(&line.text, crate::bindings::ParagraphInsertTextLocation::Start);
            }
        }),
    }
    Ok(())
}

pub async fn finish(desk: &Desk<'_>, jobs: &[Job<'_>]) -> Result<()> {
    let (mut wanted, mut contents) = (Vec::new(), Vec::new());
    for Work { edit, flow, blocks, held, .. } in works(desk, jobs) {
        let (side, indexes) = (
            &blocks.sides[1],
            Vec::from_iter(held.clone().filter(|&it| !desk.paragraph(flow, it).is_gone())),
        );
        // New rows stay like their neighbour. So does a break, unless that makes it an empty heading or list item.
        let is_labelled = |&it: &usize| {
            desk.paragraph(flow, it).heading.is_some() || desk.paragraph(flow, it).item.is_some()
        };
        let stays_as_made = match side.source {
            Source::Rows { .. } => edit.course != Course::Undo,
            Source::SectionBreak(_) => !indexes.iter().any(is_labelled),
            _ => false,
        };
        if matches!(side.source, Source::Contents(_)) && desk.live.document.can.fields {
            contents.push(desk.whole(flow, held.clone())?.fields());
        }
        if indexes.len() != side.lines.len() || stays_as_made {
            continue;
        }
        // XML always brings new lists. They stand in for those that the document does not have.
        let list = |it: &Paragraph| it.item.as_ref().map(|it| it.list.clone());
        let others =
            desk.map.flow(flow).paragraphs.iter().enumerate().filter(|it| !held.contains(&it.0));
        let others =
            others.take(if side.lines.iter().any(|it| it.item.is_some()) { usize::MAX } else { 0 });
        let mut lists: HashMap<String, String> =
            others.filter_map(|it| list(it.1.1)).map(|it| (it.clone(), it)).collect();
        for (nth, (&index, line)) in indexes.iter().zip(&side.lines).enumerate() {
            let mut line = line.clone();
            if let Some(item) = &mut line.item {
                let own = list(desk.paragraph(flow, index))
                    .filter(|_| !blocks.gap.is_closed || nth + 1 < indexes.len());
                item.list = lists
                    .entry(item.list.clone())
                    .or_insert(own.unwrap_or(item.list.clone()))
                    .clone();
            }
            wanted.push((flow, index, line));
        }
    }
    let is_tracked = jobs.iter().any(|(edit, _)| edit.is_tracked);
    dress::dress(desk.pen, wanted, is_tracked).await?;
    things::update_fields(desk, contents, &["TOC"], is_tracked).await
}
