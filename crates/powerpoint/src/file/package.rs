//! A presentation file, and a slide taken out of it with all that belongs to that slide alone.

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::{Failure, Result};
use serde::{Deserialize, Serialize};

use super::canvas::Master;
use super::{Canvas, EMU, Layout, LayoutKey, SCHEMAS, Xml};

/// A chart's workbook is two steps from its slide.
const LONGEST_CHAIN: usize = 6;

/// A slide, a notes page and a chart have `xml`; any other part has `bytes`. Those of a picture, a sound or a
/// film stay in the deck until they are needed, and its `stamp` finds them there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Where it was, or would be. It gets a free name when a package is assembled.
    pub path: String,
    pub content_type: String,
    pub xml: Xml,
    pub bytes: Rc<[u8]>,
    pub stamp: String,
    pub links: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub id: String,
    pub relation: String,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    Own(Part),
    External(String),
    Layout,
    NotesMaster,
    /// The slide that all this belongs to.
    Owner,
    /// Another slide, by its id.
    Slide(String),
}

impl Link {
    pub fn kind(&self) -> &str {
        self.relation.rsplit('/').next().unwrap_or_default()
    }
}

impl Part {
    /// `kind` is the end of its content type, such as `presentationml.slide`.
    pub fn new(path: &str, kind: &str, xml: Xml) -> Self {
        let content_type = format!("application/vnd.openxmlformats-officedocument.{kind}+xml");
        Self { path: path.to_owned(), content_type, xml, ..Self::default() }
    }

    /// Adds a relationship, and gives its id.
    pub fn link(&mut self, kind: &str, target: Target) -> String {
        self.adopt(format!("{SCHEMAS}/officeDocument/2006/relationships/{kind}"), target)
    }

    pub fn adopt(&mut self, relation: String, target: Target) -> String {
        let id = (self.links.len() + 1..)
            .map(|number| format!("rId{number}"))
            .find(|id| self.target(id).is_none())
            .unwrap_or_default();
        self.links.push(Link { id: id.clone(), relation, target });
        id
    }

    pub fn target(&self, id: &str) -> Option<&Target> {
        self.links.iter().find(|it| it.id == id).map(|it| &it.target)
    }

    /// By the id of the relationship, or by its kind.
    pub fn own(&self, key: &str) -> Option<&Part> {
        let Target::Own(part) =
            &self.links.iter().find(|it| it.id == key || it.kind() == key)?.target
        else {
            return None;
        };
        Some(part)
    }

    pub fn own_mut(&mut self, key: &str) -> Option<&mut Part> {
        let link = self.links.iter_mut().find(|it| it.id == key || it.kind() == key)?;
        if let Target::Own(part) = &mut link.target { Some(part) } else { None }
    }

    pub fn linked_slides(&self) -> impl Iterator<Item = &String> {
        self.links
            .iter()
            .filter_map(|it| if let Target::Slide(id) = &it.target { Some(id) } else { None })
    }

    /// Itself and all that it owns.
    pub fn visit(&mut self, change: &mut dyn FnMut(&mut Self)) {
        change(self);
        for link in &mut self.links {
            if let Target::Own(part) = &mut link.target {
                part.visit(change);
            }
        }
    }

    /// Those of its pictures, sounds and films.
    pub fn stamps(&self) -> Vec<&str> {
        let own = self.links.iter().flat_map(|it| {
            if let Target::Own(part) = &it.target { part.stamps() } else { Vec::new() }
        });
        own.chain(Some(self.stamp.as_str()).filter(|it| !it.is_empty())).collect()
    }
}

/// A relationship as the file has it, with its target as a path from the root.
#[derive(Clone)]
pub(super) struct Entry {
    pub id: String,
    pub relation: String,
    pub target: String,
    pub is_external: bool,
}

impl Entry {
    pub fn kind(&self) -> &str {
        self.relation.rsplit('/').next().unwrap_or_default()
    }
}

pub struct Package {
    pub(super) archive: deskhand_ooxml::Package<'static>,
    /// By path in lower case, or by extension.
    types: HashMap<String, String>,
    pub(super) main: String,
    pub layouts: Vec<Rc<Layout>>,
    /// The id in the deck and the path of each slide.
    slides: Vec<(String, String)>,
}

pub(super) fn list_of(path: &str) -> String {
    let (folder, file) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
    format!("{folder}_rels/{file}.rels")
}

