//! `verify_slides`: what is wrong with the look of slides.

use deskhand_base::Result;
use deskhand_base::text::count;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::slides_or_all;
use crate::describe::paged;
use crate::read::{Deck, SlideFiles};
use crate::self_test::setups::add_specimen;
use crate::verify::{self, ProblemKind};
use crate::{NEEDS, PowerPoint};

/// The pane gets to draw and to hear Stop after this many slides.
const SLIDES_BETWEEN_PAUSES: u64 = 25;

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
        description: "Finds overlaps, shapes off the slide, low contrast, empty placeholders and, \
                      by an estimate, text that overflows.",
        needs: NEEDS,
    };
    Tool::reads(about, host, read)
}

async fn read(host: PowerPoint, arguments: Arguments, context: Context) -> Result<String> {
    let deck = Deck::look(&host).await?;
    let slides = deck.find_all(&slides_or_all(arguments.slides.as_deref()))?;
    let files = SlideFiles::read(&deck, &slides).await?;
    let mut problems = Vec::new();
    let mut doubts = Vec::new();
    for (slide, done) in slides.iter().zip(1..) {
        for problem in verify::problems(&files.slide(&slide.id)?) {
            let line = format!("Slide {}: {}", slide.number, problem.text);
            match problem.kind {
                ProblemKind::NotJudged => doubts.push(line),
                _ => problems.push(line),
            }
        }
        if done % SLIDES_BETWEEN_PAUSES == 0 {
            context.job_control.report("Checking slides", done, slides.len() as u64);
            context.device.pause().await;
        }
    }
    let found = match problems.len() {
        0 => "no problem".to_owned(),
        several => count(several, "problem"),
    };
    let opening = format!("Checked {}: {found} found.", count(slides.len(), "slide"));
    Ok(paged(&opening, &[problems, doubts].concat(), arguments.skip))
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new("Find an overlap", "verify_slides", r#"{"slides":["2"]}"#)
            .after(host, add_specimen)
            .says(&["Overlap: shape"]),
    ]
}
