//! Where a text stands that no edit of words can reach.

use deskhand_base::text::{Case, find_all, list};

use super::document::{Document, Part, place};
use super::paragraph::Paragraph;

/// Inside what is not the paragraph's text.
fn within(paragraph: &Paragraph, has_it: &dyn Fn(&str) -> bool) -> Option<&'static str> {
    let pieces = || paragraph.pieces.iter();
    let deleted: String =
        pieces().filter(|it| it.format.deleted_by.is_some()).map(|it| it.text.as_str()).collect();
    let is_described = |label: &&str| {
        ["field ", "picture ", "drawing ", "chart ", "object "]
            .iter()
            .any(|it| label.starts_with(it))
    };
    let mut descriptions =
        pieces().filter_map(|it| it.mark.as_deref().filter(is_described)?.split_once(' '));
    let found = [
        (has_it(&deleted), "a tracked deletion"),
        (descriptions.any(|it| has_it(it.1)), "a field's code or a picture's description"),
        (pieces().filter_map(|it| it.format.link.as_deref()).any(has_it), "a link's address"),
    ];
    found.into_iter().find(|it| it.0).map(|it| it.1)
}

/// `with_stories` adds the text of comments, text boxes and, in an older Word, notes.
pub fn out_of_reach(document: &Document, needle: &str, with_stories: bool) -> String {
    let has_it = |text: &str| !find_all(text, needle, Case::Insensitive).is_empty();
    let body = document.body.iter().enumerate().map(|(index, it)| ("", index, it));
    let others = document
        .stories
        .iter()
        .flat_map(|story| story.paragraphs.iter().map(|it| (story.name.as_str(), 0, it)));
    let inner = body.chain(others).filter_map(|(story, index, paragraph)| {
        within(paragraph, &has_it)
            .map(|what| format!("{what} in {}", place(story, index).label.to_lowercase()))
    });
    let is_unreached = |part| match part {
        Part::Footnotes | Part::Endnotes => !document.can.notes,
        _ => matches!(part, Part::Comments | Part::TextBoxes),
    };
    let stories = document.stories.iter().filter(|it| with_stories && is_unreached(it.part));
    let stories = stories
        .filter(|it| it.paragraphs.iter().any(|it| has_it(&it.text)))
        .map(|it| format!("“{}”", it.name));
    list(stories.chain(inner), 20)
}
