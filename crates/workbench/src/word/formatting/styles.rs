//! The document's styles: finding one, and what a run or a paragraph takes from them.

use std::collections::HashMap;

use super::built_in_styles;
use super::properties::{is_on, run_properties};
use super::style_names::english_name;
use crate::ooxml::{Node, Xml};
use crate::profile::Locale;

/// Stops a chain of styles that are based on each other.
const MAX_CHAIN_DEPTH: usize = 32;

pub fn stored_name(xml: &Xml, style: Node) -> &str {
    xml.attribute_at(style, &["w:name"], "w:val").unwrap_or_default()
}

pub fn is_custom(xml: &Xml, style: Node) -> bool {
    xml.flag(style, "w:customStyle") == Some(true)
}

/// `paragraph`, `character`, `table` or `numbering`.
pub fn kind(xml: &Xml, style: Node) -> &str {
    xml.attribute(style, "w:type").unwrap_or("paragraph")
}

/// Whether it is the character style or the table style of what names none.
pub fn is_implied(xml: &Xml, style: Node) -> bool {
    xml.flag(style, "w:default") == Some(true)
        || matches!(stored_name(xml, style), "Default Paragraph Font" | "Normal Table")
}

/// A `Word.BuiltInStyleName`.
pub fn portable_name(xml: &Xml, style: Node) -> &'static str {
    let name = stored_name(xml, style);
    built_in_styles::ALL
        .iter()
        .find(|style| style.name.eq_ignore_ascii_case(name))
        .and_then(|style| style.portable.as_deref())
        .unwrap_or("Other")
}

pub struct Styles {
    /// The file's `w:style` elements by their id.
    by_id: HashMap<String, Node>,
    /// Those and the latent ones, by their stored and their English name in lower case.
    by_name: HashMap<String, Node>,
    /// Holds the built-in styles that the file lacks, until they are used.
    pub latent: Node,
    /// The style of paragraphs that name none.
    pub normal: Option<Node>,
    run_defaults: Option<Node>,
    pub paragraph_defaults: Option<Node>,
    pub locale: Locale,
}

impl Styles {
    pub fn read(xml: &mut Xml, root: Option<Node>) -> anyhow::Result<Self> {
        let defaults = |path: [&str; 2]| xml.at(xml.child(root?, "w:docDefaults")?, &path);
        let run_defaults = defaults(["w:rPrDefault", "w:rPr"]);
        let paragraph_defaults = defaults(["w:pPrDefault", "w:pPr"]);
        let own =
            Vec::from_iter(root.into_iter().flat_map(|root| xml.children_named(root, "w:style")));
        let normal = own.iter().copied().find(|style| {
            kind(xml, *style) == "paragraph" && xml.flag(*style, "w:default") == Some(true)
        });
        let (by_id, by_name) = Default::default();
        let latent = xml.fragment(&format!(
            "<w:styles>{}</w:styles>",
            String::from_iter(built_in_styles::ALL.iter().map(|style| style.definition()))
        ))?;
        let mut styles = Self {
            by_id,
            by_name,
            latent,
            normal,
            run_defaults,
            paragraph_defaults,
            locale: Locale::American,
        };
        for style in own {
            styles.add(xml, style);
        }
        for style in Vec::from_iter(xml.children(latent)) {
            match styles.named(stored_name(xml, style)) {
                Some(_) => xml.detach(style),
                None => styles.add(xml, style),
            }
        }
        Ok(styles)
    }

    pub fn add(&mut self, xml: &Xml, style: Node) {
        self.by_id.extend(xml.attribute(style, "w:styleId").map(|id| (id.to_owned(), style)));
        for name in
            [stored_name(xml, style).to_lowercase(), english_name(xml, style).to_lowercase()]
        {
            self.by_name.entry(name).or_insert(style);
        }
    }

    pub fn remove(&mut self, style: Node) {
        self.by_id.retain(|_, other| *other != style);
        self.by_name.retain(|_, other| *other != style);
    }

    pub fn with_id(&self, id: &str) -> Option<Node> {
        self.by_id.get(id).copied()
    }

    pub fn named(&self, name: &str) -> Option<Node> {
        self.by_name.get(&name.to_lowercase()).copied()
    }

    pub fn is_latent(&self, xml: &Xml, style: Node) -> bool {
        xml.parent(style) == Some(self.latent)
    }

    /// The style of a paragraph, a run or a table, or the one that a style is based on.
    pub fn of(&self, xml: &Xml, owner: Node) -> Option<Node> {
        let (path, usual): (&[&str], _) = match xml.local_name(owner) {
            "p" => (&["w:pPr", "w:pStyle"], self.normal),
            "tbl" => (&["w:tblPr", "w:tblStyle"], None),
            "style" => (
                &["w:basedOn"],
                if self.is_latent(xml, owner) { self.usual_base(xml, owner) } else { None },
            ),
            _ => (&["w:rPr", "w:rStyle"], None),
        };
        xml.attribute_at(owner, path, "w:val").and_then(|id| self.with_id(id)).or(usual)
    }

    /// What Word bases a built-in style on.
    fn usual_base(&self, xml: &Xml, style: Node) -> Option<Node> {
        let base = match kind(xml, style) {
            "paragraph" => self.normal,
            "character" => self.named("Default Paragraph Font"),
            _ => self.named("Normal Table"),
        };
        base.filter(|base| *base != style)
    }

    /// The style of `owner`, and then the styles that that is based on.
    pub fn chain<'a>(&'a self, xml: &'a Xml, owner: Node) -> impl Iterator<Item = Node> + 'a {
        std::iter::successors(self.of(xml, owner), |style| self.of(xml, *style))
            .take(MAX_CHAIN_DEPTH)
    }

    /// Each `w:rPr` that applies to a run of `paragraph` besides its own, the strongest first.
    pub fn run_layers<'a>(
        &'a self,
        xml: &'a Xml,
        paragraph: Node,
        run: Node,
    ) -> impl Iterator<Item = Node> + 'a {
        let styles = self.chain(xml, run).chain(self.chain(xml, paragraph));
        styles.filter_map(|style| xml.child(style, "w:rPr")).chain(self.run_defaults)
    }

    /// Whether a run property such as `w:b` or `w:vanish` is switched on.
    pub fn is_on(&self, xml: &Xml, paragraph: Node, run: Node, name: &str) -> bool {
        let mut layers =
            run_properties(xml, run).into_iter().chain(self.run_layers(xml, paragraph, run));
        layers.find_map(|layer| xml.child(layer, name)).is_some_and(|switch| is_on(xml, switch))
    }

    /// The `w:val` of a paragraph property, such as `["w:pPr", "w:jc"]`.
    pub fn paragraph_value<'a>(
        &self,
        xml: &'a Xml,
        paragraph: Node,
        path: &[&str],
    ) -> Option<&'a str> {
        [paragraph]
            .into_iter()
            .chain(self.chain(xml, paragraph))
            .find_map(|owner| xml.attribute_at(owner, path, "w:val"))
    }
}
