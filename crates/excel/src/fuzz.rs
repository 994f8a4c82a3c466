//! Excel's readers of text, for `tests/fuzz`.

use crate::model::a1::{self, Address, Area, Position};
use crate::model::formula;

pub fn addresses(text: &str) {
    if let Some(area) = Area::parse(text) {
        assert_eq!(Area::parse(&area.absolute()), Some(area));
    }
    let area = Area::new(2, 2, 3, 3);
    assert_eq!(Address::parse(&area.on(text)).map(|address| address.area), Some(area));
    assert!(a1::find_references(text).into_iter().all(|range| text.get(range).is_some()));

    // The rest only has to end without a panic.
    for reference in a1::split_list(text) {
        _ = Address::parse(reference);
    }
    _ = formula::check_syntax(text);
    _ = formula::reaches_out(text);
    _ = formula::sheets(text);
    _ = formula::references(text);
    _ = formula::moved(text, 3, -1);
    _ = formula::to_r1c1(text, Position { row: 2, column: 2 });
}
