//! `remove_slide_element`: deleting shapes.

use deskhand_base::Result;
use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::list;
use deskhand_ooxml::Element;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::describe::quoted_name;
use crate::edit::Edit;
use crate::self_test::setups::{SLIDE_3, add_specimen};
use crate::{NEEDS, PowerPoint, plan};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    slide: Id,
    shape_id: Id,
    /// Others on the same slide.
    more_shape_ids: Option<Vec<Id>>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "remove_slide_element",
        title: "Delete a shape",
        description: "Deletes a shape, with its animations.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::High, host, plan)
}

async fn plan(host: PowerPoint, arguments: Arguments, context: Context) -> Result<Plan<Edit>> {
    let Arguments { slide: Id(reference), shape_id, more_shape_ids } = &arguments;
    plan::with_slides(&host, &context, &[reference], &|draft| {
        let slide = draft.deck.find(reference)?;
        let xml = draft.edit(slide)?;
        let old = xml.clone();
        let mut names = Vec::new();
        for id in [shape_id].into_iter().chain(more_shape_ids.iter().flatten()) {
            let shape = old.shape(id.as_str())?;
            xml.delete_shape(shape.id);
            names.push(quoted_name(shape.name));
        }
        if xml.part.xml.child("timing") != old.part.xml.child("timing") {
            draft.warn("Its animations are deleted with it.");
        }
        Ok(format!("Delete {} from slide {}", list(names, 3), slide.number))
    })
    .await
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new("Delete a shape", "remove_slide_element", r#"{"slide":"3","shape_id":"2"}"#)
            .after(host, add_specimen)
            .shows("read_slide_text", SLIDE_3, &["Slide 3:\n  Notes"]),
    ]
}
