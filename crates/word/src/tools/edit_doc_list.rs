//! Putting existing paragraphs into lists, and taking them out.

use std::collections::HashMap;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{Lean, Rewrite, Splice, count, is_mark};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::Edit;
use crate::model::{
    Document, LIST_PARAGRAPH, ListItem, NORMAL, ParagraphFormatting, Property, Setting, StoryId,
};
use crate::plan::Planner;
use crate::read::LoadedDocument;
use crate::self_test::setups::{READ, prose};
use crate::verify::typed_list_marker;
use crate::{NEEDS, Word};

/// The id of the list that a call starts. No list of a file has it, as their ids are numbers.
const NEW_LIST: &str = "new";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// bullets and numbers start a list. extend joins the list of the nearest item above.
    action: Action,
    /// Such as "3,7-9".
    paragraphs: Id,
    /// 1 to 9.
    level: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Bullets,
    Numbers,
    Extend,
    SetLevel,
    Remove,
}

const NAME: &str = "edit_doc_list";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Change a list",
        description: "Makes existing paragraphs items of a real list, taking away typed bullets \
                      and numbers, or changes their level, or takes them out of their list. A new \
                      list's levels count 1., a., i.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, word, async |word, arguments, context| {
        plan(&LoadedDocument::read_with_xml(&word).await?.for_call(&context).document, arguments)
    })
}

fn plan(
    document: &Document,
    Arguments { action, paragraphs: Id(numbers), level }: Arguments,
) -> Result<Plan<Edit>> {
    let level = match level {
        Some(level @ 1..=9) => Some(level - 1),
        None if action != Action::SetLevel => None,
        _ => return Err(Failure::invalid("It needs a level from 1 to 9.")),
    };
    let indexes = document.indexes(&numbers)?;
    let above = &document.body[..indexes.first().copied().unwrap_or(0)];
    let not_headings = above.iter().rev().filter(|paragraph| paragraph.heading.is_none());
    let item_above = not_headings.flat_map(|paragraph| &paragraph.list_item).next();
    // Finding an item of the wanted level takes a pass over the document, so each answer is kept.
    let mut at_level_cache = HashMap::new();
    let mut at_level = |item: &ListItem| {
        let entry = at_level_cache.entry(item.clone());
        entry.or_insert_with(|| document.list_item_at(item.clone(), level)).clone()
    };

    let mut planner = Planner::new(document);
    for &index in &indexes {
        let paragraph = document.editable(index)?;
        if action == Action::Numbers
            && paragraph.heading.is_some()
            && has_outline_number(&paragraph.text)
        {
            let message =
                "A new list counts 1., a., i., so it cannot keep a heading's number such as 2.1.";
            return Err(Failure::invalid(message)
                .advise("Leave the headings, and tell the user of Home, Multilevel List."));
        }
        let old_item = paragraph.list_item.as_ref();
        let is_blank_among_others = paragraph.is_blank && indexes.len() > 1;
        let new_item = match action {
            Action::Bullets | Action::Numbers | Action::Extend if is_blank_among_others => continue,
            Action::Bullets | Action::Numbers => Some(ListItem {
                list: NEW_LIST.to_owned(),
                level: level.or(old_item.map(|item| item.level)).unwrap_or(0),
                is_bullet: action == Action::Bullets,
            }),
            Action::Extend => {
                let missing = || Failure::invalid("There is no list above these paragraphs.");
                Some(at_level(item_above.ok_or_else(missing)?))
            }
            Action::SetLevel => {
                let missing =
                    || Failure::invalid(format!("Paragraph {} is in no list.", index + 1));
                Some(at_level(old_item.ok_or_else(missing)?))
            }
            Action::Remove => None,
        };
        if new_item.as_ref() != old_item {
            set_item(&mut planner, index, new_item)?;
        }
    }
    let verb = match action {
        Action::Bullets => "Add bullets to",
        Action::Numbers => "Number",
        Action::Extend => "Extend a list by",
        Action::SetLevel => "Change the list level of",
        Action::Remove => "Remove the bullets or numbers of",
    };
    planner.finish(&|_| format!("{verb} {}", count(indexes.len(), "paragraph")))
}

/// Whether a text starts with a number of several levels, such as "2.1".
fn has_outline_number(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default().trim_end_matches('.');
    first.contains('.') && first.split('.').all(|part| part.parse::<u16>().is_ok())
}

/// Plans a paragraph's new place in a list, with the style and the indents that Word gives it for
/// that.
fn set_item(planner: &mut Planner, index: usize, item: Option<ListItem>) -> Result<()> {
    let id = StoryId::Body.at(index);
    let mut formatting = ParagraphFormatting::of(planner.paragraph(id));
    if formatting.list_item.is_none()
        && let Some(length) = typed_list_marker(&formatting.text)
        && !formatting.text[..length].contains(is_mark)
    {
        let removal = Splice { range: 0..length, text: String::new(), lean: Lean::Right };
        let rewrite = Rewrite::new(&formatting.text, vec![removal]);
        formatting = formatting.rewritten(&rewrite);
        planner.rewrite(id, &rewrite, None)?;
    }

    for property in [Property::LeftIndent, Property::FirstLineIndent, Property::NUMBERING] {
        formatting.direct.remove(property);
    }
    match formatting.style.as_str() {
        NORMAL if item.is_some() => formatting.style = LIST_PARAGRAPH.to_owned(),
        LIST_PARAGRAPH if item.is_none() => formatting.style = NORMAL.to_owned(),
        _ => {}
    }
    // A paragraph also needs numbering of its own to stay out of its style's list.
    let style = planner.document.styles.get(&formatting.style);
    if item.is_some() || style.is_some_and(|style| style.effective.has(Property::NUMBERING)) {
        formatting.direct.set(Setting::numbering());
    }
    formatting.list_item = item;
    planner.format_paragraph(index, formatting);
    Ok(())
}

pub fn cases(word: &Word) -> Vec<Case> {
    vec![
        Case::new("Number a paragraph", NAME, r#"{"action":"numbers","paragraphs":"1"}"#)
            .after(word, prose)
            .shows(READ, "{}", &["⟦numbered 1.⟧Sales", "[2] Rents"]),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::document;

    #[test]
    fn a_heading_never_loses_its_outline_number() {
        let document = document(r#"<p><pPr><pStyle val="H"/></pPr><r><t>2.1 Output</t></r></p>"#);
        let arguments =
            Arguments { action: Action::Numbers, paragraphs: Id("1".into()), level: None };
        let planned = plan(&document, arguments);
        assert!(planned.is_err_and(|failure| failure.message.contains("such as 2.1")));
    }
}
