//! `modify_presentation_structure`: creating, deleting, duplicating and moving slides, and
//! changing their layouts.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::bindings as api;
use crate::edit::Edit;
use crate::plan::{self, Draft, slides_before};
use crate::read::Slide;
use crate::self_test::setups::{SLIDE_2, SLIDE_WITH_CHART, add_specimen};
use crate::{NEEDS, PowerPoint};

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Create,
    Delete,
    Duplicate,
    Move,
    ChangeLayout,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    operation: Operation,
    slide: Option<Id>,
    /// Several at once. They are moved together, in this order.
    slides: Option<Vec<Id>>,
    /// The number that the first slide gets. By default last; a duplicate follows its original.
    position: Option<usize>,
    layout: Option<Id>,
    /// The layout's master. Alone, it gives each slide that master's matching layout.
    master: Option<String>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "modify_presentation_structure",
        title: "Change the slides",
        description: "Creates an empty slide, or deletes, duplicates or moves slides, or changes \
                      their layout.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, host, plan)
}

async fn plan(host: PowerPoint, arguments: Arguments, context: Context) -> Result<Plan<Edit>> {
    let Arguments { operation, slide, slides, .. } = &arguments;
    let references: Vec<&str> =
        slide.iter().chain(slides.iter().flatten()).map(Id::as_str).collect();
    if references.is_empty() && *operation != Operation::Create {
        return Err(Failure::invalid("Give slide or slides."));
    }
    let change = |draft: &mut Draft| change(draft, &arguments, &references);
    if *operation != Operation::Move {
        return plan::with_whole_deck(&host, &context, &change).await;
    }
    if !host.supports(api::Slide::NEEDS_MOVE_TO) {
        let message = "This version of PowerPoint does not let add-ins move slides.";
        return Err(Failure::invalid(message).advise("Tell the user to drag them."));
    }
    plan::with_slides(&host, &context, &[], &change).await
}

fn change(draft: &mut Draft, arguments: &Arguments, references: &[&str]) -> Result<String> {
    let Arguments { operation, position, .. } = *arguments;
    let layout = arguments.layout.as_ref().map(Id::as_str);
    let master = arguments.master.as_deref();
    let deck = draft.deck;
    let slides =
        if operation == Operation::Create { Vec::new() } else { deck.find_all(references)? };
    let named = match slides[..] {
        [only] => format!("slide {}", only.number),
        _ => count(slides.len(), "slide"),
    };
    match operation {
        Operation::Create => {
            let index = draft.slides_before(position)?;
            draft.add(index, draft.new_slide(index, layout, master)?)?;
            Ok("Add a slide".to_owned())
        }
        Operation::Delete => {
            for slide in slides {
                draft.delete(slide)?;
            }
            Ok(format!("Delete {named}"))
        }
        Operation::Duplicate => {
            let after_last = slides.iter().map(|slide| slide.number).max();
            let index = match (position, after_last) {
                (None, Some(number)) => number,
                _ => draft.slides_before(position)?,
            };
            for slide in slides {
                let mut copy = draft.files.slide(&slide.id)?;
                copy.part.mark_as_duplicate();
                draft.add(index, copy)?;
            }
            Ok(format!("Duplicate {named}"))
        }
        Operation::Move => {
            let moved: Vec<String> = slides.iter().map(|slide| slide.id.clone()).collect();
            let mut order = deck.ids();
            order.retain(|id| !moved.contains(id));
            let index = slides_before(position, order.len())?;
            deck.check_position(position, &moved)?;
            order.splice(index..index, moved.clone());
            draft.set_order(order, moved);
            Ok(format!("Move {named}"))
        }
        Operation::ChangeLayout => {
            for slide in slides {
                change_layout(draft, slide, layout, master)?;
            }
            Ok(format!("Change the layout of {named}"))
        }
    }
}

/// With only a master, the slide gets that master's layout of the same name, or else of the same
/// type.
fn change_layout(
    draft: &mut Draft,
    slide: &Slide,
    layout: Option<&str>,
    master: Option<&str>,
) -> Result<()> {
    let old = draft.edit(slide)?.clone();
    let same_type = match (layout, master) {
        (None, None) => return Err(Failure::invalid("Give layout, master or both.")),
        (None, Some(master)) => draft.layout_of_same_type(&old.layout, master)?,
        (Some(_), _) => None,
    };
    let new = draft
        .find_layout(layout.unwrap_or(&old.layout.key.name), master, Some(&old))
        .or_else(|failure| same_type.ok_or(failure.within(&format!("Slide {}", slide.number))))?;
    if new.key != old.layout.key {
        draft.edit(slide)?.change_layout(&new);
    }
    Ok(())
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    let case = |name, arguments| Case::new(name, "modify_presentation_structure", arguments);
    vec![
        case("Duplicate a slide", r#"{"operation":"duplicate","slide":"1"}"#).shows(
            "read_slide_text",
            "{}",
            &["2 slides"],
        ),
        case("Delete a slide", r#"{"operation":"delete","slide":"2"}"#)
            .given("build_slides", SLIDE_WITH_CHART)
            .shows("read_slide_text", "{}", &["1 slide."]),
        case("Move a slide", r#"{"operation":"move","slide":"3","position":2}"#)
            .needs(api::Slide::NEEDS_MOVE_TO)
            .after(host, add_specimen)
            .shows("read_slide_text", SLIDE_2, &["Linked"]),
    ]
}
