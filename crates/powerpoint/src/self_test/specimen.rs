//! A presentation of two slides with what the API cannot make.
//!
//! The first slide has bold words, a group, a table and a link. The second, to which that link
//! leads, has notes and a comment. The file is written out here in full, so that what the check
//! starts from does not depend on the code that it checks.

use deskhand_ooxml::SCHEMAS;
use deskhand_ooxml::package::{rels_name, zipped};

pub const BOLD_TEXT: &str = "Boldface";
pub const LINK_TEXT: &str = "Linking";
pub const TARGET_TEXT: &str = "Linked";
pub const NOTES_TEXT: &str = "Spoken";
pub const COMMENT_TEXT: &str = "Remarked";

const TEXT_AND_BACKGROUND_COLORS: [&str; 4] = ["dk1", "lt1", "dk2", "lt2"];
const OTHER_COLORS: [&str; 8] =
    ["accent1", "accent2", "accent3", "accent4", "accent5", "accent6", "hlink", "folHlink"];
/// All shapes lie in this one place.
const FRAME: &str = r#"<a:off x="900000" y="900000"/><a:ext cx="4000000" cy="900000"/>"#;
const INNER_FRAME: &str = r#"<a:chOff x="900000" y="900000"/><a:chExt cx="4000000" cy="900000"/>"#;

#[derive(Clone, Copy)]
struct PartId {
    /// This names the relationships to the part, and mostly its folder and its content type too.
    kind: &'static str,
    number: u8,
}

const PRESENTATION: PartId = PartId { kind: "officeDocument", number: 1 };
const SLIDE_MASTER: PartId = PartId { kind: "slideMaster", number: 1 };
const LAYOUT: PartId = PartId { kind: "slideLayout", number: 1 };
const NOTES_MASTER: PartId = PartId { kind: "notesMaster", number: 1 };
const THEME: PartId = PartId { kind: "theme", number: 1 };
const NOTES_THEME: PartId = PartId { kind: "theme", number: 2 };
const FIRST_SLIDE: PartId = PartId { kind: "slide", number: 1 };
const SECOND_SLIDE: PartId = PartId { kind: "slide", number: 2 };
const NOTES: PartId = PartId { kind: "notesSlide", number: 1 };
const COMMENTS: PartId = PartId { kind: "comments", number: 1 };
const AUTHORS: PartId = PartId { kind: "commentAuthors", number: 1 };

impl PartId {
    fn name(self) -> String {
        let Self { kind, number } = self;
        match kind {
            "officeDocument" => "ppt/presentation.xml".to_owned(),
            "commentAuthors" => "ppt/commentAuthors.xml".to_owned(),
            "comments" => format!("ppt/comments/comment{number}.xml"),
            "theme" => format!("ppt/theme/theme{number}.xml"),
            _ => format!("ppt/{kind}s/{kind}{number}.xml"),
        }
    }

    fn content_type(self) -> String {
        let ending = match self.kind {
            "theme" => "theme".to_owned(),
            "officeDocument" => "presentationml.presentation.main".to_owned(),
            kind => format!("presentationml.{kind}"),
        };
        format!("application/vnd.openxmlformats-officedocument.{ending}+xml")
    }
}

struct Part {
    id: PartId,
    xml: String,
    /// The parts that it links to, from `rId1` on.
    related: &'static [PartId],
}

