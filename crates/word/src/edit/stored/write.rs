//! From the working types to the stored ones.

use deskhand_base::changes::BeforeAfter;
use deskhand_base::text::{Lean, Splice};

use crate::edit::stored::{self, values};
use crate::edit::{
    BlockSource, Blocks, BlocksEdit, Edit, EditKind, InlineObjectsEdit, Insertion, OriginalXml,
    ParagraphObjects, Phase, PickedRevision, PropertyEdit, TextEdit, Verdict,
};
use crate::model::{
    FormatRun, HeaderFooter, ListItem, ObjectKind, Pages, ParagraphFormatting, RevisionKind,
    StoryId,
};

/// The two sides of a change, converted and in their stored order.
fn pair<T, S>(sides: BeforeAfter<T>, convert: fn(T) -> S) -> [S; 2] {
    sides.map(convert).into()
}

impl From<Edit> for stored::Edit {
    fn from(edit: Edit) -> Self {
        let span = edit.old_place.is_none().then_some(edit.range);
        let (address, gap) = edit.old_place.map(|old| (old.address, old.gap)).unwrap_or_default();
        Self {
            act: match edit.kind {
                EditKind::Text(edit) => stored::Act::Words(text_edit(edit)),
                EditKind::Format(sides) => stored::Act::Dress(pair(sides, formatting)),
                EditKind::InlineObjects(edit) => stored::Act::Inlays(inline_objects_edit(edit)),
                EditKind::Blocks(edit) => stored::Act::Blocks(blocks_edit(edit, gap)),
                EditKind::Properties(edit) => stored::Act::Swap(property_edit(edit)),
            },
            flow: story(edit.story),
            span,
            address,
            place: stored::Place { label: edit.place.label, reference: edit.place.reference },
            course: match edit.phase {
                Phase::First => stored::Course::Planned,
                Phase::Redo => stored::Course::Made,
                Phase::Undo => stored::Course::Undo,
            },
            is_tracked: edit.is_tracked,
            can_withdraw: edit.can_reject,
            known: edit.earlier_faults,
            problems: edit.problems,
            notes: edit.notes,
            hints: edit.hints,
        }
    }
}

pub(super) fn story(story: StoryId) -> stored::Flow {
    match story {
        StoryId::Body => stored::Flow::Body,
        StoryId::Footnotes => stored::Flow::Footnotes,
        StoryId::Endnotes => stored::Flow::Endnotes,
        StoryId::HeaderFooter(HeaderFooter { is_footer, section, pages }) => {
            let pages = match pages {
                Pages::All => stored::Pages::All,
                Pages::First => stored::Pages::First,
                Pages::Even => stored::Pages::Even,
            };
            stored::Flow::Margin(stored::Margin { is_footer, section, pages })
        }
    }
}

fn text_edit(edit: TextEdit) -> stored::Words {
    let splice = |splice: &Splice| stored::Splice {
        range: splice.range.clone(),
        text: splice.text.clone(),
        lean: match splice.lean {
            Lean::Left => stored::Lean::Left,
            Lean::Right => stored::Lean::Right,
        },
    };
    let original = |original: OriginalXml| stored::Original {
        range: original.range,
        is_wide: original.includes_deletions,
        edges: [original.reaches.start, original.reaches.end],
        bookmarks: original.bookmarks,
        xml: original.xml,
    };
    stored::Words {
        rewrite: stored::Rewrite {
            before: edit.rewrite.before().to_owned(),
            splices: edit.rewrite.splices().iter().map(splice).collect(),
        },
        looks: pair(edit.formatting, |side| side.map(formatting)),
        originals: edit.originals.into_iter().map(original).collect(),
        seal: edit.revisions_hash,
    }
}

fn formatting(formatting: ParagraphFormatting) -> stored::Look {
    let item = |ListItem { list, level, is_bullet }| stored::Item { list, level, is_bullet };
    let run = |run: FormatRun| (run.range, values::write_format(&run.format));
    stored::Look {
        text: formatting.text,
        style: formatting.style,
        item: formatting.list_item.map(item),
        own: values::write_format(&formatting.direct),
        runs: formatting.runs.into_iter().map(run).collect(),
    }
}

fn inline_objects_edit(edit: InlineObjectsEdit) -> stored::Inlays {
    let side = |side: ParagraphObjects| {
        let objects =
            side.objects.into_iter().map(|object| (object_kind(object.kind), object.content));
        stored::Inlaid { text: side.text, inlays: objects.collect() }
    };
    let insertion = |insertion: Insertion| stored::Addition {
        kind: object_kind(insertion.object.kind),
        key: insertion.object.content,
        range: insertion.range,
        result: insertion.field_result,
        twins: insertion.earlier_twin_count,
    };
    stored::Inlays {
        sides: pair(edit.sides, side),
        bare: edit.bare_text,
        additions: edit.insertions.into_iter().map(insertion).collect(),
    }
}

