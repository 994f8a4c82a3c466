use serde_json::json;
use workbench::excel::Workbook;
use workbench::profile::Profile;
use workbench::protocol::Document;

use crate::client::Office;
use crate::files::{XLSX, changed_parts, edited, part};

pub type Excel = Office<Workbook>;

pub const SALES: &str = "xl/worksheets/sheet1.xml";
pub const BOOK: &str = "xl/workbook.xml";

pub fn at(address: &str, rest: &str) -> String {
    format!("worksheets.getItem('Sales').getRange('{address}').{rest}")
}

pub fn sample() -> Excel {
    Excel::open(XLSX, Profile::Windows)
}

/// The sample, with `xml` after the cells of its first sheet.
pub fn with(xml: &str) -> Vec<u8> {
    edited(XLSX, SALES, "</sheetData>", &format!("</sheetData>{xml}"))
}

#[test]
fn strings_are_parsed_as_if_typed() {
    let mut excel = sample();
    let cases = [
        ("'007", json!("007"), "General"),
        ("'=SUM(", json!("=SUM("), "General"),
        ("007", json!(7), "General"),
        ("-1.5", json!(-1.5), "General"),
        ("(5)", json!(-5), "General"),
        ("1,200", json!(1200), "#,##0"),
        ("1,5", json!("1,5"), "General"),
        ("7%", json!(0.07), "0%"),
        ("1e3", json!(1000), "0.00E+00"),
        ("12345678901234567", json!(12345678901234500.0), "General"),
        ("true", json!(true), "General"),
        ("2025-08-19", json!(45888), "m/d/yyyy"),
        ("1/2/2023", json!(44928), "m/d/yyyy"),
        ("Mar 2025", json!(45717), "mmm-yy"),
        ("19-8-2025", json!("19-8-2025"), "General"),
        ("6:00 PM", json!(0.75), "h:mm AM/PM"),
        ("+D2", json!(120), "General"),
        ("-", json!("-"), "General"),
        ("=DATE(2025,4,3)", json!(45750), "m/d/yyyy"),
        ("", json!(""), "General"),
    ];
    for (row, (input, value, format)) in cases.into_iter().enumerate() {
        let cell = format!("H{}", row + 1);
        excel.run(&at(&cell, &format!("formulas = [['{}']]", input.replace('\'', "`"))));
        assert_eq!(excel.run(&at(&cell, "values")), json!([[value]]), "{input}");
        assert_eq!(excel.run(&at(&cell, "numberFormat")), json!([[format]]), "{input}");
    }
}

#[test]
fn a_text_cell_takes_any_string_as_text() {
    let mut excel = sample();
    excel.run(&at("H1:I1", "numberFormat = [['@', '@']]"));
    excel.run(&at("H1:I1", "formulas = [['007', '=1+1']]"));
    excel.check(&at("H1:I1", "values"), "[['007', '=1+1']]");
}

#[test]
fn a_formula_reads_back_as_excel_spells_it_and_a_broken_one_is_refused() {
    let mut excel = sample();
    excel.run(&at("H1", r"formulas = [['=(sum(d2:d3) + 1) & \'a1(\'']]"));
    excel.check(&at("H1", "formulas"), r"[['=(SUM(D2:D3) + 1) & \'a1(\'']]");
    for formula in ["=SUM(", "=SUM(A1", "=1+", "=A1)", "=1,5", "=A1 B1", "- item one"] {
        excel.refuses(&at("H1", &format!("formulas = [['{formula}']]")), "InvalidArgument");
    }
}

#[test]
fn null_skips_a_cell_and_the_array_must_fit() {
    let mut excel = sample();
    excel.run(&at("C2:E2", "formulas = [['', 10, null]]"));
    excel.check(&at("A2:F2", "values"), "[[46083, 'North', '', 10, 14.5, 145]]");
    excel.check(&at("A2:C2", "valueTypes"), "[['Double', 'String', 'Empty']]");
    excel.check(&at("A2:B2", "text"), "[['2026-03-02', 'North']]");
    excel.refuses(&at("C2:E2", "formulas = [[1, 2]]"), "InvalidArgument");
}

#[test]
fn office_js_can_cut_a_large_write_into_rows() {
    let mut excel = sample();
    excel.run(&at("B2:C9", "_ValidateArraySize(8, 2)"));
    excel.refuses(&at("B2:C9", "_ValidateArraySize(8, 3)"), "InvalidArgument");
    let last = excel.keep(&at("B2:C9", "getRow(3)"));
    excel.check(
        &at("B2:C9", &format!("getRow(1).getBoundingRect('{last}').address")),
        "'Sales!B3:C5'",
    );
}

