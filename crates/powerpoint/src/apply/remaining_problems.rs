//! The visual problems that a turn's edits brought and that the slides still have. This only reads.

use deskhand_base::Result;

use crate::PowerPoint;
use crate::edit::Edit;
use crate::read::{Deck, Slide, SlideFiles};
use crate::verify::{self, VisualProblem};

struct SlideProblem {
    slide_id: String,
    problem: VisualProblem,
}

/// A sentence for the model about each.
pub(super) async fn remaining_problems(host: &PowerPoint, edits: &[Edit]) -> Result<Vec<String>> {
    let mut brought: Vec<SlideProblem> = edits.iter().flat_map(problems_of).collect();
    if brought.is_empty() {
        return Ok(Vec::new());
    }
    let deck = Deck::open(host).await?;
    for SlideProblem { slide_id, problem } in &mut brought {
        let resolved = deck.resolve(slide_id);
        problem.shape_ids = resolved.shape_ids(&problem.shape_ids);
        *slide_id = resolved.id;
    }
    let had_problems = |slide: &&Slide| brought.iter().any(|own| own.slide_id == slide.id);
    let slides: Vec<&Slide> = deck.slides.iter().filter(had_problems).collect();
    let files = SlideFiles::read(&deck, &slides).await?;
    let mut sentences = Vec::new();
    for slide in slides {
        for found in verify::problems(&files.slide(&slide.id)?) {
            if brought.iter().any(|own| own.slide_id == slide.id && own.problem.is_same_as(&found))
            {
                sentences.push(format!("Slide {}: {}", slide.number, found.text));
            }
        }
    }
    Ok(sentences)
}

fn problems_of(edit: &Edit) -> Vec<SlideProblem> {
    let (slide_id, problems) = match edit {
        Edit::Text(edit) => (&edit.address.slide_id, &edit.visual_problems),
        Edit::Slide(edit) => (&edit.slide_id, &edit.visual_problems),
        Edit::Order(_) | Edit::LeftoverCopies(_) => return Vec::new(),
    };
    let on_slide = |problem| SlideProblem { slide_id: slide_id.clone(), problem };
    problems.iter().cloned().map(on_slide).collect()
}
