//! Lists, each of which is known by its `w:num`. Levels count from 0.

use serde_json::Value;

use super::paragraph_format::indent_twips;
use super::properties::{ensure, put};
use crate::ooxml::{Node, is_xml_character};
use crate::protocol::{Error, Result};
use crate::word::WordDocument;

pub const LEVELS: usize = 9;

/// A `Word.ListBullet`, its character and its font.
const BULLETS: [(&str, char, &str); 6] = [
    ("Solid", '\u{f0b7}', "Symbol"),
    ("Hollow", 'o', "Courier New"),
    ("Square", '\u{f0a7}', "Wingdings"),
    ("Diamonds", '\u{f076}', "Wingdings"),
    ("Arrow", '\u{f0d8}', "Wingdings"),
    ("Checkmark", '\u{f0fc}', "Wingdings"),
];

fn check_level(level: usize) -> Result<()> {
    if level < LEVELS {
        Ok(())
    } else {
        Err(Error::invalid_argument("A list's levels are 0 to 8."))
    }
}

impl WordDocument {
    /// The list and the level of a paragraph or a style.
    pub(crate) fn list_item(&self, owner: Node) -> Option<(Node, usize)> {
        let value =
            |name| self.styles.paragraph_value(self.xml(), owner, &["w:pPr", "w:numPr", name]);
        let list = self.with_id("num", value("w:numId")?)?;
        Some((
            list,
            value("w:ilvl").and_then(|level| level.parse().ok()).unwrap_or(0).min(LEVELS - 1),
        ))
    }

    pub(crate) fn list_id(&self, list: Node) -> u64 {
        self.xml().number(list, "w:numId").unwrap_or_default()
    }

    /// The `w:abstractNum` of a list. One that only names a list style stands for that style's.
    pub(crate) fn definition(&self, list: Node) -> Option<Node> {
        let direct = |list| {
            self.with_id(
                "abstractNum",
                self.xml().attribute_at(list, &["w:abstractNumId"], "w:val")?,
            )
        };
        let own = direct(list)?;
        let style = self
            .xml()
            .attribute_at(own, &["w:numStyleLink"], "w:val")
            .and_then(|id| self.styles.with_id(id));
        style.and_then(|style| direct(self.list_item(style)?.0)).or(Some(own))
    }

    pub(crate) fn for_level(&self, parent: Node, name: &str, level: usize) -> Option<Node> {
        self.xml()
            .children_named(parent, name)
            .find(|child| self.xml().number(*child, "w:ilvl") == Some(level))
    }

    pub(crate) fn level(&self, list: Node, level: usize) -> Option<Node> {
        let own = self
            .for_level(list, "w:lvlOverride", level)
            .and_then(|custom| self.xml().child(custom, "w:lvl"));
        own.or_else(|| self.for_level(self.definition(list)?, "w:lvl", level))
    }

