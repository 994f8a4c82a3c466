//! What a chat has besides its record: attached files, and the answers of bulk jobs. They are
//! written once, and read when a tool needs them. Where the store fails, they last until the chat
//! is closed.

use std::cell::RefCell;
use std::rc::Rc;

use deskhand_base::attachments::{Attachment, Contents, free_name};
use deskhand_base::bulk::{Answer, Answers, Task};
use deskhand_base::model_types::Image;
use deskhand_base::{Failure, Result};
use deskhand_tools::Attachments;
use futures::future::LocalBoxFuture;

use crate::ports::{Opaque, Ports, Shelf};
use crate::stored;

/// A file that has been read, on its way into a chat.
pub struct NewAttachment {
    pub name: String,
    pub contents: Contents,
    /// Its bytes, if its pages can be drawn.
    pub original: Option<Opaque>,
}

#[derive(Clone)]
struct OpenFile {
    attachment: Rc<Attachment>,
    original: Option<Opaque>,
}

struct KnownAnswers {
    task: Task,
    answers: Rc<Answers>,
}

pub(super) struct AttachmentStore {
    ports: Ports,
    /// The start of its entries' names. A chat that forks shares it with its copy.
    folder: String,
    names: RefCell<Vec<String>>,
    files: RefCell<Vec<OpenFile>>,
    answers: RefCell<Vec<KnownAnswers>>,
}

/// What the name of every entry in a chat's folder begins with.
pub(crate) fn folder_prefix(folder: &str) -> String {
    format!("{folder}/")
}

impl AttachmentStore {
    pub fn new(ports: Ports, folder: String, names: Vec<String>) -> Self {
        Self {
            ports,
            folder,
            names: RefCell::new(names),
            files: RefCell::default(),
            answers: RefCell::default(),
        }
    }

    fn entry(&self, kind: &str, name: &str) -> String {
        format!("{}{kind}/{name}", folder_prefix(&self.folder))
    }

    pub fn add(&self, NewAttachment { name, contents, original }: NewAttachment) -> Rc<Attachment> {
        let name = free_name(&name, &self.names.borrow());
        self.names.borrow_mut().push(name.clone());
        let attachment = Rc::new(Attachment { name, contents });
        self.files.borrow_mut().push(OpenFile { attachment: attachment.clone(), original });
        attachment
    }

    pub async fn save(&self, name: &str) {
        let Ok(OpenFile { attachment, original }) = self.file(name).await else { return };
        let saving = self.ports.with_store(async |store| {
            let text = stored::write_attachment(&attachment);
            let transaction = store.begin()?;
            if let Some(original) = original {
                transaction.put_opaque(Shelf::Chats, &self.entry("original", name), original)?;
            }
            transaction.put_text(Shelf::Chats, &self.entry("file", name), text)?;
            transaction.commit().await
        });
        saving.await;
    }

    async fn file(&self, name: &str) -> Result<OpenFile> {
        if let Some(known) = self.files.borrow().iter().find(|file| file.attachment.name == name) {
            return Ok(known.clone());
        }
        let reading = self.ports.with_store(async |store| {
            let transaction = store.begin()?;
            let original = transaction.opaque(Shelf::Chats, &self.entry("original", name)).await?;
            let text = transaction.text(Shelf::Chats, &self.entry("file", name)).await?;
            Ok(text.map(|text| (text, original)))
        });
        let Some((text, original)) = reading.await.flatten() else {
            return Err(Failure::invalid(format!("“{name}” is no longer in storage."))
                .advise("Ask the user to attach it again."));
        };
        let file = OpenFile { attachment: Rc::new(stored::read_attachment(&text)?), original };
        self.files.borrow_mut().push(file.clone());
        Ok(file)
    }

    /// Each stored batch holds its whole task, and is found by comparing that. The rest of its name
    /// means nothing, so no hash has to stay the same from one release to the next.
    pub async fn answers(&self, task: &Task) -> Rc<Answers> {
        if let Some(known) = self.answers.borrow().iter().find(|known| known.task == *task) {
            return known.answers.clone();
        }
        let prefix = self.entry("answers", "");
        let texts = self
            .ports
            .with_store(async |store| store.begin()?.texts_under(Shelf::Chats, &prefix).await);
        let mut answers = Answers::new();
        for text in texts.await.unwrap_or_default() {
            answers.extend(stored::read_answers(&text, task));
        }
        let answers = Rc::new(answers);
        self.answers
            .borrow_mut()
            .push(KnownAnswers { task: task.clone(), answers: answers.clone() });
        answers
    }

    pub async fn keep_answers(&self, task: &Task, answers: Vec<(String, Answer)>) {
        let name = self.entry("answers", &self.ports.platform.new_id());
        let text = stored::write_answers(task, answers.clone());
        if let Some(known) = self.answers.borrow_mut().iter_mut().find(|known| known.task == *task)
        {
            Rc::make_mut(&mut known.answers).extend(answers);
        }
        let saving = self.ports.with_store(async |store| {
            let transaction = store.begin()?;
            transaction.put_text(Shelf::Chats, &name, text)?;
            transaction.commit().await
        });
        saving.await;
    }
}

impl Attachments for AttachmentStore {
    fn names(&self) -> Vec<String> {
        self.names.borrow().clone()
    }

    fn open<'a>(&'a self, name: &'a str) -> LocalBoxFuture<'a, Result<Rc<Attachment>>> {
        Box::pin(async move { Ok(self.file(name).await?.attachment) })
    }

    fn draw<'a>(&'a self, name: &'a str, page: usize) -> LocalBoxFuture<'a, Result<Image>> {
        Box::pin(async move {
            let original = self.file(name).await?.original;
            let image = self.ports.platform.draw_page(original, page).await;
            image.map_err(|error| Failure::invalid(format!("Page {page} cannot be drawn. {error}")))
        })
    }
}
