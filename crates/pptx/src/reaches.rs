//! What on a slide can reach the network or run code.

use deskhand_ooxml::{Attribute, Element, Xml};

use super::{Part, Target};

/// The ids of the relationships that an element names. New XML can bind any prefix to them.
pub fn link_ids(element: &Xml) -> impl Iterator<Item = &str> {
    let names_link = |Attribute { name, value }: &&Attribute| match name.split_once(':') {
        Some(("xmlns", _)) => false,
        Some(("r", _) | (_, "id" | "embed" | "link")) => !value.is_empty(),
        _ => false,
    };
    element.attributes.iter().filter(names_link).map(|attribute| attribute.value.as_str())
}

/// Each use of an address outside the deck, and each action that does more than go to a slide or
/// play a film. The part's charts and notes count too.
pub fn all(part: &Part) -> Vec<String> {
    let is_harmless = |action: &str| {
        let verb = action.split('?').next().and_then(|verb| verb.strip_prefix("ppaction://"));
        action.is_empty()
            || matches!(verb, Some("hlinksldjump" | "hlinkshowjump" | "noaction" | "media"))
    };
    let mut reaches = Vec::new();
    for element in part.xml.subtree() {
        let action = element.attr("action").filter(|action| !is_harmless(action));
        let addresses = link_ids(element).filter_map(|id| part.external_address(id));
        let targets: Vec<&str> = action.into_iter().chain(addresses).collect();
        if !targets.is_empty() {
            reaches.push(format!("{}: {}", element.name(), targets.join(" ")));
        }
    }
    for link in &part.links {
        if let Target::Owned(owned) = &link.target {
            reaches.extend(all(owned));
        }
    }
    reaches
}

/// Each old use cancels one equal use, so a second use of a known address still counts as new.
pub fn added(before: Option<&Part>, after: &Part) -> Vec<String> {
    let mut reaches = all(after);
    for known in before.map(all).unwrap_or_default() {
        if let Some(index) = reaches.iter().position(|reach| *reach == known) {
            reaches.remove(index);
        }
    }
    reaches
}
