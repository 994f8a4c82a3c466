//! From the stored types to the working ones.

use deskhand_base::Result;
use deskhand_base::changes::{BeforeAfter, Place};
use deskhand_base::text::{Lean, Rewrite, Splice};

use crate::edit::stored::values::{self, Unreadable};
use crate::edit::stored::{self};
use crate::edit::{
    BlockSource, Blocks, BlocksEdit, Columns, CommentAnchor, Edit, EditKind, InlineObjectsEdit,
    Insertion, ObjectIdentity, OriginalXml, ParagraphEnds, ParagraphObjects, Phase, PickedRevision,
    PropertyEdit, Resolution, TableAddress, TextEdit, Verdict,
};
use crate::model::{
    FormatRun, HeaderFooter, Layout, ListItem, ObjectKind, Pages, ParagraphFormatting,
    RevisionKind, StoryId,
};

/// The two sides of a change, converted from their stored order.
fn pair<S, T>(
    [before, after]: [S; 2],
    convert: fn(S) -> Result<T, Unreadable>,
) -> Result<BeforeAfter<T>, Unreadable> {
    Ok(BeforeAfter::new(convert(before)?, convert(after)?))
}

impl TryFrom<stored::Edit> for Edit {
    type Error = Unreadable;

    fn try_from(edit: stored::Edit) -> Result<Self, Unreadable> {
        let gap = match &edit.act {
            stored::Act::Blocks(blocks) => blocks.gap.clone(),
            _ => stored::Gap::default(),
        };
        let old_range = match (&edit.address, &edit.act) {
            (_, stored::Act::Blocks(_)) => gap.range.clone(),
            (Some(address), _) => address.index..address.index + 1,
            (None, _) => {
                let number = edit.place.reference.parse().unwrap_or(1_usize).max(1);
                number - 1..number
            }
        };
        Ok(Self {
            old_place: edit
                .span
                .is_none()
                .then_some(stored::OldPlace { address: edit.address, gap }),
            range: edit.span.unwrap_or(old_range),
            kind: match edit.act {
                stored::Act::Words(edit) => EditKind::Text(text_edit(edit)?),
                stored::Act::Dress(sides) => EditKind::Format(pair(sides, formatting)?),
                stored::Act::Inlays(edit) => EditKind::InlineObjects(inline_objects_edit(edit)),
                stored::Act::Blocks(edit) => EditKind::Blocks(blocks_edit(edit)?),
                stored::Act::Swap(edit) => EditKind::Properties(property_edit(edit)?),
            },
            story: story(edit.flow),
            place: Place { label: edit.place.label, reference: edit.place.reference },
            phase: match edit.course {
                stored::Course::Planned => Phase::First,
                stored::Course::Made => Phase::Redo,
                stored::Course::Undo => Phase::Undo,
            },
            is_tracked: edit.is_tracked,
            can_reject: edit.can_withdraw,
            earlier_faults: edit.known,
            problems: edit.problems,
            notes: edit.notes,
            hints: edit.hints,
            report: String::new(),
        })
    }
}

pub(super) fn story(story: stored::Flow) -> StoryId {
    match story {
        stored::Flow::Body => StoryId::Body,
        stored::Flow::Footnotes => StoryId::Footnotes,
        stored::Flow::Endnotes => StoryId::Endnotes,
        stored::Flow::Margin(stored::Margin { is_footer, section, pages }) => {
            let pages = match pages {
                stored::Pages::All => Pages::All,
                stored::Pages::First => Pages::First,
                stored::Pages::Even => Pages::Even,
            };
            StoryId::HeaderFooter(HeaderFooter { is_footer, section, pages })
        }
    }
}

fn text_edit(edit: stored::Words) -> Result<TextEdit, Unreadable> {
    let splice = |splice: stored::Splice| Splice {
        range: splice.range,
        text: splice.text,
        lean: match splice.lean {
            stored::Lean::Left => Lean::Left,
            stored::Lean::Right => Lean::Right,
        },
    };
    let original = |original: stored::Original| {
        let [start, end] = original.edges;
        OriginalXml {
            range: original.range,
            includes_deletions: original.is_wide,
            reaches: ParagraphEnds { start, end },
            bookmarks: original.bookmarks,
            xml: original.xml,
        }
    };
    let splices = edit.rewrite.splices.into_iter().map(splice).collect();
    Ok(TextEdit {
        rewrite: Rewrite::new(&edit.rewrite.before, splices),
        formatting: pair(edit.looks, |side| side.map(formatting).transpose())?,
        originals: edit.originals.into_iter().map(original).collect(),
        revisions_hash: edit.seal,
    })
}

fn formatting(formatting: stored::Look) -> Result<ParagraphFormatting, Unreadable> {
    let item = |stored::Item { list, level, is_bullet }| ListItem { list, level, is_bullet };
    let mut runs = Vec::new();
    for (range, props) in formatting.runs {
        runs.push(FormatRun { range, format: values::read_format(&props)? });
    }
    Ok(ParagraphFormatting {
        text: formatting.text,
        style: formatting.style,
        list_item: formatting.item.map(item),
        direct: values::read_format(&formatting.own)?,
        runs,
    })
}

