//! PowerPoint's part of *Check this Office*: what a blank deck is, the setups that cases share, and
//! the probes. Each tool's own cases are in its file.
//!
//! Only this folder may write to the deck without an edit, and only while the check runs.

mod blank_deck;
mod probes;
pub mod setups;
mod specimen;

use deskhand_tools::self_test::{Case, Suite};

use self::setups::{SLIDE_1, add_text_box};
use crate::bindings::Shape;
use crate::{PowerPoint, tools};

pub fn suite(host: &PowerPoint) -> Suite {
    let mut cases = tools::own_cases(host);
    cases.push(script_case(host));
    Suite { document: Box::new(host.clone()), cases, probes: probes::all(host) }
}

fn script_case(host: &PowerPoint) -> Case {
    let arguments = concat!(
        r#"{"code":"const shapes = context.presentation.slides.getItemAt(0).shapes; "#,
        r#"shapes.load('items/id'); await context.sync(); "#,
        r#"shapes.items.pop().textFrame.textRange.text = 'Scripted';"}"#
    );
    let case = Case::new("Run a script in the sandbox", "execute_office_js", arguments);
    let case = case.needs(Shape::NEEDS_TEXT_FRAME).after(host, add_text_box);
    case.shows("list_slide_shapes", SLIDE_1, &["\"Scripted\""])
}
