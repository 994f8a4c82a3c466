//! Filling in content controls.

use std::collections::{BTreeSet, HashSet};

use deskhand_base::approval::Risk;
use deskhand_base::changes::{BeforeAfter, Plan};
use deskhand_base::text::markers::escape;
use deskhand_base::text::{LINE_BREAK, count, flat, list};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::edit::{Edit, PropertyEdit};
use crate::model::{Attributes, Capabilities, Control, ControlKind, Document};
use crate::plan::Planner;
use crate::plan::compose::check_text;
use crate::read::LoadedDocument;
use crate::self_test::setups::{READ, control};
use crate::{Word, bindings};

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
    value: Value,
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
        plan(&LoadedDocument::read_with_xml(&word).await?.document, &values)
    })
}

fn plan(document: &Document, fillings: &[Filling]) -> Result<Plan<Edit>> {
    let mut planner = Planner::new(document);
    let mut filled_ids = HashSet::new();
    Failure::of_batch(fillings.iter().map(|filling| {
        let text = filling.text()?;
        for control in find_controls(document, filling.control.trim())? {
            let name = control.name();
            let value = checked_value(document.supports, control, &text);
            let value =
                value.map_err(|failure| failure.within(&format!("The control “{name}”")))?;
            if !filled_ids.insert(&control.id) {
                return Err(Failure::invalid(format!("The control “{name}” is named twice.")));
            }
            fill(&mut planner, control, value);
        }
        Ok(())
    }))?;
    planner.undo_may_be_tracked();
    planner.finish(&|edits| format!("Fill in {}", count(edits, "control")))
}

impl Filling {
    /// The schema asks for a string, but models also send booleans and numbers.
    fn text(&self) -> Result<String> {
        let text = match &self.value {
            Value::String(text) => flat::of_typed(text).replace(LINE_BREAK, "\n"),
            Value::Bool(_) | Value::Number(_) => self.value.to_string(),
            _ => return Err(Failure::invalid("A value is a string.")),
        };
        check_text(&text)?;
        Ok(text)
    }
}

fn fill(planner: &mut Planner, control: &Control, value: String) {
    if control.has_mixed_formats {
        planner.plan.lose("a control's text would come back with the formatting of its first word");
    }
    if control.is_placeholder {
        planner.plan.lose("an empty control may show Word's usual prompt, and not its own");
    }
    // The API can only pick one of a list's choices.
    if let ControlKind::DropDownList { choices } = &control.kind
        && !control.value().is_empty()
        && !choices.contains(&control.value())
    {
        planner.plan.set_irreversible();
    }
    if control.is_bound_to_data {
        planner
            .plan
            .warn("A control is bound to data, so others that show the same data change too.");
    }
    let document = planner.document;
    let name = control.name();
    let is_in_it = |attributes: &Attributes| attributes.control.as_deref() == Some(name);
    let index = document.body.iter().position(|paragraph| paragraph.all_attributes().any(is_in_it));
    // The edit knows only the id, which an earlier control of a damaged file may have too.
    let before = document.control(&control.id).unwrap_or(control).value();
    let edit =
        PropertyEdit::Control { id: control.id.clone(), value: BeforeAfter::new(before, value) };
    planner.change_properties(edit, format!("Control “{name}”"), index.unwrap_or(0));
}

/// The controls with exactly this name, or else those with this tag or title in any case.
fn find_controls<'a>(document: &'a Document, name: &str) -> Result<Vec<&'a Control>> {
    let controls = &document.controls;
    let mut found: Vec<&Control> =
        controls.iter().filter(|control| control.name() == name).collect();
    if found.is_empty() && !name.is_empty() {
        let lower = name.to_lowercase();
        let is_similar = |control: &&Control| {
            control.tag.to_lowercase() == lower || control.title.to_lowercase() == lower
        };
        found = controls.iter().filter(is_similar).collect();
    }
    if found.is_empty() {
        let total = count(controls.len(), "control");
        let names: BTreeSet<String> =
            controls.iter().map(|control| escape(control.name())).collect();
        let names = list(names, 60);
        return Err(Failure::invalid(format!(
            "There is no control “{name}”. The document has {total}. {names}"
        )));
    }
    Ok(found)
}

/// The value as the control will hold it.
fn checked_value(supports: Capabilities, control: &Control, text: &str) -> Result<String> {
    let by_hand = |why: &str| Failure::invalid(why).advise("Tell the user to fill it in by hand.");
    if control.is_locked {
        return Err(by_hand("it is locked."));
    }
    let lower = text.trim().to_lowercase();
    match &control.kind {
        ControlKind::Checkbox { .. } if supports.checkboxes => match lower.parse::<bool>() {
            Ok(is_checked) => Ok(is_checked.to_string()),
            Err(_) => Err(Failure::invalid("a check box takes true or false.")),
        },
        ControlKind::DropDownList { choices } if supports.drop_down_lists => {
            let exact = choices.iter().find(|choice| *choice == text);
            let choice =
                exact.or_else(|| choices.iter().find(|choice| choice.to_lowercase() == lower));
            let unknown = || Failure::invalid(format!("its choices are {}.", list(choices, 40)));
            choice.cloned().ok_or_else(unknown)
        }
        // Replacing a control's text deletes its comments (office-js #2574).
        ControlKind::Text if control.has_objects => {
            let message = "it holds notes, comments, fields or pictures, which would be lost.";
            Err(Failure::invalid(message).advise("Use edit_doc_text."))
        }
        ControlKind::Text if !control.id.is_empty() => Ok(text.to_owned()),
        _ => Err(by_hand("this version of Word lets no add-in fill one of its kind.")),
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
