//! Planning headers and footers.

use deskhand_base::changes::BeforeAfter;
use deskhand_base::text::{flat, is_mark};
use deskhand_base::{Failure, Result};

use super::compose::{Composer, ParagraphTemplate, check_text};
use super::{BlockEnd, Planner, copy_spans};
use crate::edit::BlockSource;
use crate::model::{
    Alignment, Document, Format, HeaderFooter, ObjectKind, Pages, Paragraph, Setting, StoryId,
    place_of,
};
use crate::read::LoadedDocument;

const CANNOT_UNLINK: &str = "no add-in can switch off “Link to Previous”";

/// What a header or a footer is to say.
pub struct HeaderFooterText<'a> {
    pub is_footer: bool,
    /// The text, in which `{page}` and `{pages}` are fields. Without one, only the page number is
    /// added.
    pub text: Option<&'a str>,
    pub has_roman_numerals: bool,
    pub alignment: Option<Alignment>,
}

impl HeaderFooterText<'_> {
    /// The header or footer that this is for, in one section.
    pub fn target(&self, section: usize, pages: Pages) -> HeaderFooter {
        HeaderFooter { is_footer: self.is_footer, section, pages }
    }

    pub fn text_or_number(&self) -> &str {
        self.text.unwrap_or("{page}")
    }

    /// Its paragraphs as XML, formatted like the one that they replace.
    pub fn compose(&self, composer: &mut Composer, replaced: Option<&Paragraph>) -> Result<String> {
        let text = flat::of_typed(self.text_or_number());
        check_text(&text)?;
        let model = replaced.filter(|paragraph| !paragraph.pieces.is_empty());
        let mut template = match model {
            Some(model) => ParagraphTemplate::of(model),
            None => ParagraphTemplate::styled(if self.is_footer { "Footer" } else { "Header" }),
        };
        if let Some(alignment) = self.alignment {
            template.direct.set(Setting::Alignment(alignment));
        } else if model.is_none() && self.text.is_none() {
            template.direct.set(Setting::Alignment(Alignment::Center));
        }

        let mut xml = String::new();
        for line in text.split('\n') {
            let pieces = line.split_inclusive('}');
            let runs: String =
                pieces.map(|piece| self.runs(composer, piece, &template.font)).collect();
            xml += &composer.paragraph(&template, &runs);
        }
        Ok(xml)
    }

    /// The runs for some words that may end in `{page}` or `{pages}`.
    fn runs(&self, composer: &mut Composer, piece: &str, font: &Format) -> String {
        let (words, code, result) =
            match (piece.strip_suffix("{page}"), piece.strip_suffix("{pages}")) {
                (Some(words), _) if self.has_roman_numerals => (words, r"PAGE \* roman", "i"),
                (Some(words), _) => (words, "PAGE", "1"),
                (_, Some(words)) => (words, "NUMPAGES", "1"),
                (None, None) => return composer.text(piece, font),
            };
        composer.text(words, font) + &composer.field(code, result, font)
    }
}

/// Plans a header or a footer for one section, or for all.
pub async fn set_header_footer(
    loaded: &LoadedDocument,
    planner: &mut Planner<'_>,
    section: Option<usize>,
    pages: Pages,
    text: &HeaderFooterText<'_>,
) -> Result<()> {
    let of_section = |section| text.target(section, pages);
    if pages == Pages::All {
        let noun = of_section(0).noun();
        for others in loaded.document.pages_with_own_header(section) {
            planner.note(format!(
                "This {noun} does not show on {others}, where Word has another {noun}."
            ));
        }
    }
    if let Some(section) = section {
        check_links(planner, of_section(section))?;
        return write_one(loaded, planner, of_section(section), text).await;
    }
    for target in (0..loaded.document.sections.len()).map(of_section) {
        if is_own(&loaded.document, target) {
            write_one(loaded, planner, target, text).await?;
        }
    }
    Ok(())
}

/// Whether the section has this header or footer of its own, and does not show that of the section
/// before it.
fn is_own(document: &Document, target: HeaderFooter) -> bool {
    target.section == 0 || document.sections[target.section].headers_footers.contains(&target)
}

/// Refuses a section that is linked to the one before it, and tells if the next one is linked to
/// this.
fn check_links(planner: &mut Planner, target: HeaderFooter) -> Result<()> {
    let document = planner.document;
    let noun = target.noun();
    let number = target.section + 1;
    if !is_own(document, target) {
        let message = format!(
            "Section {number} shares the {noun} of the one before it, and {CANNOT_UNLINK}."
        );
        let advice = format!(
            "Tell the user to double-click that {noun} and switch it off, or change all sections."
        );
        return Err(Failure::invalid(message).advise(advice));
    }
    let next = HeaderFooter { section: target.section + 1, ..target };
    if next.section < document.sections.len() && !is_own(document, next) {
        let number = number + 1;
        planner
            .note(format!("Section {number} shares this {noun} and changes too: {CANNOT_UNLINK}."));
    }
    Ok(())
}

async fn write_one(
    loaded: &LoadedDocument,
    planner: &mut Planner<'_>,
    target: HeaderFooter,
    text: &HeaderFooterText<'_>,
) -> Result<()> {
    let document = &loaded.document;
    let story = StoryId::HeaderFooter(target);
    let label = place_of(&target.name(), 0).label;
    let old: Vec<&Paragraph> = document.story(story).iter().map(|entry| entry.paragraph).collect();
    let is_empty = old.len() <= 1 && old.iter().all(|paragraph| paragraph.pieces.is_empty());
    let mut composer = Composer::new(document);

    // A page number alone is added below what is there, or replaces a page number that stands
    // alone.
    if text.text.is_none() && !is_empty {
        if !old.iter().any(|paragraph| has_page_number(paragraph)) {
            let xml = text.compose(&mut composer, None)?;
            return planner.insert(story.at(old.len()), composer.finish(&xml)?);
        }
        let mut pieces = old.iter().flat_map(|paragraph| &paragraph.pieces);
        if pieces.any(|piece| piece.mark.is_none() && !piece.attributes.is_field_result) {
            return Err(Failure::invalid(format!("{label} has a page number among other text."))
                .advise("Give all of its text as footer, with {page}."));
        }
    }

    let xml = text.compose(&mut composer, old.last().copied())?;
    let mut after = composer.finish(&xml)?.into_blocks(BlockEnd::Fixed);
    // The last paragraph stays, with the tab stops and the rule that only XML could give it.
    if let (Some(last), Some(kept)) = (after.paragraphs.last_mut(), old.last())
        && kept.cell.is_none()
    {
        let new = std::mem::replace(&mut last.direct, kept.direct.clone());
        last.direct.set_all(&new);
    }
    let all = story.span(0..old.len().max(1));
    let mut source = BlockSource::Blank;
    if !is_empty {
        let copy = copy_spans(loaded, std::slice::from_ref(&all)).await?.pop().flatten();
        source = planner.source_for_undo(copy);
    }
    let before = planner.existing_blocks(&all, source);

    let has_object = |paragraph: &&Paragraph| {
        paragraph.cell.is_some()
            || (paragraph.text.contains(is_mark) && paragraph.objects.is_empty())
    };
    if old.iter().any(has_object) {
        planner.plan.warn(format!("{label} has a picture or a table, which goes too."));
    }
    if old.is_empty() {
        planner.plan.lose("an empty header or footer would stay in the file");
    }
    planner.replace_story(&all, BeforeAfter { before, after })
}

fn has_page_number(paragraph: &Paragraph) -> bool {
    paragraph.objects_of(ObjectKind::Field).any(|field| field.key.split(' ').next() == Some("PAGE"))
}
