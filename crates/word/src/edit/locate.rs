//! Finding the places of edits in the document as it is now, and measuring what they hold.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::changes::{Edit as _, excerpts};
use deskhand_base::text::markers::escape;
use deskhand_base::text::{clip, list, new_typos};

use super::gap::Outline;
use super::{Act, Course, Edit, Words, contrast, dress};
use crate::address::Directory;
use crate::audit::Audit;
use crate::document::{Document, Flow, place};
use crate::look::Look;
use crate::paragraph::{InlayKind, Paragraph};
use crate::render::{self, View};

const LONGEST_REPORTED: usize = 600;

#[derive(Default)]
pub struct Listing<'a> {
    /// Each with the name of its story.
    pub paragraphs: Vec<(&'a str, &'a Paragraph)>,
    directory: OnceCell<Directory>,
    outline: OnceCell<Outline>,
}

impl Listing<'_> {
    pub fn directory(&self) -> &Directory {
        self.directory
            .get_or_init(|| Directory::new(self.paragraphs.iter().map(|it| it.1.text.as_str())))
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(self.paragraphs.iter().map(|it| it.1)))
    }

    fn line(&self, index: usize) -> String {
        match self.paragraphs[index] {
            ("", paragraph) => render::numbered(index, paragraph, View::Current),
            (story, paragraph) => {
                format!("[{}] {}", escape(story), render::line(paragraph, View::Current))
            }
        }
    }
}

pub struct Map<'a> {
    pub document: &'a Document,
    flows: HashMap<Flow, Listing<'a>>,
    /// Stands for a header or a footer that does not exist yet.
    blank: Listing<'a>,
    audit: OnceCell<Audit>,
}

/// An edit as far as it has landed, and the paragraphs that it is at.
pub type Located = (Edit, Range<usize>);

impl<'a> Map<'a> {
    pub fn new(document: &'a Document) -> Self {
        let listing = |paragraphs| Listing { paragraphs, ..Listing::default() };
        let flows =
            document.flows().into_iter().map(|flow| (flow, listing(document.flow(flow)))).collect();
        Self {
            document,
            flows,
            blank: listing(vec![("", Paragraph::blank())]),
            audit: OnceCell::new(),
        }
    }

