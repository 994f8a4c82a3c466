//! A presentation for PowerPoint to import: some slides, on the masters of a file that PowerPoint
//! has just given.

use std::collections::HashSet;

use deskhand_base::{Failure, Result};
use deskhand_ooxml::{Element, PackageWriter, Relationship, Xml};

use super::drawing_xml::part_text;
use super::{DrawingXml, Part, PresentationFile, SlideXml, Target, notes};

/// The kinds of the presentation's parts that a slide can need. The deck's properties and custom
/// data stay behind.
const SHARED_PARTS: [&str; 7] = [
    "slideMaster",
    "notesMaster",
    "theme",
    "presProps",
    "tableStyles",
    "commentAuthors",
    "authors",
];
const SHARED_ELEMENTS: [&str; 5] =
    ["sldMasterIdLst", "notesMasterIdLst", "sldSz", "notesSz", "defaultTextStyle"];
const PRESENTATION_TYPE: &str =
    "application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml";
/// The schema allows no smaller id for a slide.
const FIRST_SLIDE_ID: u32 = 256;

pub struct SlideToAssemble<'a> {
    /// The id by which the other slides link to it.
    pub id: &'a str,
    pub slide: &'a SlideXml,
}

pub fn assemble(template: &PresentationFile, slides: &[SlideToAssemble]) -> Result<Vec<u8>> {
    let mut presentation = template.package.xml(&template.main_part)?;
    presentation.children.retain(|child| SHARED_ELEMENTS.contains(&child.name()));
    let mut links = template.package.relationships(&template.main_part)?;
    links.retain(|link| SHARED_PARTS.contains(&link.kind()));
    let mut assembler = Assembler { template, writer: PackageWriter::default(), names_tried: 0 };
    assembler.copy_shared_parts(links.clone())?;

    let target_of =
        |kind| links.iter().find(|link| link.kind() == kind).map(|link| link.target.clone());
    let mut notes_master = target_of("notesMaster");
    let has_notes = slides.iter().any(|new| new.slide.part.owned_of_kind("notesSlide").is_some());
    if has_notes && notes_master.is_none() {
        let name = assembler.add_notes_master(&target_of("slideMaster").unwrap_or_default())?;
        let entry = Xml::new("p:notesMasterId").with_attr("r:id", "rIdNotes");
        presentation.put(Xml::new("p:notesMasterIdLst").with_child(entry));
        links.push(Relationship::new("rIdNotes", "notesMaster", &name));
        notes_master = Some(name);
    }

    let names: Vec<String> =
        slides.iter().map(|_| assembler.free_name("ppt/slides/slide.xml")).collect();
    for ((new, name), number) in slides.iter().zip(&names).zip(FIRST_SLIDE_ID..) {
        let layout = template.layout(&new.slide.layout.key)?;
        assembler.add_part(&new.slide.part, name, &|target| match target {
            Target::Layout => Some(layout.part_name.clone()),
            Target::NotesMaster => notes_master.clone(),
            Target::Slide(id) => {
                slides.iter().position(|other| other.id == id).map(|index| names[index].clone())
            }
            _ => Some(name.clone()),
        })?;
        let link_id = format!("rIdSlide{number}");
        let entry = Xml::new("p:sldId").with_attr("id", number).with_attr("r:id", &link_id);
        presentation.ensure("p:sldIdLst").children.push(entry);
        links.push(Relationship::new(&link_id, "slide", name));
    }
    let mut writer = assembler.writer;
    writer.add(&template.main_part, PRESENTATION_TYPE, part_text(&presentation).into(), &links);
    Ok(writer.finish(&template.main_part))
}

struct Assembler<'a> {
    template: &'a PresentationFile,
    writer: PackageWriter,
    names_tried: usize,
}

impl Assembler<'_> {
    /// A name like `like` that no other part has.
    fn free_name(&mut self, like: &str) -> String {
        let (stem, extension) = like.rsplit_once('.').unwrap_or((like, "bin"));
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        loop {
            self.names_tried += 1;
            let name = format!("{stem}{}.{extension}", self.names_tried);
            if !self.template.package.has(&name) {
                return name;
            }
        }
    }

    /// Copies the template's parts that `waiting` leads to, and all that those need. Their links to
    /// slides are taken out, since those slides stay behind.
    fn copy_shared_parts(&mut self, mut waiting: Vec<Relationship>) -> Result<()> {
        let package = &self.template.package;
        let mut copied = HashSet::new();
        while let Some(Relationship { target: name, is_external, .. }) = waiting.pop() {
            if is_external || !copied.insert(name.clone()) {
                continue;
            }
            let (to_slides, kept): (Vec<_>, Vec<_>) =
                package.relationships(&name)?.into_iter().partition(|link| link.kind() == "slide");
            let bytes = if to_slides.is_empty() {
                package.bytes(&name)?
            } else {
                let mut xml = package.xml(&name)?;
                for link in &to_slides {
                    remove_uses(&mut xml, &link.id);
                }
                part_text(&xml).into_bytes()
            };
            self.writer.add(&name, self.template.content_type(&name), bytes, &kept);
            waiting.extend(kept);
        }
        Ok(())
    }

    /// Adds a notes master with the theme of a slide master, and gives its name.
    fn add_notes_master(&mut self, slide_master: &str) -> Result<String> {
        let theme = self.template.package.related(slide_master, "theme")?.unwrap_or_default();
        let master = notes::new_master(self.template.xml_part(&theme)?);
        let name = self.free_name(&master.name);
        self.add_part(&master, &name, &|_| None)?;
        Ok(name)
    }

    /// Adds a part with all that it owns. `name_of_shared` names the targets that it does not own,
    /// and a link for which that has no name is taken out.
    fn add_part(
        &mut self,
        part: &Part,
        name: &str,
        name_of_shared: &dyn Fn(&Target) -> Option<String>,
    ) -> Result<()> {
        let mut xml = part.xml.clone();
        let mut relationships = Vec::new();
        for link in &part.links {
            let target = match &link.target {
                Target::External(address) => Some(address.clone()),
                Target::Owned(owned) => {
                    let name = self.free_name(&owned.name);
                    self.add_part(owned, &name, name_of_shared)?;
                    Some(name)
                }
                shared => name_of_shared(shared),
            };
            match target {
                Some(target) => relationships.push(Relationship {
                    id: link.id.clone(),
                    type_uri: link.type_uri.clone(),
                    target,
                    is_external: matches!(link.target, Target::External(_)),
                }),
                None => remove_uses(&mut xml, &link.id),
            }
        }
        let bytes = if !xml.tag.is_empty() {
            part_text(&xml).into_bytes()
        } else if part.is_media() && part.bytes.is_empty() {
            self.template.media(&part.media_key).ok_or_else(|| {
                Failure::invalid("A picture or a film of the slide is no longer in the deck.")
            })?
        } else {
            part.bytes.to_vec()
        };
        self.writer.add(name, &part.content_type, bytes, &relationships);
        Ok(())
    }
}

fn remove_uses(xml: &mut Xml, link_id: &str) {
    xml.prune(&|element| element.attr("r:id") == Some(link_id));
}
