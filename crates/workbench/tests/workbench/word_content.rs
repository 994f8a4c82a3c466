//! Word: inserted OOXML, notes, bookmarks, fields and content controls.

use workbench::profile::Profile;
use workbench::protocol::Document;

use crate::corpus::corpus;
use crate::files::DOCX;
use crate::word::{PICTURE, Word, open};
use crate::word_script::{check_count, ooxml, quoted, reopened, sample, script};

#[test]
fn ooxml_goes_where_text_would() {
    let one = ooxml("<w:p>[1]</w:p>", &[]);
    let two = ooxml("<w:p>[1]</w:p><w:p>[2]</w:p>", &[]);
    for (target, xml, location, after) in [
        ("<b> ", &one, "After", r"ab1c\rd"),
        ("<b> ", &two, "Replace", r"a1\r2c\rd"),
        ("0 ", &two, "Start", r"1\r2abc\rd"),
        ("0 getRange().", &two, "After", r"abc\r1\r2d"),
        ("0 getRange().", &one, "Replace", "1d"),
        (".", &two, "End", r"abc\rd1\r2"),
        (".", &two, "Replace", r"1\r2"),
    ] {
        let inserted = if *xml == one { "1" } else { r"1\r2" };
        let lines = format!(
            "{target}insertOoxml({xml}, '{location}').text -> '{inserted}' \n .text -> '{after}'"
        );
        script(&mut open("[abc]|[d]", Profile::Windows), &lines);
    }
    for body in [
        "[a]",
        "<w:tbl/><w:p/>",
        r#"<w:p><w:r><w:fldChar w:fldCharType="begin"/></w:r></w:p>"#,
        r#"<w:p><w:r><w:footnoteReference w:id="1"/></w:r></w:p>"#,
    ] {
        let lines = format!(
            ".insertOoxml({}, 'End') !! GeneralException \n .text -> 'a'",
            ooxml(body, &[])
        );
        script(&mut open("[a]", Profile::Windows), &lines);
    }
}

