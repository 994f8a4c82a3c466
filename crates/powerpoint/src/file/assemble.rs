//! A presentation for PowerPoint to import: some slides, on the masters of a file that PowerPoint has just given.

use std::collections::HashSet;

use deskhand_base::{Failure, Result};
use deskhand_ooxml::package::zipped;

use super::package::{Entry, list_of};
use super::{LayoutKey, Package, Part, SCHEMAS, Target, Xml, escape, notes};

/// What of the presentation a slide can need. Its properties and custom data stay behind.
const CARRIED: [&str; 7] = [
    "slideMaster",
    "notesMaster",
    "theme",
    "presProps",
    "tableStyles",
    "commentAuthors",
    "authors",
];

/// A slide to import, with the id by which the others link to it.
pub struct Arrival {
    pub id: String,
    pub part: Part,
    pub layout: LayoutKey,
}

#[derive(Default)]
pub(super) struct Writer {
    files: Vec<(String, Vec<u8>)>,
    types: String,
    /// For names that no other part has.
    count: usize,
}

pub(super) fn entry(id: &str, kind: &str, target: &str) -> Entry {
    let relation = format!("{SCHEMAS}/officeDocument/2006/relationships/{kind}");
    Entry { id: id.to_owned(), relation, target: target.to_owned(), is_external: false }
}

/// The way from one part to another.
fn relative(source: &str, target: &str) -> String {
    let folder: Vec<&str> =
        source.rsplit_once('/').map_or(Vec::new(), |(folder, _)| folder.split('/').collect());
    let shared =
        folder.iter().zip(target.split('/')).take_while(|(ours, theirs)| *ours == theirs).count();
    "../".repeat(folder.len() - shared) + &Vec::from_iter(target.split('/').skip(shared)).join("/")
}

impl Writer {
    pub fn add(&mut self, path: &str, content_type: &str, bytes: Vec<u8>, entries: &[Entry]) {
        self.types += &format!(
            r#"<Override PartName="/{}" ContentType="{}"/>"#,
            escape(path),
            escape(content_type)
        );
        self.files.push((path.to_owned(), bytes));
        self.relate(path, entries);
    }

    fn relate(&mut self, path: &str, entries: &[Entry]) {
        let mut list = Xml::new("Relationships")
            .with("xmlns", format!("{SCHEMAS}/package/2006/relationships"));
        for Entry { id, relation, target, is_external } in entries {
            let entry = Xml::new("Relationship").with("Id", id).with("Type", relation);
            list.children.push(match is_external {
                true => entry.with("Target", target).with("TargetMode", "External"),
                false => entry.with("Target", relative(path, target)),
            });
        }
        self.files
            .extend((!entries.is_empty()).then(|| (list_of(path), list.document().into_bytes())));
    }

    pub fn finish(mut self, main: &str) -> Vec<u8> {
        self.relate("", &[entry("rId1", "officeDocument", main)]);
        let types = format!(
            r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?><Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>{}</Types>"#,
            self.types
        );
        self.files.insert(0, ("[Content_Types].xml".to_owned(), types.into_bytes()));
        zipped(&self.files)
    }

    fn free_name(&mut self, like: &str, template: &Package) -> String {
        let (stem, extension) = like.rsplit_once('.').unwrap_or((like, "bin"));
        loop {
            self.count += 1;
            let name = format!(
                "{}{}.{extension}",
                stem.trim_end_matches(|c: char| c.is_ascii_digit()),
                self.count
            );
            if !template.archive.has(&name) {
                return name;
            }
        }
    }