fn resolve(source: &str, target: &str) -> String {
    let mut steps: Vec<&str> = source.split('/').filter(|_| !target.starts_with('/')).collect();
    steps.pop();
    for step in target.split('/').filter(|it| !matches!(*it, "" | ".")) {
        if step == ".." { _ = steps.pop() } else { steps.push(step) }
    }
    steps.join("/")
}

impl Package {
    /// `ids` are those that its slides have in the deck.
    pub fn open(bytes: Vec<u8>, ids: &[String]) -> Result<Self> {
        let (archive, types, main) =
            (deskhand_ooxml::Package::from_zip(bytes)?, HashMap::new(), String::new());
        let mut package = Self { archive, types, main, layouts: Vec::new(), slides: Vec::new() };
        for entry in package.xml("[Content_Types].xml")?.children {
            let key = entry
                .attr("PartName")
                .or(entry.attr("Extension"))
                .unwrap_or_default()
                .trim_start_matches('/');
            package.types.insert(
                key.to_lowercase(),
                entry.attr("ContentType").unwrap_or_default().to_owned(),
            );
        }
        package.main = package.related("", "officeDocument")?.unwrap_or_default();
        let main = package.xml(&package.main)?;
        let slides = package.listed(&package.main, &main, "sldIdLst")?;
        if slides.len() != ids.len() {
            return Err(Failure::host(
                "PowerPoint gave a file with other slides than the deck has.",
            ));
        }
        package.slides =
            ids.iter().cloned().zip(slides.into_iter().map(|(_, path)| path)).collect();
        package.layouts = package.read_layouts(&main)?;
        Ok(package)
    }

    fn read_layouts(&self, main: &Xml) -> Result<Vec<Rc<Layout>>> {
        let side = |name| main.at("sldSz").and_then(|it| it.number(name)).map(|it| it / EMU);
        let size = side("cx")
            .zip(side("cy"))
            .ok_or_else(|| Failure::host("The file has no slide size."))?;
        let part = |source: &str, kind| -> Result<Xml> {
            Ok(self.related(source, kind)?.map(|it| self.xml(&it)).transpose()?.unwrap_or_default())
        };
        let named = |page: &Xml| {
            page.attr_at("cSld", "name").filter(|it| !it.is_empty()).map(str::to_owned)
        };
        let mut layouts = Vec::new();
        for (_, path) in self.listed(&self.main, main, "sldMasterIdLst")? {
            let (xml, theme): (Xml, Xml) = (self.xml(&path)?, part(&path, "theme")?);
            let name = named(&xml).or(theme.attr("name").map(str::to_owned)).unwrap_or_default();
            let text_defaults = main.at("defaultTextStyle").cloned().unwrap_or_default();
            let table_styles = part(&self.main, "tableStyles")?;
            let master = Rc::new(Master { xml, theme, size, text_defaults, table_styles });
            for (number, path) in self.listed(&path, &master.xml, "sldLayoutIdLst")? {
                let xml = self.xml(&path)?;
                let key = LayoutKey {
                    number,
                    name: named(&xml).unwrap_or_default(),
                    master: name.clone(),
                };
                layouts.push(Rc::new(Layout { key, path, xml, master: master.clone() }));
            }
        }
        Ok(layouts)
    }

    pub(super) fn xml(&self, path: &str) -> Result<Xml> {
        Xml::parse(&String::from_utf8_lossy(&self.archive.bytes(path)?))
    }

    pub(super) fn content_type(&self, path: &str) -> String {
        let path = path.to_lowercase();
        let found = self.types.get(&path).or_else(|| self.types.get(path.rsplit('.').next()?));
        found.map_or("application/octet-stream", String::as_str).to_owned()
    }

    /// Those that lead nowhere are left out.
    pub(super) fn entries(&self, path: &str) -> Result<Vec<Entry>> {
        if !self.archive.has(&list_of(path)) {
            return Ok(Vec::new());
        }
        let entry = |xml: &Xml| {
            let target = xml.attr("Target")?;
            // PowerPoint saves a link to an anchor, as pasted from Word, without a mode.
            let is_external = xml.attr("TargetMode") == Some("External") || target.starts_with('#');
            let target = if is_external { target.to_owned() } else { resolve(path, target) };
            let entry = Entry {
                id: xml.attr("Id")?.to_owned(),
                relation: xml.attr("Type")?.to_owned(),
                target,
                is_external,
            };
            (is_external || self.archive.has(&entry.target)).then_some(entry)
        };
        Ok(self.xml(&list_of(path))?.children.iter().filter_map(entry).collect())
    }

