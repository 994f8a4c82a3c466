//! Questions to Word on which Microsoft's documents are silent.

use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use deskhand_office::Collection;
use deskhand_ooxml::{self as ooxml, Element};
use deskhand_tools::Host;
use deskhand_tools::self_test::Probe;

use super::setups::{prose, table, track};
use super::write;
use crate::Word;
use crate::bindings::{
    self, BodyInsertOoxmlLocation, BodyInsertParagraphLocation, BodyInsertTextLocation, BreakType,
    InsertLocation, ParagraphInsertBreakLocation, ParagraphInsertInlinePictureFromBase64Location,
    ParagraphInsertParagraphLocation, ParagraphInsertTextLocation,
};

/// A PNG of one pixel.
const PICTURE: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGPgy88CAAF2AOitUUDLAAAAAElFTkSuQmCC";
/// A package with a paragraph of `{runs}`, and an empty one after it.
const PACKAGE: &str = include_str!("package.xml");

pub fn all(word: &Word) -> Vec<Probe> {
    vec![
        Probe::new("A page break in a paragraph's text", "U+000C", word, page_break),
        Probe::new("A section break in a paragraph's text", "U+000C", word, section_break),
        Probe::new("A column break in a paragraph's text", "U+000E", word, column_break),
        Probe::new("An inline picture in a paragraph's text", "nothing", word, picture),
        Probe::new("Deleting the body's last paragraph", "it is emptied", word, last_of_body),
        Probe::new("Deleting a cell's last paragraph", "it is emptied", word, last_of_cell),
        Probe::new("Deleting the paragraph between two tables", "1 table", word, between_tables),
        Probe::new("Searching for hidden text", "0 matches", word, hidden_text),
        Probe::new(
            "Replacing a word by XML with a tracked insertion",
            "1 paragraph, 1 insertion",
            word,
            inline_xml,
        ),
        Probe::new(
            "Deleting one's own tracked insertion",
            "it leaves no trace",
            word,
            own_insertion,
        )
        .needs(bindings::Document::NEEDS_CHANGE_TRACKING_MODE),
    ]
}

async fn paragraph_texts(word: &Word) -> Result<Vec<String>> {
    let (batch, root) = word.office().open::<bindings::Document>().await?;
    let paragraphs = batch.read(root.body().paragraphs().items(bindings::Paragraph::TEXT)).await?;
    Ok(paragraphs.into_iter().map(|(_, text)| text).collect())
}

/// How many elements with one of these names the body's XML has.
async fn count_elements(word: &Word, names: &[&str]) -> Result<usize> {
    let (batch, root) = word.office().open::<bindings::Document>().await?;
    let xml = batch.read(root.body().get_ooxml()).await?;
    let tree = ooxml::parse(&xml)?;
    let bodies = tree.descendants().filter(|node| node.is("body"));
    Ok(bodies.flat_map(Element::subtree).filter(|node| names.contains(&node.name())).count())
}

/// The code points in the paragraphs' text that the probe did not type.
async fn untyped_characters(word: &Word) -> Result<String> {
    let is_typed =
        |character: char| character.is_ascii_alphabetic() || matches!(character, ' ' | '.');
    let untyped = paragraph_texts(word).await?.concat().replace(is_typed, "");
    if untyped.is_empty() {
        return Ok("nothing".to_owned());
    }
    let codes = untyped.chars().map(|character| format!("U+{:04X}", u32::from(character)));
    Ok(codes.collect::<Vec<_>>().join(" "))
}

async fn delete_paragraph(word: &Word, index: usize) -> Result<()> {
    let (batch, root) = word.office().open::<bindings::Document>().await?;
    let paragraphs = batch.read(root.body().paragraphs().items(bindings::Paragraph::TEXT)).await?;
    let Some((paragraph, _)) = paragraphs.into_iter().nth(index) else {
        return Err(Failure::host("the paragraph is missing"));
    };
    batch.commit(move || paragraph.delete()).await
}

/// Inserts a paragraph of these runs, for what the API cannot make. It is not the last one, whose
/// formatting outlasts a clearing.
pub async fn insert_runs(word: &Word, runs: &str) -> Result<()> {
    let xml = PACKAGE.replace("{runs}", runs);
    write(word, move |_, body| drop(body.insert_ooxml(&xml, BodyInsertOoxmlLocation::Start))).await
}

/// Sends one batch of writes to the first paragraph.
async fn write_to_first<T>(
    word: &Word,
    queue: impl FnOnce(bindings::Paragraph) -> T + 'static,
) -> Result<()> {
    write(word, |_, body| drop(queue(body.paragraphs().get_first()))).await
}

async fn page_break(word: Word) -> Result<String> {
    characters_of_break(word, BreakType::Page).await
}

async fn section_break(word: Word) -> Result<String> {
    characters_of_break(word, BreakType::SectionNext).await
}

