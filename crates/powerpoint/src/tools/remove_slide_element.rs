use deskhand_base::Result;
use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::list;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::PowerPoint;
use crate::self_test::cases::{TEXT, THIRD, slides};
use crate::{Edit, NEEDS, draft, telling};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};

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

async fn plan(
    host: PowerPoint,
    Arguments { slide, shape_id, more_shape_ids }: Arguments,
    _: Context,
) -> Result<Plan<Edit>> {
    draft::plan(&host, Some(&[&slide.0]), &|draft| {
        let slide = draft.deck.find(&slide.0)?;
        let canvas = draft.canvas(slide)?;
        let old = canvas.clone();
        let items = [&shape_id]
            .into_iter()
            .chain(more_shape_ids.iter().flatten())
            .map(|it| old.item(&it.0))
            .collect::<Result<Vec<_>>>()?;
        items.iter().for_each(|it| canvas.discard(it.id));
        if canvas.part.xml.at("timing") != old.part.xml.at("timing") {
            draft.warnings.push("Its animations are deleted with it.".to_owned());
        }
        Ok(format!(
            "Delete {} from slide {}",
            list(items.iter().map(|it| telling::name(it.name)), 3),
            slide.number
        ))
    })
    .await
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new("Delete a shape", "remove_slide_element", r#"{"slide":"3","shape_id":"2"}"#)
            .after(host, slides)
            .shows(TEXT, THIRD, &["Slide 3:\n  Notes"]),
    ]
}
