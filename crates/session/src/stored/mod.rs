//! What is stored, as types of its own. They spell the formats that have been released, so no other
//! type's rename can break a saved chat. Never change a name here: add a format and a migration.
//!
//! | Format | Differs |
//! |---|---|
//! | 1 | Every kind of record |
//! | 2 | Chats: the host's state is a field of the chat, where format 1 has it in the edits |
//! | 2 | Attached files: a table has a layout, and a figure may have the text that shows it |

mod answers;
mod attachment;
mod chat;
mod journal;
mod listing;
mod memory;
mod settings;
#[cfg(test)]
mod tests;

use deskhand_base::{Failure, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::answers::{read_answers, write_answers};
pub use self::attachment::{read_attachment, write_attachment};
pub use self::chat::{read_chat, write_chat};
pub use self::listing::{read_listing, write_listing};
pub use self::settings::{read_secrets, read_settings, write_secrets, write_settings};

/// The wrapper of every stored value. `F` lists the formats that its kind of record has had, so one
/// from a later release fails before its value is looked at.
#[derive(Serialize, Deserialize)]
struct Record<F, T> {
    format: F,
    value: T,
}

#[derive(Serialize, Deserialize)]
enum OnlyFormat {
    #[serde(rename = "1")]
    First,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum TwoFormats {
    #[serde(rename = "1")]
    First,
    #[serde(rename = "2")]
    Second,
}

fn to_json(record: &impl Serialize) -> String {
    // Plain data with string keys always has JSON.
    serde_json::to_string(record).unwrap_or_default()
}

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let message =
            format!("It is damaged, or was saved by a later version of Deskhand ({error}).");
        Failure::invalid(message)
    })
}

fn write_format_1(value: impl Serialize) -> String {
    to_json(&Record { format: OnlyFormat::First, value })
}

fn read_format_1<T: DeserializeOwned>(text: &str) -> Result<T> {
    from_json::<Record<OnlyFormat, T>>(text).map(|record| record.value)
}

fn convert_all<T: Into<U>, U>(items: Vec<T>) -> Vec<U> {
    items.into_iter().map(Into::into).collect()
}

/// Declares the stored twin of an enum without fields, with conversions both ways. The strings are
/// what is stored.
macro_rules! stored_enum {
    ($stored:ident for $working:ty { $($variant:ident = $name:literal,)+ }) => {
        #[derive(Serialize, Deserialize)]
        enum $stored {
            $(#[serde(rename = $name)] $variant,)+
        }

        impl From<$working> for $stored {
            fn from(value: $working) -> Self {
                match value {
                    $(<$working>::$variant => Self::$variant,)+
                }
            }
        }

        impl From<$stored> for $working {
            fn from(value: $stored) -> Self {
                match value {
                    $($stored::$variant => Self::$variant,)+
                }
            }
        }
    };
}
use stored_enum;

/// Declares the stored twin of a struct whose fields are stored as they are, with conversions both
/// ways. The strings are what is stored.
macro_rules! stored_struct {
    ($stored:ident for $working:path { $($field:ident: $type:ty = $name:literal,)+ }) => {
        #[derive(Serialize, Deserialize)]
        pub(super) struct $stored {
            $(#[serde(rename = $name)] $field: $type,)+
        }

        impl From<$working> for $stored {
            fn from(value: $working) -> Self {
                Self { $($field: value.$field,)+ }
            }
        }

        impl From<$stored> for $working {
            fn from(value: $stored) -> Self {
                Self { $($field: value.$field,)+ }
            }
        }
    };
}
use stored_struct;
