//! The small documents that the tests of this crate and of the host are made of.

use crate::{Document, Paragraph, parse};

const STYLES: &str = r#"
    <style styleId="H"><name val="heading 2"/></style>
    <style styleId="Mine"><name val="Mine"/><basedOn val="Outline"/></style>
    <style styleId="Outline"><pPr><outlineLvl val="0"/></pPr></style>
    <style styleId="Secret"><name val="Secret"/><rPr><vanish/></rPr>
        <basedOn val="Secret"/></style>"#;

const OTHER_PARTS: &str = r#"
    <part name="/word/numbering.xml"><xmlData><numbering>
        <abstractNum abstractNumId="7"><lvl ilvl="1"><numFmt val="bullet"/></lvl>
        <lvl ilvl="0"><start val="1"/><numFmt val="lowerLetter"/>
        <lvlText val="(%1)"/></lvl></abstractNum>
        <num numId="1"><abstractNumId val="7"/></num></numbering></xmlData></part>
    <part name="/word/_rels/document.xml.rels"><xmlData><Relationships>
        <Relationship Id="a" Target="https://a.test/"/>
        </Relationships></xmlData></part>
    <part name="/word/footnotes.xml"><xmlData><footnotes>
        <footnote id="0"><p><r><separator/></r></p></footnote>
        <footnote id="9"><p><r><footnoteRef/><t>Note</t></r></p></footnote>
        </footnotes></xmlData></part>"#;

pub fn package(body: &str) -> String {
    format!(
        r#"<package><part name="/word/document.xml">
        <xmlData><document><body>{body}</body></document></xmlData></part>
        <part name="/word/styles.xml"><xmlData><styles>{STYLES}</styles></xmlData></part>
        {OTHER_PARTS}</package>"#
    )
}

pub fn document(body: &str) -> Document {
    Document { xml: package(body), ..parse::document(&package(body)).unwrap_or_default() }
}

pub fn paragraph(content: &str) -> Paragraph {
    document(&format!("<p>{content}</p>")).body.remove(0)
}
