//! Excel: rows, columns, names and sheets.

use workbench::profile::Profile;

use crate::corpus::corpus;
use crate::excel::{BOOK, Excel, at, sample};
use crate::excel_cells::{check_saved, dump, script};
use crate::files::{XLSX, edited};

#[test]
fn references_follow_inserted_and_deleted_lines() {
    let mut excel = sample();
    let moving = excel.keep(&at("D8", "getCell(0, 0)"));
    script(
        &mut excel,
        r"
        H1:J1 formulas = [['=( $D$3 + 1 ) & \'D3\'', '=SUM(D3:D4, D:D)', '=Targets!B3']]
        /worksheets.getItem('Targets').getRange('H1').formulas = [['=sales!d4']]
        H3:H5 merge()
        2:2 setRowProperties([{'format': {'rowHeight': 30}}])
        3:4 insert('Down')
        H1:J1 formulas -> [['=( $D$5 + 1 ) & \'D3\'', '=SUM(D5:D6, D:D)', '=Targets!B3']]
        A4 numberFormat -> [['yyyy-mm-dd']]
        A4 height -> 30
        /names.getItem('TotalRevenue').formula -> '=Sales!$F$10'
        3:5 delete('Up')
        H1:I1 formulas -> [['=( #REF! + 1 ) & \'D3\'', '=SUM(D3:D3, D:D)']]
        H:H getMergedAreasOrNullObject().address -> 'Sales!H3:H4'
        F7 formulas -> [['=SUM(F2:F6)']]
        F7 values -> [[5675]]
        /worksheets.getItem('Targets').getRange('H1').formulas -> [['=Sales!D3']]
        F:F delete('Left')
        /names.getItem('TotalRevenue').formula -> '=Sales!#REF!'
        A1048576 values = [[1]]
        1:1 insert('Down') !! InsertDeleteConflict
        A1048576 clear()
        G3 insert('Right') !! InvalidOperation
        D2 insert('Down')
        D8 formulas -> [['=SUM(D3:D7)']]",
    );
    excel.check(&format!("{moving}.address"), "'Sales!D8'");
    check_saved(&mut excel);
}

#[test]
fn names_have_scopes_and_print_settings_are_names() {
    let mut excel = sample();
    script(
        &mut excel,
        "
        .names.add('TotalRevenue', '=$D$8', 'units')
        H1 formulas = [['=totalrevenue']]
        H1 values -> [[910]]
        .names[0].delete()
        H1 values -> [[6695]]
        /names.add('totalrevenue', '=1') !! ItemAlreadyExists
        /names.add('Q1', '=1') !! InvalidArgument
        /names.add('Broken', '=SUM(') !! InvalidArgument
        /names[0].visible = false
        .pageLayout.setPrintArea('A1:B2, D4')
        .pageLayout.setPrintTitleRows('$1:$2')
        .names[*].formula -> ['=Sales!$A$1:$B$2,Sales!$D$4', '=Sales!$1:$2']
        .pageLayout.zoom = {'horizontalFitToPages': 1, 'verticalFitToPages': 0}
        .pageLayout.zoom -> {'scale': null, 'horizontalFitToPages': 1, 'verticalFitToPages': 0}
        .pageLayout.zoom = {'scale': 5} !! InvalidArgument
        .pageLayout.paperSize = 'A4'
        .pageLayout.orientation = 'Landscape'
        .freezePanes.freezeAt('1:2')
        1:1 insert('Down')
        .freezePanes.getLocationOrNullObject().address -> 'Sales!1:3'
        .pageLayout.getPrintTitleRowsOrNullObject().address -> 'Sales!2:3'",
    );
    check_saved(&mut excel);
    script(
        &mut excel,
        ".names.getItem('Print_Area').delete() \n \
         .pageLayout.getPrintAreaOrNullObject().isNullObject -> true",
    );
}

#[test]
fn sheets_are_renamed_moved_copied_and_deleted() {
    let mut excel = sample();
    let cell = excel.keep(&at("F8", "getCell(0, 0)"));
    let id = excel.run("worksheets.add('Brief').id");
    script(
        &mut excel,
        "
        /worksheets[2].delete()
        H1 formulas = [['=Targets!A1']]
        .Gridlines = false
        .tabColor = '#FF0000'
        .copy('End').name -> 'Sales (2)'
        /worksheets[2].names[*].formula -> ['=`Sales (2)`!$F$8']
        /worksheets[2].showGridlines -> false
        /worksheets[1].name = 'Q1 plan'
        H1 formulas -> [['=`Q1 plan`!A1']]
        .position = 2
        /worksheets[*].name -> ['Q1 plan', 'Sales (2)', 'Sales']
        /worksheets[1].visibility = 'VeryHidden'
        /worksheets[1].tabColor -> null
        /worksheets[1].delete() !! InvalidOperation
        /worksheets[0].delete()
        H1 formulas -> [['=#REF!A1']]
        H1 values -> [['#REF!']]
        .visibility = 'Hidden' !! InvalidOperation",
    );
    excel.check(&format!("{cell}.values"), "[[6695]]");
    assert_ne!(excel.run("worksheets.add('Brief').id"), id);
    check_saved(&mut excel);
    let locked = edited(XLSX, BOOK, "<bookViews>", r#"<workbookProtection lockStructure="1"/>$0"#);
    script(
        &mut Excel::open(&locked, Profile::Windows),
        "/protection.protected -> true \n .name = 'x' !! AccessDenied",
    );
}

#[test]
fn an_insertion_and_its_deletion_leave_every_workbook_as_it_was() {
    for (name, file) in corpus("xlsx").into_iter().flatten() {
        let mut excel = Excel::open(&file, Profile::Windows);
        let before = dump(&mut excel);
        let count = excel.run("worksheets[*].name").as_array().unwrap().len();
        let each = |excel: &mut Excel, steps: [&str; 2]| {
            for sheet in 0..count {
                for step in steps.iter() {
                    drop(excel.run(&format!("worksheets[{sheet}].{step}")));
                }
            }
        };
        each(&mut excel, ["getRange('1:2').insert('Down')", "getRange('A:A').insert('Right')"]);
        check_saved(&mut excel);
        each(&mut excel, ["getRange('1:2').delete('Up')", "getRange('A:A').delete('Left')"]);
        let after = dump(&mut excel);
        for (before, after) in
            before["sheets"].as_array().unwrap().iter().zip(after["sheets"].as_array().unwrap())
        {
            for (key, value) in before.as_object().unwrap().iter() {
                assert_eq!(&after[key], value, "{name}: {key}");
            }
        }
    }
}
