//! Taking shapes and notes from one slide to another, with all that they point to.

use super::canvas::stands_for;
use super::package::Link;
use super::{Canvas, Part, Spot, Xml};

/// The kinds of relationship that are of no use unless the slide's XML names them.
#[rustfmt::skip]
const NAMED: [&str; 14] = [
    "image", "hdphoto", "chart", "hyperlink", "slide", "media", "video", "audio", "oleObject", "package", "diagramData",
    "diagramLayout", "diagramQuickStyle", "diagramColors",
];

impl Part {
    /// Under the id that it had, if that is free.
    fn take_over(&mut self, link: &Link) -> String {
        match self.target(&link.id) {
            Some(own) if *own != link.target => {
                return self.adopt(link.relation.clone(), link.target.clone());
            }
            Some(_) => {}
            None => self.links.push(link.clone()),
        }
        link.id.clone()
    }

    /// Drops what nothing on the slide uses, so that a chart that is deleted leaves no data behind.
    pub fn tidy(&mut self) {
        let used: Vec<&String> = self
            .xml
            .all()
            .flat_map(|it| &it.attributes)
            .filter(|it| it.0.contains(':'))
            .map(|it| &it.1)
            .collect();
        self.links.retain(|it| !NAMED.contains(&it.kind()) || used.contains(&&it.id));
        if self.own("diagramData").is_none() {
            self.links.retain(|it| it.kind() != "diagramDrawing");
        }
    }

    /// Makes a slide fit to stand beside its original: without that one's identity and comments.
    pub fn disown(&mut self) {
        self.links.retain(|it| it.kind() != "comments");
        self.xml.prune(&|it| {
            it.children.iter().any(|it| it.tag == "p14:creationId" || it.is("commentRel"))
        });
        self.xml.prune(&|it| it.is("extLst") && it.children.is_empty());
    }

    /// Gives shapes other ids, in the animations and connectors that name them too.
    pub fn renumber(&mut self, new_id: &dyn Fn(&str) -> String) {
        renumber(&mut self.xml, new_id);
    }
}

fn renumber(xml: &mut Xml, new_id: &dyn Fn(&str) -> String) {
    xml.visit(&mut |it| {
        let name = if matches!(it.name(), "cNvPr" | "stCxn" | "endCxn") { "id" } else { "spid" };
        if let Some(id) = it.attr(name).map(new_id) {
            it.set(name, id);
        }
    });
}

impl Canvas {
    /// A shape of another slide, ready to be put on this one.
    fn borrow(&mut self, donor: &Self, shape: &Xml) -> Xml {
        let mut copy = shape.clone();
        copy.visit(&mut |it| {
            for (_, id) in it.attributes.iter_mut().filter(|it| it.0.starts_with("r:")) {
                if let Some(link) = donor.part.links.iter().find(|it| it.id == *id) {
                    *id = self.part.take_over(link);
                }
            }
        });
        // SmartArt's drawing is named by its data, and not by its shape.
        for link in donor
            .part
            .links
            .iter()
            .filter(|it| it.kind() == "diagramDrawing" && shape.find("relIds").is_some())
        {
            self.part.take_over(link);
        }
        for (name, value) in
            donor.part.xml.attributes.iter().filter(|it| it.0.starts_with("xmlns:"))
        {
            if self.part.xml.attr(name).is_none() {
                self.part.xml.set(name, value);
            }
        }
        copy
    }

    /// Adds a copy of another slide's shape, in front and at the same place, and gives its id.
    pub fn copy_from(&mut self, donor: &Self, id: &str) -> deskhand_base::Result<String> {
        let (item, first) = (donor.item(id)?, self.free_id());
        let mut copy = self.borrow(donor, item.xml);
        copy.prune(&|it| {
            matches!(it.name(), "ph" | "stCxn" | "endCxn" | "custDataLst")
                || it.at("creationId").is_some()
        });
        copy.prune(&|it| it.is("extLst") && it.children.is_empty());
        let ids: Vec<&str> =
            item.xml.all().filter(|it| it.is("cNvPr")).filter_map(|it| it.attr("id")).collect();
        renumber(&mut copy, &|id| {
            (first + ids.iter().position(|it| *it == id).unwrap_or(0) as u64).to_string()
        });
        item.frame.write(&mut copy);
        if copy.at("spPr").is_some_and(|it| it.at("prstGeom").or(it.at("custGeom")).is_none()) {
            copy.ensure("p:spPr")
                .put(Xml::of(r#"<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>"#));
        }
        self.add(copy);
        Ok(first.to_string())
    }

    /// This slide with some shapes, or the notes, as `donor` has them. Without `shapes` it keeps only its comments.
    pub fn grafted(&self, donor: &Self, shapes: Option<&[String]>) -> Self {
        let Some(shapes) = shapes else {
            let mut whole = donor.clone();
            for link in self.part.links.iter().filter(|it| it.kind() == "comments") {
                match whole.part.links.iter_mut().find(|it| it.relation == link.relation) {
                    Some(old) => old.target = link.target.clone(),
                    None => _ = whole.part.take_over(link),
                }
            }
            return whole;
        };
        let (mut slide, stack) = (self.clone(), donor.stack());
        for id in shapes.iter().filter(|id| !stack.contains(id)) {
            slide.discard(id);
        }
        for (at, id) in stack.iter().enumerate().filter(|it| shapes.contains(it.1)) {
            let Some(shape) = donor.holder(&Spot::of(id)) else { continue };
            let (shape, own) = (slide.borrow(donor, shape), slide.stack());
            let behind = stack[..at].iter().rfind(|it| own.contains(it));
            match slide.part.xml.at_mut("cSld/spTree").filter(|_| !own.contains(id)) {
                Some(tree) => {
                    let is_behind =
                        |it: &Xml| behind.map_or(it.is("grpSpPr"), |id| stands_for(it, id));
                    let at = tree.children.iter().position(is_behind).map_or(0, |at| at + 1);
                    tree.children.insert(at, shape);
                }
                None => slide.add(shape),
            }
        }
        if shapes.iter().any(|it| it == Spot::NOTES) {
            slide.part.links.retain(|it| it.kind() != "notesSlide");
            donor
                .part
                .links
                .iter()
                .filter(|it| it.kind() == "notesSlide")
                .for_each(|it| _ = slide.part.take_over(it));
        }
        slide.part.tidy();
        slide
    }
}
