//! The files that wait to go with the next message.

use std::collections::HashMap;
use std::mem::take;

use deskhand_base::attachments::{Contents, MAX_FILE_BYTES, MAX_FILES_PER_MESSAGE};
use deskhand_session::record::Attached;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use crate::browser::page;
use crate::browser::readers::File;

#[derive(Clone, PartialEq)]
pub enum Progress {
    Reading,
    Read(Attached),
    Refused(String),
}

#[derive(Clone)]
pub struct Waiting {
    pub id: String,
    pub name: String,
    pub progress: ArcRwSignal<Progress>,
}

pub struct Loaded {
    pub(super) name: String,
    pub(super) contents: Contents,
    /// Only of a file whose pages can be drawn.
    pub(super) original: Option<JsValue>,
}

#[derive(Clone, Copy)]
pub struct Tray {
    pub files: RwSignal<Vec<Waiting>>,
    /// By the id of their entry in `files`.
    loaded: StoredValue<HashMap<String, Loaded>, LocalStorage>,
}

impl Default for Tray {
    fn default() -> Self {
        Self { files: RwSignal::default(), loaded: StoredValue::new_local(HashMap::new()) }
    }
}

async fn read(file: File) -> Result<Loaded, String> {
    if file.size() > MAX_FILE_BYTES as f64 {
        return Err(format!(
            "It is over {} MB, which is the most that can be attached.",
            MAX_FILE_BYTES >> 20
        ));
    }
    let contents: Contents =
        serde_json::from_str(&file.contents().await?).map_err(|error| error.to_string())?;
    let original = if contents.can_be_drawn { file.bytes().await } else { None };
    Ok(Loaded { name: file.name(), contents, original })
}

impl Tray {
    pub fn add(self, files: Vec<File>) {
        self.files
            .write()
            .retain(|file| !matches!(file.progress.get_untracked(), Progress::Refused(_)));
        for file in files {
            let is_full = self.files.read_untracked().len() >= MAX_FILES_PER_MESSAGE;
            let waiting = Waiting {
                id: page::new_id(),
                name: file.name(),
                progress: ArcRwSignal::new(Progress::Reading),
            };
            self.files.write().push(waiting.clone());
            spawn_local(async move {
                let outcome = if is_full {
                    Err(format!("A message takes at most {MAX_FILES_PER_MESSAGE} files."))
                } else {
                    read(file).await
                };
                let progress = outcome.map(|read| {
                    let attached = Attached::of(&read.name, &read.contents);
                    self.loaded.write_value().insert(waiting.id, read);
                    attached
                });
                waiting.progress.set(progress.map_or_else(Progress::Refused, Progress::Read));
            });
        }
    }

    pub fn remove(self, id: &str) {
        self.files.write().retain(|file| file.id != id);
        self.loaded.write_value().remove(id);
    }

    /// How many are still being read, and how many were refused.
    pub fn unready(self) -> (usize, usize) {
        let count = |is: fn(&Progress) -> bool| {
            self.files.read().iter().filter(|file| file.progress.with(is)).count()
        };
        (count(|it| *it == Progress::Reading), count(|it| matches!(it, Progress::Refused(_))))
    }

    pub(super) fn take(self) -> Vec<Loaded> {
        let mut loaded = take(&mut *self.loaded.write_value());
        take(&mut *self.files.write()).iter().filter_map(|file| loaded.remove(&file.id)).collect()
    }
}
