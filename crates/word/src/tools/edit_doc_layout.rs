//! Headers, footers, page numbers, section breaks and the setup of pages.

use deskhand_base::approval::Risk;
use deskhand_base::changes::{BeforeAfter, Plan};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::{BlockSource, Blocks, Edit, PropertyEdit};
use crate::model::{
    Alignment, Counted, Orientation, PageSetup, Pages, Paragraph, ParagraphId, Points, StoryId,
};
use crate::plan::compose::Composer;
use crate::plan::{BlockEnd, HeaderFooterText, Planner, checked_distance, set_header_footer};
use crate::read::LoadedDocument;
use crate::self_test::setups::READ;
use crate::{NEEDS, Word};

const CANNOT_RESTART: &str = "No add-in can restart page numbers. By hand: click in the section, \
                              then Insert > Page Number > Format Page Numbers > Start at.";
/// The paper and the margin that Word uses where the file gives none.
const USUAL_PAPER: Paper = Paper::Letter;
const USUAL_MARGIN_POINTS: f64 = 72.0;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// From 1. Default all.
    section: Option<usize>,
    /// Ends a section there. A header or footer in the same call is for the section that ends.
    break_after_paragraph: Option<usize>,
    /// Replaces all of it. {page} and {pages} are live numbers.
    header: Option<String>,
    footer: Option<String>,
    /// How {page} counts. Alone, it adds the number to the footer.
    page_numbers: Option<Numerals>,
    /// Of the header or footer.
    alignment: Option<Alignment>,
    /// Whose header or footer it is. all leaves out first and even pages that have their own.
    pages: Option<Pages>,
    landscape: Option<bool>,
    /// Top, right, bottom and left, in points.
    #[serde(default)]
    margins: Vec<f64>,
    paper: Option<Paper>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Numerals {
    Arabic,
    Roman,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Paper {
    A4,
    Letter,
}

const NAME: &str = "edit_doc_layout";

pub fn tool(word: &Word) -> Tool {
    let about = About {
        name: NAME,
        title: "Change the layout",
        description: "Sets headers, footers, page numbers, section breaks and the page. To reword \
                      a header, use edit_doc_text.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, word, async |word, arguments, context| {
        plan(&LoadedDocument::read_with_xml(&word).await?.for_call(&context), &arguments).await
    })
}

async fn plan(loaded: &LoadedDocument, arguments: &Arguments) -> Result<Plan<Edit>> {
    let document = &loaded.document;
    document.require_unmoved(Counted::Section, arguments.section.unwrap_or(0))?;
    let section_count = document.sections.len();
    if arguments.section.is_some_and(|number| !(1..=section_count).contains(&number)) {
        return Err(Failure::invalid(format!("The sections run from 1 to {section_count}.")));
    }
    let mut planner = Planner::new(document);
    if arguments.page_numbers == Some(Numerals::Roman) {
        planner.note(CANNOT_RESTART);
    }
    if let Some(after) = arguments.break_after_paragraph {
        arguments.insert_break(&mut planner, document.insertion_index(Some(after))?)?;
        return planner.finish(&|_| "Insert a section break".to_owned());
    }

    let section = arguments.section.map(|number| number - 1);
    let pages = arguments.pages.unwrap_or_default();
    for text in [arguments.header(), arguments.footer()].into_iter().flatten() {
        set_header_footer(loaded, &mut planner, section, pages, &text).await?;
    }
    if pages == Pages::Even && !document.has_different_even_pages {
        planner.note("It shows only where Layout > Page Setup has “Different odd and even” on.");
    }
    for section in section.map_or(0..section_count, |section| section..section + 1) {
        arguments.set_page(&mut planner, section)?;
    }
    planner.finish(&|_| "Change the layout".to_owned())
}

/// The size of a page, in points.
#[derive(Clone, Copy)]
struct PageSize {
    width: f64,
    height: f64,
}

impl Paper {
    fn size(self) -> PageSize {
        match self {
            Self::A4 => PageSize { width: 595.3, height: 841.9 },
            Self::Letter => PageSize { width: 612.0, height: 792.0 },
        }
    }
}

impl PageSize {
    fn of(page: &PageSetup) -> Self {
        let usual = USUAL_PAPER.size();
        Self {
            width: page.width.map_or(usual.width, |width| width.value),
            height: page.height.map_or(usual.height, |height| height.value),
        }
    }

    fn turned(self, orientation: Orientation) -> Self {
        let short = self.width.min(self.height);
        let long = self.width.max(self.height);
        match orientation {
            Orientation::Portrait => Self { width: short, height: long },
            Orientation::Landscape => Self { width: long, height: short },
        }
    }
}

fn has_room_for_text(page: &PageSetup) -> bool {
    let margin = |margin: Option<Points>| margin.map_or(USUAL_MARGIN_POINTS, |given| given.value);
    let size = PageSize::of(page);
    margin(page.left_margin) + margin(page.right_margin) < size.width
        && margin(page.top_margin) + margin(page.bottom_margin) < size.height
}