    /// `shared` gives the path of what a slide does not own. A link that leads nowhere is taken out.
    fn add_own(
        &mut self,
        part: &Part,
        path: &str,
        template: &Package,
        shared: &dyn Fn(&Target) -> Option<String>,
    ) -> Result<()> {
        let (mut xml, mut entries) = (part.xml.clone(), Vec::new());
        for link in &part.links {
            let target = match &link.target {
                Target::External(address) => Some(address.clone()),
                Target::Own(own) => {
                    let name = self.free_name(&own.path, template);
                    self.add_own(own, &name, template, shared)?;
                    Some(name)
                }
                other => shared(other),
            };
            let (id, is_external) = (link.id.clone(), matches!(link.target, Target::External(_)));
            match target {
                Some(target) => {
                    entries.push(Entry { id, relation: link.relation.clone(), target, is_external })
                }
                None => xml.prune(&|it| it.attr("r:id") == Some(&id)),
            }
        }
        let bytes = match (xml.tag.is_empty(), part.bytes.is_empty() && !part.stamp.is_empty()) {
            (false, _) => xml.document().into_bytes(),
            (true, false) => part.bytes.to_vec(),
            (true, true) => template.media(&part.stamp).ok_or_else(|| {
                Failure::invalid("A picture or a film of the slide is no longer in the deck.")
            })?,
        };
        self.add(path, &part.content_type, bytes, &entries);
        Ok(())
    }
}

pub fn assemble(template: &Package, slides: &[Arrival]) -> Result<Vec<u8>> {
    let (mut writer, mut main) = (Writer::default(), template.xml(&template.main)?);
    let mut entries = template.entries(&template.main)?;
    entries.retain(|it| CARRIED.contains(&it.kind()));
    main.children.retain(|it| {
        matches!(
            it.name(),
            "sldMasterIdLst" | "notesMasterIdLst" | "sldSz" | "notesSz" | "defaultTextStyle"
        )
    });

    let (mut waiting, mut seen) = (entries.clone(), HashSet::new());
    while let Some(Entry { target: path, is_external, .. }) = waiting.pop() {
        if is_external || !seen.insert(path.clone()) {
            continue;
        }
        let (jumps, kept): (Vec<_>, Vec<_>) =
            template.entries(&path)?.into_iter().partition(|it| it.kind() == "slide");
        let mut bytes = template.archive.bytes(&path)?;
        if !jumps.is_empty() {
            let mut xml = template.xml(&path)?;
            xml.prune(&|it| jumps.iter().any(|jump| it.attr("r:id") == Some(&jump.id)));
            bytes = xml.document().into_bytes();
        }
        writer.add(&path, &template.content_type(&path), bytes, &kept);
        waiting.extend(kept);
    }

    let target_of = |kind| entries.iter().find(|it| it.kind() == kind).map(|it| it.target.clone());
    let mut notes_master = target_of("notesMaster");
    if notes_master.is_none() && slides.iter().any(|it| it.part.own("notesSlide").is_some()) {
        let theme = template
            .related(&target_of("slideMaster").unwrap_or_default(), "theme")?
            .unwrap_or_default();
        let master = notes::master(template.part(&mut vec![theme], true)?);
        let path = writer.free_name(&master.path, template);
        writer.add_own(&master, &path, template, &|_| None)?;
        main.put(
            Xml::new("p:notesMasterIdLst")
                .holding(Xml::new("p:notesMasterId").with("r:id", "rIdNotes")),
        );
        entries.push(entry("rIdNotes", "notesMaster", &path));
        notes_master = Some(path);
    }

    let paths: Vec<String> =
        slides.iter().map(|_| writer.free_name("ppt/slides/slide.xml", template)).collect();
    for ((slide, path), number) in slides.iter().zip(&paths).zip(256..) {
        let gone = || {
            Failure::invalid(format!("The deck no longer has the layout “{}”.", slide.layout.name))
        };
        let layout = &template.layout(&slide.layout).ok_or_else(gone)?.path;
        writer.add_own(&slide.part, path, template, &|target| match target {
            Target::Layout => Some(layout.clone()),
            Target::NotesMaster => notes_master.clone(),
            Target::Slide(id) => {
                slides.iter().position(|it| it.id == *id).map(|at| paths[at].clone())
            }
            _ => Some(path.clone()),
        })?;
        let id = format!("rIdSlide{number}");
        main.ensure("p:sldIdLst")
            .children
            .push(Xml::new("p:sldId").with("id", number).with("r:id", &id));
        entries.push(entry(&id, "slide", path));
    }
    let content_type =
        "application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml";
    writer.add(&template.main, content_type, main.document().into_bytes(), &entries);
    Ok(writer.finish(&template.main))
}
