//! The hosts, without an Office behind them.

use deskhand_excel::Excel;
use deskhand_office::wire::detached;
use deskhand_powerpoint::PowerPoint;
use deskhand_tools::Host;
use deskhand_word::Word;

pub fn hosts() -> [Box<dyn Host>; 3] {
    [
        Box::new(Word::new(detached())),
        Box::new(Excel::new(detached())),
        Box::new(PowerPoint::new(detached())),
    ]
}
