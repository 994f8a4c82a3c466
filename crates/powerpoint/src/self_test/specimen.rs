//! A presentation of two slides with what the API cannot make: bold words, a group, a table and a link on the first, and
//! notes and a comment on the second, to which that link leads.

pub const BOLD: &str = "Boldface";
pub const LINK: &str = "Linking";
pub const TARGET: &str = "Linked";
pub const NOTES: &str = "Spoken";
pub const COMMENT: &str = "Remarked";

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const COLOURS: [&str; 12] = [
    "dk1", "lt1", "dk2", "lt2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6",
    "hlink", "folHlink",
];
const FRAME: &str = r#"<a:off x="900000" y="900000"/><a:ext cx="4000000" cy="900000"/>"#;

struct Part {
    /// Its kind is also the name of its folder, its content type and the relationships to it.
    kind: &'static str,
    number: u8,
    xml: String,
    /// The kind and the number of each part that it points to, from `rId1` on.
    related: &'static [(&'static str, u8)],
}

fn path(kind: &str, number: u8) -> String {
    match kind {
        "officeDocument" => "ppt/presentation.xml".to_owned(),
        "commentAuthors" => "ppt/commentAuthors.xml".to_owned(),
        "comments" => format!("ppt/comments/comment{number}.xml"),
        "theme" => format!("ppt/theme/theme{number}.xml"),
        _ => format!("ppt/{kind}s/{kind}{number}.xml"),
    }
}

fn root(name: &str, content: &str) -> String {
    format!(
        r#"<{name} xmlns:a="{SCHEMAS}/drawingml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships" xmlns:p="{SCHEMAS}/presentationml/2006/main">{content}</{}>"#,
        name.split(' ').next().unwrap_or_default()
    )
}

fn run(properties: &str, text: &str) -> String {
    format!("<a:r>{properties}<a:t>{text}</a:t></a:r>")
}

fn shape(id: u8, placeholder: &str, runs: &str) -> String {
    format!(
        r#"<p:sp><p:nvSpPr><p:cNvPr id="{id}" name="Text {id}"/><p:cNvSpPr/><p:nvPr>{placeholder}</p:nvPr></p:nvSpPr><p:spPr><a:xfrm>{FRAME}</a:xfrm><a:prstGeom prst="rect"/></p:spPr><p:txBody><a:bodyPr/><a:p>{runs}</a:p></p:txBody></p:sp>"#
    )
}

fn group(name: &str, id: u8, shapes: &str) -> String {
    let inner = FRAME.replace("a:off", "a:chOff").replace("a:ext", "a:chExt");
    format!(
        r#"<p:{name}><p:nvGrpSpPr><p:cNvPr id="{id}" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr><a:xfrm>{FRAME}{inner}</a:xfrm></p:grpSpPr>{shapes}</p:{name}>"#
    )
}

fn page(name: &str, shapes: &str, rest: &str) -> String {
    root(name, &format!("<p:cSld>{}</p:cSld>{rest}", group("spTree", 1, shapes)))
}

