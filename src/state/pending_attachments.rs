//! The files that wait to go with the next message.

use std::collections::HashMap;
use std::mem::take;
use std::rc::Rc;

use deskhand_base::attachments::{Contents, MAX_FILE_BYTES, MAX_FILES_PER_MESSAGE};
use deskhand_session::ports::Opaque;
use deskhand_session::{Attached, NewAttachment};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser::page;
use crate::browser::readers::File;

#[derive(Clone, PartialEq)]
pub enum ReadingState {
    Reading,
    Read(Attached),
    Refused(String),
}

#[derive(Clone)]
pub struct PendingFile {
    pub id: String,
    pub name: String,
    pub state: ArcRwSignal<ReadingState>,
}

#[derive(Clone, Copy)]
pub struct PendingAttachments {
    pub files: RwSignal<Vec<PendingFile>>,
    /// Those that have been read, by the id of their entry in `files`.
    read: StoredValue<HashMap<String, NewAttachment>, LocalStorage>,
}

impl Default for PendingAttachments {
    fn default() -> Self {
        Self { files: RwSignal::default(), read: StoredValue::new_local(HashMap::new()) }
    }
}

async fn read(file: File) -> Result<NewAttachment, String> {
    if file.size() > MAX_FILE_BYTES as f64 {
        let megabytes = MAX_FILE_BYTES >> 20;
        return Err(format!("It is over {megabytes} MB, which is the most that can be attached."));
    }
    let contents: Contents =
        serde_json::from_str(&file.contents().await?).map_err(|error| error.to_string())?;
    let bytes = if contents.can_be_drawn { file.bytes().await } else { None };
    let original = bytes.map(|bytes| Rc::new(bytes) as Opaque);
    Ok(NewAttachment { name: file.name(), contents, original })
}

impl PendingFile {
    fn is_refused(&self) -> bool {
        matches!(*self.state.read(), ReadingState::Refused(_))
    }
}

impl PendingAttachments {
    /// Starts to read files. Earlier refusals make way for them.
    pub fn add(self, files: Vec<File>) {
        self.files.write().retain(|file| !untrack(|| file.is_refused()));
        for file in files {
            let is_full = self.files.read_untracked().len() >= MAX_FILES_PER_MESSAGE;
            let pending = PendingFile {
                id: page::new_id(),
                name: file.name(),
                state: ArcRwSignal::new(ReadingState::Reading),
            };
            self.files.write().push(pending.clone());
            spawn_local(async move {
                let outcome = if is_full {
                    Err(format!("A message takes at most {MAX_FILES_PER_MESSAGE} files."))
                } else {
                    read(file).await
                };
                pending.state.set(match outcome {
                    Ok(attachment) => {
                        let attached = Attached::of(&attachment.name, &attachment.contents);
                        self.read.write_value().insert(pending.id, attachment);
                        ReadingState::Read(attached)
                    }
                    Err(cause) => ReadingState::Refused(cause),
                });
            });
        }
    }

    pub fn remove(self, id: &str) {
        self.files.write().retain(|file| file.id != id);
        self.read.write_value().remove(id);
    }

    pub fn is_reading(self) -> bool {
        self.files.read().iter().any(|file| *file.state.read() == ReadingState::Reading)
    }

    pub fn refusals(self) -> usize {
        self.files.read().iter().filter(|file| file.is_refused()).count()
    }

    pub(super) fn take(self) -> Vec<NewAttachment> {
        let mut read = take(&mut *self.read.write_value());
        take(&mut *self.files.write()).iter().filter_map(|file| read.remove(&file.id)).collect()
    }
}
