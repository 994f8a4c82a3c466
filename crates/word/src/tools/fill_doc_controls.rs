use std::collections::{BTreeSet, HashSet};

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::markers::{self, escape};
use deskhand_base::text::{LINE_BREAK, count, list};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings;
use crate::compose::check_text;
use crate::document::{Control, ControlKind, Document};
use crate::draft::Draft;
use crate::edit::{Edit, Key};
use crate::live::Live;
use crate::self_test::setups::{READ, control};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    values: Vec<Filling>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Filling {
    /// Its tag or title. All that have it are filled.
    control: String,
    /// Text, a list's choice, or true or false for a check box.
    #[schemars(with = "String")]
    value: serde_json::Value,
}

const NAME: &str = "fill_doc_controls";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Fill in controls",
        description: "Fills in a template's content controls. verify_doc lists them.",
        needs: bindings::Document::NEEDS_GET_CONTENT_CONTROLS,
    };
    Tool::writes(about, Risk::Medium, word, async |word, Arguments { values }, _| {
        plan(&Live::read_whole(&word).await?.document, &values)
    })
}

fn plan(document: &Document, values: &[Filling]) -> Result<Plan<Edit>> {
    let (mut draft, mut filled) = (Draft::new(document), HashSet::new());
    Failure::of_batch(values.iter().map(|Filling { control: name, value }| {
        let text = match value {
            serde_json::Value::String(text) => markers::strip(text).replace(LINE_BREAK, "\n"),
            serde_json::Value::Bool(_) | serde_json::Value::Number(_) => value.to_string(),
            _ => return Err(Failure::invalid("A value is a string.")),
        };
        check_text(&text)?;
        for control in named(document, name.trim())? {
            let name = control.name();
            let value = checked(document, control, &text)
                .map_err(|it| it.within(&format!("The control “{name}”")))?;
            if !filled.insert(&control.id) {
                return Err(Failure::invalid(format!("The control “{name}” is named twice.")));
            }
            draft.lose(
                control.is_mixed,
                "a control's text would come back with the formatting of its first word",
            );
            draft.lose(
                control.is_placeholder,
                "an empty control may show Word's usual prompt, and not its own",
            );
            draft.warn(
                control.is_bound,
                "A control is bound to data, so others that show the same data change too.",
            );
            let is_there = |it: &crate::paragraph::Paragraph| {
                it.formats().any(|it| it.control.as_deref() == Some(name))
            };
            let index = document.body.iter().position(is_there).unwrap_or(0);
            draft.swap(
                Key::Control(control.id.clone()),
                format!("Control “{name}”"),
                index,
                |it| _ = it.insert("value".to_owned(), value),
            );
        }
        Ok(())
    }))?;
    draft.lose_to_tracking();
    draft.finish(|edits| format!("Fill in {}", count(edits, "control")))
}

/// Tags come before titles.
fn named<'a>(document: &'a Document, name: &str) -> Result<Vec<&'a Control>> {
    let with = |has: &dyn Fn(&Control) -> bool| {
        Some(Vec::from_iter(document.controls.iter().filter(|it| has(it))))
            .filter(|it| !it.is_empty())
    };
    let loosely = |it: &Control| {
        !name.is_empty()
            && [&it.tag, &it.title].iter().any(|it| it.to_lowercase() == name.to_lowercase())
    };
    with(&|it| it.name() == name).or_else(|| with(&loosely)).ok_or_else(|| {
        let names =
            list(BTreeSet::from_iter(document.controls.iter().map(|it| escape(it.name()))), 60);
        Failure::invalid(format!(
            "There is no control “{name}”. The document has {}. {names}",
            count(document.controls.len(), "control")
        ))
    })
}

/// The value as the control will hold it.
fn checked(document: &Document, control: &Control, text: &str) -> Result<String> {
    let by_hand =
        |why: &str| Err(Failure::invalid(why).advise("Tell the user to fill it in by hand."));
    let lower = text.trim().to_lowercase();
    match &control.kind {
        _ if control.is_locked => by_hand("it is locked."),
        ControlKind::Checkbox(_) if document.can.checkboxes => match lower.as_str() {
            "true" | "false" => Ok(lower),
            _ => Err(Failure::invalid("a check box takes true or false.")),
        },
        ControlKind::Choice(choices) if document.can.choices => {
            let choice = choices
                .iter()
                .find(|it| *it == text)
                .or_else(|| choices.iter().find(|it| it.to_lowercase() == lower));
            choice
                .cloned()
                .ok_or_else(|| Failure::invalid(format!("its choices are {}.", list(choices, 40))))
        }
        // Replacing a control's text deletes its comments (office-js #2574).
        ControlKind::Text if control.holds_more => Err(Failure::invalid(
            "it holds notes, comments, fields or pictures, which would be lost.",
        )
        .advise("Use edit_doc_text.")),
        ControlKind::Text if !control.id.is_empty() => Ok(text.to_owned()),
        _ => by_hand("this version of Word lets no add-in fill one of its kind."),
    }
}

pub fn cases(word: &Word) -> Vec<Case> {
    const FILL: &str = r#"{"values":[{"control":"client","value":"Acme"}]}"#;
    vec![Case::new("Fill in a control", NAME, FILL).after(word, control).shows(
        READ,
        "{}",
        &["⟦control client⟧Acme⟦/control⟧"],
    )]
}
