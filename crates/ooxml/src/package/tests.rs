//! One small package, read as a zip file and as a flat document.

use super::*;
use crate::Element;

const MAIN: &str = "<document><body/></document>";
const LINKS: &str = r##"<Relationships>
    <Relationship Id="1" Type="x/image" Target="../Media/a%20b.png"/>
    <Relationship Id="2" Type="x/image" Target="missing.png"/>
    <Relationship Id="3" Type="x/hyperlink" Target="https://example.com/" TargetMode="External"/>
    <Relationship Id="4" Type="x/hyperlink" Target="#anchor"/>
    <Relationship Id="5" Target="document.xml"/>
</Relationships>"##;
const ROOT_LINKS: &str = r#"<Relationships>
    <Relationship Id="1" Type="x/officeDocument" Target="word/document.xml"/>
</Relationships>"#;

fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let files = files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec()));
    zipped(&files.collect::<Vec<_>>())
}

fn check(package: &Package) {
    let main = package.main_part().unwrap().unwrap();
    assert_eq!(package.text(&main).unwrap(), MAIN);
    assert!(package.xml("/WORD/document.xml").unwrap().child("body").is_some());

    let links = package.relationships(&main).unwrap();
    let targets: Vec<_> = links.iter().map(|link| (&*link.target, link.is_external)).collect();
    assert_eq!(
        targets,
        [("Media/a%20b.png", false), ("https://example.com/", true), ("#anchor", true)]
    );
    let written = package.relationships_as_written(&main).unwrap();
    assert_eq!([&written[1].target, &written[4].target], ["missing.png", "document.xml"]);
    assert_eq!(package.relationships("media/a b.png").unwrap(), []);

    let picture = package.related(&main, "image").unwrap().unwrap();
    assert_eq!(package.bytes(&picture).unwrap(), b"dots");
    let types = package.content_types().unwrap();
    assert_eq!([types.of(&picture), types.of("a.bin")], [Some("image/png"), None]);
    assert_eq!(types.parts_ending_in("main+xml").collect::<Vec<_>>(), ["/word/document.xml"]);

    assert_eq!(
        package.bytes("other").unwrap_err().message,
        "Office returned a file whose other cannot be read: entity not found."
    );
}

#[test]
fn a_zip_file_is_read() {
    let types = r#"<Types><Default Extension="PNG" ContentType="image/png"/>
        <Override PartName="/word/document.xml" ContentType="x.main+xml"/></Types>"#;
    let package = Package::from_zip(zip_of(&[
        ("[Content_Types].xml", types.as_bytes()),
        ("_rels/.rels", ROOT_LINKS.as_bytes()),
        ("word/document.xml", MAIN.as_bytes()),
        ("word/_rels/document.xml.rels", LINKS.as_bytes()),
        ("media/A b.png", b"dots"),
    ]))
    .unwrap();
    check(&package);
    assert_eq!(package.media_key("MEDIA/a%20b.png"), Some(media_key(b"dots")));
    assert_eq!(package.media(&media_key(b"dots")).unwrap(), b"dots");
    assert!(Package::from_zip(b"no zip".to_vec()).is_err());
}

#[test]
fn a_flat_package_is_read() {
    let xml = format!(
        r#"<k:package xmlns:k="k">
        <k:part k:name="/_rels/.rels"><k:xmlData>{ROOT_LINKS}</k:xmlData></k:part>
        <k:part k:name="/word/document.xml" k:contentType="x.main+xml">
            <k:xmlData>{MAIN}</k:xmlData></k:part>
        <k:part k:name="/word/_rels/document.xml.rels"><k:xmlData>{LINKS}</k:xmlData></k:part>
        <k:part k:name="/media/A b.png" k:contentType="image/png"><k:binaryData>ZG90
            cw==</k:binaryData></k:part>
        </k:package>"#
    );
    let tree = crate::parse(&xml).unwrap();
    check(&Package::from_flat(&tree));
    assert_eq!(flat_parts(&tree).count(), 3);
}

#[test]
fn what_is_written_is_read_back() {
    let links = [Relationship::new("rId1", "image", "ppt/media/a.png")];
    let mut writer = PackageWriter::default();
    writer.add("ppt/slides/main.xml", "x+xml", MAIN.into(), &links);
    writer.add("ppt/media/a.png", "image/png", b"dots".to_vec(), &[]);
    let package = Package::from_zip(writer.finish("ppt/slides/main.xml")).unwrap();
    let main = package.main_part().unwrap().unwrap();
    assert_eq!(package.relationships(&main).unwrap(), links);
    assert_eq!(package.content_types().unwrap().of(&main), Some("x+xml"));
}

#[test]
fn a_byte_order_mark_names_the_encoding() {
    let text = "\u{FEFF}<é/>";
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    for bytes in [Vec::from(text), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(decode(&bytes), "<é/>");
    }
}

#[test]
fn an_untrusted_file_may_not_unpack_to_more_than_it_says() {
    let open = |bytes, max_bytes| {
        let describe = |error| Failure::invalid(format!("{error:?}"));
        Package::from_untrusted_zip(bytes, max_bytes, describe).err().map(|error| error.message)
    };
    let honest = zip_of(&[("a", &[0; 60]), ("b", &[0; 40])]);
    assert_eq!(open(honest.clone(), 100), None);
    assert_eq!(open(honest.clone(), 99).as_deref(), Some("TooLarge"));

    let mut lying = honest;
    let last_entry = lying.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    lying[last_entry + 24] = 1;
    assert!(open(lying, 99).is_some());
}
