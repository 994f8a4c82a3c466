use deskhand_core::Result;
use deskhand_core::agent::envelope::RESULT_LIMIT;
use deskhand_core::text::markers::escape;
use deskhand_core::text::{Page, clip, list};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::office::Collection;
use crate::office::powerpoint::{Presentation, SlideLayout, SlideMaster};
use crate::powerpoint::deck::Deck;
use crate::powerpoint::state::outline;
use crate::tools::{About, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Lines to skip, to read on after a long result.
    skip: Option<usize>,
}

pub fn tool() -> Tool {
    let about = About {
        name: "get_presentation_structure",
        title: "List the slides",
        description: "Lists every slide with its number, id, layout and title, and then the layouts that the deck offers.",
        needs: Presentation::NEEDS_SLIDES,
    };
    Tool::reads(about, read)
}

async fn read(Arguments { skip }: Arguments, _: Context) -> Result<String> {
    let (deck, skip) = (Deck::open().await?, skip.unwrap_or(0));
    let (summary, mut lines) = outline(&deck).await?;
    if Presentation::NEEDS_SLIDE_MASTERS.is_met() {
        let masters = deck.batch.read(deck.root.slide_masters().items(SlideMaster::NAME)).await?;
        let layouts = deck
            .batch
            .read(masters.iter().map(|(master, _)| master.layouts().items(SlideLayout::NAME)).collect::<Vec<_>>())
            .await?;
        let name = |name: &String| format!("“{}”", escape(&clip(name, 60)));
        let line = |((_, master), layouts): (&(_, String), Vec<(_, String)>)| {
            format!("Layouts of {}: {}", name(master), list(layouts.iter().map(|(_, layout)| name(layout)), 100))
        };
        lines.extend(masters.iter().zip(layouts).map(line));
    }
    let mut page = Page::new(RESULT_LIMIT);
    page.push(&summary);
    let next = page.fill_from(skip, lines.iter());
    Ok(page.finish(next.map(|next| format!("More follows. Call again with skip {next}."))))
}
