//! The whole document as bytes, in the steps of `getFileAsync`.

use std::rc::Rc;

use super::{Connection, Transport, error, in_own_task};
use crate::FileType;
use crate::error::OfficeError;

/// The largest slice that Office allows.
const SLICE_BYTES: usize = 4 << 20;

pub struct OpenedFile {
    pub handle: u64,
    pub size: usize,
}

pub enum FileError {
    TooManyOpen,
    Internal,
}

impl From<FileError> for OfficeError {
    /// This API reports a number and a name in place of a code, and the pane takes the name.
    fn from(cause: FileError) -> Self {
        match cause {
            FileError::TooManyOpen => error(
                "Memory Limit Exceeded",
                "Call closeAsync on the current File before retrieving another.",
            ),
            FileError::Internal => error("Internal Error", "An internal error has occurred."),
        }
    }
}

/// Office has room for two open files, so this closes itself however the reading ends.
struct OpenFile {
    transport: Rc<dyn Transport>,
    file: OpenedFile,
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        let transport = self.transport.clone();
        let handle = self.file.handle;
        self.transport.spawn(Box::pin(async move { transport.close_file(handle).await }));
    }
}

impl Connection {
    /// `None` if the file has more than `max_bytes`.
    pub async fn file(
        &self,
        kind: FileType,
        max_bytes: f64,
    ) -> Result<Option<Vec<u8>>, OfficeError> {
        let transport = &self.application()?.transport;
        // The file is opened in a task of its own, so that one that opens after Stop is closed too.
        let opening = {
            let transport = transport.clone();
            async move {
                let file = transport.open_file(kind).await?;
                Ok(OpenFile { transport, file })
            }
        };
        let open = in_own_task(&**transport, opening).await?;
        let OpenedFile { handle, size } = open.file;
        if size as f64 > max_bytes {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(size);
        for offset in (0..size).step_by(SLICE_BYTES) {
            bytes.extend(transport.read_slice(handle, offset, SLICE_BYTES).await?);
        }
        Ok(Some(bytes))
    }
}