#[test]
fn a_spill_has_one_formula_and_can_be_blocked() {
    let mut excel = sample();
    excel.run(&at("H1", "formulas = [['=SEQUENCE(2)']]"));
    excel.check(&at("H1:H2", "values"), "[[1], [2]]");
    excel.check(&at("H1:H2", "formulas"), "[['=SEQUENCE(2)'], ['']]");
    excel.run(&at("H2", "formulas = [['x']]"));
    excel.check(&at("H1:H2", "values"), "[['#SPILL!'], ['x']]");
    excel.run(&at("H2", "formulas = [['']]"));
    excel.check(&at("H1:H2", "values"), "[[1], [2]]");
}

#[test]
fn a_legacy_array_can_only_be_overwritten_whole() {
    let array = r#"<row r="9"><c r="A9"><f t="array" ref="A9:B9">D2:E2*2</f><v>240</v></c><c r="B9"><v>29</v></c></row>"#;
    let mut excel =
        Excel::open(&edited(XLSX, SALES, "</sheetData>", &format!("{array}$0")), Profile::Windows);
    excel.check(&at("A9:B9", "formulas"), "[['=D2:E2*2', '=D2:E2*2']]");
    excel.refuses(&at("B9", "formulas = [[1]]"), "InvalidOperation");
    excel.run(&at("A9:B9", "formulas = [[1, 2]]"));
    excel.check(&at("A9:B9", "values"), "[[1, 2]]");
}

