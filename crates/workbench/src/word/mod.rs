//! Word: a document edited as an XML tree.

mod api;
mod editing;
mod file;
mod formatting;
mod positions;
mod references;
mod reviewing;
mod structure;
mod user;
mod view;

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use anyhow::Context;

use crate::ooxml::{Node, Package, Xml};
use crate::profile::{Locale, Profile};
use crate::protocol::user::read_action;
use crate::protocol::{Api, Document};
use editing::paragraphs;
use file::parts;
use formatting::list_labels;
use formatting::styles::Styles;
use positions::anchors::Anchors;
use positions::live_ranges::{LiveRanges, Range};
use positions::range::{Point, Span};
use positions::story::{self, paragraphs_in};
use reviewing::revisions::{self, Revisions};

pub struct WordDocument {
    package: Package,
    profile: Profile,
    /// The name of the main part.
    part: String,
    root: Node,
    body: Node,
    /// The roots of the parts that a document has at most one of, by the kind of their
    /// relationship.
    roots: HashMap<&'static str, Node>,
    styles: Styles,
    revisions: Revisions,
    anchors: Anchors,
    /// The labels of all list items, until the next edit.
    labels: OnceCell<HashMap<Node, list_labels::Label>>,
    local_ids: paragraphs::LocalIds,
    ranges: LiveRanges,
    selection: Range,
    /// How many packages `getOoxml` has written.
    exports: u32,
    /// What a file saved now would lack.
    unsaved: BTreeSet<&'static str>,
}

impl WordDocument {
    fn xml(&self) -> &Xml {
        &self.package.xml
    }

    fn has_set(&self, name: &str, minor: u32) -> bool {
        let is_enough = |version: &str| {
            version.strip_prefix("1.").and_then(|number| number.parse().ok()) >= Some(minor)
        };
        self.profile.sets(Self::APP).iter().any(|(set, version)| *set == name && is_enough(version))
    }
}

impl Document for WordDocument {
    const APP: &'static str = "Word";
    const EXTENSION: &'static str = "docx";
    const ROOT: &'static str = "Document";
    const NULLABLE: &'static [&'static str] = &["Font.highlightColor"];

    fn open(bytes: Vec<u8>, profile: Profile) -> anyhow::Result<Self> {
        let mut package = Package::open(bytes)?;
        let (part, root) = package.main_part("w:document", "a Word document")?;
        let body = package.xml.child(root, "w:body").context("the document has no body")?;
        let first = story::edge(&package.xml, body, false).unwrap_or_else(|| {
            // Word gives an empty body a paragraph to type in.
            let paragraph = package.xml.element("w:p", &[]);
            package.xml.prepend(body, paragraph);
            paragraph
        });
        let roots = parts::read(&mut package, &part)?;
        let texts = parts::with_text(&mut package, &part)?;
        let ranges = LiveRanges::default();
        let mut document = Self {
            styles: Styles::read(&mut package.xml, roots.get("styles").copied())?,
            revisions: Revisions::read(&package.xml, roots.get("settings").copied(), &texts),
            selection: ranges.add(Span::caret(Point { paragraph: first, offset: 0 })),
            package,
            profile,
            part,
            root,
            body,
            roots,
            ranges,
            anchors: Anchors::default(),
            labels: OnceCell::new(),
            local_ids: paragraphs::LocalIds::default(),
            exports: 0,
            unsaved: BTreeSet::new(),
        };
        for root in texts.into_iter().chain(document.roots.get("numbering").copied()) {
            document.register(root);
        }
        Ok(document)
    }

    fn save(&mut self) -> anyhow::Result<Vec<u8>> {
        self.package.save()
    }

    fn localise(&mut self, locale: Locale) -> anyhow::Result<()> {
        self.styles.locale = locale;
        Ok(())
    }

    fn define(api: &mut Api<Self>) {
        api::define(api);
    }

    fn selection(&self) -> String {
        self.reference_to(self.selection.span()).unwrap_or_default()
    }

    fn select(&mut self, reference: &str) -> anyhow::Result<()> {
        self.ranges.set(&self.selection, self.referenced(reference)?);
        Ok(())
    }

    fn type_text(&mut self, reference: &str, text: &str) -> anyhow::Result<()> {
        self.replace(self.referenced(reference)?, text)?;
        Ok(())
    }

    fn track(&mut self, on: bool) -> anyhow::Result<()> {
        Ok(self.set_tracking(if on {
            revisions::Tracking::TrackAll
        } else {
            revisions::Tracking::Off
        })?)
    }

    fn act(&mut self, action: serde_json::Value) -> anyhow::Result<()> {
        self.perform(read_action(action)?)
    }

    fn view(&mut self) -> serde_json::Value {
        self.draw()
    }

    fn lacks(&self) -> Vec<&'static str> {
        self.unsaved.iter().copied().collect()
    }
}