fn object_kind(kind: ObjectKind) -> stored::InlayKind {
    match kind {
        ObjectKind::Footnote => stored::InlayKind::Footnote,
        ObjectKind::Endnote => stored::InlayKind::Endnote,
        ObjectKind::Comment => stored::InlayKind::Comment,
        ObjectKind::Field => stored::InlayKind::Field,
        ObjectKind::Bookmark => stored::InlayKind::Bookmark,
    }
}

fn blocks_edit(
    BlocksEdit { sides, has_fixed_end, words_above, words_below }: BlocksEdit,
    gap: stored::Gap,
) -> stored::Blocks {
    stored::Blocks {
        gap: stored::Gap { is_closed: has_fixed_end, ..gap },
        sides: pair(sides, blocks),
        neighbours: [words_above, words_below],
    }
}

fn blocks(blocks: Blocks) -> stored::Side {
    stored::Side {
        lines: blocks.paragraphs.into_iter().map(formatting).collect(),
        slots: blocks.slots,
        attached: blocks.attached,
        layouts: blocks.layouts.into_iter().map(|layout| layout.0).collect(),
        source: match blocks.source {
            BlockSource::Blank => stored::Source::Blank,
            BlockSource::Xml(package) => stored::Source::Xml(package),
            BlockSource::TableOfContents(package) => stored::Source::Contents(package),
            BlockSource::Rows { values, is_above, copy } => {
                stored::Source::Rows { values, is_above, copy }
            }
            BlockSource::SectionBreak => {
                stored::Source::SectionBreak(stored::BreakType::SectionNext)
            }
        },
        shown: blocks.preview_text,
    }
}

fn property_edit(edit: PropertyEdit) -> stored::Swap {
    match edit {
        PropertyEdit::TrackChanges { is_on } => {
            stored::Swap { key: stored::Key::Tracking, sides: pair(is_on, values::write_tracking) }
        }
        PropertyEdit::Style { name, format } => {
            stored::Swap { key: stored::Key::Style(name), sides: pair(format, values::write_style) }
        }
        PropertyEdit::PageSetup { section, page } => {
            stored::Swap { key: stored::Key::Page(section), sides: pair(page, values::write_page) }
        }
        PropertyEdit::Table { table, properties } => stored::Swap {
            key: stored::Key::Table { number: table.number, of: table.table_count },
            sides: pair(properties, values::write_table),
        },
        PropertyEdit::Columns { table, columns, column_count } => stored::Swap {
            key: stored::Key::Columns {
                table: table.number,
                of: table.table_count,
                first: columns.first,
                values: columns.values,
                cells: columns.cells.map(blocks),
            },
            sides: pair(column_count, values::write_column_count),
        },
        PropertyEdit::Control { id, value } => stored::Swap {
            key: stored::Key::Control(id),
            sides: pair(value, values::write_control),
        },
        PropertyEdit::Comment { anchor, thread } => stored::Swap {
            key: stored::Key::Thread {
                paragraph: anchor.paragraph_text,
                text: anchor.text,
                quote: anchor.quote,
                nth: anchor.occurrence,
                has_twins: anchor.has_twins,
            },
            sides: pair(thread, values::write_thread),
        },
        PropertyEdit::UpdateFields { hash } => {
            stored::Swap { key: stored::Key::Fields, sides: pair(hash, values::write_hash) }
        }
        PropertyEdit::ResolveRevisions { resolution, remaining } => stored::Swap {
            key: stored::Key::Revisions {
                accepts: resolution.verdict == Verdict::Accept,
                picks: resolution.picked.into_iter().map(picked_revision).collect(),
                authors: resolution.authors,
            },
            sides: pair(remaining, values::write_tally),
        },
    }
}

fn picked_revision(picked: PickedRevision) -> stored::Pick {
    stored::Pick {
        flow: story(picked.paragraph.story),
        paragraph: picked.paragraph.index,
        kind: match picked.kind {
            RevisionKind::Insertion => stored::ChangeType::Added,
            RevisionKind::Deletion => stored::ChangeType::Deleted,
            RevisionKind::Formatting => stored::ChangeType::Formatted,
        },
        author: picked.author,
        nth: picked.earlier_twin_count,
        of: picked.twin_count,
    }
}