#[test]
fn both_date_systems_work() {
    sample().check("functions.date(2000, 1, 1).value", "36526.0");
    let file = edited(XLSX, BOOK, "<bookViews>", r#"<workbookPr date1904="1"/>$0"#);
    let mut excel = Excel::open(&file, Profile::Windows);
    excel.check("functions.date(2000, 1, 1).value", "35064.0");
    excel.run(&at("A2", "formulas = [['2000-01-01']]"));
    excel.check(&at("A2", "values"), "[[35064]]");
    excel.check(&at("A2", "text"), "[['2000-01-01']]");
}

#[test]
fn manual_calculation_leaves_dependents_stale() {
    let mut excel =
        Excel::open(&edited(XLSX, BOOK, "<calcPr", r#"$0 calcMode="manual""#), Profile::Windows);
    excel.check("application.calculationMode", "'Manual'");
    excel.run(&at("D2:G2", "formulas = [[1, null, null, '=D2+1']]"));
    excel.check(&at("F2:G2", "values"), "[[1740, 2]]");
}

#[test]
fn a_result_that_ironcalc_cannot_calculate_is_read_from_the_file() {
    let mut excel = Excel::open(&edited(XLSX, SALES, r"D2\*E2", "CUBEVALUE(D2)"), Profile::Windows);
    excel.run(&at("H1", "formulas = [[1]]"));
    excel.check(&at("F2", "values"), "[[1740]]");
    excel.check(&at("F2", "formulas"), "[['=CUBEVALUE(D2)']]");
}

#[test]
fn unbounded_and_huge_ranges_read_null() {
    let mut excel = sample();
    excel.check(&at("A:B", "address"), "'Sales!A:B'");
    for address in ["A:B", "1:1", "A1:F1000000"] {
        excel.check(&at(address, "values"), "null");
        excel.refuses(&at(address, "formulas = [[1]]"), "InvalidArgument");
    }
    for address in ["A0", "XFE1", "A1048577", "A", "Targets!A1", "A1,B2", ""] {
        excel.refuses(&at(address, "address"), "InvalidArgument");
    }
}

#[test]
fn the_used_range_counts_formats_unless_told_not_to() {
    let mut excel = sample();
    excel.run(&at("H10", "numberFormat = [['0.0']]"));
    excel.check("worksheets[0].getUsedRangeOrNullObject().address", "'Sales!A1:H10'");
    excel.check("worksheets[0].getUsedRangeOrNullObject(true).address", "'Sales!A1:F8'");
    excel.host.document.type_text("Targets!A1:D4", "").unwrap();
    excel.check("worksheets[1].getUsedRangeOrNullObject(true).isNullObject", "true");
}

#[test]
fn protection_guards_locked_cells_and_all_formats() {
    let unlocked = r#"$1><protection locked="0"/></xf>"#;
    let file = edited(
        &with(r#"<sheetProtection sheet="1"/>"#),
        "xl/styles.xml",
        r#"(<xf numFmtId="164"[^>]*)/>"#,
        unlocked,
    );
    let mut excel = Excel::open(&file, Profile::Windows);
    excel.check("worksheets[0].protection.protected", "true");
    excel.check(&at("A2:A3", "format.protection.locked"), "false");
    excel.check(&at("A:A", "format.protection.locked"), "null");
    excel.refuses(&at("A2:B2", "formulas = [[1, 2]]"), "AccessDenied");
    excel.refuses(&at("A2", "numberFormat = [['0']]"), "AccessDenied");
    excel.run(&at("A2:B2", "formulas = [['`x', null]]"));
    excel.check(&at("A2", "format.protection.locked"), "false");
}

#[test]
fn a_write_across_a_filter_is_misplaced() {
    let filter = r#"<autoFilter ref="A1:F7"><filterColumn colId="1"><filters blank="1"/></filterColumn></autoFilter>"#;
    let hide = |file: &[u8]| {
        Excel::open(&edited(file, SALES, r#"<row r="3""#, r#"$0 hidden="1""#), Profile::Windows)
    };
    for (mut excel, expected) in
        [(hide(&with(filter)), "[[1], [85], [1], [2]]"), (hide(XLSX), "[[1], [2], [3], [4]]")]
    {
        excel.check(&at("D2:D5", "rowHidden"), "null");
        excel.check(&at("D3", "rowHidden"), "true");
        excel.run(&at("D2:D5", "formulas = [[1], [2], [3], [4]]"));
        excel.check(&at("D2:D5", "values"), expected);
    }
}

#[test]
fn merges_are_missed_from_inside_and_limited_to_512() {
    let merges: String =
        (1..=513).map(|row| format!(r#"<mergeCell ref="H{row}:I{row}"/>"#)).collect();
    let file = with(&format!("<mergeCells>{merges}</mergeCells>"));
    let mut excel = Excel::open(&file, Profile::Windows);
    excel.check(&at("H1:H2", "getMergedAreasOrNullObject().address"), "'Sales!H1:I1,Sales!H2:I2'");
    excel.check(&at("I1", "getMergedAreasOrNullObject().isNullObject"), "true");
    excel.check(&at("H1:H512", "getMergedAreasOrNullObject().isNullObject"), "false");
    excel.refuses(&at("H1:H513", "getMergedAreasOrNullObject().address"), "GeneralException");
    for (mut excel, expected) in [(excel, "[['']]"), (Excel::open(&file, Profile::Web), "[['x']]")]
    {
        excel.run(&at("I1", "formulas = [['x']]"));
        excel.check(&at("I1", "values"), expected);
    }
}

#[test]
fn the_web_limits_a_response_to_five_megabytes() {
    for (profile, code) in
        [(Profile::Web, Some("ResponsePayloadSizeLimitExceeded")), (Profile::Windows, None)]
    {
        let mut excel = Excel::open(XLSX, profile);
        excel.host.document.type_text("Sales!H1:H200", &"x".repeat(30_000)).unwrap();
        assert_eq!(excel.eval(&at("H1:H200", "values")).err().as_deref(), code);
    }
}

#[test]
fn a_saved_workbook_reads_the_same_and_keeps_its_other_parts() {
    let mut excel = sample();
    excel.run(&at("A1:C1", "formulas = [[null, null, 'Item']]"));
    assert_eq!(changed_parts(XLSX, &excel.save()), [SALES]);

    excel.run(&at("G10:L10", r"formulas = [['`007', '=SEQUENCE(2)', '5%', true, '#N/A', ' a<b']]"));
    excel.run(&at("D2", "formulas = [[1]]"));
    excel.run(&at("E2", "numberFormat = [['0.000']]"));
    let mut reopened = Excel::open(&excel.save(), Profile::Windows);
    for property in ["values", "formulas", "numberFormat", "valueTypes"] {
        assert_eq!(
            reopened.run(&at("A1:L11", property)),
            excel.run(&at("A1:L11", property)),
            "{property}"
        );
    }
    excel.run(&at("G10", r"formulas = [['\u0001_x0041_']]"));
    assert!(part(&excel.save(), SALES).contains(">_x0001__x005F_x0041_<"));
    assert!(part(&excel.save(), "xl/worksheets/sheet2.xml").contains("<v>854.5</v>"));
}

#[test]
fn overwriting_the_source_of_a_shared_formula_keeps_the_others() {
    let file =
        edited(XLSX, SALES, r"<f>D2\*E2</f>", r#"<f t="shared" ref="F2:F3" si="0">D2*E2</f>"#);
    let mut excel = Excel::open(
        &edited(&file, SALES, r"<f>D3\*E3</f>", r#"<f t="shared" si="0"/>"#),
        Profile::Windows,
    );
    excel.run(&at("F2", "formulas = [[1]]"));
    Excel::open(&excel.save(), Profile::Windows)
        .check(&at("F2:F3", "formulas"), "[[1], ['=D3*E3']]");
}

#[test]
fn the_user_and_the_add_in_share_the_selection() {
    let mut excel = Excel::open(&edited(XLSX, BOOK, "Targets", "Q1, 'plan'"), Profile::Windows);
    excel.host.document.select("'Q1, ''plan'''!B2:A1,D4").unwrap();
    excel.check("getSelectedRanges().address", "'`Q1, ``plan```!A1:B2,`Q1, ``plan```!D4'");
    excel.check("worksheets.getActiveWorksheet().name", "'Q1, `plan`'");
    excel.run(&at("TotalRevenue", "select()"));
    assert_eq!(excel.host.document.selection(), "Sales!F8");
    assert!(excel.host.document.select("Nowhere!A1").is_err());
}

#[test]
fn ranges_are_measured_and_found() {
    let mut excel = sample();
    excel.check(&at("B2:D3", "rowCount"), "2");
    excel.check(&at("B2:D3", "columnCount"), "3");
    excel.check(&at("B2:D3", "getCell(5, 1).address"), "'Sales!C7'");
    excel.refuses(&at("B2", "getCell(-2, 0).address"), "InvalidArgument");
    excel.check("worksheets.getFirst().getUsedRange().address", "'Sales!A1:F8'");
    excel.host.document.select("Sales!B2:C3").unwrap();
    excel.check("getSelectedRange().address", "'Sales!B2:C3'");
    excel.host.document.select("Sales!B2,D4").unwrap();
    excel.refuses("getSelectedRange().address", "InvalidSelection");
}

#[test]
fn bold_and_fills_are_read_set_and_saved() {
    let mut excel = sample();
    excel.check(&at("A1:B1", "format.fill.color"), "'#21603F'");
    excel.check(&at("A2", "format.fill.color"), "'#FFFFFF'");
    excel.check(&at("A1:A2", "format.font.bold"), "null");
    excel.run(&at("A1", "format.font.bold = false"));
    excel.run(&at("A2:B2", "format.font.bold = true"));
    excel.run(&at("B2:B3", "format.fill.color = 'orange'"));
    excel.refuses(&at("B2", "format.fill.color = '#12'"), "InvalidArgument");
    for mut excel in [Excel::open(&excel.save(), Profile::Windows), excel] {
        excel.check(&at("A1", "format.font.bold"), "false");
        excel.check(&at("A2:B2", "format.font.bold"), "true");
        excel.check(&at("B2:B3", "format.fill.color"), "'#FFA500'");
    }
    let mut protected = Excel::open(&with(r#"<sheetProtection sheet="1"/>"#), Profile::Windows);
    protected.refuses(&at("A2", "format.font.bold = true"), "AccessDenied");
}

#[test]
fn sheets_are_added_calculated_and_saved() {
    let mut excel = sample();
    excel.check("worksheets.add().getUsedRange().address", "'Sheet1!A1'");
    excel.run("worksheets.add('Q & A').getRange('A1').values = [['=Sales!D2']]");
    excel.run(&at("H1", "values = [['=`Q & A`!A1+1']]"));
    excel.refuses("worksheets.add('SALES')", "ItemAlreadyExists");
    excel.refuses("worksheets.add('a/b')", "InvalidArgument");
    excel.check("worksheets.getActiveWorksheet().name", "'Sales'");
    let mut excel = Excel::open(&excel.save(), Profile::Windows);
    excel.check("worksheets[*].name", "['Sales', 'Targets', 'Sheet1', 'Q & A']");
    excel.check(&at("H1", "values"), "[[121]]");
}

#[test]
fn phonetic_runs_are_not_read_and_outlive_formatting() {
    let row = r#"<row r="20"><c r="A20" t="inlineStr"><is><t>山</t><rPh sb="0" eb="1"><t>ヤマ</t></rPh></is></c></row>"#;
    let mut excel = Excel::open(
        &edited(XLSX, SALES, "</sheetData>", &format!("{row}</sheetData>")),
        Profile::Windows,
    );
    excel.check(&at("A20", "values"), "[['山']]");
    excel.run(&at("A20", "format.font.bold = true"));
    assert!(part(&excel.save(), SALES).contains("ヤマ"));
}
