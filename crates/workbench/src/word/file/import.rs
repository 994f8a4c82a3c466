//! Bringing content into the document, with the styles, lists, notes and parts that it refers to.

use std::collections::{HashMap, HashSet};

use super::source::{Source, unsound};
use crate::ooxml::{Node, Relationship};
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::formatting::styles::stored_name;
use crate::word::positions::anchors::is_marker;
use crate::word::positions::story::edge;

struct Import<'a> {
    doc: &'a mut WordDocument,
    source: Source,
    /// What each thing is called in the document, by its kind and by what the source calls it.
    ids: HashMap<(String, String), Option<String>>,
    /// The new comments, by the source's id of their last paragraph.
    comments: HashMap<String, Node>,
}

/// Copies of the source's blocks that are fit to go below `root`.
pub fn import(doc: &mut WordDocument, source: Source, root: Node) -> Result<Vec<Node>> {
    let blocks = source.blocks.clone();
    let main = source.main.clone();
    let mut import = Import { doc, source, ids: HashMap::new(), comments: HashMap::new() };
    let copies = import.bring(&blocks, &main, root)?;
    import.threads().map(|()| copies)
}

impl Import<'_> {
    /// What `make` gives the first time that it is asked for this kind and id. It may say so
    /// sooner, in `ids`.
    fn once(
        &mut self,
        kind: &str,
        id: &str,
        make: impl FnOnce(&mut Self) -> Result<Option<String>>,
    ) -> Result<Option<String>> {
        let key = (kind.to_owned(), id.to_owned());
        if let Some(known) = self.ids.get(&key) {
            return Ok(known.clone());
        }
        self.ids.insert(key.clone(), None);
        let new = make(self)?;
        self.ids.insert(key, new.clone());
        Ok(new)
    }

    /// Copies of `nodes`, which are in the source's part `from`, that are fit to go below `root`.
    fn bring(&mut self, nodes: &[Node], from: &str, root: Node) -> Result<Vec<Node>> {
        let xml = &mut self.doc.package.xml;
        let holder = xml.element("w:body", &[]);
        for &node in nodes {
            let copy = xml.copy_for(root, node);
            xml.append(holder, copy);
        }
        let all = Vec::from_iter(xml.descendants(holder).skip(1));
        let present = HashSet::from_iter(all.iter().filter_map(|node| {
            Some(format!("{} {}", xml.local_name(*node), xml.attribute(*node, "w:id")?))
        }));
        for node in all {
            self.relationships(node, from, root)?;
            self.element(node, &present)?;
        }
        let copies = Vec::from_iter(self.doc.xml().children(holder));
        for copy in copies.iter() {
            self.doc.package.xml.detach(*copy);
        }
        Ok(copies)
    }

    /// Gives an element the document's ids, or drops it. `present` has the name and id of each that
    /// comes with it.
    fn element(&mut self, node: Node, present: &HashSet<String>) -> Result<()> {
        let xml = &mut self.doc.package.xml;
        let name = xml.local_name(node).to_owned();
        let [id, value, label] = ["w:id", "w:val", "w:name"]
            .map(|attribute| xml.attribute(node, attribute).unwrap_or_default().to_owned());
        let fresh = |import: &mut Self| Ok(Some(import.doc.revisions.next_id()));
        let has = |name: &str| present.contains(&format!("{name} {id}"));
        let (attribute, new) = match &*name {
            "p" | "tr" => {
                for attribute in ["w14:paraId", "w14:textId"] {
                    xml.remove_attribute(node, attribute);
                }
                return Ok(());
            }
            "t" | "delText"
                if xml.prefix(node) == "w"
                    && xml.attribute(node, "xml:space") != Some("preserve") =>
            {
                let text = xml.text(node);
                if text.trim_ascii() != text {
                    xml.set_text(node, text.trim_ascii());
                }
                return Ok(());
            }
            "pStyle" | "rStyle" | "tblStyle" | "basedOn" | "next" | "link" => {
                ("w:val", self.style(&value)?)
            }
            "numId" if value != "0" => ("w:val", self.list(&value)?),
            "footnoteReference" | "endnoteReference" => {
                ("w:id", self.annotation(&name[..name.len() - "Reference".len()], &id)?)
            }
            "commentReference" | "commentRangeStart" | "commentRangeEnd"
                if has("commentReference") =>
            {
                ("w:id", self.annotation("comment", &id)?)
            }
            "docPr" => ("id", fresh(self)?),
            "id" if !value.is_empty() => ("w:val", self.once("control", &value, fresh)?),
            _ if is_marker(xml, node) => {
                let kind = name.trim_end_matches("Start").trim_end_matches("End");
                let is_taken = kind == "bookmark"
                    && (self.doc.bookmark(&label).is_some()
                        || self.ids.contains_key(&("name".into(), label.to_lowercase())));
                let is_sound = kind != "commentRange"
                    && has(&format!("{kind}Start"))
                    && has(&format!("{kind}End"))
                    && !is_taken;
                if is_sound && !label.is_empty() {
                    self.ids.insert(("name".into(), label.to_lowercase()), None);
                }
                (
                    "w:id",
                    self.once(kind, &id, |import| if is_sound { fresh(import) } else { Ok(None) })?,
                )
            }
            _ if xml.attribute(node, "w:author").is_some() => ("w:id", fresh(self)?),
            _ => return Ok(()),
        };
        let xml = &mut self.doc.package.xml;
        match new {
            Some(new) => xml.set_attribute(node, attribute, &new),
            None if name == "numId" => xml.detach(xml.parent(node).unwrap_or(node)),
            None => xml.detach(node),
        }
        Ok(())
    }

    /// The document's style of the same name wins. One that the source does not define is dropped.
    fn style(&mut self, id: &str) -> Result<Option<String>> {
        self.once("style", id, |import| {
            let Some((part, style)) =
                import.source.entry(import.doc.xml(), "styles", "w:styleId", id)
            else {
                return Ok(None);
            };
            let xml = import.doc.xml();
            let styles = &import.doc.styles;
            match styles.named(stored_name(xml, style)) {
                Some(own) if !styles.is_latent(xml, own) => {
                    return import.doc.use_style(own).map(Some);
                }
                Some(latent) => {
                    import.doc.styles.remove(latent);
                    import.doc.package.xml.detach(latent);
                }
                None => {}
            }
            // The id must be known before the styles that name this one in turn are brought.
            let root = import.doc.edit_part("styles")?;
            let xml = &mut import.doc.package.xml;
            let new = xml.copy_empty(style);
            let children = Vec::from_iter(xml.children(style));
            let name = xml
                .child(style, "w:name")
                .map(|name| xml.copy(name))
                .ok_or_else(|| unsound("has a style without a name"))?;
            xml.remove_attribute(new, "w:default");
            xml.append(new, name);
            let new_id = import.doc.define_style(new)?;
            import.ids.insert(("style".into(), id.into()), Some(new_id.clone()));
            import.doc.package.xml.detach(name);
            for child in import.bring(&children, &part, root)? {
                import.doc.package.xml.append(new, child);
            }
            Ok(Some(new_id))
        })
    }

    /// Always a new list, which never continues or changes one of the document's
    /// (OfficeDev/office-js#5243).
    fn list(&mut self, id: &str) -> Result<Option<String>> {
        self.once("list", id, |import| {
            let xml = import.doc.xml();
            let Some((_, list)) = import.source.entry(xml, "numbering", "w:numId", id) else {
                return Ok(None);
            };
            let base = xml
                .attribute_at(list, &["w:abstractNumId"], "w:val")
                .unwrap_or_default()
                .to_owned();
            let Some(base) = import.once("definition", &base, |import| {
                let found =
                    import.source.entry(import.doc.xml(), "numbering", "w:abstractNumId", &base);
                found.map(|(_, definition)| import.numbering(definition, "")).transpose()
            })?
            else {
                return Ok(None);
            };
            import.numbering(list, &base).map(Some)
        })
    }

    /// Adds a copy of a `w:abstractNum`, or of a `w:num` that is to have the definition `base`.
    fn numbering(&mut self, node: Node, base: &str) -> Result<String> {
        if ["w:numStyleLink", "w:lvlPicBulletId"]
            .iter()
            .any(|name| self.doc.xml().find(node, name).is_some())
        {
            return Err(Error::lacks("inserting a list that has a list style or picture bullets"));
        }
        let root = self.doc.edit_part("numbering")?;
        let xml = &mut self.doc.package.xml;
        let copy = xml.copy_for(root, node);
        xml.detach_all(copy, |xml, node| {
            matches!(xml.local_name(node), "nsid" | "tmpl" | "styleLink" | "pStyle" | "rStyle")
        });
        xml.remove_attribute(copy, "w16cid:durableId");
        if let Some(reference) = xml.child(copy, "w:abstractNumId") {
            xml.set_attribute(reference, "w:val", base);
        }
        self.doc.add_numbering(copy)
    }

    /// A `footnote`, an `endnote` or a `comment`.
    fn annotation(&mut self, kind: &str, id: &str) -> Result<Option<String>> {
        self.once(kind, id, |import| {
            let found = import.source.entry(import.doc.xml(), &format!("{kind}s"), "w:id", id);
            let (part, original) =
                found.ok_or_else(|| unsound(&format!("lacks the {kind} {id}")))?;
            let root = if kind == "comment" {
                import.doc.edit_part("comments")?
            } else {
                import.doc.edit_notes(kind)?
            };
            let copy = import.bring(&[original], &part, root)?[0];
            let id = if kind == "comment" {
                import.doc.revisions.next_id()
            } else {
                import.doc.next_note_id(root)
            };
            let xml = &mut import.doc.package.xml;
            xml.set_attribute(copy, "w:id", &id);
            xml.append(root, copy);
            if kind == "comment" {
                import.comments.extend(
                    edge(xml, original, true)
                        .and_then(|last| xml.attribute(last, "w14:paraId"))
                        .map(|key| (key.to_owned(), copy)),
                );
                import.doc.register(copy);
            } else {
                import.doc.adopt(copy);
            }
            Ok(Some(id))
        })
    }

    fn threads(&mut self) -> Result<()> {
        let Some((_, root)) = self.source.related(self.doc.xml(), "commentsExtended") else {
            return Ok(());
        };
        for entry in Vec::from_iter(self.doc.xml().children(root)) {
            let [comment, parent] = ["w15:paraId", "w15:paraIdParent"].map(|attribute| {
                self.comments.get(self.doc.xml().attribute(entry, attribute)?).copied()
            });
            let Some(comment) = comment else { continue };
            self.doc.set_resolved(comment, self.doc.xml().flag(entry, "w15:done") == Some(true))?;
            parent.map_or(Ok(()), |parent| self.doc.make_reply(comment, parent))?;
        }
        Ok(())
    }

    /// Gives the part of `root` the relationships that `node` uses.
    fn relationships(&mut self, node: Node, from: &str, root: Node) -> Result<()> {
        for (name, id) in self
            .doc
            .xml()
            .relationship_attributes(node)
            .into_iter()
            .filter(|(_, id)| !id.is_empty())
        {
            let new = self.once(from, &id, |import| {
                let found = import
                    .source
                    .relationships(import.doc.xml(), from)
                    .into_iter()
                    .find(|known| known.id == id);
                import
                    .relationship(
                        found.ok_or_else(|| unsound(&format!("lacks the relationship {id}")))?,
                        root,
                    )
                    .map(Some)
            })?;
            self.doc.package.xml.set_attribute(node, &name, &new.unwrap_or_default());
        }
        Ok(())
    }

    fn relationship(&mut self, relationship: Relationship, root: Node) -> Result<String> {
        let owner = self.doc.part_of(root)?.to_owned();
        let Relationship { r#type, target, .. } = &relationship;
        if relationship.external {
            return Ok(self.doc.package.add_link(&owner, r#type, target)?);
        }
        let is_story = matches!(relationship.kind(), "header" | "footer");
        let tree = if is_story { self.source.tree(self.doc.xml(), target) } else { None };
        let Some(tree) = tree else {
            let part = self.part(target)?;
            return Ok(self.doc.package.link(&owner, r#type, &part)?);
        };
        let (root, id) = self.doc.add_margin_part(relationship.kind())?;
        let blocks = Vec::from_iter(self.doc.xml().children(tree));
        for block in self.bring(&blocks, target, root)? {
            self.doc.package.xml.append(root, block);
        }
        self.doc.register(root);
        Ok(id)
    }

    /// Copies a part as it is, with those that it points to, and returns its new name.
    fn part(&mut self, name: &str) -> Result<String> {
        let new = self.once("part", name, |import| {
            let (content_type, bytes) = import.source.content(import.doc.xml(), name)?;
            let new = import.doc.package.free_name(name);
            import.doc.package.put(&new, &content_type, bytes)?;
            let mut relationships = import.source.relationships(import.doc.xml(), name);
            for relationship in relationships.iter_mut().filter(|link| !link.external) {
                relationship.target = import.part(&relationship.target)?;
            }
            import.doc.package.put_relationships(&new, &relationships);
            Ok(Some(new))
        });
        new?.ok_or_else(|| unsound("has parts that point to one another in a circle"))
    }
}
