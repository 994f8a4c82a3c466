//! What PowerPoint does where Microsoft's documents are silent. Most of it shows only in the saved file.

use deskhand_base::{Failure, Result};
use deskhand_ooxml::{self as ooxml, Element};

use super::cases::{insert, slides, text_box};
use super::specimen::{BOLD, COMMENT, LINK, NOTES, TARGET};
use crate::bindings::{Slide, TextRange};
use crate::deck::Deck;
use crate::file::text;
use crate::{PowerPoint, snapshot};
use deskhand_office::Class;
use deskhand_tools::self_test::{Probe, SavedFile};

pub fn all(host: &PowerPoint) -> Vec<Probe> {
    vec![
        Probe::new(
            "Formatting of a replaced substring",
            "bold is kept, and does not spread",
            host,
            substring,
        )
        .needs(TextRange::NEEDS_GET_SUBSTRING),
        Probe::new("Between a shape's paragraphs", "U+000D or U+000A", host, separator)
            .needs(TextRange::NEEDS_TEXT),
        Probe::new(
            "Exporting a slide and importing it again",
            "notes, a comment and a link to it may be lost",
            host,
            reimport,
        )
        .needs(Slide::NEEDS_EXPORT_AS_BASE64),
    ]
}

/// The text of the shape on a slide that starts with `words`.
async fn text_range(deck: &Deck, slide: &str, words: &str) -> Result<TextRange> {
    let slide = deck.find(slide)?;
    let canvas = snapshot::whole(deck).await?.canvas(&slide.id)?;
    let found = canvas.items().into_iter().find(|it| text::plain(it.xml).starts_with(words));
    let id = found.ok_or_else(|| Failure::host("the shape is missing"))?.id;
    Ok(slide.handle.shapes().get_item(id).text_frame().text_range())
}

/// The name and the XML of the saved slide that has these words.
fn slide_with(file: &SavedFile, words: &str) -> Result<(String, String)> {
    for name in file.parts(".slide")? {
        let xml = file.package.text(&name)?;
        if xml.contains(words) {
            return Ok((name, xml));
        }
    }
    Err(Failure::host("the slide is not in the file that PowerPoint gives"))
}

async fn separator(host: PowerPoint) -> Result<String> {
    text_box(host.clone()).await?;
    let deck = Deck::open(&host).await?;
    let text =
        deck.batch.read(text_range(&deck, "1", "Sales").await?.load(TextRange::TEXT)).await?;
    let marks: Vec<String> = text
        .chars()
        .filter(|c| c.is_control())
        .map(|c| format!("U+{:04X}", u32::from(c)))
        .collect();
    Ok(if marks.is_empty() { "nothing".to_owned() } else { marks.join(" ") })
}

async fn substring(host: PowerPoint) -> Result<String> {
    const NEW: &str = "Strong";
    slides(host.clone()).await?;
    let deck = Deck::open(&host).await?;
    let range = text_range(&deck, "2", BOLD).await?;
    deck.batch
        .commit(move || range.get_substring(0.0, Some(BOLD.len() as f64)).set_text(NEW))
        .await?;

    let (_, xml) = slide_with(&SavedFile::read(&host.state.office).await?, LINK)?;
    let tree = ooxml::parse(&xml)?;
    let runs = tree.descendants().filter(|node| node.name() == "r");
    let bold = runs.filter(|run| run.child("rPr").and_then(|it| it.attr("b")) == Some("1"));
    let bold: String = bold.filter_map(|run| run.child("t")?.text()).collect();
    Ok(if bold == NEW {
        "bold is kept, and does not spread".to_owned()
    } else {
        format!("bold is now “{bold}”")
    })
}

/// Whether the file has the target slide's notes, its comment, and the link to it.
fn belongings(file: &SavedFile) -> Result<[bool; 3]> {
    let leads_to = |from: &str, kind: &str, words: &str| -> Result<bool> {
        let (name, _) = slide_with(file, from)?;
        for link in file.package.relationships(&name)? {
            if link.kind() == kind
                && !link.is_external
                && file.package.text(&link.target)?.contains(words)
            {
                return Ok(true);
            }
        }
        Ok(false)
    };
    Ok([
        leads_to(TARGET, "notesSlide", NOTES)?,
        leads_to(TARGET, "comments", COMMENT)?,
        leads_to(LINK, "slide", TARGET)?,
    ])
}

async fn reimport(host: PowerPoint) -> Result<String> {
    slides(host.clone()).await?;
    let before = belongings(&SavedFile::read(&host.state.office).await?)?;
    let deck = Deck::open(&host).await?;
    let original = deck.find("3")?.handle.clone();
    insert(&host, deck.batch.read(original.export_as_base64()).await?, "3").await?;
    deck.batch.commit(move || original.delete()).await?;
    let after = belongings(&SavedFile::read(&host.state.office).await?)?;

    let fate = |index: usize| match (before[index], after[index]) {
        (false, _) => "not imported to begin with",
        (true, true) => "kept",
        (true, false) => "lost",
    };
    Ok(format!("notes {}, comment {}, link to it {}", fate(0), fate(1), fate(2)))
}
