//! Files that Office saved. They are not in the repository: `DESKHAND_CORPUS` names their folder.

use std::path::PathBuf;

use workbench::excel::Workbook;
use workbench::profile::Profile;
use workbench::protocol::Document;
use workbench::word::WordDocument;

use crate::client::Office;
use crate::files::{changed_parts, in_project, skip};
use crate::powerpoint::{PowerPoint, export};

/// The name and bytes of each file of one kind, or `None` if the test must be skipped.
pub fn corpus(kind: &str) -> Option<Vec<(String, Vec<u8>)>> {
    let folder = std::env::var_os("DESKHAND_CORPUS")
        .map_or_else(|| in_project("../shared/office/corpus"), PathBuf::from);
    let Ok(entries) = std::fs::read_dir(folder.join(kind)) else {
        skip(&format!("there is no corpus of {kind} files in {}", folder.display()));
        return None;
    };
    let paths = entries.map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| {
        (path.file_name().unwrap().to_string_lossy().into_owned(), std::fs::read(path).unwrap())
    };
    let files: Vec<_> = paths.map(read).collect();
    assert!(!files.is_empty());
    Some(files)
}

#[test]
fn every_document_opens_and_survives_an_edit() {
    for (name, file) in corpus("docx").into_iter().flatten() {
        let mut word = Office::<WordDocument>::open(&file, Profile::Windows);
        assert!(
            word.run("body.getOoxml()").as_str().unwrap().ends_with("</pkg:package>"),
            "{name}"
        );
        assert!(word.host.document.view()["blocks"].is_array() && word.save() == file, "{name}");
        word.run("body.paragraphs[0].insertText('new ', 'Start')");
        assert_eq!(changed_parts(&file, &word.save()), ["word/document.xml"], "{name}");
        let mut reopened = Office::<WordDocument>::open(&word.save(), Profile::Windows);
        assert_eq!(
            reopened.run("body.paragraphs[*].text"),
            word.run("body.paragraphs[*].text"),
            "{name}"
        );
    }
}

#[test]
fn every_workbook_opens_and_survives_an_edit() {
    for (name, file) in corpus("xlsx").into_iter().flatten() {
        let mut excel = Office::<Workbook>::open(&file, Profile::Windows);
        assert!(excel.host.document.view()["rows"].is_array() && excel.save() == file, "{name}");
        excel.run("worksheets[0].getRange('Z99').formulas = [['new']]");
        let mut reopened = Office::<Workbook>::open(&excel.save(), Profile::Windows);
        for sheet in 0..excel.run("worksheets[*].name").as_array().unwrap().len() {
            let formulas = format!("worksheets[{sheet}].getUsedRangeOrNullObject(true).formulas");
            assert_eq!(reopened.run(&formulas), excel.run(&formulas), "{name}");
        }
    }
}

#[test]
fn every_presentation_opens_and_exports_each_slide() {
    for (name, file) in corpus("pptx").into_iter().flatten() {
        let mut deck = PowerPoint::open(&file, Profile::Windows);
        for slide in 0..deck.host.document.view()["slides"].as_array().unwrap().len() {
            let mut exported = PowerPoint::open(&export(&mut deck, slide), Profile::Windows);
            assert_eq!(
                exported.run("slides[0].shapes[*].left"),
                deck.run(&format!("slides[{slide}].shapes[*].left"))
            );
        }
        assert!(deck.save() == file, "{name}");
    }
}

#[test]
fn tables_charts_pivots_and_hidden_sheets_are_found() {
    let Some(files) = corpus("xlsx") else { return };
    let open = |name| {
        Office::<Workbook>::open(
            &files.iter().find(|(other, _)| other == name).unwrap().1,
            Profile::Windows,
        )
    };
    open("any_sheets.xlsx")
        .check("worksheets[*].visibility", "['Visible', 'Hidden', 'VeryHidden']");

    open("51519.xlsx").check("worksheets[0].getRange('B2').values", "[['豊田']]");

    let mut excel = open("example.xlsx");
    excel.check("worksheets.getItem('Sheet2').charts[*].name", "['Chart 1']");
    excel.check("worksheets.getItem('Sheet4').pivotTables[*].name", "['PivotTable1']");
    excel.refuses(
        "worksheets.getItem('Sheet4').getRange('B4').formulas = [[1]]",
        "InvalidOperation",
    );
    excel.check("worksheets.getItem('Table').tables[0].getRange().address", "'Table!A1:D4'");
    excel.check("tables[0].getRange().address", "'Table!A1:D4'");
    excel.host.document.type_text("Table!A1", "Renamed").unwrap();
    assert!(
        crate::files::part(&excel.save(), "xl/tables/table1.xml").contains(r#"name="Renamed""#)
    );

    let mut excel = open("tables.xlsx");
    let used = "worksheets.getItem('Functions Hidden').getUsedRangeOrNullObject(true)";
    let mut formulas = excel.run(&format!("{used}.formulas"));
    let values = excel.run(&format!("{used}.values"));
    assert!(formulas.to_string().contains("=[@Units]*[@[Unit Cost]]"));
    let cells =
        formulas.as_array_mut().unwrap().iter_mut().flat_map(|row| row.as_array_mut().unwrap());
    for cell in cells.filter(|cell| !cell.as_str().is_some_and(|text| text.starts_with('='))) {
        drop(cell.take());
    }
    excel.run(&format!("{used}.formulas = {}", formulas.to_string().replace('\'', "`")));
    let rows = excel.run(&format!("{used}.values"));
    for (row, before) in rows.as_array().unwrap().iter().zip(values.as_array().unwrap()) {
        assert_eq!(row, before);
    }
}

#[test]
fn formatting_changes_no_value_in_any_workbook() {
    for (name, file) in corpus("xlsx").into_iter().flatten() {
        let mut excel = Office::<Workbook>::open(&file, Profile::Windows);
        let cells = "worksheets[0].getRange('A1:H20')";
        let values = excel.run(&format!("{cells}.values"));
        excel.run(&format!("{cells}.format.font.bold = true"));
        assert_eq!(excel.run(&format!("{cells}.values")), values, "{name}");
        excel.run("worksheets.add('Added').getRange('A1').values = [[1]]");
        let mut reopened = Office::<Workbook>::open(&excel.save(), Profile::Windows);
        reopened.check(&format!("{cells}.format.font.bold"), "true");
        reopened.check("worksheets.getItem('Added').getRange('A1').values", "[[1]]");
    }
}
