use crate::marked_text::{View, paragraph_line};
use crate::samples::{document, paragraph};

#[track_caller]
fn check(content: &str, expected: &str) {
    assert_eq!(paragraph_line(&paragraph(content), View::Current), expected);
}

#[test]
fn emphasis_links_and_hidden_text_are_marked() {
    check(
        "<r><t>a </t></r><r><rPr><b/></rPr><t>b</t></r><r><rPr><b/><i/></rPr><t>c</t></r>",
        "a ⟦b⟧b⟦i⟧c⟦/i⟧⟦/b⟧",
    );
    check(r#"<r><rPr><b val="0"/></rPr><t>a</t><tab/><t>⟦b⟧</t><br/></r>"#, "a\t〚b〛⟦br⟧");
    check(
        r#"<hyperlink id="a"><r><t>site</t></r></hyperlink>"#,
        "⟦link https://a.test/⟧site⟦/link⟧",
    );
    check(r#"<pPr><pStyle val="Secret"/></pPr><r><t>a</t></r>"#, "⟦Secret⟧⟦hidden⟧a⟦/hidden⟧");
}

#[test]
fn headings_and_lists_come_through_styles() {
    check(r#"<pPr><pStyle val="H"/></pPr>"#, "⟦Heading 2⟧");
    check(r#"<pPr><pStyle val="Mine"/><sectPr/></pPr>"#, "⟦Heading 1⟧⟦section break⟧");
    check(r#"<pPr><numPr><ilvl val="1"/><numId val="1"/></numPr></pPr>"#, "⟦bullet, level 2⟧");
    check(r#"<pPr><numPr><numId val="1"/></numPr></pPr>"#, "⟦numbered (a)⟧");
    check(r#"<pPr><numPr><numId val="0"/></numPr></pPr>"#, "");
}

#[test]
fn a_field_shows_its_code_as_a_marker_and_its_result_as_text() {
    let [begin, separate, end] = ["begin", "separate", "end"]
        .map(|kind| format!(r#"<r><fldChar fldCharType="{kind}"/></r>"#));
    let inner = format!("{begin}<r><instrText>PAGE</instrText></r>{separate}<r><t>2</t></r>{end}");
    check(&inner, "⟦field PAGE⟧2⟦/field⟧");
    check(
        &format!("{begin}<r><instrText>IF </instrText></r>{inner}{separate}<r><t>x</t></r>{end}"),
        "⟦field IF 2⟧x⟦/field⟧",
    );
}

#[test]
fn each_view_shows_its_side_of_a_tracked_change() {
    let changed = paragraph(
        r#"<del author="A"><r><delText>old</delText></r></del>
        <ins author="B"><r><t>new</t></r></ins>"#,
    );
    assert_eq!(changed.text, "new");
    assert_eq!(
        [View::Current, View::Original, View::Markup].map(|view| paragraph_line(&changed, view)),
        [
            "⟦has tracked changes⟧new",
            "⟦has tracked changes⟧old",
            "⟦deleted by A⟧old⟦/deleted⟧⟦inserted by B⟧new⟦/inserted⟧"
        ]
    );
}

#[test]
fn cells_are_in_the_body_and_text_boxes_and_notes_are_not() {
    let text_box = "<txbxContent><p><r><t>Box</t></r></p></txbxContent>";
    let document = document(&format!(
        r#"<p><r><AlternateContent><Choice>{text_box}</Choice><Fallback>{text_box}</Fallback>
        </AlternateContent><footnoteReference id="9"/></r></p>
        <tbl><tr><tc><p/></tc><sdt><tc><tbl><tr><tc><p/></tc></tr></tbl><p/></tc></sdt></tr></tbl>"#
    ));
    let lines: Vec<_> =
        document.body.iter().map(|paragraph| paragraph_line(paragraph, View::Current)).collect();
    assert_eq!(
        lines,
        [
            "⟦text box 1⟧⟦footnote 1⟧",
            "⟦table 1 row 1 cell 1⟧",
            "⟦table 2 row 1 cell 1⟧",
            "⟦table 1 row 1 cell 2⟧"
        ]
    );
    let parts: Vec<_> =
        document.text_parts.iter().map(|part| (&*part.name, &*part.paragraphs[0].text)).collect();
    assert_eq!(parts, [("text box 1", "Box"), ("footnote 1", "Note")]);
}
