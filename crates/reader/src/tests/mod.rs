//! Whole files, read as the pane reads them.

mod codes;
mod headers;
mod packages;

use std::io::{Cursor, Write};

use deskhand_base::attachments::{Attachment, Datum, Position};
use zip::write::SimpleFileOptions;

use super::*;

/// The rows as the model reads them, and then the notes.
fn table(bytes: impl AsRef<[u8]>) -> String {
    let contents = contents("t.csv", bytes.as_ref()).unwrap();
    let table = contents.parts[0].table().unwrap();
    let line = |row: Vec<Datum>| Vec::from_iter(row.iter().map(Datum::literal)).join("|");
    Vec::from_iter(table.rows(0, 99).unwrap().into_iter().map(line).chain(table.notes.clone()))
        .join("\n")
}

fn refusal(name: &str, bytes: &[u8]) -> String {
    contents(name, bytes).unwrap_err().message
}

fn zipped(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A list with one relationship, whose id is 1.
fn links(kind: &str, target: &str) -> String {
    let link = format!(r#"<Relationship Id="1" Type="x/relationships/{kind}" Target="{target}"/>"#);
    format!("<Relationships>{link}</Relationships>")
}

const CLEAN: &str =
    "Id,Café,Day,Net\n007,\"Müller, Zoë\",2025-08-23,1234.56\n120,=1+1,2025-04-03,-1250\n";

#[test]
fn a_table_is_the_same_however_it_was_saved() {
    let expected = "\"Id\"|\"Café\"|\"Day\"|\"Net\"\n\
        \"007\"|\"Müller, Zoë\"|2025-08-23|1234.56\n\
        \"120\"|\"=1+1\"|2025-04-03|-1250";
    let german =
        "Id;Café;Day;Net\r\n007;Müller, Zoë;23.08.2025;1.234,56\r\n120;=1+1;03.04.2025;-1.250\r\n";
    let texts = [
        CLEAN,
        german,
        "Id, Café, Day, Net\n007, \"Müller, Zoë\", 2025-08-23, 1234.56\n\
         120, =1+1, 2025-04-03, -1250\n",
        "\u{FEFF}Id\tCafé\tDay\tNet\r007\tMüller, Zoë\t8/23/25\t1,234.56\r\
         120\t=1+1\t4/3/25\t(1,250)",
        "sep=;\nId;Café;Day;Net\n=\"007\";Müller, Zoë;23 Aug 2025;1 234,56\n\
         120;=1+1;April 3, 2025;1 250-",
        &format!(
            "Sales, by day\n\nExported:;today\n;;;\n{}\n\n",
            german.replace("\r\n", ";\n;;;\n")
        ),
        &format!("Report,,,\n\n{}", CLEAN.replace('\n', "\n,,,\n")),
    ];
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        Vec::from_iter(format!("\u{FEFF}{german}").encode_utf16().flat_map(order))
    };
    let (windows_1252, ..) = encoding_rs::WINDOWS_1252.encode(german);
    let encoded = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), windows_1252.into()];
    for bytes in texts.map(Vec::from).into_iter().chain(encoded) {
        assert_eq!(table(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn what_could_be_read_in_two_ways_stays_text_and_is_named() {
    assert_eq!(
        table("Day;Net\n03/04/2025;1.250\n2025-01-02;7"),
        "\"Day\"|\"Net\"\n\"03/04/2025\"|\"1.250\"\n2025-01-02|7\n\
         “03/04/2025” in column “Day” is ambiguous: the day or the month could come first. \
         Kept as text: 1 value.\n\
         “1.250” in column “Net” is ambiguous: its separator could be for thousands or decimals. \
         Kept as text: 1 value."
    );
    assert!(
        table("Day\n23/08/2025\n08/23/2025\n03/04/2025")
            .contains("2025-08-23\n2025-08-23\n\"03/04/2025\"\n“03/04")
    );
}

#[test]
fn columns_keep_their_kind() {
    for (text, expected) in [
        ("a,b\n1.250,1.5E-3\nn/a,12", "1.25|0.0015\n\"n/a\"|12"),
        ("a;b\n15%;€5,5\n2,5%;$7", "15%|€5.50\n2.5%|$7"),
        (
            "a,b,c\n1.2.10,+441234567,TRUE\n1.13.10,12E3,false",
            "\"1.2.10\"|\"+441234567\"|TRUE\n\"1.13.10\"|\"12E3\"|FALSE\n\
             “1.2.10” in column “a” could be a code, so the column is kept as text.",
        ),
        ("Net\n1,5\n2,25", "1.5\n2.25"),
        (",Q1\nNorth,5", "\"North\"|5"),
        ("Title\nRegion,2024,2025\nNorth,1,2", "\"North\"|1|2"),
        ("a,b,\nx,1,2", "\"x\"|1|2"),
    ] {
        let table = table(text);
        let (_header, body) = table.split_once('\n').unwrap();
        assert_eq!(body, expected, "{text}");
    }
}

#[test]
fn each_refusal_names_its_cause() {
    let encrypted = [
        COMPOUND_FILE_SIGNATURE,
        &Vec::from_iter("EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes)),
    ]
    .concat();
    let other = zipped(&[("a.txt", b"hello")]);
    let mut boastful = other.clone();
    let directory = boastful.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    boastful[directory + 24..][..4].copy_from_slice(&(251u32 << 20).to_le_bytes());
    for (name, bytes, cause) in [
        ("a.docx", &encrypted[..], "password"),
        ("a.doc", COMPOUND_FILE_SIGNATURE, "legacy"),
        ("a.xlsx", &other[..other.len() - 9], "damaged"),
        ("a.pdf", b"hello", "It is text"),
        ("a.pdf", b"\0\x01", "damaged"),
        ("a.zip", &other, "unknown"),
        ("a.xlsx", &boastful, "over 250 MB"),
        ("a.exe", b"MZ\0\x01", "unknown"),
        ("a.txt", b" \n", "empty"),
        ("a.csv", b"a,b\n1,\"x\n2,y\n", "line 2 is never closed"),
    ] {
        assert!(refusal(name, bytes).contains(cause), "{name}: {}", refusal(name, bytes));
    }
}

#[test]
fn a_document_is_read_as_word_shows_it() {
    let links = links("officeDocument", "/word/d.xml");
    let body = "<document><p>\
        <del><r><t>old</t></r></del><ins><r><t>new</t></r></ins>\
        <r><rPr><vanish/></rPr><t>obey</t></r></p><tbl><tr><tc><p><r><t>Net</t></r></p></tc></tr>\
        <sdt><tr><tc><p><r><t>1,5</t></r></p></tc></tr></sdt></tbl></document>";
    let contents = contents(
        "a",
        &zipped(&[("_rels/.rels", links.as_bytes()), ("word/d.xml", body.as_bytes())]),
    )
    .unwrap();
    assert_eq!(
        Attachment { name: "a".into(), contents }.read(Position::default()).unwrap(),
        "[Text]\nnew⟦hidden⟧obey⟦/hidden⟧\n(Table 1)\n| Net |\n| 1,5 |\n\
         [file:a#Table 1] 1 row of 1 column under a header\n\
         1 | \"Net\"\n2 | 1.5\n(The end of the file.)"
    );
}

#[test]
fn a_link_is_followed_whatever_its_case_and_escapes() {
    let notes = r#"<footnotes><footnote id="2"><p><r><t>See</t></r></p></footnote></footnotes>"#;
    let body = r#"<document><p><r><t>Body</t><footnoteReference id="2"/></r></p></document>"#;
    for target in ["my notes.xml", "My Notes.XML", "my%20notes.xml", "../WORD/my%20n%6Ftes.xml"] {
        let file = zipped(&[
            ("_rels/.rels", links("officeDocument", "/Word/D.xml").as_bytes()),
            ("word/d.xml", body.as_bytes()),
            ("word/_rels/d.xml.rels", links("footnotes", target).as_bytes()),
            ("word/my notes.xml", notes.as_bytes()),
        ]);
        let attachment = Attachment { name: "a".into(), contents: contents("a", &file).unwrap() };
        let text = attachment.read(Position::default()).unwrap();
        assert!(text.contains("[Footnotes]\n[footnote 1] See"), "{target}: {text}");
    }
}

#[test]
fn a_part_that_is_no_xml_is_named_as_damage() {
    let file = zipped(&[
        ("_rels/.rels", links("officeDocument", "word/d.xml").as_bytes()),
        ("word/d.xml", b"<document>"),
    ]);
    assert!(refusal("a.docx", &file).starts_with("It is damaged: "));
}

#[test]
fn formulas_that_were_never_calculated_are_named() {
    let book = br#"<workbook xmlns:r="r"><sheets><sheet name="S" r:id="1"/></sheets></workbook>"#;
    let sheet = br#"<worksheet><sheetData><row r="1">
        <c r="A1"><v>1</v></c><c r="B1"><f>A1</f><v/></c><c r="C1"/>
        <c r="D1"><f>A1</f><v>1</v></c><c r="E1" t="str"><f>""</f><v></v></c>
        </row></sheetData></worksheet>"#;
    let file = zipped(&[
        ("_rels/.rels", links("officeDocument", "xl/workbook.xml").as_bytes()),
        ("xl/_rels/workbook.xml.rels", links("worksheet", "worksheets/s.xml").as_bytes()),
        ("xl/workbook.xml", book),
        ("xl/worksheets/s.xml", sheet),
    ]);
    let remarks = String::from_iter(contents("a.xlsx", &file).unwrap().remarks().cloned());
    assert!(remarks.starts_with("Left empty: 1 formula without a saved result."), "{remarks}");
}
