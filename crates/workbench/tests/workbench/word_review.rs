//! Word: tracked changes and comments.

use regex::Regex;
use workbench::profile::Profile;

use crate::corpus::corpus;
use crate::files::{DOCX, part};
use crate::word::{Word, open};
use crate::word_script::{check_count, ooxml, reopened, sample, script};

/// The body's XML without ids or empty properties, and with each character in a run of its own.
fn canonical(word: &mut Word) -> String {
    let xml = part(&word.save(), "word/document.xml");
    let xml = Regex::new(r#"(?s)^.*<w:body>| w:id="\d+"| xml:space="preserve"|<w:pPr/>|<w:rPr/>"#)
        .unwrap()
        .replace_all(&xml, "");
    let each = |run: &regex::Captures| {
        String::from_iter(run[2].chars().map(|character| format!("{}{character}", &run[1])))
    };
    Regex::new(r"<w:r>((?:<w:rPr>(?:<[^>]*/>)*</w:rPr>)?)<w:t>([^<]*)</w:t></w:r>")
        .unwrap()
        .replace_all(&xml, each)
        .replace("<w:p></w:p>", "<w:p/>")
}

#[test]
fn every_tracked_edit_can_be_rejected_and_is_the_plain_edit_when_accepted() {
    let table = r#"<w:tbl><w:tblPr/><w:tblGrid><w:gridCol/></w:tblGrid><w:tr><w:tc><w:p>[cell]</w:p></w:tc></w:tr></w:tbl>"#;
    let pasted = ooxml(
        &format!(
            r#"<w:p><w:bookmarkStart w:id="1" w:name="a"/>[one]<w:bookmarkEnd w:id="1"/></w:p>{table}<w:p>[two]</w:p>"#
        ),
        &[],
    );
    let middle = format!("<second> insertOoxml({pasted}, 'After')");
    let replace = format!("3 getRange().insertOoxml({pasted}, 'Replace')");
    let edits = [
        r"<teh> insertText('the\nwet', 'Replace')",
        "2 delete()",
        "9 insertParagraph('Above the table', 'After').alignment = 'Right'",
        ".paragraphs.getLast().leftIndent = 9 \n .insertParagraph('Last', 'End').styleBuiltIn = \
         'Quote'",
        "<lease> font.size = 20 \n 3 font.reset() \n 3 leftIndent = 9",
        "3 startNewList() \n 5 detachFromList() \n 6 listItem.level = 1",
        "<lease> insertFootnote('Note') \n <lease> insertField('After', 'Page')",
        ".insertTable(2, 1, 'End', [['a'], ['b']])",
        ".tables[0].addRows('End', 1, [['a', 'b', 'c']]) \n .tables[0].deleteRows(1, 2)",
        ".tables[0].headerRowCount = 1 \n .tables[0].shadingColor = 'red' \n \
         .tables[0].styleBuiltIn = 'PlainTable1'",
        ".tables[0].delete()",
        "a: <reserves> getRange() \n <book> expandTo('$a').delete()",
        "3 insertBreak('SectionOdd', 'After') \n sections[1].pageSetup.orientation = 'Landscape'",
        ".clear()",
        &middle,
        &replace,
    ];
    let original = canonical(&mut sample());
    let mut all = sample();
    for edit in edits {
        let edited = |before: &str, after: &str| {
            let mut word = sample();
            script(&mut word, &format!("{before} \n {edit} \n {after}"));
            canonical(&mut word)
        };
        let tracked = "changeTrackingMode = 'TrackAll'";
        assert_eq!(edited(tracked, ".getTrackedChanges().rejectAll()"), original, "{edit}");
        assert_eq!(edited(tracked, "acceptAllRevisions()"), edited("", ""), "{edit}");
        script(&mut all, &format!("{tracked} \n {}", if edit.contains("<re") { "" } else { edit }));
    }
    let mut all = reopened(&mut all, "tracked.docx", DOCX);
    script(&mut all, "rejectAllRevisions()");
    assert_eq!(canonical(&mut all), original);
}

#[test]
fn changes_that_touch_are_one_and_are_resolved_alone() {
    let body = "[a ][del:old][ins:new][ b]|[c]";
    script(
        &mut open(body, Profile::Windows),
        r"
        changeTrackingMode = 'TrackAll'
        0 insertText('1\n2', 'End')
        <2> insertText('3', 'After')
        <c> font.bold = true
        .getTrackedChanges()[*].text -> ['old', 'new', '1\r23', 'c']
        .getTrackedChanges()[*].type -> ['Deleted', 'Added', 'Added', 'Formatted']
        <3> getTrackedChanges()[*].text -> ['1\r23']
        <b> getTrackedChanges()[*].author -> []
        .getReviewedText('Original') -> 'a old b\rc'
        0 getReviewedText() -> 'a new b1'
        a: .getTrackedChanges()[0]
        $a.author -> 'Ann'
        $a.accept()
        $a.reject() !! ItemNotFound
        1 getTrackedChanges().rejectAll()
        .text -> 'a new b\rc'
        .getTrackedChanges()[*].author -> ['Ann', 'Workbench User']",
    );
    script(&mut open(body, Profile::Mac), ".getTrackedChanges()[*].text -> ['', 'new']");
    script(
        &mut open("[a][hidden:b][del:c]", Profile::Windows),
        "0 getText() -> 'a' \n 0 getText({'includeHiddenText': true}) -> 'ab'",
    );
}

#[test]
fn the_changes_in_files_are_resolved_and_a_move_goes_as_one() {
    for (name, file) in
        corpus("docx").into_iter().flatten().filter(|(name, _)| name.starts_with("RP"))
    {
        for (verb, version) in [("accept", "Current"), ("reject", "Original")] {
            let mut word = Word::open(&file, Profile::Windows);
            let expected = word.run(&format!("body.getReviewedText('{version}')"));
            let is_move = name.contains("Move");
            word.run(&format!(
                "body.getTrackedChanges().{}",
                if is_move { format!("getFirst().{verb}()") } else { format!("{verb}All()") }
            ));
            assert_eq!(word.run("body.text"), expected, "{name}");
            check_count(&mut word, "document", "<w:(ins|del|move)", 0);
            let listed = Word::open(&file, Profile::Mac).eval("body.getTrackedChanges()[*].type");
            assert_eq!(listed.is_err(), is_move);
        }
    }
}

#[test]
fn comments_have_threads_and_are_never_tracked() {
    let mut word = sample();
    script(
        &mut word,
        r"
        changeTrackingMode = 'TrackAll'
        b: <lease> insertComment('Too <long> & dear\nAsk')
        a: <September> insertComment('When?')
        $a.reply('Soon').authorName -> 'Workbench User'
        $a.reply('The 1st')
        $a.resolved = true
        $b.reply('No').delete()
        <Summary> insertComment('') !! InvalidArgument
        sections[0].getHeader('Primary').getRange().insertComment('x') !! GeneralException
        .getTrackedChanges()[*].type -> []",
    );
    check_count(&mut word, "commentsExtended", "paraIdParent", 2);
    let mut word = reopened(&mut word, "comments.docx", DOCX);
    script(
        &mut word,
        r"
        .getComments()[*].content -> ['When?', 'Too <long> & dear\rAsk']
        .getComments()[*].resolved -> [true, false]
        .getComments()[0].replies[*].content -> ['Soon', 'The 1st']
        3 getComments()[0].getRange().text -> 'lease'
        <landlord> getComments()[*].id -> []
        .getComments()[0].content = 'Which day?'
        .getComments()[0].replies[1].content -> 'The 1st'
        .getComments()[0].delete()
        .search('^a')[*].text -> ['\u0005']
        changeTrackingMode = 'Off'
        3 delete()",
    );
    for name in ["document", "comments", "commentsExtended"] {
        check_count(&mut word, name, r"<w:comment(R| )|<w15:commentEx ", 0);
    }
}