    /// A `Word.ListLevelType`.
    pub(crate) fn level_type(&self, list: Node, level: usize) -> &'static str {
        match self.level(list, level) {
            Some(definition) if self.xml().child(definition, "w:lvlPicBulletId").is_some() => {
                "Picture"
            }
            Some(definition)
                if self.xml().attribute_at(definition, &["w:numFmt"], "w:val")
                    == Some("bullet") =>
            {
                "Bullet"
            }
            _ => "Number",
        }
    }

    /// Adds a `w:abstractNum` or a `w:num` under a new id, and returns that.
    pub(crate) fn add_numbering(&mut self, node: Node) -> Result<String> {
        let root = self.edit_part("numbering")?;
        let name = self.xml().local_name(node).to_owned();
        let xml = &mut self.package.xml;
        let attribute = format!("w:{name}Id");
        let id = (xml
            .children(root)
            .filter_map(|child| xml.number::<u64>(child, &attribute))
            .max()
            .unwrap_or(0)
            + 1)
        .to_string();
        xml.set_attribute(node, &attribute, &id);
        put(xml, root, node);
        self.register(node);
        Ok(id)
    }

    pub(crate) fn add_list(&mut self, has_bullets: bool) -> Result<Node> {
        let definition = self.package.xml.element("w:abstractNum", &[]);
        let id = self.add_numbering(definition)?;
        let list = self.make(&format!(r#"<w:num><w:abstractNumId w:val="{id}"/></w:num>"#))?;
        self.add_numbering(list)?;
        for level in 0..LEVELS {
            if has_bullets {
                self.set_bullet(list, level, BULLETS[level % 3].0, None, None)?
            } else {
                self.set_level_numbering(list, level, "Arabic", &[level.into(), ".".into()])?
            }
        }
        Ok(list)
    }

    /// The level's `w:lvl`, which is added if the list lacks it.
    fn edit_level(&mut self, list: Node, level: usize) -> Result<Node> {
        check_level(level)?;
        self.touch(list);
        if let Some(found) = self.level(list, level) {
            return Ok(found);
        }
        let definition = self.definition(list).ok_or_else(Error::not_found)?;
        let left = 720 * (level + 1);
        let new = self.make(&format!(
            "<w:lvl w:ilvl=\"{level}\"><w:start w:val=\"1\"/><w:lvlJc w:val=\"left\"/><w:pPr>\
             <w:ind w:left=\"{left}\" w:hanging=\"360\"/></w:pPr></w:lvl>"
        ))?;
        self.package.xml.append(definition, new);
        Ok(new)
    }

    fn set_label(
        &mut self,
        list: Node,
        level: usize,
        format: &str,
        text: &str,
        font: Option<&str>,
    ) -> Result<()> {
        if !text.chars().chain(font.unwrap_or_default().chars()).all(is_xml_character) {
            return Err(Error::invalid_argument("The label holds a control character."));
        }
        let level = self.edit_level(list, level)?;
        self.set_property(level, "w:numFmt", Some(&[("w:val", format)]));
        self.set_property(level, "w:lvlText", Some(&[("w:val", text)]));
        self.set_property(level, "w:lvlPicBulletId", None);
        let properties = ensure(&mut self.package.xml, level, "w:rPr");
        self.set_property(
            properties,
            "w:rFonts",
            font.map(|font| [("w:ascii", font), ("w:hAnsi", font)])
                .as_ref()
                .map(|attributes| &attributes[..]),
        );
        Ok(())
    }

    pub(crate) fn set_bullet(
        &mut self,
        list: Node,
        level: usize,
        name: &str,
        code: Option<u32>,
        font: Option<&str>,
    ) -> Result<()> {
        let known = BULLETS
            .iter()
            .find(|(known, ..)| *known == name)
            .map(|&(_, symbol, font)| (symbol, Some(font)));
        let custom = code.and_then(char::from_u32).map(|character| (character, font));
        let (character, font) = known
            .or(custom)
            .ok_or_else(|| Error::invalid_argument("A custom bullet needs a character."))?;
        self.set_label(list, level, "bullet", &character.to_string(), font)
    }

    /// `pattern` has texts, and numbers that stand for the counts of those levels. Without one,
    /// there is no full stop.
    pub(crate) fn set_level_numbering(
        &mut self,
        list: Node,
        level: usize,
        name: &str,
        pattern: &[Value],
    ) -> Result<()> {
        let piece = |part: &Value| match (part.as_str(), part.as_u64()) {
            (Some(text), _) => Ok(text.to_owned()),
            (_, Some(of)) if of <= level as u64 => Ok(format!("%{}", of + 1)),
            _ => Err(Error::invalid_argument(
                "A label can show only its own level and those above it.",
            )),
        };
        let text = if pattern.is_empty() {
            piece(&level.into())?
        } else {
            pattern.iter().map(piece).collect::<Result<_>>()?
        };
        let format =
            if name == "Arabic" { "decimal".into() } else { name[..1].to_lowercase() + &name[1..] };
        self.set_label(list, level, &format, &text, None)
    }

    pub(crate) fn set_level_start(&mut self, list: Node, level: usize, start: u16) -> Result<()> {
        let own = self.edit_level(list, level)?;
        let start = start.to_string();
        self.set_property(own, "w:start", Some(&[("w:val", &start)]));
        let restart = self
            .for_level(list, "w:lvlOverride", level)
            .and_then(|custom| self.xml().child(custom, "w:startOverride"));
        if let Some(restart) = restart {
            self.package.xml.set_attribute(restart, "w:val", &start);
        }
        Ok(())
    }

    pub(crate) fn set_level_indents(
        &mut self,
        list: Node,
        level: usize,
        text: f64,
        label: f64,
    ) -> Result<()> {
        let text = indent_twips(text)?;
        let label = indent_twips(label)?;
        let level = self.edit_level(list, level)?;
        let properties = ensure(&mut self.package.xml, level, "w:pPr");
        self.set_attributes(
            properties,
            "w:ind",
            &[("w:left", Some(&text.to_string())), ("w:start", None)],
        );
        self.set_first_line(properties, label);
        Ok(())
    }

    /// Puts a paragraph or a style at a level of a list, or into none.
    pub(crate) fn set_numbering(&mut self, owner: Node, item: Option<(Node, usize)>) {
        let properties = ensure(&mut self.package.xml, owner, "w:pPr");
        self.set_property(properties, "w:numPr", None);
        // List 0 switches a style's numbering off.
        let off = || self.list_item(owner).map(|_| (0, 0));
        if let Some((id, level)) =
            item.map(|(list, level)| (self.list_id(list), level)).or_else(off)
        {
            self.begin_change(properties);
            let numbering = ensure(&mut self.package.xml, properties, "w:numPr");
            for (name, value) in [("w:ilvl", level.to_string()), ("w:numId", id.to_string())] {
                let child = self.package.xml.element(name, &[("w:val", &value)]);
                self.package.xml.append(numbering, child);
            }
        }
    }

    pub(crate) fn set_item_level(&mut self, paragraph: Node, level: usize) -> Result<()> {
        check_level(level)?;
        let (list, _) = self.list_item(paragraph).ok_or_else(Error::not_found)?;
        self.set_numbering(paragraph, Some((list, level)));
        Ok(())
    }

    /// A new list has bullets. An item cannot join a list (OfficeDev/office-js#2307), and indents
    /// that the paragraph has of its own stay in force (#6524).
    pub(crate) fn join_list(
        &mut self,
        paragraph: Node,
        list: Option<Node>,
        level: usize,
    ) -> Result<Node> {
        check_level(level)?;
        self.check_unlocked(paragraph)?;
        if self.list_item(paragraph).is_some() {
            return Err(Error::general("The paragraph is already a list item."));
        }
        let list = list.map_or_else(|| self.add_list(true), Ok)?;
        self.set_numbering(paragraph, Some((list, level)));
        if self.styles.of(self.xml(), paragraph) == self.styles.normal {
            let properties = ensure(&mut self.package.xml, paragraph, "w:pPr");
            self.refer_to_style(properties, "w:pStyle", Some(self.style_named("List Paragraph")?))?;
        }
        Ok(list)
    }
}
