//! What styles and list definitions say about a paragraph or a run.

use std::collections::HashMap;

use deskhand_core::ooxml::{Element, Node};

/// Longer than any chain of styles that Word makes, and an end to one that loops.
const LONGEST_CHAIN: usize = 20;

#[derive(Default)]
pub struct Styles<'a> {
    styles: HashMap<&'a str, Node<'a, 'a>>,
    /// The definition behind each list id.
    lists: HashMap<&'a str, Node<'a, 'a>>,
}

impl<'a> Styles<'a> {
    pub fn new(styles: Option<Node<'a, 'a>>, numbering: Option<Node<'a, 'a>>) -> Self {
        let by = |part: Option<Node<'a, 'a>>, element, id| -> HashMap<_, _> {
            part.iter().flat_map(|part| part.named(element)).filter_map(|node| Some((node.attr(id)?, node))).collect()
        };
        let definitions = by(numbering, "abstractNum", "abstractNumId");
        let lists = by(numbering, "num", "numId").into_iter();
        let lists = lists.filter_map(|(id, list)| Some((id, *definitions.get(list.value_of("abstractNumId")?)?)));
        Self { styles: by(styles, "style", "styleId"), lists: lists.collect() }
    }

    /// A property from the `kind` ("pPr" or "rPr") of a style, or of those that it is based on.
    fn inherited(&self, style: Option<&'a str>, kind: &str, name: &str) -> Option<Node<'a, 'a>> {
        let first = self.styles.get(style?);
        let chain = std::iter::successors(first, |style| self.styles.get(style.value_of("basedOn")?));
        chain.take(LONGEST_CHAIN).find_map(|style| style.child(kind)?.child(name))
    }

    fn of_paragraph(&self, properties: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
        properties.child(name).or_else(|| self.inherited(properties.value_of("pStyle"), "pPr", name))
    }

    /// Whether a switch such as `b` is on for a run. `paragraph_style` is given where that counts too.
    pub fn is_on(&self, run: Option<Node<'a, 'a>>, paragraph_style: Option<&'a str>, name: &str) -> bool {
        let own = run.and_then(|run| run.child(name).or_else(|| self.inherited(run.value_of("rStyle"), "rPr", name)));
        let switch = own.or_else(|| self.inherited(paragraph_style, "rPr", name));
        switch.is_some_and(|switch| !matches!(switch.attr("val"), Some("0" | "false" | "off")))
    }

    pub fn heading(&self, properties: Node<'a, 'a>) -> Option<u8> {
        let outline =
            self.of_paragraph(properties, "outlineLvl").and_then(|level| level.attr("val")?.parse::<u8>().ok());
        // Built-in styles are stored under their English names in every language.
        let by_name = || self.name(properties)?.to_lowercase().strip_prefix("heading ")?.parse().ok();
        outline.map(|level| level.saturating_add(1)).or_else(by_name).filter(|level| (1..=9).contains(level))
    }

    fn name(&self, properties: Node<'a, 'a>) -> Option<&'a str> {
        self.styles.get(properties.value_of("pStyle")?)?.value_of("name")
    }

    pub fn labels(&self, properties: Node<'a, 'a>) -> Vec<String> {
        let style = match self.heading(properties) {
            Some(level) => Some(format!("Heading {level}")),
            None => {
                self.name(properties).filter(|name| !["Normal", "List Paragraph"].contains(name)).map(str::to_owned)
            }
        };
        style.into_iter().chain(self.list_item(properties)).collect()
    }

    fn list_item(&self, properties: Node<'a, 'a>) -> Option<String> {
        let numbering = self.of_paragraph(properties, "numPr")?;
        let definition = self.lists.get(numbering.value_of("numId")?)?;
        let level = numbering.value_of("ilvl").unwrap_or("0");
        let format =
            definition.named("lvl").find(|it| it.attr("ilvl") == Some(level)).and_then(|it| it.value_of("numFmt"));
        let kind = if format == Some("bullet") { "bullet" } else { "numbered" };
        Some(match level.parse::<u8>() {
            Ok(level @ 1..=8) => format!("{kind}, level {}", level + 1),
            _ => kind.to_owned(),
        })
    }
}
