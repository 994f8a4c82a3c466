//! What a run or a paragraph takes from its styles.

use std::collections::HashMap;

use anyhow::Result;

use crate::ooxml::{Node, Package, Xml};
use crate::protocol::Error;

/// Stops a chain of styles that are based on each other.
const DEEPEST_CHAIN: usize = 32;

/// Common styles that Word has even where a file does not define them, without their numbers.
const BUILT_IN: &str = "Normal,Heading,Title,Subtitle,Quote,Intense Quote,Caption,No Spacing,Body Text,List,\
    List Paragraph,List Bullet,List Number,Header,Footer,TOC,TOC Heading,Strong,Emphasis";

const HYPERLINK: &str = concat!(
    r#"<w:style w:type="character" w:styleId="Hyperlink"><w:name w:val="Hyperlink"/>"#,
    r#"<w:rPr><w:color w:val="0563C1"/><w:u w:val="single"/></w:rPr></w:style>"#,
);

/// Files spell some built-in names in lower case, which Word does not show.
fn shown_name(xml: &Xml, style: Node) -> String {
    let name = xml.attribute_at(style, &["w:name"], "w:val").unwrap_or_default();
    if xml.flag(style, "w:customStyle") == Some(true) {
        return name.to_owned();
    }
    let capitalised = |word: &str| match word {
        "toc" | "toa" => word.to_uppercase(),
        "of" => word.to_owned(),
        _ => word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect(),
    };
    name.split(' ').map(capitalised).collect::<Vec<_>>().join(" ")
}

/// The `w:style` elements by their id.
pub struct Styles(HashMap<String, Node>);

impl Styles {
    pub fn read(package: &mut Package, part: &str) -> Result<Self> {
        let root = package.related_tree(part, "styles")?;
        let xml = &package.xml;
        let styles = root.into_iter().flat_map(|root| xml.children_named(root, "w:style"));
        Ok(Self(styles.filter_map(|style| Some((xml.attribute(style, "w:styleId")?.to_owned(), style))).collect()))
    }

    /// A paragraph or a run, then its style, then the styles that that is based on.
    fn chain<'a>(&'a self, xml: &'a Xml, owner: Node) -> impl Iterator<Item = Node> + 'a {
        let path: &[&str] = if xml.is(owner, "w:p") { &["w:pPr", "w:pStyle"] } else { &["w:rPr", "w:rStyle"] };
        let style = move |node, path: &[&str]| self.0.get(xml.attribute_at(node, path, "w:val")?).copied();
        let styles = std::iter::successors(style(owner, path), move |node| style(*node, &["w:basedOn"]));
        std::iter::once(owner).chain(styles.take(DEEPEST_CHAIN))
    }

    /// The run property `name` that applies to `run`.
    pub fn run_property(&self, xml: &Xml, paragraph: Node, run: Node, name: &str) -> Option<Node> {
        self.chain(xml, run).chain(self.chain(xml, paragraph)).find_map(|owner| xml.at(owner, &["w:rPr", name]))
    }

    /// Whether a run property such as `w:b` or `w:vanish` is switched on.
    pub fn is_on(&self, xml: &Xml, paragraph: Node, run: Node, name: &str) -> bool {
        let property = self.run_property(xml, paragraph, run, name);
        property.is_some_and(|node| !matches!(xml.attribute(node, "w:val"), Some("0" | "false" | "off" | "none")))
    }

    /// The `w:val` of a paragraph property, such as `["w:pPr", "w:jc"]`.
    pub fn paragraph_value<'a>(&self, xml: &'a Xml, paragraph: Node, path: &[&str]) -> Option<&'a str> {
        self.chain(xml, paragraph).find_map(|owner| xml.attribute_at(owner, path, "w:val"))
    }

    pub fn name<'a>(&self, xml: &'a Xml, paragraph: Node) -> Option<&'a str> {
        xml.attribute_at(self.chain(xml, paragraph).nth(1)?, &["w:name"], "w:val")
    }

    /// What `Paragraph.style` gives.
    pub fn shown_name(&self, xml: &Xml, paragraph: Node) -> String {
        let is_default = |style: &Node| {
            xml.attribute(*style, "w:type") == Some("paragraph") && xml.flag(*style, "w:default") == Some(true)
        };
        let style = self.chain(xml, paragraph).nth(1).or_else(|| self.0.values().copied().find(is_default));
        style.map_or_else(|| "Normal".into(), |style| shown_name(xml, style))
    }

    fn named(&self, xml: &Xml, name: &str) -> Option<(&String, &Node)> {
        let name = name.to_lowercase();
        self.0.iter().filter(|(_, style)| shown_name(xml, **style).to_lowercase() == name).min_by_key(|(id, _)| *id)
    }

    pub fn paragraph_style_id(&self, xml: &Xml, name: &str) -> Result<String, Error> {
        let family = name.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end();
        match self.named(xml, name) {
            Some((id, style)) if xml.attribute(*style, "w:type") == Some("paragraph") => Ok(id.clone()),
            Some(_) => Err(Error::lacks("giving a paragraph a style of another kind")),
            None if BUILT_IN.split(',').any(|known| known.eq_ignore_ascii_case(family)) => {
                Err(Error::lacks(format!("the built-in style {name}, which the file does not define")))
            }
            None => Err(Error::invalid_argument(format!("There is no style named {name:?}."))),
        }
    }

    /// The id of the style of links, which is added if the file has styles and lacks it.
    pub fn hyperlink_id(&mut self, package: &mut Package, part: &str) -> Result<Option<String>> {
        if let Some((id, _)) = self.named(&package.xml, "Hyperlink").or(self.0.get_key_value("Hyperlink")) {
            return Ok(Some(id.clone()));
        }
        let Some(part) = package.related(part, "styles")? else { return Ok(None) };
        let (root, style) = (package.tree(&part)?, package.xml.fragment(HYPERLINK)?);
        package.xml.append(root, style);
        package.touch(&part);
        self.0.insert("Hyperlink".into(), style);
        Ok(Some("Hyperlink".into()))
    }

    /// Whether the styles alone switch a property on for `owner`, which is a run of `paragraph` or that itself.
    pub fn give(&self, xml: &Xml, paragraph: Node, owner: Node, name: &str) -> bool {
        let mut styles = self.chain(xml, owner).skip(1).chain(self.chain(xml, paragraph));
        let property = styles.find_map(|style| xml.at(style, &["w:rPr", name]));
        property.is_some_and(|node| xml.flag(node, "w:val").unwrap_or(true))
    }
}