    pub(super) fn related(&self, path: &str, kind: &str) -> Result<Option<String>> {
        Ok(self.entries(path)?.into_iter().find(|it| it.kind() == kind).map(|it| it.target))
    }

    /// The number and the path of each part in a list of ids.
    fn listed(&self, path: &str, xml: &Xml, list: &str) -> Result<Vec<(String, String)>> {
        let targets: HashMap<String, String> =
            self.entries(path)?.into_iter().map(|it| (it.id, it.target)).collect();
        let entry = |it: &Xml| {
            Some((
                it.attr("id").unwrap_or_default().to_owned(),
                targets.get(it.attr("r:id")?)?.clone(),
            ))
        };
        Ok(xml.at(list).iter().flat_map(|it| &it.children).filter_map(entry).collect())
    }

    pub fn layout(&self, key: &LayoutKey) -> Option<&Rc<Layout>> {
        self.layouts
            .iter()
            .filter(|it| key.fit(&it.key) > 0)
            .min_by_key(|it| std::cmp::Reverse(key.fit(&it.key)))
    }

    /// Each link between two of its slides, as their ids.
    pub fn jumps(&self) -> Result<Vec<(String, String)>> {
        let mut jumps = Vec::new();
        for (from, path) in &self.slides {
            let targets = self
                .entries(path)?
                .into_iter()
                .filter(|it| it.kind() == "slide" && it.target != *path);
            jumps.extend(targets.filter_map(|it| Some((from.clone(), self.id_at(&it.target)?))));
        }
        Ok(jumps)
    }

    fn id_at(&self, path: &str) -> Option<String> {
        self.slides.iter().find(|it| it.1 == path).map(|it| it.0.clone())
    }

    pub fn canvas(&self, id: &str) -> Result<Canvas> {
        let missing =
            || Failure::host("PowerPoint gave a file that lacks the slide or its layout.");
        let (_, path) = self.slides.iter().find(|it| it.0 == id).ok_or_else(missing)?;
        let layout = self.related(path, "slideLayout")?;
        let layout = self
            .layouts
            .iter()
            .find(|it| Some(&it.path) == layout.as_ref())
            .ok_or_else(missing)?
            .clone();
        Ok(Canvas { part: self.part(&mut vec![path.clone()], true)?, layout })
    }

    /// The last of `chain`, which starts at the slide or at another part that stands alone.
    pub(super) fn part(&self, chain: &mut Vec<String>, is_parsed: bool) -> Result<Part> {
        let path = chain.last().cloned().unwrap_or_default();
        let mut links = Vec::new();
        for entry in self.entries(&path)? {
            let target = match entry.kind() {
                _ if entry.is_external => Target::External(entry.target.clone()),
                _ if chain.first() == Some(&entry.target) => Target::Owner,
                "slideLayout" => Target::Layout,
                "notesMaster" => Target::NotesMaster,
                "slide" => Target::Slide(self.id_at(&entry.target).unwrap_or_default()),
                _ if chain.len() > LONGEST_CHAIN || chain.contains(&entry.target) => continue,
                kind => {
                    chain.push(entry.target.clone());
                    let part = self.part(chain, matches!(kind, "chart" | "notesSlide"))?;
                    chain.pop();
                    Target::Own(part)
                }
            };
            links.push(Link { id: entry.id, relation: entry.relation, target });
        }
        let mut part = Part { content_type: self.content_type(&path), links, ..Part::default() };
        match part.content_type.split('/').next() {
            _ if is_parsed => part.xml = self.xml(&path)?,
            Some("image" | "audio" | "video") => {
                part.stamp = self.archive.media_key(&path).unwrap_or_default()
            }
            _ => part.bytes = self.archive.bytes(&path)?.into(),
        }
        Ok(Part { path, ..part })
    }

    pub fn has_slide(&self, id: &str) -> bool {
        self.slides.iter().any(|it| it.0 == id)
    }

    pub fn media(&self, stamp: &str) -> Option<Vec<u8>> {
        self.archive.media(stamp)
    }
}
