//! How a sheet names its cells, in Excel and in the workbook behind a chart.

/// From 1.
pub fn column_letters(number: u32) -> String {
    let name = |before: u32| {
        format!("{}{}", column_letters(before / 26), char::from(b'A' + (before % 26) as u8))
    };
    number.checked_sub(1).map(name).unwrap_or_default()
}

#[test]
fn columns_are_lettered() {
    assert_eq!([1, 26, 27, 53].map(column_letters), ["A", "Z", "AA", "BA"]);
}
