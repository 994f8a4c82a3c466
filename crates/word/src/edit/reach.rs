//! What an edit writes that can reach the network or run code.

use deskhand_base::text::clip;
use deskhand_ooxml::{self as ooxml, Element};

use super::{BlockSource, Edit, EditKind};
use crate::model::ObjectKind;

/// The fields that open an address or start a program, besides all that start with `INCLUDE`.
const REACHING_FIELDS: [&str; 8] =
    ["DATABASE", "DDE", "DDEAUTO", "HYPERLINK", "IMPORT", "LINK", "MACROBUTTON", "RD"];

pub(super) fn reaches(edit: &Edit) -> Vec<String> {
    match &edit.kind {
        EditKind::InlineObjects(objects) => {
            let added = objects.added().into_iter().map(|insertion| &insertion.object);
            let fields = added.filter(|object| object.kind == ObjectKind::Field);
            fields.filter_map(|field| of_field(&field.content)).collect()
        }
        // Paragraphs that only change their place bring no address that the document lacked.
        EditKind::Blocks(_) if edit.hints.is_moved => Vec::new(),
        EditKind::Blocks(blocks) => match &blocks.sides.after.source {
            BlockSource::Xml(package) | BlockSource::TableOfContents(package) => {
                let found = package.open().ok().and_then(|package| of_xml(&package.joined("")));
                found.unwrap_or_else(|| vec!["Content that could not be checked".to_owned()])
            }
            BlockSource::Blank | BlockSource::Rows { .. } | BlockSource::SectionBreak => Vec::new(),
        },
        EditKind::Text(_) | EditKind::Format(_) | EditKind::Properties(_) => Vec::new(),
    }
}

fn of_field(code: &str) -> Option<String> {
    let code = code.trim();
    let mut words = code.split(|character: char| !character.is_ascii_alphabetic());
    let keyword = words.next()?.to_uppercase();
    // With `\l` first, a link leads to a bookmark of the document itself.
    let is_inner_link = keyword == "HYPERLINK"
        && matches!(code.split_whitespace().collect::<Vec<_>>()[..], [_, r"\l", _]);
    let reaches = keyword.starts_with("INCLUDE") || REACHING_FIELDS.contains(&keyword.as_str());
    (reaches && !is_inner_link).then(|| format!("The field {}", clip(code, 2_000)))
}

/// The external relationships and the fields of a flat package, in all of its parts.
fn of_xml(xml: &str) -> Option<Vec<String>> {
    let tree = ooxml::parse(xml).ok()?;
    let mut found = Vec::new();
    // A field's code can be spread over many runs, and can hold other fields.
    let mut codes: Vec<String> = Vec::new();
    for node in tree.descendants() {
        match (node.name(), node.attr("fldCharType")) {
            ("Relationship", _) if node.attr("TargetMode") == Some("External") => {
                let is_link = node.attr("Type").is_some_and(|kind| kind.ends_with("/hyperlink"));
                let opening = if is_link { "A link to" } else { "Content from" };
                found.push(format!("{opening} {}", node.attr("Target").unwrap_or_default()));
            }
            ("fldSimple", _) => found.extend(node.attr("instr").and_then(of_field)),
            ("fldChar", Some("begin")) => codes.push(String::new()),
            ("fldChar", Some("end")) => found.extend(codes.pop().as_deref().and_then(of_field)),
            ("instrText", _) => codes.last_mut()?.push_str(node.text().unwrap_or_default()),
            _ => {}
        }
    }
    found.extend(codes.iter().filter_map(|code| of_field(code)));
    Some(found)
}

#[test]
fn fields_and_relationships_that_lead_outside_are_named() {
    let xml = r#"<package>
        <Relationship Type="x/hyperlink" Target="https://a.test/" TargetMode="External"/>
        <Relationship Type="x/image" Target="https://b.test/c.png" TargetMode="External"/>
        <Relationship Type="x/styles" Target="styles.xml"/>
        <fldSimple instr="SEQ Figure"/><fldSimple instr=" dde Excel a"/>
        <fldSimple instr='HYPERLINK \l "_Toc1"'/>
        <fldChar fldCharType="begin"/><instrText>INCLUDE</instrText><instrText>TEXT "d"</instrText>
        <fldChar fldCharType="end"/></package>"#;
    assert_eq!(
        of_xml(xml).unwrap(),
        [
            "A link to https://a.test/",
            "Content from https://b.test/c.png",
            "The field dde Excel a",
            "The field INCLUDETEXT \"d\""
        ]
    );
}
