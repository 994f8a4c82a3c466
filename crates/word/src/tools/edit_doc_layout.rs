use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::format_doc::Alignment;
use crate::NEEDS;
use crate::Word;
use crate::bindings::BreakType;
use crate::compose::Composer;
use crate::document::{Document, Flow, Margin, Pages};
use crate::draft::Draft;
use crate::edit::{Edit, Key, Side, Source};
use crate::formatting::{length, switch};
use crate::live::Live;
use crate::look::{Look, Props};
use crate::margins::{self, Wording};
use crate::paragraph::Paragraph;
use crate::self_test::setups::READ;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Tool};

const NO_RESTART: &str = "No add-in can restart page numbers. By hand: click in the section, then Insert > Page Number > \
                          Format Page Numbers > Start at.";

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
        description: "Sets headers, footers, page numbers, section breaks and the page. To reword a header, use \
                      edit_doc_text.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, word, async |word, arguments, _| {
        plan(&Live::read_whole(&word).await?, &arguments).await
    })
}

async fn plan(live: &Live, arguments: &Arguments) -> Result<Plan<Edit>> {
    let (document, mut draft) = (&live.document, Draft::new(&live.document));
    let (all, pages) = (document.sections.len(), arguments.pages.unwrap_or_default());
    if arguments.section.is_some_and(|it| !(1..=all).contains(&it)) {
        return Err(Failure::invalid(format!("The sections run from 1 to {all}.")));
    }
    draft.note(arguments.page_numbers == Some(Numerals::Roman), NO_RESTART);
    if let Some(after) = arguments.break_after_paragraph {
        arguments.end_section(&mut draft, document.gap(Some(after))?)?;
        return draft.finish(|_| "Insert a section break".to_owned());
    }
    let section = arguments.section.map(|it| it - 1);
    for wording in arguments.wordings().into_iter().flatten() {
        margins::plan(live, &mut draft, section, pages, &wording).await?;
    }
    draft.note(
        pages == Pages::Even && !document.has_even_pages,
        "It shows only where Layout > Page Setup has “Different odd and even” on.",
    );
    for section in section.map_or(0..all, |it| it..it + 1) {
        arguments.set_page(&mut draft, section)?;
    }
    draft.finish(|_| "Change the layout".to_owned())
}

impl Arguments {
    /// For the header and the footer.
    fn wordings(&self) -> [Option<Wording<'_>>; 2] {
        let wording = |is_footer, text| Wording {
            is_footer,
            text,
            is_roman: self.page_numbers == Some(Numerals::Roman),
            alignment: self.alignment.map(Alignment::name),
        };
        let is_placed = self.header.as_ref().is_some_and(|it| it.contains("{page}"));
        let has_footer = self.footer.is_some() || (self.page_numbers.is_some() && !is_placed);
        [
            self.header.as_deref().map(|it| wording(false, Some(it))),
            has_footer.then(|| wording(true, self.footer.as_deref())),
        ]
    }

    fn sets_page(&self) -> bool {
        self.landscape.is_some() || self.paper.is_some() || !self.margins.is_empty()
    }

