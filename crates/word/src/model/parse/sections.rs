//! What lies beside the body: sections with their headers and footers, notes, comments and content controls.

use std::collections::{HashMap, HashSet};

use deskhand_ooxml::{Element, Node, on_off};

use super::{Package, Parser};
use crate::document::{
    Control, ControlKind, Document, Margin, Pages, Part, Section, Story, Thread,
};
use crate::look::{self, OFF, ON, Props};

const PAGE_LENGTHS: [(&str, &str, &str); 6] = [
    ("page width", "pgSz", "w"),
    ("page height", "pgSz", "h"),
    ("top margin", "pgMar", "top"),
    ("bottom margin", "pgMar", "bottom"),
    ("left margin", "pgMar", "left"),
    ("right margin", "pgMar", "right"),
];

fn page(section: Node) -> Props {
    let length = |(name, element, attribute): (&str, _, _)| {
        Some((name.to_owned(), look::points(section.child(element)?, attribute, 20.0)?))
    };
    let orientation = section.child("pgSz").and_then(|it| it.attr("orient")).unwrap_or("portrait");
    let first = if section.child("titlePg").is_some_and(look::is_on) { ON } else { OFF };
    let switches = [("orientation", orientation), ("different first page", first)];
    PAGE_LENGTHS
        .into_iter()
        .filter_map(length)
        .chain(switches.map(|(a, b)| (a.to_owned(), b.to_owned())))
        .collect()
}

impl<'a> Parser<'a> {
    pub(super) fn margins(&mut self, package: &Package<'a>, main: &str, document: &mut Document) {
        let (targets, mut seen) = (package.links_of(main), HashSet::new());
        for (section, node) in std::mem::take(&mut self.sections).into_iter().enumerate() {
            let mut margins = Vec::new();
            for reference in node.elements().filter(|it| it.name().ends_with("erReference")) {
                let pages = match reference.attr("type") {
                    Some("first") => Pages::First,
                    Some("even") => Pages::Even,
                    _ => Pages::All,
                };
                let margin =
                    Margin { is_footer: reference.name().starts_with('f'), section, pages };
                let file = reference.attr("id").and_then(|id| targets.get(id)?.rsplit('/').next());
                let found = package.0.iter().find(|(name, _)| name.rsplit('/').next() == file);
                // Sections that name the same part share it.
                let Some(&(name, root)) = found.filter(|it| seen.insert(it.0)) else { continue };
                self.links = package.links_of(name);
                let part = if margin.is_footer { Part::Footers } else { Part::Headers };
                let paragraphs = self.story(root);
                document.stories.push(Story {
                    part,
                    name: margin.name(),
                    margin: Some(margin),
                    paragraphs,
                });
                margins.push(margin);
            }
            document.sections.push(Section { page: page(node), margins });
        }
        if document.sections.is_empty() {
            document.sections.push(Section::default());
        }
    }

    pub(super) fn notes(&mut self, package: &Package<'a>, document: &mut Document) {
        let kinds = [
            (Part::Footnotes, "footnotes"),
            (Part::Endnotes, "endnotes"),
            (Part::Comments, "comments"),
        ];
        let extended = package.root("commentsEx").into_iter().flat_map(|(_, root)| root.children());
        let extended: HashMap<_, _> =
            extended.filter_map(|it| Some((it.attr("paraId")?, it))).collect();
        let mut threads: HashMap<&str, usize> = HashMap::new();
        for (part, element) in kinds {
            let Some((name, notes)) = package.root(element) else { continue };
            self.links = package.links_of(name);
            let notes: HashMap<_, _> =
                notes.elements().filter_map(|note| Some((note.attr("id")?, note))).collect();
            for (index, id) in
                self.referenced.remove(&part).unwrap_or_default().into_iter().enumerate()
            {
                let Some(&note) = notes.get(id) else { continue };
                let author =
                    note.attr("author").map(|author| format!(", by {author}")).unwrap_or_default();
                let (name, paragraphs) =
                    (format!("{} {}{author}", note.name(), index + 1), self.story(note));
                if part == Part::Comments {
                    let texts: Vec<String> = paragraphs.iter().map(|it| it.words()).collect();
                    let key = note.named("p").last().and_then(|it| it.attr("paraId"));
                    let entry = key.and_then(|key| extended.get(key));
                    let thread = Thread {
                        number: index + 1,
                        author: note.attr("author").unwrap_or_default().to_owned(),
                        date: note
                            .attr("date")
                            .and_then(|it| it.get(..10))
                            .unwrap_or_default()
                            .to_owned(),
                        text: texts.join("\n"),
                        quote: self.quotes.remove(id).unwrap_or_default(),
                        is_resolved: entry
                            .is_some_and(|it| it.attr("done").and_then(on_off) == Some(true)),
                        ..Thread::default()
                    };
                    match entry.and_then(|it| threads.get(it.attr("paraIdParent")?)) {
                        Some(&parent) => document.threads[parent].replies.push(thread),
                        None => {
                            threads.extend(key.map(|key| (key, document.threads.len())));
                            document.threads.push(thread);
                        }
                    }
                }
                document.stories.push(Story { part, name, margin: None, paragraphs });
            }
        }
    }

    /// Records a content control, and gives the name of the one around it.
    pub(super) fn enter_control(&mut self, node: Node<'a, 'a>) -> Option<String> {
        let Some(settings) = node.child("sdtPr") else { return self.control.clone() };
        let has = |names: &[&str]| names.iter().any(|name| settings.child(name).is_some());
        let choices = |list: Node| {
            list.elements()
                .filter_map(|it| it.attr("displayText").or(it.attr("value")).map(str::to_owned))
                .collect()
        };
        let kind = match (settings.child("checkbox"), settings.child("dropDownList")) {
            _ if has(&["docPartObj", "citation", "bibliography", "equation"]) => {
                return self.control.clone();
            }
            (Some(checkbox), _) => {
                ControlKind::Checkbox(checkbox.value_of("checked").and_then(on_off) == Some(true))
            }
            (_, Some(list)) => ControlKind::Choice(choices(list)),
            _ if has(&[
                "picture",
                "group",
                "repeatingSection",
                "repeatingSectionItem",
                "docPartList",
            ]) =>
            {
                ControlKind::Other
            }
            _ => ControlKind::Text,
        };
        let content = || node.child("sdtContent").into_iter().flat_map(|it| it.descendants());
        let parts = content().filter_map(|it| match it.name() {
            "t" => it.text(),
            "br" | "p" => Some("\n"),
            "tab" if it.attr("pos").is_none() => Some("\t"),
            _ => None,
        });
        let formats: Vec<_> = content()
            .filter(|it| it.name() == "r")
            .map(|it| self.styles.props(it.child("rPr")))
            .collect();
        let inner = [
            "footnoteReference",
            "endnoteReference",
            "commentReference",
            "fldChar",
            "fldSimple",
            "drawing",
            "sdt",
            "tbl",
        ];
        let setting = |name| settings.value_of(name).unwrap_or_default().to_owned();
        let control = Control {
            id: setting("id"),
            tag: setting("tag"),
            title: setting("alias"),
            kind,
            text: parts.collect::<String>().trim_start_matches('\n').to_owned(),
            is_placeholder: has(&["showingPlcHdr"]),
            is_locked: setting("lock").ends_with("ontentLocked"),
            is_bound: has(&["dataBinding"]),
            is_mixed: formats.windows(2).any(|pair| pair[0] != pair[1]),
            holds_more: content().any(|it| inner.contains(&it.name())),
        };
        let name = control.name().to_owned();
        self.controls.push(control);
        self.control.replace(name)
    }
}
