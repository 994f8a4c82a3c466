//! The copies of slides that a tool changes while it plans.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};

use deskhand_base::changes::{BeforeAfter, Change, Plan, PlanBuilder};
use deskhand_base::hash::Fnv1a;
use deskhand_base::text::Rewrite;
use deskhand_base::{Failure, Result};
use deskhand_tools::Context;

use super::finish::Finished;
use super::open_deck;
use crate::PowerPoint;
use crate::edit::{Edit, OrderEdit, PositionedSlide, SlideToImport};
use crate::model::pptx::merge::NamedWords;
use crate::model::pptx::{PresentationFile, SlideXml, TextLocation, text};
use crate::read::{Deck, Slide, SlideFiles};

const MAX_NEW_SLIDES: usize = 200;

/// What a tool does to a draft. It gives the plan's label, and may be called twice.
type ToolChange<'a> = &'a dyn Fn(&mut Draft) -> Result<String>;

/// Plans a change that looks only at the slides which these references mean.
pub async fn with_slides(
    host: &PowerPoint,
    context: &Context,
    references: &[&str],
    change: ToolChange<'_>,
) -> Result<Plan<Edit>> {
    let deck = open_deck(host, context).await?;
    // A bad reference is left for `change` to report, together with all else that is wrong.
    let mut references = references.to_vec();
    references.retain(|reference| deck.find_range(reference).is_ok());
    let files = SlideFiles::read(&deck, &deck.find_all(&references)?).await?;
    with_files(&deck, files, change).await
}

/// Plans a change that may look at any slide, and at the layouts.
pub async fn with_whole_deck(
    host: &PowerPoint,
    context: &Context,
    change: ToolChange<'_>,
) -> Result<Plan<Edit>> {
    let deck = open_deck(host, context).await?;
    let files = SlideFiles::read_whole(&deck).await?;
    with_files(&deck, files, change).await
}

/// Plans a change for a tool that has read the slides already.
pub async fn with_files(
    deck: &Deck,
    mut files: SlideFiles,
    change: ToolChange<'_>,
) -> Result<Plan<Edit>> {
    loop {
        let mut draft = Draft::new(deck, &files);
        let label = change(&mut draft)?;
        match draft.finish(label)? {
            Finished::Plan(plan) => return Ok(*plan),
            Finished::NeedsWholeFile => files = SlideFiles::read_whole(deck).await?,
        }
    }
}

/// How many slides come before one that is to have the number `position`. By default all `others`
/// do.
pub fn slides_before(position: Option<usize>, others: usize) -> Result<usize> {
    let last = others + 1;
    match position.unwrap_or(last) {
        number if (1..=last).contains(&number) => Ok(number - 1),
        _ => Err(Failure::invalid(format!("position must be from 1 to {last}."))),
    }
}

pub struct Draft<'a> {
    pub deck: &'a Deck,
    pub files: &'a SlideFiles,
    /// The slides that the tool has touched, by their numbers.
    pub(super) touched: BTreeMap<usize, SlideDraft>,
    pub(super) added: Vec<SlideToImport>,
    pub(super) order: Option<OrderEdit>,
    /// If there are any, the card shows these in the place of the difference.
    pub(super) own_preview: Vec<Change>,
    /// What the card, the receipt and the model are all told.
    pub(super) remarks: Vec<String>,
    pub(super) builder: PlanBuilder<Edit>,
}

pub(super) struct SlideDraft {
    pub before: SlideXml,
    /// `None` once the slide is deleted.
    pub after: Option<SlideXml>,
    /// How the tool got from each old text to the new one, where it has said so.
    pub rewrites: HashMap<TextLocation, Rewrite>,
    pub named_words: Vec<NamedWords>,
    /// Every difference in the XML counts, even one that does not show.
    pub is_raw_xml: bool,
}

impl<'a> Draft<'a> {
    fn new(deck: &'a Deck, files: &'a SlideFiles) -> Self {
        Self {
            deck,
            files,
            touched: BTreeMap::new(),
            added: Vec::new(),
            order: None,
            own_preview: Vec::new(),
            remarks: Vec::new(),
            builder: PlanBuilder::default(),
        }
    }

