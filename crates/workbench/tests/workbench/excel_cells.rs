//! Excel: formats, sizes, clearing, merging, sorting and reading.

use serde_json::{Value, json};
use workbench::profile::{Locale, Profile};
use workbench::protocol::Document;

use crate::excel::{Excel, SALES, at, sample, with};
use crate::files::{XLSX, edited, part};

pub fn dump(excel: &mut Excel) -> Value {
    excel.host.document.dump(None, false).unwrap()
}

/// Runs each line on the sheet `Sales`: `A1 expression`, then perhaps `-> result` or `!!
/// ErrorCode`. A line that starts with `.` is on the sheet itself, and one that starts with `/` on
/// the workbook.
#[track_caller]
pub fn script(excel: &mut Excel, lines: &str) {
    for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let line = match line.split_at(1) {
            (".", _) => format!("worksheets.getItem('Sales'){line}"),
            ("/", rest) => rest.to_owned(),
            _ => line.split_once(' ').map(|(address, rest)| at(address, rest)).unwrap(),
        };
        match (line.split_once(" -> "), line.split_once(" !! ")) {
            (Some((expression, expected)), _) => excel.check(expression, expected),
            (_, Some((expression, code))) => excel.refuses(expression, code),
            _ => drop(excel.run(&line)),
        }
    }
}

/// Checks that the saved file opens to the same state.
#[track_caller]
pub fn check_saved(excel: &mut Excel) {
    let reopened = dump(&mut Excel::open(&excel.save(), Profile::Windows));
    let now = dump(excel);
    assert_eq!(reopened["names"], now["names"]);
    assert_eq!(
        reopened["sheets"].as_array().unwrap().len(),
        now["sheets"].as_array().unwrap().len()
    );
    for (reopened, now) in
        reopened["sheets"].as_array().unwrap().iter().zip(now["sheets"].as_array().unwrap())
    {
        for (address, cell) in now["cells"].as_object().unwrap() {
            assert_eq!(&reopened["cells"][address], cell, "{}!{address}", now["name"]);
        }
        for (key, value) in now.as_object().unwrap().iter() {
            assert_eq!(&reopened[key], value, "{}: {key}", now["name"]);
        }
    }
}

const RICH: &str = r#"<row r="20"><c r="A20" t="inlineStr"><is><r><t>a</t></r><r><rPr><b/></rPr><t>b</t></r></is></c></row>$0"#;

