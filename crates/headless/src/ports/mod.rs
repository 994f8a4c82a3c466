//! The session's ports, without a browser.

mod clock;
mod network;
mod platform;
mod store;

pub use self::clock::AdjustableClock;
pub use self::platform::Tasks;
pub use self::store::{MemoryStore, StoreContents};
