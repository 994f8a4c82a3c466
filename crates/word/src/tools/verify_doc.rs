use std::collections::BTreeMap;

use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::markers::escape;
use deskhand_base::text::{Page, clip, count, list};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::audit::Audit;
use crate::bindings::Body;
use crate::document::{ControlKind, Document, numbers, place};
use crate::live::Live;
use crate::look::{self, Look, STICKY, is_settable};
use crate::self_test::setups::{EDIT, prose};
use crate::state::facts;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};

/// Stretches of paragraphs in one line: of a fault, which is to be mended, and of a tally.
const LINE: usize = 300;
const SAMPLE: usize = 12;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Lines to skip, to read on.
    skip: Option<usize>,
}

const NAME: &str = "verify_doc";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Check the document",
        description: "Finds fake headings, skipped levels, typed lists and captions, broken references and hidden \
                      text. Lists sections, controls, links, styles and direct formatting, with paragraph numbers.",
        needs: Body::NEEDS_GET_OOXML,
    };
    Tool::reads(about, word, async |word, Arguments { skip }, _| {
        Ok(verify(&Live::read_whole(&word).await?.document, skip.unwrap_or(0)))
    })
}

fn verify(document: &Document, skip: usize) -> String {
    let sections = [
        ("Problems", problems(document)),
        ("Not in plain view", unseen(document)),
        ("Structure", structure(document)),
        ("Formats", formats(document)),
    ];
    let titled = |(title, lines): (&str, Vec<String>)| {
        [format!("{title}:{}", if lines.is_empty() { " none." } else { "" })]
            .into_iter()
            .chain(lines)
    };
    let lines: Vec<String> =
        facts(document).into_iter().chain(sections.into_iter().flat_map(titled)).collect();
    let mut page = Page::new(RESULT_LIMIT);
    let next = page.fill_from(skip, lines.iter().map(|it| clip(it, RESULT_LIMIT / 2)));
    page.finish(next.map(|next| format!("More follows. Read on with skip {next}.")))
}

fn grouped(all: impl Iterator<Item = (usize, String)>) -> BTreeMap<String, Vec<usize>> {
    let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    all.for_each(|(index, what)| groups.entry(what).or_default().push(index));
    groups.values_mut().for_each(Vec::dedup);
    groups
}

fn problems(document: &Document) -> Vec<String> {
    let Audit { local, broken, .. } = Audit::new(document);
    let blanks = (1..document.body.len())
        .filter(|&it| document.body[it].is_bare && document.body[it - 1].is_bare);
    let all = local
        .into_iter()
        .chain(broken)
        .chain(blanks.map(|it| (it, "a further blank paragraph".to_owned())));
    let lines = |(what, indexes): (String, Vec<usize>)| {
        let line = |some: &[usize]| {
            let example = clip(&document.body[some[0]].words(), 50);
            format!(
                "- {}: {} (the first: “{}”)",
                escape(&what),
                numbers(some, LINE),
                escape(&example)
            )
        };
        indexes.chunks(LINE).map(line).collect::<Vec<_>>()
    };
    grouped(all).into_iter().flat_map(lines).collect()
}

fn unseen(document: &Document) -> Vec<String> {
    let body = document.body.iter().enumerate().map(|(index, it)| ("", index, it));
    let others = document
        .stories
        .iter()
        .flat_map(|story| story.paragraphs.iter().map(|it| (story.name.as_str(), 0, it)));
    let (mut lines, mut links) = (Vec::new(), Vec::new());
    for (story, index, paragraph) in body.chain(others) {
        let hidden = || paragraph.pieces.iter().filter(|it| it.format.is_hidden);
        if hidden().next().is_some() {
            let text: String =
                hidden().map(|it| it.mark.as_ref().unwrap_or(&it.text).as_str()).collect();
            lines.push(format!(
                "- hidden text in {}: “{}”",
                escape(&place(story, index).label.to_lowercase()),
                clip(&escape(&text), 100)
            ));
        }
        links.extend(
            paragraph
                .formats()
                .filter_map(|it| it.link.as_deref())
                .filter(|it| !it.starts_with('#')),
        );
    }
    links.sort_unstable();
    links.dedup();
    lines.extend((!links.is_empty()).then(|| format!("- links to {}", escape(&list(links, 30)))));
    lines.push(
        "- The file's properties, such as its author, are not checked. File > Info > Inspect Document does that."
            .to_owned(),
    );
    lines
}

fn structure(document: &Document) -> Vec<String> {
    let sections = document.sections.iter().enumerate().map(|(nth, section)| {
        let own = list(section.margins.iter().map(|it| it.name()), 6);
        let own = if own.is_empty() { "no header or footer of its own".to_owned() } else { own };
        format!(
            "- section {} from paragraph {}: {}; {own}",
            nth + 1,
            document.section_start(nth) + 1,
            look::spelt(&section.page)
        )
    });
    let controls = document.controls.iter().map(|control| {
        let kind = match &control.kind {
            ControlKind::Checkbox(_) => ", a check box".to_owned(),
            ControlKind::Choice(choices) => format!(", one of {}", list(choices, 20)),
            _ => String::new(),
        };
        let title = if [control.name(), ""].contains(&control.title.as_str()) {
            String::new()
        } else {
            format!(" ({})", control.title)
        };
        let state = [(control.is_locked, ", locked"), (control.is_placeholder, ", empty")]
            .map(|it| if it.0 { it.1 } else { "" });
        escape(&format!(
            "- control {}{title}{kind}{}: “{}”",
            control.name(),
            state.concat(),
            clip(&control.text, 60)
        ))
    });
    sections.chain(controls).collect()
}

fn formats(document: &Document) -> Vec<String> {
    let worded = || document.body.iter().enumerate().filter(|it| !it.1.text.trim().is_empty());
    let styles = worded().map(|(index, it)| (index, format!("style {}", it.style)));
    let direct = worded().flat_map(|(index, paragraph)| {
        let look = Look::of(paragraph);
        let of_text =
            look.worded().flat_map(|it| &it.1).filter(|it| STICKY.contains(&it.0.as_str()));
        let all = of_text.chain(look.own.iter().filter(|it| is_settable(it.0)));
        all.map(|(name, value)| (index, format!("direct {name} {value}"))).collect::<Vec<_>>()
    });
    let line = |(what, indexes): (String, Vec<usize>)| {
        format!(
            "- {}, {}: {}",
            escape(&what),
            count(indexes.len(), "time"),
            numbers(&indexes, SAMPLE)
        )
    };
    grouped(styles).into_iter().chain(grouped(direct)).map(line).collect()
}

pub fn cases(word: &Word) -> Vec<Case> {
    vec![
        Case::new("Find a typed bullet", NAME, "{}")
            .after(word, prose)
            .given(EDIT, r#"{"edits":[{"old_text":"Sales","new_text":"• Sales"}]}"#)
            .says(&["a typed bullet or number: 1"]),
    ]
}
