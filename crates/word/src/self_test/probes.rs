//! What Word does where Microsoft's documents are silent.

use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use deskhand_ooxml::{self as ooxml, Element};

use super::setups::{prose, table, track};
use super::write;
use crate::Word;
use crate::bindings::{
    BodyInsertOoxmlLocation, BodyInsertParagraphLocation, BodyInsertTextLocation, BreakType,
    Document, InsertLocation, Paragraph, ParagraphInsertBreakLocation,
    ParagraphInsertInlinePictureFromBase64Location, ParagraphInsertParagraphLocation,
    ParagraphInsertTextLocation, Range,
};
use deskhand_office::Collection;
use deskhand_tools::Host;
use deskhand_tools::self_test::Probe;

/// A PNG of one pixel.
const PICTURE: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGPgy88CAAF2AOitUUDLAAAAAElFTkSuQmCC";

pub fn all(word: &Word) -> Vec<Probe> {
    vec![
        Probe::new("A page break in a paragraph's text", "U+000C", word, async |word| {
            with_break(word, BreakType::Page).await
        }),
        Probe::new("A section break in a paragraph's text", "U+000C", word, async |word| {
            with_break(word, BreakType::SectionNext).await
        }),
        Probe::new("A column break in a paragraph's text", "U+000E", word, column_break),
        Probe::new("An inline picture in a paragraph's text", "nothing", word, picture),
        Probe::new("Deleting the body's last paragraph", "it is emptied", word, last_of_body),
        Probe::new("Deleting a cell's last paragraph", "it is emptied", word, last_of_cell),
        Probe::new("Deleting the paragraph between two tables", "1 table", word, between_tables),
        Probe::new("Searching for hidden text", "0 matches", word, hidden),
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
        .needs(Document::NEEDS_CHANGE_TRACKING_MODE),
    ]
}

async fn texts(word: &Word) -> Result<Vec<String>> {
    let (batch, root) = word.office().open::<Document>().await?;
    Ok(batch
        .read(root.body().paragraphs().items(Paragraph::TEXT))
        .await?
        .into_iter()
        .map(|(_, text)| text)
        .collect())
}

/// How many elements with one of these names the body's XML has.
async fn elements(word: &Word, names: &[&str]) -> Result<usize> {
    let (batch, root) = word.office().open::<Document>().await?;
    let xml = batch.read(root.body().get_ooxml()).await?;
    let tree = ooxml::parse(&xml)?;
    let bodies = tree.descendants().filter(|node| node.name() == "body");
    Ok(bodies
        .flat_map(|body| body.descendants())
        .filter(|node| names.contains(&node.name()))
        .count())
}

/// The characters in the text that the probe did not type.
async fn marks(word: &Word) -> Result<String> {
    let text = texts(word).await?.concat();
    let marks = text.chars().filter(|c| !c.is_ascii_alphabetic() && !matches!(c, ' ' | '.'));
    let marks: Vec<String> = marks.map(|c| format!("U+{:04X}", u32::from(c))).collect();
    Ok(if marks.is_empty() { "nothing".to_owned() } else { marks.join(" ") })
}

async fn delete(word: &Word, index: usize) -> Result<()> {
    let (batch, root) = word.office().open::<Document>().await?;
    let paragraphs = batch.read(root.body().paragraphs().items(Paragraph::TEXT)).await?;
    let (paragraph, _) = paragraphs
        .into_iter()
        .nth(index)
        .ok_or_else(|| Failure::host("the paragraph is missing"))?;
    batch.commit(move || paragraph.delete()).await
}

/// A paragraph of these runs, for what the API cannot make. It is not the last, whose formatting outlasts a clearing.
pub async fn insert_runs(word: &Word, runs: &str) -> Result<()> {
    let xml = include_str!("package.xml").replace("{runs}", runs);
    write(word, move |_, body| drop(body.insert_ooxml(&xml, BodyInsertOoxmlLocation::Start))).await
}

async fn with_break(word: Word, kind: BreakType) -> Result<String> {
    prose(word.clone()).await?;
    write(&word, move |_, body| {
        body.paragraphs().get_first().insert_break(kind, ParagraphInsertBreakLocation::After)
    })
    .await?;
    marks(&word).await
}

