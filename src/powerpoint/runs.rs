//! How a shape's text is formatted, from the XML of its exported slide. The API has no list of runs.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deskhand_core::ooxml::{Element, Node, package};
use deskhand_core::text::{LINE_BREAK, Run};
use deskhand_core::{Failure, Result};

/// Proofing state, which splits runs without changing their look.
const UNSEEN: [&str; 5] = ["dirty", "err", "smtClean", "lang", "altLang"];

/// The XML of the one slide in what `exportAsBase64` returns.
pub fn slide_xml(exported: &str) -> Result<String> {
    let bytes = BASE64_STANDARD
        .decode(exported)
        .map_err(|error| Failure::host(format!("PowerPoint's export cannot be read: {error}.")))?;
    package::zipped_part(&bytes, "ppt/slides/slide1.xml")
}

#[derive(Debug, PartialEq)]
pub struct Formatting {
    pub text: String,
    /// The end of a paragraph is a run of its own.
    pub runs: Vec<Run>,
    /// All its characters look the same, and so do all its paragraphs, with no link or field.
    pub is_uniform: bool,
    /// It has text that PowerPoint fills in, such as the slide number.
    pub has_fields: bool,
}

/// `cell` is a row and a column, from 0.
pub fn formatting(slide: Node, shape_id: &str, cell: Option<(usize, usize)>) -> Option<Formatting> {
    let identity = slide.descendants().find(|node| node.name() == "cNvPr" && node.attr("id") == Some(shape_id))?;
    let shape = identity.parent_element()?.parent_element()?;
    let holder = match cell {
        Some((row, column)) => {
            shape.descendants().filter(|node| node.name() == "tr").nth(row)?.named("tc").nth(column)?
        }
        None => shape,
    };
    let (mut text, mut pieces, mut looks, mut has_fields) = (String::new(), Vec::new(), Vec::new(), false);
    for (index, paragraph) in holder.child("txBody").iter().flat_map(|body| body.named("p")).enumerate() {
        let layout = paragraph.child("pPr").map(|it| it.fingerprint(&[])).unwrap_or_default();
        if index > 0 {
            pieces.push((Run { range: text.len()..text.len() + 1, is_link: false }, format!("end {index}")));
            text.push('\n');
        }
        for run in paragraph.elements().filter(|node| matches!(node.name(), "r" | "br" | "fld")) {
            let start = text.len();
            match run.child("t") {
                Some(words) => text.push_str(words.text().unwrap_or_default()),
                None => text.extend((run.name() == "br").then_some(LINE_BREAK)),
            }
            let properties = run.child("rPr");
            let look =
                properties.map(|it| it.fingerprint(&UNSEEN)).unwrap_or_default() + run.attr("id").unwrap_or_default();
            let is_link = properties.is_some_and(|it| it.child("hlinkClick").is_some());
            has_fields |= run.name() == "fld";
            looks.push((layout.clone(), look.clone()));
            pieces.push((Run { range: start..text.len(), is_link }, look));
        }
    }
    let is_uniform =
        looks.windows(2).all(|pair| pair[0] == pair[1]) && !has_fields && !pieces.iter().any(|(run, _)| run.is_link);
    Some(Formatting { text, runs: Run::merge(pieces), is_uniform, has_fields })
}

#[cfg(test)]
mod tests {
    use deskhand_core::ooxml::parse;

    use super::*;

    #[test]
    fn runs_follow_the_look_and_not_the_proofing() {
        let xml = r#"<sld><sp><nvSpPr><cNvPr id="2"/></nvSpPr><txBody>
            <p><r><rPr err="1"/><t>teh</t></r><r><t> a</t></r><br/><r><rPr b="1"/><t>b</t></r></p><p><r><t>c</t></r></p></txBody></sp>
            <graphicFrame><nv><cNvPr id="3"/></nv><tbl><tr><tc/><tc><txBody><p><r><t>x</t></r></p></txBody></tc></tr></tbl></graphicFrame></sld>"#;
        let tree = parse(xml).unwrap();
        let shape = formatting(tree.root(), "2", None).unwrap();
        let texts: Vec<&str> = shape.runs.iter().map(|run| &shape.text[run.range.clone()]).collect();
        assert_eq!((texts, shape.is_uniform), (vec!["teh a\u{B}", "b", "\n", "c"], false));
        let cell = formatting(tree.root(), "3", Some((0, 1))).unwrap();
        assert_eq!((cell.text.as_str(), cell.is_uniform), ("x", true));
        assert_eq!(formatting(tree.root(), "4", None), None);
    }
}
