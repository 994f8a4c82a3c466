//! Content controls.

#[derive(Debug, PartialEq)]
pub enum ControlKind {
    Text,
    Checkbox { is_checked: bool },
    DropDownList { choices: Vec<String> },
    Other,
}

#[derive(Debug)]
pub struct Control {
    pub id: String,
    pub tag: String,
    pub title: String,
    pub kind: ControlKind,
    pub text: String,
    /// The text is the prompt that an empty control shows.
    pub is_placeholder: bool,
    pub is_locked: bool,
    pub is_bound_to_data: bool,
    pub has_mixed_formats: bool,
    /// The control holds notes, comments, fields, pictures, tables or other controls.
    pub has_objects: bool,
}

impl Control {
    /// Its tag, or else its title, or else its id.
    pub fn name(&self) -> &str {
        [&self.tag, &self.title].into_iter().find(|name| !name.is_empty()).unwrap_or(&self.id)
    }

    pub fn value(&self) -> String {
        match self.kind {
            ControlKind::Checkbox { is_checked } => is_checked.to_string(),
            _ if self.is_placeholder => String::new(),
            _ => self.text.clone(),
        }
    }
}
