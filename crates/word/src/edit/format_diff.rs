//! How two looks of a paragraph differ, for the card and for the model.

use deskhand_base::changes::{Fact, Preview};
use deskhand_base::text::markers::escape;
use deskhand_base::text::{clip, is_mark, list};

use crate::look::{self, Item, Look, paired};

pub fn preview(looks: &[Look; 2]) -> Preview {
    Preview::Table { facts: facts(looks), grid: None }
}

/// For the model: the direct formatting that has changed, most of which a paragraph's line does not show.
pub fn report([before, after]: &[Look; 2]) -> String {
    let direct = [
        before.clone(),
        Look { style: before.style.clone(), item: before.item.clone(), ..after.clone() },
    ];
    let told =
        list(facts(&direct).into_iter().map(|it| escape(&format!("{}: {}", it.what, it.after))), 5);
    if told.is_empty() { told } else { format!(" (direct formatting now: {told})") }
}

fn facts([before, after]: &[Look; 2]) -> Vec<Fact> {
    let mut facts = Vec::new();
    let mut add = |what: String, [before, after]: [String; 2]| {
        facts.extend((before != after).then_some(Fact { what, before, after }))
    };
    let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
    let quoted = |text: &str| format!("“{}”", clip(&text.replace(is_mark, ""), 40));
    let both = [before, after];
    add(format!("Style of {}", quoted(&after.text)), both.map(|it| it.style.clone()));
    let item = |it: &Look| or_none(it.item.as_ref().map(Item::spelt).unwrap_or_default());
    let is_other_list = item(before) == item(after) && before.item != after.item;
    add(
        format!("List of {}", quoted(&after.text)),
        [item(before), item(after) + if is_other_list { ", in another list" } else { "" }],
    );
    add("Paragraph".to_owned(), both.map(|it| or_none(look::spelt(&it.own))));
    if before.text == after.text {
        for (range, old, new) in paired(before, after)
            .into_iter()
            .filter(|it| after.text[it.0.clone()].contains(|c| !is_mark(c)))
        {
            add(quoted(&after.text[range]), [old, new].map(|it| or_none(look::spelt(it))));
        }
    }
    facts
}

#[test]
fn the_model_hears_of_formatting_that_a_line_does_not_show() {
    let before = Look::of(&crate::parse::tests::paragraph("<r><t>pay now</t></r>"));
    let mut after = Look { style: "Quote".into(), ..before.clone() };
    assert_eq!(report(&[before.clone(), after.clone()]), "");
    after.paint(4..7, |props| _ = props.insert("highlight".into(), "yellow".into()));
    assert_eq!(report(&[before, after]), " (direct formatting now: “now”: highlight yellow)");
}
