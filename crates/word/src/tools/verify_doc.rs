//! A report on the whole document: its faults, what it hides, its structure and its formats.

use std::collections::{BTreeMap, BTreeSet};

use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::markers::escape;
use deskhand_base::text::{Page, clip, count, list};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Word;
use crate::bindings::Body;
use crate::describe::document_facts;
use crate::model::{
    Control, ControlKind, Document, Mark, NamedValue, ParagraphFormatting, Piece, Setting,
    StoryParagraph, number_list, place_in_sentence,
};
use crate::read::LoadedDocument;
use crate::self_test::setups::{EDIT, prose};
use crate::verify::{Audit, Finding};

/// The most paragraphs on one line about a fault. Each is to be mended, so more lines list the
/// rest.
const MAX_PARAGRAPHS_PER_FAULT_LINE: usize = 300;
/// The most spans of paragraphs that are named as examples of a format.
const MAX_SPANS_PER_FORMAT: usize = 12;
const PROPERTIES_UNCHECKED: &str = "- The file's properties, such as its author, are not checked. \
                                    File > Info > Inspect Document does that.";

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
        description: "Finds fake headings, skipped levels, typed lists and captions, broken \
                      references and hidden text. Lists sections, controls, links, styles and \
                      direct formatting, with paragraph numbers.",
        needs: Body::NEEDS_GET_OOXML,
    };
    Tool::reads(about, word, async |word, Arguments { skip }, _| {
        Ok(verify(&LoadedDocument::read_with_xml(&word).await?.shown().document, skip.unwrap_or(0)))
    })
}

fn verify(document: &Document, skip: usize) -> String {
    let mut lines = document_facts(document);
    for (title, section) in [
        ("Problems", problems(document)),
        ("Not in plain view", not_in_plain_view(document)),
        ("Structure", structure(document)),
        ("Formats", formats(document)),
    ] {
        lines.push(format!("{title}:{}", if section.is_empty() { " none." } else { "" }));
        lines.extend(section);
    }
    let mut page = Page::new(RESULT_LIMIT);
    let next = page.fill_from(skip, lines.iter().map(|line| clip(line, RESULT_LIMIT / 2)));
    page.finish(next.map(|next| format!("More follows. Read on with skip {next}.")))
}

/// The indexes of paragraphs, by what they have.
#[derive(Default)]
struct Groups {
    indexes: BTreeMap<String, Vec<usize>>,
}

impl Groups {
    /// The paragraphs of each group have to be added in order.
    fn add(&mut self, what: String, index: usize) {
        let indexes = self.indexes.entry(what).or_default();
        if indexes.last() != Some(&index) {
            indexes.push(index);
        }
    }
}

fn problems(document: &Document) -> Vec<String> {
    let body = &document.body;
    let Audit { local_faults, broken_references, .. } = Audit::new(document);
    let mut groups = Groups::default();
    for Finding { index, fault } in local_faults.into_iter().chain(broken_references) {
        groups.add(fault, index);
    }
    for index in (1..body.len()).filter(|&index| body[index].is_blank && body[index - 1].is_blank) {
        groups.add("a further blank paragraph".to_owned(), index);
    }

    let mut lines = Vec::new();
    for (fault, indexes) in groups.indexes {
        for indexes in indexes.chunks(MAX_PARAGRAPHS_PER_FAULT_LINE) {
            let numbers = number_list(indexes, MAX_PARAGRAPHS_PER_FAULT_LINE);
            let example = escape(&clip(&body[indexes[0]].words(), 50));
            lines.push(format!("- {}: {numbers} (the first: “{example}”)", escape(&fault)));
        }
    }
    lines
}

fn not_in_plain_view(document: &Document) -> Vec<String> {
    let mut lines = Vec::new();
    let mut links = BTreeSet::new();
    for (index, StoryParagraph { part_name, paragraph }) in document.all_paragraphs() {
        let hidden: Vec<&Piece> =
            paragraph.pieces.iter().filter(|piece| piece.attributes.is_hidden).collect();
        if !hidden.is_empty() {
            let shown =
                |piece: &Piece| piece.mark.as_ref().map_or_else(|| piece.text.clone(), Mark::label);
            let text = clip(&escape(&hidden.into_iter().map(shown).collect::<String>()), 100);
            let place = escape(&place_in_sentence(part_name, index));
            lines.push(format!("- hidden text in {place}: “{text}”"));
        }
        let addresses =
            paragraph.all_attributes().filter_map(|attributes| attributes.link.as_deref());
        links.extend(addresses.filter(|address| !address.starts_with('#')));
    }
    if !links.is_empty() {
        lines.push(format!("- links to {}", escape(&list(links, 30))));
    }
    lines.push(PROPERTIES_UNCHECKED.to_owned());
    lines
}

fn structure(document: &Document) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, section) in document.sections.iter().enumerate() {
        let start = document.section_start(index) + 1;
        let page: Vec<String> =
            section.page.named_values().iter().map(NamedValue::phrase).collect();
        let own = if section.headers_footers.is_empty() {
            "no header or footer of its own".to_owned()
        } else {
            list(section.headers_footers.iter().map(|own| own.name()), 6)
        };
        lines.push(format!(
            "- section {} from paragraph {start}: {}; {own}",
            index + 1,
            page.join(", ")
        ));
    }
    lines.extend(document.controls.iter().map(control_line));
    lines
}

fn control_line(control: &Control) -> String {
    let mut line = format!("- control {}", control.name());
    if !control.title.is_empty() && control.title != control.name() {
        line += &format!(" ({})", control.title);
    }
    match &control.kind {
        ControlKind::Checkbox { .. } => line += ", a check box",
        ControlKind::DropDownList { choices } => line += &format!(", one of {}", list(choices, 20)),
        ControlKind::Text | ControlKind::Other => {}
    }
    if control.is_locked {
        line += ", locked";
    }
    if control.is_placeholder {
        line += ", empty";
    }
    escape(&format!("{line}: “{}”", clip(&control.text, 60)))
}

fn formats(document: &Document) -> Vec<String> {
    let mut styles = Groups::default();
    let mut direct = Groups::default();
    for (index, paragraph) in document.body.iter().enumerate() {
        if paragraph.text.trim().is_empty() {
            continue;
        }
        styles.add(format!("style {}", paragraph.style), index);
        // Emphasis is left out, as the paragraphs' lines show it.
        let formatting = ParagraphFormatting::of(paragraph);
        let of_words = formatting.runs_with_words().flat_map(|run| run.format.iter());
        let of_words = of_words.filter(|setting| setting.property().is_always_direct());
        let settings = of_words.chain(paragraph.direct.iter());
        for NamedValue { name, value } in settings.filter_map(Setting::named_value) {
            direct.add(format!("direct {name} {value}"), index);
        }
    }
    let line = |(what, indexes): (String, Vec<usize>)| {
        let times = count(indexes.len(), "time");
        format!("- {}, {times}: {}", escape(&what), number_list(&indexes, MAX_SPANS_PER_FORMAT))
    };
    styles.indexes.into_iter().chain(direct.indexes).map(line).collect()
}

pub fn cases(word: &Word) -> Vec<Case> {
    vec![
        Case::new("Find a typed bullet", NAME, "{}")
            .after(word, prose)
            .given(EDIT, r#"{"edits":[{"old_text":"Sales","new_text":"• Sales"}]}"#)
            .says(&["a typed bullet or number: 1"]),
    ]
}
