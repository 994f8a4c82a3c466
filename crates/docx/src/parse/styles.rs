//! The styles part, and what its styles say about a paragraph or a run.

use std::collections::HashMap;

use deskhand_ooxml::{Element, Node, on_off};

use crate::{Format, NORMAL, Setting, Style, StyleKind, Styles, display_name, heading_level};

/// The limit is above any chain of bases that Word makes, and ends a chain that loops.
const MAX_BASE_STYLES: usize = 20;

#[derive(Default)]
pub struct StyleElements<'a> {
    root: Option<Node<'a, 'a>>,
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    /// The style of the paragraphs that name none.
    default_id: Option<&'a str>,
    /// The theme's font for headings.
    major_font: Option<&'a str>,
    /// The theme's font for body text.
    minor_font: Option<&'a str>,
}

impl<'a> StyleElements<'a> {
    pub fn new(root: Option<Node<'a, 'a>>, theme: Option<Node<'a, 'a>>) -> Self {
        let styles = root.iter().flat_map(|root| root.children()).filter(|node| node.is("style"));
        let theme_font = |name| {
            theme?.descendants().find(|node| node.name() == name)?.child("latin")?.attr("typeface")
        };
        let is_default = |style: &Node| {
            style.flag("default") == Some(true) && style.attr("type") == Some("paragraph")
        };
        Self {
            root,
            default_id: styles.clone().find(is_default).and_then(|style| style.attr("styleId")),
            by_id: styles.filter_map(|style| Some((style.attr("styleId")?, style))).collect(),
            major_font: theme_font("majorFont"),
            minor_font: theme_font("minorFont"),
        }
    }

    /// A style, and then the styles that it is based on.
    fn with_bases(&self, id: Option<&'a str>) -> impl Iterator<Item = &Node<'a, 'a>> {
        let first = id.and_then(|id| self.by_id.get(id));
        std::iter::successors(first, |style| self.by_id.get(style.value_of("basedOn")?))
            .take(MAX_BASE_STYLES)
    }

    /// A child of the `group` ("pPr" or "rPr") of a style, or of the nearest base that has it.
    fn inherited(&self, id: Option<&'a str>, group: &str, name: &str) -> Option<Node<'a, 'a>> {
        self.with_bases(id).find_map(|style| style.child(group)?.child(name))
    }

    /// A paragraph's `numId` or `ilvl`. Each is looked up by itself, as a style can give the list,
    /// and the paragraph or another style the level.
    pub fn numbering(&self, properties: Node<'a, 'a>, name: &str) -> Option<&'a str> {
        let styles = self.with_bases(properties.value_of("pStyle"));
        let mut layers =
            std::iter::once(properties).chain(styles.filter_map(|style| style.child("pPr")));
        layers.find_map(|layer| layer.child("numPr")?.value_of(name))
    }

    /// The `rPr` of a style, and then those of its bases.
    pub(super) fn run_properties(&self, id: Option<&'a str>) -> impl Iterator<Item = Node<'a, 'a>> {
        self.with_bases(id).filter_map(|style| style.child("rPr"))
    }

    /// The id of a paragraph's style, which has one even if it names none.
    pub(super) fn or_default_style(&self, id: Option<&'a str>) -> Option<&'a str> {
        id.or(self.default_id)
    }

    /// A paragraph's level as a heading, from 1.
    pub fn outline_level(&self, properties: Node<'a, 'a>) -> Option<u8> {
        let style_id = properties.value_of("pStyle");
        let element = properties
            .child("outlineLvl")
            .or_else(|| self.inherited(style_id, "pPr", "outlineLvl"));
        // The file counts from 0, and has 9 for body text.
        match element.and_then(|element| element.attr("val")?.parse::<u8>().ok()) {
            Some(level @ 0..9) => Some(level + 1),
            Some(_) => None,
            None => heading_level(&self.name(style_id?)?),
        }
    }

    /// A style's name. Built-in styles are stored under their English names in every language.
    pub fn name(&self, id: &str) -> Option<String> {
        self.by_id.get(id)?.value_of("name").map(display_name)
    }

    /// The name of the style with this id, or else of a theme's font such as `minorHAnsi`.
    pub fn style_or_font_name(&self, id: &str) -> Option<String> {
        if let Some(name) = self.name(id) {
            return Some(name);
        }
        // Both "major" and "minor" pass this test.
        if !id.get(1..5)?.ends_with("or") {
            return None;
        }
        let font = if id.starts_with("minor") { self.minor_font } else { self.major_font };
        font.map(str::to_owned)
    }

    pub fn to_model(&self) -> Styles {
        let mut styles = Styles::default();
        let Some(root) = self.root else { return styles };
        styles.all = root.named("style").filter_map(|node| self.style(node)).collect();
        for group in root.child("docDefaults").iter().flat_map(Node::children) {
            styles.defaults.set_all(&self.format(group.first_element_child()));
        }
        styles
    }

    fn style(&self, node: Node<'a, 'a>) -> Option<Style> {
        let id = node.attr("styleId")?;
        let kind = match node.attr("type") {
            Some("character") => StyleKind::Character,
            Some("table") => StyleKind::Table,
            Some("numbering") => return None,
            _ => StyleKind::Paragraph,
        };
        let mut effective = Format::default();
        for &style in self.with_bases(Some(id)) {
            let mut with_base = self.own_format(style);
            with_base.set_all(&effective);
            effective = with_base;
        }
        let mut own = self.own_format(node);
        if let Some(base) = node.value_of("basedOn").and_then(|id| self.name(id)) {
            own.set(Setting::BasedOn(base));
        }
        Some(Style {
            name: self.name(id).unwrap_or_else(|| NORMAL.to_owned()),
            id: id.to_owned(),
            kind,
            is_custom: node.attr("customStyle").is_some_and(|value| on_off(value) != Some(false)),
            own,
            effective,
        })
    }

    fn own_format(&self, style: Node<'a, 'a>) -> Format {
        let mut format = self.format(style.child("pPr"));
        format.set_all(&self.format(style.child("rPr")));
        format
    }
}
