//! What the API can and cannot do on the way from one formatting to another.
//!
//! The API can set a property, but cannot unset one. Direct formatting goes only by a reset, which
//! also takes formatting that the API cannot set again. Planning and applying both ask here, so
//! that the card promises what the write then does.

use std::collections::BTreeSet;

use deskhand_base::text::{is_mark, list};

use crate::model::{
    Capabilities, Document, Format, LIST_PARAGRAPH, ListItem, NORMAL, Paragraph,
    ParagraphFormatting, Property, RunPair, Setting, Styles,
};

pub(super) const FORMAT_OF_MARKS: &str = "the formatting of notes' marks, fields and pictures";

/// Whether a reset takes it away for good.
fn is_lost_by_reset(property: Property) -> bool {
    !property.is_settable() && !property.survives_reset() && property != Property::NUMBERING
}

/// Whether it is the twin of bold, italic or size for such scripts as Arabic, which Word sets along
/// with that.
fn is_complex_script(property: Property) -> bool {
    matches!(property, Property::Xml("bCs" | "iCs" | "szCs"))
}

/// Whether it is a switch, which Word drops when it is given the style's value.
fn is_dropped_by_overwriting(property: Property) -> bool {
    matches!(
        property,
        Property::Bold
            | Property::Italic
            | Property::Underline
            | Property::Strike
            | Property::Script
            | Property::Highlight
    )
}

fn bears_reset(goal: &Format) -> bool {
    !goal.properties().any(is_lost_by_reset)
}

/// Whether a run has direct formatting that has to go, and that only a reset removes.
fn needs_font_reset(RunPair { from, to, .. }: &RunPair) -> bool {
    let only_by_reset = |property: Property| {
        property.is_always_direct() || (is_lost_by_reset(property) && !is_complex_script(property))
    };
    from.properties().any(|property| only_by_reset(property) && !to.has(property))
}

/// Whether a run needs `Font.reset`, and can have it without a loss.
pub fn resets_font(pair: &RunPair, supports: Capabilities) -> bool {
    supports.font_reset && needs_font_reset(pair) && bears_reset(pair.to)
}

fn needs_paragraph_reset(from: &ParagraphFormatting, to: &ParagraphFormatting) -> bool {
    // Leaving a list has a call of its own.
    let leaves_list = from.list_item.is_some() && to.list_item.is_none();
    let only_by_reset = |property: Property| match property {
        Property::NUMBERING => !leaves_list,
        _ => !property.survives_reset(),
    };
    from.direct.properties().any(|property| only_by_reset(property) && !to.direct.has(property))
}

/// Whether a paragraph needs `Paragraph.reset`, and can have it without a loss.
pub fn resets_paragraph(
    from: &ParagraphFormatting,
    to: &ParagraphFormatting,
    supports: Capabilities,
) -> bool {
    supports.paragraph_reset && needs_paragraph_reset(from, to) && bears_reset(&to.direct)
}

/// Whether a style has to be set. Word by itself gives List Paragraph to a Normal paragraph that
/// joins a list.
pub fn sets_style(from: &ParagraphFormatting, to: &ParagraphFormatting) -> bool {
    let joins_list = from.list_item.is_none() && to.list_item.is_some();
    let comes_with_list = joins_list && from.style == NORMAL && to.style == LIST_PARAGRAPH;
    !from.style.eq_ignore_ascii_case(&to.style) && !comes_with_list
}

/// The names of the formatting that the API cannot achieve, gathered over any number of paragraphs.
#[derive(Default, Debug, PartialEq)]
pub struct FormatObstacles {
    /// What the goal has, and cannot be set.
    pub unsettable: BTreeSet<String>,
    /// What the goal lacks, and cannot be reset. It is overwritten with the style's value, or
    /// stays.
    pub unresettable: BTreeSet<String>,
}

impl FormatObstacles {
    /// Whether the API can take a paragraph from one formatting to the other.
    pub fn are_none(
        from: &ParagraphFormatting,
        to: &ParagraphFormatting,
        supports: Capabilities,
    ) -> bool {
        let mut obstacles = Self::default();
        obstacles.add(from, to, supports);
        obstacles.unsettable.is_empty() && obstacles.unresettable.is_empty()
    }

    /// What an undo with these obstacles has to tell.
    pub fn remarks(&self) -> Vec<String> {
        let lost = name_list(&self.unsettable)
            .map(|names| format!("No add-in can set this formatting, so it is lost: {names}."));
        let left = name_list(&self.unresettable).map(|names| {
            format!("This formatting has its old values, but as direct formatting: {names}.")
        });
        lost.into_iter().chain(left).collect()
    }

    pub fn add(
        &mut self,
        from: &ParagraphFormatting,
        to: &ParagraphFormatting,
        supports: Capabilities,
    ) {
        // A new style wipes all direct formatting of the paragraph, and that which most of its text
        // has.
        let is_restyled = sets_style(from, to);
        let is_wiped = |property: Property| is_restyled && covers_most_text(to, property);

        self.add_unsettable(&from.direct, &to.direct, &|_| is_restyled);
        if needs_paragraph_reset(from, to) && !resets_paragraph(from, to, supports) {
            self.add_unresettable(&from.direct, &to.direct);
        }
        if from.text == to.text {
            for pair in from.run_pairs(to) {
                self.add_unsettable(pair.from, pair.to, &is_wiped);
                if needs_font_reset(&pair) && !resets_font(&pair, supports) {
                    self.add_unresettable(pair.from, pair.to);
                }
                // No search finds a mark, so none can be formatted.
                let has_to_be_set = |property: Property| {
                    !property.survives_reset() && (!pair.from.has(property) || is_wiped(property))
                };
                if to.text[pair.range.clone()].contains(is_mark)
                    && pair.to.properties().any(has_to_be_set)
                {
                    self.unsettable.insert(FORMAT_OF_MARKS.to_owned());
                }
            }
        }

        let joins_list = to.list_item.is_some()
            && to.has_own_list()
            && (is_restyled || from.list_id() != to.list_id());
        if joins_list && to.style == NORMAL {
            self.unsettable.insert("a list item's Normal style".to_owned());
        }
        if !supports.hidden_text && is_wiped(Property::Hidden) {
            self.unsettable.insert("hiding".to_owned());
        }
    }

