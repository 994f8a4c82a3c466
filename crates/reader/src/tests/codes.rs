//! Codes that look like dates or numbers.

use super::*;

/// The values of a column as the model reads them, and what is said of their conversion.
fn column(name: &str, values: &[&str]) -> (Vec<String>, String) {
    let lines = values.iter().map(|value| format!("x;{value}\n"));
    let text = format!("Who;{name}\n{}", String::from_iter(lines));
    let contents = contents("t.csv", text.as_bytes()).unwrap();
    let table = contents.parts[0].table().unwrap();
    let layout = &table.layout;
    let said = table.notes.iter().chain(&layout.date_conversions).chain(&layout.other_conversions);
    let rows = table.rows(1, 99).unwrap();
    (rows.iter().map(|row| row[1].literal()).collect(), said.cloned().collect())
}

#[test]
fn codes_stay_text() {
    for (name, values) in [
        ("Sort code", &["20-11-45", "30-09-12", "16-04-00"][..]),
        ("Bank", &["20-11-45", "30-09-12", "40-47-84"]),
        ("Part no.", &["10-12-14", "11-12-14"]),
        ("Item", &["10-12-14", "11-12-14"]),
        ("Version", &["1.10", "1.20"]),
        ("Version", &["1,9", "1,10"]),
        ("Tool", &["1.9", "1.10", "1.11"]),
        ("Tool", &["1.2", "1.2.3"]),
        ("Clause", &["4.1", "4.2"]),
        ("Artikelnummer", &["10.12.14", "11.12.14"]),
        ("Town", &["01067", "80331"]),
    ] {
        let quoted = Vec::from_iter(values.iter().map(|value| format!("\"{value}\"")));
        assert_eq!(column(name, values).0, quoted, "{name}");
    }
}

#[test]
fn a_column_that_stays_text_for_a_doubt_says_why() {
    assert!(column("Item", &["10-12-14", "11-12-14"]).1.contains("10-12-14"));
    assert!(column("Tool", &["1.9", "1.10"]).1.contains("1.10"));
}

#[test]
fn dates_and_amounts_are_converted_and_reported() {
    for (name, values, expected) in [
        ("Due", ["20-11-25", "30-09-25"], ["2025-11-20", "2025-09-30"]),
        ("Version date", ["20.11.2025", "30.09.2025"], ["2025-11-20", "2025-09-30"]),
        ("Seen", ["11/20/25", "9/30/25"], ["2025-11-20", "2025-09-30"]),
        ("Price", ["1.9", "1.10"], ["1.9", "1.1"]),
        ("Count", ["１２３４．５６", "－７"], ["1234.56", "-7"]),
        ("Length", ["1,10", "2,25"], ["1.1", "2.25"]),
    ] {
        let (found, said) = column(name, &values);
        assert_eq!(found, expected, "{name}");
        assert!(said.contains(name), "{name}: {said}");
    }
}
