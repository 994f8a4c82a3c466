//! Planning headers and footers.

use deskhand_base::text::{is_mark, markers};
use deskhand_base::{Failure, Result};

use super::compose::{Composer, Pattern, check_text};
use super::document::{Document, Flow, Margin, Pages, numbers, place};
use super::draft::{Draft, copies};
use super::edit::Source;
use super::live::Live;
use super::look::Look;
use super::paragraph::{InlayKind, Paragraph};

pub struct Wording<'a> {
    pub is_footer: bool,
    /// Without one, only the page number is added.
    pub text: Option<&'a str>,
    pub is_roman: bool,
    pub alignment: Option<String>,
}

impl Wording<'_> {
    pub fn noun(&self) -> &'static str {
        if self.is_footer { "footer" } else { "header" }
    }

    /// Its paragraphs as XML, formatted like the one that they replace.
    pub fn compose(&self, composer: &mut Composer, model: Option<&Paragraph>) -> Result<String> {
        let text = markers::strip(self.text.unwrap_or("{page}"));
        check_text(&text)?;
        let style = if self.is_footer { "Footer" } else { "Header" };
        let mut pattern = model
            .filter(|it| !it.pieces.is_empty())
            .map_or_else(|| Pattern::styled(style), Pattern::of);
        let alignment = self
            .alignment
            .clone()
            .or((model.is_none_or(|it| it.pieces.is_empty()) && self.text.is_none())
                .then(|| "center".to_owned()));
        pattern.look.own.extend(alignment.map(|it| ("alignment".to_owned(), it)));
        let page = if self.is_roman { (r"PAGE \* roman", "i") } else { ("PAGE", "1") };
        let paragraph = |line: &str| {
            let mut runs = String::new();
            for piece in line.split_inclusive('}') {
                let fields = [("{page}", page), ("{pages}", ("NUMPAGES", "1"))];
                let field = fields
                    .into_iter()
                    .find_map(|(name, field)| Some((piece.strip_suffix(name)?, field)));
                runs += &composer.text(field.map_or(piece, |it| it.0), &pattern.font);
                runs.extend(
                    field.map(|(_, (code, result))| composer.field(code, result, &pattern.font)),
                );
            }
            composer.paragraph(&pattern.look, &runs)
        };
        Ok(text.split('\n').map(paragraph).collect())
    }
}

/// The pages of one section, or of any, that do not show the usual header and footer.
pub fn apart(document: &Document, section: Option<usize>) -> Vec<String> {
    let sections = section.map_or(0..document.sections.len(), |it| it..it + 1);
    let sections = Vec::from_iter(sections.filter(|&it| document.sections[it].has_first_page()));
    let first = (!sections.is_empty())
        .then(|| format!("the first page of section {}", numbers(&sections, 10)));
    first.into_iter().chain(document.has_even_pages.then(|| "even pages".to_owned())).collect()
}

/// Those that have to change, so that one section or all of them show the new text.
fn owners(
    document: &Document,
    draft: &mut Draft,
    section: Option<usize>,
    like: Margin,
) -> Result<Vec<Margin>> {
    let of = |section| Margin { section, ..like };
    let owns =
        |section: usize| section == 0 || document.sections[section].margins.contains(&of(section));
    let Some(section) = section else {
        return Ok((0..document.sections.len()).filter(|&it| owns(it)).map(of).collect());
    };
    let noun = if like.is_footer { "footer" } else { "header" };
    let by_hand = "no add-in can switch off “Link to Previous”";
    if !owns(section) {
        return Err(Failure::invalid(format!(
            "Section {} shares the {noun} of the one before it, and {by_hand}.",
            section + 1
        ))
        .advise(format!(
            "Tell the user to double-click that {noun} and switch it off, or change all sections."
        )));
    }
    let is_shared = section + 1 < document.sections.len() && !owns(section + 1);
    draft.note(
        is_shared,
        &format!("Section {} shares this {noun} and changes too: {by_hand}.", section + 2),
    );
    Ok(vec![of(section)])
}

pub async fn plan(
    live: &Live,
    draft: &mut Draft<'_>,
    section: Option<usize>,
    pages: Pages,
    wording: &Wording<'_>,
) -> Result<()> {
    let document = &live.document;
    for others in apart(document, section).into_iter().filter(|_| pages == Pages::All) {
        draft.note(
            true,
            &format!(
                "This {0} does not show on {others}, where Word has another {0}.",
                wording.noun()
            ),
        );
    }
    for margin in owners(
        document,
        draft,
        section,
        Margin { is_footer: wording.is_footer, section: 0, pages },
    )? {
        let flow = Flow::Margin(margin);
        let old: Vec<&Paragraph> = document.flow(flow).into_iter().map(|it| it.1).collect();
        let has_number = |it: &&Paragraph| {
            it.inlays(InlayKind::Field).any(|it| it.key.split(' ').next() == Some("PAGE"))
        };
        let is_blank = old.len() <= 1 && old.iter().all(|it| it.pieces.is_empty());
        let adds = wording.text.is_none() && !is_blank && !old.iter().any(has_number);
        if wording.text.is_none()
            && !adds
            && old
                .iter()
                .flat_map(|it| &it.pieces)
                .any(|it| it.mark.is_none() && !it.format.is_computed)
        {
            return Err(Failure::invalid(format!(
                "{} has a page number among other text.",
                place(&margin.name(), 0).label
            ))
            .advise("Give all of its text as footer, with {page}."));
        }
        let mut composer = Composer::new(document);
        let xml = wording.compose(&mut composer, old.last().copied().filter(|_| !adds))?;
        let fragment = composer.finish(&xml)?;
        if adds {
            draft.insert(flow, old.len(), fragment)?;
            continue;
        }
        let all = 0..old.len().max(1);
        let copy = if is_blank {
            None
        } else {
            copies(live, &[(flow, all.clone())]).await?.pop().flatten()
        };
        draft.is_final |= !is_blank && copy.is_none();
        let (before, mut after) = (
            draft.side(flow, all.clone(), copy.map_or(Source::Blank, |it| it.side(false).source)),
            fragment.side(true),
        );
        // The last paragraph stays, with the tab stops and the rule that only XML could give it.
        if let Some((last, kept)) =
            after.lines.last_mut().zip(old.last().filter(|it| it.cell.is_none()))
        {
            last.own =
                Look::of(kept).own.into_iter().chain(std::mem::take(&mut last.own)).collect();
        }
        let has_objects = old
            .iter()
            .any(|it| it.cell.is_some() || (it.text.contains(is_mark) && it.inlays.is_empty()));
        draft.warn(
            has_objects,
            &format!(
                "{} has a picture or a table, which goes too.",
                place(&margin.name(), 0).label
            ),
        );
        draft.lose(old.is_empty(), "an empty header or footer would stay in the file");
        draft.weigh_last(flow, &before, &after);
        draft.exchange(flow, all, true, [before, after])?;
    }
    Ok(())
}