    /// Whether the API can set all that `to` has and `from` lacks.
    pub fn can_set(from: &Format, to: &Format) -> bool {
        let mut gained = to.iter().filter(|setting| !from.contains(setting));
        !gained.any(|setting| {
            let property = setting.property();
            (is_lost_by_reset(property) && !is_complex_script(property))
                || setting.is_unknown_highlight()
        })
    }

    /// Adds the obstacles between two definitions of a style.
    pub fn add_style(&mut self, from: &Format, to: &Format) {
        self.add_unsettable(from, to, &|_| false);
    }

    fn add_unsettable(&mut self, from: &Format, to: &Format, is_wiped: &dyn Fn(Property) -> bool) {
        for setting in to.iter() {
            let property = setting.property();
            if let Setting::Highlight(Some(name)) = setting
                && setting.is_unknown_highlight()
                && (!from.contains(setting) || is_wiped(property))
            {
                self.unsettable.insert(format!("a {name} highlight"));
            }
            if is_lost_by_reset(property) && (!from.contains(setting) || is_wiped(property)) {
                self.unsettable.insert(property.name().to_owned());
            }
        }
    }

    fn add_unresettable(&mut self, from: &Format, to: &Format) {
        for property in from.properties() {
            if to.has(property) || property.survives_reset() || is_dropped_by_overwriting(property)
            {
                continue;
            }
            let name = if property == Property::NUMBERING { "list level" } else { property.name() };
            self.unresettable.insert(name.to_owned());
        }
    }
}

/// The names that are worth a mention, if there are any.
pub fn name_list(names: &BTreeSet<String>) -> Option<String> {
    let names = list(names.iter().filter(|name| !name.is_empty()), 8);
    if names.is_empty() { None } else { Some(names) }
}

fn covers_most_text(formatting: &ParagraphFormatting, property: Property) -> bool {
    let runs = formatting.runs.iter().filter(|run| run.format.has(property));
    runs.map(|run| run.range.len()).sum::<usize>() * 2 > formatting.text.len()
}

/// Whether the end of a paragraph that is formatted as `last` can be made like that of `previous`,
/// to take its place without a difference.
pub fn can_take_over_end(
    previous: &Paragraph,
    last: &ParagraphFormatting,
    supports: Capabilities,
) -> bool {
    let previous = ParagraphFormatting::of(previous).without_text();
    FormatObstacles::are_none(&last.without_text(), &previous, supports)
}

/// The names of what a paragraph does not have as it was asked for, after a write.
pub fn unmet_formatting(
    current: &ParagraphFormatting,
    wanted: &ParagraphFormatting,
    styles: &Styles,
) -> BTreeSet<String> {
    let goal = wanted.as_goal_for(current);
    let mut unmet = BTreeSet::new();
    if sets_style(current, &goal) {
        unmet.insert("the style".to_owned());
    }
    let kind_and_level = |item: &ListItem| (item.is_bullet, item.level);
    if current.list_item.as_ref().map(kind_and_level) != goal.list_item.as_ref().map(kind_and_level)
    {
        unmet.insert("the list".to_owned());
    }

    let mut compare = |has: &Format, wants: &Format| {
        let shown = |format, property| styles.effective(&current.style, format, property);
        let wrong = wants.properties().filter(|&property| {
            property.is_settable() && shown(has, property) != shown(wants, property)
        });
        let left_over = has.properties().filter(|&property| {
            !wants.has(property) && property != Property::NUMBERING && !is_complex_script(property)
        });
        let names = wrong.chain(left_over).map(Property::name);
        unmet.extend(names.filter(|name| !name.is_empty()).map(str::to_owned));
    };
    compare(&current.direct, &goal.direct);
    for RunPair { range, from, to } in current.run_pairs(&goal) {
        if !current.text[range].chars().all(is_mark) {
            compare(from, to);
        }
    }
    unmet
}

/// The names of what a paragraph that was `old` has otherwise than its `goal` after a write,
/// without those that were known to be out of the API's reach.
pub fn unforeseen_formatting(
    old: &ParagraphFormatting,
    goal: &ParagraphFormatting,
    found: &ParagraphFormatting,
    document: &Document,
) -> BTreeSet<String> {
    let mut names = unmet_formatting(found, goal, &document.styles);
    let goal_here = goal.as_goal_for(found);
    let pairs = found.run_pairs(&goal_here).into_iter().map(|pair| (pair.from, pair.to));
    for (has, wants) in pairs.chain([(&found.direct, &goal.direct)]) {
        let lost = wants.properties().filter(|&property| {
            is_lost_by_reset(property) && !is_complex_script(property) && !has.has(property)
        });
        names.extend(lost.map(|property| property.name().to_owned()));
    }
    let mut known = FormatObstacles::default();
    known.add(old, goal, document.supports);
    let is_known = |name: &String| {
        known.unsettable.iter().chain(&known.unresettable).any(|known| known.ends_with(name))
    };
    names.retain(|name| !is_known(name));
    names
}
