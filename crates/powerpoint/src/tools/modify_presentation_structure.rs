use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::PowerPoint;
use crate::bindings as api;
use crate::deck::Slide;
use crate::draft::Draft;
use crate::edit::order::Order;
use crate::self_test::cases::{BUILD, SECOND, STRUCTURE, TEXT, slides};
use crate::{Edit, NEEDS, draft};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};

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
        description: "Creates an empty slide, or deletes, duplicates or moves slides, or changes their layout.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, host, plan)
}

async fn plan(host: PowerPoint, arguments: Arguments, _: Context) -> Result<Plan<Edit>> {
    let Arguments { operation, slide, slides, position, layout, master } = &arguments;
    let references =
        Vec::from_iter(slide.iter().chain(slides.iter().flatten()).map(|it| it.0.as_str()));
    let (layout, master) = (layout.as_ref().map(|it| it.0.as_str()), master.as_deref());
    if references.is_empty() && *operation != Operation::Create {
        return Err(Failure::invalid("Give slide or slides."));
    }
    if *operation == Operation::Move && !host.supports(api::Slide::NEEDS_MOVE_TO) {
        return Err(Failure::invalid(
            "This version of PowerPoint does not let add-ins move slides.",
        )
        .advise("Tell the user to drag them."));
    }
    draft::plan(&host, (*operation == Operation::Move).then_some(&[]), &|draft| {
        let (deck, all) = (draft.deck, draft.deck.slides.len());
        let slides =
            if *operation == Operation::Create { Vec::new() } else { deck.pick_all(&references)? };
        let named = if let [only] = slides[..] {
            format!("slide {}", only.number)
        } else {
            count(slides.len(), "slide")
        };
        match operation {
            Operation::Create => {
                let behind = draft.behind(*position, all)?;
                let canvas = draft.fresh(behind, layout, master)?;
                draft.add(behind, canvas).map(|()| "Add a slide".to_owned())
            }
            Operation::Delete => slides
                .iter()
                .try_for_each(|it| draft.delete(it))
                .map(|()| format!("Delete {named}")),
            Operation::Duplicate => {
                let behind =
                    draft.behind(position.or(slides.iter().map(|it| it.number + 1).max()), all)?;
                for slide in slides {
                    let mut copy = draft.file.canvas(&slide.id)?;
                    copy.part.disown();
                    draft.add(behind, copy)?;
                }
                Ok(format!("Duplicate {named}"))
            }
            Operation::Move => {
                let (moved, mut order) =
                    (Vec::from_iter(slides.iter().map(|it| it.id.clone())), deck.ids());
                order.retain(|it| !moved.contains(it));
                let behind = draft.behind(*position, order.len())?;
                order.splice(behind..behind, moved);
                draft.order = Some(Order { orders: [deck.ids(), order], is_unplanned: false });
                Ok(format!("Move {named}"))
            }
            Operation::ChangeLayout => {
                slides.iter().try_for_each(|it| change_layout(draft, it, layout, master))?;
                Ok(format!("Change the layout of {named}"))
            }
        }
    })
    .await
}

fn change_layout(
    draft: &mut Draft,
    slide: &Slide,
    layout: Option<&str>,
    master: Option<&str>,
) -> Result<()> {
    let canvas = draft.canvas(slide)?.clone();
    if layout.or(master).is_none() {
        return Err(Failure::invalid("Give layout, master or both."));
    }
    let kind = canvas.layout.xml.attr("type").filter(|_| layout.is_none());
    let mut alike =
        draft.package()?.layouts.iter().filter(|it| kind.is_some() && it.xml.attr("type") == kind);
    let alike = alike
        .find(|it| master.is_some_and(|master| it.key.master.eq_ignore_ascii_case(master.trim())));
    let found = draft.layout(layout.unwrap_or(&canvas.layout.key.name), master, Some(&canvas));
    let found = found.or_else(|failure| {
        alike.cloned().ok_or(failure.within(&format!("Slide {}", slide.number)))
    })?;
    if found.key != canvas.layout.key {
        draft.canvas(slide)?.apply_layout(&found);
    }
    Ok(())
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new("Duplicate a slide", STRUCTURE, r#"{"operation":"duplicate","slide":"1"}"#)
            .shows(TEXT, "{}", &["2 slides"]),
        Case::new("Delete a slide", STRUCTURE, r#"{"operation":"delete","slide":"2"}"#)
            .given("build_slides", BUILD)
            .shows(TEXT, "{}", &["1 slide."]),
        Case::new("Move a slide", STRUCTURE, r#"{"operation":"move","slide":"3","position":2}"#)
            .needs(crate::bindings::Slide::NEEDS_MOVE_TO)
            .after(host, slides)
            .shows(TEXT, SECOND, &["Linked"]),
    ]
}
