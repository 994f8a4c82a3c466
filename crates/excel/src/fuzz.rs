//! Excel's readers of text, for `tests/fuzz`.

use super::a1::{self, Area, Position};
use super::formula;

pub fn addresses(text: &str) {
    if let Some(area) = Area::parse(text) {
        assert_eq!(Area::parse(&area.fixed()), Some(area));
    }
    let area = Area::new(2, 2, 3, 3);
    assert_eq!(a1::split(&area.on(text)).map(|(_, area)| area), Some(area));
    a1::split_list(text).for_each(|reference| drop(a1::split(reference)));
    assert!(a1::references(text).into_iter().all(|(range, _)| text.get(range).is_some()));
    _ = (
        formula::check(text),
        formula::reaches_out(text),
        formula::sheets(text),
        formula::references(text),
    );
    _ = (formula::moved(text, 3, -1), formula::relative(text, Position { row: 2, column: 2 }));
}
