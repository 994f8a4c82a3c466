//! The deck as a file. Only that has the notes, the charts, the runs of text and what the theme
//! decides.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deskhand_base::{Failure, FailureKind, Result};
use deskhand_office::FileType;

use super::{Deck, Slide};
use crate::bindings as api;
use crate::model::pptx::{PresentationFile, SlideXml};

/// A larger file takes PowerPoint seconds to hand over.
const MAX_QUICK_FILE_BYTES: usize = 20 << 20;
/// Each export carries a copy of its master, so more of them cost as much as the whole file.
const MAX_EXPORTS: usize = 8;

/// Some slides of the deck, or all, as files.
pub enum SlideFiles {
    Whole(Box<PresentationFile>),
    /// One file for each slide. These lack the links between slides, and may lack tags (office-js
    /// #5989) and comments (#6867).
    Exports(Vec<PresentationFile>),
}

pub async fn whole_file(deck: &Deck) -> Result<PresentationFile> {
    let bytes = deck.batch.office().file(FileType::Compressed).await;
    deck.host.state.is_file_costly.set(match &bytes {
        Ok(bytes) => bytes.len() > MAX_QUICK_FILE_BYTES,
        Err(failure) => failure.kind != FailureKind::Busy,
    });
    PresentationFile::open(bytes?, &deck.ids())
}

/// Reads one slide, in whichever way is cheaper.
pub async fn slide_xml(deck: &Deck, slide: &Slide) -> Result<SlideXml> {
    SlideFiles::read(deck, &[slide]).await?.slide(&slide.id)
}

pub(super) fn open_export(base64: &str, slide: &Slide) -> Result<PresentationFile> {
    let bytes = BASE64_STANDARD
        .decode(base64)
        .map_err(|error| Failure::host(format!("PowerPoint's export cannot be read: {error}.")))?;
    PresentationFile::open(bytes, std::slice::from_ref(&slide.id))
}

impl SlideFiles {
    pub fn none() -> Self {
        Self::Exports(Vec::new())
    }

    pub fn is_empty(&self) -> bool {
        self.all().is_empty()
    }

    pub async fn read_whole(deck: &Deck) -> Result<Self> {
        Ok(Self::Whole(Box::new(whole_file(deck).await?)))
    }

    /// Reads the whole file, unless that is known to be slow or it fails, and exports will do.
    pub async fn read(deck: &Deck, slides: &[&Slide]) -> Result<Self> {
        let can_export = deck.host.supports(api::Slide::NEEDS_EXPORT_AS_BASE64);
        let prefers_exports = || can_export && deck.host.state.is_file_costly.get();
        if !prefers_exports() || slides.len() > MAX_EXPORTS {
            let whole = Self::read_whole(deck).await;
            // A failure to get the file has just marked it as costly.
            if whole.is_ok() || !prefers_exports() {
                return whole;
            }
        }
        let mut exports = Vec::new();
        for slide in slides {
            let base64 = deck.batch.read(slide.handle.export_as_base64()).await?;
            exports.push(open_export(&base64, slide)?);
        }
        Ok(Self::Exports(exports))
    }

    fn all(&self) -> &[PresentationFile] {
        match self {
            Self::Whole(file) => std::slice::from_ref(file),
            Self::Exports(files) => files,
        }
    }

    pub fn whole(&self) -> Option<&PresentationFile> {
        if let Self::Whole(file) = self { Some(file) } else { None }
    }

    fn containing(&self, slide_id: &str) -> Result<&PresentationFile> {
        let file = self.all().iter().find(|file| file.has_slide(slide_id));
        file.ok_or_else(|| Failure::host("PowerPoint gave a file that lacks the slide."))
    }

    /// The file that has the layouts for a slide. The whole file has them even if the slide is
    /// gone.
    pub fn with_layouts_for(&self, slide_id: &str) -> Result<&PresentationFile> {
        self.whole().map_or_else(|| self.containing(slide_id), Ok)
    }

    pub fn slide(&self, id: &str) -> Result<SlideXml> {
        self.containing(id)?.slide(id)
    }

    pub fn media(&self, key: &str) -> Option<Vec<u8>> {
        self.all().iter().find_map(|file| file.media(key))
    }
}
