//! Reads an application's list of the Office.js members that the add-in may use.
//!
//! Each line is `Class: member member`, and a class can have several lines. A collection's items
//! come with its class.
//!
//! | Written | Means |
//! |---|---|
//! | `name=` | The property has a setter too |
//! | `name?` | Office may read it as null (mixed or absent), which the typings do not show |
//! | `Class {}:` | The class is passed as plain options |
//! | `add(Table)`, `add(string)` | Of several types for a parameter, take this one, not the first |
//! | `name(json)` | The setter takes null, or the method takes a list of mixed values |

use anyhow::{Context, Result};

pub struct App {
    pub name: String,
    pub classes: Vec<Class>,
}

pub struct Class {
    pub name: String,
    pub is_options: bool,
    pub members: Vec<Member>,
}

pub struct Member {
    pub name: String,
    pub with_setter: bool,
    pub nullable: bool,
    /// The type to take where a parameter offers a choice.
    pub prefers: Option<String>,
}

pub fn parse(name: &str, list: &str) -> Result<App> {
    let mut classes: Vec<Class> = Vec::new();
    for line in list.lines().map(str::trim) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (class, members) =
            line.split_once(':').with_context(|| format!("`{line}` has no colon"))?;
        let members = members.split_whitespace().map(parse_member);
        let name = class.trim_end_matches(" {}").to_owned();
        match classes.last_mut() {
            Some(last) if last.name == name => last.members.extend(members),
            _ => {
                let is_options = class.ends_with("{}");
                classes.push(Class { name, is_options, members: members.collect() });
            }
        }
    }
    Ok(App { name: name.to_owned(), classes })
}

fn parse_member(word: &str) -> Member {
    Member {
        name: word.split(['=', '?', '(']).next().unwrap_or_default().to_owned(),
        with_setter: word.contains('='),
        nullable: word.contains('?'),
        prefers: word.split(['(', ')']).nth(1).map(str::to_owned),
    }
}
