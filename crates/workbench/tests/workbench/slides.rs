//! Importing and deleting slides.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use workbench::profile::Profile;
use workbench::protocol::Document;

use crate::files::{PPTX, edited, part, parts};
use crate::powerpoint::{PowerPoint, export};
use crate::validity::check_valid;

fn insert(file: &[u8], options: &str) -> String {
    format!("insertSlidesFromBase64('{}', {{{options}}})", BASE64_STANDARD.encode(file))
}

#[test]
fn an_exported_slide_comes_back_under_a_new_id_and_shares_its_master() {
    let mut deck = PowerPoint::open(PPTX, Profile::Windows);
    let slide = export(&mut deck, 1);
    deck.run(&insert(&slide, "'targetSlideId': '257#'"));
    deck.run("slides[1].delete()");
    deck.run(&insert(&slide, ""));
    deck.check("slides[*].id", "['260#0', '256#0', '259#0', '258#0']");
    deck.check("slideMasters.getCount()", "1");
    deck.refuses("slides.getItem('257#').id", "ItemNotFound");
    deck.host.document.type_text("3/3:18%", "19%").unwrap();

    let saved = deck.save();
    assert!(part(&saved, "ppt/slides/slide4.xml").contains("19%"));
    assert!(!parts(&saved).iter().any(|(name, _)| name.contains("slide2.xml")));
    assert!(!part(&saved, "[Content_Types].xml").contains("slide2.xml"));
}

#[test]
fn another_theme_comes_along_unless_ours_is_asked_for() {
    let other = edited(PPTX, "ppt/theme/theme1.xml", r#"name="[^"]*""#, r#"name="Other""#);
    let sections = r#"<p:extLst><p:ext uri="{521415D9-36F7-43E2-AB2F-B90AF26B5E84}"><p14:sectionLst xmlns:p14="http://schemas.microsoft.com/office/powerpoint/2010/main"><p14:section name="All" id="{00000000-0000-4000-8000-000000000001}"><p14:sldIdLst><p14:sldId id="256"/><p14:sldId id="257"/><p14:sldId id="258"/></p14:sldIdLst></p14:section></p14:sectionLst></p:ext></p:extLst>$0"#;
    let mut deck = PowerPoint::open(
        &edited(PPTX, "ppt/presentation.xml", "</p:presentation>", sections),
        Profile::Windows,
    );
    deck.run(&insert(&other, "'formatting': 'UseDestinationTheme', 'sourceSlideIds': ['258#']"));
    deck.check("slideMasters.getCount()", "1");
    deck.run(&insert(&other, "'targetSlideId': '258#0'"));
    deck.check("slideMasters.getCount()", "2");
    deck.check("slideMasters[1].name", "'Other'");
    deck.run("slides[1].delete()");

    let saved = deck.save();
    let listed =
        [259, 257, 258, 260, 261, 262].map(|id| format!(r#"<p14:sldId id="{id}"/>"#)).concat();
    assert!(
        part(&saved, "ppt/presentation.xml")
            .contains(&format!("<p14:sldIdLst>{listed}</p14:sldIdLst>"))
    );
    check_valid("imported.pptx", &saved);
}

#[test]
fn a_bad_import_inserts_nothing() {
    let mut deck = PowerPoint::open(PPTX, Profile::Windows);
    deck.refuses(&insert(PPTX, "'targetSlideId': '9#9'"), "SlideNotFound");
    deck.refuses(&insert(PPTX, "'sourceSlideIds': ['256#', '9#']"), "SlideNotFound");
    deck.refuses(&insert(b"no zip", ""), "InvalidArgument");
    assert_eq!(deck.save(), PPTX);
}
