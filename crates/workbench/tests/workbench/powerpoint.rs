use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use regex::Regex;
use workbench::powerpoint::Deck;
use workbench::profile::Profile;
use workbench::protocol::Document;

use crate::client::Office;
use crate::files::{PPTX, changed_parts, edited, part, parts};

pub type PowerPoint = Office<Deck>;

const SLIDE: &str = "ppt/slides/slide2.xml";
const BULLETS: &str = "slides[1].shapes[1].textFrame.textRange";
const TABLE: &str = "slides[2].shapes[1].getTable()";

fn sample() -> PowerPoint {
    PowerPoint::open(PPTX, Profile::Windows)
}

pub fn export(deck: &mut PowerPoint, slide: usize) -> Vec<u8> {
    BASE64_STANDARD
        .decode(deck.run(&format!("slides[{slide}].exportAsBase64()")).as_str().unwrap())
        .unwrap()
}

/// Edits the text `a **b😀** c`, `d`, whose second paragraph is indented. In `after`, `|` parts
/// paragraphs, `>` is an indent, `[…]` a run, `*` bold and `/` a line break.
#[track_caller]
fn check_edit(edit: &str, after: &str) {
    let run = |bold, text| format!(r#"<a:r><a:rPr b="{bold}"/><a:t>{text}</a:t></a:r>"#);
    let text = format!(
        r#"<a:p>{}{}{}</a:p><a:p><a:pPr lvl="1"/>{}</a:p>"#,
        run(0, "a "),
        run(1, "b😀"),
        run(0, " c"),
        run(0, "d")
    );
    let file = edited(PPTX, SLIDE, "<a:p>.*?</a:p>", &text);
    let mut deck = PowerPoint::open(&file, Profile::Windows);
    deck.run(&format!("slides[1].shapes[0].textFrame.textRange.{edit}"));
    const RULES: &[(&str, &str)] = &[
        ("(?s).*?<a:p>(.*?)</a:p></p:txBody>.*", "$1"),
        ("<a:br>.*?</a:br>", "/"),
        ("<a:r>", "["),
        ("</a:r>", "]"),
        (r#"<a:rPr b="1"/>"#, "*"),
        ("</a:p>", "|"),
        ("<a:pPr[^>]*>", ">"),
        ("<[^>]*>", ""),
    ];
    let apply = |xml: String, (pattern, to): &(&str, &str)| {
        Regex::new(pattern).unwrap().replace_all(&xml, *to).into_owned()
    };
    assert_eq!(RULES.iter().fold(part(&deck.save(), SLIDE), apply), after, "{edit}");
}

#[test]
fn a_substring_keeps_the_formatting_around_it_and_the_whole_text_does_not() {
    check_edit("getSubstring(2, 1).text = 'X'", "[a ][*X😀][ c]|>[d]");
    check_edit("getSubstring(3, 4).text = 'X'", "[a ][*bX]|>[d]");
    check_edit(r"getSubstring(8).text = 'x\ny\rz\u000bw'", "[a ][*b😀][ c]|>[x]|>[y]|>[z]/[w]");
    check_edit("getSubstring(7, 1).text = ''", "[a ][*b😀][ c][d]");
    check_edit("getSubstring(0, 8).text = ''", ">[d]");
    check_edit(r"text = 'a b\nd'", "[a b]|[d]");
}

#[test]
fn a_substring_must_be_whole_characters_inside_the_text() {
    let mut deck = sample();
    deck.run(&format!("{BULLETS}.text = 'a😀'"));
    deck.check(&format!("{BULLETS}.getSubstring(1, 2).text"), "'😀'");
    for edit in ["(1, 0)", "(3)", "(1, 3)", "(-1, 1)", "(1, 1)"] {
        deck.refuses(&format!("{BULLETS}.getSubstring{edit}.text = 'x'"), "InvalidArgument");
    }
    deck.run(&format!("{BULLETS}.text = ''"));
    deck.run(&format!("{BULLETS}.getSubstring(0, 0).text = 'new'"));
    deck.check(&format!("{BULLETS}.text"), "'new'");
    assert_eq!(changed_parts(PPTX, &deck.save()), [SLIDE]);
}

#[test]
fn the_paragraph_separator_depends_on_the_platform() {
    let card = "slides[1].shapes[2].group.shapes[0].textFrame.textRange.text";
    sample().check(card, r"'300\rcustomers a day'");
    PowerPoint::open(PPTX, Profile::Web).check(card, r"'300\ncustomers a day'");
}

#[test]
fn members_throw_on_the_wrong_kind_of_shape() {
    let mut deck = sample();
    deck.check("slides[1].shapes[*].type", "['Placeholder', 'Placeholder', 'Group']");
    deck.check("slides[0].shapes[0].placeholderFormat.type", "'CenterTitle'");
    deck.refuses("slides[1].shapes[2].textFrame.textRange.text", "InvalidArgument");
    deck.refuses("slides[2].shapes[1].textFrame.textRange.text", "InvalidArgument");
    deck.refuses("slides[1].shapes[2].placeholderFormat.type", "GeneralException");
    deck.refuses("slides[1].shapes[0].group.shapes[*].id", "GeneralException");
    deck.refuses("slides[1].shapes[0].getTable().values", "InvalidArgument");
}

#[test]
fn positions_are_inherited_and_follow_the_groups_transform() {
    let mut deck = sample();
    deck.check("slides[0].shapes[*].top", "[140.0, 290.0]");
    deck.check("slides[1].shapes[*].top", "[30.0, 130.0, 370.0]");
    let halved = edited(PPTX, SLIDE, r#"<a:chExt cx="\d+""#, r#"<a:chExt cx="21336000""#);
    let mut deck = PowerPoint::open(&halved, Profile::Windows);
    deck.check("slides[1].shapes[2].group.shapes[*].left", "[60.0, 280.0]");
    deck.check("slides[1].shapes[2].group.shapes[*].width", "[200.0, 200.0]");
}

#[test]
fn a_cell_under_a_merge_is_a_null_object() {
    let merged = r#"<a:tc gridSpan="2">$1<a:tc hMerge="1">"#;
    let mut deck = PowerPoint::open(
        &edited(PPTX, "ppt/slides/slide3.xml", "<a:tc>(.*?)<a:tc>", merged),
        Profile::Windows,
    );
    deck.check(&format!("{TABLE}.getCellOrNullObject(0, 1).isNullObject"), "true");
    deck.refuses(&format!("{TABLE}.getCellOrNullObject(0, 3).text"), "InvalidArgument");
    deck.run(&format!("{TABLE}.getCellOrNullObject(0, 0).text = 'What'"));
    assert_eq!(deck.run(&format!("{TABLE}.values"))[0], serde_json::json!(["What", "", "Budget"]));
}

#[test]
fn an_export_is_a_presentation_of_that_one_slide() {
    let mut deck = sample();
    deck.host.document.type_text("2/2", "Why today").unwrap();
    let file = export(&mut deck, 1);
    let names: Vec<_> = parts(&file)
        .into_iter()
        .map(|(name, _)| name)
        .filter(|name| name.starts_with("ppt/slides/s"))
        .collect();
    assert_eq!(names, ["ppt/slides/slide1.xml"]);
    let mut exported = PowerPoint::open(&file, Profile::Windows);
    exported.check("slides[*].id", "['257#0']");
    exported.check("slides[0].layout.name", "'Title and Content'");
    exported.check("slides[0].shapes[0].textFrame.textRange.text", "'Why today'");
}

#[test]
fn the_user_and_the_add_in_share_the_selection() {
    let mut deck = sample();
    deck.host.document.select("2/6:break").unwrap();
    deck.check("getSelectedSlides()[*].id", "['257#0']");
    deck.check("getSelectedShapes()[*].name", "['Payback']");
    deck.check("getSelectedTextRangeOrNullObject().text", "'break'");
    deck.run("setSelectedSlides(['258#'])");
    deck.check("getSelectedTextRangeOrNullObject().isNullObject", "true");
    assert_eq!(deck.host.document.selection(), "3");
    deck.refuses("setSelectedSlides(['1#1'])", "ItemNotFound");
    for reference in ["0", "4", "2/99", "2/2:nowhere", "2:Why", "2/4:text"] {
        assert!(deck.host.document.select(reference).is_err(), "{reference}");
    }
}

#[test]
fn shapes_are_added_moved_renamed_and_deleted() {
    let mut deck = sample();
    let shapes = "slides.getItemAt(1).shapes";
    let count = deck.run("slides[1].shapes.getCount()").as_u64().unwrap();
    deck.run(&format!(
        r"{shapes}.addTextBox('a\nb', {{'left': 10, 'width': 200.5}}).name = 'Note'"
    ));
    deck.refuses(&format!("{shapes}.addTextBox('a', {{'height': -1}})"), "InvalidArgument");
    let width = deck.run("slides[1].shapes[0].width");
    deck.run("slides[1].shapes[0].top = 7");
    deck.refuses("slides[1].shapes[0].width = -1", "InvalidArgument");
    deck.host.document.select("2/3").unwrap();
    deck.run(&format!("{shapes}.getItem('3').delete()"));
    assert_eq!(deck.host.document.selection(), "2");

    let mut deck = PowerPoint::open(&deck.save(), Profile::Windows);
    assert_eq!(
        (deck.run("slides[1].shapes.getCount()"), deck.run("slides[1].shapes[0].width")),
        (count.into(), width)
    );
    deck.check("slides[1].shapes[0].top", "7.0");
    deck.refuses(&format!("{shapes}.getItem('3').name"), "ItemNotFound");
    let added = format!("{shapes}.getItemAt({})", count - 1);
    let expected = [
        ("name", "'Note'"),
        ("type", "'TextBox'"),
        ("left", "10.0"),
        ("width", "200.5"),
        ("textFrame.textRange.text", r"'a\rb'"),
    ];
    for (member, value) in expected {
        deck.check(&format!("{added}.{member}"), value);
    }
    assert_eq!(deck.run("slides.getCount()"), deck.run("slides[*].id").as_array().unwrap().len());
}

#[test]
fn a_format_reads_as_it_was_set_and_a_mixed_one_as_null() {
    let mut deck = sample();
    deck.run(&format!("{BULLETS}.font.size = 20"));
    deck.run(&format!("{BULLETS}.getSubstring(0, 2).font.size = 31"));
    assert_eq!(deck.run(&format!("{BULLETS}.getSubstring(0, 2).font.size")), 31.0);
    assert!(deck.run(&format!("{BULLETS}.font.size")).is_null());
}
