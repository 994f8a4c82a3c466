//! New content as a flat package for `insertOoxml`.

mod definitions;
mod excerpt;
mod fragment;
mod markdown;
mod objects;
#[path = "template.rs"]
mod pattern;
#[path = "paragraphs.rs"]
mod properties;

use std::collections::{BTreeMap, HashSet};

use deskhand_base::text::LINE_BREAK;
use deskhand_base::{Failure, Result};
use deskhand_ooxml as ooxml;
pub use deskhand_ooxml::escape;

use self::definitions::Definitions;
pub use self::excerpt::{Excerpt, excerpt};
pub use self::fragment::{Fragment, shown};
pub use self::markdown::{Enclosures, pictures_in};
pub use self::pattern::Pattern;
use super::document::Document;
use super::look::{LIST_PARAGRAPH, NORMAL, Props};
use super::parse::Package;

const NAMESPACES: &str = concat!(
    r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" "#,
    r#"xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships""#
);
/// Above the ids of any document's lists.
const FIRST_LIST: usize = 900_000;

/// Styles that the API cannot give afterwards, as Word defines them: the name, the kind and the settings.
const DEFINED: [(&str, &str, &str); 5] = [
    (LIST_PARAGRAPH, "paragraph", r#"<w:pPr><w:ind w:left="720"/><w:contextualSpacing/></w:pPr>"#),
    (
        "footnote text",
        "paragraph",
        r#"<w:pPr><w:spacing w:after="0"/></w:pPr><w:rPr><w:sz w:val="20"/></w:rPr>"#,
    ),
    ("footnote reference", "character", r#"<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>"#),
    ("Hyperlink", "character", r#"<w:rPr><w:color w:val="0563C1"/><w:u w:val="single"/></w:rPr>"#),
    ("Table Grid", "table", include_str!("grid.xml")),
];

fn defined(name: &str) -> Option<&'static str> {
    DEFINED.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.2)
}

/// Refuses what XML cannot hold, or Word would take for a mark.
pub fn check_text(text: &str) -> Result<()> {
    let is_unwritable = |&c: &char| {
        (c.is_control() && !matches!(c, '\t' | '\n' | '\r' | LINE_BREAK))
            || matches!(c, '\u{FFFE}' | '\u{FFFF}')
    };
    let refusal = |c| {
        Err(Failure::invalid(format!(
            "The text holds the control character U+{:04X}.",
            u32::from(c)
        )))
    };
    text.chars().find(is_unwritable).map_or(Ok(()), refusal)
}

struct List {
    id: String,
    /// Whether each level has bullets, once that is known.
    levels: [Option<bool>; 9],
    start: u64,
    /// It is one of the document's, which XML cannot join (office-js #5243). The API does that afterwards.
    exists: bool,
}

pub struct Composer<'a> {
    document: &'a Document,
    used: HashSet<&'a str>,
    /// The kind and the id of each style, by its name.
    styles: BTreeMap<String, (&'static str, String)>,
    lists: Vec<List>,
    notes: Vec<String>,
    /// The kind and the target of each, and whether it leads outside.
    relationships: Vec<(&'static str, String, bool)>,
    parts: String,
}

impl<'a> Composer<'a> {
    pub fn new(document: &'a Document) -> Self {
        let paragraphs =
            document.body.iter().chain(document.stories.iter().flat_map(|it| &it.paragraphs));
        let tables = document.tables.iter().filter_map(|it| it.props.get("style"));
        Self {
            document,
            used: paragraphs.map(|it| &it.style).chain(tables).map(String::as_str).collect(),
            styles: BTreeMap::new(),
            lists: Vec::new(),
            notes: Vec::new(),
            relationships: Vec::new(),
            parts: String::new(),
        }
    }

    /// The element that names a style: a `pStyle`, an `rStyle` or a `tblStyle`.
    fn style(&mut self, element: &str, kind: &'static str, name: &str) -> String {
        if name.is_empty() || name == NORMAL {
            return String::new();
        }
        let id = self
            .document
            .sheet
            .get(name)
            .map_or(format!("Deskhand{}", self.styles.len()), |it| it.id.clone());
        format!(
            r#"<w:{element} w:val="{}"/>"#,
            escape(&self.styles.entry(name.to_owned()).or_insert((kind, id)).1)
        )
    }

    fn relate(&mut self, kind: &'static str, target: &str, is_external: bool) -> String {
        self.relationships.push((kind, target.to_owned(), is_external));
        format!("rId{}", self.relationships.len())
    }

    fn new_list(&mut self, start: u64) -> usize {
        let id = (FIRST_LIST + self.lists.len()).to_string();
        self.lists.push(List { id, levels: [None; 9], start, exists: false });
        self.lists.len() - 1
    }

    /// Word keeps its own definition only of a style that is in use. Any other is left out of the package, so that
    /// it is dropped, and the API then gives it with Word's definition. `is_complete` leaves nothing out.
    fn style_sheet(&self, is_complete: bool) -> String {
        let Definitions { xml, ids } =
            if is_complete { Definitions::default() } else { self.definitions() };
        let normal = self.document.sheet.get(NORMAL).filter(|it| ids.contains(&it.id));
        let base = normal
            .map(|it| format!(r#"<w:basedOn w:val="{}"/>"#, escape(&it.id)))
            .unwrap_or_default();
        let style = |(name, (kind, id)): (&String, &(&str, String))| {
            let settings = match defined(name) {
                Some(settings) if *kind == "paragraph" => format!("{base}{settings}"),
                Some(settings) => settings.to_owned(),
                None => (is_complete || self.used.contains(name.as_str())).then(String::new)?,
            };
            let (name, id) = (escape(name), escape(id));
            Some(format!(
                r#"<w:style w:type="{kind}" w:styleId="{id}"><w:name w:val="{name}"/>{settings}</w:style>"#
            ))
        };
        xml + &self
            .styles
            .iter()
            .filter(|(_, (_, id))| !ids.contains(id))
            .filter_map(style)
            .collect::<String>()
    }

    /// For each of [`DEFINED`] that Word may take from the package: the document's own, or else the Normal under ours.
    fn definitions(&self) -> Definitions {
        let sheet = &self.document.sheet;
        let taken = self
            .styles
            .iter()
            .filter(|it| defined(it.0).is_some() && !self.used.contains(it.0.as_str()));
        let needed = taken.filter_map(|(name, it)| {
            sheet.get(name).or(sheet.get(NORMAL).filter(|_| it.0 == "paragraph"))
        });
        let ids = Vec::from_iter(needed.map(|it| it.id.as_str()));
        let tree = (!ids.is_empty()).then(|| ooxml::parse(&self.document.xml).ok()).flatten();
        tree.map(|tree| Definitions::new(&Package::new(&tree), ids)).unwrap_or_default()
    }

    fn numbering(&self, is_complete: bool) -> String {
        let lists = || self.lists.iter().filter(|it| is_complete || !it.exists);
        let definition = |List { id, levels, start, .. }: &List| {
            let is_bullet =
                |level: usize| levels[..=level].iter().rev().find_map(|it| *it).unwrap_or(true);
            let levels = (0..9)
                .map(|it| properties::level(it, is_bullet(it), if it == 0 { *start } else { 1 }));
            format!(
                r#"<w:abstractNum w:abstractNumId="{id}">{}</w:abstractNum>"#,
                levels.collect::<String>()
            )
        };
        let list = |it: &List| {
            format!(r#"<w:num w:numId="{0}"><w:abstractNumId w:val="{0}"/></w:num>"#, it.id)
        };
        lists().map(definition).chain(lists().map(list)).collect()
    }

    fn package(&self, body: &str, is_complete: bool) -> [String; 2] {
        let (mut related, mut parts) = (self.relationships.clone(), self.parts.clone());
        let separators = [(-1, "separator"), (0, "continuationSeparator")].map(|(id, name)| {
            format!(r#"<w:footnote w:type="{name}" w:id="{id}"><w:p><w:r><w:{name}/></w:r></w:p></w:footnote>"#)
        });
        let notes = if self.notes.is_empty() {
            String::new()
        } else {
            separators.concat() + &self.notes.concat()
        };
        if !notes.is_empty() && related.iter().any(|it| it.2) {
            parts += &relationships_part("word/_rels/footnotes.xml.rels", &related);
        }
        let others = [
            ("styles", self.style_sheet(is_complete)),
            ("numbering", self.numbering(is_complete)),
            ("footnotes", notes),
        ];
        for (kind, content) in others.into_iter().filter(|it| !it.1.is_empty()) {
            parts += &word_part(kind, kind, kind, &content);
            related.push((kind, format!("{kind}.xml"), false));
        }
        let main = word_part("document", "document.main", "document", "<w:body>\0</w:body>");
        let (opening, closing) = main.split_once('\0').unwrap_or_default();
        let head = [
            r#"<pkg:package xmlns:pkg="http://schemas.microsoft.com/office/2006/xmlPackage">"#,
            &relationships_part(
                "_rels/.rels",
                &[("officeDocument", "word/document.xml".to_owned(), false)],
            ),
            &relationships_part("word/_rels/document.xml.rels", &related),
            opening,
            body,
        ];
        [head.concat(), format!("{closing}{parts}</pkg:package>")]
    }

    pub fn finish(self, body: &str) -> Result<Fragment> {
        let mut fragment =
            Fragment::new(self.package(body, false), &self.package(body, true).concat())?;
        fragment.addresses =
            self.relationships.into_iter().filter(|it| it.2).map(|it| it.1).collect();
        Ok(fragment)
    }
}

fn part(name: &str, content_type: &str, xml: &str) -> String {
    let content_type = format!("application/vnd.openxmlformats-{content_type}+xml");
    format!(
        r#"<pkg:part pkg:name="/{name}" pkg:contentType="{content_type}"><pkg:xmlData>{xml}</pkg:xmlData></pkg:part>"#
    )
}

fn word_part(name: &str, kind: &str, root: &str, content: &str) -> String {
    let xml = format!("<w:{root} {NAMESPACES}>{content}</w:{root}>");
    part(&format!("word/{name}.xml"), &format!("officedocument.wordprocessingml.{kind}"), &xml)
}

fn relationships_part(name: &str, all: &[(&str, String, bool)]) -> String {
    const SCHEMAS: &str = "http://schemas.openxmlformats.org";
    let one = |((kind, target, is_external), id): (&(&str, String, bool), usize)| {
        let (target, mode) =
            (escape(target), if *is_external { r#" TargetMode="External""# } else { "" });
        let kind = format!("{SCHEMAS}/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="rId{id}" Type="{kind}" Target="{target}"{mode}/>"#)
    };
    let all: String = all.iter().zip(1..).map(one).collect();
    let xml = format!(
        r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{all}</Relationships>"#
    );
    part(name, "package.relationships", &xml)
}

/// A package of one field, to go within a paragraph.
pub fn lone_field(code: &str, result: &str) -> String {
    let document = Document::default();
    let mut composer = Composer::new(&document);
    let field = composer.field(code, result, &Props::new());
    composer.package(&format!("<w:p>{field}</w:p>"), false).concat()
}
