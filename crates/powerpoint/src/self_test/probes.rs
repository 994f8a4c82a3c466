//! What PowerPoint does where Microsoft's documents are silent. Most of it shows only in the saved
//! file.

use deskhand_base::{Failure, Result};
use deskhand_office::Class;
use deskhand_ooxml::{Element, Node};
use deskhand_tools::Host;
use deskhand_tools::self_test::{Probe, SavedFile};

use super::setups::{add_specimen, add_text_box, insert_after};
use super::specimen::{BOLD_TEXT, COMMENT_TEXT, LINK_TEXT, NOTES_TEXT, TARGET_TEXT};
use crate::PowerPoint;
use crate::bindings::{Slide, TextRange};
use crate::model::pptx::text;
use crate::read::{Deck, whole_file};

const BOLD_IS_KEPT: &str = "bold is kept, and does not spread";

pub fn all(host: &PowerPoint) -> Vec<Probe> {
    vec![
        Probe::new("Formatting of a replaced substring", BOLD_IS_KEPT, host, replace_substring)
            .needs(TextRange::NEEDS_GET_SUBSTRING),
        Probe::new("Between a shape's paragraphs", "U+000D or U+000A", host, paragraph_separator)
            .needs(TextRange::NEEDS_TEXT),
        Probe::new(
            "Exporting a slide and importing it again",
            "notes, a comment and a link to it may be lost",
            host,
            export_and_import,
        )
        .needs(Slide::NEEDS_EXPORT_AS_BASE64),
    ]
}

/// The text of the shape on a slide that starts with `words`.
async fn text_range(deck: &Deck, slide: &str, words: &str) -> Result<TextRange> {
    let slide = deck.find(slide)?;
    let xml = whole_file(deck).await?.slide(&slide.id)?;
    let ids = xml.shape_ids(&|shape| text::plain(shape.xml).starts_with(words));
    let id = ids.first().ok_or_else(|| Failure::host("the shape is missing"))?;
    Ok(slide.handle.shapes().get_item(id).text_frame().text_range())
}

/// The name of the saved slide that has these words.
fn slide_with(file: &SavedFile, words: &str) -> Result<String> {
    for name in file.parts(".slide")? {
        if file.package.text(&name)?.contains(words) {
            return Ok(name);
        }
    }
    Err(Failure::host("the slide is not in the file that PowerPoint gives"))
}

async fn paragraph_separator(host: PowerPoint) -> Result<String> {
    add_text_box(host.clone()).await?;
    let deck = Deck::open(&host).await?;
    let range = text_range(&deck, "1", "Sales").await?;
    let text = deck.batch.read(range.load(TextRange::TEXT)).await?;
    let controls = text.chars().filter(|c| c.is_control());
    let codes: Vec<String> = controls.map(|c| format!("U+{:04X}", u32::from(c))).collect();
    Ok(if codes.is_empty() { "nothing".to_owned() } else { codes.join(" ") })
}

async fn replace_substring(host: PowerPoint) -> Result<String> {
    const NEW_TEXT: &str = "Strong";
    add_specimen(host.clone()).await?;
    let deck = Deck::open(&host).await?;
    let range = text_range(&deck, "2", BOLD_TEXT).await?;
    let length = BOLD_TEXT.len() as f64;
    deck.batch.commit(move || range.get_substring(0.0, Some(length)).set_text(NEW_TEXT)).await?;

    let file = SavedFile::read(host.office()).await?;
    let bold = file.package.read_xml(&slide_with(&file, LINK_TEXT)?, bold_text)?;
    Ok(if bold == NEW_TEXT { BOLD_IS_KEPT.to_owned() } else { format!("bold is now “{bold}”") })
}

fn bold_text(slide: Node) -> String {
    let is_bold = |run: &Node| run.child("rPr").and_then(|own| own.flag("b")) == Some(true);
    let runs = slide.subtree().filter(|node| node.is("r"));
    runs.filter(is_bold).filter_map(|run| run.child("t")?.text()).collect()
}

/// What the specimen's second slide has in the saved file.
struct Belongings {
    has_notes: bool,
    has_comment: bool,
    is_linked_to: bool,
}

impl Belongings {
    async fn read(host: &PowerPoint) -> Result<Self> {
        let file = SavedFile::read(host.office()).await?;
        Ok(Self {
            has_notes: leads_to(&file, TARGET_TEXT, "notesSlide", NOTES_TEXT)?,
            has_comment: leads_to(&file, TARGET_TEXT, "comments", COMMENT_TEXT)?,
            is_linked_to: leads_to(&file, LINK_TEXT, "slide", TARGET_TEXT)?,
        })
    }
}

/// Whether the slide with `slide_words` has a relationship of a kind to a part with `part_words`.
fn leads_to(file: &SavedFile, slide_words: &str, kind: &str, part_words: &str) -> Result<bool> {
    for link in file.package.relationships(&slide_with(file, slide_words)?)? {
        if link.kind() == kind
            && !link.is_external
            && file.package.text(&link.target)?.contains(part_words)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

async fn export_and_import(host: PowerPoint) -> Result<String> {
    add_specimen(host.clone()).await?;
    let before = Belongings::read(&host).await?;
    let deck = Deck::open(&host).await?;
    let original = deck.find("3")?.handle.clone();
    insert_after(&host, "3", deck.batch.read(original.export_as_base64()).await?).await?;
    deck.batch.commit(move || original.delete()).await?;
    let after = Belongings::read(&host).await?;

    let fate = |had: bool, has: bool| match (had, has) {
        (false, _) => "not imported to begin with",
        (true, true) => "kept",
        (true, false) => "lost",
    };
    Ok(format!(
        "notes {}, comment {}, link to it {}",
        fate(before.has_notes, after.has_notes),
        fate(before.has_comment, after.has_comment),
        fate(before.is_linked_to, after.is_linked_to)
    ))
}
