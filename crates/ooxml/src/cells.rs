//! How a sheet names its cells, in Excel and in the workbook behind a chart.

/// The letters of the column with this number, counted from 1: column 27 is `AA`.
pub fn column_letters(number: u32) -> String {
    let Some(index) = number.checked_sub(1) else { return String::new() };
    let last = char::from(b'A' + (index % 26) as u8);
    format!("{}{last}", column_letters(index / 26))
}

#[test]
fn columns_are_lettered() {
    assert_eq!([1, 26, 27, 53].map(column_letters), ["A", "Z", "AA", "BA"]);
}
