//! What it means for a document to be blank, and how to make it so again.

use deskhand_base::Result;
use deskhand_base::text::count;
use deskhand_office::Collection;
use deskhand_ooxml::{self as ooxml, Element, Node};
use deskhand_tools::Host;
use deskhand_tools::self_test::{BlankDocument, SavedFile};
use futures::future::LocalBoxFuture;

use super::write;
use crate::Word;
use crate::bindings::{self, ChangeTrackingMode};
use crate::model::parse::{self, DocumentParts};
use crate::model::{Document, HeaderFooter, LAST_EDIT_BOOKMARK, StoryId};
use crate::read::{LoadedDocument, load_tracking_mode};

/// The elements by which a paragraph or a run shows something.
const VISIBLE: &[&str] =
    &["t", "delText", "sym", "drawing", "pict", "object", "tbl", "fldSimple", "fldChar"];

impl BlankDocument for Word {
    fn contents(&self) -> LocalBoxFuture<'_, Result<Vec<String>>> {
        Box::pin(contents(self))
    }

    /// The body's XML is not sure to bring headers and footers along.
    fn saved_contents(&self, file: &SavedFile) -> Result<Vec<&'static str>> {
        file.find(&[("header", VISIBLE, "a header"), ("footer", VISIBLE, "a footer")])
    }

    fn clear(&self) -> LocalBoxFuture<'_, Result<()>> {
        Box::pin(clear(self))
    }
}

async fn contents(word: &Word) -> Result<Vec<String>> {
    let (batch, root) = word.office().open::<bindings::Document>().await?;
    let tracking_mode = load_tracking_mode(word.office(), &root);
    let paragraphs = root.body().paragraphs().items(bindings::Paragraph::TEXT);
    let (paragraphs, xml, tracking_mode) =
        batch.read((paragraphs, root.body().get_ooxml(), tracking_mode)).await?;

    let mut found: Vec<String> = body_contents(&xml)?.into_iter().map(str::to_owned).collect();
    let document = parse::document(&xml)?;
    found.extend(filled_headers_footers(&document).map(|filled| format!("a {}", filled.noun())));
    found.dedup();
    if paragraphs.len() > 1 {
        found.push(count(paragraphs.len(), "paragraph"));
    }
    if tracking_mode.is_some_and(|mode| mode != ChangeTrackingMode::Off) {
        found.push("Track Changes on".to_owned());
    }
    Ok(found)
}

fn filled_headers_footers(document: &Document) -> impl Iterator<Item = HeaderFooter> {
    let filled = document.text_parts.iter().filter(|part| !part.is_empty_header_footer());
    filled.filter_map(|part| part.header_footer)
}

/// The kinds of content in the body. Whatever is not known to be nothing counts.
fn body_contents(xml: &str) -> Result<Vec<&'static str>> {
    let tree = ooxml::parse(xml)?;
    let mut found = Vec::new();
    add_contents(DocumentParts::new(&tree).body()?, &mut found);
    Ok(found)
}

fn add_contents(parent: Node, found: &mut Vec<&'static str>) {
    for node in parent.elements() {
        let noun = match node.name() {
            "p" | "r" | "hyperlink" | "ins" | "del" => {
                add_contents(node, found);
                continue;
            }
            "pPr" | "rPr" | "sectPr" | "proofErr" | "lastRenderedPageBreak" | "bookmarkEnd" => {
                continue;
            }
            "bookmarkStart" if node.attr("name") == Some(LAST_EDIT_BOOKMARK) => continue,
            "t" if node.text().is_none() => continue,
            "t" | "delText" | "sym" | "tab" => "text",
            "tbl" => "a table",
            "drawing" | "pict" | "object" | "AlternateContent" => "a picture or a shape",
            "commentReference" | "commentRangeStart" | "commentRangeEnd" => "a comment",
            "footnoteReference" | "endnoteReference" => "a note",
            "br" | "cr" => "a break",
            "fldSimple" | "fldChar" | "instrText" => "a field",
            "sdt" => "a content control",
            "bookmarkStart" => "a bookmark",
            _ => "other content",
        };
        if !found.contains(&noun) {
            found.push(noun);
        }
    }
}

async fn clear(word: &Word) -> Result<()> {
    let can_track = word.office().supports(bindings::Document::NEEDS_CHANGE_TRACKING_MODE);
    write(word, move |document, body| {
        if can_track {
            document.set_change_tracking_mode(ChangeTrackingMode::Off);
        }
        body.clear();
    })
    .await?;
    let loaded = LoadedDocument::read(word).await?;
    for filled in filled_headers_footers(&loaded.document) {
        for body in loaded.bodies(StoryId::HeaderFooter(filled)).await? {
            body.clear();
        }
        loaded.batch.send().await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::package;

    #[test]
    fn anything_but_an_empty_paragraph_is_content() {
        let found = |body| body_contents(&package(body)).unwrap();
        let blank = r#"<p><pPr><jc/></pPr><bookmarkStart name="_GoBack"/><bookmarkEnd/>
            <r><t/></r></p><p/><sectPr/>"#;
        assert_eq!(found(blank), [""; 0]);
        assert_eq!(
            found("<p><r><t> </t><t>a</t><drawing/></r></p><tbl/>"),
            ["text", "a picture or a shape", "a table"]
        );
        assert_eq!(
            found("<p><del><r><delText>a</delText></r></del><oMath/></p>"),
            ["text", "other content"]
        );
        assert_eq!(found("<p><r><commentReference/></r></p>"), ["a comment"]);
    }
}
