//! Word's part of *Check this Office*: what blank means, and how to get there again.

mod probes;
pub mod setups;

use deskhand_base::Result;
use deskhand_base::text::count;
use deskhand_ooxml::{self as ooxml, Element, Node, package};

use super::document::Flow;
use super::live::Live;
use super::parse::parse;
use super::tools;
use crate::Word;
use crate::bindings::{Body, ChangeTrackingMode, Document, Paragraph};
use deskhand_office::{Class, Collection};
use deskhand_tools::Host;
use deskhand_tools::self_test::{BlankDocument, Case, SavedFile, Suite};
use futures::future::LocalBoxFuture;

/// What a paragraph or a run can show.
const VISIBLE: &[&str] =
    &["t", "delText", "sym", "drawing", "pict", "object", "tbl", "fldSimple", "fldChar"];

pub fn suite(word: &Word) -> Suite {
    const SCRIPT: &str =
        r#"{"code":"context.document.body.insertText('Scripted', 'End'); await context.sync();"}"#;
    let script = Case::new("Run a script in the sandbox", "execute_office_js", SCRIPT);
    let mut cases = tools::own_cases(word);
    cases.push(script.shows(setups::READ, "{}", &["[1] Scripted"]));
    Suite { document: Box::new(word.clone()), cases, probes: probes::all(word) }
}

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

/// One batch of writes.
async fn write(word: &Word, queue: impl FnOnce(&Document, Body) + 'static) -> Result<()> {
    let (batch, document) = word.office().open::<Document>().await?;
    batch.commit(move || queue(&document, document.body())).await
}

async fn contents(word: &Word) -> Result<Vec<String>> {
    let (batch, root) = word.office().open::<Document>().await?;
    let mode = word
        .office()
        .supports(Document::NEEDS_CHANGE_TRACKING_MODE)
        .then(|| root.load(Document::CHANGE_TRACKING_MODE));
    let (paragraphs, xml, mode) = batch
        .read((root.body().paragraphs().items(Paragraph::TEXT), root.body().get_ooxml(), mode))
        .await?;
    let mut found: Vec<String> = in_body(&xml)?.into_iter().map(str::to_owned).collect();
    let margins =
        parse(&xml)?.stories.into_iter().filter(|it| !it.is_blank()).filter_map(|it| it.margin);
    found.extend(margins.map(|it| if it.is_footer { "a footer" } else { "a header" }.to_owned()));
    found.dedup();
    found.extend((paragraphs.len() > 1).then(|| count(paragraphs.len(), "paragraph")));
    found.extend(
        mode.filter(|mode| *mode != ChangeTrackingMode::Off).map(|_| "Track Changes on".to_owned()),
    );
    Ok(found)
}

/// Whatever is not known to be nothing counts.
fn in_body(xml: &str) -> Result<Vec<&'static str>> {
    let tree = ooxml::parse(xml)?;
    let body = package::flat_parts(&tree)
        .find(|(name, root)| root.name() == "document" && !name.contains("/glossary/"));
    let body = body.and_then(|(_, root)| root.child("body"));
    let mut found = Vec::new();
    collect(
        body.ok_or_else(|| deskhand_base::Failure::host("Word returned XML without a document."))?,
        &mut found,
    );
    Ok(found)
}

fn collect(parent: Node, found: &mut Vec<&'static str>) {
    for node in parent.elements() {
        let noun = match node.name() {
            "p" | "r" | "hyperlink" | "ins" | "del" => {
                collect(node, found);
                continue;
            }
            "pPr" | "rPr" | "sectPr" | "proofErr" | "lastRenderedPageBreak" | "bookmarkEnd" => {
                continue;
            }
            // Word's own note of the last edit.
            "bookmarkStart" if node.attr("name") == Some("_GoBack") => continue,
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
    let can_track = word.office().supports(Document::NEEDS_CHANGE_TRACKING_MODE);
    write(word, move |document, body| {
        if can_track {
            document.set_change_tracking_mode(ChangeTrackingMode::Off);
        }
        body.clear();
    })
    .await?;
    let live = Live::read(word).await?;
    for margin in
        live.document.stories.iter().filter(|it| !it.is_blank()).filter_map(|it| it.margin)
    {
        live.bodies(Flow::Margin(margin)).await?.iter().for_each(Body::clear);
        live.batch.send().await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::tests::package;

    #[test]
    fn anything_but_an_empty_paragraph_is_content() {
        let found = |body| in_body(&package(body)).unwrap();
        let blank = r#"<p><pPr><jc/></pPr><bookmarkStart name="_GoBack"/><bookmarkEnd/><r><t/></r></p><p/><sectPr/>"#;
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