impl Arguments {
    fn header(&self) -> Option<HeaderFooterText<'_>> {
        Some(HeaderFooterText {
            is_footer: false,
            text: Some(self.header.as_deref()?),
            has_roman_numerals: self.page_numbers == Some(Numerals::Roman),
            alignment: self.alignment,
        })
    }

    /// Page numbers that the header has no place for go into the footer.
    fn footer(&self) -> Option<HeaderFooterText<'_>> {
        let is_in_header = self.header.as_ref().is_some_and(|header| header.contains("{page}"));
        if self.footer.is_none() && (self.page_numbers.is_none() || is_in_header) {
            return None;
        }
        Some(HeaderFooterText {
            is_footer: true,
            text: self.footer.as_deref(),
            has_roman_numerals: self.page_numbers == Some(Numerals::Roman),
            alignment: self.alignment,
        })
    }

    fn sets_page(&self) -> bool {
        self.landscape.is_some() || self.paper.is_some() || !self.margins.is_empty()
    }

    fn set_page(&self, planner: &mut Planner, section: usize) -> Result<()> {
        let document = planner.document;
        let needs_first_page = self.pages == Some(Pages::First)
            && !document.sections[section].has_different_first_page();
        if !document.supports.page_setup {
            if self.sets_page() {
                return Err(Failure::invalid(
                    "This version of Word lets no add-in set up the page.",
                )
                .advise("Tell the user to use the Layout tab."));
            }
            if needs_first_page {
                planner.note(
                    "It shows only once “Different First Page” is on, which must be done by hand \
                     here.",
                );
            }
            return Ok(());
        }

        let before = document.sections[section].page.clone();
        let mut after = before.clone();
        self.set_size(&mut after);
        self.set_margins(&mut after)?;
        if self.sets_page() && !has_room_for_text(&after) {
            return Err(Failure::invalid("The margins leave no room on the page."));
        }
        if needs_first_page {
            after.different_first_page = Some(true);
        }
        if after != before {
            planner.undo_may_be_tracked();
            let edit = PropertyEdit::PageSetup { section, page: BeforeAfter { before, after } };
            let label = format!("Section {}", section + 1);
            planner.change_properties(edit, label, document.section_start(section));
        }
        Ok(())
    }

    fn set_size(&self, page: &mut PageSetup) {
        if self.landscape.is_none() && self.paper.is_none() {
            return;
        }
        let old = PageSize::of(page);
        let is_landscape = self.landscape.unwrap_or(old.width > old.height);
        let orientation = if is_landscape { Orientation::Landscape } else { Orientation::Portrait };
        let size = self.paper.map_or(old, Paper::size).turned(orientation);
        page.orientation = Some(orientation);
        page.width = Some(Points::new(size.width));
        page.height = Some(Points::new(size.height));
    }

    fn set_margins(&self, page: &mut PageSetup) -> Result<()> {
        let [top, right, bottom, left] = match self.margins[..] {
            [] => return Ok(()),
            [all] => [all; 4],
            [top, right, bottom, left] => [top, right, bottom, left],
            _ => return Err(Failure::invalid("margins takes one length or four.")),
        };
        page.top_margin = Some(checked_distance("top margin", top)?);
        page.right_margin = Some(checked_distance("right margin", right)?);
        page.bottom_margin = Some(checked_distance("bottom margin", bottom)?);
        page.left_margin = Some(checked_distance("left margin", left)?);
        Ok(())
    }

    /// Plans a section break before the body's paragraph with this index.
    fn insert_break(&self, planner: &mut Planner, index: usize) -> Result<()> {
        if self.section.is_some()
            || self.sets_page()
            || self.pages.unwrap_or_default() != Pages::All
        {
            return Err(Failure::invalid(
                "A break goes only with a header, a footer or page numbers.",
            )
            .advise("Set the rest in the next call."));
        }
        let next = StoryId::Body.at(index);
        if planner.end_of_insertion(next) == BlockEnd::Fixed || planner.container_at(index) != 0 {
            return Err(Failure::invalid(
                "A section break needs an ordinary paragraph after it, outside any table.",
            ));
        }
        planner.plan.lose("the section may keep the way in which it now starts");
        if self.header().is_some() || self.footer().is_some() {
            return self.insert_break_as_xml(planner, next);
        }
        let ending = Paragraph { ends_section: true, ..Paragraph::empty().clone() };
        let new = Blocks {
            preview_text: Some("[section break]\n".to_owned()),
            ..Blocks::of(planner.document, [&ending].into_iter(), BlockSource::SectionBreak)
        };
        let sides = BeforeAfter::new(Blocks::default(), new);
        planner.exchange(&StoryId::Body.span(index..index), BlockEnd::Free, sides)
    }

    /// No API unlinks a section's header or footer from the one before it, so the break's XML
    /// brings its own.
    fn insert_break_as_xml(&self, planner: &mut Planner, next: ParagraphId) -> Result<()> {
        let document = planner.document;
        let section = document.section_at(next.index);
        let mut composer = Composer::new(document);
        let mut preview = String::new();
        let mut compose = |text: Option<HeaderFooterText>| {
            let Some(text) = text else { return Ok(None) };
            let target = text.target(section, Pages::All);
            let noun = target.noun();
            if !document.sections[section].headers_footers.contains(&target) {
                let number = section + 1;
                let message = format!(
                    "Section {number} has no {noun} of its own, so the pages after the break \
                     would share the new one."
                );
                let advice = format!("First set the {noun} that those pages are to have.");
                return Err(Failure::invalid(message).advise(advice));
            }
            preview += &format!("[{noun}] {}\n", text.text_or_number());
            text.compose(&mut composer, None).map(Some)
        };
        let header = compose(self.header())?;
        let footer = compose(self.footer())?;

        planner.note(
            "The section before the break has the page size and margins of the rest, and only the \
             header or footer given here.",
        );
        planner.escapes_tracking = true;
        let page = &document.sections[section].page;
        let xml = composer.section_break(page, header.as_deref(), footer.as_deref());
        let mut fragment = composer.finish(&xml)?;
        fragment.preview_text += &preview;
        planner.insert(next, fragment)
    }
}

pub fn cases(_word: &Word) -> Vec<Case> {
    vec![Case::new("Write a footer", NAME, r#"{"footer":"Page {page}"}"#).shows(
        READ,
        r#"{"part":"footers"}"#,
        &["Page ⟦field PAGE"],
    )]
}
