//! Storage that may be blocked or full. Then the user is told, and the pane works on from memory.

use crate::SessionEvent;
use crate::ports::{Ports, StorageError, Store};

impl Ports {
    /// The value of `work`, or `None` if the store fails.
    pub(crate) async fn with_store<T>(
        &self,
        work: impl AsyncFnOnce(&dyn Store) -> Result<T, StorageError>,
    ) -> Option<T> {
        let outcome = work(&*self.store).await;
        if outcome.is_err() {
            self.user.notify(SessionEvent::StorageFailed);
        }
        outcome.ok()
    }
}