    fn touch(&mut self, slide: &Slide) -> Result<&mut SlideDraft> {
        Ok(match self.touched.entry(slide.number) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => {
                let before = self.files.slide(&slide.id)?;
                let after = Some(before.clone());
                free.insert(SlideDraft {
                    before,
                    after,
                    rewrites: HashMap::new(),
                    named_words: Vec::new(),
                    is_raw_xml: false,
                })
            }
        })
    }

    /// How many of the deck's slides come before a new one that is to have the number `position`.
    pub fn slides_before(&self, position: Option<usize>) -> Result<usize> {
        self.deck.check_position(position, &[])?;
        slides_before(position, self.deck.slides.len())
    }

    pub fn whole_file(&self) -> Result<&'a PresentationFile> {
        self.files.whole().ok_or_else(|| Failure::host("PowerPoint did not give the whole file."))
    }

    /// The copy of a slide, to be changed.
    pub fn edit(&mut self, slide: &Slide) -> Result<&mut SlideXml> {
        let copy = self.touch(slide)?.after.as_mut();
        copy.ok_or_else(|| Failure::invalid(format!("Slide {} is deleted.", slide.number)))
    }

    /// Like [`Self::edit`], but every difference counts, and the slide is always imported.
    pub fn edit_raw_xml(&mut self, slide: &Slide) -> Result<&mut SlideXml> {
        self.touch(slide)?.is_raw_xml = true;
        self.edit(slide)
    }

    /// Changes a text by these very splices, which the edit then keeps.
    pub fn rewrite(
        &mut self,
        slide: &Slide,
        location: &TextLocation,
        rewrite: Rewrite,
    ) -> Result<()> {
        if let Some(holder) = self.edit(slide)?.holder_mut(location) {
            text::rewrite(holder, &rewrite);
        }
        self.touch(slide)?.rewrites.insert(location.clone(), rewrite);
        Ok(())
    }

    /// Has the change refused if somebody changes these words before it is written.
    pub fn require_words(&mut self, slide: &Slide, named: Vec<NamedWords>) -> Result<()> {
        self.touch(slide)?.named_words.extend(named);
        Ok(())
    }

    pub fn delete(&mut self, slide: &Slide) -> Result<()> {
        self.touch(slide)?.after = None;
        Ok(())
    }

    /// Adds a slide after the first `slides_before` of the deck, and after those added there.
    pub fn add(&mut self, slides_before: usize, mut xml: SlideXml) -> Result<()> {
        if self.added.len() == MAX_NEW_SLIDES {
            return Err(Failure::invalid(format!(
                "One call adds at most {MAX_NEW_SLIDES} slides."
            )));
        }
        xml.part.remove_unused_links();
        let number = slides_before + self.added.len() + 1;
        let previous_id = match self.added.last() {
            Some(last) if last.slide.number + 1 == number => Some(last.id.clone()),
            _ => self.deck.slides[..slides_before].last().map(|slide| slide.id.clone()),
        };
        let id = self.provisional_id(&xml);
        self.added.push(SlideToImport { id, slide: PositionedSlide { xml, number, previous_id } });
        Ok(())
    }

    /// Adds a slide that a script has already put into the deck, under its real id.
    pub fn add_existing(&mut self, id: String, slide: PositionedSlide) {
        self.added.push(SlideToImport { id, slide });
    }

    /// Another pane makes the same id only for the same slide in the same state of the same deck.
    fn provisional_id(&self, xml: &SlideXml) -> String {
        let saved = self.files.whole().and_then(PresentationFile::properties_checksum);
        let state = format!("{}{}", saved.unwrap_or_default(), self.deck.ids().concat());
        let salt = Fnv1a::of(format!("{state}{}", xml.part.xml).bytes());
        self.deck.host.state.slide_ids.borrow_mut().provisional_id(salt)
    }

    /// `slide_ids` are those of all the deck's slides, and `named_ids` those that are to move.
    pub fn set_order(&mut self, slide_ids: Vec<String>, named_ids: Vec<String>) {
        let slide_ids = BeforeAfter::new(self.deck.ids(), slide_ids);
        self.order = Some(OrderEdit { slide_ids, named_ids });
    }

    pub fn warn(&mut self, warning: &str) {
        self.builder.warn_always(warning);
    }

    pub fn remark(&mut self, remark: &str) {
        if !self.remarks.iter().any(|known| known == remark) {
            self.remarks.push(remark.to_owned());
        }
    }

    pub fn set_preview(&mut self, changes: Vec<Change>) {
        self.own_preview = changes;
    }
}