fn first_slide() -> String {
    let link = r#"<a:rPr><a:hlinkClick r:id="rId2" action="ppaction://hlinksldjump"/></a:rPr>"#;
    let table = format!(
        r#"<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="6" name="Table"/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr><p:xfrm>{FRAME}</p:xfrm><a:graphic><a:graphicData uri="{SCHEMAS}/drawingml/2006/table"><a:tbl><a:tblGrid><a:gridCol w="4000000"/></a:tblGrid><a:tr h="900000"><a:tc><a:txBody><a:bodyPr/><a:p>{}</a:p></a:txBody></a:tc></a:tr></a:tbl></a:graphicData></a:graphic></p:graphicFrame>"#,
        run("", "Cell words")
    );
    let shapes = [
        shape(2, "", &(run(r#"<a:rPr b="1"/>"#, BOLD) + &run("", " and plain"))),
        shape(3, "", &run(link, LINK)),
        group("grpSp", 4, &(shape(5, "", &run("", "Grouped words")) + &shape(7, "", ""))),
        table,
    ];
    page("p:sld", &shapes.concat(), "")
}

fn theme() -> String {
    let colour = |name: &&str| {
        format!(
            r#"<a:{name}><a:srgbClr val="{}"/></a:{name}>"#,
            if name.starts_with("lt") { "FFFFFF" } else { "000000" }
        )
    };
    let colours: String = COLOURS.iter().map(colour).collect();
    let fonts = r#"<a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface=""/>"#;
    let fill = r#"<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>"#;
    let [fills, lines, effects] =
        [fill, &format!("<a:ln>{fill}</a:ln>"), "<a:effectStyle><a:effectLst/></a:effectStyle>"]
            .map(|it| it.repeat(3));
    let elements = format!(
        r#"<a:themeElements><a:clrScheme name="Check">{colours}</a:clrScheme><a:fontScheme name="Check"><a:majorFont>{fonts}</a:majorFont><a:minorFont>{fonts}</a:minorFont></a:fontScheme><a:fmtScheme name="Check"><a:fillStyleLst>{fills}</a:fillStyleLst><a:lnStyleLst>{lines}</a:lnStyleLst><a:effectStyleLst>{effects}</a:effectStyleLst><a:bgFillStyleLst>{fills}</a:bgFillStyleLst></a:fmtScheme></a:themeElements>"#
    );
    root(r#"a:theme name="Check""#, &elements)
}

fn parts() -> Vec<Part> {
    let same: String = COLOURS[4..].iter().map(|name| format!(r#" {name}="{name}""#)).collect();
    let map = format!(r#"<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2"{same}/>"#);
    let layouts = format!(
        r#"{map}<p:sldLayoutIdLst><p:sldLayoutId id="2147483649" r:id="rId1"/></p:sldLayoutIdLst>"#
    );
    let lists = r#"<p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="rId1"/></p:sldMasterIdLst><p:notesMasterIdLst><p:notesMasterId r:id="rId2"/></p:notesMasterIdLst><p:sldIdLst><p:sldId id="256" r:id="rId3"/><p:sldId id="257" r:id="rId4"/></p:sldIdLst><p:sldSz cx="12192000" cy="6858000"/><p:notesSz cx="6858000" cy="9144000"/>"#;
    let notes = |text| shape(2, r#"<p:ph type="body" idx="1"/>"#, &run("", text));
    let author = r#"<p:cmAuthor id="0" name="Deskhand" initials="D" lastIdx="1" clrIdx="0"/>"#;
    let comment = format!(
        r#"<p:cm authorId="0" dt="2026-01-01T00:00:00" idx="1"><p:pos x="10" y="10"/><p:text>{COMMENT}</p:text></p:cm>"#
    );
    let part = |kind, number, xml, related| Part { kind, number, xml, related };
    let main = &[
        ("slideMaster", 1),
        ("notesMaster", 1),
        ("slide", 1),
        ("slide", 2),
        ("theme", 1),
        ("commentAuthors", 1),
    ];
    let second = page("p:sld", &shape(2, "", &run("", TARGET)), "");
    vec![
        part("officeDocument", 1, root("p:presentation", lists), main),
        part(
            "slideMaster",
            1,
            page("p:sldMaster", "", &layouts),
            &[("slideLayout", 1), ("theme", 1)],
        ),
        part("slideLayout", 1, page(r#"p:sldLayout type="blank""#, "", ""), &[("slideMaster", 1)]),
        part("notesMaster", 1, page("p:notesMaster", &notes("Notes"), &map), &[("theme", 2)]),
        part("theme", 1, theme(), &[]),
        part("theme", 2, theme(), &[]),
        part("slide", 1, first_slide(), &[("slideLayout", 1), ("slide", 2)]),
        part("slide", 2, second, &[("slideLayout", 1), ("notesSlide", 1), ("comments", 1)]),
        part(
            "notesSlide",
            1,
            page("p:notes", &notes(NOTES), ""),
            &[("notesMaster", 1), ("slide", 2)],
        ),
        part("comments", 1, root("p:cmLst", &comment), &[]),
        part("commentAuthors", 1, root("p:cmAuthorLst", author), &[]),
    ]
}

fn relationships(related: &[(&str, u8)]) -> String {
    let entry = |((kind, number), id): (&(&str, u8), u8)| {
        let target = path(kind, *number);
        format!(
            r#"<Relationship Id="rId{id}" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="/{target}"/>"#
        )
    };
    let entries: String = related.iter().zip(1..).map(entry).collect();
    format!(
        r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{entries}</Relationships>"#
    )
}

pub fn package() -> Vec<u8> {
    let mut types =
        r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#
            .to_owned();
    let mut files = vec![("_rels/.rels".to_owned(), relationships(&[("officeDocument", 1)]))];
    for Part { kind, number, xml, related } in parts() {
        let name = path(kind, number);
        let (family, kind) = match kind {
            "theme" => ("", kind),
            "officeDocument" => ("presentationml.", "presentation.main"),
            _ => ("presentationml.", kind),
        };
        types += &format!(
            r#"<Override PartName="/{name}" ContentType="application/vnd.openxmlformats-officedocument.{family}{kind}+xml"/>"#
        );
        let list = name.rsplit_once('/').filter(|_| !related.is_empty());
        files.extend(
            list.map(|(folder, file)| {
                (format!("{folder}/_rels/{file}.rels"), relationships(related))
            }),
        );
        files.push((name, xml));
    }
    let types = format!(r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">{types}</Types>"#);
    files.insert(0, ("[Content_Types].xml".to_owned(), types));
    deskhand_ooxml::package::zipped(&Vec::from_iter(
        files.into_iter().map(|(name, text)| (name, text.into_bytes())),
    ))
}

#[test]
fn a_zip_reader_finds_all_that_is_in_it() {
    let found = super::saved_contents(&deskhand_tools::self_test::SavedFile {
        package: deskhand_ooxml::Package::from_zip(package()).unwrap(),
    })
    .unwrap();
    assert_eq!(
        found,
        ["a picture, a table or a drawing", "a comment", "text", "a shape", "speaker notes"]
    );
}
