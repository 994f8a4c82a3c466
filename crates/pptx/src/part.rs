//! A part taken out of its package, together with the parts that belong to it alone.

use std::rc::Rc;

use deskhand_ooxml::{Relationship, Xml};

/// A slide, a notes page and a chart have `xml`. Any other part has `bytes`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// The name that it had, or would have. It gets a free one when a package is assembled.
    pub name: String,
    pub content_type: String,
    pub xml: Xml,
    pub bytes: Rc<[u8]>,
    /// The bytes of a picture, a sound or a film stay in the deck until they are needed, and this
    /// key finds them there. It is empty for any other part.
    pub media_key: String,
    pub links: Vec<Link>,
}

/// A relationship whose target does not depend on the names in a package.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub id: String,
    pub type_uri: String,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// A part that travels with the slide, such as a chart or a picture.
    Owned(Part),
    /// An address outside the deck.
    External(String),
    Layout,
    NotesMaster,
    /// The slide that owns the part.
    ParentSlide,
    /// Another slide, by its id.
    Slide(String),
}

impl Link {
    pub fn kind(&self) -> &str {
        Relationship::kind_of(&self.type_uri)
    }
}

impl Target {
    fn owned(&self) -> Option<&Part> {
        if let Self::Owned(part) = self { Some(part) } else { None }
    }

    fn owned_mut(&mut self) -> Option<&mut Part> {
        if let Self::Owned(part) = self { Some(part) } else { None }
    }
}

impl Part {
    /// `kind` is the end of its content type, such as `presentationml.slide`.
    pub fn new(name: &str, kind: &str, xml: Xml) -> Self {
        let content_type = format!("application/vnd.openxmlformats-officedocument.{kind}+xml");
        Self { name: name.to_owned(), content_type, xml, ..Self::default() }
    }

    /// Adds a link of one of Office's usual kinds, and gives its id.
    pub fn add_link(&mut self, kind: &str, target: Target) -> String {
        self.add_link_of_type(Relationship::type_uri_of(kind), target)
    }

    pub fn add_link_of_type(&mut self, type_uri: String, target: Target) -> String {
        let mut ids = (self.links.len() + 1..).map(|number| format!("rId{number}"));
        let id = ids.find(|id| self.link(id).is_none()).unwrap_or_default();
        self.links.push(Link { id: id.clone(), type_uri, target });
        id
    }

    pub fn link(&self, id: &str) -> Option<&Link> {
        self.links.iter().find(|link| link.id == id)
    }

    pub fn links_of_kind(&self, kind: &'static str) -> impl Iterator<Item = &Link> {
        self.links.iter().filter(move |link| link.kind() == kind)
    }

    pub fn remove_links(&mut self, kind: &str) {
        self.links.retain(|link| link.kind() != kind);
    }

    pub fn target(&self, link_id: &str) -> Option<&Target> {
        self.link(link_id).map(|link| &link.target)
    }

    pub fn external_address(&self, link_id: &str) -> Option<&str> {
        if let Target::External(address) = self.target(link_id)? { Some(address) } else { None }
    }

    pub fn owned(&self, link_id: &str) -> Option<&Part> {
        self.target(link_id)?.owned()
    }

    pub fn owned_mut(&mut self, link_id: &str) -> Option<&mut Part> {
        self.links.iter_mut().find(|link| link.id == link_id)?.target.owned_mut()
    }

    pub fn owned_of_kind(&self, kind: &'static str) -> Option<&Part> {
        self.links_of_kind(kind).next()?.target.owned()
    }

    pub fn owned_of_kind_mut(&mut self, kind: &str) -> Option<&mut Part> {
        self.links.iter_mut().find(|link| link.kind() == kind)?.target.owned_mut()
    }

    /// The ids of the other slides that it links to.
    pub fn linked_slides(&self) -> impl Iterator<Item = &String> {
        self.links.iter().filter_map(|link| match &link.target {
            Target::Slide(id) => Some(id),
            _ => None,
        })
    }

    /// Changes this part and each that it owns, at any depth.
    pub fn visit(&mut self, change: &mut dyn FnMut(&mut Self)) {
        change(self);
        for part in self.links.iter_mut().filter_map(|link| link.target.owned_mut()) {
            part.visit(change);
        }
    }

    pub fn is_media(&self) -> bool {
        !self.media_key.is_empty()
    }

    /// The keys of all its pictures, sounds and films.
    pub fn media_keys(&self) -> Vec<&str> {
        let owned = self.links.iter().filter_map(|link| link.target.owned());
        let mut keys: Vec<&str> = owned.flat_map(Self::media_keys).collect();
        if self.is_media() {
            keys.push(&self.media_key);
        }
        keys
    }
}