#[test]
fn cell_properties_give_what_was_asked_and_change_what_was_named() {
    let themed = edited(
        XLSX,
        "xl/styles.xml",
        r#"<color rgb="FFFFFFFF"/>"#,
        r#"<color theme="4" tint="0.7999"/>"#,
    );
    let mut excel = Excel::open(&themed, Profile::Windows);
    script(&mut excel, "
        A1 getCellProperties({'format': {'font': {'color': true, 'bold': false}}, 'style': true, 'hyperlink': true}) -> [[{'style': 'Normal', 'format': {'font': {'color': '#DAE3F3'}}}]]
        A1:B1 setCellProperties([[{'format': {'font': {'italic': true}, 'indentLevel': 2, 'textOrientation': -45}}, {}]])
        A1 getCellProperties({'format': {'horizontalAlignment': true, 'textOrientation': true}}) -> [[{'format': {'horizontalAlignment': 'Left', 'textOrientation': -45}}]]
        A2 setCellProperties([[{'format': {'fill': {'pattern': 'None', 'color': '#FFFFFF'}}}]])
        A2 format.fill.pattern -> 'Solid'
        A2 setCellProperties([[{'format': {'fill': {'pattern': 'None'}}}]])
        A2 format.fill.pattern -> 'None'
        B1 setCellProperties([[{'style': 'Normal'}]])
        B1 format.font.bold -> false
        H1 setCellProperties([[{'hyperlink': {'address': 'https://example.com/?a&b'}}]])
        H1 getCellProperties({'hyperlink': true, 'style': true}) -> [[{'style': 'Hyperlink', 'hyperlink': {'address': 'https://example.com/?a&b', 'textToDisplay': 'https://example.com/?a&b'}}]]
        A1 setCellProperties([[{'format': {'font': {'weight': 1}}}]]) !! InvalidArgument
        A1 setCellProperties([[{'format': {'verticalAlignment': 'top'}}]]) !! InvalidArgument
        A1 setCellProperties([[{'address': 'A1'}]]) !! InvalidArgument
        A1 getCellProperties({'format': {'font': true}}) !! InvalidArgument
        A1:A2 setCellProperties([[{}]]) !! InvalidArgument
        J:J format.font.bold = true
        J900 format.font.bold -> true
        .getUsedRange().address -> 'Sales!A1:H8'");
    assert_eq!(part(&excel.save(), "xl/styles.xml").matches(r#"theme="4""#).count(), 2);
    check_saved(&mut excel);
}

#[test]
fn a_border_is_shared_with_the_neighbour() {
    let mut excel = sample();
    let before = dump(&mut excel);
    script(
        &mut excel,
        "B2 setCellProperties([[{'format': {'borders': {'bottom': {'color': 'red'}, 'diagonalUp': \
         {'style': 'Double'}}}}]])",
    );
    let borders = excel.run(&at(
        "B3",
        "getCellProperties({'format': {'borders': {'style': true, 'color': true}}})",
    ));
    assert_eq!(
        borders[0][0]["format"]["borders"]["top"],
        json!({"style": "Continuous", "color": "#FF0000"})
    );
    assert_eq!(
        dump(&mut excel)["sheets"][0]["cells"]["B2"]["format"]["borders.diagonalUp"],
        "Double Thick #000000"
    );
    check_saved(&mut excel);
    script(
        &mut excel,
        "B2:B3 setCellProperties([[{'format': {'borders': {'diagonalUp': {'style': 'None'}}}}], \
         [{'format': {'borders': {'top': {'style': 'None'}}}}]])",
    );
    assert_eq!(dump(&mut excel), before);
}

#[test]
fn rich_text_reads_mixed_and_is_lost_when_overwritten() {
    let file = edited(XLSX, SALES, "</sheetData>", RICH);
    let mut excel = Excel::open(&file, Profile::Windows);
    script(
        &mut excel,
        "A20 format.font.bold -> null \n A20 format.font.italic = true \n A20 format.font.italic \
         -> true",
    );
    assert_eq!(
        excel.run(&at("A20", "getCellProperties({'textRuns': true})"))[0][0]["textRuns"][1]["text"],
        "b"
    );
    check_saved(&mut excel);
    script(&mut excel, "A20 values = [['ab']] \n A20 format.font.bold -> false");
    script(
        &mut Excel::open(&file, Profile::Ltsc2024),
        "A20 getCellProperties({'textRuns': true}) !! InvalidArgument",
    );
}

#[test]
fn sizes_snap_to_pixels_and_outlast_hiding() {
    let mut excel = sample();
    script(&mut excel, "
        A1:B1 getColumnProperties({'format': {'columnWidth': true}}) -> [{'format': {'columnWidth': 68.25}}, {'format': {'columnWidth': 57.75}}]
        A1:B1 setColumnProperties([{'format': {'columnWidth': 100}}, {'columnHidden': true}])
        A:B getColumnProperties({'columnHidden': true, 'format': {'columnWidth': true}}) -> [{'columnHidden': false, 'format': {'columnWidth': 99.75}}, {'columnHidden': true, 'format': {'columnWidth': 0}}]
        2:2 setRowProperties([{'format': {'rowHeight': 31}}])
        C3 left -> 99.75
        C3 top -> 45.75
        A1:A2 format.useStandardHeight -> null
        2:2 setRowProperties([{'format': {'rowHeight': 500}}]) !! InvalidArgument");
    check_saved(&mut excel);
    script(
        &mut excel,
        "
        B1 setColumnProperties([{'columnHidden': false}])
        B1 width -> 57.75
        A2 format.useStandardHeight = true
        A1:A2 height -> 30
        A:A format.autofitColumns()
        A1 width -> 56.25",
    );
}

#[test]
fn clearing_and_merging_discard_what_excel_discards() {
    let mut excel = sample();
    script(
        &mut excel,
        "
        A1:B2 merge()
        A1:B2 values -> [['Date', ''], ['', '']]
        B2 format.font.bold -> true
        B2:C2 clear('Contents') !! InvalidOperation
        H1:I1 formulas = [[null, '=D2']]
        H1:I1 merge()
        H1:I1 values -> [[120, '']]",
    );
    check_saved(&mut excel);
    script(
        &mut excel,
        "
        A1:B2 clear('Formats')
        A1:B2 getMergedAreasOrNullObject().isNullObject -> true
        A1 format.font.bold -> false
        D2:E2 clear('Contents')
        D2:F2 text -> [['', '', '0.00']]
        8:8 clear()
        I1 unmerge()
        .getUsedRange().address -> 'Sales!A1:H7'
        B1:C9 getUsedRangeOrNullObject(true).address -> 'Sales!B1:C7'",
    );
}

#[test]
fn sorting_follows_excels_order_and_moves_what_excel_moves() {
    let mut excel =
        Excel::open(&edited(XLSX, SALES, r#"<row r="6""#, r#"$0 hidden="1""#), Profile::Windows);
    script(&mut excel, "
        H1:I9 formulas = [['Key', ''], ['', 1], [true, 2], ['b', '=D4'], ['#N/A', 4], ['hidden', 5], [7, 6], ['B', 7], ['a', 8]]
        H7 setCellProperties([[{'format': {'font': {'bold': true}, 'borders': {'left': {'weight': 'Thick'}}}}]])
        H1:I9 sort.apply([{'key': 0}], false, true)
        H2:I9 formulas -> [[7, 6], ['a', 8], ['b', '=D4'], ['B', 7], ['hidden', 5], [true, 2], ['#N/A', 4], ['', 1]]
        H1:I9 sort.apply([{'key': 0, 'ascending': false}], false, true)
        H2:I9 formulas -> [['#N/A', 4], [true, 2], ['b', '=D4'], ['B', 7], ['hidden', 5], ['a', 8], [7, 6], ['', 1]]
        H8 format.font.bold -> true
        A2:F5 sort.apply([{'key': 5}])
        F2:F3 formulas -> [['=D2*E2'], ['=D3*E3']]
        F8 values -> [[6695]]
        H1:I9 sort.apply([{'key': 2}]) !! InvalidArgument
        H1:I9 sort.apply([{'key': 0, 'order': 1}]) !! InvalidArgument
        H2:I2 merge()
        H1:I9 sort.apply([{'key': 0}]) !! InvalidOperation");
    assert!(dump(&mut excel)["sheets"][0]["cells"]["H7"]["format"]["borders.left"].is_string());
    check_saved(&mut excel);
}

#[test]
fn special_cells_and_spills_are_found() {
    script(
        &mut sample(),
        "
        A1:F8 getSpecialCellsOrNullObject('Formulas').address -> 'Sales!F2:F8,Sales!D8'
        A1 getSpecialCellsOrNullObject('Formulas').cellCount -> 8
        A:F getSpecialCellsOrNullObject('Constants', 'Numbers').address -> 'Sales!A2:A7,Sales!D2:E7'
        A:F getSpecialCellsOrNullObject('Formulas', 'Errors').isNullObject -> true
        H1 formulas = [['=SEQUENCE(2)']]
        H1:H2 hasSpill -> true
        H1:H3 savedAsArray -> null
        F2 hasSpill -> false
        H2 getSpillParentOrNullObject().address -> 'Sales!H1'
        1:1 insert('Down')
        H1:H3 values -> [[''], [1], [2]]",
    );
}

#[test]
fn a_read_sees_every_earlier_write_whatever_was_read_before() {
    script(
        &mut sample(),
        "
        /names.add('Rate', '=0.5')
        H1:J1 formulas = [['=F8*Rate', '=IF(H1>1, H1, 0)', '=SUM(OFFSET(D2,0,0,2))']]
        D2 values = [[0]]
        I1 values -> [[2477.5]]
        D3 values = [[0]]
        F3 values -> [[0]]
        H1:J1 values -> [[1967.5, 1967.5, 0]]",
    );
}

#[test]
fn dutch_excel_only_changes_what_is_shown() {
    let mut excel = sample();
    excel.host.document.localise(Locale::Dutch).unwrap();
    script(
        &mut excel,
        "
        /application.cultureInfo.name -> 'nl-NL'
        /application.decimalSeparator -> ','
        H1:M1 formulas = [[1.5, '=1/0', false, '4/3/2025', '=ROUND(1.25,1)', 'Mar 2025']]
        F1:M1 text -> [['Revenue', '', '1,5', '#DEEL/0!', 'ONWAAR', '3-4-2025', '1,3', 'mrt-25']]
        F2 text -> [['1.740,00']]
        I1 values -> [['#DIV/0!']]
        F2 numberFormat -> [['#,##0.00']]",
    );
}

#[test]
fn protection_has_options() {
    script(
        &mut Excel::open(
            &with(r#"<sheetProtection sheet="1" insertRows="0" deleteRows="0"/>"#),
            Profile::Windows,
        ),
        "
        2:2 insert('Down')
        2:2 delete('Up') !! AccessDenied
        B:B insert('Right') !! AccessDenied
        2:2 setRowProperties([{'rowHidden': true}]) !! AccessDenied
        A1:F8 sort.apply([{'key': 0}]) !! AccessDenied
        A1 clear('Contents') !! AccessDenied",
    );
}

#[test]
#[ignore = "a measurement"]
fn a_hundred_thousand_rows() {
    let mut excel = sample();
    excel.run("worksheets.add('Big').name");
    excel.run("worksheets.add('Table').tables.add('A1:J2', true).name");
    for (pass, sheet, is_checked) in
        [("write", "Big", false), ("rewrite", "Big", true), ("grow a table", "Table", true)]
    {
        let mut times = std::collections::BTreeMap::<&str, Vec<u128>>::new();
        for top in (1..100_000).step_by(2000) {
            let range = format!("worksheets.getItem('{sheet}').getRange('A{top}:J{}')", top + 1999);
            let row = |row| {
                json!([
                    row,
                    1.5,
                    "text",
                    "more",
                    5,
                    6,
                    7,
                    8,
                    true,
                    format!("=IF(A{row}>0,ROUND(A{row}*B{row},2),0)")
                ])
            };
            let write = format!("formulas = {}", (top..top + 2000).map(row).collect::<Value>());
            let reads = [
                "values",
                "formulas",
                "text",
                "getCellProperties({'hyperlink': true})",
                "getUsedRangeOrNullObject(true).address",
                "getSpecialCellsOrNullObject('Formulas', 'Errors').isNullObject",
            ];
            let steps = [("write", &*write)]
                .into_iter()
                .chain(reads.into_iter().filter(|_| is_checked).map(|read| (read, read)));
            for (name, step) in steps {
                let start = std::time::Instant::now();
                excel.run(&format!("{range}.{step}"));
                times.entry(name).or_default().push(start.elapsed().as_millis());
            }
        }
        for (name, ms) in times.iter() {
            println!("{pass}: {name}: {} {} {} ms", ms[1], ms[25], ms[49]);
        }
    }
    excel.check("tables[0].getRange().address", "'Table!A1:J100000'");
    excel.run("worksheets.getItem('Table').delete()");
    for step in [
        "getUsedRangeOrNullObject(true).address",
        "getRange('A:J').getSpecialCellsOrNullObject('Constants', 'Text').address",
        "getRange('2:2').delete('Up')",
        "getRange('J9').values",
        "getRange('A:J').sort.apply([{'key': 0, 'ascending': false}])",
    ] {
        let start = std::time::Instant::now();
        excel.run(&format!("worksheets.getItem('Big').{step}"));
        println!("{step}: {:?}", start.elapsed());
    }
    let start = std::time::Instant::now();
    let file = excel.save();
    let saving = start.elapsed();
    Excel::open(&file, Profile::Windows)
        .check("worksheets.getItem('Big').getRange('J1').values", "[[150000]]");
    println!("save: {saving:?}, and open: {:?}", start.elapsed());
}
