//! Excel: tables, filters, rules, charts, pivot tables and slicers.

use serde_json::json;
use workbench::profile::Profile;
use workbench::protocol::Document;

use crate::corpus::corpus;
use crate::excel::{Excel, SALES, at, sample};
use crate::excel_cells::{check_saved, dump, script};
use crate::files::{XLSX, edited, has_libreoffice};
use crate::validity::errors;

fn range(excel: &mut Excel, address: &str) -> String {
    excel.keep(&at(address, "getUsedRange()"))
}

#[track_caller]
fn check_valid(excel: &mut Excel, name: &str) {
    assert_eq!(errors(name, &excel.save()), "[]");
}

#[test]
fn a_table_keeps_its_headers_and_references_as_it_changes() {
    let mut excel = sample();
    script(&mut excel, "
        8:8 clear()
        B1:C1 values = [[2024, '2024']]
        .tables.add('A1:F7', true).name = 'Orders'
        A1:C1 values -> [['Date', '2024', '20242']]
        .tables.add('F7:G9', true) !! InvalidOperation
        /tables[0].name = 'TotalRevenue' !! ItemAlreadyExists
        /tables[0].style = 'Blue' !! InvalidArgument
        G1:G2 formulas = [['Per unit'], ['=[@revenue] / [@Units]']]
        A8:D8 values = [[1, null, null, 90]]
        /tables[0].getRange().address -> 'Sales!A1:G8'
        J1:K1 formulas = [['=SUM(orders[Units])', '=ROWS(Orders)']]
        D1 values = [['Units [sold]']]
        G2:K2 formulas -> [['=[@Revenue] / [@[Units `[sold`]]]', '', '', '', '']]
        J1:K1 values -> [[1000, 7]]
        /tables[0].showTotals = true
        G9 formulas -> [['=SUBTOTAL(109,[Per unit])']]
        3:3 delete('Up')
        C:C insert('Right')
        /tables[0].columns[*].name -> ['Date', '2024', 'Column1', '20242', 'Units [sold]', 'Price', 'Revenue', 'Per unit']
        K1:L1 values -> [[915, 6]]");
    check_saved(&mut excel);
    check_valid(&mut excel, "table.xlsx");
    script(
        &mut excel,
        "
        /tables[0].showTotals = false
        /tables[0].resize('A1:H5')
        /tables[0].resize('A2:H5') !! InvalidArgument
        /tables[0].convertToRange().address -> 'Sales!A1:H5'
        H2 formulas -> [['=Sales!$G2 / Sales!$E2']]
        K1 formulas -> [['=SUM(Sales!$E$2:$E$5)']]
        A2 format.fill.pattern -> 'Solid'
        A11:B11 values = [[1, 2]]
        .tables.add('A11:B11', false).style = ''
        /tables[0].convertToRange().values -> [['Column1', 'Column2'], [1, 2]]
        A11 format.fill.pattern -> 'None'",
    );
    check_saved(&mut excel);
}

#[test]
fn formulas_see_the_rows_that_a_table_gains() {
    script(
        &mut sample(),
        "
        H1:I2 values = [['In', 'Out'], [1, '']]
        .tables.add('H1:I2', true).name
        I2 formulas = [['=[@In]*2']]
        H3:I3 formulas = [[2, '=[@In]*2']]
        K1 formulas = [['=SUM(Table1[Out])']]
        K1 values -> [[6]]
        H4:I4 formulas = [[3, '=[@In]*2']]
        K1 values -> [[12]]",
    );
}

#[test]
fn filters_hide_rows() {
    let mut excel = sample();
    let before = dump(&mut excel);
    script(
        &mut excel,
        "
        H1 formulas = [['=SUBTOTAL(3,B2:B7)']]
        .autoFilter.apply('A1:F7', 1, {'filterOn': 'Values', 'values': ['north']})
        A2 rowHidden -> false
        A3 rowHidden -> true
        .autoFilter.isDataFiltered -> true
        .autoFilter.apply('A1:F7', 3, {'filterOn': 'Custom', 'criterion1': '>=120', 'criterion2': '<121'})
        H1 values -> [[1]]
        .autoFilter.apply('A1:F7', 9, {'filterOn': 'Custom', 'criterion1': '=1'}) !! InvalidArgument
        .autoFilter.apply('A1:F7', 0, {'filterOn': 'Top'}) !! InvalidArgument
        A:A insert('Right')",
    );
    assert_eq!(excel.run("worksheets[0].autoFilter.criteria")[3]["criterion2"], "<121");
    check_saved(&mut excel);
    check_valid(&mut excel, "filter.xlsx");
    script(
        &mut excel,
        "
        A:A delete('Left')
        .tables.add('A1:F7', true).columns.getItemAt(3).filter.apply({'filterOn': 'TopItems', 'criterion1': '2'})
        .autoFilter.getRangeOrNullObject().isNullObject -> true
        H1 values -> [[2]]
        /tables[0].clearFilters()
        /tables[0].columns[1].filter.apply({'filterOn': 'Custom', 'criterion1': '<>*t*'})
        H1 values -> [[0]]
        /tables[0].style = ''
        /tables[0].convertToRange().address
        H1 clear()",
    );
    assert_eq!(dump(&mut excel), before);
}

#[test]
fn conditional_formats_are_ordered_and_follow_their_cells() {
    let mut excel = sample();
    script(&mut excel, "
        D2:D7 conditionalFormats.add('Custom').custom.rule.formula = '=$d2>e2'
        D2 conditionalFormats[0].custom.format.fill.color = '#FFC7CE'
        D2 conditionalFormats[0].custom.format.font.bold = true
        D2 conditionalFormats[0].custom.format.font.color -> null
        D2:E7 conditionalFormats.add('CellValue').cellValue.rule = {'operator': 'Between', 'formula1': '1', 'formula2': '=$E$4'}
        F:F conditionalFormats.add('DataBar').dataBar.positiveFormat.fillColor = 'green'
        E2:E7 conditionalFormats.add('ColorScale').colorScale.criteria = {'minimum': {'type': 'LowestValue', 'color': 'red'}, 'maximum': {'type': 'Percent', 'formula': '90', 'color': 'blue'}}
        A:F conditionalFormats[*].type -> ['ColorScale', 'DataBar', 'CellValue', 'Custom']
        A:F conditionalFormats[0].priority = -1
        A:F conditionalFormats[*].stopIfTrue -> [null, false, false, null]
        A:F conditionalFormats[0].custom.rule.formula !! InvalidOperation
        D2 conditionalFormats[0].cellValue.rule = {'operator': 'Above', 'formula1': '1'} !! InvalidArgument
        2:2 delete('Up')
        D2 conditionalFormats[0].cellValue.rule -> {'formula1': '=1', 'formula2': '=$E$3', 'operator': 'Between'}
        D2 clear('Formats')
        D3 conditionalFormats[1].custom.rule.formula -> '=$D3>E3'
        D3 conditionalFormats[1].getRanges().address -> 'Sales!D3:D6'");
    check_saved(&mut excel);
    check_valid(&mut excel, "formats.xlsx");
    script(&mut excel, "F1 conditionalFormats[0].delete() \n F:F conditionalFormats[*].type -> []");
}

#[test]
fn validation_is_read_and_checked_but_blocks_nothing() {
    let mut excel = sample();
    script(
        &mut excel,
        "
        D2:D9 dataValidation.rule = {'wholeNumber': {'operator': 'LessThan', 'formula1': 1000}}
        D2:D9 dataValidation.errorAlert = {'message': 'No', 'showAlert': true, 'style': 'Warning', 'title': ''}
        B2:B3 dataValidation.rule = {'list': {'inCellDropDown': true, 'source': 'North, West'}}
        E2:E4 dataValidation.rule = {'custom': {'formula': '=E2<D2'}}
        A2 dataValidation.rule = {'date': {'operator': 'GreaterThan', 'formula1': '2030-01-01T00:00:00.000Z'}}
        D3:D4 values = [[1.5], ['x']]
        A:F dataValidation.getInvalidCellsOrNullObject().address -> 'Sales!A2,Sales!B3,Sales!D3:E3,Sales!D4,Sales!D8'
        .getUsedRange().address -> 'Sales!A1:F8'
        D1:D2 dataValidation.type -> 'MixedCriteria'
        D2:E2 dataValidation.type -> 'Inconsistent'
        D2:E2 dataValidation.rule -> null
        H1 dataValidation.rule = {'decimal': {'operator': 'Between', 'formula1': 1}} !! InvalidArgument
        H1 dataValidation.rule = {'number': {}} !! InvalidArgument
        E2 dataValidation.clear()
        E2 dataValidation.type -> 'None'",
    );
    assert_eq!(excel.run(&at("E4", "dataValidation.rule"))["custom"], json!({"formula": "=E4<D4"}));
    assert_eq!(excel.run(&at("A2", "dataValidation.rule"))["date"]["formula1"], "1/1/2030");
    check_saved(&mut excel);
    check_valid(&mut excel, "validation.xlsx");
}

#[test]
fn charts_are_made_changed_and_saved() {
    let mut excel = sample();
    let data = range(&mut excel, "C1:E7");
    let prices = range(&mut excel, "F2:F7");
    script(
        &mut excel,
        &format!(
            "
        .charts.add('ColumnClustered', '{data}').title.text = 'A & B'
        .charts[0].series[*].name -> ['Units', 'Price']
        .charts[0].series.getItemAt(1).getDimensionDataSourceString('Categories') -> 'Sales!$C$2:$C$7'
        .charts[0].axes.valueAxis.title.text = 'Units'
        .charts[0].series.add('More').setValues('{prices}')
        .charts[0].series.getItemAt(0).delete()
        .charts[0].top = 151.5
        1:2 insert('Down')
        .charts[0].top -> 181.5
        .charts[0].height -> 216
        .charts[0].chartType = 'XYScatter'
        .charts[0].chartType -> 'XYScatter'
        .charts[0].series.getItemAt(1).getDimensionDataSourceString('YValues') -> 'Sales!$F$4:$F$9'
        .charts.add('Pie', '{prices}').legend.visible = false
        .charts[1].axes.valueAxis.title.text !! InvalidOperation
        .charts[1].legend.position -> null
        .charts.add('Line', '{data}', 'Rows').name = 'Trend'
        .charts.add('BarStacked', '{data}').delete()
        .charts[*].chartType -> ['XYScatter', 'Pie', 'Line']
        .copy('End').name
        /worksheets[2].charts[2].series.getItemAt(0).getDimensionDataSourceString('Values') -> '`Sales (2)`!$D$4:$E$4'"
        ),
    );
    assert!(
        excel.run("worksheets[0].charts[0].getImage(300)").as_str().unwrap().starts_with("iVBOR")
    );
    check_saved(&mut excel);
    check_valid(&mut excel, "charts.xlsx");
    if has_libreoffice() {
        assert!(workbench::libreoffice::pdf(&excel.save(), "xlsx").unwrap().starts_with(b"%PDF"));
    }
}

#[test]
fn a_pivot_table_is_computed_into_its_cells_and_sliced() {
    let mut excel = sample();
    script(
        &mut excel,
        "
        H1:J5 values = [['Region', 'Kind', 'Sum'], ['b', 'x', 1], ['a', 'y', 2], ['B', 'y', 4], ['a', 'y', 8]]
        M2 values = [['in the way']]
        .pivotTables.add('Pivot', 'H1:J5', 'L1').name",
    );
    let [region, kind, sum] = ["Region", "Kind", "Sum"]
        .map(|name| excel.keep(&format!("pivotTables[0].hierarchies.getItem('{name}')")));
    script(&mut excel, &format!("
        /pivotTables[0].rowHierarchies.add('{region}').name
        /pivotTables[0].dataHierarchies.add('{sum}').numberFormat = '0.0'
        /pivotTables[0].layout.getRange().text -> [['Row Labels', 'Sum of Sum'], ['a', '10.0'], ['b', '5.0'], ['Grand Total', '15.0']]
        L1 width -> 61.5
        M2 values = [[1]] !! InvalidOperation
        3:3 insert('Down') !! InvalidOperation
        /pivotTables[0].dataHierarchies[0].name = 'Region' !! InvalidArgument
        /pivotTables[0].columnHierarchies.add('{kind}').name
        /pivotTables[0].layout.getRange().values -> [['Sum of Sum', 'Column Labels', '', ''], ['Row Labels', 'x', 'y', 'Grand Total'], ['a', '', 10, 10], ['b', 1, 4, 5], ['Grand Total', 1, 14, 15]]
        /pivotTables[0].rowHierarchies.add('{kind}').name
        /pivotTables[0].dataHierarchies[0].summarizeBy = 'Max'
        J2 values = [[16]]
        L1:M7 values -> [['Row Labels', 'Max of Sum'], ['a', 8], ['y', 8], ['b', 4], ['x', 1], ['y', 4], ['Grand Total', 8]]
        /pivotTables[0].refresh()
        /pivotTables[0].filterHierarchies.add('{kind}').name
        .slicers.add('Pivot', 'Kind').selectItems(['x'])
        L1:M5 values -> [['Kind', 'x'], ['', ''], ['Row Labels', 'Max of Sum'], ['b', 16], ['Grand Total', 16]]
        /slicers[0].slicerItems[*].isSelected -> [true, false]
        /slicers[0].selectItems(['z']) !! InvalidArgument
        A:A insert('Right')
        /pivotTables[0].getDataSourceString() -> 'Sales!$I$1:$K$5'
        M4 getPivotTables()[*].name -> ['Pivot']"));
    assert_eq!(excel.host.document.lacks().len(), 2);
    script(
        &mut excel,
        "
        /pivotTables[0].delete()
        M:P getUsedRangeOrNullObject().isNullObject -> true
        .tables.add('I1:K5', true).name
        .slicers.add('Table1', 'Region').selectItems(['a'])
        /slicers[*].isFilterCleared -> [false]
        I2 rowHidden -> true
        /slicers[0].clearFilters()
        I2 rowHidden -> false",
    );
}

#[test]
fn the_loss_of_a_picture_in_a_cell_is_known_before_saving() {
    let mut excel =
        Excel::open(&edited(XLSX, SALES, r#"<c r="B2""#, r#"$0 vm="1""#), Profile::Windows);
    assert_eq!(excel.host.document.lacks().len(), 0);
    script(&mut excel, "H1 values = [[1]]");
    assert_eq!(excel.host.document.lacks().len(), 1);
}

#[test]
fn the_objects_in_files_are_read_and_stay_valid_through_edits() {
    for (name, file) in corpus("xlsx")
        .into_iter()
        .flatten()
        .filter(|entry| matches!(&*entry.0, "example.xlsx" | "WithThreeCharts.xlsx"))
    {
        let mut excel = Excel::open(&file, Profile::Windows);
        if name == "example.xlsx" {
            script(
                &mut excel,
                "
                /pivotTables[0].rowHierarchies[*].name -> ['Cars', 'Make', 'Other']
                /tables[0].name = 'Cars'
                /pivotTables[0].getDataSourceString() -> 'Cars'",
            );
        }
        for sheet in 0..excel.run("worksheets[*].name").as_array().unwrap().len() {
            script(
                &mut excel,
                &format!(
                    "/worksheets[{sheet}].getRange('1:1').insert('Down') \n \
                     /worksheets[{sheet}].name = 'S {sheet}'"
                ),
            );
        }
        script(&mut excel, "/worksheets[0].copy('End').name \n /worksheets[1].delete()");
        check_saved(&mut excel);
        if name == "example.xlsx" {
            let cells = excel.run("pivotTables[0].layout.getRange().values");
            excel.run("pivotTables[0].refresh()");
            assert_eq!(excel.run("pivotTables[0].layout.getRange().values"), cells);
        }
        let count = |errors: String| errors.matches("escription").count();
        let after = errors(&name, &excel.save());
        assert!(count(after.clone()) <= count(errors(&name, &file)), "{name}: {after}");
    }
}
