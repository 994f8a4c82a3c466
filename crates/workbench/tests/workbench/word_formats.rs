//! Word: styles, fonts, lists, tables and sections.

use workbench::profile::{Locale, Profile};
use workbench::protocol::Document;

use crate::corpus::corpus;
use crate::files::{DOCX, changed_parts};
use crate::word::{Word, open};
use crate::word_script::{check_count, reopened, sample, script};

#[test]
fn styles_and_formats_are_inherited_set_and_reset() {
    let mut word = sample();
    script(
        &mut word,
        "
        1 font.size -> 16
        1 font.name -> 'Calibri'
        2 spaceAfter -> 6
        5 firstLineIndent -> -18
        getStyles().getByName('Heading 3').inUse -> false
        getStyles().getByName('Heading 3').baseStyle -> 'Normal'
        getStyles().getByName('Strong').baseStyle -> 'Default Paragraph Font'
        getStyles().getByName('Grid Table 2').baseStyle -> 'Table Normal'
        getStyles().getByNameOrNullObject('Heading 10').isNullObject -> true",
    );
    assert_eq!(word.save(), DOCX);
    script(
        &mut word,
        "
        getStyles().getByName('Heading 3').font.color = '#aa0000'
        9 styleBuiltIn = 'Heading3'
        9 font.color -> '#AA0000'
        a: addStyle('Légal & co', 'Paragraph')
        addStyle('quote', 'Paragraph') !! InvalidArgument
        $a.baseStyle = 'Quote'
        getStyles().getByName('Quote').baseStyle = 'Légal & co' !! InvalidArgument
        $a.paragraphFormat.keepWithNext = true
        $a.paragraphFormat.outlineLevel = 'OutlineLevel2'
        $a.nextParagraphStyle = 'Normal'
        3 style = 'Légal & co'
        3 styleBuiltIn -> 'Other'
        3 alignment -> 'Centered'
        3 outlineLevel -> 2
        <lease> styleBuiltIn = 'Strong'
        <lease> style -> 'Strong'
        3 getRange().style -> 'Légal & co'
        <plan> font.highlightColor = '#FFEE11'
        <plan> font.highlightColor -> '#FFFF00'
        2 font.highlightColor -> ''
        <plan> font.highlightColor = null
        2 font.highlightColor -> null
        <plan> font.underline = 'Wave'
        2 font.underline -> 'Mixed'
        <plan> font.name = 'Arial'
        <plan> font.subscript = true
        2 font.name -> null
        2 font.size = 0 !! InvalidArgument
        2 font.bold = null !! InvalidArgument
        2 firstLineIndent = -10.5
        2 lineSpacing = 18
        2 alignment = 'Mixed' !! InvalidArgument
        <queue> font.hidden = true
        .search('queue')[*].text -> []",
    );
    let mut word = reopened(&mut word, "styles.docx", DOCX);
    script(
        &mut word,
        "
        2 firstLineIndent -> -10.5
        2 font.reset()
        2 font.name -> 'Calibri'
        2 font.bold -> false
        2 footnotes[0].reference.font.superscript -> true
        2 reset()
        2 lineSpacing -> 12
        getStyles().getByName('Légal & co').delete()
        3 style -> 'Normal'",
    );
    script(&mut Word::open(DOCX, Profile::Web), "2 font.reset() !! ApiNotFound");
    for (profile, bold, side) in
        [(Profile::Windows, "false", "Left"), (Profile::Web, "null", "Right")]
    {
        let lines = format!(
            "0 alignment = 'Right' \n 0 style = 'Heading 1' \n 0 font.bold -> {bold} \n 0 \
             alignment -> '{side}'"
        );
        script(&mut open("[b:Most][ of]", profile), &lines);
    }
}

#[test]
fn the_implied_styles_are_known_to_a_file_that_lacks_them_and_leave_no_trace() {
    let mut word = sample();
    script(
        &mut word,
        r"
        <lease> style = 'Strong'
        <lease> style = 'Default Paragraph Font'
        <lease> font.bold -> false
        .tables[0].style = 'Normal Table'
        .tables[0].style -> 'Table Normal'
        .tables[0].style = 'Table Normal'",
    );
    check_count(&mut word, "document", "Strong|DefaultParagraphFont|tblStyle", 0);
    check_count(&mut word, "styles", "Default Paragraph Font|Normal Table", 0);
}