async fn characters_of_break(word: Word, kind: BreakType) -> Result<String> {
    prose(word.clone()).await?;
    let location = ParagraphInsertBreakLocation::After;
    write_to_first(&word, move |first| first.insert_break(kind, location)).await?;
    untyped_characters(&word).await
}

async fn column_break(word: Word) -> Result<String> {
    insert_runs(&word, r#"<w:r><w:t>a</w:t><w:br w:type="column"/><w:t>b</w:t></w:r>"#).await?;
    if count_elements(&word, &["br"]).await? == 0 {
        return Ok("Word did not insert the break".to_owned());
    }
    untyped_characters(&word).await
}

async fn picture(word: Word) -> Result<String> {
    prose(word.clone()).await?;
    let end = ParagraphInsertInlinePictureFromBase64Location::End;
    write_to_first(&word, move |first| first.insert_inline_picture_from_base64(PICTURE, end))
        .await?;
    if count_elements(&word, &["drawing", "pict"]).await? == 0 {
        return Ok("Word did not insert the picture".to_owned());
    }
    untyped_characters(&word).await
}

/// What becomes of the second paragraph when it is deleted.
async fn fate_of_second(word: &Word) -> Result<String> {
    let count_before = paragraph_texts(word).await?.len();
    delete_paragraph(word, 1).await?;
    let texts = paragraph_texts(word).await?;
    let fate = if texts.len() < count_before {
        "it is removed"
    } else if texts.get(1).is_some_and(String::is_empty) {
        "it is emptied"
    } else {
        "it stays"
    };
    Ok(fate.to_owned())
}

async fn last_of_body(word: Word) -> Result<String> {
    prose(word.clone()).await?;
    fate_of_second(&word).await
}

async fn last_of_cell(word: Word) -> Result<String> {
    table(word.clone()).await?;
    let location = ParagraphInsertParagraphLocation::After;
    write_to_first(&word, move |first| first.insert_paragraph("two", location)).await?;
    fate_of_second(&word).await
}

async fn between_tables(word: Word) -> Result<String> {
    table(word.clone()).await?;
    let location = BodyInsertParagraphLocation::End;
    write(&word, move |_, body| drop(body.insert_paragraph("End", location))).await?;
    table(word.clone()).await?;
    if count_elements(&word, &["tbl"]).await? != 2 {
        return Ok("Word did not insert two tables".to_owned());
    }
    // The first table has two cells, so the paragraph after it is the third.
    delete_paragraph(&word, 2).await?;
    Ok(count(count_elements(&word, &["tbl"]).await?, "table"))
}

async fn hidden_text(word: Word) -> Result<String> {
    let runs = "<w:r><w:t>a</w:t></w:r>\
                <w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>\
                <w:r><w:t>b</w:t></w:r>";
    insert_runs(&word, runs).await?;
    if count_elements(&word, &["vanish"]).await? == 0 {
        return Ok("Word did not insert the hidden text".to_owned());
    }
    let (batch, root) = word.office().open::<bindings::Document>().await?;
    let hits = root.body().paragraphs().get_first().search("hidden", None);
    Ok(count(batch.read(hits.items(bindings::Range::TEXT)).await?.len(), "match"))
}

async fn inline_xml(word: Word) -> Result<String> {
    let location = BodyInsertTextLocation::Start;
    write(&word, move |_, body| drop(body.insert_text("One two three", location))).await?;
    let insertion = concat!(
        r#"<w:ins w:id="1" w:author="Ann" w:date="2025-01-01T00:00:00Z">"#,
        "<w:r><w:t>two</w:t></w:r></w:ins>"
    );
    let xml = PACKAGE.replace("{runs}", insertion).replace("<w:p/>", "");
    write_to_first(&word, move |first| {
        first.search("two", None).get_first().insert_ooxml(&xml, InsertLocation::Replace)
    })
    .await?;
    let paragraphs = count(paragraph_texts(&word).await?.len(), "paragraph");
    let insertions = count(count_elements(&word, &["ins"]).await?, "insertion");
    Ok(format!("{paragraphs}, {insertions}"))
}

async fn own_insertion(word: Word) -> Result<String> {
    prose(word.clone()).await?;
    track(word.clone()).await?;
    write_to_first(&word, |first| first.insert_text("Mine", ParagraphInsertTextLocation::End))
        .await?;
    if count_elements(&word, &["ins"]).await? == 0 {
        return Ok("Word did not track the insertion".to_owned());
    }
    write_to_first(&word, |first| {
        first.search("Mine", None).get_first().insert_text("", InsertLocation::Replace)
    })
    .await?;
    let remaining = count_elements(&word, &["ins", "del"]).await?;
    Ok(if remaining == 0 { "it leaves no trace" } else { "a tracked change remains" }.to_owned())
}
