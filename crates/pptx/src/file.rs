//! A pptx file that PowerPoint has given: its layouts, and each slide with all that belongs to it.

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_base::{Failure, Result};
use deskhand_ooxml::package::{ContentTypes, fold_name};
use deskhand_ooxml::units::EMU_PER_POINT;
use deskhand_ooxml::{Element, Package, Xml};

use super::layout::Master;
use super::{Layout, LayoutKey, Link, Part, Size, SlideXml, Target};

/// Parts are followed this many links deep from a slide. A chart's workbook is two links away.
const MAX_LINK_DEPTH: usize = 6;

pub struct PresentationFile {
    pub(crate) package: Package<'static>,
    content_types: ContentTypes,
    pub(crate) main_part: String,
    /// The layouts of one master stand together.
    pub layouts: Vec<Rc<Layout>>,
    /// Each has the id by which the API knows the slide, which is not the id in the file.
    slides: Vec<ListedPart>,
}

/// An entry in a list of slides, masters or layouts.
struct ListedPart {
    id: String,
    name: String,
}

/// A link from one slide to another, by their ids.
pub struct SlideLink {
    pub from: String,
    pub to: String,
}

impl PresentationFile {
    /// `slide_ids` are the ids by which the API knows the file's slides, in order.
    pub fn open(bytes: Vec<u8>, slide_ids: &[String]) -> Result<Self> {
        let mut file = Self::of_package(Package::from_zip(bytes)?)?;
        if file.slides.len() != slide_ids.len() {
            return Err(Failure::host(
                "PowerPoint gave a file with other slides than the deck has.",
            ));
        }
        for (slide, id) in file.slides.iter_mut().zip(slide_ids) {
            slide.id.clone_from(id);
        }
        Ok(file)
    }

    /// A file by itself, whose slides have the ids that it gives them.
    pub fn of_package(package: Package<'static>) -> Result<Self> {
        let content_types = package.content_types()?;
        let main_part = package.main_part()?.unwrap_or_default();
        let presentation = package.xml(&main_part)?;
        let slides = listed_parts(&package, &main_part, presentation.child("sldIdLst"))?;
        let layouts = read_layouts(&package, &main_part, &presentation)?;
        Ok(Self { package, content_types, main_part, layouts, slides })
    }

    /// Every slide, in order, for reading. One whose layout is missing inherits nothing.
    pub fn slides(&self) -> impl Iterator<Item = Result<SlideXml>> {
        self.slides.iter().map(|slide| {
            let layout = self.layout_of(slide)?.unwrap_or_default();
            Ok(SlideXml { part: self.xml_part(&slide.name)?, layout })
        })
    }

    fn layout_of(&self, slide: &ListedPart) -> Result<Option<Rc<Layout>>> {
        let name = self.package.related(&slide.name, "slideLayout")?.map(|name| fold_name(&name));
        let is_named = |layout: &&Rc<Layout>| Some(fold_name(&layout.part_name)) == name;
        Ok(self.layouts.iter().find(is_named).cloned())
    }

    pub(crate) fn content_type(&self, part: &str) -> &str {
        self.content_types.of(part).unwrap_or("application/octet-stream")
    }

    pub fn layout(&self, key: &LayoutKey) -> Result<&Rc<Layout>> {
        match key.best_match(self.layouts.iter().map(|layout| &layout.key)) {
            Some(index) => Ok(&self.layouts[index]),
            None => {
                Err(Failure::invalid(format!("The deck no longer has the layout “{}”.", key.name)))
            }
        }
    }

    pub fn has_slide(&self, id: &str) -> bool {
        self.slides.iter().any(|slide| slide.id == id)
    }

    fn id_of_slide(&self, part: &str) -> Option<String> {
        self.slides.iter().find(|slide| slide.name == part).map(|slide| slide.id.clone())
    }

    pub fn links_between_slides(&self) -> Result<Vec<SlideLink>> {
        let mut links = Vec::new();
        for slide in &self.slides {
            for relationship in self.package.relationships(&slide.name)? {
                if relationship.kind() == "slide"
                    && relationship.target != slide.name
                    && let Some(to) = self.id_of_slide(&relationship.target)
                {
                    links.push(SlideLink { from: slide.id.clone(), to });
                }
            }
        }
        Ok(links)
    }

    pub fn slide(&self, id: &str) -> Result<SlideXml> {
        let missing =
            || Failure::host("PowerPoint gave a file that lacks the slide or its layout.");
        let slide = self.slides.iter().find(|slide| slide.id == id).ok_or_else(missing)?;
        let layout = self.layout_of(slide)?.ok_or_else(missing)?;
        Ok(SlideXml { part: self.xml_part(&slide.name)?, layout })
    }

    /// A part that stands alone, such as a slide or a theme, with all that it owns.
    pub(crate) fn xml_part(&self, name: &str) -> Result<Part> {
        self.read_part(&mut vec![name.to_owned()], Form::Xml)
    }

