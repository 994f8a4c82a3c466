//! `insertSlidesFromBase64`: copying slides from another presentation, with all that they point to.

use std::collections::HashMap;

use anyhow::Context;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;

use super::Deck;
use super::slides::Slide;
use crate::ooxml::Relationship;
use crate::profile::Profile;
use crate::protocol::{Document, Error, Result};

/// `PowerPoint.InsertSlideOptions`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    formatting: Option<Formatting>,
    source_slide_ids: Option<Vec<String>>,
    target_slide_id: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Formatting {
    KeepSourceFormatting,
    UseDestinationTheme,
}

struct Import {
    source: Deck,
    /// The name here of each part of the source that has one.
    names: HashMap<String, String>,
}

impl Deck {
    pub(super) fn import(&mut self, base64: &str, options: Options) -> Result<()> {
        let source = BASE64_STANDARD
            .decode(base64)
            .ok()
            .and_then(|bytes| Self::open(bytes, self.profile).ok());
        let source = source
            .ok_or_else(|| Error::invalid_argument("The file is not a presentation in Base64."))?;
        let place = |deck: &Self, id: &String| {
            let place = deck.order.iter().position(|slide| deck.slides[*slide].page.has_id(id));
            place.ok_or_else(|| Error::new("SlideNotFound", format!("There is no slide {id}.")))
        };
        let at = options
            .target_slide_id
            .map(|id| place(self, &id))
            .transpose()?
            .map_or(0, |place| place + 1);
        let chosen: Vec<usize> = match &options.source_slide_ids {
            Some(ids) => ids.iter().map(|id| place(&source, id)).collect::<Result<_>>()?,
            None => source.order.clone(),
        };
        let chosen: Vec<Slide> = source
            .order
            .iter()
            .filter(|slide| chosen.contains(slide))
            .map(|slide| source.slides[*slide].clone())
            .collect();
        let mut import = Import { source, names: HashMap::new() };

        // Their names come first, as they can link to each other.
        for slide in &chosen {
            self.match_layout(
                &mut import,
                slide,
                options.formatting == Some(Formatting::UseDestinationTheme),
            )?;
            self.copy_part(&mut import, &slide.page.part)?;
        }
        for (offset, slide) in chosen.iter().enumerate() {
            self.copy_related(&mut import, &slide.page.part)?;
            if self.profile == Profile::Mac {
                self.renumber_shapes(&import.names[&slide.page.part])?;
            }
            self.list_slide(&import.names[&slide.page.part], at + offset)?;
        }
        Ok(())
    }

    /// Reports differ on whether shapes keep their ids, so the profiles do.
    fn renumber_shapes(&mut self, part: &str) -> Result<()> {
        let root = self.package.tree(part)?;
        let mut ids = HashMap::new();
        self.package.touch(part);
        let xml = &mut self.package.xml;
        let nodes = Vec::from_iter(xml.descendants(root));
        for id in nodes
            .iter()
            .filter(|node| xml.is(**node, "p:cNvPr"))
            .filter_map(|node| xml.attribute(*node, "id"))
        {
            let next = (ids.len() + 1).to_string();
            ids.entry(id.to_owned()).or_insert(next);
        }
        for node in nodes {
            let name = if matches!(xml.local_name(node), "cNvPr" | "stCxn" | "endCxn") {
                "id"
            } else {
                "spid"
            };
            if let Some(new) = xml.attribute(node, name).and_then(|id| ids.get(id)) {
                xml.set_attribute(node, name, new);
            }
        }
        Ok(())
    }

    /// Finds a layout here for the slide, or else brings its master along.
    fn match_layout(&mut self, import: &mut Import, slide: &Slide, uses_ours: bool) -> Result<()> {
        if import.names.contains_key(&slide.layout.part) {
            return Ok(());
        }
        let look = |deck: &mut Self, master: &str, layout: &str| -> anyhow::Result<_> {
            let theme = deck
                .package
                .related(master, "theme")?
                .map(|theme| deck.package.bytes(&theme))
                .transpose()?;
            let master = deck.package.tree(master)?;
            let layout = deck.package.bytes(layout)?;
            let shapes = deck.xml().child(master, "p:cSld").map(|content| deck.xml().text(content));
            Ok((theme, shapes, layout))
        };
        let wanted = look(&mut import.source, &slide.master.part, &slide.layout.part)?;
        let ours = self.masters.iter().flat_map(|master| {
            master.layouts.iter().map(|layout| (master.page.clone(), layout.clone()))
        });
        let kind = import.source.xml().attribute(slide.layout.root, "type");
        let mut best = None;
        for (master, layout) in ours.collect::<Vec<_>>() {
            let is_same = look(self, &master.part, &layout.part)? == wanted;
            let fit = (
                is_same,
                layout.name == slide.layout.name,
                self.xml().attribute(layout.root, "type") == kind,
            );
            if (is_same || uses_ours) && best.as_ref().is_none_or(|(best, _)| fit > *best) {
                best = Some((fit, layout.part));
            }
        }
        if let Some((_, layout)) = best {
            import.names.insert(slide.layout.part.clone(), layout);
            return Ok(());
        }
        // A master comes with all its layouts, even those that have a match here.
        let matched = std::mem::take(&mut import.names);
        let master = self.copy_all(import, &slide.master.part)?;
        import.names.extend(matched);
        self.list_master(&master)
    }

