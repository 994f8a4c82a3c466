//! Which line of a table is its header, and that no cell is lost whichever it is.

use deskhand_base::attachments::Table;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn read(text: &str) -> Table {
    contents("t.csv", text.as_bytes()).unwrap().parts[0].table().unwrap().clone()
}

fn plain_rows(table: &Table) -> Vec<String> {
    let line = |row: Vec<Datum>| Vec::from_iter(row.iter().map(Datum::plain)).join(",");
    table.rows(0, usize::MAX).unwrap().into_iter().map(line).collect()
}

/// Twelve records under a header, with `beside` appended to the lines of these numbers.
fn list_with(beside: &[(usize, &str)]) -> String {
    let records = (1..=12).map(|number| format!("Person {number},{number}0"));
    let lines = ["Name,Pay".to_owned()].into_iter().chain(records).enumerate();
    let more = |index| beside.iter().find(|(at, _)| *at == index).map_or("", |(_, more)| more);
    lines.map(|(index, line)| format!("{line}{}\n", more(index))).collect()
}

#[test]
fn what_stands_beside_a_list_does_not_move_its_header() {
    for beside in [
        &[(10, ",,Total,780")][..],
        &[(3, ",left in May,call first")],
        &[(1, ",,Checked by Ann")],
        &[(4, ",,Team,Lead,Size"), (5, ",,North,Ann,4"), (6, ",,South,Bob,8")],
        &[(0, ",,,Printed on Monday")],
    ] {
        let table = read(&list_with(beside));
        let rows = plain_rows(&table);
        assert!(rows[0].starts_with("Name,Pay"), "{beside:?}: {rows:?}");
        assert_eq!((rows.len(), table.titles.len()), (13, 0), "{beside:?}");
    }
}

#[test]
fn a_total_and_a_table_beside_the_list_are_named() {
    let text = list_with(&[(4, ",,Team,Lead"), (5, ",,North,Ann")]) + "Total:,780\n";
    assert_eq!(
        read(&text).notes,
        [
            "A total, and no record, seems to be in row 14.",
            "From column 3 on, it has 4 cells that stood apart beside the list, such as “Team”."
        ]
    );
}

#[test]
fn a_sparse_header_is_a_header() {
    let table = read("Name,,,Pay\nAda,Oslo,North,10\nBen,Rome,South,20\nCy,Bern,West,30\n");
    assert_eq!((plain_rows(&table)[0].as_str(), table.height), ("Name,,,Pay", 4));
}

#[test]
fn a_header_of_two_lines_is_joined() {
    let table =
        read("Region,2024,,2025,\n,Plan,Actual,Plan,Actual\nNorth,1,2,3,4\nSouth,5,6,7,8\n");
    assert_eq!(plain_rows(&table)[0], "Region,2024 Plan,2024 Actual,2025 Plan,2025 Actual");
    assert_eq!((table.height, table.titles.len()), (3, 0));
}

#[test]
fn titles_are_named_and_another_line_can_be_the_header() {
    let table = read("Payroll\nPrinted:,Monday\n\nName,Pay,Team\nAda,10,North\nBen,20,South\n");
    assert_eq!(table.titles, ["Payroll", "Printed: Monday"]);
    assert_eq!(
        table.caveats(),
        ["Not imported: 2 lines above the header, “Payroll”, “Printed: Monday”."]
    );
    let whole = table.with_header(1).unwrap();
    assert_eq!(plain_rows(&whole)[..3], ["Payroll,,", "Printed:,Monday,", "Name,Pay,Team"]);
    assert_eq!(table.with_header(6).unwrap_err().message, "The table has lines 1 to 5.");
}

#[test]
fn an_ambiguous_header_says_why() {
    let table = read("Staff,,\nAda,10,North\nBen,20,South\nCy,30,West\n");
    assert!(table.notes[0].contains("ambiguous. “Staff” comes first, but it leaves columns"));
    assert_eq!(table.height, 4);
    assert!(table.with_header(2).unwrap().notes.is_empty());
}

fn is_filled() -> impl Strategy<Value = Vec<Vec<Option<bool>>>> {
    let line = |share| prop::collection::vec(prop::option::weighted(share, any::<bool>()), 0..9);
    prop::collection::vec(prop_oneof![line(0.15), line(0.6), line(0.97)], 1..30)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Config::default() })]

    /// Each cell is a word or a figure of its own, so that it can be looked for.
    #[test]
    fn every_cell_of_a_ragged_table_is_imported_or_reported(kinds in is_filled()) {
        let mut numbers = 1_000..;
        let mut cell = |kind: &Option<bool>| match (kind, numbers.next().unwrap()) {
            (None, _) => String::new(),
            (Some(true), number) => number.to_string(),
            (Some(false), number) => format!("w{number}"),
        };
        let lines = Vec::from_iter(kinds.iter().map(|line| Vec::from_iter(line.iter().map(&mut cell))));
        let filled = Vec::from_iter(lines.iter().flatten().filter(|cell| !cell.is_empty()));
        prop_assume!(!filled.is_empty());
        let table = read(&Vec::from_iter(lines.iter().map(|line| line.join(","))).join("\n"));

        let (imported, titles) = (plain_rows(&table).join("\n"), table.titles.join("\n"));
        let whole = plain_rows(&table.with_header(1).unwrap()).join("\n");
        for cell in filled {
            prop_assert!(imported.contains(cell) != titles.contains(cell), "{}", cell);
            prop_assert!(whole.contains(cell), "{}", cell);
        }
        let says_so = table.caveats().iter().any(|caveat| caveat.starts_with("Not imported"));
        prop_assert_eq!(says_so, !titles.is_empty());
    }
}
