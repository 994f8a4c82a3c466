//! What the user's actions have in common in all three applications. A value is checked as it is
//! read, so that an action with a bad one changes nothing.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::ooxml::is_xml_character;

pub fn read_action<T: DeserializeOwned>(action: Value) -> Result<T> {
    serde_json::from_value(action).context("the action is not as expected")
}

/// The end of a place at which something is typed or inserted.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Side {
    Start,
    End,
}

/// `#RRGGBB`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Color(pub String);

impl TryFrom<String> for Color {
    type Error = anyhow::Error;

    fn try_from(color: String) -> Result<Self> {
        let is_valid = color.strip_prefix('#').is_some_and(|digits| {
            digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
        });
        ensure!(is_valid, "{color:?} is not a colour like #FF0000");
        Ok(Self(color))
    }
}

/// Text that a file can hold.
#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Text(pub String);

impl TryFrom<String> for Text {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        ensure!(text.chars().all(is_xml_character), "{text:?} holds a control character");
        Ok(Self(text))
    }
}

/// The index of the gap before item `number` of `count`, where one more than `count` is the end.
pub fn gap_before(number: usize, count: usize) -> Result<usize> {
    ensure!((1..=count + 1).contains(&number), "`before` must be from 1 to {}", count + 1);
    Ok(number - 1)
}

/// The index that an item has after moving from the index `from` to the gap `gap`.
pub fn index_after_move(from: usize, gap: usize) -> usize {
    if gap > from { gap - 1 } else { gap }
}

/// Where the caret is at one end of `range`, or else all of it.
pub fn narrowed(range: Range<usize>, at: Option<Side>) -> Range<usize> {
    match at {
        None => range,
        Some(Side::Start) => range.start..range.start,
        Some(Side::End) => range.end..range.end,
    }
}
