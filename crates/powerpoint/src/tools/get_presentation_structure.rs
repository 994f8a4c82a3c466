use deskhand_base::Result;
use deskhand_base::text::list;
use schemars::JsonSchema;
use serde::Deserialize;

use super::paged;
use crate::PowerPoint;
use crate::deck::Deck;
use crate::self_test::cases::slides;
use crate::state::outline;
use crate::{NEEDS, snapshot, telling};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    skip: Option<usize>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "get_presentation_structure",
        title: "List the slides",
        description: "Lists every slide with its number, id, layout and title, and then the deck's layouts.",
        needs: NEEDS,
    };
    Tool::reads(about, host, read)
}

async fn read(host: PowerPoint, Arguments { skip }: Arguments, _: Context) -> Result<String> {
    let deck = Deck::open(&host).await?;
    let file = snapshot::whole(&deck).await?;
    let (summary, mut lines) = outline(&deck, &file)?;
    for layouts in file.layouts.chunk_by(|a, b| a.key.master == b.key.master) {
        let names = list(layouts.iter().map(|it| telling::name(&it.key.name)), 100);
        lines.push(format!("Layouts of {}: {names}", telling::name(&layouts[0].key.master)));
    }
    Ok(paged(&summary, &lines, skip))
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new("List the slides", "get_presentation_structure", "{}")
            .after(host, slides)
            .says(&["3 slides", "Slide 3, id"]),
    ]
}
