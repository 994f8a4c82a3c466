//! What a chat has besides its record: attached files, and the answers of bulk jobs. They are written once, and read
//! when a tool needs them. Where storage fails, they last until the chat is closed.

use std::cell::RefCell;
use std::rc::Rc;

use deskhand_base::attachments::{Attachment, free_name};
use deskhand_base::bulk::{Answer, Answers, Task};
use deskhand_base::{Failure, Result};
use deskhand_session::record::{from_stored, to_stored};
use wasm_bindgen::JsValue;

use super::Store;
use super::tray::Loaded;
use crate::browser::page;
use crate::browser::storage::Shelf;

pub(super) struct Folder {
    /// The start of its entries' names. A chat that forks shares it with its copy.
    id: String,
    pub names: RefCell<Vec<String>>,
    store: Store,
    files: RefCell<Vec<(Rc<Attachment>, Option<JsValue>)>>,
    answers: RefCell<Vec<(Task, Rc<Answers>)>>,
}

pub(super) fn prefix(id: &str) -> String {
    format!("{id}/")
}

impl Folder {
    pub fn new(id: String, names: Vec<String>, store: Store) -> Self {
        Self {
            id,
            names: RefCell::new(names),
            store,
            files: RefCell::default(),
            answers: RefCell::default(),
        }
    }

    fn entry(&self, kind: &str, name: &str) -> String {
        format!("{}{kind}/{name}", prefix(&self.id))
    }

    async fn put(&self, entries: impl IntoIterator<Item = (String, JsValue)>) {
        let saving = self.store.attempt(async |storage| {
            let transaction = storage.begin()?;
            entries
                .into_iter()
                .try_for_each(|(name, value)| transaction.put(Shelf::Chats, &name, value))?;
            transaction.commit().await
        });
        saving.await;
    }

    pub fn add(&self, Loaded { name, contents, original }: Loaded) -> Rc<Attachment> {
        let file = Rc::new(Attachment { name: free_name(&name, &self.names.borrow()), contents });
        self.names.borrow_mut().push(file.name.clone());
        self.files.borrow_mut().push((file.clone(), original));
        file
    }

    pub async fn save(&self, name: &str) {
        if let Ok((file, original)) = self.file(name).await {
            let original = original.map(|bytes| (self.entry("original", name), bytes));
            self.put(
                original.into_iter().chain([(self.entry("file", name), to_stored(&*file).into())]),
            )
            .await;
        }
    }

    /// With its original, if its pages can be drawn.
    pub async fn file(&self, name: &str) -> Result<(Rc<Attachment>, Option<JsValue>)> {
        if let Some(known) = self.files.borrow().iter().find(|(file, _)| file.name == name) {
            return Ok(known.clone());
        }
        let stored = self.store.attempt(async |storage| {
            let transaction = storage.begin()?;
            let original = transaction.get(Shelf::Chats, &self.entry("original", name)).await?;
            Ok(transaction
                .text(Shelf::Chats, &self.entry("file", name))
                .await?
                .map(|text| (text, original)))
        });
        let gone = || {
            Failure::invalid(format!("“{name}” is no longer in storage."))
                .advise("Ask the user to attach it again.")
        };
        let (text, original) = stored.await.flatten().ok_or_else(gone)?;
        let file = (Rc::new(from_stored(&text)?), original);
        self.files.borrow_mut().push(file.clone());
        Ok(file)
    }

    pub async fn answers(&self, task: &Task) -> Rc<Answers> {
        if let Some((_, answers)) = self.answers.borrow().iter().find(|(known, _)| known == task) {
            return answers.clone();
        }
        let start = self.entry("answers", &prefix(&task.key()));
        let stored = self
            .store
            .attempt(async |storage| storage.begin()?.texts_under(Shelf::Chats, &start).await)
            .await;
        let batches = stored
            .iter()
            .flatten()
            .filter_map(|text| from_stored::<(Task, Vec<(String, Answer)>)>(text).ok());
        let answers = Rc::new(Answers::from_iter(
            batches.filter(|(known, _)| known == task).flat_map(|(_, answers)| answers),
        ));
        self.answers.borrow_mut().push((task.clone(), answers.clone()));
        answers
    }

    pub async fn keep(&self, task: &Task, answers: Vec<(String, Answer)>) {
        let entry = (
            self.entry("answers", &(prefix(&task.key()) + &page::new_id())),
            to_stored(&(task, &answers)).into(),
        );
        if let Some((_, known)) =
            self.answers.borrow_mut().iter_mut().find(|(known, _)| known == task)
        {
            Rc::make_mut(known).extend(answers);
        }
        self.put([entry]).await;
    }
}
