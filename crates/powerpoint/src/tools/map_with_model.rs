//! `map_with_model`: having the model rewrite each text of some slides.

use std::cell::RefCell;
use std::ops::ControlFlow;

use deskhand_base::bulk::{Answer, Task};
use deskhand_base::text::{count, list};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{Context, Id, Preparation, Tool, map_with_model};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::slides_or_all;
use crate::plan::slide_texts::{SlideText, SlideTexts};
use crate::read::{Slide, SlideFiles};
use crate::{NEEDS, PowerPoint, plan};

const ANSWER_FORM: &str = "Each item is the text of one shape, cell or note on a slide. Keep its \
    line breaks, and each ⟦marker⟧ around the words that it marks. Add no Markdown. Space is \
    fixed, so keep to about the same length.";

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
    let description = "Has a model rewrite each text of shapes, cells, charts and notes, outside \
                       this chat, as in translating. The very same call resumes one that was cut \
                       off.";
    map_with_model::tool(description, NEEDS, host, prepare)
}

struct Item<'a> {
    slide: &'a Slide,
    text: SlideText,
}

async fn prepare(host: PowerPoint, arguments: Arguments, context: Context) -> Result<Preparation> {
    let Arguments { mut instruction, slides, only } = arguments;
    // An empty instruction stays empty, so that it is refused.
    if !instruction.trim().is_empty() {
        instruction += &format!("\n\n{ANSWER_FORM}");
    }
    let task = Task::rewriting(instruction)?;
    let deck = plan::open_deck(&host, &context).await?;
    let slides = deck.find_all(&slides_or_all(slides.as_deref()))?;
    let files = SlideFiles::read(&deck, &slides).await?;

    let mut items = Vec::new();
    let mut out_of_reach = Vec::new();
    for slide in slides {
        let found = SlideTexts::of(&files.slide(&slide.id)?);
        let meant = found.texts.into_iter().filter(|text| is_meant(text, only));
        items.extend(meant.map(|text| Item { slide, text }));
        if matches!(only, None | Some(Only::NotNotes)) {
            let names = found.out_of_reach.iter();
            out_of_reach.extend(names.map(|name| format!("slide {}, {name}", slide.number)));
        }
    }
    let questions: Vec<String> = items.iter().map(|item| item.text.markup.clone()).collect();
    let answers = match map_with_model::answers(&context, task, &questions, "text").await? {
        ControlFlow::Break(job) => return Ok(job),
        ControlFlow::Continue(answers) => answers,
    };

    let answered =
        || items.iter().zip(answers.iter().map(|own| own.as_ref().and_then(answer_text)));
    let place = |Item { slide, text }: &Item| format!("slide {}, {}", slide.number, text.name);
    let unanswered = answered().filter(|(_, answer)| answer.is_none());
    let unanswered = Vec::from_iter(unanswered.map(|(item, _)| place(item)));
    let refusals = RefCell::new(None);
    let plan = plan::with_files(&deck, files, &|draft| {
        let mut changed = 0;
        let mut refused = Vec::new();
        for (item, answer) in answered() {
            let Some(new) = answer.filter(|new| *new != item.text.markup) else { continue };
            match item.text.write(draft.edit(item.slide)?, &new) {
                Ok(()) => changed += 1,
                Err(failure) => refused.push((place(item), failure)),
            }
        }
        if changed == 0 && !(refused.is_empty() && unanswered.is_empty()) {
            let places = list(unanswered.iter().chain(refused.iter().map(|(place, _)| place)), 10);
            let failure =
                format!("Nothing changes, and the model gave no usable answer for {places}.");
            let causes = map_with_model::refusals(refused);
            return Err(causes
                .iter()
                .fold(Failure::invalid(failure), |all, causes| all.and(causes)));
        }
        refusals.replace(map_with_model::refusals(refused));
        Ok(format!("Rewrite {}", count(changed, "text")))
    })
    .await?;
    let mut preparation = map_with_model::planned(plan, unanswered);
    if let Some(sentence) = refusals.take() {
        tell(&mut preparation, sentence);
    }
    if !out_of_reach.is_empty() {
        let names = list(out_of_reach, 10);
        tell(
            &mut preparation,
            format!("Some words are out of reach, and stay as they are: {names}."),
        );
    }
    Ok(preparation)
}

fn is_meant(text: &SlideText, only: Option<Only>) -> bool {
    match only {
        Some(Only::Titles) => text.is_title,
        Some(Only::Notes) => text.is_notes(),
        Some(Only::NotNotes) => !text.is_notes(),
        None => true,
    }
}

/// A model may answer a text such as "2025" with a number.
fn answer_text(answer: &Answer) -> Option<String> {
    let value = answer.first()?;
    Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

/// Tells both the person and the model, after what they are told of missing answers.
fn tell(preparation: &mut Preparation, sentence: String) {
    let Preparation::Planned { proposal, note, .. } = preparation else { return };
    *note = Some(match note {
        Some(earlier) => format!("{earlier} {sentence}"),
        None => sentence.clone(),
    });
    proposal.warnings.push(sentence);
}

pub fn cases(_: &PowerPoint) -> Vec<Case> {
    Vec::new()
}
