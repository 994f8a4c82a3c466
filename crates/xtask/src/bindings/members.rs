//! Reads the list of wanted members. The list's own header describes its syntax.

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
}

pub fn parse(list: &str) -> Result<Vec<App>> {
    let mut apps: Vec<App> = Vec::new();
    for line in list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            apps.push(App { name: name.to_owned(), classes: Vec::new() });
            continue;
        }
        let (class, members) = line.split_once(':').with_context(|| format!("`{line}` has no colon"))?;
        let members = members.split_whitespace().map(|word| Member {
            name: word.trim_end_matches(['=', '?']).to_owned(),
            with_setter: word.contains('='),
            nullable: word.contains('?'),
        });
        apps.last_mut().with_context(|| format!("`{line}` comes before any [Application]"))?.classes.push(Class {
            name: class.trim_end_matches(" {}").to_owned(),
            is_options: class.ends_with("{}"),
            members: members.collect(),
        });
    }
    Ok(apps)
}
