//! Zip files as other programs write them, and the causes of refusals.

use std::io::Read;

use super::*;

const SAMPLES: [(&str, &[u8]); 3] = [
    ("a.xlsx", include_bytes!("../../../workbench/samples/sample.xlsx")),
    ("a.docx", include_bytes!("../../../workbench/samples/sample.docx")),
    ("a.pptx", include_bytes!("../../../workbench/samples/sample.pptx")),
];

/// The zip file with other names for its parts. Those that get none are left out.
fn renamed(bytes: &[u8], rename: impl Fn(&str) -> Option<String>) -> Vec<u8> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let part = |index| {
        let mut file = zip.by_index(index).unwrap();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).unwrap();
        Some((rename(&file.name().unwrap())?, bytes))
    };
    let count = zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len();
    let parts = Vec::from_iter((0..count).filter_map(part));
    zipped(&Vec::from_iter(parts.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]))))
}

#[test]
fn backslashes_and_letter_case_in_a_zip_change_nothing() {
    let spellings: [fn(&str) -> String; 3] =
        [|name| name.replace('/', "\\"), str::to_uppercase, str::to_lowercase];
    for (name, bytes) in SAMPLES {
        let clean = read(name, bytes).unwrap();
        for (index, spell) in spellings.into_iter().enumerate() {
            let other = read(name, &renamed(bytes, |name| Some(spell(name))));
            assert_eq!(other.as_ref(), Ok(&clean), "{name}, spelling {index}");
        }
    }
}

#[test]
fn a_refusal_names_its_true_cause() {
    for (name, bytes) in SAMPLES {
        assert_eq!(refusal(name, b""), "It is empty.");
        assert_eq!(refusal(name, &zipped(&[])), "It is empty.");
        let is_main = |part: &str| {
            ["/workbook.xml", "/document.xml", "/presentation.xml"]
                .iter()
                .any(|main| part.ends_with(main))
        };
        let without_main = renamed(bytes, |part| (!is_main(part)).then(|| part.to_owned()));
        for damaged in [&bytes[..bytes.len() / 2], &bytes[100..], &without_main] {
            assert!(refusal(name, damaged).starts_with("It is damaged: "), "{name}");
        }
        assert!(refusal(name, b"<html><table>").starts_with("It is text or a web page"));
    }
    assert!(refusal("a.zip", &zipped(&[("a.txt", b"a")])).starts_with("Its format is unknown"));
}