    /// Reads the last part of `chain`, in which each part owns the next.
    fn read_part(&self, chain: &mut Vec<String>, form: Form) -> Result<Part> {
        let name = chain.last().cloned().unwrap_or_default();
        let mut part = Part { content_type: self.content_type(&name).into(), ..Part::default() };
        for relationship in self.package.relationships(&name)? {
            let other = &relationship.target;
            let target = match relationship.kind() {
                _ if relationship.is_external => Target::External(other.clone()),
                _ if chain.first() == Some(other) => Target::ParentSlide,
                "slideLayout" => Target::Layout,
                "notesMaster" => Target::NotesMaster,
                "slide" => Target::Slide(self.id_of_slide(other).unwrap_or_default()),
                _ if chain.len() > MAX_LINK_DEPTH || chain.contains(other) => continue,
                kind => {
                    let is_editable = matches!(kind, "chart" | "notesSlide");
                    let form = if is_editable { Form::Xml } else { Form::Opaque };
                    chain.push(other.clone());
                    let owned = self.read_part(chain, form)?;
                    chain.pop();
                    Target::Owned(owned)
                }
            };
            part.links.push(Link { id: relationship.id, type_uri: relationship.type_uri, target });
        }
        match (form, part.content_type.split('/').next()) {
            (Form::Xml, _) => part.xml = self.package.xml(&name)?,
            (Form::Opaque, Some("image" | "audio" | "video")) => {
                part.media_key = self.package.media_key(&name).unwrap_or_default();
            }
            (Form::Opaque, _) => part.bytes = self.package.bytes(&name)?.into(),
        }
        Ok(Part { name, ..part })
    }

    pub fn media(&self, key: &str) -> Option<Vec<u8>> {
        self.package.media(key)
    }

    /// A checksum of the deck's properties, which hold the time at which it was last saved.
    pub fn properties_checksum(&self) -> Option<String> {
        self.package.media_key("docProps/core.xml")
    }
}

/// How a part is held in memory.
#[derive(Clone, Copy)]
enum Form {
    Xml,
    Opaque,
}

/// The parts that a list of ids in the part `source` names.
fn listed_parts(package: &Package, source: &str, list: Option<&Xml>) -> Result<Vec<ListedPart>> {
    let links = package.relationships(source)?.into_iter();
    let targets: HashMap<String, String> = links.map(|link| (link.id, link.target)).collect();
    let listed = |entry: &Xml| {
        // The plain `id` is optional, and `r:id` must not pass for it.
        let id = entry.attributes.iter().find(|attribute| attribute.name == "id");
        Some(ListedPart {
            id: id.map(|id| id.value.clone()).unwrap_or_default(),
            name: targets.get(entry.attr("r:id")?)?.clone(),
        })
    };
    Ok(list.into_iter().flat_map(Element::elements).filter_map(listed).collect())
}

fn read_layouts(package: &Package, main_part: &str, presentation: &Xml) -> Result<Vec<Rc<Layout>>> {
    let side = |name| Some(presentation.child("sldSz")?.number(name)? / EMU_PER_POINT);
    let (Some(width), Some(height)) = (side("cx"), side("cy")) else {
        return Err(Failure::host("The file has no slide size."));
    };
    let related_xml = |source: &str, kind| match package.related(source, kind)? {
        Some(name) => package.xml(&name),
        None => Ok(Xml::default()),
    };
    let mut comment_authors = HashMap::new();
    for kind in ["commentAuthors", "authors"] {
        for author in related_xml(main_part, kind)?.elements() {
            let named = author.attr("id").zip(author.attr("name"));
            comment_authors.extend(named.map(|(id, name)| (id.to_owned(), name.to_owned())));
        }
    }
    let mut layouts = Vec::new();
    for listed in listed_parts(package, main_part, presentation.child("sldMasterIdLst"))? {
        let master = Rc::new(Master {
            xml: package.xml(&listed.name)?,
            theme: related_xml(&listed.name, "theme")?,
            slide_size: Size { width, height },
            text_defaults: presentation.child("defaultTextStyle").cloned().unwrap_or_default(),
            table_styles: related_xml(main_part, "tableStyles")?,
            comment_authors: comment_authors.clone(),
        });
        let master_name = page_name(&master.xml).or(master.theme.attr("name")).unwrap_or_default();
        for ListedPart { id, name } in
            listed_parts(package, &listed.name, master.xml.child("sldLayoutIdLst"))?
        {
            let xml = package.xml(&name)?;
            let key = LayoutKey {
                id,
                name: page_name(&xml).unwrap_or_default().to_owned(),
                master_name: master_name.to_owned(),
            };
            layouts.push(Rc::new(Layout { key, part_name: name, xml, master: master.clone() }));
        }
    }
    Ok(layouts)
}

fn page_name(page: &Xml) -> Option<&str> {
    page.attr_at("cSld", "name").filter(|name| !name.is_empty())
}