pub fn package() -> Vec<u8> {
    let mut types = "<Default Extension=\"rels\" \
        ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
        .to_owned();
    let mut files = vec![(rels_name(""), relationships(&[PRESENTATION]).into_bytes())];
    for Part { id, xml, related } in parts() {
        let name = id.name();
        types += &format!(r#"<Override PartName="/{name}" ContentType="{}"/>"#, id.content_type());
        if !related.is_empty() {
            files.push((rels_name(&name), relationships(related).into_bytes()));
        }
        files.push((name, xml.into_bytes()));
    }
    let types = format!(r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">{types}</Types>"#);
    files.insert(0, ("[Content_Types].xml".to_owned(), types.into_bytes()));
    zipped(&files)
}

fn relationships(related: &[PartId]) -> String {
    let mut list = format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">"#);
    for (target, number) in related.iter().zip(1..) {
        list += &format!(
            "<Relationship Id=\"rId{number}\" \
             Type=\"{SCHEMAS}/officeDocument/2006/relationships/{}\" Target=\"/{}\"/>",
            target.kind,
            target.name()
        );
    }
    list + "</Relationships>"
}

fn parts() -> Vec<Part> {
    let unmapped = OTHER_COLORS.map(|name| format!(r#" {name}="{name}""#)).concat();
    let color_map = format!(r#"<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2"{unmapped}/>"#);
    let master_tail = format!(
        "{color_map}<p:sldLayoutIdLst><p:sldLayoutId id=\"2147483649\" r:id=\"rId1\"/>\
         </p:sldLayoutIdLst>"
    );
    let lists = concat!(
        r#"<p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="rId1"/></p:sldMasterIdLst>"#,
        r#"<p:notesMasterIdLst><p:notesMasterId r:id="rId2"/></p:notesMasterIdLst>"#,
        r#"<p:sldIdLst><p:sldId id="256" r:id="rId3"/><p:sldId id="257" r:id="rId4"/>"#,
        "</p:sldIdLst>",
        r#"<p:sldSz cx="12192000" cy="6858000"/><p:notesSz cx="6858000" cy="9144000"/>"#
    );
    let notes_body = |text| shape(2, r#"<p:ph type="body" idx="1"/>"#, &run("", text));
    let author = r#"<p:cmAuthor id="0" name="Deskhand" initials="D" lastIdx="1" clrIdx="0"/>"#;
    let comment = format!(
        "<p:cm authorId=\"0\" dt=\"2026-01-01T00:00:00\" idx=\"1\"><p:pos x=\"10\" y=\"10\"/>\
         <p:text>{COMMENT_TEXT}</p:text></p:cm>"
    );
    let second_slide = page("p:sld", &shape(2, "", &run("", TARGET_TEXT)), "");
    let of_presentation = &[SLIDE_MASTER, NOTES_MASTER, FIRST_SLIDE, SECOND_SLIDE, THEME, AUTHORS];
    let part = |id, xml, related| Part { id, xml, related };
    vec![
        part(PRESENTATION, root("p:presentation", lists), of_presentation),
        part(SLIDE_MASTER, page("p:sldMaster", "", &master_tail), &[LAYOUT, THEME]),
        part(LAYOUT, page(r#"p:sldLayout type="blank""#, "", ""), &[SLIDE_MASTER]),
        part(NOTES_MASTER, page("p:notesMaster", &notes_body("Notes"), &color_map), &[NOTES_THEME]),
        part(THEME, theme(), &[]),
        part(NOTES_THEME, theme(), &[]),
        part(FIRST_SLIDE, first_slide(), &[LAYOUT, SECOND_SLIDE]),
        part(SECOND_SLIDE, second_slide, &[LAYOUT, NOTES, COMMENTS]),
        part(NOTES, page("p:notes", &notes_body(NOTES_TEXT), ""), &[NOTES_MASTER, SECOND_SLIDE]),
        part(COMMENTS, root("p:cmLst", &comment), &[]),
        part(AUTHORS, root("p:cmAuthorLst", author), &[]),
    ]
}

/// `start` is the element's tag, which attributes may follow.
fn root(start: &str, content: &str) -> String {
    let tag = start.split(' ').next().unwrap_or_default();
    format!(
        "<{start} xmlns:a=\"{SCHEMAS}/drawingml/2006/main\" \
         xmlns:r=\"{SCHEMAS}/officeDocument/2006/relationships\" \
         xmlns:p=\"{SCHEMAS}/presentationml/2006/main\">{content}</{tag}>"
    )
}

/// `tail` is what follows the shapes.
fn page(start: &str, shapes: &str, tail: &str) -> String {
    root(start, &format!("<p:cSld>{}</p:cSld>{tail}", group("spTree", 1, shapes)))
}

fn group(name: &str, id: u8, shapes: &str) -> String {
    format!(
        "<p:{name}><p:nvGrpSpPr><p:cNvPr id=\"{id}\" name=\"\"/><p:cNvGrpSpPr/><p:nvPr/>\
         </p:nvGrpSpPr><p:grpSpPr><a:xfrm>{FRAME}{INNER_FRAME}</a:xfrm></p:grpSpPr>{shapes}\
         </p:{name}>"
    )
}

fn shape(id: u8, placeholder: &str, runs: &str) -> String {
    format!(
        "<p:sp><p:nvSpPr><p:cNvPr id=\"{id}\" name=\"Text {id}\"/><p:cNvSpPr/>\
         <p:nvPr>{placeholder}</p:nvPr></p:nvSpPr>\
         <p:spPr><a:xfrm>{FRAME}</a:xfrm><a:prstGeom prst=\"rect\"/></p:spPr>\
         <p:txBody><a:bodyPr/><a:p>{runs}</a:p></p:txBody></p:sp>"
    )
}

fn run(properties: &str, text: &str) -> String {
    format!("<a:r>{properties}<a:t>{text}</a:t></a:r>")
}

fn first_slide() -> String {
    let link = r#"<a:rPr><a:hlinkClick r:id="rId2" action="ppaction://hlinksldjump"/></a:rPr>"#;
    let cell = run("", "Cell words");
    let table = format!(
        "<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id=\"6\" name=\"Table\"/>\
         <p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr><p:xfrm>{FRAME}</p:xfrm>\
         <a:graphic><a:graphicData uri=\"{SCHEMAS}/drawingml/2006/table\">\
         <a:tbl><a:tblGrid><a:gridCol w=\"4000000\"/></a:tblGrid>\
         <a:tr h=\"900000\"><a:tc><a:txBody><a:bodyPr/><a:p>{cell}</a:p></a:txBody></a:tc></a:tr>\
         </a:tbl></a:graphicData></a:graphic></p:graphicFrame>"
    );
    let shapes = [
        shape(2, "", &(run(r#"<a:rPr b="1"/>"#, BOLD_TEXT) + &run("", " and plain"))),
        shape(3, "", &run(link, LINK_TEXT)),
        group("grpSp", 4, &(shape(5, "", &run("", "Grouped words")) + &shape(7, "", ""))),
        table,
    ];
    page("p:sld", &shapes.concat(), "")
}

/// A theme in black and white, with no more than the schema demands.
fn theme() -> String {
    let color = |name: &str| {
        let digits = if name.starts_with("lt") { "FFFFFF" } else { "000000" };
        format!(r#"<a:{name}><a:srgbClr val="{digits}"/></a:{name}>"#)
    };
    let colors: String =
        TEXT_AND_BACKGROUND_COLORS.into_iter().chain(OTHER_COLORS).map(color).collect();
    let fonts = r#"<a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface=""/>"#;
    let fill = r#"<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>"#;
    let fills = fill.repeat(3);
    let lines = format!("<a:ln>{fill}</a:ln>").repeat(3);
    let effects = "<a:effectStyle><a:effectLst/></a:effectStyle>".repeat(3);
    let elements = format!(
        "<a:themeElements><a:clrScheme name=\"Check\">{colors}</a:clrScheme>\
         <a:fontScheme name=\"Check\"><a:majorFont>{fonts}</a:majorFont>\
         <a:minorFont>{fonts}</a:minorFont></a:fontScheme>\
         <a:fmtScheme name=\"Check\"><a:fillStyleLst>{fills}</a:fillStyleLst>\
         <a:lnStyleLst>{lines}</a:lnStyleLst><a:effectStyleLst>{effects}</a:effectStyleLst>\
         <a:bgFillStyleLst>{fills}</a:bgFillStyleLst></a:fmtScheme></a:themeElements>"
    );
    root(r#"a:theme name="Check""#, &elements)
}
