//! The deck as a file. Only that has notes, charts, runs of text and what the theme decides.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deskhand_base::{Failure, FailureKind, Result};

use super::deck::{Deck, Slide};
use super::file::{Canvas, Package};
use crate::bindings as api;
use deskhand_office::FileType;

/// A larger file takes PowerPoint seconds to hand over.
const LIGHT: usize = 20 << 20;
/// Each export carries its master.
const MOST_EXPORTS: usize = 8;

pub enum Snapshot {
    Whole(Package),
    /// These lack the links between slides, and may lack tags (office-js #5989) and comments (#6867).
    Exports(Vec<Package>),
}

pub fn exported(file: &str, id: &str) -> Result<Package> {
    let bytes = BASE64_STANDARD
        .decode(file)
        .map_err(|error| Failure::host(format!("PowerPoint's export cannot be read: {error}.")))?;
    Package::open(bytes, &[id.to_owned()])
}

pub async fn whole(deck: &Deck) -> Result<Package> {
    let bytes = deck.batch.office().file(FileType::Compressed).await;
    deck.host
        .state
        .is_heavy
        .set(bytes.as_ref().map_or_else(|it| it.kind != FailureKind::Busy, |it| it.len() > LIGHT));
    Package::open(bytes?, &deck.ids())
}

impl Snapshot {
    /// The whole file, unless that is known to be slow or fails, and exports of `slides` will do.
    pub async fn read(deck: &Deck, slides: &[&Slide]) -> Result<Self> {
        let can_export = deck.host.supports(api::Slide::NEEDS_EXPORT_AS_BASE64);
        if !(can_export && deck.host.state.is_heavy.get() && slides.len() <= MOST_EXPORTS) {
            match whole(deck).await {
                Err(_) if can_export && deck.host.state.is_heavy.get() => {}
                outcome => return outcome.map(Self::Whole),
            }
        }
        let mut packages = Vec::new();
        for slide in slides {
            packages.push(exported(
                &deck.batch.read(slide.handle.export_as_base64()).await?,
                &slide.id,
            )?);
        }
        Ok(Self::Exports(packages))
    }

    fn packages(&self) -> &[Package] {
        match self {
            Self::Whole(package) => std::slice::from_ref(package),
            Self::Exports(packages) => packages,
        }
    }

    /// The one that has the slide.
    pub fn package(&self, id: &str) -> Result<&Package> {
        self.packages()
            .iter()
            .find(|it| it.has_slide(id))
            .ok_or_else(|| Failure::host("PowerPoint gave a file that lacks the slide."))
    }

    pub fn canvas(&self, id: &str) -> Result<Canvas> {
        self.package(id)?.canvas(id)
    }

    pub fn as_whole(&self) -> Option<&Package> {
        if let Self::Whole(package) = self { Some(package) } else { None }
    }

    pub fn media(&self, stamp: &str) -> Option<Vec<u8>> {
        self.packages().iter().find_map(|it| it.media(stamp))
    }
}
