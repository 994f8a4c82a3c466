use deskhand_base::Result;
use deskhand_base::text::count;
use schemars::JsonSchema;
use serde::Deserialize;

use super::paged;
use crate::PowerPoint;
use crate::deck::Deck;
use crate::self_test::cases::slides;
use crate::snapshot::Snapshot;
use crate::verify::Fault;
use crate::{NEEDS, verify};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// By default all.
    slides: Option<Vec<Id>>,
    skip: Option<usize>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "verify_slides",
        title: "Check slides",
        description: "Finds overlaps, shapes off the slide, low contrast, empty placeholders and, by an estimate, text that overflows.",
        needs: NEEDS,
    };
    Tool::reads(about, host, read)
}

async fn read(
    host: PowerPoint,
    Arguments { slides, skip }: Arguments,
    context: Context,
) -> Result<String> {
    let deck = Deck::open(&host).await?;
    let slides = deck.pick_all(&super::or_all(&slides))?;
    let (file, mut problems, mut doubts) =
        (Snapshot::read(&deck, &slides).await?, Vec::new(), Vec::new());
    for (slide, done) in slides.iter().zip(1..) {
        for flaw in verify::flaws(&file.canvas(&slide.id)?) {
            let lines = if flaw.fault == Fault::Unjudged { &mut doubts } else { &mut problems };
            lines.push(format!("Slide {}: {}", slide.number, flaw.text));
        }
        if done % 25 == 0 {
            context.job_control.report("Checking slides", done, slides.len() as u64);
            context.device.pause().await;
        }
    }
    let found = if problems.is_empty() {
        "no problem".to_owned()
    } else {
        count(problems.len(), "problem")
    };
    Ok(paged(
        &format!("Checked {}: {found} found.", count(slides.len(), "slide")),
        &[problems, doubts].concat(),
        skip,
    ))
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new("Find an overlap", "verify_slides", r#"{"slides":["2"]}"#)
            .after(host, slides)
            .says(&["Overlap: shape"]),
    ]
}
