//! Defining styles, and applying them.

use std::collections::HashMap;

use super::built_in_styles;
use super::font::NOT_FORMATTING;
use super::properties::{ensure, ensure_run_properties, is_apart};
use super::styles::{is_custom, is_implied, kind, stored_name};
use crate::ooxml::{Node, is_xml_character};
use crate::profile::{Locale, Profile};
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::file::parts;
use crate::word::positions::range::Span;

fn unknown(name: &str) -> Error {
    Error::invalid_argument(format!("There is no style named {name:?}."))
}

impl WordDocument {
    /// By its English name.
    pub(crate) fn style_named(&self, name: &str) -> Result<Node> {
        self.styles.named(name).ok_or_else(|| unknown(name))
    }

    /// By its name in the user's language.
    pub(crate) fn style_shown_as(&self, name: &str) -> Result<Node> {
        self.styles.shown_as(self.xml(), name).ok_or_else(|| unknown(name))
    }

    /// The style for a `Word.BuiltInStyleName`.
    pub(crate) fn portable_style(&self, name: &str) -> Result<Node> {
        self.style_named(
            built_in_styles::ALL
                .iter()
                .find(|style| style.portable.as_deref() == Some(name))
                .map_or("", |style| &style.name),
        )
    }

    /// Adds a `w:style` to the file, under a free id that is made from its name in the user's
    /// language, and returns that.
    pub(crate) fn define_style(&mut self, style: Node) -> Result<String> {
        let name = match self.styles.locale {
            Locale::American => stored_name(self.xml(), style).to_owned(),
            Locale::Dutch => self.styles.shown_name(self.xml(), style),
        };
        let words = name
            .split(|character: char| !character.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        let stem = String::from_iter(words.map(|word| {
            if word == "toc" { "TOC".into() } else { word[..1].to_uppercase() + &word[1..] }
        }));
        let stem =
            if stem.is_empty() { "Style".into() } else { stem.replace("Annotation", "Comment") };
        let mut ids =
            [stem.clone()].into_iter().chain((1..).map(|number| format!("{stem}{number}")));
        let id = ids.find(|id| self.styles.with_id(id).is_none()).unwrap_or_default();
        let root = self.edit_part("styles")?;
        self.package.xml.set_attribute(style, "w:styleId", &id);
        self.package.xml.append(root, style);
        self.styles.add(&self.package.xml, style);
        Ok(id)
    }

    /// The id of a style, which is added to the file if it is latent.
    pub(crate) fn use_style(&mut self, style: Node) -> Result<String> {
        if !self.styles.is_latent(self.xml(), style) {
            return Ok(self.xml().attribute(style, "w:styleId").unwrap_or_default().to_owned());
        }
        let base = self.styles.of(self.xml(), style);
        let id = self.define_style(style)?;
        self.refer_to_style(
            style,
            "w:basedOn",
            base.filter(|base| !self.styles.is_latent(self.xml(), *base)),
        )?;
        if let name @ ("List Bullet" | "List Number") = stored_name(self.xml(), style) {
            let list = self.add_list(name == "List Bullet")?;
            self.set_numbering(style, Some((list, 0)));
        }
        Ok(id)
    }

    /// The id of a built-in style, by the name that files have for it.
    pub(crate) fn built_in_id(&mut self, name: &str) -> Result<String> {
        self.use_style(self.style_named(name)?).map(|id| crate::ooxml::escape(&id))
    }

    /// Sets or removes a property that names a style, such as `w:basedOn` or `w:pStyle`.
    pub(crate) fn refer_to_style(
        &mut self,
        holder: Node,
        name: &str,
        style: Option<Node>,
    ) -> Result<()> {
        let id = style.map(|style| self.use_style(style)).transpose()?;
        self.set_property(
            holder,
            name,
            id.as_deref().map(|id| [("w:val", id)]).as_ref().map(|attributes| &attributes[..]),
        );
        Ok(())
    }

    pub(crate) fn add_style(&mut self, name: &str, kind: &str) -> Result<Node> {
        if name.trim().is_empty()
            || name.len() > 253
            || !name.chars().all(is_xml_character)
            || self.styles.named(name).or(self.styles.shown_as(self.xml(), name)).is_some()
        {
            return Err(Error::invalid_argument(format!("A new style cannot be named {name:?}.")));
        } else if kind == "List" {
            return Err(Error::lacks("list styles"));
        }
        let style = self
            .package
            .xml
            .element("w:style", &[("w:type", &kind.to_lowercase()), ("w:customStyle", "1")]);
        self.set_property(style, "w:name", Some(&[("w:val", name)]));
        self.define_style(style)?;
        let base = if kind == "Paragraph" { self.styles.normal } else { None };
        self.refer_to_style(style, "w:basedOn", base)?;
        Ok(style)
    }

    pub(crate) fn set_base_style(&mut self, style: Node, name: &str) -> Result<()> {
        let xml = self.xml();
        let base = if name.is_empty() { None } else { Some(self.style_shown_as(name)?) };
        let is_wrong = |base| {
            kind(xml, base) != kind(xml, style)
                || base == style
                || self.styles.chain(xml, base).any(|ancestor| ancestor == style)
        };
        if base.is_some_and(is_wrong) {
            return Err(Error::invalid_argument(format!("The style cannot be based on {name:?}.")));
        }
        self.use_style(style)?;
        self.refer_to_style(style, "w:basedOn", base)
    }

    /// What had the style is left with none.
    pub(crate) fn delete_style(&mut self, style: Node) -> Result<()> {
        if !is_custom(self.xml(), style) {
            return Err(Error::lacks("deleting a built-in style"));
        }
        let id = self.use_style(style)?;
        let styles = self.edit_part("styles")?;
        for root in parts::with_text(&mut self.package, &self.part)?.into_iter().chain([styles]) {
            let xml = self.xml();
            let names_it = |node: &Node| {
                matches!(
                    xml.local_name(*node),
                    "pStyle" | "rStyle" | "tblStyle" | "basedOn" | "next" | "link"
                ) && xml.attribute(*node, "w:val") == Some(&id)
            };
            for reference in Vec::from_iter(xml.descendants(root).filter(names_it)) {
                self.touch(reference);
                self.package.xml.detach(reference);
            }
        }
        self.styles.remove(style);
        self.package.xml.detach(style);
        Ok(())
    }

    /// The style that all of a span has, a character style before a paragraph's.
    pub(crate) fn style_of_span(&self, span: Span) -> Result<Option<Node>> {
        let xml = self.xml();
        let owners = self.owners(span)?;
        let shared = |styles: Vec<Option<Node>>| {
            styles[0].filter(|first| styles.iter().all(|style| *style == Some(*first)))
        };
        let of_runs = shared(owners.iter().map(|owner| self.styles.of(xml, owner.node)).collect());
        Ok(of_runs.or(shared(
            self.paragraphs_of(span)?
                .into_iter()
                .map(|paragraph| self.styles.of(xml, paragraph))
                .collect(),
        )))
    }

    /// A paragraph style goes to each paragraph that the span touches.
    pub(crate) fn apply_style(&mut self, span: Span, style: Node) -> Result<()> {
        match kind(self.xml(), style) {
            "paragraph" => self
                .paragraphs_of(span)?
                .into_iter()
                .try_for_each(|paragraph| self.style_paragraph(paragraph, style)),
            "character" => {
                let style = Some(style).filter(|style| !is_implied(self.xml(), *style));
                self.edit_owners(span)?.into_iter().try_for_each(|owner| {
                    let properties = ensure_run_properties(&mut self.package.xml, owner.node);
                    self.refer_to_style(properties, "w:rStyle", style)
                })
            }
            _ => Err(Error::invalid_argument("Text cannot have a style of this kind.")),
        }
    }

    /// What becomes of direct formatting is not documented. The desktop profiles remove the
    /// paragraph's, and the characters' where it is on most of them; the web profile keeps it all.
    fn style_paragraph(&mut self, paragraph: Node, style: Node) -> Result<()> {
        self.check_unlocked(paragraph)?;
        let properties = ensure(&mut self.package.xml, paragraph, "w:pPr");
        self.refer_to_style(
            properties,
            "w:pStyle",
            Some(style).filter(|style| Some(*style) != self.styles.normal),
        )?;
        if self.profile == Profile::Web {
            return Ok(());
        }
        self.reset(properties, &["pStyle", "bidi", "cnfStyle"]);
        let xml = self.xml();
        let atoms = self.atoms(paragraph);
        let mut uses: HashMap<String, (usize, Vec<Node>)> = HashMap::new();
        for run in atoms.chunk_by(|one, next| one.run == next.run) {
            let Some(properties) = xml.child(run[0].run, "w:rPr") else { continue };
            let is_format = |property: &Node| {
                xml.prefix(*property) == "w"
                    && !is_apart(xml, *property)
                    && !NOT_FORMATTING.contains(&xml.local_name(*property))
            };
            for property in xml.children(properties).filter(is_format) {
                let (count, lists) =
                    uses.entry(format!("w:{}", xml.local_name(property))).or_default();
                *count += run.len();
                lists.push(properties);
            }
        }
        for (name, (_, lists)) in uses.into_iter().filter(|(_, (count, _))| count * 2 > atoms.len())
        {
            for properties in lists {
                self.set_property(properties, &name, None);
            }
        }
        Ok(())
    }
}
