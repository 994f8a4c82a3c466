//! The flat package around composed content: its parts and their relationships.

use deskhand_base::model_types::Image;
use deskhand_ooxml::package::rels_name;
use deskhand_ooxml::{self as ooxml, Relationship, SCHEMAS, Xml};

use super::{Composer, Purpose};
use crate::edit::stored::SplitPackage;

const MAIN_PART: &str = "word/document.xml";

/// The two footnotes that Word draws above all others, and that every footnotes part has.
const SEPARATORS: &str = concat!(
    r#"<w:footnote w:type="separator" w:id="-1">"#,
    r#"<w:p><w:r><w:separator/></w:r></w:p></w:footnote>"#,
    r#"<w:footnote w:type="continuationSeparator" w:id="0">"#,
    r#"<w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>"#,
);

/// The XML that goes before and after some content.
struct Wrapper {
    opening: String,
    closing: String,
}

impl Wrapper {
    /// The wrapper of an XML part. `content_type` is the middle of its media type.
    fn of_part(name: &str, content_type: &str) -> Self {
        let content_type = format!("application/vnd.openxmlformats-{content_type}+xml");
        Self {
            opening: format!(
                r#"<pkg:part pkg:name="/{name}" pkg:contentType="{content_type}"><pkg:xmlData>"#
            ),
            closing: "</pkg:xmlData></pkg:part>".to_owned(),
        }
    }

    /// The wrapper of a WordprocessingML part, with its root element.
    fn of_word_part(name: &str, kind: &str, root: &str) -> Self {
        let part = Self::of_part(name, &format!("officedocument.wordprocessingml.{kind}"));
        let main = format!(r#"xmlns:w="{SCHEMAS}/wordprocessingml/2006/main""#);
        let relationships = format!(r#"xmlns:r="{SCHEMAS}/officeDocument/2006/relationships""#);
        Self {
            opening: format!("{}<w:{root} {main} {relationships}>", part.opening),
            closing: format!("</w:{root}>{}", part.closing),
        }
    }

    fn around(self, content: &str) -> String {
        self.opening + content + &self.closing
    }
}

/// The part that lists the relationships of the part `source`.
fn relationships_part(source: &str, relationships: &[Relationship]) -> String {
    let mut list = Xml::new("Relationships")
        .with_attr("xmlns", format!("{SCHEMAS}/package/2006/relationships"));
    for Relationship { id, type_uri, target, is_external } in relationships {
        let mut entry = Xml::new("Relationship");
        entry.set_attr("Id", id);
        entry.set_attr("Type", type_uri);
        entry.set_attr("Target", target);
        if *is_external {
            entry.set_attr("TargetMode", "External");
        }
        list.children.push(entry);
    }
    Wrapper::of_part(&rels_name(source), "package.relationships").around(&list.to_string())
}

fn add_relationship(relationships: &mut Vec<Relationship>, kind: &str, target: &str) -> String {
    let id = format!("rId{}", relationships.len() + 1);
    relationships.push(Relationship::new(&id, kind, target));
    id
}

impl Composer<'_> {
    /// Adds the relationship for a link, and gives its id.
    pub(super) fn add_link(&mut self, address: &str) -> String {
        let id = add_relationship(&mut self.relationships, "hyperlink", address);
        if let Some(link) = self.relationships.last_mut() {
            link.is_external = true;
        }
        id
    }

    /// Adds a WordprocessingML part such as `header1.xml`, and gives the id of its relationship.
    pub(super) fn add_part(&mut self, file: &str, kind: &str, root: &str, content: &str) -> String {
        self.extra_parts +=
            &Wrapper::of_word_part(&format!("word/{file}"), kind, root).around(content);
        add_relationship(&mut self.relationships, kind, file)
    }

    /// Adds a picture's part, and gives the id of its relationship.
    pub(super) fn add_image(&mut self, image: &Image) -> String {
        let media_type = ooxml::escape(&image.media_type);
        let extension = media_type.trim_start_matches("image/");
        let file = format!("media/picture{}.{extension}", self.relationships.len());
        self.extra_parts +=
            &format!(r#"<pkg:part pkg:name="/word/{file}" pkg:contentType="{media_type}">"#);
        self.extra_parts.extend([
            "<pkg:binaryData>",
            &ooxml::escape(&image.base64),
            "</pkg:binaryData></pkg:part>",
        ]);
        add_relationship(&mut self.relationships, "image", &file)
    }

    /// The package whose body is the XML `blocks`.
    pub(super) fn package(&self, blocks: &str, purpose: Purpose) -> SplitPackage {
        let mut relationships = self.relationships.clone();
        let mut parts = self.extra_parts.clone();
        let mut footnotes = self.footnotes.concat();
        if !footnotes.is_empty() {
            footnotes.insert_str(0, SEPARATORS);
            // A link may be in a footnote, so that part has the same relationships as the main one.
            if relationships.iter().any(|link| link.is_external) {
                parts += &relationships_part("word/footnotes.xml", &relationships);
            }
        }
        for (kind, content) in [
            ("styles", self.styles_xml(purpose)),
            ("numbering", self.numbering_xml(purpose)),
            ("footnotes", footnotes),
        ] {
            if !content.is_empty() {
                parts += &Wrapper::of_word_part(&format!("word/{kind}.xml"), kind, kind)
                    .around(&content);
                add_relationship(&mut relationships, kind, &format!("{kind}.xml"));
            }
        }

        let main = Wrapper::of_word_part(MAIN_PART, "document.main", "document");
        let head = [
            r#"<pkg:package xmlns:pkg="http://schemas.microsoft.com/office/2006/xmlPackage">"#,
            &relationships_part("", &[Relationship::new("rId1", "officeDocument", MAIN_PART)]),
            &relationships_part(MAIN_PART, &relationships),
            &main.opening,
            "<w:body>",
            blocks,
        ];
        let tail = ["</w:body>", &main.closing, &parts, "</pkg:package>"];
        SplitPackage { head: head.concat(), tail: tail.concat() }
    }
}