    fn set_page(&self, draft: &mut Draft, section: usize) -> Result<()> {
        let document = draft.document;
        let mut page = document.sections[section].page.clone();
        let needs_first =
            self.pages == Some(Pages::First) && !document.sections[section].has_first_page();
        if !document.can.pages {
            draft.note(
                needs_first,
                "It shows only once “Different First Page” is on, which must be done by hand here.",
            );
            let refusal = Failure::invalid("This version of Word lets no add-in set up the page.");
            return if self.sets_page() {
                Err(refusal.advise("Tell the user to use the Layout tab."))
            } else {
                Ok(())
            };
        }
        let get = |page: &Props, name: &str, usual: f64| {
            page.get(name).and_then(|it| it.parse().ok()).unwrap_or(usual)
        };
        let mut size = [get(&page, "page width", 612.0), get(&page, "page height", 792.0)];
        if self.landscape.is_some() || self.paper.is_some() {
            let is_landscape = self.landscape.unwrap_or(size[0] > size[1]);
            size = self.paper.map_or(size, |it| [[595.3, 841.9], [612.0, 792.0]][it as usize]);
            size.sort_by(|a, b| if is_landscape { b.total_cmp(a) } else { a.total_cmp(b) });
            page.insert(
                "orientation".to_owned(),
                if is_landscape { "landscape" } else { "portrait" }.to_owned(),
            );
            page.extend(
                ["page width", "page height"]
                    .into_iter()
                    .zip(size)
                    .map(|(name, it)| (name.to_owned(), it.to_string())),
            );
        }
        let margins = match self.margins[..] {
            [] => Vec::new(),
            [all] => vec![all; 4],
            [_, _, _, _] => self.margins.clone(),
            _ => return Err(Failure::invalid("margins takes one length or four.")),
        };
        for (name, points) in
            ["top margin", "right margin", "bottom margin", "left margin"].into_iter().zip(margins)
        {
            page.insert(name.to_owned(), length(name, points)?);
        }
        let sum = |a, b| get(&page, a, 72.0) + get(&page, b, 72.0);
        if self.sets_page()
            && (sum("left margin", "right margin") >= size[0]
                || sum("top margin", "bottom margin") >= size[1])
        {
            return Err(Failure::invalid("The margins leave no room on the page."));
        }
        page.extend(needs_first.then(|| ("different first page".to_owned(), switch(true))));
        if page != document.sections[section].page {
            draft.lose_to_tracking();
            draft.swap(
                Key::Page(section),
                format!("Section {}", section + 1),
                document.section_start(section),
                |it| *it = page,
            );
        }
        Ok(())
    }

    fn end_section(&self, draft: &mut Draft, at: usize) -> Result<()> {
        let document: &Document = draft.document;
        if self.section.is_some()
            || self.sets_page()
            || self.pages.is_some_and(|it| it != Pages::All)
        {
            return Err(Failure::invalid(
                "A break goes only with a header, a footer or page numbers.",
            )
            .advise("Set the rest in the next call."));
        } else if draft.is_closed(Flow::Body, at) || draft.holder_at(at) != 0 {
            return Err(Failure::invalid(
                "A section break needs an ordinary paragraph after it, outside any table.",
            ));
        }
        let (section, wordings) = (document.section_at(at), self.wordings());
        draft.lose(true, "the section may keep the way in which it now starts");
        if wordings.iter().all(Option::is_none) {
            let lines = vec![Look::of(Paragraph::blank())];
            let new = Side {
                lines,
                source: Source::SectionBreak(BreakType::SectionNext),
                shown: Some("[section break]\n".to_owned()),
            };
            return draft.exchange(Flow::Body, at..at, false, [Side::default(), new]);
        }
        // No API parts a section's footer from the one before it, so the new section brings its own.
        let (mut composer, mut contents, mut shown) =
            (Composer::new(document), [None, None], String::new());
        for (wording, content) in wordings.iter().zip(&mut contents) {
            let Some(wording) = wording else { continue };
            let noun = wording.noun();
            let own = Margin { is_footer: wording.is_footer, section, pages: Pages::All };
            if !document.sections[section].margins.contains(&own) {
                let message = format!(
                    "Section {} has no {noun} of its own, so the pages after the break would share the new one.",
                    section + 1
                );
                return Err(Failure::invalid(message)
                    .advise(format!("First set the {noun} that those pages are to have.")));
            }
            *content = Some(wording.compose(&mut composer, None)?);
            shown += &format!("[{noun}] {}\n", wording.text.unwrap_or("{page}"));
        }
        draft.note(true, "The section before the break has the page size and margins of the rest, and only the header or footer given here.");
        draft.escapes_tracking = true;
        let xml = composer.section_break(&document.sections[section].page, contents);
        let mut fragment = composer.finish(&xml)?;
        fragment.shown += &shown;
        draft.insert(Flow::Body, at, fragment)
    }
}

pub fn cases(_word: &Word) -> Vec<Case> {
    vec![Case::new("Write a footer", NAME, r#"{"footer":"Page {page}"}"#).shows(
        READ,
        r#"{"part":"footers"}"#,
        &["Page ⟦field PAGE"],
    )]
}
