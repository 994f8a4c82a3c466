//! The three hosts.

use std::rc::Rc;

use deskhand_excel::Excel;
use deskhand_office::Office;
use deskhand_powerpoint::PowerPoint;
use deskhand_tools::Host;
use deskhand_word::Word;

/// `application` is the name that Office gives itself, such as "Word".
pub fn start(application: &str, office: Office) -> Option<Rc<dyn Host>> {
    match application {
        "Word" => Some(Rc::new(Word::new(office))),
        "Excel" => Some(Rc::new(Excel::new(office))),
        "PowerPoint" => Some(Rc::new(PowerPoint::new(office))),
        _ => None,
    }
}