#[test]
fn ooxml_brings_what_it_defines_and_the_document_keeps_what_it_has() {
    let styled = |id: &str, content: &str| {
        format!(r#"<w:p><w:pPr><w:pStyle w:val="{id}"/></w:pPr>{content}</w:p>"#)
    };
    let item = r#"<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>[item]<w:r><w:footnoteReference w:id="1"/></w:r></w:p>"#;
    let marked = r#"<w:bookmarkStart w:id="1" w:name="Mark"/><w:r><w:t> own </w:t></w:r><w:bookmarkEnd w:id="1"/>"#;
    let xml = ooxml(
        &[
            styled("H", "[head]"),
            styled("Title", "[undefined]"),
            styled("Own", marked),
            item.into(),
            styled("H", "[last]"),
        ]
        .concat(),
        &[
            (
                "styles",
                r#"<w:style w:type="paragraph" w:styleId="H"><w:name w:val="heading 1"/><w:rPr><w:sz w:val="99"/></w:rPr></w:style><w:style w:type="paragraph" w:customStyle="1" w:styleId="Own"><w:name w:val="My own"/><w:basedOn w:val="H"/><w:next w:val="Own"/></w:style>"#,
            ),
            (
                "numbering",
                r#"<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="3"/><w:numFmt w:val="upperLetter"/><w:lvlText w:val="%1)"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>"#,
            ),
            ("footnotes", r#"<w:footnote w:id="1"><w:p>[note]</w:p></w:footnote>"#),
        ],
    );
    let mut word = sample();
    script(
        &mut word,
        &format!(
            "
        2 insertOoxml({xml}, 'Start').paragraphs.getLast().style -> 'Normal'
        .insertOoxml({xml}, 'End')
        <head> insertComment('Why?').reply('So')
        2 insertInlinePictureFromBase64('{PICTURE}', 'End')
        <undefined> hyperlink = 'https://example.com/'"
        ),
    );
    let second = word.keep("body.paragraphs[3].getRange()");
    let copy = quoted(
        word.run(&format!("body.paragraphs[2].getRange().expandTo('{second}').getOoxml()"))
            .as_str()
            .unwrap(),
    );
    script(&mut word, &format!("<Goals> insertOoxml({copy}, 'Before')"));
    script(
        &mut reopened(&mut word, "ooxml.docx", DOCX),
        r"
        <head> font.size -> 16
        3 style -> 'Normal'
        4 style -> 'My own'
        4 font.size -> 16
        5 listItem.listString -> 'C)'
        .lists[*].id -> [2, 1, 3]
        .footnotes[2].body.text -> 'note'
        .footnotes[1].body.text -> '\u0002 March to May, compared with the same months last year.'
        getBookmarkRange('mark').text -> 'own'
        .search('own', {'matchWholeWord': true})[1].getBookmarks() -> []
        .getComments()[1].replies[*].content -> ['So']
        .search('undefined')[1].hyperlink -> 'https://example.com/'",
    );
}

#[test]
fn files_survive_being_copied_into_another() {
    let mut word = open("", Profile::Windows);
    let mut texts = Vec::new();
    for (_, file) in corpus("docx").into_iter().flatten() {
        let mut source = Word::open(&file, Profile::Windows);
        word.run(&format!(
            "body.insertOoxml({}, 'End')",
            quoted(source.run("body.getOoxml()").as_str().unwrap())
        ));
        texts.extend(source.run("body.paragraphs[*].text").as_array().unwrap().clone());
    }
    texts.push("".into());
    assert_eq!(
        reopened(&mut word, "copies.docx", DOCX).run("body.paragraphs[*].text"),
        serde_json::Value::from(texts)
    );
}

#[test]
fn notes_bookmarks_and_fields_make_a_thesis() {
    let mut word = open("|[Intro]|[Figure ]|[Figure ]|[See ]|[Method]", Profile::Windows);
    script(
        &mut word,
        r"
        1 styleBuiltIn = 'Heading1'
        5 styleBuiltIn = 'Heading2'
        5 insertBreak('Page', 'Before')
        b: 3 getRange('Content').insertField('End', 'Seq', 'Figure')
        3 getRange('Content').insertBookmark('_Ref1')
        3 insertText(': cat', 'End')
        r: 4 getRange('End').insertField('After', 'Ref', '_Ref1 \\h', true)
        $r.code -> ' REF _Ref1 \\h '
        2 getRange('End').insertField('After', 'Seq', 'Figure').result.text -> '1'
        4 text -> 'See Figure 1'
        $b.updateResult()
        $r.updateResult()
        4 text -> 'See Figure 2'
        3 getRange().getBookmarks() -> []
        3 getRange().getBookmarks(true) -> ['_Ref1']
        3 getRange().insertBookmark('1st') !! InvalidArgument
        3 getRange().insertField('End', 'Date') !! NotImplemented
        <Intro> insertEndnote('End').type -> 'Endnote'
        n: <See> insertFootnote('In teh end')
        $n.body.search('teh').getFirst().insertText('the', 'Replace')
        $n.body.text -> '\u0002 In the end'
        t: 0 getRange().insertField('Start', 'TOC', '\\o \'1-2\' \\h')
        .paragraphs.getLast().insertText('s', 'End')
        $t.updateResult()
        $t.result.text -> 'Intro\t1\rMethods\t2\r'",
    );
    script(
        &mut reopened(&mut word, "fields.docx", DOCX),
        r"
        1 style -> 'TOC 2'
        .fields.getByTypes(['TOC', 'Seq', 'Ref'])[*].type -> ['TOC', 'Seq', 'Seq', 'Ref']
        .fields[0].delete()
        .fields[*].type -> ['Seq', 'Seq', 'Ref']
        3 insertText('Gone', 'Replace')
        getBookmarkRangeOrNullObject('_Ref1').isNullObject -> true
        .footnotes[0].delete()
        .fields[1].updateResult()
        4 text -> 'See Error! Reference source not found.'
        .fields[1].code = 'NUMPAGES \\* ALPHABETIC'
        .fields[1].updateResult()
        4 text -> 'See B'
        a: <See> getRange()
        4 getRange().compareLocationWith('$a') -> 'ContainsStart'
        3 getRange().compareLocationWith('$a') -> 'AdjacentBefore'
        .endnotes[0].body.getRange().compareLocationWith('$a') -> 'Unrelated'",
    );
    script(
        &mut Word::open(DOCX, Profile::Web),
        "0 getRange().insertField('End', 'Ref', 'a') !! InvalidArgument",
    );
    script(&mut sample(), "9 getRange().insertField('End', 'Seq', 'Table') !! GeneralException");
}

#[test]
fn controls_are_filled_and_keep_their_tags() {
    let control = |tag: &str, settings: &str, content: &str| {
        format!(
            r#"<w:sdt><w:sdtPr><w:tag w:val="{tag}"/>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"#
        )
    };
    let checkbox =
        r#"<w14:checkbox xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"/>"#;
    let inline = [
        control("name", "<w:showingPlcHdr/><w:text/>", "[Name?]"),
        control("fixed", r#"<w:lock w:val="sdtContentLocked"/>"#, "[Fixed]"),
        control("tick", checkbox, "[☐]"),
        control(
            "pick",
            r#"<w:dropDownList><w:listItem w:displayText="Yes" w:value="y"/></w:dropDownList>"#,
            "",
        ),
    ];
    let bound =
        r#"<w:dataBinding w:xpath="/a" w:storeItemID="{6C3C8BC8-F283-45AE-878A-BAB7291924A1}"/>"#;
    let xml = ooxml(
        &format!(
            "<w:p>{}</w:p>{}<w:p/>",
            inline.concat(),
            control("block", bound, "<w:p>[old]</w:p>")
        ),
        &[],
    );
    let mut word = open("[end]", Profile::Windows);
    script(
        &mut word,
        &format!(
            r"
        .insertOoxml({xml}, 'Start')
        contentControls[*].tag -> ['fixed', 'block']
        .getContentControls()[*].type -> ['PlainText', 'RichText', 'CheckBox', 'DropDownList', 'RichText']
        n: getContentControls({{'types': ['PlainText']}}).getByTag('name').getFirst()
        $n.insertText('A\nB', 'End')
        $n.insertText('!', 'Start')
        $n.text -> '!A B'
        f: contentControls.getFirst()
        $f.insertText('x', 'Replace') !! AccessDenied
        <Fixed> delete() !! AccessDenied
        $f.cannotEdit = false
        $f.clear()
        $f.text -> 'Click or tap here to enter text.'
        $f.insertOoxml({}, 'Replace')
        0 delete() !! AccessDenied
        getContentControls()[2].checkboxContentControl.isChecked = true
        getContentControls()[3].insertText('No', 'Replace') !! GeneralException
        getContentControls()[3].dropDownListContentControl.listItems.getFirst().select()
        0 insertText('.', 'End').parentContentControlOrNullObject.isNullObject -> true
        contentControls[1].insertText('1\n2', 'Replace')",
            ooxml("<w:p>[rich]</w:p>", &[])
        ),
    );
    assert_eq!(word.host.document.lacks().len(), 1);
    check_count(&mut word, "document", "showingPlcHdr|PlaceholderText", 0);
    script(
        &mut Word::open(&word.save(), Profile::Ltsc2024),
        "getContentControls()[*].tag -> ['name', 'fixed', 'tick', 'block']",
    );
    script(
        &mut reopened(&mut word, "controls.docx", DOCX),
        r"
        getContentControls()[*].text -> ['!A B', 'rich', '☒', 'Yes', '1\r2']
        getContentControls()[2].checkboxContentControl.isChecked -> true
        1 delete()
        1 delete()
        .paragraphs[*].text -> ['!A Brich☒Yes.', 'end']
        contentControls[*].tag -> ['fixed']",
    );
}
