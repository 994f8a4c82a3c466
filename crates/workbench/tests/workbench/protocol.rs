use std::collections::HashSet;

use serde_json::json;
use workbench::excel::Workbook;
use workbench::powerpoint::Deck;
use workbench::profile::Profile;
use workbench::protocol::{Api, Document};
use workbench::word::WordDocument;

use crate::client::{Office, schema};
use crate::files::{DOCX, PPTX, XLSX, in_project};

fn check_members<D: Document>() {
    let mut api = Api::<D>::default();
    D::define(&mut api);
    let implemented = api.members().collect::<HashSet<_>>();
    let schema = schema(D::APP);
    for (class, name, _) in implemented.iter().filter(|(_, name, _)| !name.starts_with('_')) {
        assert!(schema.declares(class, name), "the typings have no {class}.{name}");
    }

    let path = format!("crates/{}/office-members.txt", D::APP.to_lowercase());
    let list = std::fs::read_to_string(in_project(&path)).unwrap();
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    for (class, members) in lines.filter_map(|line| line.split_once(':')) {
        let options = class.strip_suffix(" {}");
        for member in members.split_whitespace() {
            let class = options.unwrap_or(class);
            let name = member.split(['=', '?', '(']).next().unwrap();
            assert!(
                implemented.contains(&(class, name, options.is_some())),
                "{class}.{name} is missing"
            );
            assert!(
                !member.contains('=') || implemented.contains(&(class, name, true)),
                "{class}.{name} is read-only"
            );
        }
    }
}

#[test]
fn every_member_that_the_add_in_may_use_is_implemented() {
    check_members::<WordDocument>();
    check_members::<Workbook>();
    check_members::<Deck>();
}

#[test]
fn names_and_arguments_are_checked_against_the_typings() {
    let mut word = Office::<WordDocument>::open(DOCX, Profile::Windows);
    word.refuses("body.paragraphs[*].txet", "InvalidArgument");
    word.refuses("body.nonsense()", "ApiNotFound");
    word.refuses("body.paragraphs[0].insertText('x', 'replace')", "InvalidArgument");
    word.refuses("body.paragraphs[0].insertText('x', 'After')", "InvalidArgument");
    word.refuses("body.paragraphs[0].insertText(1, 'End')", "InvalidArgument");
    word.refuses("body.paragraphs[0].text = 'x'", "InvalidArgument");
    assert_eq!(word.save(), DOCX);
}

#[test]
fn what_the_workbench_lacks_fails_and_is_recorded() {
    let mut word = Office::<WordDocument>::open(DOCX, Profile::Windows);
    word.refuses("body.insertHtml('a', 'End')", "NotImplemented");
    assert_eq!(Vec::from_iter(&word.host.unimplemented), ["Body.insertHtml"]);
}

#[test]
fn a_profile_refuses_members_beyond_its_requirement_sets() {
    Office::<WordDocument>::open(DOCX, Profile::Ltsc2021)
        .refuses("changeTrackingMode", "ApiNotFound");
    Office::<WordDocument>::open(DOCX, Profile::Ltsc2024).check("changeTrackingMode", "'Off'");
    Office::<Deck>::open(PPTX, Profile::Ltsc2024).refuses("pageSetup.slideWidth", "ApiNotFound");
    Office::<Deck>::open(PPTX, Profile::Web).check("pageSetup.slideWidth", "960.0");
}

#[test]
fn a_failed_batch_keeps_its_earlier_writes() {
    let mut word = Office::<WordDocument>::open(DOCX, Profile::Windows);
    word.host.faults =
        serde_json::from_value(json!({"fail_write": {"after": 1, "times": 1}})).unwrap();
    let both = "body.paragraphs[1].insertText('1', 'End').insertText('2', 'End')";
    word.refuses(both, "GeneralException");
    word.check("body.paragraphs[1].text", "'Summary1'");
    word.run(both);
    word.check("body.paragraphs[1].text", "'Summary112'");
    assert_eq!(word.host.writes, 3);
}

#[test]
fn a_member_or_cell_editing_can_be_made_to_fail() {
    let mut excel = Office::<Workbook>::open(XLSX, Profile::Windows);
    excel.host.faults.fail_member = Some("Worksheet.name".into());
    excel.refuses("worksheets[*].name", "GeneralException");
    excel.check("worksheets[0].visibility", "'Visible'");
    excel.host.faults.cell_edit = true;
    excel.refuses("worksheets[0].visibility", "InvalidOperationInCellEditMode");
}

#[test]
fn a_busy_host_refuses_whole_batches_or_fails_half_way() {
    let mut word = Office::<WordDocument>::open(DOCX, Profile::Windows);
    let read = "body.paragraphs.getLast().text";
    let write = "body.insertParagraph('1', 'End').insertText('2', 'End')";
    word.host.faults =
        serde_json::from_value(json!({"busy": {"times": 2, "on": "write"}})).unwrap();
    for _ in 0..2 {
        word.run(read);
        word.refuses(write, "ServiceNotAvailable");
    }
    assert_eq!(word.save(), DOCX);
    word.run(write);

    word.host.faults = serde_json::from_value(json!({"busy": {"times": 1, "on": "any"}})).unwrap();
    word.refuses(read, "ServiceNotAvailable");
    word.check(read, "'12'");

    let fault = json!({"fail_write": {"after": 1, "code": "ServiceNotAvailable"}});
    word.host.faults = serde_json::from_value(fault).unwrap();
    word.refuses(write, "ServiceNotAvailable");
    word.check(read, "'1'");
}
