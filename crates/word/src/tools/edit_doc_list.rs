use std::collections::HashMap;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{Lean, Rewrite, Splice, count, is_mark};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::Word;
use crate::audit::typed_marker;
use crate::document::{Document, Flow};
use crate::draft::Draft;
use crate::edit::Edit;
use crate::live::Live;
use crate::look::{Item, LIST_PARAGRAPH, Look, NORMAL, OWN_LIST};
use crate::self_test::setups::{READ, prose};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Id, Tool};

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
        description: "Makes existing paragraphs items of a real list, taking away typed bullets and numbers, or \
                      changes their level, or takes them out of their list. A new list's levels count 1., a., i.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, word, async |word, arguments, _| {
        plan(&Live::read_whole(&word).await?.document, arguments)
    })
}

fn has_outline_number(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default().trim_end_matches('.');
    first.contains('.') && first.split('.').all(|it| it.parse::<u16>().is_ok())
}

fn plan(
    document: &Document,
    Arguments { action, paragraphs, level }: Arguments,
) -> Result<Plan<Edit>> {
    if level.map_or(action == Action::SetLevel, |it| !(1..=9).contains(&it)) {
        return Err(Failure::invalid("It needs a level from 1 to 9."));
    }
    let (indexes, level, mut draft) =
        (document.indexes(&paragraphs.0)?, level.map(|it| it - 1), Draft::new(document));
    let model =
        document.body[..indexes[0]].iter().rfind(|it| it.item.is_some() && it.heading.is_none());
    let mut known = HashMap::new();
    let mut item_at = |item: Item| {
        known.entry(item.clone()).or_insert_with(|| document.item_at(item, level)).clone()
    };
    for &index in &indexes {
        let paragraph = document.editable(index)?;
        if action == Action::Numbers
            && paragraph.heading.is_some()
            && has_outline_number(&paragraph.text)
        {
            return Err(Failure::invalid(
                "A new list counts 1., a., i., so it cannot keep a heading's number such as 2.1.",
            )
            .advise("Leave the headings, and tell the user of Home, Multilevel List."));
        }
        let (mut look, own) = (Look::of(paragraph), paragraph.item.clone());
        let item = match action {
            Action::Bullets | Action::Numbers | Action::Extend
                if paragraph.is_bare && indexes.len() > 1 =>
            {
                continue;
            }
            Action::Bullets | Action::Numbers => {
                let level = level.or(own.as_ref().map(|it| it.level)).unwrap_or(0);
                Some(Item { list: "new".to_owned(), level, is_bullet: action == Action::Bullets })
            }
            Action::Extend => {
                let item = model.and_then(|it| it.item.clone());
                let item = item
                    .ok_or_else(|| Failure::invalid("There is no list above these paragraphs."))?;
                Some(item_at(item))
            }
            Action::SetLevel => {
                let item = own.clone().ok_or_else(|| {
                    Failure::invalid(format!("Paragraph {} is in no list.", index + 1))
                })?;
                Some(item_at(item))
            }
            Action::Remove => None,
        };
        if item == own {
            continue;
        }
        let marker = typed_marker(&look.text)
            .filter(|&it| own.is_none() && !look.text[..it].contains(is_mark));
        if let Some(length) = marker {
            let rewrite = Rewrite::new(
                &look.text,
                vec![Splice { range: 0..length, text: String::new(), lean: Lean::Right }],
            );
            look = look.rewritten(&rewrite);
            draft.rewrite(Flow::Body, index, rewrite, None)?;
        }
        look.own.retain(|name, _| {
            !["left indent", "first line indent", OWN_LIST].contains(&name.as_str())
        });
        match look.style.as_str() {
            NORMAL if item.is_some() => look.style = LIST_PARAGRAPH.to_owned(),
            LIST_PARAGRAPH if item.is_none() => look.style = NORMAL.to_owned(),
            _ => {}
        }
        let style_has_list =
            document.sheet.get(&look.style).is_some_and(|it| it.all.contains_key(OWN_LIST));
        look.own.extend(
            (item.is_some() || style_has_list).then(|| (OWN_LIST.to_owned(), String::new())),
        );
        draft.dress(index, Look { item, ..look });
    }
    let verb = match action {
        Action::Bullets => "Add bullets to",
        Action::Numbers => "Number",
        Action::Extend => "Extend a list by",
        Action::SetLevel => "Change the list level of",
        Action::Remove => "Remove the bullets or numbers of",
    };
    draft.finish(|_| format!("{verb} {}", count(indexes.len(), "paragraph")))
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
    use crate::parse::tests::document;

    #[test]
    fn a_heading_never_loses_its_outline_number() {
        let document = document(r#"<p><pPr><pStyle val="H"/></pPr><r><t>2.1 Output</t></r></p>"#);
        let arguments =
            Arguments { action: Action::Numbers, paragraphs: Id("1".into()), level: None };
        assert!(plan(&document, arguments).is_err_and(|it| it.message.contains("such as 2.1")));
    }
}