    fn copy_part(&mut self, import: &mut Import, part: &str) -> Result<String> {
        let name = self.package.free_name(part);
        let source = &mut import.source.package;
        self.package.put(&name, &source.content_type(part)?, source.bytes(part)?)?;
        import.names.insert(part.to_owned(), name.clone());
        Ok(name)
    }

    fn copy_all(&mut self, import: &mut Import, part: &str) -> Result<String> {
        let name = self.copy_part(import, part)?;
        self.copy_related(import, part)?;
        Ok(name)
    }

    /// A link to a slide that does not come along is dropped.
    fn copy_related(&mut self, import: &mut Import, part: &str) -> Result<()> {
        let name = import.names[part].clone();
        let mut kept = Vec::new();
        let mut dropped = Vec::new();
        for relationship in import.source.package.relationships(part)? {
            let target = match (import.names.get(&relationship.target), relationship.kind()) {
                _ if relationship.external => relationship.target.clone(),
                (Some(known), _) => known.clone(),
                (None, kind)
                    if kind == "slide" || !import.source.package.has(&relationship.target) =>
                {
                    dropped.push(relationship.id.clone());
                    relationship.target.clone()
                }
                (None, "notesMaster") => self.notes_master(import, &relationship.target)?,
                (None, "comments") => self.copy_comments(import, &relationship.target)?,
                (None, _) => self.copy_all(import, &relationship.target)?,
            };
            kept.push(Relationship { target, ..relationship });
        }
        self.package.put_relationships(&name, &kept);
        Ok(dropped.iter().try_for_each(|id| self.package.unlink(&name, id))?)
    }

    /// A presentation has only one.
    fn notes_master(&mut self, import: &mut Import, part: &str) -> Result<String> {
        if let Some(ours) = self.package.related(&self.part, "notesMaster")? {
            return Ok(ours);
        }
        let name = self.copy_all(import, part)?;
        self.list_notes_master(&name)?;
        Ok(name)
    }

    /// Each comment's author is found among ours by name, or added to them.
    fn copy_comments(&mut self, import: &mut Import, part: &str) -> Result<String> {
        let source = &mut import.source;
        let theirs = source.package.related_tree(&source.part, "commentAuthors")?;
        let root = source.package.tree(part)?;
        let theirs = if source.xml().is(root, "p:cmLst") { theirs } else { None };
        let theirs = theirs.ok_or_else(|| Error::lacks("importing threaded comments"))?;
        if self.package.related(&self.part, "commentAuthors")?.is_none() {
            let empty = self.package.xml.fragment("<p:cmAuthorLst/>")?;
            let kind = "commentAuthors";
            let text = self.xml().serialize(empty)?;
            let content_type =
                format!("application/vnd.openxmlformats-officedocument.presentationml.{kind}+xml");
            self.package.add(&self.part, kind, "ppt/commentAuthors.xml", &content_type, &text)?;
        }
        let list = self
            .package
            .related(&self.part, "commentAuthors")?
            .context("the authors are missing")?;
        let name = self.copy_all(import, part)?;
        let ours = self.package.tree(&list)?;
        let comments = self.package.tree(&name)?;
        let xml = &mut self.package.xml;
        let source = import.source.xml();
        for comment in xml.children(comments).collect::<Vec<_>>() {
            let author = source.children(theirs).find(|author| {
                source.attribute(*author, "id") == xml.attribute(comment, "authorId")
            });
            let [name, initials] = ["name", "initials"]
                .map(|key| author.and_then(|author| source.attribute(author, key)).unwrap_or(""));
            let known =
                xml.children(ours).find(|author| xml.attribute(*author, "name") == Some(name));
            let author = known.unwrap_or_else(|| {
                let id = xml
                    .children(ours)
                    .filter_map(|author| xml.number::<u64>(author, "id"))
                    .max()
                    .map_or(0, |id| id + 1)
                    .to_string();
                let author = xml.element(
                    "p:cmAuthor",
                    &[("id", &id), ("name", name), ("initials", initials), ("clrIdx", &id)],
                );
                xml.append(ours, author);
                author
            });
            let index = (xml.number(author, "lastIdx").unwrap_or(0_u64) + 1).to_string();
            let id = xml.attribute(author, "id").unwrap_or_default().to_owned();
            for (node, key, value) in
                [(author, "lastIdx", &index), (comment, "idx", &index), (comment, "authorId", &id)]
            {
                xml.set_attribute(node, key, value);
            }
        }
        self.package.touch(&list);
        self.package.touch(&name);
        Ok(name)
    }
}
