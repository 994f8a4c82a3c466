//! `get_presentation_structure`: the list of slides and layouts.

use deskhand_base::Result;
use deskhand_base::text::list;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::describe::{self, paged, quoted_name};
use crate::read::{Deck, Outline, whole_file};
use crate::self_test::setups::add_specimen;
use crate::{NEEDS, PowerPoint};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    skip: Option<usize>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "get_presentation_structure",
        title: "List the slides",
        description: "Lists every slide with its number, id, layout and title, and then the \
                      deck's layouts.",
        needs: NEEDS,
    };
    Tool::reads(about, host, read)
}

async fn read(host: PowerPoint, Arguments { skip }: Arguments, _: Context) -> Result<String> {
    let deck = Deck::look(&host).await?;
    let file = whole_file(&deck).await?;
    let outline = Outline::from_file(&deck, &file)?;
    let mut lines = describe::deck::slide_lines(&outline);
    for layouts in file.layouts.chunk_by(|one, next| one.key.master_name == next.key.master_name) {
        let master = quoted_name(&layouts[0].key.master_name);
        let names = list(layouts.iter().map(|layout| quoted_name(&layout.key.name)), 100);
        lines.push(format!("Layouts of {master}: {names}"));
    }
    Ok(paged(&describe::deck::summary(&outline), &lines, skip))
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new("List the slides", "get_presentation_structure", "{}")
            .after(host, add_specimen)
            .says(&["3 slides", "Slide 3, id"]),
    ]
}
