use regex::Regex;
use workbench::profile::Profile;
use workbench::protocol::Document;
use workbench::word::WordDocument;

use crate::client::Office;
use crate::files::{DOCX, changed_parts, edited, part};

pub type Word = Office<WordDocument>;

/// A PNG of one pixel.
pub const PICTURE: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGPgy88CAAF2AOitUUDLAAAAAElFTkSuQmCC";
const FIRST: &str = "body.paragraphs[0]";

/// A shorthand for a body's XML: `|` parts paragraphs, `[…]` is a run, and `[b:…]`, `[hidden:…]`,
/// `[ins:…]` and `[del:…]` are runs of those kinds.
pub fn open(body: &str, profile: Profile) -> Word {
    let runs = Regex::new(r"\[(?:(\w+):)?([^\]]*)\]").unwrap().replace_all(
        body,
        |found: &regex::Captures| {
            let run = |format: &str, name| {
                format!(
                    r#"<w:r>{format}<w:{name} xml:space="preserve">{}</w:{name}></w:r>"#,
                    &found[2]
                )
            };
            match found.get(1).map(|kind| kind.as_str()) {
                None => run("", "t"),
                Some("b") => run("<w:rPr><w:b/></w:rPr>", "t"),
                Some("hidden") => run("<w:rPr><w:vanish/></w:rPr>", "t"),
                Some("ins") => {
                    format!(r#"<w:ins w:id="7" w:author="Ann">{}</w:ins>"#, run("", "t"))
                }
                Some(_) => {
                    format!(r#"<w:del w:id="8" w:author="Ann">{}</w:del>"#, run("", "delText"))
                }
            }
        },
    );
    let body = format!("<w:body><w:p>{}</w:p><w:sectPr>", runs.replace('|', "</w:p><w:p>"));
    Word::open(&edited(DOCX, "word/document.xml", "<w:body>.*<w:sectPr>", &body), profile)
}

/// The body of `xml` in the shorthand, where `¶ins` and `¶del` are tracked paragraph marks.
fn shorthand(xml: &str) -> String {
    const RULES: &[(&str, &str)] = &[
        (r"(?s).*<w:body>(.*)<w:sectPr>.*", "$1"),
        (r"<w:(ins|del) [^>]*/>", "¶$1"),
        (r"<w:(ins|del) [^>]*><w:r>", "[$1:"),
        (r"<w:r>", "["),
        (r"<w:b/>", "b:"),
        (r"</w:r>", "]"),
        (r"</w:p>|<w:p/>", "|"),
        (r"<[^>]*>", ""),
        (r"\|$", ""),
    ];
    RULES.iter().fold(xml.to_owned(), |xml, (pattern, to)| {
        Regex::new(pattern).unwrap().replace_all(&xml, *to).into_owned()
    })
}

#[track_caller]
fn check_edit(tracked: bool, before: &str, edit: &str, after: &str) {
    let mut word = open(before, Profile::Windows);
    word.host.document.track(tracked).unwrap();
    word.run(&format!("{FIRST}.{edit}"));
    assert_eq!(shorthand(&part(&word.save(), "word/document.xml")), after, "{edit}");
}

#[track_caller]
fn check_search(body: &str, arguments: &str, hits: &str) {
    open(body, Profile::Windows).check(&format!("{FIRST}.search({arguments})[*].text"), hits);
}

#[test]
fn text_has_marks_and_deletions_as_each_platform_gives_them() {
    let body = r#"[a][del:b]<w:r><w:footnoteReference w:id="1"/><w:commentReference w:id="2"/><w:br/><w:sym/></w:r>"#;
    open(body, Profile::Windows).check("body.paragraphs[*].text", r"['ab\u0002\u0005\u000b(']");
    open(body, Profile::Mac).check("body.paragraphs[*].text", r"['a\u0002\u0005\u000b(']");
    open(body, Profile::Web).check("body.paragraphs[*].text", r"['ab\u0002\u000b(']");
}

#[test]
fn the_body_lists_the_paragraphs_in_tables() {
    let mut word = Word::open(DOCX, Profile::Windows);
    word.check("body.paragraphs[10].text", "'Item'");
    word.check("body.paragraphs[10].tableNestingLevel", "1");
    word.check("body.paragraphs[9].tableNestingLevel", "0");
}

#[test]
fn search_has_words_traps() {
    check_search("[aaaaa]", "'aa'", "['aa', 'aa']");
    check_search("[Te][b:a tea]", "'tea'", "['Tea', 'tea']");
    check_search("[Tea tea]", "'tea', {'matchCase': true}", "['tea']");
    check_search("[it’s it's]", "'it`s'", "['it’s', 'it`s']");
    check_search("[it’s it's]", "'it’s'", "['it’s']");
    check_search("[x^2]", "'x^^2'", "['x^2']");
    check_search("[a]<w:r><w:tab/></w:r>[b]", "'a^tb'", r"['a\tb']");
    check_search(r#"[a]<w:r><w:footnoteReference w:id="1"/></w:r>[b]"#, "'ab'", "[]");
    check_search("[Hello ][del:big ][World]", "'Hello World'", "[]");
    check_search("[a ][hidden:secret]", "'secret'", "[]");

    let mut word = open("[a]", Profile::Windows);
    word.check(&format!("{FIRST}.search('{}')[*].text", "a".repeat(255)), "[]");
    word.refuses(&format!("{FIRST}.search('{}')", "a".repeat(256)), "SearchStringInvalidOrTooLong");
    word.refuses(&format!("{FIRST}.search('x^y')"), "SearchStringInvalidOrTooLong");
    word.refuses(&format!("{FIRST}.search('{}')", "^^".repeat(8)), "GeneralException");
}

#[test]
fn new_text_takes_the_formatting_of_what_it_replaces_or_joins() {
    check_edit(
        false,
        "[a ][b:bc][ d]",
        "search('c d')[0].insertText('X', 'Replace')",
        "[a ][b:b][b:X]",
    );
    check_edit(false, "[a][b:b][c]", "search('b')[0].insertText('X', 'End')", "[a][b:b][b:X][c]");
    check_edit(false, "[a][b:b][c]", "search('b')[0].insertText('X', 'Start')", "[a][b:X][b:b][c]");
    check_edit(false, "[b:a][b]", "insertText('X', 'Replace')", "[b:X]");
    check_edit(false, "[a😀b]", "search('b')[0].insertText('', 'Replace')", "[a😀]");
    check_edit(false, "[ab]|[c]", r"search('a')[0].insertText('1\n2', 'End')", "[a][1]|[2][b]|[c]");
    check_edit(
        false,
        "[a]",
        r"insertText('1\n\n2\n3\n', 'End').insertText('4', 'End')",
        "[a][1]||[2]|[3][4]|",
    );
    check_edit(false, "[ab]|[c]", "search('b^p')[0].insertText('', 'Replace')", "[a][c]");
}

#[test]
fn tracked_edits_are_real_revisions() {
    check_edit(
        true,
        "[a teh b]",
        "search('teh')[0].insertText('the', 'Replace')",
        "[a ][del:teh][ins:the][ b]",
    );
    check_edit(true, "[a]", r"insertText('\nb', 'End')", "¶ins[a]|[ins:b]");
    check_edit(true, "[a]|[b]", "search('^p')[0].insertText('', 'Replace')", "¶del[a]|[b]");
    check_edit(true, "[a]", "insertText('b', 'End').insertText('c', 'Replace')", "[a][ins:c]");
    check_edit(false, "[ins:ab]", "search('a')[0].insertText('X', 'End')", "[ins:a][X][ins:b]");
}

#[test]
fn a_range_follows_its_text() {
    let mut word = open("[one two]|[three]", Profile::Windows);
    let two = word.keep(&format!("{FIRST}.search('two')[0]"));
    word.host.document.type_text("1:one", "a\nlonger start").unwrap();
    word.check(&format!("{two}.text"), "'two'");
    word.check(&format!("body.getRange('End').expandTo('{two}').text"), r"'two\rthree'");
    word.check(&format!("{two}.paragraphs[*].text"), "['longer start two']");
}

#[test]
fn ooxml_is_a_flat_package_that_ends_with_an_empty_paragraph() {
    let mut word = open("[one ][b:two]|[three]", Profile::Windows);
    let body = word.run("body.getOoxml()");
    assert_eq!(shorthand(body.as_str().unwrap()), "[one ][b:two]|[three]|");
    assert!(body.as_str().unwrap().contains(r#"<pkg:part pkg:name="/word/styles.xml""#));
    assert_eq!(
        shorthand(word.run(&format!("{FIRST}.search('e tw')[0].getOoxml()")).as_str().unwrap()),
        "[e ][b:tw]|"
    );
}

#[test]
fn a_small_edit_keeps_the_footnote_and_replacing_the_paragraph_deletes_it() {
    let mut word = Word::open(DOCX, Profile::Windows);
    word.run("body.paragraphs[2].search('teh')[0].insertText('the', 'Replace')");
    assert_eq!(changed_parts(DOCX, &word.save()), ["word/document.xml"]);
    word.run("body.paragraphs[2].insertText('Short.', 'Replace')");
    assert!(!part(&word.save(), "word/footnotes.xml").contains("March to May"));
}

#[test]
fn the_user_and_the_add_in_share_the_selection() {
    let mut word = open("[one two]|[three]|[four]", Profile::Windows);
    word.check("getSelection().isEmpty", "true");
    for (reference, text) in [("1:two", "'two'"), ("2", "'three'"), ("2-3", r"'three\rfour'")] {
        word.host.document.select(reference).unwrap();
        word.check("getSelection().text", text);
        assert_eq!(word.host.document.selection(), reference);
    }
    word.run("body.paragraphs[2].select()");
    assert_eq!(word.host.document.selection(), "3");
    for reference in ["0", "4", "3-2", "1:nine", "x"] {
        assert!(word.host.document.select(reference).is_err(), "{reference}");
    }
}

#[test]
fn the_body_is_read_searched_and_written() {
    let mut word = open("[one two]|[Two]", Profile::Windows);
    word.check("body.text", r"'one two\rTwo'");
    word.check("body.search('two')[*].text", "['two', 'Two']");
    word.check("body.search('Two', {'matchCase': true}).getFirst().text", "'Two'");
    word.check("body.search('three').getFirstOrNullObject().isNullObject", "true");
    word.refuses("body.search('three').getFirst().text", "ItemNotFound");
    word.refuses("body.search('two^pTwo')[*].text", "NotImplemented");
    word.run("body.insertText('<', 'Start')");
    word.run("body.insertText('>', 'End')");
    word.check("body.insertParagraph('first', 'Start').text", "'first'");
    word.run("body.insertParagraph('last', 'End')");
    word.check("body.paragraphs[*].text", "['first', '<one two', 'Two>', 'last']");
    word.check("body.paragraphs.getLast().text", "'last'");
    word.check("body.paragraphs.getFirstOrNullObject().text", "'first'");
    let mut word = Word::open(DOCX, Profile::Windows);
    word.run("body.insertText('all', 'Replace')");
    word.check("body.paragraphs[*].text", "['all']");
}

#[test]
fn paragraphs_are_inserted_and_deleted() {
    check_edit(false, "[a]|[b]", "insertParagraph('x', 'Before')", "[x]|[a]|[b]");
    check_edit(false, "[a]|[b]", "insertParagraph('x', 'After')", "[a]|[x]|[b]");
    check_edit(true, "[a]|[b]", "insertParagraph('x', 'After')", "[a]|¶ins[ins:x]|[b]");
    check_edit(true, "[a]", "insertParagraph('x', 'After')", "¶ins[a]|[ins:x]");
    check_edit(false, "[a]|[b]", "delete()", "[b]");
    check_edit(false, "[a]", "delete()", "");
    check_edit(true, "[a]|[b]", "delete()", "¶del[del:a]|[b]");
}

#[test]
fn a_style_is_read_and_set_by_its_shown_name() {
    let mut word = Word::open(DOCX, Profile::Windows);
    word.check("body.paragraphs[2].style", "'Normal'");
    word.run("body.paragraphs[2].style = 'Heading 2'");
    word.check("body.paragraphs[2].insertParagraph('x', 'After').style", "'Heading 2'");
    word.refuses("body.paragraphs[2].style = 'Heading2x'", "InvalidArgument");
    word.run("body.paragraphs[2].style = 'Heading 7'");
    word.check("body.paragraphs[2].outlineLevel", "7");
}

#[test]
fn bold_and_italic_are_read_through_styles_and_set() {
    check_edit(false, "[abc]", "search('b')[0].font.bold = true", "[a][b:b][c]");
    check_edit(false, "[a][b:b]", "font.bold = false", "[a][b]");
    let mut word = open("[a][b:b]", Profile::Windows);
    word.check(&format!("{FIRST}.font.bold"), "null");
    word.host.document.track(true).unwrap();
    word.run(&format!("{FIRST}.font.italic = true"));
    word.check(&format!("{FIRST}.getRange().font.italic"), "true");
    assert_eq!(part(&word.save(), "word/document.xml").matches("<w:rPrChange ").count(), 3);

    let mut word = Word::open(
        &edited(DOCX, "word/styles.xml", r#"(styleId="Heading1".*?<w:rPr>)"#, "$1<w:b/>"),
        Profile::Windows,
    );
    word.check("body.paragraphs[1].font.bold", "true");
    word.run("body.paragraphs[1].font.bold = false");
    word.check("body.paragraphs[1].font.bold", "false");
}

#[test]
fn a_hyperlink_replaces_those_that_it_touches() {
    let mut word = open("[a b][ins:c d]", Profile::Windows);
    let link = |text| format!("body.search('{text}')[0].hyperlink");
    word.run(&format!("{} = 'https://example.com/?a&b#top'", link("bc")));
    let mut word = Word::open(&word.save(), Profile::Windows);
    word.check(&link("c"), "'https://example.com/?a&b#top'");
    word.check(&link("d"), "''");
    word.run(&format!("{} = '#place'", link("c d")));
    word.check(&link("b"), "''");
    word.check(&link("d"), "'#place'");
    word.run(&format!("{} = ''", link("d")));
    word.check("body.getRange().hyperlink", "''");
    word.check("body.text", "'a bc d'");
}

#[test]
fn breaks_pictures_and_tables_are_added_and_cleared() {
    let mut word = open("[a]|[b]", Profile::Windows);
    word.run(&format!("{FIRST}.insertInlinePictureFromBase64('{PICTURE}', 'End')"));
    word.run(&format!("{FIRST}.insertBreak('Page', 'After')"));
    word.run("body.paragraphs.getLast().insertBreak('SectionOdd', 'After')");
    word.run(&format!("{FIRST}.insertTable(1, 2, 'Before', [['c', 'd']])"));
    word.check("body.paragraphs[*].text", r"['c', 'd', 'a', '\f', 'b', '\f', '']");
    assert!(
        word.run("body.getOoxml()")
            .as_str()
            .unwrap()
            .contains(r#"pkg:name="/word/media/image1.png""#)
    );
    word.refuses(&format!("{FIRST}.insertTable(2, 1, 'Before', [['c']])"), "InvalidArgument");
    word.refuses(&format!("{FIRST}.insertTable(1, 64, 'Before')"), "InvalidArgument");
    word.refuses(&format!("{FIRST}.insertInlinePictureFromBase64('%', 'End')"), "InvalidArgument");
    word.run("body.clear()");
    word.check("body.paragraphs[*].text", "['']");
    assert!(
        !Regex::new("<w:(tbl|drawing|br)")
            .unwrap()
            .is_match(&part(&word.save(), "word/document.xml"))
    );
}

#[test]
fn deleting_the_paragraph_between_two_tables_joins_them() {
    let mut word = open("[a]|[b]", Profile::Windows);
    word.run("body.paragraphs[1].insertTable(1, 1, 'Before', [['two']])");
    word.run("body.paragraphs[0].insertTable(1, 1, 'Before', [['one']])");
    word.run("body.paragraphs[1].delete()");
    word.check("body.paragraphs[*].text", "['one', 'two', 'b']");
    assert_eq!(part(&word.save(), "word/document.xml").matches("</w:tbl>").count(), 1);
}

#[test]
fn the_last_paragraph_of_inserted_xml_joins_the_first_of_the_body() {
    let insert = |body: &str| {
        let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
        format!(
            "body.insertOoxml('<w:document xmlns:w=`{namespace}`><w:body>{body}</w:body>\
             </w:document>', 'Start')"
        )
    };
    let mut word = open("[c]", Profile::Windows);
    word.run(&insert("<w:p><w:r><w:t>a</w:t></w:r></w:p><w:p><w:r><w:t>b</w:t></w:r></w:p>"));
    word.check("body.paragraphs[*].text", "['a', 'bc']");
    word.refuses(&insert("<w:p/><w:altChunk/>"), "NotImplemented");
    word.refuses(&insert("<w:p>"), "GeneralException");
}
