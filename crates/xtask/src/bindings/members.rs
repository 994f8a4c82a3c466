//! Reads an application's list of the Office.js members that the add-in may use.
//!
//! Each line is `Class: member member`. After a property, `=` adds its setter, and `?` says that Office reads it as
//! null (mixed or absent), which the typings do not show. `Class {}:` is passed as plain options. A collection's items
//! come with its class. Where a method takes one of several types, it gets the first, and `add(Table)` or `add(string)`
//! names another; `(json)` lets a setter take null, and a method a list of mixed values. A class can have several lines.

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
    for line in
        list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let (class, members) =
            line.split_once(':').with_context(|| format!("`{line}` has no colon"))?;
        let members = members.split_whitespace().map(|word| Member {
            name: word.split(['=', '?', '(']).next().unwrap_or_default().to_owned(),
            prefers: word.split(['(', ')']).nth(1).map(str::to_owned),
            with_setter: word.contains('='),
            nullable: word.contains('?'),
        });
        let name = class.trim_end_matches(" {}").to_owned();
        match classes.last_mut().filter(|last| last.name == name) {
            Some(last) => last.members.extend(members),
            None => classes.push(Class {
                name,
                is_options: class.ends_with("{}"),
                members: members.collect(),
            }),
        }
    }
    Ok(App { name: name.to_owned(), classes })
}