#[test]
fn a_dutch_word_knows_built_in_styles_only_by_their_dutch_or_portable_names() {
    let mut word = open("[a]|[b]", Profile::Windows);
    word.host.document.localise(Locale::Dutch).unwrap();
    script(
        &mut word,
        r"
        0 style = 'Heading 1' !! InvalidArgument
        getStyles().getByNameOrNullObject('Normal').isNullObject -> true
        addStyle('Citaat', 'Paragraph') !! InvalidArgument
        addStyle('My note', 'Paragraph').baseStyle -> 'Standaard'
        getStyles().getByNameOrNullObject('My note').baseStyle = 'Titel'
        0 styleBuiltIn = 'Heading3'
        1 style = 'Kop 2'
        .paragraphs[*].style -> ['Kop 3', 'Kop 2']
        .paragraphs[*].styleBuiltIn -> ['Heading3', 'Heading2']
        .insertTable(1, 1, 'End').style -> 'Standaardtabel'
        .tables[0].style = 'Rastertabel 4 - Accent 1'
        .tables[0].styleBuiltIn -> 'GridTable4_Accent1'",
    );
    check_count(&mut word, "styles", r#"w:styleId="Kop3"><w:name w:val="heading 3""#, 1);
    script(&mut reopened(&mut word, "dutch.docx", DOCX), "0 style -> 'Heading 3'");
}

#[test]
fn bullets_can_go_between_numbered_items() {
    let mut word = open("[one]|[two]|[three]", Profile::Windows);
    script(
        &mut word,
        "
        0 listItem.level !! ItemNotFound
        a: 0 startNewList()
        $a.id -> 2
        $a.setLevelNumbering(0, 'Arabic', [0, '.'])
        $a.setLevelNumbering(1, 'LowerRoman', ['(', 0, '-', 1, ')'])
        $a.setLevelNumbering(0, 'Arabic', [1]) !! InvalidArgument
        $a.setLevelStartingNumber(1, 4)
        $a.setLevelIndents(1, 50, -10)
        1 attachToList(2, 0)
        2 attachToList(2, 9) !! InvalidArgument
        2 attachToList(2, 0)
        b: 1 insertParagraph('bullet', 'After')
        $b.startNewList() !! GeneralException
        $b.detachFromList()
        $b.style -> 'List Paragraph'
        $b.startNewList().setLevelBullet(0, 'Custom', 45)
        3 insertParagraph('deeper', 'After').listItem.level = 1
        .insertParagraph('styled', 'End').style = 'List Number'",
    );
    script(
        &mut reopened(&mut word, "lists.docx", DOCX),
        "
        .lists[*].id -> [2, 3, 4]
        .lists.getById(2).paragraphs[*].text -> ['one', 'two', 'three', 'deeper']
        2 listItem.listString -> '-'
        3 listItem.listString -> '3.'
        3 listItem.siblingIndex -> 2
        4 listItem.listString -> '(3-iv)'
        4 leftIndent -> 50
        0 delete()
        3 listItem.listString -> '(2-iv)'
        4 listItem.listString -> '1.'
        4 detachFromList()
        4 isListItem -> false",
    );
    script(&mut Word::open(DOCX, Profile::Web), ".lists.getById(1).id !! GeneralException");
}

#[test]
fn tables_gain_and_lose_rows_and_columns() {
    let mut word = sample();
    script(
        &mut word,
        r"
        t: .tables[0]
        $t.deleteRows(2, 3) !! InvalidArgument
        $t.deleteRows(2, 2)
        $t.headerRowCount = 1
        $t.rows[0].insertRows('After', 2, [['a', 'b', 'c'], ['d', 'e', 'f']]).getFirst().isHeader -> true
        $t.addRows('End', 1, [['short']]) !! InvalidArgument
        $t.deleteColumns(1)
        $t.addColumns('Start', 2, [['1', '2'], ['3', '4'], ['5', '6'], ['7', '8']])
        $t.rows[1].delete()
        $t.getCell(0, 2).value = 'What\nfor'
        $t.getCell(0, 2).body.font.bold -> true
        $t.getCell(0, 4).value !! ItemNotFound
        $t.getCell(1, 0).body.insertTable(1, 1, 'End', [['in']]).nestingLevel -> 2
        $t.getCell(1, 1).columnWidth = 40
        $t.rows[0].shadingColor = '#EEEEEE'
        $t.shadingColor -> null
        $t.rows[2].horizontalAlignment = 'Right'
        $t.styleBuiltIn = 'GridTable4_Accent1'
        $t.style = 'Quote' !! InvalidArgument
        $t.styleBandedRows = false
        $t.alignment = 'Centered'
        $t.autoFitWindow()
        $t.getParagraphAfter().insertTable(1, 1, 'Before', [['joined']]).rowCount -> 4
        $t.addColumns('End', 1) !! GeneralException
        $t.deleteRows(3)",
    );
    script(
        &mut reopened(&mut word, "tables.docx", DOCX),
        r"
        .tables[0].values -> [['1', '2', 'What\rfor', 'Budget'], ['5\rin\r', '6', 'd', 'f'], ['7', '8', 'Fit-out', '$48,000']]
        .tables[*].style -> ['Grid Table 4 - Accent 1']
        .tables[0].styleBandedRows -> false
        .tables[0].horizontalAlignment -> 'Mixed'
        .tables[0].tables[*].rowCount -> [1]
        .tables[0].getCell(2, 1).columnWidth -> 40
        <Fit-out> parentTableCell.cellIndex -> 2
        a: <Fit-out> getRange()
        .tables[0].deleteColumns(0, 4)
        .tables[*].style -> []
        $a.paragraphs[*].text -> ['Next steps']",
    );
}

#[test]
fn sections_share_headers_and_have_their_own_pages() {
    let mut word = sample();
    script(
        &mut word,
        "
        3 insertBreak('SectionContinuous', 'After')
        sections[1].body.paragraphs.getFirst().text -> 'Goals'
        sections[1].pageSetup.sectionStart -> 'Continuous'
        sections[1].getHeader('Primary').insertText('Both', 'Replace')
        sections[0].getHeader('Primary').text -> 'Both'
        f: sections[1].getFooter('Primary')
        $f.insertText('Page ', 'End').hyperlink = 'https://example.com/'
        $f.getRange('End').insertField('After', 'Page', '\\\\* roman').result.text -> 'i'
        $f.getRange().insertFootnote('x') !! GeneralException
        p: sections[1].pageSetup
        $p.topMargin = 36
        $p.leftMargin = 600 !! InvalidArgument
        $p.orientation = 'Landscape'
        $p.differentFirstPageHeaderFooter = true
        $p.oddAndEvenPagesHeaderFooter = true",
    );
    let footer = word.run("sections[0].getFooter('Primary').getOoxml()");
    assert!(footer.as_str().unwrap().contains("https://example.com/"));
    script(
        &mut reopened(&mut word, "sections.docx", DOCX),
        "
        sections[0].getFooter('Primary').text -> 'Page i'
        sections[0].pageSetup.pageWidth -> 595.3
        sections[1].pageSetup.pageWidth -> 841.9
        sections[1].pageSetup.rightMargin -> 36
        sections[0].pageSetup.oddAndEvenPagesHeaderFooter -> true
        4 delete()
        sections[0].pageSetup.orientation -> 'Landscape'",
    );
}

#[test]
fn reading_changes_no_file_and_their_threads_boxes_and_notes_can_be_edited() {
    for (name, file) in corpus("docx").into_iter().flatten() {
        let mut word = Word::open(&file, Profile::Windows);
        script(
            &mut word,
            "
            .getComments()[*].content
            .getTrackedChanges()[*].text
            .fields[*].code
            .tables[*].values
            .lists[*].levelTypes
            .paragraphs[*].leftIndent
            .getRange().getBookmarks(true)
            .font.name
            getContentControls()[*].placeholderText
            getStyles()[*].baseStyle",
        );
        assert!(word.save() == file, "{name}");
        if name == "Comment028.docx" {
            script(&mut word, ".getComments()[1].reply('New')");
            script(
                &mut Word::open(&word.save(), Profile::Windows),
                ".getComments()[1].replies[*].content -> ['New']",
            );
        } else if name.starts_with("HC031") {
            script(
                &mut word,
                "
                b: .shapes.getByTypes(['TextBox']).getFirst().body
                $b.insertText('Boxed', 'Replace')
                $b.text -> 'Boxed'
                .search('Boxed')[*].text -> []",
            );
            assert_eq!(changed_parts(&file, &word.save()), ["word/document.xml"]);
            check_count(&mut word, "document", "<w:txbxContent", 5);
            script(&mut word, "0 getRange().insertFootnote('New')");
            check_count(&mut word, "footnotes", r#"<w:footnote w:id="\d{1,4}""#, 2);
        }
    }
}