async fn column_break(word: Word) -> Result<String> {
    insert_runs(&word, r#"<w:r><w:t>a</w:t><w:br w:type="column"/><w:t>b</w:t></w:r>"#).await?;
    if elements(&word, &["br"]).await? == 0 {
        Ok("Word did not insert the break".to_owned())
    } else {
        marks(&word).await
    }
}

async fn picture(word: Word) -> Result<String> {
    prose(word.clone()).await?;
    let end = ParagraphInsertInlinePictureFromBase64Location::End;
    write(&word, move |_, body| {
        drop(body.paragraphs().get_first().insert_inline_picture_from_base64(PICTURE, end))
    })
    .await?;
    let is_missing = elements(&word, &["drawing", "pict"]).await? == 0;
    if is_missing { Ok("Word did not insert the picture".to_owned()) } else { marks(&word).await }
}

/// What becomes of the second paragraph when it is deleted.
async fn fate_of_second(word: &Word) -> Result<String> {
    let before = texts(word).await?.len();
    delete(word, 1).await?;
    let after = texts(word).await?;
    let fate = match after.get(1) {
        _ if after.len() < before => "it is removed",
        Some(text) if text.is_empty() => "it is emptied",
        _ => "it stays",
    };
    Ok(fate.to_owned())
}

async fn last_of_body(word: Word) -> Result<String> {
    prose(word.clone()).await?;
    fate_of_second(&word).await
}

async fn last_of_cell(word: Word) -> Result<String> {
    table(word.clone()).await?;
    write(&word, |_, body| {
        drop(
            body.paragraphs()
                .get_first()
                .insert_paragraph("two", ParagraphInsertParagraphLocation::After),
        )
    })
    .await?;
    fate_of_second(&word).await
}

async fn between_tables(word: Word) -> Result<String> {
    table(word.clone()).await?;
    write(&word, |_, body| drop(body.insert_paragraph("End", BodyInsertParagraphLocation::End)))
        .await?;
    table(word.clone()).await?;
    if elements(&word, &["tbl"]).await? != 2 {
        return Ok("Word did not insert two tables".to_owned());
    }
    // The first table has two cells.
    delete(&word, 2).await?;
    Ok(count(elements(&word, &["tbl"]).await?, "table"))
}

async fn hidden(word: Word) -> Result<String> {
    insert_runs(&word, "<w:r><w:t>a</w:t></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r><w:r><w:t>b</w:t></w:r>")
        .await?;
    if elements(&word, &["vanish"]).await? == 0 {
        return Ok("Word did not insert the hidden text".to_owned());
    }
    let (batch, root) = word.office().open::<Document>().await?;
    let hits = root.body().paragraphs().get_first().search("hidden", None);
    Ok(count(batch.read(hits.items(Range::TEXT)).await?.len(), "match"))
}

async fn inline_xml(word: Word) -> Result<String> {
    write(&word, |_, body| drop(body.insert_text("One two three", BodyInsertTextLocation::Start)))
        .await?;
    let run = r#"<w:ins w:id="1" w:author="Ann" w:date="2025-01-01T00:00:00Z"><w:r><w:t>two</w:t></w:r></w:ins>"#;
    let xml = include_str!("package.xml").replace("{runs}", run).replace("<w:p/>", "");
    write(&word, move |_, body| {
        body.paragraphs()
            .get_first()
            .search("two", None)
            .get_first()
            .insert_ooxml(&xml, InsertLocation::Replace);
    })
    .await?;
    Ok(format!(
        "{}, {}",
        count(texts(&word).await?.len(), "paragraph"),
        count(elements(&word, &["ins"]).await?, "insertion")
    ))
}

async fn own_insertion(word: Word) -> Result<String> {
    prose(word.clone()).await?;
    track(word.clone()).await?;
    write(&word, |_, body| {
        drop(body.paragraphs().get_first().insert_text("Mine", ParagraphInsertTextLocation::End))
    })
    .await?;
    if elements(&word, &["ins"]).await? == 0 {
        return Ok("Word did not track the insertion".to_owned());
    }
    write(&word, |_, body| {
        body.paragraphs()
            .get_first()
            .search("Mine", None)
            .get_first()
            .insert_text("", InsertLocation::Replace);
    })
    .await?;
    Ok(if elements(&word, &["ins", "del"]).await? == 0 {
        "it leaves no trace"
    } else {
        "a tracked change remains"
    }
    .to_owned())
}
