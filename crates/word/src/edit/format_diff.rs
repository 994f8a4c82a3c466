//! How two formattings of a paragraph differ, as facts for a card.

use deskhand_base::changes::{BeforeAfter, Fact};
use deskhand_base::text::{clip, is_mark};

use crate::model::{Format, ListItem, ParagraphFormatting, RunPair, without_marks};

/// The changes of style, list and direct formatting.
pub(super) fn format_facts(sides: &BeforeAfter<ParagraphFormatting>) -> Vec<Fact> {
    let words = quoted(&sides.after.text);
    let mut facts = Vec::new();
    add_fact(
        &mut facts,
        format!("Style of {words}"),
        sides.as_ref().map(|side| side.style.clone()),
    );

    let mut lists = sides
        .as_ref()
        .map(|side| or_none(side.list_item.as_ref().map(ListItem::summary).unwrap_or_default()));
    if lists.is_unchanged() && sides.before.list_item != sides.after.list_item {
        lists.after += ", in another list";
    }
    add_fact(&mut facts, format!("List of {words}"), lists);
    facts.extend(direct_format_facts(sides));
    facts
}

/// The changes of direct formatting alone: the paragraph's, and then that of its words.
pub fn direct_format_facts(
    BeforeAfter { before, after }: &BeforeAfter<ParagraphFormatting>,
) -> Vec<Fact> {
    let summaries = |from: &Format, to: &Format| {
        BeforeAfter::new(or_none(from.summary()), or_none(to.summary()))
    };
    let mut facts = Vec::new();
    add_fact(&mut facts, "Paragraph".to_owned(), summaries(&before.direct, &after.direct));
    if before.text == after.text {
        for RunPair { range, from, to } in before.run_pairs(after) {
            let text = &after.text[range];
            if !text.chars().all(is_mark) {
                add_fact(&mut facts, quoted(text), summaries(from, to));
            }
        }
    }
    facts
}

fn add_fact(
    facts: &mut Vec<Fact>,
    what: String,
    BeforeAfter { before, after }: BeforeAfter<String>,
) {
    if before != after {
        facts.push(Fact { what, before, after });
    }
}

fn quoted(text: &str) -> String {
    format!("“{}”", clip(&without_marks(text), 40))
}

fn or_none(summary: String) -> String {
    if summary.is_empty() { "none".to_owned() } else { summary }
}
