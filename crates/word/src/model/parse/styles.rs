//! What styles say about a paragraph or a run.

use std::collections::HashMap;

use deskhand_ooxml::{Element, Node};

use crate::look::{self, NORMAL, Props};
use crate::sheet::{self, Kind, Sheet, Style};

/// Longer than any chain of styles that Word makes, and an end to one that loops.
const LONGEST_CHAIN: usize = 20;

pub struct Styles<'a> {
    root: Option<Node<'a, 'a>>,
    styles: HashMap<&'a str, Node<'a, 'a>>,
    /// The theme's fonts for headings and for body text.
    fonts: [Option<&'a str>; 2],
}

impl<'a> Styles<'a> {
    pub fn new(root: Option<Node<'a, 'a>>, theme: Option<Node<'a, 'a>>) -> Self {
        let styles = root.iter().flat_map(|part| part.named("style"));
        let font = |name| {
            theme?.descendants().find(|it| it.name() == name)?.child("latin")?.attr("typeface")
        };
        Self {
            root,
            styles: styles.filter_map(|node| Some((node.attr("styleId")?, node))).collect(),
            fonts: ["majorFont", "minorFont"].map(font),
        }
    }

    fn chain(&self, style: Option<&'a str>) -> impl Iterator<Item = &Node<'a, 'a>> {
        let first = style.and_then(|id| self.styles.get(id));
        std::iter::successors(first, |style| self.styles.get(style.value_of("basedOn")?))
            .take(LONGEST_CHAIN)
    }

    /// A property from the `kind` ("pPr" or "rPr") of a style, or of those that it is based on.
    fn inherited(&self, style: Option<&'a str>, kind: &str, name: &str) -> Option<Node<'a, 'a>> {
        self.chain(style).find_map(|style| style.child(kind)?.child(name))
    }

    pub fn of_paragraph(&self, properties: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
        properties
            .child(name)
            .or_else(|| self.inherited(properties.value_of("pStyle"), "pPr", name))
    }

    /// A style can give the list, and the paragraph or another style the level.
    pub fn numbering(&self, properties: Node<'a, 'a>, name: &str) -> Option<&'a str> {
        let layers =
            self.chain(properties.value_of("pStyle")).filter_map(|style| style.child("pPr"));
        [properties].into_iter().chain(layers).find_map(|it| it.child("numPr")?.value_of(name))
    }

    /// Whether a switch such as `b` is on for a run. `paragraph_style` is given where that counts too.
    pub fn is_on(
        &self,
        run: Option<Node<'a, 'a>>,
        paragraph_style: Option<&'a str>,
        name: &str,
    ) -> bool {
        let own = run.and_then(|run| {
            run.child(name).or_else(|| self.inherited(run.value_of("rStyle"), "rPr", name))
        });
        own.or_else(|| self.inherited(paragraph_style, "rPr", name)).is_some_and(look::is_on)
    }

    pub fn heading(&self, properties: Node<'a, 'a>) -> Option<u8> {
        let outline = self
            .of_paragraph(properties, "outlineLvl")
            .and_then(|level| level.attr("val")?.parse::<u8>().ok());
        let by_name = || sheet::heading_level(&self.name(properties.value_of("pStyle")?)?);
        outline
            .map(|level| level.saturating_add(1))
            .or_else(by_name)
            .filter(|level| (1..=9).contains(level))
    }

    /// Built-in styles are stored under their English names in every language.
    pub fn name(&self, id: &str) -> Option<String> {
        self.styles.get(id)?.value_of("name").map(sheet::shown)
    }

    pub fn props(&self, properties: Option<Node<'a, 'a>>) -> Props {
        let font = |id: &str| self.fonts[usize::from(id.starts_with("minor"))].map(str::to_owned);
        look::read(properties, &|id| {
            self.name(id).or_else(|| id.get(1..5).filter(|it| it.ends_with("or")).and(font(id)))
        })
    }

    pub fn sheet(&self) -> Sheet {
        let own = |style: &Node<'a, 'a>| -> Props {
            ["pPr", "rPr"].into_iter().flat_map(|kind| self.props(style.child(kind))).collect()
        };
        let style = |node: Node<'a, 'a>| {
            let (id, mut all) = (node.attr("styleId")?, Props::new());
            for (name, value) in self.chain(Some(id)).flat_map(own) {
                all.entry(name).or_insert(value);
            }
            let kind = match node.attr("type") {
                Some("character") => Kind::Character,
                Some("table") => Kind::Table,
                Some("numbering") => return None,
                _ => Kind::Paragraph,
            };
            let mut own = own(&node);
            own.extend(
                node.value_of("basedOn")
                    .and_then(|id| self.name(id))
                    .map(|it| ("based on".to_owned(), it)),
            );
            let name = self.name(id).unwrap_or(NORMAL.to_owned());
            Some(Style {
                name,
                id: id.to_owned(),
                kind,
                is_custom: node.attr("customStyle").is_some_and(|it| it != "0"),
                own,
                all,
            })
        };
        let defaults = self
            .root
            .and_then(|it| it.child("docDefaults"))
            .into_iter()
            .flat_map(|it| it.children());
        Sheet {
            styles: self.root.iter().flat_map(|it| it.named("style")).filter_map(style).collect(),
            defaults: defaults.flat_map(|it| self.props(it.first_element_child())).collect(),
        }
    }
}
