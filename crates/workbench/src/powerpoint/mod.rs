//! PowerPoint: a presentation edited as XML trees.

mod api;
mod arrange;
mod edit;
mod export;
mod format;
mod geometry;
mod import;
mod order;
mod picture;
mod shapes;
mod slides;
mod table;
mod text;
mod user;
mod user_actions;
mod user_pages;
mod view;

use std::ops::Range;

use crate::ooxml::{Node, Package, Xml};
use crate::profile::Profile;
use crate::protocol::user::read_action;
use crate::protocol::{Api, Document};
use shapes::Shape;
use slides::{Master, Slide};

pub struct Deck {
    package: Package,
    profile: Profile,
    /// The name of the main part.
    part: String,
    root: Node,
    masters: Vec<Master>,
    /// Every slide that there has been. A slide is known by its index here, so a stale handle
    /// cannot reach another.
    slides: Vec<Slide>,
    /// The slides of the show.
    order: Vec<usize>,
    selection: Selection,
}

#[derive(Default)]
struct Selection {
    /// The first is the one in view.
    slides: Vec<usize>,
    shape: Option<Shape>,
    /// Of the shape's text, in UTF-16 units.
    text: Option<Range<usize>>,
}

impl Deck {
    fn xml(&self) -> &Xml {
        &self.package.xml
    }
}

impl Document for Deck {
    const APP: &'static str = "PowerPoint";
    const EXTENSION: &'static str = "pptx";
    const ROOT: &'static str = "Presentation";

    fn open(bytes: Vec<u8>, profile: Profile) -> anyhow::Result<Self> {
        let mut package = Package::open(bytes)?;
        let (part, root) = package.main_part("p:presentation", "a PowerPoint presentation")?;
        let masters = slides::read_masters(&mut package, &part)?;
        let slides = slides::read_slides(&mut package, &part, &masters)?;
        let selection =
            Selection { slides: (0..slides.len()).take(1).collect(), ..Selection::default() };
        Ok(Self {
            package,
            profile,
            part,
            root,
            masters,
            order: (0..slides.len()).collect(),
            slides,
            selection,
        })
    }

    fn save(&mut self) -> anyhow::Result<Vec<u8>> {
        self.package.save()
    }

    fn define(api: &mut Api<Self>) {
        api::define(api);
    }

    fn selection(&self) -> String {
        self.reference_to(&self.selection)
    }

    fn select(&mut self, reference: &str) -> anyhow::Result<()> {
        self.selection = self.referenced(reference)?;
        Ok(())
    }

    fn type_text(&mut self, reference: &str, text: &str) -> anyhow::Result<()> {
        let Selection { shape: Some(shape), text: range, .. } = self.referenced(reference)? else {
            anyhow::bail!(
                "{reference:?} is not a shape; type into a ref like 2/5 or 2/5:some words"
            );
        };
        self.replace_text(self.text_holder(shape)?, range, text)?;
        Ok(())
    }

    fn act(&mut self, action: serde_json::Value) -> anyhow::Result<()> {
        self.perform(read_action(action)?)
    }

    fn view(&mut self) -> serde_json::Value {
        self.draw()
    }
}