fn inline_objects_edit(edit: stored::Inlays) -> InlineObjectsEdit {
    let side = |side: stored::Inlaid| {
        let objects = side.inlays.into_iter().map(|(kind, content)| object(kind, content));
        ParagraphObjects { text: side.text, objects: objects.collect() }
    };
    let insertion = |insertion: stored::Addition| Insertion {
        object: object(insertion.kind, insertion.key),
        range: insertion.range,
        field_result: insertion.result,
        earlier_twin_count: insertion.twins,
    };
    InlineObjectsEdit {
        sides: BeforeAfter::from(edit.sides).map(side),
        bare_text: edit.bare,
        insertions: edit.additions.into_iter().map(insertion).collect(),
    }
}

fn object(kind: stored::InlayKind, content: String) -> ObjectIdentity {
    let kind = match kind {
        stored::InlayKind::Footnote => ObjectKind::Footnote,
        stored::InlayKind::Endnote => ObjectKind::Endnote,
        stored::InlayKind::Comment => ObjectKind::Comment,
        stored::InlayKind::Field => ObjectKind::Field,
        stored::InlayKind::Bookmark => ObjectKind::Bookmark,
    };
    ObjectIdentity { kind, content }
}

fn blocks_edit(
    stored::Blocks { gap, sides, neighbours }: stored::Blocks,
) -> Result<BlocksEdit, Unreadable> {
    let [words_above, words_below] = neighbours;
    Ok(BlocksEdit {
        sides: pair(sides, blocks)?,
        has_fixed_end: gap.is_closed,
        words_above,
        words_below,
    })
}

fn blocks(blocks: stored::Side) -> Result<Blocks, Unreadable> {
    Ok(Blocks {
        paragraphs: blocks.lines.into_iter().map(formatting).collect::<Result<_, _>>()?,
        slots: blocks.slots,
        attached: blocks.attached,
        layouts: blocks.layouts.into_iter().map(Layout).collect(),
        source: match blocks.source {
            stored::Source::Blank => BlockSource::Blank,
            stored::Source::Xml(package) => BlockSource::Xml(package),
            stored::Source::Contents(package) => BlockSource::TableOfContents(package),
            stored::Source::Rows { values, is_above, copy } => {
                BlockSource::Rows { values, is_above, copy }
            }
            stored::Source::SectionBreak(stored::BreakType::SectionNext) => {
                BlockSource::SectionBreak
            }
        },
        preview_text: blocks.shown,
    })
}

fn property_edit(stored::Swap { key, sides }: stored::Swap) -> Result<PropertyEdit, Unreadable> {
    Ok(match key {
        stored::Key::Tracking => {
            PropertyEdit::TrackChanges { is_on: pair(sides, values::read_tracking)? }
        }
        stored::Key::Style(name) => {
            PropertyEdit::Style { name, format: pair(sides, values::read_style)? }
        }
        stored::Key::Page(section) => {
            PropertyEdit::PageSetup { section, page: pair(sides, values::read_page)? }
        }
        stored::Key::Table { number, of } => PropertyEdit::Table {
            table: TableAddress { number, table_count: of },
            properties: pair(sides, values::read_table)?,
        },
        stored::Key::Columns { table, of, first, values, cells } => PropertyEdit::Columns {
            table: TableAddress { number: table, table_count: of },
            columns: Columns { first, values, cells: cells.map(blocks).transpose()? },
            column_count: pair(sides, values::read_column_count)?,
        },
        stored::Key::Control(id) => {
            PropertyEdit::Control { id, value: pair(sides, values::read_control)? }
        }
        stored::Key::Thread { paragraph, text, quote, nth, has_twins } => PropertyEdit::Comment {
            anchor: CommentAnchor {
                paragraph_text: paragraph,
                text,
                quote,
                occurrence: nth,
                has_twins,
            },
            thread: pair(sides, values::read_thread)?,
        },
        stored::Key::Fields => PropertyEdit::UpdateFields { hash: pair(sides, values::read_hash)? },
        stored::Key::Revisions { accepts, picks, authors } => PropertyEdit::ResolveRevisions {
            resolution: Resolution {
                verdict: if accepts { Verdict::Accept } else { Verdict::Reject },
                picked: picks.into_iter().map(picked_revision).collect(),
                authors,
            },
            remaining: pair(sides, values::read_tally)?,
        },
    })
}

fn picked_revision(picked: stored::Pick) -> PickedRevision {
    PickedRevision {
        paragraph: story(picked.flow).at(picked.paragraph),
        kind: match picked.kind {
            stored::ChangeType::Added => RevisionKind::Insertion,
            stored::ChangeType::Deleted => RevisionKind::Deletion,
            stored::ChangeType::Formatted => RevisionKind::Formatting,
        },
        author: picked.author,
        earlier_twin_count: picked.nth,
        twin_count: picked.of,
    }
}