    pub fn flow(&self, flow: Flow) -> &Listing<'a> {
        self.flows.get(&flow).unwrap_or(&self.blank)
    }

    pub fn paragraph(&self, flow: Flow, index: usize) -> &'a Paragraph {
        self.flow(flow).paragraphs.get(index).map_or(Paragraph::blank(), |it| it.1)
    }

    /// What the checker finds at some paragraphs, and at the headings and references that depend on them.
    pub fn findings(&self, edit: &Edit, range: Range<usize>) -> Vec<(usize, String)> {
        match (&edit.act, edit.flow) {
            (Act::Dress(_) | Act::Blocks(_) | Act::Inlays(_), Flow::Body) => self
                .audit
                .get_or_init(|| Audit::new(self.document))
                .around(range, matches!(edit.act, Act::Dress(_))),
            _ => Vec::new(),
        }
    }

    pub fn survey(&self, edits: &[Edit]) -> Result<Vec<Option<Located>>> {
        // Blocks come first, as they move what follows them.
        let mut blocks: Vec<usize> =
            (0..edits.len()).filter(|&it| edits[it].gap().is_some()).collect();
        blocks.sort_by_key(|&it| edits[it].gap().map(|gap| gap.range.start));
        let (mut found, mut shifts) = (vec![None; edits.len()], Vec::<(Flow, usize, isize)>::new());
        let mut totals = HashMap::<Flow, isize>::new();
        for index in blocks {
            let edit = &edits[index];
            let Act::Blocks(blocks) = &edit.act else { continue };
            self.document.unreadable.clone().map_or(Ok(()), Err)?;
            let shift = totals.entry(edit.flow).or_default();
            let Some(landed) = blocks.measured(self.flow(edit.flow), *shift) else { continue };
            let (then, now) = (&blocks.gap.range, landed.gap.range.clone());
            let growth = now.len() as isize - then.len() as isize;
            *shift += growth;
            shifts.push((edit.flow, then.end, growth));
            let mut landed = Edit { act: Act::Blocks(landed), ..edit.clone() };
            if edit.flow == Flow::Body {
                landed.place.reference = (now.start + 1).min(self.document.body.len()).to_string();
            }
            found[index] = Some(self.told(edit, landed, now));
        }
        let mut taken = HashSet::new();
        for (edit, found) in edits.iter().zip(&mut found).filter(|(edit, _)| edit.gap().is_none()) {
            let mut index = 0;
            if let Some((mut address, texts)) = edit.address.zip(edit.act.texts()) {
                let shifts = shifts.iter().filter(|it| it.0 == edit.flow && it.2 != 0);
                if shifts.clone().next().is_some() {
                    let earlier = shifts.clone().filter(|it| it.1 <= address.index);
                    address =
                        address.shifted(earlier.map(|it| it.2).sum(), shifts.map(|it| it.2).sum());
                }
                let at = self.flow(edit.flow).directory().find(address, [&texts[0], &texts[1]]);
                let is_free = |&at: &usize| {
                    matches!(edit.act, Act::Swap(_))
                        || taken.insert((edit.flow, at, std::mem::discriminant(&edit.act)))
                };
                match at.filter(is_free) {
                    Some(at) if edit.flow == Flow::Body => {
                        index = self.document.editable(at).map(|_| at)?
                    }
                    Some(at) => index = at,
                    None => {
                        self.document.unreadable.clone().map_or(Ok(()), Err)?;
                        continue;
                    }
                }
            }
            *found =
                self.measured(edit, index)?.map(|landed| self.told(edit, landed, index..index + 1));
        }
        Ok(found)
    }

    fn measured(&self, edit: &Edit, index: usize) -> Result<Option<Edit>> {
        let (listing, paragraph) = (self.flow(edit.flow), self.paragraph(edit.flow, index));
        let act = match &edit.act {
            Act::Words(words) => Act::Words(words.measured(paragraph, edit.course)),
            Act::Dress([before, _]) => Act::Dress([before.clone(), Look::of(paragraph)]),
            Act::Inlays(inlays) => Act::Inlays(inlays.measured(self.document, paragraph)),
            Act::Swap(swap) => {
                self.document
                    .unreadable
                    .clone()
                    .filter(|_| swap.key.needs_xml())
                    .map_or(Ok(()), Err)?;
                let Some(swap) = swap.measured(self.document, index) else { return Ok(None) };
                Act::Swap(swap)
            }
            Act::Blocks(_) => return Ok(None),
        };
        let address =
            act.texts().map(|texts| listing.directory().address(index, [&texts[0], &texts[1]]));
        let is_placed = address.is_some()
            && !matches!(act, Act::Swap(_))
            && !matches!(edit.flow, Flow::Margin(_));
        let place =
            if is_placed { place(listing.paragraphs[index].0, index) } else { edit.place.clone() };
        Ok(Some(Edit { act, address, place, ..edit.clone() }))
    }

    /// Adds what the model and the checker are told.
    fn told(&self, planned: &Edit, mut landed: Edit, range: Range<usize>) -> Located {
        landed.course =
            if planned.course == Course::Planned { Course::Made } else { planned.course };
        if landed.is_empty() {
            return (Edit { problems: Vec::new(), ..landed }, range);
        }
        let (listing, label) = (self.flow(landed.flow), landed.place.label.to_lowercase());
        let findings = self
            .findings(&landed, range.clone())
            .into_iter()
            .filter(|it| !landed.known.contains(&it.1));
        landed.problems = findings
            .map(|(index, what)| format!("paragraph {} now has {what}", index + 1))
            .collect();
        landed.report = match (&landed.act, &planned.act) {
            (Act::Words(Words { rewrite, .. }), _) => {
                landed.problems.extend(
                    new_typos(rewrite).iter().map(|slip| format!("{label} now has {slip}")),
                );
                Some(listing.line(range.start))
                    .filter(|line| line.len() <= LONGEST_REPORTED)
                    .unwrap_or_else(|| {
                        format!(
                            "[{}] (in part, and without markers) {}",
                            landed.place.reference,
                            excerpts(rewrite)
                        )
                    })
            }
            (Act::Dress(looks @ [_, now]), Act::Dress([_, wanted])) => {
                let short = list(dress::shortfall(now, wanted, &self.document.sheet), 8);
                let short = if short.is_empty() {
                    short
                } else {
                    format!(" (Word could not set or reset: {short})")
                };
                format!(
                    "{}{}{short}",
                    clip(&listing.line(range.start), 120),
                    contrast::report(looks)
                )
            }
            (Act::Blocks(blocks), _) => {
                let lines = range.clone().filter(|&it| !listing.paragraphs[it].1.is_gone());
                let lines: Vec<String> = lines.map(|it| clip(&listing.line(it), 200)).collect();
                match listing.paragraphs.get(range.end) {
                    _ if !lines.is_empty() => lines.join("\n"),
                    Some(_) => format!(
                        "{} Then comes {}",
                        blocks.removal(),
                        clip(&listing.line(range.end), 80)
                    ),
                    None => blocks.removal(),
                }
            }
            (Act::Swap(swap), _) => {
                format!("{}: {}", landed.place.label, swap.report(self.document, range.start))
            }
            _ => {
                let notes = listing.paragraphs[range.start].1.inlays.iter();
                let notes = notes
                    .filter(|it| matches!(it.kind, InlayKind::Footnote | InlayKind::Endnote))
                    .map(|it| {
                        let text = clip(&escape(&self.document.note(it.kind, &it.key)), 200);
                        format!("\n[{} {}] {text}", it.kind.noun(), it.key)
                    });
                clip(&listing.line(range.start), LONGEST_REPORTED) + &notes.collect::<String>()
            }
        };
        (landed, range)
    }
}

impl Edit {
    pub fn gap(&self) -> Option<&super::Gap> {
        if let Act::Blocks(blocks) = &self.act { Some(&blocks.gap) } else { None }
    }
}
