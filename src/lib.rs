//! The pane. `ui` shows what `state` holds, `state` follows the session's events, and `browser` is
//! the web platform. It exists only in the browser.

#![cfg(target_arch = "wasm32")]

pub mod browser;
pub mod state;
pub mod ui;
