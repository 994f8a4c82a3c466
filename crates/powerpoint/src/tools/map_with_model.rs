use std::cell::RefCell;
use std::ops::ControlFlow;

use deskhand_base::bulk::Task;
use deskhand_base::text::{count, list};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::PowerPoint;
use crate::deck::Deck;
use crate::pieces::{self, Piece};
use crate::snapshot::Snapshot;
use crate::{NEEDS, draft};
use deskhand_tools::self_test::Case;
use deskhand_tools::{Context, Id, Preparation, Tool, map_with_model};

const FORM: &str = "Each item is the text of one shape, cell or note on a slide. Keep its line breaks, and each ⟦marker⟧ around \
                    the words that it marks. Add no Markdown. Space is fixed, so keep to about the same length.";

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Only {
    Titles,
    Notes,
    NotNotes,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    instruction: String,
    /// By default all.
    slides: Option<Vec<Id>>,
    only: Option<Only>,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let description = "Has a model rewrite each text of shapes, cells, charts and notes, outside this chat, as in translating. \
                       The very same call resumes one that was cut off.";
    map_with_model::tool(description, NEEDS, host, prepare)
}

async fn prepare(
    host: PowerPoint,
    Arguments { instruction, slides, only }: Arguments,
    context: Context,
) -> Result<Preparation> {
    let task = Task::rewriting(if instruction.trim().is_empty() {
        instruction
    } else {
        format!("{instruction}\n\n{FORM}")
    })?;
    let is_meant = |it: &Piece| match only {
        Some(Only::Titles) => it.is_title,
        Some(Only::Notes) => it.is_notes(),
        Some(Only::NotNotes) => !it.is_notes(),
        None => true,
    };
    let deck = Deck::open(&host).await?;
    let slides = deck.pick_all(&super::or_all(&slides))?;
    let (file, mut pieces, mut unreached) =
        (Snapshot::read(&deck, &slides).await?, Vec::new(), Vec::new());
    for slide in slides {
        let (own, others) = pieces::list(&file.canvas(&slide.id)?);
        pieces.extend(own.into_iter().filter(is_meant).map(|it| (slide, it)));
        let others = others.iter().filter(|_| matches!(only, None | Some(Only::NotNotes)));
        unreached.extend(others.map(|it| format!("slide {}, {it}", slide.number)));
    }
    let items = Vec::from_iter(pieces.iter().map(|it| it.1.text.clone()));
    let answers = match map_with_model::answers(&context, task, &items, "text").await? {
        ControlFlow::Break(job) => return Ok(job),
        ControlFlow::Continue(answers) => answers,
    };

    let unanswered = RefCell::new(Vec::new());
    let plan = draft::plan_on(&deck, file, &|draft| {
        let (mut changed, mut unusable) = (0, Vec::new());
        for ((slide, piece), answer) in pieces.iter().zip(&answers) {
            let new = answer
                .as_ref()
                .and_then(|it| it.first())
                .map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
            match new {
                Some(new) if new == piece.text => {}
                Some(new) if piece.write(draft.canvas(slide)?, &new).is_ok() => changed += 1,
                _ => unusable.push(format!("slide {}, {}", slide.number, piece.name)),
            }
        }
        if changed == 0 && !unusable.is_empty() {
            return Err(Failure::invalid(format!(
                "Nothing changes, and the model gave no usable answer for {}.",
                list(unusable, 10)
            )));
        }
        unanswered.replace(unusable);
        Ok(format!("Rewrite {}", count(changed, "text")))
    })
    .await?;
    let mut planned = map_with_model::planned(plan, unanswered.take());
    if let Preparation::Planned { proposal, note, .. } = &mut planned
        && !unreached.is_empty()
    {
        let told =
            format!("Some words are out of reach, and stay as they are: {}.", list(unreached, 10));
        *note = Some(note.take().map_or(told.clone(), |it| format!("{it} {told}")));
        proposal.warnings.push(told);
    }
    Ok(planned)
}

pub fn cases(_: &PowerPoint) -> Vec<Case> {
    vec![]
}
