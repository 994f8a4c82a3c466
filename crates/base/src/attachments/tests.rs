use futures::executor::block_on;

use super::*;
use crate::limits::RESULT_LIMIT;

fn file(parts: Vec<Part>) -> Attachment {
    Attachment {
        name: "a#1.x".into(),
        contents: Contents { kind: "File".into(), parts, ..Contents::default() },
    }
}

fn numbers(title: &str, height: usize) -> Part {
    let rows =
        (1..=height).map(|number| vec![Datum::text("x"), Datum::Number(number as f64, Unit::None)]);
    Part::new(title, Body::Table(Table::new(Vec::new(), rows.collect(), Vec::new())))
}

#[test]
fn following_each_results_advice_reads_everything_once() {
    let file = file(vec![
        Part::new("Text", Body::Text("é".repeat(30_000) + "\nend")),
        numbers("Sums", 25_000),
    ]);
    let mut at = Position::default();
    let mut read = String::new();
    loop {
        let result = file.read(at).unwrap();
        assert!(result.chars().count() <= RESULT_LIMIT);
        read += &result;
        let Some((_, advice)) = result.split_once("Call again with part \"") else { break };
        let (part, skip) = advice.trim_end_matches('.').split_once("\" and skip ").unwrap();
        at = Position { part: file.part(part).unwrap(), skip: skip.parse().unwrap() };
    }
    assert_eq!(read.matches('é').count(), 30_000);
    let rows = read.lines().filter_map(|line| line.split_once(" | \"x\" | "));
    assert!(rows.clone().all(|(number, value)| number == value));
    assert!(rows.map(|(number, _)| number.parse::<usize>().unwrap()).eq(1..=25_000));
}

#[test]
fn a_search_says_where_to_read() {
    let file = file(vec![
        Part::new("Text", Body::Text("one\nThe 12345th".into())),
        numbers("Sums", 13_000),
    ]);
    assert_eq!(
        block_on(file.search("12345", || async {})).unwrap(),
        "[Text, skip 1] The 12345th\n[Sums, skip 12344] 12345 | \"x\" | 12345\nFound in 2 lines."
    );
}

#[test]
fn a_table_is_named_and_never_guessed() {
    let names = ["a#1.x".to_owned()];
    let file = file(vec![numbers("Q#1", 2), numbers("Q2", 3)]);
    assert_eq!(
        ["file:A#1.X", "a#1.x#Q#1"].map(|reference| resolve(&names, reference).unwrap()),
        [(0, None), (0, Some("Q#1"))]
    );
    assert_eq!(resolve(&names, "b").unwrap_err().advice.unwrap(), "The files are a#1.x.");
    assert_eq!(file.table(Some("q2")).unwrap().height, 3);
    assert_eq!(
        file.table(None).unwrap_err().advice.unwrap(),
        "Name one of file:a#1.x#Q#1, file:a#1.x#Q2."
    );
}

#[test]
fn a_description_is_short_whatever_the_file() {
    let many = file((0..500).map(|index| numbers(&format!("Sheet {index}"), 9)).collect());
    assert!(many.describe().chars().count() <= 1_800 && many.describe().contains("500 sheets"));
    let cut = |height| file(vec![numbers("Q", height)]).describe().contains("… up to row");
    assert_eq!([cut(2), cut(9)], [false, true]);
}

#[test]
fn a_name_that_is_taken_gets_a_number() {
    assert_eq!(free_name("a\n.csv", &["A .csv".into(), "a  (2).csv".into()]), "a  (3).csv");
}

#[test]
fn numbers_are_spelt_without_noise() {
    let all = [
        (0.1 + 0.2, Unit::None),
        (0.07, Unit::Percent),
        (-1200.5, Unit::Currency('€')),
        (3.0, Unit::Currency('$')),
    ];
    assert_eq!(
        all.map(|(number, unit)| Datum::Number(number, unit).plain()),
        ["0.3", "7%", "-€1200.50", "$3"]
    );
}
